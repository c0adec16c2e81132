// Stands in for VS Code. Whatever is not given here is an object that does nothing.

import { fileURLToPath, URL } from "node:url";

function anything() {
  const members = new Map();
  return new Proxy(class {}, {
    apply: anything,
    get(target, key) {
      if (key in target || key === "then" || typeof key === "symbol") {
        return target[key];
      }
      return members.get(key) ?? members.set(key, anything()).get(key);
    },
  });
}

function partly(given) {
  const rest = anything();
  return new Proxy(given, { get: (target, key) => (key in target ? target[key] : rest[key]) });
}

/** A class whose objects keep their arguments under these names. */
function record(...names) {
  return class {
    constructor(...args) {
      names.forEach((name, index) => (this[name] = args[index]));
    }
  };
}

export function uri(address) {
  return { scheme: "file", fsPath: fileURLToPath(new URL(address)), toString: () => address };
}

class EventEmitter {
  listeners = [];
  event = (listener) => ({ count: this.listeners.push(listener), dispose() {} });
  fire = (value) => this.listeners.forEach((listener) => listener(value));
  dispose() {}
}

/** `seen` gets what the extension has shown or registered. */
export function editor(program, document) {
  const seen = { commands: {}, tasks: [], errors: [], webview: {} };
  seen.diagnostics = new Promise((resolve) => (seen.publish = resolve));
  const api = partly({
    version: "1.99.0",
    env: { appName: "a test", language: "en" },
    EventEmitter,
    Disposable: class {
      dispose() {}
    },
    TaskScope: { Workspace: 2 },
    ViewColumn: { Beside: -2 },
    Uri: partly({ parse: uri }),
    Range: record("line", "character"),
    Diagnostic: record("range", "message"),
    ProcessExecution: record("program", "args"),
    Task: record("definition", "scope", "name", "source", "execution"),
    CancellationTokenSource: class {
      token = partly({ isCancellationRequested: false });
    },
    commands: { registerCommand: (name, command) => (seen.commands[name] = command) },
    tasks: { executeTask: (task) => seen.tasks.push(task.execution) },
    languages: partly({
      match: () => 1,
      createDiagnosticCollection: () => partly({ set: (_, found) => seen.publish(found) }),
    }),
    window: partly({
      activeTextEditor: { document },
      visibleTextEditors: [],
      tabGroups: partly({ all: [] }),
      showErrorMessage: async (message) => seen.errors.push(message),
      createWebviewPanel: () => seen,
    }),
    workspace: partly({
      workspaceFolders: undefined,
      rootPath: undefined,
      textDocuments: [document],
      notebookDocuments: [],
      getConfiguration: () => ({ get: (key, usual) => (key === "path" ? program : usual) }),
    }),
  });
  return { api, seen };
}
