//! The syntax tree: a scenario as it was written.

use crate::diagnostic::Span;
pub use crate::value::Format;

#[derive(Clone, Debug, PartialEq)]
pub struct Name {
    pub text: String,
    pub span: Span,
}

pub type Block = Vec<Statement>;

#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    pub kind: StatementKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum StatementKind {
    Title(String),
    /// The path of another file.
    Use(String),
    Input(Input),
    Edges(Edges),
    Wall(Wall),
    Const(Pattern, Expr),
    Param(Name, Expr),
    Function(Function),
    Rule(Rule),
    Run(Run),
    Print(Vec<Expr>),
    Sample(Sample),
    Look(Look),
    Subtask(Subtask),
    Generator(Name, Block),
    Var(Variable),
    Tally(Name, Expr),
    Agent(Box<Agent>),
    Tick(Block),
    Side(Name, Block),
    Stop(Stop),
    Cells(Vec<Arm<Expr>>),
    Rewrite {
        direction: Expr,
        from: Expr,
        to: Expr,
    },
    Assign(Expr, Option<Operator>, Expr),
    Move(Choice),
    Turn(Choice),
    Follow(Expr),
    Cost(Expr),
    Require(Expr),
    Remove(Vec<Expr>),
    Choose(Clause),
    /// With each item's weight.
    Chance(Clause, Option<Expr>),
    Spawn(Spawn),
    Either(Vec<Block>),
    While(Expr, Block),
    Return(Expr),
    Repeat(Block),
    For(Vec<Clause>, Block),
    If(Expr, Block, Option<Box<Statement>>),
    Else(Box<Statement>, Box<Statement>),
    Match(Expr, Vec<Arm<Statement>>),
    As(Expr, Block),
    Block(Block),
    /// A rule, or an action that is written like one, such as `wait`, `break` or `xs.push(x)`.
    Call(Name, Vec<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Edges {
    Wall,
    Open,
    Wrap,
    Endless(Expr),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Wall {
    pub test: WallTest,
    pub subject: Expr,
    /// `when condition`, or `unless condition` with a `not` put in front.
    pub guard: Option<Expr>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum WallTest {
    Cell,
    At,
    When,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub is_memo: bool,
    /// A value at the end is a `Return` here.
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rule {
    pub name: Name,
    pub parameters: Vec<Name>,
    pub body: Block,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub kind: RunKind,
    pub keyword: Span,
    pub name: Option<Name>,
    pub parameters: Vec<Name>,
    pub grid: Option<Expr>,
    pub within: Option<Expr>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RunKind {
    Simulate,
    Search,
    Game,
    Average,
    Total,
}

impl Run {
    /// Whether it follows every branch.
    pub fn searches(&self) -> bool {
        self.kind != RunKind::Simulate
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Stop {
    /// `None` for the action `stop => value`.
    pub trigger: Option<Trigger>,
    /// What follows `won by`.
    pub winner: Option<Expr>,
    pub result: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Spawn {
    pub group: Name,
    pub place: Expr,
    pub facing: Option<Expr>,
    pub fields: Vec<(Name, Expr)>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub settings: Vec<(Name, Expr)>,
    pub input: String,
    pub output: String,
}

/// How pictures draw something. The colour and the glyph are the texts in their quotes.
#[derive(Clone, Debug, PartialEq)]
pub struct Look {
    pub subject: LookSubject,
    pub colour: Option<Name>,
    pub glyph: Option<Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum LookSubject {
    Cells(Expr),
    /// An agent or a name that holds positions, or a new name for the positions after `at`.
    Named(Name, Option<Expr>),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: Name,
    pub score: Expr,
    pub items: Vec<InputItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    pub pattern: Pattern,
    pub range: Option<Expr>,
    pub value: Expr,
    /// A map's value for the keys that it lacks.
    pub default: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    pub is_group: bool,
    pub name: Name,
    pub each: Option<Clause>,
    pub place: Choice,
    pub facing: Option<Choice>,
    pub body: Block,
}

/// A value, or with `any` a collection to branch over.
#[derive(Clone, Debug, PartialEq)]
pub struct Choice {
    pub any: Option<Span>,
    pub value: Expr,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Trigger {
    When(Expr),
    At(Expr),
    On(Ending),
}

/// A way for a run to end by itself.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Cycle,
    Stable,
    Stuck,
    Exhausted,
    Endless,
}

impl Ending {
    pub fn word(self) -> &'static str {
        match self {
            Self::Cycle => "cycle",
            Self::Stable => "stable",
            Self::Stuck => "stuck",
            Self::Exhausted => "exhausted",
            Self::Endless => "endless",
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Arm<Body> {
    pub pattern: Expr,
    pub guard: Option<Expr>,
    pub body: Body,
}

/// `for pattern in source if filter`.
#[derive(Clone, Debug, PartialEq)]
pub struct Clause {
    pub pattern: Pattern,
    pub source: Expr,
    pub filter: Option<Expr>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Pattern {
    Name(Name),
    Tuple(Vec<Pattern>, Span),
}

impl Pattern {
    pub fn span(&self) -> Span {
        match self {
            Self::Name(name) => name.span,
            Self::Tuple(_, span) => *span,
        }
    }

    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Name(name) => vec![name],
            Self::Tuple(parts, _) => parts.iter().flat_map(Self::names).collect(),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Expr {
    pub kind: Box<ExprKind>,
    pub span: Span,
}

impl Expr {
    pub fn new(kind: ExprKind, span: Span) -> Self {
        Self { kind: Box::new(kind), span }
    }

    /// The name, if the expression is nothing else.
    pub fn as_name(&self) -> Option<&str> {
        match &*self.kind {
            ExprKind::Name(name) => Some(&name.text),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum ExprKind {
    Int(i64),
    Real(f64),
    Char(char),
    Text(Vec<TextPart>),
    Name(Name),
    Not(Expr),
    Negate(Expr),
    Binary(Operator, Expr, Expr),
    If(Expr, Expr, Expr),
    Match(Expr, Vec<Arm<Expr>>),
    /// `f(a, b)`, also written `a.f(b)`.
    Call(Name, Vec<Expr>),
    Index(Expr, Expr),
    Member(Expr, Name),
    Tuple(Vec<Expr>),
    List(Vec<Expr>),
    Set(Vec<Expr>),
    /// Each entry is a tuple of key and value.
    Map(Vec<Expr>),
    Comprehension(Collection, Expr, Vec<Clause>),
    /// A comprehension with `by`, as one whose items are tuples of the key and the item.
    Ordered(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collection {
    List,
    Set,
    Map,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TextPart {
    Literal(String),
    Insertion(Expr, Option<Format>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Or,
    And,
    Equal,
    NotEqual,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    In,
    NotIn,
    Meets,
    Range,
    Union,
    Intersection,
    ShiftLeft,
    ShiftRight,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    On,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Input {
    pub cases: Cases,
    pub items: Vec<InputItem>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cases {
    One,
    Counted(Option<Expr>),
    Until(String),
    ToTheEnd,
}

#[derive(Clone, Debug, PartialEq)]
pub struct InputItem {
    pub kind: InputKind,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InputKind {
    Line(Vec<LinePart>),
    Lines {
        count: Option<Expr>,
        name: Name,
        items: Vec<InputItem>,
        until: Option<String>,
    },
    Grid(GridInput),
    Rest(Name, Expr),
    /// The name for a line's text, and the condition on it.
    Skip(Name, Expr),
    Require(Expr, Option<Expr>),
    Assume(String),
}

#[derive(Clone, Debug, PartialEq)]
pub enum LinePart {
    Literal(String),
    Field(Field),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Field {
    pub name: Name,
    pub token: Token,
    /// `xs[n]` is `Some(Some(n))`; `xs[]` is `Some(None)`.
    pub count: Option<Option<Expr>>,
    pub limits: Option<Expr>,
    pub default: Option<Expr>,
}

/// What a field of a line holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Token {
    Int,
    Real,
    Word,
    Char,
    Text,
    Raw,
}

#[derive(Clone, Debug, PartialEq)]
pub struct GridInput {
    /// Whether `size` gives limits (`sized`) and not the size itself.
    pub sized: bool,
    /// `None` stands for `any`.
    pub size: Vec<Option<Expr>>,
    pub spaced: bool,
    pub padded: bool,
    pub compressed: bool,
    pub alphabet: Expr,
    /// How many (`None` for `one`), and of what.
    pub marks: Vec<(Option<Expr>, Expr)>,
    pub name: Option<Name>,
}
