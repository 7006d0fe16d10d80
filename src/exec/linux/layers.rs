//! What a helper managed to set up, and which promises that keeps.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::exec::guards::{Guard, Promise, Tier};
use crate::model::Isolation;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Layers {
    pub namespaces: bool,
    /// Why the system gave none.
    pub refusal: Option<String>,
    /// The ABI in use, or 0.
    pub landlock: u8,
    pub seccomp: bool,
    /// Whether seccomp can put a call before the helper.
    pub referee: bool,
    pub fixed_addresses: bool,
}

impl Layers {
    pub fn confine_files(&self) -> bool {
        self.namespaces || self.landlock > 0
    }

    pub fn confine_signals(&self) -> bool {
        self.namespaces || self.landlock >= 6
    }

    /// Namespaces give every run the same paths, and Landlock keeps its signals from its parent.
    pub fn can_shield_interpreters(&self) -> bool {
        self.namespaces && self.landlock >= 6
    }

    pub fn level(&self) -> Isolation {
        match (self.confine_files(), self.namespaces && self.seccomp) {
            (_, true) => Isolation::Full,
            (true, false) => Isolation::Partial,
            (false, false) => Isolation::None,
        }
    }

    pub fn guards(&self, tier: Tier) -> Vec<Guard> {
        let forced = "leave out --isolation, and unset CASEGRADE_ISOLATION";
        let namespaces = match &self.refusal {
            Some(refusal) => format!(
                "allow user namespaces ({refusal}). Ubuntu: sysctl \
                 kernel.apparmor_restrict_unprivileged_userns=0. Docker: --security-opt with each \
                 of seccomp=unconfined, apparmor=unconfined and systempaths=unconfined"
            ),
            None => forced.to_owned(),
        };
        let remedy = if tier == Tier::None {
            forced
        } else if !self.confine_files() {
            "use Linux 5.13 or later with landlock in its lsm= list, or allow user namespaces"
        } else if !self.seccomp {
            "use an x86-64 or 64-bit Arm kernel with seccomp filters"
        } else {
            "allow user namespaces, or run where no other program supervises seccomp"
        };
        let metadata = self.seccomp && (self.namespaces || self.referee);
        let signals = self.seccomp && (self.confine_signals() || self.referee);
        vec![
            Promise::Reading.guard(self.confine_files(), remedy),
            Promise::Writing.guard(metadata, remedy),
            Promise::Network.guard(self.seccomp, remedy),
            Promise::OtherProcesses.guard(signals, remedy),
            Promise::Leftovers.guard(true, remedy),
            Promise::Limits.guard(true, remedy),
            Promise::PrivateView.guard(self.namespaces, &namespaces),
            Promise::FixedAddresses.guard(
                self.fixed_addresses,
                "allow the personality system call. Docker: --security-opt seccomp=unconfined",
            ),
        ]
    }
}

impl fmt::Display for Layers {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let landlock = format!("Landlock ABI {}", self.landlock);
        let layers = [
            (self.namespaces, "namespaces"),
            (self.landlock > 0, &landlock),
            (self.seccomp, if self.referee { "seccomp" } else { "seccomp without notification" }),
            (!self.confine_files(), "limits only"),
            (!self.fixed_addresses, "random addresses"),
        ];
        let on: Vec<_> = layers.into_iter().filter_map(|(on, name)| on.then_some(name)).collect();
        f.write_str(&on.join(", "))
    }
}
