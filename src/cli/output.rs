//! Standard output and standard error, where a closed pipe is no reason to panic.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use indicatif::ProgressBar;

use super::{Outcome, Status};

/// Writes a line to standard error.
pub fn say(message: impl Display) {
    above_progress(|| _ = writeln!(io::stderr(), "{message}"));
}

static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);

/// The buffer of `Answers`. It is shared so that answers appear while a later case is running.
static WRITER: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));

fn writer() -> MutexGuard<'static, BufWriter<Stdout>> {
    WRITER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error stays for `Answers` to meet again, because what could not be written stays buffered.
pub fn flush_quietly() {
    if let Ok(mut writer) = WRITER.try_lock() {
        _ = writer.flush();
    }
}

pub fn progress() -> Option<ProgressBar> {
    PROGRESS.lock().ok()?.clone()
}

/// Clears the progress line that was showing.
pub fn set_progress(line: Option<ProgressBar>) {
    let old = PROGRESS.lock().ok().and_then(|mut own| std::mem::replace(&mut *own, line));
    old.inspect(ProgressBar::finish_and_clear);
}

fn above_progress(write: impl FnOnce()) {
    match progress() {
        Some(line) => line.suspend(write),
        None => write(),
    }
}

/// Shows an error that has no place in a scenario or an input.
pub fn refuse(message: impl Display) -> Status {
    say(format_args!("error: {message}"));
    Status::Refused
}

/// Buffered standard output.
pub struct Answers {
    is_terminal: bool,
    error: Option<io::Error>,
}

impl Answers {
    pub fn new() -> Self {
        Self { is_terminal: io::stdout().is_terminal(), error: None }
    }

    /// Whether anybody is still reading.
    pub fn write(&mut self, text: &str) -> bool {
        let mut write = || {
            self.error = self.error.take().or_else(|| writer().write_all(text.as_bytes()).err());
        };
        if self.is_terminal {
            above_progress(|| {
                write();
                flush_quietly();
            });
        } else {
            write();
        }
        self.error.is_none()
    }

    pub fn flush(&mut self) {
        self.error = self.error.take().or_else(|| writer().flush().err());
    }

    pub fn finish(mut self) -> Outcome {
        self.flush();
        match self.error.take() {
            Some(error) if error.kind() != ErrorKind::BrokenPipe => {
                Err(refuse(format_args!("cannot write the output: {error}")))
            }
            _ => Ok(Status::Success),
        }
    }
}

/// Writes a command's whole answer.
pub fn print(text: &str) -> Outcome {
    let mut answers = Answers::new();
    answers.write(text);
    answers.finish()
}
