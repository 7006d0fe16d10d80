//! Whose each row of the marks file is. A row has one owner, and where two are possible it has none.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::loose_id;
use super::marks::{MarksFile, NamedRow};
use crate::model::{MarksRow, Reply, is_likeness};
use crate::text;

/// Somebody whom a row can name.
#[derive(Clone)]
pub struct Owner {
    pub submission: String,
    pub student_id: Option<String>,
    /// The label of their work in the last run.
    pub label: Option<String>,
    /// Someone who has left the class gets no row, but keeps theirs from passing to a namesake.
    pub is_present: bool,
}

#[derive(Default)]
pub struct RowsByOwner {
    /// By submission.
    pub rows: HashMap<String, MarksRow>,
    /// By the name of a group of programs that print alike.
    pub of_groups: BTreeMap<String, Reply>,
    /// The submissions whose only row is blank, which takes back what was decided.
    pub emptied: HashSet<String>,
    /// A sentence for each filled row that has no effect.
    pub notes: Vec<String>,
}

/// Owners by what a spreadsheet leaves of their name or id, which is `7` for `007`.
type Index<'a> = HashMap<String, Vec<&'a Owner>>;

struct OwnerFinder<'a> {
    by_name: Index<'a>,
    by_id: Index<'a>,
    /// How many rows give each name, exactly.
    rows_naming: HashMap<&'a str, usize>,
}

impl MarksFile {
    pub fn by_owner(&self, owners: &[Owner]) -> RowsByOwner {
        let finder = OwnerFinder::new(self, owners);
        let mut found = RowsByOwner::default();
        let is_emptied =
            |row: &&NamedRow| row.content.is_none() && finder.rows_naming[&*row.submission] == 1;
        found.emptied.extend(self.rows.iter().filter(is_emptied).map(|it| it.submission.clone()));
        let mut claims = Vec::new();
        for (row, content) in self.rows.iter().filter_map(|row| Some((row, row.content.as_ref()?)))
        {
            match finder.candidates(row)[..] {
                [owner] if owner.is_present => claims.push((owner, row, content)),
                [] if is_likeness(&row.submission) => {
                    let replies = content.named_replies.iter().map(|(reply, _)| *reply);
                    found
                        .of_groups
                        .extend(replies.map(|it| (row.submission.to_ascii_lowercase(), it)));
                }
                [] | [_] => found.notes.push(unmatched(row, owners)),
                ref several => found.notes.push(format!(
                    "row {} of the marks file was applied to nobody, as it could mean {}; \
                     correct its submission, or keep that column as text",
                    row.line,
                    Vec::from_iter(several.iter().map(|it| &*it.submission)).join(" or ")
                )),
            }
        }
        claims.sort_by_key(|(owner, row, _)| owner.submission != row.submission);
        let mut lines = HashMap::new();
        for (Owner { submission, .. }, row, content) in claims {
            let line = *lines.entry(submission).or_insert(row.line);
            if found.rows.entry(submission.clone()).or_insert_with(|| content.clone()) != content {
                found.notes.push(format!(
                    "rows {line} and {} of the marks file are both about {submission}, and only row {line} applies; join them in one",
                    row.line
                ));
            }
        }
        found
    }
}

impl<'a> OwnerFinder<'a> {
    fn new(file: &'a MarksFile, owners: &'a [Owner]) -> Self {
        let (mut by_name, mut by_id, mut rows_naming) =
            (Index::new(), Index::new(), HashMap::new());
        for owner in owners {
            by_name.entry(loose_id(&owner.submission)).or_default().push(owner);
            if let Some(id) = owner.student_id.as_ref().filter(|_| owner.is_present) {
                by_id.entry(loose_id(id)).or_default().push(owner);
            }
        }
        file.rows.iter().for_each(|row| *rows_naming.entry(&*row.submission).or_default() += 1);
        Self { by_name, by_id, rows_naming }
    }

    /// By the submission's name, or failing that by the student's id. So what was granted to a
    /// missing student still holds when the work arrives under another name.
    fn candidates(&self, row: &NamedRow) -> Vec<&'a Owner> {
        let named = self.named(row);
        let identified = row.student_id.as_deref().map(|id| self.with_id(id)).unwrap_or_default();
        match (&named[..], &identified[..]) {
            ([], []) => self.with_id(&row.submission),
            ([], _) => identified,
            ([gone], [_, ..]) if !gone.is_present => identified,
            // The name is one student's, and the id another's.
            ([one], [other]) if one.student_id.is_some() && loose(one) != loose(other) => {
                vec![one, other]
            }
            _ => named,
        }
    }

    fn named(&self, row: &NamedRow) -> Vec<&'a Owner> {
        let rows_naming = |name: &str| self.rows_naming.get(name).copied().unwrap_or_default();
        let mut alike = self.by_name.get(&loose_id(&row.submission)).cloned().unwrap_or_default();
        let Some(exact) = alike.iter().copied().find(|it| it.submission == row.submission) else {
            // `007` is not `7` where `7` has a row of its own.
            alike.retain(|it| {
                it.submission.parse::<u64>().is_err() || rows_naming(&it.submission) == 0
            });
            return alike;
        };
        let label = row.content.as_ref().and_then(|content| content.hand_in.as_ref());
        let labelled = Vec::from_iter(
            alike.iter().copied().filter(|it| label.is_some() && it.label.as_ref() == label),
        );
        // Two rows of one name are what a spreadsheet makes of `007` and `7`.
        match (rows_naming(&row.submission), &labelled[..]) {
            (1, [other]) if other.submission != exact.submission => vec![exact, other],
            (1, _) => vec![exact],
            (_, [only]) => vec![only],
            _ => alike,
        }
    }

    fn with_id(&self, id: &str) -> Vec<&'a Owner> {
        let alike = self.by_id.get(&loose_id(id)).cloned().unwrap_or_default();
        let exact =
            Vec::from_iter(alike.iter().copied().filter(|it| it.student_id.as_deref() == Some(id)));
        if exact.is_empty() { alike } else { exact }
    }
}

fn loose(owner: &Owner) -> Option<String> {
    owner.student_id.as_deref().map(loose_id)
}

fn unmatched(row: &NamedRow, owners: &[Owner]) -> String {
    let present = owners.iter().filter(|it| it.is_present).map(|it| it.submission.as_str());
    let nearest = text::nearest(&row.submission, present);
    let hint = nearest.map(|name| format!("; the nearest is {name}")).unwrap_or_default();
    format!(
        "no submission matches this row of the marks file: {} (row {}{hint})",
        row.submission, row.line
    )
}
