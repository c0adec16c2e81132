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
}
