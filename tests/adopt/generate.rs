//! Makes random scenarios that run, laid out as untidily as the grammar allows.
//!
//! In the templates, `N` is a number, `B` a boolean and `A` an action. `·` is an optional blank,
//! `¶` a blank that may break the line, `§` the end of a statement, and `␣` exactly one space.

use fastrand::Rng;

const SCENARIO: &str = "param size·=¶3§fn twice·(·n·)·=¶n·*¶2§print N·,¶\"é␣#␣{size␣+1};\"·,¶B§\
    search on blank(2,¶2) within 2·{§var total·=¶0§agent you at (0,·0) facing east·{·A§A·}§\
    stop when time·==·2¶=>¶(total,¶you.pos,¶N)§stop on exhausted·=>·N§}§print twice(N)";

// The first two of each kind hold nothing further.
const NUMBERS: &[&str] = &[
    "7",
    "size",
    "N·+¶N",
    "N·-¶-·N",
    "(¶N¶)·%¶1_000",
    "twice·(·N·)",
    "max(N·,¶N·,·)",
    "[·N,¶N·]·[·1·]",
    "(N,·N)·.row",
    "count(·{·N·,¶N·}·)",
    "sum(¶i·*·N¶for i in 1·..·3¶if B¶)",
    "count({i·:¶N¶for i in [1,·2]})",
    "(if B¶then¶N¶else¶N)",
    "(match N·{§1·=>¶N§_ if B·=>·N·,·_·=>·0·})",
];

const BOOLEANS: &[&str] =
    &["true", "'#'·==·'\\''", "N·<=¶N", "B and¶B", "B¶or¶B", "(not B)", "(N not¶in¶[N])"];

const ACTIONS: &[&str] = &[
    "total·+=¶N",
    "turn left",
    "forward¶else¶wait",
    "if B·{·A§A·}¶else¶{§A§}",
    "either·{·A·}¶or·{·A·}¶or·{·}",
    "for i·,·j in [(1,·2)]·{§A§total·-=·i·*·j·}",
    "match total·{§0·=>¶A§_·=>·{·A·}§}",
    "{·require B§A·}¶else {}",
];

/// Its comments start with `# c`.
pub fn scenario(seed: u64) -> String {
    let mut generator = Generator { rng: Rng::with_seed(seed), comments: 0 };
    let depth = generator.rng.u8(1..4);
    let template = generator.fill(SCENARIO, depth);
    generator.lay_out(&template)
}

struct Generator {
    rng: Rng,
    comments: usize,
}

impl Generator {
    fn fill(&mut self, template: &str, depth: u8) -> String {
        let piece = |character: char| {
            let choices = match character {
                'N' => NUMBERS,
                'B' => BOOLEANS,
                'A' => ACTIONS,
                other => return other.to_string(),
            };
            let template = self.pick(if depth == 0 { &choices[..2] } else { choices });
            self.fill(template, depth.saturating_sub(1))
        };
        template.chars().map(piece).collect()
    }

    fn lay_out(&mut self, template: &str) -> String {
        // Few breaks make long lines, which have to be wrapped.
        let breaks_in_ten = self.rng.u8(0..5);
        let piece = |character: char| match character {
            '¶' | '§' if self.rng.u8(0..10) < breaks_in_ten => self.line_break(),
            '§' => self.pick(&[";", " ; ", "\n", ";;", ";\n"]).to_owned(),
            '·' => self.pick(&["", " ", "\t "]).to_owned(),
            ' ' | '¶' => self.pick(&[" ", "   "]).to_owned(),
            '␣' => " ".to_owned(),
            other => other.to_string(),
        };
        template.chars().map(piece).collect()
    }

    fn line_break(&mut self) -> String {
        let lines = self.rng.u8(1..4);
        let line = |_| match self.rng.u8(0..3) {
            0 => {
                self.comments += 1;
                format!("# c{} \"{{; \n", self.comments)
            }
            blanks => format!("\n{}", " ".repeat(blanks.into())),
        };
        (0..lines).map(line).collect()
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }
}
