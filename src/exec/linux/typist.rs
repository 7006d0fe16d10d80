//! Gives a program its input through a terminal, each line once the program waits for it.
//!
//! A terminal hands over one line for each `read`, which programs rely on without knowing it.

use std::collections::VecDeque;
use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes, OptionalActions, SpecialCodeIndex};

use super::sys;
use super::tree::{self, Wait};
use crate::model::{Entered, Execution, Typing};

/// Ctrl-D. It hands over what was typed of a line, and at the start of one it ends the input.
const END: u8 = 4;
/// A terminal drops the rest of a longer line.
const LONGEST_PIECE: usize = 4000;
/// Feedback shows no more. Later lines are typed ahead, which is much quicker.
const MOST_AWAITED: usize = 40;
/// Not every wait for input is a `read`, so a program that sleeps this long gets its line too.
const IDLE: Duration = Duration::from_millis(25);

/// Our end of a new terminal, and the program's. It changes no byte.
pub fn terminal() -> io::Result<(OwnedFd, OwnedFd)> {
    let flags = OpenptFlags::RDWR | OpenptFlags::NOCTTY | OpenptFlags::CLOEXEC;
    let ours = pty::openpt(flags)?;
    pty::unlockpt(&ours)?;
    let theirs = pty::ioctl_tiocgptpeer(&ours, flags)?;
    let mut modes = termios::tcgetattr(&theirs)?;
    modes.make_raw();
    modes.local_modes |= LocalModes::ICANON;
    for editing_key in [SpecialCodeIndex::VERASE, SpecialCodeIndex::VKILL] {
        modes.special_codes[editing_key] = 0;
    }
    modes.special_codes[SpecialCodeIndex::VEOF] = END;
    termios::tcsetattr(&theirs, OptionalActions::Now, &modes)?;
    Ok((ours, theirs))
}

pub struct Typist<'a> {
    keyboard: OwnedFd,
    pub stdin: OwnedFd,
    /// The process below which the program runs.
    keeper: i32,
    rest: &'a [u8],
    /// The last line of the input is the Enter for a pause.
    has_last_enter: bool,
    most_awaited: usize,
    /// Typed, and not yet taken by the terminal.
    unsent: VecDeque<u8>,
    entered: Vec<Entered>,
    /// The last of `entered` has not been read.
    is_unread: bool,
    is_ended: bool,
    idle_since: Option<Instant>,
}

impl<'a> Typist<'a> {
    /// `None` where there is no terminal to be had, or the input cannot be typed.
    pub fn new(input: &'a [u8], typing: Typing, keeper: i32) -> Option<Self> {
        let (keyboard, stdin) = terminal().ok().filter(|_| !input.contains(&END))?;
        rustix::io::ioctl_fionbio(&keyboard, true).ok()?;
        Some(Self {
            keyboard,
            stdin,
            keeper,
            rest: input,
            has_last_enter: typing.last_enter,
            most_awaited: if typing.awaits_every_line { usize::MAX } else { MOST_AWAITED },
            unsent: VecDeque::new(),
            entered: Vec::new(),
            is_unread: false,
            is_ended: false,
            idle_since: None,
        })
    }

    /// Whether the program waits for a line. It has printed `printed` bytes that we have read.
    pub fn is_awaited(&mut self, printed: usize) -> bool {
        self.send();
        if self.has_unread_input() {
            if let Some(last) = self.entered.last_mut().filter(|_| self.is_unread) {
                last.after = printed;
            }
            return false;
        }
        self.is_unread = false;
        let program = tree::census_below(self.keeper);
        if program.is_empty() || program.iter().any(|process| process.runnable || process.held) {
            self.idle_since = None;
        }
        let idle = self.idle_since.get_or_insert_with(Instant::now).elapsed();
        // What was printed before the last Enter is what counts, so that must not come early.
        let is_enter_next = self.has_last_enter && self.rest.len() == 1;
        self.unsent.is_empty()
            && match program.iter().map(tree::wait_of).max() {
                Some(Wait::Input) => true,
                Some(Wait::NoInput) | None if is_enter_next => false,
                _ => idle > IDLE,
            }
    }

    pub fn type_next(&mut self, printed: usize) {
        self.idle_since = None;
        self.is_ended = self.rest.is_empty();
        let before_pause = self.rest.len().saturating_sub(self.has_last_enter.into());
        let length = match memchr::memchr(b'\n', self.rest) {
            _ if self.entered.len() >= self.most_awaited && before_pause > 0 => before_pause,
            found => found.map_or(self.rest.len(), |end| end + 1),
        };
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        for piece in
            text.split_inclusive(|byte| *byte == b'\n').flat_map(|it| it.chunks(LONGEST_PIECE))
        {
            self.unsent.extend(piece);
            self.unsent.extend((!piece.ends_with(b"\n")).then_some(END));
        }
        if !self.is_ended {
            self.entered
                .push(Entered { after: printed, text: text[..length.min(LONGEST_PIECE)].to_vec() });
            self.is_unread = true;
        }
        self.send();
    }

    fn send(&mut self) {
        // A terminal's end of input lasts for one read, where a file's lasts for ever.
        if self.is_ended && self.unsent.is_empty() {
            self.unsent.extend([END; LONGEST_PIECE]);
        }
        while let Ok(sent @ 1..) = rustix::io::write(&self.keyboard, self.unsent.as_slices().0) {
            self.unsent.drain(..sent);
        }
    }

    fn has_unread_input(&self) -> bool {
        sys::readable([Some(self.stdin.as_fd())], Duration::ZERO).is_ok_and(|ready| ready[0])
    }

    /// Notes in the run what it read, and when.
    pub fn finish(mut self, run: &mut Execution) {
        let has_read_all = self.is_ended || !self.has_unread_input();
        if self.has_last_enter && self.rest.is_empty() && has_read_all {
            run.paused_at = self.entered.last().map(|enter| enter.after);
        }
        // A line that was typed while the program only slept is no part of what happened.
        self.entered.pop_if(|_| self.is_unread && !has_read_all);
        run.entered = std::mem::take(&mut self.entered);
    }
}
