//! Answers an input's cases in order, on one thread or several.

use std::collections::VecDeque;
use std::io::BufRead;
use std::sync::Mutex;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::{Options, Scenario};
use crate::diagnostic::{Diagnostic, Fallible, Fault};
use crate::engine::{Halt, Machine, Watch};
use crate::input::{Case, Reader};
use crate::ir::Cases;
use crate::limits;

pub enum Progress {
    /// What one case prints.
    Answer(String),
    Warning(Fault),
}

/// Gives back whether to go on.
type Listener<'l> = &'l mut dyn FnMut(Progress) -> bool;

type Job = (Case, Sender<Fallible<String>>);

impl Scenario {
    /// Streams the input. By the time of an error, the listener has had all earlier cases' answers.
    pub fn answer(
        &self,
        mut input: impl BufRead,
        options: Options,
        watch: &Watch,
        listener: Listener,
    ) -> Fallible<()> {
        // A stack that is there from the start is not mapped again for each deep call.
        let recurses = self.program.functions.iter().any(|function| function.is_recursive);
        let is_deep =
            recurses && self.compiles(options) && watch.affords(limits::DEEP_STACK_BYTES as u64);
        let bytes = if is_deep { limits::DEEP_STACK_BYTES } else { limits::STACK_BYTES };
        let mut trial = self.trial(&mut input, options, watch);
        stacker::maybe_grow(bytes / 2, bytes, || {
            let mut reader = Reader::new(
                &self.program.input,
                Machine::new(&self.program, watch),
                input,
                options.strictness,
            );
            if self.compiles(options) {
                reader.pack_lists(&self.program.slots);
            }
            if options.threads > 1 && !matches!(self.program.input.cases, Cases::One) {
                return self.answer_in_parallel(&mut reader, options, watch, listener);
            }
            let mut solver = self.solver(options, watch);
            loop {
                let case = reader.next_case();
                reader
                    .take_warnings()
                    .into_iter()
                    .for_each(|warning| _ = listener(Progress::Warning(warning)));
                let Some(case) = case? else { return Ok(()) };
                watch.check().map_err(|halt| case.blame(halt))?;
                let answer = trial.answer(&case).unwrap_or_else(|| solver.answer_in_turn(case))?;
                if !listener(Progress::Answer(answer)) {
                    return Ok(());
                }
            }
        })
    }

    /// This thread reads and prints, at most a few cases ahead of the oldest unanswered one.
    fn answer_in_parallel(
        &self,
        reader: &mut Reader<Machine>,
        options: Options,
        watch: &Watch,
        listener: Listener,
    ) -> Fallible<()> {
        let (jobs, queue) = mpsc::channel::<Job>();
        let queue = Mutex::new(queue);
        thread::scope(|scope| {
            for _ in 0..options.threads {
                let worker = thread::Builder::new().stack_size(limits::STACK_BYTES);
                let work = || self.work(&queue, Options { threads: 1, ..options }, watch);
                worker.spawn_scoped(scope, work).map_err(|error| {
                    Diagnostic::limit(format!("cannot start a thread: {error}"))
                })?;
            }
            let result = feed(reader, jobs, 2 * options.threads, listener);
            if !matches!(result, Ok(true)) {
                // A later case may never end, and nobody wants its answer now.
                watch.halt(Halt::Interrupted);
            }
            result.map(|_| ())
        })
    }

    fn work(&self, queue: &Mutex<Receiver<Job>>, options: Options, watch: &Watch) {
        let mut solver = self.solver(options, watch);
        while let Some((case, reply)) = queue.lock().ok().and_then(|queue| queue.recv().ok()) {
            _ = reply.send(solver.answer(case));
        }
    }
}

/// Whether every case was answered and heard.
fn feed(
    reader: &mut Reader<Machine>,
    jobs: Sender<Job>,
    ahead: usize,
    listener: Listener,
) -> Fallible<bool> {
    let mut pending: VecDeque<(Vec<Fault>, Receiver<Fallible<String>>)> = VecDeque::new();
    let mut is_reading = true;
    loop {
        while is_reading && pending.len() < ahead {
            let (reply, answer) = mpsc::channel();
            let case = reader.next_case();
            is_reading = matches!(case, Ok(Some(_)));
            match case {
                Ok(Some(case)) => _ = jobs.send((case, reply)),
                Ok(None) => {}
                Err(fault) => _ = reply.send(Err(fault)),
            }
            pending.push_back((reader.take_warnings(), answer));
        }
        let Some((warnings, answer)) = pending.pop_front() else { return Ok(true) };
        warnings.into_iter().for_each(|warning| _ = listener(Progress::Warning(warning)));
        if let Ok(answer) = answer.recv()
            && !listener(Progress::Answer(answer?))
        {
            return Ok(false);
        }
    }
}
