//! Solutions to three puzzles, each right or with one typical fault:
//! `solutions maze [faulty]`, `solutions robot [faulty]` and `solutions chase [MINUTES]`.
//! `solutions depth` needs a large stack.

use std::collections::{HashMap, HashSet, VecDeque};
use std::str::SplitWhitespace;

type Position = (usize, usize);

/// North, east, south and west.
const STEPS: [(isize, isize); 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

struct Map<'t>(Vec<&'t [u8]>);

impl<'t> Map<'t> {
    fn read(words: &mut SplitWhitespace<'t>, rows: usize) -> Self {
        Self(words.take(rows).map(str::as_bytes).collect())
    }

    fn find(&self, letter: u8) -> Position {
        let in_row = |(row, cells): (usize, &&[u8])| {
            Some((row, cells.iter().position(|cell| *cell == letter)?))
        };
        self.0.iter().enumerate().find_map(in_row).unwrap()
    }

    fn step(&self, (row, col): Position, way: usize) -> Option<(Position, u8)> {
        let row = row.checked_add_signed(STEPS[way].0)?;
        let col = col.checked_add_signed(STEPS[way].1)?;
        Some(((row, col), *self.0.get(row)?.get(col)?))
    }
}

fn number(words: &mut SplitWhitespace) -> usize {
    words.next().unwrap().parse().unwrap()
}

/// The fault: it gives up after some minutes.
fn chase(words: &mut SplitWhitespace, patience: usize) {
    let map = Map::read(words, 10);
    let mut walkers = [(map.find(b'C'), 0), (map.find(b'F'), 0)];
    let mut seen = HashSet::new();
    while walkers[0].0 != walkers[1].0 {
        if seen.len() == patience || !seen.insert(walkers) {
            return println!("0");
        }
        walkers = walkers.map(|(at, way)| match map.step(at, way) {
            Some((ahead, cell)) if cell != b'*' => (ahead, way),
            _ => (at, (way + 1) % 4),
        });
    }
    println!("{}", seen.len());
}

/// The fault: the visited set omits the phase.
fn maze(words: &mut SplitWhitespace, is_faulty: bool) -> Option<usize> {
    let [rows, _, period] = [(); 3].map(|()| number(words));
    let map = Map::read(words, rows);
    let start = (map.find(b'Y'), 0);
    let mut queue = VecDeque::from([start]);
    let mut seen = HashSet::from([start]);
    while let Some((at, time)) = queue.pop_front() {
        let phase = (time + 1) % period;
        for (next, cell) in (0..4).filter_map(|way| map.step(at, way)) {
            if cell == b'G' {
                return Some(time + 1);
            }
            if (cell != b'#' || phase == 0)
                && seen.insert((next, if is_faulty { 0 } else { phase }))
            {
                queue.push_back((next, time + 1));
            }
        }
    }
    None
}

/// The fault: the start is not marked as visited, which shows only when it lies on the loop.
fn robot(map: &Map, entry: usize, is_faulty: bool) -> String {
    let mut at = (0, entry - 1);
    let mut seen = HashMap::new();
    let mut time = 0;
    loop {
        if let Some(first) = seen.get(&at) {
            return format!("{first} step(s) before a loop of {} step(s)", time - first);
        }
        if time > 0 || !is_faulty {
            seen.insert(at, time);
        }
        time += 1;
        let way = b"NESW".iter().position(|letter| *letter == map.0[at.0][at.1]).unwrap();
        let Some((next, _)) = map.step(at, way) else { return format!("{time} step(s) to exit") };
        at = next;
    }
}

/// Counts by recursion, with at least 64 bytes of stack a call.
fn depth(calls: usize) -> usize {
    let frame = std::hint::black_box([1; 8]);
    if calls == 0 { 0 } else { depth(calls - 1) + frame[calls % 8] }
}

fn main() {
    let puzzle = std::env::args().nth(1).unwrap();
    let fault = std::env::args().nth(2);
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let words = &mut input.split_whitespace();
    match puzzle.as_str() {
        "depth" => println!("{}", depth(number(words))),
        "chase" => chase(words, fault.map_or(usize::MAX, |minutes| minutes.parse().unwrap())),
        "maze" => (0..number(words)).for_each(|_| match maze(words, fault.is_some()) {
            Some(time) => println!("{time}"),
            None => println!("Please give me another chance!"),
        }),
        _ => {
            while let [rows @ (1..), _, entry] = [(); 3].map(|()| number(words)) {
                println!("{}", robot(&Map::read(words, rows), entry, fault.is_some()));
            }
        }
    }
}
