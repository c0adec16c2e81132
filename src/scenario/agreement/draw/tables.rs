//! Families for the forms that sets, maps and grids take in compiled code.

use super::Draw;

impl Draw {
    /// A table that is large enough to keep its far keys apart.
    pub fn far_keys(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["var m = {(0, 0): 1}", "var m = {(0, -pow(9, 9)): 1, (pow(7, 9), k): 2}"],
            &["for r in 0..50 + rows { for c in 0..41 + k {"],
            &["m[(r, c)] = (m.get((r - 1, c), 0) + m.get((r, c - 1), k) + m.get((0, -pow(9, 9)), 0)) % 97"],
            &[
                "",
                "if r > 49 and c % (7 * k) == 0 { m[(r * pow(9, 6), c)] = c }",
                "if r > 48 { m[(c * 99999, r)] = m.get((c * 99999, r - 1), 0) + 1 }",
                "if r > 49 and c == k { m -= {(0, -pow(9, 9)), (r - 1, c)}; m[(-r * 7777, c)] = 3 }",
            ],
            &["}"],
            &[
                "}",
                "if r == 50 { const old = m; m[(5, pow(8, 9))] = 4; print count(old), old == m } }",
                "if r == 49 { print min(m), max(m) } }",
                "if r > 48 { { m[(-pow(9, 8), r)] = 1; m -= {(1, 1)}; require r == 50 } else { m[(0, 1)] = r } } }",
            ],
            &["print count(m), sum(n * (p.row % 5 + 1) for p, n in m), take(keys(m), 3)"],
        ])
    }

    /// A set or a map that is made in each round, in or beside the box of the one before.
    pub fn fresh_tables(&mut self) -> String {
        self.side = 8;
        self.lines(&[
            &["for n in 1..4 { const ps = [p + (n % k, n / 3) for p in grid.positions if grid[p] != 'a' or n == 2]"],
            &[
                "print counts(p / (1 + n % 2) for p in ps + take(ps, 20))",
                "var m = {}; for p in ps + ps { m[p / n] = m.get(p / n, []) + [p.col] }; const old = m; m[(0, 0)] = [n]; print m, old",
                "var s = {p for p in take(ps, 70 / n)}; const old = s; s -= {(1, 1)}; print s, count(old)",
                "var m = {(0, pow(9, 9)): 0}; for p in ps + ps { m[p * k] = m.get(p + $s, n) + 1; if p - (1, 0) in m { m -= {p - (0, k)} } }; print m",
                "print counts((p.row * 13 + i, p.col * 9 * n) for p in ps for i in 0..k + 1)",
                "var m = {}; for p in ps for i in 0..2 { m[p * (7, 11) + (i, k)] = [i] }; const old = m; m -= {(0, k)}; print m, count(old)",
                "print combinations(take([[p] for p in ps], 5), n + k - 3)",
            ],
            &["}"],
        ])
    }

    /// A map that is made again and again with keys that lie thinly and move outwards, and loops that
    /// change the table that they go through.
    pub fn spreading_keys(&mut self) -> String {
        self.lines(&[
            &["var seen = {(0, 0)}\nfor n in 1..6 { var m = {}"],
            &[
                "for i in 0..70 { m[(i * 7 % 23 - 11, i % 13 - 6) * (n + k)] = i }",
                "for i in 0..90 / (1 + n % k * 4) { m[(i + 9 * n, i * i % 61 - n * k * 20)] = n }",
                "for p in grid.positions { m[p * n] = code(grid[p]) }",
            ],
            &[
                "seen += keys(m)",
                "seen = keys(m) - seen",
                "seen -= m.keys; seen += keys(m) & {p + (0, 1) for p, _ in m}",
                "for p, x in m { m[p + (0, 1)] = x + 1; m -= {p + (1, 0)}; seen += {p} }",
                "for p in seen { seen = {p + (n, k)} + {q for q in keys(m) if q.row == p.row % 3} }",
            ],
            &["print count(m), sum(p.row * x for p, x in m), take(list(seen), 9), count(seen) }"],
        ])
    }

    /// A search that edits a grid of numbers on both sides of 32 bits, and comes back to old grids.
    pub fn large_cells(&mut self) -> String {
        self.side = 2;
        let text = self.lines(&[
            &["search within 4 {", "search {"],
            &[
                "var g = filled(rows, cols, LARGE)",
                "var g = filled(rows, cols, 0)",
                "var g = painted(filled(rows, cols, k), [grid.last], LARGE)",
            ],
            &["tick { choose p in g.positions"],
            &[
                "g[p] = LARGE - g[p]",
                "g[p] = if g[p] == LARGE then k else LARGE",
                "const old = g[p]; g[p] = LARGE; g[p] = g[(0, 0)]; g[(0, 0)] = old",
                "{ g[p] = LARGE; require p.row == 0 } else { g[(0, 0)] = k }",
                "either { g[p] = LARGE } or { g = filled(rows, cols, k) } or { g[p] = k }",
            ],
            &["}"],
            &["stop on exhausted => time }", "stop on exhausted => count(reached(g)) }"],
        ]);
        let large =
            ["5000000000", "2147483647", "2147483648", "(-2147483648)", "(-2147483649)", "9"];
        text.replace("LARGE", self.pick(&large))
    }

    /// Edits by short constants, and grids made of lists that may be empty, uneven or not ASCII.
    pub fn short_operands(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["var xs, s, m, g = [k, 2], {(0, k)}, {1: [k], 2: [7]}, grid\nfor n in 1..rows { const old = (xs, s, m, g)"],
            &[
                "xs.push(1); xs = [3, 4] + xs; m[1].push(0)",
                "xs -= [2, 3]; xs += [2, 2]; m -= {2}",
                "s += {(0, 1), (0, 2)}; s = {(1, 1)} | s; s -= {(0, 2)}",
                "g = painted(g, [(0, 0), (1, 0)], 'b'); xs -= {2}",
                "{ xs += [5]; s += {(9, 9)}; m[n] = m.get(n, []) + [8]; require n > 1 } else { s -= {(0, 1)} }",
            ],
            &[
                "print grid_of([xs, take(reversed(xs), k + 1)])",
                "print grid_of([[r * c for c in 2..cols] for r in 2..n + k])",
                "print grid_of([[char(code(g[r, c]) + 11 * k) for c in 0..cols - 1] for r in 0..n - 1])",
                "print [(i, 6 / (i - 3)) for i in k / (n - 2)..count(xs) * cols], [[i] for i in count(s)..n - k]",
                "print grid_of(reversed(g.lines) + [join([char(46 + 80 * k)] * (cols + k / 3), \"\")])",
                "print lines(grid_of([drop(line, k) for line in lines(rotated(g))]))",
                "print grid_of([[g[r, 0]] * cols for r in 0..rows - 1]) == g",
            ],
            &["print old, xs, s, m, g }"],
        ])
    }

    /// Values that depend on one character, of which some are errors.
    pub fn by_character(&mut self) -> String {
        self.side = 5;
        self.lines(&[
            &[
                "fn exits(c) = match c { '.' => orthogonal; \"ab\" => orthogonal - [compass[code(c) % 8]]; _ => [] }",
                "fn exits(c) = [d for d in compass if d.row + d.col != code(c) % 3]",
                "fn exits(c) = [(6 / (code(c) - 98) % 2, 1), south]",
                "fn exits(c) = if c == 'a' then [k * east] else [east, south]",
                "fn exits(c) = [if c == 'a' then east else if c == 'b' then south else if c == '.' then southeast else dir(c)]",
                "fn exits(c) = list({orthogonal[n % 4] for n in 0..code(c) % 5})",
            ],
            &["const letter = {'#': '#', '.': '.', 'a': 'a', 'b': 'b'}", "const letter = {'#': 'é', '.': '.', 'a': 'b', 'b': 'a'}"],
            &[
                "search { agent a at (0, 0) { choose d in exits(letter[cell]); move d }\nstop on exhausted => visited(a) }",
                "for p in grid.positions { var own = exits(letter[grid[p]]); own += [p]; print own }",
                "simulate { var kept = [north]\nagent a at (0, 0) { kept = exits(cell); kept += [pos]; move kept[0] else wait }\nstop at 9 => kept }",
            ],
        ])
    }

    /// Tables that outgrow their boxes time after time, and rays that paint as they go.
    pub fn diagonals(&mut self) -> String {
        self.lines(&[
            &["for round in 0..3 { const n = [70, 13, 90, 20][round]"],
            &[
                "const line = {(9 * i, -40 * k * i): [i] for i in 0..n}",
                "const line = {(i, i % 3, 500 * i * i): [round] * (i % 2) for i in 0..n}",
                "const line = {(i / 4, i % 4 + (if i == 60 then 1 << 40 else 0)): [k] for i in 0..n}",
            ],
            &["print line, count(p for p, _ in line if p + p in line)"],
            &["var p = (0, 0)\nvar board = grid"],
            &[
                "repeat { require inside(board, p); board[p] = 'a'; p += (round % 2, round / 2) }",
                "repeat { require board[p] != '#'; board[p] = if board[p] == 'a' then 'b' else 'a'; p = (p + (k - 1, 0)) % (rows, cols) }",
                "repeat { board[p] = board.get(p + east, 'a'); require p.col < 70; p = min(p + east, (0, cols - 1)) }",
            ],
            &["print board, p }"],
        ])
    }

    /// Tiny sets that are only asked, whose items stay in one small box or leave it.
    pub fn asked_sets(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["const scale = 1", "const scale = 40", "const scale = 1_000_000_000_000_000_000 / 9"],
            &["var n = 0\nvar kept = {(k, k)}\nfor round in 1..1 + 300 / (rows * cols) for p in grid.positions {"],
            &[
                "var s = {q * scale for q in neighbours(p, orthogonal)}",
                "var s = {(0, 0), p}",
                "var s = kept",
                "var s = {q for q in grid.positions if grid[q] == grid[p]}",
            ],
            &[
                "",
                "s += {p * scale}; s -= {(0, 0)}",
                "for i in 1..5 * k { s.push((i % 3, i * (round % 4) * scale / 20)) }",
                "{ s += {p + east}; require grid[p] == '.' } else { s -= {p} }",
            ],
            &["n = (3 * n + count(s) + count(q for q in grid.positions if q * scale in s)) % 1009"],
            &["", "kept = {q + p for q in [north, (n % 3, 0)]}; n += first(kept).col"],
            &["}\nprint n, kept"],
        ])
    }
}
