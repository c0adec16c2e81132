//! The state of one compilation, and the small steps that all parts of it take.

use std::any::Any;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{
    self, AbiParam, Block, InstBuilder, MemFlagsData, SigRef, Signature, StackSlotData,
    StackSlotKind,
};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, Variable};
use foldhash::HashMap;

use super::context::Exit;
use super::speculation::Speculation;
use super::words::Range;
use super::{Constants, Refusal, Unit};
use crate::ir::{Expr, Run, Slot, SlotSet, Slots, Type};
use crate::value::Value;

/// The offset of a field of `Registers`.
macro_rules! register {
    ($field:ident) => {
        std::mem::offset_of!($crate::engine::jit::Registers, $field)
    };
}
pub(super) use register;

/// The address of a function of `runtime`.
macro_rules! runtime {
    ($function:ident) => {
        $crate::engine::jit::runtime::$function as *const () as usize
    };
}
pub(super) use runtime;

pub const VALUE_BYTES: usize = size_of::<Value>();

#[derive(Clone, Copy)]
pub struct Word {
    pub value: ir::Value,
    pub range: Range,
}

#[derive(Clone)]
pub enum Val {
    Flat(Vec<Word>),
    /// The address of a `Value`.
    Boxed(ir::Value),
}

impl Val {
    pub fn into_words(self) -> Vec<Word> {
        match self {
            Self::Flat(words) => words,
            Self::Boxed(_) => unreachable!("the type is flat"),
        }
    }
}

/// Where a slot's value is.
#[derive(Clone)]
pub enum Binding {
    Flat(Vec<(Variable, Range)>),
    /// A set, with a bit for each item of the workspace's universe.
    Mask(Vec<Variable>),
    /// In this slot of the machine.
    Home(Slot),
    Pointer(Variable),
}

pub struct Builder<'b> {
    pub code: FunctionBuilder<'b>,
    pub context: ir::Value,
    pub run: Option<&'b Run>,
    pub types: Slots<Type>,
    pub uses_kernels: bool,
    pub constants: Option<Constants>,
    pub bindings: HashMap<Slot, Binding>,
    /// The slots that some action changes.
    pub mutable: SlotSet,
    /// What each assignment to a slot must keep its words within, and whether the checker has.
    pub assumed: HashMap<Slot, (Range, bool)>,

    /// For grids from outside and for owned lists, where their items are.
    pub views: HashMap<Slot, Vec<Variable>>,
    /// The grids that are written in place.
    pub owned_grids: SlotSet,
    /// Whether the run's grid is one, and is never rebuilt or grown, so that its cells keep their address.
    pub grid_stays_put: bool,
    /// Whether no rule swaps the run's grid for another.
    pub keeps_grid_size: bool,
    /// Whether the checker's tests keep every agent on the run's grid.
    pub keeps_agents_inside: bool,
    /// The lists that are written in place, and whether the workspace's `Holders` may follow each.
    pub owned_lists: HashMap<Slot, bool>,
    /// Pairs of a grid and a position that is known to be inside it here.
    pub inside: Vec<(Slot, Expr)>,
    /// For each word of the state that is being expanded, its field and the range that it came in.
    pub unpacked: HashMap<ir::Value, (usize, Range)>,
    /// Its key without the clock, and those words, if it is packed.
    pub expanded: Option<(ir::Value, Vec<ir::Value>)>,
    /// Those of them that are coordinates on the run's grid, with their axes.
    pub coordinates: HashMap<ir::Value, usize>,
    /// Each `time % k`, computed once for a tick.
    pub phases: Vec<(Expr, Variable)>,
    /// The what-if parameter, and the corners around what it is compared with.
    pub probe: Option<(Slot, [Variable; 4])>,
    /// How many words a mask has.
    pub mask_words: usize,
    /// For each unchanging set that is used as a mask, whether it has been converted, and its words.
    pub fixed_masks: Vec<(Expr, Variable, Vec<Variable>)>,

    /// Whether the rules change anything that the journal may have to record.
    pub uses_journal: bool,
    /// The length of the machine's journal.
    pub journal: Variable,
    /// The length of the workspace's log of cells.
    pub logged: Variable,
    /// Whether something may undo, or ask about, the changes being compiled.
    pub records: bool,
    /// The locals whose changes nothing undoes while they are in use.
    pub lasting: SlotSet,

    pub speculation: Speculation,

    pub built: Built,
    refusal: Option<Refusal>,
    pub exits: Vec<(Exit, Block)>,
    signatures: HashMap<usize, SigRef>,
}

