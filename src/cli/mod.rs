//! The command line: one file for each command.

mod actions;
mod audit;
mod bless;
mod cache;
mod common;
mod console;
mod doctor;
mod format;
mod grade;
mod gradescope;
mod hunt;
mod manual;
mod merge;
mod new;
mod outputs;
mod pack;
mod regrade;
mod review;
mod settings;
mod solve;
mod test;
mod verify;
mod watch;

use std::process::ExitCode;

use anyhow::Result;
use clap::{Parser, Subcommand};

use crate::exec;
use common::Common;

/// The thing checked is wrong.
const WRONG: u8 = 1;
/// casegrade could not do the job.
const TROUBLE: u8 = 2;
/// What a shell reports for a command that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// Grades programming assignments: from the LMS download to fair marks in one command
#[derive(Parser)]
#[command(
    name = "casegrade",
    version,
    max_term_width = 100,
    after_help = "\
Examples:
  casegrade test cases/go main.cpp                        check your own program
  casegrade grade cases/go submissions.zip --out marks    grade a class
  casegrade review marks                                  read and mark it in your browser
  casegrade regrade marks                                 again, after you edit marks/marks.csv
  casegrade bless --check                                 fail if expected outputs have drifted

Exit status: 0 success; 1 the thing checked is wrong; 2 casegrade could not do the job."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Command {
    Test(test::Args),
    Grade(grade::Args),
    Review(review::Args),
    Regrade(regrade::Args),
    Merge(merge::Args),
    Bless(bless::Args),
    Verify(verify::Args),
    Audit(audit::Args),
    Hunt(hunt::Args),
    New(new::Args),
    Pack(pack::Args),
    #[command(hide = true)]
    Gradescope(gradescope::Args),
    /// Run a built-in reference solver, as a student's program would be run
    #[command(after_help = "\
Examples:
  echo 3 4 | casegrade solve go          with go.txt in this folder
  casegrade solve n-in-a-row < games.txt")]
    Solve(solve::Args),
    Cache(cache::Args),
    #[command(flatten)]
    Manual(manual::Command),
    Doctor(doctor::Args),
}

/// Runs the command line of this process. It must be the first thing that `main` does, because
/// casegrade starts its own executable again to confine programs.
pub fn run() -> ExitCode {
    exec::serve_if_helper();
    let cli = Cli::parse();
    console::set_colour(cli.common.color);
    actions::detect(cli.common.format);
    match dispatch(&cli) {
        _ if exec::interrupted() => ExitCode::from(INTERRUPTED),
        Ok(status) => status,
        Err(error) => {
            console::error(&with_ceiling(error));
            ExitCode::from(TROUBLE)
        }
    }
}

/// The system's words for a file that is too large do not say whose limit it is.
fn with_ceiling(error: anyhow::Error) -> anyhow::Error {
    let ceiling = exec::ceilings().iter().find(|ceiling| ceiling.option == 'f');
    match ceiling.filter(|_| format!("{error:#}").contains("File too large")) {
        Some(ceiling) => anyhow::anyhow!("{error:#}\n{ceiling}; raise that, and run this again"),
        None => error,
    }
}

fn dispatch(Cli { command, common }: &Cli) -> Result<ExitCode> {
    // A solver is started once for each case, and must be as quick and plain as a student's program.
    if !matches!(command, Command::Solve(_)) {
        common.start_workers()?;
    }
    match command {
        Command::Test(args) => test::run(args, common),
        Command::Grade(args) => grade::run(args, common),
        Command::Review(args) => review::run(args, common),
        Command::Regrade(args) => regrade::run(args, common),
        Command::Merge(args) => merge::run(args, common),
        Command::Bless(args) => bless::run(args, common),
        Command::Verify(args) => verify::run(args, common),
        Command::Audit(args) => audit::run(args, common),
        Command::Hunt(args) => hunt::run(args, common),
        Command::New(args) => new::run(args, common),
        Command::Pack(args) => pack::run(args, common),
        Command::Gradescope(args) => gradescope::run(args, common),
        Command::Manual(command) => manual::run(command),
        Command::Solve(args) => solve::run(args),
        Command::Cache(args) => cache::run(args, common),
        Command::Doctor(args) => doctor::run(args, common),
    }
}
