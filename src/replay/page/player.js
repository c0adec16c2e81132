/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} type
 * @returns {T}
 */
function find(id, type) {
  const found = document.getElementById(id);
  if (found instanceof type) return found;
  throw new Error(`the page has no #${id}`);
}

/** @param {string} id */
const part = (id) => find(id, HTMLElement);

/**
 * Text goes in only through `textContent`, so none of it can become markup.
 * @param {string} tag
 * @param {string} text
 * @param {string} className
 */
function create(tag, text, className = "") {
  return Object.assign(document.createElement(tag), { textContent: text, className });
}

/** @type {Recording} */
const recording = JSON.parse(part("recording").textContent ?? "");
const { frames: ticks, ending } = recording;
const lastIndex = ticks.length - 1;
const grid = new Grid(find("grid", HTMLCanvasElement), recording);
const slider = find("slider", HTMLInputElement);
const speed = find("speed", HTMLSelectElement);
const lines = recording.source.map((line) => create("li", line));
/** @type {number | undefined} */
let timer;

function showSource() {
  const { notes } = ticks[grid.index];
  const stops = grid.index === lastIndex && ending.line ? [{ line: ending.line, fate: "done" }] : [];
  const lit = [...notes, ...stops].filter(({ line }) => line <= lines.length);
  for (const line of lines) line.className = "";
  for (const { line, fate } of lit) lines[line - 1].classList.add(fate);
  const active = lines[(lit.at(-1)?.line ?? 0) - 1];
  const source = part("source");
  const below = active ? active.offsetTop - source.scrollTop : 0;
  if (below < 0 || below > source.clientHeight - 40) source.scrollTop += below - source.clientHeight / 2;
}

/** @param {number} index */
function show(index) {
  grid.seek(Math.max(0, Math.min(lastIndex, index)));
  grid.draw();
  const { tick, state, notes, hasMoreNotes } = ticks[grid.index];
  slider.value = String(grid.index);
  part("tick").textContent = `tick ${tick}`;
  part("state").replaceChildren(...state.flatMap(([name, value]) => [create("dt", name), create("dd", value)]));
  part("notes").replaceChildren(...notes.map(({ line, fate, text }) => create("li", `line ${line}: ${text}`, fate)));
  if (hasMoreNotes) part("notes").append(create("li", "… and more"));
  part("ending").hidden = grid.index < lastIndex;
  showSource();
}

function pause() {
  clearInterval(timer);
  timer = undefined;
  part("play").textContent = "Play";
}

function play() {
  pause();
  if (grid.index === lastIndex) show(0);
  const perSecond = Number(speed.value);
  const stride = Math.ceil(perSecond / 30);
  const advance = () => {
    show(grid.index + stride);
    if (grid.index === lastIndex) pause();
  };
  timer = setInterval(advance, (1000 * stride) / perSecond);
  part("play").textContent = "Pause";
}

/** @param {number} index */
function goTo(index) {
  pause();
  show(index);
}

/** @param {number} steps */
function changeSpeed(steps) {
  speed.selectedIndex = Math.max(0, Math.min(speed.length - 1, speed.selectedIndex + steps));
  if (timer !== undefined) play();
}

/** @param {boolean} isDark */
function setTheme(isDark) {
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
  grid.draw();
}

/** @type {Record<string, () => void>} */
const buttons = {
  first: () => goTo(0),
  back: () => goTo(grid.index - 1),
  play: () => (timer === undefined ? play() : pause()),
  next: () => goTo(grid.index + 1),
  last: () => goTo(lastIndex),
  theme: () => setTheme(document.documentElement.dataset.theme !== "dark"),
};

/** @type {Record<string, (() => void) | undefined>} */
const keys = {
  Home: buttons.first,
  ArrowLeft: buttons.back,
  " ": buttons.play,
  ArrowRight: buttons.next,
  End: buttons.last,
  PageUp: () => goTo(grid.index - 10),
  PageDown: () => goTo(grid.index + 10),
  "+": () => changeSpeed(1),
  "=": () => changeSpeed(1),
  "-": () => changeSpeed(-1),
  d: buttons.theme,
};

/** @param {KeyboardEvent} event */
function press(event) {
  const act = keys[event.key];
  if (!act || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  act();
}

/** @param {{ colour: string, name: string }} key */
function legendKey({ colour, name }) {
  const [item, sample] = [create("li", name), create("i", "")];
  sample.style.background = colour;
  item.prepend(sample);
  return item;
}

part("subject").textContent = recording.subject;
part("source").append(...lines);
part("legend").append(...recording.legend.map(legendKey));
if (grid.latestArrival > 0) {
  const colour = `linear-gradient(to right, ${recording.heat.join()})`;
  part("legend").append(legendKey({ colour, name: `first reached at 0 to ${grid.latestArrival}` }));
}
part("omissions").append(...recording.omissions.map((words) => create("li", `Note: ${words}.`)));
part("result").textContent = ending.result;
part("stop").textContent = ending.words;
for (const [id, act] of Object.entries(buttons)) part(id).addEventListener("click", act);
slider.max = String(lastIndex);
slider.addEventListener("input", () => goTo(Number(slider.value)));
speed.addEventListener("change", () => changeSpeed(0));
addEventListener("keydown", press);
new ResizeObserver(() => grid.draw()).observe(part("sheet"));
const prefersDark = matchMedia("(prefers-color-scheme: dark)");
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
setTheme(prefersDark.matches);
show(0);
