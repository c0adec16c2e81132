// The WebAssembly back end, in Node. `AGREEMENT_SEED` and `AGREEMENT_SCENARIOS` choose the random scenarios.

import { execFileSync } from "node:child_process";
import { expect, test } from "@playwright/test";
import { demand, request } from "../site/engine.ts";
import { projectPath } from "../site/project.ts";
import type { Job, Ran } from "../src/engine/protocol.ts";

function job(source: string, input = ""): Job {
  return { source, input, params: "" };
}

/** Gives the interpreter's reply. */
function expectAgreement(source: string, input = ""): Ran {
  const interpreted = demand("run", { job: job(source, input) }, { compiles: false });
  expect(interpreted.isCompiled).toBe(false);
  expect(demand("run", { job: job(source, input) }), `${source}\n${input}`).toEqual({ ...interpreted, isCompiled: true });
  return interpreted;
}

test("the answer comes from the module that was made for the scenario", () => {
  // With a single case, the sum would be worked out while compiling.
  const adding = job("input cases { line n }\nprint n + 1_000_000", "5\n7");
  const { Module } = WebAssembly;
  // `i64.const 1000000` becomes `i64.const 1000001` on its way to the browser.
  WebAssembly.Module = new Proxy(Module, {
    construct(_, [bytes]: [Uint8Array]) {
      const changed = Buffer.from(bytes);
      changed[changed.indexOf("42c0843d", "hex") + 1]++;
      return new Module(changed);
    },
  });
  try {
    expect(demand("run", { job: adding }).output).toBe("1000006\n1000008\n");
  } finally {
    WebAssembly.Module = Module;
  }
  expect(demand("run", { job: adding }).output).toBe("1000005\n1000007\n");
});

test("arithmetic overflows exactly where the integers end", () => {
  const [least, most] = [-(2n ** 63n), 2n ** 63n - 1n];
  const sizes = [0n, 1n, 2n, 3n, 2n ** 31n, 3_037_000_499n, 3_037_000_500n, 2n ** 32n, most / 3n, most / 3n + 1n, 2n ** 62n];
  const numbers = [...new Set([...sizes, ...sizes.map((size) => -size), least + 2n, most - 1n])];
  const operations = { "+": (a: bigint, b: bigint) => a + b, "-": (a: bigint, b: bigint) => a - b, "*": (a: bigint, b: bigint) => a * b };
  for (const [sign, exact] of Object.entries(operations)) {
    for (const b of numbers) {
      const examples = numbers.map((a) => ({ input: `${a} ${b}`, params: "", output: "" }));
      const wanted = numbers.map((a) => exact(a, b)).map((value) => (value < least || value > most ? "does not fit" : `${value}\n`));
      // A constant has tests of its own.
      for (const right of ["b", `(${b})`]) {
        const source = `input { line a, b }\nprint a ${sign} ${right}`;
        const found = demand("test", { source, examples }).map(({ output, problems }) => /does not fit/.exec(problems.at(0)?.text ?? "")?.[0] ?? output);
        expect(found, `${source}, with ${b}`).toEqual(wanted);
      }
    }
  }
});

test("run-time errors are the interpreter's", () => {
  const failures = [
    ["print 7 / (n - 3)", "zero"],
    ["print [1, 2][n]", "3"],
    ["print {1: 2}[n]", "3"],
    ["print [n] * (n << 30)", "past the limit"],
    ["fn down(k) = 10 / k + down(k - 1)\nprint down(n)", "down(0)"],
    ["fn up(k) = 1 + up(k + 1)\nprint up(n)", "512 deep"],
    ["memo fn loop(k) = 1 + loop((k + 1) % 3)\nprint loop(n)", "its own value"],
    ["simulate { var x in 0..9 = n; tick { x *= 2 }; stop at 5 => x }", "tick 2"],
  ];
  for (const [body, words] of failures) {
    expect(expectAgreement(`input { line n }\n${body}`, "3").problems.at(-1)?.text).toContain(words);
  }
});

test("numbers past 32 bits are not cut to the size of an address", () => {
  const source = `input { line n }
    const items = [1, 2, 3]
    print chunks(items, n), windows(items, n), take(items, n), drop(items, n), items.get(n, 0), take("abc", n)
    print first((x for x in items if x > 1), 0), 1 in {n, 2}, count({(n, 0), (1, 0)})`;
  expect(expectAgreement(source, `${2 ** 32 + 1}`).output).toBe(expectAgreement(source, "5").output);
});

test("each kind of endless loop stops itself at the time limit", () => {
  for (const source of [
    "var n = 0\nwhile n >= 0 { n = (n + 1) % 7 }\nprint n",
    "print count(n for n in 1..(1 << 60) if n % 3 == 0)",
    "fn both(n) = if n == 0 then 1 else both(n - 1) + both(n - 1)\nprint both(60)",
    "simulate { var n = 0; tick { n += 1 }; stop when n < 0 => 0 }",
    "search { agent you at (0, 0) { move any orthogonal }; stop when you.pos.row > 1 << 50 => time }",
  ]) {
    const { problems, isCompiled } = demand("run", { job: job(source) }, { seconds: 0.2 });
    expect([problems.at(-1)?.text, isCompiled], source).toEqual([expect.stringContaining("the time limit was reached"), true]);
  }
});

test("random scenarios give the interpreter's answers and errors", () => {
  test.setTimeout(0);
  const range = [process.env.AGREEMENT_SEED ?? "0", process.env.AGREEMENT_SCENARIOS ?? "200"];
  const lines = execFileSync(projectPath("target/web/debug/examples/draw"), range, { encoding: "utf8", maxBuffer: Infinity });
  let answered = 0;
  for (const line of lines.trimEnd().split("\n")) {
    const { seed, source, inputs } = JSON.parse(line) as { seed: number; source: string; inputs: string[] };
    for (const [index, input] of inputs.entries()) {
      const expected = request("run", { job: job(source, input) }, { seconds: 1, compiles: false });
      if (!("ok" in expected) || expected.ok.problems.some(({ text }) => /(time|memory) limit/.test(text))) break;
      // The inputs are small, so the thresholds must be too for every way of working to be reached.
      const low = { hot: 3, long_run: 16, fewest_tiled: 1, fewest_stencilled: 0, rounds_before_tiles: 1, fewest_ordered_bits: 0, most_flooded: 5, cells_per_state: 1000 };
      const thresholds = [{}, low, { ...low, dense_bits: 0, stretch: 5, unrolling: 0 }][index];
      const { output, problems, isCompiled } = demand("run", { job: job(source, input), thresholds });
      expect([output, problems, isCompiled], `seed ${seed}\n${source}\n${input}`).toEqual([expected.ok.output, expected.ok.problems, true]);
      answered += Number(problems.every(({ kind }) => kind === "warning"));
    }
  }
  console.log(`${answered} inputs were answered without an error`);
  expect(answered).toBeGreaterThan(Number(range[1]));
});
