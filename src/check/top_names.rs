//! What definitions can see of the top level's variables, and of a grid that the top level changes.
//!
//! A top-level `const` is computed on first use, wherever it is written. One that turns out to read
//! what changes is an ordinary statement in the next pass.

use super::Checker;
use super::hints::BUILT_IN;
use super::scope::{Binding, Place, Role};
use crate::diagnostic::Span;
use crate::ir::{ActionKind, Block, Expr};
use crate::library;
use crate::syntax::ast::Statement;

#[derive(Default)]
pub struct TopLevel<'a> {
    /// The statements that are done in order.
    pub statements: Vec<Span>,
    /// The names that those declare, wherever they stand.
    pub declared: Vec<&'a str>,
    /// The names that have been assigned to, and reported as unknown.
    pub undeclared: Vec<String>,
    /// The names that have been declared so far.
    names: Vec<(&'a str, Binding<'a>)>,
    redeclarations: usize,
    pub grid: Option<Place>,
    /// Set in a top-level `const`, in a named run, and after the last statement.
    pub is_hidden: bool,
    /// The top-level `const`s being lowered.
    pub constants: Vec<Span>,
}

impl TopLevel<'_> {
    /// It changes when a name comes to mean something else.
    pub fn version(&self) -> Option<usize> {
        (!self.is_hidden).then_some(self.redeclarations)
    }
}

impl<'a> Checker<'a> {
    /// The locals from `first` on have just been declared by this statement.
    pub(super) fn note_top_names(&mut self, statement: &Statement, first: usize) {
        if self.calls.is_empty() && self.top.statements.contains(&statement.span) {
            for (name, binding) in self.scope.locals[first..].iter().cloned() {
                self.top.redeclarations +=
                    usize::from(self.top.names.iter().any(|(own, _)| *own == name));
                self.top.names.push((name, binding));
            }
        }
    }

    /// It never hides a name of the language. A run can only read it.
    pub(super) fn top_name(&self, name: &str) -> Option<Binding<'a>> {
        let (_, binding) = self.top.names.iter().rfind(|(own, _)| *own == name)?;
        match binding {
            _ if self.top.is_hidden
                || BUILT_IN.contains(&name)
                || library::constant(name, 3).is_some() =>
            {
                None
            }
            Binding::Place(place) if self.run.is_some() => {
                Some(Binding::Value(place.read(Span::default())))
            }
            _ => Some(binding.clone()),
        }
    }

    /// Lowers a definition that is worked out apart from the place that uses it.
    pub(super) fn apart<T>(&mut self, hides_top: bool, lower: impl FnOnce(&mut Self) -> T) -> T {
        let outer = (self.top.is_hidden, self.functions.first_visible);
        self.top.is_hidden |= hides_top;
        self.functions.first_visible = self.functions.lowered.len();
        let lowered = lower(self);
        (self.top.is_hidden, self.functions.first_visible) = outer;
        lowered
    }

    /// The name is unknown here. It may be known if the `const`s that lead here are done in order.
    pub(super) fn note_unknown(&mut self, name: &str) {
        let is_declared = |constant: &&Span| self.top.statements.iter().any(|own| own < *constant);
        if self.run.is_none() && self.top.declared.contains(&name) {
            self.learnt.ordered_constants.extend(self.top.constants.iter().filter(is_declared));
        }
    }

    /// The grid outside any run or generator.
    pub(super) fn outer_grid(&self, span: Span) -> Option<Expr> {
        let changed = self.top.grid.as_ref().filter(|_| !self.top.is_hidden);
        changed.map(|place| place.read(span)).or(self.input_grid.clone().map(|grid| grid.at(span)))
    }

    /// Gives the top level a grid of its own, if it changes one.
    pub(super) fn copy_input_grid(&mut self) -> Block {
        let Some(grid) = self.input_grid.clone().filter(|_| self.known.first_grid_change.is_some())
        else {
            return Block::new();
        };
        let place = self.new_place("grid", &grid.ty, Role::Plain);
        let (slot, span) = (self.top.grid.insert(place).slot, grid.span);
        vec![ActionKind::Let(slot, grid).at(span)]
    }

    pub(super) fn note_grid_change(&mut self, span: Span) {
        let site = self.calls.first().map_or(span, |(_, site)| *site);
        self.learnt.first_grid_change =
            self.learnt.first_grid_change.into_iter().chain([site]).min();
    }

    /// A `const` below the first change of the grid sees that change, if it reads the grid.
    pub(super) fn note_constant(&mut self, statement: Span, value: &Expr) {
        let is_below = statement.is_in_scenario()
            && self.known.first_grid_change.is_some_and(|change| change < statement);
        let grid = self.input_grid.as_ref().and_then(Expr::as_load);
        let may_read_grid = |part: &Expr| {
            use crate::ir::ExprKind::{Cached, Call, Run};
            part.as_load().is_some_and(|slot| Some(slot) == grid)
                || matches!(part.kind, Cached(..) | Call(..) | Run(..))
        };
        if is_below && value.contains(&may_read_grid) {
            self.learnt.ordered_constants.insert(statement);
        }
    }
}
