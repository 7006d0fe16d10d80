//! The pipes between a program and its interactor, which can keep what passes through them.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use crate::model::{Entered, Execution};

/// More than feedback shows.
const MOST_KEPT: usize = 16 << 10;

pub struct Relay(Option<Arc<Mutex<Log>>>);

#[derive(Default)]
struct Log {
    printed: Vec<u8>,
    entered: Vec<Entered>,
    size: usize,
}

#[derive(Clone, Copy)]
pub enum Speaker {
    Program,
    Interactor,
}

impl Relay {
    pub fn new(is_recording: bool) -> Self {
        Self(is_recording.then(Arc::default))
    }

    /// A pipe for `speaker` to write to.
    pub fn pipe(&self, speaker: Speaker) -> io::Result<(PipeReader, PipeWriter)> {
        let (mut from, writer) = io::pipe()?;
        let Some(log) = self.0.clone() else { return Ok((from, writer)) };
        let (reader, mut to) = io::pipe()?;
        std::thread::Builder::new().spawn(move || {
            let mut buffer = [0; 4096];
            while let Ok(length @ 1..) = from.read(&mut buffer) {
                log.lock().unwrap_or_else(PoisonError::into_inner).add(speaker, &buffer[..length]);
                if to.write_all(&buffer[..length]).is_err() {
                    return;
                }
            }
        })?;
        Ok((reader, writer))
    }

    /// Puts what was kept into the program's run.
    pub fn finish(self, run: &mut Execution) {
        let Some(log) = self.0 else { return };
        // The last words may be on their way. A stray process could hold a pipe open for ever.
        for _ in (0..100).take_while(|_| Arc::strong_count(&log) > 1) {
            std::thread::sleep(Duration::from_millis(1));
        }
        let log = std::mem::take(&mut *log.lock().unwrap_or_else(PoisonError::into_inner));
        (run.stdout, run.entered) = (log.printed, log.entered);
    }
}

impl Log {
    fn add(&mut self, speaker: Speaker, bytes: &[u8]) {
        if self.size > MOST_KEPT {
            return;
        }
        self.size += bytes.len();
        match speaker {
            Speaker::Program => self.printed.extend_from_slice(bytes),
            Speaker::Interactor => {
                self.entered.push(Entered { after: self.printed.len(), text: bytes.to_vec() });
            }
        }
    }
}
