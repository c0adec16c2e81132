//! A package's tests: the scenario's samples, the hand-made ones, and the names of the rest.

use std::collections::BTreeSet;

use super::folder::{Folder, Update};
use crate::cli::judge::Workshop;
use crate::cli::judge::comparison::Judge;
use crate::cli::judge::jury::Trial;
use crate::cli::output::{refuse, say};
use crate::cli::{Outcome, Status};
use crate::diagnostic::{Diagnostic, Fault};
use crate::judge::package::File;
use crate::judge::{Exam, Validator};
use crate::scenario::Options;

pub const SAMPLES: &str = "data/sample";
pub const SECRETS: &str = "data/secret";

pub struct Test {
    /// From the package's root.
    pub folder: String,
    /// Without `.in`. A generated test has none until all are made.
    pub name: Option<String>,
    pub is_hand_made: bool,
    /// Whether it was found because a wrong solution fails on it.
    pub is_killer: bool,
    pub input: String,
    pub answer: String,
    /// One for each solution.
    pub trials: Vec<Trial>,
}

impl Test {
    fn new(folder: &str, input: String, answer: String) -> Self {
        let folder = folder.to_owned();
        Self {
            folder,
            name: None,
            is_hand_made: false,
            is_killer: false,
            input,
            answer,
            trials: Vec::new(),
        }
    }

    pub fn generated(folder: &str, exam: Exam) -> Self {
        Self::new(folder, exam.input, exam.answer)
    }

    pub fn copied_to(&self, folder: &str) -> Self {
        let copy = Self::new(folder, self.input.clone(), self.answer.clone());
        Self { trials: self.trials.clone(), is_killer: true, ..copy }
    }

    pub fn path(&self) -> String {
        format!("{}/{}", self.folder, self.name.as_deref().unwrap_or_default())
    }

    pub fn is_in(&self, folder: &str) -> bool {
        is_in(&self.folder, folder)
    }

    pub fn into_files(self) -> impl Iterator<Item = File> {
        let path = self.path();
        let input = (!self.is_hand_made).then(|| File::text(format!("{path}.in"), self.input));
        input.into_iter().chain([File::text(format!("{path}.ans"), self.answer)])
    }
}

