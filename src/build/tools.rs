//! Finds compilers and interpreters, and what a confined run needs in order to use them.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::memo::Memo;
use super::{Builder, Command, Recipe, command, jars, sources};
use crate::digest::Digest;
use crate::exec::Request;
use crate::model::{BuildSettings, Ending, Language, Languages, Limits};
use crate::{disk, text};

const SYSTEM_PATH: [&str; 3] = ["/usr/local/bin", "/usr/bin", "/bin"];
/// What a toolchain uses of the folder that it is installed in.
const TOOLCHAIN_PARTS: [&str; 9] =
    ["bin", "lib", "lib64", "libexec", "include", "conf", "etc", "pyvenv.cfg", "Cellar"];

#[derive(Debug, thiserror::Error)]
#[error("`{name}` is not installed, or not on the PATH{}", .install.as_ref().map(|how| format!("; {how}")).unwrap_or_default())]
pub struct MissingTool {
    name: String,
    install: Option<String>,
}

#[derive(Clone)]
pub struct Tool {
    pub path: PathBuf,
    pub readable: Vec<PathBuf>,
}

#[derive(Default)]
pub struct FoundTools {
    tools: Memo<Tool>,
    versions: Memo<String>,
}

/// What it takes to use some tools.
#[derive(Clone, Default)]
pub struct Access {
    paths: Vec<(String, PathBuf)>,
    pub env: Vec<(String, String)>,
    pub readable: Vec<PathBuf>,
    /// The names of those that go on the class path.
    pub jars: Vec<String>,
    /// Of the first tool.
    pub version: String,
    /// Changes whenever one of the tools does.
    pub identity: String,
}

impl Access {
    pub fn argv(&self, command: &Command) -> Vec<String> {
        let mut argv = command.argv();
        jars::extend_class_path(&mut argv, &self.jars);
        if let Some((_, path)) = self.paths.iter().find(|(name, _)| Some(name) == argv.first()) {
            argv[0] = path.to_string_lossy().into_owned();
        }
        argv
    }

    pub fn tool_names(&self) -> impl Iterator<Item = &str> {
        self.paths.iter().map(|(name, _)| name.as_str())
    }
}

impl Builder {
    pub(super) fn access(&self, recipe: &Recipe) -> Result<Access> {
        let languages = &recipe.settings.languages;
        let mut names = recipe.tools.clone();
        // What `make` or a script will call is not on the command line.
        let is_indirect = recipe
            .command
            .iter()
            .flat_map(|command| command.words().first())
            .any(|first| first == "make" || first.starts_with("./"));
        for language in
            languages.values().filter(|language| is_indirect && language.shebang.is_none())
        {
            if !sources::of_language(&recipe.files, language).is_empty() {
                names.extend(language.build.iter().flat_map(|build| command::tools_of(build)));
            }
        }
        let access = self.tools_access(&names, languages, &recipe.settings.readable)?;
        self.with_libraries(access, recipe.settings, recipe.language)
    }

    /// `command` is the one that compiled the student's own files.
    pub(super) fn harness_access(
        &self,
        settings: &BuildSettings,
        language: &Language,
        command: &[String],
    ) -> Result<Access> {
        let suite = settings.harness.suite.iter();
        let of_tests = suite.filter_map(|suite| settings.languages.get(suite.framework.language()));
        let mut names = Vec::from_iter(command.first().cloned());
        names.extend(settings.run.iter().flat_map(|run| command::tools_of(run)));
        names.extend(of_tests.chain([language]).flat_map(tools_of));
        let access = self.tools_access(&names, &settings.languages, &settings.readable)?;
        self.with_libraries(access, settings, Some(language))
    }

    pub(super) fn language_tools(
        &self,
        language: &Language,
        languages: &Languages,
    ) -> Result<Access> {
        self.tools_access(&tools_of(language), languages, &[])
    }

    pub(super) fn tools_access(
        &self,
        names: &[String],
        languages: &Languages,
        granted: &[PathBuf],
    ) -> Result<Access> {
        let (mut access, mut identity, mut tools) =
            (Access::default(), Digest::default(), Vec::new());
        for name in names {
            let tool = self.tool(name, languages)?;
            let version = self.found_version(&tool, granted)?;
            identity.add(&version).add(stamp(&tool.path));
            if access.paths.is_empty() {
                access.version = version;
            }
            access.paths.push((name.clone(), tool.path.clone()));
            access.readable.extend(tool.readable.iter().cloned());
            tools.push(tool);
        }
        for entry in granted
            .iter()
            .flat_map(|path| walkdir::WalkDir::new(path).sort_by_file_name())
            .flatten()
        {
            identity.add(stamp(entry.path()));
        }
        access.readable.extend(granted.iter().cloned());
        access.env = environment(&tools);
        access.identity = identity.hex();
        Ok(access)
    }

