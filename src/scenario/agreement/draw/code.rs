//! Random scenarios with functions, loops that jump, sub-grids and groups that grow.

use super::Draw;

impl Draw {
    /// Functions with statements, called from the top level and from runs.
    pub fn functions(&mut self) -> String {
        self.side = 5;
        self.lines(&[
        &[
            "fn f(n) = if n < 2 then n else f(n - 1) + f(n - 2)",
            "memo fn f(n) = if n < 1 then grid.rows else f(n - 1) * 2 + f(n / 2) % k",
            "memo fn f(n) = if n == 3 then f(5) else if n < 1 then 0 else f(n - 1) + 1",
            "fn f(n) = sum(far(n, d) for d in [1, k, 2, 1])\nmemo fn far(n, d) = if n < 0 then d else far(n - d, d) * 2 + n",
            "fn f(n) = ways((n, 0), k)\nmemo fn ways(p, m) = if p.row < 0 or p.col > 2 then m else ways(p + north, m) + ways(p + east, m + 1)",
            "fn f(n) = swing(n, 0)\nmemo fn swing(n, m) = if n < 2 then m else if n % 2 == 0 then swing(n + 1, m) else swing(n - 1, m)",
            "fn f(n) { var s, i = 0, 0; while i < n { i += 1; if i % 3 == k { continue }; if s > 9 { break }; s += i }; s }",
            "fn f(n) { for p in grid.positions for d in orthogonal { if grid.get(p + d, '.') == 'a' and p.col >= n { return p.row } }; -1 }",
            "fn f(n) = if n <= 0 then 0 else h(n - 1, [n])\nfn h(n, xs) { var ys = xs; ys.push(f(n)); sum(ys) + 6 / (n - k) }",
            "fn f(n) { var q = [n]; var out = 0; while count(q) > 0 { const x = q.pop_first(); out += x; if x > 1 { q.push(x / 2); q.push_first(x / 3) } }; out }",
            "fn f(n) { var s = {(n % 3, 'a'), (1, 'b'), (k, '#')}; const a, _ = s.pop_first(); s.push((n, '.')); const b, _ = s.pop(); a * 10 + b }",
            "fn f(n) { var x = n; repeat { x = x / 2; if x == k { return 7 }; if x == 3 { break } }; x }",
            "fn f(n) { var x, s = n, 0; repeat { s += 1; require x > 0; x -= 2; s += f(x / 2); require s % 5 != k }; s }",
            "fn f(n) { var p = (n, 1); var xs = [n]; { p += (1, k); require n > 0; p += (f(n - 1), 0); require p.row % 3 != 0 } else xs.push(p.col); sum(xs) + p.row }",
            "fn f(n) = walk(n, {n}, k)\nmemo fn walk(n, seen, m) = max((1 + walk(x, seen + {x}, m) for x in [n / 2, n - m] if x >= 0 and x not in seen), 0)",
            "fn f(n) { var xs = [[n]]; xs[0].push(k); { xs[0].push(1); require size(xs[0], 1) == n } else {}; size(xs[0], 0) }\nmemo fn size(l, m) = if m == 0 then count(l) else size(l, m - 1)",
            "fn f(n) { var s = {n}; s += {9}; { s += {k}; require least(s) == n } else {}; least(s) }\nmemo fn least(s) = if count(s) < 2 then min(s) else least(s - {max(s)})",
            "fn f(n) = count(spell_out(n))\nfn spell_out(n) = if n < 1 then \"\" else spell_out(n - 2) + \"{n}\"",
            "fn f(n) = apply(half, n) + apply(half, k)\nfn half(x) = 12 / (x - 3)\nfn apply(g, x) { var y = g(x); y %= 5; y }",
            "fn f(n) { var t = count(find_all('a')) + n; if t > 3 { t = find('b').col + h(n) }; t }\nfn h(n) { var t = n; for p in grid.rim if grid[p] == '#' { t += 1 }; t }",
            "fn f(n) = if n > 20 then f(n + 1) else count(sight((0, 0), east)) + max(x for x in 0..n by x % 3, 0)",
        ],
        &[
            "print [f(i) for i in 0..7], f(k)",
            "var total = 0\nfor p in find_all(\"ab\") { total += f(p.row + p.col); if total > 12 { break } }\nconst twice = 2 * total\nprint twice",
            "wall '#'\nsearch { agent a at (0, 0) { move any orthogonal; require f(pos.col) != 1 }\nstop when a.pos == grid.last => f(time)\nstop on exhausted => -1 }",
            "simulate { var n = 0; fn step(x) { var y = x + n; y %= 7; y }\ntick { n = step(f(n)) }\nstop on cycle => \"{cycle.start} {cycle.length}\" }",
            "simulate on mirrored(grid) { const marks = find_all('a'); fn near(x) { var t = f(x); t += max(marks).row + k; t }\nvar n = 0\ntick { n = near(n) % 5 }\nstop at 4 => n }",
            "simulate { cells { '.' if f(around('#', compass)) % 2 == 1 => 'a' }\nstop at 2 => grid }",
            "search far(n) { agent a at (0, 0) { move any [east, south]; cost abs(f(pos.row + n)) }\nstop when a.pos == grid.last => cost }\nprint [far(n) for n in 0..2]",
        ],
    ])
    }

