//! The state of lowering one function: its scopes, and its links to the frame, to the runtime and to
//! other functions.

use std::any::Any;
use std::mem::offset_of;

use indexmap::IndexMap;

use super::census::Totals;
use super::choices::Choices;
use super::fronts::Front;
use super::invariants::Kept;
use super::predication::{self, Predicate};
use super::short_lists;
use super::slots::{Cell, Environment};
use super::traps::{self, Traps};
use super::value::{Val, Words, object_words};
use crate::analysis::Analysis;
use crate::diagnostic::Fault;
use crate::ir::{Program, RunId, Slot, Type};
use crate::lir::{Builder, Callee, FRAME, Holders, Label, Operand, Range, Var};
use crate::runtime::frame::{FrameLayout, Registers, WORD};
use crate::runtime::objects::{Header, Layout};
use crate::runtime::{Assumptions, Compiler, Input, Settings, Subject, Unit, routines};

/// How many times the threshold for one loop a whole function may grow by unrolling. The bound keeps
/// the time to compile in line with the scenario's length.
const UNROLLINGS: usize = 6;

/// What must be given up when a scope is left.
#[derive(Clone, Copy)]
pub enum Held {
    /// The object may be null.
    Object(Cell),
    /// An object that is usually null.
    Optional(Operand),
    /// An object that usually has another holder, so that releasing it needs no call.
    Shared(Operand),
    /// The offset of a trail that nothing outside the scope records on.
    Trail(usize),
    /// What `regions::begin` gave.
    Regions(Operand),
}

/// The end of a block, with the number of things that are held there.
#[derive(Clone, Copy)]
pub struct Exit {
    label: Label,
    depth: usize,
}

#[derive(Default)]
pub struct Links {
    /// Each input, with its operand once it has been loaded.
    pub inputs: IndexMap<Input, Option<Operand>>,
    pub pinned: Vec<Box<dyn Any + Send + Sync>>,
    /// Why a callee could not be compiled.
    pub failure: Option<Fault>,
}

/// What holds only in a function that performs a run's ticks.
#[derive(Default)]
pub struct Rules<'a> {
    pub run: Option<RunId>,
    /// The tallies that are not kept up, because only the winning path's count.
    pub ignored: Vec<Slot>,
    /// The tallies whose changes are not even worked out.
    pub skipped: Vec<Slot>,
    /// The lists of positions that have an occupancy index.
    pub indexed: Vec<Slot>,
    pub totals: Vec<Totals<'a>>,
    pub fronts: Vec<Front<'a>>,
    pub place_tables: Vec<super::place_tables::PlaceTable<'a>>,
    /// These two hold in a loop outside a run too.
    pub kept: Vec<Kept<'a>>,
    pub rows: Vec<super::rows::Fetched<'a>>,
    /// Whether the state that the tick began from is known to be at no stop.
    pub was_at_no_stop: bool,
    /// The members of a group that the open loop removes at its end, and how many more it may remove before that.
    pub removing: Option<(Slot, Var)>,
    pub stepping: Option<super::stepping::Stepping>,
    /// A leap's parameter, and the corners round the positions that it has been compared with.
    pub probed: Option<(Slot, [Var; 4])>,
    pub overflow: Option<super::packing::Overflow>,
    /// Whether states come in the order of their keys, which makes branches easy to predict.
    pub is_in_order: bool,
    /// Whether nothing that a search gives depends on which of equal paths wins.
    pub ignores_ties: bool,
    /// The offset of `PathRegisters::fuel`, if loops use that up.
    pub fuel: Option<usize>,
}

