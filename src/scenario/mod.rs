//! A checked scenario, ready to answer any number of inputs.

#[cfg(test)]
mod agreement;
mod cases;
mod compiled;
#[cfg(feature = "cli")]
mod explain;
mod native;
mod solver;
mod tools;
mod trial;

use std::sync::Arc;
use std::time::Duration;

use crate::check::{self, Setting};
use crate::diagnostic::{Diagnostic, Fault, Span};
use crate::engine::{Engine, Watch};
use crate::input::Strictness;
use crate::ir::Program;
use crate::syntax::ast::{self, StatementKind};
use crate::syntax::quotes::{Kind, Piece, pieces};
use crate::{limits, syntax};
pub use cases::Progress;
pub use solver::Solver;
#[cfg(feature = "unstable-tools")]
pub use tools::diagnose;

/// The name and the text of each file in `scenarios/`.
pub const BUILT_INS: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/built_ins.rs"));

pub struct Scenario {
    pub program: Program,
    pub warnings: Vec<Fault>,
    /// The warning for a text that was pasted from a page.
    pub repair: Option<Fault>,
    cache: compiled::Cache,
    /// The files that it uses.
    pub files: Vec<crate::source::File>,
    tree: Arc<ast::Block>,
}

/// How to answer an input. The answers are the same whatever the engine and the threads.
#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub engine: Engine,
    pub strictness: Strictness,
    /// Zero counts as one.
    pub threads: usize,
    /// How long `Engine::Auto` interprets a small input before it compiles.
    pub trial: Duration,
}

impl Scenario {
    /// Parses and checks the text, with these values for its `param`s.
    pub fn parse(text: &str, settings: &[Setting]) -> Result<Self, Vec<Fault>> {
        Self::parse_using(text, settings, &syntax::no_files)
    }

    /// The same, for a scenario that may `use` the files which the reader gives.
    pub fn parse_using(
        text: &str,
        settings: &[Setting],
        reader: syntax::Reader,
    ) -> Result<Self, Vec<Fault>> {
        let (mut tree, repair) =
            limits::with_stack(|| syntax::parse(text)).map_err(|fault| vec![fault])?;
        let (files, used_repair) = limits::with_stack(|| syntax::add_used_files(&mut tree, reader))
            .map_err(|fault| vec![fault])?;
        Ok(Self {
            repair: repair.or(used_repair),
            files,
            ..Self::from_tree(Arc::new(tree), settings)?
        })
    }

    fn from_tree(tree: Arc<ast::Block>, settings: &[Setting]) -> Result<Self, Vec<Fault>> {
        let (program, warnings) = limits::with_stack(|| check::check(&tree, settings))?;
        Ok(Self::of(program, warnings, tree))
    }

    fn of(program: Program, warnings: Vec<Fault>, tree: Arc<ast::Block>) -> Self {
        Self { program, warnings, repair: None, files: Vec::new(), cache: Default::default(), tree }
    }

    /// It must be called before the scenario has answered anything.
    #[cfg(any(test, feature = "unstable-playground"))]
    pub fn set_thresholds(&mut self, thresholds: crate::runtime::Thresholds) {
        self.cache.thresholds = thresholds;
    }

    pub fn samples(&self) -> impl Iterator<Item = (&ast::Sample, Span)> {
        self.tree.iter().filter_map(|statement| match &statement.kind {
            StatementKind::Sample(sample) => Some((sample, statement.span)),
            _ => None,
        })
    }

    /// This scenario with the `param`s that a sample sets, and the defaults for the others.
    pub fn for_sample(&self, sample: &ast::Sample) -> Result<Self, Vec<Fault>> {
        Self::from_tree(Arc::clone(&self.tree), &settings_of(sample))
    }

    /// This scenario with other settings, and perhaps with a value to print before all else.
    #[cfg(feature = "unstable-tools")]
    pub fn variant(
        &self,
        settings: &[Setting],
        first: Option<ast::Expr>,
    ) -> Result<Self, Vec<Fault>> {
        let print = |value: ast::Expr| ast::Statement {
            span: value.span,
            kind: StatementKind::Print(vec![value]),
        };
        let tree = first.map(print).into_iter().chain(self.tree.iter().cloned()).collect();
        Self::from_tree(Arc::new(tree), settings)
    }

    /// All that the scenario prints for an input, or the first error. Warnings are dropped.
    pub fn output(&self, input: &[u8], options: Options, watch: &Watch) -> Result<String, Fault> {
        let mut output = String::new();
        self.answer(input, options, watch, &mut |progress| {
            if let Progress::Answer(answer) = progress {
                output += &answer;
            }
            true
        })?;
        Ok(output)
    }
}

pub fn settings_of(sample: &ast::Sample) -> Vec<Setting> {
    sample.settings.iter().map(|(name, value)| (name.text.clone(), value.clone())).collect()
}

/// Reads `NAME=VALUE`.
pub fn parse_setting(text: &str) -> Result<Setting, Fault> {
    let malformed = || {
        Diagnostic::scenario(format!("`{text}` is not a setting")).help(
            "write NAME=VALUE, such as `size=7`; a text may need quotes, as in `'row=\"S.#\"'`",
        )
    };
    let (name, value) = text.split_once('=').ok_or_else(malformed)?;
    let cuts_word = |own: Piece| {
        own.kind == Kind::Comment && !value[..own.span.start].ends_with(char::is_whitespace)
    };
    if pieces(value).any(cuts_word) {
        return Err(malformed());
    }
    Ok((name.trim().to_owned(), syntax::parse_expression(value).map_err(|_| malformed())?))
}

/// Whether two outputs agree, apart from blanks at the ends of lines and of the whole.
pub fn outputs_agree(ours: &str, theirs: &str) -> bool {
    ours.trim_end().lines().map(str::trim_end).eq(theirs.trim_end().lines().map(str::trim_end))
}