    /// Jumps among the actions of a tick.
    pub fn jumps(&mut self) -> String {
        self.side = 5;
        self.lines(&[
        &["wall '#'\nsearch within 9 {\nrule go { move any orthogonal }", "wall '#'\nsimulate within 9 {\nrule go { forward else turn right }"],
        &["tally steps = 0\nvar bag = [0]\nagent a at (0, 0) facing east {"],
        &[
            "for i in 1..2 { go; steps += 1; if cell == 'b' { stop => \"{i} {pos} {time} {steps} {route(a)}\" } }",
            "{ var n = 0; while n < 2 { n += 1; go; if cell == 'a' { break } } }",
            "for i in 1..3 { if i == k { continue }; go; if pos.row == 2 { break } }",
            "go; const seen = [pos, was]; if cell == 'a' { stop => seen }; bag.push(pos.row % 2); if count(bag) > 2 { bag.pop_first() }",
            "go; { if pos.col == 2 { stop => bag }; require cell != 'a' } else steps += 1",
            "go; repeat { move south; if cell == 'a' { break }; if cell == 'b' { stop => pos } }",
        ],
        &["}"],
        &["", "tick { steps += 10; if a.pos.row == 3 { stop => steps } }", "agents g at 'a' { if pos.col == a.pos.col and time > 1 { stop => \"{pos}\" } }"],
        &["stop when a.pos == grid.last => \"{time} {steps}\"\nstop on exhausted => \"none\" }"],
    ])
    }

    /// A group that gains and loses members.
    pub fn births(&mut self) -> String {
        self.side = 5;
        let text = self.lines(&[
        &["simulate within 6 {\nedges wrap", "simulate within 6 {", "search within 3 {"],
        &["", "wall at g"],
        &["", "tick { if count(g) < 2 { spawn g at (0, 0) } }"],
        &["agents g at 'a' facing east {", "agents g at take(find_all(\".a\"), 2) facing south {"],
        &["var age = 0\nforward else turn right\nage += 1"],
        &[
            "if age == 2 and count(g) < 9 { spawn g at pos facing -heading }; if age == 3 { remove self }",
            "if cell == 'b' and count(g) < 9 { spawn g at was with age = 1; spawn g at (0, 0); remove self }",
            "if count(at(g, pos)) > 1 { remove self }; if age == k and count(g) < 9 { spawn g at grid.last }",
            "for o in g if o.pos == pos and o != self { remove o }; if count(g) < 5 { spawn g at was }; if age == 4 { stop => pos }",
        ],
        &["}"],
        &["stop when count(g) == 6 => [(m.pos, m.age) for m in g]", "stop when any(m.was.row > m.pos.row for m in g) => \"{[m.was for m in g]} {visited(g)}\""],
    ]);
        let ending = if text.starts_with("search") {
            "time"
        } else {
            "[(m.pos, m.heading) for m in g]\nstop on cycle => cycle.length"
        };
        format!("{text}\nstop on exhausted => {ending} }}")
    }

