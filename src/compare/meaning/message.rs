//! The message check: tells an error message from prompts, greetings, legends and headings.

use std::collections::BTreeSet;

use super::grid::BOARD;
use crate::model::{Finding, Mistake};

/// Words that make a sentence a complaint.
const COMPLAINTS: &str = "error err invalid illegal no not nothing none nobody nope t cannot cant \
    isnt doesnt didnt empty blank vacant unoccupied missing sorry oops whoops wrong bad fail failed \
    unable must again another different instead";
const ASKING: &str = "enter input type choose pick select give provide which what where";
const COORDINATES: &str = "row rows column columns col cols coordinate coordinates x y r c";
/// A sentence made only of these says nothing about the input.
const SMALL_TALK: &str = "a an the this is are was of for to and at in on by with my your you me \
    it here now we i am have has thanks thank bye goodbye good nice great day see later playing \
    using done end ended finished complete completed exit exiting program game board grid result \
    results output final original updated current new marked loaded loading read reading file txt \
    successfully debug checking searching looking finding processing analyzing calculating chose \
    entered selected picked position point location please wait ok okay";
const OPENINGS: &str = "welcome hello hi press hit legend key note debug";

/// The sentences that a program prints when nothing is wrong.
#[derive(Debug, Default)]
pub struct Routine(BTreeSet<Vec<String>>);

impl Routine {
    pub fn new(stdout: &str, stderr: &str) -> Self {
        Self(sentences(stdout).chain(sentences(stderr)).map(|sentence| sentence.words).collect())
    }

    /// What is new in a sentence. A message can run on from a prompt that nothing ends.
    fn news<'a>(&self, mut sentence: Sentence<'a>) -> Option<Sentence<'a>> {
        if self.0.contains(&sentence.words) {
            return None;
        }
        let shared = |usual: &Vec<String>| {
            usual.iter().zip(&sentence.words).take_while(|(a, b)| a == b).count()
        };
        let (before, after) =
            (self.0.range(..sentence.words.clone()), self.0.range(sentence.words.clone()..));
        let known = before.rev().take(1).chain(after.take(1)).map(shared).max().unwrap_or(0);
        let is_whole = known == sentence.words.len() && sentence.text.ends_with(['.', '!']);
        if known > 1
            && !is_whole
            && sentence.words[..known].iter().any(|word| is_among(ASKING, word))
        {
            sentence.words.drain(..known);
        }
        // "Vacío: 0 4" is no prompt and no heading.
        if sentence
            .rest
            .trim_start_matches([' ', '(', '['])
            .starts_with(|c: char| c.is_ascii_digit())
        {
            sentence.text = sentence.text.trim_end_matches(':');
        }
        (!sentence.words.is_empty()).then_some(sentence)
    }
}

struct Sentence<'a> {
    text: &'a str,
    /// In lower case.
    words: Vec<String>,
    /// What follows on its line.
    rest: &'a str,
}

/// `result` names a result that the output holds.
pub fn judge(
    stdout: &str,
    stderr: &str,
    result: Option<String>,
    routine: Option<&Routine>,
) -> Finding {
    let mut printed: Vec<_> = sentences(stdout).collect();
    let prompt = printed.iter().position(Sentence::is_prompt);
    let prompt = prompt.or_else(|| printed.iter().position(Sentence::awaits_typing));
    if let (Some(prompt), None) = (prompt, routine) {
        // Nothing before the first prompt can be about the input.
        printed.drain(..prompt);
    }
    let news = printed.into_iter().chain(sentences(stderr)).filter_map(|sentence| match routine {
        Some(routine) => routine.news(sentence),
        None => Some(sentence),
    });
    let messages: Vec<_> = news.filter(Sentence::is_message).collect();
    let is_sure = routine.is_some()
        || prompt.is_some()
        || sentences(stderr).any(|sentence| sentence.is_message())
        || messages.iter().any(|message| message.has(COMPLAINTS));
    match (messages.first(), result) {
        (_, Some(result)) => Finding::Failed(Mistake::new(
            "a result instead",
            format!("expected an error message and no result, yours prints {result}"),
        )),
        (None, None) => Finding::Failed(Mistake::new(
            "no message",
            "expected an error message, yours prints none",
        )),
        (Some(_), None) if is_sure => Finding::Passed,
        (Some(message), None) => Finding::Unclear(Mistake::new(
            "perhaps a message",
            format!(
                "{} may be an error message or a title",
                crate::compare::quoted(message.text.trim())
            ),
        )),
    }
}

