//! The instructor's sources are the same in every submission, so they are compiled once.

use anyhow::Result;

use super::compile::Step;
use super::gcc::Gcc;
use super::{Builder, Command, Recipe, scan};
use crate::model::{Content, File};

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
        recipe.is_supplied(source)
            && scan::closure(&[source], &recipe.files).iter().all(is_self_contained)
    };
    gcc.sources.iter().copied().filter(is_independent).collect()
}

impl Builder {
    pub(super) fn use_compiled_driver(&self, recipe: &Recipe, step: &mut Step) -> Result<()> {
        let Some(gcc) = recipe.gcc() else { return Ok(()) };
        let Some(flags) = &gcc.compile_flags else { return Ok(()) };
        let mut words = gcc.words.to_vec();
        for (index, source) in independent_sources(recipe, &gcc).into_iter().enumerate() {
            let tail = [
                "-c".to_owned(),
                super::command::argument(&source.name),
                "-o".to_owned(),
                OBJECT.to_owned(),
            ];
            let command =
                Command::Direct([&[gcc.compiler().to_owned()], &flags[..], &tail].concat());
            let files = scan::closure(&[source], &recipe.files).into_iter().cloned().collect();
            let compiled = self.run_step_once(&Step::new(command, files, recipe, step.access))?;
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
