//! The compiler: specialised IR to machine code, through Cranelift.
//!
//! Flat values live in registers. Collections stay `Value`s in the machine's slots. Their items are
//! read and written in place, and all else goes through the interpreter's operations. Generated code
//! never explains an error: it bails out, and the interpreter does the run again to find the message.

mod actions;
mod apart;
mod arithmetic;
mod branching;
mod builder;
mod cell_log;
mod changes;
mod collections;
mod conditions;
mod context;
mod emit;
mod expand;
mod exprs;
mod flood;
mod folds;
mod grid_rules;
mod grids;
mod innards;
mod jumps;
mod lists;
mod loops;
mod maps;
mod masks;
mod owning;
mod packing;
mod rules;
mod runtime;
mod speculation;
mod states;
mod stores;
mod ticks;
mod undo;
mod words;

use std::any::Any;
use std::sync::Mutex;

use cranelift_codegen::ir::{AbiParam, types::I64};
use cranelift_codegen::settings::{self, Configurable};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::{JITBuilder, JITModule};
use cranelift_module::{Module, default_libcall_names};

use crate::engine::fast::Field;
use crate::ir::{Action, Expr, Run, Slot, Slots, Type, Usage};
use crate::plan::{self, Rules};
use crate::value::{Point, Value};
use builder::Builder;
pub use context::{Context, Exit, Registers};
pub use expand::{Expansion, Filter, HUGE_COST, Tag};
pub use packing::{Part, bit_order, parts};
pub use ticks::Ticking;
pub use words::{boxed, flatten, scalars};

/// Why something cannot be compiled.
pub type Refusal = String;

/// What a piece of code does.
pub enum Unit<'u> {
    /// Computes the expression into the slot `Code::result`.
    Value(&'u Expr, &'u Slots<Type>),
    /// Performs a statement outside any run, and leaves what it changes in the machine's slots.
    Statement(&'u [Action], &'u Slots<Type>),
    Ticks(&'u Run, &'u Rules, Ticking),
    Expansion(&'u Run, &'u Rules, Expansion),
}

impl Unit<'_> {
    /// Cranelift's memory grows with the square of a function's size, and its values' number.
    pub fn is_modest(&self) -> bool {
        const MOST_NODES: usize = 40_000;
        const MOST_VARIABLES: usize = 400;
        match self {
            Self::Value(expr, _) => plan::size(expr) <= MOST_NODES,
            Self::Statement(block, _) => {
                plan::block_size(block) <= MOST_NODES
                    && Usage::of(block).writes().len() <= MOST_VARIABLES
            }
            Self::Ticks(run, rules, _) | Self::Expansion(run, rules, _) => {
                let conditions =
                    rules.conditions.iter().map(|(_, condition)| plan::size(condition));
                plan::block_size(&rules.tick) + conditions.sum::<usize>() <= MOST_NODES
                    && run.state.len() + run.carried_slots().count() <= MOST_VARIABLES
            }
        }
    }
}

/// What code may take as constant, which frees registers and turns divisions into products.
#[derive(Clone, Default, PartialEq)]
pub struct Constants {
    pub fields: Vec<Field>,
    /// The size of the run's grid.
    pub size: Option<Point>,
    /// The words of `Code::inputs`.
    pub inputs: Option<Vec<u64>>,
    /// The values of some of `Code::caches`.
    pub caches: Vec<(Slot, Value)>,
}

pub struct Code {
    entry: unsafe extern "C" fn(&mut Context) -> u64,
    /// The flat slots that the code reads and never changes, in the order of their words.
    pub inputs: Vec<Slot>,
    /// The flat slots that a simulation changes, the state first. Their words follow the inputs'.
    pub variables: Vec<Slot>,
    /// The slots of the flat `Cached` expressions that the code reads and that hold for a whole case.
    pub caches: Vec<Slot>,
    /// How much room in the output the code takes for granted, for each word of its input.
    output_words: usize,
    pub result: Slot,
    /// The first of the machine's slots that the code takes for itself, and one more than the last.
    pub first_slot: usize,
    pub slot_count: usize,
    /// Whether any rule in it can be an error.
    pub may_bail: bool,
    pub marks_failures: bool,
    /// Whether the run's grid is written in place, with a log of the cells.
    pub logs_cells: bool,
    /// The constants and tables that the code points to.
    _pinned: Vec<Box<dyn Any + Send + Sync>>,
    module: Mutex<Option<JITModule>>,
}

