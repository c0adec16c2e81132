//! The progress line and Ctrl-C, at a terminal.

use crate::common::Folder;
use crate::terminal::Terminal;
use crate::{ENDLESS, assert_has};

const CTRL_C: &str = "\x03";

#[test]
fn ctrl_c_keeps_the_earlier_answers_and_clears_the_progress_line() {
    let folder = Folder::new();
    let run = "simulate { var n = 0; tick { n += 1 }; stop when n == goal => \"met at {time}\" }";
    folder.write("s.gr", format!("input cases {{ line goal }}\n{run}")).write("input", "7\n-1\n");
    for engine in ["interpreter", "jit", "auto"] {
        let script = format!("exec \"$0\" run s.gr input --engine {engine}");
        let mut terminal = Terminal::open(&folder, &script);
        terminal.see_line("met at 7").see_line(" s, 0 states, ").press(CTRL_C);
        assert_eq!(terminal.finish().exit_code(), 3);
        let screen = terminal.screen();
        assert!(screen.starts_with("met at 7\n") && !screen.contains(" s, 0 states"), "{screen}");
        assert_has(&screen, "interrupted");
        assert_has(&screen, "its state is `n`");
    }
}

#[test]
fn an_interrupted_picture_does_not_replace_a_good_one() {
    let folder = Folder::new();
    folder.write("s.gr", ENDLESS).write("picture.svg", "good");
    let mut terminal = Terminal::open(&folder, "exec \"$0\" render s.gr -o picture.svg --force");
    assert_eq!(terminal.see_line(" ticks").press(CTRL_C).finish().exit_code(), 3);
    assert_eq!(folder.read("picture.svg"), "good");
}

#[test]
fn the_player_gives_up_on_a_case_at_the_time_limit() {
    let folder = Folder::new();
    let run = "simulate { var n = 0; tick { n += 1 }; stop when n == goal => time }";
    folder.write("s.gr", format!("input cases {{ line goal }}\n{run}")).write("input", "7\n-1\n");
    let mut terminal = Terminal::play(&folder, "s.gr input --timeout 2");
    terminal.press("n").see("the time limit was reached").press("q");
    assert!(terminal.finish().success());
}
