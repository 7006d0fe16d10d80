//! Something that can be run.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default)]
pub struct Program {
    pub command: Vec<String>,
    /// Added to the fixed environment.
    pub env: Vec<(String, String)>,
    /// Put in the working folder of every run.
    pub files: Vec<Placed>,
    /// What the program needs from outside that folder, such as its interpreter.
    pub readable: Vec<PathBuf>,
    /// A hash of all that decides how it behaves; `None` where that cannot be known.
    pub key: Option<String>,
    /// The compiler or interpreter, with its version.
    pub toolchain: Option<String>,
    /// Set for a program that works only when its input is typed.
    pub typing: Option<super::Typing>,
    pub quick_start: Option<Box<QuickStart>>,
    /// Where the problem has calls or a suite, and the program was built from source.
    pub sources: Option<Arc<super::Sources>>,
}

/// A way to start a program that only saves time.
#[derive(Clone, Debug)]
pub enum QuickStart {
    Fork(ForkPoint),
    Other(OtherCommand),
}

/// A command that does the same as the program's own, while it stays well within the limits.
#[derive(Clone, Debug)]
pub struct OtherCommand {
    /// How many words of the command it replaces.
    pub words: usize,
    pub command: Vec<String>,
    pub readable: PathBuf,
    /// A run that says one of these is made again plainly.
    pub doubtful: &'static [&'static str],
    /// Set after such a run, so that a slow program does not pay twice on each case.
    pub is_given_up: Arc<AtomicBool>,
}

/// What each run of a Python program does first. An interpreter can do it once for many.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct ForkPoint {
    /// How many words of the command lead up to the script's arguments.
    pub words: usize,
    pub imports: BTreeSet<String>,
    /// The names of files of casegrade's own that are imported too, and do nothing as they load.
    pub own_modules: Vec<String>,
}

/// One entry of a working folder.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Placed {
    /// Relative, with `/` between folders.
    pub name: String,
    pub content: Content,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Content {
    /// A file that the run may change.
    Bytes(#[serde(with = "serde_bytes")] Vec<u8>),
    /// The same, with permission to execute.
    Script(#[serde(with = "serde_bytes")] Vec<u8>),
    /// A read-only view of a file that lies under a readable path.
    Link(PathBuf),
}

impl Placed {
    /// `None` for a link.
    pub fn as_file(&self) -> Option<super::File> {
        let (Content::Bytes(bytes) | Content::Script(bytes)) = &self.content else { return None };
        Some(super::File { name: self.name.clone(), bytes: bytes.clone() })
    }
}

impl From<&super::File> for Placed {
    fn from(file: &super::File) -> Self {
        let bytes = file.bytes.clone();
        let content =
            if bytes.starts_with(b"#!") { Content::Script(bytes) } else { Content::Bytes(bytes) };
        Self { name: file.name.clone(), content }
    }
}
