//! Whose each submission is. A wrong match gives one student another's mark, so a name that fits
//! two people matches nobody, and a number is compared only with numbers of its own kind.

use std::collections::{HashMap, HashSet};

use unicode_normalization::UnicodeNormalization;

use super::{Person, Roster};
use crate::model::{Lms, Student};
use crate::sheets::loose_id;
use crate::sheets::table::key;

/// What is known of a submission's owner.
pub struct Claim<'a> {
    pub submission: &'a str,
    pub student: Option<&'a Student>,
    pub lms: Option<Lms>,
}

/// With places in the roster.
pub enum Match {
    ById(usize),
    ByName(usize),
    Group(Vec<usize>),
    /// The name fits several people, or several submissions have it.
    Ambiguous,
    Nobody,
}

impl Match {
    pub fn people(&self) -> &[usize] {
        match self {
            Self::ById(person) | Self::ByName(person) => std::slice::from_ref(person),
            Self::Group(members) => members,
            Self::Ambiguous | Self::Nobody => &[],
        }
    }

    pub fn is_group(&self) -> bool {
        matches!(self, Self::Group(_))
    }
}

/// One match for each claim.
pub fn find(roster: &Roster, claims: &[Claim]) -> Vec<Match> {
    let directory = Directory::of(roster);
    let prefix = shared_prefix(claims);
    let mut matches: Vec<_> = claims.iter().map(|claim| directory.find(claim, prefix)).collect();
    let mut claimants = vec![0; roster.people.len()];
    for &person in matches.iter().flat_map(Match::people) {
        claimants[person] += 1;
    }
    for found in &mut matches {
        if matches!(found, Match::ByName(person) if claimants[*person] > 1) {
            *found = Match::Ambiguous;
        }
    }
    matches
}

/// `lab-3-`, where every repository is called `lab-3-<login>`.
fn shared_prefix<'a>(claims: &[Claim<'a>]) -> &'a str {
    let mut names =
        claims.iter().filter(|claim| claim.student.is_none()).map(|claim| claim.submission);
    let Some(first) = names.next() else { return "" };
    let others: Vec<_> = names.collect();
    let mut prefixes = first.rmatch_indices(['-', '_']).map(|(at, _)| &first[..=at]);
    prefixes
        .find(|prefix| !others.is_empty() && others.iter().all(|name| name.starts_with(prefix)))
        .unwrap_or("")
}

#[derive(Default)]
struct Index(HashMap<String, Vec<usize>>);

impl Index {
    fn add(&mut self, key: String, person: usize) {
        let people = self.0.entry(key).or_default();
        if people.last() != Some(&person) {
            people.push(person);
        }
    }

    fn get(&self, key: &str) -> &[usize] {
        self.0.get(key).filter(|_| !key.is_empty()).map_or(&[], Vec::as_slice)
    }
}

struct Directory<'a> {
    roster: &'a Roster,
    keys: Index,
    ids: Index,
    names: Index,
    groups: Index,
}

impl<'a> Directory<'a> {
    fn of(roster: &'a Roster) -> Self {
        let [mut keys, mut ids, mut names, mut groups] = <[Index; 4]>::default();
        for (place, Person { student, other_ids, group, .. }) in roster.people.iter().enumerate() {
            let login = student.email.as_deref().and_then(|email| Some(email.split_once('@')?.0));
            for id in student
                .id
                .iter()
                .chain(&student.email)
                .chain(other_ids)
                .map(String::as_str)
                .chain(login)
            {
                ids.add(loose_id(id), place);
            }
            student.id.iter().for_each(|id| keys.add(loose_id(id), place));
            student
                .name
                .iter()
                .flat_map(|name| spellings(name))
                .for_each(|name| names.add(name, place));
            group.iter().for_each(|group| groups.add(squashed(group), place));
        }
        Self { roster, keys, ids, names, groups }
    }

