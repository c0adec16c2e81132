//! The library's functions, in the sections and the order of the reference page.

use super::{
    Arithmetic, Body, Form, Function, Op, collections, grids, numbers, random, subgrids, texts,
};
use crate::chance::{Dice, Pattern};
use crate::diagnostic::Fallible;
use crate::value::{Symmetry, Value};

const fn op(signature: &'static str, help: &'static str, op: Op) -> Function {
    Function { signature, help, body: Body::Op(op) }
}

const fn rust(
    signature: &'static str,
    help: &'static str,
    body: fn(&[&Value]) -> Fallible<Value>,
) -> Function {
    Function { signature, help, body: Body::Rust(body) }
}

const fn drawn(
    signature: &'static str,
    help: &'static str,
    body: fn(&[&Value], &mut Dice) -> Fallible<Value>,
) -> Function {
    Function { signature, help, body: Body::Random(body) }
}

const fn form(signature: &'static str, help: &'static str, form: Form) -> Function {
    Function { signature, help, body: Body::Form(form) }
}

const fn written(signature: &'static str, help: &'static str) -> Function {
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
pub static BETWEEN: Function = drawn("random(low: int, high: int) -> int", "", random::between);
pub static NEXT_SEED: Function = drawn("next_seed() -> int", "", random::next_seed);

/// What `join` and `regions` call once their forms have prepared the arguments.
pub static JOIN: Function = rust("join(xs: [text], between: text) -> text", "", texts::join);
pub static REGIONS: Function =
    rust("regions(grid, ps: {pos}, ds: [pos], wraps: bool) -> [{pos}]", "", grids::regions);

/// `grid[p..q] = grid[r..s]`, perhaps turned.
pub static MOVED_PART: Function = rust(
    "moved_part(grid, p: pos, q: pos, r: pos, s: pos, symmetry: int) -> grid",
    "",
    subgrids::moved_part,
);

/// What `grid[p..q]` calls.
pub static PART: Function =
    rust("part(grid, p: pos, q: pos, wraps: bool) -> grid", "", subgrids::part);

/// The indexes of a listed grid, and such a grid as text.
pub static NUMBERED: Function = rust("numbered(grid) -> number grid", "", subgrids::numbered);
pub static PRINTED_LISTED: Function =
    rust("printed(listed: T, knows_never: bool) -> text", "", subgrids::printed_listed);

#[rustfmt::skip]
const QUEUES: &[Function] = &[
    form("push(xs: [T], x: T) -> action", "Puts `x` at the end of a list, or into a set. `xs` is a variable.", Form::Edit),
    form("push_first(xs: [T], x: T) -> action", "Puts `x` at the start of a list.", Form::Edit),
    form("pop(xs: [T]) -> T", "Takes out a list's last item, or a set's greatest. It stands alone, or is all that follows `=` or `return`.", Form::Edit),
    form("pop_first(xs: [T]) -> T", "Takes out a list's first item, or a set's least, in the same places.", Form::Edit),
];

#[rustfmt::skip]
const COLLECTIONS: &[Function] = &[
    form("count(xs: [T]) -> int", "How many items there are.", Form::Count),
    form("sum(xs: [T]) -> T", "The total of numbers, or of tuples of integers field by field. Zero for none. This and the functions down to `all` also take a grid.", Form::Sum),
    form("product(xs: [T]) -> T", "The product of numbers. One for none.", Form::Product),
    form("min(xs: [T], default: T?) -> T", "The least item. Tuples compare field by field. `min(x for x in xs by score(x))` is the first `x` with the least score.", Form::Min),
    form("min(a: T, b: T, …) -> T", "The least argument.", Form::Min),
    form("max(xs: [T], default: T?) -> T", "The greatest item.", Form::Max),
    form("max(a: T, b: T, …) -> T", "The greatest argument.", Form::Max),
    form("any(xs: [bool]) -> bool", "Whether some item is true. It looks no further than the first.", Form::Any),
    form("all(xs: [bool]) -> bool", "Whether no item is false. It looks no further than the first.", Form::All),
    form("first(xs: [T], default: T?) -> T", "The first item. A comprehension goes no further.", Form::First),
    rust("last(xs: [T]) -> T", "The last item.", collections::last),
    form("get(xs: {K: V}, key: K, default: V) -> V", "`xs[key]` of a map, list, text or grid, or the default where there is none.", Form::Get),
    op("list(xs: [T]) -> [T]", "The items as a list.", Op::Items),
    form("set(xs: [T]?) -> {T}", "The items as a set. `set()` is empty.", Form::Set),
    op("take(s: text, n: int) -> text", "The first `n` characters, or all if there are fewer.", Op::Take),
    op("take(xs: [T], n: int) -> [T]", "The first `n` items, or all if there are fewer.", Op::Take),
    op("drop(s: text, n: int) -> text", "All but the first `n` characters.", Op::Drop),
    op("drop(xs: [T], n: int) -> [T]", "All but the first `n` items.", Op::Drop),
    op("reversed(s: text) -> text", "The text backwards.", Op::Reversed),
    op("reversed(xs: [T]) -> [T]", "The items backwards. `reversed(1..n)` counts down.", Op::Reversed),
    rust("sorted(xs: [T]) -> [T]", "The items from least to greatest.", collections::sorted),
    rust("index_of(xs: [T], x: T) -> int", "The index of the first `x`, or -1.", collections::index_of),
    op("enumerate(xs: [T]) -> [(int, T)]", "Each item after its index.", Op::Enumerate),
    op("zip(xs: [T], ys: [U]) -> [(T, U)]", "The items side by side, as far as the shorter goes.", Op::Zip),
    rust("chunks(xs: [T], n: int) -> [[T]]", "The items cut into lists of `n`. The last may be shorter.", collections::chunks),
    rust("windows(xs: [T], n: int) -> [[T]]", "Every `n` items that stand in a row.", collections::windows),
    op("pairs(xs: [T]) -> [(T, T)]", "Each item with each later one.", Op::Pairs),
    rust("combinations(xs: [T], n: int) -> [[T]]", "Every way to pick `n` items, keeping their order.", collections::combinations),
    rust("permutations(xs: [T]) -> [[T]]", "Every order of the items.", collections::permutations),
    rust("sequences(xs: [T], n: int) -> [[T]]", "Every list of `n` items, with repeats: the Cartesian power.", collections::sequences),
    rust("shifted(xs: [T], n: int) -> [T]", "Each item `n` places on. Those that pass the end come back at the start.", collections::shifted),
    rust("counts(xs: [T]) -> {T: int}", "How often each item occurs.", collections::counts),
    rust("keys(m: {K: V}) -> {K}", "A map's keys.", collections::keys),
    rust("values(m: {K: V}) -> [V]", "A map's values, in the order of their keys.", collections::values),
];

#[rustfmt::skip]
const GRIDS: &[Function] = &[
    form("rows(grid) -> int", "The number of rows.", Form::Extent(1)),
    form("cols(grid) -> int", "The number of columns.", Form::Extent(0)),
    form("levels(grid) -> int", "The number of levels of a 3-D grid.", Form::Extent(2)),
    op("size(grid) -> pos", "`(rows, cols)`, or `(levels, rows, cols)`.", Op::Size),
    form("last(grid) -> pos", "The bottom right position.", Form::Last),
    op("positions(grid) -> [pos]", "Every position, in reading order.", Op::Positions),
    form("values(grid) -> [cell]", "Every cell, in reading order.", Form::Values),
    rust("background(grid) -> cell", "What an endless grid holds far away.", subgrids::background),
    rust("rim(grid) -> [pos]", "The positions in the first or last row or column, in reading order.", grids::rim),
    rust("lines(grid) -> [text]", "The rows as text.", grids::lines),
    op("inside(grid, p: pos) -> bool", "Whether `p` is on the map as it was given.", Op::Inside),
    form("free(p: pos) -> bool", "Whether an agent could move to `p` now: no wall and no edge stops it.", Form::Free),
    rust("find(grid, what: cells) -> pos", "The one cell that holds `what`. None or several is an error.", grids::find),
    op("find_all(grid, what: cells) -> {pos}", "Every cell that holds `what`.", Op::FindAll),
    form("around(what: cells, ds: [pos], p: pos?) -> int", "How many of the cells `p + d` hold `what`. `p` is `pos` unless given.", Form::Around),
    form("neighbours(p: pos, ds: [pos]) -> [pos]", "The positions `p + d` that are on the grid, walls included.", Form::Neighbours),
    op("ray(grid, p: pos, d: pos) -> [pos]", "`p + d`, `p + 2 * d` and so on, to the edge of the map as it was given.", Op::Ray),
    written("sight(p: pos, d: pos) -> [pos]", "`ray(p, d)`, up to but not including the first wall."),
    form("regions(grid, what: cells, ds: [pos]) -> [{pos}]", "The cells that hold `what`, split into the groups that steps along `ds` join, in reading order. `what` may be a set of positions.", Form::Regions),
    written("regions(ps: [pos], ds: [pos], joins: fn) -> [{pos}]", "The same for `ps`, where a step from `p` to `q` joins them only if `joins(p, q)`. That should equal `joins(q, p)`."),
    written("labels(parts: [{pos}]) -> number grid", "A flat grid of the current one's size, with the index of the part that holds each cell, or -1."),
    rust("shifted(grid, d: pos) -> grid", "A copy with each cell moved by `d`. Those that pass an edge come back on the other side.", subgrids::shifted),
    rust("painted(grid, ps: [pos], c: cell) -> grid", "A copy with `c` at each of `ps`.", grids::painted),
    rust("transposed(grid) -> grid", "A copy with rows and columns exchanged.", |args| subgrids::turned(args[0], Symmetry::TRANSPOSED)),
    rust("rotated(grid) -> grid", "A copy turned a quarter clockwise.", |args| subgrids::turned(args[0], Symmetry::ROTATED)),
    rust("mirrored(grid) -> grid", "A copy with each row backwards.", |args| subgrids::turned(args[0], Symmetry::MIRRORED)),
    rust("digits(g: character grid) -> number grid", "A grid of digits as a grid of numbers.", grids::digits),
    rust("plot(ps: [(int, int)]) -> character grid", "The smallest grid that shows `ps` as `'#'` on `'.'`, wherever they lie. There must be one.", grids::plot),
    rust("blank(rows: int, cols: int) -> character grid", "A grid of `'.'`.", |args| grids::blank(args, &Value::Char('.'))),
    rust("blank(levels: int, rows: int, cols: int) -> 3-D character grid", "A 3-D grid of `'.'`.", |args| grids::blank(args, &Value::Char('.'))),
    rust("filled(rows: int, cols: int, c: char) -> character grid", "A grid of `c`.", |args| grids::blank(&args[..2], args[2])),
    rust("filled(rows: int, cols: int, n: int) -> number grid", "A grid of `n`.", |args| grids::blank(&args[..2], args[2])),
    rust("filled(levels: int, rows: int, cols: int, c: char) -> 3-D character grid", "A 3-D grid of `c`.", |args| grids::blank(&args[..3], args[3])),
    rust("filled(levels: int, rows: int, cols: int, n: int) -> 3-D number grid", "A 3-D grid of `n`.", |args| grids::blank(&args[..3], args[3])),
    form("filled(rows: int, cols: int, x: T) -> grid of T", "A grid of any other value. It may have levels too.", Form::Filled),
    rust("grid_of(rows: [text]) -> character grid", "A grid with these rows.", grids::grid_of),
    rust("grid_of(rows: [[char]]) -> character grid", "A grid with these rows of characters.", grids::grid_of),
    rust("grid_of(rows: [[int]]) -> number grid", "A grid with these rows of numbers.", grids::grid_of),
    form("grid_of(rows: [[T]]) -> grid of T", "A grid with these rows of any other values.", Form::GridOf),
];

#[rustfmt::skip]
const POSITIONS: &[Function] = &[
    rust("dir(c: char) -> (int, int)", "The direction that one of `NESW`, `URDL`, their lower case, `^>v<` or `↑→↓←` names.", texts::direction),
    op("rotate(d: pos, t: turn) -> pos", "The direction `d` after the turn `t`.", Op::Rotate),
    form("manhattan(p: pos, q: pos) -> int", "The distance in orthogonal steps.", Form::Manhattan),
    form("chebyshev(p: pos, q: pos) -> int", "The distance in a king's steps.", Form::Chebyshev),
    form("orthogonal(n: int) -> [N]", "The steps along one axis in `n` dimensions, as tuples in rising order. `n` is a constant from 2 to 16.", Form::Directions(false)),
    form("compass(n: int) -> [N]", "The steps to all neighbours in `n` dimensions, likewise.", Form::Directions(true)),
    written("hex_distance(p: pos, q: pos) -> int", "The distance in steps of `hexagonal`."),
    written("hex_rotate(d: pos, n: int) -> pos", "The step `d` on hexagons, turned `n` sixths clockwise."),
    written("staggered(p: pos) -> [pos]", "The steps from `p` in the order of `hexagonal`, on a map whose odd rows lie half a cell to the right."),
    op("rectangle(p: pos, q: pos) -> [pos]", "The positions from top left `p` to bottom right `q`, in reading order.", Op::Rectangle),
    rust("bounds(ps: [pos]) -> [pos]", "The positions of the smallest rectangle that holds `ps`.", grids::bounds),
    rust("spell(ds: [pos], letters: text) -> text", "A letter for each move. 4 or 6 letters stand for `orthogonal` in order, and 8 for `compass`.", texts::spell),
];

#[rustfmt::skip]
const RUNS: &[Function] = &[
    form("was(x: T) -> T", "What a `var`, an agent's field or `grid` was at the start of this tick.", Form::Was),
    form("at(group: [agent], p: pos) -> [agent]", "The members that stand on `p`.", Form::At),
    form("visited(a: agent) -> {pos}", "In a result: where `a` stood at time 0 and after each tick.", Form::Visited),
    form("arrival(a: agent) -> {pos: int}", "In a result: the least time or cost at which `a` stood on each position.", Form::Arrival),
    form("reached(x: T) -> {T}", "After a search's `stop on exhausted`: every value that a `var`, an agent's field or `grid` had.", Form::Reached),
    form("route(a: agent) -> [pos]", "In a result: the direction of each move that `a` made.", Form::Route),
];

#[rustfmt::skip]
const NUMBERS: &[Function] = &[
    op("abs(x: N) -> N", "The size of a number, or of each coordinate.", Op::Abs),
    op("sign(x: N) -> N", "-1, 0 or 1 for a number, or for each coordinate.", Op::Sign),
    rust("pow(x: int, n: int) -> int", "`x` to the power `n`.", numbers::power),
    rust("pow(x: real, y: real) -> real", "`x` to the power `y`.", numbers::real_power),
    rust("pow(x: int, n: int, m: int) -> int", "`x` to the power `n`, modulo `m`.", numbers::modular_power),
    rust("inverse(x: int, m: int) -> int", "The `y` from 0 to `m - 1` for which `x * y` is 1 modulo `m`.", |args| numbers::modular_inverse(args[0].as_int(), args[1].as_int()).map(Value::Int)),
    rust("atan2(y: real, x: real) -> real", "The angle from the x axis to the point, from -π to π.", |args| Value::real(args[0].as_real().atan2(args[1].as_real()))),
    rust("sqrt(x: real) -> real", "The square root.", numbers::sqrt),
    op("real(n: int) -> real", "The integer as a real, so that `/` does not round.", Op::ToReal(false)),
    rust("floor(x: real) -> int", "Rounded down.", |args| numbers::whole(args[0].as_real().floor())),
    rust("ceil(x: real) -> int", "Rounded up.", |args| numbers::whole(args[0].as_real().ceil())),
    rust("round(x: real) -> int", "The nearest integer, with halves away from zero.", |args| numbers::whole(args[0].as_real().round())),
    rust("bits(n: int) -> int", "How many bits are set.", |args| Ok(Value::Int(args[0].as_int().count_ones().into()))),
    rust("gcd(a: int, b: int) -> int", "The greatest common divisor.", numbers::gcd),
    rust("lcm(a: int, b: int) -> int", "The least common multiple.", numbers::lcm),
    op("xor(a: int, b: int) -> int", "The bits that are in one and not the other.", Op::Arithmetic(Arithmetic::BitXor)),
];

#[rustfmt::skip]
const TEXTS: &[Function] = &[
    rust("digit(c: char) -> int", "The value of `'0'` to `'9'`.", texts::digit),
    rust("code(c: char) -> int", "The Unicode code point, which is the ASCII code if there is one.", |args| Ok(Value::Int(args[0].as_char() as i64))),
    rust("char(n: int) -> char", "The character with this code point. `char(code('0') + 7)` is `'7'`.", texts::character),
    rust("upper(c: char) -> char", "The capital letter.", texts::upper),
    rust("upper(s: text) -> text", "The text in capitals.", texts::upper),
    rust("lower(c: char) -> char", "The small letter.", texts::lower),
    rust("lower(s: text) -> text", "The text in small letters.", texts::lower),
    rust("int(s: text) -> int", "The integer that the text spells.", texts::integer),
    rust("numbers(s: text) -> [int]", "Every integer in the text. A `-` is a sign unless it follows a digit.", texts::numbers),
    form("text(x: T) -> text", "The value as `print` shows it.", Form::Text),
    form("join(xs: [T], between: text?) -> text", "The items printed one after another.", Form::Join),
    rust("split(s: text, at: text) -> [text]", "The pieces between the occurrences of `at`.", texts::split),
    rust("replace(s: text, old: text, new: text) -> text", "The text with `new` for each `old`.", texts::replace),
];

#[rustfmt::skip]
const RANDOM: &[Function] = &[
    drawn("random(xs: [T]) -> T", "One of the items, each as likely: `random(1..6)`, `random(\"..#\")`.", random::item),
    drawn("shuffled(xs: [T]) -> [T]", "The items in a random order.", random::shuffled),
    drawn("random_tree(rows: int, cols: int) -> character grid", "Connected `'.'` with no loop, among `'#'`.", |args, dice| random::map(Pattern::Tree, args, dice)),
    drawn("random_maze(rows: int, cols: int) -> character grid", "A tree whose passages lie on every second row and column.", |args, dice| random::map(Pattern::Maze, args, dice)),
    drawn("random_cave(rows: int, cols: int) -> character grid", "Connected `'.'` with scattered `'#'`.", |args, dice| random::map(Pattern::Cave, args, dice)),
    drawn("random_rooms(rows: int, cols: int) -> character grid", "Rooms of `'.'`, with a door in most walls of `'#'`.", |args, dice| random::map(Pattern::Rooms, args, dice)),
    drawn("random_corridors(rows: int, cols: int) -> character grid", "One passage of `'.'` that winds from side to side.", |args, dice| random::map(Pattern::Corridors, args, dice)),
    drawn("random_spiral(rows: int, cols: int) -> character grid", "One passage of `'.'` that winds to the middle.", |args, dice| random::map(Pattern::Spiral, args, dice)),
    drawn("random_loop(rows: int, cols: int) -> [(int, int)]", "The positions of a closed path of orthogonal steps, in order and each once.", random::closed_loop),
];
