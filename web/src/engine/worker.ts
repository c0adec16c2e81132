// Runs the engine off the page's thread.

import { ask, initSync } from "../../generated/gridrule_engine.js";
import { type FromWorker, refusal, type ToWorker } from "./protocol.ts";

/** In bytes. A module's memory never shrinks. */
const MOST_IDLE_MEMORY = 256 << 20;

/** What a browser throws at a function that is too large for it, or nested too deeply for its stack. */
const REFUSALS = [WebAssembly.CompileError, RangeError];

function answer({ module, request, seconds, compiles }: ToWorker): FromWorker {
  try {
    const { memory } = initSync({ module });
    const reply = ask(request, seconds, compiles);
    return { reply, isSpent: memory.buffer.byteLength > MOST_IDLE_MEMORY, isRefused: false };
  } catch (error) {
    const reply =
      error instanceof RangeError
        ? refusal("limit", "the browser has too little memory or stack for this")
        : refusal("error", error instanceof Error ? error.message : String(error));
    return { reply: JSON.stringify(reply), isSpent: true, isRefused: REFUSALS.some((kind) => error instanceof kind) };
  }
}

addEventListener("message", (event: MessageEvent<ToWorker>) => {
  postMessage(answer(event.data));
});
