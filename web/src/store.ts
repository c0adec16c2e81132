// The visitor's work in `localStorage`.
//
// Each piece has the key `gridrule/work/ID`, and is JSON: a `Work` with `version`, `title` and
// `changed`, in milliseconds since 1970. Every later release must read version 1.

import { readWork, type Work } from "./work.ts";

const PREFIX = "gridrule/work/";
const VERSION = 1;

export interface Stored {
  id: string;
  title: string;
  changed: number;
  work: Work;
}

/** A browser may forbid storage, and then even reading it throws. */
function textOf(id: string): string | null {
  try {
    return localStorage.getItem(PREFIX + id);
  } catch {
    return null;
  }
}

/** What cannot be read is left as it is, for the release that wrote it. */
export function load(id: string): Stored | undefined {
  try {
    const json = JSON.parse(textOf(id) ?? "") as { version: unknown; title: unknown; changed: unknown };
    if (json.version !== VERSION) return undefined;
    return { id, title: String(json.title), changed: Number(json.changed), work: readWork(json) };
  } catch {
    return undefined;
  }
}

/** The latest first. */
export function list(): Stored[] {
  try {
    const ids = Object.keys(localStorage).filter((key) => key.startsWith(PREFIX));
    return ids.flatMap((key) => load(key.slice(PREFIX.length)) ?? []).sort((a, b) => b.changed - a.changed);
  } catch {
    return [];
  }
}

export function remove(id: string): void {
  localStorage.removeItem(PREFIX + id);
}

export type Saved = "all" | "scenario" | "nothing";

/** The place where one open piece of work is saved. It never replaces what it has not seen. */
export class Slot {
  id: string | undefined;
  #seen: string | null;

  /** With no id, it gets one when it is first saved. */
  constructor(id?: string) {
    this.id = id;
    this.#seen = id !== undefined && load(id) ? textOf(id) : null;
  }

  save(title: string, work: Work): Saved {
    // Another tab may have changed this piece, and then both versions are kept.
    if (this.id === undefined || textOf(this.id) !== this.#seen) {
      this.id = Array.from(crypto.getRandomValues(new Uint32Array(2)), (part) => part.toString(36)).join("");
      this.#seen = null;
    }
    if (this.#write(this.id, title, work)) return "all";
    return this.#write(this.id, title, { ...work, input: load(this.id)?.work.input ?? "" }) ? "scenario" : "nothing";
  }

  #write(id: string, title: string, work: Work): boolean {
    const text = JSON.stringify({ version: VERSION, title, changed: Date.now(), ...work });
    try {
      localStorage.setItem(PREFIX + id, text);
    } catch {
      return false;
    }
    this.#seen = text;
    return true;
  }
}
