//! Random scenarios that lean on lists, sets and maps.

use super::Draw;

/// Lists of positions that the compiler does not build. `p` is a position.
const DERIVED: &[&str] = &[
    "ray(p, $s)",
    "ray(p - (k, 0), (k - 2, p.col - 1))",
    "rectangle(p, p + (k - 2, 1))",
    "reversed(ray(p, $s))",
    "take(grid.positions, k - 1)",
    "drop(reversed(rectangle((0, 0), p)), k - 2)",
    "[(i, q.col) for i, q in enumerate(drop(grid.positions, p.row))]",
    "zip(p.row..k, reversed(0..p.col))",
    "pairs(take(p.col..k + 2, 4))",
    "enumerate([p.row, k, 7])",
    "neighbours(p, orthogonal) + [p]",
];

impl Draw {
    pub fn derived_lists(&mut self) -> String {
        self.side = 5;
        let uses = self.lines(&[
            &["var total = 0; var xs = [(1, 1), (k, 0), (0, 2)]\nfor p in grid.positions {"],
            &[
                "print count(LIST), [q for q in LIST]",
                "print first((q for q in LIST if grid.get(q, '#') == 'a'), p)",
                "for i, q in enumerate(LIST) { total += i * q.row + q.col }",
                "for a, b in zip(LIST, xs) { xs[total % 3] = a - b; total += 1 }",
                "for a, b in pairs(xs) { xs = LIST + [a, b, p]; xs = take(xs, 3) }",
                "if count(LIST) > 1 or k == 0 { print LIST[1] }",
                "for q in LIST { const before = xs; xs += [q]; total += count(before) }",
                "xs = [p, p + (k, 1)] + xs; { xs = [-p] + xs; require p.col != k } else { xs = drop(xs, 1) }",
                "for q in LIST { xs = [q] + xs; if q.col == k { const old = xs; xs = [p] + xs; print old } }",
                "xs += LIST; xs = drop(xs, k); print sorted(xs)",
            ],
            &["}\nprint total, xs"],
        ]);
        let list = self.lines(&[DERIVED]);
        uses.replace("LIST", &format!("({})", list.trim()))
    }

    /// Sets and maps of positions that grow, drift and scatter, and so change their form.
    pub fn scattered(&mut self) -> String {
        const STEPS: &[&str] = &[
            "s = {p + d for p in s for d in [$s, (0, 0)] if p + $s not in s or p.col % 3 == 0}",
            "for p in take(s, 20) { s += {p * (k + 1) - (time, 3)}; m[p] = m.get(p + $s, 0) + 1 }",
            "for p in s { if p + $s in s { s -= {p} } else { s += {p + (time, -time)} } }",
            "s += {(pow(10, k + time), -time)}; s -= {min(s)}",
            "for i in 1..3 { const t = {p + (i, k) for p in s if p.col % i == 0}; m[(i, 0)] = count(t); s += t - s }",
            "s += first(regions('.', compass), {(9, 9)}); const old = s; s += {(1, time)}; m[(2, 2)] = count(old)",
            "s = {(time, k), min(s, (0, 0)) - (1, 1)} | s; s = {p + (1, 1) for p in s if p in keys(m)} + s",
            "repeat { s = if count(s) < count(m.keys) + count(values(m)) then {(count(s), 50 + time)} | s else s }",
            "m = counts(p / 2 for p in s); m[(0, 0)] = k - 2",
            "for p, n in m { m -= {p}; m[p + $s] = n * (k + 1) * 999 % 5000000000 }",
            "{ for p in s { m[p] = time; s += {p + (40, 0)} }; require count(s) % 2 == 0 } else { s -= keys(m) }",
            "m = {p: count(q for q in ray(p, $s) if q in s) for p in s if p not in m or m[p] < 2}",
        ];
        self.side = 9;
        self.lines(&[
            &["simulate { var s = find_all(\".a\") + {(0, 0)}; var m = {(1, 1): 3}\ntick {"],
            STEPS,
            STEPS,
            STEPS,
            &["}\nstop at 4 => \"{s} {m} {s == keys(m)} {count(s & find_all('.'))}\" }"],
        ])
    }

