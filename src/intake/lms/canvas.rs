//! `<name>[_LATE]_<user id>_<attachment id>_<file name>`, in one flat zip.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::{Uploads, as_uploaded, extract, student};
use crate::intake::tree::Node;
use crate::intake::{Course, Wanted, exercise_names, names, source, suffix};
use crate::model::{Lms, Receipt};

#[derive(Clone, Debug, PartialEq)]
struct Name {
    /// None where marking is anonymous.
    student: Option<String>,
    late: bool,
    user: String,
    /// A typed text or a link has none.
    attachment: Option<u64>,
    file: String,
}

/// Every way to read an entry's name. `team_4_4104_88415_x.zip` has two, since the number 4 may be
/// the end of a group's name.
fn readings(entry: &str) -> Option<Vec<Name>> {
    let fields: Vec<_> = entry.split('_').collect();
    let is_late = |field: &str| field.eq_ignore_ascii_case("late");
    let is_number = |index: usize| {
        fields.get(index).is_some_and(|f| !f.is_empty() && f.bytes().all(|b| b.is_ascii_digit()))
    };
    let is_typed = |index: usize| matches!(fields.get(index..), Some(["text.html" | "link.html"]));
    let is_upload = |index: usize| is_number(index) && index + 1 < fields.len();
    let start = usize::from(is_late(fields[0]));
    let is_anonymous =
        fields.get(start) == Some(&"anon") && (is_upload(start + 2) || is_typed(start + 2));
    let user = match is_anonymous {
        true => start + 1,
        false => {
            (1..fields.len()).find(|&i| is_number(i) && (is_upload(i + 1) || is_typed(i + 1)))?
        }
    };
    let read = |user: usize| {
        let late = if is_anonymous { start == 1 } else { user > 1 && is_late(fields[user - 1]) };
        let attachment =
            if is_typed(user + 1) { None } else { Some(fields[user + 1].parse().ok()?) };
        Some(Name {
            student: (!is_anonymous).then(|| fields[..user - usize::from(late)].join("_")),
            late,
            user: fields[user].to_owned(),
            attachment,
            file: fields[user + 1 + usize::from(attachment.is_some())..].join("_"),
        })
    };
    let first = read(user)?;
    let has_second = !is_anonymous
        && !first.late
        && is_upload(user + 1)
        && (is_upload(user + 2) || is_typed(user + 2));
    let second = has_second.then(|| read(user + 1)).flatten();
    Some([first].into_iter().chain(second).collect())
}

/// The roster decides between two readings. Where it lists both users, the entry is nobody's.
fn parse(entry: &str, users: &HashMap<String, String>) -> Option<Name> {
    let readings = readings(entry)?;
    let [first, second] = &readings[..] else { return readings.into_iter().next() };
    Some(match (users.get(&first.user), users.contains_key(&second.user)) {
        (Some(name), true) if first.student.as_ref() != Some(name) => Name {
            user: format!("{} or {}", first.user, second.user),
            attachment: None,
            ..second.clone()
        },
        (Some(_), _) => first.clone(),
        (None, true) => second.clone(),
        (None, false) => {
            // Groups have short numbers, and attachments have ids at least as long as users'.
            let digits = second.attachment.map_or(usize::MAX, |id| id.to_string().len());
            let is_group = first.user.len() <= 3
                && (first.user.len().max(2) + 1..=digits).contains(&second.user.len());
            if is_group { second } else { first }.clone()
        }
    })
}

impl Name {
    fn is_typed(&self) -> bool {
        self.attachment.is_none() && matches!(&*self.file, "text.html" | "link.html")
    }
}

/// The pattern is loose enough for the names in a plain folder to fit it: a stray one, or all
/// of them, as in `ada_2026_11_30.zip`.
fn is_download(nodes: &[Node], Course { wanted, canvas_users, .. }: &Course) -> bool {
    let parse = |entry| parse(entry, canvas_users);
    let names: Vec<_> = nodes.iter().filter_map(|node| parse(&node.name)).collect();
    let is_work =
        |node: &&Node| node.is_folder() || node.is_archive() || wanted.is_source(&node.name);
    let others = nodes.iter().filter(is_work).filter(|node| parse(&node.name).is_none()).count();
    let users: HashSet<_> = names.iter().map(|name| &name.user).collect();
    let students: HashSet<_> = names.iter().map(|name| &name.student).collect();
    names.len() >= others && students.len() < 2 * users.len()
}

