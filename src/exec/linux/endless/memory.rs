//! The part of a stopped thread's memory that nothing but the thread itself can change.

use std::fs::File;
use std::ops::Range;
use std::os::unix::fs::FileExt;

use super::tracee::Tracee;
use super::{hex, read};

pub struct Memory {
    file: File,
    private: Vec<Range<u64>>,
    /// Code that the program cannot rewrite.
    code: Vec<Range<u64>>,
    rseq: Range<u64>,
}

impl Memory {
    pub fn of(tracee: &Tracee) -> Option<Self> {
        let (mut private, mut code) = (Vec::new(), Vec::new());
        for line in read(tracee.pid, "maps")?.lines() {
            let mut fields = line.split_whitespace();
            let ((start, end), mode) = (fields.next()?.split_once('-')?, fields.next()?);
            let range = hex(start)?..hex(end)?;
            // The kernel's own pages, such as [vvar], hold its clocks.
            let is_kernels =
                |name: &str| name.starts_with('[') && !["[heap]", "[stack]"].contains(&name);
            if mode.ends_with('s') && mode.contains('w') {
                return None;
            } else if mode.ends_with('p') && !fields.nth(3).is_some_and(is_kernels) {
                code.extend((mode == "r-xp").then(|| range.clone()));
                private.push(range);
            }
        }
        let file = File::open(format!("/proc/{}/mem", tracee.pid)).ok()?;
        Some(Self { file, private, code, rseq: tracee.rseq_area()? })
    }

    pub fn is_private(&self, bytes: &Range<u64>) -> bool {
        self.private.iter().any(|it| it.start <= bytes.start && bytes.end <= it.end)
            && (bytes.end <= self.rseq.start || self.rseq.end <= bytes.start)
    }

    /// As many bytes as an instruction can have.
    pub fn code_at(&self, address: u64) -> Option<Vec<u8>> {
        let end = self.code.iter().find(|it| it.contains(&address))?.end;
        self.read(&(address..end.min(address + 15)))
    }

    pub fn read(&self, bytes: &Range<u64>) -> Option<Vec<u8>> {
        let mut values = vec![0; (bytes.end - bytes.start) as usize];
        self.file.read_exact_at(&mut values, bytes.start).ok().map(|()| values)
    }
}
