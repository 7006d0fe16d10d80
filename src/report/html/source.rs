//! A submission's source, cut to a size that keeps the report quick to open.

use crate::model::{File, Remark};
use crate::report::view::View;
use crate::report::words::printable_lines;
use crate::text::{decode, printable};

#[derive(Default)]
pub struct Listing {
    pub files: Vec<SourceFile>,
    /// Files that are not text, or for which there was no room.
    pub left_out: Vec<String>,
}

pub struct SourceFile {
    pub name: String,
    pub text: String,
    pub is_cut: bool,
    /// A line's number, and what was said of it.
    pub remarks: Vec<(usize, String)>,
}

/// The bytes of source that one submission may add to the report.
pub fn budget(needs_review: bool, class_size: usize) -> usize {
    let for_the_class: usize = if needs_review { 96 << 20 } else { 24 << 20 };
    (for_the_class / class_size.max(1)).clamp(8 << 10, 256 << 10)
}

impl Listing {
    pub fn of(view: &View, mut files: Vec<File>, mut budget: usize) -> Self {
        files.sort_by_cached_key(|file| remarks_on(view, &file.name).is_empty());
        let mut listing = Self::default();
        for file in files {
            let text = if budget == 0 { None } else { Some(decode(&file.bytes)) };
            let Some(text) = text.filter(|text| !text.contains('\0')) else {
                listing.left_out.push(printable(&file.name));
                continue;
            };
            let kept = &text[..text.floor_char_boundary(budget)];
            let is_cut = kept.len() < text.len();
            budget = if is_cut { 0 } else { budget - kept.len() };
            listing.files.push(SourceFile {
                name: printable(&file.name),
                text: printable_lines(kept),
                remarks: remarks_on(view, &file.name),
                is_cut,
            });
        }
        listing
    }
}

fn remarks_on(view: &View, path: &str) -> Vec<(usize, String)> {
    let mut remarks = Vec::new();
    for exercise in &view.exercises {
        let folder = if view.is_assignment { format!("{}/", exercise.name) } else { String::new() };
        let Some(file) = path.strip_prefix(&folder) else { continue };
        let placed = |label: &str, remark: &Remark| {
            let place = remark.place.as_ref().filter(|place| place.file == file)?;
            Some((place.line, format!("{label}: {}", remark.message)))
        };
        for rule in exercise.unmet_rules() {
            remarks.extend(rule.remarks.iter().filter_map(|remark| placed(rule.name, remark)));
        }
        remarks
            .extend(exercise.diagnoses.iter().filter_map(|remark| placed("Likely cause", remark)));
    }
    remarks
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::specimens::wrong;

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
        let listing = Listing::of(&View::for_instructor(&wrong("ben")), files, 28);
        let shown = listing.files.iter().map(|file| (&*file.text, file.is_cut));
        assert_eq!(Vec::from_iter(shown), [("// café\n\tint board;", false), ("éé", true)]);
        assert_eq!(
            listing.files[0].remarks[0],
            (2, "no-globals: `board` is a global variable".into())
        );
        assert_eq!(listing.left_out, ["a.png", "z.txt"]);
    }
}
