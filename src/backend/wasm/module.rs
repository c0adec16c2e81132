//! The module round one function: its types, its imports and its export.

use wasm_encoder::{
    BranchHints, CodeSection, EntityType, ExportKind, ExportSection, FunctionSection,
    ImportSection, MemoryType, Module, TypeSection, ValType,
};

use super::translate::{Imports, translate};
use crate::lir::{Callee, Function, Inst};

const MEMORY: MemoryType =
    MemoryType { minimum: 0, maximum: None, memory64: false, shared: false, page_size_log2: None };

pub fn encode(function: &Function) -> Vec<u8> {
    // A call of an import costs less than one through the table, and its type is checked only once.
    let callees: Imports = (function.body.iter())
        .filter_map(|inst| match inst {
            Inst::Call(_, callee, args) if callee.address != Callee::ITSELF.address => {
                Some((callee.address, args.len()))
            }
            _ => None,
        })
        .collect();

    // The index of a type is its number of parameters.
    let mut types = TypeSection::new();
    for arity in 0..=callees.values().copied().fold(1, usize::max) {
        types.ty().function(vec![ValType::I64; arity], [ValType::I64]);
    }
    let mut imports = ImportSection::new();
    imports.import("engine", "memory", MEMORY);
    for (address, arity) in &callees {
        imports.import("table", &address.to_string(), EntityType::Function(*arity as u32));
    }

    let itself = callees.len() as u32;
    let (body, unlikely) = translate(function, &callees);
    let mut hints = BranchHints::new();
    hints.function_hints(itself, unlikely);

    let mut module = Module::new();
    module
        .section(&types)
        .section(&imports)
        .section(FunctionSection::new().function(1))
        .section(ExportSection::new().export("entry", ExportKind::Func, itself))
        .section(&hints)
        .section(CodeSection::new().function(&body));
    module.finish()
}
