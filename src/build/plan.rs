//! Decides how a submission is built, without running anything.

use std::borrow::Cow;

use super::command::{self, Command};
use super::{harness, jars, sources};
use crate::intake::Wanted;
use crate::model::{
    Assignment, BuildSettings, File, Language, Problem, Rule, RuleKind, Submission,
};
use crate::scan;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Only what the assignment asks for will do.
    Grading,
    /// Any program will do.
    Trying,
}

/// Why a submission cannot be built.
#[derive(Debug, thiserror::Error)]
pub enum Unbuildable {
    #[error("{0}")]
    Unusable(String),
    #[error("the program could start in any of {}; name one of them `main`", .0.join(", "))]
    SeveralMains(Vec<String>),
    /// The problem's fault.
    #[error("the program could start in any of the supplied {}; set `run` under [build]", .0.join(", "))]
    SeveralDrivers(Vec<String>),
}

#[derive(Clone)]
pub struct Recipe<'a> {
    pub settings: &'a BuildSettings,
    pub language: Option<&'a Language>,
    /// The student's files with the instructor's laid over them, sorted by name.
    pub files: Vec<File>,
    /// The names of the instructor's files.
    pub supplied: Vec<String>,
    pub command: Option<Command>,
    /// The run command, with its placeholders still in it.
    pub run: String,
    pub main: Option<String>,
    /// The installed programs that the commands start.
    pub tools: Vec<String>,
    /// What was done otherwise than the problem says.
    pub notes: Vec<String>,
    /// A guess that a person should look at.
    pub guess: Option<String>,
}

/// What intake should look for in a hand-in.
pub fn wanted(settings: &BuildSettings, rules: &[Rule], purpose: Purpose) -> Wanted {
    let archive = rules.iter().find_map(|rule| match &rule.kind {
        RuleKind::ArchiveName(name) => Some(name.clone()),
        _ => None,
    });
    let known = settings.languages.values().flat_map(|language| language.extensions.clone());
    let required =
        settings.files.iter().filter_map(|name| Some(name.rsplit_once('.')?.1.to_lowercase()));
    // Functions and classes may come in a header alone.
    let headers =
        ["h", "hpp"].map(str::to_owned).into_iter().filter(|_| settings.harness.serves_all_cases);
    let extras = rules.iter().flat_map(|rule| match &rule.kind {
        RuleKind::FileNames(names) | RuleKind::WorkHistory(names) => names.clone(),
        _ => Vec::new(),
    });
    let commands = settings.command.iter().chain(&settings.run).map(String::as_bytes);
    let scripts = settings.include.iter().map(|file| &file.bytes[..file.bytes.len().min(64 << 10)]);
    Wanted {
        instructors_text: Vec::from_iter(commands.chain(scripts)).join(&b'\n'),
        extras: extras.collect(),
        files: settings.files.clone(),
        archive,
        supplied: settings.include.iter().map(|file| file.name.clone()).collect(),
        extensions: known.chain(required).chain(headers).collect(),
        strict: purpose == Purpose::Grading,
        ..Wanted::default()
    }
}

/// The same, for a hand-in that holds every exercise.
pub fn wanted_by(assignment: &Assignment, purpose: Purpose) -> Wanted {
    let of_problem =
        |it: &Problem| Wanted { name: it.name.clone(), ..wanted(&it.build, &it.rules, purpose) };
    match assignment.is_lone_problem {
        true => of_problem(&assignment.exercises[0]),
        false => Wanted::of_assignment(assignment.exercises.iter().map(of_problem).collect()),
    }
}

pub fn plan<'a>(
    submission: &Submission,
    settings: &'a BuildSettings,
    purpose: Purpose,
) -> Result<Recipe<'a>, Unbuildable> {
    let (mut notes, is_only_called) = (Vec::new(), settings.harness.serves_all_cases);
    let own = &*match settings.harness.is_needed() {
        true => Cow::Owned(harness::without_strays(&submission.files, settings, &mut notes)),
        false => Cow::Borrowed(&submission.files),
    };
    let found = match is_only_called {
        true => Some(harness::language(own, settings)?),
        false => sources::language(own, settings),
    };
    let language = found.map(|(_, language)| language);
    let for_language = found.and_then(|(name, _)| settings.include_by_language.get(name));
    let mut supplied: Vec<&File> = for_language.unwrap_or(&settings.include).iter().collect();

    let has_required = settings.files.iter().all(|name| own.iter().any(|file| file.name == *name));
    if let Some((name, _)) = found.filter(|(name, _)| !settings.allows(name)) {
        let allowed = settings.allowed_languages.join(", ");
        return Err(Unbuildable::Unusable(format!(
            "it is in {name}, and the problem allows only {allowed}"
        )));
    }
    let has_own_main = |language| is_whole_program(own, &supplied, language, settings);
    let is_whole =
        !is_only_called && (submission.stands_alone || language.is_some_and(has_own_main));
    if is_whole && purpose == Purpose::Grading {
        if let Some((given, required)) = submission.misnamed.first() {
            return Err(Unbuildable::Unusable(format!(
                "{required} is missing; {given} is a whole program with its own main"
            )));
        }
    } else if is_whole {
        let needed: Vec<String> = own.iter().flat_map(scan::quoted_includes).collect();
        supplied.retain(|file| {
            needed.contains(&file.name) && !own.iter().any(|mine| mine.name == file.name)
        });
        notes.push(
            "this is a whole program with its own main, so the supplied files are left out"
                .to_owned(),
        );
    }
    let follows_problem = purpose == Purpose::Grading || (has_required && !is_whole);
    if !follows_problem && !has_required {
        notes.push(format!("to be graded, it must be handed in as {}", settings.files.join(", ")));
    }

    let jars = jars::files(settings, language);
    supplied.retain(|file| jars.iter().all(|jar| jar.name != file.name));
    supplied.extend(jars);
    let mut files: Vec<File> = supplied.iter().map(|file| (*file).clone()).collect();
    files.extend(
        own.iter().filter(|file| !supplied.iter().any(|other| other.name == file.name)).cloned(),
    );
    files.sort_by(|left, right| left.name.cmp(&right.name));
    let supplied = supplied.iter().map(|file| file.name.clone()).collect();
    let mut recipe = Recipe {
        settings,
        language,
        files,
        supplied,
        command: None,
        run: String::new(),
        main: None,
        tools: Vec::new(),
        notes,
        guess: found.and_then(|found| sources::guess(own, found, settings)),
    };
    match language.filter(|_| is_only_called) {
        Some(language) => harness::choose_commands(&mut recipe, language)?,
        None => recipe.choose_commands(follows_problem)?,
    }
    Ok(recipe)
}

