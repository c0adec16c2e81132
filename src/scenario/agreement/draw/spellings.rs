//! A family for the many ways to spell one `cells` rule.

use super::Draw;

impl Draw {
    /// A count of neighbours, spelt with loops, lists, tuples and functions. Some can be errors.
    pub fn spelt_rules(&mut self) -> String {
        const COUNTS: &[&str] = &[
            "count(1 for r in p.row - 1..p.row + 1 for c in p.col - 1..p.col + 1 if (r, c) != p and grid.get((r, c), '.') == '#')",
            "count(1 for r in p.row..p.row + 1 if r < rows for c in p.col - 2..p.col if grid[r, max(c, 0)] == 'a')",
            "sum(if grid.get(q, 'a') == 'a' then 1 else 0 for q in rectangle(p - 1, p + (0, 2)))",
            "count(q for q in rectangle(p, p + 1) if grid[q] == '#')",
            "count([q for q in neighbours(p, compass) if grid[q] == '#'])",
            "{ const ns = [grid[q] for q in neighbours(p, compass)]; count(c for c in ns if c == '#') + (if 'a' in ns then count(ns) % 2 else 0) }",
            "{ const ns = [6 / (code(grid[q]) - 96 - k) for q in neighbours(p, orthogonal)]; if grid[p] == 'b' then max(sum(ns), 0) % 9 else 2 }",
            "{ var n = 0; for d in compass { if inside(p + d) and grid[p + d] == '#' { n += 1 } }; n }",
            "{ var n = k; for q in neighbours(p, orthogonal) { if grid[q] == 'a' { return n }; if grid[q] == '#' { n += 1 } else { n = n / 2 } }; 3 }",
            "{ var n = 0; for d in knight { const q = p + d; if not inside(q) { continue }; if grid[q] == 'b' { break }; n += 1 }; n }",
            "{ var n = 0; for r in p.row - 1..p.row + 1 { for c in p.col..p.col + 1 { if grid.get((r, c), '#') == '#' { n += 1 } } }; n }",
            "{ if p.col == 0 { return 2 }; const c = grid[p + west]; if c == 'a' { return int(text(grid[p])) }; 3 }",
        ];
        self.side = 6;
        let count = self.pick(COUNTS);
        let rule = self.lines(&[
            &["", "", "edges wrap", "edges endless '.'"],
            &["simulate {"],
            &[
                "cells { _ => if n(pos) == 3 or n(pos) == 2 and cell == '#' then '#' else 'a' }",
                "cells { _ => match (cell, n(pos)) { ('#', 2) | (_, 3) => '#', ('a', _) => 'b', _ => '.' } }",
                "cells { _ if pos in [(0, 0), (k, 1), grid.last] => '#', '.' if n(pos) == k => 'a' }",
                "cells { _ => (if cell == '#' then \"..##.a...\" else \"...#ab.\")[n(pos)] }",
                "repeat { cells { '.' if n(pos) > k and (pos.row, cell) != (1, '.') => '#' } }",
            ],
            &["stop at 3 => grid }"],
        ]);
        format!("fn n(p) {}{count}\n{rule}", if count.starts_with('{') { "" } else { "= " })
    }
}
