// The requests that `src/playground/mod.rs` answers. Offsets count UTF-16 code units.

import type { Recording } from "../../../src/replay/page/types.js";

export type Span = [from: number, to: number];

export interface Job {
  source: string;
  input: string;
  /** `NAME=VALUE` for some `param`s, separated by `;`. */
  params: string;
}

/** An input with its right output. */
export interface Example {
  input: string;
  params: string;
  output: string;
}

export interface Problem {
  kind: "error" | "warning" | "limit";
  text: string;
}

export interface Ran {
  output: string;
  cases: number;
  /** A line for each `debug`. */
  debugged: string;
  isCompiled: boolean;
  problems: Problem[];
}

export interface Summary {
  title: string | null;
  /** The comment that the scenario opens with. */
  about: string;
  marks: { span: Span; severity: "error" | "warning"; message: string }[];
  /** The scenario's own values, in the form of `Job.params`. */
  params: string;
  samples: Example[];
}

export type Best = { path: { ticks: number; cost: number } } | "none" | "unknown";
export type Direction = "up" | "right" | "down" | "left";
export type Way = { take: number } | { select: number[] } | { refused: string };

export interface Turn {
  recording: Recording;
  options: string[];
  starts: number;
  ways: Record<Direction, Way>;
  score: string;
  verdict: string;
}

export interface Stroke {
  row: number;
  col: number;
  cell: string;
}

export interface Suggestion {
  label: string;
  kind: string;
  signature: string | null;
  help: string | null;
}

interface Place {
  source: string;
  offset: number;
}

interface Case {
  job: Job;
  /** From 1. */
  case: number;
}

/** For each operation, its arguments and its result. */
interface Operations {
  check: [{ source: string }, Summary];
  highlight: [{ source: string }, [Span, string][]];
  hover: [Place, { span: Span; help: string } | null];
  complete: [Place, { span: Span; suggestions: Suggestion[] } | null];
  format: [{ source: string }, string];
  decode: [{ bytes: number[] }, string | null];
  run: [{ job: Job; thresholds?: Record<string, number> }, Ran];
  test: [{ source: string; examples: Example[] }, { passes: boolean; output: string; problems: Problem[] }[]];
  generate: [{ job: Job; seed: number; size: string }, string];
  watch: [Case, { recording: Recording; best: Best }];
  play: [Case & { choices: number[]; best: Best }, Turn];
  picture: [Case & { format: "svg" | "gif" | "thumbnail" }, number[]];
  canvas: [Case, { brushes: string[]; rows: string[][] }];
  paint: [Case & { stroke: Stroke }, string];
}

export type Operation = keyof Operations;
export type Arguments<Op extends Operation> = Operations[Op][0];
export type Result<Op extends Operation> = Operations[Op][1];
export type Reply<Op extends Operation> = { ok: Result<Op> } | { problems: Problem[] };

export interface ToWorker {
  module: WebAssembly.Module;
  request: string;
  seconds: number;
  /** If not, scenarios are interpreted. */
  compiles: boolean;
}

export interface FromWorker {
  reply: string;
  /** Whether the worker has crashed, or holds memory that only ending it gives back. */
  isSpent: boolean;
  /** Whether the browser has refused something that the interpreter may not need. */
  isRefused: boolean;
}

/** A reply that holds one problem. */
export function refusal(kind: Problem["kind"], message: string): { problems: Problem[] } {
  return { problems: [{ kind, text: `error: ${message}` }] };
}
