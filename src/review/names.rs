//! Keeps a student's name from a marker who has asked not to see it.

use std::collections::HashSet;

use crate::digest::Digest;
use crate::model::Evidence;

const MASK: &str = "▒▒▒";
/// A shorter word in lower case, or a shorter number, is more likely a piece of the program.
const SHORTEST_PLAIN_WORD: usize = 5;
const MOST_JOINED: usize = 4;

pub fn id(submission: &str) -> String {
    Digest::default().add(submission).hex()[..12].to_owned()
}

pub fn alias(id: &str) -> String {
    format!("Student {}", id[..5].to_uppercase())
}

/// The words of some students' names, ids and logins, in lower case.
#[derive(Default)]
pub struct Mask(HashSet<String>);

impl Mask {
    pub fn add(&mut self, Evidence { submission, student, .. }: &Evidence) {
        let student = student.clone().unwrap_or_default();
        let login = student.email.as_deref().and_then(|email| email.split('@').next());
        let ids = student.id.iter().chain(&student.other_ids).chain(&student.name);
        for name in ids.map(String::as_str).chain(login).chain([submission.as_str()]) {
            let words = name.split(|it: char| !it.is_alphanumeric());
            self.0.extend(words.filter(|word| word.chars().count() > 1).map(str::to_lowercase));
        }
    }

    /// Our HTML has no `<` or `>` but those of its tags, which are left as they are.
    pub fn html(&self, html: String) -> String {
        if self.0.is_empty() {
            return html;
        }
        let piece = |piece: &str| match piece.split_once('<') {
            Some((text, tag)) => format!("{}<{tag}", self.text(text)),
            None => self.text(piece),
        };
        html.split_inclusive('>').map(piece).collect()
    }

    pub fn text(&self, text: &str) -> String {
        let pieces = text.split_inclusive(|it: char| !it.is_alphanumeric());
        let pieces = Vec::from_iter(pieces.map(|piece| {
            let word = piece.trim_end_matches(|it: char| !it.is_alphanumeric());
            (word, &piece[word.len()..], self.is_made_of_names(&word.to_lowercase(), MOST_JOINED))
        }));
        let mut masked = String::with_capacity(text.len());
        for (index, &(word, after, is_of_names)) in pieces.iter().enumerate() {
            let starts_pair = |at: usize| matches!(pieces.get(at..at + 2), Some([(one, " ", true), (other, _, true)]) if one != other);
            let may_be_name = || {
                word.starts_with(char::is_uppercase)
                    || word.chars().count() >= SHORTEST_PLAIN_WORD
                    || (word.starts_with(char::is_alphabetic)
                        && ["/", ".", "_", "@"].contains(&after))
                    || (index.saturating_sub(1)..=index).any(starts_pair)
            };
            masked += if is_of_names && may_be_name() { MASK } else { word };
            masked += after;
        }
        masked
    }

    /// As `cyrusquill` is, of at most so many words.
    fn is_made_of_names(&self, word: &str, most: usize) -> bool {
        let mut rests = self.0.iter().filter_map(|name| word.strip_prefix(name));
        rests.any(|rest| rest.is_empty() || (most > 1 && self.is_made_of_names(rest, most - 1)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Student;

    #[test]
    fn a_name_goes_and_the_program_and_the_tags_stay() {
        let (name, id) = (Some("Max Wałęsa".to_owned()), Some("20417".to_owned()));
        let student = Some(Student { name, id, ..Student::default() });
        let mut mask = Mask::default();
        mask.add(&Evidence { submission: "mwal".to_owned(), student, ..Evidence::default() });
        assert_eq!(
            mask.html("<i title=\"Max\">// MAX wałęsa, 20417</i> max(a) mwal.zip".to_owned()),
            "<i title=\"Max\">// ▒▒▒ ▒▒▒, ▒▒▒</i> max(a) ▒▒▒.zip"
        );
        assert_eq!(mask.text("MaxWałęsa.c by max wałęsa: max max"), "▒▒▒.c by ▒▒▒ ▒▒▒: max max");
    }
}