pub fn take(nodes: &mut Vec<Node>, course: &Course, uploads: &mut Uploads) {
    if !is_download(nodes, course) {
        return;
    }
    let wanted = course.wanted;
    let mut by_user: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for (name, node) in extract(nodes, |node| parse(&node.name, &course.canvas_users)) {
        by_user.entry(name.user.clone()).or_default().push((name, node));
    }
    for (user, mut files) in by_user {
        files.sort_by_key(|(name, _)| name.attachment);
        let mut first = 0;
        for (index, (name, node)) in files.iter().enumerate() {
            if files[first..index].iter().any(|(earlier, _)| replaces(name, earlier, wanted)) {
                first = index;
            }
            let receipt = Receipt { late: name.late, ..Receipt::default() };
            let serial = files[first..].iter().find_map(|(name, _)| name.attachment).unwrap_or(0);
            let student = student(Some(&user), name.student.as_deref());
            let attempt = uploads.attempt((Lms::Canvas, &user), student, receipt, serial);
            attempt.nodes.push(as_uploaded(node, &name.file));
            attempt.typed.extend(name.is_typed().then(|| as_uploaded(node, &name.file)));
            // Canvas shows feedback under the upload's name, so one that can hold it is preferred.
            let is_suitable =
                |it: &&Name| wanted.is_code(&it.file) || names::extension(&it.file) == "zip";
            let mut so_far = files[first..=index].iter().map(|(name, _)| name);
            let suitable = so_far.clone().filter(is_suitable).find_map(feedback_entry);
            attempt.receipt.feedback_entry = suitable.or_else(|| so_far.find_map(feedback_entry));
        }
        if let Some(uploader) = uploads.students.get_mut(&(Lms::Canvas, user)) {
            uploader.carry_over(wanted);
        }
    }
}

/// A download holds one attempt, but two downloads unpacked into one folder hold more.
fn replaces(later: &Name, earlier: &Name, wanted: &Wanted) -> bool {
    let plain = |name: &Name| suffix::unsuffixed(&name.file, wanted);
    // Where one name can serve several exercises, `main-1.py` is another exercise and no new attempt.
    let is_shared = |file: &str| match exercise_names::of_file(file, wanted) {
        Some((_, exercises)) => exercises.len() > 1,
        None => wanted.is_assignment() && source::is_called_main(file),
    };
    if later.late == earlier.late && plain(later).is_some_and(|plain| is_shared(&plain.name)) {
        return false;
    }
    later.late != earlier.late
        || later.file == earlier.file
        || match (plain(later), plain(earlier)) {
            (Some(later), Some(earlier)) => {
                later.name == earlier.name
                    && (later.is_certain || names::archive_stem(&later.name).is_some())
            }
            (Some(later), None) => {
                later.name == earlier.file
                    && (wanted.is_code(&later.name) || names::archive_stem(&later.name).is_some())
            }
            _ => false,
        }
}

/// Canvas takes the first two numbers as the user and one of that user's attachments. The entry
/// keeps the upload's extension, which says what kind of file the feedback must be.
fn feedback_entry(name: &Name) -> Option<String> {
    let label = match &name.student {
        Some(student) => student.replace(|c: char| !c.is_alphabetic(), ""),
        None => "anon".to_owned(),
    };
    let label = if label.is_empty() { "group" } else { &label };
    let stem = names::archive_stem(&name.file).or(name.file.rsplit_once('.').map(|(stem, _)| stem));
    let ending = stem.map_or(".txt", |stem| &name.file[stem.len()..]);
    Some(format!("{label}_{}_{}_feedback{ending}", name.user, name.attachment?))
}
