//! Families for crowds, small grids, short texts and lists of characters.

use super::Draw;

impl Draw {
    /// Members that look for each other while they move, leave, come back by an undoing, and are born.
    pub fn crowds(&mut self) -> String {
        self.side = 6;
        const ACTIONS: &[&str] = &[
            "if count(at(g, pos + heading)) == 0 { forward else turn right }",
            "move sign(grid.last - pos); score += count(at(g, pos))",
            "for _ in 1..k { forward else turn left }; for o in at(g, pos) { score = (3 * score + o.age) % 101 }",
            "for o in g if o.pos == pos and o != self { remove o }",
            "{ for o in at(g, pos) { remove o }; score += count(at(g, pos)); require cell == '#' } else { score += 2 * count(at(g, pos)) }",
            "{ forward; score += count(at(g, pos)); require age % 2 == 0 } else { score += count(at(g, pos + heading)) }",
            "if count(g) < 40 and cell != 'b' { spawn g at pos with age = age + 1 }",
            "for o in at(g, pos) if o.age > age { remove o; score += count(at(g, o.pos)); break }",
            "score += sum(count(at(g, o.pos + east)) for o in at(g, pos))",
            "score += first(o.age for d in orthogonal for o in at(g, pos + d) if 6 / (o.age - 4) < 0, 1)",
            "if pos + south in [o.pos for o in g] { age += 1 }",
        ];
        self.lines(&[
            &["simulate {", "simulate { edges wrap"],
            &["var score = 0"],
            &["agents g at \".a\" facing east {", "agents g at 'a' facing south {"],
            &["var age = pos.col"],
            ACTIONS,
            ACTIONS,
            ACTIONS,
            &["}"],
            &[
                "",
                "tick { for m in [m for m in g if count(at(g, m.pos)) > k] { remove m } }",
                "tick { for p in grid.positions if p.col < k for m in at(g, p) { remove m; score += 1 } }",
                "tick { { for m in [m for m in g if m.age < k] { remove m; require m.pos.row < 3 } } else wait }",
                "tick { for m in [m for m in g if m.age == k] { remove m; score += count(at(g, m.pos)); m.pos = (0, 0) } }",
            ],
            &["stop at 5 => (score, [(m.pos, m.age) for m in g]) }"],
        ])
    }

    /// Members that keep to themselves, so that only an error shows in which order they act.
    pub fn loners(&mut self) -> String {
        self.side = 6;
        const ACTIONS: &[&str] = &[
            "forward else turn right",
            "move sign(target - pos) else wait",
            "move (k, -1) else pos = grid.last",
            "age = (age + pos.row) % 7",
            "if cell == '#' { heading = -heading }",
            "while age > 2 { age -= 2 }",
            "age = [1, 2, 0, 4][age + pos.row - 2]",
        ];
        self.lines(&[
            &["simulate {", "simulate { edges wrap"],
            &["var target = (0, 0)"],
            &["agents g at \".a\" facing east {", "agents g at 'a' facing south {"],
            &["var age = pos.col"],
            ACTIONS,
            ACTIONS,
            &["}", "require age != 6 }\nstop on stuck => [(m.pos, -m.age) for m in g]"],
            &["tick { target = (time, k) }"],
            &["stop at 5 => [(m.pos, m.age) for m in g] }"],
        ])
    }

