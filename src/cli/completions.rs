//! `gridrule completions`.

use clap::CommandFactory;
use clap_complete::Shell;

use super::output::print;
use super::{Cli, Outcome};

/// Print the script that completes gridrule's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(gridrule completions bash)")]
pub struct Args {
    /// The shell to write for
    shell: Shell,
}

impl Args {
    pub fn execute(self) -> Outcome {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut Cli::command(), "gridrule", &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}
