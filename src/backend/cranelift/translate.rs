//! Each instruction of the low-level IR as Cranelift's.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{
    self, AbiParam, Block, InstBuilder, MemFlagsData, Signature, TrapCode, Value,
};
use cranelift_codegen::isa::{CallConv, TargetFrontendConfig};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext, Variable};

use super::trampoline;
use crate::lir::{Binary, Callee, FRAME, Function, Inst, Operand, Unary, Width};

/// A construct that has begun and not ended.
struct Open {
    /// A loop's start. For any other, where the code goes when it leaves the present part.
    target: Block,
    is_loop: bool,
    was_cold: bool,
}

struct Translator<'f> {
    code: FunctionBuilder<'f>,
    itself: ir::FuncRef,
    temps: Vec<Option<Value>>,
    /// For each temporary that comes from a `Binary`, how.
    sources: Vec<Option<(Binary, [Operand; 2])>>,
    vars: Vec<Variable>,
    targets: Vec<Option<Block>>,
    open: Vec<Open>,
    is_cold: bool,
    /// Whether the current block has its last instruction.
    is_closed: bool,
}

pub fn translate(
    function: &Function,
    into: &mut ir::Function,
    itself: ir::FuncRef,
    target: TargetFrontendConfig,
) {
    let mut scratch = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(into, &mut scratch);
    let mut temps = vec![None; function.temps];
    temps[0] = Some(begin(&mut code));
    let vars = (0..function.vars).map(|_| code.declare_var(I64)).collect();
    let targets = vec![None; function.labels];
    let mut translator = Translator {
        code,
        itself,
        temps,
        sources: vec![None; function.temps],
        vars,
        targets,
        open: Vec::new(),
        is_cold: false,
        is_closed: false,
    };
    function.body.iter().for_each(|inst| translator.inst(inst));
    if !translator.is_closed {
        translator.code.ins().trap(TrapCode::unwrap_user(1));
    }
    translator.code.finalize(target);
}

/// Opens the first block of a function of one parameter, and gives that.
pub fn begin(code: &mut FunctionBuilder) -> Value {
    let entry = code.create_block();
    code.append_block_params_for_function_params(entry);
    code.switch_to_block(entry);
    code.seal_block(entry);
    code.block_params(entry)[0]
}

pub fn signature(call_conv: CallConv, arity: usize) -> Signature {
    let word = AbiParam::new(I64);
    Signature { params: vec![word; arity], returns: vec![word], call_conv }
}

