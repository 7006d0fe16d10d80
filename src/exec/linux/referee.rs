//! Answers the seccomp filter's questions: calls that are harmless inside a run, and not outside.
//!
//! A path can be changed by another thread after we have read it, so a call that takes one is
//! never let through: we make it ourselves, on the very file that we checked.

use std::ffi::{OsStr, c_int, c_long};
use std::fs::{self, File};
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use libc::{seccomp_notif as Question, seccomp_notif_resp as Response};
use rustix::fs::{Mode, OFlags};
use rustix::process::{self, Pid, Resource};

use super::policy::{SIGNALLING, legacy};
use super::{sys, tree};

pub struct Referee(OwnedFd);

enum Answer {
    Proceed,
    Return(i64),
}

impl Referee {
    pub fn new(listener: OwnedFd) -> Self {
        Self(listener)
    }

    /// Answers one question of a run with these working and temporary folders. False if it asks
    /// for a thread that it may not have; it then waits, to be ended.
    pub fn answer(&self, folders: [&Path; 2], admit_thread: impl FnOnce() -> bool) -> bool {
        // SAFETY: it is plain numbers, and the kernel wants it zeroed.
        let mut question: Question = unsafe { std::mem::zeroed() };
        // This fails when the asker has died or been interrupted meanwhile.
        if self.request(libc::SECCOMP_IOCTL_NOTIF_RECV, &mut question).is_err() {
            return true;
        }
        let call = Call { question, folders };
        let answer = match c_long::from(question.data.nr) {
            libc::SYS_clone if !admit_thread() => return false,
            libc::SYS_clone => Ok(Answer::Proceed),
            libc::SYS_openat => self.open_nameless(&call),
            libc::SYS_sched_setaffinity => call.check_target(),
            number if SIGNALLING.contains(&number) => call.check_target(),
            number => call.change_file(number).map(|()| Answer::Return(0)),
        };
        let mut response = Response { id: question.id, val: 0, error: 0, flags: 0 };
        match answer {
            Ok(Answer::Proceed) => response.flags = libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32,
            Ok(Answer::Return(value)) => response.val = value,
            Err(error) => response.error = -error.raw_os_error().unwrap_or(libc::EPERM),
        }
        let _ = self.request(libc::SECCOMP_IOCTL_NOTIF_SEND, &mut response);
        true
    }

    /// `tmpfile` insists on /tmp, so it is handed a file from the run's own temporary folder.
    fn open_nameless(&self, call: &Call) -> io::Result<Answer> {
        if call.path(1)? != Path::new("/tmp") {
            return Ok(Answer::Proceed);
        }
        let asked = OFlags::from_bits_truncate(call.number(2).cast_unsigned());
        let flags = asked & (OFlags::RWMODE | OFlags::APPEND) | OFlags::TMPFILE | OFlags::CLOEXEC;
        let file = rustix::fs::open(call.folders[1], flags, Mode::RUSR | Mode::WUSR)?;
        let mut handover = libc::seccomp_notif_addfd {
            id: call.question.id,
            flags: 0,
            srcfd: file.as_raw_fd().cast_unsigned(),
            newfd: 0,
            newfd_flags: (asked & OFlags::CLOEXEC).bits(),
        };
        Ok(Answer::Return(self.request(libc::SECCOMP_IOCTL_NOTIF_ADDFD, &mut handover)?))
    }

    fn request<T>(&self, request: libc::Ioctl, data: &mut T) -> io::Result<c_long> {
        // SAFETY: each caller above passes the structure that its request is defined with.
        sys::checked(unsafe { libc::ioctl(self.0.as_raw_fd(), request, &raw mut *data) })
    }
}

impl AsFd for Referee {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}

struct Call<'a> {
    question: Question,
    folders: [&'a Path; 2],
}

