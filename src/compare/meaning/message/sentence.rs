//! Cuts text into sentences, and tells what kind each is.

use crate::text::is_among;

use crate::compare::meaning::grid::BOARD;
use crate::compare::meaning::vocabulary::{ALARMS, ASKING};

/// Words that make a sentence a complaint.
pub const COMPLAINTS: &str = "error err invalid illegal no not nothing none nobody nope t cannot cant \
    isnt doesnt didnt empty blank missing sorry oops whoops wrong bad fail failed \
    unable must again another different instead insufficient undefined unknown";
/// A sentence made only of these says nothing about the input.
const SMALL_TALK: &str = "a an the this is are was of for to and at in on by with my your you me \
    it here now we i am have has thanks thank bye goodbye good nice great day see later using done \
    end ended finished complete completed exit exiting program result results output final original \
    updated current new loaded loading read reading file txt successfully debug checking searching \
    looking finding processing analyzing calculating chose entered selected picked please wait ok \
    okay todo stub placeholder test";
const OPENINGS: &str = "welcome hello hi press hit legend key note debug";
const PROGRESS: &str = "calculating computing counting checking searching looking finding \
    processing analyzing analysing marking scanning loading reading running starting working \
    solving printing testing";
const SUCCESS: &str = "valid legal found accepted correct success successful calculated counted";
/// With one of these and no complaint, all may be well.
const PRAISE: &str = "success successful successfully congratulations fine well ok okay good great \
    perfect done worked works";
/// What can be valid or found in any problem.
const THINGS: &str = "input choice selection entry value answer that all its s";
/// What follows one of these on its line is the author's note.
const PLACEHOLDERS: [&str; 8] = [
    "todo:",
    "fixme",
    "not implemented",
    "not yet implemented",
    "unimplemented",
    "coming soon",
    "under construction",
    "work in progress",
];

/// How a sentence that may be a message reads.
pub enum Tone {
    Error,
    /// "You picked -" is an error unless the program always says what was picked.
    Echo,
    Doubtful,
}

/// The words of one problem.
pub struct Topic<'a> {
    /// It names a part of the input.
    pub is_given: &'a dyn Fn(&str) -> bool,
    pub is_small_talk: &'a dyn Fn(&str) -> bool,
    /// It names a result.
    pub is_subject: &'a dyn Fn(&str) -> bool,
}

pub struct Sentence<'a> {
    pub text: &'a str,
    /// In lower case.
    pub words: Vec<String>,
    /// What follows on its line.
    pub rest: &'a str,
    pub line: &'a str,
}

pub fn sentences(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    // What the shell says to `system("pause")` and `system("clear")`.
    let is_own = |line: &&str| {
        !["sh: ", "/bin/sh: ", "TERM environment", "'unknown': "]
            .iter()
            .any(|s| line.starts_with(s))
    };
    text.lines().filter(is_own).flat_map(|line| {
        let mut rest = without_placeholder(line);
        let mut is_bracketed = false;
        let ends_sentence = move |c| {
            is_bracketed = c == '(' || (is_bracketed && c != ')');
            !is_bracketed && [':', '?', '!', '.', '>', '：', '？', '。', BOARD].contains(&c)
        };
        rest.split_inclusive(ends_sentence).filter_map(move |text| {
            rest = &rest[text.len()..];
            let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            let words: Vec<_> = words.map(str::to_lowercase).collect();
            (!words.is_empty()).then_some(Sentence { text, words, rest, line })
        })
    })
}

fn without_placeholder(line: &str) -> &str {
    let lower = line.to_ascii_lowercase();
    // In small letters "todo" is a Spanish word.
    let starts =
        PLACEHOLDERS.iter().filter_map(|marker| lower.find(marker)).chain(line.find("TODO"));
    &line[..starts.min().unwrap_or(line.len())]
}

/// A sign that stands alone or in quotes.
fn is_symbol(word: &str) -> bool {
    let word = word.trim_matches(['\'', '"', '(', ')', ',', '`']);
    word.len() == 1 && !word.contains(char::is_alphanumeric)
}

