//! What words mean: the problem's labels, and the English that ties a number to one.

use std::collections::HashMap;
use std::sync::LazyLock;

use super::token::{Label, Token};
use crate::compare::meaning::vocabulary::{are_synonyms, singular, slips};

/// The labels of all number checks.
#[derive(Debug, Default)]
pub struct Lexicon {
    /// Every word of a label, in the singular.
    stems: Vec<String>,
    /// Indices into `stems`, and what they stand for. The longest come first.
    phrases: Vec<(Vec<usize>, Token)>,
    /// Names for the input, in the singular.
    given: Vec<String>,
}

impl Lexicon {
    pub fn add(&mut self, phrase: &str, meaning: Token) -> Result<(), String> {
        let lower = phrase.to_lowercase();
        let all: Vec<_> =
            lower.split(|c: char| !c.is_alphabetic()).filter(|w| !w.is_empty()).collect();
        let words: Vec<_> = all.iter().copied().filter(|word| !is_filler(word)).collect();
        if words.is_empty() || lower.contains(|c: char| c.is_ascii_digit()) {
            return Err(format!("the label {phrase:?} must be made of words, with no digits"));
        }
        let meaning = match meaning {
            Token::Label(label) => Token::Label(Label {
                is_vague: label.is_loose
                    && matches!(words[..], [word] if QUANTITIES.contains(&word)),
                ..label
            }),
            other => other,
        };
        let spaced: Vec<_> = words.iter().map(|word| self.intern(word)).collect();
        let owner = |token: &Token| token.label().map(|label| label.check);
        if self
            .phrases
            .iter()
            .any(|(known, other)| *known == spaced && owner(other) != owner(&meaning))
        {
            return Err(format!("the label {phrase:?} already has another meaning"));
        }
        let run_together = vec![self.intern(&words.concat())];
        self.phrases.extend([(spaced, meaning), (run_together, meaning)]);
        self.phrases.sort_by_key(|(words, _)| std::cmp::Reverse(words.len()));
        Ok(())
    }

    pub fn add_given(&mut self, phrase: &str) {
        let lower = phrase.to_lowercase();
        self.given.extend(lower.split_whitespace().map(|word| singular(word).into_owned()));
    }

    pub fn is_given(&self, word: &str) -> bool {
        let word = singular(word);
        self.given.iter().any(|given| *given == word) && !self.stems.iter().any(|it| *it == word)
    }

    /// "kg", where the input is in kilograms.
    pub fn is_given_unit(&self, word: &str) -> bool {
        self.is_given(word) || self.given.iter().any(|given| are_synonyms(word, given))
    }

    pub fn sense(&self, word: &str) -> Option<Sense> {
        sense(word).or_else(|| self.is_given(word).then_some(Sense::Role(Token::Given)))
    }

    fn intern(&mut self, word: &str) -> usize {
        let stem = singular(word);
        self.stems.iter().position(|known| *known == stem).unwrap_or_else(|| {
            self.stems.push(stem.into_owned());
            self.stems.len() - 1
        })
    }

    /// The label word that a lower-case word is, or with `guess` is most likely meant to be.
    pub fn stem(&self, word: &str, guess: bool) -> Option<usize> {
        let word = singular(word);
        self.stems.iter().position(|stem| *stem == word).or_else(|| {
            let stems = self.stems.iter().enumerate().filter(|_| guess);
            let near = stems.filter_map(|(index, stem)| Some((slips(&word, stem)?, index)));
            near.min().map(|(_, index)| index)
        })
    }

    /// Whether a word is in a check's first label or a loose one. These name what is counted,
    /// where another label, such as "open", may as well describe a fault.
    pub fn is_subject(&self, word: &str) -> bool {
        let Some(stem) = self.stem(word, false) else { return false };
        self.phrases.iter().any(|(words, meaning)| {
            words.contains(&stem) && meaning.label().is_some_and(|it| it.is_loose || it.place == 0)
        })
    }

    /// The longest phrase that these words begin with: its length and meaning.
    pub fn phrase(&self, stems: &[Option<usize>]) -> Option<(usize, Token)> {
        stems.first().copied()??;
        let begins = |words: &[usize]| {
            words.len() <= stems.len() && words.iter().zip(stems).all(|(a, b)| Some(*a) == *b)
        };
        let (words, meaning) = self.phrases.iter().find(|(words, _)| begins(words))?;
        Some((words.len(), *meaning))
    }
}

/// Words that count something without saying what.
const QUANTITIES: [&str; 6] = ["count", "total", "number", "num", "amount", "sum"];

const FILLERS: &str = "the a an this that these those your its it their my our s exactly only just \
    now currently still also all out";

const ROLES: [(Token, &str); 9] = [
    (Token::Is, "is are was were be equals equal comes come es son est sont ist"),
    (Token::Has, "has have had contains contain consists includes holds got"),
    (Token::With, "with containing having including incl plus after before without excluding"),
    (Token::Of, "of"),
    (Token::Preposition, "in for to on by around near from per within"),
    (Token::At, "at position pos location"),
    (Token::And, "and but while"),
    (Token::Or, "or maybe"),
    (Token::Ask, "enter input type choose pick select give provide"),
];

const SMALL_NUMBERS: &str = "zero one two three four five six seven eight nine ten eleven twelve \
    thirteen fourteen fifteen sixteen seventeen eighteen nineteen";
const TENS: &str = "twenty thirty forty fifty sixty seventy eighty ninety";

#[derive(Clone, Copy, PartialEq)]
pub enum Sense {
    Filler,
    Role(Token),
    Quantity(u8),
}

static SENSES: LazyLock<HashMap<&str, Sense>> = LazyLock::new(|| {
    let words = |list: &'static str| list.split_whitespace();
    let mut senses: HashMap<_, _> = words(FILLERS).map(|word| (word, Sense::Filler)).collect();
    for (role, list) in ROLES {
        senses.extend(words(list).map(|word| (word, Sense::Role(role))));
    }
    let numbers = words(SMALL_NUMBERS).zip(0..).chain(words(TENS).zip((20..=90).step_by(10)));
    let numbers = numbers.chain([("none", 0), ("no", 0), ("single", 1), ("lone", 1)]);
    senses.extend(numbers.map(|(word, value)| (word, Sense::Quantity(value))));
    senses
});

fn sense(word: &str) -> Option<Sense> {
    SENSES.get(word).copied()
}

/// 5 for "fives".
pub fn worth(word: &str) -> Option<u8> {
    match sense(&crate::compare::meaning::vocabulary::singular(word)) {
        Some(Sense::Quantity(worth)) => Some(worth),
        _ => None,
    }
}

/// Whether a lower-case word can name a number, and does not just tie one to its name.
pub fn may_label(word: &str) -> bool {
    word.chars().count() > 1 && sense(word).is_none()
}

fn is_filler(word: &str) -> bool {
    sense(word) == Some(Sense::Filler)
}
