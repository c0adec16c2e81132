import { element, find, notify, onClick } from "../dom.ts";
import type { Engine } from "../engine/engine.ts";

/** In bytes. */
const LARGEST_FILE = 8 << 20;

/** Gives `take` the text of each file that is picked, or dropped anywhere on the page. Scenarios come first. */
export function acceptFiles(engine: Engine, take: (text: string, isScenario: boolean) => void): void {
  const isScenario = (file: File) => /\.gr$/i.test(file.name);
  const read = async (files: File[]) => {
    notify("");
    for (const file of [...files.filter(isScenario), ...files.filter((other) => !isScenario(other))]) {
      if (file.size > LARGEST_FILE) {
        notify(`${file.name} is larger than ${LARGEST_FILE >> 20} MiB. The command line takes larger files.`);
        continue;
      }
      const buffer = await file.arrayBuffer().catch(() => undefined);
      const reply = buffer && (await engine.ask("decode", { bytes: Array.from(new Uint8Array(buffer)) }));
      if (reply && "ok" in reply && reply.ok !== null) take(reply.ok, isScenario(file));
      else notify(`${file.name} is not a text file in UTF-8. If it is text, save it as UTF-8.`);
    }
  };

  const picker = find(document, "#picker", HTMLInputElement);
  onClick("open-file", () => picker.click());
  picker.addEventListener("change", () => {
    void read(Array.from(picker.files ?? []));
    picker.value = "";
  });

  const holdsFiles = (event: DragEvent) => !element("bench").hidden && event.dataTransfer?.types.includes("Files");
  window.addEventListener("dragover", (event) => {
    if (holdsFiles(event)) event.preventDefault();
  });
  const drop = (event: DragEvent) => {
    if (!holdsFiles(event)) return;
    event.preventDefault();
    // An editor would paste the file at its cursor.
    event.stopPropagation();
    void read(Array.from(event.dataTransfer?.files ?? []));
  };
  window.addEventListener("drop", drop, { capture: true });
}
