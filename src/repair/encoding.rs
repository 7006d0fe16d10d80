//! Text as Windows editors save it: with a byte-order mark, in UTF-16 or Windows-1252, with CRLF.

use super::Draft;
use crate::file_kinds::{self, is_c_or_cpp};
use crate::text;

pub fn to_plain_utf8(draft: &mut Draft) {
    for index in 0..draft.submission.files.len() {
        let file = &draft.submission.files[index];
        let (name, is_code) = (file.name.clone(), draft.is_code(&file.name));
        let extension = file_kinds::extension(&name);
        let minds_line_ends = !is_c_or_cpp(&name) && !text::is_among("py java js rs", &extension);
        let mut bytes = file.bytes.clone();
        let mut changes = Vec::new();
        // These two read the mark of UTF-8, and Python reads any encoding that a source declares.
        let is_understood = (is_c_or_cpp(&name) || extension == "py")
            && str::from_utf8(&bytes).is_ok()
            || (extension == "py"
                && memchr::memmem::find(&bytes[..bytes.len().min(200)], b"coding").is_some());
        if is_code && !is_understood && text::decode(&bytes).as_bytes() != bytes {
            bytes = text::decode(&bytes).into_bytes();
            changes.push("saved as plain UTF-8");
        }
        if minds_line_ends && bytes.contains(&b'\r') && (is_code || draft.mentions(&name)) {
            let plain = text::with_plain_line_ends(bytes.clone());
            changes.extend((plain != bytes).then_some("given Unix line ends"));
            bytes = plain;
        }
        if !changes.is_empty() && !draft.recipe.is_supplied(file) {
            draft.submission.files[index].bytes = bytes;
            draft.note(format!("{name}: {}", changes.join(" and ")));
        }
    }
}
