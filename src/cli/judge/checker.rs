//! Somebody's checker: a Kattis output validator, or one written with testlib.

use std::ffi::OsString;
use std::path::Path;
use std::time::Duration;
use std::{fs, io};

use super::block;
use super::process::{self, Ending, Limits};
use super::program::{Language, Program};
use super::solution::{SPARE_BYTES, text, visible};
use crate::cli::Outcome;
use crate::cli::output::refuse;

const LIMITS: Limits = Limits { time: Duration::from_secs(60), bytes: SPARE_BYTES };

/// The exit codes with which testlib rejects: wrong answer, presentation error, extra output and
/// an early end of the output.
pub const TESTLIB_REJECTIONS: [i32; 4] = [1, 2, 4, 8];

pub struct Checker {
    program: Program,
    is_testlib: bool,
}

/// A command's program and arguments: a file's or a folder's whole name, or else its words as a
/// shell would split them.
pub fn words_of(command: &str) -> Vec<String> {
    if Path::new(command).exists() {
        return vec![command.to_owned()];
    }
    // A backslash is part of a Windows path, and a lone quote part of a name.
    let words = shlex::split(&command.replace('\\', "\\\\"));
    words.unwrap_or_else(|| command.split_whitespace().map(str::to_owned).collect())
}

/// Whether a command's first word is something to build or to hand to Python.
pub fn is_source(word: &str) -> bool {
    let path = Path::new(word);
    path.is_dir() || path.is_file() && Language::of(path).is_some()
}

impl Checker {
    pub fn new(words: &[String], is_testlib: bool) -> Outcome<Self> {
        let first = &words[0];
        let path = Path::new(&words[0]);
        let mut program = if is_source(first) {
            let nothing = || refuse(format_args!("there is no checker to build in `{first}`"));
            Program::build(path)?.ok_or_else(nothing)?
        } else if path.is_file() {
            // A bare name would be looked for on the path alone.
            Program::installed(vec![Path::new(".").join(path).into()])
        } else {
            Program::installed(vec![first.into()])
        };
        program.words.extend(words[1..].iter().map(OsString::from));
        Ok(Self { program, is_testlib })
    }

    /// The checker's message, if it rejects the output.
    pub fn objection(
        &self,
        [input, answer, output]: [&[u8]; 3],
        flags: &[String],
    ) -> Outcome<Option<String>> {
        let unwritable =
            |error: io::Error| refuse(format_args!("cannot write the checker's files: {error}"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let path = |name: &str| folder.path().join(name);
        fs::write(path("input"), input)
            .and(fs::write(path("answer"), answer))
            .and(fs::write(path("output"), if self.is_testlib { output } else { b"" }))
            .and(fs::create_dir(path("feedback")))
            .map_err(unwritable)?;
        let mut words = self.program.words.clone();
        if self.is_testlib {
            words.extend(["input", "output", "answer"].map(|name| path(name).into()));
        } else {
            words.extend(["input", "answer", "feedback/"].map(|name| path(name).into()));
            words.extend(flags.iter().map(OsString::from));
        }
        let finished = process::run(&words, output, LIMITS)?;
        let instead = match finished.ending {
            Ending::Exited(status) => match (self.is_testlib, status.code()) {
                (false, Some(42)) | (true, Some(0)) => return Ok(None),
                (false, Some(43)) => {
                    let message = fs::read(path("feedback/judgemessage.txt"));
                    return Ok(Some(text(&message.unwrap_or(finished.errors))));
                }
                (true, Some(code)) if TESTLIB_REJECTIONS.contains(&code) => {
                    return Ok(Some(text(&finished.errors)));
                }
                _ => format!("it ended with {status}"),
            },
            Ending::TimedOut => "it ran out of time".to_owned(),
            Ending::Flooded => "it printed too much".to_owned(),
        };
        let errors = block("standard error", &text(&finished.errors), visible);
        Err(refuse(match self.is_testlib {
            true => format!(
                "a testlib checker must exit with 0 to accept or 1 or 2 to reject, but {instead}\n{errors}"
            ),
            false => format!(
                "the checker must exit with 42 to accept or 43 to reject, but {instead}\n{errors}\n  \
                 help: for a checker written with testlib, add `--testlib`"
            ),
        }))
    }
}
