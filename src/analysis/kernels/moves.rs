//! Finds the searches whose state is one position and whose moves are fixed offsets.

use foldhash::HashMap;

use super::Obstacle;
use super::unroll::Rules;
use crate::ir::{
    Action, ActionKind, Arithmetic, Change, Comparison, Edges, Expr, ExprKind, Op, Run, Slot,
};
use crate::value::{Point, Value};

#[derive(Clone, Debug)]
pub struct Move {
    pub offset: Point,
    /// An integer, or the bits of a real.
    pub cost: u64,
    /// What must hold, in terms of the position before the move.
    pub(super) guards: Vec<Expr>,
}

#[derive(Clone, Debug)]
pub struct Moves {
    pub pos: Slot,
    pub grid: Slot,
    pub all: Vec<Move>,
    /// The `stop when`s, in terms of the position.
    pub(super) conditions: Vec<(usize, Expr)>,
}

/// One way through the tick so far. `values` has each local and the position, written out.
#[derive(Clone)]
struct Path {
    values: HashMap<Slot, Expr>,
    guards: Vec<Expr>,
    /// The slots of the grid and of the position, whose cell can always be read.
    here: [Slot; 2],
}

const UNFIXED: Obstacle = "a tick is not a choice among fixed moves";

/// The expression with its locals written out and its constants folded.
fn written_out(expr: &Expr, path: &mut Path) -> Result<Expr, Obstacle> {
    let whole = match &expr.kind {
        ExprKind::Load(slot) => path.values.get(slot).unwrap_or(expr).clone(),
        ExprKind::Let(slot, parts) => {
            let value = written_out(&parts[0], path)?;
            define(*slot, value, path)?;
            written_out(&parts[1], path)?
        }
        ExprKind::If(parts) => Expr::choice(
            written_out(&parts[0], path)?,
            written_out(&parts[1], path)?,
            written_out(&parts[2], path)?,
        ),
        ExprKind::Op(op, args) => Expr::op(
            *op,
            args.iter().map(|arg| written_out(arg, path)).collect::<Result<_, _>>()?,
            expr.ty.clone(),
            expr.span,
        ),
        ExprKind::Const(_) | ExprKind::Cached(..) => expr.clone(),
        ExprKind::Fold(_) | ExprKind::Run(..) | ExprKind::Call(..) => return Err(UNFIXED),
    };
    if whole.size() > 400 { Err("its rules are too long") } else { Ok(whole) }
}

/// Writing a value out drops it if nothing reads it, so it must be one that cannot be an error.
fn define(slot: Slot, value: Expr, path: &mut Path) -> Result<(), Obstacle> {
    let is_step = |args: &[Expr]| {
        args[0].ty.rank().is_some()
            && args[1].as_constant().is_some_and(|offset| {
                matches!(offset, Value::Pair(..) | Value::Tuple(_))
                    && offset.as_point().iter().all(|step| step.unsigned_abs() < 1 << 20)
            })
    };
    let mut base = &value;
    while let Some(args) = base.as_arithmetic(Arithmetic::Add).filter(|args| is_step(args)) {
        base = &args[0];
    }
    let is_on_grid = |args: &[Expr]| {
        args.iter().map(Expr::as_load).eq(path.here.map(Some))
            || path.guards.iter().any(|guard| guard.as_op(Op::Inside) == Some(args))
    };
    if !base.is_trivial() && !value.as_op(Op::Index).is_some_and(is_on_grid) {
        return Err(UNFIXED);
    }
    path.values.insert(slot, value);
    Ok(())
}

/// The offset, if the expression is the position plus constants.
pub(super) fn offset_from(pos: Slot, expr: &Expr) -> Option<Point> {
    match expr.as_arithmetic(Arithmetic::Add) {
        Some([from, step]) if step.ty == expr.ty => {
            crate::value::Shape::step(offset_from(pos, from)?, step.as_constant()?.as_point(), 1)
        }
        _ => (expr.as_load() == Some(pos)).then_some([0; 3]),
    }
}

