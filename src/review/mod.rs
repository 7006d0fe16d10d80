//! `casegrade review`: the class in a browser, to be read and marked.
//!
//! `server` takes a request past `guard`. `class` holds the folder as it is now, `steps` turns
//! one of the `actions` into a step to save, and `pages` words the result.

mod actions;
mod class;
mod guard;
mod materials;
mod names;
mod pages;
mod questions;
mod routes;
mod rubric_actions;
mod server;
mod steps;
mod student_actions;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;

use self::class::Class;
use self::materials::Materials;
pub use self::server::Server;
use crate::build::Builder;
use crate::model::Problem;

/// Makes a builder whose programs are confined, and can read none of the paths.
pub type MakeBuilder = dyn Fn(&[Problem], &[PathBuf]) -> Result<Builder> + Send + Sync;

pub struct Review {
    marker: String,
    class: Mutex<Class>,
    /// Read when first asked for, with the class's `generation` at that time.
    materials: Mutex<Option<(usize, Arc<Materials>)>>,
    /// One program runs at a time.
    make_builder: Mutex<Box<MakeBuilder>>,
}

impl Review {
    pub fn open(folder: &Path, marker: String, make_builder: Box<MakeBuilder>) -> Result<Self> {
        Ok(Self {
            marker,
            class: Mutex::new(Class::read(folder)?),
            materials: Mutex::default(),
            make_builder: Mutex::new(make_builder),
        })
    }

    /// How many students' marks or pages are not yet in the gradebook and the feedback.
    pub fn unpublished(&self) -> usize {
        self.class().map_or(0, |class| class.unpublished())
    }

    /// With whatever a regrade, a spreadsheet or another marker has changed since the last request.
    fn class(&self) -> Result<MutexGuard<'_, Class>> {
        let mut class = lock(&self.class);
        class.refresh()?;
        Ok(class)
    }

    fn materials(&self) -> Result<Arc<Materials>> {
        let (generation, manifest, folder) = {
            let class = self.class()?;
            (class.generation, class.manifest.clone(), class.folder.clone())
        };
        let mut kept = lock(&self.materials);
        match &*kept {
            Some((read_in, materials)) if *read_in == generation => Ok(materials.clone()),
            _ => Ok(kept
                .insert((generation, Arc::new(Materials::read(manifest, &folder)?)))
                .1
                .clone()),
        }
    }
}

/// A request that panicked must not end the evening's marking.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
