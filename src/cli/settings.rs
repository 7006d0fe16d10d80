//! The flags that make a run's settings. `regrade` takes them too, to change what it repeats.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use jiff::SignedDuration;
use jiff::civil::{Date, DateTime};

use crate::load;
use crate::model::{Points, Policy, Settings};

#[derive(clap::Args)]
pub struct SheetFlags {
    /// Your gradebook export from Canvas, Moodle, Blackboard or Brightspace, to be filled in (.csv or .xlsx)
    #[arg(long, value_name = "FILE")]
    roster: Option<PathBuf>,
    /// The roster's column to fill, where it is not clear
    #[arg(long, value_name = "NAME")]
    column: Option<String>,
    /// Your deductions, decisions, extensions and comments [default: the last run's, or DIR/marks.csv]
    #[arg(long, value_name = "FILE")]
    marks: Option<PathBuf>,
}

#[derive(clap::Args)]
pub struct PolicyFlags {
    /// Which of a student's attempts counts [default: latest]
    #[arg(long, value_enum)]
    attempt: Option<Attempt>,
    /// Set a rule aside for the whole class. May be repeated
    #[arg(long, value_name = "RULE", value_delimiter = ',')]
    waive: Vec<String>,
    /// The deadline on the course's clock, as 2026-02-09 23:59; a date alone means the end of that day
    #[arg(long, value_name = "TIME", value_parser = parse_due)]
    due: Option<DateTime>,
    /// Percent of the maximum to take off for each day begun after the deadline
    #[arg(long, value_name = "PERCENT", value_parser = parse_percent)]
    late_penalty: Option<Points>,
    /// How long after the deadline work is still on time, such as 15m
    #[arg(long, value_name = "TIME", value_parser = load::parse_duration)]
    grace: Option<std::time::Duration>,
}

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
enum Attempt {
    Latest,
    Best,
}

impl SheetFlags {
    pub fn apply(&self, settings: &mut Settings) -> Result<()> {
        settings.roster = self.roster.clone().or(settings.roster.take());
        settings.column = self.column.clone().or(settings.column.take());
        settings.marks = self.marks.clone().or(settings.marks.take());
        ensure!(settings.roster.is_some() || settings.column.is_none(), "--column needs --roster");
        Ok(())
    }
}

impl PolicyFlags {
    pub fn apply(&self, policy: &mut Policy) -> Result<()> {
        policy.waived.extend(self.waive.iter().cloned());
        policy.waived.sort();
        policy.waived.dedup();
        policy.best_attempt = self.attempt.map_or(policy.best_attempt, |it| it == Attempt::Best);
        policy.due = self.due.or(policy.due);
        policy.grace = self.grace.map_or(Ok(policy.grace), SignedDuration::try_from)?;
        policy.late_penalty = self.late_penalty.clone().unwrap_or(policy.late_penalty.clone());
        ensure!(
            policy.due.is_some() || (self.late_penalty.is_none() && self.grace.is_none()),
            "--late-penalty and --grace need --due"
        );
        Ok(())
    }

    pub fn waived(&self) -> &[String] {
        &self.waive
    }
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
