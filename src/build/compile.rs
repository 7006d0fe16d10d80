//! Runs a build command in the sandbox, or finds its result in the cache.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use regex::Regex;
use serde::{Deserialize, Serialize};

use super::tools::Access;
use super::{Builder, Command, Recipe, gcc};
use crate::digest::Digest;
use crate::disk;
use crate::exec::{self, Request};
use crate::file_kinds::is_c_or_cpp_source;
use crate::model::{
    BuildSettings, Content, Ending, Execution, File, Hindrance, Limits, MIB, Placed, Resource,
};
use crate::text;

const MOST_LOG_LINES: usize = 80;
/// With this, glibc gives the compiler and the linker their memory in large pages. Faults on small
/// ones are a quarter of a short build.
const LARGE_PAGES: (&str, &str) =
    ("GLIBC_TUNABLES", "glibc.malloc.hugetlb=1:glibc.malloc.top_pad=16777216");
/// Large pages hold a few MiB more, which must not matter.
const ROOM_FOR_LARGE_PAGES: u64 = 1024 * MIB;

#[derive(Clone, Serialize, Deserialize)]
pub struct Compiled {
    /// The files that the build made or changed; `None` if it failed.
    pub products: Option<Vec<Placed>>,
    /// What the compiler said, cut short to be shown.
    pub log: String,
    /// All of that, if it failed.
    pub messages: String,
    /// The limit at which the build was ended.
    pub stopped_at: Option<String>,
}

/// One call of a compiler.
#[derive(Clone)]
pub struct Step<'a> {
    pub command: Command,
    pub files: Vec<File>,
    pub access: &'a Access,
    pub limits: Limits,
    /// First arguments that only make it quicker, and so are no part of its key.
    pub shortcut: Vec<String>,
    pub also_readable: Vec<PathBuf>,
}

impl<'a> Step<'a> {
    pub fn new(
        command: Command,
        files: Vec<File>,
        settings: &BuildSettings,
        access: &'a Access,
    ) -> Self {
        let (shortcut, also_readable) = Default::default();
        Self { command, files, access, limits: settings.limits, shortcut, also_readable }
    }
}

impl Builder {
    pub(super) fn build_key(
        &self,
        command: Option<&Command>,
        files: &[File],
        access: &Access,
        limits: &Limits,
    ) -> String {
        let mut digest = Digest::default();
        digest
            .add("build")
            .add(self.sandbox.identity())
            .add(&access.identity)
            .add(format!("{limits:?} {}", self.shortcuts));
        digest.add_all(&command.map(Command::argv).unwrap_or_default()).add_files(files).hex()
    }

    pub(super) fn step_key(&self, step: &Step) -> String {
        self.build_key(Some(&step.command), &step.files, step.access, &step.limits)
    }

    pub(super) fn recipe_key(&self, recipe: &Recipe, access: &Access) -> String {
        self.build_key(recipe.command.as_ref(), &recipe.files, access, &recipe.settings.limits)
    }

    /// `None` where the build is in the cache already, or cannot be made.
    pub(super) fn access_if_unbuilt(&self, recipe: &Recipe) -> Option<Access> {
        self.access(recipe).ok().filter(|access| !self.cache.has(&self.recipe_key(recipe, access)))
    }

    pub(super) fn compile(&self, recipe: &Recipe, access: &Access) -> Result<Compiled> {
        let Some(command) = &recipe.command else { return self.compile_once(recipe, access) };
        self.cached(&self.recipe_key(recipe, access), || {
            let plain = Step::new(command.clone(), recipe.files.clone(), recipe.settings, access);
            if let Some(quick) = self.with_shortcuts(recipe, &plain)? {
                // A failure is built again plainly, so that the messages are those the student sees.
                let compiled = self.run_step(&quick)?;
                if compiled.products.is_some() {
                    return Ok(compiled);
                }
            }
            let compiled = self.run_step(&plain)?;
            if compiled.products.is_none() {
                self.ensure_tools_work(recipe, access)?;
                self.ensure_driver_compiles(recipe, access)?;
            }
            Ok(compiled)
        })
    }

    /// With no cache and no second try.
    pub(super) fn compile_once(&self, recipe: &Recipe, access: &Access) -> Result<Compiled> {
        let Some(command) = &recipe.command else {
            let (log, messages) = Default::default();
            return Ok(Compiled { products: Some(Vec::new()), log, messages, stopped_at: None });
        };
        let plain = Step::new(command.clone(), recipe.files.clone(), recipe.settings, access);
        self.run_step(&self.with_shortcuts(recipe, &plain)?.unwrap_or(plain))
    }

    fn cached(&self, key: &str, make: impl FnOnce() -> Result<Compiled>) -> Result<Compiled> {
        if let Some(compiled) = self.cache.get(key) {
            return Ok(compiled);
        }
        let compiled = make()?;
        // A less busy machine may build it within the limits.
        let may_pass_later =
            compiled.stopped_at.is_some() || lacks_something(compiled.log.as_bytes());
        if compiled.products.is_some() || !may_pass_later {
            self.cache.put(key, &compiled);
        }
        Ok(compiled)
    }

    pub(super) fn run_step_cached(&self, step: &Step) -> Result<Compiled> {
        self.cached(&self.step_key(step), || self.run_step(step))
    }

    /// For a step that many submissions need.
    pub(super) fn run_step_once(&self, step: &Step) -> Result<Compiled> {
        self.shared.get(&self.step_key(step), || self.run_step_cached(step))
    }

