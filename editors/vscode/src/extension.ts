// Starts the language server, and adds the commands.

import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

import { program, run, runOnFile, show } from "./commands";

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  for (const [name, command] of Object.entries({ run, runOnFile, show })) {
    context.subscriptions.push(vscode.commands.registerCommand(`gridrule.${name}`, () => command()));
  }
  const documentSelector = ["file", "untitled"].map((scheme) => ({ scheme, language: "gridrule" }));
  client = new LanguageClient("gridrule", { command: program(), args: ["lsp"] }, { documentSelector });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
