//! Spells out moves, turns and walls as requirements and assignments.

use super::expressions::wrapped;
use super::forms::on_grid;
use super::scope::{Home, Place};
use super::{Checked, Checker, all};
use crate::diagnostic::Span;
use crate::ir::{
    Action, ActionKind, Arithmetic, Block, Change, Edges, Expr, Label, Lets, Op, Reason, Type,
    after, lets_then,
};
use crate::syntax::ast::{self, Choice, Name, WallTest};

fn step(block: Block, span: Span) -> Block {
    vec![ActionKind::Labelled(Label::Step, block).at(span)]
}

fn edges(grid: &Option<Expr>) -> Edges {
    grid.as_ref().and_then(|grid| grid.ty.grid()).map_or(Edges::Endless, |grid| grid.edges)
}

impl<'a> Checker<'a> {
    /// Whether a position that is on the grid, and cheap to repeat, is a wall now.
    pub(super) fn blocked(&mut self, position: &Expr) -> Checked<Expr> {
        let own = self.run.iter().flat_map(|run| &run.walls).map(|wall| (*wall, Home::Run));
        let walls: Vec<_> = self.walls.iter().map(|wall| (*wall, Home::Top)).chain(own).collect();
        let test = |this: &mut Self, (wall, home): &(&'a ast::Wall, Home)| {
            this.inline(wall.subject.span, *home, position.span, |this| {
                this.scope.here = Some(position.clone());
                this.wall_test(wall, position.clone().at(wall.subject.span))
            })
        };
        let tests = self.linked(walls.len(), position.span, |this| {
            all(walls.iter().map(|wall| test(this, wall)))
        })?;
        Ok(tests
            .into_iter()
            .rev()
            .fold(Expr::bool(false, position.span), |rest, test| test.or(rest)))
    }

    fn wall_test(&mut self, wall: &'a ast::Wall, position: Expr) -> Checked<Expr> {
        let test = match wall.test {
            WallTest::When => {
                self.evidence.has_computed_walls = true;
                self.condition(&wall.subject)
            }
            WallTest::At => self
                .check_axis_order(&wall.subject)
                .and_then(|()| self.expr(&wall.subject))
                .and_then(|places| match places.ty.item().unwrap_or(places.ty.clone()) {
                    Type::Agent(_) => self.stands_in_way(places, position),
                    _ => self.is_or_is_in(position, places),
                }),
            WallTest::Cell => match self.expr(&wall.subject)? {
                cells
                    if cells.ty == Type::Bool
                        && cells.as_bool().and(self.listed_cells()).is_none() =>
                {
                    self.advise(
                        cells.span,
                        "`wall` takes cells, but this is a condition",
                        "write `wall when …`",
                    )
                }
                cells
                    if self.listed_cells().is_none()
                        && cells.ty.mentions(&|part| {
                            part.rank().is_some() || matches!(part, Type::Agent(_))
                        }) =>
                {
                    self.advise(
                        cells.span,
                        format!("`wall` takes what cells hold, but this is {}", cells.ty),
                        "write `wall at …`",
                    )
                }
                cells => self.cell_at(position).and_then(|cell| self.is_or_is_in(cell, cells)),
            },
        };
        let guard = wall
            .guard
            .as_ref()
            .map_or(Ok(Expr::bool(true, wall.subject.span)), |guard| self.condition(guard));
        Ok(test?.and(guard?))
    }

    /// Whether the edges let an agent be there, and whether the walls do.
    fn passable(&mut self, position: &Expr) -> Checked<(Expr, Expr)> {
        let (grid, yes) = (self.current_grid(position.span), Expr::bool(true, position.span));
        let inside = grid.as_ref().map_or(yes.clone(), |grid| on_grid(grid, position));
        let clear = self.blocked(position)?.not();
        Ok(if edges(&grid) == Edges::Open {
            (yes.clone(), if clear.as_bool() == Some(true) { yes } else { inside.not().or(clear) })
        } else {
            (inside, clear)
        })
    }

    pub(super) fn free(&mut self, position: Expr) -> Checked<Expr> {
        let grid = self.current_grid(position.span);
        let rank = grid
            .as_ref()
            .and_then(|grid| grid.ty.grid())
            .map(|grid| grid.rank)
            .or(position.ty.rank());
        let position =
            self.coerce(position, &Type::position(rank.unwrap_or(2)), "what `free` tests")?;
        let mut lets = Lets::new();
        let position = self.share_briefly(
            grid.map_or(position.clone(), |grid| wrapped(&grid, position)),
            "",
            &mut lets,
        );
        let (inside, clear) = self.passable(&position)?;
        Ok(after(lets, inside.and(clear)))
    }

