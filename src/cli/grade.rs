//! `casegrade grade`: a whole class.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use super::outputs::{self, Outputs};
use super::{Common, console};
use crate::batch::{Class, Shard};
use crate::build::{self, Purpose};
use crate::digest::Digest;
use crate::hunt::Hunter;
use crate::intake::{self, Entry};
use crate::judge::Judge;
use crate::marks_folder::Manifest;
use crate::model::{Points, Policy, Problem, Student};
use crate::sheets::Roster;
use crate::{load, text};

/// Grade a class: a folder of hand-ins, or an LMS download as it comes
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade grade cases/go submissions.zip --out marks
  casegrade grade cases/go submissions.zip --out marks --roster canvas-export.csv
  casegrade grade cases/go download.zip --out marks --due '2026-02-09 23:59' --late-penalty 10
  casegrade grade cases/go submissions.zip --out shard-2 --shard 2/4")]
pub struct Args {
    /// The problem's folder
    #[arg(value_name = "PROBLEM")]
    folder: PathBuf,
    /// A folder with one entry for each student, or an LMS download, zipped or not
    #[arg(required = true)]
    submissions: Vec<PathBuf>,
    #[command(flatten)]
    outputs: Outputs,
    /// The problem to use, where PROBLEM holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// Which of a student's attempts counts
    #[arg(long, value_enum, default_value = "latest")]
    attempt: Attempt,
    /// Set a rule aside for the whole class. May be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    waive: Vec<String>,
    /// The deadline on the course's clock, as 2026-02-09 23:59; a date alone means the end of that day
    #[arg(long, value_name = "TIME", value_parser = parse_due)]
    due: Option<DateTime>,
    /// Percent of the maximum to take off for each day begun after the deadline
    #[arg(long, value_name = "PERCENT", requires = "due", value_parser = parse_percent)]
    late_penalty: Option<Points>,
    /// How long after the deadline work is still on time, such as 15m
    #[arg(long, value_name = "TIME", requires = "due", value_parser = load::parse_duration)]
    grace: Option<std::time::Duration>,
    /// Grade only share K of N of the class, for `merge` to join
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Attempt {
    Latest,
    Best,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let problem = load::one(&args.folder, args.problem.as_deref())?;
    load::require_answers(&problem)?;
    let policy = args.policy(&problem)?;
    let wanted = build::wanted(&problem.build, &problem.rules, Purpose::Grading);
    let mut class = intake::read_class(&args.submissions, &wanted)?;
    let mut manifest = Manifest {
        casegrade: env!("CARGO_PKG_VERSION").to_owned(),
        problem: problem.name.clone(),
        problem_hash: problem.hash.clone(),
        shard: args.shard,
        policy,
        notes: class.leftovers.iter().map(|leftover| format!("not graded: {leftover}")).collect(),
        ..Manifest::default()
    };
    let roster = args.outputs.roster(&mut manifest)?;
    let mut missing = enrol(roster.as_ref(), &mut class.entries, &mut manifest.notes);
    if args.due.is_some()
        && class
            .entries
            .iter()
            .all(|entry| entry.attempts.iter().all(|attempt| attempt.receipt.time.is_none()))
    {
        manifest.notes.push(format!(
            "--due has no effect: these submissions ({}) carry no times",
            class.format
        ));
    }
    manifest.class_hash = class_hash(&class.entries, &missing);
    if let Some(shard) = args.shard {
        class.entries.retain(|entry| shard.holds(&entry.id));
        missing.retain(|(name, _)| shard.holds(name));
    }

    let hidden = [&args.submissions[..], &args.outputs.paths()].concat();
    let folder = args.outputs.claim(&mut manifest)?;
    let builder = common.builder(std::slice::from_ref(&problem), &hidden)?;
    common.ensure_confined(&builder)?;
    let judge = Judge::new(&problem, &builder)?;
    judge.ensure_every_part_counts()?;
    manifest.conditions = format!("{:?}, {}", judge.limits, builder.sandbox.level().name());
    let hunter = Hunter::for_feedback(&judge)?;
    let progress = console::progress(class.entries.len(), "submissions");
    let grades = Class {
        judge: &judge,
        hunter: hunter.as_ref(),
        wanted: &wanted,
        best_attempt: manifest.policy.best_attempt,
        settle: &|grade| folder.settle(grade, &manifest.policy),
        keep_sources: &|grade, files| folder.keep_sources(&grade.submission, files),
        student_done: &|| progress.inc(1),
    }
    .grade(&class.entries, missing)?;
    drop(progress);
    hunter.iter().filter_map(Hunter::trouble).for_each(console::warn);
    let origin = format!(
        "{} from {}, isolation {}",
        problem.name,
        class.format,
        builder.sandbox.level().name()
    );
    outputs::finish(&folder, &grades, &manifest, roster.as_ref(), &origin, common)
}

impl Args {
    fn policy(&self, problem: &Problem) -> Result<Policy> {
        let names: Vec<&str> = problem.rules.iter().map(|rule| rule.name.as_str()).collect();
        for rule in &self.waive {
            let advice = text::suggestion(rule, names.iter().copied());
            ensure!(
                names.contains(&rule.as_str()),
                "{} has no rule `{rule}` to waive{advice}",
                problem.name
            );
        }
        let mut waived = self.waive.clone();
        waived.sort();
        Ok(Policy {
            waived,
            best_attempt: self.attempt == Attempt::Best,
            due: self.due,
            grace: SignedDuration::try_from(self.grace.unwrap_or_default())?,
            late_penalty: self.late_penalty.clone().unwrap_or_default(),
        })
    }
}

/// The students on the roster who handed in nothing.
fn enrol(
    roster: Option<&Roster>,
    entries: &mut [Entry],
    notes: &mut Vec<String>,
) -> Vec<(String, Student)> {
    let Some(roster) = roster else { return Vec::new() };
    let enrolment = roster.enrol(entries);
    if !enrolment.missing.is_empty() {
        let names: Vec<&str> = enrolment
            .missing
            .iter()
            .map(|(id, student)| student.name.as_deref().unwrap_or(id))
            .collect();
        notes.push(format!("on the roster, with no hand-in: {}", names.join("; ")));
    }
    if !enrolment.unmatched.is_empty() {
        notes.push(format!(
            "handed in, but not matched to the roster: {}",
            enrolment.unmatched.join("; ")
        ));
    }
    enrolment.missing
}

fn class_hash(entries: &[Entry], missing: &[(String, Student)]) -> String {
    let mut digest = Digest::default();
    for entry in entries {
        entry.attempts.iter().fold(digest.add(&entry.id), |digest, attempt| {
            digest.add(format!("{:?}", attempt.receipt))
        });
    }
    missing.iter().fold(&mut digest, |digest, (name, _)| digest.add(name)).hex()
}

/// A deadline of 23:59 lasts to the end of that minute, as an LMS's does.
fn parse_due(text: &str) -> Result<DateTime, String> {
    let text = text.trim();
    let complaint =
        |_| "write it as 2026-02-09 23:59, on the course's clock and with no zone".to_owned();
    match text.matches(':').count() {
        0 if !text.contains(['T', ' ']) => {
            text.parse::<Date>().map(|date| date.at(23, 59, 59, 0)).map_err(complaint)
        }
        1 => DateTime::strptime("%Y-%m-%d %H:%M:%S", format!("{}:59", text.replace('T', " ")))
            .map_err(complaint),
        _ => DateTime::strptime("%Y-%m-%d %H:%M:%S", text.replace('T', " ")).map_err(complaint),
    }
}

fn parse_percent(text: &str) -> Result<Points, &'static str> {
    let percent = text.trim_end_matches('%').parse().ok();
    percent
        .filter(|percent| (Points::zero()..=Points::from(100)).contains(percent))
        .ok_or("write a number from 0 to 100")
}
