//! One run in a folder of its own. Output goes to files, so no stray process can hold us up.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::group::{self, Group};
use crate::exec::capture::Capture;
use crate::exec::folder::{self, Harvest};
use crate::exec::meter::{Meter, Sample};
use crate::exec::{Request, environment, interrupted};
use crate::model::{Ending, Execution, Resource};

const LONGEST_PAUSE: Duration = Duration::from_millis(5);

pub struct Run<'a> {
    request: &'a Request<'a>,
    base: PathBuf,
    /// The bytes that were placed.
    baseline: u64,
}

impl<'a> Run<'a> {
    pub fn prepare(scratch: &Path, request: &'a Request<'a>) -> Result<Self> {
        let base = tempfile::Builder::new().prefix("run-").tempdir_in(scratch);
        let base = base.context("cannot make a working folder")?.keep();
        let mut run = Self { request, base, baseline: 0 };
        for name in ["work", "tmp"] {
            fs::create_dir(run.file(name)).context("cannot make a working folder")?;
        }
        folder::place(&run.file("work"), request.files.iter().copied())?;
        run.baseline = folder::usage(&run.file("work"));
        Ok(run)
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.base.join(name)
    }

    /// Standard output is captured unless it is given. Also returns when the program ended.
    pub fn execute(&self, stdin: Stdio, stdout: Option<Stdio>) -> Result<(Execution, Instant)> {
        let Request { limits, collect, keep, .. } = self.request;
        let mut streams = [
            (self.file("stdout"), Capture::stdout(limits)),
            (self.file("stderr"), Capture::stderr(limits)),
        ];
        let [own_stdout, stderr] = streams.each_ref().map(|(path, _)| File::create(path));
        let mut command = self.command()?;
        command.stdin(stdin).stdout(stdout.unwrap_or(own_stdout?.into())).stderr(stderr?);
        let mut group = Group::start(&mut command, limits)
            .with_context(|| format!("cannot start {}", self.request.command[0]))?;

        let mut meter = Meter::new(*limits);
        let exceeded = self.follow(&mut group, &mut meter, &streams);
        let ended_at = Instant::now();
        let (ending, last) = group.finish()?;
        // Only now may the other side of a conversation learn of the end.
        drop(command);

        let ending = exceeded?.map_or(ending, Ending::Exceeded);
        let mut ending = meter.conclude(ending, &Sample { disk: self.growth(), ..last });
        for (path, capture) in &mut streams {
            read_into(capture, path).context("cannot read the program's output")?;
            if capture.overflowed() {
                ending = Ending::Exceeded(Resource::Output);
            }
        }
        fs::write(self.file("probe"), [0; folder::BLOCK as usize])
            .with_context(|| format!("the disk that holds {} is full", self.base.display()))?;
        let allowance = limits.disk.saturating_add(self.baseline);
        let harvest = Harvest { collect, keep: keep.as_deref(), longest: limits.output, allowance };
        let files = harvest.take(&self.file("work"), &mut ending)?;
        let [stdout, stderr] = streams.map(|(_, capture)| capture.into_bytes());
        Ok((
            Execution { ending, stdout, stderr, files, cpu: meter.cpu(), ..Execution::default() },
            ended_at,
        ))
    }

    fn command(&self) -> Result<Command> {
        let (name, arguments) =
            self.request.command.split_first().context("the command is empty")?;
        let work = self.file("work");
        let is_path = name.contains(std::path::is_separator);
        let mut command = Command::new(if is_path { work.join(name) } else { name.into() });
        command.args(arguments).current_dir(work).env_clear();
        command.envs(environment::variables(&self.file("tmp"), &self.request.env));
        Ok(command)
    }

    /// Returns when the program has ended, or with the limit that it has passed.
    fn follow(
        &self,
        group: &mut Group,
        meter: &mut Meter,
        streams: &[(PathBuf, Capture)],
    ) -> Result<Option<Resource>> {
        let started = Instant::now();
        let mut sampled = started;
        let flooded = |(path, capture): &(PathBuf, Capture)| {
            path.metadata().is_ok_and(|found| found.len() > capture.limit())
        };
        while !group.ends_within((started.elapsed() / 8).min(LONGEST_PAUSE))? {
            ensure!(!interrupted(), "interrupted");
            if streams.iter().any(flooded) {
                return Ok(Some(Resource::Output));
            }
            if sampled.elapsed() >= group::TICK {
                let sample = Sample { disk: self.growth(), ..group.sample()? };
                let gap = std::mem::replace(&mut sampled, Instant::now()).elapsed();
                if let Some(resource) = meter.observe(&sample, gap)? {
                    return Ok(Some(resource));
                }
            }
        }
        Ok(None)
    }

    fn growth(&self) -> u64 {
        let [work, temporary] = ["work", "tmp"].map(|name| folder::usage(&self.file(name)));
        work.saturating_add(temporary).saturating_sub(self.baseline)
    }
}

impl Drop for Run<'_> {
    fn drop(&mut self) {
        let _ = folder::remove(&self.base);
    }
}

fn read_into(capture: &mut Capture, path: &Path) -> std::io::Result<()> {
    let (mut file, mut buffer) = (File::open(path)?, vec![0; 64 << 10]);
    while !capture.overflowed() {
        match file.read(&mut buffer)? {
            0 => break,
            length => capture.push(&buffer[..length]),
        }
    }
    Ok(())
}
