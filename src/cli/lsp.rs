//! `gridrule lsp`.

use std::io::{self, ErrorKind};

use super::output::refuse;
use super::{Outcome, Status};
use crate::lsp::serve;

/// Serve an editor, with the Language Server Protocol on standard input and output
#[derive(clap::Args)]
#[command(after_help = "Example, as an editor's setting:\n  gridrule lsp")]
pub struct Args {
    /// Some editors pass this, and it is the only way there is
    #[arg(long, hide = true)]
    stdio: bool,
    /// Some editors pass this too. The end of the input shows that the editor has gone
    #[arg(long = "clientProcessId", hide = true)]
    client_process_id: Option<u32>,
}

impl Args {
    pub fn execute(self) -> Outcome {
        match serve(io::stdin().lock(), io::stdout().lock(), |scenario, name| {
            super::load::beside(scenario)(name)
        }) {
            Ok(true) => Ok(Status::Success),
            // The protocol asks for exit code 1 when no `shutdown` came first.
            Ok(false) => Ok(Status::AnswerDiffers),
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(Status::AnswerDiffers),
            Err(error) => Err(refuse(format_args!("cannot follow the editor: {error}"))),
        }
    }
}
