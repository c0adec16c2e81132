import { create, download, element, find, headline, notify, onClick, problemBlock } from "../dom.ts";
import { Engine, USUAL_LIMIT } from "../engine/engine.ts";
import type { Problem, Ran } from "../engine/protocol.ts";
import type { Work } from "../work.ts";
import type { Scene } from "./scene.ts";

/** In seconds. */
const LONG_LIMIT = 600;
const MOST_CASES = 1000;
const NOTHING: Ran = { output: "", cases: 0, debugged: "", isCompiled: true, problems: [] };

/** Runs the work, and shows its answer, its problems and its picture. */
export class Runner {
  readonly cases = find(document, "#case", HTMLSelectElement);
  #engine = new Engine();
  #scene: Scene;
  #work: () => Work;

  constructor(scene: Scene, work: () => Work, title: () => string) {
    this.#scene = scene;
    this.#work = work;
    onClick("stop", () => {
      this.#engine.cancel();
      this.#setState("stopped", "Stopped");
    });
    onClick("run-long", () => this.run(LONG_LIMIT));
    for (const format of ["svg", "gif"] as const) {
      onClick(`save-${format}`, async () => {
        const job = work();
        this.#setState("running", "Drawing…");
        const reply = await this.#engine.ask("picture", { job, case: job.case, format }, LONG_LIMIT);
        if (!reply) return;
        this.#setState("done", "");
        if ("ok" in reply) download(title(), format, new Uint8Array(reply.ok));
        else notify(headline(reply.problems));
      });
    }
  }

  /** Forgets the work that was shown, and gets ready to show this case of another. */
  clear(number: number): void {
    this.#engine.cancel();
    this.#scene.begin(undefined);
    this.#showAnswer(NOTHING);
    this.#offerCases(1, number);
  }

  cancel(): void {
    this.#engine.cancel();
  }

  async run(seconds = USUAL_LIMIT): Promise<void> {
    this.#engine.cancel();
    this.#scene.begin(this.#work());
    this.#setState("running", "Running…");
    const asked = this.#work();
    const ran = await this.#engine.ask("run", { job: asked }, seconds);
    if (!ran) return;
    const answer = "ok" in ran ? ran.ok : { ...NOTHING, problems: ran.problems };
    const { cases, problems } = answer;
    const remark = answer.isCompiled ? "" : "Not compiled, so slower";
    this.#showAnswer(answer);
    if (cases > 0) this.#offerCases(Math.min(cases, MOST_CASES), Math.min(asked.case, cases, MOST_CASES));
    const job = this.#work();
    if (job.case !== asked.case) this.#scene.begin(job);

    const hitLimit = problems.some(({ kind }) => kind === "limit");
    if (cases > 0 && !(hitLimit && job.case === cases)) {
      const watched = await this.#engine.ask("watch", { job, case: job.case }, seconds);
      if (!watched) return;
      if ("ok" in watched) {
        this.#scene.show(watched.ok.recording, watched.ok.best);
      } else if (problems.every(({ kind }) => kind === "warning")) {
        const [{ text }] = watched.problems;
        const warning: Problem = { kind: "warning", text: text.replace("error:", "no picture:") };
        this.#showAnswer({ ...answer, problems: [...problems, warning] });
        this.#setState("stopped", remark);
        return;
      }
    }
    this.#setState(hitLimit ? "stopped" : "done", remark);
  }

  #showAnswer({ output, debugged, problems }: Ran): void {
    // In blocks, so that the browser lays out only those of a long output that are in view.
    const blocks = output.match(/(?:[^\n]*\n){1,500}|[^\n]+/g) ?? [];
    element("output").replaceChildren(...blocks.map((block) => create("span", {}, block)));
    element("debugged").textContent = debugged;
    element("debugged").hidden = debugged === "";
    element("problems").replaceChildren(...problems.map(problemBlock));
  }

  #offerCases(count: number, shown: number): void {
    const length = Math.min(Math.max(count, shown), MOST_CASES);
    if (length !== this.cases.length) {
      this.cases.replaceChildren(...Array.from({ length }, (_, index) => create("option", {}, `Case ${index + 1}`)));
    }
    this.cases.selectedIndex = Math.min(shown, length) - 1;
    this.cases.hidden = count < 2;
  }

  #setState(state: "running" | "stopped" | "done", words: string): void {
    element("bench").dataset.run = state;
    element("status").textContent = words;
  }
}
