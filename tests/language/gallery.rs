//! The shipped scenarios: their samples pass, they are short, and the gallery lists them.

use std::fs;

use crate::common::{Folder, project_files, project_path};

/// The name and the text of each.
fn scenarios() -> Vec<(String, String)> {
    let paths = project_files("scenarios", "gr");
    let name = |path: &std::path::Path| path.file_stem().unwrap().display().to_string();
    paths.iter().map(|path| (name(path), fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_built_in_passes_its_samples() {
    let count = scenarios().len();
    for engine in ["interpreter", "auto"] {
        let ran = Folder::new().run(&["test", "--engine", engine]);
        assert!(ran.stderr.contains(&format!("{count} of {count} scenarios")), "{}", ran.stderr);
        assert!(!ran.stderr.contains("warning:"), "{}", ran.stderr);
        ran.success();
    }
}

#[test]
fn scenarios_are_short() {
    let mut lengths = Vec::new();
    for (name, text) in scenarios() {
        // A sample's row of cells cannot be broken.
        let is_narrow = |line: &str| line.chars().count() <= 100 || !line.trim().contains(' ');
        assert!(text.lines().all(is_narrow), "{name} is too wide");
        let rules = text.lines().take_while(|line| !line.starts_with("sample "));
        let is_code = |line: &&str| !line.is_empty() && !line.starts_with('#');
        lengths.push(rules.map(str::trim).filter(is_code).count());
    }
    lengths.sort_unstable();
    assert!(lengths[lengths.len() / 2] <= 25 && lengths[lengths.len() - 1] <= 60, "{lengths:?}");
}

#[test]
fn the_gallery_and_list_show_every_scenario() {
    let gallery = fs::read_to_string(project_path("docs/gallery.md")).unwrap();
    let list = Folder::new().run(&["list"]).success();
    for (name, text) in scenarios() {
        let title = text.lines().find_map(|line| line.strip_prefix("scenario ")).unwrap();
        let row = format!("| [{name}](../scenarios/{name}.gr) | {} |", title.trim_matches('"'));
        assert!(gallery.contains(&row), "docs/gallery.md lacks {row}");
        assert!(list.split_whitespace().any(|word| word == name), "`list` lacks {name}");
    }
}