/// What the finished code needs beside its instructions.
#[derive(Default)]
pub struct Built {
    pub inputs: Vec<Slot>,
    pub variables: Vec<Slot>,
    pub caches: Vec<Slot>,
    pub output_words: usize,
    pub slot_count: usize,
    pub may_bail: bool,
    pub marks_failures: bool,
    pub logs_cells: bool,
    pub pinned: Vec<Box<dyn Any + Send + Sync>>,
}

impl<'b> Builder<'b> {
    pub fn new(
        mut code: FunctionBuilder<'b>,
        unit: &Unit<'b>,
        first_slot: usize,
        uses_kernels: bool,
    ) -> Self {
        let entry = code.create_block();
        code.append_block_params_for_function_params(entry);
        code.switch_to_block(entry);
        code.seal_block(entry);
        let (run, types) = match *unit {
            Unit::Value(_, types) | Unit::Statement(_, types) => (None, types),
            Unit::Ticks(run, rules, _) | Unit::Expansion(run, rules, _) => {
                (Some(run), &rules.types)
            }
        };
        Self {
            context: code.block_params(entry)[0],
            // A variable that is never defined is zero.
            journal: code.declare_var(I64),
            logged: code.declare_var(I64),
            code,
            run,
            types: types.clone(),
            uses_kernels,
            constants: None,
            bindings: HashMap::default(),
            mutable: SlotSet::new(),
            assumed: HashMap::default(),
            views: HashMap::default(),
            owned_grids: SlotSet::new(),
            grid_stays_put: false,
            keeps_grid_size: false,
            keeps_agents_inside: false,
            owned_lists: HashMap::default(),
            inside: Vec::new(),
            unpacked: HashMap::default(),
            expanded: None,
            coordinates: HashMap::default(),
            phases: Vec::new(),
            probe: None,
            mask_words: 0,
            fixed_masks: Vec::new(),
            uses_journal: false,
            records: false,
            lasting: SlotSet::new(),
            built: Built { slot_count: first_slot, ..Built::default() },
            speculation: Speculation::default(),
            refusal: None,
            exits: Vec::new(),
            signatures: HashMap::default(),
        }
    }

    pub fn finish(mut self, config: TargetFrontendConfig) -> Result<Built, Refusal> {
        for (exit, block) in std::mem::take(&mut self.exits) {
            self.code.switch_to_block(block);
            self.leave(exit);
        }
        self.code.seal_all_blocks();
        self.code.finalize(config);
        self.refusal.map_or(Ok(self.built), Err)
    }

    pub fn refuse(&mut self, reason: &str) {
        self.refusal.get_or_insert_with(|| reason.to_owned());
    }

    pub fn int(&mut self, number: i64) -> ir::Value {
        self.code.ins().iconst(I64, number)
    }

    pub fn size(&mut self, number: usize) -> ir::Value {
        self.int(number as i64)
    }

    pub fn word(&mut self, number: i64) -> Word {
        Word { value: self.int(number), range: Range::only(number) }
    }

    pub fn constant_of(&self, value: ir::Value) -> Option<i64> {
        let graph = &self.code.func.dfg;
        match graph.insts[graph.value_def(graph.resolve_aliases(value)).inst()?] {
            ir::InstructionData::UnaryImm { opcode: ir::Opcode::Iconst, imm } => Some(imm.bits()),
            _ => None,
        }
    }

    /// The value as another plus a constant, which may be zero.
    pub fn as_step(&self, value: ir::Value) -> (ir::Value, i64) {
        let graph = &self.code.func.dfg;
        let value = graph.resolve_aliases(value);
        match graph.value_def(value).inst().map(|inst| graph.insts[inst]) {
            Some(ir::InstructionData::Binary { opcode: ir::Opcode::Iadd, args: [from, step] })
                if let Some(step) = self.constant_of(step) =>
            {
                let (from, earlier) = self.as_step(from);
                (from, earlier.wrapping_add(step))
            }
            _ => (value, 0),
        }
    }

