import type { Lesson } from "../content.ts";
import { create, element, onClick, problemBlock } from "../dom.ts";
import { Engine } from "../engine/engine.ts";
import type { Example } from "../engine/protocol.ts";
import { markSolved } from "../pages/progress.ts";

function comparison({ input, output }: Example, actual: string): HTMLElement {
  const column = (heading: string, text: string) => create("div", {}, heading, create("pre", {}, text.trimEnd()));
  return create("div", { className: "comparison" }, column("Input", input), column("Expected", output), column("Yours", actual));
}

/** A lesson's text, and the check of its task against inputs that the editor cannot change. */
export class LessonPane {
  #engine = new Engine();
  #lesson: Lesson | undefined;
  #result = element("lesson-result");

  constructor(source: () => string, replaceSource: (source: string) => void) {
    onClick("check-task", () => this.#check(source()));
    onClick("reset-task", () => {
      const starter = this.#lesson?.starter ?? "";
      if (source() !== starter && confirm("Erase your answer to this lesson?")) replaceSource(starter);
    });
  }

  open(lesson: Lesson | undefined): void {
    this.#lesson = lesson;
    this.forgetResult();
    element("lesson").hidden = !lesson;
    // This is the project's own manual. Nothing that a visitor or a link gives is ever set as HTML.
    element("lesson-text").innerHTML = lesson?.html ?? "";
  }

  forgetResult(): void {
    this.#engine.cancel();
    this.#result.replaceChildren();
  }

  async #check(source: string): Promise<void> {
    const lesson = this.#lesson;
    if (!lesson) return;
    this.forgetResult();
    this.#result.append("Checking…");
    const reply = await this.#engine.ask("test", { source, examples: lesson.tests });
    if (!reply) return;
    const verdicts = "ok" in reply ? reply.ok : [{ passes: false, output: "", problems: reply.problems }];
    const failed = verdicts.findIndex(({ passes }) => !passes);
    if (failed < 0) {
      markSolved(lesson.name);
      const next = lesson.next ? { href: `#lesson/${lesson.next}`, text: "Next lesson" } : { href: "#gallery", text: "On to the gallery" };
      this.#result.replaceChildren(create("p", { className: "solved" }, `Right on all ${verdicts.length} tests. `, create("a", next)));
      return;
    }
    const { output, problems } = verdicts[failed];
    const heading = create("p", { className: "refused" }, `Not yet: test ${failed + 1} of ${lesson.tests.length} fails.`);
    const details = problems.length > 0 ? problems.map(problemBlock) : [comparison(lesson.tests[failed], output)];
    this.#result.replaceChildren(heading, ...details);
  }
}
