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
        ]);
        let run = run.replace("RULE", &format!("cells {{ {rule} }}"));
        // A run that reads the clock is never stable.
        let stable = if run.contains("time") { "" } else { "stop on stable => \"{time} {grid}\"" };
        let ending = self.pick(&["", stable, "stop on cycle => cycle.length"]);
        format!("{run}\n{ending}\nstop at 9 => grid }}")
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
        let start = "var g = grid\nvar old = g\nvar xs = [k, 2]";
        let shown = "\"{g} {old} {xs} {grid}\"";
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
