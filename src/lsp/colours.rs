//! Semantic tokens, by which an editor with no grammar colours a scenario.

use lsp_types::{Position, SemanticToken, SemanticTokenType, SemanticTokens, SemanticTokensLegend};

use super::positions::Lines;
use crate::diagnostic::Span;
use crate::editor::highlight::classes;

const TYPES: [(&str, SemanticTokenType); 6] = [
    ("comment", SemanticTokenType::COMMENT),
    ("text", SemanticTokenType::STRING),
    ("number", SemanticTokenType::NUMBER),
    ("keyword", SemanticTokenType::KEYWORD),
    ("builtin", SemanticTokenType::ENUM_MEMBER),
    ("function", SemanticTokenType::FUNCTION),
];

pub fn legend() -> SemanticTokensLegend {
    SemanticTokensLegend {
        token_types: TYPES.map(|(_, own)| own).into(),
        token_modifiers: Vec::new(),
    }
}

pub fn tokens(text: &str) -> SemanticTokens {
    let lines = Lines::of(text);
    let mut data = Vec::new();
    let mut before = Position::default();
    for (span, class) in classes(text) {
        let token_type = TYPES.iter().take_while(|(own, _)| *own != class).count() as u32;
        // Not every editor takes a token of several lines.
        let mut start = span.start;
        for line in text[span.start..span.end].split(['\n', '\r']) {
            let range = lines.range(Span::new(start, start + line.len()));
            start += line.len() + 1;
            if !line.is_empty() {
                let delta_line = range.start.line - before.line;
                let delta_start =
                    range.start.character - if delta_line == 0 { before.character } else { 0 };
                let length = range.end.character - range.start.character;
                data.push(SemanticToken {
                    delta_line,
                    delta_start,
                    length,
                    token_type,
                    token_modifiers_bitset: 0,
                });
                before = range.start;
            }
        }
    }
    SemanticTokens { result_id: None, data }
}
