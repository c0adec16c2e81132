//! Families for searches that change a small grid.

use super::Draw;

impl Draw {
    /// Pieces that move on a board of about 64 cells, with the regions of some of its cells.
    pub fn moving_pieces(&mut self) -> String {
        self.side = 4;
        self.lines(&[
            &["const size = (8, 8)", "const size = (1, 61 + k)", "const size = (5 + k, 9)", "const size = (rows, cols)"],
            &["var board = filled(size.row, size.col, '.')"],
            &["for p in board.positions { board[p] = grid[p.row * k % rows, (p.col + p.row / 2) % cols] }"],
            &[
                "for r in regions(board, '.', orthogonal) { print count(r), r, (0, 0) in r }",
                "for r in regions(board, 'a', compass) { print sum(p.col for p in r), count(regions(board, r - {first(r)}, [(1, -2), east])) }",
                "for r in regions(board, \".#\", [(k, -1), (0, 63), (0, 0)]) { board = painted(board, r, 'b'); print r == find_all(board, 'b') }",
                "const all = find_all(board, '#'); for p in all { print p, count(all + {p + east}) }; print max(all, (0, 0))",
            ],
            &["const goal = {board.last + west, (0, k)}\nsearch on board within 3 {\nvar s = {(0, 0), board.last}"],
            &["tick { choose p in s; choose d in orthogonal; require inside(p + d); s -= {p}; s += {p + d} }"],
            &["stop when s == goal => time\nstop on exhausted => count(reached(s)) }", "stop when board.last not in s and time == 3 => s\nstop on exhausted => {} }"],
        ])
    }

    /// A small grid in the state, whose cells are read, copied, undone and given values that are new.
    pub fn numbered_boards(&mut self) -> String {
        self.side = 3;
        let [map, blank, mark, odd] = *self
            .rng
            .choice(&[
                ["grid", "'.'", "'a'", "char(65 + time + pos.col)"],
                ["grid", "'.'", "'#'", "'é'"],
                ["filled(rows, cols, k)", "k", "-1", "1000 * pos.row - 300"],
                ["painted(filled(rows, cols, 0), find_all('#'), 5)", "0", "5", "cell + 1"],
            ])
            .unwrap_or(&[""; 4]);
        const EDITS: &[&str] = &[
            "",
            "cell = MARK",
            "grid[was], cell = cell, grid[was]",
            "if cell == BLANK { cell = ODD }",
            "for q in neighbours(pos, orthogonal) { grid[q] = if grid[q] == MARK then BLANK else MARK }",
            "const old = grid; cell = MARK; require old != grid or old[0, 0] == MARK",
            "{ cell = MARK; require count(find_all(MARK)) < 3 } else { grid[0, 0] = BLANK }",
            "repeat { require cell != MARK; cell = MARK; move east }",
            "repeat { for q in grid.positions if grid.get(q + south, MARK) == BLANK { grid[q + south], grid[q] = grid[q], BLANK } }",
            "either { cell = BLANK; require walk(pos, grid) > 1 } or { cell = MARK }",
            "for _ in 1..k { choose q in neighbours(pos, [east, south]); grid[q] = MARK }",
            "other[pos] = 1 - other[pos]; grid[pos + north] = cell",
            "require marks(grid) < 4; cell = MARK",
        ];
        let text = self.lines(&[
            &["memo fn marks(g) = count(find_all(g, MARK))"],
            &["search walk(p, g) on g { wall MARK; agent w at p { move any orthogonal }; stop on exhausted => count(visited(w)) }"],
            &["QUESTION on MAP within 3 { var other = filled(rows, cols, 0)"],
            &["agent a at (0, 0) {", "agent a at any BLANK {"],
            &["move any orthogonal"],
            EDITS,
            EDITS,
            &["}"],
        ]);
        let (question, stops) = *self
            .rng
            .choice(&[
                ("search", "stop when count(find_all(MARK)) > k + 1 => \"{time} {grid}\"\nstop on exhausted => \"{reached(grid)}\""),
                ("search", "stop when grid[grid.last] == MARK => \"{route(a)} {grid}\"\nstop on exhausted => \"none\""),
                ("search", "tick { cost marks(grid) + 1 }\nstop when a.pos == grid.last => cost\nstop on exhausted => -1"),
                ("total", "stop when a.pos == grid.last => marks(grid)"),
                ("game", "tick { score marks(grid) }\nstop when a.pos == grid.last => score\nstop on stuck => score\nstop on exhausted => 0"),
            ])
            .unwrap_or(&("", ""));
        let words =
            [("QUESTION", question), ("MAP", map), ("BLANK", blank), ("MARK", mark), ("ODD", odd)];
        let whole = format!("{text}\n{stops} }}");
        words.into_iter().fold(whole, |text, (word, own)| text.replace(word, own))
    }

