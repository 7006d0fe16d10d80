//! Learns the numbers: one check for each, with a way to find it in every answer.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::num::NonZeroIsize;

use super::labels::{self, Label};
use super::samples::{Sample, Samples};
use super::{FEWEST_VALUES, Lesson, cues};
use crate::compare::meaning::number::{Numbers, placed};
use crate::compare::meaning::printout::Role;
use crate::compare::meaning::vocabulary::singular;
use crate::compare::quoted;
use crate::compare::tolerance::Tolerance;
use crate::model::{CheckKind, NumberCheck};

/// An answer with more is a table that was not understood.
const MOST_QUANTITIES: usize = 24;

/// The numbers that are the same thing in each answer.
struct Quantity {
    label: Label,
    /// The piece in each sample that has it.
    pieces: BTreeMap<usize, usize>,
    check: NumberCheck,
}

/// Returns the words that are labels. The numbers are no news afterwards.
pub fn learn(samples: &mut Samples, tolerance: Tolerance, lesson: &mut Lesson) -> Vec<String> {
    let mut quantities = quantities(&samples.results);
    if quantities.len() > MOST_QUANTITIES {
        lesson.is_partial = true;
        return Vec::new();
    }
    name(&mut quantities, &samples.results);
    // A word for the input can change what a label is read to mean, so they are tried together.
    let misread = misread(&quantities, samples);
    let mut label_words = Vec::new();
    let together =
        Vec::from_iter(quantities.iter().map(|it| is_left_out_for_zero(it, &quantities, samples)));
    for ((quantity, is_misread), zero_if_absent) in quantities.iter_mut().zip(misread).zip(together)
    {
        label_words.extend(quantity.label.words.iter().cloned());
        let check =
            if is_misread { quantity.placed(samples) } else { Some(quantity.check.clone()) };
        let Some(check) = check else {
            lesson.is_partial = true;
            continue;
        };
        let (absolute_tolerance, relative_tolerance) = (tolerance.absolute, tolerance.relative);
        quantity.check =
            NumberCheck { zero_if_absent, absolute_tolerance, relative_tolerance, ..check };
        lesson.add(
            &quantity.name(),
            CheckKind::Number(quantity.check.clone()),
            quantity.description(samples),
        );
    }
    lesson.warnings.extend(warnings(&quantities, &samples.results));
    for (index, quantity) in quantities.iter().enumerate() {
        for (&sample, &at) in &quantity.pieces {
            samples.results[sample].printout.pieces[at].role = Role::Item;
            samples.results[sample].quantities.push(index);
        }
    }
    label_words
}

fn quantities(samples: &[Sample]) -> Vec<Quantity> {
    let (mut all, mut places, mut counts) =
        (Vec::<Quantity>::new(), HashMap::new(), HashMap::new());
    for site in labels::sites(samples) {
        let nth: &mut usize = counts.entry((site.sample, site.label.key())).or_default();
        *nth += 1;
        let place = *places.entry((site.label.key(), *nth)).or_insert(all.len());
        match all.get_mut(place) {
            // The plural reads better.
            Some(known) if site.label.words.concat().len() > known.label.words.concat().len() => {
                known.label = site.label
            }
            Some(_) => {}
            None => all.push(Quantity {
                label: site.label,
                pieces: BTreeMap::new(),
                check: NumberCheck::default(),
            }),
        }
        all[place].pieces.insert(site.sample, site.at);
    }
    all
}

/// A label or a word that two numbers share names neither.
fn name(quantities: &mut [Quantity], samples: &[Sample]) {
    let stems =
        |words: &[String]| Vec::from_iter(words.iter().map(|word| singular(word).into_owned()));
    let all = Vec::from_iter(quantities.iter().map(|it| stems(&it.label.words)));
    for (Quantity { label, check, .. }, own) in quantities.iter_mut().zip(&all) {
        let is_unique = !own.is_empty() && all.iter().filter(|it| *it == own).count() == 1;
        check.labels.extend(is_unique.then(|| label.words.join(" ")));
        check.labels.extend(label.mark.clone().filter(|_| !is_unique));
        let is_own = |word: &&String| {
            all.iter().filter(|it| it.contains(&singular(word).into_owned())).count() == 1
        };
        check
            .loose_labels
            .extend(label.words.iter().filter(|_| own.len() > 1).filter(is_own).cloned());
    }
    // Two labels can still be one to the reader, as "week end" and "weekend" are.
    let mut numbers = Numbers::default();
    for Quantity { check, .. } in quantities.iter_mut() {
        if numbers.add(0, &NumberCheck { position: NonZeroIsize::new(1), ..check.clone() }).is_err()
        {
            *check = NumberCheck::default();
        }
    }
    let is_label = |word: &String| all.concat().contains(&singular(word).into_owned());
    if let Some(first) = quantities.first_mut() {
        first.check.given =
            labels::given(samples).into_iter().filter(|word| !is_label(word)).collect();
    }
}

