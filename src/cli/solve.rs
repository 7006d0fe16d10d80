//! `casegrade solve`: a built-in reference solver, run as a student's program would be.

use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};

use crate::disk;
use crate::model::{File, Input, MIB, Solver};
use crate::solvers::{self, BOARD_FILE, PROMPT};

const MOST_INPUT: u64 = 8 * MIB;

#[derive(clap::Args)]
pub struct Args {
    /// The assignment to solve
    #[arg(value_enum)]
    problem: SolverName,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum SolverName {
    /// Reads go.txt in this folder, then a row and a column from standard input
    Go,
    /// Reads recorded games from standard input
    #[value(name = "n-in-a-row")]
    NInARow,
}

pub fn run(args: &Args) -> Result<ExitCode> {
    let answer = match args.problem {
        SolverName::Go => go()?,
        SolverName::NInARow => {
            let stdin = read_until(|_| false)?;
            solvers::solve(Solver::NInARow, &Input { stdin, ..Input::default() })?
        }
    };
    print(&answer)?;
    Ok(ExitCode::SUCCESS)
}

fn go() -> Result<String> {
    let board = File { name: BOARD_FILE.into(), bytes: disk::read(Path::new(BOARD_FILE), MIB)? };
    // A person needs the prompt before typing. Elsewhere, bad input leaves the output empty.
    let prompted = if io::stdin().is_terminal() { PROMPT } else { "" };
    print(prompted)?;
    let stdin = read_until(solvers::has_point)?;
    let answer =
        solvers::solve(Solver::Go, &Input { stdin, files: vec![board], ..Input::default() })?;
    Ok(answer.strip_prefix(prompted).unwrap_or(&answer).to_owned())
}

/// Reads standard input to its end, or to a line that holds something and makes it `enough`.
fn read_until(enough: impl Fn(&[u8]) -> bool) -> Result<Vec<u8>> {
    let mut stdin = io::stdin().lock().take(MOST_INPUT + 1);
    let mut bytes = Vec::new();
    loop {
        let start = bytes.len();
        let length = stdin.read_until(b'\n', &mut bytes).context("cannot read standard input")?;
        // UTF-16 does not break into lines at this byte, and nobody types it.
        let typed = bytes.first().is_some_and(u8::is_ascii);
        if length == 0
            || (typed && bytes[start..].iter().any(u8::is_ascii_graphic) && enough(&bytes))
        {
            break;
        }
    }
    ensure!(stdin.limit() > 0, "standard input is larger than {} MiB", MOST_INPUT / MIB);
    Ok(bytes)
}

fn print(text: &str) -> Result<()> {
    let mut stdout = io::stdout().lock();
    stdout.write_all(text.as_bytes())?;
    Ok(stdout.flush()?)
}
