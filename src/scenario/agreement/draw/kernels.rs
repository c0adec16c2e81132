//! Random scenarios of the shapes that the kernels take.

use super::Draw;

/// Rules on numbers that settle, go round in a circle or are errors. Some have no bounded reach.
const REACTIONS: &[&str] = &[
    "0 if around(3, orthogonal) > 0 => 3",
    "_ => max(cell, max(grid[q] - 1 for q in neighbours(pos, knight), 0))",
    "0 => 0; _ if cell >= 4 => 0; _ => cell + count(q for q in neighbours(pos, compass) if grid[q] >= 4)",
    "_ => grid.get(pos - $s, 0)",
    "_ => grid[(pos + $s) % grid.size]",
    "_ if cell < 9 and grid.get(if pos.row % 2 == 0 then pos + $s else (0, 2) + pos, 9) > cell => cell + k",
    "_ if cell < 5 and any(grid.get(pos + d + e, 0) > cell for d in diagonal for e in [north, east]) => cell + 1",
    "_ if cell < 6 => cell + 4 / (grid.get(pos + $s, 1) - k)",
    "_ if cell < grid[(0, 0)] => cell + 1; _ if pos == (0, 0) and cell < 7 => cell + 1",
    "_ if cell < count(find_all(0)) % 5 => cell + 1",
    "_ if cell < grid.get(pos * 2, 0) => cell + 1",
];

