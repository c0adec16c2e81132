//! Calls that a loop seldom makes go through a trampoline that saves every register. A plain call
//! there would make the register allocator keep most of the loop's values on the stack.

use std::sync::LazyLock;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Signature, Value};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::{Compiled, define, translate};
use crate::lir::BACKEND_WORDS;

/// Every callee gets this many arguments. In each C convention, it can ignore the later ones.
const MOST_ARGUMENTS: usize = BACKEND_WORDS - 1;

/// It takes the frame, which starts with a callee's address and arguments, and leaves the result there.
static TRAMPOLINE: LazyLock<Option<Compiled>> =
    LazyLock::new(|| define(|_| signature(), |function, _, target| build(function, target)).ok());

fn signature() -> Signature {
    Signature {
        params: vec![AbiParam::new(I64)],
        returns: vec![],
        call_conv: CallConv::PreserveAll,
    }
}

fn build(function: &mut ir::Function, target: TargetFrontendConfig) {
    let mut scratch = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(function, &mut scratch);
    let words = translate::begin(&mut code);
    let flags = MemFlagsData::trusted();
    let [callee, args @ ..]: [Value; 1 + MOST_ARGUMENTS] =
        std::array::from_fn(|index| code.ins().load(I64, flags, words, 8 * index as i32));
    let plain = code.import_signature(translate::signature(target.default_call_conv, args.len()));
    let call = code.ins().call_indirect(plain, callee, &args);
    let result = code.inst_results(call)[0];
    code.ins().store(flags, result, words, 0);
    code.ins().return_(&[]);
    code.finalize(target);
}

/// The call's result, or `None` if it must be made directly.
pub fn call(
    code: &mut FunctionBuilder,
    frame: Value,
    callee: Value,
    args: &[Value],
) -> Option<Value> {
    let entry = TRAMPOLINE.as_ref().filter(|_| args.len() <= MOST_ARGUMENTS)?.entry;
    let signature = code.import_signature(signature());
    let flags = MemFlagsData::trusted();
    for (index, word) in (0..).zip([callee].iter().chain(args)) {
        code.ins().store(flags, *word, frame, 8 * index);
    }
    let entry = code.ins().iconst(I64, entry as i64);
    code.ins().call_indirect(signature, entry, &[frame]);
    Some(code.ins().load(I64, flags, frame, 0))
}
