//! Hashes of several values, for cache keys and for saying what produced a result.

use crate::model::{Case, File, Input, RunKind, Suite};

#[derive(Clone, Default)]
pub struct Digest(blake3::Hasher);

impl Digest {
    /// Adds one value with its length, so that `ab`, `c` and `a`, `bc` differ.
    pub fn add(&mut self, bytes: impl AsRef<[u8]>) -> &mut Self {
        let bytes = bytes.as_ref();
        self.0.update(&(bytes.len() as u64).to_le_bytes()).update(bytes);
        self
    }

    pub fn add_all<T: AsRef<[u8]>>(&mut self, values: &[T]) -> &mut Self {
        values.iter().fold(self.add(values.len().to_string()), Self::add)
    }

    pub fn add_files<'a>(&mut self, files: impl IntoIterator<Item = &'a File>) -> &mut Self {
        for file in files {
            self.add(&file.name).add(&file.bytes);
        }
        self.add("")
    }

    pub fn add_input(&mut self, input: &Input) -> &mut Self {
        match &input.kind {
            RunKind::Program => &mut *self,
            RunKind::Call => self.add("call"),
            RunKind::Tests { folder, tests } => {
                tests.iter().fold(self.add(folder), |digest, test| digest.add(&test.id))
            }
        };
        self.add(&input.stdin).add_files(&input.files).add_all(&input.args)
    }

    pub fn add_case(&mut self, case: &Case) -> &mut Self {
        self.add_input(&case.input);
        let Some(answer) = &case.answer else { return self };
        let digest = answer.value.iter().fold(self.add(&*answer.stdout), Self::add);
        answer.files.values().fold(digest, Self::add)
    }

    pub fn add_suite(&mut self, suite: &Option<Suite>) -> &mut Self {
        let Some(suite) = suite else { return self };
        self.add(suite.framework.name()).add([u8::from(suite.runs_disabled)]);
        suite
            .folders
            .iter()
            .fold(self, |it, folder| it.add_files(&folder.own).add_files(&folder.borrowed))
    }

    pub fn hex(&self) -> String {
        self.0.finalize().to_hex()[..40].to_owned()
    }
}
