//! The library's functions that are written in gridrule.

use std::sync::LazyLock;

use crate::library;
use crate::source::{File, Source};
use crate::syntax::ast::{self, StatementKind};

/// The library's function of this name that is written in gridrule.
pub fn prelude_function(name: &str) -> &'static ast::Function {
    static TREE: LazyLock<ast::Block> = LazyLock::new(|| {
        let file =
            File::of(Source { name: "<library>".to_owned(), text: library::PRELUDE.to_owned() });
        crate::syntax::parse_file(library::PRELUDE, file).expect("the prelude is tested").0
    });
    let found = TREE.iter().find_map(|statement| match &statement.kind {
        StatementKind::Function(function) if function.name.text == name => Some(function),
        _ => None,
    });
    found.expect("the prelude has each function that the table says it has")
}
