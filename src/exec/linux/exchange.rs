//! Gives runs to helpers and reads what the programs print.

use std::fs::File;
use std::io::{PipeReader, PipeWriter, Seek, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use rustix::fs::{MemfdFlags, Mode, SealFlags};

use super::helper::Helper;
use super::sys::readable;
use super::typist::{self, Typist};
use super::wire::Report;
use crate::exec::capture::Capture;
use crate::exec::relay::{Relay, Speaker};
use crate::exec::{Conversation, Request, interrupted};
use crate::model::{Ending, Execution, Hindrance, Resource};

/// How soon an interrupt is noticed.
const PATIENCE: Duration = Duration::from_millis(25);
/// Waking us for every small write would cost the program more CPU time than the write.
const NAP: Duration = Duration::from_micros(500);
/// How soon we notice that a program waits for a typed line.
const GLANCE: Duration = Duration::from_micros(500);
const SMALL_READ: usize = 4096;
const READS_BEFORE_NAPS: u64 = 64;

pub fn run(link: &mut Helper, request: &Request) -> Result<Execution> {
    let (input, has_enter) = (request.input(), request.typing.is_some_and(|it| it.last_enter));
    let mut typist = request.typing.and_then(|it| Typist::new(&input, it, link.id()));
    ensure!(
        typist.is_some() || !request.typing.is_some_and(|typing| typing.awaits_every_line),
        "a dialogue needs a terminal to type into, and an input with no Ctrl-D"
    );
    let stdin = match &typist {
        Some(typist) => typist.stdin.try_clone()?,
        // Only a terminal shows whether the Enter went to a pause, so a file gets none.
        None => sealed(&input[..input.len() - usize::from(has_enter)])
            .context("cannot prepare the program's input")?,
    };
    let has_screen = typist.is_some() && request.typing.is_some_and(|typing| typing.has_screen);
    // While we hold the writing end, its closing by the program does not wake us for nothing.
    let (output, stdout) = if has_screen { typist::terminal()? } else { pipe()? };
    let output = Stream::new(output, Capture::stdout(&request.limits));
    let mut sides = [Side::begin(link, request, &stdin, &stdout, output)?];
    follow(&mut sides, typist.as_mut())?;
    let [side] = sides;
    let (mut run, _) = side.finish()?;
    typist.into_iter().for_each(|typist| typist.finish(&mut run));
    Ok(run)
}

/// Also returns how long the interactor waited for a CPU.
pub fn converse(
    [first, second]: [&mut Helper; 2],
    program: &Request,
    interactor: &Request,
    relay: &Relay,
) -> Result<(Conversation, Duration)> {
    // We keep the reading ends, so that neither dies of a broken pipe when the other has ended.
    let (from_program, to_interactor) = open_to_all(relay.pipe(Speaker::Program)?);
    let (from_interactor, to_program) = open_to_all(relay.pipe(Speaker::Interactor)?);
    let unheard = |pipe: &OwnedFd, request: &Request| {
        anyhow::Ok(Stream::new(pipe.try_clone()?, Capture::unheard(&request.limits)))
    };
    let outputs = (unheard(&from_program, program)?, unheard(&from_interactor, interactor)?);
    let mut sides = [
        Side::begin(first, program, &from_interactor, &to_interactor, outputs.0)?,
        Side::begin(second, interactor, &from_program, &to_program, outputs.1)?,
    ];
    drop((to_interactor, to_program));
    follow(&mut sides, None)?;
    let [program, interactor] = sides.map(Side::finish);
    let ((program, its), (interactor, theirs)) = (program?, interactor?);
    let interactor_ended_first = theirs.ended_at < its.ended_at;
    Ok((Conversation { program, interactor, interactor_ended_first }, theirs.starved))
}

/// Input is a file, as after `<`: it can be read late, twice or never.
fn sealed(bytes: &[u8]) -> Result<OwnedFd> {
    let flags = MemfdFlags::CLOEXEC | MemfdFlags::ALLOW_SEALING;
    let mut file = File::from(rustix::fs::memfd_create(c"input", flags)?);
    file.write_all(bytes)?;
    file.rewind()?;
    rustix::fs::fcntl_add_seals(&file, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK)?;
    Ok(file.into())
}

fn pipe() -> std::io::Result<(OwnedFd, OwnedFd)> {
    std::io::pipe().map(open_to_all)
}

/// The program may run as another user, and still open /dev/stdout.
fn open_to_all((reader, writer): (PipeReader, PipeWriter)) -> (OwnedFd, OwnedFd) {
    let ends = (OwnedFd::from(reader), OwnedFd::from(writer));
    let _ = [&ends.0, &ends.1].map(|end| rustix::fs::fchmod(end, Mode::from_raw_mode(0o666)));
    ends
}

struct Stream {
    /// `None` after its end.
    pipe: Option<OwnedFd>,
    capture: Capture,
}

impl Stream {
    fn new(pipe: OwnedFd, capture: Capture) -> Self {
        Self { pipe: Some(pipe), capture }
    }

    fn wanted(&self) -> Option<&OwnedFd> {
        self.pipe.as_ref().filter(|_| !self.capture.overflowed())
    }

    fn read(&mut self, buffer: &mut Vec<u8>) -> Result<usize> {
        buffer.clear();
        if let Some(pipe) = &self.pipe {
            rustix::io::retry_on_intr(|| {
                rustix::io::read(pipe, rustix::buffer::spare_capacity(buffer))
            })?;
        }
        if buffer.is_empty() {
            self.pipe = None;
        }
        self.capture.push(buffer);
        Ok(buffer.len())
    }
}

/// One run in progress.
struct Side<'a> {
    link: &'a mut Helper,
    /// Standard output, then standard error.
    streams: [Stream; 2],
    _stderr: OwnedFd,
    stopped: bool,
    report: Option<Report>,
}

