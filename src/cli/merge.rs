//! `casegrade merge`: the shards of a class, joined.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::Common;
use super::outputs::{self, Outputs};
use crate::marks_folder::Shards;
use crate::text;

/// Join the results of `grade --shard K/N` into what a single run would have written
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade merge shard-1 shard-2 shard-3 --out marks
  casegrade merge shard-* --out marks --roster canvas-export.csv")]
pub struct Args {
    /// The folder of every shard
    #[arg(required = true, value_name = "DIR")]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let mut shards = Shards::read(&args.shards)?;
    let out = dunce::canonicalize(&args.outputs.out).ok();
    ensure!(
        args.shards.iter().all(|shard| dunce::canonicalize(shard).ok() != out),
        "{} is one of the shards; choose another --out",
        args.outputs.out.display()
    );
    let roster = args.outputs.roster(&mut shards.manifest)?;
    let folder = args.outputs.claim(&mut shards.manifest)?;
    let grades = shards.gather(&folder)?;
    let origin =
        format!("{} from {}", shards.manifest.problem, text::count(args.shards.len(), "shard"));
    outputs::finish(&folder, &grades, &shards.manifest, roster.as_ref(), &origin, common)
}
