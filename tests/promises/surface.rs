//! The lists of all that is public. Nothing may leave them, and nothing joins them by accident.

use std::collections::BTreeSet;
use std::fs;

use crate::common::{Folder, project_files, project_path};
use crate::frozen;

#[track_caller]
fn assert_is_listed(name: &str, found: &[String]) {
    let promised: String = frozen(name).collect();
    let promised: BTreeSet<&str> = promised.lines().collect();
    let found: BTreeSet<&str> = found.iter().map(String::as_str).collect();
    let [lost, new] = [&promised - &found, &found - &promised].map(Vec::from_iter);
    assert!(lost.is_empty(), "these were promised:\n{}", lost.join("\n"));
    assert!(new.is_empty(), "hide these, or list them for the next release:\n{}", new.join("\n"));
}

/// The indented lines under a heading of a help text.
fn section<'h>(help: &'h str, heading: &str) -> impl Iterator<Item = &'h str> {
    let lines = help.lines().skip_while(move |line| *line != heading).skip(1);
    lines.take_while(|line| !line.is_empty()).map(str::trim)
}

/// An argument or a flag as it is spelled, then each of its values and aliases.
fn spellings(line: &str) -> Vec<String> {
    let name = line.split("  ").next().unwrap();
    let lists = ["[possible values: ", "[aliases: ", "[alias: "].into_iter();
    let lists = lists.filter_map(|opening| line.split_once(opening)?.1.split(']').next());
    let others = lists.flat_map(|list| list.split(", ")).map(|other| format!("{name}: {other}"));
    [name.to_owned()].into_iter().chain(others).collect()
}

#[test]
fn the_command_line() {
    let folder = Folder::new();
    let mut found = Vec::new();
    let first_word = |line: &str| line.split(' ').next().unwrap().to_owned();
    let overview = folder.run(&["-h"]).success();
    for command in section(&overview, "Commands:").map(first_word).filter(|own| own != "help") {
        let help = folder.run(&[&command, "-h"]).success();
        let lines = section(&help, "Arguments:").chain(section(&help, "Options:"));
        found.extend(lines.flat_map(spellings).map(|spelling| format!("{command} {spelling}")));
    }
    let built_ins = folder.run(&["list"]).success();
    found.extend(built_ins.lines().map(|line| format!("built-in {}", first_word(line))));
    assert_is_listed("command-line.txt", &found);
}

/// `api.rs` holds each item to its type. This finds the items, as rustfmt lays them out.
#[test]
fn the_rust_api() {
    let mut found = Vec::new();
    for path in project_files("src/api", "rs").into_iter().chain([project_path("src/lib.rs")]) {
        let text = fs::read_to_string(&path).unwrap();
        let mut owner = "";
        for line in text.lines() {
            let item = line.trim().trim_end_matches([' ', '{', ',', ';']);
            let is_top = !line.starts_with(' ') && !line.is_empty();
            owner = if is_top { item } else { owner };
            let is_variant = owner.starts_with("pub enum") && item.starts_with(char::is_alphabetic);
            if let Some(names) = item.strip_prefix("pub use api::{") {
                let names = names.trim_end_matches('}').split(", ");
                found.extend(names.map(|name| format!("gridrule::{name}")));
            } else if !is_top && (item.starts_with("pub ") || is_variant) {
                found.push(format!("{}: {item}", owner.rsplit(' ').next().unwrap()));
            }
        }
    }
    assert_is_listed("api.txt", &found);
}
