// Runs and draws the scenario in the active editor. No shell sees a file's name.

import { execFile } from "node:child_process";
import { mkdtemp, readFile, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import * as vscode from "vscode";

/** A picture of a run that never ends is given up after this long. */
const PATIENCE_SECONDS = 20;

export function program(): string {
  return vscode.workspace.getConfiguration("gridrule").get("path", "gridrule");
}

/** The path of the active scenario, once it has been saved. */
async function savedScenario(): Promise<string | undefined> {
  const document = vscode.window.activeTextEditor?.document;
  if (document?.languageId !== "gridrule" || document.isUntitled) {
    void vscode.window.showErrorMessage("Save the scenario as a .gr file first.");
    return undefined;
  }
  return !document.isDirty || (await document.save()) ? document.uri.fsPath : undefined;
}

/** It runs as a task, so that its terminal shows the progress and takes Ctrl-C. */
export async function run(...input: string[]): Promise<void> {
  const scenario = await savedScenario();
  if (scenario !== undefined) {
    const execution = new vscode.ProcessExecution(program(), ["run", scenario, ...input]);
    const name = basename(scenario);
    await vscode.tasks.executeTask(
      new vscode.Task({ type: "process" }, vscode.TaskScope.Workspace, name, "gridrule", execution),
    );
  }
}

export async function runOnFile(): Promise<void> {
  const [input] = (await vscode.window.showOpenDialog({ openLabel: "Run" })) ?? [];
  if (input !== undefined) {
    await run(input.fsPath);
  }
}

/** Fails with the program's own message. */
async function render(scenario: string, page: string): Promise<string> {
  const args = ["render", scenario, "-o", page, "--timeout", String(PATIENCE_SECONDS)];
  const errors = await new Promise<string>((resolve) => {
    const child = execFile(program(), args, (error, _, stderr) => resolve(stderr || (error?.message ?? "")));
    child.stdin?.end();
  });
  // A run that ends in an error has a page too, which shows what led to it.
  return readFile(page, "utf8").catch(() => Promise.reject(new Error(errors)));
}

export async function show(): Promise<void> {
  const scenario = await savedScenario();
  if (scenario === undefined) {
    return;
  }
  const folder = await mkdtemp(join(tmpdir(), "gridrule-"));
  try {
    const html = await render(scenario, join(folder, "run.html"));
    const options = { enableScripts: true, localResourceRoots: [] };
    vscode.window.createWebviewPanel("gridrule", basename(scenario), vscode.ViewColumn.Beside, options).webview.html = html;
  } catch (error) {
    void vscode.window.showErrorMessage(error instanceof Error ? error.message : String(error));
  } finally {
    await rm(folder, { recursive: true });
  }
}
