//! Small random changes to a draft.

use super::board::Board;
use super::draft::{Draft, Number};
use crate::chance::Dice;

/// One change, or now and then a few. Lengths change only if `is_elastic`.
pub fn mutated(draft: &Draft, is_elastic: bool, dice: &mut Dice) -> Draft {
    let mut draft = draft.clone();
    loop {
        match pick_node(&draft, is_elastic, dice).map(|index| draft.node_mut(index)) {
            Some(Draft::Board(board)) => mutate_board(board, is_elastic, dice),
            Some(Draft::Number(number)) => mutate_number(number, dice),
            Some(Draft::List(items)) => mutate_list(items, dice),
            Some(Draft::Group(_) | Draft::Given(_)) | None => {}
        }
        if !dice.percent(40) {
            return draft;
        }
    }
}

/// Mostly a board, since that is where a grid puzzle's variety lies.
fn pick_node(draft: &Draft, is_elastic: bool, dice: &mut Dice) -> Option<usize> {
    let mut boards = Vec::new();
    let mut others = Vec::new();
    for (index, node) in draft.nodes().into_iter().enumerate() {
        match node {
            Draft::Board(_) => boards.push(index),
            Draft::Number(number) if number.low < number.high => others.push(index),
            Draft::List(items) if is_elastic && !items.is_empty() => others.push(index),
            _ => {}
        }
    }
    let takes_board = !boards.is_empty() && (others.is_empty() || dice.percent(80));
    let nodes = if takes_board { boards } else { others };
    (!nodes.is_empty()).then(|| dice.pick(&nodes))
}

fn mutate_number(number: &mut Number, dice: &mut Dice) {
    number.value = match dice.one_in(2) {
        true => number.value.saturating_add(dice.pick(&[-1, 1])).clamp(number.low, number.high),
        false => dice.telling(number.low, number.high),
    };
}

fn mutate_list(items: &mut Vec<Draft>, dice: &mut Dice) {
    let (from, to) = (dice.below(items.len()), dice.below(items.len()));
    match dice.below(3) {
        0 => _ = items.remove(from),
        1 => items.insert(to, items[from].clone()),
        _ => items.swap(from, to),
    }
}

fn mutate_board(board: &mut Board, is_elastic: bool, dice: &mut Dice) {
    let at = dice.below(board.cells.len());
    let axis = dice.pick(&[0, 1, 1, 2, 2]);
    let line = board.point(at)[axis];
    match dice.below(40) {
        0 if is_elastic => board.cut(axis, line..line + 1),
        1 if is_elastic => board.double(axis, line),
        2..10 if !board.palette.marks.is_empty() => move_mark(board, at, dice),
        10..18 => {
            let beside = board.beside(at, dice);
            board.cells.swap(at, beside);
        }
        18 => {
            let other = dice.below(board.cells.len());
            board.cells.swap(at, other);
        }
        _ if board.palette.is_mark(board.cells[at]) && dice.percent(80) => {
            move_mark(board, at, dice)
        }
        _ => {
            let low = board.palette.low;
            let high = board.palette.high;
            let old = board.cells[at];
            // Any cell but the old one, with equal chances.
            let new = dice.between(low, high.saturating_sub(1).max(low));
            board.cells[at] = if new == old { high } else { new };
        }
    }
}

fn move_mark(board: &mut Board, anywhere: usize, dice: &mut Dice) {
    let holders = board.holders(dice.below(board.palette.marks.len()));
    if holders.is_empty() {
        return;
    }
    let from = dice.pick(&holders);
    let to = if dice.one_in(3) { board.beside(from, dice) } else { anywhere };
    board.cells.swap(from, to);
    if !board.palette.is_mark(board.cells[from]) {
        board.cells[from] = board.palette.floor();
    }
}
