// `node time.js SCENARIO INPUT` has the built site's worker answer the input once, in a new browser.
// It prints the output and the seconds as JSON, for `benches/browser.py`.

import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { dirname } from "node:path";
import { chromium } from "@playwright/test";
import { preview } from "vite";

/** @import { FromWorker, Ran, ToWorker } from "../src/engine/protocol.ts" */

/**
 * Runs in the page. Its `run` times one request, from sending it to having the reply.
 * @param {Record<"worker" | "wasm" | "source" | "input", string>} given
 */
async function startEngine({ worker: script, wasm, source, input }) {
  const module = await WebAssembly.compile(await (await fetch(wasm)).arrayBuffer());
  const worker = new Worker(script, { type: "module" });
  /** @type {(request: string) => Promise<string>} */
  const ask = (request) =>
    new Promise((resolve) => {
      worker.onmessage = (/** @type {MessageEvent<FromWorker>} */ { data }) => resolve(data.reply);
      worker.postMessage(/** @satisfies {ToWorker} */ ({ module, request, seconds: 600, compiles: true }));
    });
  // The page checks a scenario when it opens, which also starts the worker.
  await ask(JSON.stringify({ op: "check", source }));
  const request = JSON.stringify({ op: "run", job: { source, input, params: "" } });
  return {
    async run() {
      const start = performance.now();
      const reply = await ask(request);
      return { reply, elapsed: (performance.now() - start) / 1000 };
    },
  };
}

const root = dirname(import.meta.dirname);
const [source, input] = process.argv.slice(2).map((path) => readFileSync(path, "utf8"));
const [worker, wasm] = [/^worker-/, /\.wasm$/].map((name) => `assets/${readdirSync(`${root}/dist/assets`).find((file) => name.test(file))}`);

const server = await preview({ root, configFile: false, logLevel: "error", preview: { host: "127.0.0.1", port: 0 } });
const executablePath = execFileSync("which", [process.env.CHROMIUM ?? "chromium"], { encoding: "utf8" }).trim();
const browser = await chromium.launch({ executablePath });
try {
  const session = await browser.newBrowserCDPSession();
  const cpuTime = async () => {
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    return processInfo.filter(({ type }) => type === "renderer").reduce((sum, { cpuTime }) => sum + cpuTime, 0);
  };
  const page = await browser.newPage();
  // Any file of the site gives its origin, and this one starts no engine of its own.
  await page.goto(`${server.resolvedUrls?.local[0]}offline.js`);
  const engine = await page.evaluateHandle(startEngine, { worker, wasm, source, input });
  const before = await cpuTime();
  const { reply, elapsed } = await engine.evaluate((own) => own.run());
  const cpu = (await cpuTime()) - before;
  /** @type {unknown} */
  const parsed = JSON.parse(reply);
  const { ok } = /** @type {{ ok?: Ran }} */ (parsed);
  if (!ok?.isCompiled || ok.problems.some(({ kind }) => kind !== "warning")) throw new Error(reply.slice(-2000));
  console.log(JSON.stringify({ output: ok.output, elapsed, cpu }));
} finally {
  await browser.close();
  await server.close();
}
