//! `gridrule test --watch`.
//!
//! Each round is a process of its own, so that a save can end a round that would never end.

use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};
use std::{env, fs, io, thread};

use super::Outcome;
use super::output::{refuse, say};

const POLL: Duration = Duration::from_millis(100);

/// Repeats this call without `--watch` whenever one of the files or folders changes.
pub fn on_every_save(paths: &[PathBuf]) -> Outcome {
    if !paths.iter().any(|path| path.exists()) {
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
    let arguments = env::args_os().skip(1).filter(|argument| argument != "--watch");
    let mut tests =
        Command::new(env::current_exe()?).args(arguments).stdin(Stdio::null()).spawn()?;
    let mut is_running = true;
    while stamps(paths) == seen {
        if is_running && tests.try_wait()?.is_some() {
            is_running = false;
            say("waiting for a save; Ctrl-C ends");
        }
        thread::sleep(POLL);
    }
    tests.kill()?;
    tests.wait()?;
    // An editor may save in several steps.
    while std::mem::replace(&mut seen, stamps(paths)) != seen {
        thread::sleep(POLL);
    }
    Ok(())
}

/// By path and not by handle, because many editors save by renaming a new file over the old.
fn stamps(paths: &[PathBuf]) -> Vec<(PathBuf, Option<(SystemTime, u64)>)> {
    let inside = |path: &PathBuf| fs::read_dir(path).into_iter().flatten().flatten();
    let files = paths.iter().flat_map(inside).map(|entry| entry.path());
    let stamp = |path: PathBuf| {
        let stamp = path.metadata().ok().and_then(|file| Some((file.modified().ok()?, file.len())));
        (path, stamp)
    };
    paths.iter().cloned().chain(files).map(stamp).collect()
}