    /// A walker whose cell gives its direction, in a run that may be long enough to look for its milestones.
    pub fn arrows(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["simulate on grid_of([[\"ESWN\"[(index_of(['.', '#', 'a', 'b'], grid[r, c]) + k * r * c) % 4] for c in 0..cols - 1] for r in 0..rows - 1]) {"],
            &["edges open", "edges wrap", "edges wall"],
            &["var n = 0\ntally gain = 0\nagent a at (0, 0) { require n != 20"],
            &[
                "follow cell",
                "follow cell else pos = (rows / 2, 0)",
                "{ follow cell; require n != 2; follow grid.get(pos, 'N') } else wait",
                "move dir(cell) * (1 + n % 2)",
                "const d = dir(cell); cell = 'S'; move d else move -d",
            ],
            &["}", "n = (n + 1) % 7; gain += pos.row }", "n = (n + pos.col) % 23; gain += 1 }"],
            &["stop when not inside(a.pos) => (time, a.pos, gain)\nstop on stuck => (time, a.pos)"],
            &["stop on cycle => (cycle.start, cycle.length, gain) }", "stop at 500 => (a.pos, n, gain) }"],
        ])
    }

    /// A choice of how many steps to take.
    pub fn strides(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &[
                "search within 3 { wall '#'",
                "search within 3 { edges wrap",
                "search within 2 { edges open",
            ],
            &["var n = 0\nvar seen = [1]"],
            &["agent a at (0, 0) facing east { choose d in orthogonal"],
            &[
                "choose s in 1..k",
                "choose s in 0..3",
                "choose s in k..rows",
                "choose s in 3..k + 3",
            ],
            &["for i in 1..s {", "for i in 2..s {"],
            &[
                "move d }",
                "move d; n = (n + i) % 3 }",
                "move d else turn right; require cell != 'b' }",
                "move d; cell = 'a'; seen += [i % 2] }",
                "move d; n = 3 / (pos.col - 4) }",
                "move d; n = s }",
                "move d; if cell == 'a' { break } }",
                "either { move d } or wait }",
            ],
            &[
                "}",
                "n = (n + s) % 4 }",
                "require s != 2; cell = 'b' }",
                "either { turn left } or { seen += [s] } }",
            ],
            &["stop when a.pos == grid.last => (route(a), n, seen, grid)"],
            &["stop on exhausted => (arrival(a), time) }"],
        ])
    }

    /// Small grids that are made and dropped again and again, the bounds of positions, and short texts.
    pub fn small_pieces(&mut self) -> String {
        const STEPS: &[&str] = &[
            "g = rotated(mirrored(g))",
            "g = transposed(rotated(rotated(g))); old = rotated(g)",
            "old = g; g[0, 0] = 'b'",
            "g = g[(0, 0)..(g.rows - 1, max(g.cols - n, 0))]",
            "old = rotated(g[(n - 1, 0)..(k - 1, 1)])",
            "old = filled(g.rows, n - 1, if n == k then 'é' else 'a'); print rotated(old).size",
            "old = blank(g.cols, g.rows); old[0, 0] = g[0, 0]",
            "print sum(values(rotated(filled(n, k - 2, n)))), filled(2, n, 1, k)",
            "print count(bounds(find_all(g, 'a'))), (n, k) in bounds(find_all(g, '#'))",
            "print bounds([p * n for p in find_all(g, 'b')]), count(rectangle((n, 0), (k, 2)))",
            "for p in bounds(find_all(g, '#')) { g[p] = 'a' }",
            "print count(bounds([(0, 0), (n << 14, k << 40)]))",
            "print [row * n == \"..\" * k for row in lines(g)], drop(\".\" * 12, 9 + n) == \".\" * k",
        ];
        self.lines(&[
            &["var g, old = grid, grid\nfor n in 1..3 {"],
            STEPS,
            STEPS,
            STEPS,
            &["print g, old }"],
        ])
    }

    /// A search whose state has a list of characters.
    pub fn lettered_states(&mut self) -> String {
        self.lines(&[
            &["search within 4 {", "search within 3 { edges wrap"],
            &["var board = ['.'] * 4", "var board = [c for c in take(\"pqrstuvw\", k + 2)]"],
            &["agent a at (0, 0) { move any orthogonal"],
            &[
                "board[pos.col % 3] = cell",
                "if board[pos.row % 3] == '.' { board[pos.row % 3] = upper(cell) }",
                "board[0], board[2] = board[2], char(code(board[0]) + pos.col + 9 * k)",
                "either { board[1] = 'é' } or { board[k % 3] = board[1]; require cell != '#' }",
            ],
            &["}"],
            &[
                "stop when board[0] == 'b' => (board, route(a))",
                "stop when 'A' in board => time",
                "",
            ],
            &["stop on exhausted => reached(board) }", "stop on exhausted => reached(a.pos) }"],
        ])
    }

    /// `cells` rules whose lookups would be errors but for their guards, and some whose guards fall short.
    pub fn guarded_lookups(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["const start = painted(painted(grid, find_all('a'), '2'), find_all('b'), '7')"],
            &["simulate on start {", "simulate on start { edges wrap"],
            &[
                "cells { '1'..'9' if around('.', compass) >= digit(cell) => '.' }",
                "cells { '1'..'9' if around('.', orthogonal) > k => char(47 + digit(cell)) }",
                "cells { \".#\" => cell, _ if digit(cell) > k => '#' }",
                "cells { '.' => cell, _ if digit(cell) > k => '#' }",
                "cells { _ if (cell > '.' or pos.row == k) and digit(cell) == 2 => '7' }",
                "cells { _ if grid.get(pos + east, '.') in \"27\" and digit(grid.get(pos + east, '.')) > k => '2' }",
                "cells { '2' if digit(grid.get(pos + west, '0')) > k => '.' }",
                "cells { _ if code(cell) - 48 in 0..2 => \"#.7\"[code(cell) - 48] }",
            ],
            &["stop at 4 => grid }"],
        ])
    }

    /// A rule on characters that reads values which come back.
    pub fn rules_in_turns(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["const most = max(grid.lines[0])\nconst few = 2 / count(find_all('a'))"],
            &["simulate {", "simulate { edges wrap", "simulate { edges endless '.'"],
            &["tick { for i in 0..k { const mark = \"ab#\"[i % 3]"],
            &[
                "cells { '.' if around(mark, orthogonal) > 0 => mark }",
                "cells { _ if cell == mark and around(\"ab\", compass) > i + time % 2 => '.' }",
                "cells { 'a' | 'b' if grid.get(pos + orthogonal[i % 4], '#') == '.' => mark }",
                "cells { '#' if around('a', compass) > 2 / (i - 2) => mark }",
                "cells { '.' if around(most, orthogonal) > 0 => most; 'b' if around('.', compass) > few => mark }",
                "repeat { cells { '.' if around(mark, diagonal) > i + 1 => mark }; require grid[0, 0] == '.' }",
            ],
            &["} }\nstop at 4 => grid }"],
        ])
    }
}
