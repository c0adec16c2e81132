//! Keeps an eye on a running command: its time and memory limits, Ctrl-C, and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::HumanCount;

use super::memory::{self, Allowance, Usage};
use super::output::{self, say};
use super::{Outcome, Status, abandon, allocator, files};
use crate::engine::{Halt, Watch};

const GLANCE: Duration = Duration::from_millis(10);

/// How long a halted command may take to stop by itself. One that waits for input never does.
const GRACE: Duration = Duration::from_secs(1);

#[derive(clap::Args, Clone, Copy, Default)]
pub struct Monitor {
    /// Stop, with exit code 3, after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop, with exit code 3, on using this much, such as 200M [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = memory::size)]
    max_memory: Option<u64>,
}

fn seconds(text: &str) -> Result<Duration, String> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration
        .filter(|duration| !duration.is_zero())
        .ok_or_else(|| "this must be a number above 0".to_owned())
}

impl Monitor {
    pub fn with_timeout(timeout: Duration) -> Self {
        Self { timeout: Some(timeout), ..Self::default() }
    }

    /// Does `work`, and halts its watch at a limit or at Ctrl-C.
    pub fn watch<T>(self, work: impl FnOnce(&Arc<Watch>) -> Outcome<T>) -> Outcome<T> {
        let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
        self.watch_over(io::stderr().is_terminal() && !is_dumb, work).unwrap_or_else(|error| {
            say(format_args!("error: cannot start a thread: {error}"));
            Err(Status::LimitReached)
        })
    }

    /// As `watch`, for a caller that draws on the terminal itself.
    pub fn watch_quietly<T>(self, work: impl FnOnce(&Arc<Watch>) -> T) -> io::Result<T> {
        self.watch_over(false, work)
    }

    fn watch_over<T>(
        self,
        shows_progress: bool,
        work: impl FnOnce(&Arc<Watch>) -> T,
    ) -> io::Result<T> {
        let allowance = Allowance::new(self.max_memory);
        let watch = Arc::new(Watch::with_memory_limit(allowance.bytes()));
        let is_interrupted = Arc::new(AtomicBool::new(false));
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&is_interrupted));
        allocator::limit_to(allowance.bytes());
        abandon::follow(&watch);
        let lookout = Lookout {
            watch: &watch,
            started: Instant::now(),
            timeout: self.timeout,
            allowance,
            is_interrupted,
            shows_progress,
        };
        thread::scope(|scope| {
            let (_running, finished) = mpsc::channel::<()>();
            thread::Builder::new().spawn_scoped(scope, move || lookout.keep(&finished))?;
            Ok(work(&watch))
        })
    }
}

struct Lookout<'w> {
    watch: &'w Watch,
    started: Instant,
    timeout: Option<Duration>,
    allowance: Allowance,
    is_interrupted: Arc<AtomicBool>,
    shows_progress: bool,
}

impl Lookout<'_> {
    fn keep(&self, finished: &Receiver<()>) {
        let mut halted: Option<(Halt, Instant)> = None;
        let mut next_drawing = Duration::from_secs(1);
        while finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
            let usage = self.allowance.usage();
            halted = halted.or_else(|| Some((self.reason_to_halt(usage)?, Instant::now())));
            if let Some((reason, since)) = halted {
                self.watch.halt(reason);
                if since.elapsed() > GRACE || usage == Usage::FarOver {
                    let _between_files = files::pause();
                    abandon::abandon(self.watch.words_for(reason));
                }
            }
            output::keep_flushing();
            if self.shows_progress && self.started.elapsed() >= next_drawing {
                self.show_progress();
                next_drawing = self.started.elapsed() + 10 * GLANCE;
            }
        }
        output::clear_progress();
    }

    fn reason_to_halt(&self, usage: Usage) -> Option<Halt> {
        if self.is_interrupted.load(Relaxed) {
            Some(Halt::Interrupted)
        } else if self.timeout.is_some_and(|timeout| self.started.elapsed() >= timeout) {
            Some(Halt::TimedOut)
        } else {
            (usage != Usage::Within).then_some(Halt::OutOfMemory)
        }
    }

    fn show_progress(&self) {
        let seconds = self.started.elapsed().as_secs();
        let states = HumanCount(self.watch.states());
        let ticks = HumanCount(self.watch.ticks());
        let counts = || format!("{seconds} s, {states} states, {ticks} ticks");
        output::show_progress(&super::progress::line().unwrap_or_else(counts));
    }
}
