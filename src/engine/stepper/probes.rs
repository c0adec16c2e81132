//! Copies of a program's runs that give away more than their result.
//!
//! A copy's stops claim to read the whole state, and a search's copy keeps its path in tallies.
//! Every engine must honour that, so the fastest one can find an ending, a winning path or the
//! state at a distant tick with no knowledge of replays.

use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Block, Change, Expr, Op, Program, Run, RunId, Slot, SlotInfo, Slots, Stop,
    Survey, SurveyKind, Trigger, Type,
};
use crate::value::Value;

pub struct Probes {
    /// One for each of the scenario's own runs.
    pub(super) runs: Vec<Probe>,
    /// A spare slot for the witness.
    pub(super) latest_event: Slot,
}

pub(super) struct Probe {
    /// Its value is the index of the stop that fired, and a list with that stop's result.
    pub whole: RunId,
    /// For a simulation: the same, with a last stop at the tick that a last argument gives. That
    /// stop's list is empty.
    pub until: Option<RunId>,
    /// For a search: each slot that tells one outcome from another, with the list of its values
    /// along the winning path. The tick's cost is last, and has no value for the start.
    pub path: Vec<(Slot, Slot)>,
    pub arrival: Option<Slot>,
    /// The run's parameters, and then the one that `until` adds.
    pub parameters: Vec<Slot>,
    pub time: Slot,
}

impl Probes {
    pub fn add_to(program: &mut Program) -> Self {
        let runs = (0..program.runs.len()).map(|id| Probe::add_to(program, id)).collect();
        Self { runs, latest_event: hidden(&mut program.slots, Type::Int) }
    }
}

fn hidden(slots: &mut Slots<SlotInfo>, ty: Type) -> Slot {
    slots.add(SlotInfo { name: String::new(), ty })
}

impl Probe {
    fn add_to(program: &mut Program, id: RunId) -> Self {
        let mut run = program.runs[id].clone();
        let slots = &mut program.slots;
        let (path, arrival) = match run.searches {
            true => (keep_path(&mut run, slots), keep_arrival(&mut run, slots)),
            false => (Vec::new(), None),
        };
        for stop in &mut run.stops {
            let ty = stop.result.ty.clone().list();
            let span = stop.result.span;
            stop.result = Expr::op(Op::List, vec![stop.result.clone()], ty, span);
        }
        let until = (!run.searches).then(|| with_last_tick(run.clone(), slots));
        let parameters = until.as_ref().unwrap_or(&run).parameters.clone();
        let time = run.time;
        let mut add = |mut run: Run| {
            reveal(&mut run, arrival);
            program.runs.push(run);
            program.runs.len() - 1
        };
        Self { whole: add(run), until: until.map(add), path, arrival, parameters, time }
    }
}

fn reveal(run: &mut Run, arrival: Option<Slot>) {
    let clock = [run.time, run.cycle_start, run.cycle_length];
    let of_one_path: Vec<Slot> = run
        .state_slots()
        .chain(run.carried_slots())
        .chain(clock.into_iter().take(if run.searches { 1 } else { 3 }))
        .collect();
    for index in 0..run.stops.len() {
        let has_path = run.has_path(index);
        let stop = &mut run.stops[index];
        if has_path {
            stop.reads.extend(&of_one_path);
        }
        stop.reads.extend(arrival);
        let number = Expr::int(index as i64, stop.span);
        stop.result = Expr::tuple(vec![number, stop.result.clone()], stop.result.span);
    }
}

fn with_last_tick(mut run: Run, slots: &mut Slots<SlotInfo>) -> Run {
    let tick = hidden(slots, Type::Int);
    let span = run.span;
    run.parameters.push(tick);
    run.stops.push(Stop {
        trigger: Trigger::At(Expr::load(tick, Type::Int, span)),
        result: Expr::constant(Value::list([]), run.stops[0].result.ty.clone(), span),
        winner: Default::default(),
        reads: Default::default(),
        span,
    });
    run
}

fn keep_arrival(run: &mut Run, slots: &mut Slots<SlotInfo>) -> Option<Slot> {
    let agent = run
        .agents
        .first()
        .filter(|_| run.question == crate::ir::Question::Cheapest && !run.has_estimate())?;
    let place = slots[agent.pos].ty.clone();
    let place = if agent.group.is_some() { place.item()? } else { place };
    let price = run.cost.map_or(Type::Int, |cost| slots[cost.total].ty.clone());
    let slot = hidden(slots, place.map_to(price));
    run.surveys.push(Survey { kind: SurveyKind::Arrival, agent: 0, slot });
    Some(slot)
}

fn keep_path(run: &mut Run, slots: &mut Slots<SlotInfo>) -> Vec<(Slot, Slot)> {
    let span = Span::default();
    let kept: Vec<Slot> = run
        .state_slots()
        .chain(run.carried.iter().copied())
        .chain(run.cost.map(|cost| cost.tick))
        .collect();
    let mut path = Vec::new();
    let mut additions = Block::new();
    for slot in kept {
        let ty = slots[slot].ty.clone();
        let list = hidden(slots, ty.clone().list());
        let empty = Expr::constant(Value::list([]), ty.clone().list(), span);
        run.setup.push(ActionKind::Let(list, empty).at(span));
        run.tallies.push(list);
        additions
            .push(ActionKind::Change(list, Change::Insert, Expr::load(slot, ty, span)).at(span));
        path.push((slot, list));
    }
    end_of_start(&mut run.start).extend_from_slice(&additions[..run.state.len()]);
    run.tick.extend(additions);
    path
}

/// The innermost block of a start, which sees all of its choices.
fn end_of_start(start: &mut Block) -> &mut Block {
    if !matches!(start.last(), Some(Action { kind: ActionKind::Choose(..), .. })) {
        return start;
    }
    let choice = start.last_mut().expect("it was just seen");
    end_of_start(choice.parts_mut().1.remove(0))
}
