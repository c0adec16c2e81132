//! Makes a failing input smaller for as long as it keeps failing, and valid at every step.

use std::collections::HashSet;
use std::ops::Range;
use std::time::{Duration, Instant};

use super::draft::{Draft, Number};
use super::generate::Specimen;
use super::mutate::mutated;
use super::oracle::{Exam, Oracle};
use super::size::Size;

/// When no one edit helps, this many are tried after a random change, to get out of the corner.
const DETOURS: usize = 600;

/// A change to the node of this index.
#[derive(Clone)]
enum Edit {
    /// Along an axis of a board, or from a list.
    Cut(usize, usize, Range<usize>),
    /// Turns a board's cells into floor, apart from its marks.
    Clear(usize, Range<usize>),
    Set(usize, i64),
}

struct Shrinker<'a, 's, E> {
    oracle: &'a mut Oracle<'s>,
    fails: &'a mut dyn FnMut(&Exam) -> Result<bool, E>,
    smallest: Exam,
    tried: HashSet<String>,
}

/// The smallest input that was found to fail, in about this much time.
pub fn shrink<E>(
    oracle: &mut Oracle,
    exam: Exam,
    time: Duration,
    fails: &mut dyn FnMut(&Exam) -> Result<bool, E>,
) -> Result<Exam, E> {
    oracle.deadline = Some(Instant::now() + time);
    let mut shrinker = Shrinker { oracle, fails, smallest: exam, tried: HashSet::new() };
    while shrinker.drop_cases()?
        || shrinker.for_each_case(Shrinker::edit_case)?
        || shrinker.for_each_case(Shrinker::take_detour)?
    {}
    Ok(shrinker.smallest)
}

