//! A run's only thread, held under `ptrace`. Dropping it lets the thread go on.

use std::ffi::c_int;
use std::mem::zeroed;
use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use libc::user_regs_struct as Registers;

use super::{DISTURBED, solitude};

#[cfg(not(target_env = "musl"))]
type Request = std::ffi::c_uint;
#[cfg(target_env = "musl")]
type Request = c_int;

const PTRACE_GET_RSEQ_CONFIGURATION: Request = 0x420F;
const NT_X86_XSTATE: usize = 0x202;
/// On a busy machine every step waits for a processor.
const PATIENCE: Duration = Duration::from_secs(1);

pub struct Tracee {
    pub pid: i32,
    since: Instant,
    /// A signal that came for the program, which gets it when we let go.
    signal: c_int,
}

impl Tracee {
    /// `None` if the thread cannot be stepped. `Err` if the attempt may have changed what it does.
    pub fn stop(pid: i32) -> Result<Option<Self>> {
        if !solitude::is_deaf_to_signals(pid) || order(libc::PTRACE_SEIZE, pid, 0).is_none() {
            return Ok(None);
        }
        let mut tracee = Self { pid, since: Instant::now(), signal: 0 };
        order(libc::PTRACE_INTERRUPT, pid, 0);
        // It may just have entered a call that does not stop, such as `vfork`.
        let (code, status) = loop {
            if let Some(change) = tracee.wait(libc::WNOHANG) {
                break change;
            }
            ensure!(tracee.since.elapsed() < PATIENCE, DISTURBED);
            std::thread::sleep(Duration::from_micros(50));
        };
        let (libc::CLD_TRAPPED, Some(registers)) = (code, tracee.registers()) else {
            return Ok(None);
        };
        if status >> 8 == 0 {
            tracee.signal = status;
        }
        // A new process could be a leak checker, which has failed to trace this one.
        ensure!(!may_have_cut_a_call_short(&registers) && solitude::is_only_thread(pid), DISTURBED);
        let is_ready = status == libc::PTRACE_EVENT_STOP << 8 | libc::SIGTRAP
            && !is_in_a_call(&registers)
            && solitude::is_deaf_to_signals(pid);
        Ok(is_ready.then_some(tracee))
    }

    /// Runs one instruction, which must not be a system call. `None` if anything else happened.
    pub fn step(&mut self) -> Option<()> {
        (self.since.elapsed() < PATIENCE).then_some(())?;
        order(libc::PTRACE_SINGLESTEP, self.pid, 0)?;
        let (libc::CLD_TRAPPED, signal @ ..256) = self.wait(0)? else { return None };
        // SAFETY: the request fills one `siginfo_t`, which is plain numbers.
        let cause: Option<libc::siginfo_t> = unsafe { self.get(libc::PTRACE_GETSIGINFO, 0) };
        let is_step = signal == libc::SIGTRAP && cause?.si_code == libc::TRAP_TRACE;
        self.signal = if is_step { 0 } else { signal };
        is_step.then_some(())
    }

    pub fn registers(&self) -> Option<Registers> {
        // SAFETY: the request fills one `user_regs_struct`, which is plain numbers.
        unsafe { self.get(libc::PTRACE_GETREGS, 0) }
    }

    /// The floating-point and vector registers, laid out as by `xsave`.
    pub fn vector_state(&self) -> Option<[u8; 4096]> {
        let mut state = [0; 4096];
        let mut room = libc::iovec { iov_base: state.as_mut_ptr().cast(), iov_len: state.len() };
        // SAFETY: the kernel writes no more than `room` describes.
        let result =
            unsafe { libc::ptrace(libc::PTRACE_GETREGSET, self.pid, NT_X86_XSTATE, &raw mut room) };
        (result != -1).then_some(state)
    }

    /// The memory in which the kernel keeps telling the thread which processor it is on.
    pub fn rseq_area(&self) -> Option<Range<u64>> {
        // SAFETY: the request fills no more bytes than it is told.
        let [start, size]: [u64; 2] = unsafe { self.get(PTRACE_GET_RSEQ_CONFIGURATION, 16) }?;
        Some(start..start.checked_add(size & u64::from(u32::MAX))?)
    }

    /// # Safety
    /// `T` must be plain numbers, and as large as what the request writes.
    unsafe fn get<T>(&self, request: Request, address: usize) -> Option<T> {
        // SAFETY: as the caller promises.
        unsafe {
            let mut value: T = zeroed();
            (libc::ptrace(request, self.pid, address, &raw mut value) != -1).then_some(value)
        }
    }

    /// How the thread has stopped or ended. An ending stays there for the watch to collect.
    fn wait(&self, flags: c_int) -> Option<(c_int, c_int)> {
        let flags = flags | libc::WEXITED | libc::WSTOPPED | libc::WNOWAIT | libc::__WALL;
        // SAFETY: `siginfo_t` is plain numbers, and `waitid` sets these fields or leaves them zero.
        unsafe {
            let mut change: libc::siginfo_t = zeroed();
            libc::waitid(libc::P_PID, self.pid.cast_unsigned(), &mut change, flags);
            (change.si_pid() != 0).then(|| (change.si_code, change.si_status()))
        }
    }
}

impl Drop for Tracee {
    fn drop(&mut self) {
        order(libc::PTRACE_DETACH, self.pid, self.signal);
    }
}

fn order(request: Request, pid: i32, signal: c_int) -> Option<()> {
    // SAFETY: the requests that come here take only numbers.
    (unsafe { libc::ptrace(request, pid, 0usize, signal as usize) } != -1).then_some(())
}

fn is_in_a_call(registers: &Registers) -> bool {
    registers.orig_rax.cast_signed() >= 0
}

/// The kernel restarts most calls after a stop. But some fail, and a `write` may do only a part.
fn may_have_cut_a_call_short(registers: &Registers) -> bool {
    let (call, result) = (registers.orig_rax.cast_signed(), registers.rax.cast_signed());
    let gives_an_address = [libc::SYS_brk, libc::SYS_mmap, libc::SYS_mremap].contains(&call);
    is_in_a_call(registers)
        && (result == -i64::from(libc::EINTR) || result > 0 && !gives_an_address)
}

/// Exact, where /proc counts in ticks.
pub fn cpu_time(pid: i32) -> Option<Duration> {
    let (mut clock, mut time) = (0, libc::timespec { tv_sec: 0, tv_nsec: 0 });
    // SAFETY: both pointers are to our own locals.
    let is_read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    is_read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}
