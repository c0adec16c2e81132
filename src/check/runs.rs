//! Lowers a run for one kind of call.

use std::sync::Arc;

use super::agents::AgentScope;
use super::reports::add_report;
use super::scope::{Binding, Home, Place, Scope};
use super::{Checked, Checker, all};
use crate::diagnostic::Span;
use crate::ir::{
    Block, Cost, Edges, Ending, Expr, ExprKind, Run, RunId, Slot, Survey, Type, Variable, Walls,
};
use crate::library::Form;
use crate::syntax::ast::{self, StatementKind as Kind};
use crate::value::Value;

/// Which part of a run is being lowered, which decides what may be read.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Zone {
    Top,
    #[default]
    Start,
    Rules,
    /// After the `=>` of a stop, with its ending if it is a `stop on`.
    Result(Option<Ending>),
}

pub enum StartStep {
    Let(Slot, Expr),
    Choose(Slot, Expr),
}

impl StartStep {
    pub fn slot(&self) -> Slot {
        let (Self::Let(slot, _) | Self::Choose(slot, _)) = self;
        *slot
    }
}

pub struct RunScope<'a> {
    /// The chain of calls that leads here.
    pub key: Vec<Span>,
    pub kind: ast::RunKind,
    pub searches: bool,
    pub asking: super::questions::Asking<'a>,
    pub zone: Zone,
    pub names: Vec<(&'a str, Binding<'a>)>,
    pub agents: Vec<AgentScope<'a>>,
    pub walls: Vec<&'a ast::Wall>,
    pub edges: Edges,
    pub background: Option<Expr>,
    pub grid: Option<Place>,
    /// If the grid is listed: its cells. `grid` is then its indexes.
    pub cells: Option<Place>,
    /// The flag that a `stop` among the actions raises, those stops, and the slots that they read.
    pub stopped: Option<Slot>,
    pub action_stops: Vec<crate::ir::Stop>,
    pub carried: Vec<Slot>,
    /// The first slot that was made for the tick, once that has been begun.
    pub first_local: Option<Slot>,
    /// Each field that a `spawn` has no value for, with that `spawn`. Nothing may read it.
    pub left_blank: Vec<(Slot, Span)>,
    pub start: Vec<StartStep>,
    /// All that would be state if the tick changed it.
    pub variables: Vec<Variable>,
    pub tallies: Vec<Slot>,
    /// Each slot that `was` is applied to, with its copy.
    pub previous: Vec<(Slot, Slot)>,
    pub histories: Vec<(Form, usize, Slot)>,
    /// Adds to the histories, at time 0 and after each tick.
    pub recording: Block,
    pub surveys: Vec<Survey>,
    pub cost: Option<Cost>,
    pub time: Slot,
    pub cycle_start: Slot,
    pub cycle_length: Slot,
}

impl RunScope<'_> {
    /// Whether the slot is part of the state, or of a path's history.
    pub fn owns(&self, slot: Slot) -> bool {
        self.variables.iter().any(|own| own.slot == slot)
            || self.carried.contains(&slot)
            || self.outlasts_tick(slot)
    }

    /// Whether the slot is one that results read and that was made only when one first did.
    pub fn outlasts_tick(&self, slot: Slot) -> bool {
        self.tallies.contains(&slot)
            || self.previous.iter().any(|(_, copy)| *copy == slot)
            || self.surveys.iter().any(|survey| survey.slot == slot)
            || self.cost.is_some_and(|cost| cost.total == slot)
    }

    /// What a `repeat` may add to without that counting as a change.
    pub fn unwatched(&self) -> Vec<Slot> {
        self.tallies.iter().copied().chain(self.cost.map(|cost| cost.tick)).collect()
    }
}

/// A run lowered for arguments of these types and constant values.
pub struct Instance {
    definition: Span,
    arguments: Vec<(Type, Option<Value>)>,
    reports: bool,
    /// The run, its type, and where its value is kept if it has no arguments to vary.
    lowered: Checked<(RunId, Type, Slot)>,
}

impl<'a> Checker<'a> {
    pub(super) fn zone(&self) -> Zone {
        self.run.as_ref().map_or(Zone::Top, |run| run.zone)
    }

