//! The checks that look for a piece of text: contains, lacks and regex.

use regex::{Regex, RegexBuilder};

use super::meaning::screen;
use super::quoted;
use crate::model::{Execution, Mistake, RegexCheck, Stream, TextCheck};
use crate::text::decode;

#[derive(Debug)]
pub struct TextSearch {
    regex: Regex,
    /// What feedback calls the thing looked for.
    sought: String,
    wanted: bool,
    stream: Stream,
    always: bool,
}

impl TextSearch {
    pub fn for_text(check: &TextCheck, wanted: bool) -> Result<Self, String> {
        let words: Vec<_> = check.text.split_whitespace().map(regex::escape).collect();
        let TextCheck { ignore_case, stream, always, .. } = *check;
        let pattern = RegexCheck { pattern: words.join(r"\s+"), ignore_case, stream, always };
        Ok(Self { sought: quoted(&check.text), wanted, ..Self::for_pattern(&pattern)? })
    }

    pub fn for_pattern(check: &RegexCheck) -> Result<Self, String> {
        if check.pattern.is_empty() {
            return Err("there is nothing to look for".into());
        }
        let regex = RegexBuilder::new(&check.pattern)
            .multi_line(true)
            .case_insensitive(check.ignore_case)
            .build()
            .map_err(|error| format!("the pattern is not a regular expression: {error}"))?;
        Ok(Self {
            regex,
            sought: format!("a match for {}", quoted(&check.pattern)),
            wanted: true,
            stream: check.stream,
            always: check.always || check.stream == Stream::Stderr,
        })
    }

    /// What the groups must capture, or `None` where the check does not apply.
    pub fn expect(&self, answer: &[u8]) -> Option<Vec<String>> {
        let answer = readable(if self.stream == Stream::Stderr { b"" } else { answer });
        (self.always || self.regex.is_match(&answer) == self.wanted)
            .then(|| self.captures(&answer).map(str::to_owned).collect())
    }

    pub fn judge(&self, expected: &[String], run: &Execution) -> Option<Mistake> {
        let (text, place) = match self.stream {
            Stream::Stdout => (readable(&run.stdout), "your output"),
            Stream::Stderr => (readable(&run.stderr), "your standard error"),
            Stream::Both => (readable(&run.stdout) + "\n" + &readable(&run.stderr), "your output"),
        };
        let sought = &self.sought;
        match (self.wanted, self.regex.is_match(&text)) {
            (true, false) => Some(Mistake::new("missing", format!("{place} lacks {sought}"))),
            (false, true) => {
                Some(Mistake::new("not allowed", format!("{place} must not contain {sought}")))
            }
            _ if expected.is_empty() => None,
            _ => self.compare_captures(expected, &text),
        }
    }

    fn compare_captures(&self, expected: &[String], text: &str) -> Option<Mistake> {
        let mut actual = self.captures(text);
        for wanted in expected {
            let yours = match actual.next() {
                Some(got) if got == wanted => continue,
                Some(got) => quoted(got),
                None => "has no further match".into(),
            };
            let summary = format!("expected {}, yours {yours}", quoted(wanted));
            return Some(Mistake::new("wrong value", summary));
        }
        let summary = format!("{} is one match too many", quoted(actual.next()?));
        Some(Mistake::new("too many matches", summary))
    }

    fn captures<'a>(&'a self, text: &'a str) -> impl Iterator<Item = &'a str> {
        let groups = 1..self.regex.captures_len();
        let matches = (!groups.is_empty()).then(|| self.regex.captures_iter(text));
        matches.into_iter().flatten().flat_map(move |found| {
            groups.clone().map(move |group| found.get(group).map_or("", |part| part.as_str()))
        })
    }
}

fn readable(bytes: &[u8]) -> String {
    screen(decode(bytes).as_bytes())
}
