//! Random well-typed expressions and actions, as text.
//!
//! A template names what to draw next with `$` and a letter, so the tables read as a grammar.

mod boards;
mod calls;
mod code;
mod collections;
mod compiler;
mod families;
// It reads the library's private table, which the fuzzer, sharing this module, cannot.
#[cfg(test)]
mod grown;
mod invariants;
mod items;
mod kernels;
mod lists;
mod loops;
mod pieces;
mod questions;
mod rows;
mod searches;
mod spellings;
mod tables;
mod upkeep;

use fastrand::Rng;

pub struct Draw {
    pub rng: Rng,
    /// The run's variables that may be used. A template that names another is passed over.
    pub variables: Vec<&'static str>,
    pub branches: bool,
    pub reads_clock: bool,
    pub writes_cells: bool,
    /// The longest side of a grid.
    pub side: usize,
    has_one_case: bool,
}

pub const VARIABLES: &[(&str, &str)] = &[
    ("fuel", "var fuel in 0..3 = 1"),
    ("score", "var score = 0"),
    ("flag", "var flag = false"),
    ("mark", "var mark = (0, 0)"),
    ("spots", "var spots = find_all('a')"),
    ("letters", "var letters = {'b'}"),
    ("dials", "var dials = [0, 1, 2]"),
    ("stack", "var stack = [1]"),
    ("table", "var table = {'.': 1}"),
    ("weight", "var weight = 0.5"),
];

const INTEGERS: &[&str] = &[
    "0",
    "1",
    "2",
    "3",
    "k",
    "pos.row",
    "pos.col",
    "heading.col",
    "grid.rows",
    "fuel",
    "score",
    "code(cell)",
    "count(spots)",
    "count(letters)",
    "count(stack)",
    "dials[1]",
    "was.col",
    "($i + $i)",
    "($i - $i)",
    "($i * $i)",
    "($i / (k + 1))",
    "($i % 3)",
    "($i % k)",
    "($i / -2)",
    "($i % -3)",
    "abs($i)",
    "sign($i)",
    "min($i, $i)",
    "max($i, $i)",
    "($i & 5)",
    "($i | 2)",
    "($i << 2)",
    "($i >> 1)",
    "xor($i, $i)",
    "(if $b then $i else $i)",
    "dials[$i % 3]",
    "[4, 5, 6][$i % 4]",
    "sum(dials)",
    "stack.get($i, 7)",
    "table.get($c, 0)",
    "manhattan($p, $p)",
    "chebyshev($p, $p)",
    "around(\"#a\", compass)",
    "floor(weight * 3)",
    "count(d for d in orthogonal if free(pos + d))",
    "sum(j * $i for j in 1..k)",
    "max((q.col for q in spots), -1)",
    "min((q.row for q in ray(pos, $d) if grid[q] == $c), 9)",
    "count(find_all('b'))",
    "(time % 3)",
    "((time + k) % 2)",
    "(time % k)",
    "min(never + $i, 4)",
];
const TRUTHS: &[&str] = &[
    "flag",
    "cell == 'a'",
    "cell in \".b\"",
    "free(pos + heading)",
    "heading == north",
    "pos in spots",
    "cell in letters",
    "pos == was",
    "time % 2 == 0",
    "$i < $i",
    "$i == $i",
    "$i >= $i",
    "$i in 1..2",
    "$i in [0, 2]",
    "$i in stack",
    "$p == $p",
    "$p < $p",
    "$c != $c",
    "$p in spots",
    "$c in letters",
    "$c in table",
    "inside($p)",
    "free($p)",
    "weight > $i",
    "($b and $b)",
    "($b or $b)",
    "(not ($b))",
    "spots == find_all('b')",
    "letters & {'a', '.'} == letters",
    "any(grid.get(pos + d, '#') == $c for d in diagonal)",
    "all(x < 2 for x in dials)",
];
const PLACES: &[&str] = &[
    "pos",
    "was",
    "mark",
    "(0, 0)",
    "grid.last",
    "(pos + $d)",
    "($i, $i)",
    "($p % grid.size)",
    "(if $b then $p else $p)",
    "first(spots, (0, 0))",
];
/// Directions that need no agent.
const STEPS: &[&str] = &["north", "east", "west", "southeast", "(1, -2)", "orthogonal[k % 4]"];
const DIRECTIONS: &[&str] = &[
    "north",
    "east",
    "south",
    "west",
    "heading",
    "southeast",
    "(1, -2)",
    "(-heading)",
    "rotate(heading, $t)",
    "orthogonal[$i % 4]",
    "dir(\"NESW\"[$i % 4])",
];
const CHARACTERS: &[&str] = &[
    "'.'",
    "'#'",
    "'a'",
    "'b'",
    "cell",
    "grid.get($p, '#')",
    "grid[$p % grid.size]",
    "(if $b then $c else $c)",
    "lower(upper($c))",
];
const TURNS: &[&str] = &["left", "right", "around", "[left, straight, right][$i % 3]"];
const ACTIONS: &[&str] = &[
    "forward",
    "turn right",
    "wait",
    "forward else turn left",
    "move $d",
    "turn $t",
    "move $d else turn $t",
    "heading = $d % 3 - 1",
    "pos = $p % grid.size",
    "require $b or $b",
    "fuel = $i % 4",
    "fuel += 1",
    "score = (score + $i) % 5 - 2",
    "score = $i % 40",
    "flag = $b",
    "mark = $p % 3",
    "weight = if $b then 0.25 else weight * 0 + 1.5",
    "spots += {pos}",
    "spots -= {$p}",
    "spots = spots - {pos} + {$p % grid.size}",
    "spots += {$p % 9}",
    "letters += {$c}",
    "letters -= {$c}",
    "letters = letters & {'a', 'b'}",
    "dials[$i % 3] = $i % 3",
    "dials[0] = (dials[0] + 1) % 3",
    "if count(stack) < 3 { stack += [$i % 2] }",
    "stack = drop(stack, 1)",
    "table[$c] = $i % 2",
    "table -= {$c}",
    "total += $i",
    "trail += {$p % 4}",
    "cell = $c",
    "grid[$p % grid.size] = $c",
    "{ cell = 'a'; $a }",
    "rewrite east \"a.\" => \".a\"",
    "if $b { $a }",
    "if $b { $a } else { $a }",
    "{ $a; $a } else { $a }",
    "{ $a; require $b } else { $a }",
    "{ const v = $i; $a; require v != $i }",
    "for j in 1..k { $a }",
    "for d in [north, east] { move d else { $a } }",
    "match cell { '.' => { $a }; 'a' | 'b' => { $a }; '#' => {} }",
    "{ var left_over = 3; repeat { require left_over > 0; left_over -= 1; $a } }",
    "repeat { require inside(pos + heading) and cell != 'a' and pos.row + pos.col < 9; move south }",
    "repeat { require $b; flag = not flag }",
    "move any orthogonal",
    "turn any [left, right]",
    "either { $a } or { $a }",
    "either { forward } or { $a } or { turn $t }",
    "{ choose j in 1..k; $a }",
    "{ choose q in spots; mark = q % 3 }",
    "move any knight",
];