    pub(super) fn run_scope(&mut self) -> &mut RunScope<'a> {
        self.run.as_mut().expect("only a run has agents and stops")
    }

    pub(super) fn call_run(
        &mut self,
        run: &'a ast::Run,
        mut args: Vec<Expr>,
        grid: Option<Expr>,
        span: Span,
    ) -> Checked<Expr> {
        if let Some(name) = &run.name {
            self.check_arity(name, run.parameters.len(), args.len(), span)?;
        }
        let starts_from_top = run.name.is_some()
            && run.grid.is_none()
            && self.run.is_none()
            && self.top.grid.is_some();
        args.extend(
            grid.or(self.outer_grid(span).filter(|_| starts_from_top && !self.top.is_hidden)),
        );
        if let Some(agent) =
            args.iter().find(|arg| arg.ty.mentions(&|part| matches!(part, Type::Agent(_))))
        {
            return self.advise(agent.span, "an agent cannot leave its run", "pass its `.pos`");
        }
        let arguments: Vec<_> =
            args.iter().map(|arg| (arg.ty.clone(), arg.as_constant().cloned())).collect();
        let reports = self.call_reports();
        let known = self.instances.iter().find(|instance| {
            run.name.is_some()
                && instance.definition == run.keyword
                && instance.arguments == arguments
                && instance.reports == reports
        });
        let (id, ty, cache) = match known {
            Some(instance) => instance.lowered.clone()?,
            None => {
                let lowered = self.instantiate(run, args.iter().cloned().map(Ok).collect(), span);
                self.instances.push(Instance {
                    definition: run.keyword,
                    arguments,
                    reports,
                    lowered: lowered.clone(),
                });
                lowered?
            }
        };
        args.retain(|arg| arg.as_constant().is_none());
        let is_fixed = args.is_empty() && run.name.is_some();
        let call = Expr::new(ExprKind::Run(id, args), ty.clone(), span);
        Ok(if is_fixed {
            Expr::new(ExprKind::Cached(cache, Arc::new(call)), ty, span)
        } else {
            call
        })
    }

    /// An argument past the parameters is the grid given with `on`.
    pub(super) fn instantiate(
        &mut self,
        run: &'a ast::Run,
        args: Vec<Checked<Expr>>,
        site: Span,
    ) -> Checked<(RunId, Type, Slot)> {
        // An unnamed run can read, but not change, the names around it.
        let readable = |(name, binding): &(&'a str, Binding<'a>)| {
            (
                *name,
                if let Binding::Place(place) = binding {
                    Binding::Value(place.read(site))
                } else {
                    binding.clone()
                },
            )
        };
        let names = self.scope.locals.iter().filter(|_| run.name.is_none()).map(readable).collect();
        let definition = run.name.as_ref().map_or(run.keyword, |name| name.span);
        let reports = self.call_reports();
        let lowered = self.inline(definition, Home::Run, site, |this| {
            let scope = this.new_run_scope(run, names);
            let (outer, outside) =
                (this.run.replace(scope), std::mem::take(&mut this.evidence.outside));
            let lowered = this.within_scope(Scope::default(), |this| {
                this.apart(run.name.is_some(), |this| this.lower_run(run, args, reports))
            });
            (this.run, this.evidence.outside) = (outer, outside);
            lowered
        })?;
        let ty = self.resolve(&lowered.stops[0].result.ty);
        self.runs.push(lowered);
        Ok((self.runs.len() - 1, ty.clone(), self.slot("", &ty)))
    }

    fn new_run_scope(
        &mut self,
        run: &ast::Run,
        names: Vec<(&'a str, Binding<'a>)>,
    ) -> RunScope<'a> {
        RunScope {
            key: self.calls.iter().map(|(_, site)| *site).collect(),
            kind: run.kind,
            searches: run.searches(),
            asking: Default::default(),
            zone: Zone::Start,
            names,
            agents: Vec::new(),
            walls: Vec::new(),
            edges: Edges::Wall,
            background: None,
            grid: None,
            cells: None,
            stopped: None,
            action_stops: Vec::new(),
            carried: Vec::new(),
            first_local: None,
            left_blank: Vec::new(),
            start: Vec::new(),
            variables: Vec::new(),
            tallies: Vec::new(),
            previous: Vec::new(),
            histories: Vec::new(),
            recording: Vec::new(),
            surveys: Vec::new(),
            cost: None,
            time: self.slot("time", &Type::Int),
            cycle_start: self.slot("cycle.start", &Type::Int),
            cycle_length: self.slot("cycle.length", &Type::Int),
        }
    }

    fn lower_run(
        &mut self,
        run: &'a ast::Run,
        args: Vec<Checked<Expr>>,
        reports: bool,
    ) -> Checked<Run> {
        let shown: Vec<String> = run
            .parameters
            .iter()
            .zip(&args)
            .map(|(name, arg)| {
                arg.as_ref()
                    .ok()
                    .and_then(Expr::as_constant)
                    .map_or(name.text.clone(), Value::quoted)
            })
            .collect();
        let name = run.name.as_ref().map_or(String::new(), |name| name.text.clone());
        let name = if shown.is_empty() { name } else { format!("{name}({})", shown.join(", ")) };
        let (mut parameters, mut given_grid) = (Vec::new(), None);
        for (index, arg) in args.into_iter().enumerate() {
            let name = run.parameters.get(index).map(|name| name.text.as_str());
            let value = arg.map(|arg| match arg.as_constant() {
                Some(_) => arg,
                None => {
                    parameters.push(self.slot(name.unwrap_or("grid"), &arg.ty));
                    Expr::load(parameters[parameters.len() - 1], arg.ty, arg.span)
                }
            });
            match name {
                Some(name) => self
                    .run_scope()
                    .names
                    .push((name, value.map_or(Binding::Broken, Binding::Value))),
                None => given_grid = Some(value?),
            }
        }
        self.declare_surroundings(run, given_grid)?;
        self.declare_sides(run)?;
        let declared = all(run
            .body
            .iter()
            .map(|statement| self.declare_item(&statement.kind, statement.span)));
        let within = run
            .within
            .as_ref()
            .map(|bound| self.typed(bound, &Type::Int, "the bound of `within`"))
            .transpose();
        self.run_scope().zone = Zone::Rules;
        // Stops come first, so that moves know whether a result reads their route.
        let stops = self.stops(run);
        let reporting = reports.then(|| self.prepare_report(run.keyword)).transpose()?;
        self.run_scope().zone = Zone::Rules;
        let tick = self.keep_routes(run.keyword).and_then(|()| self.tick(run));
        let walls = self.walls_to_draw();
        let looks = self.named_looks(run);
        declared?;
        let (tick, stops) = (tick?, stops?);
        let mut tick = self.with_births(tick, &stops, run.keyword)?;
        let stops = self.finish_stops(run, &mut tick, stops)?;
        let mut lowered = self.assemble(run, tick, stops, within?);
        (lowered.name, lowered.parameters, lowered.walls) = (name, parameters, walls);
        lowered.looks = looks;
        self.finish_run(lowered).map(|run| add_report(run, reporting))
    }

    fn tick(&mut self, run: &'a ast::Run) -> Checked<Block> {
        self.run_scope().first_local = Some(self.slots.next());
        let mut agents = 0..;
        let blocks = all(run.body.iter().map(|statement| match &statement.kind {
            Kind::Agent(agent) => {
                self.agent_turn(agents.next().unwrap_or_default(), agent, statement.span)
            }
            Kind::Tick(body) => self.block(body),
            Kind::Side(name, body) => self.block(body).map(|body| {
                vec![
                    crate::ir::ActionKind::Labelled(
                        crate::ir::Label::Rule(name.text.clone()),
                        body,
                    )
                    .at(statement.span),
                ]
            }),
            Kind::Call(name, _) if name.text == "debug" => {
                self.block(std::slice::from_ref(statement))
            }
            Kind::Cells(_) | Kind::Rewrite { .. } => self.block(std::slice::from_ref(statement)),
            _ => Ok(Vec::new()),
        }))?;
        let followed_by = |rest: Block, mut block: Block| {
            let goes_on = self.has_not_jumped(&block, run.keyword).filter(|_| !rest.is_empty());
            block.extend(crate::ir::Action::branch(
                goes_on.unwrap_or(Expr::bool(true, run.keyword)),
                rest,
                Vec::new(),
                Span::default(),
            ));
            block
        };
        let turns = run
            .body
            .iter()
            .zip(blocks)
            .map(|(statement, block)| self.in_turn(statement.span, block));
        Ok([self.next_side(), turns.rev().fold(Block::new(), followed_by)].concat())
    }

    /// The walls as the first agent meets them. `None` where that has no single meaning.
    fn walls_to_draw(&mut self) -> Option<Walls> {
        let span = Span::default();
        let ty = match self.current_grid(span) {
            Some(grid) => Type::position(grid.ty.grid()?.rank),
            None => {
                self.run_scope()
                    .agents
                    .first()?
                    .fields
                    .iter()
                    .find(|(name, _)| *name == "pos")?
                    .1
                    .clone()?
                    .ty
            }
        };
        let (pos, faults) = (self.slot("pos", &ty), self.faults.len());
        let is_single =
            self.run_scope().agents.first().is_some_and(|agent| agent.ir.group.is_none());
        let scope = Scope {
            agent: is_single.then(|| Expr::constant(Value::Int(0), Type::Agent(0), span)),
            ..Scope::default()
        };
        let blocked = self.within_scope(scope, |this| this.blocked(&Expr::load(pos, ty, span)));
        self.faults.truncate(faults);
        Some(Walls { pos, blocked: blocked.ok()? })
    }
}
