//! Keeps what a program prints in bounded memory.

use crate::model::{Limits, MIB};

/// How much is kept of the start of standard error, and again of its end.
const ERROR_PART: usize = 32 << 10;
/// Debugging text is harmless, so only a flood of it ends a run.
const ERROR_FLOOD: u64 = 64 * MIB;

pub struct Capture {
    start: Vec<u8>,
    start_room: usize,
    end: Vec<u8>,
    end_room: usize,
    total: u64,
    limit: u64,
}

impl Capture {
    pub fn stdout(limits: &Limits) -> Self {
        Self::new(usize::try_from(limits.output).unwrap_or(usize::MAX), 0, limits.output)
    }

    pub fn stderr(limits: &Limits) -> Self {
        Self::new(ERROR_PART, ERROR_PART, limits.output.max(ERROR_FLOOD))
    }

    /// Counts standard output that nobody listens to any more.
    #[cfg(target_os = "linux")]
    pub fn unheard(limits: &Limits) -> Self {
        Self::new(0, 0, limits.output)
    }

    fn new(start_room: usize, end_room: usize, limit: u64) -> Self {
        Self { start: Vec::new(), start_room, end: Vec::new(), end_room, total: 0, limit }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total += bytes.len() as u64;
        let (first, rest) = bytes.split_at(bytes.len().min(self.start_room - self.start.len()));
        self.start.extend_from_slice(first);
        self.end.extend_from_slice(rest);
        if self.end.len() > 2 * self.end_room {
            self.trim_end();
        }
    }

    pub fn overflowed(&self) -> bool {
        self.total > self.limit()
    }

    #[cfg(target_os = "linux")]
    pub fn kept(&self) -> usize {
        self.start.len()
    }

    pub fn limit(&self) -> u64 {
        self.limit
    }

    pub fn into_bytes(mut self) -> Vec<u8> {
        self.trim_end();
        let left_out = self.total - (self.start.len() + self.end.len()) as u64;
        if left_out > 0 && self.end_room > 0 {
            self.start.extend(format!("\n[{left_out} bytes left out]\n").bytes());
        }
        self.start.append(&mut self.end);
        self.start
    }

    fn trim_end(&mut self) {
        self.end.drain(..self.end.len().saturating_sub(self.end_room));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_may_reach_its_limit_but_not_pass_it() {
        let mut capture = Capture::stdout(&Limits { output: 4, ..Limits::default() });
        capture.push(b"abcd");
        assert!(!capture.overflowed());
        capture.push(b"e");
        assert!(capture.overflowed());
        assert_eq!(capture.into_bytes(), b"abcd");
    }

    #[test]
    fn long_errors_keep_their_start_and_end_however_they_arrive() {
        for piece in 1..=12 {
            let mut capture = Capture::new(3, 2, 100);
            b"abcdefghijkl".chunks(piece).for_each(|bytes| capture.push(bytes));
            assert_eq!(capture.into_bytes(), b"abc\n[7 bytes left out]\nkl");
        }
    }
}