impl Draw {
    pub fn new(seed: u64) -> Self {
        Self {
            rng: Rng::with_seed(seed),
            variables: Vec::new(),
            branches: false,
            reads_clock: false,
            writes_cells: false,
            side: 5,
            has_one_case: false,
        }
    }

    pub fn pick<'t>(&mut self, options: &[&'t str]) -> &'t str {
        options[self.rng.usize(..options.len())]
    }

    fn allows(&self, template: &str) -> bool {
        let words: Vec<&str> = template.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
        let branches = ["either", "choose"].iter().any(|word| words.contains(word))
            || template.contains("any ");
        let writes = ["cell = ", "] = $c", "rewrite"].iter().any(|part| template.contains(part));
        VARIABLES.iter().all(|(name, _)| !words.contains(name) || self.variables.contains(name))
            && (self.branches || !branches)
            && (self.reads_clock || !words.contains(&"time"))
            && (self.writes_cells || !writes)
    }

    /// The template with each `$` replaced. At depth 0, only by templates that have none.
    pub fn fill(&mut self, template: &str, depth: usize) -> String {
        let mut parts = template.split('$');
        let mut text = parts.next().unwrap_or_default().to_owned();
        for part in parts {
            let table = match &part[..1] {
                "i" => INTEGERS,
                "b" => TRUTHS,
                "p" => PLACES,
                "d" => DIRECTIONS,
                "s" => STEPS,
                "c" => CHARACTERS,
                "t" => TURNS,
                _ => ACTIONS,
            };
            let options: Vec<&str> = table
                .iter()
                .copied()
                .filter(|option| self.allows(option) && (depth > 0 || !option.contains('$')))
                .collect();
            let chosen = self.pick(&options);
            let shallower = self.rng.usize(depth / 2..depth.max(1));
            let filled = self.fill(chosen, shallower);
            text += &if table == TRUTHS { format!("({filled})") } else { filled };
            text += &part[1..];
        }
        text
    }

    /// One or two cases in the format of `families::CASE`.
    pub fn input(&mut self) -> String {
        let mut input = String::new();
        for _ in 0..self.rng.usize(1..=2 - usize::from(self.has_one_case)) {
            let (rows, cols) = (self.rng.usize(1..=self.side), self.rng.usize(1..=self.side));
            input += &format!("{rows} {cols} {}\n", self.pick(&["1", "2", "2", "3", "3", "4"]));
            let letters = self.pick(&["......#ab", "...###ab", ".#ab", "..............#", ".#"]);
            for _ in 0..rows {
                input.extend(
                    (0..cols).map(|_| {
                        self.rng.choice(letters.chars().collect::<Vec<_>>()).unwrap_or('.')
                    }),
                );
                input.push('\n');
            }
        }
        input
    }
}
