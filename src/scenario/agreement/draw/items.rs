//! Random scenarios that look up, find or replace single items and cells.

use super::Draw;

impl Draw {
    /// Items that are read and then replaced, with and without another look at their collection.
    pub fn replaced_items(&mut self) -> String {
        const CHANGES: &[&str] = &[
            "m[i % 3] = m.get(i % 3, []) + [i]",
            "m[slot(i + k)] = m.get(slot(i + k), [k]) + [i]",
            "m[i % 2] = [i] + m[i % 2]",
            "m += {i % 3: m.get(i % 3, []) + [6 / (i - 2 * k)]}",
            "m[i % 4] = if i % 4 in m then m[i % 4] + [i] else [i]",
            "m[0] = longer(m[0], 6 / (i - 2 * k - 1))",
            "m[1] = twice(m[1], count(m[1]))",
            "m[i % 2] = m[1 - i % 2] + m[i % 2]",
            "{ const old = m.get(i % 3, []); m[i % 3] = old + [i]; t = (old, t[1]) }",
            "{ var own = m[k % 2]; own += [i]; m[k % 2] = own }",
            "{ var own = m[0]; own += [count(m[0])]; m[0] = own }",
            "{ var j = 0; const own = m[j]; j = i % 2; m[j] = own + [j] }",
            "{ const kept = m; m[0] = longer(m[0], i); t = (kept[0], i) }",
            "for key, own in m { m[key] = [count(own)] + m[key] }",
            "rows[i % 2] = longer(rows[i % 2], i)",
            "rows[i - k] = [i] + rows[i - k]",
            "{ const last = rows[1]; if i % 2 == 0 { rows[1] = last + [i] } }",
            "t = (t[0] + [i], t[1] + 1)",
            "t = (sorted([t[1]] + t[0]), count(t[0]))",
            "both[0] = (both[0][0] + 1, both[0][1] + [i])",
            "{ const c, xs = both[0]; both[0] = (c + 1, [c] + xs) }",
            "rows = reversed(rows)",
            "rows[1] = twice(rows[1], i) + twice([i] + rows[0], k)",
            "rows = [[count(rows)]] + take(rows, count(rows) - 1)",
            "t = ([first(t[0], 0)] + take(t[0], count(t[0]) - 1), sum(drop(t[0], count(t[0]) - 2)))",
            "{ var own = [i] + rows[0]; own = [own[1]] + (if i > k then own else drop(own, count(own) / 2)); rows[0] = own }",
            "{ const own = rows[0] + [i]; const all = sum(own[1..count(own) - k]); rows[0] = [all] }",
        ];
        const BEGIN: &str = "var m = {0: [1], 1: [2]}\nvar rows = [[3], [4]] * 3\nvar t = ([5], 0)\nvar both = {0: (0, [6])}";
        self.side = 2;
        let changes = self.lines(&[CHANGES, CHANGES, CHANGES]);
        let frame = self.lines(&[
            &["fn slot(x) = x * x % 3\nfn twice(xs, x) = xs + [x, x]\nfn longer(xs, x) { var ys = xs; ys += [x]; ys }"],
            &[
                "BEGIN\nfor i in 1..4 { CHANGES }\nprint SHOWN",
                "simulate { BEGIN\ntick { const i = time\nCHANGES }\nstop when time == 4 => SHOWN }",
                "simulate { BEGIN\ntick { const i = time\n{ CHANGES\nrequire i != k } else { t = ([], 0) } }\nstop at 4 => SHOWN }",
                "fn all() { BEGIN\nfor i in 1..4 { CHANGES }\nSHOWN }\nprint all()",
            ],
        ]);
        frame
            .replace("BEGIN", BEGIN)
            .replace("CHANGES", &changes)
            .replace("SHOWN", "\"{m} {rows} {t} {both}\"")
    }

