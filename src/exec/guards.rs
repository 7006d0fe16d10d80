//! How much isolation to ask for, and how to describe what there is.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The most that the sandbox may use. The lesser tiers stand in for other machines.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Tier {
    #[default]
    Best,
    NoNamespaces,
    /// No namespaces, and at most this Landlock ABI.
    Landlock(u8),
    None,
}

impl FromStr for Tier {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "auto" => Ok(Self::Best),
            "no-namespaces" => Ok(Self::NoNamespaces),
            "none" => Ok(Self::None),
            _ => match name.strip_prefix("landlock-").map(str::parse) {
                Some(Ok(abi @ 1..)) => Ok(Self::Landlock(abi)),
                _ => Err("expected auto, no-namespaces, landlock-N (N from 1) or none".into()),
            },
        }
    }
}

impl std::fmt::Display for Tier {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Best => f.write_str("auto"),
            Self::NoNamespaces => f.write_str("no-namespaces"),
            Self::Landlock(abi) => write!(f, "landlock-{abi}"),
            Self::None => f.write_str("none"),
        }
    }
}

/// One protection, as `doctor` shows it.
#[derive(Clone, Debug, Serialize)]
pub struct Guard {
    pub name: &'static str,
    pub promise: &'static str,
    pub on: bool,
    /// What would switch it on, where it is off.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
}

#[derive(Clone, Copy)]
pub enum Promise {
    Reading,
    Writing,
    Network,
    OtherProcesses,
    Leftovers,
    Limits,
    PrivateView,
    FixedAddresses,
}

impl Promise {
    pub fn guard(self, on: bool, remedy: &str) -> Guard {
        let (name, promise) = match self {
            Self::Reading => ("reading", "cannot read answers, other hand-ins or your files"),
            Self::Writing => ("writing", "cannot change anything outside its own folder"),
            Self::Network => ("network", "cannot use the network"),
            Self::OtherProcesses => ("processes", "cannot signal or inspect other processes"),
            Self::Leftovers => ("leftovers", "leaves no process, even if casegrade is killed"),
            Self::Limits => ("limits", "is ended at its time, memory, disk and other limits"),
            Self::PrivateView => {
                ("private-view", "has its own /tmp and capped disk, and sees no hidden file's name")
            }
            Self::FixedAddresses => ("fixed-addresses", "gets the same memory layout every time"),
        };
        Guard { name, promise, on, remedy: (!on).then(|| remedy.to_owned()) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn tiers_are_read_by_name() {
        assert_eq!("auto".parse(), Ok(Tier::Best));
        assert_eq!("landlock-2".parse(), Ok(Tier::Landlock(2)));
        for wrong in ["", "full", "landlock-", "landlock-0", "landlock-999"] {
            assert!(wrong.parse::<Tier>().is_err(), "{wrong}");
        }
    }
}
