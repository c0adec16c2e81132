//! Random searches whose moves depend on what the cells hold.

use super::Draw;

const HEIGHTS: &str =
    "const heights = grid_of([[index_of(\".#ab\", c) for c in row] for row in grid.lines])";

impl Draw {
    /// Fixed moves whose tests are formulas, or would be but for an error at some cell.
    pub fn slopes(&mut self) -> String {
        self.side = *self.rng.choice(&[4, 12, 20]).unwrap_or(&4);
        self.lines(&[
            &[HEIGHTS],
            &["search climb(most) on heights {", "search climb(most) on heights within 9 {"],
            &["agent a at (0, 0) {", "agent a at any 0 {", "agent a at grid.last {"],
            &[
                "move any orthogonal",
                "move any compass",
                "move any knight",
                "either { wait } or { move any [(0, 8), (-7, 1), south, west] }",
            ],
            &[
                "require abs(cell - grid[was]) <= most",
                "require cell - grid[was] < most and (pos.row + cell) % 5 != k",
                "require [true, false, true, most > 1][cell]",
                "require grid.get(pos + $s, 0) + heights[was] < most + 2",
                "require cell != 3; require 6 / (cell - k) > 0",
                "require cell in {0, most}",
            ],
            &["}"],
            &[
                "",
                "stop when a.pos == (k, grid.cols - 1) => time",
                "stop when a.cell == 3 and a.pos.col > most => time",
                "stop when 6 / (a.cell - 2) == 6 => \"found\"",
            ],
            &[
                "stop on exhausted => \"{time}\" }",
                "stop on exhausted => \"{arrival(a)}\" }",
                "stop on exhausted => \"{visited(a)}\" }",
            ],
            &["for most in [3, 1, 0, 2, 3] { print climb(most) }"],
        ])
    }

    /// Requirements after which the tick would be an error, a stop or too wide a state if it went on.
    pub fn guarded_steps(&mut self) -> String {
        self.side = 6;
        self.lines(&[
            &[HEIGHTS],
            &["wall '#'", "wall '#'; edges wrap", "wall \"#b\""],
            &["search walk(barred) {", "search walk(barred) within 6 {"],
            &["", "wall at barred", "wall at {p + east for p in barred}"],
            &["tally paid = 0\nagent a at (0, 0) {"],
            &["const fuel = 1", "var fuel in 0..2 = 1", "var fuel = 1"],
            &[
                "move any orthogonal",
                "either { move any [east, south] } or { move west else wait }",
            ],
            &["", "require heights[pos] != k", "require cell != 'a' and pos not in barred"],
            &[
                "",
                "require 6 / (heights[pos] - 1) != k",
                "require [1, 0, 2][heights[pos] % 4 - heights[pos] / 3] != fuel",
                "require heights[pos + east] <= heights[was] + 1",
                "paid += {'.': 1, 'a': 2, 'b': 3}[cell]",
                "cost [1, -1, 0, 5][heights[pos]]",
                "require lower(cell) != 'b' or sqrt(heights[pos] - 2) > 0",
            ],
            &["", "", "if cell == 'a' { require fuel > 0; fuel -= 1 }", "fuel = heights[pos] % 3"],
            &["}"],
            &[
                "stop when a.pos == grid.last => \"{time} {route(a)} {paid}\"",
                "stop when a.cell in \"#b\" => \"{a.pos}\"",
                "stop when 4 / (heights[a.pos] - 1) == 2 => \"{time} {best.count}\"",
                "stop when a.pos in barred => \"{time}\"",
            ],
            &["stop on exhausted => \"{visited(a)}\" }"],
            &["for n in [0, 2, 5, 14] { print walk(take(drop(grid.positions, k + 1), n)) }"],
        ])
    }

