//! `casegrade new`: a problem to start from.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::PossibleValuesParser;

use super::{Common, console};
use crate::author::new;
use crate::report::terminal::Page;

/// Start a problem, blank or as a copy of a bundled one
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade new cases/sum                            a small problem, with comments to guide you
  casegrade new cases/order --meaning                one that accepts any wording, with no checks to write
  casegrade new cases/go --from go --seed 90417263   Go, with secret cases of your own")]
pub struct Args {
    /// A folder that is new or empty
    dir: PathBuf,
    /// The bundled problem to copy
    #[arg(long, value_name = "PROBLEM", value_parser = PossibleValuesParser::new(new::bundled()))]
    from: Option<String>,
    /// Start in mode "meaning", which learns from the answers what to look for
    #[arg(long, conflicts_with = "from")]
    meaning: bool,
    /// Generate the secret cases from this number. Make it long, and keep it to yourself
    #[arg(long, value_name = "N", requires = "from")]
    seed: Option<u64>,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    new::create(
        &args.dir,
        args.from.as_deref().or(args.meaning.then_some(new::MEANING)),
        args.seed,
    )?;
    if args.from.is_some() && args.seed.is_none() {
        console::warn(
            "these secret cases come with casegrade, so students can have them too; \
             before you mark with them, see --seed or write your own",
        );
    }
    let folder = args.dir.to_string_lossy();
    let mut page = Page::default();
    page.text(0, &format!("Made {folder}. Start with its problem.toml, and check your work with"));
    page.text(2, &format!("casegrade verify {}", shlex::try_quote(&folder)?));
    console::print_made(common.format, &args.dir, &page)?;
    Ok(ExitCode::SUCCESS)
}
