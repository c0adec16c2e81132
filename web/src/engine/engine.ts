import moduleUrl from "../../generated/gridrule_engine_bg.wasm?url";
import { type Arguments, type FromWorker, type Operation, type Reply, refusal, type ToWorker } from "./protocol.ts";

/** In seconds. */
export const USUAL_LIMIT = 10;
/** In seconds. How long the engine has to notice its limit before its worker is ended. */
const GRACE = 5;

// Not `compileStreaming`, which fails on a host that does not know the type of a `.wasm` file.
const compiled = fetch(moduleUrl)
  .then((response) => response.arrayBuffer())
  .then((bytes) => WebAssembly.compile(bytes))
  .catch(() => undefined);

interface Request {
  json: string;
  seconds: number;
  compiles: boolean;
  settle: (reply: unknown) => void;
}

/** One worker, which answers requests in order. It is replaced whenever it has to be ended. */
export class Engine {
  #worker: Worker | undefined;
  /** The first is being worked on. */
  #queue: Request[] = [];
  #watchdog: number | undefined;

  /** Gives nothing if the request is cancelled. */
  ask<Op extends Operation>(op: Op, args: Arguments<Op>, seconds = USUAL_LIMIT): Promise<Reply<Op> | undefined> {
    return new Promise((resolve) => {
      const settle = (reply: unknown) => resolve(reply as Reply<Op> | undefined);
      this.#queue.push({ json: JSON.stringify({ op, ...args }), seconds, compiles: true, settle });
      if (this.#queue.length === 1) void this.#begin();
    });
  }

  /** Drops every request that has not been answered. */
  cancel(): void {
    if (this.#queue.length === 0) return;
    this.#endWorker();
    for (const request of this.#queue.splice(0)) request.settle(undefined);
  }

  async #begin(): Promise<void> {
    const request = this.#queue.at(0);
    const module = await compiled;
    if (!request || request !== this.#queue[0]) return;
    if (!module) {
      this.#finish(refusal("error", "the engine could not be loaded; reload the page"), true);
      return;
    }
    this.#worker ??= this.#startWorker();
    const { json, seconds, compiles } = request;
    this.#worker.postMessage({ module, request: json, seconds, compiles } satisfies ToWorker);
    const giveUp = () => this.#finish(refusal("limit", "the time limit was reached"), true);
    this.#watchdog = window.setTimeout(giveUp, 1000 * (seconds + GRACE));
  }

  #hear({ reply, isSpent, isRefused }: FromWorker): void {
    const request = this.#queue.at(0);
    if (isRefused && request?.compiles) {
      request.compiles = false;
      this.#endWorker();
      void this.#begin();
    } else {
      this.#finish(JSON.parse(reply), isSpent);
    }
  }

  #finish(reply: unknown, isSpent: boolean): void {
    clearTimeout(this.#watchdog);
    if (isSpent) this.#endWorker();
    this.#queue.shift()?.settle(reply);
    void this.#begin();
  }

  #startWorker(): Worker {
    const worker = new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => this.#hear(data);
    worker.onerror = () => this.#finish(refusal("error", "the engine could not be started; reload the page"), true);
    return worker;
  }

  #endWorker(): void {
    clearTimeout(this.#watchdog);
    this.#worker?.terminate();
    this.#worker = undefined;
  }
}
