//! Actions. Each has any number of outcomes: none when it fails, several when it branches.

use smallvec::{SmallVec, smallvec};

use super::{Expr, Slot};
use crate::diagnostic::Span;

pub type Block = Vec<Action>;

type Few<T> = SmallVec<[T; 2]>;

#[derive(Clone, Debug)]
pub struct Action {
    pub kind: ActionKind,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum ActionKind {
    /// Gives a slot its first value. Nothing earlier can read it, so this is never undone.
    Let(Slot, Expr),
    Change(Slot, Change, Expr),
    Require(Expr, Reason),
    If(Expr, Block, Block),
    For(Slot, Expr, Block),
    /// A `For` that goes on after a round only if the last expression holds.
    ForWhile(Slot, Expr, Block, Expr),
    While(Expr, Block),
    /// The block is all that sees the choice.
    Choose(Slot, Expr, Block),
    Either(Vec<Block>),
    Else(Block, Block),
    /// Goes on until the block fails or leaves all of these slots as they were.
    Repeat(Block, Vec<Slot>),
    /// Gives every cell at once the value that `cell` has with its position in `pos`.
    Cells {
        grid: Slot,
        pos: Slot,
        cell: Expr,
    },
    Rewrite(Slot, Expr, Rewrite),
    /// Just the block. The label tells a trace where it came from.
    Labelled(Label, Block),
    Print(Expr),
    /// Shows the text to whoever watches. It is never undone.
    Debug(Expr),
}

#[derive(Clone, Debug)]
pub enum Change {
    Replace,
    /// Sets a list's item, a map's entry or a grid's cell. A listed grid's key is an index.
    Store(Expr),
    /// Adds to a set, or to the end of a list or of text.
    Insert,
    /// Takes an item from a set, every copy of it from a list, or a key from a map.
    Delete,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rewrite {
    pub from: Vec<char>,
    pub to: Vec<char>,
    pub wraps: bool,
}

impl Rewrite {
    pub fn is_ascii(&self) -> bool {
        self.from.iter().chain(&self.to).all(char::is_ascii)
    }
}

/// What it means when a requirement is false.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// The scenario's own `require`.
    Stated,
    /// The position in the slot is off the grid.
    Edge(Slot),
    /// The position in the slot is a wall.
    Wall(Slot),
    /// The agent has already left the grid.
    Outside,
}

#[derive(Clone, Debug)]
pub enum Label {
    /// An index into `Run::agents`, and for a group the slot that holds the member's number.
    Agent(usize, Option<Slot>),
    Rule(String),
    /// One `move`, `turn`, `forward`, `follow` or `wait`.
    Step,
}

impl ActionKind {
    pub fn at(self, span: Span) -> Action {
        Action { kind: self, span }
    }
}

/// The same match serves shared and mutable access.
macro_rules! parts {
    ($kind:expr, $iter:ident) => {
        match $kind {
            ActionKind::Change(_, Change::Store(key), value) => {
                (smallvec![key, value], smallvec![])
            }
            ActionKind::Let(_, expr)
            | ActionKind::Change(_, _, expr)
            | ActionKind::Require(expr, _)
            | ActionKind::Cells { cell: expr, .. }
            | ActionKind::Rewrite(_, expr, _)
            | ActionKind::Debug(expr)
            | ActionKind::Print(expr) => (smallvec![expr], smallvec![]),
            ActionKind::If(condition, then, otherwise) => {
                (smallvec![condition], smallvec![then, otherwise])
            }
            ActionKind::ForWhile(_, source, body, goes_on) => {
                (smallvec![source, goes_on], smallvec![body])
            }
            ActionKind::For(_, source, body)
            | ActionKind::Choose(_, source, body)
            | ActionKind::While(source, body) => (smallvec![source], smallvec![body]),
            ActionKind::Either(branches) => (smallvec![], branches.$iter().collect()),
            ActionKind::Else(first, second) => (smallvec![], smallvec![first, second]),
            ActionKind::Repeat(body, _) | ActionKind::Labelled(_, body) => {
                (smallvec![], smallvec![body])
            }
        }
    };
}

impl Action {
    pub fn assign(slot: Slot, value: Expr, span: Span) -> Self {
        ActionKind::Change(slot, Change::Replace, value).at(span)
    }

