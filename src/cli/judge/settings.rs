//! What a problem package's own files say about judging it.

use std::fs;
use std::path::{Path, PathBuf};

use yaml_rust2::{Yaml, YamlLoader};

use super::checker::Checker;
use super::comparison::Method;
use super::program::is_litter;
use super::unreadable;
use crate::cli::Outcome;
use crate::cli::load::Loaded;
use crate::cli::output::{refuse, say};
use crate::encoding;
use crate::judge::package::{Format, ProblemType, ROUTE_COMMAND};

pub struct Settings {
    root: PathBuf,
    problem: Yaml,
}

/// A file that is missing or empty says nothing.
fn read_yaml(path: &Path) -> Outcome<Yaml> {
    if !path.is_file() {
        return Ok(Yaml::Null);
    }
    let bytes = fs::read(path).map_err(unreadable(path))?;
    let text = encoding::decode(&bytes).unwrap_or_else(|| String::from_utf8_lossy(&bytes).into());
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|error| refuse(format_args!("`{}` is not YAML: {error}", path.display())))?;
    Ok(documents.into_iter().next().unwrap_or(Yaml::Null))
}

/// A list of words, or a text of them. `None` if the key is absent.
fn words(value: &Yaml) -> Option<Vec<String>> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => {
            Some(text.split_whitespace().map(str::to_owned).collect())
        }
        Yaml::Integer(number) => Some(vec![number.to_string()]),
        Yaml::Array(items) => Some(items.iter().filter_map(words).flatten().collect()),
        _ => None,
    }
}

impl Settings {
    /// `None` if the folder has no `problem.yaml`.
    pub fn of(root: &Path) -> Outcome<Option<Self>> {
        let path = root.join("problem.yaml");
        if !path.is_file() {
            return Ok(None);
        }
        let root = root.canonicalize().map_err(unreadable(root))?;
        Ok(Some(Self { root, problem: read_yaml(&path)? }))
    }

    /// Those of the package that this folder is, or whose `data` holds it.
    pub fn around(folder: &Path) -> Outcome<Option<Self>> {
        let folder = folder.canonicalize().map_err(unreadable(folder))?;
        let data = folder.ancestors().filter(|own| own.ends_with("data")).filter_map(Path::parent);
        let mut roots = std::iter::once(folder.as_path()).chain(data);
        roots.find(|root| root.join("problem.yaml").is_file()).map_or(Ok(None), Self::of)
    }

    pub fn format(&self) -> Format {
        match self.problem["problem_format_version"].as_str() {
            Some(version) if !version.starts_with("legacy") => Format::Of2025,
            _ => Format::Legacy,
        }
    }

    pub fn problem_type(&self) -> Option<ProblemType> {
        let is_scored = words(&self.problem["type"])?.iter().any(|word| word == "scoring");
        Some(if is_scored { ProblemType::Scoring } else { ProblemType::PassFail })
    }

    pub fn uuid(&self) -> Option<&str> {
        self.problem["uuid"].as_str()
    }

    /// In seconds.
    pub fn time_limit(&self) -> Option<f64> {
        let in_file = || fs::read_to_string(self.root.join(".timelimit")).ok();
        let stated = words(&self.problem["limits"]["time_limit"]).map(|words| words.concat());
        let seconds = stated.or_else(in_file)?.trim().parse().ok();
        seconds.filter(|seconds| (0.001..=1e8).contains(seconds))
    }

    /// The output validator's flags for the whole problem.
    pub fn problem_flags(&self) -> Outcome<Vec<String>> {
        match self.format() {
            Format::Legacy => Ok(words(&self.problem["validator_flags"]).unwrap_or_default()),
            Format::Of2025 => self.flags_for(&self.root.join("data/secret/test.in")),
        }
    }

    /// The problem's flags, and then those of the test or of the nearest group that has any.
    pub fn flags_for(&self, input: &Path) -> Outcome<Vec<String>> {
        let folder = input.parent().unwrap_or(input);
        let folder = folder.canonicalize().unwrap_or_else(|_| folder.to_owned());
        let groups = folder.ancestors().take_while(|group| *group != self.root);
        let files = groups
            .flat_map(|group| ["test_group.yaml", "testdata.yaml"].map(|own| group.join(own)));
        let mut flags = words(&self.problem["validator_flags"]).unwrap_or_default();
        for file in std::iter::once(input.with_extension("yaml")).chain(files) {
            let yaml = read_yaml(&file)?;
            let keys = ["output_validator_args", "output_validator_flags"];
            if let Some(own) = keys.into_iter().find_map(|key| words(&yaml[key])) {
                flags.extend(own);
                break;
            }
        }
        Ok(flags)
    }

    /// Builds the package's output validator, if it has one of its own.
    pub fn method(&self, loaded: &Loaded) -> Outcome<Method> {
        let Some(program) = self.validator()? else { return Ok(Method::Tokens) };
        if fs::read_to_string(program.join("run")).is_ok_and(|run| run.contains(ROUTE_COMMAND)) {
            return Method::routes(loaded, &[]);
        }
        say(format_args!("note: the package's output validator judges: `{}`", program.display()));
        Ok(Method::Checker(Checker::new(&[program.to_string_lossy().into_owned()], false)?))
    }

    fn validator(&self) -> Outcome<Option<PathBuf>> {
        if self.format() == Format::Of2025 {
            return Ok(Some(self.root.join("output_validator")).filter(|folder| folder.is_dir()));
        }
        if !self.problem["validation"].as_str().is_some_and(|kind| kind.starts_with("custom")) {
            return Ok(None);
        }
        let entries =
            fs::read_dir(self.root.join("output_validators")).into_iter().flatten().flatten();
        let programs = entries.filter(|entry| !is_litter(&entry.file_name()));
        programs.map(|entry| entry.path()).min().map(Some).ok_or_else(|| {
            refuse("`problem.yaml` asks for a custom validator, and `output_validators` holds none")
        })
    }
}
