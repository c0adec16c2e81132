//! Families for what stays the same while a loop or a run goes on.

use super::Draw;

impl Draw {
    /// A search whose rules ask costly questions about one position, in calls with other arguments.
    pub fn threatened_places(&mut self) -> String {
        self.lines(&[
            &["fn near(p, n) = {grid[q] for q in rectangle(p - n, p + n) if inside(q) and grid[q] != '.'}"],
            &["fn far(p) { var n = 0; for q in find_all('a') { n += 12 / (manhattan(p, q) + k - 4) }; abs(n) }"],
            &["search trip(n) { const foes = drop(list(find_all('b')), n)"],
            &["", "wall when any(manhattan(pos, foe) < k for foe in foes)"],
            &["agent a at (0, 0) { var hurt = set(\"#\"); move any orthogonal"],
            &[
                "const fresh = near(pos, n) - hurt; cost count(fresh); hurt += fresh",
                "hurt = near(was, n); if pos.row == 1 { hurt += {'x'} }",
                "cost far(pos) + gcd(n, k); require count(near(pos, n) + hurt) < 4",
                "require count(near(pos, time % 2)) + count(near(pos, count(hurt))) < 6",
                "if n == 1 { hurt += near(pos + east, 0) }; require count(q for q in foes if q.row == pos.row) < k",
            ],
            &["}"],
            &["stop when a.pos == grid.last => (time, count(a.hurt))", "stop when count(near(a.pos, n)) == k + 1 => (time, 0)"],
            &["stop on exhausted => (-1, 0) }\nprint [trip(n) for n in 0..2]"],
        ])
    }

    /// Loops with costly parts, of which some stay the same, some do not, and some are errors.
    pub fn loop_invariants(&mut self) -> String {
        const COSTLY: &[&str] = &[
            "max(xs)",
            "sum(x * i for x in xs)",
            "count(q for q in g.positions if g[q] == g[p])",
            "count(find_all(g, '.'))",
            "sorted(xs)[i % 2]",
            "first(x for x in xs if x > i + k)",
            "count(g.lines[p.row])",
            "weigh(xs, i) + weigh(xs, k)",
            "reach((0, 0)) + (reach(p) on g)",
            "(if all(x > 0 for x in xs) and p.col > 0 then 12 / (count(set(xs)) - k) else 1)",
            "count([y for y in xs if y < max(x for x in xs if x != y)])",
            "count(seen | {p}) + count(seen & find_all(g, 'a'))",
            "(if i in xs then 1 else g[0, k].code)",
        ];
        self.side = 4;
        let text = self.lines(&[
            &["fn weigh(ys, n) { var t = 0; for y in ys { t += y * n + min(ys) }; t }"],
            &["search reach(from) { wall '#'; agent a at from { move any orthogonal }\nstop on exhausted => time }"],
            &["grid[0, 0] = '.'\nvar xs, g, seen, total = [k, 3, rows], grid, {(0, 0)}, 0"],
            &["for i in 0..k {", "var i = 0\nwhile i < min(3, max(xs)) { i += 1"],
            &[
                "for p in g.positions { total += COSTLY }",
                "for p in g.positions if COSTLY > 2 { total += 1; CHANGE }",
                "total += sum(COSTLY for p in g.positions)",
                "const ps = list(g.positions); print [p for p in ps if COSTLY > k]",
                "for p in g.positions { var own = reversed(xs); own[0] = COSTLY; total += sum(own) }",
                "for p in g.positions { { CHANGE; require COSTLY > 3 } else { total += 1 } }",
                "print first((p for p in g.positions if COSTLY > 2 * i), (9, 9))",
            ],
            &["", "CHANGE"],
            &["}\nprint total, xs, g"],
        ]);
        let changes = [
            "xs[1] += 1",
            "g[grid.last] = 'a'",
            "seen += {(i, 0)}",
            "grid[grid.last] = '#'",
            "xs = drop(xs, 1) + [i]",
        ];
        text.replace("COSTLY", self.pick(COSTLY)).replace("CHANGE", self.pick(&changes))
    }

