//! Makes a draft ready to run with each of many edits. In C and C++ they share one build.

use std::sync::LazyLock;
use std::time::{Duration, Instant};

use anyhow::Result;
use regex::Regex;

use super::budget::{self, Budget};
use super::draft::{Candidate, Draft};
use crate::build::{Build, Built, Recipe};
use crate::edits::{LINES_PER_EDIT, SWITCH, Source};
use crate::judge::{Judge, Runner};
use crate::model::{Limits, MIB};

/// The compiler may not name every edit that it refuses at once.
const MOST_ROUNDS: usize = 4;
const LONGEST_TRIAL: Duration = Duration::from_millis(400);
const QUICK: [&str; 3] = ["-w", "-O0", "-g0"];
/// With this a variable that is not set goes wrong in the same way for every edit.
const FILLED: &str = "-ftrivial-auto-var-init=pattern";

pub struct Workshop<'a> {
    pub judge: &'a Judge<'a>,
    pub recipe: &'a Recipe<'a>,
    is_typed: bool,
    pub budget: &'a Budget,
    /// Those of a trial.
    limits: Limits,
}

/// A build in which each of some candidates can be switched on.
pub struct Shared {
    pub built: Built,
    /// Their places among the candidates.
    pub members: Vec<usize>,
    /// Those that the compiler refused.
    pub refused: Vec<usize>,
}

impl<'a> Workshop<'a> {
    pub fn new(
        judge: &'a Judge<'a>,
        recipe: &'a Recipe<'a>,
        is_typed: bool,
        budget: &'a Budget,
    ) -> Self {
        Self { judge, recipe, is_typed, budget, limits: judge.limits }.with_cpu(LONGEST_TRIAL)
    }

    /// With limits that end an edit soon if it loops.
    pub fn with_cpu(&self, cpu: Duration) -> Self {
        let answers = self.judge.cases.iter().filter_map(|it| it.case.answer.as_ref());
        let (longest, full) = (answers.map(|it| it.stdout.len() as u64).max(), self.judge.limits);
        let limits = Limits {
            cpu: full.cpu.min(cpu),
            wall: full.wall.min(3 * cpu + Duration::from_secs(1)),
            output: full.output.min(4 * longest.unwrap_or(0) + MIB / 16),
            ..full
        };
        Self { limits, ..*self }
    }

    pub fn build(&self, draft: &Draft) -> Result<Option<Built>> {
        let recipe = draft.recipe(self.recipe);
        Ok(self.build_recipe(&recipe)?.ok())
    }

    /// `Err` inside holds what the compiler said.
    fn build_recipe(&self, recipe: &Recipe) -> Result<Result<Built, String>> {
        let began = Instant::now();
        let build = self.judge.builder.build_uncached(recipe, &self.limits)?;
        self.budget
            .spend(if recipe.command.is_some() { budget::BUILD } else { 0 }, began.elapsed());
        Ok(match build {
            Build::Ready(mut built) => {
                if self.is_typed {
                    built.program = self.judge.typed(&built.program, true);
                }
                Ok(built)
            }
            Build::Failed(log) | Build::Stopped { log, .. } => Err(log),
        })
    }

    pub fn runner<'r>(&'r self, built: &'r Built) -> Runner<'r> {
        Runner::new(self.judge, &built.program, self.limits).uncached()
    }

    /// `None` where there can be none, as in Python or with `make`.
    pub fn share(
        &self,
        draft: &Draft,
        sources: &[Option<Source>],
        candidates: &[Candidate],
    ) -> Result<Option<Shared>> {
        static FAULTY_LINE: LazyLock<Regex> =
            LazyLock::new(|| Regex::new(r":([0-9]{6,9}):").expect("a fixed pattern"));
        let fits = |it: &Candidate| {
            sources[it.file].as_ref().is_some_and(|source| source.can_share_build(&it.edit))
        };
        let mut members = Vec::from_iter((0..candidates.len()).filter(|&it| fits(&candidates[it])));
        let (mut flags, mut refused) = ([&QUICK[..], &[FILLED]].concat(), Vec::new());
        for _ in 0..MOST_ROUNDS {
            let mut switched = draft.clone();
            for (file, source) in sources.iter().enumerate() {
                let own = members.iter().filter(|&&it| candidates[it].file == file);
                let own = Vec::from_iter(own.map(|&it| (it + 1, &candidates[it].edit)));
                if let Some(source) = source.as_ref().filter(|_| !own.is_empty()) {
                    switched.files[file].file.bytes = source.with_switches(&own);
                }
            }
            let recipe = switched.recipe(self.recipe).with_flags(&flags);
            let Some(recipe) = recipe.filter(|_| !members.is_empty()) else { break };
            let log = match self.build_recipe(&recipe)? {
                Ok(built) => return Ok(Some(Shared { built, members, refused })),
                Err(log) => log,
            };
            let lines =
                FAULTY_LINE.captures_iter(&log).filter_map(|it| it[1].parse::<usize>().ok());
            let numbers = Vec::from_iter(lines.map(|line| line / LINES_PER_EDIT));
            let before = refused.len();
            refused.extend(members.extract_if(.., |it| numbers.contains(&(*it + 1))));
            if refused.len() == before && flags.pop_if(|it| *it == FILLED).is_none() {
                break;
            }
        }
        Ok(None)
    }
}

impl Shared {
    /// The variable that switches a candidate on.
    pub fn switch(&self, candidate: usize) -> Option<(String, String)> {
        self.members.contains(&candidate).then(|| (SWITCH.to_owned(), (candidate + 1).to_string()))
    }
}
