//! `gridrule man`.

use std::io;

use clap::{Command, CommandFactory};
use clap_mangen::Man;

use super::output::print;
use super::{Cli, Outcome};

const EXIT_STATUS: &str = "\
.SH \"EXIT STATUS\"
0 for success, 1 if an answer differs, 2 for a bad scenario, input or call, and 3 at a limit.
";

/// Print the manual page, in roff
#[derive(clap::Args)]
#[command(after_help = "Example:\n  gridrule man | man -l -")]
pub struct Args {}

impl Args {
    pub fn execute(self) -> Outcome {
        print(&page().expect("writing to memory does not fail"))
    }
}

/// One page with a section for each command, so that there is one file to install.
fn page() -> io::Result<String> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    cli.build();
    let man = Man::new(cli.clone());
    let mut top = Vec::new();
    man.render_title(&mut top)?;
    man.render_name_section(&mut top)?;
    man.render_synopsis_section(&mut top)?;
    man.render_options_section(&mut top)?;
    let commands: io::Result<String> = cli.get_subcommands().map(section).collect();
    Ok(format!("{}{}{EXIT_STATUS}", String::from_utf8_lossy(&top), commands?))
}

fn section(command: &Command) -> io::Result<String> {
    let man = Man::new(command.clone());
    let mut parts = Vec::new();
    man.render_description_section(&mut parts)?;
    man.render_synopsis_section(&mut parts)?;
    man.render_options_section(&mut parts)?;
    let mut section = format!(".SH \"GRIDRULE {}\"\n", command.get_name().to_uppercase());
    for line in String::from_utf8_lossy(&parts).lines() {
        section.extend([if line.starts_with(".SH") { ".PP" } else { line }, "\n"]);
    }
    let example = command.get_after_help().map(ToString::to_string).unwrap_or_default();
    let example = example.replace('\\', "\\e").replace('-', "\\-");
    Ok(format!("{section}.PP\n.nf\n{example}\n.fi\n"))
}