impl Sentence<'_> {
    pub fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_among(list, word))
    }

    fn is_open_ended(&self) -> bool {
        self.text.ends_with([':', '?', '>', '：', '？'])
    }

    pub fn is_prompt(&self, topic: &Topic) -> bool {
        let names_input = || self.words.iter().any(|word| (topic.is_given)(word));
        let Some(asks) = self.words.iter().position(|word| is_among(ASKING, word)) else {
            return names_input() && self.awaits_typing();
        };
        let objects =
            self.words[..asks].iter().any(|w| is_among(COMPLAINTS, w) || is_among(OPENINGS, w));
        !objects && !self.has("again another different") && (self.is_open_ended() || names_input())
    }

    /// "Huh?", on a line that no typing goes on with.
    pub fn is_retort(&self) -> bool {
        self.text.ends_with('?') && self.rest.is_empty() && self.words.len() <= 2
    }

    /// How a prompt in any language looks.
    pub fn awaits_typing(&self) -> bool {
        self.is_open_ended() && !self.has(COMPLAINTS)
    }

    /// "- = empty", "Gaps are shown as -"
    fn is_legend(&self) -> bool {
        let explains =
            self.text.contains('=') || self.has("means marks marked shown represents denotes");
        let shows_symbol = (explains && self.text.split_whitespace().any(is_symbol))
            || (self.is_open_ended() && self.rest.split_whitespace().next().is_some_and(is_symbol));
        shows_symbol && !self.has("no not") && !self.has(ALARMS)
    }

    /// "That is '-'.", "You picked: -"
    fn ends_with_symbol(&self) -> bool {
        let end = if self.is_open_ended() { self.rest } else { self.text };
        let mut words = end.trim_end().trim_end_matches(['.', '!']).split_whitespace();
        words.next_back().is_some_and(is_symbol) && !words.any(is_symbol)
    }

    pub fn complains(&self, topic: &Topic) -> bool {
        !self.is_prompt(topic) && self.has(COMPLAINTS) && self.tone(topic).is_some()
    }

    /// "No errors", "nothing went wrong"
    fn denies_trouble(&self) -> bool {
        let is_trouble = |word: &String| is_among("error errors problem problems wrong", word);
        let mut denied = self.words.iter().skip_while(|word| !is_among("no nothing without", word));
        denied.any(is_trouble)
    }

    /// "is not allowed"
    pub fn denies(&self) -> bool {
        let first = self.words.iter().find(|word| !is_among("is was a an", word));
        first.is_some_and(|word| is_among("not isn isnt invalid illegal", word))
    }

    /// `None` for what is plainly no message.
    pub fn tone(&self, topic: &Topic) -> Option<Tone> {
        if self.is_prompt(topic) {
            // With nothing to end the prompt, the message runs on from it.
            let mut tail = self.words.iter().rev().take_while(|word| !(topic.is_given)(word));
            let is_plain = !self.is_open_ended() && !self.text.contains(['(', '-']);
            return (is_plain && tail.any(|word| is_among(COMPLAINTS, word)))
                .then_some(Tone::Error);
        }
        let first = &self.words[0];
        let is_small_talk = |word: &str| {
            is_among(SMALL_TALK, word) || (topic.is_given)(word) || (topic.is_small_talk)(word)
        };
        if is_among(OPENINGS, first) {
            return None;
        }
        if self.words.iter().all(|word| is_small_talk(word)) {
            return self.ends_with_symbol().then_some(Tone::Echo);
        }
        if self.is_legend() {
            return None;
        }
        let trails_off = self.rest.starts_with("..") || self.text.trim_end().ends_with('…');
        let is_progress = is_among(PROGRESS, first);
        if self.has(COMPLAINTS) {
            // "Checking whether it is empty..."
            return Some(if (is_progress && trails_off) || self.denies_trouble() {
                Tone::Doubtful
            } else {
                Tone::Error
            });
        }
        let is_bland = |word: &String| {
            let is_listed = [PROGRESS, SUCCESS, THINGS].iter().any(|list| is_among(list, word));
            is_listed || is_small_talk(word) || (topic.is_subject)(word)
        };
        let is_good_news = self.has(PROGRESS) || self.has(SUCCESS);
        if self.is_open_ended() || (is_progress && trails_off) {
            None
        } else if self.words.iter().all(is_bland) {
            // "Please, a valid choice" asks for what it did not get.
            let is_doubtful = !is_good_news || self.has("please") || self.ends_with_symbol();
            is_doubtful.then_some(Tone::Doubtful)
        } else if is_progress
            || self.has(PRAISE)
            || (self.has("zero") && self.words.iter().any(|word| (topic.is_subject)(word)))
            || (trails_off && ["ing", "ando", "endo"].iter().any(|end| first.ends_with(end)))
        {
            Some(Tone::Doubtful)
        } else {
            Some(Tone::Error)
        }
    }
}
