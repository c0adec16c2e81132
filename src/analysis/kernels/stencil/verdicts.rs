//! Tabulates a stencil whose result depends only on the cell and on one or two counts of neighbours.

use super::{OUTSIDE, Source, Stencil, Vector};

/// As many entries as one shuffle of bytes picks from.
pub type Table = [u8; 16];

#[derive(Clone, Debug)]
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
pub struct Verdicts {
    /// The source that is the cell itself.
    pub here: usize,
    /// Each character that is counted, in which sources, and what each count adds to the situation's number.
    pub counts: Vec<(u8, Vec<usize>, Table)>,
    /// What most characters become in each situation, unless they stay as they are.
    pub usual: Option<Table>,
    /// The same for each other character.
    pub changes: Vec<(u8, Table)>,
}

const MOST_CHANGES: usize = 6;

/// The stencil's result, given the cell and the values of the counting steps.
fn result(steps: &[Vector], cell: u8, counts: &[(usize, u8)]) -> u8 {
    let mut values = [0_u8; 256];
    for (index, step) in steps.iter().enumerate() {
        values[index] = match *step {
            Vector::Constant(constant) => constant,
            Vector::Cell(_) => cell,
            Vector::Count(wanted, _) => {
                let count = counts.iter().find(|(step, _)| *step == index);
                count.map_or(u8::from(cell == wanted), |(_, count)| *count)
            }
            Vector::Add(a, b) => values[a].wrapping_add(values[b]),
            Vector::Multiply(a, b) => values[a].wrapping_mul(values[b]),
            Vector::Equal(a, b) => u8::from(values[a] == values[b]),
            Vector::Less(a, b) => u8::from(values[a] < values[b]),
            Vector::Select(holds, a, b) => values[if values[holds] == 0 { b } else { a }],
        };
    }
    values[steps.len() - 1]
}

/// Numbers the items so that equal ones share a number, and gives the first index of each number.
fn classes<T: PartialEq>(items: &[T]) -> (Table, Vec<usize>) {
    let mut numbers = [0; 16];
    let mut firsts = Vec::<usize>::new();
    for (index, item) in items.iter().enumerate() {
        let number = firsts.iter().position(|first| items[*first] == *item).unwrap_or(firsts.len());
        if number == firsts.len() {
            firsts.push(index);
        }
        numbers[index] = number as u8;
    }
    (numbers, firsts)
}

impl Verdicts {
    pub fn of(stencil: &Stencil) -> Option<Self> {
        let here = stencil.sources.iter().position(|source| *source == Source::At([0; 3]))?;
        let mut counters = Vec::new();
        for (index, step) in stencil.steps.iter().enumerate() {
            match step {
                Vector::Count(_, sources) if *sources != [here] => {
                    counters.push((index, sources.len()))
                }
                Vector::Cell(source) if *source != here => return None,
                _ => {}
            }
        }
        // A lone count is paired with one that is always zero.
        let [(first, most), (second, other)] = match counters[..] {
            [only] => [only, (usize::MAX, 0)],
            [first, second] => [first, second],
            _ => return None,
        };
        if most.max(other) > 15 {
            return None;
        }
        let row = |a: usize, b: usize| -> Vec<u8> {
            (0..OUTSIDE)
                .map(|cell| result(&stencil.steps, cell, &[(first, a as u8), (second, b as u8)]))
                .collect()
        };
        let rows: Vec<Vec<Vec<u8>>> =
            (0..=most).map(|a| (0..=other).map(|b| row(a, b)).collect()).collect();
        let columns: Vec<Vec<&Vec<u8>>> =
            (0..=other).map(|b| rows.iter().map(|row| &row[b]).collect()).collect();
        let (of_first, ours) = classes(&rows);
        let (of_second, theirs) = classes(&columns);
        if ours.len() * theirs.len() > 16 {
            return None;
        }
        let table = |entry: &dyn Fn(usize, usize) -> u8| -> Table {
            let mut situations = itertools::iproduct!(&ours, &theirs);
            std::array::from_fn(|_| situations.next().map_or(0, |(a, b)| entry(*a, *b)))
        };
        let becomes = |cell: u8| table(&|a, b| rows[a][b][usize::from(cell)]);
        // A rule seldom names this character.
        let usual = Some(becomes(0)).filter(|own| *own != [0; 16]);
        let changes: Vec<(u8, Table)> = (0..OUTSIDE)
            .map(|cell| (cell, becomes(cell)))
            .filter(|(cell, own)| *own != usual.unwrap_or_else(|| table(&|_, _| *cell)))
            .collect();
        let adds = [of_first.map(|class| class * theirs.len() as u8), of_second];
        let count = |((step, _), adds): ((usize, usize), Table)| match &stencil.steps[step] {
            Vector::Count(wanted, sources) => (*wanted, sources.clone(), adds),
            _ => unreachable!("the step counts"),
        };
        let counts = counters.into_iter().zip(adds).map(count).collect();
        (changes.len() <= MOST_CHANGES).then_some(Self { here, counts, usual, changes })
    }
}
