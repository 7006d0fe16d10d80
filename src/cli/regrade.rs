//! `casegrade regrade`: the run that made a marks folder, again.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, anyhow, bail, ensure};

use super::settings::{PolicyFlags, SheetFlags};
use super::{Common, console, grade};
use crate::exec::Tier;
use crate::load;
use crate::marks_folder::Manifest;
use crate::report::notes;

/// Grade again, with the problem, downloads, roster and flags that made a marks folder
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade regrade marks                        after you edit marks.csv, a case or the download
  casegrade regrade marks --waive work-history   with one setting changed, from now on")]
pub struct Args {
    /// The folder that `grade` or `merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    sheets: SheetFlags,
    #[command(flatten)]
    policy: PolicyFlags,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let shown = args.folder.display();
    let mut settings = Manifest::of(&args.folder)?.settings;
    args.sheets.apply(&mut settings)?;
    args.policy.apply(&mut settings.policy)?;
    let flags = String::from_iter(notes::as_flags(&settings).iter().map(|flag| format!(" {flag}")));
    let command = format!("casegrade grade PROBLEM SUBMISSIONS --out {shown}{flags}");
    let Some(cases) = settings.cases.clone() else {
        bail!(
            "an earlier casegrade wrote {shown}, and did not record the problem or the downloads; name them once:\n{command}"
        );
    };
    for path in [&cases].into_iter().chain(&settings.downloads).chain(&settings.roster) {
        ensure!(
            path.exists(),
            "{shown} was made with {}, which is not there now; name it where it is:\n{command}",
            path.display()
        );
    }
    let assignment = load::assignment(&cases, settings.chosen_problem.as_deref())?;
    grade::ensure_rules_exist(args.policy.waived(), &assignment)?;
    let recorded = settings
        .isolation
        .as_deref()
        .map(str::parse::<Tier>)
        .transpose()
        .map_err(|error| anyhow!("{shown}: {error}"))?;
    if common.isolation.is_none() && recorded == Some(Tier::None) {
        console::warn(
            "programs run unconfined, as in the last run; --isolation auto confines them",
        );
    }
    grade::grade(assignment, settings, &args.folder, &common.or_isolation(recorded))
}