    /// Tables that are looked into by the time.
    pub fn timetable(&mut self) -> String {
        self.side = 4;
        self.lines(&[
            &[
                "const due = {i * i * k: i for i in 1..4}",
                "const due = {i * 7 + k: i for i in -2..20} + {1 << 62: 0}",
                "const due = {i + k: i for i in 0..30}",
                "const due = {p.row * 5 + p.col: 1 for p in find_all('a')}",
                "const due = {3: 1, 4: 2, 40: 3}",
            ],
            &[
                "simulate {\nvar own = due\nvar total = 0\ntick {",
                "search within 30 {\nvar own = due\nvar total = 0\ntick {",
            ],
            &[
                "total = (total * 3 + due.get(time, 0)) % 101",
                "if time - 2 in due { total = (total + time) % 11 }",
                "if time + 1 in {key + k for key, _ in due} { total += due[time + 1 - k] }",
                "own[time + 2] = 1; total += own.get(time, 5)",
                "total += if time % 9 == 0 then due[time] else due.get(time + k, 1)",
            ],
            &["}\nstop when time == 25 + k => \"{total}\" }"],
        ])
    }

    /// An `if` that only sets a cell, whose position or value may be an error where it is not taken.
    pub fn guarded_stores(&mut self) -> String {
        const STORES: &[&str] = &[
            "if g[p] > 0 { g[p] -= 1 }",
            "if g.get(p + $s, 0) > k { g[p + east] = 7 }",
            "if g[p] != 1 { g[p] = 12 / (g[p] - 1) }",
            "if g[p] < k { g[p] = g[p] * (1 << 62) }",
            "if grid[p] == 'a' { marks[p] = 'z' }",
            "if g[p] == 2 { marks[p] = 'é' }",
            "if g[p] == k { g[(p.row, 2 * p.col)] = old[p] }",
        ];
        self.side = 4;
        let stores = self.lines(&[STORES, STORES]);
        let frame = self.lines(&[&[
            "BEGIN\nfor _ in 1..2 { const old = g\nLOOP\nprint old }\nprint g, marks",
            "simulate { BEGIN\ntick { const old = g\nLOOP }\nstop when sum(g) % 5 == k => \"{time}\"\nstop at 3 => \"{g} {marks}\" }",
            "search within 3 { BEGIN\ntick { const old = g\nchoose p in grid.positions\nSTORES }\n\
             stop when sum(g) % 7 == k => \"{g}\"\nstop on exhausted => \"none\" }",
        ]]);
        let begin = "var marks = grid\nvar g = grid_of([[index_of(\".#ab\", c) for c in row] for row in lines(grid)])";
        let frame = frame.replace("LOOP", "for p in grid.positions { STORES }");
        frame.replace("BEGIN", begin).replace("STORES", &stores)
    }

    /// `sight`, which is a slice of a ray.
    pub fn lines_of_sight(&mut self) -> String {
        self.side = 6;
        let walls = self.walls();
        self.lines(&[
            &[walls],
            &["for p in grid.positions for d in [$s, (k - 1, 1 - k)] {"],
            &[
                "print sight(p, d)",
                "print count(sight(p, d)), sum(q.col for q in sight(p - d, d))",
                "for q in sight(p, d) { print q, drop(ray(q, d), k) }",
                "print grid.last in sight(p, d), last([p] + sight(p, d))",
            ],
            &["}"],
        ])
    }

    /// `find_all` in grids that change, and loops that go through a large set again.
    pub fn found_cells(&mut self) -> String {
        self.side = 9;
        let (grid, cell) = match self.rng.bool() {
            true => ("grid", self.pick(&["'a'", "'.'", "'é'"])),
            false => {
                ("painted(filled(7 * rows, 7 * cols, 1), find_all('#'), k)", self.pick(&["1", "k"]))
            }
        };
        let body = self.lines(&[
            &["var g = GRID\nfor round in 0..2 {\nvar found = find_all(g, CELL)"],
            &["print count(find_all(g, CELL)), sum(p.row * p.col for p in found), sum(p.col for p in found)"],
            &["found += {(round, -1)}", "found -= {min(found, (0, 0))}; found += {(1, 1)}", ""],
            &["print sum(p.row - p.col for p in found), max(found, (0, 0)), (k, round - 1) in find_all(g, CELL)\ng[(0, 0)] = CELL }"],
        ]);
        body.replace("GRID", grid).replace("CELL", cell)
    }
}
