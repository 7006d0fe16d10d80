//! `casegrade merge`: the shards of a class, joined.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::Common;
use super::outputs;
use super::settings::SheetFlags;
use crate::marks_folder::{MarksFolder, Shards};
use crate::model::Evidence;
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
    /// The folder for the results: a new one, or that of an earlier run
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    sheets: SheetFlags,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let shards = Shards::read(&args.shards)?;
    let out = dunce::canonicalize(&args.out).ok();
    ensure!(
        args.shards.iter().all(|shard| dunce::canonicalize(shard).ok() != out),
        "{} is one of the shards; choose another --out",
        args.out.display()
    );
    let mut manifest = shards.manifest.clone();
    args.sheets.apply(&mut manifest.settings)?;
    let roster = manifest.read_roster()?;
    let mut folder =
        MarksFolder::claim(&args.out, &mut manifest, |record| shards.share_work_with(record))?;
    let evidence = shards.gather(&mut folder)?;
    let members = evidence.iter().map(Evidence::member).collect();
    let origin =
        format!("{} from {}", manifest.identity.problem, text::count(args.shards.len(), "shard"));
    let run =
        outputs::Run { manifest, roster, members, origin, again: "this command again".to_owned() };
    outputs::finish(&folder, evidence, &run, common)
}