    /// Arithmetic on the cells of grids of numbers.
    pub fn formulas(&mut self) -> String {
        self.side = 7;
        let edges = self.pick(&["wall", "open", "wrap", "endless 0", "endless 3"]);
        let first = self.pick(&["code(c) % 7", "code(c) - 50", "code(c) * 400", "code(c) << 23"]);
        // With a remainder the cells keep their range, so a formula serves several ticks.
        let rule = self.term(3) + self.pick(&["", " % 3"]);
        format!(
            "const table = [3, -1, k, 0, 9]\nconst other = grid_of([[code(c) % 5 for c in line] for line in grid.lines])\n\
     simulate on grid_of([[{first} for c in line] for line in grid.lines]) {{ edges {edges}\n\
     cells {{ _ => {rule} }}\nstop at 4 => grid }}"
        )
    }

    fn term(&mut self, depth: usize) -> String {
        if depth == 0 {
            return self
                .pick(&[
                    "cell",
                    "cell",
                    "k",
                    "time",
                    "3",
                    "-2",
                    "pos.row",
                    "pos.col",
                    "grid.get(pos + west, 1)",
                    "grid.get((pos.row + 2, pos.col - 1), k)",
                    "other.get(pos + south, 2)",
                    "table[cell % 5]",
                    "grid[0, 0]",
                    "grid.cols",
                    "count(q for q in neighbours(pos, orthogonal) if grid[q] > 2)",
                    "sum(grid[q] for q in neighbours(pos, compass))",
                    "min(grid[q] for q in neighbours(pos, orthogonal))",
                    "max(grid[q] for q in neighbours(pos, [north, (2, 0)]))",
                    "max(grid[q] - k for q in neighbours(pos, compass) if grid[q] < cell, -7)",
                    "min(grid[q] for q in neighbours(pos, orthogonal) if grid[q] != 1)",
                ])
                .to_owned();
        }
        let [left, right] = [depth - 1, 0].map(|depth| self.term(depth));
        let form = self.pick(&[
            "(A + B)",
            "(A - B)",
            "(A * B)",
            "(A / k)",
            "(A % 7)",
            "(A >> 2)",
            "(A & B)",
            "(A | 5)",
            "xor(A, B)",
            "min(A, B)",
            "max(A, B)",
            "abs(A)",
            "sign(A)",
            "(-A)",
            "(if A < B then cell else B)",
            "(if A in [0, 2] or B >= 3 then 1 else 0)",
            "(if inside(pos + north) then grid[pos + north] else A)",
            "table.get(A, 4)",
        ]);
        form.replace('A', &left).replace('B', &right)
    }

