//! Learns a choice from the words that change from answer to answer.

use std::collections::{BTreeSet, HashMap};

use super::samples::{Sample, Samples, follow_input};
use super::{Lesson, sequence};
use crate::compare::meaning::choice::Choice;
use crate::compare::meaning::printout::{Piece, Printout, Role};
use crate::compare::meaning::vocabulary::{
    is_affirmation, is_function_word, is_like, is_negation, is_telling,
};
use crate::compare::meaning::wording::FEWEST_OUTPUTS;
use crate::compare::quoted;
use crate::model::{CheckKind, ChoiceCheck};
use crate::text::some_of;

const MOST_OPTIONS: usize = 30;

type Phrase = Vec<String>;
/// Makes the options of one answer from its phrases.
type Form<'a> = &'a dyn Fn(&Vec<Phrase>) -> Vec<Phrase>;

pub fn learn(samples: &Samples, label_words: &[String], lesson: &mut Lesson) {
    let has_numbers = !lesson.checks.is_empty();
    let mut each =
        Vec::from_iter(samples.results.iter().map(|it| phrases(&it.printout, label_words)));
    drop_headings(&samples.results, &mut each);
    let texts = Vec::from_iter(each.iter().map(|phrases| phrases.concat().join(" ")));
    let worded = samples.results.iter().zip(texts.iter().map(String::as_str));
    if texts.iter().all(String::is_empty) || (has_numbers && follow_input(worded)) {
        return;
    }
    let is_learned = match is_made_from_input(samples, &texts) {
        true => !has_numbers && sequence::learn_text(samples, lesson),
        false => learn_options(samples, &each, lesson).is_some(),
    };
    // With so few answers, the words may as well be a farewell.
    lesson.is_partial |= !is_learned && (samples.results.len() >= FEWEST_OUTPUTS || !has_numbers);
}

/// "Two roots" says nothing that the two numbers after it do not.
fn drop_headings(samples: &[Sample], each: &mut [Vec<Phrase>]) {
    let mut by_numbers = HashMap::<_, BTreeSet<Vec<Phrase>>>::new();
    for (sample, phrases) in samples.iter().zip(&*each) {
        by_numbers.entry(&sample.quantities).or_default().insert(phrases.clone());
    }
    let is_decided =
        by_numbers.iter().all(|(numbers, phrases)| numbers.is_empty() || phrases.len() == 1);
    if is_decided && by_numbers.len() > 1 {
        let with_numbers =
            samples.iter().zip(each).filter(|(sample, _)| !sample.quantities.is_empty());
        with_numbers.for_each(|(_, phrases)| phrases.clear());
    }
}

/// The words of each clause that is news, without labels.
fn phrases(printout: &Printout, label_words: &[String]) -> Vec<Phrase> {
    let phrase = |clause: usize| {
        let pieces = printout.pieces_of(clause);
        let has_value = pieces.iter().any(|it| it.role == Role::Item);
        let is_said = |it: &&Piece| {
            !it.is_number()
                && (it.role == Role::News || (it.role == Role::Wording && !has_value))
                && !label_words.iter().any(|label| is_like(&it.text, label))
        };
        // An answer is searched for its words with nothing between them, so an echo cuts them off.
        let parts = pieces.rsplit(|it| it.role == Role::Echo && !it.is_number());
        let mut parts =
            parts.map(|part| Vec::from_iter(part.iter().filter(is_said).map(|it| it.text.clone())));
        let says = |word: &String| is_telling(word) || is_negation(word);
        let is_ending =
            |word: &String| has_value && word.len() <= 2 && !word.starts_with(char::is_uppercase);
        parts.find(|words| words.iter().any(|word| says(word) && !is_ending(word)))
    };
    let is_stated = |&it: &usize| {
        let clause = &printout.clauses[it];
        let is_heading = clause.is_open
            && printout.pieces.get(clause.pieces.end).is_some_and(|it| it.role == Role::Item);
        !clause.is_wording && !clause.is_prompt && !is_heading
    };
    (0..printout.clauses.len()).filter(is_stated).filter_map(phrase).collect()
}

/// Text goes in, and hardly two answers have the same words.
fn is_made_from_input(samples: &Samples, texts: &[String]) -> bool {
    let different = BTreeSet::from_iter(texts).len();
    let has_text = samples.results.iter().any(|it| !it.given.texts.is_empty());
    has_text && texts.len() >= FEWEST_OUTPUTS && 4 * different > 3 * texts.len()
}

