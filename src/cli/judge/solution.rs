//! Tries a solution on an input, and decides whether its output is right.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;
use std::{fs, io};

use super::block;
use super::process::{self, Ending, Limits};
use crate::cli::Outcome;
use crate::cli::output::refuse;
use crate::judge::agree_within;
use crate::scenario::outputs_agree;

/// A program may print this much more than the answer.
const SPARE_BYTES: u64 = 32 << 20;
const CHECKER_LIMITS: Limits = Limits { time: Duration::from_secs(60), bytes: SPARE_BYTES };

/// How an output is held against the answer.
#[derive(clap::Args)]
pub struct Comparison {
    /// Accept a number that is off by this much, absolutely or relatively
    #[arg(long, value_name = "ERROR", value_parser = tolerance)]
    pub tolerance: Option<f64>,
    /// Let this Kattis output validator decide: `COMMAND input answer feedback_dir < output`
    #[arg(long, value_name = "COMMAND", conflicts_with = "tolerance", value_parser = command)]
    checker: Option<String>,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    let tolerance = text.parse().ok().filter(|tolerance| (0.0..f64::INFINITY).contains(tolerance));
    tolerance.ok_or("write a number that is not negative, such as `1e-6`")
}

fn command(text: &str) -> Result<String, &'static str> {
    if text.trim().is_empty() { Err("name a program") } else { Ok(text.to_owned()) }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    WrongAnswer,
    Crash(ExitStatus),
    TimeOut(Duration),
    TooMuchOutput,
}

pub struct Failure {
    pub verdict: Verdict,
    output: String,
    /// What the checker or the program had to say, under its heading.
    remark: (&'static str, String),
}

impl Display for Verdict {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::WrongAnswer => write!(formatter, "wrong answer"),
            Self::Crash(status) => write!(formatter, "crash ({status})"),
            Self::TimeOut(limit) => write!(formatter, "time-out after {} s", limit.as_secs_f64()),
            Self::TooMuchOutput => write!(formatter, "too much output"),
        }
    }
}

impl Failure {
    /// Both answers, from just before where they part if that is far down.
    pub fn describe(&self, answer: &str) -> String {
        let shared = answer
            .lines()
            .zip(self.output.lines())
            .take_while(|(ours, theirs)| ours.trim_end() == theirs.trim_end());
        let skipped =
            Some(shared.count()).filter(|shared| *shared > 10).map_or(0, |shared| shared - 2);
        let from = if skipped > 0 { format!(", from line {}", skipped + 1) } else { String::new() };
        let part = |heading: &str, text: &str| {
            block(
                &format!("{heading}{from}"),
                &text.split_inclusive('\n').skip(skipped).collect::<String>(),
                visible,
            )
        };
        let mut blocks = vec![part("expected", answer)];
        if matches!(self.verdict, Verdict::WrongAnswer | Verdict::Crash(_)) {
            blocks.push(part("got", &self.output));
        }
        let (heading, remark) = &self.remark;
        blocks.extend((!remark.is_empty()).then(|| block(heading, remark, visible)));
        blocks.join("\n")
    }
}

/// The line with an escape for each character that cannot be seen, and `·` for a space at its end.
pub fn visible(line: &str) -> String {
    let kept = line.trim_end_matches(' ');
    let shown = kept.chars().map(|character| match character {
        '\\' | '\'' | '"' => character.to_string(),
        _ => character.escape_debug().to_string(),
    });
    shown.collect::<String>() + &"·".repeat(line.len() - kept.len())
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Comparison {
    /// The checker's program and arguments: a file's whole name, or else words apart by blanks.
    pub fn checker(&self) -> Vec<&str> {
        match self.checker.as_deref() {
            Some(whole) if Path::new(whole).is_file() => vec![whole],
            command => command.unwrap_or_default().split_whitespace().collect(),
        }
    }

    pub fn try_program(
        &self,
        command: &[OsString],
        time: Duration,
        input: &[u8],
        answer: &str,
    ) -> Outcome<Option<Failure>> {
        let finished = process::run(
            command,
            input,
            Limits { time, bytes: answer.len() as u64 + SPARE_BYTES },
        )?;
        let verdict = match finished.ending {
            Ending::Exited(status) if status.success() => {
                return self.judge(input, answer, &finished.output);
            }
            Ending::Exited(status) => Verdict::Crash(status),
            Ending::TimedOut => Verdict::TimeOut(time),
            Ending::Flooded => Verdict::TooMuchOutput,
        };
        Ok(Some(Failure {
            verdict,
            output: text(&finished.output),
            remark: ("standard error", text(&finished.errors)),
        }))
    }

    pub fn judge(&self, input: &[u8], answer: &str, output: &[u8]) -> Outcome<Option<Failure>> {
        let objection = match (&self.checker, self.tolerance) {
            (Some(_), _) => self.ask_checker(input, answer, output)?,
            (None, Some(tolerance)) => {
                (!agree_within(&text(output), answer, tolerance)).then(String::new)
            }
            (None, None) => (!outputs_agree(&text(output), answer)).then(String::new),
        };
        Ok(objection.map(|objection| Failure {
            verdict: Verdict::WrongAnswer,
            output: text(output),
            remark: ("the checker says", objection),
        }))
    }

    /// The checker's message, if it rejects the output.
    fn ask_checker(&self, input: &[u8], answer: &str, output: &[u8]) -> Outcome<Option<String>> {
        let unwritable =
            |error: io::Error| refuse(format_args!("cannot write the checker's files: {error}"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let paths = ["input", "answer", "feedback/"].map(|name| folder.path().join(name));
        fs::write(&paths[0], input)
            .and(fs::write(&paths[1], answer))
            .and(fs::create_dir(&paths[2]))
            .map_err(unwritable)?;
        let words =
            self.checker().into_iter().map(OsString::from).chain(paths.iter().map(OsString::from));
        let finished = process::run(&words.collect::<Vec<_>>(), output, CHECKER_LIMITS)?;
        let instead = match finished.ending {
            Ending::Exited(status) if status.code() == Some(42) => return Ok(None),
            Ending::Exited(status) if status.code() == Some(43) => {
                return Ok(Some(text(
                    &fs::read(paths[2].join("judgemessage.txt")).unwrap_or(finished.errors),
                )));
            }
            Ending::Exited(status) => format!("it ended with {status}"),
            Ending::TimedOut => "it ran out of time".to_owned(),
            Ending::Flooded => "it printed too much".to_owned(),
        };
        let errors = block("standard error", &text(&finished.errors), visible);
        Err(refuse(format_args!(
            "the checker must exit with 42 to accept or 43 to reject, but {instead}\n{errors}"
        )))
    }
}
