//! What a program's outputs have in common. Text that never changes is its wording, a number that
//! follows the input is an echo, and the rest is news.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::given::Given;
use super::printout::{Piece, Printout, Role};
use super::vocabulary::singular;

/// With fewer outputs than this, much is the same by chance.
pub const FEWEST_OUTPUTS: usize = 3;

/// An echo comes early, and looking further would take too long.
const MOST_ECHOING_PIECES: usize = 400;
const MOST_IN_ORDER: usize = 128;

/// A text, and the input that it is about.
pub type Output<'a> = (&'a str, &'a Given);

#[derive(Debug, Default)]
pub struct Wording {
    outputs: usize,
    /// What every output starts with, where that ends in the middle of a word.
    run_on_prompt: Option<String>,
    echoes_text: bool,
    echoes_list: bool,
    /// The clauses that every result has, and how often at least.
    clauses: HashMap<String, usize>,
    /// The same, for the words of the other clauses.
    words: HashMap<String, usize>,
    /// In how many outputs each word or number is news.
    spread: HashMap<String, usize>,
    places: HashMap<Surroundings, Place>,
    /// For the first, second… number in some surroundings, a bit for each field of the input that it always equals.
    echoes: HashMap<(Surroundings, usize), u64>,
    /// The same, for the first, second… number of every output.
    echoes_in_order: Vec<u64>,
}

/// The word and the signs on each side of a number.
pub type Surroundings = String;

#[derive(Debug, Default)]
struct Place {
    /// In how many outputs each value stands there.
    values: HashMap<String, usize>,
    is_ever_undashed: bool,
}

impl Wording {
    /// `results` are the outputs for cases that want a result. `others` help to know the numbers.
    pub fn of(results: &[Output], others: &[Output]) -> Self {
        if results.len() + others.len() < 2 {
            return Self::default();
        }
        let all = Vec::from_iter(results.iter().chain(others));
        let mut wording =
            Self { outputs: all.len(), run_on_prompt: run_on_prompt(results), ..Self::default() };
        let mut printouts = Vec::from_iter(all.iter().map(|(text, _)| wording.cut(text)));
        let echoing = printouts.iter().zip(&all).take(results.len());
        let echoing = echoing.filter(|(printout, it)| !text_echoes(printout, it.1).is_empty());
        wording.echoes_text = 2 * echoing.count() > results.len();
        let echoing = printouts
            .iter()
            .zip(results)
            .filter(|(printout, it)| list_echo(printout, it.1).is_some());
        wording.echoes_list = wording.is_known() && 2 * echoing.count() > results.len();
        for (printout, (_, given)) in printouts.iter().zip(&all) {
            wording.note_numbers(printout, given);
        }
        printouts.truncate(results.len());
        let fields = printouts.iter().zip(results).map(|(printout, (_, given))| {
            let values = printout.pieces.iter().filter_map(|it| it.value).take(MOST_IN_ORDER);
            Vec::from_iter(values.map(|value| given.fields_with(value)))
        });
        let in_both = |a: Vec<u64>, b: Vec<u64>| a.iter().zip(b).map(|(a, b)| a & b).collect();
        wording.echoes_in_order =
            fields.reduce(in_both).filter(|_| wording.is_known()).unwrap_or_default();
        for (printout, (_, given)) in printouts.iter_mut().zip(results) {
            wording.mark_echoes_and_numbers(printout, given);
        }
        if results.len() > 1 {
            wording.clauses = in_all(printouts.iter().map(clause_counts));
            printouts.iter_mut().for_each(|printout| wording.mark_clauses(printout));
            wording.words = in_all(printouts.iter().map(word_counts));
        }
        for printout in &mut printouts {
            wording.mark_words(printout);
            let news = printout.pieces.iter().filter(|piece| piece.role == Role::News);
            for text in HashSet::<&String>::from_iter(news.map(|piece| &piece.text)) {
                *wording.spread.entry(text.clone()).or_default() += 1;
            }
        }
        wording
    }

    pub fn is_known(&self) -> bool {
        self.outputs >= FEWEST_OUTPUTS
    }

    /// Whether a word or a number is news in several outputs, as one that is made from the input is not.
    pub fn recurs(&self, text: &str) -> bool {
        self.spread.get(text).is_some_and(|outputs| *outputs > 1)
    }