    /// `name` is a command on the PATH, or a path.
    pub(super) fn tool(&self, name: &str, languages: &Languages) -> Result<Tool> {
        self.tools.tools.get(name, || {
            let base = disk::file_name(Path::new(name));
            // `python` and `python3.12` are located as `python3` is.
            let family = |tool: &str| {
                tool.trim_end_matches(".exe")
                    .trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
                    .to_owned()
            };
            let language = languages
                .values()
                .find(|language| tools_of(language).iter().any(|tool| *tool == base))
                .or_else(|| {
                    let mut usual =
                        languages.values().filter(|language| language.shebang.is_none());
                    usual.find(|language| {
                        tools_of(language).iter().any(|tool| family(tool) == family(&base))
                    })
                });
            let missing = || MissingTool {
                name: name.to_owned(),
                install: language.and_then(|language| language.install.clone()),
            };
            let locate = language.map_or(&[][..], |language| &language.locate);
            let fallback = (name == "python3").then_some("python");
            let mut candidates =
                [Some(name), fallback].into_iter().flatten().filter_map(search_path);
            Ok(candidates.find_map(|path| self.locate(path, locate)).ok_or_else(missing)?)
        })
    }

    /// Asks a tool where it really is, since version managers put stand-ins on the PATH.
    fn locate(&self, mut path: PathBuf, arguments: &[String]) -> Option<Tool> {
        let mut homes = Vec::new();
        if !arguments.is_empty() && !is_system(&path) {
            let output = self.sandbox.ask_installed_tool(&path, arguments)?;
            homes = text::decode(&output).lines().map(PathBuf::from).collect();
            let first = homes.first()?;
            path = if first.is_dir() {
                first.join("bin").join(path.file_name()?)
            } else {
                first.clone()
            };
            homes.retain(|home| home.is_dir());
        }
        let mut readable = vec![path.clone(), dunce::canonicalize(&path).ok()?];
        let folders = readable
            .iter()
            .filter_map(|file| file.parent())
            .filter(|folder| folder.ends_with("bin"));
        homes.extend(folders.filter_map(|bin| Some(bin.parent()?.to_owned())).collect::<Vec<_>>());
        homes.retain(|home| {
            !is_system(home) && env::home_dir().is_none_or(|own| !own.starts_with(home))
        });
        for part in homes.iter().flat_map(|home| disk::children(home).unwrap_or_default()) {
            let name = disk::file_name(&part);
            if TOOLCHAIN_PARTS.contains(&&*name) || name.ends_with("-linux-gnu") {
                readable.push(part);
            }
        }
        readable.retain(|path| !is_system(path));
        readable.sort();
        readable.dedup();
        Some(Tool { path, readable })
    }

    fn found_version(&self, tool: &Tool, granted: &[PathBuf]) -> Result<String> {
        let path = tool.path.to_string_lossy();
        self.tools.versions.get(&path, || {
            let request = Request {
                command: vec![path.to_string(), "--version".to_owned()],
                env: environment(std::slice::from_ref(tool)),
                readable: [&tool.readable, granted].concat(),
                limits: Limits::TOOL,
                ..Request::default()
            };
            let run = self.sandbox.run(&request).with_context(|| format!("cannot start {path}"))?;
            let said = text::decode(if run.stdout.is_empty() { &run.stderr } else { &run.stdout });
            let first_line = text::printable(said.lines().next().unwrap_or_default());
            // These are how the loader and the shell say that a program could not start.
            anyhow::ensure!(
                !matches!(run.ending, Ending::Exited(126 | 127) | Ending::Signalled(_)),
                "{path} does not start when confined ({first_line}); grant what it needs with `readable` under [build]"
            );
            Ok(first_line)
        })
    }
}

pub fn tools_of(language: &Language) -> Vec<String> {
    language
        .build
        .iter()
        .chain([&language.run])
        .flat_map(|template| command::tools_of(template))
        .collect()
}

pub fn environment(tools: &[Tool]) -> Vec<(String, String)> {
    let mut folders: Vec<&Path> = tools.iter().filter_map(|tool| tool.path.parent()).collect();
    folders.retain(|folder| !SYSTEM_PATH.iter().any(|system| folder == &Path::new(system)));
    if folders.is_empty() {
        return Vec::new();
    }
    let system_root = env::var_os("SystemRoot").map(|root| Path::new(&root).join("System32"));
    folders.extend(
        system_root.as_deref().map_or(SYSTEM_PATH.map(Path::new).to_vec(), |system| vec![system]),
    );
    let path = env::join_paths(folders).unwrap_or_default().to_string_lossy().into_owned();
    vec![("PATH".to_owned(), path), ("CCACHE_DISABLE".to_owned(), "1".to_owned())]
}

pub fn is_system(path: &Path) -> bool {
    ["/usr/bin", "/usr/lib", "/bin", "/dev", "/etc"].iter().any(|system| path.starts_with(system))
        || path == Path::new("/usr")
}

fn search_path(name: &str) -> Option<PathBuf> {
    let with_suffix = |path: PathBuf| {
        let suffixed = PathBuf::from(format!("{}{}", path.display(), env::consts::EXE_SUFFIX));
        [suffixed, path].into_iter().find(|path| path.is_file())
    };
    if name.contains(std::path::is_separator) {
        return with_suffix(std::path::absolute(name).ok()?);
    }
    let folders = env::var_os("PATH")?;
    env::split_paths(&folders)
        .filter(|folder| folder.is_absolute())
        .find_map(|folder| with_suffix(folder.join(name)))
}

/// Changes when the file is replaced or edited.
fn stamp(path: &Path) -> String {
    let metadata = path.metadata().ok();
    format!("{path:?} {:?}", metadata.map(|metadata| (metadata.len(), metadata.modified().ok())))
}
