//! Finds a scenario by its path or its built-in name, and checks it.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::{Path, PathBuf};

use super::output::refuse;
use super::report::Files;
use super::{Outcome, Status, abandon};
use crate::check::Setting;
use crate::diagnostic::{Cause, Diagnostic, Fallible, Fault, closest};
use crate::input::Strictness;
use crate::scenario::{BUILT_INS, Scenario, parse_setting};
use crate::syntax::ast::{Statement, StatementKind};
use crate::{encoding, limits, syntax};

/// The arguments of every command that works on one scenario.
#[derive(clap::Args)]
pub struct ScenarioArgs {
    /// A scenario file, or the name of a built-in
    pub scenario: PathBuf,
    /// Give a `param` another value
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<Setting>,
}

fn setting(text: &str) -> Result<Setting, String> {
    parse_setting(text).map_err(|fault| fault.help.unwrap_or(fault.message))
}

impl ScenarioArgs {
    pub fn load(&self) -> Outcome<Loaded> {
        Source::find(&self.scenario)?.check(&self.settings)
    }

    /// The scenario's source, unless the scenario and the input have been given in the wrong order.
    pub fn find_before(&self, input: Option<&Path>) -> Outcome<Source> {
        let source = Source::find(&self.scenario)?;
        let names_scenario = |path: &Path| {
            let is_built_in = BUILT_INS.iter().any(|(name, _)| path == *name) && !path.is_file();
            is_built_in || has_scenario_extension(path)
        };
        match input.filter(|input| names_scenario(input) && !names_scenario(&self.scenario)) {
            Some(input) if !source.is_sound_scenario() => Err(refuse(format_args!(
                "the scenario comes before the input: write `{} {}`",
                input.display(),
                source.name
            ))),
            _ => Ok(source),
        }
    }
}

pub fn has_scenario_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gr"))
}

pub struct Source {
    pub name: String,
    pub text: String,
}

pub struct Loaded {
    pub source: Source,
    pub scenario: Scenario,
}

impl Loaded {
    pub fn whole_text(&self) -> String {
        self.scenario.whole_text(&self.source.text)
    }

    /// Has each `debug` write to standard error.
    pub fn show_debugging(&self, watch: &crate::engine::Watch) {
        let name = self.source.name.clone();
        let text = self.source.text.clone();
        watch.set_debugger(Box::new(move |place, shown| {
            super::output::say(format_args!(
                "{}:{}: {}",
                place.file.name(&name),
                place.line(&text),
                crate::report::printable(shown)
            ))
        }));
    }
}

impl Source {
    /// A file comes before a built-in of the same name, and a folder does not.
    pub fn find(path: &Path) -> Outcome<Self> {
        let name = path.display().to_string();
        if let Some((_, text)) =
            BUILT_INS.iter().find(|(own, _)| *own == name).filter(|_| !path.is_file())
        {
            return Ok(Self { name, text: (*text).to_owned() });
        }
        Self::read(name, File::open(path))
    }

