//! Windows: a Job Object, which holds every process of the run and ends them when it is closed.

use std::io;
use std::os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::{null, null_mut};
use std::time::Duration;

use anyhow::Result;
use windows_sys::Win32::Foundation::{HANDLE, WAIT_FAILED, WAIT_OBJECT_0};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::JobObjects::*;
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    CREATE_NEW_PROCESS_GROUP, CREATE_SUSPENDED, GetProcessTimes, OpenProcess,
    PROCESS_QUERY_LIMITED_INFORMATION, WaitForSingleObject,
};

use crate::exec::meter::Sample;
use crate::model::{Ending, Limits};

pub const MECHANISM: &str = "Job Objects";
pub const HOLDS_EVERY_PROCESS: bool = true;
pub const TICK: Duration = Duration::from_millis(20);

#[link(name = "ntdll")]
unsafe extern "system" {
    /// `std` does not give out the first thread's handle, which `ResumeThread` would need.
    fn NtResumeProcess(process: HANDLE) -> i32;
}

pub struct Group {
    job: OwnedHandle,
    first: Child,
    sampled_cpu: Duration,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the ids.
#[repr(C)]
struct Members {
    assigned: u32,
    listed: u32,
    ids: [usize; 1024],
}

impl Group {
    pub fn start(command: &mut Command, limits: &Limits) -> io::Result<Self> {
        let job = new_job(limits)?;
        // SAFETY: takes only flags. Programs inherit them, and so crash without a dialog.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        // Suspended, it cannot start anything before it is in the job.
        let mut first =
            command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP).spawn()?;
        // SAFETY: both handles are open.
        let started = unsafe {
            succeeded(AssignProcessToJobObject(job.as_raw_handle(), first.as_raw_handle()))
                .and_then(|()| succeeded((NtResumeProcess(first.as_raw_handle()) >= 0).into()))
        };
        if started.is_err() {
            let _ = first.kill();
        }
        started.map(|()| Self { job, first, sampled_cpu: Duration::ZERO })
    }

    pub fn ends_within(&mut self, pause: Duration) -> io::Result<bool> {
        let milliseconds = pause.as_millis().max(1) as u32;
        // SAFETY: the handle is open.
        match unsafe { WaitForSingleObject(self.first.as_raw_handle(), milliseconds) } {
            WAIT_FAILED => Err(io::Error::last_os_error()),
            outcome => Ok(outcome == WAIT_OBJECT_0),
        }
    }

    pub fn sample(&mut self) -> Result<Sample> {
        let mut members = Members { assigned: 0, listed: 0, ids: [0; 1024] };
        // This fails only to say that there are more, and `assigned` then tells how many.
        let _ = self.query(JobObjectBasicProcessIdList, &mut members);
        let ids = members.ids.iter().take(members.listed as usize);
        // SAFETY: takes only numbers.
        let open = |id: &usize| {
            owned(unsafe { OpenProcess(PROCESS_QUERY_LIMITED_INFORMATION, 0, *id as u32) })
        };
        let memory =
            ids.flat_map(open).map(|process| memory_of(&process).WorkingSetSize as u64).sum();
        let cpu = self.cpu()?;
        // Windows does not say who waits for a CPU, but a program that gets some is not asleep.
        let runnable = cpu > std::mem::replace(&mut self.sampled_cpu, cpu);
        Ok(Sample { cpu, memory, disk: 0, tasks: members.assigned, runnable })
    }

    /// Ends what still runs. Returns the first process's ending, and the run's totals.
    pub fn finish(mut self) -> io::Result<(Ending, Sample)> {
        let tasks = self.accounts()?.ActiveProcesses;
        // SAFETY: the handle is open.
        succeeded(unsafe { TerminateJobObject(self.job.as_raw_handle(), 1) })?;
        let code = self.first.wait()?.code().unwrap_or(1);
        // Until they are gone, they keep their folder from being removed.
        for _ in 0..500 {
            if self.accounts()?.ActiveProcesses == 0 {
                break;
            }
            std::thread::sleep(Duration::from_millis(2));
        }
        let ending = match code.cast_unsigned() {
            0x8000_0001..=0x8000_0004 | 0xC000_0000..=0xC0FF_FFFF => Ending::Signalled(code),
            _ => Ending::Exited(code),
        };
        let memory = memory_of(&self.first).PeakWorkingSetSize as u64;
        Ok((ending, Sample { cpu: self.cpu()?, memory, tasks, ..Sample::default() }))
    }

    /// The job's total, or the first process's own where the system keeps no total.
    fn cpu(&self) -> io::Result<Duration> {
        let accounts = self.accounts()?;
        let total = (accounts.TotalUserTime + accounts.TotalKernelTime).unsigned_abs();
        let mut times = [0u64; 4];
        let [created, exited, kernel, user] = times.each_mut().map(|time| (&raw mut *time).cast());
        // SAFETY: the handle is open, and a `FILETIME` is a little-endian 64-bit number.
        unsafe { GetProcessTimes(self.first.as_raw_handle(), created, exited, kernel, user) };
        Ok(Duration::from_nanos(total.max(times[2] + times[3]) * 100))
    }

    fn accounts(&self) -> io::Result<JOBOBJECT_BASIC_ACCOUNTING_INFORMATION> {
        let mut accounts = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        self.query(JobObjectBasicAccountingInformation, &mut accounts).map(|()| accounts)
    }

    fn query<T>(&self, class: JOBOBJECTINFOCLASS, answer: &mut T) -> io::Result<()> {
        let (job, size) = (self.job.as_raw_handle(), size_of::<T>() as u32);
        // SAFETY: the handle is open, and `answer` is plain numbers of the size given.
        succeeded(unsafe {
            QueryInformationJobObject(job, class, (&raw mut *answer).cast(), size, null_mut())
        })
    }
}

fn new_job(limits: &Limits) -> io::Result<OwnedHandle> {
    // SAFETY: both arguments are optional.
    let job = owned(unsafe { CreateJobObjectW(null(), null()) })?;
    let mut settings = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    settings.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
        | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
        | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
    // One more than ours, so that a sample sees the excess and names it.
    settings.BasicLimitInformation.ActiveProcessLimit = limits.processes.saturating_add(1);
    let (class, size) = (JobObjectExtendedLimitInformation, size_of_val(&settings) as u32);
    // SAFETY: the handle is open, and `settings` is the structure of that class.
    succeeded(unsafe {
        SetInformationJobObject(job.as_raw_handle(), class, (&raw const settings).cast(), size)
    })?;
    Ok(job)
}

/// All zeros for a process that has gone.
fn memory_of(process: &impl AsRawHandle) -> PROCESS_MEMORY_COUNTERS {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: the handle is open, and `counters` has the size given.
    unsafe { K32GetProcessMemoryInfo(process.as_raw_handle(), &mut counters, size) };
    counters
}

fn owned(handle: HANDLE) -> io::Result<OwnedHandle> {
    succeeded((!handle.is_null()).into())?;
    // SAFETY: callers pass a handle that the system has just opened for them.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn succeeded(result: i32) -> io::Result<()> {
    if result == 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}
