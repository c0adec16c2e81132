//! Standard output and standard error, where a closed pipe is no reason to panic.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};

use super::{Outcome, Status};

/// Writes a line to standard error.
pub fn say(message: impl Display) {
    _ = writeln!(io::stderr(), "{message}");
}

/// Shows an error that has no place in a scenario or an input.
pub fn refuse(message: impl Display) -> Status {
    say(format_args!("error: {message}"));
    Status::Refused
}

/// Buffered standard output.
pub struct Answers {
    writer: BufWriter<Stdout>,
    is_terminal: bool,
    error: Option<io::Error>,
}

impl Answers {
    pub fn new() -> Self {
        Self {
            writer: BufWriter::with_capacity(1 << 16, io::stdout()),
            is_terminal: io::stdout().is_terminal(),
            error: None,
        }
    }

    /// Whether anybody is still reading.
    pub fn write(&mut self, text: &str) -> bool {
        if self.error.is_none() {
            self.error = self.writer.write_all(text.as_bytes()).err();
        }
        if self.is_terminal {
            self.flush();
        }
        self.error.is_none()
    }

    pub fn flush(&mut self) {
        self.error = self.error.take().or_else(|| self.writer.flush().err());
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
