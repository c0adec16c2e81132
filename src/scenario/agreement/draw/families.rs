//! Whole random scenarios: the choice of a family, and the free-form runs.

use super::{Draw, VARIABLES};

const HEADER: &str = "input cases { line rows, cols, k; grid rows by cols of \".#ab\" }\n";

const WALLS: &[&str] =
    &["wall '#'", "wall '#'", "wall \"#b\"", "wall when cell == '#' and pos.row > 0"];
const TIMED_WALLS: &[&str] =
    &["wall '#' unless time % k == 0", "wall '#'; wall 'a' when (time + 1) % 3 == 1"];

impl Draw {
    pub fn scenario(&mut self) -> String {
        let body = match self.rng.u8(..119) {
            0..3 => self.free_form(false),
            3..7 => self.free_form(true),
            7 => self.group(),
            8 | 9 => self.automaton(),
            10 => self.two_walkers(),
            11 => self.what_if(),
            12 => self.flood(),
            13 => self.walker(),
            14 => self.team(),
            15 => self.beam(),
            16 => self.digger(),
            17 => self.best_paths(),
            18 => self.long_repeat(),
            19 => self.statements(),
            20 => self.second_grid(),
            21 | 22 => self.derived_lists(),
            23 | 24 => self.scattered(),
            25 => self.nested_tables(),
            26 => self.thinning(),
            27 => self.errands(),
            28 => self.cubes(),
            29 | 30 => self.chain_reaction(),
            31..35 => self.functions(),
            35..37 => self.jumps(),
            37..40 => self.births(),
            40..43 => self.richer_grids(),
            43..46 => self.estimated(),
            46..49 => self.dearest_or_total(),
            49 | 50 => self.game(),
            51 | 52 => self.chancy(),
            53..57 => self.formulas(),
            57..60 => self.small_searches(),
            60..64 => self.one_way(),
            64 | 65 => self.fixed_list(),
            66 => self.sifted(),
            67..71 => self.small_sets(),
            71 => self.parts(),
            72..75 => self.counted_loops(),
            75..78 => self.streams(),
            78 | 79 => self.each_region(),
            80 | 81 => self.fresh_tables(),
            82 => self.settling(),
            83 | 84 => self.small_searches(),
            85 | 86 => self.wide_sweep(),
            87 => self.far_keys(),
            90..93 => self.tiled_reaction(),
            93 | 94 => self.short_operands(),
            88 | 89 => self.large_cells(),
            95 | 96 => self.far_apart(),
            97..100 => self.fused_edits(),
            100 | 101 => self.long_lists(),
            102..105 => self.censuses(),
            105..108 => self.fronts(),
            108 | 109 => self.timed_hazards(),
            110..114 => self.handed_over(),
            114..118 => self.unbuilt_lists(),
            _ => self.priced(),
        };
        // The checker refuses agents in a scenario that never speaks of `#`.
        format!("{HEADER}const rock = '#'\n{body}\n")
    }

    pub fn lines(&mut self, tables: &[&[&str]]) -> String {
        tables
            .iter()
            .map(|table| {
                let template = self.pick(table);
                self.fill(template, 2)
            })
            .collect::<Vec<_>>()
            .join("\n")
    }

