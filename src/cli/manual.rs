//! `casegrade schema`, `completions` and `man`: help for editors, shells and people.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::CommandFactory;

use super::{Cli, console};
use crate::author::new;

#[derive(clap::Subcommand)]
pub enum Command {
    /// Print the JSON Schema of problem.toml, for an editor's completion and checks
    #[command(after_help = "\
Examples:
  casegrade schema > cases/go/problem.schema.json

Then make this the first line of problem.toml, as `new` does:
  #:schema ./problem.schema.json")]
    Schema,
    /// Print a script that completes commands and options in a shell
    #[command(after_help = "\
Examples:
  source <(casegrade completions bash)
  casegrade completions fish > ~/.config/fish/completions/casegrade.fish")]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
    /// Print the man page, or write one for each command
    #[command(after_help = "\
Examples:
  casegrade man | man -l -
  casegrade man --out ~/.local/share/man/man1")]
    Man {
        /// The folder for casegrade.1, casegrade-test.1 and the rest
        #[arg(long, value_name = "DIR")]
        out: Option<PathBuf>,
    },
}

pub fn run(command: &Command) -> Result<ExitCode> {
    let (mut cli, mut text) = (Cli::command(), Vec::new());
    match command {
        Command::Schema => text = new::schema()?.into_bytes(),
        Command::Completions { shell } => {
            clap_complete::generate(*shell, &mut cli, "casegrade", &mut text);
        }
        Command::Man { out: None } => clap_mangen::Man::new(cli).render(&mut text)?,
        Command::Man { out: Some(folder) } => std::fs::create_dir_all(folder)
            .and_then(|()| clap_mangen::generate_to(cli, folder))
            .with_context(|| format!("cannot write man pages to {}", folder.display()))?,
    }
    console::print_with(|out| Ok(out.write_all(&text)?))?;
    Ok(ExitCode::SUCCESS)
}