fn is_in(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

pub fn with_line_end(text: &str) -> String {
    format!("{}\n", text.strip_suffix('\n').unwrap_or(text))
}

/// A judge runs its validator on the samples too, so each must be valid and rightly answered.
pub fn samples(workshop: &Workshop, judge: &Judge) -> Outcome<Vec<Test>> {
    let scenario = &workshop.loaded.scenario;
    let watch = workshop.alarm.watch();
    let mut validator = Validator::new(scenario, watch);
    let mut tests = Vec::new();
    for ((sample, span), number) in scenario.samples().zip(1..) {
        if !sample.settings.is_empty() {
            continue;
        }
        let [input, answer] = [&sample.input, &sample.output].map(|text| with_line_end(text));
        let name = format!("sample {number}");
        let show = |fault: Fault| workshop.source().files(&name).show(&fault);
        validator.validate(input.as_bytes()).map_err(show)?;
        let output = scenario.output(input.as_bytes(), Options::default(), watch).map_err(show)?;
        if judge.compare_own(input.as_bytes(), answer.as_bytes(), &output)?.is_some() {
            let fault = Diagnostic::scenario(format!("the output differs from {name}"));
            show(fault.at(span).help("`gridrule test` shows how"));
            return Err(Status::AnswerDiffers);
        }
        tests.push(Test { name: Some(number.to_string()), ..Test::new(SAMPLES, input, answer) });
    }
    if tests.is_empty() {
        return Err(refuse("a package needs a `sample` that sets no `param`"));
    }
    Ok(tests)
}

/// Validates and answers the tests that a person added, changed or described. One that stands
/// outside the folders of the subtasks moves to the first subtask that it fits.
pub fn hand_made(
    workshop: &Workshop,
    judge: &Judge,
    package: &Folder,
    group_folders: &[String],
    update: &mut Update,
) -> Outcome<Vec<Test>> {
    let scenario = &workshop.loaded.scenario;
    let watch = workshop.alarm.watch();
    let mut tests = Vec::new();
    for path in package.paths.iter().filter(|path| is_in(path, SAMPLES) || is_in(path, SECRETS)) {
        let Some(stem) = path.strip_suffix(".in").filter(|_| !path.contains(".files/")) else {
            continue;
        };
        let endings = package.paths.iter().filter_map(|own| own.strip_prefix(stem));
        let endings: Vec<&str> = endings.filter(|ending| ending.starts_with('.')).collect();
        let is_described = endings.iter().any(|ending| ![".in", ".ans"].contains(ending));
        if !is_described && package.is_generated(path)? {
            continue;
        }
        let bytes = package.read(path)?.unwrap_or_default();
        let shown = package.root.join(path).display().to_string();
        let show = |fault: Fault| {
            let status = workshop.source().files(&shown).show(&fault);
            say(format_args!("the package is unchanged: correct `{shown}`, or move it out"));
            status
        };
        let validate = |own| Validator::new(own, watch).validate(bytes.as_slice());
        validate(scenario).map_err(show)?;
        let (mut folder, name) = stem.rsplit_once('/').unwrap_or_default();
        let mut groups = group_folders.iter().zip(&workshop.subtasks);
        if let Some((_, subtask)) = groups.clone().find(|(own, _)| is_in(folder, own)) {
            validate(subtask).map_err(show)?;
        } else if is_in(folder, SECRETS) && !group_folders.is_empty() {
            let fitting = groups.find(|(_, subtask)| validate(subtask).is_ok());
            folder = fitting.ok_or_else(|| refuse(format_args!("`{shown}` fits no subtask")))?.0;
            let target = format!("{folder}/{name}");
            let is_taken = package.paths.contains(&format!("{target}.in"))
                || tests.iter().any(|test: &Test| test.path() == target);
            let name = if is_taken {
                stem[SECRETS.len() + 1..].replace('/', "-") + "-moved"
            } else {
                name.to_owned()
            };
            say(format_args!("note: `{shown}` moves to `{folder}/{name}.in`"));
            let moved =
                |ending: &&str| (format!("{stem}{ending}"), format!("{folder}/{name}{ending}"));
            update.moves.extend(endings.iter().map(moved));
        }
        let mut answer = scenario.output(&bytes, Options::default(), watch).map_err(show)?;
        match package.read(&format!("{stem}.ans"))?.map(String::from_utf8) {
            Some(Ok(old)) if judge.compare_own(&bytes, old.as_bytes(), &answer)?.is_none() => {
                answer = old
            }
            Some(_) => say(format_args!("note: the answer to `{shown}` has changed")),
            None => {}
        }
        let target = update.moves.iter().find(|(from, _)| from == path).map_or(path, |(_, to)| to);
        let name = target.rsplit('/').next().and_then(|name| name.strip_suffix(".in"));
        let test = Test::new(folder, String::from_utf8_lossy(&bytes).into_owned(), answer);
        tests.push(Test { name: name.map(str::to_owned), is_hand_made: true, ..test });
        update.spared.push(format!("{stem}."));
    }
    Ok(tests)
}

/// The tests that an earlier search found for wrong solutions, as far as they are still valid.
pub fn old_killers(
    workshop: &Workshop,
    package: &Folder,
    group_folders: &[String],
) -> Outcome<Vec<Test>> {
    let scenario = &workshop.loaded.scenario;
    let watch = workshop.alarm.watch();
    let mut tests = Vec::new();
    for (path, input) in package.killers()? {
        let mut groups = group_folders.iter().map(String::as_str).zip(&workshop.subtasks);
        let fits = |own| Validator::new(own, watch).validate(input.as_bytes()).is_ok();
        let folder = match group_folders {
            [] => fits(scenario).then_some(SECRETS),
            _ => (groups.clone().find(|(folder, own)| is_in(path, folder) && fits(own)))
                .or_else(|| groups.find(|(_, own)| fits(own)))
                .map(|(folder, _)| folder),
        };
        let answer = || scenario.output(input.as_bytes(), Options::default(), watch).ok();
        if let Some((folder, answer)) = folder.and_then(|folder| Some((folder, answer()?))) {
            tests.push(Test { is_killer: true, ..Test::new(folder, input, answer) });
        }
    }
    Ok(tests)
}

/// Drops each generated test whose input another test has, unless its folder has no other.
pub fn drop_repeats(tests: &mut Vec<Test>) {
    for index in (0..tests.len()).rev() {
        let test = &tests[index];
        let several =
            |is_alike: &dyn Fn(&&Test) -> bool| tests.iter().filter(is_alike).nth(1).is_some();
        if test.name.is_none()
            && several(&|other| other.input == test.input)
            && several(&|other| other.folder == test.folder)
        {
            tests.remove(index);
        }
    }
}

/// Numbers the samples in order and other tests from the shortest, leaving out the names of hand-made
/// tests, and sorts all as a judge takes them.
pub fn name_all(tests: &mut [Test]) {
    let mut taken: BTreeSet<String> =
        tests.iter().filter(|test| test.is_hand_made).map(Test::path).collect();
    tests.sort_by_key(|test| {
        (
            test.folder.clone(),
            (test.folder != SAMPLES).then_some((test.name.is_none(), test.input.len())),
        )
    });
    for tests in tests.chunk_by_mut(|a, b| a.folder == b.folder) {
        let width =
            if tests[0].folder == SAMPLES { 1 } else { tests.len().to_string().len().max(2) };
        let mut numbers = (1..).map(|number: usize| format!("{number:0width$}"));
        for test in tests.iter_mut().filter(|test| !test.is_hand_made) {
            while test.name.is_none() || !taken.insert(test.path()) {
                test.name = numbers.next();
            }
        }
    }
    tests.sort_by_key(Test::path);
}
