//! Reads the exceptions that Python and Java print on standard error. A program can print anything
//! there, so nothing that is read here may be shown as it is.

use std::sync::LazyLock;

use regex::Regex;

/// One exception.
#[derive(Debug, Default)]
pub struct Trace<'a> {
    /// Its class, with the package where that is not Java's own.
    pub kind: &'a str,
    /// The first line of its message.
    pub message: &'a str,
    /// The innermost comes first.
    pub frames: Vec<Frame<'a>>,
    /// Python could not read the source at the innermost frame, so nothing ran there.
    pub is_about_syntax: bool,
}

#[derive(Debug, PartialEq)]
pub struct Frame<'a> {
    /// In Python a path, and in Java a bare name.
    pub file: &'a str,
    pub line: &'a str,
    /// Java's class, with its package.
    pub class: &'a str,
}

/// An exception, followed by those that caused it.
pub type Chain<'a> = Vec<Trace<'a>>;

/// In the order in which they were printed.
pub fn of_python(stderr: &str) -> Vec<Chain<'_>> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"^  File "(.+)", line ([0-9]+)(, in .*)?$"#).expect("a fixed pattern")
    });
    let (mut chains, mut trace) = (Vec::<Chain>::new(), Trace::default());
    let mut causes = Vec::new();
    for line in stderr.lines() {
        if let Some(found) = FRAME.captures(line) {
            let part = |index| found.get(index).map_or("", |it| it.as_str());
            trace.frames.push(Frame { file: part(1), line: part(2), class: "" });
            trace.is_about_syntax = part(3).is_empty();
        } else if line.starts_with("The above exception was the direct cause") {
            causes = chains.pop().unwrap_or_default();
        } else if line.starts_with("During handling of the above exception") {
            // The program caught that one, and its handler went wrong.
            chains.pop();
        } else if let Some((kind, message)) = heading(line).filter(|_| !trace.frames.is_empty()) {
            trace.frames.reverse();
            causes.insert(0, Trace { kind, message, ..std::mem::take(&mut trace) });
            chains.push(std::mem::take(&mut causes));
        }
    }
    chains
}

/// In the order in which they were printed.
pub fn of_java(stderr: &str) -> Vec<Chain<'_>> {
    static FRAME: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^(?:\t| {4})at (?:[^ (]*/)?([^ (/]+)\.[^ (.]+\(([^:]*):?([0-9]*)\)$")
            .expect("a fixed pattern")
    });
    let mut chains = Vec::<Chain>::new();
    for line in stderr.lines() {
        let cause = line.strip_prefix("Caused by: ");
        // A prompt on standard error may stand before the words about the thread.
        let thread =
            line.split_once("Exception in thread \"").and_then(|it| it.1.split_once("\" "));
        let named = heading(cause.or(thread.map(|it| it.1)).unwrap_or(line));
        let is_thrown = |(kind, _): &(&str, &str)| {
            cause.is_some()
                || thread.is_some()
                || kind.ends_with("Exception")
                || kind.ends_with("Error")
        };
        if let Some(found) = FRAME.captures(line) {
            let [class, file, line] = found.extract().1;
            if let Some(trace) = chains.last_mut().and_then(|chain| chain.last_mut()) {
                trace.frames.push(Frame { file, line, class });
            }
        } else if let Some((kind, message)) = named.filter(is_thrown) {
            let kind = if is_of_the_jdk(kind) { last_part(kind) } else { kind };
            let trace = Trace { kind, message, ..Trace::default() };
            match chains.last_mut().filter(|_| cause.is_some()) {
                Some(chain) => chain.push(trace),
                None => chains.push(vec![trace]),
            }
        }
    }
    chains
}

/// The class and the message in a line such as `KeyError: 3`.
fn heading(line: &str) -> Option<(&str, &str)> {
    let (kind, message) = line.split_once(':').unwrap_or((line, ""));
    let is_name = kind.chars().all(|it| it.is_alphanumeric() || "_.$<>".contains(it));
    (is_name && !kind.is_empty()).then_some((kind, message.trim_start()))
}

pub fn is_of_the_jdk(class: &str) -> bool {
    ["java.", "javax.", "jdk.", "sun."].iter().any(|package| class.starts_with(package))
}

/// A class's name without its package, or the classes around it.
pub fn last_part(class: &str) -> &str {
    class.rsplit(['.', '$']).next().unwrap_or(class)
}
