//! Whole random scenarios: the choice of a family, and the free-form runs.

use super::{Draw, VARIABLES};

pub const CASE: &str = "{ line rows, cols, k; grid rows by cols of \".#ab\" }";

const WALLS: &[&str] =
    &["wall '#'", "wall '#'", "wall \"#b\"", "wall when cell == '#' and pos.row > 0"];
const TIMED_WALLS: &[&str] =
    &["wall '#' unless time % k == 0", "wall '#'; wall 'a' when (time + 1) % 3 == 1"];

type Family = fn(&mut Draw) -> String;

macro_rules! families {
    ($($(#[$only:meta])? $name:ident $weight:literal),* $(,)?) => {
        &[$($(#[$only])? (stringify!($name), Draw::$name, $weight)),*]
    };
}

/// Each family's method, with how often it is drawn.
const FAMILIES: &[(&str, Family, usize)] = families![
    free_simulation 3,
    free_search 4,
    group 1,
    automaton 2,
    two_walkers 1,
    what_if 1,
    every_start 3,
    flood 1,
    walker 1,
    team 1,
    beam 1,
    digger 1,
    best_paths 1,
    long_repeat 1,
    statements 1,
    second_grid 1,
    derived_lists 2,
    scattered 2,
    nested_tables 1,
    thinning 1,
    errands 1,
    cubes 1,
    chain_reaction 2,
    functions 4,
    jumps 2,
    births 3,
    richer_grids 3,
    estimated 3,
    dearest_or_total 3,
    game 2,
    chancy 2,
    formulas 4,
    small_searches 5,
    one_way 4,
    fixed_list 2,
    sifted 1,
    moving_pieces 1,
    numbered_boards 2,
    backtracked 4,
    sorted_lists 1,
    small_sets 4,
    parts 1,
    counted_loops 3,
    streams 3,
    each_region 2,
    fresh_tables 2,
    settling 1,
    wide_sweep 2,
    far_keys 1,
    tiled_reaction 3,
    short_operands 2,
    large_cells 2,
    far_apart 2,
    fused_edits 3,
    long_lists 2,
    censuses 3,
    fronts 3,
    timed_hazards 2,
    handed_over 4,
    unbuilt_lists 4,
    priced 1,
    slopes 3,
    guarded_steps 3,
    small_boards 2,
    stored_numbers 4,
    listed_walls 4,
    rolling_piece 2,
    timetable 2,
    guarded_stores 3,
    lines_of_sight 2,
    found_cells 2,
    replaced_items 4,
    loop_invariants 4,
    shared_tables 3,
    collecting 2,
    cut_texts 2,
    spelt_rules 4,
    territories 3,
    many_starts 3,
    tolls 3,
    slides 2,
    named_lists 3,
    asked_sets 2,
    powers_and_texts 2,
    carried_boards 2,
    bit_floods 3,
    chased 2,
    last_ticks 2,
    reductions 3,
    by_character 3,
    only_the_winner 2,
    free_steps 2,
    chained_formulas 2,
    crowds 4,
    loners 2,
    arrows 3,
    strides 3,
    small_pieces 3,
    lettered_states 2,
    guarded_lookups 2,
    short_lists 2,
    nested_rows 4,
    threatened_places 3,
    chosen_cells 2,
    worked_off 2,
    padded_rays 1,
    spreading_keys 2,
    repeated_spreads 2,
    ranked_items 2,
    joined_lists 2,
    edited_in_loops 2,
    marked_paths 2,
    rules_in_turns 2,
    replaced_in_loops 2,
    diagonals 1,
    cheapest_ends 1,
    cheapest_surveys 2,
    #[cfg(test)] grown 6,
];

impl Draw {
    /// Of the family with this name, or else of any.
    pub fn scenario(&mut self, only: Option<&str>) -> String {
        let families = FAMILIES.iter().filter(|(name, ..)| only.is_none_or(|only| *name == only));
        let lots: Vec<Family> =
            families.flat_map(|(_, family, weight)| [*family].repeat(*weight)).collect();
        let body = self.rng.choice(lots).expect("a family has that name")(self);
        self.has_one_case = self.rng.u8(..3) == 0;
        let cases = if self.has_one_case { "" } else { "cases " };
        // The checker refuses agents in a scenario that never speaks of `#`.
        format!("input {cases}{CASE}\nconst rock = '#'\n{body}\n")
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

    fn free_simulation(&mut self) -> String {
        self.free_form(false)
    }

    fn free_search(&mut self) -> String {
        self.free_form(true)
    }

    fn free_form(&mut self, searches: bool) -> String {
        let declared: Vec<_> = VARIABLES.iter().filter(|_| self.rng.u8(..4) == 0).collect();
        self.variables = declared.iter().map(|(name, _)| *name).collect();
        self.branches = searches;
        self.reads_clock = self.rng.u8(..3) == 0;
        self.writes_cells = self.rng.u8(..3) == 0;
        self.side = 4;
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
        if edges == "open" {
            stops.push("stop when a.outside => \"out {time}\"".to_owned());
        }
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