impl Drop for Code {
    fn drop(&mut self) {
        if let Some(module) = self.module.get_mut().ok().and_then(Option::take) {
            // SAFETY: `entry` is the only pointer into the module, and calling it borrows `self`.
            unsafe { module.free_memory() };
        }
    }
}

fn new_module() -> Result<JITModule, Refusal> {
    if !cfg!(all(target_pointer_width = "64", target_endian = "little")) {
        return Err("the compiler needs a little-endian 64-bit processor".to_owned());
    }
    if innards::INNARDS.is_none() {
        return Err("the compiler does not know how this build lays out its values".to_owned());
    }
    let mut flags = settings::builder();
    let verifies = if cfg!(test) { "true" } else { "false" };
    for (name, value) in [
        ("opt_level", "speed"),
        ("enable_verifier", verifies),
        ("is_pic", "false"),
        ("unwind_info", "false"),
        ("enable_probestack", "true"),
        ("probestack_strategy", "inline"),
    ] {
        flags.set(name, value).map_err(|error| error.to_string())?;
    }
    let isa = cranelift_native::builder()?
        .finish(settings::Flags::new(flags))
        .map_err(|error| error.to_string())?;
    Ok(JITModule::new(JITBuilder::with_isa(isa, default_libcall_names())))
}

/// The code may use the machine's slots from `first_slot` on for itself.
pub fn compile(
    unit: &Unit,
    first_slot: usize,
    uses_kernels: bool,
    constants: Option<&Constants>,
) -> Result<Code, Refusal> {
    let mut module = new_module()?;
    let mut context = module.make_context();
    context.func.signature.params.push(AbiParam::new(I64));
    context.func.signature.returns.push(AbiParam::new(I64));
    let mut scratch = FunctionBuilderContext::new();
    let mut builder = Builder::new(
        FunctionBuilder::new(&mut context.func, &mut scratch),
        unit,
        first_slot,
        uses_kernels,
    );
    builder.constants = constants.cloned();
    let result = builder.new_home();
    match unit {
        Unit::Value(expr, _) => builder.value_unit(expr, result),
        Unit::Statement(block, _) => builder.statement_unit(block),
        Unit::Ticks(run, rules, ticking) => builder.ticks_unit(run, rules, *ticking),
        Unit::Expansion(run, rules, expansion) => builder.expansion_unit(run, rules, expansion),
    }
    let built = builder.finish(module.target_config())?;

    let failed = |error: cranelift_module::ModuleError| format!("Cranelift failed: {error:?}");
    let function = module.declare_anonymous_function(&context.func.signature).map_err(failed)?;
    module.define_function(function, &mut context).map_err(failed)?;
    module.finalize_definitions().map_err(failed)?;
    // SAFETY: the function was declared above with one pointer parameter and one word of result, in
    // the platform's C convention.
    let entry = unsafe {
        std::mem::transmute::<*const u8, unsafe extern "C" fn(&mut Context) -> u64>(
            module.get_finalized_function(function),
        )
    };
    Ok(Code {
        entry,
        inputs: built.inputs,
        variables: built.variables,
        caches: built.caches,
        output_words: built.output_words,
        result,
        first_slot,
        slot_count: built.slot_count,
        may_bail: built.may_bail,
        marks_failures: built.marks_failures,
        logs_cells: built.logs_cells,
        _pinned: built.pinned,
        module: Mutex::new(Some(module)),
    })
}
