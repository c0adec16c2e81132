//! Ends the process at a limit when the work cannot be asked to stop: inside one long operation,
//! while it waits for input, or when memory has run out. So `abandon` must not allocate.

use std::fmt::Display;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use itertools::Itertools;
use ratatui::crossterm::terminal;

use super::{Status, output, unfinished};
use crate::engine::Watch;
use crate::ir::Program;

static WATCH: Mutex<Option<Arc<Watch>>> = Mutex::new(None);
/// What the state of each run is made of.
static STATES: Mutex<String> = Mutex::new(String::new());

/// Makes this the watch whose progress is reported.
pub fn follow(watch: &Arc<Watch>) {
    _ = WATCH.lock().map(|mut own| *own = Some(Arc::clone(watch)));
}

/// Why the command must stop, if it must.
pub fn reason() -> Option<String> {
    let watch = WATCH.lock().ok()?.clone().filter(|watch| watch.is_over())?;
    watch.check().err().map(|fault| fault.message)
}

/// Makes this the program whose runs are described.
pub fn describe(program: &Program) {
    let notes = program.runs.iter().filter(|run| !run.state.is_empty()).map(|run| {
        let names = run.state_names(program).map(|name| format!("`{name}`")).join(", ");
        format!("  note: in {}, its state is {names}\n", run.describe())
    });
    let notes = notes.unique().take(4).collect();
    _ = STATES.lock().map(|mut own| *own = notes);
}

/// Writes out the answers so far and the reason, and exits.
pub fn abandon(reason: impl Display) -> ! {
    static HAS_BEGUN: AtomicBool = AtomicBool::new(false);
    if HAS_BEGUN.swap(true, SeqCst) {
        // Another thread is saying why.
        thread::sleep(Duration::from_secs(1));
    } else {
        if terminal::is_raw_mode_enabled().unwrap_or(false) {
            _ = ratatui::try_restore();
        }
        output::wind_up();
        _ = explain(reason);
    }
    std::process::exit(Status::LimitReached as i32)
}

fn explain(reason: impl Display) -> io::Result<()> {
    let mut errors = io::stderr();
    if let Ok(Some(watch)) = WATCH.try_lock().as_deref() {
        watch.with_printed(|printed| unfinished::write(printed, &mut errors)).transpose()?;
    }
    writeln!(errors, "error: {reason}")?;
    if let Ok(Some(watch)) = WATCH.try_lock().as_deref()
        && watch.runs() > 0
        && let Ok(notes) = STATES.try_lock()
    {
        let states = watch.states();
        let ticks = watch.ticks();
        // Compiled code reports its counts only now and then.
        write!(errors, "  note: after at least {states} states and {ticks} ticks in all\n{notes}")?;
    }
    Ok(())
}
