//! One attempt of one student, and how it is unpacked.

use std::path::Path;

use anyhow::Result;

use super::gather::{self, Gathered};
use super::tree::Node;
use super::{Fault, HandIn, Opened, Origin, Wanted, exercises, limits, select, suffix};
use crate::digest::Digest;
use crate::model::{File, Form, Receipt, Submission};
use crate::text::printable;

const NOTHING_GRADED: &str = "files were handed in, and none of them could be graded";

#[derive(Clone, Default)]
pub struct Attempt {
    pub receipt: Receipt,
    pub(super) nodes: Vec<Node>,
    /// The files in which the LMS keeps what the student typed in place of an upload.
    pub(super) typed: Vec<Node>,
    pub(super) origin: Origin,
    /// What was done while the class was read.
    pub(super) repairs: Vec<String>,
    pub(super) guesses: Vec<String>,
}

/// Opens one file, folder or archive as a hand-in.
pub fn open_hand_in(path: &Path, wanted: &Wanted) -> Result<HandIn> {
    Attempt::of(Node::at(path)?, Origin::Uploads).open(wanted)
}

/// The same, for a lone problem.
pub fn open_path(path: &Path, wanted: &Wanted) -> Result<Opened> {
    Ok(open_hand_in(path, wanted)?.exercises.remove(0))
}

impl Attempt {
    /// One file, folder or archive.
    pub(super) fn of(node: Node, origin: Origin) -> Self {
        let origin = if node.is_folder() { Origin::Folder } else { origin };
        Self { nodes: vec![node], origin, ..Self::default() }
    }

    /// `Err` is a failure to read the download, and never the student's.
    pub fn open(&self, wanted: &Wanted) -> Result<HandIn> {
        // No real hand-in is known to cause a panic, so the test of surviving one needs this.
        #[cfg(debug_assertions)]
        assert!(self.nodes.iter().all(|node| node.name != "casegrade-test-panic"));

        let (nodes, form) = match (self.origin, &self.nodes[..]) {
            (Origin::Folder, [folder]) => (folder.children()?, Form::Folder),
            _ => (self.nodes.clone(), Form::Loose),
        };
        let size = |node: &Node| node.blob().map_or(0, |blob| blob.size);
        let digest = listing_digest(nodes.iter().map(|node| (node.name.as_str(), size(node))));
        let is_empty = nodes.iter().all(|node| !node.is_folder() && size(node) == 0);
        let mut hand_in = match self.unpack(nodes, form, wanted) {
            Ok(hand_in) => hand_in,
            Err(Fault::Ours(error)) => return Err(error),
            Err(Fault::Theirs(cause)) => {
                let rejected =
                    || Opened::Rejected { cause: printable(&cause), digest: digest.clone() };
                let exercises =
                    std::iter::repeat_with(rejected).take(wanted.exercises.len().max(1));
                let doubt = (!is_empty && self.typed.is_empty()).then(|| NOTHING_GRADED.to_owned());
                HandIn {
                    exercises: exercises.collect(),
                    guesses: Vec::from_iter(doubt),
                    ..HandIn::default()
                }
            }
        };
        self.add_typed_text(&mut hand_in)?;
        for note in
            hand_in.unplaced.iter_mut().chain(&mut hand_in.guesses).chain(&mut hand_in.repairs)
        {
            *note = printable(&note);
        }
        Ok(hand_in)
    }

    fn unpack(&self, mut nodes: Vec<Node>, form: Form, wanted: &Wanted) -> Result<HandIn, Fault> {
        let (mut repairs, guesses) = (self.repairs.clone(), self.guesses.clone());
        if self.origin != Origin::Labelled {
            repairs.extend(suffix::remove_all(&mut nodes, wanted)?);
        }
        let gathered = gather::gather(nodes, self.origin, wanted)?;
        if !wanted.is_assignment() {
            let start = Submission { form, repairs, guesses, ..Submission::default() };
            let program = self.program(gathered, wanted, start)?;
            return Ok(HandIn { exercises: vec![Opened::Usable(program)], ..HandIn::default() });
        }
        let (portions, mut hand_in) = exercises::share_out(gathered, wanted)?;
        hand_in.repairs.splice(..0, repairs);
        hand_in.guesses.splice(..0, guesses);
        for (portion, wanted) in portions.into_iter().zip(&wanted.exercises) {
            let files = portion.gathered.files.iter();
            let digest = listing_digest(files.map(|file| (file.path.as_str(), file.blob.size)));
            let start = Submission {
                form: form.clone(),
                guesses: portion.guesses,
                ..Submission::default()
            };
            let has_code = portion.gathered.files.iter().any(|file| wanted.is_code(&file.path));
            let program = match portion.lack {
                Some(cause) => Err(Fault::Theirs(cause)),
                None => self.program(portion.gathered, wanted, start),
            };
            if has_code && program.is_err() {
                hand_in.guesses.push(format!("{}: {NOTHING_GRADED}", wanted.name));
            }
            hand_in.exercises.push(match program {
                Ok(program) => Opened::Usable(program),
                Err(Fault::Theirs(cause)) => Opened::Rejected { cause: printable(cause), digest },
                Err(ours) => return Err(ours),
            });
        }
        Ok(hand_in)
    }

    fn program(
        &self,
        gathered: Gathered,
        wanted: &Wanted,
        mut submission: Submission,
    ) -> Result<Submission, Fault> {
        let is_lone_file = self.origin == Origin::Labelled && gathered.archives.is_empty();
        select::select(gathered, wanted, &mut submission)?;
        if is_lone_file {
            submission.misnamed.clear();
        }
        for note in submission.repairs.iter_mut().chain(&mut submission.guesses) {
            *note = printable(&note);
        }
        Ok(submission)
    }

    /// Where a program is lacking, the text or the link may be it, and only a person can tell.
    fn add_typed_text(&self, hand_in: &mut HandIn) -> Result<()> {
        let is_lacking = |opened: &Opened| !matches!(opened, Opened::Usable(_));
        hand_in.unplaced.retain(|path| self.typed.iter().all(|node| node.name != *path));
        if self.typed.is_empty() || !hand_in.exercises.iter().any(is_lacking) {
            return Ok(());
        }
        let mut files = Vec::new();
        for node in &self.typed {
            let text = node.text(limits::ONE_SOURCE).map_err(Fault::into_error)?;
            files.extend(text.map(|text| File { name: node.name.clone(), bytes: text.into() }));
        }
        let digest = Digest::default().add_files(&files).hex();
        for opened in hand_in.exercises.iter_mut().filter(|opened| is_lacking(opened)) {
            *opened = Opened::Typed { digest: digest.clone() };
        }
        hand_in.to_read.extend(files);
        Ok(())
    }
}

/// Of names and sizes alone, since what is unusable may be too large or too damaged to read.
fn listing_digest<'a>(files: impl Iterator<Item = (&'a str, u64)>) -> String {
    let mut digest = Digest::default();
    for (name, size) in files {
        digest.add(name).add(size.to_le_bytes());
    }
    digest.hex()
}