    pub fn read(name: String, file: io::Result<impl Read>) -> Outcome<Self> {
        let mut bytes = Vec::new();
        let most = limits::SCENARIO_BYTES as u64 + 1;
        match file.and_then(|file| file.take(most).read_to_end(&mut bytes)) {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                Err(Files::default().show(&not_found(Path::new(&name))))
            }
            Err(error) => Err(refuse(format_args!("cannot read `{name}`: {error}"))),
            Ok(_) => match decode(&name, &bytes) {
                Ok(text) => Ok(Self { name, text }),
                Err(fault) => Err(Files::default().show(&fault)),
            },
        }
    }

    /// Whether the text has a statement that opens with a word of the language. Many files parse
    /// without one: a map's rows read as comments if they start with `#`, and else as names.
    pub fn has_statement(&self) -> bool {
        let is_wordless = |statement: &Statement| {
            matches!(statement.kind, StatementKind::Call(..) | StatementKind::Assign(..))
        };
        let parsed = limits::with_stack(|| syntax::parse(&self.text));
        parsed.is_ok_and(|(tree, _)| !tree.iter().all(is_wordless))
    }

    pub fn parse(&self, settings: &[Setting]) -> Result<Scenario, Vec<Fault>> {
        Scenario::parse_using(&self.text, settings, &beside(Path::new(&self.name)))
    }

    pub fn is_sound_scenario(&self) -> bool {
        self.has_statement() && self.parse(&[]).is_ok()
    }

    pub fn files<'f>(&'f self, input_name: &'f str) -> Files<'f> {
        Files { scenario_name: &self.name, scenario_text: &self.text, input_name }
    }

    pub fn show_all(&self, faults: &[Fault]) -> Status {
        faults.iter().map(|fault| self.files("").show(fault)).max().unwrap_or(Status::Success)
    }

    /// Shows every mistake and warning.
    pub fn check(self, settings: &[Setting]) -> Outcome<Loaded> {
        self.check_as(Strictness::Repair, settings)
    }

    pub fn check_as(self, strictness: Strictness, settings: &[Setting]) -> Outcome<Loaded> {
        let scenario = self.parse(settings).map_err(|faults| self.show_all(&faults))?;
        if let Some(repair) = scenario.repair.clone().filter(|_| strictness != Strictness::Repair) {
            return Err(self.show_all(&[repair.unrepaired(Cause::Scenario)]));
        }
        self.show_all(scenario.repair.as_slice());
        self.show_all(&scenario.warnings);
        abandon::describe(&scenario.program);
        Ok(Loaded { source: self, scenario })
    }
}

/// The reader for the files that the scenario at this path uses.
pub fn beside(scenario: &Path) -> impl Fn(&str) -> Fallible<String> + use<> {
    let folder = scenario.parent().unwrap_or(Path::new("")).to_owned();
    move |name| {
        let path = folder.join(name);
        let mut bytes = Vec::new();
        let unreadable = |why: &dyn std::fmt::Display| {
            Diagnostic::scenario(format!("cannot read `{}`: {why}", path.display()))
        };
        // Opening a pipe would wait for ever.
        if path.exists() && !path.is_file() {
            return Err(unreadable(&"it is not a file"));
        }
        let read = File::open(&path)
            .and_then(|file| file.take(limits::SCENARIO_BYTES as u64 + 1).read_to_end(&mut bytes));
        read.map_err(|error| unreadable(&error))?;
        decode(name, &bytes)
    }
}

fn decode(name: &str, bytes: &[u8]) -> Fallible<String> {
    let not_text = || {
        let message = format!("`{name}` is not text in UTF-8 or UTF-16, so it is not a scenario");
        Diagnostic::scenario(message)
    };
    let is_utf16 = encoding::is_utf16(bytes);
    if !is_utf16 && bytes.contains(&0) {
        return Err(not_text());
    }
    limits::scenario(bytes.len())?;
    let text = encoding::decode(bytes).filter(|text| !text.contains('\0'));
    text.map(|text| encoding::with_line_feeds(&text)).ok_or_else(|| {
        let mut lines = bytes.split(|byte| *byte == b'\n');
        match lines.position(|line| str::from_utf8(line).is_err()).filter(|_| !is_utf16) {
            Some(index) => not_text()
                .help(format!("line {} is in another encoding; save it as UTF-8", index + 1)),
            None => not_text(),
        }
    })
}

fn not_found(path: &Path) -> Fault {
    let fault =
        Diagnostic::scenario(format!("there is no file or built-in scenario `{}`", path.display()));
    let stem = path.file_stem().unwrap_or_default().to_string_lossy();
    let with_extension = path.with_extension("gr");
    match closest(&stem, BUILT_INS.iter().map(|(name, _)| *name)) {
        _ if with_extension.is_file() => {
            fault.help(format!("did you mean `{}`?", with_extension.display()))
        }
        Some(name) => fault.help(format!("did you mean the built-in `{name}`?")),
        None => fault.help("`gridrule list` shows the built-ins"),
    }
}
