//! Lowers the sides of a game, its winners and its score.
//!
//! A tick is one side's move. The state holds who made the latest one, so a stop's `mover` is the
//! side that has just moved.

use super::runs::StartStep;
use super::scope::Role;
use super::{Checked, Checker};
use crate::diagnostic::Span;
use crate::ir::{Action, Arithmetic, Block, Expr, ExprKind, Question, Slot, Stop, Type, Winner};
use crate::syntax::ast::{self, RunKind, Statement, StatementKind as Kind};

pub struct Sides {
    names: [String; 2],
    /// The statement that is each side's move. With none, both sides perform the whole tick.
    moves: Vec<Span>,
    /// 1 or 2.
    mover: Slot,
}

impl Sides {
    pub fn named(&self) -> (Slot, [String; 2]) {
        (self.mover, self.names.clone())
    }
}

impl<'a> Checker<'a> {
    pub(super) fn declare_sides(&mut self, run: &'a ast::Run) -> Checked<()> {
        let side = |statement: &'a Statement| match &statement.kind {
            Kind::Side(name, _) => Some((name, statement.span)),
            _ => None,
        };
        let actor = |statement: &'a Statement| match &statement.kind {
            Kind::Agent(agent)
                if agent.body.iter().any(|own| !matches!(own.kind, Kind::Var(_))) =>
            {
                Some((&agent.name, statement.span))
            }
            _ => None,
        };
        let written: Vec<_> = run.body.iter().filter_map(side).collect();
        if run.kind != RunKind::Game {
            return written
                .first()
                .map_or(Ok(()), |(_, span)| self.refuse(*span, "`side` belongs in a `game`"));
        }
        let sides = if written.is_empty() {
            run.body.iter().filter_map(actor).collect()
        } else {
            written.clone()
        };
        let (names, moves) = match sides[..] {
            [(first, one), (second, other)] if first.text != second.text => {
                ([first.text.clone(), second.text.clone()], vec![one, other])
            }
            [] | [_] if written.is_empty() => (["first", "second"].map(str::to_owned), Vec::new()),
            _ => {
                return self.advise(
                    run.keyword,
                    "a game has two sides, with different names",
                    "write `side name { … }` for each, in the order that they move",
                );
            }
        };
        let ends = [1, 2].map(|side| Expr::int(side, run.keyword));
        let mover =
            self.start_place("mover", &Type::Int, Role::Ranged(Box::new(ends.clone().into()))).slot;
        self.run_scope().start.push(StartStep::Let(mover, ends[1].clone()));
        self.asking().sides = Some(Sides { names, moves, mover });
        Ok(())
    }

    fn sides(&self) -> Option<&Sides> {
        self.run.as_ref()?.asking.sides.as_ref()
    }

    /// What a game's tick begins with.
    pub(super) fn next_side(&self) -> Block {
        // A trace does not show what has no place in the scenario.
        let span = Span::default();
        let next = |sides: &Sides| {
            Action::assign(
                sides.mover,
                Expr::int(3, span).apply(Arithmetic::Subtract, self.load(sides.mover, span)),
                span,
            )
        };
        self.sides().map(next).into_iter().collect()
    }

    /// The statement's actions, which wait for their side's turn if they are its move.
    pub(super) fn in_turn(&self, statement: Span, actions: Block) -> Block {
        let own = |sides: &Sides| {
            Some((sides.mover, sides.moves.iter().position(|own| *own == statement)?))
        };
        match self.sides().and_then(own) {
            Some((mover, side)) => Action::branch(
                self.load(mover, Span::default()).is(side as i64 + 1),
                actions,
                Vec::new(),
                Span::default(),
            ),
            None => actions,
        }
    }

    /// The value of `mover`, `opponent` or `score`, in a game.
    pub(super) fn about_game(&mut self, word: &str, span: Span) -> Option<Checked<Expr>> {
        let Sides { names, mover, .. } = self.sides()?;
        let [first, second] = names.each_ref().map(|name| Expr::text(name, span));
        let is_first = self.load(*mover, span).is(1);
        Some(match word {
            "mover" => Ok(Expr::choice(is_first, first, second)),
            "opponent" => Ok(Expr::choice(is_first, second, first)),
            _ if names.iter().any(|name| name == word) => Ok(Expr::text(word, span)),
            "score" if matches!(self.zone(), super::runs::Zone::Result(_)) => {
                Ok(self.points(false, span))
            }
            "score" => self.advise(
                span,
                "`score` can be read only after a stop's `=>`",
                "if rules depend on it, keep it in a `var` as well",
            ),
            _ => return None,
        })
    }

    /// What `mover` or `opponent` is compared with, as a side's name.
    pub(super) fn beside_mover(&mut self, mover: &Expr, other: Expr) -> Checked<Expr> {
        let is_mover = |sides: &&Sides| matches!(&mover.kind, ExprKind::If(parts) if mover.ty == Type::Text && parts[0] == self.load(sides.mover, mover.span).is(1));
        let Some(Sides { names, .. }) = self.sides().filter(is_mover) else { return Ok(other) };
        let name = match (&other.ty, other.as_constant()) {
            (Type::Agent(agent), _) => {
                self.run.as_ref().map(|run| run.agents[*agent].ir.name.clone())
            }
            (Type::Text, Some(text)) => Some(text.to_string()),
            _ => None,
        };
        match name {
            Some(name) if names.contains(&name) => Ok(Expr::text(&name, other.span)),
            Some(_) => {
                let help = format!("the sides are `{}` and `{}`", names[0], names[1]);
                self.advise(other.span, "this is not a side of the game", help)
            }
            None => Ok(other),
        }
    }

    pub(super) fn score(&mut self, points: &'a ast::Expr, span: Span) -> Checked<Block> {
        let Some(mover) = self.sides().map(|sides| sides.mover) else {
            return self.advise(
                span,
                "only a `game` has a score",
                "a search has `cost`, and any run can have a `tally`",
            );
        };
        let points = self.typed(points, &Type::Int, "a score")?;
        let sign = Expr::int(3, span).apply(
            Arithmetic::Subtract,
            self.load(mover, span).apply(Arithmetic::Multiply, Expr::int(2, span)),
        );
        self.add_points(points.apply(Arithmetic::Multiply, sign), span)
    }

    pub(super) fn winner(&mut self, written: Option<&ast::Expr>) -> Checked<Winner> {
        let Some(written) = written else { return Ok(Winner::Nobody) };
        let Some(Sides { names: [first, second], .. }) = self.sides() else {
            return self.refuse(written.span, "only a `game` has a winner");
        };
        match written.as_name().unwrap_or_default() {
            name if name == first => Ok(Winner::First),
            name if name == second => Ok(Winner::Second),
            "mover" => Ok(Winner::Mover),
            "opponent" => Ok(Winner::Opponent),
            _ => {
                let help = format!("write `{first}`, `{second}`, `mover` or `opponent`");
                self.advise(written.span, "this is not a side of the game", help)
            }
        }
    }

    pub(super) fn pose_game(&mut self, stops: &[Stop]) -> Checked<()> {
        self.asking().question = Question::Game;
        if let Some(stop) = stops.iter().find(|stop| {
            stop.winner != Winner::Nobody && matches!(stop.trigger, crate::ir::Trigger::On(_))
        }) {
            return self.advise(
                stop.span,
                "an ending has no `won by`",
                "a side that is stuck loses, and a game without end is a draw",
            );
        }
        let Some(points) = self.asking().points else { return Ok(()) };
        if let Some(stop) = stops.iter().find(|stop| stop.winner != Winner::Nobody) {
            return self.advise(
                stop.span,
                "a game is played for a win or for a score, and this one has both",
                "to reward a win, `score` a large number",
            );
        }
        // While states are expanded, a tally holds what one tick has added.
        let gain = self.load(points, Span::default());
        self.asking().labels.push(gain);
        Ok(())
    }
}
