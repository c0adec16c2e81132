//! Runs every scenario and command that README.md and docs/*.md show.
//!
//! Each page runs from top to bottom in one temporary folder that holds a copy of `scenarios/`.
//! The words after a block's opening fence say what happens to it:
//!
//! | Fence | What is checked |
//! |---|---|
//! | `gridrule` | A whole scenario. It has no mistake or warning, and its samples pass |
//! | `gridrule broken` | `check` or `test` refuses it, or warns of it |
//! | `gridrule from=PATH` | Its lines stand together in the file PATH, indentation aside |
//! | any, with `file=NAME` | It is also saved as NAME, for the commands below it |
//! | `console` | Each `$ command` runs in `sh`, and prints the lines below it |
//! | `console judges` | The same, but only from `.ci/judges`, which installs the judges' tools |
//! | any other, such as `sh` | Nothing. This is for `cargo` and for full-screen commands |
//!
//! A command has `gridrule` on its path and the null device as its standard input. Standard output
//! and standard error are taken together, and blanks at the ends of lines do not count. In the
//! expected output,
//!
//! - `[..]` stands for any text within a line, such as a timing;
//! - a line of just `[...]` stands for any number of lines;
//! - a last line `[exit 2]` gives the exit code, which must otherwise be 0.
//!
//! Every link to a file of the project must lead to one. `PAGE=tutorial` checks only that page.

#[path = "../common/mod.rs"]
mod common;
mod page;
mod transcript;

use std::fs;
use std::path::{Path, PathBuf};

use common::{Folder, project_files, project_path};
use page::{Block, blocks, links};

fn pages() -> Vec<PathBuf> {
    let only = std::env::var("PAGE").ok();
    let mut pages = project_files("docs", "md");
    pages.push(project_path("README.md"));
    pages.retain(|page| only.as_deref().is_none_or(|name| page.file_stem().unwrap() == name));
    assert!(!pages.is_empty(), "there is no page {only:?}");
    pages
}

#[test]
#[cfg_attr(not(unix), ignore = "the commands are written for `sh`")]
fn every_example_does_what_its_page_says() {
    let failures: Vec<String> = pages().iter().flat_map(|page| failures_of(page, false)).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
#[ignore = "needs problemtools and BAPCtools"]
fn the_judges_tools_accept_the_example() {
    let failures = failures_of(&project_path("docs/setting.md"), true);
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn every_link_leads_to_a_file() {
    let mut dead = Vec::new();
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let missing = links(&text).filter(|link| !page.with_file_name(link).exists());
        dead.extend(missing.map(|link| format!("{}: {link}", page.display())));
    }
    assert!(dead.is_empty(), "{dead:#?}");
}

fn failures_of(page: &Path, has_judges: bool) -> Vec<String> {
    let folder = Folder::new();
    for path in project_files("scenarios", "gr") {
        let name = format!("scenarios/{}", path.file_name().unwrap().display());
        folder.write(&name, fs::read(&path).unwrap());
    }
    let failure = |block: &Block| {
        let problem = check(block, &folder).err()?;
        Some(format!("{}:{}: {problem}", page.display(), block.line_number))
    };
    let can_run = |block: &&Block| has_judges || block.option("judges").is_none();
    blocks(&fs::read_to_string(page).unwrap()).iter().filter(can_run).filter_map(failure).collect()
}

fn check(block: &Block, folder: &Folder) -> Result<(), String> {
    if let Some(name) = block.option("file=") {
        folder.write(name, &block.text);
    }
    match (block.language(), block.option("from=")) {
        (_, Some(path)) => check_excerpt(&block.text, &folder.read(path)),
        ("gridrule", None) => check_scenario(block, folder),
        ("console", None) => transcript::replay(&block.text, folder),
        _ => Ok(()),
    }
}

fn check_excerpt(excerpt: &str, whole: &str) -> Result<(), String> {
    let lines = |text: &str| text.lines().flat_map(|line| ["\n", line.trim()]).collect::<String>();
    let found = (lines(whole) + "\n").contains(&(lines(excerpt) + "\n"));
    found.then_some(()).ok_or_else(|| "the file does not hold these lines".to_owned())
}

fn check_scenario(block: &Block, folder: &Folder) -> Result<(), String> {
    let has_samples = block.text.lines().any(|line| line.starts_with("sample "));
    let command = if has_samples { "test" } else { "check" };
    let ran = folder.write("block.gr", &block.text).run(&[command, "block.gr"]);
    let is_sound = ran.code == 0 && !ran.stderr.contains("warning:");
    match (is_sound, block.option("broken").is_some()) {
        (true, true) => Err("the scenario is marked as broken, but it passes".to_owned()),
        (false, false) => Err(ran.stderr),
        _ => Ok(()),
    }
}
