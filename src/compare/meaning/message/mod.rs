//! The message check: tells an error message from prompts, greetings, legends and headings.

mod sentence;

use std::collections::BTreeSet;

use super::printout::{Printout, line_range};
use super::reply::Reply;
use super::vocabulary::{ALARMS, ASKING};
use crate::compare::quoted;
use crate::model::{Finding, Mistake};
use crate::text::is_among;
pub use sentence::Topic;
use sentence::{COMPLAINTS, Sentence, Tone, sentences};

/// The problem's words, and the program's.
type Known<'a> = (&'a Topic<'a>, Option<&'a UsualOutput>);

/// No more numbers than this are looked at.
const MOST_FIGURES: usize = 8;

/// The sentences that a program prints when nothing is wrong.
#[derive(Debug, Default)]
pub struct UsualOutput(BTreeSet<Vec<String>>);

impl UsualOutput {
    pub fn new<'a>(texts: impl Iterator<Item = &'a str>) -> Self {
        Self(texts.flat_map(sentences).map(|sentence| sentence.words).collect())
    }

    pub fn covers(&self, text: &str) -> bool {
        sentences(text).all(|sentence| self.0.contains(&sentence.words))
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

    /// Whether the program also says these words, and more, when nothing is wrong.
    fn goes_on_from(&self, words: &[String]) -> bool {
        self.0.range(words.to_vec()..).next().is_some_and(|usual| usual.starts_with(words))
    }
}

/// What an output gives as a result.
pub struct Results<'a> {
    has_marks: bool,
    figures: Vec<Figure<'a>>,
}

/// A number or a choice that is given as a result.
struct Figure<'a> {
    line: &'a str,
    /// The line up to its end.
    start: &'a str,
    is_zero: bool,
}

impl Figure<'_> {
    /// "That is empty, so the size is 0", "Error 404", "-1 is not allowed", "Too much. You have only 20"
    fn is_in_error(&self, (topic, usual_output): Known) -> bool {
        let said = Vec::from_iter(sentences(self.start));
        let is_new = |it: &Sentence| usual_output.is_some_and(|usual| !usual.0.contains(&it.words));
        let follows_error = matches!(&said[..], [.., error, own]
            if is_new(error) && is_new(own) && error.text.ends_with(['.', '!'])
                && matches!(error.tone(topic), Some(Tone::Error)));
        let is_code =
            said.last().is_some_and(|it| it.words == ["error"] && !it.text.ends_with(':'));
        follows_error
            || is_code
            || (self.is_zero && said.iter().any(|sentence| sentence.complains(topic)))
            || sentences(&self.line[self.start.len()..]).next().is_some_and(|it| it.denies())
    }
}

impl<'a> Results<'a> {
    pub fn new(has_marks: bool, printout: &'a Printout, pieces: &[usize], known: Known) -> Self {
        let figures = pieces.iter().take(MOST_FIGURES).map(|&at| {
            let end = printout.pieces[at].span.end;
            let range = line_range(&printout.text, end);
            let (line, end) = (&printout.text[range.clone()], end - range.start);
            Figure { line, start: &line[..end], is_zero: printout.pieces[at].value == Some(0.0) }
        });
        Self { has_marks, figures: figures.filter(|it| !it.is_in_error(known)).collect() }
    }

    pub fn first(&self) -> Option<String> {
        self.sure().or_else(|| Some(quoted(self.figures.first()?.line.trim())))
    }

    /// A count of nothing, or a number on the line of an alarm, may be part of the error.
    fn sure(&self) -> Option<String> {
        if self.has_marks {
            return Some("a marked board".into());
        }
        let is_calm = |line| !sentences(line).any(|sentence| sentence.has(ALARMS));
        let figure = self.figures.iter().find(|figure| !figure.is_zero && is_calm(figure.line))?;
        Some(quoted(figure.line.trim()))
    }

