//! The fields of a search's key: one for each number of the state, one for each collection, and
//! one for the clock.

use itertools::Itertools;

use super::Analysis;
use super::intervals::{Bounds, Numbers};
use crate::ir::{
    Action, ActionKind, Change, Clock, Edges, Expr, ExprKind, Op, Program, Run, Slot, Type,
};

/// A group of up to this many members has its fields' lists in the key, item by item.
pub const MOST_MEMBERS: usize = 6;

/// Any other list of fixed length is kept so if it has up to this many words.
pub const MOST_LISTED_WORDS: usize = 16;

/// A state's pose has at most this many bits, so that a word has a bit for each pose.
pub const POSE_BITS: u32 = 6;

/// A number that the interval analysis holds to at most this many values gets room for just those.
const FEW_VALUES: u64 = 64;

/// Fewer characters than this take so few bits that they keep their own codes.
const FEWEST_LETTERS: usize = 3;

/// The lists that are kept item by item, with their lengths.
pub type Lengths = Vec<(Slot, usize)>;

/// A grid whose field has the code of each cell, with the first cell lowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Board {
    pub slot: Slot,
    pub cell_bits: u32,
    pub bits: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FieldKind {
    /// An agent's coordinate along an axis of the grid. It is proved to be on the grid if the edges
    /// are closed.
    Coordinate {
        axis: usize,
        is_proved: bool,
    },
    /// A coordinate of some other position.
    Offset {
        axis: usize,
    },
    /// Always from the first number to the second.
    Bounded(i64, i64),
    /// Usually from the first number to the second.
    Likely(i64, i64),
    Number,
    /// The number that a pool gives to a collection, text or a grid.
    Pooled,
    /// The number that the search's alphabet gives to a character of a list.
    Letter,
    Clock,
}

impl FieldKind {
    /// One axis of a heading.
    pub const HEADING: Self = Self::Likely(-1, 1);

