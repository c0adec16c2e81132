//! Random scenarios that go along rows: of nested lists, of chosen cells, of a grid, and of padded text.

use super::Draw;

impl Draw {
    /// Loops over nested lists whose rows are shared, missing, empty, replaced or put back.
    pub fn nested_rows(&mut self) -> String {
        const BODIES: &[&str] = &[
            "t[i][j] = t[i - 1][j] + t[i][j - k + 2] + 1",
            "if i > 0 { t[i][j] += t[i - 1].get(j + 1, 7) }",
            "t[j % rows][j] = t[i][j] + t[0][j] + 1",
            "u[i][k - 1][j] = (u[i][0][j] + t[i][j] + count(u[0][1])) % 11",
            "total += sum(t[i][n] * u[0][i % 3][n] for n in 0..j) + 12 / (j + k - 5)",
            "t[i][j] = j; kept = t",
            "t[i][j] += match verb { \"turn up 1\" => 1; \"turn up 2\" => j; _ => 0 }",
            "t[i][j] += 1; kept[0] = t[i]",
            "t[i][j] += 2; if j == k { t[0] = t[i] }",
            "t[i][j] += 1; t[i] += [j]",
            "{ t[i][j] += 5; require j != k } else { total += t[i][0] }",
            "for x in t[i] { t[i][0] += x; total += x }",
            "t[i][j] = if j < 2 then t[pow(2, 61) * k - i][j] else t[6 / (k - 2)][j] + 1",
            "if j > 9 { t[rows + i][j] = 1 }; total += kept[i][j]",
            "t[i][j] = doubled(t[i][j] + 1) + head(t, i); require total < 40",
        ];
        self.side = 4;
        let text = self.lines(&[
            &["fn doubled(n) { var m = n; m *= 2; m }\nfn head(xs, n) { const row = xs[n]; row[0] }"],
            &["simulate {"],
            &[
                "var t = [[0] * cols] * rows",
                "var t = [[0] * (cols + 40 * k)] * rows",
                "var t = [[code(c) % 5 for c in row] for row in grid.lines] + [[]]",
                "var t = [[k] * (cols + 1 - r % 2) for r in 0..rows]",
            ],
            &["var u = [[[1] * cols] * 3] * rows; var kept = t; var total = 0; const verb = \"turn up {k}\""],
            &["tick { LOOPS; require total < 900 }", "tick { { LOOPS; require time != k } else { require total < 900 } }"],
            &["stop at 3 => \"{t} {u} {kept} {total}\"\nstop on stuck => \"{t} {u} {kept}\" }"],
        ]);
        let loops = self.lines(&[
            &["for i in 0..rows - 1 {", "for i in 1..rows - 1 {", "for i in k - 1..rows {"],
            &["for j in 0..cols - 1 {", "for j in k - 1..cols - 1 {", "for j in [0, cols - 1] {"],
            BODIES,
            &["", "", "total += t[i][0]", "kept[i][j] += t[i][j]"],
            &["} }"],
        ]);
        text.replace("LOOPS", &loops)
    }

    /// Counts the regions of each choice of cells, on grids either side of 64 cells.
    pub fn chosen_cells(&mut self) -> String {
        self.side = 10;
        self.lines(&[
            &[
                "const spots = take(list(find_all(\".a\")), 5) + [grid.last]",
                "const spots = take(rim(grid), 4) + [(k - 2, 0)]",
            ],
            &[
                "var kept = []\nfor some in combinations(spots, k) {",
                "var kept = []\nfor some in sequences(take(spots, 3), 2) {",
            ],
            &[
                "print count(regions(set(some), orthogonal)), count(regions('.', compass))",
                "print count(regions(set(some) + find_all('#'), [$s, (k - 2, 3)]))",
                "print count(regions(painted(grid, some, '#'), \"#b\", knight))",
            ],
            &[
                "",
                "if some[0].col == 1 { kept += [some] }",
                "var more = some; more[0] = (0, 0); print more",
            ],
            &["}\nprint kept"],
        ])
    }

    /// Totals along rays, printed in columns.
    pub fn padded_rays(&mut self) -> String {
        self.side = 6;
        self.lines(&[
            &["const t = grid_of([[code(c) % 7 - 3 for c in row] for row in grid.lines])"],
            &["for p in grid.positions for d in [$s, (k - 1, 1 - k)] {"],
            &[
                "const n = sum(t[q] for q in ray(p, d) if t[q] < t[p])",
                "const n = max(t[q + (0, k / 4)] for q in ray(p - 2 * d, d), -never)",
                "const n = count(q for e in orthogonal for q in ray(p, e) if inside(q + d))",
            ],
            &[
                "print \"{n:3}|{n:04}|{n:<3}|{n:1}|{n:6.1}\"",
                "print \"{grid[p]:2}|{text(n) + \"é\":<5}|{text(n):05}|{'é':03}|{p:9}\"",
            ],
            &["}"],
        ])
    }
}
