//! Lowers the sides of a game, its winners and its score.
//!
//! A tick is one side's move. The state holds who made the latest one, so a stop's `mover` is the
//! side that has just moved.

use super::builder::RunBuilder;
use super::state::StartStep;
use crate::check::build::Builder;
use crate::check::faults::{Checked, Faults};
use crate::check::names::Agents;
use crate::check::place::Role;
use crate::diagnostic::{Mistake, Span};
use crate::ir::{
    Action, Arithmetic, Block, Expr, ExprKind, Question, Slot, Stop, Trigger, Type, Winner,
};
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

    /// What a game's tick begins with.
    pub fn next_turn(&self) -> Action {
        // A trace does not show what has no place in the scenario.
        let span = Span::default();
        let other = Expr::int(3, span).apply(Arithmetic::Subtract, self.mover(span));
        Action::assign(self.mover, other, span)
    }

    fn mover(&self, span: Span) -> Expr {
        Expr::load(self.mover, Type::Int, span)
    }

    /// The statement's actions, which wait for their side's turn if they are its move.
    pub fn in_turn(&self, statement: Span, actions: Block) -> Block {
        let Some(side) = self.moves.iter().position(|own| *own == statement) else {
            return actions;
        };
        let span = Span::default();
        Action::branch(self.mover(span).is(side as i64 + 1), actions, Vec::new(), span)
    }

    /// The value of `mover`, of `opponent` or of a side's name.
    pub fn value_of(&self, word: &str, span: Span) -> Option<Expr> {
        let [first, second] = self.names.each_ref().map(|name| Expr::text(name, span));
        let is_first = self.mover(span).is(1);
        match word {
            "mover" => Some(Expr::choice(is_first, first, second)),
            "opponent" => Some(Expr::choice(is_first, second, first)),
            _ => self.names.iter().any(|name| name == word).then(|| Expr::text(word, span)),
        }
    }

    /// Points for the side that moves, as points for the first side.
    pub fn signed(&self, points: Expr, span: Span) -> Expr {
        let twice = self.mover(span).apply(Arithmetic::Multiply, Expr::int(2, span));
        points.apply(Arithmetic::Multiply, Expr::int(3, span).apply(Arithmetic::Subtract, twice))
    }

    /// `other` as a side's name, if it is compared with `mover` or `opponent`.
    pub fn beside_mover(
        &self,
        faults: &mut Faults,
        agents: &Agents,
        mover: &Expr,
        other: Expr,
    ) -> Checked<Expr> {
        let is_first = self.mover(mover.span).is(1);
        let is_mover = mover.ty == Type::Text
            && matches!(&mover.kind, ExprKind::If(parts) if parts[0] == is_first);
        let name = match (&other.ty, other.as_constant()) {
            (Type::Agent(agent), _) if is_mover => agents[*agent].ir.name.clone(),
            (Type::Text, Some(text)) if is_mover => text.to_string(),
            _ => return Ok(other),
        };
        if self.names.contains(&name) {
            return Ok(Expr::text(&name, other.span));
        }
        let [first, second] = &self.names;
        let help = format!("the sides are `{first}` and `{second}`");
        faults.advise(Mistake::UnknownName, other.span, "this is not a side of the game", help)
    }

    /// The side that follows `won by`.
    pub fn winner(&self, faults: &mut Faults, written: &ast::Expr) -> Checked<Winner> {
        let [first, second] = &self.names;
        match written.as_name().unwrap_or_default() {
            name if name == first => Ok(Winner::First),
            name if name == second => Ok(Winner::Second),
            "mover" => Ok(Winner::Mover),
            "opponent" => Ok(Winner::Opponent),
            _ => {
                let help = format!("write `{first}`, `{second}`, `mover` or `opponent`");
                faults.advise(
                    Mistake::UnknownName,
                    written.span,
                    "this is not a side of the game",
                    help,
                )
            }
        }
    }
}

pub fn declare_sides<'a>(
    build: &mut Builder,
    run: &mut RunBuilder,
    written: &'a ast::Run,
) -> Checked<()> {
    let side = |statement: &'a Statement| match &statement.kind {
        Kind::Side(name, _) => Some((name, statement.span)),
        _ => None,
    };
    let actor = |statement: &'a Statement| match &statement.kind {
        Kind::Agent(agent) if agent.body.iter().any(|own| !matches!(own.kind, Kind::Var(_))) => {
            Some((&agent.name, statement.span))
        }
        _ => None,
    };
    let named: Vec<_> = written.body.iter().filter_map(side).collect();
    if run.kind != RunKind::Game {
        return named.first().map_or(Ok(()), |(_, span)| {
            build.faults.refuse(Mistake::Misplaced, *span, "`side` belongs in a `game`")
        });
    }
    let sides = if named.is_empty() {
        written.body.iter().filter_map(actor).collect()
    } else {
        named.clone()
    };
    let (names, moves) = match sides[..] {
        [(first, one), (second, other)] if first.text != second.text => {
            ([first.text.clone(), second.text.clone()], vec![one, other])
        }
        [] | [_] if named.is_empty() => (["first", "second"].map(str::to_owned), Vec::new()),
        _ => {
            return build.faults.advise(
                Mistake::BadValue,
                written.keyword,
                "a game has two sides, with different names",
                "write `side name { … }` for each, in the order that they move",
            );
        }
    };
    let ends = [1, 2].map(|side| Expr::int(side, written.keyword));
    let mover = run
        .state
        .add_variable(
            &mut build.slots,
            "mover",
            &Type::Int,
            Role::Ranged(Box::new(ends.clone().into())),
        )
        .slot;
    run.state.start.push(StartStep::Let(mover, ends[1].clone()));
    run.asking.sides = Some(Sides { names, moves, mover });
    Ok(())
}

pub fn pose_game(build: &mut Builder, run: &mut RunBuilder, stops: &[Stop]) -> Checked<()> {
    run.asking.question = Question::Game;
    if let Some(stop) = stops
        .iter()
        .find(|stop| stop.winner != Winner::Nobody && matches!(stop.trigger, Trigger::On(_)))
    {
        return build.faults.advise(
            Mistake::Misplaced,
            stop.span,
            "an ending has no `won by`",
            "a side that is stuck loses, and a game without end is a draw",
        );
    }
    let Some(points) = run.costs.points else { return Ok(()) };
    if let Some(stop) = stops.iter().find(|stop| stop.winner != Winner::Nobody) {
        return build.faults.advise(
            Mistake::Unanswerable,
            stop.span,
            "a game is played for a win or for a score, and this one has both",
            "to reward a win, `score` a large number",
        );
    }
    // While states are expanded, a tally holds what one tick has added.
    let gain = build.slots.load(points, Span::default());
    run.asking.labels.push(gain);
    Ok(())
}