    /// Boards whose cells fit a byte in some states and not in others.
    pub fn small_boards(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 7]).unwrap_or(&3);
        self.lines(&[
            &[HEIGHTS],
            &["search on heights within 5 {"],
            &["agent a at (0, 0) { move any orthogonal"],
            &[
                "grid[was], cell = cell, grid[was]",
                "cell = 129 - cell",
                "cell = -cell; grid[was] = abs(grid[was])",
                "either { cell = 127 + k % 2 } or { grid = heights }",
            ],
            &["}"],
            &["", "stop when time > 1 and grid == heights => \"{time} {route(a)}\""],
            &["stop on exhausted => \"{count(reached(grid))}\" }"],
        ])
    }

    /// Walls that are a list or a set, on grids for one word, for the flood and for bitboards.
    pub fn listed_walls(&mut self) -> String {
        self.side = *self.rng.choice(&[4, 8, 12]).unwrap_or(&4);
        let (grid, rock) = match self.rng.bool() {
            true => ("grid", "cell == '#'"),
            false => (
                "grid_of([[index_of(\".#ab\", c) for c in row] for row in lines(grid)])",
                "cell == 1",
            ),
        };
        let run = self.lines(&[
            &["const board = GRID", "const board = transposed(GRID)"],
            &["const far = [(k, c) for c in -1..2 * k * k]\nsearch near(stones) on board {"],
            &[
                "wall at stones",
                "wall at stones; wall when ROCK",
                "wall when ROCK or pos in stones; wall at far",
                "wall at {s + east for s in stones}",
                "wall at [s / (k - 1) for s in stones]; wall when ROCK",
                "wall when ROCK",
                "wall when pos in stones or 6 / (if ROCK then k - 2 else 1) > 7",
                "wall at stones; wall when ROCK and time % 2 == 0",
            ],
            &["agent a at (0, 0) {", "agent a at any [grid.last, (0, 0), grid.size / 2] {"],
            &[
                "move any orthogonal }",
                "move any knight }",
                "either { wait } or { move any compass } }",
                "move any [(0, 8), (-7, 1), (1, -2), south] }",
                "move any orthogonal; require cell != grid[was] }",
            ],
            &["", "", "stop when a.pos == (k, k) => \"{time}\""],
            &[
                "stop on exhausted => \"{time} {visited(a)}\" }",
                "stop on exhausted => \"{time}\" }",
            ],
            &[
                "for two in windows(list(find_all(\"ab\")), 2) { print near(two) }",
                "print near(find_all('b')), near({(-1, 0), (0, 64)})",
                "print near(list(find_all(\".b\")))",
            ],
        ]);
        run.replace("GRID", grid).replace("ROCK", rock)
    }

    /// Two positions that move together, so that a state has a pose.
    pub fn rolling_piece(&mut self) -> String {
        self.side = 9;
        self.lines(&[
            &["search {\nvar a = (0, 0)", "search {\nvar a = grid.size / 2"],
            &["var b = a", "var b = a + east"],
            &["tick { choose d in orthogonal"],
            &[
                "if a == b { a, b = min(a + d, a + 2 * d), max(a + d, a + 2 * d) } \
                 else if b - a == d { a, b = b + d, b + d } else if a - b == d { a, b = a + d, a + d } \
                 else { a, b = a + d, b + d }",
                "either { a, b = a + d, b + d } or { b = a + d }",
                "if b > a { a, b = b, a + d } else { a, b = a + d, b + d }",
                "a, b = a + d, if a.col > k + 2 then a + (1, 1) else b + d",
            ],
            &["require grid.get(a, '#') != '#' and grid.get(b, '#') != '#' }", "require inside(a) and inside(b) }"],
            &["", "stop when a == b and grid[a] == 'b' => \"{time} {a}\"", "stop when b == grid.last => \"{time} {a}\""],
            &["stop on exhausted => \"{time}\" }"],
        ])
    }

    /// Searches of all sizes on a grid that may change between them, and the algebra of their sets.
    pub fn territories(&mut self) -> String {
        self.side = 12;
        self.lines(&[
            &["search near(from, steps) within steps {", "search near(from, steps) {"],
            &["wall '#'", "wall \"#b\"", "wall when cell != '.'"],
            &[
                "agent a at any from { move any orthogonal }",
                "agent a at any from { move any [east, south, (1, 1)] }",
                "agent a at any from { var last = (0, 0); choose d in orthogonal; require d != -last; last = d; move d }",
                "agent a at any from { var beat = (k, 0); beat = ((beat.row + 1) % 3, -1); move any [east * beat.row, south] }",
            ],
            &["stop on exhausted => visited(a) }"],
            &["var board, own, other = grid, near({(0, 0)}, 20), near({grid.last}, 9)"],
            &["for i in 0..5 { const before = own", "for i in 0..3 { const before = other"],
            &["const fresh = near({(i, k) % grid.size, grid.last}, [1, 30, 0, 4][(i + k) % 4]) on board"],
            &["own += fresh", "own -= fresh", "own = fresh - own", "own = own & fresh", "own = other | own"],
            &["other -= own", "other = fresh & other", "other = fresh + before", "other -= other", ""],
            &["", "board[(i, i) % grid.size] = '#'", "for p in take(fresh, 3) { board[p] = 'b' }"],
            &[
                "print count(own), min(own, (0, 0)), max(other, (0, 0)), own == before }",
                "print own, count(before), count([p for p in other if 5 / (p.row - 10) < 0]) }",
            ],
            &["print own, other"],
        ])
    }

    /// A search that marks long stretches of a grid, mostly with one character.
    pub fn marked_paths(&mut self) -> String {
        self.lines(&[
            &["search on painted(blank(6, 6 + 2 * k), find_all('#'), '#') within 4 {\nwall '#'"],
            &["agent a at (5, 5) {\nchoose d in orthogonal"],
            &[
                "repeat { cell = '#'; move d }",
                "repeat { cell = if cell == '.' then 'x' else '.'; move d }",
                "repeat { cell = if d == west then 'y' else 'x'; move d }",
                "repeat { move d; cell = 'x' }; if d == north { cells { 'x' if pos.col > k => '.' } }",
            ],
            &["}"],
            &[
                "stop on exhausted => count(reached(grid)) }",
                "stop when count(find_all('.')) < 20 + 9 * k => \"{time} {grid}\"\nstop on exhausted => -1 }",
            ],
        ])
    }

    /// A search with costs whose result reads its last state, which equal paths may not share.
    pub fn cheapest_ends(&mut self) -> String {
        self.side = 5;
        self.lines(&[
            &["wall '#'\nsearch {", "edges wrap\nsearch within 6 {"],
            &["agent a at (0, 0) facing east {", "agent a at any \"ab\" facing south {"],
            &["var n = 0\nvar seen = {cell}\nchoose d in orthogonal\nheading = d\nforward"],
            &[
                "",
                "n = (n + d.row) % (3 * k)",
                "seen += {cell}",
                "if cell == 'a' { require n < 2; n += 1; cost 2 }",
            ],
            &[
                "cost 1",
                "if d == west { cost 1 }",
                "cost 1 + code(cell) % 4",
                "cost 0.5 + 0.1 * pos.row",
            ],
            &["}"],
            &["stop when a.pos == grid.last =>", "stop when a.cell == 'b' =>"],
            &["\"{a.pos}\"", "\"{a.n} {cost}\"", "\"{time} {a.heading}\"", "\"{a.seen}\""],
            &["stop on exhausted => \"none\" }"],
        ])
    }

    /// A search with costs, some of them nothing, that only says what it has reached.
    pub fn cheapest_surveys(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["wall '#'\nsearch {", "edges wrap\nsearch {"],
            &["agent a at (0, 0) {", "agent a at any \"ab\" {"],
            &["var n = 0\nchoose d in orthogonal\nmove d"],
            &["n = 0", "n = (n + d.row) % (3 * k)", "n = 6 / (pos.col - 5)"],
            &["if d == west { cost 1 }", "cost 1 + code(cell) % 4", "cost 0.1 * pos.row"],
            &["}"],
            &[
                "stop on exhausted => arrival(a) }",
                "stop on exhausted => (visited(a), reached(a.n)) }",
            ],
        ])
    }

    /// Costs that depend only on the state that a tick leads to, and costs that nearly do.
    pub fn tolls(&mut self) -> String {
        self.lines(&[
            &["fn toll(p) = index_of(\".a#b\", grid[p]) * k % 7", "fn toll(p) = 1 + (p.row * 70 + p.col * k) % 99"],
            &["search trip(from) {", "search trip(from) within 5 {"],
            &["tally paid = 0\nagent a at any [from, from, (0, 0)] facing east {\nvar n in 0..2 = 0"],
            &[
                "move any orthogonal; cost toll(pos)",
                "cost 2; choose d in compass; move d; n = (n + 1) % 3; if cell == '#' { cost n + k }",
                "either { forward } or { turn any [left, right]; n = 2 - n }; cost toll(pos) + abs(heading.row)",
                "move any orthogonal; const t = toll(pos); cost t / 2.0; require t != 3",
                "move any orthogonal; cost 6 / toll(pos)",
                "cost toll(pos); move any orthogonal",
                "move any orthogonal; cost abs(toll(pos) - toll(was))",
                "choose d in compass; move d; cost toll(pos) + 9 * abs(d.row * d.col)",
                "either { move any orthogonal; cost 1 } or { move any knight; cost 9 }; cost toll(pos)",
                "move any orthogonal; cost toll(pos) * n; n = pos.col % 3",
                "move any orthogonal; cost toll(pos) + 9 * (time % 2)",
                "const t = toll(pos); move any orthogonal; cost t",
                "move any orthogonal; choose c in [9, toll(pos)]; cost c",
                "move any orthogonal; { require toll(was) > 1; cost 9 } else { cost 1 }",
                "move any orthogonal; cost = max(cost, toll(pos))",
                "move any orthogonal; cost toll(pos); paid += 1",
            ],
            &[
                "}\nstop when a.pos == grid.last => cost\nstop on exhausted => -1 }",
                "}\nstop when a.cell == 'b' and a.n != 1 => (cost, time)\nstop on exhausted => (-1, -1) }",
                "}\nstop when a.cell == 'a' => cost\nstop on exhausted => -1 }",
                "}\nstop on exhausted => arrival(a) }",
            ],
            &["for p in grid.rim { print trip(p) }"],
        ])
    }

    /// A `repeat` that moves by a fixed step, and some that only seem to.
    pub fn slides(&mut self) -> String {
        self.lines(&[
            &["wall '#'", "wall '#'\nedges wrap", "edges open"],
            &["search within 3 {", "total within 3 {"],
            &["agent a at (0, 0) { var n in 0..3 = 0\nchoose d in orthogonal + [(0, 0)]"],
            &[
                "repeat { require inside(pos); move d }",
                "repeat { require inside(pos); move d; require cell != 'a'; n = 3 - n }",
                "repeat { require inside(pos); move d; move -d }",
                "repeat { require inside(pos); if cell == 'a' { move -d } else { move d } }",
                "repeat { require inside(pos); move d else wait }",
                "repeat { require inside(pos); cell = 'a'; move d }",
                "repeat { require n < 3; n += 1; repeat { require inside(pos); move d } }",
            ],
            &["}\nstop when a.pos.row + a.pos.col == k => 1 + a.n + a.pos.col }"],
        ])
    }
}
