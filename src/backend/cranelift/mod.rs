//! Turns the low-level IR into machine code, with Cranelift.

mod phis;
mod trampoline;
mod translate;
mod vectors;

use std::sync::LazyLock;

use cranelift_codegen::ir::{self, FuncRef, Signature};
use cranelift_codegen::isa::{CallConv, OwnedTargetIsa, TargetFrontendConfig};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::lir::Function;
use crate::lir::vectors::VectorFunction;

/// `None` on a processor that Cranelift does not know.
static PROCESSOR: LazyLock<Option<OwnedTargetIsa>> = LazyLock::new(|| {
    let mut flags = settings::builder();
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", "false"),
        ("is_pic", "false"),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).expect("Cranelift has this setting");
    }
    let isa = cranelift_native::builder().ok()?.finish(settings::Flags::new(flags)).ok()?;
    (cfg!(target_endian = "little") && isa.pointer_bits() == 64).then_some(isa)
});

pub fn is_available() -> bool {
    PROCESSOR.is_some()
}

/// One function's machine code.
pub struct Compiled {
    /// The address of an `extern "C" fn(Word) -> Word`.
    pub entry: usize,
    module: std::sync::Mutex<Option<JITModule>>,
}

impl Drop for Compiled {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: whoever calls `entry` must keep this value alive, so nothing is running.
            unsafe { module.free_memory() };
        }
    }
}

fn failure(error: impl std::fmt::Display) -> Fault {
    Diagnostic::limit(format!("machine code cannot be made: {error}"))
        .help("`--engine interpreter` needs none")
}

pub fn compile(function: &Function) -> Fallible<Compiled> {
    define(
        |convention| translate::signature(convention, 1),
        |into, itself, target| translate::translate(function, into, itself, target),
    )
}

/// `None` if the processor lacks the instructions.
pub fn compile_vectors(function: &VectorFunction) -> Option<Compiled> {
    let signature = |convention| translate::signature(convention, 1);
    define(signature, |into, _, target| vectors::translate(function, into, target)).ok()
}

/// `signature` is given the C convention, and `build` the function with a reference to itself.
fn define(
    signature: impl FnOnce(CallConv) -> Signature,
    build: impl FnOnce(&mut ir::Function, FuncRef, TargetFrontendConfig),
) -> Fallible<Compiled> {
    let isa = PROCESSOR.clone().ok_or_else(|| failure("this processor is not supported"))?;
    let mut module = JITModule::new(JITBuilder::with_isa(isa, default_libcall_names()));
    let mut context = module.make_context();
    context.func.signature = signature(context.func.signature.call_conv);
    let id = module.declare_anonymous_function(&context.func.signature).map_err(failure)?;
    let itself = module.declare_func_in_func(id, &mut context.func);
    build(&mut context.func, itself, module.target_config());
    phis::remove_trivial(&mut context.func);
    module.define_function(id, &mut context).map_err(failure)?;
    module.finalize_definitions().map_err(failure)?;
    let entry = module.get_finalized_function(id).expose_provenance();
    Ok(Compiled { entry, module: Some(module).into() })
}
