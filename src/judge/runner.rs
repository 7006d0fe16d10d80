//! Runs one program on inputs, measuring a borderline time again and remembering what it did.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use super::Judge;
use super::harnessed::{Harnesses, Start};
use super::outside_cause::lacks_locale;
use super::suite::JointRuns;
use super::witnesses::Testimony;
use crate::build::{self, Builder, Memo};
use crate::digest::Digest;
use crate::exec::Request;
use crate::model::{
    Content, Ending, Execution, Input, JudgedCase, Limits, Placed, Problem, Program, Resource,
    RunKind,
};

/// Smaller runs share one cache entry for the program; larger ones get their own.
const LARGEST_SHARED_RUN: usize = 8 * 1024;
/// Output cut off at a limit is only ever shown, so this much of it is enough.
const KEPT_OF_A_STOPPED_RUN: usize = 6 * 1024;

static MACHINE: LazyLock<String> = LazyLock::new(|| {
    let processors = std::fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = processors.lines().find(|line| line.starts_with("model name"));
    format!("{model:?} {}", crate::parallel::jobs())
});

pub struct Runner<'a> {
    pub(super) builder: &'a Builder,
    pub(super) problem: &'a Problem,
    program: Cow<'a, Program>,
    limits: Limits,
    /// The files that the program should write.
    collect: Vec<String>,
    /// Of all that decides a run but its input; `None` where runs are not cached.
    key: Option<String>,
    memory: Mutex<Memory>,
    pub(super) testimony: Testimony,
    pub(super) harnesses: Harnesses,
    pub(super) joint_runs: JointRuns,
    /// By the case and the way of typing.
    pub(super) typed_trials: Memo<JudgedCase>,
}

#[derive(Default)]
struct Memory {
    by_input: BTreeMap<String, Execution>,
    grew: bool,
}

impl<'a> Runner<'a> {
    pub fn new(judge: &Judge<'a>, program: &'a Program, limits: Limits) -> Self {
        match judge.problem.is_dialogue && program.typing.is_none() {
            true => Self::as_it_is(judge, Cow::Owned(judge.typed(program, false)), limits),
            false => Self::as_it_is(judge, Cow::Borrowed(program), limits),
        }
    }

    /// For a program that is no solution, so that its input is not typed even in a dialogue.
    pub fn as_it_is(judge: &Judge<'a>, program: Cow<'a, Program>, limits: Limits) -> Self {
        let (builder, problem) = (judge.builder, judge.problem);
        let mut collect = problem.written_files();
        collect.extend(program.sources.as_ref().map(|_| build::REPORT.to_owned()));
        let key = program.key.as_ref().filter(|_| builder.cache.is_on()).map(|key| {
            let mut digest = Digest::default();
            digest.add("runs").add(key).add(builder.sandbox.identity()).add(format!(
                "{limits:?} {:?} {:?} {}",
                program.env, program.typing, builder.shortcuts
            ));
            digest.add(&judge.harness_key).add_all(&collect).hex()
        });
        let by_input = key.as_ref().and_then(|key| builder.cache.get(key)).unwrap_or_default();
        Self {
            builder,
            problem,
            program,
            limits,
            collect,
            key,
            memory: Mutex::new(Memory { by_input, grew: false }),
            testimony: Testimony::default(),
            harnesses: Harnesses::default(),
            joint_runs: JointRuns::default(),
            typed_trials: Memo::default(),
        }
    }

    /// One that neither reads nor fills the cache.
    pub fn uncached(mut self) -> Self {
        self.key = None;
        self
    }

    /// For the same build in another environment. It shares the harnesses, and is taken to have
    /// the same style, so its verdicts are only a first look.
    pub fn variant(&self, env: (String, String)) -> Self {
        let mut program = self.program.clone().into_owned();
        program.env.push(env);
        Self {
            program: Cow::Owned(program),
            collect: self.collect.clone(),
            key: None,
            memory: Mutex::default(),
            testimony: self.testimony.with_style_alone(),
            harnesses: self.harnesses.clone(),
            joint_runs: JointRuns::default(),
            typed_trials: Memo::default(),
            ..*self
        }
    }