    /// An output, with the role of each piece.
    pub fn read(&self, text: &str, given: &Given) -> Printout {
        let mut printout = self.cut(text);
        self.mark_echoes_and_numbers(&mut printout, given);
        if self.outputs > 1 {
            self.mark_clauses(&mut printout);
            self.mark_words(&mut printout);
            self.mark_lone_counts(&mut printout);
        }
        let mut news =
            (0..printout.pieces.len()).filter(|&at| printout.pieces[at].role == Role::News);
        printout.only_news = news.next().filter(|_| news.next().is_none());
        printout
    }

    fn cut(&self, text: &str) -> Printout {
        let prompt = self.run_on_prompt.as_ref().filter(|prompt| text.starts_with(*prompt));
        Printout::new(text.to_owned(), prompt.map(String::len))
    }

    fn note_numbers(&mut self, printout: &Printout, given: &Given) {
        let mut seen = HashSet::new();
        for (at, around, nth) in numbers_in_place(printout) {
            let piece = &printout.pieces[at];
            let place = self.places.entry(around.clone()).or_default();
            place.is_ever_undashed |= !piece.text.starts_with('-');
            if seen.insert((around.clone(), &piece.text)) {
                *place.values.entry(piece.text.clone()).or_default() += 1;
            }
            *self.echoes.entry((around, nth)).or_insert(u64::MAX) &=
                piece.value.map_or(0, |value| given.fields_with(value));
        }
    }

    fn mark_echoes_and_numbers(&self, printout: &mut Printout, given: &Given) {
        for (order, (at, around, nth)) in numbers_in_place(printout).into_iter().enumerate() {
            let may_be_unsigned = printout.may_be_unsigned(at);
            let is_in_name = printout.is_in_name(at);
            let piece = &mut printout.pieces[at];
            let place = self.places.get(&around).filter(|_| self.outputs > 1);
            let count = place.and_then(|it| it.values.get(&piece.text)).copied().unwrap_or(0);
            let is_alone = place.is_some_and(|it| it.values.len() == 1);
            // "Sum:-6" has a minus sign, unless the dash is always there.
            if may_be_unsigned && self.is_known() && place.is_some_and(|it| !it.is_ever_undashed) {
                piece.other_reading = piece.text.strip_prefix('-').map(str::to_owned);
            }
            let followed = self.echoes.get(&(around, nth)).copied().unwrap_or(u64::MAX)
                | self.echoes_in_order.get(order).unwrap_or(&0);
            if (count > 1 && (is_alone || count == self.outputs)) || is_in_name {
                piece.role = Role::Wording;
            } else if piece.value.is_some_and(|value| given.fields_with(value) & followed != 0) {
                piece.role = Role::Echo;
            }
        }
        for at in list_echo(printout, given).filter(|_| self.echoes_list).unwrap_or_default() {
            printout.pieces[at].role = Role::Echo;
        }
        if self.echoes_text || !self.is_known() {
            for at in text_echoes(printout, given) {
                printout.pieces[at].role = Role::Echo;
            }
        }
    }

    fn mark_clauses(&self, printout: &mut Printout) {
        let mut seen = HashMap::<String, usize>::new();
        for clause in 0..printout.clauses.len() {
            let shape = printout.shape(clause);
            let Some(&always) = self.clauses.get(&shape) else { continue };
            let count = seen.entry(shape).or_default();
            *count += 1;
            printout.clauses[clause].is_wording = *count <= always;
        }
    }

    fn mark_words(&self, printout: &mut Printout) {
        let counts = word_counts(printout);
        for piece in printout.pieces.iter_mut().filter(|it| !it.is_number()) {
            let is_usual = counts.get(&piece.text) <= self.words.get(&piece.text);
            if piece.role == Role::News && (printout.clauses[piece.clause].is_wording || is_usual) {
                piece.role = Role::Wording;
            }
        }
    }

    /// "1 hour" is news though it is never 2, if some outputs lack it.
    fn mark_lone_counts(&self, printout: &mut Printout) {
        for clause in 0..printout.clauses.len() {
            let count = printout.clauses[clause].pieces.start;
            if printout.pieces[count].role == Role::Wording
                && printout.is_lone_count(clause)
                && !self.clauses.contains_key(&printout.shape(clause))
            {
                printout.pieces[count].role = Role::News;
            }
        }
    }
}

