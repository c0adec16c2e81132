//! Five of the searches, written the plain way with the `pathfinding` crate. It trusts its input.

use pathfinding::prelude::{bfs, dijkstra};

type Point = (i32, i32);

const ORTHOGONAL: [Point; 4] = [(-1, 0), (0, 1), (1, 0), (0, -1)];

struct Words<'t>(std::str::SplitAsciiWhitespace<'t>);

impl<'t> Words<'t> {
    fn numbers<const N: usize>(&mut self) -> [i32; N] {
        [(); N].map(|()| self.0.next().map_or(0, |word| word.parse().unwrap()))
    }

    fn grid(&mut self, rows: i32) -> Grid<'t> {
        Grid(self.0.by_ref().take(rows as usize).map(str::as_bytes).collect())
    }
}

struct Grid<'t>(Vec<&'t [u8]>);

impl Grid<'_> {
    fn get(&self, (row, col): Point) -> Option<u8> {
        self.0.get(row as usize)?.get(col as usize).copied()
    }

    fn find(&self, mark: u8) -> Option<Point> {
        let col_in = |cells: &[u8]| cells.iter().position(|cell| *cell == mark);
        (0..).zip(&self.0).find_map(|(row, cells)| Some((row, col_in(cells)? as i32)))
    }

    fn neighbours(&self, (row, col): Point) -> impl Iterator<Item = (Point, u8)> {
        let places = ORTHOGONAL.into_iter().map(move |(down, right)| (row + down, col + right));
        places.filter_map(|place| Some((place, self.get(place)?)))
    }
}

fn moves<T>(path: Option<Vec<T>>) -> i32 {
    path.map_or(-1, |path| path.len() as i32 - 1)
}

fn maze(words: &mut Words) {
    for _ in 0..words.numbers::<1>()[0] {
        let [rows, _, period] = words.numbers();
        let grid = words.grid(rows);
        let next = |&(place, phase): &(Point, i32)| {
            let phase = (phase + 1) % period;
            let open = grid.neighbours(place).filter(move |(_, cell)| *cell != b'#' || phase == 0);
            open.map(move |(place, _)| (place, phase))
        };
        let start = (grid.find(b'Y').unwrap(), 0);
        match moves(bfs(&start, next, |(place, _)| grid.get(*place) == Some(b'G'))) {
            -1 => println!("Please give me another chance!"),
            time => println!("{time}"),
        }
    }
}

fn knight(words: &mut Words) {
    let jumps = [(-2, 1), (-1, 2), (1, 2), (2, 1), (2, -1), (1, -2), (-1, -2), (-2, -1)];
    for _ in 0..words.numbers::<1>()[0] {
        let [side, row, col, goal_row, goal_col] = words.numbers();
        let next = |&(row, col): &Point| {
            let places = jumps.into_iter().map(move |(down, right)| (row + down, col + right));
            places.filter(|(row, col)| (0..side).contains(row) && (0..side).contains(col))
        };
        println!("{}", moves(bfs(&(row, col), next, |place| *place == (goal_row, goal_col))));
    }
}

fn dungeon(words: &mut Words) {
    while let [levels @ (1..), rows, _] = words.numbers() {
        let grids: Vec<Grid> = (0..levels).map(|_| words.grid(rows)).collect();
        let cell = |&(level, place): &(i32, Point)| grids.get(level as usize)?.get(place);
        let next = |&(level, (row, col)): &(i32, Point)| {
            let flat = ORTHOGONAL.map(|(down, right)| (level, (row + down, col + right)));
            let all = flat.into_iter().chain([(level - 1, (row, col)), (level + 1, (row, col))]);
            all.filter(|state| cell(state).is_some_and(|cell| cell != b'#'))
        };
        let start = (0..).zip(&grids).find_map(|(level, grid)| Some((level, grid.find(b'S')?)));
        match moves(bfs(&start.unwrap(), next, |state| cell(state) == Some(b'E'))) {
            -1 => println!("Trapped!"),
            time => println!("Escaped in {time} minute(s)."),
        }
    }
}

fn keys(words: &mut Words) {
    while let [rows @ (1..), _, limit] = words.numbers() {
        let grid = words.grid(rows);
        let next = |&(place, held): &(Point, u16)| {
            grid.neighbours(place).filter_map(move |(place, cell)| match cell {
                b'*' => None,
                b'A'..=b'J' => (held >> (cell - b'A') & 1 == 1).then_some((place, held)),
                b'a'..=b'j' => Some((place, held | 1 << (cell - b'a'))),
                _ => Some((place, held)),
            })
        };
        let start = (grid.find(b'@').unwrap(), 0);
        let time = moves(bfs(&start, next, |(place, _)| grid.get(*place) == Some(b'^')));
        println!("{}", if time < limit { time } else { -1 });
    }
}

/// Like the C++, it makes one edge of a whole straight run.
fn crucible(words: &mut Words) {
    let grid = &words.grid(i32::MAX);
    let goal = (grid.0.len() as i32 - 1, grid.0[0].len() as i32 - 1);
    for (least, most) in [(1, 3), (4, 10)] {
        let next = |&((row, col), last): &(Point, Option<usize>)| {
            let turns =
                ORTHOGONAL.into_iter().enumerate().filter(move |(way, _)| Some(way % 2) != last);
            turns.flat_map(move |(way, (down, right))| {
                let run = (1..=most).scan(0, move |cost, steps| {
                    let place = (row + down * steps, col + right * steps);
                    *cost += i32::from(grid.get(place)? - b'0');
                    Some(((place, Some(way % 2)), *cost))
                });
                run.skip(least - 1)
            })
        };
        let path = dijkstra(&((0, 0), None), next, |(place, _)| *place == goal);
        println!("{}", path.map_or(-1, |(_, cost)| cost));
    }
}

fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let words = &mut Words(text.split_ascii_whitespace());
    match std::env::args().nth(1).as_deref() {
        Some("crucible") => crucible(words),
        Some("dungeon") => dungeon(words),
        Some("keys") => keys(words),
        Some("knight") => knight(words),
        Some("maze") => maze(words),
        _ => panic!("name one of crucible, dungeon, keys, knight and maze"),
    }
}