    /// Has the value computed here. Cranelift would otherwise compute it in each branch that uses it.
    pub fn compute_now(&mut self, value: ir::Value) {
        self.array(&[value]);
    }

    pub fn variable(&mut self, value: ir::Value) -> Variable {
        let variable = self.code.declare_var(I64);
        self.code.def_var(variable, value);
        variable
    }

    pub fn load(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.code.ins().load(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn load_byte(&mut self, address: ir::Value, offset: usize) -> ir::Value {
        self.code.ins().uload8(I64, MemFlagsData::trusted(), address, offset as i32)
    }

    pub fn store(&mut self, value: ir::Value, address: ir::Value, offset: usize) {
        self.code.ins().store(MemFlagsData::trusted(), value, address, offset as i32);
    }

    pub fn get(&mut self, register: usize) -> ir::Value {
        self.load(self.context, register)
    }

    pub fn put(&mut self, register: usize, value: ir::Value) {
        self.store(value, self.context, register);
    }

    /// `base + index * bytes`.
    pub fn element(&mut self, base: ir::Value, index: ir::Value, bytes: usize) -> ir::Value {
        let offset = self.code.ins().imul_imm_s(index, bytes as i64);
        self.code.ins().iadd(base, offset)
    }

    pub fn test(&mut self, condition: IntCC, value: ir::Value, number: i64) -> ir::Value {
        self.code.ins().icmp_imm_s(condition, value, number)
    }

    /// The address of room for this many words on the stack.
    pub fn scratch(&mut self, words: usize) -> ir::Value {
        let slot = self.code.create_sized_stack_slot(StackSlotData::new(
            StackSlotKind::ExplicitSlot,
            8 * words.max(1) as u32,
            3,
        ));
        self.code.ins().stack_addr(I64, slot, 0)
    }

    pub fn array(&mut self, values: &[ir::Value]) -> ir::Value {
        let address = self.scratch(values.len());
        values.iter().enumerate().for_each(|(index, value)| self.store(*value, address, 8 * index));
        address
    }

    /// The address of a constant that lives as long as the code.
    pub fn pin<T: Any + Send + Sync>(&mut self, constant: T) -> ir::Value {
        let pinned = std::sync::Arc::new(constant);
        let address = std::sync::Arc::as_ptr(&pinned) as usize;
        self.built.pinned.push(Box::new(pinned));
        self.size(address)
    }

    pub fn pin_table<T: Any + Send + Sync>(&mut self, table: Vec<T>) -> ir::Value {
        let address = table.as_ptr() as usize;
        self.built.pinned.push(Box::new(table));
        self.size(address)
    }

    /// A slot of the machine for this code's own use.
    pub fn new_home(&mut self) -> Slot {
        self.built.slot_count += 1;
        Slot(self.built.slot_count as u32 - 1)
    }

    pub fn number(&mut self, home: Slot) -> ir::Value {
        self.int(home.0.into())
    }

    pub fn address(&mut self, home: Slot) -> ir::Value {
        let slots = self.get(register!(slots));
        self.code.ins().iadd_imm_s(slots, i64::from(home.0) * VALUE_BYTES as i64)
    }

    /// Calls a function of `runtime`, which takes the context before these arguments.
    pub fn call(&mut self, function: usize, args: &[ir::Value]) -> ir::Value {
        self.drop_if_dead();
        let signature = *self.signatures.entry(args.len()).or_insert_with(|| {
            let mut signature = Signature::new(self.code.func.signature.call_conv);
            signature.params = vec![AbiParam::new(I64); args.len() + 1];
            signature.returns.push(AbiParam::new(I64));
            self.code.import_signature(signature)
        });
        let callee = self.size(function);
        let call =
            self.code.ins().call_indirect(signature, callee, &[&[self.context], args].concat());
        self.code.inst_results(call)[0]
    }

    /// Like `call`, and bails out if the function fails.
    pub fn try_call(&mut self, function: usize, args: &[ir::Value]) -> ir::Value {
        let result = self.call(function, args);
        self.bail_unless(result);
        result
    }
}
