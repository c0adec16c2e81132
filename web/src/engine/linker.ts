// Adds compiled functions to the engine's table. `src/backend/wasm/mod.rs` states the terms.

/** Indices that can be used again. */
const vacant: number[] = [];

export function link(bytes: Uint8Array<ArrayBuffer>, memory: WebAssembly.Memory, table: WebAssembly.Table): number {
  const module = new WebAssembly.Module(bytes);
  const callees = WebAssembly.Module.imports(module).filter(({ kind }) => kind === "function");
  const functions = Object.fromEntries(callees.map(({ name }) => [name, table.get(Number(name)) as WebAssembly.ImportValue]));
  const { exports } = new WebAssembly.Instance(module, { engine: { memory }, table: functions });
  const index = vacant.pop() ?? table.grow(1);
  table.set(index, exports.entry);
  return index;
}

export function unlink(index: number, table: WebAssembly.Table): void {
  table.set(index, null);
  vacant.push(index);
}
