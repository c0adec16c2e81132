//! The command line: arguments, files and the terminal in, text and exit codes out.

mod abandon;
mod allocator;
mod check;
mod completions;
mod explain;
mod files;
mod fmt;
mod json;
mod judge;
mod list;
mod load;
mod lsp;
mod man;
mod memory;
mod monitor;
mod new;
mod output;
mod play;
mod profile;
mod progress;
mod render;
mod replay;
pub(crate) mod report;
mod rerun;
mod run;
mod samples;
mod show;
mod stdin;
mod test;
mod trace;
mod unfinished;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::diagnostic::Cause;
use crate::limits;
pub use allocator::Allocator;

/// A rule language and engine for grid puzzles
#[derive(Parser)]
#[command(version, after_help = "Example:\n  gridrule run robot input.txt")]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Run(run::Args),
    Test(test::Args),
    Check(check::Args),
    Gen(judge::generate::Args),
    Validate(judge::validate::Args),
    Stress(judge::stress::Args),
    Package(judge::package::Args),
    Judge(judge::output::Args),
    Explain(explain::Args),
    List(list::Args),
    Show(show::Args),
    New(new::Args),
    Fmt(fmt::Args),
    Lsp(lsp::Args),
    Completions(completions::Args),
    Man(man::Args),
    Trace(trace::Args),
    Play(play::Args),
    Render(render::Args),
}

/// How a command ended. Of several, the greatest is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Status {
    Success = 0,
    AnswerDiffers = 1,
    /// A bad scenario, input or call.
    Refused = 2,
    LimitReached = 3,
    /// What a Kattis judge takes from a validator.
    KattisValid = 42,
    KattisInvalid = 43,
}

impl From<Cause> for Status {
    fn from(cause: Cause) -> Self {
        match cause {
            Cause::Warning => Self::Success,
            Cause::Scenario | Cause::Input | Cause::Run => Self::Refused,
            Cause::Limit => Self::LimitReached,
        }
    }
}

/// `Err` ends a command early. What went wrong has been shown by then.
type Outcome<T = Status> = Result<T, Status>;

pub fn main() -> ExitCode {
    let command = Cli::parse_from(wild::args_os()).command;
    let least = 2 * limits::STACK_BYTES as u64;
    if memory::address_space().is_some_and(|bytes| bytes < least) {
        abandon::abandon(format_args!(
            "`ulimit` must allow at least {} MiB of memory",
            least >> 20
        ));
    }
    files::survive_the_size_limit();
    allocator::keep_blocks_at_hand();
    let (Ok(status) | Err(status)) = limits::with_stack(|| match command {
        Command::Run(args) => args.execute(),
        Command::Test(args) => args.execute(),
        Command::Check(args) => args.execute(),
        Command::Gen(args) => args.execute(),
        Command::Validate(args) => args.execute(),
        Command::Stress(args) => args.execute(),
        Command::Package(args) => args.execute(),
        Command::Judge(args) => args.execute(),
        Command::Explain(args) => args.execute(),
        Command::List(args) => args.execute(),
        Command::Show(args) => args.execute(),
        Command::New(args) => args.execute(),
        Command::Fmt(args) => args.execute(),
        Command::Lsp(args) => args.execute(),
        Command::Completions(args) => args.execute(),
        Command::Man(args) => args.execute(),
        Command::Trace(args) => args.execute(),
        Command::Play(args) => args.execute(),
        Command::Render(args) => args.execute(),
    });
    ExitCode::from(status as u8)
}
