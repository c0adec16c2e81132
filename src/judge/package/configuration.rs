//! A package's YAML files: how outputs are compared, the time limit, and how subtasks are scored.

use itertools::Itertools;

use super::{File, Format, Problem, group_folder, quoted};

impl Problem<'_> {
    pub(super) fn configuration(&self) -> Vec<File> {
        let files = match self.format {
            Format::Legacy => self.legacy(),
            Format::Of2025 => self.of_2025(),
        };
        let files = files.into_iter().filter(|(_, lines)| !lines.is_empty());
        files.map(|(path, lines)| File::text(path, lines.join("\n") + "\n")).collect()
    }

    fn total_score(&self) -> u64 {
        self.groups.iter().map(|group| u64::from(group.score)).sum()
    }

    fn legacy(&self) -> Vec<(String, Vec<String>)> {
        let mut problem = vec![format!("name: {}", quoted(&self.title)), "license: unknown".into()];
        if self.has_checker {
            problem.push("validation: custom".into());
        }
        if !self.flags.is_empty() {
            let flags = self.flags.join(" ");
            let is_plain = flags.starts_with(char::is_alphabetic)
                && flags.chars().all(|c| c.is_ascii_alphanumeric() || " _.-".contains(c));
            let flags = if is_plain { flags } else { quoted(&flags) };
            problem.push(format!("validator_flags: {flags}"));
        }
        let mut files = Vec::new();
        if let Some(seconds) = self.time_limit {
            files.push((".timelimit".to_owned(), vec![seconds.to_string()]));
        }
        if self.is_scored() {
            problem.push("type: scoring".into());
            problem.push("grading:\n  show_test_data_groups: true".into());
            let mut add = |folder: &str, on_reject, most: u64, grader, last: Option<String>| {
                let mut lines = vec![
                    format!("on_reject: {on_reject}"),
                    format!("range: 0 {most}"),
                    format!("grader_flags: {grader}"),
                ];
                lines.extend(last);
                files.push((format!("{folder}/testdata.yaml"), lines));
            };
            let total = self.total_score();
            add("data", "continue", total, "ignore_sample", None);
            add("data/sample", "continue", 0, "first_error", Some("accept_score: 0".into()));
            add("data/secret", "continue", total, "first_error accept_if_any_accepted", None);
            for (index, group) in self.groups.iter().enumerate() {
                let name = &group.name;
                let score = group.score;
                let rest =
                    format!("accept_score: {score}\ninput_validator_flags: --subtask {name}");
                add(&group_folder(&self.groups, index), "break", score.into(), "min", Some(rest));
            }
        } else if !self.groups.is_empty() {
            problem.push("type: pass-fail".into());
            for (index, group) in self.groups.iter().enumerate() {
                let path = format!("{}/testdata.yaml", group_folder(&self.groups, index));
                files
                    .push((path, vec![format!("input_validator_flags: --subtask {}", group.name)]));
            }
        }
        files.push(("problem.yaml".to_owned(), problem));
        files
    }

    fn of_2025(&self) -> Vec<(String, Vec<String>)> {
        let mut problem = vec![
            "problem_format_version: 2025-09".to_owned(),
            format!("type: {}", if self.is_scored() { "scoring" } else { "pass-fail" }),
            format!("name: {}", quoted(&self.title)),
            format!("uuid: {}", self.uuid),
            "license: unknown".into(),
        ];
        if let Some(seconds) = self.time_limit {
            problem.push(format!("limits:\n  time_limit: {seconds:?}"));
            if seconds.fract() != 0.0 {
                problem.push(format!("  time_resolution: {seconds}"));
            }
        }
        let mut files = vec![("problem.yaml".to_owned(), problem)];
        let mut add = |folder: &str, mut lines: Vec<String>| {
            if !self.flags.is_empty() {
                let flags = self.flags.iter().map(|flag| quoted(flag)).join(", ");
                lines.push(format!("output_validator_args: [{flags}]"));
            }
            files.push((format!("{folder}/test_group.yaml"), lines));
        };
        add("data/sample", Vec::new());
        let score =
            |points: u64| Vec::from_iter(self.is_scored().then(|| format!("max_score: {points}")));
        add("data/secret", score(self.total_score()));
        for (index, group) in self.groups.iter().enumerate() {
            let mut lines = score(group.score.into());
            lines.push(format!("input_validator_args: [\"--subtask\", {}]", quoted(&group.name)));
            add(&group_folder(&self.groups, index), lines);
        }
        files
    }
}
