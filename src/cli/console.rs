//! Results go to standard output; progress, warnings and errors to standard error.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

use super::actions;
use super::format::Format;
use crate::model::{CaseResult, Grade, Problem};
use crate::report::terminal::{self, BAD, NOTICE, Page, paint};
use crate::{report, text};

pub fn set_colour(choice: clap::ColorChoice) {
    match choice {
        clap::ColorChoice::Auto => anstream::ColorChoice::Auto,
        clap::ColorChoice::Always => anstream::ColorChoice::Always,
        clap::ColorChoice::Never => anstream::ColorChoice::Never,
    }
    .write_global();
}

/// A reader that has gone, as `head` does, is no fault: the exit status still tells the result.
pub fn print_with(write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let mut stdout = BufWriter::new(actions::guard_stdout(UntilClosed(anstream::stdout().lock())));
    write(&mut stdout).and_then(|()| Ok(stdout.flush()?)).context("cannot write to standard output")
}

pub fn print(page: &Page) -> Result<()> {
    print_with(|out| Ok(out.write_all(page.as_str().as_bytes())?))
}

/// One line for a failure, while other cases still run.
pub fn print_early(progress: &ProgressBar, case: &CaseResult) {
    let mut page = Page::default();
    terminal::early_failure(&mut page, case);
    // The report will meet any trouble with the stream again.
    _ = progress.suspend(|| print(&page));
}

pub fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print_with(|out| Ok(writeln!(out, "{}", serde_json::to_string_pretty(value)?)?))
}

/// `page` is what a person is shown.
pub fn print_grades(
    format: Format,
    grades: &[Grade],
    program: Option<&std::path::Path>,
    page: &Page,
) -> Result<()> {
    match format {
        Format::Text => print(page),
        Format::Json => print_with(|out| report::json::write(grades, out)),
        Format::Junit => print_with(|out| report::junit::write(grades, out)),
    }?;
    // The annotations and the summary are extras, so trouble with them fails nothing.
    if let Err(error) = actions::publish(grades, program) {
        warn(&format!("{error:#}"));
    }
    Ok(())
}

/// The result of a command that makes one file or folder.
pub fn print_made(format: Format, path: &std::path::Path, page: &Page) -> Result<()> {
    match format {
        Format::Json => {
            print_json(&serde_json::json!({ "format": 1, "path": path.to_string_lossy() }))
        }
        Format::Text | Format::Junit => print(page),
    }
}

/// For what a person should see although standard output is for a program.
pub fn print_aside(page: &Page) {
    _ = actions::guard_stderr(anstream::stderr()).write_all(page.as_str().as_bytes());
}

pub fn warn(message: &str) {
    complain(paint(NOTICE.bold(), "warning:"), message);
}

pub fn warn_about(problems: &[Problem]) {
    problems.iter().flat_map(|problem| &problem.warnings).for_each(|warning| warn(warning));
}

pub fn error(error: &anyhow::Error) {
    complain(paint(BAD.bold(), "error:"), &format!("{error:#}"));
}

fn complain(label: String, message: &str) {
    let mut page = Page::default();
    let (first, rest) = message.split_once('\n').unwrap_or((message, ""));
    page.line(0, format!("{label} {}", text::printable(first)));
    page.text(2, rest);
    print_aside(&page);
}

/// Drawn only on a terminal, and cleared when dropped.
pub fn progress(total: usize, things: &'static str) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}, {elapsed}");
    let bar =
        ProgressBar::with_draw_target(Some(total as u64), ProgressDrawTarget::stderr_with_hz(8))
            .with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar()))
            .with_message(things)
            .with_finish(ProgressFinish::AndClear);
    // A build, or a program that hangs, finishes nothing for a while.
    if !bar.is_hidden() {
        bar.enable_steady_tick(std::time::Duration::from_millis(250));
    }
    bar
}

/// The same, for work of unknown length.
pub fn spinner(message: &'static str) -> ProgressBar {
    let bar = progress(0, message);
    bar.set_style(ProgressStyle::default_spinner());
    bar
}

struct UntilClosed<W>(W);

impl<W: Write> Write for UntilClosed<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(self.0.write_all(bytes)).map(|()| bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(self.0.flush())
    }
}

fn unless_closed(written: io::Result<()>) -> io::Result<()> {
    written.or_else(
        |error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) },
    )
}
