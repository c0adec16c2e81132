//! Lowers what a run declares: its grid, edges and walls, and its names with their first values.

use super::runs::StartStep;
use super::scope::{Binding, Home, Place, Role};
use super::{Checked, Checker};
use crate::diagnostic::{Diagnostic, Span};
use crate::ir::{Edges, Expr, GridType, Lets, Op, Type, Variable};
use crate::syntax::ast::{self, Name, StatementKind as Kind};

impl<'a> Checker<'a> {
    /// The edges, walls, functions and rules, which hold for the whole run, and its grid.
    pub(super) fn declare_surroundings(
        &mut self,
        run: &'a ast::Run,
        given_grid: Option<Expr>,
    ) -> Checked<()> {
        let mut edges = self.edges;
        for statement in &run.body {
            match &statement.kind {
                Kind::Edges(own) => edges = Some(own),
                Kind::Wall(wall) => self.run_scope().walls.push(wall),
                Kind::Function(function) => {
                    self.declare_in_run(&function.name, Binding::Function(function, Home::Run))
                }
                Kind::Rule(rule) => self.declare_in_run(&rule.name, Binding::Rule(rule, Home::Run)),
                _ => {}
            }
        }
        // Until the run has its own, `grid` is the input's.
        let outer = self.outer_grid(run.keyword);
        self.run_scope().grid = outer.as_ref().and_then(|grid| {
            Some(Place {
                slot: grid.as_load()?,
                member: None,
                ty: grid.ty.clone(),
                role: Role::Plain,
            })
        });
        let own = run
            .grid
            .as_ref()
            .filter(|_| given_grid.is_none())
            .map(|grid| self.expr(grid))
            .transpose()?;
        self.run_scope().edges = match edges {
            None | Some(ast::Edges::Wall) => Edges::Wall,
            Some(ast::Edges::Open) => Edges::Open,
            Some(ast::Edges::Wrap) => Edges::Wrap,
            Some(ast::Edges::Endless(background)) => {
                self.run_scope().background = Some(self.expr(background)?);
                Edges::Endless
            }
        };
        let Some(mut source) = given_grid.or(own).or(outer) else {
            self.run_scope().edges = Edges::Endless;
            return Ok(());
        };
        if source.ty.listed_cell().is_some() {
            if self.run_scope().edges == Edges::Endless {
                return self.advise(
                    source.span,
                    "a grid with `edges endless` holds characters or integers",
                    "keep other cells in a map: `var cells = {} default (0, 0)`",
                );
            }
            let (whole, span) = (self.slot("", &source.ty), source.span);
            let cells = self.load(whole, span).field(1);
            let place = self.start_place("grid.values", &cells.ty, Role::Plain);
            self.run_scope()
                .start
                .extend([StartStep::Let(whole, source), StartStep::Let(place.slot, cells)]);
            self.run_scope().cells = Some(place);
            source = self.load(whole, span).field(0);
        }
        let source = self.with_run_edges(source)?;
        let place = self.start_place("grid", &source.ty, Role::Plain);
        self.run_scope().start.push(StartStep::Let(place.slot, source));
        self.run_scope().grid = Some(place);
        Ok(())
    }

    /// The grid with the edges of the run being lowered.
    pub(super) fn with_run_edges(&mut self, grid: Expr) -> Checked<Expr> {
        let Some(old) = grid.ty.grid() else {
            return self.refuse(grid.span, format!("this must be a grid, but it is {}", grid.ty));
        };
        let (ty, span) = (Type::Grid(GridType { edges: self.run_scope().edges, ..old }), grid.span);
        let mut background = self.run_scope().background.clone();
        if background.is_some() && self.zone() != super::runs::Zone::Start {
            background = Some(self.library("background", Vec::new(), span)?);
        }
        let background = background
            .map(|background| self.coerce(background, &old.cell(), "an endless grid's background"))
            .transpose()?;
        if background.is_none() && old.edges != Edges::Endless {
            return Ok(Expr { ty, ..grid });
        }
        Ok(Expr::op(Op::Background, [grid].into_iter().chain(background).collect(), ty, span))
    }

    pub(super) fn start_place(&mut self, name: &str, ty: &Type, role: Role) -> Place {
        let place = self.new_place(name, ty, role.clone());
        let range = if let Role::Ranged(ends) = role { Some(*ends) } else { None };
        self.run_scope().variables.push(Variable { slot: place.slot, range });
        place
    }

    pub(super) fn declare_in_run(&mut self, name: &'a Name, binding: Binding<'a>) {
        if self.run_scope().names.iter().any(|(own, _)| *own == name.text) && name.text != "_" {
            self.report(
                Diagnostic::scenario(format!("`{}` is already a name in this run", name.text))
                    .at(name.span),
            );
        }
        self.run_scope().names.push((&name.text, binding));
    }

    pub(super) fn declare_item(&mut self, kind: &'a Kind, span: Span) -> Checked<()> {
        let mut lets = Lets::new();
        let places = match kind {
            Kind::Agent(agent) => return self.declare_agent(agent),
            Kind::Const(pattern, value) => {
                let value = self
                    .expr(value)
                    .map(|value| self.share(value, &pattern.names()[0].text, &mut lets));
                for (name, (_, binding)) in
                    pattern.names().into_iter().zip(self.destructure(pattern, value.clone()))
                {
                    self.declare_in_run(name, binding);
                }
                self.run_scope()
                    .start
                    .extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));
                return value.map(|_| ());
            }
            Kind::Var(variable) => {
                let value = self.expr(&variable.value);
                let value = self.shared_among(&variable.pattern, value, &mut lets);
                let declared = self.variables(variable, value, &mut lets).into_iter();
                declared
                    .map(|(name, declared)| {
                        (
                            name,
                            declared.map(|(role, value)| {
                                (self.start_place(&name.text, &value.ty, role), value)
                            }),
                        )
                    })
                    .collect()
            }
            Kind::Tally(name, value) => vec![(name, self.tally(name, value))],
            Kind::Call(name, _) if name.text == "debug" => return Ok(()),
            Kind::Call(name, args) if let Some(declared) = self.declare_question(name, args) => {
                return declared;
            }
            Kind::Edges(_)
            | Kind::Wall(_)
            | Kind::Function(_)
            | Kind::Rule(_)
            | Kind::Stop(ast::Stop { trigger: Some(_), .. })
            | Kind::Side(..)
            | Kind::Tick(_)
            | Kind::Cells(_)
            | Kind::Look(ast::Look { subject: ast::LookSubject::Named(..), .. })
            | Kind::Rewrite { .. } => return Ok(()),
            _ => return Err(self.misplaced(kind, span)),
        };
        let firsts = super::all(places.into_iter().map(|(name, place)| {
            self.declare_in_run(
                name,
                place.clone().map_or(Binding::Broken, |(place, _)| Binding::Place(place)),
            );
            place.map(|(place, value)| (place.slot, value))
        }));
        lets.extend(firsts?);
        self.run_scope()
            .start
            .extend(lets.into_iter().map(|(slot, value)| StartStep::Let(slot, value)));
        Ok(())
    }

    fn tally(&mut self, name: &Name, value: &'a ast::Expr) -> Checked<(Place, Expr)> {
        let value = self.expr(value)?;
        if !matches!(value.ty, Type::Int | Type::Real | Type::Set(_) | Type::List(_) | Type::Text) {
            return self.refuse(
                value.span,
                format!("a tally is a number, a set, a list or text, but this is {}", value.ty),
            );
        }
        let place = self.new_place(&name.text, &value.ty, Role::Tally);
        self.run_scope().tallies.push(place.slot);
        Ok((place, value))
    }
}
