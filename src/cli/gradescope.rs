//! `casegrade gradescope`: what the `run_autograder` of a Gradescope pack calls.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Common, TROUBLE, console};
use crate::batch::Grader;
use crate::build::{self, Purpose};
use crate::intake;
use crate::judge::Judge;
use crate::model::{Effort, Status};
use crate::report::gradescope::{self, Visibility};
use crate::report::terminal::{self, Page};
use crate::{disk, load};

/// Grade one submission, and write the results in Gradescope's format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade gradescope cases/go submission --out results.json")]
pub struct Args {
    /// The problem's folder
    problem: PathBuf,
    /// The folder of the student's files
    submission: PathBuf,
    /// The results file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    show_secret: ShowSecret,
}

#[derive(clap::Args)]
pub struct ShowSecret {
    /// For Gradescope: when students see the verdicts of secret cases, and their score [default: after_published]
    #[arg(long, value_name = "WHEN", value_parser = visibility())]
    show_secret: Option<Visibility>,
}

impl ShowSecret {
    pub fn is_given(&self) -> bool {
        self.show_secret.is_some()
    }

    pub fn chosen(&self) -> Visibility {
        self.show_secret.unwrap_or_default()
    }
}

fn visibility() -> impl TypedValueParser<Value = Visibility> {
    PossibleValuesParser::new(Visibility::ALL.map(Visibility::name))
        .map(|name| Visibility::ALL.into_iter().find(|it| it.name() == name).unwrap_or_default())
}

/// Standard output, which Gradescope shows to staff alone, gets the whole story.
pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let problem = load::one(&args.problem, None)?;
    let hidden = [args.problem.clone(), args.out.clone()];
    let builder = common.builder(std::slice::from_ref(&problem), &hidden)?;
    let judge = Judge::new(&problem, &builder)?;
    judge.ensure_every_part_counts()?;
    let diagnosis = problem.diagnosis.unwrap_or(Effort::Quick);
    let grader = Grader { diagnosis, ..Grader::new(&judge, Purpose::Grading) };
    let wanted = build::wanted(&problem.build, &problem.rules, Purpose::Grading);
    let grade = grader.hand_in("submission", &intake::open_path(&args.submission, &wanted)?)?;
    disk::replace_with(&args.out, |out| gradescope::write(&grade, args.show_secret.chosen(), out))?;

    let mut page = Page::default();
    terminal::program(&mut page, &grade, &|case| format!("casegrade test --case {case} …"));
    page.text(0, &format!("Isolation: {}", grade.isolation.name()));
    grade.review.iter().for_each(|reason| page.text(0, &format!("To review: {reason}")));
    console::print(&page)?;
    Ok(ExitCode::from(if grade.status == Status::Incomplete { TROUBLE } else { 0 }))
}
