//! Finds how far a `cells` rule looks. When the rule is repeated, a cell can change again only if a
//! cell that it looks at has just changed.

use foldhash::HashMap;
use itertools::Itertools;

use crate::analysis::Obstacle;
use crate::ir::{Arithmetic, Clause, Edges, Expr, ExprKind, Fold, FoldKind, GridType, Op, Slot};
use crate::value::{Point, Value};

const MOST_OFFSETS: usize = 128;
const LONGEST_STEP: u64 = 1 << 20;

#[derive(Clone)]
pub struct Reach {
    /// From a cell to each that its rule may read, and to itself.
    pub offsets: Vec<Point>,
    /// Whether some are taken round the edges.
    pub wraps: bool,
    /// Whether the rule uses its position for nothing but those reads, and does not ask for the map's
    /// size. It is then the same everywhere.
    is_uniform: bool,
}

/// What is known of a position, or of every position in a list or a set.
#[derive(Clone)]
enum Known {
    Nothing,
    /// It is one of these.
    Step(Vec<Point>),
    /// It is the cell's own position, plus one of these.
    Place(Vec<Point>),
}

impl Reach {
    /// `None` if the rule may read the grid anywhere else than at fixed offsets from `pos`.
    pub fn of(grid: Slot, pos: Slot, cell: &Expr) -> Option<Self> {
        let here = vec![[0; 3]];
        let mut reader = Reader {
            grid,
            slots: HashMap::from_iter([(pos, Known::Place(here.clone()))]),
            reach: Self { offsets: here, wraps: false, is_uniform: true },
        };
        reader.expr(cell)?;
        reader.reach.offsets = reader.reach.offsets.into_iter().unique().collect();
        Some(reader.reach).filter(|reach| reach.offsets.len() <= MOST_OFFSETS)
    }

    /// Whether the tile kernel can take the rule when it is repeated, given that it has a formula.
    pub fn suits_tiles(&self, ty: GridType) -> Result<(), Obstacle> {
        if ty.rank != 2 || ty.edges == Edges::Endless {
            return Err("the grid is not flat and bounded");
        }
        if self.wraps { Err("the rule reads across the edges") } else { Ok(()) }
    }

    /// How far the rule looks along each axis, if it is the same everywhere and looks only nearby.
    pub fn uniform_margin(&self) -> Option<Point> {
        const WIDEST: i64 = 16;
        let along = |axis: usize| self.offsets.iter().fold(0, |most, at| at[axis].abs().max(most));
        let margin = [0, 1, 2].map(along);
        (self.is_uniform && margin.iter().all(|own| *own <= WIDEST)).then_some(margin)
    }
}

struct Reader {
    grid: Slot,
    slots: HashMap<Slot, Known>,
    reach: Reach,
}

impl Reader {
    fn is_grid(&self, expr: &Expr) -> bool {
        expr.as_load() == Some(self.grid)
    }

    /// Gives what is made of the parts, and notes if that has lost track of the cell's position.
    fn made_of(&mut self, parts: &[Known], made: Known) -> Known {
        let is_place = |known: &Known| matches!(known, Known::Place(_));
        self.reach.is_uniform &= is_place(&made) || !parts.iter().any(is_place);
        made
    }

    /// `None` if the expression reads the grid in a way that has no bound.
    fn expr(&mut self, expr: &Expr) -> Option<Known> {
        let known = match &expr.kind {
            ExprKind::Const(value) => steps_of(value, expr).map_or(Known::Nothing, Known::Step),
            ExprKind::Load(_) if self.is_grid(expr) => return None,
            ExprKind::Load(slot) => self.slots.get(slot).cloned().unwrap_or(Known::Nothing),
            ExprKind::Cached(_, value) => self.expr(value)?,
            ExprKind::Let(slot, parts) => {
                self.bind(*slot, &parts[0])?;
                self.expr(&parts[1])?
            }
            ExprKind::If(parts) => {
                self.expr(&parts[0])?;
                let arms = self.all(&parts[1..])?;
                self.made_of(&arms, either(arms[0].clone(), arms[1].clone()))
            }
            ExprKind::Op(op, args) if args.first().is_some_and(|first| self.is_grid(first)) => {
                self.read(*op, &args[1..])?
            }
            ExprKind::Op(op, args) => {
                let operands = self.all(args)?;
                let result = self.operation(*op, args, &operands);
                self.made_of(&operands, result)
            }
            ExprKind::Fold(fold) => self.fold(fold)?,
            ExprKind::Run(_, args) | ExprKind::Call(_, args) => {
                let operands = self.all(args)?;
                self.made_of(&operands, Known::Nothing)
            }
        };
        let rank = expr.ty.rank().or_else(|| expr.ty.item()?.rank());
        Some(if rank.is_some() { known } else { Known::Nothing })
    }

