// What each address shows. The whole address is in the fragment, so the site needs no server of its own.

import firstWork from "virtual:first-work";
import type { Opening } from "./bench/bench.ts";
import { LinkError, workIn } from "./link.ts";
import { galleryPage } from "./pages/gallery.ts";
import { lessonsPage } from "./pages/lessons.ts";
import { manualPage } from "./pages/manual.ts";
import { shelfPage } from "./pages/shelf.ts";
import { list, load } from "./store.ts";
import { workOf } from "./work.ts";

export type Screen = { opening: Opening } | { tab: string; nodes: Node[]; anchor?: string };

const LESSON = "lesson-";

/** It is not needed for the first answer, so it is loaded later. */
async function content() {
  const loaded = await import("virtual:content").catch(() => {
    throw new LinkError("This part of the site could not be loaded. Check the connection, and reload the page.");
  });
  return loaded.default;
}

function found<T>(thing: T | undefined): T {
  if (thing === undefined) throw new LinkError("There is nothing at this address.");
  return thing;
}

/** The visitor's latest work, or else the first example. */
export function home(): Opening {
  return list().find(({ id }) => !id.startsWith(LESSON)) ?? { work: firstWork };
}

/** Throws a `LinkError` if the address shows nothing. */
export async function screenAt(fragment: string): Promise<Screen> {
  const [kind, name = "", part = ""] = fragment.slice(1).split("/");
  switch (kind) {
    case "":
      return { opening: home() };
    case "share":
    case "puzzle":
      return { opening: { work: await workIn(name, part), isPuzzle: kind === "puzzle" } };
    case "work": {
      const stored = load(name);
      if (!stored) throw new LinkError("This work is not in this browser. To send work to someone, use Share.");
      return name.startsWith(LESSON) ? screenAt(`#lesson/${name.slice(LESSON.length)}`).catch(() => ({ opening: stored })) : { opening: stored };
    }
    case "new":
      return { opening: { work: (await content()).starter } };
    case "example":
    case "play": {
      const exhibits = (await content()).gallery.flatMap((group) => group.exhibits);
      return { opening: { work: found(exhibits.find((own) => own.name === name)).work, isPuzzle: kind === "play" } };
    }
    case "lesson": {
      const lesson = found((await content()).lessons.find((own) => own.name === name));
      const id = LESSON + name;
      return { opening: { work: load(id)?.work ?? workOf(lesson.starter, lesson.tests[0]), id, lesson } };
    }
    case "snippet":
      return { opening: { work: found((await content()).manual.find((own) => own.name === name)?.snippets[Number(part)]) } };
    case "manual": {
      const { manual } = await content();
      // The manual's first page is about installing, which a visitor has no need of.
      const page = found(manual.find((own) => own.name === (name || "tutorial")));
      return { tab: kind, nodes: manualPage(manual, page), anchor: part };
    }
    case "lessons":
      return { tab: kind, nodes: lessonsPage((await content()).lessons) };
    case "gallery":
      return { tab: kind, nodes: galleryPage((await content()).gallery) };
    case "mine":
      return { tab: kind, nodes: shelfPage() };
    default:
      return found<Screen>(undefined);
  }
}
