//! Learns a sequence: a list or a table of numbers, a list with words in it, or a text.

use std::collections::BTreeSet;

use super::samples::{Sample, Samples};
use super::{Lesson, cues};
use crate::compare::meaning::printout::{Printout, Role};
use crate::compare::meaning::sequence::{Sequence, listed};
use crate::compare::tolerance::Tolerance;
use crate::model::{CheckKind, SequenceCheck};

/// Fewer are not yet known to be a list.
const FEWEST_ITEMS: usize = 3;
/// Where every answer has as many, fewer than this are numbers that each mean something.
const FEWEST_IN_FIXED_LIST: usize = 5;

/// The pieces of one answer that are items, and the first piece of their region.
type Region = (Vec<usize>, usize);
type Finder = fn(&Printout) -> Region;

pub fn learn_list(samples: &mut Samples, tolerance: Tolerance, lesson: &mut Lesson) {
    let plain = SequenceCheck {
        absolute_tolerance: tolerance.absolute,
        relative_tolerance: tolerance.relative,
        ..SequenceCheck::default()
    };
    let forms: [(Finder, SequenceCheck); 4] = [
        (mixed_list, SequenceCheck { words: true, ..plain.clone() }),
        (counted_rows, SequenceCheck { last_of_line: true, ..plain.clone() }),
        (list, plain.clone()),
        (rows, plain),
    ];
    for (find, check) in forms {
        let regions = Vec::from_iter(samples.results.iter().map(|it| find(&it.printout)));
        let lengths = BTreeSet::from_iter(regions.iter().map(|(items, _)| items.len()));
        let longest = lengths.last().copied().unwrap_or(0);
        let is_fixed_list = longest >= FEWEST_IN_FIXED_LIST && !check.words;
        let is_list = longest >= FEWEST_ITEMS && (lengths.len() > 1 || is_fixed_list);
        let Some(sequence) = is_list.then(|| learn(samples, &regions, check, lesson)).flatten()
        else {
            continue;
        };
        for Sample { printout, .. } in &mut samples.results {
            let items = sequence.pieces(printout);
            let lines = BTreeSet::from_iter(items.iter().map(|&at| printout.pieces[at].line));
            let rest_of_row = (0..printout.pieces.len()).filter(|&at| {
                sequence.settings.last_of_line && lines.contains(&printout.pieces[at].line)
            });
            let between = items.first().zip(items.last()).map_or(0..0, |(first, last)| {
                *first..(last + 1..).find(|&at| !printout.continues_word(at)).unwrap_or(*last)
            });
            for at in Vec::from_iter(between.chain(rest_of_row)) {
                printout.pieces[at].role = Role::Item;
            }
        }
        return;
    }
}

/// All that is news in each answer, word for word. False if nothing points at that.
pub fn learn_text(samples: &Samples, lesson: &mut Lesson) -> bool {
    let region = |Sample { printout, .. }: &Sample| {
        let is_news = |at: &usize| printout.pieces[*at].role == Role::News;
        let all = 0..printout.pieces.len();
        let ends = all.clone().find(is_news).zip(all.rev().find(is_news));
        ends.map_or_else(Region::default, |(first, last)| {
            ((first..=last).filter(|&at| !printout.continues_word(at)).collect(), first)
        })
    };
    let regions = Vec::from_iter(samples.results.iter().map(region));
    learn(samples, &regions, SequenceCheck { words: true, ..SequenceCheck::default() }, lesson)
        .is_some()
}

/// Finds the texts between which the items stand in every answer.
fn learn(
    samples: &Samples,
    regions: &[Region],
    check: SequenceCheck,
    lesson: &mut Lesson,
) -> Option<Sequence> {
    let all = || samples.results.iter().zip(regions);
    let (longest, (items, start)) = all().max_by_key(|(_, (items, _))| items.len())?;
    let least = FEWEST_ITEMS.min(items.len());
    let with_none =
        |cues: Vec<String>| Vec::from_iter([None].into_iter().chain(cues.into_iter().map(Some)));
    let afters = with_none(cues::before(&longest.printout, *start));
    let befores = with_none(cues::after(&longest.printout, *items.last()?));
    let candidates =
        afters.iter().flat_map(|after| befores.iter().map(move |before| (after, before)));
    let mut candidates = candidates.filter_map(|(after, before)| {
        Sequence::new(
            0,
            &SequenceCheck { after: after.clone(), before: before.clone(), ..check.clone() },
        )
        .ok()
    });
    let sequence = candidates.find(|sequence| {
        let fits = |(sample, (items, _)): (&Sample, &Region)| {
            let found = sequence.pieces(&sample.printout);
            // A list may equal its input by chance, as when that is sorted already.
            let is_echo = || found.iter().all(|&at| sample.printout.pieces[at].role == Role::Echo);
            if items.len() >= least {
                found == *items
            } else {
                found.len() >= items.len() && (found.len() < least || check.words || is_echo())
            }
        };
        all().all(fits) && samples.idle.iter().all(|it| sequence.pieces(&it.printout).is_empty())
    })?;
    let example = sequence.expect(&longest.printout, &longest.given)?.texts;
    let what = if check.words { "words" } else { "numbers" };
    let description =
        format!("{what} in order, with none missing and none added, such as {}", listed(&example));
    lesson.add(
        if check.words { "Text" } else { "Sequence" },
        CheckKind::Sequence(sequence.settings.clone()),
        description,
    );
    Some(sequence)
}