impl<E> Shrinker<'_, '_, E> {
    fn drop_cases(&mut self) -> Result<bool, E> {
        let cases = self.smallest.specimens.clone();
        let alone = cases.iter().filter(|_| cases.len() > 1).map(|case| vec![case.clone()]);
        let without =
            stretches(cases.len()).map(|gone| [&cases[..gone.start], &cases[gone.end..]].concat());
        for fewer in alone.chain(without) {
            if fewer.len() >= self.oracle.generator.cases.0 && self.adopt(fewer)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn for_each_case(
        &mut self,
        improve: fn(&mut Self, usize) -> Result<bool, E>,
    ) -> Result<bool, E> {
        (0..self.smallest.specimens.len())
            .try_fold(false, |any, case| Ok(improve(self, case)? || any))
    }

    /// One pass over the edits. After a success it goes on from the same place in the new list.
    fn edit_case(&mut self, case: usize) -> Result<bool, E> {
        let mut passed = 0;
        let mut has_shrunk = false;
        'again: loop {
            let draft = self.smallest.specimens[case].draft.clone();
            for edit in edits(&draft).skip(passed) {
                if !self.oracle.has_time() {
                    break;
                }
                if self.adopt_draft(case, &edit.applied_to(draft.clone()))? {
                    has_shrunk = true;
                    continue 'again;
                }
                passed += 1;
            }
            return Ok(has_shrunk);
        }
    }

    fn take_detour(&mut self, case: usize) -> Result<bool, E> {
        let start = self.smallest.specimens[case].draft.clone();
        for _ in 0..DETOURS {
            if !self.oracle.has_time() {
                break;
            }
            let dice = &mut self.oracle.generator.dice;
            let mut draft = mutated(&start, true, dice);
            let cuts: Vec<Edit> =
                edits(&draft).take_while(|edit| matches!(edit, Edit::Cut(..))).collect();
            if !cuts.is_empty() {
                draft = cuts[dice.below(cuts.len())].applied_to(draft);
            }
            if self.adopt_draft(case, &draft)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn adopt_draft(&mut self, case: usize, draft: &Draft) -> Result<bool, E> {
        let weight = self.smallest.specimens[case].draft.weight();
        let refitted = self.oracle.attempt(|oracle| Ok(oracle.generator.refit(draft, Size::Any)));
        let Some(lighter) =
            refitted.ok().flatten().flatten().filter(|new| new.draft.weight() < weight)
        else {
            return Ok(false);
        };
        let mut cases = self.smallest.specimens.clone();
        cases[case] = lighter;
        self.adopt(cases)
    }

    /// Whether these cases fail too, and are now the smallest input.
    fn adopt(&mut self, cases: Vec<Specimen>) -> Result<bool, E> {
        let text = || cases.iter().map(|case| case.text.as_str()).collect();
        if !self.oracle.has_time() || !self.tried.insert(text()) {
            return Ok(false);
        }
        let exam = self.oracle.attempt(|oracle| {
            let input = oracle.generator.join(&cases)?;
            oracle.exam((cases, input))
        });
        let Ok(Some(exam)) = exam else { return Ok(false) };
        let fails = (self.fails)(&exam)?;
        if fails {
            self.smallest = exam;
        }
        Ok(fails)
    }
}

/// All of `0..length`, then its halves, its quarters and so on down to single items.
fn stretches(length: usize) -> impl Iterator<Item = Range<usize>> {
    let widths =
        std::iter::successors(Some(length.max(1)), |width| (*width > 1).then(|| width.div_ceil(2)));
    widths.flat_map(move |width| {
        (0..length).step_by(width).map(move |start| start..length.min(start + width))
    })
}

/// The plainest value, and then ever nearer to the present one.
fn smaller_values(number: Number) -> impl Iterator<Item = i64> {
    let distance = i128::from(number.value) - i128::from(number.plainest());
    let steps =
        std::iter::successors(Some(distance), |step| Some(step / 2)).take_while(|step| *step != 0);
    steps.map(move |step| (i128::from(number.value) - step) as i64)
}

/// The cuts come first, because they gain the most.
fn edits(draft: &Draft) -> impl Iterator<Item = Edit> {
    let nodes = || draft.nodes().into_iter().enumerate();
    let cuts = nodes().flat_map(|(index, node)| {
        let lengths = match node {
            Draft::Board(board) => board.size,
            Draft::List(items) => [items.len(), 0, 0],
            Draft::Number(_) | Draft::Group(_) | Draft::Given(_) => [0; 3],
        };
        (0..3).flat_map(move |axis| {
            let whole = usize::from(node.as_board().is_some());
            stretches(lengths[axis]).skip(whole).map(move |lines| Edit::Cut(index, axis, lines))
        })
    });
    let sets = nodes().flat_map(|(index, node)| {
        let number = if let Draft::Number(number) = node { Some(*number) } else { None };
        number.into_iter().flat_map(smaller_values).map(move |value| Edit::Set(index, value))
    });
    let clears = nodes().flat_map(|(index, node)| {
        stretches(node.as_board().map_or(0, |board| board.cells.len()))
            .map(move |cells| Edit::Clear(index, cells))
    });
    cuts.chain(sets).chain(clears)
}

impl Edit {
    fn applied_to(&self, mut draft: Draft) -> Draft {
        let (Self::Cut(node, ..) | Self::Clear(node, _) | Self::Set(node, _)) = self;
        match (self.clone(), draft.node_mut(*node)) {
            (Self::Cut(_, axis, lines), Draft::Board(board)) => board.cut(axis, lines),
            (Self::Cut(_, _, gone), Draft::List(items)) => _ = items.drain(gone),
            (Self::Clear(_, cells), Draft::Board(board)) => {
                let plain =
                    board.cells[cells].iter_mut().filter(|cell| !board.palette.is_mark(**cell));
                plain.for_each(|cell| *cell = board.palette.floor());
            }
            (Self::Set(_, value), Draft::Number(number)) => number.value = value,
            _ => unreachable!("an edit is made for its node"),
        }
        draft
    }
}