    fn with_shortcuts<'a>(&self, recipe: &Recipe, plain: &Step<'a>) -> Result<Option<Step<'a>>> {
        if !self.shortcuts {
            return Ok(None);
        }
        let mut step = plain.clone();
        self.use_compiled_driver(recipe, &mut step)?;
        self.use_precompiled_headers(recipe, &mut step);
        Ok((step.command.words() != plain.command.words()).then_some(step))
    }

    /// A command that cannot build an empty program would otherwise fail the whole class.
    fn ensure_tools_work(&self, recipe: &Recipe, access: &Access) -> Result<()> {
        let (Some(language), Some(command)) = (recipe.language, &recipe.command) else {
            return Ok(());
        };
        let (Some(empty), Some(extension)) = (&language.empty, language.extensions.first()) else {
            return Ok(());
        };
        let (named, mut words): (Vec<String>, Vec<String>) =
            command.words().iter().cloned().partition(|word| recipe.file(word).is_some());
        let is_source = |file: &File| {
            is_c_or_cpp_source(&file.name) || language.extensions.contains(&file.extension())
        };
        let names_only_sources = named.iter().filter_map(|word| recipe.file(word)).all(is_source);
        let is_compiler = recipe.gcc().is_some() || recipe.settings.command.is_none();
        if named.is_empty()
            || !names_only_sources
            || !is_compiler
            || words
                .iter()
                .any(|word| word.contains('*') || word.ends_with(&format!(".{extension}")))
        {
            return Ok(());
        }
        let file = File { name: format!("Main.{extension}"), bytes: empty.clone().into_bytes() };
        words.push(file.name.clone());
        let compiled = self.run_step_once(&Step::new(
            Command::Direct(words),
            vec![file],
            recipe.settings,
            access,
        ))?;
        ensure!(
            compiled.products.is_some(),
            "the build command fails even for an empty program:\n{}",
            compiled.log
        );
        Ok(())
    }

    pub(super) fn run_step(&self, step: &Step) -> Result<Compiled> {
        static FAULTY_LINE: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r":\d+: (fatal )?error|undefined reference").expect("a fixed pattern")
        });
        let folder = self.new_folder()?;
        let run = self.run_step_into(step, folder.path())?;
        let mut log = text::excerpt(&[&run.stdout[..], &run.stderr].concat(), MOST_LOG_LINES);
        let mut stopped_at = None;
        match (run.ending, run.hindrance) {
            (Ending::Exited(0), _) => {
                let products = Some(products(folder.path(), &step.files)?);
                return Ok(Compiled { products, log, messages: String::new(), stopped_at });
            }
            (_, Some(Hindrance::Machine(cause)))
                if !FAULTY_LINE.is_match(&log) || log.contains("File too large") =>
            {
                bail!("{cause}\n{log}")
            }
            (Ending::Exited(_), _) if was_killed(&log) => {
                bail!("the system ended the compiler:\n{log}")
            }
            (Ending::Exited(_), _) => {}
            (Ending::Signalled(signal), _) => {
                bail!("the compiler ended with {}", exec::signal_name(signal))
            }
            (Ending::Exceeded(resource), _) => {
                let limit = step.limits.describe(resource);
                log = format!("the build went over its limit of {limit}\n{log}")
                    .trim_end()
                    .to_owned();
                stopped_at = Some(limit);
            }
        }
        let messages = String::from_utf8_lossy(&run.stderr).into_owned();
        Ok(Compiled { products: None, log, messages, stopped_at })
    }

    pub(super) fn run_step_into(&self, step: &Step, folder: &Path) -> Result<Execution> {
        let files: Vec<Placed> = step.files.iter().map(Placed::from).collect();
        let mut command = step.access.argv(&step.command);
        command.splice(1..1, step.shortcut.iter().cloned());
        let mut readable = [&step.access.readable[..], &step.also_readable].concat();
        self.use_class_archive(&mut command, &mut readable);
        let mut env = step.access.env.clone();
        if self.shortcuts
            && command.first().is_some_and(|it| gcc::is_compiler(it))
            && step.limits.memory >= ROOM_FOR_LARGE_PAGES
        {
            env.push((LARGE_PAGES.0.to_owned(), LARGE_PAGES.1.to_owned()));
        }
        let request = Request {
            command,
            env,
            files: files.iter().collect(),
            readable,
            limits: step.limits,
            keep: Some(folder.to_owned()),
            ..Request::default()
        };
        let run = self.sandbox.run(&request)?;
        let is_in_doubt = run.hindrance == Some(Hindrance::Neighbours)
            || run.ending == Ending::Exceeded(Resource::Wall)
            || was_killed(&String::from_utf8_lossy(&run.stderr));
        match run.ending != Ending::Exited(0) && is_in_doubt {
            true => self.sandbox.run_alone(&request),
            false => Ok(run),
        }
    }
}

/// GCC outlives the compiler proper, and reports its end.
fn was_killed(log: &str) -> bool {
    log.contains("Killed signal terminated program")
}

/// Whether a failure may be cured by installing something, and so must not be remembered.
pub fn lacks_something(messages: &[u8]) -> bool {
    const SIGNS: [&str; 6] = [
        "fatal error: ",
        "cannot find -l",
        "No module named",
        "Cannot find module",
        "error while loading shared libraries",
        "does not exist",
    ];
    SIGNS.iter().any(|sign| memchr::memmem::find(messages, sign.as_bytes()).is_some())
}

fn products(folder: &Path, given: &[File]) -> Result<Vec<Placed>> {
    let made = disk::read_tree(folder)?.into_iter().filter(|file| !given.contains(file));
    let place = |file: File| {
        let is_program = super::given::looks_executable(&file.bytes)
            && !["o", "so"].contains(&&*file.extension());
        let content =
            if is_program { Content::Script(file.bytes) } else { Content::Bytes(file.bytes) };
        Placed { name: file.name, content }
    };
    Ok(made.map(place).collect())
}
