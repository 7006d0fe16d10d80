//! Every system but Linux. Limits hold, but nothing hides files or closes the network.

#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod group;
mod run;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, anyhow};

use super::guards::Promise;
use super::relay::{Relay, Speaker};
use super::{Conversation, Guard, Request, Tier};
use crate::model::{Execution, Isolation};
use run::Run;

/// These systems need no helper.
pub fn serve_if_helper() {}

pub fn forbids_programs(_folder: &Path) -> bool {
    false
}

pub struct Backend {
    scratch: PathBuf,
}

impl Backend {
    pub fn new(
        _tier: Tier,
        _hidden: &[PathBuf],
        scratch: &Path,
        _never_root: bool,
    ) -> Result<Self> {
        Ok(Self { scratch: scratch.to_owned() })
    }

    pub fn level(&self) -> Isolation {
        Isolation::None
    }

    pub fn guards(&self) -> Vec<Guard> {
        let remedy = "grade on Linux: WSL 2, a virtual machine or a container will do";
        [
            (Promise::Reading, false),
            (Promise::Writing, false),
            (Promise::Network, false),
            (Promise::OtherProcesses, false),
            (Promise::Leftovers, group::HOLDS_EVERY_PROCESS),
            (Promise::Limits, true),
            (Promise::PrivateView, false),
            (Promise::FixedAddresses, false),
        ]
        .map(|(promise, on)| promise.guard(on, remedy))
        .into()
    }

    pub fn mechanisms(&self) -> String {
        format!("limits only, by {}", group::MECHANISM)
    }

    pub fn run(&self, request: &Request) -> Result<Execution> {
        let run = Run::prepare(&self.scratch, request)?;
        let input = run.file("stdin");
        let stdin = fs::write(&input, request.input()).and_then(|()| File::open(&input));
        Ok(run.execute(stdin.context("cannot prepare the program's input")?.into(), None)?.0)
    }

    pub fn converse(
        &self,
        program: &Request,
        interactor: &Request,
        relay: &Relay,
    ) -> Result<Conversation> {
        // We keep the reading ends, so that neither meets a broken pipe when the other has ended.
        let (from_program, to_interactor) = relay.pipe(Speaker::Program)?;
        let (from_interactor, to_program) = relay.pipe(Speaker::Interactor)?;
        let side = |request, stdin: &io::PipeReader, stdout: io::PipeWriter| {
            let stdin = Stdio::from(stdin.try_clone()?);
            Run::prepare(&self.scratch, request)?.execute(stdin, Some(stdout.into()))
        };
        let (program, interactor) = std::thread::scope(|scope| {
            let other = scope.spawn(|| side(interactor, &from_program, to_program));
            (side(program, &from_interactor, to_interactor), other.join())
        });
        let (interactor, its_end) = interactor.map_err(|_| anyhow!("lost the interactor"))??;
        let (program, programs_end) = program?;
        Ok(Conversation { program, interactor, interactor_ended_first: its_end < programs_end })
    }
}

/// Gives the owner every permission on a file or folder, never through a link.
pub fn unlock(path: &Path) -> io::Result<()> {
    let found = path.symlink_metadata()?;
    if found.is_symlink() {
        return Ok(());
    }
    let mut permissions = found.permissions();
    #[cfg(unix)]
    std::os::unix::fs::PermissionsExt::set_mode(&mut permissions, 0o700);
    #[cfg(windows)]
    #[expect(clippy::permissions_set_readonly_false, reason = "harmless on Windows")]
    permissions.set_readonly(false);
    fs::set_permissions(path, permissions)
}
