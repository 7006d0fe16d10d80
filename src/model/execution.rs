//! The facts of one run, before anyone judges them.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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
    /// What the program was given while it ran, where the order was recorded.
    pub entered: Vec<Entered>,
    /// How much it had printed when it read the Enter that follows its input, if it did.
    pub paused_at: Option<usize>,
    /// What its harness reported, if it had one. A test is here as passed only on proof.
    pub report: Vec<super::ReportEntry>,
    /// A run that has one is never cached.
    #[serde(skip)]
    pub hindrance: Option<Hindrance>,
}

/// A piece of input, and how many bytes the program had printed before it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entered {
    pub after: usize,
    pub text: Vec<u8>,
}

/// How input is given a line at a time, as by a person at a terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Typing {
    /// An empty line comes before the end of the input, for a program that pauses.
    pub last_enter: bool,
    /// Standard output is a terminal too, so that C's library holds no line back.
    pub has_screen: bool,
    /// No line is typed ahead, however many there are, so that each has a reply of its own.
    pub awaits_every_line: bool,
}

/// What may have made a run fail, apart from the program.
#[derive(Clone, Debug, PartialEq)]
pub enum Hindrance {
    /// It shared scarce processes or disk space with other runs. Running it alone settles that.
    Neighbours,
    /// With the cause and the remedy.
    Machine(String),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    Exited(i32),
    /// Ended by a signal, or by an exception on Windows.
    Signalled(i32),
    Exceeded(Resource),
}

impl Default for Ending {
    fn default() -> Self {
        Self::Exited(0)
    }
}

impl Ending {
    /// By a hang-up, an interrupt or a kill, which programs seldom send themselves. A shell reports
    /// that of its child as a status.
    pub fn is_killed(self) -> bool {
        matches!(self, Self::Signalled(1 | 2 | 9 | 15) | Self::Exited(137))
    }
}

impl Execution {
    /// Standard output, cut at each piece of typed input.
    pub fn replies(&self) -> impl Iterator<Item = &[u8]> {
        let ends = self.entered.iter().map(|it| it.after).chain([self.stdout.len()]);
        ends.scan(0, |start, end| {
            let end = end.clamp(*start, self.stdout.len());
            Some(&self.stdout[std::mem::replace(start, end)..end])
        })
    }

    /// Whether standard output holds these words.
    pub fn prints(&self, words: &str) -> bool {
        memchr::memmem::find(&self.stdout, words.as_bytes()).is_some()
    }

    /// Whether standard error holds these words.
    pub fn complains(&self, words: &str) -> bool {
        memchr::memmem::find(&self.stderr, words.as_bytes()).is_some()
    }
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
