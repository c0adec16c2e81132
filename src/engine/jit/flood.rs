//! Compiles a depth-first search that only marks the states it reaches.

use super::builder::{Builder, register};
use super::expand::Emitter;
use crate::ir::Action;
use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::{self, InstBuilder};

impl Builder<'_> {
    /// Goes on from a state to its last new successor without unpacking it, so that a corridor is a
    /// plain loop. The input is one key.
    pub fn flood(&mut self, emitter: &Emitter, tick: &[Action]) {
        let input = self.get(register!(input));
        let (first, done) = (self.load(input, 0), self.block());
        let (key, unpacking) = (self.variable(first), self.loop_head());
        let packed = self.code.use_var(key);
        for (packing, field) in emitter.packings.iter().zip(&emitter.latest) {
            let word = self.unpack(packing, packed);
            self.code.def_var(*field, word);
        }
        self.code.def_var(emitter.held, packed);
        let expanding = self.loop_head();
        self.poll();
        let fields: Vec<ir::Value> =
            emitter.latest.iter().map(|field| self.code.use_var(*field)).collect();
        let (none, dead_end) = (self.int(-1), self.block());
        let own_key = self.code.use_var(emitter.held);
        self.code.def_var(emitter.held, none);
        self.expand_state(emitter, own_key, &fields, tick);
        let held = self.code.use_var(emitter.held);
        let has_successor = self.test(IntCC::SignedGreaterThanOrEqual, held, 0);
        self.unless(has_successor, dead_end);
        self.loop_back(expanding);

        self.enter(dead_end);
        let (output, start) =
            (self.code.use_var(emitter.output), self.get(register!(output_start)));
        let is_waiting = self.code.ins().icmp(IntCC::NotEqual, output, start);
        self.unless(is_waiting, done);
        let last = self.code.ins().iadd_imm_s(output, -8);
        let popped = self.load(last, 0);
        self.code.def_var(emitter.output, last);
        self.code.def_var(key, popped);
        self.loop_back(unpacking);
        self.enter(done);
    }

    /// Keeps a flood's new state at hand, and sends the one that was there to the output.
    pub fn hold(&mut self, emitter: &Emitter, key: ir::Value) {
        let (held, free) = (self.code.use_var(emitter.held), self.block());
        if self.constant_of(held) != Some(-1) {
            let is_taken = self.test(IntCC::SignedGreaterThanOrEqual, held, 0);
            self.unless(is_taken, free);
            self.write_record(emitter, vec![held], held);
        }
        self.join(free);
        self.code.def_var(emitter.held, key);
        for (field, word) in emitter.latest.iter().zip(self.fields_now(emitter)) {
            self.code.def_var(*field, word);
        }
    }
}
