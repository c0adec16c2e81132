//! `gridrule test --watch`.
//!
//! Each round is a process of its own, so that a save can end a round that would never end.

use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, io, thread};

use super::Outcome;
use super::output::{refuse, say};

const POLL: Duration = Duration::from_millis(100);

/// Repeats this call without `--watch` whenever one of the files changes.
pub fn on_every_save(paths: &[PathBuf]) -> Outcome {
    if !paths.iter().any(|path| path.is_file()) {
        return Err(refuse("`--watch` needs a scenario file, and none of those given exists"));
    }
    loop {
        round(paths).map_err(|error| refuse(format_args!("cannot run the tests: {error}")))?;
        say("");
    }
}

/// Tests, and returns after the next save.
fn round(paths: &[PathBuf]) -> io::Result<()> {
    let mut seen = stamps(paths);
    let mut arguments: Vec<_> = env::args_os().skip(1).collect();
    // Only the first, because a later one belongs to the command after `--`.
    arguments.extract_if(.., |argument| argument == "--watch").next();
    let mut command = Command::new(env::current_exe()?);
    let mut running = Some(command.args(arguments).stdin(Stdio::null()).spawn()?);
    while stamps(paths) == seen {
        if running.take_if(|tests| matches!(tests.try_wait(), Ok(Some(_)))).is_some() {
            say("waiting for a save; Ctrl-C ends");
        }
        thread::sleep(POLL);
    }
    if let Some(mut tests) = running {
        terminate(&mut tests)?;
        tests.wait()?;
    }
    // An editor may save in several steps.
    loop {
        thread::sleep(POLL);
        if std::mem::replace(&mut seen, stamps(paths)) == seen {
            return Ok(());
        }
    }
}

/// Gives the round the chance to end a solution that it has started.
#[cfg(unix)]
fn terminate(tests: &mut Child) -> io::Result<()> {
    use rustix::process::{Pid, Signal, kill_process};
    Ok(kill_process(Pid::from_child(tests), Signal::TERM)?)
}

#[cfg(not(unix))]
fn terminate(tests: &mut Child) -> io::Result<()> {
    tests.kill()
}

/// By path and not by handle, because many editors save by renaming a new file over the old.
fn stamps(paths: &[PathBuf]) -> Vec<Option<(SystemTime, u64)>> {
    let files = paths.iter().map(|path| path.metadata().ok());
    files.map(|file| file.and_then(|file| Some((file.modified().ok()?, file.len())))).collect()
}
