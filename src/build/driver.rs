//! The instructor's sources are the same in every submission, so they are compiled once.

use anyhow::{Result, ensure};

use super::compile::{Compiled, Step};
use super::gcc::Gcc;
use super::tools::Access;
use super::{Builder, Command, Recipe, command};
use crate::model::{Content, File};
use crate::scan;

const OBJECT: &str = "supplied.o";

/// The instructor's sources that include nothing a student could have written.
pub fn independent_sources<'a>(recipe: &'a Recipe, gcc: &Gcc<'a>) -> Vec<&'a File> {
    let is_self_contained = |file: &&File| {
        let is_supplied =
            |name: &String| recipe.supplied.contains(&scan::resolve(&file.name, name));
        recipe.is_supplied(file)
            && !scan::includes_indirectly(file)
            && scan::quoted_includes(file).iter().all(is_supplied)
    };
    let is_independent = |source: &&File| {
        gcc.compile_flags.is_some()
            && recipe.is_supplied(source)
            && scan::closure(&[source], &recipe.files).iter().all(is_self_contained)
    };
    gcc.sources.iter().copied().filter(is_independent).collect()
}

impl Builder {
    /// A driver that is broken by itself would otherwise fail the whole class.
    pub(super) fn ensure_driver_compiles(&self, recipe: &Recipe, access: &Access) -> Result<()> {
        let Some(gcc) = recipe.gcc() else { return Ok(()) };
        for source in independent_sources(recipe, &gcc) {
            let Compiled { products, log, .. } =
                self.compile_alone(source, recipe, &gcc, access)?;
            ensure!(products.is_some(), "the supplied {} does not compile:\n{log}", source.name);
        }
        Ok(())
    }

    fn compile_alone(
        &self,
        source: &File,
        recipe: &Recipe,
        gcc: &Gcc,
        access: &Access,
    ) -> Result<Compiled> {
        let mut words = vec![gcc.compiler().to_owned()];
        words.extend(gcc.compile_flags.iter().flatten().cloned());
        words.extend(["-c", &command::argument(&source.name), "-o", OBJECT].map(str::to_owned));
        let files = scan::closure(&[source], &recipe.files).into_iter().cloned().collect();
        self.run_step_once(&Step::new(Command::Direct(words), files, recipe.settings, access))
    }

    pub(super) fn use_compiled_driver(&self, recipe: &Recipe, step: &mut Step) -> Result<()> {
        let Some(gcc) = recipe.gcc() else { return Ok(()) };
        let mut words = gcc.words.to_vec();
        for (index, source) in independent_sources(recipe, &gcc).into_iter().enumerate() {
            let compiled = self.compile_alone(source, recipe, &gcc, step.access)?;
            let object =
                compiled.products.into_iter().flatten().find(|product| product.name == OBJECT);
            let Some(Content::Bytes(bytes)) = object.map(|object| object.content) else { continue };
            let name = format!("casegrade-supplied-{index}.o");
            for word in words.iter_mut().filter(|word| recipe.file(word) == Some(source)) {
                word.clone_from(&name);
            }
            step.files.push(File { name, bytes });
        }
        step.command = Command::Direct(words);
        Ok(())
    }
}