/// Whether the student wrote a `main` where the instructor supplies one.
fn is_whole_program(
    own: &[File],
    supplied: &[&File],
    language: &Language,
    settings: &BuildSettings,
) -> bool {
    let mut drivers = supplied.to_vec();
    drivers.retain(|file| language.extensions.contains(&file.extension()));
    if !language.is_linked() || drivers.is_empty() || scan::with_main(&drivers, language).is_empty()
    {
        return false;
    }
    let sources = sources::of_language(own, language);
    let mains = scan::with_main(&sources, language);
    let is_part = |file: &&File| {
        let is_asked_for = settings.files.is_empty() || settings.files.contains(&file.name);
        is_asked_for && !mains.contains(file)
    };
    !mains.is_empty() && !sources.iter().any(is_part)
}

impl Recipe<'_> {
    fn choose_commands(&mut self, follows_problem: bool) -> Result<(), Unbuildable> {
        let settings = self.settings;
        let own_command = settings.command.as_deref().filter(|_| follows_problem);
        let build = own_command.or(self.language.and_then(|language| language.build.as_deref()));
        let run = match (settings.run.as_deref().filter(|_| follows_problem), self.language) {
            (Some(run), _) => run,
            (None, Some(language)) if own_command.is_none() || !language.is_linked() => {
                &language.run
            }
            (None, _) if own_command.is_some() => "./{executable}",
            (None, _) => {
                return Err(Unbuildable::Unusable(
                    "it holds no source file of a known language".to_owned(),
                ));
            }
        };
        let templates = || build.into_iter().chain([run]);
        self.run = run.to_owned();
        self.tools = templates().flat_map(command::tools_of).collect();

        let mut names = Vec::new();
        let uses = |name| templates().any(|template| template.contains(name));
        if let Some(language) =
            self.language.filter(|_| ["{sources}", "{main}", "{class}"].into_iter().any(uses))
        {
            let chosen = sources::choose(self, language, uses("{main}") || uses("{class}"))?;
            let left_out: Vec<String> = chosen
                .left_out
                .iter()
                .map(|file| format!("{} has a main of its own, and is left out", file.name))
                .collect();
            names = chosen.sources.iter().map(|file| command::argument(&file.name)).collect();
            self.main =
                chosen.main.or(chosen.sources.first().copied()).map(|file| file.name.clone());
            self.notes.extend(left_out);
        }
        let main = self.main.iter().map(|name| command::argument(name)).collect();
        self.command = build.map(|build| {
            Command::expand(build, &[("{sources}", names), ("{main}", main)], &self.files)
        });
        Ok(())
    }

    /// The file that a word of a command names.
    pub fn file(&self, word: &str) -> Option<&File> {
        self.files.iter().find(|file| file.name == word.trim_start_matches("./"))
    }

    pub fn is_supplied(&self, file: &File) -> bool {
        self.supplied.contains(&file.name)
    }

    /// The student's files that are part of the program: all of them, unless the compiler is told which.
    pub fn own_files(&self) -> Vec<&File> {
        let mut files = match self.gcc() {
            Some(gcc) => scan::closure(&gcc.sources, &self.files),
            None => self.files.iter().collect(),
        };
        files.retain(|file| !self.is_supplied(file));
        files
    }

    /// The same build with further flags for a C or C++ compiler, if its command is plain enough.
    pub fn with_flags(&self, flags: &[&str]) -> Option<Self> {
        let words =
            self.gcc()?.words.iter().cloned().chain(flags.iter().map(|flag| (*flag).to_owned()));
        Some(Self { command: Some(Command::Direct(words.collect())), ..self.clone() })
    }
}
