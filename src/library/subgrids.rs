//! Grids that are made of another grid's cells.

use crate::diagnostic::{Diagnostic, Fallible};
use crate::value::{Cells, Grid, Point, Printer, Shape, Symmetry, Value, View, extent};

/// The error for pasting a grid over a rectangle of another size. Each part is followed by a size.
pub const MISFIT_WORDS: [&str; 2] =
    ["a grid of the size ", " does not fit a rectangle of the size "];
pub const MISFIT_HELP: &str = "`p..q` includes both corners";

/// A grid of this shape, whose every cell comes from the point that `source` gives.
fn gathered(old: &Grid, shape: Shape, source: impl Fn(Point) -> Point) -> Fallible<Grid> {
    let blank = if let Cells::Numbers(_) = old.cells { Value::Int(0) } else { Value::Char(' ') };
    let mut cells = Cells::filled(&blank, shape.cells());
    for index in 0..shape.cells() {
        let point = source(shape.point(index));
        cells.set(index, &old.get(point).ok_or_else(|| old.off_grid(point))?);
    }
    Ok(Grid::new(shape, cells))
}

/// Takes a grid, two corners, and whether the edges wrap.
pub fn part(args: &[&Value]) -> Fallible<Value> {
    let old = args[0].as_grid();
    let low = args[1].as_point();
    let shape = Shape::new(extent((low, args[2].as_point())), old.shape.rank)?;
    if shape.cells() == 0 {
        let message = format!("the rectangle from {} to {} has no cells", args[1], args[2]);
        return Err(Diagnostic::run(message).help("write the top left corner first"));
    }
    let in_window = |corner: &Value| {
        [0, 1, 2].map(|axis| corner.as_point()[axis].wrapping_sub(old.origin[axis]))
    };
    if let Some(view) =
        View::of(old.window, in_window(args[1]), in_window(args[2]), Symmetry::default())
    {
        return Ok(Grid::new(shape, view.cells(&old.cells)).into());
    }
    let source = |offset: Point| {
        let point = [0, 1, 2].map(|axis| low[axis] + offset[axis]);
        if args[3].as_bool() { old.shape.wrap(point) } else { point }
    };
    gathered(old, shape, source).map(Value::from)
}

pub fn turned(grid: &Value, symmetry: Symmetry) -> Fallible<Value> {
    let old = grid.as_grid();
    let bounded = super::grids::with_background(grid, None);
    let [levels, rows, cols] = old.shape.size;
    let cells = &bounded.as_grid().cells;
    let view = View::of(old.shape, [0; 3], [levels - 1, rows - 1, cols - 1], symmetry);
    let cells = view.map_or_else(|| cells.clone(), |view| view.cells(cells));
    let shape = Shape { size: symmetry.size(old.shape.size), ..old.shape };
    Ok(Grid { background: old.background.clone(), ..Grid::new(shape, cells) }.into())
}

/// Takes a grid with edges, the corners to paste between, the corners to copy from, and a symmetry.
pub fn moved_part(args: &[&Value]) -> Fallible<Value> {
    let part = part(&[args[0], args[3], args[4], &Value::Bool(false)])?;
    let part = turned(&part, Symmetry::of_code(args[5].as_int()))?;
    let part = part.as_grid();
    let low = args[1].as_point();
    let wanted = extent((low, args[2].as_point()));
    if wanted != part.shape.size {
        let [given, wanted] =
            [part.shape.size, wanted].map(|size| Value::position(size, part.shape.rank));
        let [first, second] = MISFIT_WORDS;
        return Err(Diagnostic::run(format!("{first}{given}{second}{wanted}")).help(MISFIT_HELP));
    }
    let mut grid = args[0].as_grid().clone();
    for index in 0..part.shape.cells() {
        grid.set(
            [0, 1, 2].map(|axis| low[axis] + part.shape.point(index)[axis]),
            &part.cells.get(index),
        )?;
    }
    Ok(grid.into())
}

/// Moves the cells along each axis in turn. The step must lie within the shape.
fn rotate<T>(cells: &mut [T], shape: Shape, step: Point) {
    let mut stride = 1;
    for axis in (0..3).rev().filter(|_| shape.cells() > 0) {
        let length = stride * shape.size[axis] as usize;
        cells.chunks_mut(length).for_each(|part| part.rotate_right(stride * step[axis] as usize));
        stride = length;
    }
}

pub fn shifted(args: &[&Value]) -> Fallible<Value> {
    let old = args[0].as_grid();
    let step = old.shape.wrap(args[1].as_point());
    let mut new =
        if old.background.is_some() { old.reframed([0; 3], old.shape) } else { old.clone() };
    match &mut new.cells {
        Cells::Chars(cells) => rotate(cells, old.shape, step),
        Cells::Wide(cells) => rotate(cells, old.shape, step),
        Cells::Numbers(cells) => rotate(cells, old.shape, step),
    }
    Ok(new.into())
}

/// A grid of the same shape, whose cells count from 0 in reading order.
pub fn numbered(args: &[&Value]) -> Fallible<Value> {
    let shape = args[0].as_grid().shape;
    Ok(Grid::new(shape, Cells::Numbers((0..shape.cells() as i64).collect())).into())
}

pub fn background(args: &[&Value]) -> Fallible<Value> {
    let background = args[0].as_grid().background.clone();
    background.ok_or_else(|| Diagnostic::run("only an endless grid has a background"))
}

/// Takes a listed grid, and whether the scenario uses `never`. It is laid out as a grid of numbers is.
pub fn printed_listed(args: &[&Value]) -> Fallible<Value> {
    let shape = args[0].field(0).as_grid().shape;
    let cells = args[0].field(1);
    let cell = |(index, value): (usize, &Value)| {
        let before = match shape.point(index) {
            [0, 0, 0] => "",
            [_, 0, 0] => "\n\n",
            [_, _, 0] => "\n",
            _ => " ",
        };
        format!("{before}{}", Printer { value, knows_never: args[1].as_bool() })
    };
    Ok(Value::text(cells.as_list().iter().enumerate().map(cell).collect::<String>()))
}
