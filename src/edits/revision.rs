//! A file after some edits, which still knows the lines that it had at first.

use std::ops::Range;

use super::{Edit, Splice};
use crate::model::File;
use crate::text;

#[derive(Clone)]
pub struct Revision {
    pub file: File,
    /// Where each of the first version's lines now starts.
    starts: Vec<usize>,
}

impl Revision {
    pub fn of(file: &File) -> Self {
        let bytes = text::with_plain_line_ends(file.bytes.clone());
        let starts = [0].into_iter().chain(after_line_ends(&bytes)).collect();
        Self { file: File { name: file.name.clone(), bytes }, starts }
    }

    pub fn edited(&self, edit: &Edit) -> Self {
        let mut edited = self.clone();
        edit.splices.iter().rev().for_each(|splice| edited.splice(splice));
        edited
    }

    /// Each of the first version's lines, as it is now.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        let ends = self.starts[1..].iter().map(|start| start - 1).chain([self.file.bytes.len()]);
        self.starts.iter().zip(ends).map(|(&start, end)| &self.file.bytes[start..end])
    }

    /// The lines that differ in `other`, counted from 1.
    pub fn changed_lines(&self, other: &Self) -> Vec<usize> {
        let pairs = (1..).zip(self.lines().zip(other.lines()));
        pairs.filter(|(_, (own, other))| own != other).map(|(line, _)| line).collect()
    }

    /// With these lines as `other` has them.
    pub fn with_lines_of(&self, other: &Self, lines: &[usize]) -> Self {
        let (mut bytes, mut starts) = (Vec::new(), Vec::new());
        for (line, (own, other)) in (1..).zip(self.lines().zip(other.lines())) {
            bytes.extend((line > 1).then_some(b'\n'));
            starts.push(bytes.len());
            bytes.extend(if lines.contains(&line) { other } else { own });
        }
        Self { file: File { name: self.file.name.clone(), bytes }, starts }
    }

    /// No line is lost, so that those below keep their numbers.
    fn splice(&mut self, Splice { bytes: Range { start, end }, text }: &Splice) {
        let [first, after] = [start, end].map(|at| self.starts.partition_point(|it| it <= at));
        let mut text = text.clone().into_bytes();
        let lost = (after - first).saturating_sub(after_line_ends(&text).count());
        text.extend(std::iter::repeat_n(b'\n', lost));
        for (line, at) in self.starts[first..after].iter_mut().zip(after_line_ends(&text)) {
            *line = start + at;
        }
        self.starts[after..].iter_mut().for_each(|it| *it = *it + text.len() - (end - start));
        self.file.bytes.splice(*start..*end, text);
    }
}

fn after_line_ends(bytes: &[u8]) -> impl Iterator<Item = usize> {
    memchr::memchr_iter(b'\n', bytes).map(|at| at + 1)
}
