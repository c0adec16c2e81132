//! The words of the language, each with its class and one line of help. Syntax errors, the language
//! server and every editor's colours read this table. The library's table has the functions.

use crate::library;

/// Words that share their help.
type Table = [(&'static [&'static str], &'static str)];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Class {
    Declaration,
    Action,
    Connective,
    Name,
}

/// They open a declaration.
#[rustfmt::skip]
const DECLARATIONS: &Table = &[
    (&["scenario"], "`scenario \"Title\"` names the puzzle."),
    (&["input"], "`input { … }` describes the file that the judge gives."),
    (&["const"], "`const name = value` names a value."),
    (&["param"], "`param size = 71` is a constant that `--set` or a sample can change."),
    (&["rule"], "`rule name { … }` names an action."),
    (&["simulate"], "A run that does not branch. It ticks until a `stop` fires."),
    (&["search"], "A run that follows every branch, to the cheapest state that meets a `stop when`."),
    (&["sample"], "`sample \"\"\"input\"\"\" => \"\"\"output\"\"\"` is an example that `gridrule test` checks."),
    (&["look", "colour", "color", "glyph"], "`look '|' colour \"green\" glyph \"T\"` says how pictures draw a cell. In a run, `look boxes colour \"red\"` draws an agent or positions."),
    (&["subtask", "worth"], "`subtask small worth 30 { require rows <= 10 }` is a group of tests with its own limits and score."),
    (&["generator"], "`generator tree { grid = random_tree(rows, cols) }` gives a drawn case a structure."),
    (&["var"], "`var n in 0..3 = 0` is a variable. In a run or an agent, it is part of the state."),
    (&["tally"], "`tally n = 0` is added to by rules and read only by results, so it is not state."),
    (&["agents"], "`agents carts at \"<>\" { … }` places a group, whose members act one by one."),
    (&["tick"], "`tick { … }` is done once in every tick."),
    (&["cells"], "`cells { '#' if … => '.' }` changes all cells at once. The first arm that matches wins."),
    (&["fn"], "`fn name(x) = value` or `fn name(x) { … }` defines a function. It changes nothing outside itself."),
    (&["memo"], "`memo fn` works out each value once in a case, and remembers it."),
    (&["use"], "`use \"helpers.gr\"` adds the definitions of another file."),
    (&["edges"], "Edges are walls, unless `edges open`, `edges wrap` or `edges endless '.'`."),
    (&["wall"], "`wall '#'`, `wall at p` or `wall when condition` stops moves."),
    (&["agent"], "`agent robot at 'S' facing north { … }` places an agent, which does its block in every tick."),
    (&["game"], "`game { … }` is a run in which two sides move in turn, and both play perfectly."),
    (&["side"], "`side first { … }` is what one side of a game does in its move."),
    (&["average"], "`average { … }` is a run with chance. Its value is the expected value of its stops."),
    (&["total"], "`total { … }` adds up the value of its stops over all paths. With `=> 1` it counts the paths."),
    (&["modulo"], "`modulo 998244353` makes a `total` or an `average` exact, modulo this number."),
    (&["estimate"], "`estimate n` is a lower bound on the cost still to come, which makes a search A*."),
    (&["maximise", "maximize"], "In a search, the path with the greatest cost wins. In an `average`, choices make the value as high as they can."),
    (&["minimise", "minimize"], "In an `average`, choices make the value as low as they can."),
    (&["distinct"], "With `maximise` or in a `total`, no path comes to the same state twice."),
];

