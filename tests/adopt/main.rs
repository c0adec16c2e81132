//! What surrounds the language: the formatter, the language server, JSON, the library and the
//! small commands.

#[path = "../common/mod.rs"]
mod common;

mod client;
mod commands;
mod editor;
mod embedding;
mod formatting;
mod generate;
mod highlighting;
mod json;
mod refactoring;
mod style;