fn learn_options(samples: &Samples, each: &[Vec<Phrase>], lesson: &mut Lesson) -> Option<()> {
    let has_repeat = |phrases: &Vec<Phrase>| BTreeSet::from_iter(phrases).len() < phrases.len();
    let several = each.iter().any(has_repeat);
    let is_alone = samples.results.len() == 1;
    let joined = |phrases: &Vec<Phrase>| match several {
        true => phrases.clone(),
        false if is_alone => Vec::from_iter(phrases.last().cloned()),
        false => Vec::from_iter(Some(phrases.concat()).filter(|it| !it.is_empty())),
    };
    let last = |phrases: &Vec<Phrase>| Vec::from_iter(phrases.last().cloned());
    let first = |phrases: &Vec<Phrase>| Vec::from_iter(phrases.first().cloned());
    let forms: [Form; 3] = [&joined, &last, &first];
    let kinds = BTreeSet::from_iter(each.iter().map(joined)).len();
    let said = forms.into_iter().map(|form| Vec::from_iter(each.iter().map(form)));
    let mut said = said.filter(|said| BTreeSet::from_iter(said).len() == kinds);
    let (check, wanted) = said.find_map(|said| options(samples, &said, several))?;

    let times = |option: usize| wanted.iter().flatten().filter(|it| **it == option).count();
    let rare =
        (0..check.options.len()).filter(|&it| times(it) == 1).map(|it| quoted(&check.options[it]));
    let rare = Vec::from_iter(rare);
    if !rare.is_empty() {
        lesson.warnings.push(format!(
            "only one case wants {}; with two, a program's own words for an option can be recognised",
            some_of(&rare)
        ));
    }
    if check.labels.is_empty()
        && check.options.iter().all(|it| is_negation(it) || is_affirmation(it))
    {
        lesson.warnings.push(
            "the answers say yes and no, but not to what, so a program that answers the opposite \
             question can pass; let the reference name it, as in \"Prime: yes\""
                .to_owned(),
        );
    }
    let listed = Vec::from_iter(check.options.iter().map(quoted)).join(", ");
    let description = match (several, check.options.len()) {
        (_, 1) => format!("words that mean {listed}"),
        (true, _) => format!("several choices in order, each among {listed}"),
        (false, _) => format!("a choice among {listed}"),
    };
    let name = check.labels.last().cloned();
    lesson.add(name.as_deref().unwrap_or("Choice"), CheckKind::Choice(check), description);
    Some(())
}

/// The check and each answer's options, if the check finds just those.
fn options(
    samples: &Samples,
    said: &[Vec<Phrase>],
    several: bool,
) -> Option<(ChoiceCheck, Vec<Vec<usize>>)> {
    let mut all: Vec<&Phrase> = Vec::new();
    let mut wanted = Vec::new();
    for phrases in said {
        wanted.push(Vec::from_iter(phrases.iter().map(|phrase| {
            all.iter().position(|it| *it == phrase).unwrap_or_else(|| {
                all.push(phrase);
                all.len() - 1
            })
        })));
        (all.len() <= MOST_OPTIONS).then_some(())?;
    }
    // "Your grade is" leads up to every option.
    let is_shared = |at: &usize| {
        all.len() > 1 && all.iter().all(|it| it.len() > at + 1 && it[*at] == all[0][*at])
    };
    let lead = (0..).take_while(is_shared).count();
    let option = |phrase: &&Phrase| {
        let own = &phrase[lead..];
        own[own[..own.len() - 1].iter().take_while(|it| is_function_word(it)).count()..].join(" ")
    };
    let mut labels = Vec::from_iter(
        all.first()?[..lead].iter().filter(|it| it.len() > 1 && is_telling(it)).cloned(),
    );
    if labels.is_empty() {
        labels = samples.results.first().map(heading).unwrap_or_default();
    }
    let check = ChoiceCheck {
        options: all.iter().map(option).collect(),
        labels,
        several,
        ..ChoiceCheck::default()
    };
    let choice = Choice::new(0, &check).ok()?;
    let is_found = samples
        .results
        .iter()
        .zip(&wanted)
        .all(|(it, wanted)| choice.expect(&it.printout) == *wanted);
    let is_elsewhere = samples.idle.iter().any(|it| !choice.expect(&it.printout).is_empty());
    (is_found && !is_elsewhere).then_some((check, wanted))
}

/// The "prime" of "Prime: True".
fn heading(Sample { printout, .. }: &Sample) -> Vec<String> {
    let first = printout.pieces.iter().rposition(|it| it.role == Role::News && !it.is_number());
    let own = first.map(|at| printout.clauses[printout.pieces[at].clause].pieces.clone());
    let first = own
        .filter(|own| own.clone().all(|at| printout.pieces[at].role != Role::Item))
        .map(|own| own.start);
    let clause = first.and_then(|at| printout.beside(at, -1)).map(|it| it.clause);
    let clause = clause.filter(|&it| printout.clauses[it].is_open && !printout.asks(it));
    let pieces = clause.map(|it| printout.pieces_of(it)).unwrap_or_default();
    let words = pieces.iter().filter(|it| it.role != Role::Echo).filter_map(Piece::word);
    words.filter(|word| is_telling(word)).map(str::to_owned).collect()
}
