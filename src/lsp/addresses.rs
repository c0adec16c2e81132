//! Editors send addresses with characters that a URI cannot have, such as the brackets of
//! `day[1].gr`. They are escaped on the way in, and given back as they came.

use foldhash::HashMap;
use lsp_types::Uri;
use serde_json::Value;

/// Each escaped address, with its original.
#[derive(Default)]
pub struct Addresses(HashMap<String, String>);

impl Addresses {
    pub fn escape(&mut self, params: &mut Value) {
        let Some(Value::String(address)) = params.pointer_mut("/textDocument/uri") else { return };
        if address.parse::<Uri>().is_err() {
            let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/:.-_~".contains(&byte);
            let is_escape = |at: usize| {
                address
                    .get(at + 1..at + 3)
                    .is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
            };
            let escaped: String = address
                .bytes()
                .enumerate()
                .map(|(at, byte)| match is_plain(byte) || byte == b'%' && is_escape(at) {
                    true => char::from(byte).to_string(),
                    false => format!("%{byte:02X}"),
                })
                .collect();
            self.0.insert(escaped.clone(), std::mem::replace(address, escaped));
        }
    }

    pub fn restore(&self, reply: &mut Value) {
        let original = |address: String| self.0.get(&address).cloned().unwrap_or(address);
        match reply {
            Value::String(text) => *text = original(std::mem::take(text)),
            Value::Array(items) => items.iter_mut().for_each(|item| self.restore(item)),
            Value::Object(fields) => {
                *fields = std::mem::take(fields)
                    .into_iter()
                    .map(|(key, field)| (original(key), field))
                    .collect();
                fields.values_mut().for_each(|field| self.restore(field));
            }
            _ => {}
        }
    }
}
