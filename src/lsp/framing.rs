//! Finds where each message ends. lsp-server's own reader allocates whatever length a header claims,
//! and gives up for good at a body that is not JSON.

use std::io::{self, BufRead, ErrorKind, Read, Write};

const LONGEST_HEADER: u64 = 4096;

/// `None` at the end of the input.
pub fn next_body(input: &mut impl BufRead) -> io::Result<Option<Vec<u8>>> {
    let mut length = None;
    loop {
        let mut line = String::new();
        if input.take(LONGEST_HEADER).read_line(&mut line)? == 0 {
            return Ok(None);
        }
        match line.split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("Content-Length") => {
                length = value.trim().parse().ok();
            }
            Some(_) => {}
            None => break,
        }
    }
    let invalid = |why| io::Error::new(ErrorKind::InvalidData, why);
    let length: u64 = length.ok_or_else(|| invalid("a message has no `Content-Length`"))?;
    let mut body = Vec::new();
    match input.take(length).read_to_end(&mut body)? as u64 == length {
        true => Ok(Some(body)),
        false => Err(invalid("a message is shorter than its `Content-Length`")),
    }
}

/// The reply to a body that is no message. Its `id` is null, which lsp-server cannot express.
pub fn parse_error(error: &serde_json::Error) -> serde_json::Value {
    let code = lsp_server::ErrorCode::ParseError as i32;
    let error = serde_json::json!({ "code": code, "message": error.to_string() });
    serde_json::json!({ "jsonrpc": "2.0", "id": null, "error": error })
}

pub fn write(output: &mut impl Write, message: &serde_json::Value) -> io::Result<()> {
    let body = message.to_string();
    write!(output, "Content-Length: {}\r\n\r\n{body}", body.len())?;
    output.flush()
}
