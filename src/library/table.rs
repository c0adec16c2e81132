//! The library's functions, in the sections and the order of the reference page.

use super::signature::Scheme::*;
use super::signature::{Parameter, Scheme, Signature};
use super::{
    Arithmetic, Body, Form, Function, Op, collections, grids, numbers, random, subgrids, texts,
};
use crate::chance::{Dice, Pattern};
use crate::diagnostic::Fallible;
use crate::value::{Symmetry, Value};

/// The current grid, unless the call gives one.
const GRID: Parameter = ("", Grid);
const MORE: Parameter = ("", More);

const fn sig(name: &'static str, parameters: &'static [Parameter], result: Scheme) -> Signature {
    Signature { name, parameters, result }
}

const fn op(signature: Signature, help: &'static str, op: Op) -> Function {
    Function { signature, help, body: Body::Op(op) }
}

const fn rust(
    signature: Signature,
    help: &'static str,
    body: fn(&[&Value]) -> Fallible<Value>,
) -> Function {
    Function { signature, help, body: Body::Rust(body) }
}

const fn drawn(
    signature: Signature,
    help: &'static str,
    body: fn(&[&Value], &mut Dice) -> Fallible<Value>,
) -> Function {
    Function { signature, help, body: Body::Random(body) }
}

const fn form(signature: Signature, help: &'static str, form: Form) -> Function {
    Function { signature, help, body: Body::Form(form) }
}

const fn written(signature: Signature, help: &'static str) -> Function {
    Function { signature, help, body: Body::Written }
}

pub static SECTIONS: &[(&str, &[Function])] = &[
    ("Collections", COLLECTIONS),
    ("Queues and stacks", QUEUES),
    ("Grids", GRIDS),
    ("Positions", POSITIONS),
    ("Runs", RUNS),
    ("Numbers", NUMBERS),
    ("Characters and text", TEXTS),
    ("Chance, in a generator", RANDOM),
];

/// What `random` calls for a range of integers, and what gives each random call its seed.
pub static BETWEEN: Function =
    drawn(sig("random", &[("low", Int), ("high", Int)], Int), "", random::between);
pub static NEXT_SEED: Function = drawn(sig("next_seed", &[], Int), "", random::next_seed);

/// What `join` and `regions` call once their forms have prepared the arguments.
pub static JOIN: Function =
    rust(sig("join", &[("xs", List(&Text)), ("between", Text)], Text), "", texts::join);
pub static REGIONS: Function = rust(
    sig(
        "regions",
        &[GRID, ("ps", Set(&Pos)), ("ds", List(&Pos)), ("wraps", Bool)],
        List(&Set(&Pos)),
    ),
    "",
    grids::regions,
);

/// `grid[p..q] = grid[r..s]`, perhaps turned.
pub static MOVED_PART: Function = rust(
    sig(
        "moved_part",
        &[GRID, ("p", Pos), ("q", Pos), ("r", Pos), ("s", Pos), ("symmetry", Int)],
        Grid,
    ),
    "",
    subgrids::moved_part,
);

/// A list's items at some of its indexes, which are in rising order.
pub static PICKED: Function = rust(
    sig("picked", &[("xs", List(&T)), ("indexes", List(&Int))], List(&T)),
    "",
    collections::picked,
);

/// What `grid[p..q]` calls.
pub static PART: Function =
    rust(sig("part", &[GRID, ("p", Pos), ("q", Pos), ("wraps", Bool)], Grid), "", subgrids::part);

/// `find` on a listed grid.
pub static ONLY_PLACE: Function =
    rust(sig("only_place", &[("ps", Set(&Pos)), ("what", T)], Pos), "", grids::only_place);

/// The indexes of a listed grid, and such a grid as text.
pub static NUMBERED: Function =
    rust(sig("numbered", &[GRID], GridOf(&Int, 2)), "", subgrids::numbered);
pub static PRINTED_LISTED: Function = rust(
    sig("printed", &[("listed", T), ("knows_never", Bool)], Text),
    "",
    subgrids::printed_listed,
);