pub fn complains(line: &str) -> bool {
    sentences(line)
        .any(|sentence| !sentence.is_prompt() && sentence.has(COMPLAINTS) && sentence.is_message())
}

fn sentences(text: &str) -> impl Iterator<Item = Sentence<'_>> {
    // What the shell says to `system("pause")` and `system("clear")`.
    let is_own = |line: &&str| {
        !["sh: ", "/bin/sh: ", "TERM environment", "'unknown': "]
            .iter()
            .any(|s| line.starts_with(s))
    };
    text.lines().filter(is_own).flat_map(|line| {
        let mut rest = line;
        let mut is_bracketed = false;
        let ends_sentence = move |c| {
            is_bracketed = c == '(' || (is_bracketed && c != ')');
            !is_bracketed && [':', '?', '!', '.', '>', '：', '？', '。', BOARD].contains(&c)
        };
        line.split_inclusive(ends_sentence).filter_map(move |text| {
            rest = &rest[text.len()..];
            let words = text.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
            let words: Vec<_> = words.map(str::to_lowercase).collect();
            (!words.is_empty()).then_some(Sentence { text, words, rest })
        })
    })
}

fn is_among(list: &str, word: &str) -> bool {
    list.split(' ').any(|known| known == word)
}

impl Sentence<'_> {
    fn has(&self, list: &str) -> bool {
        self.words.iter().any(|word| is_among(list, word))
    }

    fn is_open_ended(&self) -> bool {
        self.text.ends_with([':', '?', '>', '：', '？'])
    }

    fn is_prompt(&self) -> bool {
        let Some(asks) = self.words.iter().position(|word| is_among(ASKING, word)) else {
            return self.has(COORDINATES) && self.awaits_typing();
        };
        let objects =
            self.words[..asks].iter().any(|w| is_among(COMPLAINTS, w) || is_among(OPENINGS, w));
        !objects
            && !self.has("again another different")
            && (self.is_open_ended() || self.has(COORDINATES))
    }

    /// How a prompt in any language looks.
    fn awaits_typing(&self) -> bool {
        self.is_open_ended() && !self.has(COMPLAINTS)
    }

    /// "- = empty", "Empty points are shown as -"
    fn is_legend(&self) -> bool {
        let is_symbol = |word: &str| {
            let word = word.trim_matches(['\'', '"', '(', ')', ',', '`']);
            word.len() == 1 && !word.contains(char::is_alphanumeric)
        };
        let explains =
            self.text.contains('=') || self.has("means marks marked shown represents denotes");
        (explains && self.text.split_whitespace().any(is_symbol) && !self.has("error no not"))
            || (self.is_open_ended() && self.rest.split_whitespace().next().is_some_and(is_symbol))
    }

    fn is_message(&self) -> bool {
        if self.is_prompt() {
            // With nothing to end the prompt, the message runs on from it.
            let mut tail = self.words.iter().rev().take_while(|word| !is_among(COORDINATES, word));
            let is_plain = !self.is_open_ended() && !self.text.contains(['(', '-']);
            return is_plain && tail.any(|word| is_among(COMPLAINTS, word));
        }
        if self.is_legend() || is_among(OPENINGS, &self.words[0]) {
            return false;
        }
        let is_small_talk =
            |word: &String| is_among(SMALL_TALK, word) || is_among(COORDINATES, word);
        self.has(COMPLAINTS) || !(self.is_open_ended() || self.words.iter().all(is_small_talk))
    }
}