/// They open an action.
#[rustfmt::skip]
const ACTIONS: &Table = &[
    (&["print"], "Prints its values on one line."),
    (&["rewrite"], "`rewrite east \">.\" => \".>\"` replaces a pattern along a direction."),
    (&["move"], "`move d` steps in a direction without turning. It fails at a wall."),
    (&["forward"], "`move heading`."),
    (&["follow"], "`follow cell` is `move dir(cell)`."),
    (&["wait"], "Stays in place. It fails if the cell is a wall now."),
    (&["turn"], "`turn left`, `right` or `around` changes the agent's heading."),
    (&["require"], "Fails unless the condition holds. In `input`, every case must meet it."),
    (&["remove"], "Takes members out of their group."),
    (&["choose"], "`choose x in xs` branches once for each item."),
    (&["either"], "`either { … } or { … }` branches once for each block."),
    (&["repeat"], "Does its block until that fails or changes nothing."),
    (&["if", "then"], "`if condition { … }` among actions, and `if condition then a else b` as a value."),
    (&["else"], "`A else B` undoes A and does B when A fails. After an `if`, it is the other branch. In `input`, it gives a missing line's default."),
    (&["match"], "`match x { 'a' => …, _ => … }` takes the first arm that matches."),
    (&["for"], "`for x in xs if condition` loops, or builds a collection."),
    (&["stop"], "`stop when condition`, `stop at N` or `stop on ending` ends the run with the value after `=>`. Among actions, `stop => value` ends it at once."),
    (&["while"], "`while condition { … }` does its block for as long as the condition holds."),
    (&["break", "continue"], "`break` ends the innermost loop, and `continue` ends its present round."),
    (&["return"], "`return value` ends a function with this value."),
    (&["debug"], "`debug a, b` writes the values to standard error. It is no part of the answer."),
    (&["spawn"], "`spawn bots at p with fuel = 3` adds a member to a group. It acts from the next tick on."),
    (&["score"], "`score n` gives points to the side that moves. In a result, it is the first side's points less the second's."),
    (&["chance"], "`chance x in xs by weight` draws one of the items at random."),
];

/// They stand inside a statement.
#[rustfmt::skip]
const CONNECTIVES: &Table = &[
    (&["cases", "counted", "until"], "`input cases` reads cases to the end, `cases counted` after their number, and `cases until \"0 0\"` up to that line."),
    (&["line"], "`line rows in 1..10, cols` reads integers, and `line \"size {n}\"` reads a pattern."),
    (&["lines"], "`lines n points \"{x},{y}\"` reads a list of records."),
    (&["int", "real", "word", "char", "text"], "What a field of a line holds, as in `line name: word`."),
    (&["raw"], "`lines rows \"{row: raw}\"` reads lines exactly as they stand, with indents and empty ones."),
    (&["skip"], "`skip note if note[0] == ';'` drops the input's comment lines."),
    (&["compressed"], "The map's rows may use run lengths, such as `3#` for `###`."),
    (&["sized"], "`grid sized 1..20 by 1..20` states the limits of a map that has no header."),
    (&["spaced"], "The map's cells are set apart by blanks."),
    (&["padded"], "The map's rows may be ragged, and spaces are cells."),
    (&["with", "one"], "`with one 'S'` states how often a character is on the map. `sample with size = 7` sets a `param`."),
    (&["rest"], "`rest moves of \"<>^v\"` reads all remaining characters."),
    (&["assume"], "`assume \"…\"` records a promise about the input that the format cannot check."),
    (&["within"], "`within N` ends the run as `exhausted` after N ticks."),
    (&["stable"], "The ending of a simulation whose tick changed nothing."),
    (&["stuck"], "The ending of a simulation whose tick failed."),
    (&["exhausted"], "The ending of a search that has no state left, or of a run that has reached its `within`."),
    (&["any"], "`move any orthogonal` branches once for each item."),
    (&["as"], "`as robot { … }` acts as that agent. In `input`, it names a grid."),
    (&["in"], "`x in xs` tests membership. After a field or a `var`, it states a range."),
    (&["and", "or", "not"], "Logic on booleans. The right side is computed only if it matters."),
    (&["meets"], "`a meets b`: two different agents are on one position."),
    (&["open", "wrap"], "With `edges open` an agent can leave the grid. With `edges wrap` it comes back on the other side."),
    (&["endless"], "`edges endless '.'` gives a grid no end. `stop on endless` is the ending of a run that can go on for ever."),
    (&["unless"], "`wall '#' unless condition` is no wall while the condition holds."),
    (&["facing"], "`facing north` gives an agent its heading."),
    (&["by"], "`grid rows by cols` is a size, `x for x in xs by key` an order, and `chance x in xs by weight` a weight."),
    (&["of"], "`grid of \".#\"` gives the map's alphabet."),
    (&["default"], "`var counts = {} default 0` is a map that has this value for every key that it lacks."),
    (&["when", "at", "on"], "They follow `stop` or `wall`. `at` also places an agent, and `on` gives a run its grid."),
    (&["won"], "`stop when condition won by mouse => …` names the side that wins a game."),
];

