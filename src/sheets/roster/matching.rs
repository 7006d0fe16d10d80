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
    /// It is an entry of a plain folder, whatever the roster has since added.
    pub is_plain_entry: bool,
}

impl Claim<'_> {
    /// Canvas then gives a made-up id, which may be some student's real one.
    pub fn is_anonymous(&self) -> bool {
        self.lms == Some(Lms::Canvas) && self.student.is_some_and(|student| student.name.is_none())
    }
}

/// With places in the roster.
pub enum Match {
    ById(usize),
    /// Or by an id that differs in its leading zeros.
    ByName(usize),
    Group(Vec<usize>),
    /// The name fits several people, or several submissions have it.
    Ambiguous,
    /// The id is one person's, and the name or the login another's.
    Conflicting,
    Nobody,
}

impl Match {
    pub fn people(&self) -> &[usize] {
        match self {
            Self::ById(person) | Self::ByName(person) => std::slice::from_ref(person),
            Self::Group(members) => members,
            Self::Ambiguous | Self::Conflicting | Self::Nobody => &[],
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
        if !matches!(found, Match::ById(_)) && found.people().iter().any(|&it| claimants[it] > 1) {
            *found = Match::Ambiguous;
        }
    }
    matches
}

/// `lab-3-`, where every repository is called `lab-3-<login>`.
fn shared_prefix<'a>(claims: &[Claim<'a>]) -> &'a str {
    let mut names =
        claims.iter().filter(|claim| claim.is_plain_entry).map(|claim| claim.submission);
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

/// Ids as they are written, and as a spreadsheet leaves them.
#[derive(Default)]
struct IdIndex {
    exact: Index,
    loose: Index,
}

impl IdIndex {
    fn add(&mut self, id: &str, person: usize) {
        self.exact.add(id.to_lowercase(), person);
        self.loose.add(loose_id(id), person);
    }

    fn find(&self, id: &str) -> Match {
        match (self.exact.get(&id.to_lowercase()), self.loose.get(&loose_id(id))) {
            ([person], _) => Match::ById(*person),
            ([], [person]) => Match::ByName(*person),
            ([], []) => Match::Nobody,
            _ => Match::Ambiguous,
        }
    }
}

struct Directory<'a> {
    roster: &'a Roster,
    /// The ids by which the roster's LMS finds its students.
    keys: IdIndex,
    /// Those, and logins, emails and student numbers.
    ids: IdIndex,
    names: Index,
    /// The members of each group, by its folder's name, then by its column and its own name.
    groups: HashMap<String, HashMap<&'a (usize, String), Vec<usize>>>,
}

impl<'a> Directory<'a> {
    fn of(roster: &'a Roster) -> Self {
        let (keys, ids, names, groups) = Default::default();
        let mut directory = Self { roster, keys, ids, names, groups };
        for (place, Person { student, groups, .. }) in roster.people.iter().enumerate() {
            let ids = student
                .id
                .iter()
                .chain(&student.email)
                .chain(&student.other_ids)
                .map(String::as_str);
            ids.chain(login(student)).for_each(|id| directory.ids.add(id, place));
            student.id.iter().for_each(|id| directory.keys.add(id, place));
            let names = student.name.iter().flat_map(|name| spellings(name));
            names.for_each(|name| directory.names.add(name, place));
            for group in groups {
                let alike = directory.groups.entry(as_moodle_folder(&group.1)).or_default();
                alike.entry(group).or_default().push(place);
            }
        }
        directory
    }

    fn find(&self, claim: &Claim, prefix: &str) -> Match {
        let Some(student) = claim.student else {
            return self.find_by_label(claim.submission, prefix);
        };
        let name = student.name.as_deref().unwrap_or_default();
        let keyed = self.keys.find(student.id.as_deref().unwrap_or_default());
        match claim.lms {
            _ if self.listed_name(&keyed) == Some(name) => keyed,
            Some(lms) if claim.lms != self.roster.lms || lms == Lms::Brightspace => {
                self.find_elsewhere(student, claim.lms)
            }
            Some(Lms::Moodle) => self.find_in_moodle(name, keyed),
            Some(_) => keyed,
            None => self.find_elsewhere(student, None),
        }
    }

