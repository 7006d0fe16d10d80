//! The text of a commit object.

use jiff::tz::{Offset, TimeZone};
use jiff::{Timestamp, ZonedDateTime};

use super::objects::Id;
use crate::text::{self, printable};

/// Of an author's name or a subject.
const MOST_CHARACTERS: usize = 300;

pub struct Record {
    pub tree: Id,
    pub parents: Vec<Id>,
    pub author: String,
    pub written: ZonedDateTime,
    /// Git orders a log by this.
    pub committed: Timestamp,
    pub subject: String,
}

pub fn parse(bytes: &[u8]) -> Option<Record> {
    let text = text::decode(bytes);
    let (headers, message) = text.split_once("\n\n").unwrap_or((&text, ""));
    let values = |key| headers.lines().filter_map(move |line| line.strip_prefix(key));
    let (author, written) = signature(values("author ").next()?);
    let lines = message.lines().map(str::trim_end).skip_while(|line| line.is_empty());
    let subject: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    Some(Record {
        tree: Id::parse(values("tree ").next()?)?,
        parents: values("parent ").map(Id::parse).collect::<Option<_>>()?,
        author: shown(author),
        written,
        committed: signature(values("committer ").next()?).1.timestamp(),
        subject: shown(&subject.join(" ")),
    })
}

/// `Ada <ada@example.org> 1700000000 +0530`. As in git, a date that makes no sense is 1970.
fn signature(line: &str) -> (&str, ZonedDateTime) {
    let name = line.split('<').next().unwrap_or_default().trim();
    let mut words = line.rsplit('>').next().unwrap_or_default().split_whitespace();
    let time = words.next().and_then(|word| Timestamp::from_second(word.parse().ok()?).ok());
    let zone = words.next().and_then(|word| word.parse::<i16>().ok()).map_or(0, i32::from);
    let offset = Offset::from_seconds(zone / 100 * 3600 + zone % 100 * 60).unwrap_or(Offset::UTC);
    (name, time.unwrap_or_default().to_zoned_datetime(TimeZone::fixed(offset)))
}

fn shown(text: &str) -> String {
    printable(text.chars().take(MOST_CHARACTERS).collect::<String>())
}