    /// Writes into lists and grids that other values may share, and that may be undone.
    pub fn nested_tables(&mut self) -> String {
        const STEPS: &[&str] = &[
            "rs[time % 3][n % 2] += time",
            "rs[0] = rs[2]; rs[2][1] = n",
            "const old = rs; rs[1][k % 3] = 5; n += old[1][0]",
            "var own = g; own[(0, 0)] += 1; n += g[(0, 0)] + own[(0, 0)]",
            "for row in rs { rs[1][0] += row[0] % 7; n += row[1] % 3 }",
            "g[(n % rows, time % cols)] += 1; n += g[grid.last]",
            "{ rs[0][0] += 1; g[(0, 0)] = n; for i in reversed(0..k) { var xs = [0] * (i + 1); xs[i] = 1; n += xs[0] }; require n % 3 == 0 } else { n += 1 }",
            "var t = [1, 2] * (k + 6); { t[0] = 9; require n % 2 == 0 } else { t[1] = 7 }; n += t[0] + t[1]",
            "g = painted(g, [(0, 0), (n % rows, k % (cols + 1))], g[grid.last] + 1); n += g[(0, 0)]",
            "repeat { g = painted(g, [p for p in g.positions if g[p] < 3 + k], g[(0, 0)] + 1); require g[(0, 0)] < 9 }",
            "{ gs[k % 2] = painted(gs[k % 2], grid.rim, n); require n % 2 == 0 } else { n += gs[0][(0, 0)] }",
            "rs = if n % 2 == 0 then rs + [rs[0]] else rs; n += count(rs)",
            "{ rs = match (n + time) % 3 { 0 => rs, 1 => [[n, 6 / k]] + rs, _ => [[1, 2]] * 3 }; require time != 2 } else { n += 1 }",
            "gs[time % 2][grid.last] = n; n += gs[0][grid.last] % 5",
        ];
        self.side = 3;
        self.lines(&[
            &["simulate {", "search within 4 {"],
            &["var n = 0; var rs = [[0, 1]] * 3; var g = filled(rows, cols, 1); var gs = [filled(rows, cols, 2)] * 2\ntick {"],
            STEPS,
            STEPS,
            STEPS,
            &["}\nstop when time == 4 => \"{n} {rs} {g} {gs}\" }"],
        ])
    }

    /// A large group that loses members.
    pub fn thinning(&mut self) -> String {
        self.side = 8;
        self.lines(&[
            &["simulate { tally gone = 0\nagents g at \".a\" { var age = 0"],
            &[
                "move $s else wait; age += 1",
                "age += pos.col; pos = (pos + $s) % grid.size",
                "age += 6 / (pos.row - k)",
                "age += pos.row; if age > 4 * k { remove self }; pos = (pos + $s) % grid.size",
                "age += 1; { if cell == 'a' { remove self }; require pos.col != time } else { age += k }",
                "const to = (pos + $s) % grid.size; if to not in [o.pos for o in g] { pos = to }",
                "if pos + $s in {o.pos for o in g if o != self} { age += 1 } else { pos = (pos + (1, 1)) % grid.size }",
            ],
            &["}\ntick {"],
            &[
                "for m in g if m.cell == 'b' or m.age % 7 == k { gone += 1; remove m }",
                "for m in g { for o in g if o meets m { remove o } }",
                "for m in g { { remove m; require m.pos.row == time } else { gone += 1 } }",
                "{ for m in g if m.pos.row == time { remove m; require m.age != k } } else { gone += 1 }",
                "for m in g if m.pos.col < time { remove m; gone += count(g) }",
            ],
            &["}\nstop at 5 => \"{gone} {[(m.pos, m.age) for m in g]}\" }"],
        ])
    }

    /// Many small searches, one after another.
    pub fn errands(&mut self) -> String {
        self.side = 7;
        self.lines(&[
            &["search go(from) { agent a at from {"],
            &[
                "move any [east, south]; require cell != '#'",
                "move any orthogonal; require cell != grid[was]",
                "var load = 0; move any compass; load = (load + code(cell)) % (k + 2)",
                "var far = 0; move any [east, south]; far += 1000003 * pos.col",
            ],
            &["}\nstop when a.cell == 'b' =>"],
            &[
                "\"{best.count} {best.ends(a)} {time}\"",
                "\"{a.pos} {best.count}\"",
                "\"{a.pos} {time}\"",
            ],
            &["stop on exhausted => \"{time}\" }\nprint [go(p) for p in grid.positions]"],
        ])
        .replace("=>\n", "=> ")
    }

