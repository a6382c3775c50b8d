//! The calls to Windows that the standard library lacks. All `unsafe` code for Windows is here.

use std::io;
use std::os::windows::io::{AsHandle, AsRawHandle, FromRawHandle, OwnedHandle};
use std::ptr::{null, null_mut};
use std::time::Duration;

use windows_sys::Win32::Foundation::{FALSE, HANDLE, INVALID_HANDLE_VALUE};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};
use windows_sys::Win32::System::Diagnostics::ToolHelp::{
    CreateToolhelp32Snapshot, TH32CS_SNAPTHREAD, THREADENTRY32, Thread32First, Thread32Next,
};
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, IsProcessInJob, JOB_OBJECT_LIMIT_ACTIVE_PROCESS,
    JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_BASIC_ACCOUNTING_INFORMATION, JOBOBJECT_EXTENDED_LIMIT_INFORMATION,
    JOBOBJECTINFOCLASS, JobObjectBasicAccountingInformation, JobObjectBasicProcessIdList,
    JobObjectExtendedLimitInformation, QueryInformationJobObject, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::ProcessStatus::{K32GetProcessMemoryInfo, PROCESS_MEMORY_COUNTERS};
use windows_sys::Win32::System::Threading::{
    OpenProcess, OpenThread, PROCESS_QUERY_INFORMATION, PROCESS_VM_READ, ResumeThread,
    THREAD_SUSPEND_RESUME,
};

use crate::exec::MAX_PROCESSES;
use crate::model::Size;

/// Windows refuses a job more processes than this. A run is stopped well before it gets here.
const MAX_MEMBERS: usize = 2 * MAX_PROCESSES;

/// A Job Object: a process together with all that it starts.
pub struct Job(OwnedHandle);

pub struct Accounting {
    /// The time of every process that has been in the job.
    pub cpu: Option<Duration>,
    pub processes: usize,
}

/// `JOBOBJECT_BASIC_PROCESS_ID_LIST`, with room for the ids.
#[repr(C)]
struct IdList {
    assigned: u32,
    listed: u32,
    ids: [usize; MAX_MEMBERS],
}

impl Job {
    pub fn new() -> io::Result<Self> {
        // SAFETY: Both arguments may be null, and the call returns a new handle.
        unsafe { own(CreateJobObjectW(null(), null())) }.map(Self)
    }

    /// Makes the job's processes end if the grader dies, and crash without a dialog.
    pub fn restrict(&self) -> io::Result<()> {
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.ActiveProcessLimit = MAX_MEMBERS as u32;
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
            | JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
            | JOB_OBJECT_LIMIT_ACTIVE_PROCESS;
        let (class, size) = (
            JobObjectExtendedLimitInformation,
            size_of_val(&limits) as u32,
        );
        let limits = (&raw const limits).cast();
        // SAFETY: The pointer and the size are those of the structure that the class asks for.
        check(unsafe { SetInformationJobObject(raw(&self.0), class, limits, size) })
    }

    pub fn assign(&self, process: &impl AsHandle) -> io::Result<()> {
        // SAFETY: Both handles are borrowed, and so are open.
        check(unsafe { AssignProcessToJobObject(raw(&self.0), raw(process)) })
    }

    /// Tells every process to end, and does not wait for that.
    pub fn terminate(&self) -> io::Result<()> {
        // SAFETY: The handle is open.
        check(unsafe { TerminateJobObject(raw(&self.0), 1) })
    }

    pub fn accounting(&self) -> io::Result<Accounting> {
        let mut totals = JOBOBJECT_BASIC_ACCOUNTING_INFORMATION::default();
        // SAFETY: This is the structure of that class.
        unsafe { self.query(JobObjectBasicAccountingInformation, &mut totals) }?;
        let nanoseconds = (totals.TotalUserTime + totals.TotalKernelTime) as u64 * 100;
        // No program runs without a page fault. Wine counts none, and no time either.
        let is_counted = totals.TotalPageFaultCount > 0 || nanoseconds > 0;
        Ok(Accounting {
            cpu: is_counted.then(|| Duration::from_nanos(nanoseconds)),
            processes: totals.ActiveProcesses as usize,
        })
    }

