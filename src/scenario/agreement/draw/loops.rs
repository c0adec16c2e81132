//! Random scenarios whose loops the compiler splits, joins or starts early.

use super::Draw;

impl Draw {
    /// Counted loops whose checks hold in every round, or fail in the first, the last or one between.
    pub fn counted_loops(&mut self) -> String {
        const BODIES: &[&str] = &[
            "total += xs[i] * t[r, i] + xs[r]",
            "total += xs[cols - i] - t[r, cols - 1 - i]",
            "xs[i + 1] = xs[i] + t[r, i]; t[r, i] = xs[i + k - 1] % 7",
            "if t[r, i] != t[0, 0] { total += xs[2 * i + r] + t[r, i - k + 2] }",
            "if i > 0 { total += t[r, i - 1] + xs[i] }; total += xs[i + k]",
            "total = max(total, (i + k) * big + r, xs[i], big * r - i)",
            "total += xs[i * i % 5] + xs[i - i] + 12 / (k + r - 4) + t[i, r]",
            "xs += [t[r, i]]; total += xs[i + 2 * k] + t[r, i]",
            "if xs[i] == k { break }; total += t[r + k - 1, i] + xs[i + 1]",
            "total += sum(t[q] for q in rectangle((0, k - 2), (r, i)) if t[q] != t[r, i])",
        ];
        self.side = 6;
        self.lines(&[
            &["var t = grid_of([[code(c) % 5 for c in row] for row in grid.lines])"],
            &["var xs = [i * k for i in 0..cols + 3]; var total = 0"],
            &["const big = pow(2, 60)", "const big = -pow(2, 59 + k % 3)"],
            &["for r in 0..rows - 1 {", "for r in k - 2..rows - 1 {"],
            &["for i in 0..cols - 1 {", "for i in k - 1..cols - 1 {", "for i in r..cols + k - 4 {"],
            BODIES,
            &["} }\nprint total, xs, t"],
        ])
    }

