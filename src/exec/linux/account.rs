//! Who a run is.
//!
//! An ordinary user's runs are that user. Root's get a user id of their own, for which the
//! kernel's process limit works, and of root's powers only that of passing file permissions: its
//! compilers may lie in a private home folder, and it is the view or Landlock that hides files.

use std::ffi::c_int;
use std::fs;

use anyhow::{Context, Result, ensure};
use rustix::process::{Gid, Uid, getegid, geteuid};
use rustix::thread::{self, CapabilitiesSecureBits, CapabilitySet, CapabilitySets};

use super::sys;

/// Ids that neither login services nor container managers hand out.
const SPARE_IDS: std::ops::Range<u32> = 0x7100_0000..0x7F00_0000;
/// The one spare id of a container that has few.
const NOBODY: u32 = 65534;

#[derive(Clone, Copy)]
pub struct Account {
    user: Uid,
    group: Gid,
    own_id: Option<u32>,
    never_root: bool,
    namespaces: bool,
    user_namespace: bool,
    /// `None` leaves the capabilities as they are.
    kept: Option<CapabilitySet>,
}

impl Account {
    /// With `never_root`, root gives its runs another id even where that blinds the referee.
    pub fn choose(namespaces: bool, never_root: bool) -> Result<Self> {
        let held = thread::capabilities(None).map_or(CapabilitySet::empty(), |sets| sets.effective);
        let needed = CapabilitySet::SETUID
            | CapabilitySet::SETGID
            | CapabilitySet::SETPCAP
            | CapabilitySet::KILL
            | CapabilitySet::FOWNER
            | CapabilitySet::DAC_OVERRIDE
            // The helper must mount folders, and look into the run's processes.
            | match (namespaces, never_root) {
                (true, _) => CapabilitySet::SYS_ADMIN,
                (false, false) => CapabilitySet::SYS_PTRACE,
                (false, true) => CapabilitySet::empty(),
            };
        let (user, group) = (geteuid(), getegid());
        let choose_id =
            || match ["/proc/self/uid_map", "/proc/self/gid_map"].into_iter().all(maps_all) {
                true => Some(fastrand::u32(SPARE_IDS)),
                false => never_root.then_some(NOBODY),
            };
        let own_id = (user.is_root() && held.contains(needed)).then(choose_id).flatten();
        ensure!(
            !(never_root && user.is_root() && own_id.is_none()),
            "the programs would run as root, since casegrade may not change to another user here"
        );
        let user_namespace = namespaces && own_id.is_none();
        let kept = if user.is_root() && !user_namespace {
            held & CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        Ok(Self { user, group, own_id, never_root, namespaces, user_namespace, kept: Some(kept) })
    }

    /// Where nothing hides files, another id protects them only if it cannot pass their permissions.
    pub fn unconfined(self) -> Self {
        match self.never_root {
            true => Self { kept: Some(CapabilitySet::empty()), ..self },
            false => Self { own_id: None, kept: None, ..self },
        }
    }

    pub fn namespace_flags(&self) -> c_int {
        let user = if self.user_namespace { libc::CLONE_NEWUSER } else { 0 };
        if self.namespaces { user | libc::CLONE_NEWNS | libc::CLONE_NEWPID } else { 0 }
    }

    /// Whether the kernel counts the run's processes apart from all others.
    pub fn is_counted_alone(&self) -> bool {
        self.own_id.is_some_and(|id| id != NOBODY)
            || self.user_namespace && sys::kernel_is_at_least(5, 14)
    }

    /// Done once, in the helper.
    pub fn prepare(&self) -> Result<()> {
        if self.user_namespace {
            fs::write("/proc/self/setgroups", "deny")
                .and_then(|()| fs::write("/proc/self/uid_map", inside(self.user.as_raw())))
                .and_then(|()| fs::write("/proc/self/gid_map", inside(self.group.as_raw())))
                .context("cannot map the user into its namespace")?;
        }
        if let (Some(_), Some(kept)) = (self.own_id, self.kept) {
            // Without this, `access` ignores the kept capability, and compilers rely on it.
            thread::set_capabilities_secure_bits(CapabilitiesSecureBits::NO_SETUID_FIXUP)?;
            thread::set_thread_groups(&[])?;
            let held = thread::capabilities(None)?;
            thread::set_capabilities(None, CapabilitySets { inheritable: kept, ..held })?;
            if !kept.is_empty() {
                thread::configure_capability_in_ambient_set(kept, true)?;
            }
        }
        Ok(thread::set_no_new_privs(true)?)
    }

    /// Files that `work` makes belong to the run.
    pub fn owning<T>(&self, work: impl FnOnce() -> T) -> T {
        let Some(id) = self.own_id else { return work() };
        set_file_owner(id, id);
        let result = work();
        set_file_owner(self.user.as_raw(), self.group.as_raw());
        result
    }

    /// Done in the run's first process. Makes only system calls.
    pub fn enter(&self) -> rustix::io::Result<()> {
        if let Some(id) = self.own_id {
            let (user, group) = (Uid::from_raw(id), Gid::from_raw(id));
            thread::set_thread_res_gid(group, group, group)?;
            thread::set_thread_res_uid(user, user, user)?;
        }
        let Some(kept) = self.kept else { return Ok(()) };
        let inheritable = if self.own_id.is_some() { kept } else { CapabilitySet::empty() };
        thread::set_capabilities(
            None,
            CapabilitySets { effective: kept, permitted: kept, inheritable },
        )
    }
}

fn inside(id: u32) -> String {
    format!("1000 {id} 1")
}

fn maps_all(map: &str) -> bool {
    fs::read_to_string(map).is_ok_and(|map| map.split_whitespace().eq(["0", "0", "4294967295"]))
}

fn set_file_owner(user: u32, group: u32) {
    // SAFETY: both take only a number.
    unsafe {
        libc::setfsuid(user);
        libc::setfsgid(group);
    }
}
