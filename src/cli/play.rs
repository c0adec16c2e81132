//! `gridrule play`: gives the player a terminal, and gives the terminal back however it ends.

use std::collections::VecDeque;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use ratatui::DefaultTerminal;
use ratatui::crossterm::event::{self, Event, KeyCode, KeyEventKind, KeyModifiers};
use signal_hook::consts::TERM_SIGNALS;

use super::Outcome;
use super::monitor::Monitor;
use super::output::refuse;
use super::replay::{ReplayArgs, Session};
use crate::diagnostic::Fallible;
use crate::engine::{Halt, Watch};
use crate::limits;
use crate::replay::player::{Player, Wish};
use crate::replay::{Budget, Recording, Request, Ticks};

/// How long a signal may go unnoticed.
const PATIENCE: Duration = Duration::from_millis(100);

#[cfg(unix)]
const HANG_UP: &[i32] = &[signal_hook::consts::SIGHUP];
#[cfg(not(unix))]
const HANG_UP: &[i32] = &[];

/// Watch a run in the terminal, or make a search's choices yourself
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule play sokoban")]
pub struct Args {
    #[command(flatten)]
    replay: ReplayArgs,
}

impl Args {
    pub fn execute(self) -> Outcome {
        if !io::stdout().is_terminal() {
            return Err(refuse("`play` needs a terminal; `trace` writes a run as text"));
        }
        let monitor = self.replay.monitor;
        let (recording, session) = monitor.watch(|watch| {
            let session = self.replay.open(true, watch)?;
            Ok((session.record(Budget::USUAL, watch)?, session))
        })?;
        let fault = recording.ending.fault.clone();
        let player = Player::new(&session.replayer, recording, session.chosen, session.cases.len());
        let signal = Arc::new(AtomicUsize::new(0));
        let played = catch_signals(&signal).and_then(|()| {
            let terminal = ratatui::try_init()?;
            let session = &session;
            let signal = &*signal;
            Host {
                session,
                monitor,
                player,
                terminal,
                signal,
                has_quit: false,
                typed_ahead: VecDeque::new(),
            }
            .serve()
        });
        // A terminal that has hung up cannot be restored, and needs no restoring.
        _ = ratatui::try_restore();
        if let signal @ 1.. = signal.load(Relaxed) {
            _ = signal_hook::low_level::emulate_default_handler(signal as i32);
        }
        played.map_err(|error| refuse(format_args!("cannot use the terminal: {error}")))?;
        Ok(session.status_of(fault.as_deref()))
    }
}

fn catch_signals(latest: &Arc<AtomicUsize>) -> io::Result<()> {
    TERM_SIGNALS.iter().chain(HANG_UP).try_for_each(|signal| {
        signal_hook::flag::register_usize(*signal, Arc::clone(latest), *signal as usize).map(drop)
    })
}

struct Host<'s> {
    session: &'s Session,
    /// Its limits hold for each recording by itself.
    monitor: Monitor,
    player: Player<'s>,
    terminal: DefaultTerminal,
    signal: &'s AtomicUsize,
    has_quit: bool,
    /// The keys that came while a recording was being made.
    typed_ahead: VecDeque<KeyCode>,
}

impl Host<'_> {
    fn serve(mut self) -> io::Result<()> {
        let mut advanced = Instant::now();
        while !self.has_quit {
            self.terminal.draw(|screen| self.player.draw(screen))?;
            let due =
                self.player.interval().map(|interval| interval.saturating_sub(advanced.elapsed()));
            let key = match self.typed_ahead.pop_front() {
                None => self.next_key(due.map_or(PATIENCE, |due| due.min(PATIENCE)))?,
                key => key,
            };
            match key.and_then(|key| self.player.press(key)) {
                Some(wish) => self.grant(wish)?,
                None if due.is_none() => advanced = Instant::now(),
                None if due == Some(Duration::ZERO) && self.player.interval().is_some() => {
                    advanced = Instant::now();
                    self.player.advance();
                }
                None => {}
            }
        }
        Ok(())
    }

    /// Ctrl-C and signals quit. A resize needs nothing but the next drawing.
    fn next_key(&mut self, wait: Duration) -> io::Result<Option<KeyCode>> {
        let event = if event::poll(wait)? { Some(event::read()?) } else { None };
        self.has_quit |= self.signal.load(Relaxed) != 0;
        let Some(Event::Key(key)) = event else { return Ok(None) };
        let is_control = key.modifiers.contains(KeyModifiers::CONTROL);
        self.has_quit |= is_control && key.code == KeyCode::Char('c');
        Ok(Some(key.code).filter(|_| key.kind != KeyEventKind::Release && !is_control))
    }

    fn grant(&mut self, wish: Wish) -> io::Result<()> {
        let usual = self.session.request(Budget::USUAL);
        let (case, request) = match wish {
            Wish::Quit => {
                self.has_quit = true;
                return Ok(());
            }
            Wish::Case(case) => (case, usual),
            Wish::Choices(choices) => (
                self.player.case,
                Request { ticks: Ticks::default(), choices: Some(choices), ..usual },
            ),
        };
        let recorded = self.monitor.watch_quietly(|watch| self.record(case, &request, watch))??;
        match (recorded, request.choices) {
            (Ok(recording), Some(choices)) => self.player.load_choices(choices, recording),
            (Ok(recording), None) => self.player.load(case, recording),
            (Err(fault), _) => self.player.message = Some(format!("error: {}", fault.message)),
        }
        Ok(())
    }

    /// Records on another thread, so that a run with no end can be left.
    fn record(
        &mut self,
        case: usize,
        request: &Request,
        watch: &Watch,
    ) -> io::Result<Fallible<Recording>> {
        let session = self.session;
        let (sender, done) = mpsc::channel();
        thread::scope(|scope| {
            let work = move || {
                sender.send(session.replayer.record(&session.cases[case], request, watch)).is_ok()
            };
            thread::Builder::new().stack_size(limits::STACK_BYTES).spawn_scoped(scope, work)?;
            let recorded = self.wait_for(&done, watch);
            watch.halt(Halt::Interrupted);
            recorded
        })
    }

    fn wait_for<T>(&mut self, done: &mpsc::Receiver<T>, watch: &Watch) -> io::Result<T> {
        // A short wait is not announced.
        let mut wait = 10 * PATIENCE;
        loop {
            match done.recv_timeout(std::mem::take(&mut wait)) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                ended => break ended.map_err(io::Error::other),
            }
            self.player.message = Some("working; esc gives up".to_owned());
            self.terminal.draw(|screen| self.player.draw(screen))?;
            self.player.message = None;
            let key = self.next_key(PATIENCE)?;
            self.has_quit |= key == Some(KeyCode::Char('q'));
            self.typed_ahead.extend(key);
            if self.has_quit || key == Some(KeyCode::Esc) {
                watch.halt(Halt::Interrupted);
                self.typed_ahead.clear();
            }
        }
    }
}