impl Translator<'_> {
    fn value(&mut self, operand: Operand) -> Value {
        match operand {
            Operand::Const(word) | Operand::Address(word) => self.code.ins().iconst(I64, word),
            Operand::Temp(temp) => self.temps[temp.0 as usize].expect("the temporary is in scope"),
        }
    }

    fn new_block(&mut self) -> Block {
        let block = self.code.create_block();
        if self.is_cold {
            self.code.set_cold_block(block);
        }
        block
    }

    fn jump(&mut self, target: Block) {
        if !std::mem::replace(&mut self.is_closed, true) {
            self.code.ins().jump(target, &[]);
        }
    }

    /// Goes on in a block whose every predecessor has been made.
    fn enter(&mut self, block: Block) {
        self.code.switch_to_block(block);
        self.code.seal_block(block);
        self.is_closed = false;
    }

    fn inst(&mut self, inst: &Inst) {
        let args: Vec<Value> =
            inst.operands().into_iter().map(|operand| self.value(operand)).collect();
        let flags = MemFlagsData::new().with_notrap();
        let result = match *inst {
            Inst::Get(_, var) => self.code.use_var(self.vars[var.0 as usize]),
            Inst::Set(var, _) => return self.code.def_var(self.vars[var.0 as usize], args[0]),
            Inst::Unary(_, op, _) => self.unary(op, args[0]),
            Inst::Binary(temp, op, operands) => {
                self.sources[temp.0 as usize] = Some((op, operands));
                self.binary(op, args[0], args[1])
            }
            Inst::Overflowing([_, flag], op, _) => {
                let (result, overflowed) = match op {
                    Binary::Add => self.code.ins().sadd_overflow(args[0], args[1]),
                    Binary::Sub => self.code.ins().ssub_overflow(args[0], args[1]),
                    _ => self.code.ins().smul_overflow(args[0], args[1]),
                };
                self.temps[flag.0 as usize] = Some(self.code.ins().uextend(I64, overflowed));
                result
            }
            Inst::Select(..) => self.code.ins().select(args[0], args[1], args[2]),
            Inst::Load(_, Width::Byte, _, offset) => {
                self.code.ins().uload8(I64, flags, args[0], offset)
            }
            Inst::Load(_, Width::Half, _, offset) => {
                self.code.ins().uload32(flags, args[0], offset)
            }
            Inst::Load(_, Width::Word, _, offset) => {
                self.code.ins().load(I64, flags, args[0], offset)
            }
            Inst::Load(_, Width::Flag, _, offset) => {
                let offset = self.code.ins().iconst(I64, i64::from(offset));
                let address = self.code.ins().iadd(args[0], offset);
                let flag = self.code.ins().atomic_load(I8, flags, address);
                self.code.ins().uextend(I64, flag)
            }
            Inst::Store(width, _, offset, _) => {
                match width {
                    Width::Byte | Width::Flag => {
                        self.code.ins().istore8(flags, args[1], args[0], offset)
                    }
                    Width::Half => self.code.ins().istore32(flags, args[1], args[0], offset),
                    Width::Word => self.code.ins().store(flags, args[1], args[0], offset),
                };
                return;
            }
            Inst::Call(_, callee, _) if callee.address == Callee::ITSELF.address => {
                let call = self.code.ins().call(self.itself, &args);
                self.code.inst_results(call)[0]
            }
            Inst::Call(_, callee, _) => self.call(callee, &args),
            _ => return self.control(inst, &args),
        };
        self.temps[inst.results()[0].0 as usize] = Some(result);
    }

    fn call(&mut self, callee: Callee, args: &[Value]) -> Value {
        let address = self.code.ins().iconst(I64, callee.address as i64);
        let frame = self.value(FRAME);
        if self.is_cold
            && self.open.iter().any(|open| open.is_loop)
            && let Some(result) = trampoline::call(&mut self.code, frame, address, args)
        {
            return result;
        }
        let signature = signature(self.code.func.signature.call_conv, args.len());
        let signature = self.code.import_signature(signature);
        let call = self.code.ins().call_indirect(signature, address, args);
        self.code.inst_results(call)[0]
    }

    fn source(&self, operand: Operand) -> Option<(Binary, [Operand; 2])> {
        if let Operand::Temp(temp) = operand { self.sources[temp.0 as usize] } else { None }
    }

    /// The two comparisons, if the condition is that either holds. A jump for each is quicker than
    /// joining them, so long as neither is taken.
    fn reasons(&self, condition: Operand) -> Vec<Operand> {
        use Binary::{Eq, Le, LeUnsigned, Lt, LtUnsigned, Ne, Or};
        let is_comparison = |part: &Operand| {
            matches!(self.source(*part), Some((Eq | Ne | Lt | Le | LtUnsigned | LeUnsigned, _)))
        };
        match self.source(condition) {
            Some((Or, parts)) if parts.iter().all(is_comparison) => parts.to_vec(),
            _ => vec![condition],
        }
    }

    fn begin(&mut self, target: Block, is_loop: bool) {
        self.open.push(Open { target, is_loop, was_cold: self.is_cold });
    }

    fn end(&mut self) -> Open {
        let open = self.open.pop().expect("a construct is open");
        self.is_cold = open.was_cold;
        open
    }

    fn control(&mut self, inst: &Inst, args: &[Value]) {
        let target = |this: &Self, label: crate::lir::Label| {
            this.targets[label.0 as usize].expect("the target is open")
        };
        match *inst {
            Inst::Block(label) => {
                let end = self.new_block();
                self.targets[label.0 as usize] = Some(end);
                self.begin(end, false);
            }
            Inst::Loop(label) => {
                let head = self.new_block();
                self.jump(head);
                self.code.switch_to_block(head);
                self.is_closed = false;
                self.targets[label.0 as usize] = Some(head);
                self.begin(head, true);
            }
            Inst::If { is_rare, condition } => {
                let next = self.new_block();
                let reasons = if is_rare { self.reasons(condition) } else { vec![condition] };
                let tests: Vec<Block> = reasons[1..].iter().map(|_| self.new_block()).collect();
                self.begin(next, false);
                self.is_cold |= is_rare;
                let then = self.new_block();
                for (reason, otherwise) in reasons.into_iter().zip(tests.into_iter().chain([next]))
                {
                    let reason = self.value(reason);
                    self.code.ins().brif(reason, then, &[], otherwise, &[]);
                    if otherwise != next {
                        self.enter(otherwise);
                    }
                }
                self.enter(then);
            }
            Inst::Else => {
                let next = self.end().target;
                let end = self.new_block();
                self.jump(end);
                self.enter(next);
                self.begin(end, false);
            }
            Inst::End => match self.end() {
                Open { target, is_loop: true, .. } => self.code.seal_block(target),
                Open { target, .. } => {
                    self.jump(target);
                    self.enter(target);
                }
            },
            Inst::Rare => {
                let is_entry = self.code.current_block() == self.code.func.layout.entry_block();
                if let Some(block) = self
                    .code
                    .current_block()
                    .filter(|_| !is_entry && self.code.func.layout.entry_block().is_some())
                {
                    self.code.set_cold_block(block);
                    self.is_cold = true;
                }
            }
            Inst::Break(label) => self.jump(target(self, label)),
            Inst::BreakIf(_, label) => {
                let taken = target(self, label);
                let next = self.new_block();
                self.code.ins().brif(args[0], taken, &[], next, &[]);
                self.enter(next);
            }
            Inst::Return(_) => {
                self.code.ins().return_(args);
                self.is_closed = true;
            }
            _ => unreachable!("`inst` has translated it"),
        }
    }

    fn bitcast(&mut self, to: ir::Type, value: Value) -> Value {
        // Cranelift would move a real out of its register and back between any two operations.
        let graph = &self.code.func.dfg;
        if let Some(inst) = graph.value_def(value).inst()
            && let ir::InstructionData::LoadNoOffset { opcode: ir::Opcode::Bitcast, arg, .. } =
                graph.insts[inst]
            && graph.value_type(arg) == to
        {
            return arg;
        }
        self.code.ins().bitcast(to, MemFlagsData::new(), value)
    }

    fn unary(&mut self, op: Unary, operand: Value) -> Value {
        let real = match op {
            Unary::CountOnes => return self.code.ins().popcnt(operand),
            Unary::TrailingZeros => return self.code.ins().ctz(operand),
            Unary::ToReal => self.code.ins().fcvt_from_sint(F64, operand),
            Unary::SquareRoot => {
                let real = self.bitcast(F64, operand);
                self.code.ins().sqrt(real)
            }
        };
        self.bitcast(I64, real)
    }

    fn binary(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let ins = self.code.ins();
        let comparison = match op {
            Binary::Add => return ins.iadd(a, b),
            Binary::Sub => return ins.isub(a, b),
            Binary::Mul => return ins.imul(a, b),
            Binary::Div => return ins.sdiv(a, b),
            Binary::Rem => return ins.srem(a, b),
            Binary::DivUnsigned => return ins.udiv(a, b),
            Binary::RemUnsigned => return ins.urem(a, b),
            Binary::And => return ins.band(a, b),
            Binary::Or => return ins.bor(a, b),
            Binary::Xor => return ins.bxor(a, b),
            Binary::Shl => return ins.ishl(a, b),
            Binary::Shr => return ins.sshr(a, b),
            Binary::ShrUnsigned => return ins.ushr(a, b),
            Binary::Min => return ins.smin(a, b),
            Binary::Max => return ins.smax(a, b),
            Binary::Eq => IntCC::Equal,
            Binary::Ne => IntCC::NotEqual,
            Binary::Lt => IntCC::SignedLessThan,
            Binary::Le => IntCC::SignedLessThanOrEqual,
            Binary::LtUnsigned => IntCC::UnsignedLessThan,
            Binary::LeUnsigned => IntCC::UnsignedLessThanOrEqual,
            _ => return self.on_reals(op, a, b),
        };
        let truth = ins.icmp(comparison, a, b);
        self.code.ins().uextend(I64, truth)
    }

    fn on_reals(&mut self, op: Binary, a: Value, b: Value) -> Value {
        let [a, b] = [a, b].map(|bits| self.bitcast(F64, bits));
        let ins = self.code.ins();
        let real = match op {
            Binary::RealAdd => ins.fadd(a, b),
            Binary::RealSub => ins.fsub(a, b),
            Binary::RealMul => ins.fmul(a, b),
            Binary::RealDiv => ins.fdiv(a, b),
            _ => {
                let truth = ins.fcmp(FloatCC::LessThan, a, b);
                return self.code.ins().uextend(I64, truth);
            }
        };
        self.bitcast(I64, real)
    }
}