    /// Lowers `act` for the value, or with `any` for each of its items as a branch.
    fn with_choice(
        &mut self,
        choice: &'a Choice,
        span: Span,
        act: impl FnOnce(&mut Self, Expr) -> Checked<Block>,
    ) -> Checked<Block> {
        let value = self.expr(&choice.value);
        let Some(any) = choice.any else { return act(self, value?) };
        let allowed = self.allow_branching("`any`", any);
        let (source, ty) = self.source(value?)?;
        let slot = self.slot("", &ty);
        let body = act(self, Expr::load(slot, ty, source.span))?;
        allowed.map(|()| vec![ActionKind::Choose(slot, source, body).at(span)])
    }

    pub(super) fn move_statement(&mut self, direction: &'a Choice, span: Span) -> Checked<Block> {
        self.with_choice(direction, span, |this, direction| this.move_by(direction, span))
    }

    pub(super) fn follow(&mut self, character: &'a ast::Expr, span: Span) -> Checked<Block> {
        let character = self.typed(character, &Type::Char, "what is followed")?;
        let direction = self.library("dir", vec![character], span)?;
        self.move_by(direction, span)
    }

    fn heading(&mut self, what: &str, span: Span) -> Checked<Place> {
        let agent = self.acting_agent(what, span)?;
        self.field_place(&agent, &Name { text: "heading".to_owned(), span })
    }

    pub(super) fn forward(&mut self, span: Span) -> Checked<Block> {
        let heading = self.heading("`forward`", span)?;
        self.move_by(heading.read(span), span)
    }

    fn move_by(&mut self, direction: Expr, span: Span) -> Checked<Block> {
        self.evidence.has_moves = true;
        let agent = self.acting_agent("a move", span)?;
        let (place, grid) = (self.position_of(&agent)?, self.current_grid(span));
        let mut lets = Lets::new();
        let direction = self.coerce(direction, &place.ty, "a move's direction")?;
        let route = self.route_tally(&agent);
        let direction =
            if route.is_some() { self.share(direction, "", &mut lets) } else { direction };
        let ahead = Expr::op(
            Op::Arithmetic(Arithmetic::Add),
            vec![place.read(span), direction.clone()],
            place.ty.clone(),
            span,
        );
        let target = self.slot("", &place.ty);
        lets.push((target, grid.as_ref().map_or(ahead.clone(), |grid| wrapped(grid, ahead))));
        let there = Expr::load(target, place.ty.clone(), span);
        let (inside, clear) = self.passable(&there)?;

        let leaving = grid.as_ref().filter(|_| edges(&grid) == Edges::Open).and_then(|grid| {
            Action::require(on_grid(grid, &place.read(span)), Reason::Outside, span)
        });
        let tests = Action::require(inside, Reason::Edge(target), span)
            .into_iter()
            .chain(Action::require(clear, Reason::Wall(target), span));
        let record =
            route.map(|route| ActionKind::Change(route, Change::Insert, direction).at(span));
        let rest = tests.chain([Self::write(&place, there, span)]).chain(record).collect();
        Ok(step(leaving.into_iter().chain(lets_then(lets, rest)).collect(), span))
    }

    pub(super) fn wait(&mut self, span: Span) -> Checked<Block> {
        // With no agent there is no wall to test.
        let Some(agent) = self.scope.agent.clone() else { return Ok(Vec::new()) };
        let place = self.position_of(&agent)?;
        let target = self.slot("", &place.ty);
        let (_, clear) = self.passable(&Expr::load(target, place.ty.clone(), span))?;
        let test = Action::require(clear, Reason::Wall(target), span);
        Ok(step(
            test.map_or(Vec::new(), |test| lets_then(vec![(target, place.read(span))], vec![test])),
            span,
        ))
    }

    pub(super) fn turn(&mut self, turn: &'a Choice, span: Span) -> Checked<Block> {
        self.with_choice(turn, span, |this, turn| {
            let (turn, heading) = (
                this.coerce(turn, &Type::Turn, "what `turn` takes"),
                this.heading("`turn`", span)?,
            );
            let turned =
                Expr::op(Op::Rotate, vec![heading.read(span), turn?], heading.ty.clone(), span);
            Ok(step(vec![Self::write(&heading, turned, span)], span))
        })
    }
}