/// For each, whether its labels fail to find it in some answer.
fn misread(quantities: &[Quantity], samples: &Samples) -> Vec<bool> {
    let mut numbers = Numbers::default();
    let mut misread = Vec::new();
    for (index, Quantity { check, .. }) in quantities.iter().enumerate() {
        let is_added = numbers.add(index, check).is_ok();
        let stand_in = NumberCheck {
            position: NonZeroIsize::new(1),
            given: check.given.clone(),
            ..NumberCheck::default()
        };
        misread.push(!is_added && numbers.add(index, &stand_in).is_ok());
    }
    for (sample, Sample { printout, given, .. }) in
        samples.results.iter().chain(&samples.idle).enumerate()
    {
        match numbers.expect(printout, given, false, &mut Vec::new()) {
            Ok(values) => {
                for ((quantity, value), is_misread) in
                    quantities.iter().zip(values).zip(&mut misread)
                {
                    *is_misread |=
                        value.map(|it| it.place) != quantity.pieces.get(&sample).copied();
                }
            }
            Err(_) => misread.fill(true),
        }
    }
    misread
}

/// It is a count that is never 0, and answers that lack it have others with which it can come.
fn is_left_out_for_zero(quantity: &Quantity, all: &[Quantity], samples: &Samples) -> bool {
    let is_count = |value: &str| value.parse::<u64>().is_ok_and(|it| it > 0);
    let is_fellow = |other: &&Quantity| {
        other.pieces.len() < samples.results.len()
            && other.pieces.keys().any(|it| quantity.pieces.contains_key(it))
    };
    !samples.is_dialogue
        && quantity.pieces.len() < samples.results.len()
        && quantity.values(&samples.results).all(is_count)
        && all.iter().filter(is_fellow).count() > 1
}

fn warnings(quantities: &[Quantity], samples: &[Sample]) -> Vec<String> {
    let mut warnings = Vec::new();
    for (place, quantity) in quantities.iter().enumerate() {
        let (name, values) =
            (quoted(quantity.name()), BTreeSet::from_iter(quantity.values(samples)));
        let lacks_some = quantity.check.zero_if_absent;
        if values.len() + usize::from(lacks_some) < FEWEST_VALUES.min(quantity.pieces.len()).max(2)
        {
            let values = Vec::from_iter(values).join(" or ");
            warnings.push(format!(
                "{name} is always {values}; add cases in which it is something else"
            ));
        }
        let is_twin = |other: &&Quantity| {
            other.pieces.keys().eq(quantity.pieces.keys())
                && other.values(samples).eq(quantity.values(samples))
        };
        if let Some(twin) = quantities[..place].iter().find(is_twin) {
            warnings.push(format!(
                "{name} always equals {}; add a case that tells them apart",
                quoted(twin.name())
            ));
        }
    }
    warnings
}

impl Quantity {
    fn values<'a>(&'a self, samples: &'a [Sample]) -> impl Iterator<Item = &'a str> {
        self.pieces.iter().map(|(sample, at)| &*samples[*sample].printout.pieces[*at].text)
    }

    fn name(&self) -> String {
        let words =
            Vec::from_iter(self.label.mark.iter().chain(&self.label.written).map(String::as_str));
        if words.is_empty() { "Result".to_owned() } else { words.join(" ") }
    }

    fn description(&self, samples: &Samples) -> String {
        let example = self
            .pieces
            .first_key_value()
            .map(|(sample, at)| samples.results[*sample].printout.marked(*at));
        let note = if self.check.zero_if_absent { "; where it is left out, it is 0" } else { "" };
        format!("a number, as in {}{note}", example.unwrap_or_default())
    }

    /// The check with the first other way to point at its number that holds in every answer.
    fn placed(&self, samples: &Samples) -> Option<NumberCheck> {
        let (&sample, &at) = self.pieces.first_key_value()?;
        let (printout, plain) = (&samples.results[sample].printout, || self.check.clone());
        // "50 cents:" tells a number from the one after "10 cents:".
        let start = printout.beside(at, -1).map(|it| printout.clauses[it.clause].pieces.start);
        let marked = start.filter(|_| self.label.mark.is_some()).map(|start| {
            printout.text[printout.pieces[start].span.start..printout.pieces[at].span.start]
                .trim()
                .to_owned()
        });
        let afters = cues::before(printout, at).into_iter().chain(marked);
        let afters = afters.map(|cue| NumberCheck { after: Some(cue), ..plain() });
        let befores =
            cues::after(printout, at).into_iter().filter(|cue| cue.contains(char::is_alphabetic));
        let befores = befores.map(|cue| NumberCheck { before: Some(cue), ..plain() });
        let earlier = printout.numbers().take_while(|&it| it < at).count() as isize;
        let positions = [earlier - printout.numbers().count() as isize, earlier + 1];
        let positions =
            positions.map(|it| NumberCheck { position: NonZeroIsize::new(it), ..plain() });
        afters.chain(befores).chain(positions).find(|check| {
            let mut all = samples.results.iter().chain(&samples.idle).enumerate();
            all.all(|(sample, it)| placed(check, &it.printout) == self.pieces.get(&sample).copied())
        })
    }
}
