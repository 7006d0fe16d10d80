//! A submission's source with the notes on its lines, cut to a size that is quick to open.

use askama::Template;

use super::line_notes::LineNote;
use super::{highlight, words};
use crate::model::File;
use crate::text::{decode, printable, with_plain_line_ends};

/// The most bytes of source on a page that shows one submission.
pub const FOR_ONE_PAGE: usize = 512 << 10;

#[derive(Default, Template)]
#[template(path = "pages/listing.html")]
pub struct Listing {
    files: Vec<SourceFile>,
    /// Files that are not text, or for which there was no room.
    left_out: Vec<String>,
    /// The notes on lines that are not shown.
    unplaced: Vec<LineNote>,
}

struct SourceFile {
    name: String,
    text: String,
    is_cut: bool,
    notes: Vec<LineNote>,
}

impl Listing {
    /// `budget` is in bytes. Where it is too small, files with notes come first.
    pub fn of(mut files: Vec<File>, notes: Vec<LineNote>, mut budget: usize) -> Self {
        if files.iter().map(|file| file.bytes.len()).sum::<usize>() > budget {
            files.sort_by_cached_key(|it| {
                notes.iter().all(|note| note.place.file != printable(&it.name))
            });
        }
        let mut listing = Self { unplaced: notes, ..Self::default() };
        for file in files {
            let name = printable(&file.name);
            let text = (budget > 0).then(|| decode(&with_plain_line_ends(file.bytes)));
            let Some(text) = text.filter(|text| !text.contains('\0')) else {
                listing.left_out.push(name);
                continue;
            };
            let kept = &text[..text.floor_char_boundary(budget)];
            let is_cut = kept.len() < text.len();
            budget = if is_cut { 0 } else { budget - kept.len() };
            let text = words::printable_lines(kept);
            let lines = 1..=text.split('\n').count();
            let is_here =
                |it: &mut LineNote| it.place.file == name && lines.contains(&it.place.line);
            let notes = listing.unplaced.extract_if(.., is_here).collect();
            listing.files.push(SourceFile { name, text, is_cut, notes });
        }
        listing
    }
}

impl SourceFile {
    /// Each line as HTML, with its notes.
    fn lines(&self) -> impl Iterator<Item = (String, Vec<&LineNote>)> {
        let notes = |number| self.notes.iter().filter(move |note| note.place.line == number);
        let lines = highlight::lines(&self.name, &self.text).into_iter().zip(1..);
        lines.map(move |(line, number)| (line, notes(number).collect()))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::line_notes;
    use crate::report::specimens::wrong;
    use crate::report::view::View;

    fn file(name: &str, bytes: &[u8]) -> File {
        File { name: name.to_owned(), bytes: bytes.to_vec() }
    }

    #[test]
    fn the_file_in_question_comes_first_and_what_is_left_out_is_named() {
        let files = vec![
            file("a.png", b"\x89PNG\0"),
            file("data.txt", "ééééé".as_bytes()),
            file("main.cpp", b"// caf\xe9\r\n\tint board;\r\n"),
            file("z.txt", b"z"),
        ];
        let notes = line_notes::of_findings(&View::for_instructor(&wrong("ben")));
        let listing = Listing::of(files, notes, 26);
        let shown = listing.files.iter().map(|file| (&*file.text, file.is_cut));
        assert_eq!(Vec::from_iter(shown), [("// café\n\tint board;", false), ("éé", true)]);
        let note = &listing.files[0].notes[0];
        assert_eq!((note.place.line, &*note.text), (2, "`board` is a global variable"));
        assert_eq!(listing.left_out, ["a.png", "z.txt"]);
    }
}
