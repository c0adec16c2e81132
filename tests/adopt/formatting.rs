//! Formatting keeps a scenario's meaning, and a second formatting changes nothing.

use std::fs;
use std::path::Path;

use gridrule::Scenario;

use crate::common::{Folder, project_files, project_path};
use crate::generate;

/// Formats all the texts in one call, and checks that they then pass `--check`.
fn formatted(texts: &[String]) -> Vec<String> {
    let folder = Folder::new();
    let names: Vec<String> = (0..texts.len()).map(|number| format!("{number}.gr")).collect();
    names.iter().zip(texts).for_each(|(name, text)| _ = folder.write(name, text));
    for command in [&["fmt"][..], &["fmt", "--check"]] {
        let args = command.iter().copied().chain(names.iter().map(String::as_str));
        folder.run(&args.collect::<Vec<_>>()).success();
    }
    names.iter().map(|name| folder.read(name)).collect()
}

/// Every `.gr` file, and every scenario in a page.
fn gather(path: &Path, texts: &mut Vec<String>) {
    match path.extension().and_then(|extension| extension.to_str()) {
        _ if path.is_dir() => {
            fs::read_dir(path).unwrap().for_each(|entry| gather(&entry.unwrap().path(), texts));
        }
        Some("gr") => texts.extend(fs::read_to_string(path)),
        Some("md") => {
            let page = fs::read_to_string(path).unwrap();
            let blocks = page.split("```gridrule").skip(1);
            let code =
                |block: &str| Some(block.split_once('\n')?.1.split_once("```")?.0.to_owned());
            texts.extend(blocks.filter_map(code));
        }
        _ => {}
    }
}

/// The exit code of `gridrule run`, and what it prints for the samples.
fn behaviour(text: &str) -> (i32, String) {
    let ran = Folder::new().write("it.gr", text).run(&["run", "it.gr"]);
    (ran.code, ran.stdout)
}

#[test]
fn every_scenario_in_the_repository_keeps_its_meaning() {
    let mut texts = Vec::new();
    for place in ["README.md", "scenarios", "docs", "src", "tests"] {
        gather(&project_path(place), &mut texts);
    }
    texts.retain(|text| Scenario::parse(text).is_ok());
    assert!(texts.len() > project_files("scenarios", "gr").len());
    for (old, new) in texts.iter().zip(formatted(&texts)).filter(|(old, new)| *old != new) {
        assert_eq!(behaviour(old), behaviour(&new), "{new}");
    }
}

#[test]
fn the_shipped_scenarios_are_what_untidy_copies_format_to() {
    let read = |path| fs::read_to_string(path).unwrap();
    let shipped: Vec<String> = project_files("scenarios", "gr").iter().map(read).collect();
    let untidy = |text: &String| {
        let (rules, samples) = text.split_at(text.find("\nsample ").unwrap());
        let line = |line: &str| match line.contains(['"', '#', '\'']) {
            true => format!("\t{}  \n", line.trim()),
            false => format!("{}\n", line.trim().replace(' ', "   ").replace('(', "( ")),
        };
        format!("\n\n{}{samples}\n\n", rules.lines().map(line).collect::<String>())
    };
    let copies: Vec<String> = shipped.iter().map(untidy).collect();
    shipped.iter().zip(formatted(&copies)).for_each(|(old, new)| assert_eq!(*old, new));
}

/// `SCENARIOS=1000` tries more of them.
#[test]
fn generated_scenarios_keep_their_output_and_their_comments() {
    let count = std::env::var("SCENARIOS").map_or(60, |count| count.parse().unwrap());
    let texts: Vec<String> = (0..count).map(generate::scenario).collect();
    let output = |text: &str| {
        let scenario = Scenario::parse(text).unwrap_or_else(|error| panic!("{error}\n{text}"));
        scenario.output("").unwrap()
    };
    let comments = |text: &str| -> Vec<String> {
        let comment = |line: &str| Some(line[line.find("# c")?..].trim_end().to_owned());
        text.lines().filter_map(comment).collect()
    };
    for (old, new) in texts.iter().zip(formatted(&texts)) {
        assert_eq!(output(old), output(&new), "{new}");
        assert_eq!(comments(old), comments(&new), "{new}");
    }
}

#[test]
fn check_shows_the_difference_and_writes_nothing() {
    let folder = Folder::new();
    let said = folder.write("a.gr", "print  1\n").run(&["fmt", "--check", "a.gr"]).failure(1);
    assert!(said.contains("`a.gr` is not formatted") && said.contains("-print  1\n+print 1"));
    assert_eq!(folder.read("a.gr"), "print  1\n");
}

#[test]
fn a_file_with_a_syntax_error_is_left_alone_and_the_others_are_formatted() {
    let folder = Folder::new();
    folder.write("bad.gr", "print  (1\n").write("good.gr", "print  1");
    let said = folder.run(&["fmt", "bad.gr", "robot", "good.gr"]).failure(2);
    assert!(said.contains("bad.gr:1:8") && said.contains("there is no file `robot`"), "{said}");
    assert_eq!(folder.read("bad.gr"), "print  (1\n");
    assert_eq!(folder.read("good.gr"), "print 1\n");
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 2);
}

#[cfg(unix)]
#[test]
fn a_file_is_replaced_whole_and_keeps_its_permissions_and_its_links() {
    use std::io::read_to_string;
    use std::os::unix::fs::{PermissionsExt, symlink};

    let folder = Folder::new();
    let file = folder.write("a.gr", "print  1").path().join("a.gr");
    fs::set_permissions(&file, fs::Permissions::from_mode(0o640)).unwrap();
    symlink("a.gr", folder.path().join("link.gr")).unwrap();
    let earlier_reader = fs::File::open(&file).unwrap();
    folder.run(&["fmt", "link.gr"]).success();
    assert_eq!(read_to_string(earlier_reader).unwrap(), "print  1");
    assert_eq!(folder.read("a.gr"), "print 1\n");
    assert!(folder.path().join("link.gr").is_symlink());
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o640);
}
