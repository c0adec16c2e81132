//! Random scenarios in which compiled code keeps something up to date, or does without building it.

use super::Draw;

impl Draw {
    /// Questions about a whole grid that a simulation writes cell by cell.
    pub fn censuses(&mut self) -> String {
        const OF_CHARACTERS: &[&str] = &[
            "count(find_all('a'))",
            "count(find_all(\"b#\"))",
            "sum(find('z'))",
            "count(c for c in grid.values if c in \".a\")",
            "sum(p.col for p in grid.positions if grid[p] != '.' and p.row != k)",
            "(if all(grid[p] != 'b' for p in grid.positions) then 5 else 0)",
            "(if any(c == 'z' for c in grid.values) then 1 else 0)",
        ];
        const OF_NUMBERS: &[&str] = &[
            "sum(grid) % 7",
            "count(find_all(0..1))",
            "count(p for p in grid.positions if grid[p] > k)",
            "sum(if c > 2 then c else k for c in grid.values) % 5",
        ];
        const WRITES: &[&str] = &[
            "cell = ONE",
            "if time % 3 == 1 { grid[(k % rows, time % cols)] = OTHER }",
            "{ cell = OTHER; require time % 2 == 0 } else { grid[(0, 0)] = ONE }",
            "cell, grid[was] = grid[was], cell",
            "for d in [north, east] if inside(pos + d) { grid[pos + d] = cell }",
        ];
        self.side = 4;
        let (start, questions, one, other) = match self.rng.u8(..3) {
            0 => (
                "filled(rows, cols, k)",
                OF_NUMBERS,
                "time % 4",
                self.pick(&["1", "1 << 40", "(1 << 62) * (1 - time % 4 / 2 * 2)"]),
            ),
            _ => ("painted(grid, [(0, 0)], 'z')", OF_CHARACTERS, "'a'", self.pick(&["'b'", "'z'"])),
        };
        let edges = self.pick(&["", "", "edges wrap"]);
        let [first, second] = [0, 1].map(|_| self.pick(questions));
        let writes = self.lines(&[WRITES, WRITES]).replace("ONE", one).replace("OTHER", other);
        format!(
            "simulate on {start} {{\n{edges}\ntally seen = []\nagent a at (0, 0) facing east {{\n\
             forward else turn right\n{writes}\nseen += [{first}] }}\n\
             stop when {second} == 3 + k => \"{{time}} {{seen}}\"\nstop at 12 => \"{{seen}} {{grid}}\" }}"
        )
    }

    /// Items that are read and then replaced, with and without another look at their collection.
    pub fn replaced_items(&mut self) -> String {
        const CHANGES: &[&str] = &[
            "m[i % 3] = m.get(i % 3, []) + [i]",
            "m[slot(i + k)] = m.get(slot(i + k), [k]) + [i]",
            "m[i % 2] = [i] + m[i % 2]",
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

    /// A rule once a tick that changes few cells, among other writes.
    pub fn fronts(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 6, 12]).unwrap_or(&3);
        let rule = self.lines(&[&[
            "0 if around(3, orthogonal) > 0 => 3",
            "_ => max(cell, grid.get(pos + $s, 0) - k)",
            "3 => 1; 0 if grid.get(pos + west, 0) == 3 and pos.row != k => 3",
            "2 if around(3, compass) > 0 => 4 / (grid.get(pos + north, 1) - k)",
            "0 if grid.get(pos + $s, 0) == time => 1",
        ]]);
        let run = self.lines(&[
            &["simulate on grid_of([[index_of(\".#ab\", c) for c in row] for row in grid.lines]) {"],
            &["", "edges wrap"],
            &[
                "tick { RULE }",
                "tick { grid[(time % rows, k % cols)] = time % 4; RULE }",
                "tick { if time % 3 > 0 { RULE } else { grid[grid.last] = 3 } }",
                "tick { for _ in 1..k { { RULE; require time != 4 } else { grid[(0, 0)] = 3 } } }",
            ],
            &["", "stop on stable => \"{time} {grid}\"", "stop on cycle => cycle.length"],
            &["stop at 9 => grid }"],
        ]);
        run.replace("RULE", &format!("cells {{ {rule} }}"))
    }

    /// Searches among dangers whose places depend only on the time.
    pub fn timed_hazards(&mut self) -> String {
        self.side = 5;
        self.lines(&[
            &["const guards = [(p, orthogonal[(p.row + p.col) % 4]) for p in find_all(\"ab\")]"],
            &["fn beat(t) { var all = []; for p, d in guards { all.push(p + d * t) }; all }"],
            &["search within 9 {"],
            &[
                "wall at {(p + d * (time % 4)) % grid.size for p, d in guards}",
                "wall at beat(time % 3)",
                "wall when pos.col == sum(p.row * time for p, _ in guards) % 5",
                "wall at [p + d * (6 / (time - 3 - k)) for p, d in guards]",
            ],
            &["agent a at (0, 0) { either { wait } or { move any orthogonal }"],
            &["}", "cost 1 + count(p for p, _ in guards if p.row == time % 2) }"],
            &["stop when a.pos == grid.last => time\nstop on exhausted => -1 }"],
        ])
    }

