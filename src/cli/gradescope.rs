//! `casegrade gradescope`: what the `run_autograder` of a Gradescope pack calls.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::{Common, TROUBLE, console};
use crate::batch::{Grader, HandInGrader};
use crate::build::{self, Builder, Purpose};
use crate::exec::Request;
use crate::intake;
use crate::judge::{self, Judge};
use crate::model::{Assignment, Ending, Isolation, Policy, Status};
use crate::report::gradescope::{self, Visibility};
use crate::report::reasons::Reasons;
use crate::report::terminal::{self, Page};
use crate::{disk, load, score};

/// Grade one submission, and write the results in Gradescope's format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade gradescope cases/go submission --out results.json")]
pub struct Args {
    /// The folder of the problem or the assignment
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
    let mut assignment = load::assignment(&args.problem, None)?;
    let builder = common.builder_with(
        &assignment.exercises,
        &[args.problem.clone(), args.out.clone()],
        true,
    )?;
    ensure_answers_are_closed(&assignment, &builder)?;
    judge::find_tests(&mut assignment.exercises, &builder)?;
    let judges = Judge::for_grading(&assignment, &builder)?;
    let grader = HandInGrader {
        assignment: &assignment,
        graders: judges.iter().map(Grader::for_students).collect(),
    };
    let hand_in =
        intake::open_hand_in(&args.submission, &build::wanted_by(&assignment, Purpose::Grading))?;
    let grade = score::grade(grader.grade("submission", &hand_in)?, &Policy::default(), None);
    disk::replace_with(&args.out, |out| gradescope::write(&grade, args.show_secret.chosen(), out))?;

    let mut page = Page::default();
    terminal::program(&mut page, &grade, &|_, case| format!("casegrade test --case {case} …"));
    page.text(0, &format!("Isolation: {}", builder.sandbox.level().name()));
    Reasons::of(&grade)
        .review()
        .iter()
        .for_each(|reason| page.text(0, &format!("To review: {reason}")));
    console::print(&page)?;
    Ok(ExitCode::from(if grade.mark.status == Status::Incomplete { TROUBLE } else { 0 }))
}

/// Where nothing confines a program, only the files' permissions keep it from the answers.
fn ensure_answers_are_closed(assignment: &Assignment, builder: &Builder) -> Result<()> {
    if builder.sandbox.level() != Isolation::None {
        return Ok(());
    }
    let mut command =
        ["/bin/sh", "-c", "for answer; do test ! -r \"$answer\" || exit 1; done", "sh"]
            .map(str::to_owned)
            .to_vec();
    for case in assignment.exercises.iter().filter_map(|problem| problem.cases.last()) {
        command.push(std::path::absolute(&case.answer_path)?.to_string_lossy().into_owned());
    }
    let probe = builder.sandbox.run(&Request { command, ..Request::default() })?;
    ensure!(
        probe.ending == Ending::Exited(0),
        "programs cannot be confined here, and could read the answers; run this as root, after \
         `chmod go-rwx {}`",
        assignment.folder.display()
    );
    Ok(())
}