    /// The live processes, opened for `peak_memory`.
    pub fn members(&self) -> Vec<OwnedHandle> {
        let mut list = IdList {
            assigned: 0,
            listed: 0,
            ids: [0; MAX_MEMBERS],
        };
        // SAFETY: `IdList` has the layout of that class. After a failure it lists some ids or none.
        let _ = unsafe { self.query(JobObjectBasicProcessIdList, &mut list) };
        let ids = list.ids.iter().take(list.listed as usize);
        ids.filter_map(|&id| self.open_member(id as u32)).collect()
    }

    fn open_member(&self, id: u32) -> Option<OwnedHandle> {
        let rights = PROCESS_QUERY_INFORMATION | PROCESS_VM_READ;
        // SAFETY: The call takes no pointer, and returns a new handle.
        let process = unsafe { own(OpenProcess(rights, FALSE, id)) }.ok()?;
        // The id may have passed to another process since it was listed.
        let mut is_member = FALSE;
        // SAFETY: Both handles are open, and the result goes to a live variable.
        unsafe { IsProcessInJob(raw(&process), raw(&self.0), &mut is_member) };
        (is_member != FALSE).then_some(process)
    }

    /// # Safety
    ///
    /// `T` must have the layout of the structure that Windows writes for `class`.
    unsafe fn query<T>(&self, class: JOBOBJECTINFOCLASS, into: &mut T) -> io::Result<()> {
        let (into, size) = ((&raw mut *into).cast(), size_of::<T>() as u32);
        // SAFETY: Windows writes at most `size` bytes, and the caller vouches for their layout.
        check(unsafe { QueryInformationJobObject(raw(&self.0), class, into, size, null_mut()) })
    }
}

/// The peak working set of a process. Windows still knows it after the process has ended, and Wine
/// does not.
pub fn peak_memory(process: &impl AsHandle) -> Option<Size> {
    let mut counters = PROCESS_MEMORY_COUNTERS::default();
    let size = size_of_val(&counters) as u32;
    // SAFETY: The handle is open, and the size is that of the structure.
    check(unsafe { K32GetProcessMemoryInfo(raw(process), &mut counters, size) }).ok()?;
    let peak = counters.PeakWorkingSetSize as u64;
    (peak > 0).then_some(Size(peak))
}

/// Lets a process run that was started suspended. The standard library does not give out the handle
/// of its thread, so the thread is looked up.
pub fn resume(process_id: u32) -> io::Result<()> {
    // SAFETY: The call takes no pointer, and returns a new handle.
    let snapshot = unsafe { own(CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0)) }?;
    let mut entry = THREADENTRY32 {
        dwSize: size_of::<THREADENTRY32>() as u32,
        ..THREADENTRY32::default()
    };
    let mut resumed = Err(io::Error::other("it has no thread"));
    // SAFETY: The snapshot is open, and the entry states its own size.
    let mut found = unsafe { Thread32First(raw(&snapshot), &mut entry) };
    while found != FALSE {
        if entry.th32OwnerProcessID == process_id {
            // A virus scanner may have added a thread of its own.
            resumed = resume_thread(entry.th32ThreadID).or(resumed);
        }
        // SAFETY: As for the first entry.
        found = unsafe { Thread32Next(raw(&snapshot), &mut entry) };
    }
    resumed
}

fn resume_thread(id: u32) -> io::Result<()> {
    // SAFETY: The call takes no pointer, and returns a new handle.
    let thread = unsafe { own(OpenThread(THREAD_SUSPEND_RESUME, FALSE, id)) }?;
    // SAFETY: The handle is open.
    let count_before = unsafe { ResumeThread(raw(&thread)) };
    check((count_before != u32::MAX).into())
}

/// Children inherit this. One that lacks a DLL then exits, and does not wait for a click.
pub fn hide_error_dialogs() {
    // SAFETY: The call only sets flags of this process.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

/// # Safety
///
/// `handle` must come straight from a call that returns a new handle or fails.
unsafe fn own(handle: HANDLE) -> io::Result<OwnedHandle> {
    if handle.is_null() || handle == INVALID_HANDLE_VALUE {
        return Err(io::Error::last_os_error());
    }
    // SAFETY: The handle is open, and nothing else will close it.
    Ok(unsafe { OwnedHandle::from_raw_handle(handle) })
}

fn raw(object: &impl AsHandle) -> HANDLE {
    object.as_handle().as_raw_handle()
}

fn check(result: i32) -> io::Result<()> {
    if result == FALSE {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
