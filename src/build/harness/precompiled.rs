//! A C++ framework's header, precompiled once several submissions have needed it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, PoisonError};

use tempfile::TempDir;

use super::compiler::Compiler;
use super::{Job, words};
use crate::build::Memo;
use crate::build::compile::Step;
use crate::model::{Ending, File};

/// Precompiling costs about what it saves in this many builds.
const BUILDS_BEFORE: usize = 2;

#[derive(Default)]
pub struct FrameworkHeaders {
    uses: Mutex<HashMap<String, usize>>,
    ready: Memo<Option<Arc<TempDir>>>,
}

/// `step` includes `header` before all else, with or without this. `files` are those that it includes.
pub fn speed_up(job: &Job, step: &mut Step, compiler: &Compiler, header: &File, files: &[File]) {
    let builder = job.builder;
    if !builder.shortcuts || job.is_clang(compiler) || builder.cache.has(&builder.step_key(step)) {
        return;
    }
    let command = [compiler.words(), words(&format!("-w -iquote . -x c++-header {}", header.name))];
    let making = job.step(command.concat(), [files, std::slice::from_ref(header)].concat());
    let (headers, key) = (&builder.framework_headers, builder.step_key(&making));
    let mut uses = headers.uses.lock().unwrap_or_else(PoisonError::into_inner);
    let count = *uses.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1);
    drop(uses);
    let make = || {
        let folder = builder.new_folder()?;
        let run = builder.run_step_into(&making, folder.path())?;
        Ok((run.ending == Ending::Exited(0)).then(|| folder.into()))
    };
    // Without it the builds are only slower.
    if count > BUILDS_BEFORE
        && let Ok(Some(folder)) = headers.ready.get(&key, make)
    {
        let path = folder.path().join(&header.name).to_string_lossy().into_owned();
        step.shortcut = vec!["-include".to_owned(), path];
        step.also_readable.push(folder.path().to_owned());
    }
}
