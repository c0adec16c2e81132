//! Removes trivial phi nodes: block parameters that only ever get one value, or themselves.
//!
//! Cranelift's builder leaves one for each variable that passes unchanged through a loop with a branch
//! in it. The register allocator would copy those from one stack slot to another, round every such loop.

use cranelift_codegen::entity::SecondaryMap;
use cranelift_codegen::ir::{Block, BlockCall, Function, Inst, Value};
use itertools::Itertools;

/// A branch, and the index of one of its destinations.
type Edge = (Inst, usize);

fn destinations(function: &Function, branch: Inst) -> &[BlockCall] {
    let graph = &function.dfg;
    graph.insts[branch].branch_destination(&graph.jump_tables, &graph.exception_tables)
}

pub fn remove_trivial(function: &mut Function) {
    let blocks: Vec<Block> = function.layout.blocks().collect();
    let mut entering = SecondaryMap::<Block, Vec<Edge>>::new();
    for branch in blocks.iter().filter_map(|block| function.layout.last_inst(*block)) {
        for (index, call) in destinations(function, branch).iter().enumerate() {
            entering[call.block(&function.dfg.value_lists)].push((branch, index));
        }
    }
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for block in &blocks {
            for place in (0..function.dfg.num_block_params(*block)).rev() {
                let phi = function.dfg.block_params(*block)[place];
                if let Some(value) = only_value(function, &entering[*block], place, phi) {
                    remove(function, &entering[*block], place, phi);
                    function.dfg.change_to_alias(phi, value);
                    has_changed = true;
                }
            }
        }
    }
}

fn only_value(function: &Function, edges: &[Edge], place: usize, phi: Value) -> Option<Value> {
    let given = |(branch, index): &Edge| {
        let mut args = destinations(function, *branch)[*index].args(&function.dfg.value_lists);
        let value = args.nth(place).and_then(|arg| arg.as_value());
        function.dfg.resolve_aliases(value.expect("a branch gives each parameter a value"))
    };
    edges.iter().map(given).filter(|value| *value != phi).all_equal_value().ok()
}

fn remove(function: &mut Function, edges: &[Edge], place: usize, phi: Value) {
    let graph = &mut function.stencil.dfg;
    for (branch, index) in edges {
        let jumps = &mut graph.jump_tables;
        let exceptions = &mut graph.exception_tables;
        graph.insts[*branch].branch_destination_mut(jumps, exceptions)[*index]
            .remove(place, &mut graph.value_lists);
    }
    graph.remove_block_param(phi);
}
