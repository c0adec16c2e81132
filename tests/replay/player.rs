//! The terminal player, through a real pseudo-terminal.

use insta::assert_snapshot;

use crate::common::{Folder, project_path};
use crate::mischief;
use crate::terminal::{DOWN, END, HOME, LEFT, RIGHT, Terminal, UP};

#[test]
fn it_steps_jumps_and_plays_to_the_end() {
    let mut terminal = Terminal::play(&Folder::new(), "chase");
    terminal.press(&RIGHT.repeat(7)).see("tick 7 of 49").press(&LEFT.repeat(2)).see("tick 5 of 49");
    assert_snapshot!(terminal.screen());
    terminal.press("g30\r").see("tick 30 of 49").press("g77\r").see("the recording has no tick 77");
    terminal.press(HOME).see("tick 0 of 49").press("+++ ").see("tick 49 of 49, paused, 100/s");
    terminal
        .see("stop when farmer meets cows => 49")
        .press("--- ")
        .see("playing, 4/s")
        .press(" ")
        .see("paused");
    assert!(terminal.press("q").finish().success());
}

#[test]
fn the_active_line_is_lit() {
    let mut terminal = Terminal::play(&Folder::new(), "robot");
    terminal.press(RIGHT).see("tick 1 of 10");
    let rows: Vec<String> = terminal.screen().lines().map(str::to_owned).collect();
    let is_lit = |row: &usize| {
        terminal.parser.screen().cell(*row as u16, 50).unwrap().bgcolor() != vt100::Color::Default
    };
    let lit: Vec<&String> = (0..rows.len()).filter(is_lit).map(|row| &rows[row]).collect();
    assert!(matches!(lit[..], [only] if only.contains("follow cell")), "{lit:?}");
}

#[test]
fn it_switches_cases_of_a_piped_input() {
    let folder = Folder::new();
    let mut terminal =
        Terminal::open(&folder, r#"printf '1 1 1\nS\n1 2 1\nEW\n0 0 0\n' | "$0" play robot"#);
    terminal.see("case 1").press("n").see("case 2").press(END).see("a loop of 2 step(s)");
    assert!(terminal.press("p").see("case 1").see("tick 0 of 1").press("q").finish().success());
}

/// With a Sokoban whose text never changes, because the screen shows it.
fn with_sokoban() -> Folder {
    let folder = Folder::new();
    let frozen = project_path("tests/promises/0.1/puzzles/sokoban.gr");
    folder.write("s.gr", std::fs::read(frozen).unwrap());
    folder
}

#[test]
fn a_search_is_played_by_hand_and_compared_with_the_best() {
    let folder = with_sokoban();
    folder.write("level.txt", "######\n#@$ .#\n#    #\n######\n");
    let mut terminal = Terminal::play(&folder, "s.gr level.txt");
    terminal.press("m").see("you: 0 ticks; best: 2 ticks").press(UP).see("move d: wall at (0, 1)");
    terminal.press(DOWN).see("you: 1 tick;").press(UP).press(RIGHT).see("you: 3 ticks;");
    assert_snapshot!(terminal.screen());
    terminal.press(RIGHT).see("solved, 2 above the best").press("u").see("you: 3 ticks;");
    terminal
        .press("r")
        .see("you: 0 ticks;")
        .press(RIGHT)
        .press(RIGHT)
        .see("solved, and as well as can be");
    terminal.press("m").see("tick 0 of 2");
}

#[test]
fn a_position_from_which_no_stop_can_be_reached_is_announced() {
    let folder = with_sokoban();
    folder.write("level.txt", "######\n#@   #\n# $. #\n#    #\n######\n");
    let mut terminal = Terminal::play(&folder, "s.gr level.txt");
    terminal.press("m").see("you: 0 ticks;").press(RIGHT).see("you: 1 tick;");
    assert!(!terminal.screen().contains("lost"));
    terminal.press(DOWN).see("lost: no stop can be reached");
}

#[test]
fn the_other_side_of_a_game_replies_perfectly() {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        "game on blank(1, 4) {
      agent token at (0, 0) { choose n in 1..2; move n * east }
      stop when token.pos == grid.last won by mover => mover
    }",
    );
    let mut terminal = Terminal::play(&folder, "s.gr");
    terminal.press("m").see("you move first").press("\r").see("you: 2 ticks;").see("mover second");
    terminal.press("r").see("you move first").press("r").see("you move second").see("you: 1 tick;");
}

#[test]
fn choices_that_no_arrow_names_are_picked_from_a_list() {
    let folder = Folder::new();
    let mut terminal = Terminal::play(&folder, "knight");
    terminal
        .press("m")
        .see("◎")
        .see("▶ 1 of 2: (1, 2)")
        .press("\t")
        .see("▶ 2 of 2")
        .press("\r")
        .see("piece (2, 1)");
    let mut terminal = Terminal::play(&folder, "crucible --run 'haul(4, 10)'");
    terminal.press("m").see("a dead end").press("r").see("start 2 of 2");
    terminal.press(DOWN).see("you: 1 tick, cost 1; best: 10 ticks, cost 11");
    Terminal::play(&folder, "robot").press("m").see("only a search has choices");
}

#[test]
fn a_large_grid_follows_the_agent_and_scrolls() {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        "simulate on blank(300, 300) { agent ant at (0, 0) { move (1, 1) }; stop at 200 => 0 }",
    );
    let mut terminal = Terminal::play(&folder, "s.gr");
    terminal
        .see("╭ (0, 0) to")
        .press("Ds")
        .see("╭ (3, 39) to")
        .press("f")
        .press(END)
        .see("╭ (194, 186) to")
        .see("●");
}

#[test]
fn it_survives_any_size() {
    let mut terminal = Terminal::play(&with_sokoban(), "s.gr");
    terminal.resize(16, 50).press(RIGHT).see("tick 1 of 11, paused, 4/s");
    for (rows, cols) in [(2, 2), (3, 9), (5, 71)] {
        terminal.resize(rows, cols).press("m");
        std::thread::sleep(std::time::Duration::from_millis(150));
    }
    terminal.resize(40, 140).see("m watch the best  q quit").see("if pos in boxes");
    assert!(terminal.press("q").finish().success());
}

#[test]
#[cfg(unix)]
fn the_terminal_is_restored_after_ctrl_c_and_signals() {
    use rustix::process::Signal;
    let folder = Folder::new();
    assert!(Terminal::play(&folder, "robot").press("\x03").finish().success());
    for signal in [Signal::TERM, Signal::INT, Signal::HUP] {
        let mut terminal = Terminal::play(&folder, "robot");
        terminal.signal(signal);
        assert!(terminal.finish().signal().is_some(), "{signal:?}");
    }
}

#[test]
fn a_case_with_no_end_can_be_given_up() {
    let folder = Folder::new();
    folder.write("in.txt", "2\n-1\n").write(
        "s.gr",
        "input cases { line goal }
         simulate { agent ray at (0, 0) { move east }; stop when ray.pos.col == goal => time }",
    );
    let mut terminal = Terminal::play(&folder, "s.gr in.txt");
    terminal.press("n").see("working").press("\x1b").see("case 2: interrupted");
    assert!(terminal.press("q").finish().success());
}

#[test]
fn text_from_the_input_is_only_shown() {
    Terminal::play(&mischief(), "mischief.gr mischief.txt")
        .press(END)
        .see("</script><b>?[31mbold?");
}

#[test]
fn it_needs_a_terminal() {
    assert!(Folder::new().run(&["play", "robot"]).failure(2).contains("`play` needs a terminal"));
}
