//! Dates with the month in words, as Brightspace and Moodle write them.

use std::sync::LazyLock;

use jiff::civil::DateTime;
use regex::Regex;

/// How each month's name starts. `docs/lms.md` lists the languages.
const MONTHS: [&str; 12] = [
    "jan ene jän gen янв січ",
    "feb fév fev фев лют",
    "mar mär mrz maa mrt мар бер",
    "apr avr abr апр кві",
    "may mai mei mag maj мая май тра",
    "jun juin giu июн чер",
    "jul juil lug июл лип",
    "aug aoû ago авг сер",
    "sep set сен вер",
    "oct okt out ott окт жов",
    "nov ноя лис",
    "dec déc dic dez des дек гру",
];

/// Reads `Feb 9, 2026 914 PM`, `Monday, 9 February 2026, 21:14` and `2026-02-09 21:14`.
/// A date such as `02/09/2026` can be read two ways, and is not read.
pub fn written_time(text: &str) -> Option<DateTime> {
    static WRITTEN: LazyLock<Regex> = LazyLock::new(|| {
        let date = r"(?:([0-9]{1,2})\.? (?:de )?([^ ,0-9]+)|([^ ,0-9]+) ([0-9]{1,2})),? (?:de )?([0-9]{4})";
        let time = r"([0-9]{1,2})[:_.h]?([0-9]{2})(?::([0-9]{2}))? ?(?:([ap])\.? ?m\.?)?";
        Regex::new(&format!("(?:^| ){date}(?: [гр][.])?,? (?:at )?{time}$"))
            .expect("the pattern is fixed")
    });
    let text = text.split_whitespace().collect::<Vec<_>>().join(" ").to_lowercase();
    let Some(pieces) = WRITTEN.captures(&text) else {
        return text.parse().ok().filter(|_| text.contains(':'));
    };
    let number = |index| pieces.get(index).and_then(|digits| digits.as_str().parse::<i8>().ok());
    let month_name = pieces.get(2).or(pieces.get(3))?.as_str();
    let is_month = |starts: &&str| starts.split(' ').any(|start| month_name.starts_with(start));
    let month = i8::try_from(MONTHS.iter().position(is_month)? + 1).ok()?;
    let hour = match pieces.get(9).map(|half| half.as_str()) {
        Some("a") => number(6)? % 12,
        Some(_) => number(6)? % 12 + 12,
        None => number(6)?,
    };
    let (year, day) = (pieces[5].parse().ok()?, number(1).or(number(4))?);
    DateTime::new(year, month, day, hour, number(7)?, number(8).unwrap_or(0), 0).ok()
}
