//! The files of a problem package in the Kattis legacy format, apart from its test data.

use itertools::Itertools;

pub struct File {
    /// From the package's folder.
    pub path: String,
    pub contents: Vec<u8>,
    pub is_executable: bool,
}

/// A word of the checker's command.
pub enum Word {
    Plain(String),
    /// A file that goes into the package, with its name there.
    Bundled(String, Vec<u8>),
}

pub struct Problem<'p> {
    pub title: String,
    pub scenario: &'p str,
    /// The scenario's `input` items, as they are written.
    pub format: &'p str,
    pub tolerance: Option<f64>,
    /// Empty for the judge's own comparison.
    pub checker: Vec<Word>,
}

impl File {
    pub fn text(path: impl Into<String>, contents: impl Into<Vec<u8>>) -> Self {
        Self { path: path.into(), contents: contents.into(), is_executable: false }
    }

    fn script(path: String, body: &str) -> Self {
        Self { is_executable: true, ..Self::text(path, format!("#!/bin/sh\n{body}\n")) }
    }
}

/// Whether the format allows a package's folder to have this name.
pub fn is_package_name(name: &str) -> bool {
    !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit())
}

/// Whether the format allows a file in a package to have this name.
pub fn is_file_name(name: &str) -> bool {
    let is_plain = |c: char| c.is_ascii_alphanumeric();
    name.len() > 1
        && name.starts_with(is_plain)
        && name.ends_with(is_plain)
        && name.chars().all(|c| is_plain(c) || "_.-".contains(c))
}

impl Problem<'_> {
    pub fn files(self) -> Vec<File> {
        let validator = "input_validators/gridrule";
        let mut files = vec![
            File::text("problem.yaml", self.metadata()),
            File::text("problem_statement/problem.en.tex", self.statement()),
            File::text("submissions/accepted/scenario.py", self.submission()),
            File::text(format!("{validator}/scenario.gr"), self.scenario),
            File::script(
                format!("{validator}/build"),
                "exec gridrule check \"$(dirname \"$0\")/scenario.gr\"",
            ),
            File::script(
                format!("{validator}/run"),
                "exec gridrule validate --kattis \"$(dirname \"$0\")/scenario.gr\" -",
            ),
        ];
        files.extend(checker_files(self.checker));
        files
    }

    fn metadata(&self) -> String {
        let comparison = match (self.checker.is_empty(), self.tolerance) {
            (false, _) => "validation: custom".to_owned(),
            (true, None) => "validator_flags: case_sensitive".to_owned(),
            (true, Some(tolerance)) => {
                format!("validator_flags: case_sensitive float_tolerance {tolerance}")
            }
        };
        format!("name: {}\nlicense: unknown\n{comparison}\n", quoted(&self.title))
    }

    fn statement(&self) -> String {
        let escaped = |character: char| match character {
            '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
            '\\' => "\\textbackslash{}".to_owned(),
            '^' | '~' => format!("\\{character}{{}}"),
            _ => character.to_string(),
        };
        let title: String = self.title.chars().map(escaped).collect();
        let format = self.format.lines().map(|line| format!("%   {}", line.trim())).join("\n");
        format!(
            "\\problemname{{{title}}}\n\n% Tell the story, and give the rules.\n\n\
             \\section*{{Input}}\n\n% Describe this format and its limits:\n{format}\n\n\
             \\section*{{Output}}\n\n% Say what is printed for each case.\n"
        )
    }

    /// A judge knows no language called gridrule, so Python hands the scenario over.
    fn submission(&self) -> String {
        let lines = self
            .scenario
            .split_inclusive('\n')
            .map(|line| format!("    {}\n", quoted(line)))
            .join("");
        format!(
            "#!/usr/bin/env python3\n{SUBMISSION_HEAD}SCENARIO: str = (\n{lines})\n{SUBMISSION_TAIL}"
        )
    }
}

const SUBMISSION_HEAD: &str = r#""""Answers by running the scenario that made the tests."""

import subprocess
import tempfile

"#;

const SUBMISSION_TAIL: &str = r#"
with tempfile.NamedTemporaryFile(suffix=".gr") as file:
    file.write(SCENARIO.encode())
    file.flush()
    subprocess.run(["gridrule", "run", file.name, "-"], check=True)
"#;

/// As JSON writes it, which YAML and Python read too.
fn quoted(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn checker_files(command: Vec<Word>) -> Vec<File> {
    let (folder, mut files, mut words) = ("output_validators/checker", Vec::new(), Vec::new());
    for word in command {
        words.push(match word {
            Word::Plain(word) => format!("'{}'", word.replace('\'', r"'\''")),
            Word::Bundled(name, contents) => {
                files.push(File {
                    path: format!("{folder}/{name}"),
                    contents,
                    is_executable: words.is_empty(),
                });
                format!("\"$(dirname \"$0\")/{name}\"")
            }
        });
    }
    if !words.is_empty() {
        files.push(File::script(format!("{folder}/build"), "# There is nothing to compile."));
        files.push(File::script(
            format!("{folder}/run"),
            &format!("exec {} \"$@\"", words.join(" ")),
        ));
    }
    files
}
