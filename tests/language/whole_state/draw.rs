//! Draws rules that read the clock in many ways: as a phase, as a deadline, and nearly as either.

use fastrand::Rng;

use super::model::{Action, Expr};

pub struct Drawer {
    pub rng: Rng,
    /// How many locals are in scope.
    locals: usize,
    /// What `pos.col` may be read as.
    place: &'static str,
    /// Whether `time` stands only under a modulus. One other use hides how all the rest are treated.
    is_periodic: bool,
}

pub fn binary(operator: &'static str, left: Expr, right: Expr) -> Expr {
    Expr::Binary(operator, Box::new(left), Box::new(right))
}

impl Drawer {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self { is_periodic: rng.bool(), rng, locals: 0, place: "you.pos.col" }
    }

    fn pick(&mut self, words: &[&'static str]) -> &'static str {
        words[self.rng.usize(..words.len())]
    }

    fn with_local<T>(&mut self, draw: impl FnOnce(&mut Self) -> T) -> (usize, Box<T>) {
        self.locals += 1;
        let inner = draw(self);
        self.locals -= 1;
        (self.locals, Box::new(inner))
    }

    fn leaf(&mut self) -> Expr {
        match self.rng.u8(..6) {
            0 | 1 if self.locals > 0 => Expr::Local(self.rng.usize(..self.locals)),
            0..=2 => Expr::Number(self.rng.i64(-2..8)),
            _ => Expr::Read(self.pick(&["k", "x", "was(x)", self.place, self.place])),
        }
    }

    /// A positive number, which is often fixed for the run.
    fn modulus(&mut self) -> Expr {
        match self.rng.u8(..6) {
            0..=2 => Expr::Number(self.rng.i64(2..6)),
            3 => Expr::Read("k"),
            _ => binary("+", binary("%", self.leaf(), Expr::Number(4)), Expr::Number(2)),
        }
    }

    fn timed(&mut self, depth: u8) -> Expr {
        let Some(depth) = depth.checked_sub(1) else { return Expr::Read("time") };
        let operator = self.pick(&["+", "-", "*"]);
        match self.rng.u8(..14) {
            0..=3 => Expr::Read("time"),
            4..=6 => binary(operator, self.timed(depth), self.leaf()),
            7..=9 => binary(operator, self.leaf(), self.timed(depth)),
            10 => binary(operator, self.timed(depth), self.timed(0)),
            11 => binary("/", self.timed(depth), Expr::Number(2)),
            12 => binary("min", self.timed(depth), self.leaf()),
            _ => Expr::If(Box::new([self.test(0), self.timed(depth), self.leaf()])),
        }
    }

    fn number(&mut self) -> Expr {
        match self.rng.u8(..6) {
            0 | 1 => self.leaf(),
            2 | 3 if !self.is_periodic => self.timed(1),
            _ => binary("%", self.timed(2), self.modulus()),
        }
    }

    /// A number in `0..2`.
    pub fn small(&mut self) -> Expr {
        binary("%", binary("+", self.number(), self.leaf()), Expr::Number(3))
    }

    pub fn test(&mut self, depth: u8) -> Expr {
        match (depth.checked_sub(1), self.rng.u8(..9)) {
            (Some(depth), 0..=2) => {
                binary(self.pick(&["and", "or"]), self.test(depth), self.test(depth))
            }
            (Some(depth), 3) => Expr::Not(Box::new(self.test(depth))),
            (Some(depth), 4) => {
                let (local, test) = self.with_local(|drawer| drawer.test(depth));
                Expr::Quantified(self.pick(&["any", "all"]), local, test)
            }
            (Some(depth), 5) => Expr::If(Box::new([(); 3].map(|()| self.test(depth)))),
            _ => binary(self.pick(&["<", "<=", ">", ">", "==", "!="]), self.number(), self.leaf()),
        }
    }

    /// One comparison of `time` with `k`, which matters in one column. It may be a deadline, or the
    /// opposite of one.
    pub fn gate(&mut self, place: &'static str) -> Expr {
        let time = Expr::Read("time");
        let k = Expr::Read("k");
        let (left, right) = match self.rng.u8(..5) {
            0 => (time, k),
            1 => (k, time),
            2 => (binary("-", k, time), Expr::Number(0)),
            3 => (binary("*", time, Expr::Number(-1)), binary("-", Expr::Number(0), k)),
            _ => (binary("-", time, Expr::Number(1)), k),
        };
        let comparison = binary(self.pick(&["<", "<=", ">", ">", "=="]), left, right);
        let test = if self.rng.u8(..4) == 0 { Expr::Not(Box::new(comparison)) } else { comparison };
        binary("or", binary("!=", Expr::Read(place), Expr::Number(3)), test)
    }

    /// A wall in one column, so that the row is seldom closed for good.
    pub fn wall(&mut self) -> Expr {
        self.place = "pos.col";
        let test = self.test(1);
        self.place = "you.pos.col";
        binary("and", binary("==", Expr::Read("pos.col"), Expr::Number(self.rng.i64(1..8))), test)
    }

    pub fn action(&mut self, depth: u8, branches: bool) -> Action {
        let Some(depth) = depth.checked_sub(1) else {
            return match self.rng.u8(..9) {
                0..=2 => Action::Move(1),
                3 => Action::Move(-1),
                4 => Action::Wait,
                5 | 6 => Action::Assign(self.small()),
                7 => Action::Require(self.test(1)),
                _ => Action::Slide(self.test(0)),
            };
        };
        let pair = |drawer: &mut Self| Box::new([(); 2].map(|()| drawer.action(depth, branches)));
        match self.rng.u8(..9) {
            0 | 1 if branches => Action::Either(pair(self)),
            0..=2 => Action::Both(pair(self)),
            3 => Action::Else(pair(self)),
            4 => Action::If(self.test(0), pair(self)),
            5 => {
                let value = if self.rng.bool() { self.timed(1) } else { self.leaf() };
                let (local, body) = self.with_local(|drawer| drawer.action(depth, branches));
                Action::Bind { local, value, is_assigned: self.rng.bool(), body }
            }
            6 => {
                let (local, body) = self.with_local(|drawer| drawer.action(depth, branches));
                Action::For(local, body)
            }
            _ => self.action(0, branches),
        }
    }
}
