//! Runs somebody's program without a shell, within limits, and ends all that it started.
//!
//! Its three streams are nameless files, so nothing can block on a full pipe or hold one open.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::process::{Command, ExitStatus};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, LazyLock};
use std::thread;
use std::time::{Duration, Instant};

use process_wrap::std::{ChildWrapper, CommandWrap};
use signal_hook::consts::{SIGINT, TERM_SIGNALS};

use crate::cli::output::refuse;
use crate::cli::{Outcome, Status, abandon};

/// Of standard error, only the start is kept.
const ERRORS_KEPT: u64 = 4096;

#[derive(Clone, Copy)]
pub struct Limits {
    pub time: Duration,
    /// For standard output and standard error together.
    pub bytes: u64,
}

pub enum Ending {
    Exited(ExitStatus),
    TimedOut,
    Flooded,
}

pub struct Finished {
    pub ending: Ending,
    /// By the clock.
    pub time: Duration,
    pub output: Vec<u8>,
    pub errors: Vec<u8>,
}

/// A child in a group of its own does not hear this process's signals, so while one runs, this
/// process must live long enough to end it. Ctrl-C is the monitor's.
struct Signals {
    is_idle: Arc<AtomicBool>,
    has_come: Arc<AtomicBool>,
}

static SIGNALS: LazyLock<Signals> = LazyLock::new(|| {
    let signals = Signals { is_idle: Arc::new(true.into()), has_come: Arc::default() };
    for signal in TERM_SIGNALS.iter().chain(group::HANG_UP).filter(|signal| **signal != SIGINT) {
        _ = signal_hook::flag::register_conditional_default(*signal, Arc::clone(&signals.is_idle));
        _ = signal_hook::flag::register(*signal, Arc::clone(&signals.has_come));
    }
    signals
});

/// `words` is the program and its arguments.
pub fn run(words: &[OsString], input: &[u8], limits: Limits) -> Outcome<Finished> {
    SIGNALS.is_idle.store(false, SeqCst);
    let finished = run_to_end(words, input, limits);
    SIGNALS.is_idle.store(true, SeqCst);
    if let Some(reason) = reason_to_stop() {
        refuse(reason);
        return Err(Status::LimitReached);
    }
    finished.map_err(|error| refuse(format_args!("cannot run `{}`: {error}", words[0].display())))
}

fn reason_to_stop() -> Option<String> {
    abandon::reason().or_else(|| SIGNALS.has_come.load(SeqCst).then(|| "interrupted".to_owned()))
}

fn run_to_end(words: &[OsString], input: &[u8], limits: Limits) -> io::Result<Finished> {
    let mut stdin = tempfile::tempfile()?;
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;
    stdin.write_all(input)?;
    stdin.rewind()?;
    let mut command = Command::new(&words[0]);
    command.args(&words[1..]).stdin(stdin).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
    let mut child = group::prepare(CommandWrap::from(command))?.spawn()?;
    let start = Instant::now();
    let cut_short = wait(&mut *child, [&stdout, &stderr], limits);
    let time = start.elapsed();
    _ = child.start_kill();
    // It may have left its group.
    _ = child.inner_mut().start_kill();
    let status = child.wait()?;
    Ok(match cut_short? {
        Some(ending) => Finished { ending, time, output: Vec::new(), errors: Vec::new() },
        None => Finished {
            ending: Ending::Exited(status),
            time,
            output: read(stdout, limits.bytes)?,
            errors: read(stderr, ERRORS_KEPT)?,
        },
    })
}

/// `None` if the child ended within its limits.
fn wait(
    child: &mut dyn ChildWrapper,
    [stdout, stderr]: [&File; 2],
    limits: Limits,
) -> io::Result<Option<Ending>> {
    let start = Instant::now();
    loop {
        let has_exited = group::has_exited(child)?;
        if stdout.metadata()?.len() + stderr.metadata()?.len() > limits.bytes {
            return Ok(Some(Ending::Flooded));
        } else if has_exited {
            return Ok(None);
        } else if start.elapsed() > limits.time || reason_to_stop().is_some() {
            return Ok(Some(Ending::TimedOut));
        }
        thread::sleep(
            (start.elapsed() / 4).clamp(Duration::from_micros(100), Duration::from_millis(5)),
        );
    }
}

fn read(mut file: File, most: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(most).read_to_end(&mut bytes).map(|_| bytes)
}

#[cfg(unix)]
mod group {
    use std::io;

    use process_wrap::std::{ChildWrapper, CommandWrap, ProcessGroup};

    use rustix::process::{
        Pid, Resource, Rlimit, WaitId, WaitIdOptions, getrlimit, setrlimit, waitid,
    };

    /// A judge lets the stack fill the memory limit. With no limit at all, an endless recursion
    /// would take the machine's memory and not crash.
    const STACK_BYTES: u64 = 1 << 30;

    pub const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];

    pub fn prepare(mut command: CommandWrap) -> io::Result<CommandWrap> {
        let Rlimit { current, maximum } = getrlimit(Resource::Stack);
        let wanted = maximum.map_or(STACK_BYTES, |maximum| maximum.min(STACK_BYTES));
        // The child inherits this process's limit.
        let current = current.map(|current| current.max(wanted));
        setrlimit(Resource::Stack, Rlimit { current, maximum })?;
        command.wrap(ProcessGroup::leader());
        Ok(command)
    }

    /// Leaves the child unreaped, so that its group's number cannot go to another process.
    pub fn has_exited(child: &mut dyn ChildWrapper) -> io::Result<bool> {
        let id = Pid::from_raw(child.id() as i32).ok_or(io::ErrorKind::NotFound)?;
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        Ok(waitid(WaitId::Pid(id), options)?.is_some())
    }
}

#[cfg(windows)]
mod group {
    use std::io;

    use process_wrap::std::{ChildWrapper, CommandWrap, JobObject};

    pub const HANG_UP: &[i32] = &[];

    pub fn prepare(mut command: CommandWrap) -> io::Result<CommandWrap> {
        command.wrap(JobObject);
        Ok(command)
    }

    pub fn has_exited(child: &mut dyn ChildWrapper) -> io::Result<bool> {
        child.inner_mut().try_wait().map(|status| status.is_some())
    }
}
