//! A vector function as Cranelift's instructions.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData, Type, Value};
use cranelift_codegen::isa::TargetFrontendConfig;
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};

use super::translate::begin;
use crate::lir::vectors::{VECTOR_BYTES, Vector, VectorFunction};
use crate::lir::{Binary, WORD_BYTES};

/// A comparison gives lanes of -1 and 0. They are kept so, because most are only counted or selected by.
#[derive(Clone, Copy)]
enum Lanes {
    Numbers(Value),
    Negated(Value),
}

struct Translator<'f> {
    code: FunctionBuilder<'f>,
    ty: Type,
    /// The function's parameter.
    addresses: Value,
    /// Each vector that has been worked out.
    known: Vec<Option<Lanes>>,
    function: &'f VectorFunction,
}

pub fn translate(function: &VectorFunction, into: &mut ir::Function, target: TargetFrontendConfig) {
    let mut scratch = FunctionBuilderContext::new();
    let mut code = FunctionBuilder::new(into, &mut scratch);
    let lanes = VECTOR_BYTES / function.lane_bytes;
    let ty =
        Type::int_with_byte_size(function.lane_bytes as u16).and_then(|ty| ty.by(lanes as u32));
    let mut this = Translator {
        addresses: begin(&mut code),
        code,
        ty: ty.expect("a lane has 1, 2 or 4 bytes"),
        known: vec![None; function.vectors.len()],
        function,
    };
    for ((base, offset), vector) in &function.stored {
        let value = this.numbers(*vector);
        let address = this.address(*base);
        this.code.ins().store(unaligned(), value, address, *offset);
    }
    let mut equal = this.code.ins().iconst(I64, 0);
    for (index, pair) in function.compared.iter().enumerate() {
        let [left, right] = pair.map(|vector| this.numbers(vector));
        let are_equal = this.code.ins().icmp(IntCC::Equal, left, right);
        let bits = this.code.ins().vhigh_bits(I32, are_equal);
        let bits = this.code.ins().uextend(I64, bits);
        let shift = this.code.ins().iconst(I64, (index * lanes) as i64);
        let bits = this.code.ins().ishl(bits, shift);
        equal = this.code.ins().bor(equal, bits);
    }
    let all = u64::MAX >> (u64::BITS as usize - function.compared.len() * lanes);
    let all = this.code.ins().iconst(I64, all as i64);
    let different = this.code.ins().bxor(equal, all);
    this.code.ins().return_(&[different]);
    this.code.finalize(target);
}

fn unaligned() -> MemFlagsData {
    MemFlagsData::new().with_notrap()
}

impl Translator<'_> {
    fn address(&mut self, base: usize) -> Value {
        let flags = MemFlagsData::trusted().with_readonly().with_can_move();
        self.code.ins().load(I64, flags, self.addresses, base as i32 * WORD_BYTES as i32)
    }

    fn numbers(&mut self, vector: usize) -> Value {
        match self.lanes(vector) {
            Lanes::Numbers(value) => value,
            Lanes::Negated(value) => self.code.ins().ineg(value),
        }
    }

    /// A vector is worked out where it is first needed, which keeps few of them in registers.
    fn lanes(&mut self, vector: usize) -> Lanes {
        if let Some(lanes) = self.known[vector] {
            return lanes;
        }
        let lanes = match self.function.vectors[vector] {
            Vector::Splat(number) => {
                let bits = u64::MAX >> (u64::BITS - self.ty.lane_bits());
                let lane =
                    self.code.ins().iconst(self.ty.lane_type(), i64::from(number) & bits as i64);
                Lanes::Numbers(self.code.ins().splat(self.ty, lane))
            }
            Vector::Load((base, offset)) => {
                let address = self.address(base);
                Lanes::Numbers(self.code.ins().load(self.ty, unaligned(), address, offset))
            }
            Vector::Binary(op, left, right) => self.binary(op, left, right),
            Vector::Select(holds, then, otherwise) => {
                let mask = match self.lanes(holds) {
                    Lanes::Negated(mask) => mask,
                    Lanes::Numbers(truths) => self.code.ins().ineg(truths),
                };
                let [then, otherwise] = [then, otherwise].map(|vector| self.numbers(vector));
                Lanes::Numbers(self.code.ins().bitselect(mask, then, otherwise))
            }
        };
        *self.known[vector].insert(lanes)
    }

    fn binary(&mut self, op: Binary, left: usize, right: usize) -> Lanes {
        use Lanes::{Negated, Numbers};
        match (op, self.lanes(left), self.lanes(right)) {
            (Binary::Add, Negated(a), Negated(b)) => return Negated(self.code.ins().iadd(a, b)),
            (Binary::Add, Numbers(a), Negated(b)) | (Binary::Add, Negated(b), Numbers(a)) => {
                return Numbers(self.code.ins().isub(a, b));
            }
            _ => {}
        }
        let [a, b] = [left, right].map(|vector| self.numbers(vector));
        let ins = self.code.ins();
        match op {
            Binary::Add => Numbers(ins.iadd(a, b)),
            Binary::Sub => Numbers(ins.isub(a, b)),
            Binary::Mul => Numbers(ins.imul(a, b)),
            Binary::Min => Numbers(ins.smin(a, b)),
            Binary::Max => Numbers(ins.smax(a, b)),
            Binary::And => Numbers(ins.band(a, b)),
            Binary::Or => Numbers(ins.bor(a, b)),
            Binary::Xor => Numbers(ins.bxor(a, b)),
            Binary::Eq => Negated(ins.icmp(IntCC::Equal, a, b)),
            Binary::Lt => Negated(ins.icmp(IntCC::SignedLessThan, a, b)),
            _ => unreachable!("vectors have no {op:?}"),
        }
    }
}
