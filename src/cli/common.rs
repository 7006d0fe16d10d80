//! The flags that every command takes, and what they set up.

use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

use anyhow::{Result, anyhow, ensure};

use super::console;
use super::format::Format;
use crate::build::Builder;
use crate::cache::{self, Cache};
use crate::exec::{self, Sandbox, Tier};
use crate::model::{Isolation, Problem};
use crate::{judge, load, parallel};

#[derive(Clone, clap::Args)]
#[command(next_help_heading = "Common options")]
pub struct Common {
    /// How many things run at once [default: one for each core]
    #[arg(long, short, global = true, value_name = "N")]
    jobs: Option<NonZeroU16>,
    /// The form of the results on standard output
    #[arg(long, global = true, value_enum, default_value_t)]
    pub format: Format,
    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value_t)]
    pub color: clap::ColorChoice,
    /// Neither read nor write the cache of builds and runs
    #[arg(long, global = true)]
    no_cache: bool,
    /// Build and start every program plainly, and wait for each until its limit
    #[arg(long, global = true, hide_short_help = true)]
    no_shortcuts: bool,
    /// The most isolation to use: auto, no-namespaces, landlock-N or none [env: CASEGRADE_ISOLATION]
    #[arg(long, global = true, value_name = "TIER")]
    pub isolation: Option<Tier>,
    /// The most that the cache may hold
    #[arg(long, global = true, hide_short_help = true, value_name = "SIZE")]
    #[arg(env = "CASEGRADE_CACHE_LIMIT", default_value = "2GiB", value_parser = load::parse_size)]
    pub cache_limit: u64,
}

impl Common {
    /// A builder whose programs can read neither the problems, nor `hidden`, nor the cache.
    pub fn builder(&self, problems: &[Problem], hidden: &[PathBuf]) -> Result<Builder> {
        self.builder_with(problems, hidden, false)
    }

    /// The problem called `name` in `folder`, or the only one, with all its cases and a builder for it.
    pub fn one_problem(&self, folder: &Path, name: Option<&str>) -> Result<(Problem, Builder)> {
        let mut problems = [load::one(folder, name)?];
        let builder = self.builder(&problems, &[folder.to_owned()])?;
        judge::find_tests(&mut problems, &builder)?;
        let [problem] = problems;
        Ok((problem, builder))
    }

    /// As `builder`, with the choice of `Sandbox::new`.
    pub fn builder_with(
        &self,
        problems: &[Problem],
        hidden: &[PathBuf],
        never_root: bool,
    ) -> Result<Builder> {
        console::warn_about(problems);
        let cache = match cache::default_folder().filter(|_| !self.no_cache) {
            Some(folder) => Cache::open(&folder, self.cache_limit).unwrap_or_else(|error| {
                console::warn(&format!("{error:#}; going on without it"));
                Cache::default()
            }),
            None => Cache::default(),
        };
        let folders =
            problems.iter().map(|problem| problem.folder.clone()).chain(cache::default_folder());
        let hidden = folders.chain(hidden.iter().cloned());
        Ok(Builder::new(
            Sandbox::new(self.tier()?, hidden.collect(), never_root)?,
            cache,
            !self.no_shortcuts,
        ))
    }

    /// With this isolation, unless the command line gave one.
    pub fn or_isolation(&self, tier: Option<Tier>) -> Self {
        Self { isolation: self.isolation.or(tier), ..self.clone() }
    }

    fn tier(&self) -> Result<Tier> {
        match (self.isolation, std::env::var("CASEGRADE_ISOLATION")) {
            (None, Ok(name)) if !name.is_empty() => {
                name.parse().map_err(|error| anyhow!("CASEGRADE_ISOLATION: {error}"))
            }
            (tier, _) => Ok(tier.unwrap_or_default()),
        }
    }

    /// Only the flag counts as consent to run strangers' code unconfined; a variable is easily forgotten.
    pub fn ensure_confined(&self, builder: &Builder) -> Result<()> {
        ensure!(
            builder.sandbox.level() != Isolation::None || self.isolation == Some(Tier::None),
            "the students' programs cannot be confined here (see `casegrade doctor`); \
             to run them with your own rights all the same, add --isolation none"
        );
        Ok(())
    }

    pub fn start_workers(&self) -> Result<()> {
        // Without a handler Ctrl-C still ends every run, only less tidily.
        _ = ctrlc::set_handler(on_ctrl_c);
        exec::survive_file_size_limit();
        parallel::set_jobs(self.jobs.map(|jobs| jobs.get().into()))
    }
}

fn on_ctrl_c() {
    if exec::interrupted() {
        std::process::exit(super::INTERRUPTED.into());
    }
    exec::interrupt();
}
