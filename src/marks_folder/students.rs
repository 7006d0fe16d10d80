//! The class that a folder's settings name: the downloads, matched to the roster.

use anyhow::Result;
use jiff::tz::TimeZone;

use super::Manifest;
use crate::digest::Digest;
use crate::intake::{self, Course, Entry, Wanted};
use crate::model::{ClassMember, Student};
use crate::sheets::Roster;

/// The students of this run. `members` are those of every shard.
pub struct Students {
    pub format: &'static str,
    pub entries: Vec<Entry>,
    pub missing: Vec<(String, Student)>,
    pub members: Vec<ClassMember>,
}

/// Adds what there is to say about the class to `manifest`.
pub fn read_class(
    wanted: &Wanted,
    roster: Option<&Roster>,
    manifest: &mut Manifest,
) -> Result<Students> {
    let Manifest { settings, notes, .. } = manifest;
    let course = Course {
        wanted,
        time_zone: time_zone(settings.time_zone.as_deref()),
        canvas_users: roster.map(Roster::canvas_users).unwrap_or_default(),
    };
    let intake::Class { format, mut entries, leftovers } =
        intake::read_class(&settings.downloads, &course)?;
    notes.extend(leftovers.iter().map(|leftover| format!("not graded: {leftover}")));
    let mut missing = enrol(roster, &mut entries, notes);
    let mut attempts = entries.iter().flat_map(|entry| &entry.attempts);
    if settings.policy.due.is_some() && attempts.all(|attempt| attempt.receipt.time.is_none()) {
        notes.push(format!("--due has no effect: these submissions ({format}) carry no times"));
    }
    manifest.class_hash = class_hash(&entries, &missing);
    let handed_in =
        entries.iter().map(|it| (it.id.clone(), it.student.as_ref().and_then(|it| it.id.clone())));
    let members =
        handed_in.chain(missing.iter().map(|(name, it)| (name.clone(), it.id.clone()))).collect();
    if let Some(shard) = settings.shard {
        entries.retain(|entry| shard.holds(&entry.id));
        missing.retain(|(name, _)| shard.holds(name));
    }
    Ok(Students { format, entries, missing, members })
}

/// `TZ` holds a zone's name or a POSIX rule.
fn time_zone(variable: Option<&str>) -> TimeZone {
    let named = |name: &str| {
        TimeZone::get(name.trim_start_matches(':')).or_else(|_| TimeZone::posix(name)).ok()
    };
    variable.and_then(named).unwrap_or_else(TimeZone::system)
}

/// The students on the roster who handed in nothing.
fn enrol(
    roster: Option<&Roster>,
    entries: &mut [Entry],
    notes: &mut Vec<String>,
) -> Vec<(String, Student)> {
    let Some(roster) = roster else { return Vec::new() };
    let enrolment = roster.enrol(entries);
    if !enrolment.missing.is_empty() {
        let names: Vec<&str> = enrolment
            .missing
            .iter()
            .map(|(id, student)| student.name.as_deref().unwrap_or(id))
            .collect();
        notes.push(format!("on the roster, with no hand-in: {}", names.join("; ")));
    }
    if !enrolment.unmatched.is_empty() {
        notes.push(format!(
            "handed in, but not matched to the roster: {}",
            enrolment.unmatched.join("; ")
        ));
    }
    enrolment.missing
}

fn class_hash(entries: &[Entry], missing: &[(String, Student)]) -> String {
    let mut digest = Digest::default();
    for entry in entries {
        entry.attempts.iter().fold(digest.add(&entry.id), |digest, attempt| {
            digest.add(format!("{:?}", attempt.receipt))
        });
    }
    missing.iter().fold(&mut digest, |digest, (name, _)| digest.add(name)).hex()
}
