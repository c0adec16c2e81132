//! Plays an editor, over the pipes of a real `gridrule lsp`.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use serde_json::{Value, json};

use crate::common::{BINARY, Folder};

pub const URI: &str = "file:///nowhere/a%20puzzle.gr";

pub struct Client {
    server: Child,
    replies: BufReader<ChildStdout>,
    text: String,
}

impl Client {
    pub fn start() -> Self {
        let mut command = Command::new(BINARY);
        let mut server = command
            .args(["lsp", "--stdio", "--clientProcessId=1"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let replies = BufReader::new(server.stdout.take().unwrap());
        Self { server, replies, text: String::new() }
    }

    pub fn initialized() -> Self {
        let mut client = Self::start();
        let reply = client.ask("initialize", json!({ "capabilities": {} }));
        assert_eq!(reply["result"]["serverInfo"]["name"], "gridrule");
        client.tell("initialized", json!({}));
        client
    }

    fn send(&mut self, message: Value) {
        let body = message.to_string();
        let pipe = self.server.stdin.as_mut().unwrap();
        pipe.write_all(format!("Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes()).unwrap();
    }

    pub fn receive(&mut self) -> Value {
        let mut header = String::new();
        while !header.ends_with("\r\n\r\n") {
            assert!(self.replies.read_line(&mut header).unwrap() > 0, "died on:\n{}", self.text);
        }
        let length = header.trim().strip_prefix("Content-Length: ").unwrap().parse().unwrap();
        serde_json::from_reader(self.replies.by_ref().take(length)).unwrap()
    }

    pub fn tell(&mut self, method: &str, params: Value) {
        self.send(json!({ "jsonrpc": "2.0", "method": method, "params": params }));
    }

    pub fn ask(&mut self, method: &str, params: Value) -> Value {
        self.send(json!({ "jsonrpc": "2.0", "id": method, "method": method, "params": params }));
        let reply = self.receive();
        assert_eq!(reply["id"], method);
        reply
    }

    /// Sends a notification, and gives the diagnostics that follow.
    pub fn diagnostics_after(&mut self, method: &str, params: Value) -> Vec<Value> {
        self.tell(&format!("textDocument/{method}"), params);
        let notice = self.receive();
        assert_eq!(notice["method"], "textDocument/publishDiagnostics");
        assert_eq!(notice["params"]["uri"], URI);
        notice["params"]["diagnostics"].as_array().unwrap().clone()
    }

    pub fn open(&mut self, text: &str) -> Vec<Value> {
        self.text = text.to_owned();
        let document = json!({ "uri": URI, "languageId": "gridrule", "version": 1, "text": text });
        self.diagnostics_after("didOpen", json!({ "textDocument": document }))
    }

    /// Opens the text as a file of the folder, so that it can use the others. Gives its URI.
    pub fn open_in(&mut self, folder: &Folder, text: &str) -> String {
        let path = folder.path().join("main.gr").display().to_string().replace('\\', "/");
        let uri = format!("file:///{}", path.trim_start_matches('/'));
        let document = json!({ "uri": uri, "languageId": "gridrule", "version": 1, "text": text });
        self.tell("textDocument/didOpen", json!({ "textDocument": document }));
        assert_eq!(self.receive()["method"], "textDocument/publishDiagnostics");
        uri
    }

    /// The result of a request at a position.
    pub fn ask_at(&mut self, method: &str, position: &Value) -> Value {
        let params = json!({ "textDocument": { "uri": URI }, "position": position });
        let mut reply = self.ask(&format!("textDocument/{method}"), params);
        reply.get_mut("result").expect("the request succeeds").take()
    }

    /// The position of `^` in a piece of the open text.
    pub fn place(&self, marked: &str) -> Value {
        let piece = self.text.find(&marked.replace('^', "")).expect("the text has this piece");
        let before = &self.text[..piece + marked.find('^').unwrap()];
        let line = before.rsplit('\n').next().unwrap();
        json!({ "line": before.matches('\n').count(), "character": line.encode_utf16().count() })
    }

    pub fn hover(&mut self, marked: &str) -> String {
        let hover = self.ask_at("hover", &self.place(marked));
        hover["contents"]["value"].as_str().unwrap_or_default().to_owned()
    }

    pub fn completions(&mut self, marked: &str) -> Vec<String> {
        let items = self.ask_at("completion", &self.place(marked));
        let label = |item: &Value| item["label"].as_str().unwrap().to_owned();
        items.as_array().into_iter().flatten().map(label).collect()
    }

    #[track_caller]
    pub fn assert_leads(&mut self, from: &str, to: &str) {
        let location = self.ask_at("definition", &self.place(from));
        assert_eq!(location["range"]["start"], self.place(to), "from {from}");
    }

    pub fn exit(&mut self) -> Option<i32> {
        self.tell("exit", Value::Null);
        self.server.wait().unwrap().code()
    }
}

impl Drop for Client {
    /// Waiting closes the server's input, and that must end it.
    fn drop(&mut self) {
        _ = self.server.wait();
    }
}
