//! `casegrade grade`: a whole class.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::settings::{PolicyFlags, SheetFlags};
use super::{Common, console, outputs};
use crate::batch::{ClassGrader, Grader, HandInGrader};
use crate::build::{self, Purpose};
use crate::hunt::Hunter;
use crate::intake::{Entry, Wanted};
use crate::judge::{self, Judge};
use crate::marks_folder::{Identity, Manifest, MarksFolder, Record, Students, read_class};
use crate::model::{Assignment, Concern, File, Problem, Settings, Shard};
use crate::{load, text};

/// Grade a class: a folder of hand-ins, or an LMS download as it comes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade grade cases/go submissions.zip --out marks
  casegrade grade lab3 submissions.zip --out marks --roster canvas-export.csv
  casegrade grade cases/go download.zip --out marks --due '2026-02-09 23:59' --late-penalty 10
  casegrade grade cases/go submissions.zip --out shard-2 --shard 2/4")]
pub struct Args {
    /// The problem's folder, or a folder of problems that make one assignment
    #[arg(value_name = "PROBLEM")]
    folder: PathBuf,
    /// A folder with one entry for each student, or an LMS download, zipped or not
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    /// The folder for the results: a new one, or that of an earlier run
    #[arg(long, short, value_name = "DIR")]
    out: PathBuf,
    #[command(flatten)]
    sheets: SheetFlags,
    /// Only this problem, where PROBLEM holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    #[command(flatten)]
    policy: PolicyFlags,
    /// Grade only share K of N of the class, for `merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let mut settings = Settings {
        cases: Some(args.folder.clone()),
        chosen_problem: args.problem.clone(),
        downloads: args.submissions.clone(),
        shard: args.shard,
        time_zone: std::env::var("TZ").ok(),
        ..Settings::default()
    };
    args.sheets.apply(&mut settings)?;
    args.policy.apply(&mut settings.policy)?;
    let assignment = load::assignment(&args.folder, args.problem.as_deref())?;
    ensure_rules_exist(args.policy.waived(), &assignment)?;
    grade(assignment, settings, &args.out, common)
}

pub fn grade(
    mut assignment: Assignment,
    settings: Settings,
    out: &Path,
    common: &Common,
) -> Result<ExitCode> {
    let mut manifest = Manifest {
        casegrade: env!("CARGO_PKG_VERSION").to_owned(),
        identity: Identity::of(&assignment),
        rubric: assignment.rubric(),
        settings: Settings { isolation: common.isolation.map(|tier| tier.to_string()), ..settings },
        ..Manifest::default()
    };
    let roster = manifest.read_roster()?;
    let wanted = build::wanted_by(&assignment, Purpose::Grading);
    let Students { format, entries, missing, members } =
        read_class(&wanted, roster.as_ref(), &mut manifest)?;

    let folder =
        MarksFolder::claim(out, &mut manifest, |record| has_same_work(&entries, &wanted, record))?;
    let (policy, hidden) = (&manifest.settings.policy, manifest.private_paths(&assignment, out));
    assignment.warnings.iter().for_each(|warning| console::warn(warning));
    let builder = common.builder(&assignment.exercises, &hidden)?;
    common.ensure_confined(&builder)?;
    judge::find_tests(&mut assignment.exercises, &builder)?;
    let assignment = &assignment;
    let judges = Judge::for_grading(assignment, &builder)?;
    let hunters = judges.iter().map(Hunter::for_feedback).collect::<Result<Vec<_>>>()?;
    let graders = judges
        .iter()
        .zip(&hunters)
        .map(|(judge, hunter)| Grader { hunter: hunter.as_ref(), ..Grader::for_students(judge) });

    let marks_at_start = folder.read_marks()?;
    let decider = folder.decider(&marks_at_start, &members, policy)?;
    let progress = console::progress(entries.len(), "submissions");
    let evidence = ClassGrader {
        grader: HandInGrader { assignment, graders: graders.collect() },
        wanted: &wanted,
        starters: assignment.exercises.iter().map(given_code).collect::<Result<_>>()?,
        best_attempt: policy.best_attempt,
        mark: &|evidence| decider.mark_of_attempt(evidence),
        keep_sources: &|submission, files| folder.keep_sources(submission, files),
        student_done: &|| progress.inc(1),
    }
    .grade(&entries, missing)?;
    drop(progress);
    hunters.iter().flatten().filter_map(Hunter::trouble).for_each(console::warn);
    if policy.best_attempt && folder.read_marks()?.entries() != marks_at_start.entries() {
        console::warn(
            "the marks file was saved after the best attempts were chosen; `casegrade regrade` chooses again",
        );
    }

    let isolation = builder.sandbox.level().name();
    let limits = Vec::from_iter(judges.iter().map(|judge| format!("{:?}", judge.limits)));
    manifest.conditions = format!("{}, {isolation}", limits.join(", "));
    let origin = format!("{} from {format}, isolation {isolation}", assignment.name);
    let run = outputs::Run {
        manifest,
        roster,
        members,
        origin,
        again: format!("casegrade regrade {}", out.display()),
    };
    outputs::finish(&folder, evidence, &run, common)
}

pub fn ensure_rules_exist(waived: &[String], assignment: &Assignment) -> Result<()> {
    let mut names =
        Vec::from_iter((!assignment.is_lone_problem).then(|| Concern::UNPLACED.to_owned()));
    for problem in &assignment.exercises {
        names.extend(
            problem
                .rules
                .iter()
                .flat_map(|rule| [rule.name.clone(), format!("{}/{}", problem.name, rule.name)]),
        );
    }
    for rule in waived {
        let advice = text::suggestion(rule, names.iter().map(String::as_str));
        ensure!(names.contains(rule), "{} has no rule `{rule}` to waive{advice}", assignment.name);
    }
    Ok(())
}

fn given_code(problem: &Problem) -> Result<Vec<File>> {
    Ok([load::starter(problem)?, problem.build.include.clone()].concat())
}

fn has_same_work(entries: &[Entry], wanted: &Wanted, record: &Record) -> bool {
    entries.iter().any(|entry| {
        let opened = entry
            .attempts
            .iter()
            .flat_map(|attempt| attempt.open(wanted))
            .flat_map(|it| it.exercises);
        opened.filter_map(|it| it.hash()).any(|hash| record.has_work(&entry.id, &hash))
    })
}
