//! Families for lists that are short, ranked, joined, or edited in a loop while they may be shared.

use super::Draw;

impl Draw {
    /// Lists that begin short in each round, and that may grow, be kept or be handed on.
    pub fn short_lists(&mut self) -> String {
        const USES: &[&str] = &[
            "n += sum(xs)",
            "kept += [xs]",
            "old = xs",
            "xs += [n % 7]; n += count(xs)",
            "for i in 1..4 * k { xs.push(i) }",
            "if count(xs) > 1 { continue }",
            "xs = longer(xs)",
            "n += if xs == old then 1 else first(xs, 5)",
            "n += 12 / (count(xs) - 3)",
        ];
        self.lines(&[
            &["fn longer(ys) { var zs = [1, k]; for y in ys if y % 2 == 0 { zs += [y] }; zs }"],
            &["var n = 0\nvar old = [0]\nvar kept = [old]\nfor p in grid.positions {"],
            &[
                "var xs = [p.row, p.col]",
                "var xs = [q.col for q in ray(p, east) if grid[q] == '.']",
                "var xs = [d.row for d in compass if inside(p + d)]",
                "var xs = longer(old)",
            ],
            USES,
            USES,
            USES,
            &["}\nprint n, old, kept"],
        ])
    }

    /// `by`, with ties, with no items, and with keys that can be an error.
    pub fn ranked_items(&mut self) -> String {
        let items = self.pick(&[
            "p for p in grid.positions",
            "p for p in find_all('a')",
            "p + d for p in find_all('#') for d in orthogonal if inside(p + d)",
        ]);
        let key = self.pick(&[
            "p.col % k",
            "(p.col / 2, -p.row)",
            "(grid[p], p.col)",
            "6 / (p.row - k)",
            "[p.col, k]",
            "p.row * 0.5",
        ]);
        self.pick(&["print min(X)", "print max(X)", "print max(X, (9, 9))", "print [X]"])
            .replace('X', &format!("{items} by {key}"))
    }

    /// A sum of lists that is only counted, indexed or gone through.
    pub fn joined_lists(&mut self) -> String {
        const PARTS: &[&str] = &[
            "xs",
            "[k, n]",
            "[n] * (cols - k)",
            "[7] * k",
            "[6 / (p.col - k) for p in find_all('a')]",
            "drop(xs, k)",
            "list(1..rows - 2)",
        ];
        let sum = format!("({} + {})", self.pick(PARTS), self.pick(PARTS));
        self.lines(&[
            &["var n = 1\nvar xs = [p.row for p in find_all('#')]\nfor round in 1..2 {"],
            &[
                "for x in SUM { n = (3 * n + x) % 101; xs = take([n] + xs, 5) }",
                "for i, x in enumerate(reversed(SUM)) { n = (n + i * x) % 101 }",
                "n = first(SUM, -1) + count(SUM)",
                "n = SUM[k + round]",
                "if SUM != [] { n += 1 }",
                "xs = [x + 1 for x in SUM]",
                "print \"é-\" * (n - k), \"-\" * (30 * k - 40), count(SUM)",
            ],
            &["}\nprint n, xs"],
        ])
        .replace("SUM", &sum)
    }

    /// Loops that edit a grid or a list which gets another holder before them, inside them, or never.
    pub fn edited_in_loops(&mut self) -> String {
        const INSIDE: &[&str] = &[
            "g[r, c] += 1",
            "if g[r, c] > 0 { g[r, c] -= 1 }",
            "xs[c] += g[r, c] + r",
            "xs[c + k - 1] = r",
            "if c == k { old = g }",
            "if c == 1 { ys = xs }",
            "if c == k { g = old }",
            "old[r, c] = xs[c]",
        ];
        self.lines(&[
            &["var g = filled(rows, cols, k)\nvar old = g\nvar xs = [0] * cols\nvar ys = xs"],
            &["for r in 0..rows - 1 {"],
            &["", "old = g", "if r == k { ys = xs }"],
            &["for c in 0..cols - 1 {"],
            INSIDE,
            INSIDE,
            INSIDE,
            &["} }\nprint g, old, xs, ys"],
        ])
    }

    /// Named lists of a fixed length, which may or may not be needed whole.
    pub fn named_lists(&mut self) -> String {
        let list = self.pick(&[
            "[p + north, p, (k, 6 / (p.col - 3))]",
            "[p + i * east for i in 0..2]",
            "[p + d for d in orthogonal] + [p * k]",
            "[(i, 9 / (i + p.row - k)) for i in -1..1]",
            "[q for q in [p, p + south] if inside(q)]",
            "[p + (i, i) for i in 2..1]",
        ]);
        let uses = [(); 2].map(|()| {
            self.pick(&[
                "n += count(q for q in xs + [p] if inside(q))",
                "n += sum(i * q.col for i, q in enumerate(reversed(xs)))",
                "if (1, 1) in xs { n += count(xs) }",
                "n += xs[2].row",
                "n += xs[k].col",
                "for q in xs { require grid[q] != '#'; n += q.row }",
                "for q in xs for r in xs { n += manhattan(q, r) }",
                "n += far(xs)",
                "n += count(\"{xs}\")",
                "cells { '.' if pos in xs => 'a' }",
                "repeat { require n < 9; n += 1 + min(abs(q.row) for q in xs) }",
            ])
        });
        let body = format!("const xs = {list}\n{}", uses.join("\n"));
        let rules = self.pick(&[
            "simulate { var n = 0\ntick { for p in grid.positions { { @ } else { n += 1 } } }\nstop at 2 => \"{n} {grid}\" }",
            "search within 2 { var n = 0\nagent a at (0, 0) { const p = pos\n@\nchoose to in xs\nrequire inside(to)\npos = to }\nstop on exhausted => reached(n) }",
        ]);
        format!("fn far(ps) = sum(q.row * q.col for q in ps)\n{}", rules.replace('@', &body))
    }
}
