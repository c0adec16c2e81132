//! The open scenarios, and the answers to questions about them.

use foldhash::HashMap;
use lsp_types::{
    CodeAction, CodeActionKind, CodeActionParams, CodeActionResponse, CompletionItem,
    CompletionItemKind, CompletionParams, CompletionResponse, DidChangeTextDocumentParams,
    DocumentFormattingParams, Documentation, GotoDefinitionParams, GotoDefinitionResponse, Hover,
    HoverContents, HoverParams, Location, MarkupContent, MarkupKind, PublishDiagnosticsParams,
    TextDocumentPositionParams, TextEdit, Uri, WorkspaceEdit,
};

use super::diagnostics;
use super::positions::Lines;
use crate::diagnostic::Span;
use crate::editor::{self, Analysis, Suggestion, SuggestionKind, Word};
use crate::format;

pub struct Documents {
    read: super::ReadUsed,
    /// By their URIs.
    texts: HashMap<String, String>,
    /// Whether the client wants plain text in hovers, and in completions.
    pub wants_plain: [bool; 2],
}

impl Documents {
    pub fn new(read: super::ReadUsed) -> Self {
        Self { read, texts: HashMap::default(), wants_plain: [false; 2] }
    }

    pub fn open(&mut self, uri: Uri, version: i32, text: String) -> PublishDiagnosticsParams {
        let found = diagnostics::diagnose(&uri, &text, self.read);
        self.texts.insert(uri.to_string(), text);
        PublishDiagnosticsParams::new(uri, found, Some(version))
    }

    pub fn change(&mut self, params: DidChangeTextDocumentParams) -> PublishDiagnosticsParams {
        let document = params.text_document;
        let mut text = self.texts.remove(document.uri.as_str()).unwrap_or_default();
        for change in params.content_changes {
            let lines = Lines::of(&text);
            let (start, end) = change.range.map_or((0, text.len()), |range| {
                (lines.offset(range.start), lines.offset(range.end))
            });
            text.replace_range(start.min(end)..end, &change.text);
        }
        self.open(document.uri, document.version, text)
    }

    pub fn close(&mut self, uri: Uri) -> PublishDiagnosticsParams {
        self.texts.remove(uri.as_str());
        PublishDiagnosticsParams::new(uri, Vec::new(), None)
    }

    pub fn text(&self, uri: &Uri) -> Option<&String> {
        self.texts.get(uri.as_str())
    }

    pub fn word_at(
        &self,
        place: &TextDocumentPositionParams,
    ) -> Option<(Analysis<'_>, Word<'_>, Lines<'_>)> {
        let text = self.text(&place.text_document.uri)?;
        let reader = diagnostics::used_by(&place.text_document.uri, self.read);
        let analysis = Analysis::using(text, &reader);
        let lines = Lines::of(text);
        let word = analysis.word_at(lines.offset(place.position))?;
        Some((analysis, word, lines))
    }

    pub fn hover(&self, params: HoverParams) -> Option<Hover> {
        let (analysis, word, lines) = self.word_at(&params.text_document_position_params)?;
        let value = editor::describe(&analysis, word)?;
        Some(Hover {
            contents: HoverContents::Markup(markup(value, self.wants_plain[0])),
            range: Some(lines.range(word.span)),
        })
    }

    pub fn definition(&self, params: GotoDefinitionParams) -> Option<GotoDefinitionResponse> {
        let place = params.text_document_position_params;
        let (analysis, word, lines) = self.word_at(&place)?;
        let range = lines.range(analysis.definition_of(word)?.span);
        Some(Location::new(place.text_document.uri, range).into())
    }

    pub fn completion(&self, params: CompletionParams) -> Option<CompletionResponse> {
        let (analysis, word, _) = self.word_at(&params.text_document_position)?;
        Some(
            Vec::from_iter(
                editor::complete(&analysis, word)?
                    .into_iter()
                    .map(|own| item(own, self.wants_plain[1])),
            )
            .into(),
        )
    }

    pub fn fixes(&self, params: CodeActionParams) -> Option<CodeActionResponse> {
        let uri = params.text_document.uri;
        let text = self.text(&uri)?;
        let lines = Lines::of(text);
        let wanted = Span::new(lines.offset(params.range.start), lines.offset(params.range.end));
        let action = |(span, new): (Span, String)| {
            CodeAction {
                title: format!("Write `{new}`"),
                kind: Some(CodeActionKind::QUICKFIX),
                edit: Some(edit_of(uri.clone(), vec![TextEdit::new(lines.range(span), new)])),
                ..CodeAction::default()
            }
            .into()
        };
        Some(
            super::fixes::fixes(text, wanted, |text| diagnostics::faults(&uri, text, self.read))
                .into_iter()
                .map(action)
                .collect(),
        )
    }

    /// `None` for a text with a syntax error, which its diagnostics already show.
    pub fn formatting(&self, params: DocumentFormattingParams) -> Option<Vec<TextEdit>> {
        let text = self.text(&params.text_document.uri)?;
        let formatted = format::format(text).ok()?;
        let whole = Lines::of(text).range(Span::new(0, text.len()));
        Some(Vec::from_iter((formatted != *text).then(|| TextEdit::new(whole, formatted))))
    }
}

pub fn edit_of(uri: Uri, edits: Vec<TextEdit>) -> WorkspaceEdit {
    WorkspaceEdit::new([(uri, edits)].into())
}

fn markup(markdown: String, is_plain: bool) -> MarkupContent {
    if !is_plain {
        return MarkupContent { kind: MarkupKind::Markdown, value: markdown };
    }
    let value = markdown.replace("```gridrule\n", "").replace("\n```", "").replace('`', "");
    MarkupContent { kind: MarkupKind::PlainText, value }
}

fn item(suggestion: Suggestion, is_plain: bool) -> CompletionItem {
    let kind = match suggestion.kind {
        SuggestionKind::Variable => CompletionItemKind::VARIABLE,
        SuggestionKind::Constant => CompletionItemKind::CONSTANT,
        SuggestionKind::Keyword => CompletionItemKind::KEYWORD,
        SuggestionKind::Function => CompletionItemKind::FUNCTION,
        SuggestionKind::Field => CompletionItemKind::FIELD,
    };
    CompletionItem {
        label: suggestion.label,
        kind: Some(kind),
        detail: suggestion.signature,
        documentation: suggestion
            .help
            .map(|help| markup(help, is_plain))
            .map(Documentation::MarkupContent),
        ..CompletionItem::default()
    }
}