pub fn surroundings(printout: &Printout, at: usize) -> Surroundings {
    let word =
        |offset| singular(printout.beside(at, offset).map_or("", |it| it.word().unwrap_or("#")));
    let signs = |gap: &str| -> String {
        gap.chars().filter(|c| !c.is_whitespace() && *c != '-').take(4).collect()
    };
    let before = printout.gap_before(at).rsplit('\n').next().unwrap_or_default();
    let after = printout.gap_after(at);
    format!("{} {}#{} {}", word(-1), signs(before), signs(after), word(1))
}

/// Each number, its surroundings, and how many earlier ones had the same.
fn numbers_in_place(printout: &Printout) -> Vec<(usize, Surroundings, usize)> {
    let mut counts = HashMap::<Surroundings, usize>::new();
    let in_place = |at| {
        let around = surroundings(printout, at);
        let count = counts.entry(around.clone()).or_default();
        *count += 1;
        (at, around, *count)
    };
    printout.numbers().map(in_place).collect()
}

/// The pieces in which a list of numbers first comes back, with or without its count or its end mark.
fn list_echo(printout: &Printout, given: &Given) -> Option<Range<usize>> {
    let values = Vec::from_iter(given.numbers.iter().map(|it| it.parse::<f64>().ok()));
    let pieces = &printout.pieces[..printout.pieces.len().min(MOST_ECHOING_PIECES)];
    let lists = [&values[..], values.get(1..)?, values.split_last()?.1];
    lists.into_iter().filter(|list| list.len() > 1).find_map(|list| {
        let is_echo = |them: &[Piece]| them.iter().map(|it| &it.value).eq(list);
        pieces.windows(list.len()).position(is_echo).map(|start| start..start + list.len())
    })
}

/// The pieces in which each line of words first comes back.
fn text_echoes(printout: &Printout, given: &Given) -> Vec<usize> {
    let pieces = &printout.pieces[..printout.pieces.len().min(MOST_ECHOING_PIECES)];
    let lower = Vec::from_iter(pieces.iter().map(|piece| piece.text.to_lowercase()));
    let find = |line: &Vec<String>| {
        let is_echo = |start: &usize| {
            lower[*start..].starts_with(line) && !printout.clauses[pieces[*start].clause].is_prompt
        };
        (0..lower.len()).find(is_echo).map(|start| start..start + line.len())
    };
    given.texts.iter().filter_map(find).flatten().collect()
}

/// "Enter a number" runs into "prime" in one output, and into "not prime" in another.
fn run_on_prompt(outputs: &[Output]) -> Option<String> {
    let (first, _) = outputs.first().filter(|_| outputs.len() >= FEWEST_OUTPUTS)?;
    let shared =
        |(text, _): &Output| text.bytes().zip(first.bytes()).take_while(|(a, b)| a == b).count();
    let start = &first[..first.floor_char_boundary(outputs.iter().map(shared).min()?)];
    let last_word = start.rsplit(|c: char| !c.is_ascii_alphabetic()).next()?;
    let goes_on = |(text, _): &Output| text[start.len()..].starts_with(char::is_alphanumeric);
    (last_word.len() >= 3 && outputs.iter().all(goes_on)).then(|| start.to_owned())
}

fn clause_counts(printout: &Printout) -> HashMap<String, usize> {
    counts((0..printout.clauses.len()).map(|clause| printout.shape(clause)))
}

fn word_counts(printout: &Printout) -> HashMap<String, usize> {
    let words = printout.pieces.iter().filter(|piece| {
        !piece.is_number() && piece.role != Role::Echo && !printout.clauses[piece.clause].is_wording
    });
    counts(words.map(|piece| piece.text.clone()))
}

fn counts(texts: impl Iterator<Item = String>) -> HashMap<String, usize> {
    let mut counts = HashMap::new();
    texts.for_each(|text| *counts.entry(text).or_default() += 1);
    counts
}

fn in_all(each: impl Iterator<Item = HashMap<String, usize>>) -> HashMap<String, usize> {
    let both = |mut least: HashMap<String, usize>, next: HashMap<String, usize>| {
        least.retain(|text, count| next.get(text).map(|it| *count = *it.min(count)).is_some());
        least
    };
    each.reduce(both).unwrap_or_default()
}