    fn all(&mut self, exprs: &[Expr]) -> Option<Vec<Known>> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    fn bind(&mut self, slot: Slot, value: &Expr) -> Option<()> {
        let known = self.expr(value)?;
        self.slots.insert(slot, known);
        Some(())
    }

    /// An operation on the grid, with its other operands.
    fn read(&mut self, op: Op, args: &[Expr]) -> Option<Known> {
        match (op, &self.all(args)?[..]) {
            (Op::Index | Op::Lookup, [Known::Place(offsets), ..]) => {
                self.reach.offsets.extend(offsets)
            }
            (Op::Inside | Op::Size, _) => self.reach.is_uniform = false,
            _ => return None,
        }
        Some(Known::Nothing)
    }

    fn operation(&mut self, op: Op, args: &[Expr], operands: &[Known]) -> Known {
        use Arithmetic::{Add, Remainder, Subtract};
        use Known::{Nothing, Place, Step};
        let (Op::Arithmetic(arithmetic) | Op::Saturating(arithmetic)) = op else {
            let keeps_items = matches!(op, Op::List | Op::Set | Op::Items);
            let items = operands.iter().filter(|_| keeps_items).cloned();
            return items.reduce(either).unwrap_or(Nothing);
        };
        match (arithmetic, operands) {
            (Add, [Place(places), Step(steps)] | [Step(steps), Place(places)]) => {
                moved(places, steps, 1)
            }
            (Subtract, [Place(places), Step(steps)]) => moved(places, steps, -1),
            (Remainder, [Place(places), _])
                if args[1].as_op(Op::Size).is_some_and(|of| self.is_grid(&of[0])) =>
            {
                self.reach.wraps = true;
                Place(places.clone())
            }
            _ => Nothing,
        }
    }

    fn fold(&mut self, fold: &Fold) -> Option<Known> {
        self.reach.is_uniform = false;
        for clause in &fold.clauses {
            match clause {
                Clause::For(slot, value) | Clause::Let(slot, value) => self.bind(*slot, value)?,
                Clause::If(filter) => _ = self.expr(filter)?,
            }
        }
        let item = self.expr(&fold.item)?;
        self.all(fold.otherwise.as_slice())?;
        Some(if fold.kind == FoldKind::Collect { item } else { Known::Nothing })
    }
}

/// A constant position, or those of a constant collection, unless any is far.
fn steps_of(value: &Value, expr: &Expr) -> Option<Vec<Point>> {
    let steps = if expr.ty.rank().is_some() {
        vec![value.as_point()]
    } else {
        expr.ty.item()?.rank()?;
        value.items().ok()?.iter().map(Value::as_point).collect()
    };
    let are_near = steps.iter().flatten().all(|step| step.unsigned_abs() < LONGEST_STEP);
    (are_near && steps.len() <= MOST_OFFSETS).then_some(steps)
}

fn either(first: Known, second: Known) -> Known {
    match (first, second) {
        (Known::Step(first), Known::Step(second)) => Known::Step([first, second].concat()),
        (Known::Place(first), Known::Place(second)) => Known::Place([first, second].concat()),
        _ => Known::Nothing,
    }
}

fn moved(places: &[Point], steps: &[Point], sign: i64) -> Known {
    let sum =
        |(place, step): (&Point, &Point)| [0, 1, 2].map(|axis| place[axis] + sign * step[axis]);
    let sums: Vec<Point> = places.iter().cartesian_product(steps).map(sum).unique().collect();
    if sums.len() <= MOST_OFFSETS { Known::Place(sums) } else { Known::Nothing }
}
