//! Compares what a call returned or raised with what the reference's did. Both are mere text by now,
//! so no code of the student's has a say.

mod agreement;
mod value;

use super::shortened;
use super::tolerance::Tolerance;
use crate::model::{EntryStatus, Execution, Finding, Mistake, NOT_RUN, ReportEntry};
use crate::text::{self, printable};
use value::Value;

const RAISES: &str = "raises ";

/// The first line of the answer for a call that ended so.
pub fn answer_of(entry: &ReportEntry) -> Result<String, String> {
    match entry.status {
        EntryStatus::Returned => Ok(entry.text.clone()),
        EntryStatus::Raised => {
            Ok(RAISES.to_owned() + printable(&entry.text).trim_end_matches([':', ' ']))
        }
        _ => Err(entry.text.clone()),
    }
}

#[derive(Debug)]
pub struct ExpectedCall {
    /// Its last line.
    call: String,
    /// As the answer has it.
    text: String,
    /// `None` where it raises an exception.
    value: Option<Value>,
    is_printing: bool,
    tolerance: Tolerance,
}

impl ExpectedCall {
    pub fn new(
        call: &[u8],
        text: &str,
        is_printing: bool,
        tolerance: Tolerance,
    ) -> Result<Self, String> {
        let parse = || match Value::parse(text) {
            None => Err(format!(
                "its first line is neither a value nor `raises` and an exception: {}",
                shown(text)
            )),
            Some(value) => match value.opaque_part() {
                Some(what) => Err(format!(
                    "the call gives <{}>, which cannot be compared; end it in an expression that gives numbers, strings or collections of them",
                    printable(what)
                )),
                None => Ok(value),
            },
        };
        let value = (!text.starts_with(RAISES)).then(parse).transpose()?;
        let call = text::decode(call);
        let last = call.trim().lines().last().unwrap_or_default().trim().trim_end_matches(';');
        let is_whole = last.matches(['(', '[']).count() == last.matches([')', ']']).count();
        let call = if is_whole { shown(last) } else { "the call".to_owned() };
        Ok(Self { call, text: text.to_owned(), value, is_printing, tolerance })
    }

    pub fn judge(&self, run: &Execution) -> Finding {
        let Some(entry) = ReportEntry::deciding(&run.report, None) else {
            return Finding::NotApplicable;
        };
        let (call, exception) = (&self.call, self.text.strip_prefix(RAISES).map(first_type));
        let wanted = exception.map_or(shown(&self.text), |it| format!("it to raise {}", cut(it)));
        let (sort, what) = match (entry.status, &self.value) {
            (EntryStatus::Returned, Some(expected)) => {
                return self.judge_value(expected, &entry.text, run);
            }
            (EntryStatus::Returned, None) => ("no exception", self.gave(&entry.text)),
            (EntryStatus::Raised, _) if types(&entry.text).any(|it| Some(it) == exception) => {
                return Finding::Passed;
            }
            (EntryStatus::Raised, expected) => {
                let words = entry.text.split_once(": ").map(|it| it.1).filter(|it| !it.is_empty());
                let words = words.map_or(String::new(), |it| format!(" ({})", cut(it)));
                let sort =
                    if expected.is_some() { "raises an exception" } else { "wrong exception" };
                (sort, format!("{call} raised {}{words}", cut(first_type(&entry.text))))
            }
            _ => {
                let summary = format!("{call} cannot be run: {}", cut(&entry.text));
                return Finding::Failed(Mistake::new(NOT_RUN, summary));
            }
        };
        Finding::Failed(Mistake::new(sort, format!("{what}, expected {wanted}")))
    }

    /// A last line may also be a variable that the lines before it have changed.
    fn gave(&self, value: &str) -> String {
        match value {
            _ if self.call.starts_with('`') && !self.call.contains('(') => {
                format!("{} was {}", self.call, shown(value))
            }
            "void" => format!("{} returned nothing", self.call),
            _ => format!("{} returned {}", self.call, shown(value)),
        }
    }

    fn judge_value(&self, expected: &Value, returned: &str, run: &Execution) -> Finding {
        let (call, wanted) = (&self.call, shown(&self.text));
        let summary = format!("{}, expected {wanted}", self.gave(returned));
        let Some(actual) = Value::parse(returned) else {
            return Finding::Unclear(Mistake::new("a value that cannot be compared", summary));
        };
        let found = match (expected, agreement::compare(expected, &actual, self.tolerance)) {
            (Value::Void, _) | (_, None) => return Finding::Passed,
            (_, Some(found)) => found,
        };
        if matches!(actual, Value::Void | Value::Nothing) {
            let plain = |text: &str| text.to_lowercase().replace([' ', '\n', '"', '\''], "");
            let answer = plain(self.text.trim_end_matches('f'));
            let has_printed =
                !answer.is_empty() && plain(&text::decode(&run.stdout)).contains(&answer);
            let slip = format!(
                "{call}: it printed the answer, and returned nothing; expected it to return {wanted}"
            );
            return Finding::Failed(match has_printed && !self.is_printing {
                true => Mistake::new("printed, not returned", slip),
                false => Mistake::new("returns nothing", summary),
            });
        }
        let remark = match (found.place.is_empty(), found.detail) {
            (true, None) => String::new(),
            (true, Some(detail)) => format!("; that is {detail}"),
            (false, None) => format!("; they first differ at {}", cut(&found.place)),
            (false, Some(detail)) => format!("; at {} it has {detail}", cut(&found.place)),
        };
        let mistake = Mistake::new(found.sort, summary + &remark);
        // A function that is there to print may return something as well.
        let is_spare = self.is_printing && matches!(expected, Value::Nothing);
        if found.is_doubt || is_spare {
            Finding::Unclear(mistake)
        } else {
            Finding::Failed(mistake)
        }
    }
}

