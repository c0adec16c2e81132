//! The language server's references, renaming, outline, quick fixes and colours.

use serde_json::{Value, json};

use crate::client::{Client, URI};
use crate::common::Folder;

const TEXT: &str = "const n = 2  # n\nfn twice(n) = n * 2\nprint twice(n), \"n {n}\"\n";

fn ask(client: &mut Client, method: &str, mut params: Value) -> Value {
    params["textDocument"] = json!({ "uri": URI });
    client.ask(&format!("textDocument/{method}"), params)
}

fn starts(items: &Value) -> Vec<Value> {
    items.as_array().unwrap().iter().map(|item| item["range"]["start"].clone()).collect()
}

#[test]
fn references_and_renaming_follow_the_scopes() {
    let mut client = Client::initialized();
    client.open(TEXT);
    let uses = ["const ^n", "print twice(^n)", "{^n}"].map(|marked| client.place(marked));
    let params = json!({ "position": uses[1], "context": { "includeDeclaration": false } });
    assert_eq!(starts(&ask(&mut client, "references", params)["result"]), uses[1..]);
    let mut rename =
        |name| ask(&mut client, "rename", json!({ "position": uses[2], "newName": name }));
    assert_eq!(starts(&rename("width")["result"]["changes"][URI]), uses);
    for taken in ["twice", "print", "2d", "a b", ""] {
        assert!(rename(taken)["error"]["message"].is_string(), "{taken}");
    }
}

#[test]
fn the_outline_has_no_locals() {
    let mut client = Client::initialized();
    client.open(TEXT);
    let symbols = ask(&mut client, "documentSymbol", json!({}));
    let names: Vec<&Value> =
        symbols["result"].as_array().unwrap().iter().map(|own| &own["name"]).collect();
    assert_eq!(names, ["n", "twice"]);
}

#[test]
fn a_quick_fix_is_a_help_that_mends_the_error() {
    let mut client = Client::initialized();
    for (text, wanted) in [
        ("const total = 1\nprint totla", "total"),
        ("print len([1])", "count"),
        ("print 'a' == \"a\"", "'a'"),
    ] {
        let range = client.open(text)[0]["range"].clone();
        let params = json!({ "range": range, "context": { "diagnostics": [] } });
        let actions = ask(&mut client, "codeAction", params);
        assert_eq!(
            actions["result"][0]["edit"]["changes"][URI],
            json!([{ "range": range, "newText": wanted }])
        );
    }
}

#[test]
fn colours_are_given_a_line_at_a_time() {
    let mut client = Client::initialized();
    client.open("print 12 # é😀\r\n  print abs(1)");
    let tokens = ask(&mut client, "semanticTokens/full", json!({}));
    let wanted = [
        [0, 0, 5, 3, 0],
        [0, 6, 2, 2, 0],
        [0, 3, 5, 0, 0],
        [1, 2, 5, 3, 0],
        [0, 6, 3, 5, 0],
        [0, 4, 1, 2, 0],
    ];
    assert_eq!(tokens["result"]["data"], json!(wanted.concat()));
}

#[test]
fn a_client_gets_its_own_addresses_and_plain_text() {
    let mut client = Client::start();
    client.ask("initialize", json!({ "capabilities": { "textDocument": { "hover": { "contentFormat": ["plaintext"] } } } }));
    let uri = "file:///nowhere/day[1] é 5%.gr";
    let document =
        json!({ "uri": uri, "languageId": "gridrule", "version": 1, "text": "const n = 1" });
    client.tell("textDocument/didOpen", json!({ "textDocument": document }));
    assert_eq!(client.receive()["params"]["uri"], uri);
    let place =
        json!({ "textDocument": { "uri": uri }, "position": { "line": 0, "character": 6 } });
    let hover = &client.ask("textDocument/hover", place)["result"]["contents"];
    assert_eq!(hover["kind"], "plaintext");
    assert!(hover["value"].as_str().unwrap().ends_with("const n = 1"), "{hover}");
}

/// The places that a rename changes, or `None` if it is refused.
fn renamed(client: &mut Client, marked: &str, name: &str) -> Option<Vec<Value>> {
    let position = client.place(marked);
    let answer = ask(client, "rename", json!({ "position": position, "newName": name }));
    answer["error"].is_null().then(|| starts(&answer["result"]["changes"][URI]))
}

#[test]
fn a_field_is_known_by_the_type_before_its_dot() {
    let mut client = Client::initialized();
    client.open(
        "input { lines 1 ps \"{row} {fuel}\"; lines 1 qs \"{cost} {row}\" }
        print ps[0].row, qs[0].row, (3, 4).row
        simulate on blank(2, 2) {
          agent a at (0, 0) { var fuel = ps[0].fuel }
          stop at 1 => a.fuel
        }",
    );
    for places in [["{^row} {fuel}", "ps[0].^row"], ["{^fuel}", "ps[0].^fuel"]] {
        let wanted = places.map(|marked| client.place(marked)).to_vec();
        assert_eq!(renamed(&mut client, places[1], "other"), Some(wanted));
    }
}

#[test]
fn a_name_that_a_rule_reads_with_two_meanings_is_not_renamed() {
    let mut client = Client::initialized();
    client.open(
        "rule burn { fuel -= 1 }
        simulate on blank(2, 2) {
          agent a at (0, 0) { var fuel = 1; burn }
          agent b at (0, 1) { var fuel = 2; burn }
          stop at 1 => a.fuel + b.fuel
        }",
    );
    assert_eq!(renamed(&mut client, "var ^fuel = 1", "other"), None);
    assert_eq!(renamed(&mut client, "var ^fuel = 2", "other"), None);
    assert_eq!(renamed(&mut client, "rule ^burn", "other").map(|places| places.len()), Some(3));
}

#[test]
fn a_line_that_ends_in_an_operator_does_not_hide_the_next() {
    let mut client = Client::initialized();
    client.open("const first =  \nconst gamma = 2\nprint 1");
    assert!(client.completions("first = ^ ").contains(&"gamma".to_owned()));
}

#[test]
fn a_rename_leaves_used_files_their_meaning() {
    let folder = Folder::new();
    folder.write("big.gr", "fn big(x) = max(x, least)");
    let text = "use \"big.gr\"\nconst least = 9\nfn plus(a, b) = a + b\nprint plus(2, 1), big(3)";
    let mut client = Client::initialized();
    let uri = client.open_in(&folder, text);
    for (line, name, is_refused) in [(2, "max", true), (1, "other", true), (2, "other", false)] {
        let position = json!({ "line": line, "character": 6 });
        let params =
            json!({ "textDocument": { "uri": uri }, "position": position, "newName": name });
        assert_eq!(client.ask("textDocument/rename", params)["error"].is_object(), is_refused);
    }
}
