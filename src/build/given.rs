//! Programs that need no build: an executable, a command line, a built-in solver.

use std::io::Read;
use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result};

use super::{Builder, Built, tools};
use crate::exec::OwnProgram;
use crate::file_kinds::{self, is_header};
use crate::model::{Content, File, Form, Languages, Placed, Problem, Program, Solver, Submission};
use crate::scan;
use crate::{disk, load};

const MOST_NEIGHBOURS: usize = 500;

pub fn looks_executable(start: &[u8]) -> bool {
    let magic: [&[u8]; 5] =
        [b"\x7fELF", b"MZ\x90", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe\0\0\0\x02", b"#!"];
    magic.iter().any(|magic| start.starts_with(magic))
}

/// A binary, or a script in no known language.
pub fn is_executable(path: &Path, languages: &Languages) -> bool {
    let mut start = Vec::new();
    let is_read = path.is_file()
        && std::fs::File::open(path).and_then(|file| file.take(8).read_to_end(&mut start)).is_ok();
    let is_script = start.starts_with(b"#!");
    // A shell script with `#!` is started as it asks to be.
    let is_source =
        is_code(path, languages) && path.extension().is_none_or(|extension| extension != "sh");
    is_read && looks_executable(&start) && !(is_script && is_source)
}

fn is_code(path: &Path, languages: &Languages) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    ["class", "jar"].contains(&&*extension)
        || languages.values().any(|language| language.extensions.contains(&extension))
}

impl Builder {
    pub fn solver(&self, solver: Solver) -> Result<Built> {
        let own = OwnProgram::find().context("cannot find casegrade's own binary")?;
        let start = own.command.iter().map(|word| word.to_string_lossy().into_owned());
        let command = start.chain(["solve".into(), solver.name().into()]).collect();
        // Each build of casegrade has a cache of its own.
        let key = Some(format!("builtin:{}", solver.name()));
        Ok(Program { command, readable: own.files, key, ..Program::default() }.into())
    }

    pub fn executable(&self, path: &Path, problem: &Problem) -> Result<Built> {
        let bytes = disk::read(path, disk::LARGEST_FILE)?;
        if bytes.starts_with(b"#!") {
            let first_line = String::from_utf8_lossy(
                bytes[2..].split(|&byte| byte == b'\n').next().unwrap_or_default(),
            );
            let mut words: Vec<String> = first_line.split_whitespace().map(str::to_owned).collect();
            words.retain(|word| word != "/usr/bin/env" && word != "-S");
            words.push(path.to_string_lossy().into_owned());
            return self.command_line(&words, problem);
        }
        let name = disk::file_name(path).into_owned();
        self.install(Program {
            command: vec![format!("./{name}")],
            files: vec![Placed { name, content: Content::Script(bytes) }],
            readable: problem.build.readable.clone(),
            ..Program::default()
        })
    }

    /// A run's folder is not the user's, so the files that the command names are brought along.
    pub fn command_line(&self, words: &[String], problem: &Problem) -> Result<Built> {
        let languages = &problem.build.languages;
        let (first, arguments) = words.split_first().context("the command is empty")?;
        if arguments.is_empty() && first.contains(' ') && !Path::new(first).exists() {
            // The whole line was put in quotes.
            if let Some(words) = shlex::split(first).filter(|words| words.len() > 1) {
                return self.command_line(&words, problem);
            }
        }
        let tool = self.tool(first, languages)?;
        let mut gathered = CommandFiles { files: Vec::new(), languages };
        let mut command = vec![tool.path.to_string_lossy().into_owned()];
        for argument in arguments {
            command.push(gathered.named(argument)?.unwrap_or_else(|| argument.clone()));
            // As in `sh -c "python3 main.py"`.
            for word in shlex::split(argument).filter(|words| words.len() > 1).into_iter().flatten()
            {
                gathered.named(&word)?;
            }
        }
        gathered.mentioned(Path::new("."), "", arguments.join(" ").as_bytes())?;
        let place = |file: File| match looks_executable(&file.bytes) {
            true => Placed { name: file.name, content: Content::Script(file.bytes) },
            false => Placed::from(&file),
        };
        self.install(Program {
            command,
            env: tools::environment(std::slice::from_ref(&tool)),
            files: gathered.files.into_iter().map(place).collect(),
            readable: [tool.readable, problem.build.readable.clone()].concat(),
            ..Program::default()
        })
    }
}