    /// A group's number looks like a participant's, so the number counts only where the name agrees.
    fn find_in_moodle(&self, name: &str, keyed: Match) -> Match {
        if let Some(groups) = self.groups.get(&as_moodle_folder(name)) {
            return match Vec::from_iter(groups.values())[..] {
                [members] => Match::Group(members.clone()),
                _ => Match::Ambiguous,
            };
        }
        if keyed.people().is_empty() || squashed(name) == squashed(&self.roster.participant_word) {
            return keyed;
        }
        let by_name = self.find_by_name(name);
        let may_be_group = !self.groups.is_empty();
        let agrees = match self.listed_name(&keyed).map(words) {
            _ if self.names.get(&squashed(name)).contains(&keyed.people()[0]) => true,
            _ if !matches!(by_name, Match::Nobody) => false,
            // Some sites put the login or the group before the name.
            Some(listed) if may_be_group => listed.len() > 1 && listed.is_subset(&words(name)),
            Some(listed) => !listed.is_disjoint(&words(name)),
            None => !may_be_group,
        };
        if agrees { keyed } else { by_name }
    }

    /// For a student from another system than the roster's, whose inner numbers mean nothing here.
    fn find_elsewhere(&self, student: &Student, lms: Option<Lms>) -> Match {
        let is_portable = match lms {
            Some(Lms::Canvas) => self.roster.lms.is_none(),
            Some(Lms::Moodle | Lms::Brightspace) => false,
            _ => true,
        };
        if let by_email @ Match::ById(_) =
            self.ids.find(student.email.as_deref().unwrap_or_default())
        {
            return by_email;
        }
        let ids = [student.id.as_deref().filter(|_| is_portable), login(student)];
        let by_name = self.find_by_name(student.name.as_deref().unwrap_or_default());
        agreed(ids.into_iter().flatten().map(|id| self.ids.find(id)).chain([by_name]))
    }

    /// For an entry of a plain folder: `mquill.cpp`, `Mara Quill` or `lab-3-mquill`.
    fn find_by_label(&self, label: &str, prefix: &str) -> Match {
        let stem = label.rsplit_once('.').map_or(label, |(stem, _)| stem);
        let labels =
            [label, stem].into_iter().flat_map(|label| [Some(label), label.strip_prefix(prefix)]);
        let mut found = labels
            .flatten()
            .map(|label| agreed([self.ids.find(label), self.find_by_name(label)].into_iter()));
        found.find(|found| !matches!(found, Match::Nobody)).unwrap_or(Match::Nobody)
    }

    fn find_by_name(&self, name: &str) -> Match {
        match self.names.get(&squashed(name)) {
            [] => Match::Nobody,
            [person] => Match::ByName(*person),
            _ => Match::Ambiguous,
        }
    }

    fn listed_name(&self, found: &Match) -> Option<&'a str> {
        self.roster.people[*found.people().first()?].student.name.as_deref()
    }
}

/// The one person to whom every sign points that points to anybody.
fn agreed(signs: impl Iterator<Item = Match>) -> Match {
    signs.fold(Match::Nobody, |found, sign| match (found.people(), sign.people()) {
        ([one], [other]) if one != other => Match::Conflicting,
        _ if matches!(found, Match::Conflicting) => found,
        ([], [_]) => sign,
        ([], []) if matches!(found, Match::Nobody) => sign,
        _ => found,
    })
}

fn login(student: &Student) -> Option<&str> {
    Some(student.email.as_deref()?.split_once('@')?.0)
}

/// Moodle turns underscores into spaces, and drops what a file's name cannot hold.
fn as_moodle_folder(name: &str) -> String {
    let kept: String =
        name.replace('_', " ").nfc().filter(|c| !r#"&<>"`|':\/*?"#.contains(*c)).collect();
    Vec::from_iter(kept.split_whitespace()).join(" ")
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

fn words(name: &str) -> HashSet<String> {
    name.split([' ', ',', '-']).map(squashed).filter(|word| !word.is_empty()).collect()
}