    pub fn walls(&mut self) -> &'static str {
        let is_timed = self.reads_clock && self.rng.bool();
        self.pick(if is_timed { TIMED_WALLS } else { WALLS })
    }

    fn free_form(&mut self, searches: bool) -> String {
        let declared: Vec<_> = VARIABLES.iter().filter(|_| self.rng.u8(..4) == 0).collect();
        self.variables = declared.iter().map(|(name, _)| *name).collect();
        (self.branches, self.reads_clock, self.writes_cells, self.side) =
            (searches, self.rng.u8(..3) == 0, self.rng.u8(..3) == 0, 4);
        let edges = self.pick(&["wall", "wall", "open", "wrap", "endless '.'"]);
        let is_large = edges.len() > 4
            || self.writes_cells
            || declared.len() > 1
            || self.variables.contains(&"spots");
        let bound = match (searches, is_large) {
            (true, true) => "within 3",
            (true, false) => self.pick(&["", "", "within k"]),
            (false, _) => {
                self.pick(&["within 70", if edges.len() > 4 { "within 200" } else { "" }])
            }
        };
        let mut actions: Vec<String> =
            (0..self.rng.usize(1..4)).map(|_| self.fill("$a", 3)).collect();
        let has_costs = searches && self.rng.u8(..3) == 0;
        actions.extend(searches.then(|| {
            self.lines(&[&[
                "either { forward } or { turn right }",
                "move any orthogonal",
                "either { wait } or { forward else turn left }",
            ]])
        }));
        actions.extend(has_costs.then(|| {
            self.lines(&[&[
                "cost abs($i) % 3",
                "cost 1 + code(cell) % 4",
                "cost if $b then 0.5 else 1.25",
            ]])
        }));
        actions.extend(
            (searches && self.reads_clock && !has_costs && self.rng.bool())
                .then(|| "require time <= pos.col + 3".to_owned()),
        );

        let state: String = self.variables.iter().map(|name| format!(" {{{name}}}")).collect();
        let mut result = |extras: &[&str]| {
            format!(
                "\"{}\"",
                self.pick(
                    &[
                        &[
                            "{time}",
                            "{time} {a.pos} {a.heading} STATE",
                            "{total} {trail} {visited(a)} {route(a)} {a.was} {grid} STATE",
                            "{arrival(a)}",
                            "fixed"
                        ],
                        extras
                    ]
                    .concat()
                )
                .replace("STATE", &state)
            )
        };
        let mut stops = vec![format!(
            "=> {}",
            result(if searches {
                &["{cost}", "{cost}", "{best.count} {best.ends(a)} {best.visited(a)}"]
            } else {
                &[]
            })
        )];
        let mut endings = Vec::new();
        if !searches {
            endings = vec![
                format!(
                    "stop on cycle => {}",
                    result(&[
                        "{cycle.start} {cycle.length}",
                        "{cycle.start} {cycle.length} {total}",
                        "{cycle.length}"
                    ])
                ),
                format!("stop on stuck => {}", result(&[])),
                format!("stop on stable => {}", result(&[])),
                format!("stop at 50 + k => {}", result(&[])),
            ];
            endings.retain(|ending| {
                self.rng.u8(..4) > u8::from(ending.contains("stop at"))
                    && !(self.reads_clock && ending.contains("stable"))
            });
            actions.push("require pos != (9, 9)".to_owned());
        }
        if searches || !bound.is_empty() {
            endings.push(format!(
                "stop on exhausted => {}",
                self.pick(&["-1", "\"{visited(a)}\"", "\"{arrival(a)}\""])
            ));
        }
        let condition = self.lines(&[&[
            "a.pos == grid.last",
            "grid.get(a.pos, '.') == 'b'",
            "a.pos.row + a.pos.col > k + 1",
            "a.was.row > a.pos.row",
        ]]);
        stops[0] = format!("stop when {condition} {}", stops[0]);
        stops.extend((edges == "open").then(|| "stop when a.outside => \"out {time}\"".to_owned()));
        let start = self.pick(if searches {
            &["(0, 0) facing east", "any \"ab\" facing south", "(0, 0) facing any orthogonal"]
        } else {
            &["(0, 0) facing east", "grid.last facing north"]
        });
        let declarations: Vec<&str> =
            declared.iter().map(|(_, declaration)| *declaration).collect();
        format!(
            "edges {edges}\n{}\n{} {bound} {{\n{}\ntally total = 0\ntally trail = {{(0, 0)}}\nagent a at {start} {{\n{}\n}}\n{}\n}}",
            self.walls(),
            if searches { "search" } else { "simulate" },
            declarations.join("\n"),
            actions.join("\n"),
            [stops, endings].concat().join("\n"),
        )
    }

    fn group(&mut self) -> String {
        if self.rng.bool() {
            self.side = 3;
            return self.lines(&[
                &["wall '#'\nsearch within 4 {"],
                &["agents g at set(take(find_all(\"ab\"), 3)) {", "agents g at take(find_all(\".a\"), k % 3) {"],
                &["either { wait } or { move any orthogonal }", "move any [east, south] else wait", "move any orthogonal; require all(o == self or o.pos != pos for o in g)"],
                &["}"],
                &["", "tick { for x, y in pairs(g) { require x.pos != y.pos and (x.pos, y.pos) != (y.was, x.was) } }"],
                &["stop when sum(m.pos.col for m in g) == k => time", "stop when sum(m.pos.row for m in g) > k => \"{[m.pos for m in g]} {route(g)}\""],
                &["stop on exhausted => -1 }", "stop on exhausted => \"{visited(g)}\" }"],
            ]);
        }
        self.side = 6;
        self.lines(&[
            &["wall '#'\nsimulate {", "wall '#'\nedges wrap\nsimulate {"],
            &["tally log = []"],
            &[
                "agents g at \"ab\" facing (if cell == 'a' then east else north) {",
                "agents g at list(find_all(\".a\")) facing south {",
            ],
            &["var steps in 0..2 = 0"],
            &[
                "forward else turn $t",
                "{ forward; steps = (steps + 1) % 3 } else turn left",
                "forward else { pos = $p % grid.size }",
            ],
            &[
                "for o in g if o meets self { log += [pos]; remove o, self }",
                "for o in g if o != self and o.pos == pos { log += [pos]; remove o }",
                "for o in g if o.pos == pos { o.steps = steps }; log += take([pos], 0)",
            ],
            &["if steps == 2 { turn right } }"],
            &["stop when count(g) < 2 => \"{time} {log}\"", ""],
            &["stop at 25 => \"{[(m.pos, m.heading, m.steps) for m in g]} {log}\" }"],
        ])
    }
}
