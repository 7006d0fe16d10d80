//! Puts a build's products where runs can use them.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, bail};
use tempfile::TempDir;

use super::tools::Access;
use super::{Build, Builder, Command, Recipe, command, fork_point, harness};
use crate::digest::Digest;
use crate::file_kinds::{self, is_c_or_cpp};
use crate::model::{Content, File, Limits, MIB, Placed, Program, QuickStart};
use crate::scan;

/// Files are copied into each run's folder up to this total, and linked beyond it.
const MOST_COPIED: usize = MIB as usize;

/// A program, with the folder that must outlive its runs.
pub struct Built {
    pub program: Program,
    /// What the compiler said.
    pub log: String,
    _folder: Option<TempDir>,
}

impl From<Program> for Built {
    fn from(program: Program) -> Self {
        Self { program, log: String::new(), _folder: None }
    }
}

impl Builder {
    pub(super) fn new_folder(&self) -> Result<TempDir> {
        let scratch = self.sandbox.scratch();
        tempfile::Builder::new()
            .prefix("p")
            .tempdir_in(scratch)
            .with_context(|| format!("cannot write to {}", scratch.display()))
    }

    pub(super) fn assemble(
        &self,
        recipe: &Recipe,
        access: &Access,
        products: Vec<Placed>,
        log: String,
        limits: &Limits,
    ) -> Result<Build> {
        let harness = &recipe.settings.harness;
        let sources = harness.is_needed().then(|| harness::sources(recipe, &products));
        let sources = sources.flatten().map(Arc::new);
        let toolchain = Some(access.version.clone()).filter(|version| !version.is_empty());
        if harness.serves_all_cases {
            let key = Some(self.recipe_key(recipe, access));
            let program = Program { key, toolchain, sources, ..Program::default() };
            return Ok(Build::Ready(Built { log, ..program.into() }));
        }
        let main = recipe.main.as_deref().and_then(|name| recipe.file(name));
        let executables: Vec<&Placed> = products
            .iter()
            .filter(|product| matches!(product.content, Content::Script(_)))
            .collect();
        let executable = pick_executable(&executables);
        if recipe.run.contains("{executable}") && executable.is_none() {
            let names: Vec<&str> = executables.iter().map(|placed| placed.name.as_str()).collect();
            return Ok(Build::Failed(format!(
                "the build must make one program, or one called `main`; it made [{}]",
                names.join(", ")
            )));
        }
        let class = main.filter(|_| recipe.run.contains("{class}")).map(scan::java_class);
        let placeholders = [
            ("{main}", main.iter().map(|file| command::argument(&file.name)).collect()),
            ("{class}", class.into_iter().collect()),
            ("{executable}", executable.into_iter().collect()),
        ];
        let placeholders = [&placeholders[..], &sizes(limits)].concat();
        let command = access.argv(&Command::expand(&recipe.run, &placeholders, &recipe.files));

        let is_needed = |file: &&File| {
            let is_compiled_in = recipe.command.is_some() && is_c_or_cpp(&file.name);
            !is_compiled_in && !products.iter().any(|product| product.name == file.name)
        };
        let mut files: Vec<Placed> =
            recipe.files.iter().filter(is_needed).map(Placed::from).collect();
        files.extend(products.into_iter().filter(|product| !product.name.ends_with(".o")));
        if let Some(local) = command.first().and_then(|first| first.strip_prefix("./"))
            && !files
                .iter()
                .any(|file| file.name.trim_end_matches(".exe") == local.trim_end_matches(".exe"))
        {
            if recipe.gcc().is_some() {
                bail!("the run command starts ./{local}, which the build command does not make");
            }
            return Ok(Build::Failed(format!("the build did not make {local}")));
        }

        let key = Digest::default().add(self.recipe_key(recipe, access)).add_all(&command).hex();
        let (mut env, readable) = (access.env.clone(), access.readable.clone());
        // An IDE lets a module in a subfolder import from the project's own folder.
        if main.is_some_and(|file| file.extension() == "py" && file.name.contains('/')) {
            env.push(("PYTHONPATH".to_owned(), ".".to_owned()));
        }
        let mut built = self.install(Program {
            command,
            env,
            files,
            readable,
            key: Some(key),
            toolchain,
            sources,
            ..Program::default()
        })?;
        self.use_quick_java(&mut built.program, recipe.files.iter());
        Ok(Build::Ready(Built { log, ..built }))
    }

    /// Moves the executables and large files of `program` to disk, so that a run only links them.
    pub(super) fn install(&self, mut program: Program) -> Result<Built> {
        if self.shortcuts {
            program.quick_start = fork_point::of(&program).map(|it| QuickStart::Fork(it).into());
        }
        let (mut made, mut copied) = (None, 0);
        for file in &mut program.files {
            let bytes = match &file.content {
                Content::Script(bytes) if !bytes.starts_with(b"#!") => bytes,
                Content::Bytes(bytes) if copied + bytes.len() > MOST_COPIED => bytes,
                Content::Bytes(bytes) | Content::Script(bytes) => {
                    copied += bytes.len();
                    continue;
                }
                Content::Link(_) => continue,
            };
            let folder = match &made {
                Some(folder) => folder,
                None => made.insert(self.new_folder()?),
            };
            let path = folder.path().join(&file.name);
            write_executable(&path, bytes)
                .with_context(|| format!("cannot write {}", path.display()))?;
            file.content = Content::Link(path);
        }
        // Programs with the same readable paths share a sandbox.
        program.readable.extend(made.as_ref().map(|folder| folder.path().to_owned()));
        Ok(Built { program, log: String::new(), _folder: made })
    }
}

/// The placeholders that follow from the limits.
pub(super) fn sizes(limits: &Limits) -> [(&'static str, Vec<String>); 2] {
    [
        ("{heap}", vec![heap_mebibytes(limits.memory / MIB).to_string()]),
        ("{stack}", vec![(limits.stack / MIB).clamp(1, 1024).to_string()]),
    ]
}

/// The rest is for the virtual machine itself.
fn heap_mebibytes(memory: u64) -> u64 {
    (memory * 3 / 4).max(memory.saturating_sub(80)).max(8)
}

fn pick_executable(executables: &[&Placed]) -> Option<String> {
    let is_usual =
        |placed: &&&Placed| ["main", "program", "a"].contains(&file_kinds::stem(&placed.name));
    match executables {
        [only] => Some(only.name.clone()),
        several => several.iter().find(is_usual).map(|placed| placed.name.clone()),
    }
}

fn write_executable(path: &Path, bytes: &[u8]) -> std::io::Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    fs::write(path, bytes)?;
    #[cfg(unix)]
    fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    Ok(())
}