    /// A set or a map that a run looks into and goes through, and that others hold too.
    pub fn shared_tables(&mut self) -> String {
        const TABLES: &[&str] = &[
            "near((n % rows, 0))",
            "near((0, n % cols))",
            "{p + (n, 0): p.col for p in find_all(\"ab.\")}",
            "{(0, 1): 5, (2, -1): 6, (1, 1): 7}",
            "{(0, 1): 5, (9000, 9000): 6}",
            "thinned(n)",
            "counts(p / 2 for p in grid.positions)",
        ];
        self.side = 6;
        let text = self.lines(&[
            &["search near(from) { wall '#'; agent a at from { move any orthogonal; require pos.col < 3 + k }"],
            &["stop on exhausted => arrival(a) }"],
            &["fn thinned(n) { var m = {p: n for p in rectangle((0, 0), (60, 60))}; m -= [p for p in keys(m) if p.row + p.col > n]; m }"],
            &[
                "simulate own(n) {\nconst m = TABLE\nvar t = 0",
                "search own(n) within 40 {\nconst m = TABLE\nvar t = 0",
                "simulate own(n) {\nconst m = keys(TABLE)\nvar t = 0",
            ],
            &["tick { const p = (time / 6 - 1, time % 6 - 1)"],
            &["if p in m { t += time }", "t += TABLE.get(p, 1)", "if p in m or time == 9 * k { t += TABLE[p] }"],
            &["", "if time % 7 == 0 { t += sum(1 for _ in m) }", "if time % 5 == 0 and min(m) != max(m) { t += 1 }"],
            &["}\nstop when time == 30 + k => \"{t} {m}\" }"],
            &["for n in 0..3 { print own(n), (1, 0) in TABLE }"],
        ]);
        let text = text.replace("TABLE", self.pick(TABLES));
        if self.rng.bool() {
            text
        } else {
            text.replace("=> arrival(a)", "=> {p: 1 for p in visited(a)}")
        }
    }

    /// A search that edits its collections now and then, and stops on what they hold.
    pub fn collecting(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["wall '#'"],
            &["search {", "search within 5 {", "maximise within 4 {", "total within 4 {"],
            &["var got = [(9, 9)]\nagent a at (0, 0) { move any orthogonal"],
            &[
                "if cell == 'a' { cell = '.' }",
                "if cell == 'b' and pos not in got { got += [pos] }",
                "{ cell = 'b'; require pos.col == k } else { got = take(got, 1) }",
                "if cell == 'a' { cell = 'b'; got = [pos] } else if cell == 'b' { cell = '.' }",
            ],
            &["}"],
            &[
                "stop when 'a' not in grid.values => 1",
                "stop when find_all('b') != set() and count(got) > 1 => 2",
                "stop when count(got) > k => 3\nstop when set() == find_all('a') and a.pos.row > 0 => 4",
                "stop when 6 / (count(find_all('b')) - k) > 2 => 5",
                "stop when rows == k => 6\nstop when count(find_all('.')) > cols => 7",
            ],
            &["}"],
        ])
    }

    /// Text that is cut at its ends, while others may hold it.
    pub fn cut_texts(&mut self) -> String {
        const EDITS: &[&str] = &[
            "s = drop(s, k)",
            "s = take(s, count(s) - k)",
            "s = drop(s, 2) + take(s, 1)",
            "s = s[1..count(s) - 2]",
            "s += \"{i}\" * k",
            "s += 'x'",
            "s = join(split(s, take(\".aé\", 3 - k)), \"b\")",
            "m[1] = join(split(m[1], \"{s.get(i, 'é')}\"), \"\") + \"{index_of(split(s, \"#\"), \"a\")}\"",
            "s += \"{index_of([north, east, north], (k - 2, i % 2))}\"",
            "m[i % 2] = drop(m[i % 2], k) + \"z\"",
            "{ s = drop(s, 3); s += 'y'; require i % 3 == 0 } else { s = take(s, 70) }",
            "if i % 9 == 0 { m[0] = s; seen += {s} }",
        ];
        self.side = 5;
        self.lines(&[
            &["var s = join(grid.lines) * 5", "var s = join(grid.lines) * 4 + \"é\""],
            &["var m, seen = [s + \"!\", s * 2], {s}\nfor i in 1..40 {"],
            EDITS,
            EDITS,
            &["if i % 8 == 0 { print s, count(s), s.get(1, '?'), s in seen, s == m[0] } }\nprint m"],
        ])
    }
}