    /// An automaton in three dimensions.
    pub fn cubes(&mut self) -> String {
        self.side = 4;
        self.lines(&[
            &["simulate on painted(blank(k % 3 + 1, rows, cols), [(p.row * p.col % (k % 3 + 1), p.row, p.col) for p in find_all(\"#a\")], '#') {"],
            &["", "edges wrap", "edges endless '.'"],
            &[
                "cells { '#' if around('#', compass) not in 2..3 => '.'; '.' if around('#', compass) == 3 => '#' }",
                "cells { '.' if around('#', orthogonal) == 1 => '#'; '#' => '.' }",
                "cells { _ => grid.get(pos + (1, 0, -2), '.') }",
            ],
            &["stop at 2 => find_all('#') }"],
        ])
    }

    /// Comprehensions that are added to a collection or taken from it, perhaps through a second name.
    pub fn fused_edits(&mut self) -> String {
        const EDITS: &[&str] = &[
            "seen += {p + $s for p in trail if p.row != k}",
            "seen -= {p for p in grid.positions if grid[p] == 'a' or p.col == time}",
            "seen -= [p + $s for p in seen]",
            "trail -= [p for p in seen if p.col > k]; trail += list({p % 2 for p in seen})",
            "const old = seen; seen += {p + $s for p in old}",
            "const old = trail; trail += [p * 2 % 5 for p in take(old, 3)]",
            "trail += [p for p in seen if 6 / (p.row + 2 - k) > 1]",
            "piles[time % 2] += [p.row for p in trail if p in seen]",
            "piles[k % 2] += [x + 1 for x in take(piles[0], 2)]",
            "{ seen += {(time, c) for c in 0..4 * k}; require time % 2 == 0 } else { trail += [p for p in seen by -p.col] }",
            "seen = seen + {(r, k) for r in 1..time} - {p for p in trail}",
            "trail = take(trail + [p + $s for p in trail], 9)",
            "marks += count(seen - {p for d in orthogonal for p in ray((0, k), d)}) + count(seen)",
            "marks += count(regions(seen & set(grid.positions), compass))",
        ];
        self.side = *self.rng.choice(&[4, 9]).unwrap_or(&4);
        self.lines(&[
            &["simulate {", "search within 3 {"],
            &["var seen = find_all('.')\nvar trail = [(0, 0), (1, k)]\nvar piles = [[1], [k, 2]]\nvar marks = 0\ntick {"],
            EDITS,
            EDITS,
            EDITS,
            &["}\nstop when time == 3 => \"{seen} {trail} {piles} {marks}\" }"],
        ])
    }

    /// Lists that stay the same for a case or a call, and that may be long enough to get a set.
    pub fn long_lists(&mut self) -> String {
        self.side = *self.rng.choice(&[3, 7]).unwrap_or(&3);
        self.lines(&[
            &["const spots = [p for p in grid.positions if grid[p] != '.']\nconst names = [\"{p}\" for p in spots]"],
            &["simulate walk(n, more) {", "simulate walk(n, more) on blank(rows + k, cols) {", "simulate walk(n, more) on blank(rows, n + 1) {"],
            &["const own = [(r, r % k) for r in 0..4 * k]", "const own = [(r, c) for r in 0..n for c in 0..4]", "var own = rim(grid)\ntick { own = drop(own, 1) }"],
            &["wall at spots", "wall at drop(rim(grid), 2)", "wall at more", "wall at take(reversed(rim(grid)), 13 + 2 * n)", "wall when pos + north in own"],
            &["tally hits = 0\nagent a at (0, 0) facing east {\nforward else turn right"],
            &["if pos + heading in more { hits += 1 }", "if \"{pos + south}\" in names { hits += 2 }", "hits += count(d for d in compass if (pos + d) / (time - 5 - k) in own)"],
            &["}\nstop at 7 => (a.pos, hits) }"],
            &["print [walk(n, drop(spots, n)) for n in 0..4], count(p for p in grid.positions if p + $s in spots)"],
        ])
    }
}
