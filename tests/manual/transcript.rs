//! Runs the commands of a `console` block, and compares what they print.

use crate::common::Folder;

pub fn replay(transcript: &str, folder: &Folder) -> Result<(), String> {
    let entries = transcript.strip_prefix("$ ").ok_or("a console block starts with `$ `")?;
    for entry in entries.split("\n$ ") {
        let (command, shown) = entry.split_once('\n').unwrap_or((entry, ""));
        let ran = folder.shell(&format!("exec 2>&1\n{command}"));
        let exit = if ran.code == 0 { String::new() } else { format!("\n[exit {}]", ran.code) };
        let printed = format!("{}{exit}", ran.stdout.trim_end());
        let exit_is_shown = shown.trim_end().ends_with(exit.trim_start());
        if !exit_is_shown || !lines_match(&lines(shown), &lines(&printed)) {
            return Err(format!("`{command}` printed\n{printed}\nand the page shows\n{shown}"));
        }
    }
    Ok(())
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).skip_while(|line| line.is_empty()).collect()
}

fn lines_match(shown: &[&str], printed: &[&str]) -> bool {
    match (shown, printed) {
        ([], _) => printed.is_empty(),
        (["[...]", rest @ ..], _) => (0..=printed.len()).any(|n| lines_match(rest, &printed[n..])),
        ([pattern, rest @ ..], [line, later @ ..]) => {
            line_matches(pattern, line) && lines_match(rest, later)
        }
        (_, []) => false,
    }
}

fn line_matches(pattern: &str, line: &str) -> bool {
    let Some((head, rest)) = pattern.split_once("[..]") else { return pattern == line };
    line.strip_prefix(head).is_some_and(|tail| {
        (0..=tail.len()).filter_map(|n| tail.get(n..)).any(|tail| line_matches(rest, tail))
    })
}

#[test]
fn a_transcript_must_match_its_commands() {
    let holds = |transcript| replay(transcript, &Folder::new()).is_ok();
    assert!(holds("$ echo took 5 ms; echo a; echo b >&2\ntook [..] ms\n[...]\nb\n$ true\n"));
    assert!(holds("$ exit 2\n[exit 2]\n"));
    assert!(!holds("$ exit 2\n[...]\n"));
    assert!(!holds("$ true\n[exit 2]\n"));
    assert!(!holds("$ echo took 5 s\ntook [..] ms\n"));
    assert!(!holds("$ echo a; echo b\na\n"));
}
