//! Random scenarios of the shapes that the compiler treats in ways of their own.

use super::Draw;

impl Draw {
    /// A group whose members choose without regard to each other.
    pub fn team(&mut self) -> String {
        self.side = 4;
        self.lines(&[
        &["wall '#'\nsearch {", "wall '#'\nsearch within k {"],
        &["agents g at set(take(find_all(\"ab\"), 3)) {", "agents g at take(find_all(\".a\"), 2) {"],
        &[
            "either { wait } or { move any orthogonal }",
            "move any [east, south] else wait",
            "var lit = false; move any orthogonal; if cell == 'a' { lit = not lit }",
            "move any diagonal; require cell != 'b'",
        ],
        &["}"],
        &[
            "",
            "tick { for x, y in pairs(g) { require x.pos != y.pos and (x.pos != y.was or y.pos != x.was) } }",
            "tick { for x in g { require x.was.col <= x.pos.col }; require g[0].pos != grid.last }",
        ],
        &["stop when all(m.pos.col == 2 for m in g) => time", "stop when all(m.cell == 'b' for m in g) => time"],
        &["stop on exhausted => time }"],
    ])
    }

    /// A search that is only asked which cells it reaches.
    pub fn beam(&mut self) -> String {
        self.side = *self.rng.choice(&[5, 12, 70]).unwrap_or(&5);
        self.lines(&[
        &["search {", "edges wrap\nsearch {", "wall '#'\nsearch {"],
        &["agent a at (0, 0) facing east {", "agent a at any 'a' facing south {"],
        &[
            "if cell == 'a' { turn any [left, right] }; if cell == 'b' { turn $t }; forward",
            "var n = 0; either { forward; n = (n + 1) % 5 } or { require n > 2; turn right }",
            "var got = {'#'}; move any orthogonal; if pos.row == 1 { got += {cell} }; require count(got) < 3",
        ],
        &["}\nstop on exhausted => \"{visited(a)}\" }"],
    ])
    }

    /// A search that writes cells, and sometimes takes a write back.
    pub fn digger(&mut self) -> String {
        self.side = 5;
        self.lines(&[
        &["search within 4 { agent a at (0, 0) { choose d in orthogonal"],
        &[
            "move d; repeat { require cell == '.'; move d }; cell = '.'",
            "{ cell = 'a'; move d; require cell != '#' } else { cell = 'b' }",
            "move d; cell = if cell == 'a' then '.' else 'a'; if cell == 'a' { grid[(0, 0)] = '#'; cell = 'b' }",
            "repeat { cell = 'b'; move d; require cell != '#' }",
        ],
        &["}"],
        &["stop when a.pos == grid.last => \"{time} {grid}\"", "stop when a.pos.row > 1 => best.count"],
        &["stop on exhausted => -1 }", "stop on exhausted => count(reached(grid)) }"],
    ])
    }

    pub fn best_paths(&mut self) -> String {
        self.side = 8;
        self.lines(&[
        &["wall '#'\nsearch spread { agent f at any 'b' { move any orthogonal }\nstop on exhausted => arrival(f) }"],
        &["search {", "search { edges open", "search { edges open\nwall when time > k + spread.get(pos, never)"],
        &["agent a at (0, 0) facing east {", "agent a at any 'a' facing any [east, south] {"],
        &[
            "move any orthogonal",
            "move any [east, east, south]; require spread.get(pos, 9) != 1",
            "either { forward; cost 1 } or { turn any [left, right]; cost 3 }",
            "move any compass; cost spread.get(pos, 0) % 3",
        ],
        &["}"],
        &["stop when a.pos.row + a.pos.col > k + 2 =>"],
        &["\"{best.count} {best.ends(a)}\"", "\"{cost} {best.visited(a)}\"", "\"{best.count} {route(a)}\"", "time"],
        &["stop on exhausted => -1 }"],
    ]).replace("=>\n", "=> ")
    }

    /// A `repeat` that is long enough to be watched, and writes in place what the watch has saved.
    pub fn long_repeat(&mut self) -> String {
        self.side = 4;
        self.lines(&[
        &["simulate { var n = 0; var marks = [0] * 12\ntick { n = 0; repeat { require n < 2100"],
        &["n += 1", "n = (n + 1) % 1500"],
        &["grid[(n % rows, n % cols)] = \".#ab\"[n / 7 % 4]", "marks[n % 12] = n / 100", "marks[n % 12] = (marks[n % 12] + 1) % 5"],
        &["} }\nstop at 2 => \"{grid} {marks}\" }"],
    ])
    }