    /// An `If`, or the branch that a constant condition takes.
    pub fn branch(condition: Expr, then: Block, otherwise: Block, span: Span) -> Block {
        match condition.as_bool() {
            Some(true) => then,
            Some(false) => otherwise,
            None => vec![ActionKind::If(condition, then, otherwise).at(span)],
        }
    }

    /// A `Require`, unless the condition is constantly true.
    pub fn require(condition: Expr, reason: Reason, span: Span) -> Option<Self> {
        (condition.as_bool() != Some(true)).then(|| ActionKind::Require(condition, reason).at(span))
    }

    /// The expressions and the blocks directly inside.
    pub fn parts(&self) -> (Few<&Expr>, Few<&Block>) {
        parts!(&self.kind, iter)
    }

    pub fn parts_mut(&mut self) -> (Few<&mut Expr>, Few<&mut Block>) {
        parts!(&mut self.kind, iter_mut)
    }

    /// The slot that this action itself gives a first value.
    pub fn binds(&self) -> Option<Slot> {
        match self.kind {
            ActionKind::Let(slot, _)
            | ActionKind::For(slot, ..)
            | ActionKind::ForWhile(slot, ..)
            | ActionKind::Choose(slot, ..)
            | ActionKind::Cells { pos: slot, .. } => Some(slot),
            _ => None,
        }
    }

    /// The slot that this action itself changes.
    pub fn changes(&self) -> Option<Slot> {
        match self.kind {
            ActionKind::Change(slot, ..)
            | ActionKind::Cells { grid: slot, .. }
            | ActionKind::Rewrite(slot, ..) => Some(slot),
            _ => None,
        }
    }

    /// Whether it changes the slot, other than by setting one cell or item.
    pub fn changes_whole(&self, slot: Slot) -> bool {
        self.changes() == Some(slot)
            && !matches!(self.kind, ActionKind::Change(_, Change::Store(_), _))
    }

    /// Calls `see` on every action in the block, outermost first.
    pub fn visit<'a>(block: &'a [Self], see: &mut impl FnMut(&'a Self)) {
        for action in block {
            see(action);
            action.parts().1.into_iter().for_each(|inner| Self::visit(inner, see));
        }
    }

    pub fn visit_mut(block: &mut [Self], edit: &mut impl FnMut(&mut Self)) {
        for action in block {
            edit(action);
            action.parts_mut().1.into_iter().for_each(|inner| Self::visit_mut(inner, edit));
        }
    }

    pub fn is_loop(&self) -> bool {
        use ActionKind::{For, ForWhile, Repeat, While};
        matches!(self.kind, For(..) | ForWhile(..) | While(..) | Repeat(..))
    }

    /// The number of actions and expressions in the block.
    pub fn size(block: &[Self]) -> usize {
        let mut total = 0;
        Self::visit(block, &mut |action| {
            total += 1 + action.parts().0.into_iter().map(Expr::size).sum::<usize>();
        });
        total
    }

    /// Every outermost expression of the block and of those inside it.
    pub fn exprs(block: &[Self]) -> Vec<&Expr> {
        let mut exprs = Vec::new();
        Self::visit(block, &mut |action| exprs.extend(action.parts().0));
        exprs
    }

    /// Calls `edit` on every outermost expression in the block.
    pub fn edit_exprs(block: &mut [Self], edit: &mut impl FnMut(&mut Expr)) {
        for action in block {
            let (exprs, blocks) = action.parts_mut();
            exprs.into_iter().for_each(&mut *edit);
            blocks.into_iter().for_each(|inner| Self::edit_exprs(inner, edit));
        }
    }

    /// Whether any action in the block, at any depth, passes the test.
    pub fn any(block: &[Self], test: &impl Fn(&Self) -> bool) -> bool {
        block.iter().any(|action| {
            test(action) || action.parts().1.iter().any(|inner| Self::any(inner, test))
        })
    }

    /// Whether the block can have more than one outcome.
    pub fn branches(block: &[Self]) -> bool {
        Self::any(block, &|action| {
            matches!(action.kind, ActionKind::Choose(..) | ActionKind::Either(_))
        })
    }

    /// Whether the block can have no outcome.
    pub fn may_fail(block: &[Self]) -> bool {
        block.iter().any(|action| match &action.kind {
            ActionKind::Require(..) | ActionKind::Choose(..) => true,
            ActionKind::Else(first, second) => Self::may_fail(first) && Self::may_fail(second),
            ActionKind::Repeat(..) => false,
            _ => action.parts().1.iter().any(|inner| Self::may_fail(inner)),
        })
    }
}