#[rustfmt::skip]
const NAMES: &Table = &[
    (&["grid"], "The current grid in a run, and the input's elsewhere. In `input`, it reads a map."),
    (&["time"], "The number of the tick, which is 0 at the start."),
    (&["cost"], "`cost n` adds to the price of a search's path. In a result, it is the winning path's total."),
    (&["pos"], "The position `(row, col)` of the agent, or of the cell that a wall or `cells` is testing."),
    (&["cell"], "What the grid holds at `pos`."),
    (&["heading"], "The direction that the agent faces."),
    (&["outside"], "Whether the agent has left the grid."),
    (&["was"], "The agent's position at the start of this tick."),
    (&["self"], "The agent that is acting."),
    (&["mover", "opponent"], "In a game: the name of the side that moves or has just moved, and of the other side."),
    (&["case"], "The number of the case, from 1."),
    (&["cycle"], "The ending of a simulation whose state repeats. Its result can read `cycle.start` and `cycle.length`."),
    (&["best"], "All cheapest paths of a search: `best.count`, `best.visited(a)` and `best.ends(a)`."),
];

const TABLES: [(Class, &Table); 4] = [
    (Class::Name, NAMES),
    (Class::Declaration, DECLARATIONS),
    (Class::Action, ACTIONS),
    (Class::Connective, CONNECTIVES),
];

/// Every word, with its class and its help. The library's constants are names.
pub fn all() -> impl Iterator<Item = (&'static str, Class, &'static str)> {
    let tables = [(Class::Name, library::CONSTANTS)].into_iter().chain(TABLES);
    tables.flat_map(|(class, table)| {
        table
            .iter()
            .flat_map(move |(words, help)| words.iter().map(move |word| (*word, class, *help)))
    })
}

pub fn of(class: Class) -> impl Iterator<Item = &'static str> {
    all().filter(move |(_, own, _)| *own == class).map(|(word, ..)| word)
}

#[cfg(feature = "unstable-tools")]
pub fn find(word: &str) -> Option<(Class, &'static str)> {
    all().find(|(own, ..)| *own == word).map(|(_, class, help)| (class, help))
}

#[cfg(test)]
mod tests {
    use itertools::Itertools;

    use super::*;

    #[test]
    fn every_keyword_of_the_grammar_is_in_the_table() {
        let rules =
            include_str!("../grammar/gridrule.pest").lines().filter(|line| line.starts_with("k_"));
        let keywords: Vec<&str> =
            rules.flat_map(|rule| rule.split('"').skip(1).step_by(2)).collect();
        assert!(keywords.len() > 50);
        let missing =
            keywords.into_iter().filter(|keyword| all().all(|(word, ..)| word != *keyword));
        assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn a_word_has_one_row() {
        assert_eq!(all().map(|(word, ..)| word).duplicates().collect::<Vec<_>>(), [""; 0]);
    }

    /// A word that a release adds must not take over a call of a rule with that name.
    #[test]
    fn a_rule_can_have_the_name_of_a_keyword() {
        const TAKEN_IN_0_1: &str =
            "and cost else follow for if in match move not or print remove require then turn wall";
        for (word, ..) in all().filter(|(word, ..)| !TAKEN_IN_0_1.split(' ').contains(word)) {
            let text = format!(
                "rule {word}(n) {{ x += n }}\nsimulate {{ var x = 0\ntick {{ {word}(3) }}\nstop at 1 => x }}"
            );
            let scenario = crate::scenario::Scenario::parse(&text, &[]).expect(word);
            let output = scenario.output(b"", Default::default(), &Default::default());
            assert_eq!(output.ok().as_deref(), Some("3\n"), "{word}");
        }
    }

    /// Each class's words stand in the first brackets after its mark. To refresh the files:
    /// `UPDATE_DOCS=1 cargo test --lib words`.
    #[test]
    fn the_editors_lists_are_current() {
        let classes = [Class::Declaration, Class::Action, Class::Connective, Class::Name];
        for (file, marks) in [
            (
                "vscode/syntaxes/gridrule.tmLanguage.json",
                ["storage.type.", "keyword.control.", "keyword.other.", "variable.language."],
            ),
            (
                "helix/highlights.scm",
                ["storage.type \"", "control \"", "operator \"", "builtin \""],
            ),
        ] {
            let path = format!("{}/editors/{file}", env!("CARGO_MANIFEST_DIR"));
            let old = std::fs::read_to_string(&path).unwrap();
            let mut new = old.clone();
            for (mark, class) in marks.into_iter().zip(classes) {
                let pattern = new.find(mark).unwrap();
                let start = pattern + new[pattern..].find('(').unwrap() + 1;
                let end = start + new[start..].find(')').unwrap();
                new.replace_range(start..end, &of(class).join("|"));
            }
            if std::env::var_os("UPDATE_DOCS").is_some() {
                std::fs::write(path, &new).unwrap();
            } else {
                assert_eq!(old, new);
            }
        }
    }
}
