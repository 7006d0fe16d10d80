//! The facts of one run, before anyone judges them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Execution {
    pub ending: Ending,
    #[serde(with = "serde_bytes")]
    pub stdout: Vec<u8>,
    /// The start and the end of standard error, where there was too much to keep.
    #[serde(with = "serde_bytes")]
    pub stderr: Vec<u8>,
    /// Those of the files asked for that the run left in its folder.
    pub files: BTreeMap<String, Vec<u8>>,
    /// User and system time of the whole process tree.
    pub cpu: Duration,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// Ended by a signal, or by an exception on Windows.
    Signalled(i32),
    Exceeded(Resource),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Resource {
    Cpu,
    Wall,
    Memory,
    Output,
    Disk,
    Processes,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Isolation {
    #[default]
    None,
    Partial,
    Full,
}

impl Isolation {
    pub fn name(self) -> &'static str {
        match self {
            Self::None => "none",
            Self::Partial => "partial",
            Self::Full => "full",
        }
    }
}