    /// What the program does with one of the problem's inputs.
    pub fn run(&self, input: &Input) -> Result<Execution> {
        let Some(key) = &self.key else { return self.run_afresh(input) };
        let input_key = Digest::default().add(key).add_input(input).hex();
        let remembered = self.memory().by_input.get(&input_key).cloned();
        // Another processor, or fewer jobs beside it, may be quick enough.
        let timed_key = || Digest::default().add(&input_key).add(&*MACHINE).hex();
        let cache = &self.builder.cache;
        if let Some(run) =
            remembered.or_else(|| cache.get(&input_key)).or_else(|| cache.get(&timed_key()))
        {
            return Ok(run);
        }
        let run = self.run_afresh(input)?;
        let size =
            run.stdout.len() + run.stderr.len() + run.files.values().map(Vec::len).sum::<usize>();
        let size = size + run.report.iter().map(|it| it.text.len()).sum::<usize>();
        let lacks_something =
            run.report.iter().any(|it| build::lacks_something(it.text.as_bytes()));
        if lacks_something
            || build::lacks_something(&run.stderr)
            || lacks_locale(&run)
            || run.hindrance.is_some()
            || run.ending.is_killed()
        {
            return Ok(run);
        } else if matches!(run.ending, Ending::Exceeded(Resource::Cpu | Resource::Wall)) {
            cache.put(&timed_key(), &run);
        } else if size > LARGEST_SHARED_RUN {
            cache.put(&input_key, &run);
        } else {
            let mut memory = self.memory();
            memory.by_input.insert(input_key, run.clone());
            memory.grew = true;
        }
        Ok(run)
    }

    /// Neither reads nor fills the cache.
    pub fn run_afresh(&self, input: &Input) -> Result<Execution> {
        self.run_by(input, |request| {
            let run = self.builder.sandbox.run(request)?;
            // Neighbours on the same core or cache can add a little to a program's CPU time.
            if self.is_just_too_slow(&run) {
                self.builder.sandbox.run_alone(request)
            } else {
                Ok(run)
            }
        })
    }

    /// The same, with no other run beside it.
    pub(super) fn run_alone(&self, input: &Input) -> Result<Execution> {
        self.run_by(input, |request| self.builder.sandbox.run_alone(request))
    }

    fn run_by(
        &self,
        input: &Input,
        send: impl Fn(&Request) -> Result<Execution>,
    ) -> Result<Execution> {
        let start: Start = &|program, input| self.request_of(program, input, &send);
        let mut run = match input.kind {
            RunKind::Program => start(&self.program, input)?,
            _ => self.run_harnessed(input, start)?,
        };
        self.hold_to_limits(&mut run);
        Ok(run)
    }

    pub(super) fn hold_to_limits(&self, run: &mut Execution) {
        if self.is_just_too_slow(run) {
            run.ending = Ending::Exceeded(Resource::Cpu);
        }
        if matches!(run.ending, Ending::Exceeded(_)) {
            run.stdout.truncate(KEPT_OF_A_STOPPED_RUN);
            run.stdout.shrink_to_fit();
        }
    }

    pub(super) fn is_just_too_slow(&self, run: &Execution) -> bool {
        run.cpu > self.limits.cpu && !matches!(run.ending, Ending::Exceeded(_))
    }

    pub(super) fn with_request<T>(&self, input: &Input, send: impl FnOnce(&Request) -> T) -> T {
        self.request_of(&self.program, input, send)
    }

    fn request_of<T>(
        &self,
        program: &Program,
        input: &Input,
        send: impl FnOnce(&Request) -> T,
    ) -> T {
        let place = |file: &crate::model::File| Placed {
            name: file.name.clone(),
            content: Content::Bytes(file.bytes.clone()),
        };
        let given: Vec<Placed> = input.files.iter().map(place).collect();
        // A file that was handed in must not pass for one that the program wrote.
        let own = program.files.iter().filter(|file| !self.collect.contains(&file.name));
        send(&Request {
            command: [&program.command[..], &input.args].concat(),
            env: program.env.clone(),
            stdin: &input.stdin,
            typing: program.typing,
            quick_start: program.quick_start.as_deref(),
            files: own.chain(&given).collect(),
            readable: program.readable.clone(),
            limits: self.limits,
            collect: self.collect.clone(),
            ends_when_endless: self.builder.shortcuts,
            ..Request::default()
        })
    }

    pub fn program(&self) -> &Program {
        &self.program
    }

    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    fn memory(&self) -> MutexGuard<'_, Memory> {
        self.memory.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Drop for Runner<'_> {
    fn drop(&mut self) {
        let memory = self.memory();
        if let Some(key) = self.key.as_ref().filter(|_| memory.grew) {
            self.builder.cache.put(key, &memory.by_input);
        }
    }
}
