//! Standard output and standard error, where a closed pipe is no reason to panic.

use std::fmt::Display;
use std::io::{self, BufWriter, ErrorKind, IsTerminal, Stdout, Write};
use std::sync::{LazyLock, Mutex, MutexGuard, Once, PoisonError};
use std::thread;
use std::time::Duration;

use super::{Outcome, Status};

/// On Windows this makes the console obey escapes. Whoever writes one has seen that it is wanted.
fn stderr() -> impl Write {
    anstream::AutoStream::always(io::stderr())
}

/// Writes a line to standard error.
pub fn say(message: impl Display) {
    in_place_of_progress(|| _ = writeln!(stderr(), "{message}"));
}

const PAUSE: Duration = Duration::from_millis(10);

static SHOWS_PROGRESS: Mutex<bool> = Mutex::new(false);
const CLEAR_LINE: &str = "\r\x1b[K";

/// The buffer of `Answers`. It is shared so that answers appear while a later case is running.
static WRITER: LazyLock<Mutex<BufWriter<Stdout>>> =
    LazyLock::new(|| Mutex::new(BufWriter::with_capacity(1 << 16, io::stdout())));

fn writer() -> MutexGuard<'static, BufWriter<Stdout>> {
    WRITER.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error stays for `Answers` to meet again, because what could not be written stays buffered.
fn flush_quietly() {
    if let Ok(mut writer) = WRITER.try_lock() {
        _ = writer.flush();
    }
}

/// From now on, answers come out soon after they are written. That takes a thread of its own,
/// because a reader such as a pager can hold up a write for any time.
pub fn keep_flushing() {
    static BEGUN: Once = Once::new();
    BEGUN.call_once(|| {
        _ = thread::Builder::new().spawn(|| {
            loop {
                flush_quietly();
                thread::sleep(PAUSE);
            }
        });
    });
}

/// For a process that is about to exit. It allocates nothing, and gives up on a lock that stays held.
pub fn wind_up() {
    if SHOWS_PROGRESS.try_lock().is_ok_and(|shows| *shows) {
        _ = write!(io::stderr(), "{CLEAR_LINE}");
    }
    let Some(writer) = LazyLock::get(&WRITER) else { return };
    for _ in 0..100 {
        if let Ok(mut writer) = writer.try_lock() {
            _ = writer.flush();
            // Nothing more may be written, or the exit would cut it short.
            return std::mem::forget(writer);
        }
        thread::sleep(PAUSE);
    }
}

/// The line stays until something else is written. It is not padded to the terminal's width, so
/// the `^C` that a terminal echoes goes away with it.
pub fn show_progress(line: &str) {
    let mut shows = SHOWS_PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    *shows = stderr().write_all(format!("{CLEAR_LINE}{line}").as_bytes()).is_ok();
}

pub fn clear_progress() {
    in_place_of_progress(|| {});
}

fn in_place_of_progress(write: impl FnOnce()) {
    let mut shows = SHOWS_PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    if std::mem::take(&mut *shows) {
        _ = write!(stderr(), "{CLEAR_LINE}");
    }
    write();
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
            in_place_of_progress(|| {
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