/// Adds the conditions that must all hold, in order. `not (a or b)` is two of them.
fn add_guards(condition: &Expr, guards: &mut Vec<Expr>) {
    for guard in condition.conjuncts() {
        match guard.as_op(Op::Not).map(|args| &args[0].kind) {
            Some(ExprKind::If(parts)) if parts[1].as_bool() == Some(true) => {
                [0, 2].into_iter().for_each(|side| add_guards(&parts[side].clone().not(), guards))
            }
            _ => guards.push(guard.clone()),
        }
    }
}

fn follow(block: &[Action], mut paths: Vec<Path>) -> Result<Vec<Path>, Obstacle> {
    for action in block {
        if let ActionKind::Either(branches) = &action.kind {
            paths = branches
                .iter()
                .map(|branch| follow(branch, paths.clone()))
                .collect::<Result<Vec<_>, _>>()?
                .concat();
            if paths.len() > 128 {
                return Err("it has too many moves");
            }
            continue;
        }
        for path in &mut paths {
            match &action.kind {
                ActionKind::Let(slot, value) | ActionKind::Change(slot, Change::Replace, value) => {
                    define(*slot, written_out(value, path)?, path)?
                }
                ActionKind::Require(condition, _) => {
                    let condition = written_out(condition, path)?;
                    add_guards(&condition, &mut path.guards);
                }
                _ => return Err(UNFIXED),
            }
        }
    }
    Ok(paths)
}

impl Moves {
    pub fn of(run: &Run, rules: &Rules) -> Result<Self, Obstacle> {
        let (pos, grid) = match (&run.state[..], run.grid) {
            ([only], Some(grid))
                if run.searches
                    && run
                        .agents
                        .iter()
                        .any(|agent| agent.pos == only.slot && agent.group.is_none()) =>
            {
                (only.slot, grid)
            }
            _ => return Err("its state is not just one position"),
        };
        if run.edges != Edges::Wall {
            return Err("its edges are not walls");
        }
        let start = Path { values: HashMap::default(), guards: Vec::new(), here: [grid, pos] };
        let as_move = |path: Path| {
            let cost = match run
                .cost
                .map(|cost| path.values.get(&cost.tick).and_then(Expr::as_constant))
            {
                None => 1,
                Some(Some(Value::Real(cost))) => cost.to_bits(),
                Some(Some(cost)) => cost.as_int() as u64,
                Some(None) => return Err("a move's cost is not fixed"),
            };
            Ok(Move {
                offset: path
                    .values
                    .get(&pos)
                    .map_or(Some([0; 3]), |there| offset_from(pos, there))
                    .ok_or(UNFIXED)?,
                cost,
                guards: path.guards,
            })
        };
        let all = follow(&rules.tick, vec![start.clone()])?
            .into_iter()
            .map(as_move)
            .collect::<Result<_, _>>()?;
        let conditions = rules
            .conditions
            .iter()
            .map(|(stop, condition)| Ok((*stop, written_out(condition, &mut start.clone())?)))
            .collect::<Result<_, Obstacle>>()?;
        Ok(Self { pos, grid, all, conditions })
    }

    /// The one position that the one stop waits for, as an expression that is fixed for the run.
    pub fn target(&self, run: &Run) -> Result<&Expr, Obstacle> {
        let varying = run.varying_slots();
        let sides = if let [(_, only)] = &self.conditions[..] {
            only.as_op(Op::Compare(Comparison::Equal))
        } else {
            None
        };
        let target = sides.and_then(|sides| {
            Some(&sides[1 - sides.iter().position(|side| side.as_load() == Some(self.pos))?])
        });
        let is_fixed = |slot: &Slot| !varying.contains(slot) && *slot != self.pos;
        target
            .filter(|target| target.reads().iter().all(is_fixed))
            .ok_or("its stop is not one position")
    }
}
