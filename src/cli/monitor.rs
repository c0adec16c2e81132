//! Keeps an eye on a running command: its time and memory limits, Ctrl-C, and the progress line.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use indicatif::{HumanBytes, HumanCount, ProgressBar};

use super::Status;
use super::memory::{self, Allowance};
use super::output::{self, say};
use crate::engine::{Halt, Watch};

const GLANCE: Duration = Duration::from_millis(10);

/// How long a halted command may take to stop by itself. One that waits for input never does.
const GRACE: Duration = Duration::from_secs(2);

#[derive(clap::Args, Default)]
pub struct Monitor {
    /// Stop, with exit code 3, after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    timeout: Option<Duration>,
    /// Stop, with exit code 3, on using this much, such as 200M [default: half of what there is]
    #[arg(long, value_name = "SIZE", value_parser = memory::size)]
    max_memory: Option<u64>,
    /// Report runs, states, ticks, time and memory on standard error
    #[arg(long)]
    stats: bool,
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
    pub fn watch<T>(&self, work: impl FnOnce(&Watch) -> T) -> T {
        let (allowance, started) = (Allowance::new(self.max_memory), Instant::now());
        let (watch, is_interrupted) =
            (Watch::with_memory_limit(allowance.bytes()), Arc::new(AtomicBool::new(false)));
        _ = signal_hook::flag::register(signal_hook::consts::SIGINT, Arc::clone(&is_interrupted));
        let reason_to_halt = || match () {
            _ if is_interrupted.load(Relaxed) => Some(Halt::Interrupted),
            _ if self.timeout.is_some_and(|timeout| started.elapsed() >= timeout) => {
                Some(Halt::TimedOut)
            }
            _ => allowance.is_exceeded().then_some(Halt::OutOfMemory),
        };
        let (finished, is_finished) = mpsc::channel::<()>();
        let result = thread::scope(|scope| {
            let (watch, reason_to_halt) = (&watch, &reason_to_halt);
            scope.spawn(move || {
                let mut halted = None;
                while is_finished.recv_timeout(GLANCE) == Err(RecvTimeoutError::Timeout) {
                    output::flush_quietly();
                    show_progress(watch, started);
                    halted = halted.or_else(|| {
                        reason_to_halt()
                            .inspect(|reason| watch.halt(*reason))
                            .map(|_| Instant::now())
                    });
                    if let Some(Err(fault)) =
                        halted.filter(|since| since.elapsed() > GRACE).map(|_| watch.check())
                    {
                        say(format_args!("error: {}", fault.message));
                        std::process::exit(Status::LimitReached as i32);
                    }
                }
                output::set_progress(None);
            });
            let result = work(watch);
            drop(finished);
            result
        });
        if self.stats {
            say(stats(&watch, started));
        }
        result
    }
}

fn show_progress(watch: &Watch, started: Instant) {
    if started.elapsed() < Duration::from_secs(1) || !io::stderr().is_terminal() {
        return;
    }
    let line = output::progress().unwrap_or_else(|| {
        let line = ProgressBar::new_spinner();
        output::set_progress(Some(line.clone()));
        line
    });
    let (states, ticks) = (HumanCount(watch.states()), HumanCount(watch.ticks()));
    line.set_message(format!("{} s, {states} states, {ticks} ticks", started.elapsed().as_secs()));
}

fn stats(watch: &Watch, started: Instant) -> String {
    let mut lines = vec![
        format!("runs      {}", watch.runs()),
        format!("states    {}", watch.states()),
        format!("ticks     {}", watch.ticks()),
        format!("compiled  {}", watch.compilations()),
        format!("time      {:.3} s", started.elapsed().as_secs_f64()),
    ];
    lines.extend(memory::peak().map(|bytes| format!("memory    {}", HumanBytes(bytes))));
    lines.join("\n")
}
