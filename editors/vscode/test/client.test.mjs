// Drives the bundled extension, and so its language client, against the real program.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import Module, { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { env } from "node:process";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { editor, uri } from "./editor.mjs";

const program = resolve(env.CARGO_TARGET_DIR ?? "../../target", "debug/gridrule");

test("the extension shows errors, runs the scenario and draws it", async (t) => {
  const folder = await mkdtemp(join(tmpdir(), "gridrule-"));
  t.after(() => rm(folder, { recursive: true }));
  const path = join(folder, "day [1] $x.gr");
  const getText = () => "const total = 1\nprint totla";
  const document = { uri: uri(pathToFileURL(path).href), languageId: "gridrule", version: 1, getText };
  const { api, seen } = editor(program, document);
  const load = Module._load;
  Module._load = (name, ...rest) => (name === "vscode" ? api : load(name, ...rest));
  const extension = createRequire(import.meta.url)("../dist/extension.js");

  await extension.activate({ subscriptions: [] });
  t.after(extension.deactivate);
  const [mistake] = await seen.diagnostics;
  assert.match(mistake.message, /did you mean `total`/);
  assert.deepEqual({ ...mistake.range }, { line: 1, character: 6 });

  const manifest = JSON.parse(await readFile("package.json", "utf8"));
  assert.deepEqual(Object.keys(seen.commands), manifest.contributes.commands.map(({ command }) => command));
  await seen.commands["gridrule.run"]();
  assert.deepEqual({ ...seen.tasks[0] }, { program, args: ["run", path] });

  await writeFile(path, getText());
  await seen.commands["gridrule.show"]();
  assert.match(seen.errors.pop(), /unknown name `totla`/);
  await writeFile(path, await readFile("../../scenarios/robot.gr"));
  await seen.commands["gridrule.show"]();
  assert.match(seen.webview.html, /10 step\(s\) to exit/);
  assert.deepEqual(seen.errors, []);
});