#[rustfmt::skip]
const QUEUES: &[Function] = &[
    form(sig("push", &[("xs", List(&T)), ("x", T)], Action), "Puts `x` at the end of a list, or into a set. `xs` is a variable.", Form::Edit),
    form(sig("push_first", &[("xs", List(&T)), ("x", T)], Action), "Puts `x` at the start of a list.", Form::Edit),
    form(sig("pop", &[("xs", List(&T))], T), "Takes out a list's last item, or a set's greatest. It stands alone, or is all that follows `=` or `return`.", Form::Edit),
    form(sig("pop_first", &[("xs", List(&T))], T), "Takes out a list's first item, or a set's least, in the same places.", Form::Edit),
];

#[rustfmt::skip]
const COLLECTIONS: &[Function] = &[
    form(sig("count", &[("xs", List(&T))], Int), "How many items there are.", Form::Count),
    form(sig("sum", &[("xs", List(&T))], T), "The total of numbers, or of tuples of integers field by field. Zero for none. This and the functions down to `all` also take a grid.", Form::Sum),
    form(sig("product", &[("xs", List(&T))], T), "The product of numbers. One for none.", Form::Product),
    form(sig("min", &[("xs", List(&T)), ("default", Optional(&T))], T), "The least item. Tuples compare field by field. `min(x for x in xs by score(x))` is the first `x` with the least score.", Form::Min),
    form(sig("min", &[("a", T), ("b", T), MORE], T), "The least argument.", Form::Min),
    form(sig("max", &[("xs", List(&T)), ("default", Optional(&T))], T), "The greatest item, or with `by` the first that has the greatest score. `default` is the value for no items, and is not compared with them.", Form::Max),
    form(sig("max", &[("a", T), ("b", T), MORE], T), "The greatest argument.", Form::Max),
    form(sig("any", &[("xs", List(&Bool))], Bool), "Whether some item is true. It looks no further than the first.", Form::Any),
    form(sig("all", &[("xs", List(&Bool))], Bool), "Whether no item is false. It looks no further than the first.", Form::All),
    form(sig("first", &[("xs", List(&T)), ("default", Optional(&T))], T), "The first item. A comprehension goes no further.", Form::First),
    rust(sig("last", &[("xs", List(&T))], T), "The last item.", collections::last),
    form(sig("get", &[("xs", Map(&K, &V)), ("key", K), ("default", V)], V), "`xs[key]` of a map, list, text or grid, or the default where there is none.", Form::Get),
    op(sig("list", &[("xs", List(&T))], List(&T)), "The items as a list.", Op::Items),
    form(sig("set", &[("xs", Optional(&List(&T)))], Set(&T)), "The items as a set. `set()` is empty.", Form::Set),
    op(sig("take", &[("s", Text), ("n", Int)], Text), "The first `n` characters, or all if there are fewer.", Op::Take),
    op(sig("take", &[("xs", List(&T)), ("n", Int)], List(&T)), "The first `n` items, or all if there are fewer.", Op::Take),
    op(sig("drop", &[("s", Text), ("n", Int)], Text), "All but the first `n` characters.", Op::Drop),
    op(sig("drop", &[("xs", List(&T)), ("n", Int)], List(&T)), "All but the first `n` items.", Op::Drop),
    op(sig("reversed", &[("s", Text)], Text), "The text backwards.", Op::Reversed),
    op(sig("reversed", &[("xs", List(&T))], List(&T)), "The items backwards. `reversed(1..n)` counts down.", Op::Reversed),
    rust(sig("sorted", &[("xs", List(&T))], List(&T)), "The items from least to greatest.", collections::sorted),
    rust(sig("index_of", &[("xs", List(&T)), ("x", T)], Int), "The index of the first `x`, or -1.", collections::index_of),
    op(sig("enumerate", &[("xs", List(&T))], List(&Tuple(&[Int, T]))), "Each item after its index.", Op::Enumerate),
    op(sig("zip", &[("xs", List(&T)), ("ys", List(&U))], List(&Tuple(&[T, U]))), "The items side by side, as far as the shorter goes.", Op::Zip),
    rust(sig("chunks", &[("xs", List(&T)), ("n", Int)], List(&List(&T))), "The items cut into lists of `n`. The last may be shorter.", collections::chunks),
    rust(sig("windows", &[("xs", List(&T)), ("n", Int)], List(&List(&T))), "Every `n` items that stand in a row.", collections::windows),
    op(sig("pairs", &[("xs", List(&T))], List(&Tuple(&[T, T]))), "Each item with each later one.", Op::Pairs),
    rust(sig("combinations", &[("xs", List(&T)), ("n", Int)], List(&List(&T))), "Every way to pick `n` items, keeping their order.", collections::combinations),
    rust(sig("permutations", &[("xs", List(&T))], List(&List(&T))), "Every order of the items.", collections::permutations),
    rust(sig("sequences", &[("xs", List(&T)), ("n", Int)], List(&List(&T))), "Every list of `n` items, with repeats: the Cartesian power.", collections::sequences),
    rust(sig("shifted", &[("xs", List(&T)), ("n", Int)], List(&T)), "Each item `n` places on. Those that pass the end come back at the start.", collections::shifted),
    rust(sig("counts", &[("xs", List(&T))], Map(&T, &Int)), "How often each item occurs.", collections::counts),
    rust(sig("keys", &[("m", Map(&K, &V))], Set(&K)), "A map's keys.", collections::keys),
    rust(sig("values", &[("m", Map(&K, &V))], List(&V)), "A map's values, in the order of their keys.", collections::values),
];