    /// A search that marks its path in some way, with each question that backtracking answers.
    pub fn backtracked(&mut self) -> String {
        self.side = 3;
        const MARKS: &[&str] = &[
            "require cell != 'o'; cell = 'o'",
            "require cell != 'o'; grid[was] = 'o'",
            "require pos not in seen; seen += {pos}",
            "require pos not in trail; trail.push(pos)",
            "require count(trail) < 4; trail = [pos] + trail; if k == 2 { trail.push(was) }",
            "require count(seen) < 4; seen += {pos * 1000, (k, count(seen))}; for p in seen { n += p.row % 2 }",
            "require uses.get(pos, 2) > 0; uses[pos] = uses.get(pos, 2) - 1; require n < 4; n += 1",
            "const old = grid; require cell != 'o'; cell = 'o'; require count(find_all(old, 'o')) < 4",
            "require n < 4; n += 1; for p in neighbours(pos, [east, north]) { grid[p] = if n == 3 then 'é' else 'o' }",
            "require n < 3; n += 1; grid = painted(grid, find_all('a'), '.'); cell = 'a'",
            "require count(word) < 3; word += \"{cell}\"",
            "require n < 4; n += 1; rows_seen[pos.row].push(pos.col)",
            "require pos not in seen; seen += {pos}; repeat { move east; require pos not in seen; seen += {pos} }",
        ];
        const EXTRAS: &[&str] = &[
            "",
            "",
            "",
            "if count(trail) > 1 { choose p in trail; n += p.col }",
            "if count(trail) > 2 { const p = trail.pop(); require p != (k, k) }",
            "{ seen += {(9, n)}; require cell == '.' } else { seen -= {(9, 0)} }",
            "either {} or { require cell == 'a'; grid[0, 0] = 'b' }",
            "require 6 / (count(seen) + count(trail) + n - k - 1) != 9",
            "require time < 4",
            "var own = [n]; choose m in 1..2; own.push(m); trail[0] = (sum(own), 0)",
            "choose m in 1..2; var own = {pos}; { own += {(m, m)}; require m == 1 } else {}; seen += own",
            "var own = grid; either { own[0, 0] = 'b' } or {}; grid = own",
            "n += spread(trail) % 2",
            "steps += 1; log += [pos]",
        ];
        let (question, stops) = *self
            .rng
            .choice(&[
                ("search", "stop when a.pos == grid.last => \"{time} {route(a)} STATE\"\nstop on exhausted => \"none\""),
                ("search", "stop when a.cell == 'b' and a.was.row == 1 => time\nstop when n == 3 => -time"),
                ("search", "stop on exhausted => \"{reached(n)} {reached(a.pos)} {visited(a)}\""),
                ("search", "maximise\nstop when a.pos.row == k => \"{time} STATE\"\nstop on exhausted => \"none\""),
                ("search", "maximise\ntick { cost a.pos.col - 1 }\ntick { either {} or { stop => \"{cost} STATE\" } }\nstop on exhausted => \"none\""),
                ("search", "maximise\ntick { cost 4_000_000_000_000_000_000 }\nstop when a.pos.col == k => cost\nstop on exhausted => 0"),
                ("total", "stop when a.pos.row == k => a.pos.col - n"),
                ("total", "stop when a.cell == 'a' => 4_000_000_000_000_000_000 * (1 - a.pos.col % 3)"),
                ("total", "stop when a.cell == 'b' => 10\nstop at k - 1 => a.pos.row + 1"),
                ("total", "modulo 7\nstop when a.pos.col == k => n - 5"),
            ])
            .unwrap_or(&("", ""));
        let text = self.lines(&[
            &["fn spread(ps) { var rows = set(); for p in ps { rows += {p.row} }; count(rows) }"],
            &["QUESTION {", "QUESTION {", "QUESTION within k + 1 {"],
            &["wall '#'", ""],
            &["var n = 0; var seen = {(0, 0)}; var trail = [(0, 0)]; var uses = {(0, 0): 1}"],
            &["var word = \"\"; var rows_seen = [[0]] * rows; tally steps = 0; tally log = [(0, 0)]"],
            &["agent a at (0, 0) facing east {", "agent a at any '.' facing south {"],
            &["move any orthogonal", "move any [east, south, northwest]", "either { forward } or { turn right; forward }"],
            MARKS,
            EXTRAS,
            &["}"],
        ]);
        // A tick that edits nothing makes a loop.
        let text = match question == "search" && self.rng.usize(..4) == 0 {
            true => text.replacen(
                "facing east {",
                "facing east { either { turn any [left, right] } or {",
                1,
            ),
            false => text,
        };
        let closing = if text.contains("turn any") { "}" } else { "" };
        let whole = format!("{text} {closing}\n{stops} }}").replace("QUESTION", question);
        whole.replace("STATE", "{grid} {seen} {trail} {uses} {word} {rows_seen} {steps} {log}")
    }

    /// A tiny board that a walker carries, with questions about the board alone.
    pub fn carried_boards(&mut self) -> String {
        self.side = 3;
        self.lines(&[
            &["const places = blank(2, k).positions\nfn score(b) = sum(i * code(b[p]) for i, p in enumerate(places)) % 5"],
            &["search tour(from) within 5 { var b = blank(2, k)\nagent a at from {"],
            &["", "require score(b) != 1"],
            &["move any [east, south]"],
            &[
                "b[pos % (2, k)] = cell",
                "{ b[pos % (2, k)] = cell; require score(b) < 3 } else { b[0, 0] = char(97 + pos.row) }",
                "b[pos % (2, k)] = cell; require 6 / score(b) > 1",
                "if score(b) != pos.col { b[1, 0] = cell }",
            ],
            &[
                "}\nstop on exhausted => count(reached(b)) }",
                "}\nstop when any(b[p] == 'b' and p.row == 1 for p in places) => time\nstop on exhausted => -1 }",
            ],
            &["for n in 0..1 { print tour((n % rows, 0)) }"],
        ])
    }
}
