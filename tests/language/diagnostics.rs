//! What a user reads after a mistake. To accept new messages: `INSTA_UPDATE=always cargo test`.

use std::fs;
use std::path::Path;

use crate::common::{Folder, Ran, project_files};

/// Copies the files to a folder, and runs a command on them there so that messages show no path.
fn run_on(command: &str, paths: &[&Path]) -> Ran {
    let folder = Folder::new();
    let mut args = vec![command];
    for path in paths {
        let name = path.file_name().unwrap().to_str().unwrap();
        folder.write(name, fs::read(path).unwrap());
        args.push(name);
    }
    folder.run(&args)
}

fn assert_snapshot(path: &Path, text: &str) {
    let name = path.file_stem().unwrap().to_str().unwrap();
    insta::with_settings!({
        snapshot_path => path.with_file_name("snapshots"),
        prepend_module_to_snapshot => false,
        omit_expression => true,
    }, { insta::assert_snapshot!(name, text) });
}

#[test]
fn mistakes_in_scenarios() {
    for path in project_files("tests/language/mistakes", "gr") {
        assert_snapshot(&path, &run_on("check", &[&path]).failure(2));
    }
}

#[test]
fn slips_that_still_run() {
    for path in project_files("tests/language/warnings", "gr") {
        let ran = run_on("check", &[&path]);
        assert!(ran.code == 0 && ran.stderr.contains("warning:"), "{}", ran.stderr);
        assert_snapshot(&path, &ran.stderr);
    }
}

/// `NAME.slip.in` is an input for `NAME.gr`.
#[test]
fn bad_inputs() {
    for path in project_files("tests/language/bad_inputs", "in") {
        let ran = run_on("run", &[&path.with_extension("").with_extension("gr"), &path]);
        assert_snapshot(&path, &(ran.stdout.clone() + &ran.failure(2)));
    }
}

/// Cuts a scenario short after each word, and drops each word from it.
#[test]
fn no_syntax_error_names_a_rule_of_the_grammar() {
    let text = r#"input cases counted { line n in 1..9, xs[n]: word ; lines n ps "{r},{c}" ; grid n by n spaced of "." with one 'S' as g }
        fn f(x) = if x > 1 then [ y for y in 1..x ] else [ ]
        search s(k) on g within 3 { agent a at 'S' facing any orthogonal { either { forward } or { turn left } }
        tick { match k { 1 => cost 2 , _ => { } } } ; stop on exhausted => { k : 1 } }"#;
    let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
    let folder = Folder::new();
    let mut names = Vec::new();
    for index in 0..words.len() {
        let dropped = [&words[..index], &words[index + 1..]].concat();
        for variant in [words[..index].join(" "), dropped.join(" ")] {
            names.push(format!("{}.gr", names.len()));
            folder.write(&names[names.len() - 1], variant);
        }
    }
    let args: Vec<&str> = ["check"].into_iter().chain(names.iter().map(String::as_str)).collect();
    let errors = folder.run(&args).failure(2);
    let messages: Vec<&str> = errors.lines().filter(|line| line.starts_with("error:")).collect();
    assert!(messages.len() >= names.len(), "{errors}");
    for message in messages {
        let prose: String = message.split('`').step_by(2).collect();
        let is_jargon = |word| prose.split([' ', ',']).any(|own| own == word);
        assert!(
            !prose.contains('_') && !["expr", "operand", "EOI"].into_iter().any(is_jargon),
            "{message}"
        );
    }
}

#[test]
fn an_error_inside_a_library_function_points_at_the_call() {
    let folder = Folder::new();
    folder.write("s.gr", "input { line n }\nprint hex_rotate((n, n), 1)\n");
    for engine in ["interpreter", "jit"] {
        let error = folder.pipe(&["run", "s.gr", "--engine", engine], i64::MAX.to_string());
        let error = error.failure(2);
        assert!(error.contains("[s.gr:2:7]") && !error.contains("<library>"), "{error}");
    }
}
