//! The language server.

use std::fs;

use serde_json::{Value, json};

use crate::client::{Client, URI};
use crate::common::{Folder, project_path};
use crate::highlighting::keywords;

const PUZZLE: &str = r#"
input {
  line rows, fuel
  lines 2 holes "{row},{depth}"
  grid of ".*" with one 'S'
}
wall '*'

# Twice as much.
fn twice(n) = n * 2
rule burn { tank -= 1 }

search trip(limit) {
  agent rover at 'S' {
    var tank = twice(fuel)
    choose d in orthogonal
    move d
    burn
  }
  agent drone at 'S' { var tank = 1.5 }

  stop when rover.tank < limit => "{count(visited(rover))} {drone.tank}"
}

print trip(rows), [fuel.depth for fuel in holes], twice(0.5), "fuel"  # fuel
"#;

fn editing(text: &str) -> Client {
    let mut client = Client::initialized();
    client.open(text);
    client
}

fn range(line: u32, start: u32, end: u32) -> Value {
    let at = |character| json!({ "line": line, "character": character });
    json!({ "start": at(start), "end": at(end) })
}

#[test]
fn the_life_cycle_follows_the_protocol() {
    let mut client = Client::start();
    assert_eq!(client.ask("shutdown", Value::Null)["error"]["code"], -32002);
    assert_eq!(client.exit(), Some(1));

    let mut client = Client::initialized();
    assert_eq!(client.ask("textDocument/moniker", json!({}))["error"]["code"], -32601);
    assert_eq!(client.ask("textDocument/hover", json!([1]))["error"]["code"], -32602);
    client.tell("textDocument/didOpen", json!("nonsense"));
    assert_eq!(client.ask_at("hover", &range(0, 0, 0)["start"]), Value::Null);
    assert_eq!(client.ask("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(client.ask("textDocument/hover", json!({}))["error"]["code"], -32600);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn a_garbled_message_is_refused() {
    let bodies = ["{oops", r#"{"id":1,"method":"initialize"}"#];
    let framed = bodies.map(|body| format!("Content-Length: {}\r\n\r\n{body}", body.len()));
    let replies = Folder::new().pipe(&["lsp"], framed.concat()).stdout;
    assert!(replies.contains("-32700") && replies.contains("capabilities"), "{replies}");
    for stream in ["hello\n", "Content-Length: 99999999999999999\r\n\r\n{}"] {
        assert!(Folder::new().pipe(&["lsp"], stream).failure(2).contains("`Content-Length`"));
    }
}

#[test]
fn diagnostics_follow_the_edits_in_utf_16_columns() {
    let mut client = Client::initialized();
    let found = client.open("const size = 1\r\nprint \"é😀\", szie\r\n");
    assert_eq!(found.len(), 1);
    assert_eq!(found[0]["range"], range(1, 13, 17));
    assert_eq!(found[0]["message"], "unknown name `szie`\nhelp: did you mean `size`?");
    assert_eq!(found[0]["severity"], 1);

    let mut change = |changes: Value| {
        let document = json!({ "uri": URI, "version": 2 });
        let params = json!({ "textDocument": document, "contentChanges": changes });
        client.diagnostics_after("didChange", params)
    };
    let swap = [(range(1, 14, 15), ""), (range(1, 15, 15), "z")];
    assert!(change(swap.map(|(at, text)| json!({ "range": at, "text": text })).into()).is_empty());
    let past_the_end = change(json!([{ "range": range(1, 99, 99), "text": " + oops" }]));
    assert_eq!(past_the_end[0]["range"], range(1, 20, 24));
    assert_eq!(change(json!([{ "text": "fn idle() = 1\nprint 1" }]))[0]["severity"], 2);
    let closing = json!({ "textDocument": { "uri": URI } });
    assert!(client.diagnostics_after("didClose", closing).is_empty());
}

#[test]
fn hover_gives_types_and_help() {
    let mut client = Client::initialized();
    assert_eq!(client.open(PUZZLE), [] as [Value; 0]);
    for (marked, wanted) in [
        ("move ^d", "`d` is a position."),
        ("line ^rows", "`rows` is an integer."),
        ("in hol^es", "a list of records of row, depth"),
        ("= ^n * 2", "an integer or a real"),
        ("var ^tank = 1.5", "`tank` is a real."),
        ("tw^ice(fuel)", "# Twice as much.\nfn twice(n) = n * 2"),
        ("^visited(rover)", "gives a set of positions.\n\n`visited(a: agent) -> {pos}`: In a"),
        ("^orthogonal", "North, east, south, west"),
        ("cho^ose", "branches once for each item"),
    ] {
        let hover = client.hover(marked);
        assert!(hover.contains(wanted), "{marked}: {hover}");
    }
    assert_eq!(client.hover("\"fu^el\""), "");
    assert_eq!(client.hover("# fu^el"), "");
}

#[test]
fn a_name_leads_to_its_own_definition() {
    let mut client = editing(PUZZLE);
    client.assert_leads("twice(^fuel)", "rows, ^fuel");
    client.assert_leads("[^fuel.depth", "for ^fuel in");
    client.assert_leads("fuel.^depth", "{^depth}");
    client.assert_leads("< ^limit", "trip(^limit)");
    client.assert_leads("print ^trip", "search ^trip");
    client.assert_leads("    burn^\n", "rule ^burn");
    client.assert_leads("move ^d", "choose ^d");
    client.assert_leads("visited(^rover)", "agent ^rover");
    client.assert_leads("rover.^tank", "var ^tank = twice");
    client.assert_leads("drone.^tank", "var ^tank = 1.5");
    client.assert_leads("{ ^tank -= 1", "var ^tank = twice");
    assert_eq!(client.ask_at("definition", &client.place("^count(")), Value::Null);
}

#[test]
fn completion_offers_what_is_in_scope() {
    let mut client = editing(PUZZLE);
    let has = |labels: &[String], word: &str| labels.iter().any(|label| label == word);
    let inside = client.completions("move ^d");
    for word in ["d", "tank", "limit", "fuel", "twice", "drone", "north", "find_all", "require"] {
        assert!(has(&inside, word), "{word}");
    }
    let outside = client.completions("print ^trip");
    assert!(has(&outside, "trip") && !has(&outside, "limit") && !has(&outside, "rover"));
    assert_eq!(client.completions("fuel.^depth")[..2], ["row", "depth"]);
    assert!(client.completions("# fu^el").is_empty());
}

#[test]
fn a_name_leads_where_the_checker_finds_it() {
    let mut client = editing(
        "fn low(one) = one.tank < 1\nsimulate {\n  agent rover at (0, 0) { var tank = 5 }\n  \
         agent drone at (0, 0) { var tank = 1.5 }\n  stop when low(drone) => time\n}\n",
    );
    client.assert_leads("one.^tank", "var ^tank = 1.5");
}

#[test]
fn completion_offers_the_names_of_used_files() {
    let folder = Folder::new();
    folder.write("moves.gr", "use \"sizes.gr\"\nfn twice(inner) = inner * 2");
    folder.write("sizes.gr", "const wide, tall = 3, 4");
    let text = "use \"moves.gr\"\nprint twice(wide)\nprint (";
    let mut client = Client::initialized();
    let uri = client.open_in(&folder, text);
    let mut ask = |method: &str, line: u32| {
        let position = json!({ "line": line, "character": 7 });
        let params = json!({ "textDocument": { "uri": uri }, "position": position });
        client.ask(&format!("textDocument/{method}"), params)["result"].take()
    };
    let items = ask("completion", 2);
    let has = |label: &str| items.as_array().unwrap().iter().any(|item| item["label"] == label);
    assert!(has("twice") && has("wide") && has("tall") && !has("inner"));
    assert_eq!(ask("hover", 1)["contents"]["value"], "`twice` gives an integer.");
}

#[test]
fn a_half_typed_file_still_has_hover_definitions_and_completion() {
    for half_typed in ["require rover.", "require (rover.", "if rover. {", "print \"{rover."] {
        let mut client = Client::initialized();
        let text = PUZZLE.replace("    burn\n", &format!("    {half_typed}\n"));
        assert_eq!(client.open(&text).len(), 1, "{half_typed}");
        let members = client.completions(&half_typed.replace('.', ".^"));
        assert_eq!(members, ["tank", "pos", "cell", "heading", "outside", "was"], "{half_typed}");
        assert!(client.hover("move ^d").contains("a position"), "{half_typed}");
        client.assert_leads("tw^ice(fuel)", "fn ^twice");
    }
    let mut client = editing("const side = 3\nsimulate {\n  stop on cycle => side + cycle.");
    assert_eq!(client.completions("+ cycle.^"), ["start", "length"]);
    client.assert_leads("=> ^side", "const ^side");
}

#[test]
fn every_question_is_answered_while_a_scenario_is_typed() {
    let carts = fs::read_to_string(project_path("scenarios/carts.gr")).unwrap();
    let text = carts.replace("none", "néant 😀");
    let mut client = Client::initialized();
    for (end, _) in text.char_indices().step_by(19) {
        client.open(&text[..end]);
        let line = text[..end].matches('\n').count();
        for method in ["hover", "definition", "completion"] {
            client.ask_at(method, &json!({ "line": line, "character": 999 }));
        }
    }
    client.ask("shutdown", Value::Null);
    assert_eq!(client.exit(), Some(0));
}

#[test]
fn formatting_replaces_the_text_unless_it_is_tidy_or_broken() {
    let edits = |text: &str| {
        let options = json!({ "tabSize": 8, "insertSpaces": false });
        let params = json!({ "textDocument": { "uri": URI }, "options": options });
        editing(text).ask("textDocument/formatting", params)["result"].take()
    };
    let edit = json!({ "range": range(0, 0, 11), "newText": "print \"😀\"\n" });
    assert_eq!(edits("print  \"😀\""), json!([edit]));
    assert_eq!(edits("print 1\n"), json!([]));
    assert_eq!(edits("print (1\n"), Value::Null);
}

#[test]
fn every_keyword_of_the_grammar_has_help() {
    let mut bare = keywords();
    let mut client = editing(&format!(" {} ", bare.join(" ")));
    bare.retain(|word| client.hover(&format!(" ^{word} ")).is_empty());
    assert!(bare.is_empty(), "src/lsp/words.rs lacks {bare:?}");
}