/// The longest stretch of numbers with only signs between them: `1, 1, 2, 3`.
fn list(printout: &Printout) -> Region {
    let numbers = Vec::from_iter(printout.numbers());
    let runs =
        numbers.chunk_by(|&a, &b| b == a + 1 && !printout.gap_before(b).contains([':', '=']));
    let has_news = |run: &[usize]| run.iter().any(|&at| printout.pieces[at].role == Role::News);
    let longest =
        runs.max_by_key(|run| (has_news(run) && run.len() > 1, run.len())).unwrap_or_default();
    let is_constant =
        longest.len() > 1 && longest.iter().all(|&at| printout.pieces[at].role == Role::Echo);
    if is_constant {
        Region::default()
    } else {
        (longest.to_vec(), longest.first().copied().unwrap_or(0))
    }
}

/// The numbers of each line in the longest stretch of lines that are worded alike.
fn table(printout: &Printout) -> Vec<Vec<usize>> {
    let numbers = Vec::from_iter(printout.numbers());
    let lines = Vec::from_iter(
        numbers.chunk_by(|&a, &b| printout.pieces[a].line == printout.pieces[b].line),
    );
    // A prompt may stand before the first number of the first line.
    let shape = |line: &[usize]| {
        let inside = &printout.pieces[line[0]..=line[line.len() - 1]];
        let word = |step| {
            printout
                .beside(line[line.len() - 1], step)
                .map(|it| it.word().map(|word| word.trim_end_matches('s')))
        };
        (
            inside.len(),
            line.len(),
            word(1),
            word(-1).filter(|_| !printout.gap_before(line[0]).contains('?')),
        )
    };
    let tables = lines.chunk_by(|a, b| shape(a) == shape(b));
    let has_news = |table: &&[&[usize]]| {
        table.iter().copied().flatten().any(|&at| printout.pieces[at].role != Role::Wording)
    };
    let longest = tables.filter(has_news).max_by_key(|table| table.len()).unwrap_or_default();
    longest.iter().map(|line| line.to_vec()).collect()
}

fn rows(printout: &Printout) -> Region {
    let table =
        Some(table(printout)).filter(|table| table.len() >= FEWEST_ITEMS).unwrap_or_default();
    let is_named =
        |row: &Vec<usize>| row.len() > 1 && printout.pieces[row[0]].role == Role::Wording;
    // In "50 cents: 1", the first number is a label.
    let items = if table.iter().all(is_named) { Vec::new() } else { table.concat() };
    let start = items.first().copied().unwrap_or(0);
    (items, start)
}

/// `Year 1: 1050.00`, where all but the last number of a line count the lines or repeat the input.
fn counted_rows(printout: &Printout) -> Region {
    let table = table(printout);
    let Some(first) = table.first().filter(|row| row.len() > 1 && table.len() > 1) else {
        return Region::default();
    };
    let is_plain = |column: usize| {
        let value = |row: &Vec<usize>| printout.pieces[row[column]].value.unwrap_or_default();
        [0.0, 1.0]
            .iter()
            .any(|step| table.windows(2).all(|rows| value(&rows[1]) - value(&rows[0]) == *step))
    };
    match (0..first.len() - 1).all(is_plain) {
        true => {
            (table.iter().map(|row| row[row.len() - 1]).collect(), row_start(printout, first[0]))
        }
        false => Region::default(),
    }
}

/// The start of the clause in which a row's first number stands.
fn row_start(printout: &Printout, at: usize) -> usize {
    printout.clauses[printout.pieces[at].clause].pieces.start
}

/// `1, 2, Fizz, 4`: the longest stretch of pieces that each stand alone, if a word comes twice in it.
fn mixed_list(printout: &Printout) -> Region {
    let is_alone = |at: usize| {
        let clause = &printout.clauses[printout.pieces[at].clause];
        clause.pieces.len() == 1 && !clause.is_open
    };
    let alone = Vec::from_iter((0..printout.pieces.len()).filter(|&at| is_alone(at)));
    let longest =
        alone.chunk_by(|a, b| a + 1 == *b).max_by_key(|run| run.len()).unwrap_or_default();
    let words = Vec::from_iter(longest.iter().filter_map(|&at| printout.pieces[at].word()));
    match BTreeSet::from_iter(&words).len() < words.len() {
        true => (
            longest.iter().copied().filter(|&at| !printout.continues_word(at)).collect(),
            longest[0],
        ),
        false => Region::default(),
    }
}
