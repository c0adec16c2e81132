//! The VS Code extension keeps up with the language.

use std::fs;

use serde_json::Value;

use crate::common::project_path;

pub fn keywords() -> Vec<String> {
    let grammar = fs::read_to_string(project_path("grammar/gridrule.pest")).unwrap();
    let rules = grammar.lines().filter(|line| line.starts_with("k_"));
    let keywords: Vec<String> = rules.map(|rule| rule.split('"').nth(1).unwrap().into()).collect();
    assert!(keywords.len() > 50);
    keywords
}

fn read(name: &Value) -> Value {
    let path = project_path("editors/vscode").join(name.as_str().unwrap());
    serde_json::from_str(&fs::read_to_string(path).unwrap()).unwrap()
}

#[test]
fn the_extension_is_whole_and_colours_every_keyword() {
    let parts = &read(&"package.json".into())["contributes"];
    assert_eq!(read(&parts["languages"][0]["configuration"])["comments"]["lineComment"], "#");
    let grammar = read(&parts["grammars"][0]["path"]);
    assert_eq!(grammar["scopeName"], parts["grammars"][0]["scopeName"]);

    let patterns = grammar["repository"]["words"].to_string();
    let coloured: Vec<&str> = patterns.split(['(', '|', ')']).collect();
    let mut missing = keywords();
    missing.retain(|keyword| !coloured.contains(&keyword.as_str()));
    assert!(missing.is_empty(), "the TextMate grammar lacks {missing:?}");
}