    /// "0 dimes and no pennies" is a result in words, whatever its "no".
    fn includes(&self, sentence: &Sentence) -> bool {
        self.figures.iter().any(|figure| figure.line == sentence.line)
            && !sentence.has(ALARMS)
            && !sentence.has("empty blank nothing")
    }
}

/// Whether the reference objects to something in this text.
pub fn complains(answer: &str) -> bool {
    complaint(answer).is_some()
}

/// The first word with which it does so, as that is written.
pub fn complaint(answer: &str) -> Option<&str> {
    let is_complaint = |word: &&str| word.len() > 1 && is_among(COMPLAINTS, &word.to_lowercase());
    let said = sentences(answer)
        .filter(|it| !(it.has(ASKING) && it.text.ends_with([':', '?'])) || it.has(ALARMS));
    let said = said.filter(|it| !it.text.ends_with('?'));
    said.flat_map(|it| it.text.split(|c: char| !c.is_alphabetic())).find(is_complaint)
}

/// `stdout` is that of the reply, without its boards.
pub fn judge(stdout: &str, reply: &Reply, results: &Results, known: Known) -> Finding {
    let ((topic, usual_output), stderr) = (known, &reply.stderr);
    let mut printed: Vec<_> = sentences(stdout).collect();
    let prompt = printed.iter().position(|sentence| sentence.is_prompt(topic));
    let prompt = prompt.or_else(|| printed.iter().position(Sentence::awaits_typing));
    if let (Some(prompt), None) = (prompt, usual_output) {
        // Nothing before the first prompt can be about the input.
        printed.drain(..prompt);
    }
    let news =
        printed.into_iter().chain(sentences(stderr)).filter_map(|sentence| match usual_output {
            Some(usual_output) => usual_output.news(sentence),
            None => Some(sentence),
        });
    let messages: Vec<_> = (news.filter(|sentence| !results.includes(sentence)))
        .filter_map(|sentence| {
            // A prompt that no other case gets may be asking for a better input.
            let asks_again =
                usual_output.is_some() && sentence.is_prompt(topic) && sentence.has(ASKING);
            let retorts = usual_output.is_some() && sentence.is_retort() && !asks_again;
            let tone = sentence
                .tone(topic)
                .or(asks_again.then_some(Tone::Doubtful))
                .or(retorts.then_some(Tone::Error))?;
            Some((tone, sentence))
        })
        .collect();
    let is_reply = usual_output.is_some()
        || prompt.is_some()
        || reply.has_failed
        || sentences(stderr).any(|sentence| sentence.tone(topic).is_some());
    let is_sure = |(tone, message): &(Tone, Sentence)| match tone {
        Tone::Error => is_reply || message.has(COMPLAINTS),
        Tone::Echo => {
            usual_output.is_some_and(|usual_output| !usual_output.goes_on_from(&message.words))
        }
        Tone::Doubtful => false,
    };
    let message = messages.first().map(|(_, message)| quoted(message.text.trim()));
    verdict(message, messages.iter().any(is_sure), results)
}

fn verdict(message: Option<String>, is_sure: bool, results: &Results) -> Finding {
    const WANTED: &str = "expected an error message and no result, yours prints";
    match (message, results.first()) {
        (Some(message), Some(result)) if results.sure().is_none() => {
            let summary = match result.contains(message.trim_matches('"')) {
                true => format!("{WANTED} {result}, in which the number may be a result"),
                false => format!("{WANTED} {message} but also {result}"),
            };
            Finding::Unclear(Mistake::new("a message and a number", summary))
        }
        (_, Some(result)) => {
            Finding::Failed(Mistake::new("a result instead", format!("{WANTED} {result}")))
        }
        (None, None) => Finding::Failed(Mistake::new(
            "no message",
            "expected an error message, yours prints none",
        )),
        (Some(_), None) if is_sure => Finding::Passed,
        (Some(message), None) => {
            let summary = format!("{message} may or may not be an error message");
            let slot = format!("«{}»", message.trim_matches('"'));
            Finding::Unclear(Mistake::new("perhaps a message", summary).at(slot))
        }
    }
}