pub struct Lowering<'a> {
    pub b: &'a Builder,
    pub program: &'a Program,
    pub analysis: &'a Analysis,
    pub layout: &'a FrameLayout,
    pub settings: Settings,
    compiler: &'a dyn Compiler,
    pub assumptions: &'a Assumptions,
    pub links: Links,
    pub slots: Environment<'a>,
    pub traps: Traps<'a>,
    pub rules: Rules<'a>,
    pub reordering: super::reordering::Reordering,
    pub marks: super::profile::Marks,
    pub held: Vec<Held>,
    /// See `short_lists::is_likely`.
    pub short_lists: std::cell::RefCell<Vec<Cell>>,
    /// Set in `Unit::Function`.
    pub function: Option<crate::ir::FunctionId>,
    /// Set inside an action that is performed again for each of its outcomes.
    pub choices: Option<Choices>,
    /// Set after a requirement that has not been acted on.
    pub predicate: std::cell::Cell<Option<Predicate>>,
    /// How many more nodes of the IR unrolling may add.
    pub budget: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(
        b: &'a Builder,
        subject: Subject<'a>,
        compiler: &'a dyn Compiler,
        assumptions: &'a Assumptions,
    ) -> Self {
        let Subject { program, analysis, layout, settings } = subject;
        Self {
            b,
            program,
            analysis,
            layout,
            settings,
            compiler,
            assumptions,
            links: Links::default(),
            slots: Environment::new(program),
            traps: Traps::new(b),
            rules: Rules::default(),
            reordering: Default::default(),
            marks: Default::default(),
            held: Vec::new(),
            short_lists: Default::default(),
            function: None,
            choices: None,
            predicate: None.into(),
            budget: UNROLLINGS * settings.thresholds.unrolling,
        }
    }

    pub fn type_of(&self, slot: Slot) -> &'a Type {
        &self.program.slots[slot].ty
    }

    /// Takes the price of this many copies of a piece from the budget, if it is there.
    pub fn affords(&mut self, copies: usize, size: usize) -> bool {
        let price = copies.saturating_sub(1).saturating_mul(size);
        let is_affordable = price <= self.budget.min(self.settings.thresholds.unrolling);
        self.budget -= if is_affordable { price } else { 0 };
        is_affordable
    }

    // Links

    pub fn pin<T: Any + Send + Sync>(&mut self, value: T) -> Operand {
        let pinned = Box::new(value);
        let address = Operand::address_of(&*pinned);
        self.links.pinned.push(pinned);
        address
    }

    pub fn call_routine(&self, name: &'static str, address: usize, args: &[Operand]) -> Operand {
        predication::settle(self);
        let context = self.b.load(FRAME, offset_of!(Registers, context));
        self.b.call(Callee { name, address }, &[&[context], args].concat())
    }

    /// Calls another function, and fails if that does.
    pub fn call_unit(&mut self, unit: &Unit) {
        if !self.b.is_reachable() {
            return;
        }
        predication::settle(self);
        // Each of a long chain of functions is compiled inside the one that calls it.
        match crate::limits::with_stack(|| self.compiler.code(unit)) {
            Ok(code) => {
                let exit = self.b.call(Callee { name: "unit", address: code.entry }, &[FRAME]);
                self.traps.may_fail |= code.may_fail;
                self.links.pinned.push(Box::new(code));
                traps::limited(self, exit);
            }
            Err(fault) => self.links.failure = Some(fault),
        }
    }

    /// A word that stays the same while the function runs.
    pub fn input(&mut self, input: Input, range: Range) -> Operand {
        if let Some(Some(operand)) = self.links.inputs.get(&input) {
            return *operand;
        }
        let operand = match (self.assumptions.get(&input), input.field) {
            (Some(word), _) => Operand::Const(*word),
            (None, None) => self.b.load_at_entry(FRAME, input.offset, range),
            (None, Some(field)) => {
                let object = self.input(Input { field: None, ..input }, Range::ANY);
                self.b.load_at_entry(object, field, range)
            }
        };
        self.links.inputs.insert(input, Some(operand));
        operand
    }

    /// The same, for a field that stays the same though the slot gets other objects.
    pub fn input_of_changing(&mut self, input: Input, range: Range) -> Operand {
        let assumed = self.assumptions.get(&input).map(|word| Operand::Const(*word));
        let operand = assumed.unwrap_or_else(|| self.load_at_entry(input, range));
        self.links.inputs.insert(input, Some(operand));
        operand
    }

    /// The word that the input has when the function starts, whatever becomes of it later.
    pub fn load_at_entry(&self, input: Input, range: Range) -> Operand {
        let word = self.b.load_at_entry(FRAME, input.offset, Range::ANY);
        input.field.map_or(word, |field| self.b.load_at_entry(word, field, range))
    }

    pub fn frame_address(&self, offset: usize) -> Operand {
        self.b.add(FRAME, offset as i64)
    }

    pub fn store_words(&self, address: Operand, offset: usize, words: &[Operand]) {
        for (index, word) in words.iter().enumerate() {
            self.b.store(address, offset + WORD * index, *word);
        }
    }

    pub fn load_words(&self, address: Operand, offset: usize, ranges: &[Range]) -> Val {
        let load = |(index, range): (usize, &Range)| {
            self.b.within(self.b.load(address, offset + WORD * index), *range)
        };
        Val::of(ranges.iter().enumerate().map(load))
    }

    /// Puts the words into the scratch, for the routine that is called next, and gives their address.
    pub fn pass(&self, words: &[Operand]) -> Operand {
        self.store_words(FRAME, self.layout.scratch, words);
        self.frame_address(self.layout.scratch)
    }

    /// The value that a routine or a function has left in the scratch.
    pub fn result(&self, ty: &Type) -> Val {
        self.load_words(FRAME, self.layout.scratch, &super::value::ranges(ty))
    }

    // Ownership

    pub fn retain(&self, ty: &Type, words: &[Operand]) {
        const { assert!(offset_of!(Header, holders) == 0) };
        for index in object_words(ty) {
            let holders = self.b.load_holders(words[index], Holders::Raised);
            self.b.store(words[index], offset_of!(Header, holders), self.b.add(holders, 1));
        }
    }

    pub fn release_object(&self, object: Operand) {
        self.release_cell(Cell::Fixed(object));
    }

    fn release_cell(&self, cell: Cell) {
        let object = cell.get(self.b);
        if short_lists::is_likely(self, cell) || short_lists::is_likely(self, Cell::Fixed(object)) {
            short_lists::release(self, object);
        } else if self.b.constant(object) != Some(0) {
            call!(self, routines::release, object);
        }
    }

    /// For an object that is not null, and that usually has another holder.
    pub fn release_shared(&self, object: Operand) {
        let b = self.b;
        let offset = offset_of!(Header, holders);
        let holders = b.load(object, offset);
        b.branch_with(b.eq(holders, 1), true, |is_last| match is_last {
            true => self.release_object(object),
            false => b.store(object, offset, b.sub(holders, 1)),
        });
    }

    pub fn release(&self, ty: &Type, words: &[Operand]) {
        object_words(ty).into_iter().for_each(|index| self.release_object(words[index]));
    }

    /// The value, with a claim on its objects that the caller must keep or release.
    pub fn owned(&self, ty: &Type, value: Val) -> Val {
        if !value.is_owned {
            self.retain(ty, &value.words);
        }
        Val { is_owned: true, ..value }
    }

    /// The value, borrowed until the end of the scope.
    pub fn borrowed(&mut self, ty: &Type, value: Val) -> Val {
        if value.is_owned {
            self.held.extend(
                object_words(ty)
                    .into_iter()
                    .map(|index| Held::Object(Cell::Fixed(value.words[index]))),
            );
        }
        Val { is_owned: false, ..value }
    }

    // Scopes

    fn give_up(&self, depth: usize) {
        for held in self.held[depth..].iter().rev() {
            match held {
                Held::Object(cell) => self.release_cell(*cell),
                Held::Optional(object) => self.b.rarely(*object, || self.release_object(*object)),
                Held::Shared(object) => self.release_shared(*object),
                Held::Regions(regions) => _ = call!(self, routines::regions::end, *regions),
                Held::Trail(trail) => super::guards::commit_trail(self, *trail),
            }
        }
    }

    /// Gives up, at the end, what `body` has come to hold.
    pub fn scope<T>(&mut self, body: impl FnOnce(&mut Self) -> T) -> T {
        let depth = self.held.len();
        let result = body(self);
        self.give_up(depth);
        self.held.truncate(depth);
        result
    }

    /// A scope that `body` can leave early.
    pub fn block(&mut self, body: impl FnOnce(&mut Self, Exit)) {
        let depth = self.held.len();
        self.b.block(|label| self.scope(|f| body(f, Exit { label, depth })));
    }

    pub fn leave(&self, exit: Exit) {
        self.give_up(exit.depth);
        self.b.jump(exit.label);
    }

    pub fn leave_if(&self, condition: Operand, exit: Exit) {
        match self.held.len() == exit.depth {
            true => self.b.jump_if(condition, exit.label),
            false => self.b.when(condition, || self.leave(exit)),
        }
    }

    /// The words that the arm which is taken gives.
    pub fn choose(
        &mut self,
        condition: Operand,
        is_rare: bool,
        width: usize,
        mut arm: impl FnMut(&mut Self, bool) -> Words,
    ) -> Words {
        self.join_arms(condition, is_rare, width, &mut arm)
    }

    #[inline(never)]
    fn join_arms(
        &mut self,
        condition: Operand,
        is_rare: bool,
        width: usize,
        arm: &mut dyn FnMut(&mut Self, bool) -> Words,
    ) -> Words {
        let b = self.b;
        let results: Vec<Var> = (0..width).map(|_| b.join()).collect();
        b.branch_with(condition, is_rare, |holds| {
            let words = self.scope(|f| arm(f, holds));
            results.iter().zip(words).for_each(|(result, word)| b.set(*result, word));
        });
        results.into_iter().map(|result| b.get(result)).collect()
    }
}

pub fn layout_of(ty: &Type) -> Operand {
    Operand::address_of(Layout::of(ty))
}
