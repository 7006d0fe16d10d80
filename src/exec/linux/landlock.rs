//! Landlock: a list of what a run may open, which any user can impose on itself.

use std::os::fd::{AsRawFd, OwnedFd};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use landlock::{
    ABI, Access as _, AccessFs, BitFlags, PathBeneath, Ruleset, RulesetAttr, RulesetCreatedAttr,
    Scope,
};
use rustix::fs::{FileType, Mode, OFlags};

use super::access::{self, Access, Rule};
use super::sys;
use super::view::DEVICES;

/// Later versions add nothing that seccomp does not close already.
const NEWEST_USED: u8 = 6;

/// The parts of /proc that describe the machine and no process.
const MACHINE_FACTS: &[&str] = &[
    "/proc/cpuinfo",
    "/proc/meminfo",
    "/proc/stat",
    "/proc/loadavg",
    "/proc/uptime",
    "/proc/filesystems",
    "/proc/sys/vm",
];

/// The ABI to use, or 0 for none.
pub fn usable_abi() -> u8 {
    // SAFETY: with this flag the call reads nothing and returns the version.
    let version = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) };
    version.clamp(0, NEWEST_USED.into()) as u8
}

pub struct Rules {
    abi: ABI,
    grants: Vec<(PathBuf, BitFlags<AccessFs>)>,
}

impl Rules {
    /// For a view, which holds nothing but what may be read.
    pub fn for_view(abi: u8, root: &Path, writable: &[PathBuf]) -> Self {
        let mut rules = Self::new(abi, writable);
        rules.read(root);
        rules
    }

    pub fn for_host(abi: u8, access: &Access, writable: &[PathBuf]) -> Self {
        let mut rules = Self::new(abi, writable);
        MACHINE_FACTS.iter().for_each(|path| rules.read(Path::new(path)));
        let holes: Vec<_> = access.holes().collect();
        for (path, _) in access.borders().filter(|(_, rule)| *rule != Rule::Hidden) {
            rules.read_around(path, &holes, access);
        }
        rules
    }

    fn new(abi: u8, writable: &[PathBuf]) -> Self {
        let abi = ABI::from(i32::from(abi));
        let everything = AccessFs::from_all(abi) & !(AccessFs::MakeChar | AccessFs::MakeBlock);
        let folders = writable.iter().map(|folder| (folder.clone(), everything));
        let devices = DEVICES.iter().map(|device| (device.into(), everything));
        Self { abi, grants: folders.chain(devices).collect() }
    }

    fn read(&mut self, path: &Path) {
        self.grants.push((path.to_owned(), AccessFs::from_read(self.abi)));
    }

    /// Landlock cannot take away, so a folder with a hole is granted entry by entry.
    fn read_around(&mut self, path: &Path, holes: &[&Path], access: &Access) {
        let inside: Vec<_> = holes.iter().copied().filter(|hole| hole.starts_with(path)).collect();
        if inside.is_empty() {
            return self.read(path);
        }
        if inside.contains(&path) {
            return;
        }
        // Python lists a folder to import from it. That also shows the names of the hidden folders in it.
        if access.rule_at(path) == Rule::Granted || inside.iter().all(|hole| hole.is_file()) {
            self.grants.push((path.to_owned(), AccessFs::ReadDir.into()));
        }
        access::entries(path).for_each(|entry| self.read_around(&entry, &inside, access));
    }

    pub fn compile(&self) -> Result<OwnedFd> {
        let mut ruleset = Ruleset::default().handle_access(AccessFs::from_all(self.abi))?;
        if self.abi >= ABI::V6 {
            ruleset = ruleset.scope(Scope::from_all(self.abi))?;
        }
        let mut ruleset = ruleset.create()?;
        for (path, rights) in &self.grants {
            let Ok(handle) = sys::handle(path, OFlags::NOFOLLOW) else { continue };
            let rights = match FileType::from_raw_mode(rustix::fs::fstat(&handle)?.st_mode) {
                FileType::Directory => *rights,
                FileType::Symlink => continue,
                _ => *rights & AccessFs::from_file(self.abi),
            };
            ruleset = ruleset.add_rule(PathBeneath::new(handle, rights))?;
        }
        Option::from(ruleset).context("Landlock gave no ruleset")
    }
}

/// Adds the calling process's own folder in /proc, which sanitizers read. Makes only system calls.
pub fn allow_own_process(ruleset: &OwnedFd) -> std::io::Result<()> {
    #[repr(C, packed)]
    struct Beneath(u64, i32);
    let folder = rustix::fs::open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
    let rule = Beneath((AccessFs::ReadFile | AccessFs::ReadDir).bits(), folder.as_raw_fd());
    // SAFETY: `rule` has the layout of `landlock_path_beneath_attr`, which is rule type 1.
    sys::checked(unsafe {
        libc::syscall(libc::SYS_landlock_add_rule, ruleset.as_raw_fd(), 1, &raw const rule, 0)
    })
    .map(drop)
}

/// Makes only system calls.
pub fn enter(ruleset: &OwnedFd) -> std::io::Result<()> {
    // SAFETY: takes only numbers.
    sys::checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })
        .map(drop)
}