    fn find(&self, claim: &Claim, prefix: &str) -> Match {
        let Some(student) = claim.student else {
            return self.find_by_label(claim.submission, prefix);
        };
        let name = student.name.as_deref().unwrap_or_default();
        let keyed =
            self.keys.get(&loose_id(student.id.as_deref().unwrap_or_default())).first().copied();
        let listed_name =
            keyed.and_then(|person| self.roster.people[person].student.name.as_deref());
        let members = self.groups.get(&squashed(name));
        match (claim.lms, keyed) {
            (_, Some(person)) if listed_name == Some(name) => Match::ById(person),
            // A group's number looks like a participant's, but is not one.
            (Some(Lms::Moodle), _) if !members.is_empty() => Match::Group(members.to_vec()),
            (Some(Lms::Moodle), Some(_))
                if listed_name.is_some_and(|listed| is_someone_else(name, listed)) =>
            {
                self.find_by_name(name)
            }
            (Some(lms), _) if claim.lms == self.roster.lms && lms != Lms::Brightspace => {
                keyed.map_or(Match::Nobody, Match::ById)
            }
            _ => self.find_elsewhere(student, claim.lms),
        }
    }

    /// For a student from another system than the roster's, whose inner numbers mean nothing here.
    fn find_elsewhere(&self, student: &Student, lms: Option<Lms>) -> Match {
        let name = student.name.as_deref().unwrap_or_default();
        let is_portable = match lms {
            Some(Lms::Canvas) => self.roster.lms.is_none(),
            Some(Lms::Moodle | Lms::Brightspace) => false,
            _ => true,
        };
        let email = student.email.as_deref();
        let login = email.and_then(|email| Some(email.split_once('@')?.0));
        let ids = [email, student.id.as_deref().filter(|_| is_portable), login];
        let by_id = ids.into_iter().flatten().find_map(|id| self.find_by_id(id));
        by_id.unwrap_or_else(|| self.find_by_name(name))
    }

    /// For an entry of a plain folder: `mquill.cpp`, `Mara Quill` or `lab-3-mquill`.
    fn find_by_label(&self, label: &str, prefix: &str) -> Match {
        let stem = label.rsplit_once('.').map_or(label, |(stem, _)| stem);
        let labels =
            [label, stem].into_iter().flat_map(|label| [Some(label), label.strip_prefix(prefix)]);
        let found = labels
            .flatten()
            .map(|label| self.find_by_id(label).unwrap_or_else(|| self.find_by_name(label)));
        found.into_iter().find(|found| !matches!(found, Match::Nobody)).unwrap_or(Match::Nobody)
    }

    fn find_by_id(&self, id: &str) -> Option<Match> {
        match self.ids.get(&loose_id(id)) {
            [person] => Some(Match::ById(*person)),
            _ => None,
        }
    }

    fn find_by_name(&self, name: &str) -> Match {
        match self.names.get(&squashed(name)) {
            [] => Match::Nobody,
            [person] => Match::ByName(*person),
            _ => Match::Ambiguous,
        }
    }
}

/// Letters and digits only, without case or accents.
fn squashed(name: &str) -> String {
    key(&name
        .nfd()
        .filter(|c| !unicode_normalization::char::is_combining_mark(*c))
        .collect::<String>())
}

/// The name with each of its words put first in turn, as `Quill, Mara` is for `Mara Quill`.
fn spellings(name: &str) -> Vec<String> {
    const MOST_WORDS: usize = 8;
    let words: Vec<_> = name.splitn(MOST_WORDS, [' ', ',']).map(squashed).collect();
    (0..words.len()).map(|first| [&words[first..], &words[..first]].concat().concat()).collect()
}

/// Two full names with no word in common. One word alone is the "Participant" of blind marking.
fn is_someone_else(name: &str, listed: &str) -> bool {
    let words = |name: &str| {
        name.split([' ', ',', '-'])
            .map(squashed)
            .filter(|word| !word.is_empty())
            .collect::<HashSet<_>>()
    };
    words(name).len() > 1 && words(name).is_disjoint(&words(listed))
}
