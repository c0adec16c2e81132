//! Every engine skips the positions that cannot change a game's winner. A result that reads `time` needs
//! them all, so it is the reference.

use std::collections::HashSet;

use crate::common::Folder;

/// The winner of each case, and how many states were expanded. `more` follows the winner in a result.
fn winners(rules: &str, more: &str, input: &str) -> (Vec<String>, u64) {
    let scenario = format!(
        r#"input cases counted {{ grid 3 by 4 of ".ax" }}
           wall 'x'
           game {{
             agent a at (0, 0) {{ {rules} }}
             stop when a.cell == 'a' won by opponent => "{{opponent}}{more}"
             stop when a.pos == (2, 0) => "draw"
             stop on stuck => "{{mover}}{more}"
             stop on endless => "draw"
           }}"#
    );
    let folder = Folder::new();
    let ran = folder.write("s.gr", &scenario).pipe(&["run", "s.gr", "--stats"], input);
    let states = ran.stderr.lines().find_map(|line| line.strip_prefix("states"));
    let first_word = |line: &str| line.split(' ').next().unwrap().to_owned();
    (ran.stdout.lines().map(first_word).collect(), states.unwrap().trim().parse().unwrap())
}

fn boards(count: usize) -> String {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut cells = |count: usize| -> String {
        (0..count).map(|_| rng.choice(['.', '.', '.', '.', '.', 'a', 'x']).unwrap()).collect()
    };
    let cases = (0..count).map(|_| format!(".{}\n{}\n{}\n", cells(3), cells(4), cells(4)));
    format!("{count}\n{}", cases.collect::<String>())
}

#[test]
fn the_winner_is_that_of_the_whole_game() {
    let input = boards(120);
    for (rules, outcomes) in [
        ("move any [east, south]", 3),
        ("cell = 'x'; move any compass", 3),
        // The second side can always step back, so it never loses.
        ("move any orthogonal", 2),
    ] {
        let (quick, _) = winners(rules, "", &input);
        assert_eq!(quick, winners(rules, " {time}", &input).0, "{rules}");
        assert_eq!(quick.iter().collect::<HashSet<_>>().len(), outcomes, "{rules}");
    }
}

#[test]
fn a_third_of_the_positions_of_a_board_game_are_skipped() {
    let states = |more| winners("cell = 'x'; move any compass", more, &boards(10)).1;
    assert!(3 * states("") < 2 * states(" {time}"));
}

#[test]
fn a_result_that_tells_two_wins_apart_is_kept() {
    let scenario = r#"game on blank(1, 3) {
          agent a at (0, 0) { move any [east, 2 * east] }
          stop when a.pos.col == 1 won by opponent => "{mover} blunders"
          stop when a.pos.col == 2 won by mover => "{mover} scores"
        }"#;
    let folder = Folder::new();
    assert_eq!(
        folder.write("s.gr", scenario).pipe(&["run", "s.gr"], "").success(),
        "first scores\n"
    );
}
