//! `use "helpers.gr"`: adds the definitions of other files to a scenario's tree.

use super::ast::{self, Block, Statement, StatementKind as Kind};
use crate::diagnostic::{Diagnostic, Fallible, Fault, Mistake, Span};
use crate::limits;
use crate::source::{File, Source};

/// Gives the text of the file at this path from the scenario's folder.
pub type Reader<'r> = &'r dyn Fn(&str) -> Fallible<String>;

/// The reader for a scenario that is only a text.
pub fn no_files(path: &str) -> Fallible<String> {
    Err(Diagnostic::mistake(
        Mistake::BadFile,
        format!("no file `{path}` was given with this scenario"),
    ))
}

/// The reader for files that are given as their paths and texts.
pub fn among<'f>(files: &'f [(&str, &str)]) -> impl Fn(&str) -> Fallible<String> + 'f {
    |path| {
        files
            .iter()
            .find(|(own, _)| *own == path)
            .map_or_else(|| no_files(path), |(_, text)| Ok((*text).to_owned()))
    }
}

/// Gives the files that were added, and the first warning of a repair in them. One that is used several
/// times is added once.
pub fn add_used_files(tree: &mut Block, reader: Reader) -> Fallible<(Vec<File>, Option<Fault>)> {
    let mut loader = Loader {
        reader,
        open: Vec::new(),
        done: Vec::new(),
        definitions: Vec::new(),
        repair: None,
    };
    loader.follow_uses(tree, "")?;
    tree.append(&mut loader.definitions);
    Ok((loader.done.into_iter().map(|(_, file)| file).collect(), loader.repair))
}

struct Loader<'r> {
    reader: Reader<'r>,
    /// The paths of the files that lead to the one being read.
    open: Vec<String>,
    done: Vec<(String, File)>,
    definitions: Block,
    repair: Option<Fault>,
}

impl Loader<'_> {
    fn follow_uses(&mut self, tree: &Block, own_path: &str) -> Fallible<()> {
        for statement in tree {
            if let Kind::Use(path) = &statement.kind {
                let span = statement.span;
                let path = joined(own_path, path).map_err(|fault| fault.at(span))?;
                self.load(path, span).map_err(|fault| fault.or_at(span))?;
            }
        }
        Ok(())
    }

    fn load(&mut self, path: String, site: Span) -> Fallible<()> {
        if let Some(first) = self.open.iter().position(|open| *open == path) {
            let circle = self.open[first..].join("` uses `");
            return Err(Diagnostic::mistake(
                Mistake::Circular,
                format!("`{circle}` uses `{path}`, which is a circle"),
            )
            .help("move what they share to a file of its own"));
        }
        if self.done.iter().any(|(done, _)| *done == path) {
            return Ok(());
        }
        if self.open.len() + self.done.len() == limits::USED_FILES {
            let most = limits::USED_FILES;
            return Err(Diagnostic::limit(format!("a scenario uses at most {most} files")));
        }
        let text = (self.reader)(&path)?;
        let file = File::of(Source { name: path.clone(), text: text.clone() });
        let (tree, repair) = super::parse_file(&text, file)?;
        self.repair = self.repair.take().or(repair);
        self.open.push(path.clone());
        self.follow_uses(&tree, &path)?;
        self.open.pop();
        if let Some(other) = tree.iter().find(|statement| !is_definition(statement)) {
            return Err(Diagnostic::mistake(
                Mistake::Misplaced,
                "a file that is used can hold only definitions",
            )
            .at(other.span)
            .label(site, "used here")
            .help("those are `fn`, `rule`, `const`, a run with a name, and `use`"));
        }
        self.definitions.extend(tree);
        self.done.push((path, file));
        Ok(())
    }
}

fn is_definition(statement: &Statement) -> bool {
    matches!(
        statement.kind,
        Kind::Function(_)
            | Kind::Rule(_)
            | Kind::Const(..)
            | Kind::Use(_)
            | Kind::Run(ast::Run { name: Some(_), .. })
    )
}

/// The path from the scenario's folder, given that of the file which names it.
fn joined(from: &str, path: &str) -> Fallible<String> {
    if path.starts_with(['/', '\\']) || path.contains(':') || !path.to_lowercase().ends_with(".gr")
    {
        return Err(Diagnostic::mistake(
            Mistake::BadFile,
            "`use` takes the path of a `.gr` file, from this file's folder",
        )
        .help("such as `use \"helpers.gr\"` or `use \"../common/moves.gr\"`"));
    }
    let mut parts: Vec<&str> = from.split('/').collect();
    parts.pop();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => _ = parts.pop(),
            _ => parts.push(part),
        }
    }
    Ok(parts.join("/"))
}
