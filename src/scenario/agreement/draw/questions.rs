//! Random scenarios that ask the other questions about their rules.

use super::Draw;

impl Draw {
    pub fn estimated(&mut self) -> String {
        self.side = 6;
        self.lines(&[
            &[
                "wall '#'\nsearch {",
                "wall '#'\nsearch within 7 {",
                "wall '#' unless time % k == 0\nsearch {",
            ],
            &["agent a at (0, 0) {", "agent a at any 'a' {"],
            &[
                "move any orthogonal",
                "move any orthogonal; cost if cell == 'b' then 3 else 1",
                "move any compass; cost 1.5",
                "move any orthogonal; cost = max(cost, code(cell) % 7) + 1",
                "move any orthogonal; cost = cost + (pos.col - cost) % k; cost += 1",
                "move any orthogonal; cost = cost + max(0, k - (cost + pos.row) % 5) + 1",
            ],
            &["}"],
            &[
                "",
                "estimate chebyshev(a.pos, grid.last)",
                "estimate if a.cell == 'b' then never else 0",
                "estimate manhattan(a.pos, grid.last) * k",
            ],
            &[
                "stop when a.pos == grid.last => cost",
                "stop when a.pos == grid.last => \"{cost} {time} {route(a)}\"",
            ],
            &["stop on exhausted => -1 }"],
        ])
    }

    pub fn dearest_or_total(&mut self) -> String {
        self.side = 4;
        self.lines(&[
            &[
                "wall '#'\nsearch { maximise",
                "wall '#'\nsearch { maximise; distinct",
                "wall '#'\nsearch within 5 { maximise",
                "wall '#'\ntotal {",
                "wall '#'\ntotal { distinct",
                "wall '#'\ntotal within 6 { distinct",
                "wall '#'\nsearch within 6 { maximise; distinct",
                "wall '#'\ntotal within 6 { modulo 11",
            ],
            &["agent a at (0, 0) {", "agent a at any 'a' {"],
            &[
                "move any orthogonal",
                "move any [east, south]; cost pos.row - k",
                "move any [east, south, west]; cost if cell == 'a' then 1 else -2",
                "require cell != 'b'; cell = 'b'; move any orthogonal",
            ],
            &["}"],
            &[
                "stop when a.pos == grid.last => cost",
                "stop when a.pos.col == k => time + a.pos.row",
                "tick { if a.cell == 'a' { const here = a.pos; stop => here.col } }",
            ],
            &["stop on endless => -7 }"],
        ])
    }

    pub fn game(&mut self) -> String {
        self.side = 4;
        self.lines(&[
        &["wall '#'\ngame {"],
        &[
            "agent a at (0, 0) { move any orthogonal }\nagent b at grid.last { move any compass else wait }\nstop when a meets b won by b => \"b {time} {route(a)}\"\nstop when a.cell == 'a' won by a => time",
            "agent a at (0, 0) { require cell != 'b'; cell = 'b'; move any orthogonal }\nstop when a.cell == 'a' won by opponent => grid\nstop when a.pos == grid.last => \"even\"",
            "agent a at any '.' { move any [east, south]; score code(cell) % 3 - k }\nstop when a.cell == 'b' => \"{score} {mover}\"",
            "agent a at any '.' { choose n in 1..k; choose d in compass; move n * d }\nagent b at grid.last { move any orthogonal }\nstop when a meets b won by a => route(b)\nstop when b.cell == 'a' won by opponent => \"{time} {a.pos}\"\nstop when a.cell == 'b' and b.cell == 'b' => \"even\"",
            "var n = grid.rows * grid.cols\nside odd { choose x in [1, 3]; require x <= n; n -= x }\nside even { choose x in 1..k; n = max(n - x, 0); if n == 2 { stop won by even => x } }",
        ],
        &["stop on stuck => \"{mover} after {time}\"\nstop on endless => \"draw\" }"],
    ])
    }

