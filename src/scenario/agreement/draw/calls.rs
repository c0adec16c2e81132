//! Random runs that are called many times, or that look into what another has found.

use super::Draw;

impl Draw {
    /// A search on numbers from every cell, while its grid or an argument changes now and then.
    pub fn repeated_spreads(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["var t = grid_of([[code(c) % 4 for c in row] for row in grid.lines])"],
            &["search near(from, n, board) on board { agent a at from {"],
            &[
                "move any compass",
                "move any orthogonal; require cell != n",
                "move any knight; require cell <= grid[was] + 1",
            ],
            &["}"],
            &["stop when a.cell == 1 => time", "stop when a.cell == n + 1 => time", ""],
            &["stop on exhausted => -count(visited(a)) }"],
            &["for p in t.positions { print near(p, p.row / 2 % k, t)"],
            &[
                "",
                "if p.col == k { t[p] = 1 }",
                "{ t[p] = 1; print near((0, 0), 0, t); require p.col == 1 } else {}",
            ],
            &["}"],
        ])
    }

    /// Calls that differ in their starts, and some that only seem to.
    pub fn many_starts(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 6, 10]).unwrap_or(&3);
        self.lines(&[
            &["wall '#'", "wall '#'; edges wrap", "wall \"#b\""],
            &["search lit(from, n) {"],
            &["const limit = n + 1; const far = {from + east}; var turns in 0..2 = n % 3"],
            &[
                "agent a at from facing east {",
                "agent a at any [from, grid.last] facing any [south, west] {",
                "agent a at from facing orthogonal[n % 4] {",
            ],
            &["var left_over = n % 2"],
            &[
                "move any orthogonal",
                "move any [east, south]",
                "forward else turn right",
                "if cell == 'a' { turn any [left, right] }; forward",
                "move any orthogonal; require cell <= grid[was]",
            ],
            &[
                "",
                "",
                "require 12 / (pos.row + pos.col - 2 * k) != 1",
                "require pos.col != n",
                "require pos.col <= limit",
                "require pos not in far and pos not in [q + south for q in far]",
                "if cell == 'b' { turns = (turns + 1) % 3 }",
                "if cell == 'b' { require left_over < 9; left_over += 1 }",
            ],
            &["}"],
            &[
                "stop on exhausted => visited(a) }",
                "stop on exhausted => reached(a.heading) }",
                "stop on exhausted => visited(a) - {from} }",
                "stop on exhausted => {p for p in visited(a) if p.row < time} }",
            ],
            &[
                "for p in grid.positions { print lit(p, p.row) }",
                "for n in 0..2 for p in grid.positions { var own = lit(p, n); own -= take(list(own), 1); print own }",
            ],
        ])
    }

    /// Floods on grids of more than one word, of which some are large and some small.
    pub fn bit_floods(&mut self) -> String {
        self.side = *self.rng.choice(&[5, 14, 30]).unwrap_or(&5);
        self.lines(&[
            &["search near(from, to, n) on board {"],
            &["wall '#'", "wall \"#b\"; wall at [to, (n, -1), (k, n)]", "wall when 4 / (code(cell) - 97 - n) == 1"],
            &["agent a at from {", "agent a at any [from, (0, 0), from] {"],
            &[
                "move any orthogonal }",
                "move any compass }",
                "move any knight }",
                "either { wait } or { move any [(0, 8), (-7, 1), (8, -8), south, west] } }",
            ],
            &[
                "stop on exhausted => \"{time} {visited(a)}\" }",
                "stop on exhausted => \"{arrival(a)} {count(visited(a))}\" }",
                "stop on exhausted => \"{max(arrival(a).values)}\" }",
                "stop when a.pos == to => \"{time}\"\nstop on exhausted => \"none {time}\" }",
                "stop when to + (0, n) == a.pos => \"{time} {a.pos}\"\nstop on exhausted => \"none\" }",
            ],
            &["const board = grid", "const board = transposed(grid)"],
            &[
                "for n in 0..5 { print near((n % board.rows, 0), board.last - (n % 3, 0), n) }",
                "for n in 0..5 { print near((0, 0), (n, k), n) on (if n % 3 == 2 then transposed(board) else board) }",
            ],
        ])
    }

    /// Walls that a map gives, on a grid whose edges may be open.
    pub fn chased(&mut self) -> String {
        self.side = *self.rng.choice(&[4, 12]).unwrap_or(&4);
        self.lines(&[
            &["wall '#'\nsearch fire { agent f at any 'b' { move any orthogonal }"],
            &[
                "stop on exhausted => arrival(f) }",
                "stop on exhausted => arrival(f) + {(900, k): 1} }",
                "stop on exhausted => {p: 6 / (t - 3) for p, t in arrival(f)} }",
            ],
            &["search {"],
            &["edges open", ""],
            &[
                "wall when time >= fire.get(pos, never)",
                "wall when fire.get(pos + east, k) == 1 or 6 / (fire.get(pos, 0) - 2) == 3",
                "wall when cell == 'a' and fire[pos] > k",
            ],
            &[
                "agent a at (0, 0) { move any [east, south, southeast] }",
                "agent a at any 'a' { move any orthogonal }",
            ],
            &[
                "stop when a.pos.col >= grid.cols => \"{time} {route(a)}\"",
                "stop when a.pos.row == 3 * k => \"{time}\"",
            ],
            &["stop on exhausted => \"{visited(a)}\" }"],
        ])
    }

    /// A search with a `within`, whose grids seldom come twice.
    pub fn last_ticks(&mut self) -> String {
        self.side = 4;
        self.lines(&[
            &["wall '#'"],
            &["search within 6 {", "search within 4 + k {"],
            &["agent a at (0, 0) {"],
            &["move any [east, south, west]", "move any orthogonal"],
            &[
                "cell = '#'",
                "grid[was] = if cell == 'a' then 'b' else '#'",
                "cell = if cell == 'a' then 'b' else 'a'",
            ],
            &["}"],
            &[
                "stop when count(find_all('.')) < k => \"{time} {route(a)} {grid}\"",
                "stop when a.pos == grid.last and grid[0, 0] == '#' => \"{time}\"",
            ],
            &[
                "stop on exhausted => \"none\" }",
                "stop on exhausted => \"{count(reached(grid))}\" }",
            ],
        ])
    }

    /// A walker that starts from every cell, so that its paths meet.
    pub fn every_start(&mut self) -> String {
        self.side = 5;
        self.lines(&[
            &["const ways = {'.': east, '#': south, 'a': west, 'b': north}"],
            &["simulate trial(from, way) {"],
            &["edges open", "edges wrap", "", "wall '#'", "edges open; wall 'b'"],
            &["agent a at from facing way {"],
            &[
                "move ways[cell]",
                "move ways[cell] else {}",
                "if cell == 'a' { turn left }; forward",
                "forward else turn right",
                "if cell != '.' { heading = ways[cell] + ways[cell] * (k / 3) }; forward",
                "move ways[cell]; require 6 / (pos.row + pos.col - 3 * k) != 9",
                "if cell == 'a' { move way } else { move ways[cell] }",
                "if pos == from { turn right }; forward",
            ],
            &["require pos != (k, 3) }"],
            &[
                "stop when a.pos.col == cols or a.pos.row < k - 2 => \"out {time} {a.pos}\"",
                "stop when a.pos.col == cols or a.pos.row < k - 2 or a.pos == (k, 1) => \"there {time} {from} {a.heading}\"",
                "stop when a.pos.row < a.was.row => \"up {time}\"",
                "stop when a.pos.col == cols or a.pos.row < k - 2 => \"out {a.was}\"",
                "stop on stable => \"still {time} {a.pos}\"",
            ],
            &["stop on stuck => \"stuck {time} {a.pos} {a.heading}\""],
            &[
                "stop on cycle => \"{time} {cycle.start} {cycle.length} {a.pos} {a.heading}\"",
                "stop on cycle => \"{cycle.length}\"",
                "stop on cycle => \"loop\"",
                "stop on cycle => \"{6 / (from.row + from.col + way.row - 6 + 0 * time)}\"",
                "",
            ],
            &["}"],
            &["for _ in 1..3 { for way in orthogonal { print [trial(p, way) for p in grid.positions] } }"],
        ])
    }
}
