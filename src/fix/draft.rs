//! A student's files after some edits.

use std::rc::Rc;

use crate::build::Recipe;
use crate::edits::{Edit, Revision};
use crate::model::{Cause, FixedLine};
use crate::{file_kinds, text};

/// Each is parsed again after every edit.
const MOST_FILES: usize = 12;

/// An edit of one of a draft's files.
#[derive(Clone)]
pub struct Candidate {
    pub file: usize,
    pub edit: Edit,
}

#[derive(Clone)]
pub struct Draft {
    first: Rc<[Revision]>,
    pub files: Vec<Revision>,
    /// One for each edit that was made.
    pub causes: Vec<Cause>,
}

impl Draft {
    pub fn of(recipe: &Recipe) -> Self {
        let mut own = recipe.own_files();
        let is_python = recipe.language.is_some_and(|it| it.extensions.iter().any(|it| it == "py"));
        own.retain(|it| {
            if is_python { it.extension() == "py" } else { file_kinds::is_c_or_cpp(&it.name) }
        });
        own.sort_by_key(|it| Some(&it.name) != recipe.main.as_ref());
        let files = Vec::from_iter(own.into_iter().take(MOST_FILES).map(Revision::of));
        Self { first: files.clone().into(), files, causes: Vec::new() }
    }

    pub fn edited(&self, Candidate { file, edit }: &Candidate) -> Self {
        let (mut draft, old) = (self.clone(), &self.files[*file]);
        draft.files[*file] = old.edited(edit);
        let lines = old.changed_lines(&draft.files[*file]);
        draft.causes.push(Cause { slip: edit.slip, file: old.file.name.clone(), lines });
        draft
    }

    /// Without this edit, and any other that it shares a line with.
    pub fn without(&self, cause: usize) -> Option<Self> {
        let mut draft = self.clone();
        let Cause { file, mut lines, .. } = self.causes.get(cause)?.clone();
        while let Some(next) = draft
            .causes
            .iter()
            .position(|it| it.file == file && it.lines.iter().any(|it| lines.contains(it)))
        {
            lines.extend(draft.causes.remove(next).lines);
        }
        let index = self.files.iter().position(|it| it.file.name == file)?;
        draft.files[index] = self.files[index].with_lines_of(&self.first[index], &lines);
        Some(draft)
    }

    pub fn recipe<'a>(&self, first: &Recipe<'a>) -> Recipe<'a> {
        let mut recipe = first.clone();
        for file in &mut recipe.files {
            if let Some(revision) = self.files.iter().find(|it| it.file.name == file.name) {
                file.bytes.clone_from(&revision.file.bytes);
            }
        }
        recipe
    }

    pub fn fixed_lines(&self) -> Vec<FixedLine> {
        let mut found = Vec::new();
        for (first, last) in self.first.iter().zip(&self.files) {
            let pairs = (1..).zip(first.lines().zip(last.lines()));
            for (line, (from, to)) in pairs.filter(|(_, (from, to))| from != to) {
                let is_shared =
                    |(one, other): &(&u8, &u8)| one == other && one.is_ascii_whitespace();
                // The lines of `to` must keep their depths against each other.
                let is_one_line = !to.contains(&b'\n');
                let indent =
                    from.iter().zip(to).take_while(is_shared).filter(|_| is_one_line).count();
                let [from, to] = [from, to].map(|it| text::decode(it[indent..].trim_ascii_end()));
                found.push(FixedLine { file: first.file.name.clone(), line, from, to });
            }
        }
        found.retain(|it| it.from != it.to);
        found
    }
}
