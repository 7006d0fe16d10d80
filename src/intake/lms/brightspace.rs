//! `<A>-<B> - <name> - <date and time>`, as a folder or before ` - <file name>`.

use anyhow::Result;
use jiff::civil::DateTime;

use super::{Uploads, contents, extract, student};
use crate::intake::tree::Node;
use crate::intake::{Wanted, written_time};
use crate::model::{Lms, Receipt};

const SEPARATOR: &str = " - ";

struct Name {
    numbers: (String, String),
    student: String,
    time: DateTime,
    file: Option<String>,
}

/// Names and files may hold the separator too, so the date is the anchor.
fn parse(entry: &str) -> Option<Name> {
    let fields: Vec<_> = entry.split(SEPARATOR).collect();
    let (first, second) = fields[0].split_once('-')?;
    first.parse::<u64>().and(second.parse::<u64>()).ok()?;
    (1..fields.len()).find_map(|index| {
        let field = fields[index];
        // Some sites join the name and the date with an underscore, or with no space before the dash.
        let joined = field.rsplit_once('_').filter(|(_, date)| written_time(date).is_some());
        let (student, time) = match joined.or_else(|| field.split_once("- ")) {
            Some((student, date)) => (student.replace('_', " "), date),
            None => (without_student_number(&fields[1..index]).join(SEPARATOR), field),
        };
        Some(Name {
            numbers: (first.to_owned(), second.to_owned()),
            student,
            time: written_time(time)?,
            file: Some(fields[index + 1..].join(SEPARATOR)).filter(|file| !file.is_empty()),
        })
    })
}

/// Some sites put a student number, such as `N0123456`, before the name.
fn without_student_number<'a>(fields: &'a [&'a str]) -> &'a [&'a str] {
    match fields {
        [number, name @ ..]
            if !name.is_empty()
                && !number.contains(' ')
                && number.contains(|c: char| c.is_ascii_digit()) =>
        {
            name
        }
        _ => fields,
    }
}

pub fn take(nodes: &mut Vec<Node>, wanted: &Wanted, uploads: &mut Uploads) -> Result<()> {
    for (name, node) in extract(nodes, |node| parse(&node.name)) {
        let Name { numbers: (user, assignment), student: full_name, time, file } = name;
        let receipt = Receipt { time: Some(time), ..Receipt::default() };
        let key = format!("{user}-{assignment} {full_name}");
        let attempt = uploads.attempt(
            (Lms::Brightspace, &key),
            student(Some(&user), Some(&full_name)),
            receipt,
            0,
        );
        attempt.nodes.extend(contents(&node, file.as_deref())?);
    }
    for (_, uploader) in
        uploads.students.iter_mut().filter(|((lms, _), _)| *lms == Lms::Brightspace)
    {
        uploader.carry_over(wanted);
    }
    Ok(())
}