impl Draw {
    pub fn chain_reaction(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 9, 20]).unwrap_or(&3);
        let run = self.lines(&[
            &["simulate on grid_of([[index_of(\".#ab\", c) for c in row] for row in grid.lines]) {"],
            &["", "edges wrap"],
            &[
                "tick { grid[(time % rows, k % cols)] += 3; SETTLE }",
                "tick { const old = grid; SETTLE; grid[(0, 0)] = old[grid.last] }",
                "tick { { SETTLE; require time != 2 } else { grid[(0, 0)] = 4 } }",
            ],
            &["stop at 3 => grid }"],
        ]);
        run.replace("SETTLE", &format!("repeat {{ cells {{ {} }} }}", self.lines(&[REACTIONS])))
    }

    /// Repeated rules on grids of several tiles, whose cells stay in their range or grow out of it.
    pub fn tiled_reaction(&mut self) -> String {
        const OF_CHARACTERS: &[&str] = &[
            "'.' if around('a', orthogonal) > 0 => 'a'",
            "'.' if around(\"ab\", knight) == k => 'b'; '#' if around('.', compass) == 0 => 'a'",
            "'.' if grid.get(pos + (k, -17), '#') == 'a' => 'a'; 'b' if around('a', diagonal) > 0 => 'a'",
            "'a' if around('b', orthogonal) > k => 'b'; 'b' if around('a', compass) > 4 => 'a'",
            "'.' if grid.get(pos + $s, '#') == 'a' and old[pos] == '.' => 'a'",
        ];
        const OF_NUMBERS: &[&str] = &[
            "_ => cell % 4 + sum(grid[q] / 4 for q in neighbours(pos, orthogonal))",
            "_ if cell > 0 => max(cell, grid.get(pos + $s, 0) * k + 1) % 300",
            "_ => max(cell, min(grid.get(pos + west, 0) * 2 + old[pos], pow(10, 2 * k + 1)))",
            "_ => min(cell, grid.get(pos + $s, 0) - old.get(pos + north, k) * 9)",
            "_ if cell < [3, 40, 200, 9][cell % 4] and pos.col > pos.row => cell + 1",
            "_ if pos == (k, 15 + k) => (cell + 1) % (40 * k); _ => max(cell, grid.get(pos + east, 0))",
            "_ => old[pos] + grid.get(pos + (0, 16), 0) / 2",
            "_ => max(cell, min(grid.get(pos + (-5, k), 0) * 3, 90 * k * k * k * k * k * k))",
            "_ => cell | xor(grid.get(pos + $s, 0), k) & 6",
            "_ => min(cell, min(grid[q] for q in neighbours(pos, orthogonal)) + k)",
        ];
        self.side = 5;
        let (cell, rule) = match self.rng.u8(..3) {
            0 => ("c", self.lines(&[OF_CHARACTERS])),
            1 => ("index_of(\".#ab\", c) * 2", self.lines(&[OF_NUMBERS])),
            _ => ("index_of(\".#ab\", c) + 1", self.lines(&[REACTIONS])),
        };
        let run = self.lines(&[
            &["const repeated = [[grid[(r % rows, c / k % cols)] for c in 1..8 * cols + k - 2] for r in 1..2 * rows + k]"],
            &["simulate on grid_of([[CELL for c in row] for row in repeated]) {"],
        ]);
        let rules = match self.rng.u8(..4) {
            0 => {
                "const old = shifted(grid, east)\nRULE\nstop on stable => (time, grid) }".to_owned()
            }
            _ => self.lines(&[
                &["tick { const old = grid", "tick { const old = shifted(grid, east)"],
                &[
                    "repeat { RULE }",
                    "{ repeat { RULE }; require time > 0 } else { grid[(0, 0)] = old[grid.last] }",
                ],
                &["grid[(k, k)] = old[(0, 1)] }\nstop at 2 => grid }"],
            ]),
        };
        run.replace("CELL", cell) + "\n" + &rules.replace("RULE", &format!("cells {{ {rule} }}"))
    }

    pub fn automaton(&mut self) -> String {
        const RULES: &[&str] = &[
            "cells { '#' if around('#', compass) not in 2..3 => '.'; '.' if around('#', compass) == 3 => '#' }",
            "cells { \"ab\" if around(\"#a\", orthogonal) in [1, 3] => '#'; '#' if around('b', knight) > around('a', diagonal) => 'b' }",
            "cells { '.' if grid.get(pos + north, '.') == 'a' => 'a'; 'a' => grid.get(pos - (0, 2), 'b') }",
            "cells { _ if count(d for d in compass if first((grid[q] for q in ray(pos, d) if grid[q] != '.'), '.') == '#') >= 2 and cell != '.' => 'a'; 'a' => '#' }",
            "cells { 'a' => first((grid[q] for q in ray(pos, (1, -2)) if grid[q] not in \".b\"), 'b') }",
            "cells { 'b' if around('a', compass) * 2 + around('#', compass) > k => 'a'; 'a' if pos.row % 2 == 0 => 'b' }",
            "cells { '#' if any(grid.get(pos + d, '.') == 'a' for d in orthogonal) => 'a'; 'a' => '.' }",
            "cells { _ => match (grid.get(pos + west, '.') == 'a', cell, around('#', orthogonal)) { (true, '.', 0) | (false, 'b', 1) => 'a', (_, 'a', 2) => '#', _ => cell } }",
            "cells { _ if (cell, grid.get(pos + south, 'b')) in [('a', '.'), ('.', 'b')] => '#'; _ if (cell, around('a', diagonal)) != ('#', 1) => 'a' }",
            "cells { '#' => '#'; _ if around('a', orthogonal) == 1 => 'a'; 'b' => '.'; _ => 'b' }",
            "cells { _ => if around('#', compass) in [1, 2] then '#' else '.' }",
            "cells { '.' if around('a', compass) >= 2 => 'a'; 'a' if around('#', orthogonal) == 0 or around('a', compass) > 4 => 'b' }",
            "cells { '.' if first((grid[q] for q in ray(pos, west) if grid[q] != '.'), 'b') == 'a' => '#'; \"#b\" => '.' }",
            "cells { '.' if count(q for q in neighbours(pos, compass) if grid[q] == 'a') == 2 => 'a'; 'a' => 'b' }",
            "cells { \"ab\" if count(q for q in rectangle(pos - 1, pos + (0, 2)) if grid.get(q, '.') == '#') == 2 => '#' }",
            "cells { 'a' if count(find_all('b')) % 3 > k => 'b'; 'b' if cell == max(grid.values) => '#' }",
            "rewrite east \"a.\" => \".a\"",
            "rewrite south \"b.\" => \".b\"",
            "rewrite northwest \"ab.\" => \"#.a\"",
            "rewrite west \"##\" => \"a#\"",
            "rewrite north \"a\" => \"b\"",
            "tick { for d in [north, west, south, east] { repeat { rewrite d \"a.\" => \".a\" } } }",
            "tick { repeat { rewrite east \"#a\" => \"a#\" } }",
        ];
        self.side = *self.rng.choice(&[4, 9, 40]).unwrap_or(&4);
        let edges = self.pick(&["wall", "wall", "wrap", "endless '.'"]);
        let rules: Vec<&str> = RULES
            .iter()
            .copied()
            .filter(|rule| {
                edges == "wall"
                    || !rule.contains("repeat")
                        && (edges == "wrap"
                            || !["ray", "> k"].iter().any(|part| rule.contains(part)))
            })
            .collect();
        let ticks = if edges == "wall" && self.side < 9 { "1_000_000_007" } else { "k" };
        let stop = self.pick(&[
            "",
            "stop on stable => \"{time} {grid}\"",
            "stop on cycle => \"{cycle.start} {cycle.length}\"",
        ]);
        format!(
            "edges {edges}\nsimulate {{\n{}\n{stop}\nstop at {ticks} => \"{{grid}} {{find_all(\"#ab\")}}\"\n}}",
            self.lines(&[&rules, &[rules.as_slice(), &[""; 6]].concat()])
        )
    }

    /// Endless grids whose cells lie so far apart that they are kept in chunks.
    pub fn far_apart(&mut self) -> String {
        const ACTIONS: &[&str] = &[
            "cells { '#' if around('#', compass) not in 2..3 => '.'; '.' if around('#', compass) == 3 => '#' }",
            "cells { _ => grid[pos + (k, -15)] }",
            "cells { _ => \"#.a.b\"[(code(grid[pos + north]) + code(grid[pos + (1, -3)]) + k) % 5] }",
            "cells { '.' if grid[pos + west] == 'a' and not inside(pos) => 'b' }",
            "cells { 'a' => 'b'; '.' if grid[pos + north] == 'a' and pos.col % 3 != k => 'a' }",
            "cells { '.' if manhattan(pos, a.pos) <= k => 'b'; 'b' => '.' }",
            "cells { '.' => 'a'; 'a' if around('#', knight) == 0 => '.' }",
            "cells { '#' if 6 / (pos.col % 7 - k) > 0 => 'a' }",
            "grid[a.pos] = 'b'; a.pos += (17, k)",
            "for i in 0..5 { grid[far + (i * 9, time)] = grid[(i, 0)] }",
            "{ grid[far * time] = '#'; require time % 2 == 0 } else { grid[far] = '.' }",
            "const old = grid; grid[far - (time, 40)] = 'b'; grid[(0, 0)] = old[far - (time, 40)]",
            "grid = painted(grid, find_all('b'), '.')",
            "grid[(0, 0)..(1, 1)] = grid[far..far + 1]",
        ];
        self.side = 4;
        self.lines(&[
            &["const far = (-300, 250)", "const far = (100_000 * k, -77_777)", "const far = (15, 1 << 30)"],
            &["edges endless '.'"],
            &["simulate {\nagent a at far {}\ntick {", "search within 3 {\nagent a at far {}\ntick { choose d in [north, west]; a.pos += d"],
            &["if time == 1 { for p in grid.positions { grid[p + far] = grid[p] } }"],
            ACTIONS,
            ACTIONS,
            &["}", "}", "}\nstop when time > 1 and grid[far] == '#' => find(\"ab\")"],
            &["stop when time == 3 => \"{background(grid)} {shifted(grid, east)} {find_all('b')} {find_all('#')}\" }"],
        ])
    }

    pub fn two_walkers(&mut self) -> String {
        const WAYS: &[&str] = &[
            "forward else turn right",
            "forward else turn $t",
            "{ forward; forward } else turn left",
            "if $b { turn left }; forward else turn around",
            "forward",
        ];
        self.reads_clock = self.rng.u8(..3) == 0;
        self.side = 8;
        let walls = self.walls();
        self.lines(&[
            &[walls],
            &["", "edges wrap"],
            &["simulate { agent a at (0, 0) facing east {"],
            WAYS,
            &["}\nagent b at grid.last facing north {"],
            WAYS,
            &["}"],
            &[
                "stop when a meets b => \"{time} {a.pos} {a.heading} {b.heading}\"",
                "stop when b.pos.col == a.pos.row + k => time",
            ],
            &[
                "stop on cycle => 0",
                "stop on cycle => \"{cycle.start} {cycle.length} {b.pos}\"",
                "stop at 5000 => \"{a.pos} {b.pos}\"",
                "stop at 40 => a.pos; stop on cycle => time",
            ],
            &["}"],
        ])
    }

    /// One walker whose result reads the cycle's start, on grids on both sides of each table's limit.
    pub fn walker(&mut self) -> String {
        self.side = 14;
        self.lines(&[
            &[
                "wall '#'\nsimulate { tally total = 0",
                "wall '#'\nedges wrap\nsimulate { tally total = 0",
            ],
            &["agent a at grid.size / 2 facing east { total += pos.col"],
            &["forward else turn $t", "if cell == 'a' { turn left }; forward else turn right"],
            &["}\nstop on cycle => \"{cycle.start} {cycle.length} {total} {a.pos} {a.was}\" }"],
        ])
    }

    pub fn what_if(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["wall '#'\nsimulate trial(extra) { edges open"],
            &["wall at extra", "wall when pos + north == extra or extra == pos"],
            &["agent a at grid.last facing north {"],
            &[
                "forward else turn left",
                "forward else turn $t",
                "if pos == extra { turn around }; forward else turn left",
            ],
            &["}\nstop when a.outside => \"{time} {a.pos}\"\nstop on cycle => \"loop\" }"],
            &[
                "print [trial(p) for p in grid.positions]",
                "print count(p for p in grid.positions if trial(p) == \"loop\")",
            ],
        ])
    }

    pub fn flood(&mut self) -> String {
        self.reads_clock = self.rng.bool();
        self.side = 22;
        let walls = self.walls();
        self.lines(&[
            &[walls],
            &["search {", "search within 2 * k {"],
            &["agent a at (0, 0) {", "agent a at any 'a' {"],
            &[
                "move any orthogonal",
                "move any knight",
                "either { wait } or { move any compass }",
                "move any [(0, 8), (-7, 1), south]",
                "move any orthogonal; require cell != 'a'",
                "choose q in neighbours(pos, compass); require free(q); pos = q",
            ],
            &["}"],
            &["", "stop when a.cell == 'b' => time", "stop when a.pos == grid.last => time"],
            &[
                "stop on exhausted => time }",
                "stop on exhausted => \"{arrival(a)}\" }",
                "stop on exhausted => \"{visited(a)}\" }",
            ],
        ])
    }

    /// A named search that is called from every cell.
    pub fn small_searches(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["wall '#'", "wall '#'; edges wrap", "wall when cell == '#' and pos.row > 0"],
            &["search near(from) {"],
            &["agent a at from {", "agent a at any [from, (0, 0)] {", "agent a at any 'a' {"],
            &[
                "move any orthogonal",
                "move any knight",
                "either { wait } or { move any compass }",
                "move any orthogonal; require cell != grid[was]",
                "move any [east, south]; require 6 / (pos.row + pos.col - 4 * k) != 1",
                "choose d in orthogonal; move d; move d else wait",
                "move any orthogonal; require time <= k",
            ],
            &["}"],
            &[
                "",
                "stop when a.cell == 'b' => \"{time} {a.pos} {visited(a)}\"",
                "stop when a.pos == grid.last => \"{arrival(a)}\"\nstop when a.cell == 'b' => \"b\"",
                "stop when a.cell == 'b' => \"{best.count} {best.ends(a)} {a.pos} {time}\"",
                "stop when a.pos.row == k => \"{best.count} {arrival(a)}\"\nstop when a.cell == 'b' => \"{best.ends(a)}\"",
                "stop when a.pos == grid.last => \"{best.count} {visited(a)}\"",
                "stop when a.pos == from + (1, 1) => \"{arrival(a)}\"",
            ],
            &[
                "stop on exhausted => \"{time}\" }",
                "stop on exhausted => \"{arrival(a)}\" }",
                "stop on exhausted => \"{count(visited(a))} {from in visited(a)}\" }",
            ],
            &["for p in grid.positions { print near(p) }"],
        ])
    }

    pub fn settling(&mut self) -> String {
        self.side = 6;
        self.lines(&[
            &["simulate {", "edges wrap\nsimulate {", "simulate on transposed(grid) {"],
            &[
                "rewrite south \"a.\" => \".a\"",
                "rewrite west \".#\" => \"#.\"",
                "rewrite $s \"b.\" => \".b\"",
            ],
            &[
                "stop on stable => grid }",
                "stop on stable => \"{find_all('a')}\" }",
                "stop on stable => time }",
            ],
            &["print grid"],
        ])
    }

    /// A search with no stop, on a grid whose rows take more than a word of marks.
    pub fn wide_sweep(&mut self) -> String {
        self.side = 6;
        self.lines(&[
            &["wall '#'"],
            &["const wide = grid_of([[grid[r, c % cols] for c in 0..20 * k + 13] for r in 0..rows - 1])"],
            &["search on wide {", "search on wide within 30 {"],
            &["", "edges wrap", "edges open"],
            &["agent a at (0, 0) facing east {"],
            &[
                "move any compass; require inside(pos)",
                "turn any [left, straight, right]; forward; require inside(pos)",
                "either { move any [east, south, (0, 7)] } or { turn left }; require inside(pos)",
            ],
            &["}\nstop on exhausted => \"{count(visited(a))} {sum(visited(a))} {time}\" }"],
        ])
    }

    pub fn priced(&mut self) -> String {
        self.side = 9;
        self.lines(&[
            &["wall '#'\nsearch way(goal) { agent a at (0, 0) {"],
            &[
                "choose d in compass; move d; cost if d in diagonal then sqrt(2) else 1",
                "choose d in knight; move d; cost abs(d.row) + 2",
                "either { move any orthogonal; cost 3 } or { move (2, 1); cost 0 }",
                "move any orthogonal; cost 0.1",
            ],
            &["}\nstop when a.pos == goal => cost\nstop on exhausted => -1 }"],
            &["print [way(p) for p in [grid.last, (0, k), (k, 0), (0, 0)]]"],
        ])
    }

    /// Rules on numbers that follow each other, with and without a change in between.
    pub fn chained_formulas(&mut self) -> String {
        self.side = 7;
        const RULES: &[&str] = &[
            "cells { _ => cell + k }",
            "cells { _ => (cell * 37 + pos.col) % 256 }",
            "cells { _ => cell - grid.get(pos + east, 0) }",
            "repeat { cells { _ if cell > 9 => cell / 2; _ => cell } }",
            "repeat { cells { _ => min(max(cell, grid.get(pos + north, 0) + 70), 200 * k) } }",
            "grid[0, 0] = 300 - 100 * k",
            "{ cells { _ => cell + 1 }; grid[0, 0] = 7; require time % 2 == 0 } else { wait }",
            "seen += [grid]",
        ];
        self.lines(&[
            &["simulate on digits(grid_of([join([k] * cols, \"\")] * rows)) { tally seen = []\ntick {"],
            RULES,
            RULES,
            RULES,
            &["}\nstop at 4 => \"{grid} {seen}\" }"],
        ])
    }
}
