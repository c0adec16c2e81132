//! The language server. It takes one message at a time, and works every answer out afresh from the
//! text, because a scenario is short.

mod addresses;
mod colours;
mod diagnostics;
mod documents;
mod fixes;
mod framing;
mod names;
mod positions;

use std::io::{self, BufRead, Write};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidCloseTextDocument, DidOpenTextDocument, Exit, Notification as Notice,
    PublishDiagnostics,
};
use lsp_types::request::{
    CodeActionRequest, Completion, DocumentSymbolRequest, Formatting, GotoDefinition, HoverRequest,
    Initialize, References, Rename, Request as Question, SemanticTokensFullRequest, Shutdown,
};
use lsp_types::{
    CompletionOptions, InitializeResult, OneOf, SemanticTokensFullOptions, SemanticTokensOptions,
    ServerCapabilities, ServerInfo, TextDocumentSyncKind,
};

use documents::Documents;

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

/// Gives the text of a file that the scenario at this path uses.
pub type ReadUsed = fn(&std::path::Path, &str) -> crate::diagnostic::Fallible<String>;

struct Server {
    stage: Stage,
    documents: Documents,
    addresses: addresses::Addresses,
}

/// Serves until `exit` or the end of the input, and gives whether a `shutdown` came first.
pub fn serve(mut input: impl BufRead, mut output: impl Write, read: ReadUsed) -> io::Result<bool> {
    let mut server = Server {
        stage: Stage::Starting,
        documents: Documents::new(read),
        addresses: Default::default(),
    };
    while let Some(body) = framing::next_body(&mut input)? {
        let mut message = match serde_json::from_slice(&body) {
            Ok(message) => message,
            Err(error) => {
                framing::write(&mut output, &framing::parse_error(&error))?;
                continue;
            }
        };
        if let Message::Request(Request { params, .. })
        | Message::Notification(Notification { params, .. }) = &mut message
        {
            server.addresses.escape(params);
        }
        let reply: Option<Message> = match message {
            Message::Request(request) => Some(server.respond(request).into()),
            Message::Notification(notice) if notice.method == Exit::METHOD => break,
            Message::Notification(notice) if server.stage == Stage::Serving => server.note(notice),
            Message::Notification(_) | Message::Response(_) => None,
        };
        if let Some(reply) = reply {
            let mut reply = serde_json::to_value(reply)?;
            server.addresses.restore(&mut reply);
            reply["jsonrpc"] = "2.0".into();
            framing::write(&mut output, &reply)?;
        }
    }
    Ok(server.stage == Stage::ShutDown)
}

impl Server {
    fn respond(&mut self, request: Request) -> Response {
        let documents = &self.documents;
        let (code, why) = match (self.stage, request.method.as_str()) {
            (Stage::Starting, Initialize::METHOD) => {
                self.stage = Stage::Serving;
                let is_plain = |formats| {
                    request
                        .params
                        .pointer(&format!("/capabilities/textDocument/{formats}/0"))
                        .is_some_and(|first| first == "plaintext")
                };
                self.documents.wants_plain =
                    ["hover/contentFormat", "completion/completionItem/documentationFormat"]
                        .map(is_plain);
                return Response::new_ok(request.id, introduction());
            }
            (Stage::Starting, _) => (ErrorCode::ServerNotInitialized, "must follow `initialize`"),
            (Stage::ShutDown, _) => (ErrorCode::InvalidRequest, "came after `shutdown`"),
            (_, Initialize::METHOD) => (ErrorCode::InvalidRequest, "came twice"),
            (_, Shutdown::METHOD) => {
                self.stage = Stage::ShutDown;
                return Response::new_ok(request.id, ());
            }
            (_, HoverRequest::METHOD) => {
                return answer::<HoverRequest>(request, |params| documents.hover(params));
            }
            (_, GotoDefinition::METHOD) => {
                return answer::<GotoDefinition>(request, |params| documents.definition(params));
            }
            (_, Completion::METHOD) => {
                return answer::<Completion>(request, |params| documents.completion(params));
            }
            (_, Formatting::METHOD) => {
                return answer::<Formatting>(request, |params| documents.formatting(params));
            }
            (_, References::METHOD) => {
                return answer::<References>(request, |params| documents.references(params));
            }
            (_, DocumentSymbolRequest::METHOD) => {
                return answer::<DocumentSymbolRequest>(request, |params| {
                    documents.outline(params)
                });
            }
            (_, CodeActionRequest::METHOD) => {
                return answer::<CodeActionRequest>(request, |params| documents.fixes(params));
            }
            (_, SemanticTokensFullRequest::METHOD) => {
                return answer::<SemanticTokensFullRequest>(request, |params| {
                    Some(colours::tokens(documents.text(&params.text_document.uri)?).into())
                });
            }
            (_, Rename::METHOD) => {
                return try_answer::<Rename>(request, |params| documents.rename(params));
            }
            _ => (ErrorCode::MethodNotFound, "is not supported"),
        };
        Response::new_err(request.id, code as i32, format!("`{}` {why}", request.method))
    }

    /// The diagnostics that a notification calls for. One that is malformed has no way to be refused.
    fn note(&mut self, notice: Notification) -> Option<Message> {
        let diagnostics = match notice.method.as_str() {
            DidOpenTextDocument::METHOD => {
                let document = params::<DidOpenTextDocument>(notice)?.text_document;
                self.documents.open(document.uri, document.version, document.text)
            }
            DidChangeTextDocument::METHOD => {
                self.documents.change(params::<DidChangeTextDocument>(notice)?)
            }
            DidCloseTextDocument::METHOD => {
                self.documents.close(params::<DidCloseTextDocument>(notice)?.text_document.uri)
            }
            _ => return None,
        };
        Some(Notification::new(PublishDiagnostics::METHOD.to_owned(), diagnostics).into())
    }
}

fn params<N: Notice>(notice: Notification) -> Option<N::Params> {
    serde_json::from_value(notice.params).ok()
}

fn answer<Q: Question>(request: Request, work: impl FnOnce(Q::Params) -> Q::Result) -> Response {
    try_answer::<Q>(request, |params| Ok(work(params)))
}

fn try_answer<Q: Question>(
    request: Request,
    work: impl FnOnce(Q::Params) -> Result<Q::Result, String>,
) -> Response {
    match serde_json::from_value(request.params).map(work) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(why)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, why),
        Err(error) => {
            Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string())
        }
    }
}

fn introduction() -> InitializeResult {
    let capabilities = ServerCapabilities {
        text_document_sync: Some(TextDocumentSyncKind::INCREMENTAL.into()),
        hover_provider: Some(true.into()),
        definition_provider: Some(OneOf::Left(true)),
        references_provider: Some(OneOf::Left(true)),
        rename_provider: Some(OneOf::Left(true)),
        document_symbol_provider: Some(OneOf::Left(true)),
        code_action_provider: Some(true.into()),
        semantic_tokens_provider: Some(
            SemanticTokensOptions {
                legend: colours::legend(),
                full: Some(SemanticTokensFullOptions::Bool(true)),
                ..SemanticTokensOptions::default()
            }
            .into(),
        ),
        document_formatting_provider: Some(OneOf::Left(true)),
        completion_provider: Some(CompletionOptions {
            trigger_characters: Some(vec![".".to_owned()]),
            ..CompletionOptions::default()
        }),
        ..ServerCapabilities::default()
    };
    let version = Some(env!("CARGO_PKG_VERSION").to_owned());
    InitializeResult {
        capabilities,
        server_info: Some(ServerInfo { name: "gridrule".to_owned(), version }),
    }
}