#[rustfmt::skip]
const GRIDS: &[Function] = &[
    form(sig("rows", &[GRID], Int), "The number of rows.", Form::Extent(1)),
    form(sig("cols", &[GRID], Int), "The number of columns.", Form::Extent(0)),
    form(sig("levels", &[GRID], Int), "The number of levels of a 3-D grid.", Form::Extent(2)),
    op(sig("size", &[GRID], Pos), "`(rows, cols)`, or `(levels, rows, cols)`.", Op::Size),
    form(sig("last", &[GRID], Pos), "The bottom right position.", Form::Last),
    op(sig("positions", &[GRID], List(&Pos)), "Every position, in reading order.", Op::Positions),
    form(sig("values", &[GRID], List(&Cell)), "Every cell, in reading order.", Form::Values),
    rust(sig("background", &[GRID], Cell), "What an endless grid holds far away.", subgrids::background),
    rust(sig("rim", &[GRID], List(&Pos)), "The positions in the first or last row or column, in reading order.", grids::rim),
    rust(sig("lines", &[GRID], List(&Text)), "The rows as text.", grids::lines),
    op(sig("inside", &[GRID, ("p", Pos)], Bool), "Whether `p` is on the map as it was given.", Op::Inside),
    form(sig("free", &[("p", Pos)], Bool), "Whether an agent could move to `p` now: no wall and no edge stops it.", Form::Free),
    rust(sig("find", &[GRID, ("what", Cells)], Pos), "The one cell that holds `what`. None or several is an error.", grids::find),
    op(sig("find_all", &[GRID, ("what", Cells)], Set(&Pos)), "Every cell that holds `what`.", Op::FindAll),
    form(sig("around", &[("what", Cells), ("ds", List(&Pos)), ("p", Optional(&Pos))], Int), "How many of the cells `p + d` hold `what`. `p` is `pos` unless given.", Form::Around),
    form(sig("neighbours", &[("p", Pos), ("ds", List(&Pos))], List(&Pos)), "The positions `p + d` that are on the grid, walls included.", Form::Neighbours),
    op(sig("ray", &[GRID, ("p", Pos), ("d", Pos)], List(&Pos)), "`p + d`, `p + 2 * d` and so on, to the edge of the map as it was given.", Op::Ray),
    written(sig("sight", &[("p", Pos), ("d", Pos)], List(&Pos)), "`ray(p, d)`, up to but not including the first wall."),
    form(sig("regions", &[GRID, ("what", Cells), ("ds", List(&Pos))], List(&Set(&Pos))), "Connected components, by flood fill: the cells that hold `what`, split into the groups that steps along `ds` join, in reading order. `what` may be a set or a list of positions.", Form::Regions),
    written(sig("regions", &[("ps", List(&Pos)), ("ds", List(&Pos)), ("joins", Callback)], List(&Set(&Pos))), "The same for `ps`, where a step from `p` to `q` joins them only if `joins(p, q)`. That should equal `joins(q, p)`."),
    written(sig("labels", &[GRID, ("parts", List(&Set(&Pos)))], GridOf(&Int, 2)), "A flat grid of the same size, with the index of the part that holds each cell, or -1."),
    rust(sig("shifted", &[GRID, ("d", Pos)], Grid), "A copy with each cell moved by `d`. Those that pass an edge come back on the other side.", subgrids::shifted),
    rust(sig("painted", &[GRID, ("ps", List(&Pos)), ("c", Cell)], Grid), "A copy with `c` at each of `ps`.", grids::painted),
    rust(sig("transposed", &[GRID], Grid), "A copy with rows and columns exchanged.", |args| subgrids::turned(args[0], Symmetry::TRANSPOSED)),
    rust(sig("rotated", &[GRID], Grid), "A copy turned a quarter clockwise.", |args| subgrids::turned(args[0], Symmetry::ROTATED)),
    rust(sig("mirrored", &[GRID], Grid), "A copy with each row backwards.", |args| subgrids::turned(args[0], Symmetry::MIRRORED)),
    rust(sig("digits", &[("g", GridOf(&Char, 2))], GridOf(&Int, 2)), "A grid of digits as a grid of numbers.", grids::digits),
    rust(sig("plot", &[("ps", List(&Tuple(&[Int, Int])))], GridOf(&Char, 2)), "The smallest grid that shows `ps` as `'#'` on `'.'`, wherever they lie. There must be one.", grids::plot),
    rust(sig("blank", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "A grid of `'.'`.", |args| grids::blank(args, &Value::Char('.'))),
    rust(sig("blank", &[("levels", Int), ("rows", Int), ("cols", Int)], GridOf(&Char, 3)), "A 3-D grid of `'.'`.", |args| grids::blank(args, &Value::Char('.'))),
    rust(sig("filled", &[("rows", Int), ("cols", Int), ("c", Char)], GridOf(&Char, 2)), "A grid of `c`.", |args| grids::blank(&args[..2], args[2])),
    rust(sig("filled", &[("rows", Int), ("cols", Int), ("n", Int)], GridOf(&Int, 2)), "A grid of `n`.", |args| grids::blank(&args[..2], args[2])),
    rust(sig("filled", &[("levels", Int), ("rows", Int), ("cols", Int), ("c", Char)], GridOf(&Char, 3)), "A 3-D grid of `c`.", |args| grids::blank(&args[..3], args[3])),
    rust(sig("filled", &[("levels", Int), ("rows", Int), ("cols", Int), ("n", Int)], GridOf(&Int, 3)), "A 3-D grid of `n`.", |args| grids::blank(&args[..3], args[3])),
    form(sig("filled", &[("rows", Int), ("cols", Int), ("x", T)], GridOf(&T, 2)), "A grid of any other value. It may have levels too.", Form::Filled),
    rust(sig("grid_of", &[("rows", List(&Text))], GridOf(&Char, 2)), "A grid with these rows.", grids::grid_of),
    rust(sig("grid_of", &[("rows", List(&List(&Char)))], GridOf(&Char, 2)), "A grid with these rows of characters.", grids::grid_of),
    rust(sig("grid_of", &[("rows", List(&List(&Int)))], GridOf(&Int, 2)), "A grid with these rows of numbers.", grids::grid_of),
    form(sig("grid_of", &[("rows", List(&List(&T)))], GridOf(&T, 2)), "A grid with these rows of any other values.", Form::GridOf),
];

#[rustfmt::skip]
const POSITIONS: &[Function] = &[
    rust(sig("dir", &[("c", Char)], Tuple(&[Int, Int])), "The direction that one of `NESW`, `URDL`, their lower case, `^>v<` or `↑→↓←` names.", texts::direction),
    op(sig("rotate", &[("d", Pos), ("t", Turn)], Pos), "The direction `d` after the turn `t`.", Op::Rotate),
    form(sig("manhattan", &[("p", Pos), ("q", Pos)], Int), "The distance in orthogonal steps.", Form::Manhattan),
    form(sig("chebyshev", &[("p", Pos), ("q", Pos)], Int), "The distance in a king's steps.", Form::Chebyshev),
    form(sig("orthogonal", &[("n", Int)], List(&N)), "The steps along one axis in `n` dimensions, as tuples in rising order. `n` is a constant from 2 to 16.", Form::Directions(false)),
    form(sig("compass", &[("n", Int)], List(&N)), "The steps to all neighbours in `n` dimensions, likewise.", Form::Directions(true)),
    written(sig("hex_distance", &[("p", Pos), ("q", Pos)], Int), "The distance in steps of `hexagonal`."),
    written(sig("hex_rotate", &[("d", Pos), ("n", Int)], Pos), "The step `d` on hexagons, turned `n` sixths clockwise."),
    written(sig("staggered", &[("p", Pos)], List(&Pos)), "The steps from `p` in the order of `hexagonal`, on a map whose odd rows lie half a cell to the right."),
    op(sig("rectangle", &[("p", Pos), ("q", Pos)], List(&Pos)), "The positions from top left `p` to bottom right `q`, in reading order. There are none if `q` is above or left of `p`.", Op::Rectangle),
    rust(sig("bounds", &[("ps", List(&Pos))], List(&Pos)), "The positions of the smallest rectangle that holds `ps`.", grids::bounds),
    rust(sig("spell", &[("ds", List(&Pos)), ("letters", Text)], Text), "A letter for each move. 4 or 6 letters stand for `orthogonal` in order, and 8 for `compass`.", texts::spell),
];

#[rustfmt::skip]
const RUNS: &[Function] = &[
    form(sig("was", &[("x", T)], T), "What a `var`, an agent's field or `grid` was at the start of this tick.", Form::Was),
    form(sig("at", &[("group", List(&Agent)), ("p", Pos)], List(&Agent)), "The members that stand on `p`.", Form::At),
    form(sig("visited", &[("a", Agent)], Set(&Pos)), "In a result: where `a` stood at time 0 and after each tick.", Form::Visited),
    form(sig("arrival", &[("a", Agent)], Map(&Pos, &Int)), "In a result: the least time or cost at which `a` stood on each position.", Form::Arrival),
    form(sig("reached", &[("x", T)], Set(&T)), "After a search's `stop on exhausted`: every value that a `var`, an agent's field or `grid` had.", Form::Reached),
    form(sig("route", &[("a", Agent)], List(&Pos)), "In a result: the direction of each move that `a` made.", Form::Route),
];

#[rustfmt::skip]
const NUMBERS: &[Function] = &[
    op(sig("abs", &[("x", N)], N), "The absolute value of a number, or of each coordinate.", Op::Abs),
    op(sig("sign", &[("x", N)], N), "-1, 0 or 1 for a number, or for each coordinate.", Op::Sign),
    rust(sig("pow", &[("x", Int), ("n", Int)], Int), "`x` to the power `n`.", numbers::power),
    rust(sig("pow", &[("x", Real), ("y", Real)], Real), "`x` to the power `y`.", numbers::real_power),
    rust(sig("pow", &[("x", Int), ("n", Int), ("m", Int)], Int), "`x` to the power `n`, modulo `m`.", numbers::modular_power),
    rust(sig("inverse", &[("x", Int), ("m", Int)], Int), "The `y` from 0 to `m - 1` for which `x * y` is 1 modulo `m`.", |args| numbers::modular_inverse(args[0].as_int(), args[1].as_int()).map(Value::Int)),
    rust(sig("atan2", &[("y", Real), ("x", Real)], Real), "The angle from the x axis to the point, from -π to π.", |args| Value::real(args[0].as_real().atan2(args[1].as_real()))),
    rust(sig("sqrt", &[("x", Real)], Real), "The square root.", numbers::sqrt),
    op(sig("real", &[("n", Int)], Real), "The integer as a real, so that `/` does not round.", Op::ToReal(false)),
    rust(sig("floor", &[("x", Real)], Int), "Rounded down.", |args| numbers::whole(args[0].as_real().floor())),
    rust(sig("ceil", &[("x", Real)], Int), "Rounded up.", |args| numbers::whole(args[0].as_real().ceil())),
    rust(sig("round", &[("x", Real)], Int), "The nearest integer, with halves away from zero.", |args| numbers::whole(args[0].as_real().round())),
    rust(sig("bits", &[("n", Int)], Int), "How many bits are set (popcount).", |args| Ok(Value::Int(args[0].as_int().count_ones().into()))),
    rust(sig("gcd", &[("a", Int), ("b", Int)], Int), "The greatest common divisor.", numbers::gcd),
    rust(sig("lcm", &[("a", Int), ("b", Int)], Int), "The least common multiple.", numbers::lcm),
    op(sig("xor", &[("a", Int), ("b", Int)], Int), "The bits that are in one and not the other.", Op::Arithmetic(Arithmetic::BitXor)),
];

#[rustfmt::skip]
const TEXTS: &[Function] = &[
    rust(sig("digit", &[("c", Char)], Int), "The value of `'0'` to `'9'`.", texts::digit),
    rust(sig("code", &[("c", Char)], Int), "The Unicode code point, which is the ASCII code if there is one.", |args| Ok(Value::Int(args[0].as_char() as i64))),
    rust(sig("char", &[("n", Int)], Char), "The character with this code point. `char(code('0') + 7)` is `'7'`.", texts::character),
    rust(sig("upper", &[("c", Char)], Char), "The capital letter.", texts::upper),
    rust(sig("upper", &[("s", Text)], Text), "The text in capitals.", texts::upper),
    rust(sig("lower", &[("c", Char)], Char), "The small letter.", texts::lower),
    rust(sig("lower", &[("s", Text)], Text), "The text in small letters.", texts::lower),
    rust(sig("int", &[("s", Text)], Int), "The integer that the text spells.", texts::integer),
    rust(sig("numbers", &[("s", Text)], List(&Int)), "Every integer in the text. A `-` is a sign unless it follows a digit.", texts::numbers),
    form(sig("text", &[("x", T)], Text), "The value as `print` shows it.", Form::Text),
    form(sig("join", &[("xs", List(&T)), ("between", Optional(&Text))], Text), "The items printed one after another.", Form::Join),
    rust(sig("split", &[("s", Text), ("at", Text)], List(&Text)), "The pieces between the occurrences of `at`, empty ones too.", texts::split),
    rust(sig("replace", &[("s", Text), ("old", Text), ("new", Text)], Text), "The text with `new` for each `old`.", texts::replace),
];

#[rustfmt::skip]
const RANDOM: &[Function] = &[
    drawn(sig("random", &[("xs", List(&T))], T), "One of the items, each as likely: `random(1..6)`, `random(\"..#\")`.", random::item),
    drawn(sig("shuffled", &[("xs", List(&T))], List(&T)), "The items in a random order.", random::shuffled),
    drawn(sig("random_tree", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "Connected `'.'` with no loop, among `'#'`.", |args, dice| random::map(Pattern::Tree, args, dice)),
    drawn(sig("random_maze", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "A tree whose passages lie on every second row and column.", |args, dice| random::map(Pattern::Maze, args, dice)),
    drawn(sig("random_cave", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "Connected `'.'` with scattered `'#'`.", |args, dice| random::map(Pattern::Cave, args, dice)),
    drawn(sig("random_rooms", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "Rooms of `'.'`, with a door in most walls of `'#'`.", |args, dice| random::map(Pattern::Rooms, args, dice)),
    drawn(sig("random_corridors", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "One passage of `'.'` that winds from side to side.", |args, dice| random::map(Pattern::Corridors, args, dice)),
    drawn(sig("random_spiral", &[("rows", Int), ("cols", Int)], GridOf(&Char, 2)), "One passage of `'.'` that winds to the middle.", |args, dice| random::map(Pattern::Spiral, args, dice)),
    drawn(sig("random_loop", &[("rows", Int), ("cols", Int)], List(&Tuple(&[Int, Int]))), "The positions of a closed path of orthogonal steps, in order and each once.", random::closed_loop),
];