/// An exception's own type, then those that it derives from, up to one of the language's.
fn types(exception: &str) -> impl Iterator<Item = &str> {
    exception.split_once(": ").map_or(exception, |it| it.0).split('/').map(str::trim)
}

fn first_type(exception: &str) -> &str {
    types(exception).next().unwrap_or_default()
}

fn cut(text: &str) -> String {
    shortened(text.as_bytes(), 200)
}

fn shown(code: &str) -> String {
    format!("`{}`", cut(code))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(expected: &str, returned: &str) -> &'static str {
        let (status, text) = match returned.strip_prefix(RAISES) {
            Some(exception) => (EntryStatus::Raised, exception),
            None => (EntryStatus::Returned, returned),
        };
        let report = vec![ReportEntry { status, ..ReportEntry::failure("", text) }];
        let call = ExpectedCall::new(b"f()", expected, false, Tolerance::default()).unwrap();
        match call.judge(&Execution { report, ..Execution::default() }) {
            Finding::Passed => "passed",
            Finding::Unclear(_) => "unclear",
            _ => "failed",
        }
    }

    #[test]
    fn values_are_compared_as_data() {
        for (expected, returned, wanted) in [
            ("{'a': 1, 'b': {2, 3}}", "{\"b\": {3, 2}, \"a\": 1}", "passed"),
            ("{'a': 1, 'b': 2}", "{'a': 2, 'b': 1}", "failed"),
            ("[1, 2]", "[2, 1]", "failed"),
            ("[1, 2]", "(1, 2)", "failed"),
            ("set()", "{}", "failed"),
            ("{(0.3, 'a'), (0.3, 'b')}", "{(0.3, 'b'), (0.30000000000000004, 'a')}", "passed"),
            ("0.3", "0.3001", "failed"),
            ("1234567.89", "1234567.88", "failed"),
            ("0.1f", "0.1000001f", "passed"),
            ("0.0", "1e-17", "passed"),
            ("3.9756e-19", "0", "unclear"),
            ("3", "3.0", "passed"),
            ("3", "3.0000001", "failed"),
            ("3", "'3'", "failed"),
            ("9007199254740993", "9007199254740992", "failed"),
            ("9007199254740993", "9007199254740992.0", "failed"),
            ("inf", "1e308", "failed"),
            ("nan", "NaN", "passed"),
            ("True", "1", "passed"),
            ("True", "2", "failed"),
            ("[True, 5]", "[1, 6]", "failed"),
            ("'é\\n'", "\"\\xe9\\u000a\"", "passed"),
            ("7", "Anything()", "failed"),
            ("Point(x=1, y=2)", "Point(x=1, y=3)", "failed"),
            ("Point(x=1, y=2)", "Point(_x=1, _y=2)", "unclear"),
            ("Color.RED", "Color.BLUE", "failed"),
            ("void", "0", "passed"),
            ("raises ValueError: no", "raises ValueError: other words", "passed"),
            ("raises ValueError", "raises Mine/ValueError: ", "passed"),
            ("raises Mine/ValueError", "raises ValueError: ", "failed"),
            ("raises ValueError", "raises KeyError: ValueError", "failed"),
            ("raises ValueError", "'raises ValueError'", "failed"),
        ] {
            assert_eq!(verdict(expected, returned), wanted, "{expected} and {returned}");
        }
    }

    #[test]
    fn any_text_is_read_without_a_panic_and_equals_itself() {
        let pieces = [
            "[", "]", "{", "}", "(", ")", ",", ":", "1", "2.5", "'", "\\", "é", "a", "=", "nan",
            "f",
        ];
        let (mut random, mut values) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..20_000 {
            let text = String::from_iter(
                (0..random.usize(..8)).map(|_| pieces[random.usize(..pieces.len())]),
            );
            if Value::parse(&text).is_some() {
                assert_eq!(verdict(&text, &text), "passed", "{text}");
                values += 1;
            }
        }
        assert!(values > 1000);
        assert!(Value::parse(&"[".repeat(100_000)).is_none());
    }
}