    /// Loops outside any run.
    pub fn statements(&mut self) -> String {
        const STEPS: &[&str] = &[
            "total += count(q for q in neighbours(p, compass) if grid[q] == 'a')",
            "for q in neighbours(p + east, orthogonal) { table[q] += table[p] % 7; seen += {q} }",
            "knots[total % 3] += sign(p - knots[0]); total += 1",
            "if all(grid[q] != '#' for q in neighbours(p, diagonal)) { print p, total }",
            "repeat { require total % 5 != 0; total += k % 4 + 5 * (table[p] % 2) + 1; table[p] += 1; require total < 90 }",
            "{ table = transposed(transposed(table)); table[p] = 3; require grid[p] == '.' } else { total += table[p] }",
            "var own = knots; own[1] = p; if grid[p] == 'b' { knots = own }",
            "total += sum(table[r] for q in [p, grid.last] for r in neighbours(q, knight)) % 9",
            "total += 12 / (p.col - k)",
        ];
        self.side = 5;
        self.lines(&[
        &["var total = 0; var table = filled(rows, cols, 1); var seen = {(0, 0)}; var knots = [(0, 0)] * 3"],
        &["for p in grid.positions {", "for i in 1..2 for p in find_all(\"a.\") {"],
        STEPS,
        STEPS,
        &["}\nprint total, table, seen, knots"],
    ])
    }

    /// A run with a grid in a variable, whose changes are sometimes undone.
    /// A search whose state has a list that keeps its length.
    pub fn fixed_list(&mut self) -> String {
        self.lines(&[
            &["search within 5 {"],
            &[
                "var xs = [0, k, -1]",
                "var xs = [1] * rows",
                "var xs = [n for n in 1..5 * k]",
                "var xs = [k] * (cols - 1)",
            ],
            &["var ps = [(0, 0), (k, 1)]"],
            &["tick { choose i in 0..2", "tick { choose i in 0..1; ps[i] += (i, -1)"],
            &[
                "xs[i] += 1",
                "xs = [xs[2], xs[0] + i, xs[1]]",
                "xs = match i { 0 => [xs[1], 6 / (xs[0] - 2), k]; 1 => xs; 2 => [1, 2, 3] }",
                "{ xs = if i == k then [xs[i], i] else [1, xs[0]]; require xs[0] != 0 } else { xs[0] += 2 }",
                "xs = if i == 1 then [k] else [xs[0], i]",
                "require i < count(xs); xs[i] -= 40 * k",
                "require i + 1 < count(xs); xs[i], xs[i + 1] = xs[i + 1], xs[i] + 1",
                "require i < count(xs); { xs[i] = 2; require sum(xs) % 2 == 0 } else { xs[0] += i }",
                "require i < count(xs); repeat { require xs[i] < 3; xs[i] += 2 }",
                "require i < count(xs); xs[i] = count(sorted(xs + [i])) - ps[i % 2].row",
            ],
            &["}"],
            &[
                "stop when sum(xs) % 7 == 6 => \"{time} {xs}\"",
                "stop when 3 in xs => xs",
                "stop when xs == [1, k, 0] => time",
            ],
            &["stop on exhausted => count(reached(xs)) }", "stop on exhausted => -1 }"],
        ])
    }

    /// Comprehensions over short constant lists, one inside another.
    pub fn sifted(&mut self) -> String {
        self.lines(&[
            &[
                "fn near(p) = [q for q in neighbours(p, orthogonal) if grid[q] != '#']",
                "fn near(p) = [q - p for q in neighbours(p, compass) if q.row != k if grid[q] == '.']",
                "fn near(p) = [(6 / (q.row - 2 * k), q.col) for q in neighbours(p, knight)]",
                "fn near(p) = [(p.row, (p.col + 1) % cols), (6 / (p.row - k), 0)] + neighbours(p, [north, south])",
                "fn near(p) = neighbours(p, diagonal) + [p] + [q for q in [p * k, p + east] if grid[q] != '#']",
                "fn near(p) = [p + d for d in [north, east] if grid[p + d] == '.']",
            ],
            &[
                "for p in grid.positions { print count(near(p)) }",
                "for p in grid.positions { print sum(9 / (q.col - 3) for q in near(p)) }",
                "for p in grid.positions { print [q for q in near(p) if q.row > 0] }",
                "for p in grid.positions for q in near(p) { grid[p] = '#'; print q }",
            ],
        ])
    }

