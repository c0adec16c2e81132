//! Tries a solution on an input, and describes how it failed.

use std::ffi::OsString;
use std::fmt::{self, Display};
use std::process::ExitStatus;
use std::time::Duration;

use super::block;
use super::comparison::Judge;
use super::process::{self, Ending, Limits};
use crate::cli::Outcome;

/// A program may print this much more than the answer.
pub const SPARE_BYTES: u64 = 32 << 20;
pub const ROUTE_HINT: &str = "help: that is another cheapest route, which `--any-route` accepts";

#[derive(Clone, Copy, PartialEq)]
pub enum Verdict {
    WrongAnswer,
    Crash(ExitStatus),
    TimeOut(Duration),
    TooMuchOutput,
}

pub struct Failure {
    pub verdict: Verdict,
    pub output: String,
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
    pub fn wrong_answer(output: &[u8], objection: String) -> Self {
        let remark = ("the checker says", objection);
        Self { verdict: Verdict::WrongAnswer, output: text(output), remark }
    }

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
        if !remark.is_empty() {
            blocks.push(block(heading, remark, visible));
        }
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

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

impl Judge<'_> {
    /// How the program failed, if it did, and how long it ran.
    pub fn try_program(
        &self,
        command: &[OsString],
        time: Duration,
        input: &[u8],
        answer: &[u8],
    ) -> Outcome<(Option<Failure>, Duration)> {
        let limits = Limits { time, bytes: answer.len() as u64 + SPARE_BYTES };
        let finished = process::run(command, input, limits)?;
        let verdict = match finished.ending {
            Ending::Exited(status) if status.success() => {
                let objection = self.objection(input, answer, &finished.output)?;
                let failure = objection.map(|own| Failure::wrong_answer(&finished.output, own));
                return Ok((failure, finished.time));
            }
            Ending::Exited(status) => Verdict::Crash(status),
            Ending::TimedOut => Verdict::TimeOut(time),
            Ending::Flooded => Verdict::TooMuchOutput,
        };
        let remark = ("standard error", text(&finished.errors));
        Ok((Some(Failure { verdict, output: text(&finished.output), remark }), finished.time))
    }
}
