//! `casegrade review`: marking by hand, in the browser.

use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use anyhow::{Context, Result};

use super::{Common, console};
use crate::report::terminal::Page;
use crate::review::{Review, Server};
use crate::{markers, text};

/// Read and mark a graded class in your browser, alone or with assistants
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  casegrade review marks
  casegrade review marks --marker ana            as one of several markers
  casegrade review marks --port 8123 --no-open   on another machine, through ssh -L 8123:127.0.0.1:8123")]
pub struct Args {
    /// The folder that `grade` or `merge` wrote
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// Whose file in DIR/markers gets this work [default: your login]
    #[arg(long, value_name = "NAME")]
    marker: Option<String>,
    /// The port on 127.0.0.1 [default: a free one]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
}

pub fn run(args: &Args, common: &Common) -> Result<ExitCode> {
    let marker = args.marker.as_deref().map_or_else(login, |name| name.trim().to_owned());
    markers::check_name(&marker).context("--marker")?;
    let options = common.clone();
    let make_builder = Box::new(move |problems: &_, hidden: &_| {
        let builder = options.builder(problems, hidden)?;
        options.ensure_confined(&builder).map(|()| builder)
    });
    let review = Arc::new(Review::open(&args.folder, marker.clone(), make_builder)?);
    let server = Server::bind(args.port.unwrap_or(0))?;
    console::print_with(|out| Ok(writeln!(out, "{}", server.address())?))?;
    let folder = args.folder.display();
    say(&format!(
        "Marking {folder} as {marker}. Each change is saved at once. Ctrl-C stops the server."
    ));
    if !args.no_open && open::that_detached(server.one_time_address()).is_err() {
        console::warn("no browser could be started; open the address yourself");
    }
    server.serve(review.clone())?;
    match review.unpublished() {
        0 => {}
        number => say(&format!(
            "\nThe gradebook and the feedback lack the changes to {}. Publish them from the page, or run: casegrade regrade {folder}",
            text::count(number, "student")
        )),
    }
    Ok(ExitCode::SUCCESS)
}

fn login() -> String {
    let mut names = ["USER", "USERNAME"].into_iter().flat_map(std::env::var);
    names.find(|name| markers::check_name(name).is_ok()).unwrap_or("instructor".to_owned())
}

/// Standard output has the address alone.
fn say(text: &str) {
    let mut page = Page::default();
    page.text(0, text);
    console::print_aside(&page);
}