struct CommandFiles<'a> {
    files: Vec<File>,
    languages: &'a Languages,
}

impl CommandFiles<'_> {
    /// Takes the file or the folder of code that `word` names, and gives its name in the run's folder.
    fn named(&mut self, word: &str) -> Result<Option<String>> {
        let path = Path::new(word);
        if !path.exists() || tools::is_system(path) || path.file_name().is_none() {
            return Ok(None);
        }
        let is_below =
            path.components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        let name = match is_below {
            true => disk::name_below(Path::new("."), path),
            false => disk::file_name(path).into_owned(),
        };
        self.take(path, name.clone(), true)?;
        Ok((!is_below).then_some(name))
    }

    fn take(&mut self, path: &Path, name: String, is_named: bool) -> Result<()> {
        if self.files.len() >= MOST_NEIGHBOURS
            || name.matches('/').count() > 8
            || self.files.iter().any(|file| file.name == name)
        {
            return Ok(());
        }
        if path.is_dir() && !path.join(load::PROBLEM_FILE).exists() {
            for child in disk::children(path).unwrap_or_default() {
                self.take(&child, format!("{name}/{}", disk::file_name(&child)), false)?;
            }
        } else if path.is_file() && (is_named || is_code(path, self.languages)) {
            let bytes = disk::read(path, disk::LARGEST_FILE)?;
            let prefix =
                name.rsplit_once('/').map_or(String::new(), |(folder, _)| format!("{folder}/"));
            self.files.push(File { name, bytes: bytes.clone() });
            self.mentioned(disk::folder_of(path), &prefix, &bytes)?;
        }
        Ok(())
    }

    /// Takes the code in `folder` that `text` mentions by name, as an `import` does.
    fn mentioned(&mut self, folder: &Path, prefix: &str, text: &[u8]) -> Result<()> {
        for neighbour in disk::children(folder).unwrap_or_default() {
            let name = disk::file_name(&neighbour);
            let is_module = !neighbour.is_dir() || is_package(&neighbour);
            if is_module && scan::mentions(text, file_kinds::stem(&name)) {
                self.take(&neighbour, format!("{prefix}{name}"), false)?;
            }
        }
        Ok(())
    }
}

/// A folder of modules, as opposed to one that merely shares a word with the program.
fn is_package(folder: &Path) -> bool {
    let is_module = |path: &PathBuf| {
        path.is_dir()
            || path.extension().is_some_and(|extension| {
                ["py", "js", "mjs", "cjs", "class"].iter().any(|known| extension == *known)
            })
    };
    !["cases", "submissions", "secret"].contains(&&*disk::file_name(folder))
        && disk::children(folder).is_ok_and(|children| children.iter().any(is_module))
}

/// Adds the local headers and Python modules that a lone source file at `path` uses.
pub fn add_neighbours(submission: &mut Submission, path: &Path) -> Result<()> {
    if submission.form != Form::Loose {
        return Ok(());
    }
    let (folder, files) = (disk::folder_of(path), &mut submission.files);
    let mut next = 0;
    while let Some(file) = files.get(next).filter(|_| next < MOST_NEIGHBOURS) {
        let names: Vec<String> = scan::quoted_includes(file)
            .iter()
            .filter(|name| Path::new(name).is_relative())
            .map(|name| scan::resolve(&file.name, name))
            .collect();
        let modules = scan::python_imports(file);
        for name in names.into_iter().filter(|name| is_header(name)).chain(modules) {
            if name != disk::file_name(path)
                && !name.starts_with("..")
                && folder.join(&name).is_file()
                && !files.iter().any(|file| file.name == name)
            {
                files.push(File {
                    bytes: disk::read(&folder.join(&name), disk::LARGEST_FILE)?,
                    name,
                });
            }
        }
        next += 1;
    }
    files.sort_by(|left, right| left.name.cmp(&right.name));
    Ok(())
}
