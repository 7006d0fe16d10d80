//! The warm interpreters that a helper keeps.

use std::os::fd::OwnedFd;
use std::path::PathBuf;

use anyhow::Result;

use super::account::Account;
use super::referee::Referee;
use super::warm::{Beginning, Interpreter};
use super::wire::Job;
use super::workspace::Workspace;
use crate::model::Placed;

/// Programs differ in their file's name and their first imports.
const MOST_KEPT: usize = 8;

struct Kept {
    /// The root of the workspace that it lives in.
    root: PathBuf,
    beginning: Beginning,
    /// `None` where it could not be started, which is not tried again.
    interpreter: Option<Interpreter>,
}

/// The most recently used last.
#[derive(Default)]
pub struct Interpreters(Vec<Kept>);

impl Interpreters {
    /// Makes the one for `job` the last. False if the job is to start plainly.
    pub fn choose(
        &mut self,
        (job, files): (&Job, &[Placed]),
        streams: &[OwnedFd; 3],
        workspace: &mut Workspace,
        account: &Account,
        referee: Option<&Referee>,
    ) -> Result<bool> {
        let (Some(root), Some(beginning)) = (workspace.root(), Beginning::of(job, streams)) else {
            return Ok(false);
        };
        let kept = match self.0.iter().rposition(|it| it.root == root && it.beginning == beginning)
        {
            Some(index) => self.0.remove(index),
            None => {
                self.0.drain(..(self.0.len() + 1).saturating_sub(MOST_KEPT));
                let root = root.to_owned();
                let started = Interpreter::start(
                    &beginning,
                    (job, files),
                    &streams[0],
                    workspace,
                    account,
                    referee,
                );
                super::tree::end_all(&self.ids_with(started.as_ref().ok()), drop);
                workspace.clear()?;
                Kept { root, beginning, interpreter: started.ok() }
            }
        };
        self.0.push(kept);
        Ok(true)
    }

    pub fn last(&self) -> Option<&Interpreter> {
        self.0.last()?.interpreter.as_ref()
    }

    /// For one that has failed to fork. A child that it may have made is ended too.
    pub fn give_up_last(&mut self) {
        self.0.last_mut().into_iter().for_each(|kept| kept.interpreter = None);
        super::tree::end_all(&self.ids(), drop);
    }

    pub fn keep_only_those_of(&mut self, workspaces: &[Workspace]) {
        self.0.retain(|kept| workspaces.iter().any(|it| it.root() == Some(&kept.root)));
    }

    pub fn ids(&self) -> Vec<i32> {
        self.ids_with(None)
    }

    fn ids_with(&self, another: Option<&Interpreter>) -> Vec<i32> {
        let all = self.0.iter().filter_map(|kept| kept.interpreter.as_ref()).chain(another);
        all.map(|interpreter| interpreter.pid).collect()
    }
}
