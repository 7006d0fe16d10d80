//! Puts the exception that ended a run on the student's own line, with what it means.

use super::meaning::{self, Exception};
use super::report::own_place;
use super::trace::{self, Chain, Frame, Trace};
use super::{java_exceptions, python_exceptions, python_syntax};
use crate::build::Recipe;
use crate::file_kinds::base_name;
use crate::model::{File, Place, Remark};
use crate::{scan, text};

/// A harness prints an error from the top level of a module before the one that it led to.
const MOST_OF_A_HARNESS: usize = 2;
const PYTHON_LIBRARIES: [&str; 4] = ["/lib/python", "/lib64/python", "/Lib/", "-packages/"];

/// One exception, explained.
pub struct Explained {
    pub remark: Remark,
    pub is_about_a_file: bool,
}

/// The files that the frames of a program's exceptions may name.
pub struct TraceReader<'a> {
    is_java: bool,
    /// The instructor's too, so that none of theirs passes for the student's.
    all: Vec<&'a File>,
    /// Each with its Java package.
    own: Vec<(&'a File, String)>,
}

impl<'a> TraceReader<'a> {
    /// `None` for a program that is neither in Python nor in Java.
    pub fn new(recipe: &'a Recipe) -> Option<Self> {
        let language = recipe.language.filter(|it| it.is_python() || it.is_java())?;
        let folders = recipe.settings.harness.suite.iter().flat_map(|suite| &suite.folders);
        let of_suite = Vec::from_iter(folders.flat_map(|it| it.own.iter().chain(&it.borrowed)));
        let mut own = recipe.own_files();
        own.retain(|file| {
            language.extensions.contains(&file.extension())
                && of_suite.iter().all(|it| it.name != file.name)
        });
        Some(Self {
            is_java: language.is_java(),
            all: recipe.files.iter().chain(of_suite).collect(),
            own: own.into_iter().map(|file| (file, scan::java_package(file))).collect(),
        })
    }

    pub fn read(&self, stderr: &[u8], has_harness: bool) -> Vec<Explained> {
        let stderr = String::from_utf8_lossy(stderr);
        let chains = if self.is_java { trace::of_java(&stderr) } else { trace::of_python(&stderr) };
        // The program itself caught and printed any earlier ones.
        let most = if has_harness && !self.is_java { MOST_OF_A_HARNESS } else { 1 };
        let last = &chains[chains.len().saturating_sub(most)..];
        // The deepest cause that passed through the student's code says the most.
        let explain = |chain: &Chain| chain.iter().rev().find_map(|trace| self.explain(trace));
        last.iter().filter_map(explain).collect()
    }

    fn explain(&self, trace: &Trace) -> Option<Explained> {
        let is_overflow = text::is_among("RecursionError StackOverflowError", trace.kind);
        let own = || {
            let frames = trace.frames.iter().enumerate();
            frames.filter_map(|(depth, frame)| Some((depth, self.source_line(frame)?)))
        };
        // The stack can run out in any helper, so the line to show is the one that recurs.
        let recurs = |depth: usize| trace.frames[depth + 1..].contains(&trace.frames[depth]);
        let recurring = is_overflow.then(|| own().find(|(depth, _)| recurs(*depth))).flatten();
        let is_recurring = recurring.is_some();
        let (depth, (place, line)) = recurring.or_else(|| own().next())?;
        // To a beginner, `list.get(9)` fails on their own line.
        let is_direct =
            is_recurring || trace.frames[..depth].iter().all(|it| trace::is_of_the_jdk(it.class));
        let message = match trace.is_about_syntax && is_direct {
            true => syntax_error(trace, &line)?,
            false => self.exception(trace, &line, is_direct),
        };
        let is_about_a_file =
            trace.kind.contains("FileNotFound") || trace.kind.contains("NoSuchFile");
        Some(Explained { remark: Remark { message, place: Some(place) }, is_about_a_file })
    }

    fn exception(&self, trace: &Trace, line: &str, is_direct: bool) -> String {
        let (table, verb, keyword): (&[Exception], _, _) = match self.is_java {
            true => (java_exceptions::MEANINGS, "thrown", "new"),
            false => (python_exceptions::MEANINGS, "raised", "raise"),
        };
        let known = table.iter().find(|(kinds, _)| text::is_among(kinds, trace.kind));
        let name = trace::last_part(trace.kind);
        let is_named = meaning::is_name_on(line, name);
        let title = match known.is_some() || is_named {
            true => format!("{}: ", text::printable(name)),
            false => String::new(),
        };
        let is_deliberate = match is_named {
            true => scan::mentions(line.as_bytes(), keyword),
            false => line.trim_start().starts_with("raise ") && !line.contains('('),
        };
        if is_direct && is_deliberate {
            return format!(
                "{title}your own code has this exception {verb} here. Check the condition that leads to this line."
            );
        }
        // Other people's code may use a kind of exception for anything, so there the wording must tell.
        let meanings = known.iter().flat_map(|it| it.1).filter(|it| is_direct || !it.0.is_empty());
        let origin = trace.frames.first().map_or("", |frame| frame.class);
        let wording = format!("{}\n{origin}", trace.message);
        match (meaning::find(meanings, &wording, if is_direct { line } else { "" }), is_direct) {
            (Some(meaning), true) => format!("{title}{meaning}"),
            (Some(meaning), false) => format!("{title}in code that this line calls, {meaning}"),
            (None, true) => format!("{title}an exception is {verb} while this line runs."),
            (None, false) => format!(
                "{title}an exception is {verb} in code that this line calls. Check what the line gives it."
            ),
        }
    }

    /// The place and the text of a frame's line, if that is the student's.
    fn source_line(&self, frame: &Frame) -> Option<(Place, String)> {
        let mut own = self.own.iter();
        let (file, _) = if self.is_java {
            let package = &frame.class[..frame.class.rfind('.').map_or(0, |dot| dot + 1)];
            own.find(|it| base_name(&it.0.name) == frame.file && it.1 == package)?
        } else {
            let path = frame.file.replace('\\', "/");
            let is_library = PYTHON_LIBRARIES.iter().any(|folder| path.contains(folder));
            let place = own_place(&path, "1", &self.all).filter(|_| !is_library)?;
            own.find(|it| text::printable(&it.0.name) == place.file)?
        };
        line_of(file, frame.line.parse().ok()?)
    }
}

/// The place and the text of a line, if the file has it.
pub fn line_of(file: &File, line: usize) -> Option<(Place, String)> {
    let source = text::decode(&text::with_plain_line_ends(file.bytes.clone()));
    let text = source.lines().nth(line.checked_sub(1)?)?.to_owned();
    Some((Place { file: text::printable(&file.name), line }, text))
}

fn syntax_error(trace: &Trace, line: &str) -> Option<String> {
    let kind = python_syntax::KINDS.into_iter().find(|kind| *kind == trace.kind)?;
    let wording = format!("{}\n{}", trace.message, line.trim());
    Some(format!("{kind}: {}", meaning::find(python_syntax::MEANINGS, &wording, line)?))
}