    /// A `repeat` over a stack or a queue that runs dry, stops changing, or goes round in a circle.
    pub fn worked_off(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["var g = grid; var todo = [(0, 0), g.last]; var n = 0\nrepeat { require todo != []"],
            &[
                "const p = last(todo); todo = take(todo, count(todo) - 1)",
                "const p = first(todo); todo = drop(todo, 1)",
                "const p = first(todo); todo = drop(todo, k - 1)",
            ],
            &[
                "g[p] = if text(k) == \"2\" then 'y' else 'x'; n = (n + int(\"{p.row}\") + find(painted(g, [p], '!'), '!').col) % 7",
                "for q in neighbours(p, compass) if g[q] != 'x' { g[q] = 'x'; todo += [q] }",
                "for q in neighbours(p, orthogonal) if g[q] == '.' { g[q] = 'x'; todo += [q]; n += 1 }",
            ],
            &[
                "",
                "if todo == [] { todo += [p] }",
                "if todo == [] { todo += [(p + (1, k)) % g.size] }",
                "require count(todo) != 2 * k + 1",
            ],
            &["}\nprint g, todo, n"],
        ])
    }

    /// A list that the next statement goes through, and that may or may not be read again.
    pub fn streams(&mut self) -> String {
        const LISTS: &[&str] = &[
            "[(q, w + grid[q]) for p, w in xs for q in neighbours(p, diagonal)]",
            "[(p + $s, w + grid.get(p, 'z')) for p, w in xs if p.col != k]",
            "[(p, w + grid[p + (0, k - 2)]) for p, w in xs]",
            "[(p, text(9 / (p.row + count(seen) - 4 * k))) for p, _ in take(xs, 9)]",
        ];
        const USES: &[&str] = &[
            "seen += counts(w for _, w in LIST)",
            "print count(p for p, w in LIST if w > \"a\" and p.row != k)",
            "print max((w, p) for p, w in LIST)",
            "const kept = {p for p, _ in LIST}; print kept",
            "print [w for _, w in LIST], k",
            "print sum(6 / (p.col - k) for p, _ in LIST)",
            "print first((w for p, w in LIST if p.row == 1), \"none\")",
        ];
        self.side = 4;
        let [list, used] = [LISTS, USES].map(|table| self.lines(&[table]));
        let text = self.lines(&[
            &["var xs = [(p, text(grid[p])) for p in grid.positions]; var seen = {\"\": 0}"],
            &[
                "for _ in 1..3 { NEXT }",
                "for n in 1..k { NEXT; print n }",
                "for n in [2, 1, 2] { NEXT }",
                "for _ in 1..k { NEXT; print count(xs) }",
                "for _ in 1..2 { for _ in 1..k { NEXT } }",
                "NEXT",
                "OTHER",
                "for _ in 1..k { OTHER }",
            ],
            &["print seen", "print seen", "print seen, xs"],
        ]);
        text.replace("NEXT", &format!("xs = {list}\n{}", used.replace("LIST", "xs")))
            .replace("OTHER", &format!("const ys = {list}\n{}", used.replace("LIST", "ys")))
    }

    /// Regions that are looked into at once, later or never, on grids that are large enough for tiles.
    pub fn each_region(&mut self) -> String {
        self.side = 7;
        let text = self.lines(&[
            &[
                "const g = grid",
                "const g = grid_of([[grid[r % rows, (c + r / 9) % cols] for c in 0..44 + k] for r in 0..46])",
            ],
            &[
                "print count(ALL), max((count(own) for own in ALL), 0)",
                "for own in ALL { print min(own), max(own), count(p for p in own if p + $s in own) }",
                "print [sum(own) for own in reversed(ALL)]",
                "print first((own for own in ALL if count(own) > k), {(0, 0)})",
                "var old = {(0, 0)}; for own in ALL { if count(own) > k { print sum(old); old = own } }",
            ],
        ]);
        let all = self.lines(&[&[
            "regions(g, '.', orthogonal)",
            "regions(g, \"#a\", compass)",
            "regions(g, '.', knight)",
            "regions(g, {(k, 40), (k + 1, 41), (9, 3 * k), (44 + k, 0)}, compass)",
        ]]);
        text.replace("ALL", &all)
    }

    /// Numbers that come back from collections, grids and calls, and then overflow or index a list.
    pub fn stored_numbers(&mut self) -> String {
        const STORES: &[&str] = &[
            "const xs = [ONE, k, TWO]",
            "var xs = [0]; for i in 1..k { xs += [last(xs) + ONE] }",
            "var xs = [0, 1]; xs[k % 2] = ONE; xs = sorted(xs + [TWO])",
            "var m = {1: ONE}; m[TWO] = k; const xs = list(keys(m)) + values(m)",
            "var g = filled(rows, cols, ONE); g[0, 0] = TWO; const xs = values(rotated(g))",
            "const xs = [b for a, b in zip([k, 0], [ONE, TWO])] + [i for i, _ in enumerate([7, 8])]",
            "const xs = [x for x in (ONE, k, TWO)]",
            "const xs = [p.row * ONE - p.col for p in find_all(\".a\")] + [TWO]",
            "fn f(n, x) = if n == 0 then x else f(n - 1, -x - ONE)\nconst xs = [f(k, TWO), f(0, 1)]",
            "const xs = [n * ONE for _, n in counts(grid.values)] + [sum(TWO for _ in 1..k)]",
            "var t = (0, [1]); t = (ONE, t[1] + [TWO]); const xs = [t[0]] + t[1]",
            "const xs = [c[0] - c[1] for c in combinations([ONE, TWO, k], 2)]",
        ];
        const NUMBERS: &[&str] = &[
            "k",
            "(-k)",
            "(k - 2)",
            "(k << 29)",
            "(k << 60)",
            "(-k << 60)",
            "(k * 7 % -5)",
            "(-7 / k)",
            "abs(2 - k)",
            "(if k == 3 then never else 1)",
            "(if k == 2 then -never else 0)",
        ];
        let text = self.lines(&[
            STORES,
            &[
                "print sum(xs), sum(x + y for x in xs for y in xs if x != y)",
                "print [x + 1 for x in xs], [1 - x for x in xs], [x * 4 for x in xs]",
                "print [x % 3 for x in xs], [x / 2 for x in xs], [x % k for x in xs]",
                "print [[5, 6, 7].get(x, 0) for x in xs], [[5, 6, 7][x] for x in xs]",
                "print set(x % 200 - 9 for x in xs + xs), [x < 0 for x in xs]",
                "var most = 0; for x in xs { most = max(most, x) + abs(x) }; print most",
            ],
        ]);
        text.replace("ONE", self.pick(NUMBERS)).replace("TWO", self.pick(NUMBERS))
    }

    /// Counts, sums and extremes of the items that pass a comparison.
    pub fn reductions(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 9]).unwrap_or(&3);
        let test = [
            self.pick(&["xs[i]", "ys[i]", "xs[i + 1]", "board[k % rows, i % cols]", "board[0, i]"]),
            self.pick(&["==", "!=", "<", "<=", ">", ">="]),
            self.pick(&["k", "bound", "xs[0]", "ys[n - 1]"]),
        ];
        let test = match self.rng.u8(..6) {
            0 => "true".to_owned(),
            1 => format!("grid[0, i] {} 'a'", test[1]),
            2 => format!("not ({} {} {})", test[2], test[1], test[0]),
            _ => test.join(" "),
        };
        let text = self.lines(&[
            &["const board = grid_of([[code(c) % 5 - 1 for c in row] for row in grid.lines])"],
            &["const xs = [board[p] for p in grid.positions]\nconst n = count(xs)"],
            &["const ys = [x * k % 7 for x in reversed(xs)]", "const ys = take([x - k for x in xs], 30)"],
            &["for bound in [0, 2, -9_223_372_036_854_775_807 - 1, 9_223_372_036_854_775_807] {"],
            &["const last = n - 1", "const last = cols - 1", "const last = n - k"],
            &[
                "print sum(ys[i] for i in 0..last if TEST)",
                "print count(i for i in k - 1..last if TEST)",
                "print max([xs[i] for i in 0..last if TEST], -9), min(ys[i] for i in 0..last if TEST)",
                "var most = -5; var seen = 0\nfor i in 0..last { if TEST { most = max(most, ys[i]); seen = k } }\nprint most, seen",
                "var a = 9; var b = 9\nfor i in 0..last { if TEST { a = min(a, xs[i]) } else { b = min(ys[i], b) } }\nprint a, b",
                "print sum(board[q] for q in rectangle((0, 0), grid.last - k + 1) if board[q] != bound)",
                "print count(x for x in xs if x < bound), max(ys), sum(xs)",
            ],
            &["}"],
        ]);
        text.replace("TEST", &test)
    }

    /// Loops that both replace and edit an object, under a guard that may undo them.
    pub fn replaced_in_loops(&mut self) -> String {
        const STEPS: &[&str] = &[
            "cells { '.' if around('a', orthogonal) > n % 2 => 'a' }",
            "grid[n % rows, n % cols] = \".#ab\"[n % 4]",
            "xs = reversed(xs)",
            "if n % 3 == k { xs = [[n]] + take(xs, 3) }",
            "xs[0] += [n % 3]; xs.push([1]); xs = take(xs, 4)",
            "const old = xs; xs = ys; ys = old",
            "xs[0] = [n % 2]; ys = xs",
            "{ xs = sorted(xs); xs[0] = [k]; require n % 2 == 0 } else { ys[0] = [2] }",
            "for _ in 1..2 { xs = sorted(xs); xs[0] = [n % 5] }",
        ];
        self.side = 4;
        let text = self.lines(&[
            &["simulate { var xs = [[1], [k]]; var ys = [[0]]\ntick { var n = 0"],
            &["", "xs[0] = [7]", "xs = reversed(xs)"],
            &["{"],
            &["for _ in 0..k + 2 {", "while n < 4 {", "repeat { require n < 5"],
            &["n += 1"],
            STEPS,
            STEPS,
            STEPS,
            &["}", "require n < 3 }"],
            &["", "require xs[0][0] % 2 == 0", "require grid[0, 0] == '.'"],
            &["} else {} }"],
            &["stop on stable => SHOWN\nstop at 4 => SHOWN }", "stop at 3 => SHOWN }"],
        ]);
        text.replace("SHOWN", "\"{time} {grid} {xs} {ys}\"")
    }
}
