//! Mends what works on a student's own computer and fails on ours. Nothing here does I/O.
//!
//! A repair is only a proposal: `batch` keeps it if the program then builds, or does better.

mod causes;
mod encoding;
mod imported;
mod includes;
mod java;
mod language;
mod layout;
mod unused;
mod windows;
mod windows_library;

pub use causes::{causes_in_build, causes_in_runs, other_programs};

use regex::Regex;

use crate::build::Recipe;
use crate::model::{CaseResult, File, Submission};
use crate::text;

/// A submission while it is being repaired.
pub struct Draft<'a> {
    pub submission: Submission,
    /// What was done, each in words that say why.
    pub notes: Vec<String>,
    /// The repairs may have changed what the program does, so only a person may accept them.
    pub is_in_doubt: bool,
    /// How the submission was to be built before these repairs.
    recipe: &'a Recipe<'a>,
    /// What the compiler said.
    log: &'a str,
    /// What the failed runs wrote on standard error. It may hold secret input, so no note may draw on it.
    complaints: String,
    /// The files that the cases provide. A student's own copy must not stand in for one.
    case_files: &'a [&'a str],
}

pub type Repair = fn(&mut Draft);

/// For a build that failed. These change no file's content.
pub const OF_FILES: &[Repair] = &[java::name_file_after_class, unused::copies_of_supplied];
/// For a build that failed.
pub const OF_SOURCES: &[Repair] = &[
    encoding::to_plain_utf8,
    windows::drop_console_code,
    includes::respell,
    language::take_as_cpp,
    windows::use_standard_names,
    windows_library::define_string_functions,
    windows::give_main_a_status,
    java::allow_other_file_name,
];
/// For a build that still fails. Only a build that then works shows that a file was not needed.
pub const LEAVING_OUT: &[Repair] = &[unused::sources_with_errors];
/// For a program that fails cases.
pub const OF_RUNS: &[Repair] = &[
    encoding::to_plain_utf8,
    windows::give_main_a_status,
    windows::declare_void,
    imported::provide_imported_file,
    java::leave_package,
    java::open_called_methods,
    layout::keep_project,
    layout::provide_named_files,
];

impl<'a> Draft<'a> {
    /// None where no repair applies.
    pub fn after(
        repairs: &[Repair],
        submission: &Submission,
        recipe: &'a Recipe<'a>,
        (log, cases): (&'a str, &[CaseResult]),
        case_files: &'a [&'a str],
    ) -> Option<Self> {
        let mut draft = Self {
            submission: submission.clone(),
            notes: Vec::new(),
            is_in_doubt: false,
            recipe,
            log,
            complaints: complaints(cases),
            case_files,
        };
        repairs.iter().for_each(|repair| repair(&mut draft));
        draft.submission.files.sort_by(|left, right| left.name.cmp(&right.name));
        (!draft.notes.is_empty()).then_some(draft)
    }

    fn note(&mut self, note: String) {
        self.notes.push(text::printable(note));
    }

    /// Does nothing where the problem fixes the old name, or the new one is taken.
    fn rename(&mut self, old: &str, new: &str, reason: &str) {
        let is_fixed = |names: &[String]| names.iter().any(|name| name == old);
        if self.submission.files.iter().all(|file| file.name != new)
            && !is_fixed(&self.recipe.settings.files)
            && !is_fixed(&self.recipe.supplied)
            && self.recipe.file(new).is_none()
            && let Some(file) = self.submission.files.iter_mut().find(|file| file.name == old)
        {
            new.clone_into(&mut file.name);
            self.note(format!("took {old} as {new}, {reason}"));
        }
    }

    /// `edit` gives a file's new text, and what that changes. It sees only the student's own files.
    fn edit(
        &mut self,
        is_meant: fn(&str) -> bool,
        edit: impl Fn(&str, &str) -> Option<(String, String)>,
    ) {
        let is_own = |file: &&mut File| is_meant(&file.name) && !self.recipe.is_supplied(file);
        for file in self.submission.files.iter_mut().filter(is_own) {
            let Ok(old) = str::from_utf8(&file.bytes) else { continue };
            if let Some((new, what)) = edit(&file.name, old).filter(|(new, _)| new != old) {
                file.bytes = new.into_bytes();
                self.notes.push(text::printable(format!("{}: {what}", file.name)));
            }
        }
    }

    fn is_code(&self, name: &str) -> bool {
        let extension = crate::file_kinds::extension(name);
        crate::file_kinds::is_header(name)
            || self.recipe.settings.languages.values().any(|language| {
                language.extensions.contains(&extension)
                    || language.markers.iter().any(|it| it == name)
            })
    }

    /// Whether the student's code gives the name of this file, in any capitals.
    fn mentions(&self, path: &str) -> bool {
        let name = crate::file_kinds::base_name(path).to_ascii_lowercase();
        let mut code = self.submission.files.iter().filter(|file| self.is_code(&file.name));
        code.any(|file| crate::scan::mentions(&file.bytes.to_ascii_lowercase(), &name))
    }
}

fn complaints(cases: &[CaseResult]) -> String {
    let failures = cases.iter().filter_map(|case| case.failure.as_ref());
    Vec::from_iter(failures.map(|failure| failure.stderr.as_str())).join("\n")
}

/// With ASCII words, which are much quicker to compile and to match.
fn pattern(text: &str) -> Regex {
    let ascii = text.replace(r"\w", "[0-9A-Za-z_]").replace(r"\b", r"(?-u:\b)");
    Regex::new(&ascii).expect("a fixed pattern")
}
