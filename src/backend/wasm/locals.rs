//! Gives each temporary a local, by linear scan.
//!
//! A browser allows 50,000 locals, and its first compiler gives each a place on the stack. So a local
//! is used again after its temporary's last use, and a value that only the next instruction reads is
//! *inlined* there and needs none.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::lir::{Binary, Function, Inst, Operand, Temp, Var};

/// The translation recurses through inlined instructions, so a chain of them is kept short.
const LONGEST_CHAIN: usize = 16;

#[derive(Clone, Copy)]
pub enum Home {
    Local(u32),
    /// The index of the instruction that computes it.
    Inlined(usize),
}

pub struct Locals {
    homes: Vec<Home>,
    /// With the parameter.
    pub count: u32,
}

#[derive(Clone, Copy, Default)]
struct Lifetime {
    first: usize,
    last: usize,
    uses: usize,
}

impl Locals {
    pub fn of(function: &Function) -> Self {
        let lifetimes = lifetimes(function);
        let mut homes = vec![Home::Local(0); function.temps];
        let mut count = 1 + function.vars as u32;
        // The locals of temporaries, by the index of their last use.
        let mut taken = BinaryHeap::<Reverse<(usize, u32)>>::new();
        let mut chain = 0;
        for (index, inst) in function.body.iter().enumerate() {
            let next = function.body.get(index + 1);
            let inlined = inst.results().last().filter(|temp| {
                let Lifetime { last, uses, .. } = lifetimes[temp.0 as usize];
                let is_read_next = uses == 1 && last == index + 1;
                is_read_next && chain < LONGEST_CHAIN && next.is_some_and(|next| fits(inst, next))
            });
            chain = if inlined.is_some() { chain + 1 } else { 0 };
            for temp in inst.results() {
                if inlined == Some(temp) {
                    homes[temp.0 as usize] = Home::Inlined(index);
                    continue;
                }
                // An overflow's test reads the operands again, so a result never takes their locals.
                let local = match taken.peek() {
                    Some(&Reverse((last, local))) if last < index => {
                        taken.pop();
                        local
                    }
                    _ => {
                        count += 1;
                        count - 1
                    }
                };
                taken.push(Reverse((lifetimes[temp.0 as usize].last, local)));
                homes[temp.0 as usize] = Home::Local(local);
            }
        }
        Self { homes, count }
    }

    pub fn home(&self, temp: Temp) -> Home {
        self.homes[temp.0 as usize]
    }

    /// The variables come straight after the parameter.
    pub fn of_var(var: Var) -> u32 {
        1 + var.0
    }
}

/// Whether `inst` can be computed in the middle of `user`.
fn fits(inst: &Inst, user: &Inst) -> bool {
    match (inst, user) {
        // These read an operand twice.
        (_, Inst::Overflowing(..) | Inst::Binary(_, Binary::Min | Binary::Max, _)) => false,
        // It sets its result's local on the way to its flag, so nothing else may be read before it.
        (Inst::Overflowing(..), _) => matches!(user, Inst::If { .. } | Inst::BreakIf(..)),
        _ => true,
    }
}

fn lifetimes(function: &Function) -> Vec<Lifetime> {
    let ends = ends(&function.body);
    let mut lifetimes = vec![Lifetime::default(); function.temps];
    // The first instruction of each open loop, outermost first.
    let mut loops: Vec<usize> = Vec::new();
    for (index, inst) in function.body.iter().enumerate() {
        for operand in inst.operands() {
            let Operand::Temp(temp) = operand else { continue };
            let lifetime = &mut lifetimes[temp.0 as usize];
            // A value from outside a loop is needed again in the next round.
            let entered = loops.iter().find(|start| **start > lifetime.first);
            lifetime.last = entered.map_or(index, |start| ends[*start]);
            lifetime.uses += 1;
        }
        for temp in inst.results() {
            lifetimes[temp.0 as usize] = Lifetime { first: index, last: index, uses: 0 };
        }
        match inst {
            Inst::Loop(_) => loops.push(index),
            _ => _ = loops.pop_if(|start| ends[*start] == index),
        }
    }
    lifetimes
}

/// For each instruction that begins a construct, the index of its `End`.
fn ends(body: &[Inst]) -> Vec<usize> {
    let mut ends = vec![0; body.len()];
    let mut open = Vec::new();
    for (index, inst) in body.iter().enumerate() {
        match inst {
            Inst::Block(_) | Inst::Loop(_) | Inst::If { .. } => open.push(index),
            Inst::End => ends[open.pop().expect("`end` closes a construct")] = index,
            _ => {}
        }
    }
    ends
}
