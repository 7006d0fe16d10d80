//! The choice check: which of a few phrases an output gives, such as a category, or yes or no.

mod habits;
mod mentions;
mod several;
mod yes_or_no;

pub use habits::Habits;

use super::given::Given;
use super::printout::{Printout, Role};
use super::vocabulary::{is_affirmation, is_like, is_negation, is_telling};
use crate::compare::quoted;
use crate::model::{ChoiceCheck, Finding, Mistake};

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
        let each = (1..=said.len()).filter_map(ending_at);
        if self.is_several { each.collect() } else { Vec::from_iter(each.last()) }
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

    pub fn judge(
        &self,
        wanted: &[usize],
        (printout, given): (&Printout, &Given),
        habits: Option<&Habits>,
    ) -> Finding {
        let unknown = Habits::default();
        let habits = habits.unwrap_or(&unknown);
        let expected =
            quoted(Vec::from_iter(wanted.iter().map(|&it| &*self.options[it].text)).join(", "));
        let &[wanted] = wanted else {
            return self.judge_several(wanted, (printout, given), &expected);
        };
        let yours = |at: usize| quoted(printout.marked(at).replace(['«', '»'], ""));
        let mistake = |sort, at: usize| {
            Mistake::new(sort, format!("expected {expected}, yours says {}", yours(at)))
        };
        let unclear = |sort, at| Finding::Unclear(mistake(sort, at).at(printout.marked(at)));
        let is_new = |piece: &&super::printout::Piece| piece.role == Role::News;
        let news = printout.pieces.iter().position(|it| is_new(&it) && !it.is_number());
        let news = news.or_else(|| printout.pieces.iter().position(|it| is_new(&it)));
        let habit = habits.option_in(printout);
        let news = news.or(habit.map(|(_, at)| at));
        // With no word for the subject, only the program's habits show a yes beside a no.
        let also_opposite = || {
            habits
                .clause_against(printout, wanted)
                .filter(|_| self.yes_and_no.is_some() && self.subject.is_empty())
        };
        match (self.said(printout, Some(wanted)), news) {
            (Said::Surely(option, at), _) if option == wanted => {
                match self.doubt(printout, wanted, at).or_else(also_opposite) {
                    Some(at) => unclear("several choices", at),
                    None => Finding::Passed,
                }
            }
            // Words that are read the same way on every case were probably misread.
            (Said::Surely(option, at), _) if habits.is_misread_as(option) => {
                unclear("other words", at)
            }
            // So were those beside words that the program keeps for the right option.
            (Said::Surely(_, at), _) if habits.tells_apart && self.has_unknown_words(printout) => {
                unclear("other words", at)
            }
            (Said::Surely(_, at), _) => Finding::Failed(mistake("wrong choice", at)),
            (Said::Several(at), _) if habits.tells_apart => unclear("several choices", at),
            (Said::Several(at), _) => Finding::Failed(mistake("several choices", at)),
            (Said::Perhaps(option, at), _) if option == wanted => match habit {
                Some((own, _)) if own != wanted => unclear("other words", at),
                _ if habits.is_vouched_for(self, wanted) && !printout.is_debugging(at) => {
                    Finding::Passed
                }
                _ => unclear("other words", at),
            },
            (said, Some(first)) => match habit {
                Some((own, at))
                    if own == wanted
                        && said == Said::Nothing
                        && habits.is_vouched_for(self, wanted)
                        && !habits.knows_all_but(self, wanted)
                        && !printout.has_alarm() =>
                {
                    match self.doubt(printout, wanted, at) {
                        Some(at) => unclear("several choices", at),
                        None => Finding::Passed,
                    }
                }
                Some((own, at)) if own != wanted => Finding::Failed(mistake("wrong choice", at)),
                _ if printout.has_alarm() && habits.is_known => {
                    Finding::Failed(mistake("wrong choice", first))
                }
                _ if habits.has_words || habits.tells_apart || !habits.is_known => {
                    unclear("other words", habit.map_or(first, |it| it.1))
                }
                _ => Finding::Failed(missing(&expected)),
            },
            (_, None) if habits.tells_apart => Finding::Unclear(missing(&expected)),
            (_, None) => Finding::Failed(missing(&expected)),
        }
    }

    fn has_unknown_words(&self, printout: &Printout) -> bool {
        let known = || self.options.iter().flat_map(|it| &it.words).chain(&self.subject);
        let is_known = |word: &str| {
            is_negation(word)
                || is_affirmation(word)
                || is_letter(word)
                || known().any(|it| is_like(word, it))
        };
        printout.stated_words().any(|word| is_telling(word) && !is_known(word))
    }
}

fn missing(expected: &str) -> Mistake {
    Mistake::new("missing", format!("expected {expected}, yours says nothing like it"))
}
