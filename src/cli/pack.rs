//! `casegrade pack`: a problem made ready to hand out or upload.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::{Result, ensure};

use super::gradescope::ShowSecret;
use super::{Common, console};
use crate::author::pack;
use crate::model::Assignment;
use crate::report::terminal::Page;
use crate::{disk, load};

/// Make a zip to hand out or upload, or a workflow file
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade pack cases/go --for students --out kit.zip
  casegrade pack cases/go --for github --out .github/workflows/test.yml --install-from URL
  casegrade pack cases/go --for gradescope --out autograder.zip --binary casegrade-static")]
pub struct Args {
    /// The problem's folder, or a folder of problems that make one assignment
    #[arg(value_name = "PROBLEM")]
    folder: PathBuf,
    /// Who or what it is for
    #[arg(long = "for", value_enum)]
    target: Target,
    /// The file to write
    #[arg(long, short, value_name = "PATH")]
    out: PathBuf,
    /// The problem to use, where the folder holds several
    #[arg(long, value_name = "NAME")]
    problem: Option<String>,
    /// For GitHub: a release's .tar.gz for Linux, a wheel, or a git repository of casegrade
    #[arg(long, value_name = "URL")]
    install_from: Option<String>,
    /// For Gradescope: a static casegrade for x86-64 Linux [default: this one, with its libraries]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    show_secret: ShowSecret,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Target {
    /// The statement, the starter files and the samples
    Students,
    /// An autograder to upload
    Gradescope,
    /// A workflow for a student's repository
    Github,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let is_for_gradescope = args.binary.is_some() || args.show_secret.is_given();
    ensure!(
        args.target == Target::Gradescope || !is_for_gradescope,
        "--binary and --show-secret go with --for gradescope"
    );
    ensure!(
        args.target == Target::Github || args.install_from.is_none(),
        "--install-from goes with --for github"
    );
    let assignment = load::assignment(&args.folder, args.problem.as_deref())?;
    console::warn_about(&assignment.exercises);
    assignment.warnings.iter().for_each(|warning| console::warn(warning));
    pack::ensure_replaceable(&args.out)?;
    let advice = match args.target {
        Target::Students => for_students(args, assignment, common)?,
        Target::Gradescope => for_gradescope(args, &assignment)?,
        Target::Github => for_github(args, &assignment)?,
    };
    let mut page = Page::default();
    page.text(0, &format!("Wrote {}. {advice}", args.out.display()));
    console::print_made(common.format, &args.out, &page)?;
    Ok(ExitCode::SUCCESS)
}

fn for_students(args: &Args, mut assignment: Assignment, common: &Common) -> Result<String> {
    for problem in assignment.exercises.iter_mut().filter(|it| it.is_dialogue || it.awaits_tests())
    {
        let builder = common.builder(std::slice::from_ref(problem), &[])?;
        crate::judge::find_tests(std::slice::from_mut(problem), &builder)?;
        pack::add_replies(problem, &builder)?;
    }
    let kit = pack::kit(&assignment)?;
    pack::write_zip(&args.out, &kit)?;
    for checker in assignment.exercises.iter().filter_map(|problem| problem.checker.as_ref()) {
        let source = checker.source.display();
        console::warn(&format!("the kit holds the checker {source}, since `test` needs it"));
    }
    let cases: usize = assignment.exercises.iter().flat_map(pack::samples).map(|it| it.len()).sum();
    let all: usize = assignment.exercises.iter().map(|problem| problem.cases.len()).sum();
    Ok(format!("Hand it out: it has {cases} of the {all} cases."))
}

fn for_gradescope(args: &Args, assignment: &Assignment) -> Result<String> {
    let contents = pack::autograder(assignment, args.binary.as_deref(), args.show_secret.chosen())?;
    pack::write_zip(&args.out, &contents)?;
    Ok("Upload it as the autograder. It holds the secret cases, so do not hand it out.".to_owned())
}

fn for_github(args: &Args, assignment: &Assignment) -> Result<String> {
    disk::replace(&args.out, pack::workflow(assignment, args.install_from.as_deref())?)?;
    if args.install_from.is_none() {
        console::warn(
            "the workflow has to get casegrade from somewhere: give --install-from URL, or set \
             the Actions variable CASEGRADE_SOURCE for the repository or its organisation",
        );
    }
    Ok("Put it in .github/workflows/ of a repository that holds the students' kit.".to_owned())
}
