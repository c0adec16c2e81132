import type { Lesson } from "../content.ts";
import { element, notify, onClick } from "../dom.ts";
import { ScenarioEditor } from "../editor/scenario.ts";
import { Engine } from "../engine/engine.ts";
import { type Saved, Slot } from "../store.ts";
import { type Work, workOf } from "../work.ts";
import { acceptFiles } from "./files.ts";
import { InputPane } from "./input.ts";
import { LessonPane } from "./lesson.ts";
import { Runner } from "./runner.ts";
import { Scene } from "./scene.ts";
import { offerSharing } from "./share.ts";

/** In milliseconds, from the last edit to the next run. */
const PAUSE = 250;

const UNSAVED: Record<Saved, string> = {
  all: "",
  scenario: "The input is too large for the browser to keep. The scenario is kept. Share has downloads of both.",
  nothing: "The browser cannot keep your work. Share has downloads of it.",
};

export interface Opening {
  work: Work;
  /** Where the work is stored. Without it, the first edit saves a copy of its own. */
  id?: string;
  lesson?: Lesson;
  isPuzzle?: boolean;
}

/** The screen with the scenario, its input, its answer and its picture. */
export class Bench {
  readonly scene = new Scene((lines) => this.#editor.light(lines));
  #engine = new Engine();
  #editor = new ScenarioEditor(element("scenario"), this.#engine, () => this.#edited());
  #input = new InputPane(this.#engine, () => this.work, () => this.#edited());
  #runner = new Runner(this.scene, () => this.work, () => this.#title);
  #lessonPane = new LessonPane(() => this.#editor.text, (source) => this.#editor.replace(source));
  #lesson: Lesson | undefined;
  #slot = new Slot();
  #saved: Saved = "all";
  #title = "Untitled";
  /** Set while an edit waits to be run. */
  #timer: number | undefined;
  /** The address that opens what is on the bench. */
  fragment: string | undefined;

  constructor() {
    offerSharing(() => this.work, () => this.#title);
    acceptFiles(this.#engine, (text, isScenario) => {
      if (isScenario) void this.#openFile(text);
      else this.#openInput(text);
    });
    onClick("format", () => this.#editor.format());
    onClick("show-editor", () => element("bench").classList.remove("puzzle"));
    this.#runner.cases.addEventListener("change", () => void this.#refresh());
    window.addEventListener("beforeunload", (event) => {
      if (this.#saved !== "all") event.preventDefault();
    });
  }

  get work(): Work {
    const { editor, params } = this.#input;
    return { source: this.#editor.text, input: editor.text, params: params.value, case: this.#runner.cases.selectedIndex + 1 };
  }

  /** Whether something else may be opened. If that would lose work, the visitor is asked. */
  mayLeave(): boolean {
    return this.#saved === "all" || confirm("The browser could not keep all of your work. Leave it anyway?");
  }

  /** Resolves when the first run has ended. */
  open({ work, id, lesson, isPuzzle = false }: Opening): Promise<void> {
    this.#slot = new Slot(id);
    this.#saved = "all";
    this.#lesson = lesson;
    this.#lessonPane.open(lesson);
    this.#editor.open(work.source);
    this.#input.open(work);
    this.#runner.clear(work.case);
    this.scene.setPlaying(isPuzzle);
    element("bench").classList.toggle("puzzle", isPuzzle);
    element("saved").textContent = "";
    return this.#refresh();
  }

  async #openFile(source: string): Promise<void> {
    if (!this.mayLeave()) return;
    history.pushState(null, "");
    void this.open({ work: workOf(source) });
    this.#save();
    const sample = (await this.#editor.check())?.samples.at(0);
    if (!sample || this.work.input !== "") return;
    this.#input.params.value = sample.params;
    this.#input.editor.replace(sample.input);
  }

  /** The work goes on as a new copy, so the stored one keeps its input. A lesson has only one copy. */
  #openInput(text: string): void {
    if (!this.#lesson && ![text, ""].includes(this.work.input)) this.#slot = new Slot();
    this.#input.editor.replace(text);
  }

  #edited(): void {
    this.#save();
    this.#runner.cancel();
    this.#lessonPane.forgetResult();
    clearTimeout(this.#timer);
    this.#timer = window.setTimeout(() => void this.#refresh(true), PAUSE);
  }

  #save(): void {
    const saved = this.#slot.save(this.#title, this.work);
    if (saved !== this.#saved) notify(UNSAVED[saved]);
    this.#saved = saved;
    element("saved").textContent = saved === "all" ? "Saved in this browser" : "Not saved";
    const isInLesson = this.#lesson && this.#slot.id === `lesson-${this.#lesson.name}`;
    const fragment = `#work/${this.#slot.id}`;
    if (saved === "nothing" || isInLesson || fragment === this.fragment) return;
    this.fragment = fragment;
    history.replaceState(null, "", fragment);
  }

  async #refresh(isEdited = false): Promise<void> {
    clearTimeout(this.#timer);
    const running = this.#runner.run();
    const summary = await this.#editor.check();
    if (summary) {
      const oldTitle = this.#title;
      this.#title = this.#lesson?.title ?? summary.title ?? "Untitled";
      if (isEdited && this.#title !== oldTitle) this.#save();
      element("title").textContent = this.#title;
      element("about").textContent = summary.about;
      this.#input.refresh(summary);
    }
    await running;
  }
}