    fn of_few_values(bounds: &Bounds) -> Option<Self> {
        let range = bounds.range().filter(|own| own.high.abs_diff(own.low) < FEW_VALUES)?;
        Some(Self::Likely(range.low, range.high))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub slot: Slot,
    /// The index among the slot's words, or among those of a list's items.
    pub word: usize,
    pub kind: FieldKind,
    /// The field of another position, from which this one may be kept as a distance.
    pub base: Option<usize>,
}

impl Field {
    pub fn is_proved(&self) -> bool {
        matches!(self.kind, FieldKind::Coordinate { is_proved: true, .. } | FieldKind::Bounded(..))
    }
}

/// Whether the run's agents are always on its grid, whose size never changes.
pub fn is_closed(run: &Run) -> bool {
    run.grid.is_some() && matches!(run.edges, Edges::Wall | Edges::Wrap) && !run.swaps_grid()
}

/// For each group that keeps its members: the list of those, and the lists of the state and of
/// `was` that have a flat item for each.
pub fn group_lists(program: &Program, run: &Run) -> Vec<(Slot, Vec<Slot>)> {
    let is_state = |slot: Slot| run.state_slots().any(|own| own == slot);
    let lists_of = |index: usize, pos: Slot| {
        let mut lists = Vec::new();
        let mut resized = Vec::new();
        Action::visit(&run.tick, &mut |action| match &action.kind {
            ActionKind::Change(slot, Change::Store(key), _) if key.ty == Type::Agent(index) => {
                lists.push(*slot)
            }
            _ => resized.extend(action.changes()),
        });
        lists.push(pos);
        lists.sort_unstable();
        lists.dedup();
        lists.retain(|slot| {
            let is_flat = matches!(&program.slots[*slot].ty, Type::List(item) if item.is_flat());
            is_flat && is_state(*slot) && !resized.contains(slot)
        });
        for action in &run.tick {
            if let ActionKind::Change(copy, _, value) = &action.kind
                && run.previous.contains(copy)
                && value.as_load().is_some_and(|slot| lists.contains(&slot))
            {
                lists.push(*copy);
            }
        }
        lists
    };
    let groups = run.agents.iter().enumerate().filter_map(|(index, agent)| {
        let members = agent.group?.members;
        let is_fixed =
            !is_state(members) && run.setup.iter().any(|action| action.binds() == Some(members));
        is_fixed.then(|| (members, lists_of(index, agent.pos)))
    });
    groups.collect()
}

/// Adds the length of a list that is written out, perhaps in each arm of a choice. An arm that is an error, or
/// the slot's own value, has any length.
fn written_lengths(value: &Expr, slot: Slot, lengths: &mut Vec<usize>) -> Option<()> {
    match &value.kind {
        ExprKind::Op(Op::List, items) => lengths.push(items.len()),
        ExprKind::Op(Op::Fail(_), _) => {}
        ExprKind::Load(own) if *own == slot => {}
        ExprKind::Const(list) => lengths.push(list.as_list().len()),
        ExprKind::Let(_, parts) => written_lengths(&parts[1], slot, lengths)?,
        ExprKind::If(parts) => {
            parts[1..].iter().try_for_each(|arm| written_lengths(arm, slot, lengths))?
        }
        _ => return None,
    }
    Some(())
}

/// The state's lists of flat items that keep their length, but for a group's. Each comes with the length
/// that `setup` must give it for that, if the rules replace it.
pub fn fixed_lists(program: &Program, run: &Run) -> Vec<(Slot, Option<usize>)> {
    let fixed = |slot: Slot| {
        let mut lengths = Vec::new();
        let mut resizes = false;
        for block in [&run.start, &run.tick] {
            Action::visit(block, &mut |action| match &action.kind {
                _ if action.changes() != Some(slot) => {}
                ActionKind::Change(_, Change::Store(key), _) if key.ty == Type::Int => {}
                ActionKind::Change(_, Change::Replace, value) => {
                    resizes |= written_lengths(value, slot, &mut lengths).is_none()
                }
                _ => resizes = true,
            });
        }
        let is_fixed = !resizes
            && lengths.iter().all_equal()
            && run.setup.iter().any(|action| action.binds() == Some(slot))
            && Action::any(&run.tick, &|action| action.changes() == Some(slot));
        is_fixed.then(|| (slot, lengths.pop()))
    };
    let is_flat_list =
        |slot: &Slot| matches!(&program.slots[*slot].ty, Type::List(item) if item.is_flat());
    run.state_slots().filter(is_flat_list).filter_map(fixed).collect()
}

/// The first grid of the state that the rules change only cell by cell. If it is small, it is a board.
pub fn board_slot(program: &Program, run: &Run) -> Option<Slot> {
    let suits = |slot: &Slot| {
        let changes_whole = |action: &Action| action.changes_whole(*slot);
        program.slots[*slot].ty.grid().is_some_and(|grid| grid.edges != Edges::Endless)
            && run.keeps_size_of(*slot)
            && ![&run.start, &run.tick].iter().any(|block| Action::any(block, &changes_whole))
    };
    run.state_slots().find(suits)
}

fn kinds(
    run: &Run,
    slot: Slot,
    ty: &Type,
    range: Option<&(Expr, Expr)>,
    bounds: &Bounds,
) -> Vec<FieldKind> {
    let axes = 3 - usize::from(ty.rank().unwrap_or(0))..3;
    if ty.rank().is_some() {
        let is_proved = is_closed(run);
        let kind = |(index, axis)| match run
            .agents
            .iter()
            .find(|agent| agent.pos == slot || agent.heading == Some(slot))
        {
            Some(agent) if agent.pos != slot => {
                let is_narrower = |kind: &FieldKind| matches!(kind, FieldKind::Likely(low, high) if high - low < 2);
                FieldKind::of_few_values(&bounds.field(index))
                    .filter(is_narrower)
                    .unwrap_or(FieldKind::HEADING)
            }
            Some(_) if run.grid.is_some() => FieldKind::Coordinate { axis, is_proved },
            _ => {
                FieldKind::of_few_values(&bounds.field(index)).unwrap_or(FieldKind::Offset { axis })
            }
        };
        return axes.enumerate().map(kind).collect();
    }
    let ends = range.and_then(|(low, high)| low.as_constant().zip(high.as_constant()));
    match ty {
        Type::Tuple(fields, _) => {
            let of_field = |(index, field)| kinds(run, slot, field, None, &bounds.field(index));
            fields.iter().enumerate().flat_map(of_field).collect()
        }
        Type::Int if let Some((low, high)) = ends => {
            vec![FieldKind::Bounded(low.as_int(), high.as_int())]
        }
        Type::Bool => vec![FieldKind::Bounded(0, 1)],
        Type::Turn => vec![FieldKind::Bounded(0, 3)],
        Type::Char => vec![FieldKind::Likely(0, 127)],
        Type::Int if let Some(kind) = FieldKind::of_few_values(bounds) => vec![kind],
        _ if ty.is_flat() => vec![FieldKind::Number],
        _ => vec![FieldKind::Pooled],
    }
}

/// The fields in the order of the state's slots and words, and then the clock's.
pub fn fields(
    program: &Program,
    analysis: &Analysis,
    run: &Run,
    lengths: &Lengths,
    board: Option<Board>,
) -> Vec<Field> {
    let intervals = analysis.intervals(program, Numbers::Any);
    let mut fields: Vec<Field> = Vec::new();
    for variable in &run.state {
        let slot = variable.slot;
        let ty = &program.slots[slot].ty;
        let length = lengths.iter().find(|(own, _)| *own == slot).map(|(_, length)| *length);
        let item = length.and(ty.item());
        let range = variable.range.as_ref();
        let bounds = intervals.of_slot(slot);
        let kinds = match item {
            _ if let Some(board) = board.filter(|board| board.slot == slot) => {
                vec![FieldKind::Bounded(0, (1 << board.bits) - 1)]
            }
            Some(Type::Char) if length >= Some(FEWEST_LETTERS) => vec![FieldKind::Letter],
            _ => kinds(run, slot, item.as_ref().unwrap_or(ty), range, &bounds),
        };
        for (word, kind) in kinds.repeat(length.unwrap_or(1)).into_iter().enumerate() {
            let is_base = |other: &Field| match (kind, other.kind) {
                (
                    FieldKind::Offset { axis },
                    FieldKind::Offset { axis: own } | FieldKind::Coordinate { axis: own, .. },
                ) => axis == own,
                _ => false,
            };
            fields.push(Field { slot, word, kind, base: fields.iter().position(is_base) });
        }
    }
    if run.clock != Clock::Phase(Vec::new()) {
        fields.push(Field { slot: run.time, word: 0, kind: FieldKind::Clock, base: None });
    }
    fields
}