    pub fn second_grid(&mut self) -> String {
        self.side = 4;
        self.lines(&[
        &["simulate within 9 {", "search within 3 {"],
        &["var wear = filled(rows, cols, 0)\nagent a at (0, 0) facing east {"],
        &[
            "{ wear = painted(wear, [pos], 5); forward } else { turn right; wear[pos] += wear[(0, 0)] + 1 }",
            "for p in wear.positions { wear = filled(1, 1, wear[p] + 1) }",
"{ wear[pos] += 1; forward; require wear[pos] < 2 } else { turn right }",
            "for q in neighbours(pos, orthogonal) { wear[q] += 1; pos = q }",
        ],
        &["}\nstop when wear[a.pos] > k => \"{time} {wear}\"\nstop on exhausted => -1 }"],
    ])
    }

    /// Sets in a search's state that are masks, or that stop being masks.
    pub fn small_sets(&mut self) -> String {
        self.side = 3;
        let rules = self.lines(&[&[
            "var s = {grid[0, 0]}\nagent a at (0, 0) { move any orthogonal; require cell not in s or cell == '.'; s += {cell} }",
            "var s = set(grid.positions)\nagent a at (0, 0) { choose p in s if manhattan(p, pos) <= k; pos = p; s -= {p} }",
            "var s = {(0, 0)}\nagent a at (0, 0) { move any compass; if pos in s { s -= {pos} } else { s += {pos, was * 1000} } }",
            "var s = set(1..20 * k)\nagent a at (0, 0) { move any [east, south]; s.push(70 + pos.col); s -= {pos.row, 5} }",
            "var s = {0}\nagent a at (0, 0) { move any [east, south]; for n in 1..15 * k { s += {n * (pos.row + 1)} } }",
            "var s = find_all('a') + {grid.last}\nagent a at (0, 0) { choose p in s; choose d in [east, north]; require p + d not in s and (inside(p + d) or k == 3); s = s - {p} + {p + d}; if inside(p) { pos = p } }",
            "var s = {(0, 0), (k, 1)}\nvar t = {(0, 1)}\nagent a at (0, 0) { move any orthogonal; require s != t and {(0, 1)} != s; choose p in s; s -= {p}; if cell != '#' { s += {pos} }; t += {was} }",
            "var s = {1, 2, 3, k}\nagent a at (0, 0) { move any orthogonal; repeat { require count(s) > 3 - pos.row; choose n in s; s -= {n} } }",
            "var s = {-1, 4, k}\nagent a at (0, 0) { move any orthogonal; { s -= {min(s, 0)}; require sum(s) > pos.col } else { wait } }",
            "agent a at any \"a.\" { var own = {pos}; move any orthogonal; require pos not in own; own += {pos} }\nvar s = {1}\ntick { repeat { s += {count(s) % 3 + 6 / (4 - k)} } }",
        ]]);
        let question = self.pick(&[
            "search within 4 { @\nstop when a.cell == 'b' and count(s) % 2 == 0 => \"{time} {s} {route(a)}\"\nstop on exhausted => count(reached(s))",
            "search within 4 { @\ntick { cost 1 + count(s) % 3 }\nstop when a.pos == grid.last => cost\nstop on exhausted => -1",
            "total within 4 { @\nstop when a.cell == 'a' => count(s)",
            "game within 4 { @\ntick { score count(s) }\nstop when a.cell == 'b' => \"{score} {s}\"\nstop on stuck => score\nstop on exhausted => 0",
        ]);
        question.replace('@', &rules) + " }"
    }

    /// Many lists of integers in order.
    pub fn sorted_lists(&mut self) -> String {
        self.lines(&[
            &["const scale = 1", "const scale = -1_000_000_007", "const scale = 1_500_000_000_000_000_000"],
            &["const all = [[scale * ((n * k + code(grid[0, i % cols])) / (i + 1) % 11 - 5) for i in 1..n % 23] for n in 0..99]"],
            &["print sorted(all)", "print set(all), counts(all)[[]]"],
        ])
    }

    /// Rectangles that are read where they lie, and some that are not on the grid.
    pub fn parts(&mut self) -> String {
        self.lines(&[
            &["const old = grid\nvar new = filled(rows, cols, 'x')\nvar ns = filled(rows, cols, k)"],
            &["const p, q = (0, k - 1), grid.last", "const p, q = (k - 2, 0), (rows - 1, cols / 2)"],
            &[
                "new[p..q] = old[p..q]",
                "new[(0, 0)..q - p] = grid[p..q]",
                "new[p..q] = old[(0, 0)..q]",
                "ns[q] = 7; var ms = ns; ms[(0, 0)..q - p] += ns[p..q]; print ms",
                "ns[grid.last] = 7; print sum(ns[p..q]), max(old[p..q]), grid[p..q].values",
            ],
            &["print new"],
        ])
    }
}