    /// Sub-grids, grids of other cells, and a background that changes.
    pub fn richer_grids(&mut self) -> String {
        self.side = 6;
        self.lines(&[&[
            "const q = (min(k, grid.rows - 1), min(k, grid.cols - 1))\ngrid[(0, 0)..q] = mirrored(grid[(0, 0)..q])\nprint grid\ngrid[q..grid.last] = 'b'\nconst left_over = find_all('.')\nprint left_over",
            "simulate { tick { grid[(0, 0)..(1, 1)] = rotated(grid[(0, 0)..(1, 1)]) }\nstop on cycle => \"{cycle.length} {grid}\" }",
            "simulate { tick { grid[(0, 0)..(k - 1, 1)] = transposed(grid[(0, 0)..(1, k - 1)]) }\nstop at 3 => grid }",
            "simulate { edges wrap\ntick { grid[(k, 0)..(k, 2)] = shifted(grid[(k, 1)..(k, 3)], east) }\nstop at 5 => grid }",
            "var g = filled(grid.rows, grid.cols, (0, false))\nfor p in find_all('#') { g[p] = (p.row, true); g[p.row, 0][0] += 1 }\nprint rotated(g), max(g), g.get((k, k), (9, true)), find_all(g, (0, false))",
            "var g = filled(2, 3, [0.5])\nfor p in find_all('a') { g[p % g.size].push(real(p.col)) }\ng[(0, 0)..(0, 1)] = g[(1, 1)..(1, 2)]\nprint g, g[0, k]",
            "simulate on grid_of([[c == '#' for c in line] for line in grid.lines]) {\ncells { _ => around(true, compass) == 2 or cell and pos.row == k }\nagent a at (0, 0) { cell = not cell; move east else wait }\nstop at 7 => grid }",
            "search on filled(grid.rows, 2, 0.5) within 4 { agent a at (0, 0) { move any orthogonal; require cell < 1; cell += 0.25 }\nstop when time == 3 and sum(grid) > 2 => grid\nstop on exhausted => 0 }",
            "simulate { edges endless '.'\ncells { '.' if around('#', compass) < k => '#', '#' if around('#', orthogonal) > 2 => '.' }\nstop at 5 => \"{background(grid)} {grid} {grid[-3, -2]}\" }",
            "simulate { edges endless '.'\ncells { _ => \"#.a.#\"[(code(grid[pos + north]) + code(grid[pos + (1, k)])) % 5] }\ntick { grid = painted(grid, [(0, -2)], 'b') }\nstop at 4 => \"{background(grid)} {grid} {grid[-2, -2]}\" }",
            "grid[(1, 0)..(k, 1)] = mirrored(rotated(transposed(grid[(0, k)..(k - 1, k + 1)])))\nprint grid",
"search within 3 { agent a at (0, 0) { move any orthogonal; grid[(0, 0)..(1, 1)] = rotated(mirrored(grid[pos..pos + 1])) }\nstop when time == 3 and a.cell == '#' => grid\nstop on exhausted => 0 }",
"var near = counts(p + d for p in find_all('#') for d in compass)\nfor _ in 1..3 { var alive = {p for p, n in near if n in 2..3 or near.get(p + east, 0) == k}\nnear = counts(d + p for d in [north, (k, 2), north] for p in alive) }\nprint near",
"const steps = orthogonal(4)\nvar alive = {(p.row, p.col, k, p.col % 2) for p in find_all('#')}\nfor _ in 1..k { const near = counts(p + d for p in alive for d in steps)\nalive = {p for p, n in near if n == 1 or p in alive} }\nprint count(alive), sum(alive)",
"fn same(p, q) = grid[p] == grid[q]\nconst parts = regions(grid.positions, hexagonal, same)\nprint labels(parts), [p for p in find_all('a') by -p.col]",
            "var m = {} default 0\nvar lists = {} default []\nfor p in grid.positions { m[grid[p]] += p.row; lists[p.col % k].push(grid[p]) }\nprint m, m['?'], lists",
        ]])
    }

    /// Powers, and the functions of text that compiled code does without the library.
    pub fn powers_and_texts(&mut self) -> String {
        self.lines(&[
            &["const big = 1", "const big = 2_097_152", "const big = -3_037_000_499"],
            &["for p in grid.positions {\nconst n = p.row * 21 + p.col - k\nconst t = lines(grid)[p.row] + \"é\" * p.col"],
            &[
                "print pow(big * p.col, 2), pow(n, 0), pow(n, 1)",
                "print pow(-big - p.row, 3), pow(n, 4)",
                "print pow(2, abs(n)), pow(-1, abs(n) * 9), pow(0, p.col)",
                "print pow(-3, n), pow(big, p.col)",
                "print replace(t, \".\", \"\"), replace(t, \"a\", \"é#\"), reversed(t)",
                "print replace(t, \"\", \"-\"), replace(t, \"é\", \"\"), replace(t, take(t, k), t)",
                "print join(n..n + p.col, \" \"), join((\"{q}:{c:3}\" for q, c in enumerate(t) if c != '#'), \"é\")",
                "print join((6 / (n + i) for i in 0..2), \", \"), join([p, p * big], \"\")",
            ],
            &["}"],
        ])
    }
}
