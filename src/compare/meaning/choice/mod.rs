//! The choice check: which of a few phrases an output gives, such as a category, or yes or no.

mod habits;
mod mentions;
mod several;
mod verdict;
mod yes_or_no;

pub use habits::Habits;

use super::printout::Printout;
use super::vocabulary::{is_affirmation, is_negation, is_telling};
use crate::model::ChoiceCheck;

#[derive(Debug)]
pub struct Choice {
    pub index: usize,
    options: Vec<Phrase>,
    /// What the choice is about: "prime".
    subject: Vec<String>,
    /// The options that say yes and no, where there are just those.
    yes_and_no: Option<[usize; 2]>,
    is_several: bool,
}

#[derive(Debug)]
struct Phrase {
    text: String,
    words: Vec<String>,
    /// Each way to name it, in the words that tell it from the others.
    names: Vec<Vec<String>>,
    is_negated: bool,
}

/// What the words of one output say, without the program's other outputs.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Said {
    Nothing,
    /// With the piece that says it.
    Surely(usize, usize),
    /// The words are not the problem's own, or not all of them.
    Perhaps(usize, usize),
    Several(usize),
}

fn words(text: &str) -> Vec<String> {
    Printout::new(text.to_owned(), None).words().map(str::to_owned).collect()
}

/// A capital that stands for a grade or the like, with or without a sign.
fn is_letter(word: &str) -> bool {
    word.trim_end_matches(['+', '-']).len() == 1
        && word.starts_with(|c: char| c.is_ascii_uppercase())
}

impl Choice {
    pub fn new(index: usize, settings: &ChoiceCheck) -> Result<Self, String> {
        let all = Vec::from_iter(settings.options.iter().map(|text| words(text)));
        if all.is_empty() || all.iter().any(Vec::is_empty) {
            return Err("`options` must list phrases, each with a word".to_owned());
        }
        if let Some(stranger) = settings.also.keys().find(|it| !settings.options.contains(it)) {
            return Err(format!("`also` names {stranger:?}, which is not among the `options`"));
        }
        if let Some(twin) = (1..all.len()).find(|&it| all[..it].contains(&all[it])) {
            return Err(format!(
                "the option {:?} has the same words as another",
                settings.options[twin]
            ));
        }
        let is_negated = |words: &[String]| words.iter().any(|word| is_negation(word));
        let yes_and_no = match Vec::from_iter(all.iter().map(|it| is_negated(it)))[..] {
            [false, true] => Some([0, 1]),
            [true, false] => Some([1, 0]),
            _ => None,
        };
        let is_plain =
            |word: &&String| is_telling(word) && !is_negation(word) && !is_affirmation(word);
        let is_shared = |word: &String| all.len() > 1 && all.iter().all(|it| it.contains(word));
        let labels = settings.labels.iter().flat_map(|it| words(it));
        let subject = match yes_and_no.map(|[yes, _]| all[yes].iter().find(is_plain)) {
            // "Leap" says yes, and "year" does not.
            Some(Some(first)) => vec![first.clone()],
            Some(None) => labels.collect(),
            None => all[0]
                .iter()
                .filter(is_plain)
                .filter(|it| is_shared(it))
                .cloned()
                .chain(labels)
                .collect(),
        };
        let telling = |words: &[String]| {
            let own =
                words.iter().filter(|word| (is_plain(word) || is_letter(word)) && !is_shared(word));
            Vec::from_iter(own.cloned())
        };
        let phrase = |(text, own): (&String, &Vec<String>)| {
            let others =
                settings.also.get(text).into_iter().flatten().map(|it| telling(&words(it)));
            let names = [telling(own)].into_iter().chain(others).collect();
            Phrase { text: text.clone(), words: own.clone(), names, is_negated: is_negated(own) }
        };
        let options = settings.options.iter().zip(&all).map(phrase).collect();
        Ok(Self { index, options, subject, yes_and_no, is_several: settings.several })
    }

    /// The option that an answer gives last, or with `several` each that it gives.
    pub fn expect(&self, answer: &Printout) -> Vec<usize> {
        let stated = (0..answer.pieces.len()).filter(|&at| {
            let piece = &answer.pieces[at];
            !piece.is_number()
                && !answer.clauses[piece.clause].is_prompt
                && !mentions::is_article(answer, at)
        });
        let said = Vec::from_iter(stated.map(|at| &answer.pieces[at].text));
        let ending_at = |end: usize| {
            let fits = |phrase: &Phrase| {
                let words = phrase.words.iter().rev();
                phrase.words.len() <= end
                    && words.zip(said[..end].iter().rev()).all(|(a, b)| a == *b)
            };
            let options = self.options.iter().enumerate().filter(|(_, phrase)| fits(phrase));
            options.max_by_key(|(_, phrase)| phrase.words.len()).map(|(option, _)| option)
        };
        let mut each = (1..=said.len()).filter_map(ending_at);
        if self.is_several { each.collect() } else { Vec::from_iter(each.next_back()) }
    }

    fn said(&self, printout: &Printout, wanted: Option<usize>) -> Said {
        match self.yes_and_no {
            Some(options) => self.yes_or_no(printout, options),
            None => self.named(printout, wanted),
        }
    }

    /// The piece at which an output gives some option for sure.
    pub fn result(&self, printout: &Printout) -> Option<usize> {
        match self.said(printout, None) {
            Said::Surely(_, at) if self.yes_and_no.is_none() || !printout.has_alarm() => Some(at),
            _ => None,
        }
    }
}
