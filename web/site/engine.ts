// The engine at build time, for the colours of the manual's code and for the gallery's pictures.

import { readFileSync } from "node:fs";
import { ask, initSync } from "../generated/gridrule_engine.js";
import type { Arguments, Operation, Reply, Result } from "../src/engine/protocol.ts";
import { type Work, workOf } from "../src/work.ts";
import { projectPath } from "./project.ts";

initSync({ module: readFileSync(projectPath("web/generated/gridrule_engine_bg.wasm")) });

export function request<Op extends Operation>(op: Op, args: Arguments<Op>, { seconds = 600, compiles = true } = {}): Reply<Op> {
  return JSON.parse(ask(JSON.stringify({ op, ...args }), seconds, compiles)) as Reply<Op>;
}

export function demand<Op extends Operation>(...asked: Parameters<typeof request<Op>>): Result<Op> {
  const reply = request(...asked);
  if ("ok" in reply) return reply.ok;
  throw new Error(reply.problems.map(({ text }) => text).join("\n"));
}

/** The scenario with its first sample as the input, or else with this one. */
export function withSample(source: string, input = ""): Work {
  return workOf(source, demand("check", { source }).samples.at(0) ?? { input, params: "" });
}