    /// Functions that change what they are given, while its caller keeps it or does not.
    pub fn handed_over(&mut self) -> String {
        const FUNCTIONS: &str = "\
fn put(g, p, c) { var h = g; h[p] = c; h }
fn fill(g, p) {
  if g.get(p, '#') != '.' { return g }
  var h = g
  h[p] = 'b'
  for d in [south, east, west] { h = fill(h, p + d) }
  h
}
fn wipe(g, p) = if g.get(p, '#') != '.' then g else wipe(wipe(painted(g, [p], 'a'), p + east), p + south)
fn grow(xs, n) { if n <= 0 { return (xs, 0) }; var ys = xs; ys.push(n); const zs, m = grow(ys, n - 1); (zs, m + count(xs)) }
fn either_of(a, b, n) { if n > 1 { return a }; var c = b; c += take(a, 1); c }";
        const STEPS: &[&str] = &[
            "g = put(g, (k % rows, 0), 'a')",
            "g = fill(g, (0, k - 1))",
            "old = g; g = wipe(g, (0, 0))",
            "g = put(wipe(old, (k, 0)), g.last, g[0, 0])",
            "g = put(g, (count(find_all(g, 'a')), 0), '.')",
            "const ys, n = grow(xs, k); xs = ys + [n]",
            "const ys, n = grow(xs, 1); const zs, m = grow(ys, k); xs = zs + [n, m]",
            "const both = (xs + [1], [k]); var ys = both[0]; ys[0] = both[1][0]; xs = ys + take(both[1], 1)",
            "const a, b = (xs + [1], put(g, (0, 0), 'b')); g = put(b, g.last, 'a'); xs = either_of(a, a + [2], k)",
            "xs = either_of(xs, xs, k)",
            "const ys = xs; xs = either_of([7], xs, count(ys) % 3); xs += take(ys, 1)",
            "xs = shifted(xs, count(xs) - k)",
            "xs = [k] + take(xs, count(xs) - 1)",
            "for x in take(xs, 2) { xs = either_of(xs, xs, x) }",
            "const ys = xs + [1]; if k > 1 { var zs = ys; zs[0] = 9; xs = zs } else if rows > 2 { xs = ys }",
            "{ xs = grow(xs, 1)[0]; g = fill(g, (0, 0)); require k > 1 } else { xs = shifted(xs, 1) }",
        ];
        self.side = 4;
        let steps =
            [0, 1, 2].map(|_| format!("if rows > 0 {{ {} }}", self.lines(&[STEPS]))).join("\n");
        let (start, shown) =
            ("var g = grid\nvar old = g\nvar xs = [k, 2]", "\"{g} {old} {xs} {grid}\"");
        match self.rng.u8(..3) {
            0 => format!("{FUNCTIONS}\n{start}\nfor _ in 1..2 {{\n{steps}\n}}\nprint {shown}"),
            1 => format!(
                "{FUNCTIONS}\nsimulate {{\n{start}\ntick {{\n{steps}\n}}\nstop at 3 => {shown} }}"
            ),
            _ => format!(
                "{FUNCTIONS}\nsearch within 2 {{\n{start}\ntick {{ either {{ xs += [0] }} or {{ xs += [3] }}\n{steps}\n}}\n\
                 stop when time == 2 and 3 in xs => {shown}\nstop on exhausted => \"\" }}"
            ),
        }
    }

    /// Lists from the library that are only looked into or gone through, and values that are looked up.
    pub fn unbuilt_lists(&mut self) -> String {
        const QUESTIONS: &[&str] = &[
            "[p for p in permutations(take(grid.lines, k)) if p[0] != \"..\"]",
            "first((s for s in sequences([(1, k), (2, 2), (0, 3)], rows - 2) if sum(s).row > k), [])",
            "combinations(1..cols, i), count(permutations(1..i - 1)), sequences(take([5], i), k - 1)",
            "sum(c[0] * last(c) for c in combinations(0..cols + 1, k))",
            "(i, k) in g.positions, (i, k - 1) in rim(g), (k, i) in rectangle((1, 0), g.last - (0, k))",
            "count(ray(g, (i - 2, k), $s)), take(ray(g, (k, i), $s * k), 2), (0, 0) in ray(g, (i, i), northwest)",
            "g.lines[i], transposed(g).lines[k - 1]",
            "last(set(find_all(g, \".a\")) + {(i, i)}), min(keys(counts(g.values)))",
            "find_all(numbers, i + k), count(regions(numbers, i, orthogonal))",
            "find(numbers, i * k + 1)",
            "sum(numbers[(0, 0)..(i % 2, k - 1)]), max(g[(0, i)..g.last])",
            "[c for c in g.values if c != \".#ab\"[i]], any(x == i for x in many)",
        ];
        self.side = 4;
        let questions = [0, 1].map(|_| format!("print {}", self.lines(&[QUESTIONS]))).join("\n");
        format!(
            "const numbers = grid_of([[(r * cols + c) % (5 * k) for c in 1..cols] for r in 0..rows - 1])\n\
             const many = [x * k for x in 1..rows * cols]\nvar g = grid\n\
             for i in 0..2 {{\ng[i % rows, 0] = 'a'\n{questions}\n}}"
        )
    }
}