impl Call<'_> {
    fn argument(&self, index: usize) -> u64 {
        self.question.data.args[index]
    }

    fn number(&self, index: usize) -> c_int {
        self.argument(index) as c_int
    }

    /// Lets the call through if its first argument names a process or group of the run.
    fn check_target(&self) -> io::Result<Answer> {
        let in_group = |group: i32| {
            let group = Pid::from_raw(group);
            let leads = |it: &tree::Process| process::getpgid(Pid::from_raw(it.pid)).ok() == group;
            tree::census().iter().any(leads)
        };
        let target = self.number(0);
        // The run has a session of its own, so a group with one of its processes has no others.
        let ours = match target {
            0 => true,
            -1 | i32::MIN => false,
            ..0 => in_group(-target),
            _ => tree::contains(target),
        };
        if ours { Ok(Answer::Proceed) } else { Err(io::Error::from_raw_os_error(libc::ESRCH)) }
    }

    fn change_file(&self, number: c_long) -> io::Result<()> {
        let (here, follow) = (libc::AT_FDCWD, OFlags::empty());
        let chmod = |file: OwnedFd, index| {
            sys::chmod(&sys::path_of(&file), self.number(index).cast_unsigned() & 0o1777)
        };
        match number {
            libc::SYS_fchmod => chmod(self.own_file(self.number(0), "".as_ref(), follow)?, 1),
            libc::SYS_fchmodat => chmod(self.own_file(self.number(0), &self.path(1)?, follow)?, 2),
            libc::SYS_utimensat => self.set_times(),
            libc::SYS_truncate => self.truncate(),
            _ if legacy::CHMOD.contains(&number) => {
                chmod(self.own_file(here, &self.path(0)?, follow)?, 1)
            }
            _ => Err(io::ErrorKind::PermissionDenied.into()),
        }
    }

    fn set_times(&self) -> io::Result<()> {
        let path = if self.argument(1) == 0 { PathBuf::new() } else { self.path(1)? };
        let on_link = self.number(3) & libc::AT_SYMLINK_NOFOLLOW != 0 && self.argument(1) != 0;
        let flags = if on_link { OFlags::NOFOLLOW } else { OFlags::empty() };
        let file = self.own_file(self.number(0), &path, flags)?;
        let mut times = [0; 32];
        let given = self.argument(2) != 0;
        if given {
            self.memory()?.read_exact_at(&mut times, self.argument(2))?;
        }
        sys::set_times(&sys::path_of(&file), given.then_some(&times))
    }

    fn truncate(&self) -> io::Result<()> {
        let file = self.own_file(libc::AT_FDCWD, &self.path(0)?, OFlags::empty())?;
        // The helper would die of passing a limit of its own.
        if process::getrlimit(Resource::Fsize).current.is_some_and(|most| self.argument(1) > most) {
            return Err(io::Error::from_raw_os_error(libc::EFBIG));
        }
        let flags = OFlags::WRONLY | OFlags::NONBLOCK | OFlags::CLOEXEC;
        let file = rustix::fs::open(sys::path_of(&file), flags, Mode::empty())?;
        Ok(rustix::fs::ftruncate(file, self.argument(1))?)
    }

    /// Finds a file as the asker would, and refuses it unless it lies in the run's folders.
    fn own_file(&self, folder: c_int, path: &Path, flags: OFlags) -> io::Result<OwnedFd> {
        let asker = PathBuf::from(format!("/proc/{}", self.question.pid));
        let start = asker.join(if folder == libc::AT_FDCWD {
            "cwd".into()
        } else {
            format!("fd/{folder}")
        });
        let full = match path.strip_prefix("/proc/self") {
            Ok(below) => asker.join(below),
            Err(_) if path.as_os_str().is_empty() => start,
            Err(_) => start.join(path),
        };
        let file = sys::handle(&full, flags)?;
        let real = fs::read_link(sys::path_of(&file))?;
        let inside = self.folders.iter().any(|folder| real.starts_with(folder));
        if inside { Ok(file) } else { Err(io::ErrorKind::PermissionDenied.into()) }
    }

    fn path(&self, index: usize) -> io::Result<PathBuf> {
        let mut bytes = [0; libc::PATH_MAX as usize];
        let length = self.memory()?.read_at(&mut bytes, self.argument(index))?;
        let end = memchr::memchr(0, &bytes[..length]);
        let end = end.ok_or_else(|| io::Error::from_raw_os_error(libc::ENAMETOOLONG))?;
        Ok(OsStr::from_bytes(&bytes[..end]).into())
    }

    fn memory(&self) -> io::Result<File> {
        File::open(format!("/proc/{}/mem", self.question.pid))
    }
}