    /// Games whose results depend on the winner alone, and some that only seem to.
    pub fn only_the_winner(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["wall '#'\ngame {"],
            &[
                "agent a at any '.' { move any [east, south] }",
                "agent a at any '.' { move any orthogonal }",
                "agent a at (0, 0) { require cell != 'b'; cell = 'b'; move any compass }",
                "agent a at (0, 0) { choose n in 1..k; move any [n * east, n * south]; require 9 / (pos.row - 2 * k) != 2 }",
            ],
            &[
                "",
                "stop when a.cell == 'a' won by mover => mover",
                "stop when a.cell == 'a' won by opponent => opponent",
                "stop when a.cell == 'a' won by first => mover",
                "stop when a.pos.col == k => \"even\"",
            ],
            &["stop on stuck => mover", "stop on stuck => mover", ""],
            &["stop on endless => \"draw\" }"],
        ])
    }

    /// Searches in which some steps cost nothing, and a rule may be an error past the goal.
    pub fn free_steps(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["search {\nagent a at (0, 0) { choose d in orthogonal; move d"],
            &["cost if cell == '#' then 1 else 0", "cost if d == east then 0 else k - 1"],
            &[
                "require grid[min(pos.row, was.row), min(pos.col, was.col)] != 'b'",
                "require 30 / (pos.row + pos.col - 5 - k) != 1",
                "var laps = 0; if cell == 'a' { laps += 1 }; require 8 / (laps - 9) != 7",
            ],
            &["}\nstop when a.pos == grid.size / 2 => cost\nstop on exhausted => -1 }"],
        ])
    }

    /// Mostly rules whose states have an order, for dynamic programming.
    pub fn one_way(&mut self) -> String {
        self.side = 6;
        let walker = self.lines(&[
            &["agent a at (0, 0) {", "agent a at any \"a.\" {", "agent a at grid.last {"],
            &[
                "move any [east, south]",
                "move any [north, west, northwest]",
                "move any [south, west]",
                "choose n in 1..k; either { move n * east } or { move n * north }",
                "var fuel = 2 + k; require fuel > 0; fuel -= 1; move any orthogonal",
                "move any [east, south]; if cell == 'b' { move north else wait }",
                "move any [east, south]; require 9 / (pos.row + pos.col - 3 * k) != 2",
            ],
        ]);
        let question = self.pick(&[
            "game { @; score code(cell) % 5 - k }\nstop when a.cell == 'b' => \"{score} {time} {a.pos}\"\nstop on stuck => \"{score} {mover} {a.pos}\"",
            "game { @; score (1 << 29 + k) * pos.col }\nstop on stuck => score",
            "game { @ }\nstop when a.cell == 'b' won by opponent => time\nstop when a.pos.col == k => \"even\"\nstop on stuck => \"{mover} {time} {a.pos}\"",
            "game { @ }\nstop when a.cell == 'a' won by first => a.pos\nstop when a.cell == 'b' won by mover => time\nstop on stuck => time",
            "total { @ }\nstop when a.pos.row == k => a.pos.col - 2",
            "total { modulo 7\n@ }\nstop when a.cell == 'b' => -3\nstop when a.pos == grid.last => 1",
            "total { @ }\nstop when a.cell == 'b' => 1 << 60 + k / 2",
            "search { maximise\n@; cost pos.col - k }\nstop when a.cell == 'b' => cost\nstop on exhausted => \"none\"",
            "search { maximise\n@ }\nstop when a.cell == 'b' => \"{time} {a.pos}\"\nstop on exhausted => \"none\"",
        ]);
        format!("wall '#'\n{}\nstop on endless => \"endless\" }}", question.replace('@', &walker))
    }

    pub fn chancy(&mut self) -> String {
        self.side = 4;
        self.lines(&[
        &[
            "wall '#'\naverage { agent a at (0, 0) { chance d in orthogonal by 1 + abs(d.row); move d }",
            "wall '#'\naverage { modulo 1_000_003\nagent a at (0, 0) { chance d in compass if free(pos + d); move d; chance stays in [true, false]; if stays { pos = was } }",
            "wall '#'\naverage { minimise\nagent a at any '.' { choose d in orthogonal; chance t in [straight, left] by if t == left then 0.25 else 0.75; move rotate(d, t) else wait }",
            "wall '#'\naverage { maximise\nagent a at (0, 0) { chance n in 1..k; either { move n * east else wait } or { move n * south; cost 1 } }",
        ],
        &[
            "stop when a.pos == grid.last => time\nstop on endless => \"never\" }",
            "stop when a.cell == 'a' => 1\nstop when a.cell == 'b' => 0\nstop on endless => 0 }",
            "stop when a.cell == 'a' => cost + 1\nstop at 4 => cost + a.pos.row\nstop on endless => -1 }",
        ],
    ])
    }
}