impl<'a> Side<'a> {
    fn begin(
        link: &'a mut Helper,
        request: &Request,
        stdin: &OwnedFd,
        stdout: &OwnedFd,
        output: Stream,
    ) -> Result<Self> {
        let (errors, stderr) = pipe()?;
        link.begin(request, [stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;
        let streams = [output, Stream::new(errors, Capture::stderr(&request.limits))];
        Ok(Self { link, streams, _stderr: stderr, stopped: false, report: None })
    }

    fn overflowed(&self) -> bool {
        self.streams.iter().any(|stream| stream.capture.overflowed())
    }

    fn finish(self) -> Result<(Execution, Report)> {
        let overflowed = self.overflowed();
        let mut report = self.report.context("the run has no report")?;
        let ending = if overflowed { Ending::Exceeded(Resource::Output) } else { report.ending };
        let [stdout, stderr] = self.streams.map(|stream| stream.capture.into_bytes());
        let files = std::mem::take(&mut report.files);
        let (cpu, hindrance) = (report.cpu, report.is_disk_scarce.then_some(Hindrance::Neighbours));
        Ok((
            Execution { ending, stdout, stderr, files, cpu, hindrance, ..Execution::default() },
            report,
        ))
    }
}

/// Reads until every side has reported and its pipes are empty.
fn follow(sides: &mut [Side], mut typist: Option<&mut Typist>) -> Result<()> {
    let mut buffer = Vec::with_capacity(64 << 10);
    let mut small_reads = 0;
    loop {
        ensure!(!interrupted(), "interrupted");
        let running = sides.iter().filter(|side| side.report.is_none()).count();
        let printed = sides[0].streams[0].capture.kept();
        let is_awaited = running > 0 && typist.as_mut().is_some_and(|it| it.is_awaited(printed));
        let patience = match &typist {
            _ if running == 0 || is_awaited => Duration::ZERO,
            Some(_) => GLANCE,
            None => PATIENCE,
        };
        let sources = sides.iter().flat_map(|side| {
            let waiting = side.report.is_none();
            let peer_listens = running > usize::from(waiting);
            let [stdout, stderr] = side.streams.each_ref().map(|it| it.wanted().map(AsFd::as_fd));
            [stdout.filter(|_| !peer_listens), stderr, waiting.then(|| side.link.as_fd())]
        });
        let ready = readable(sources, patience)?;
        // The prompt is read first, so that the line comes after it.
        if let Some(typist) = typist.as_mut().filter(|_| is_awaited && !ready[0]) {
            typist.type_next(printed);
        }
        if running == 0 && !ready.contains(&true) {
            return Ok(());
        }
        let mut most = 0;
        for (side, ready) in sides.iter_mut().zip(ready.chunks(3)) {
            for (stream, _) in side.streams.iter_mut().zip(ready).filter(|(_, ready)| **ready) {
                most = most.max(stream.read(&mut buffer)?);
            }
            if ready[2] {
                side.report = Some(side.link.report()?);
            } else if side.report.is_none() && side.overflowed() && !side.stopped {
                side.stopped = true;
                side.link.stop()?;
            }
        }
        let small = (1..SMALL_READ).contains(&most);
        small_reads += u64::from(small);
        if small && small_reads > READS_BEFORE_NAPS {
            std::thread::sleep(NAP);
        }
    }
}
