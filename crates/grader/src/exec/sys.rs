//! The system calls that have no safe wrapper. All of the grader's `unsafe` for Unix systems is
//! here.

use std::ffi::{CString, OsStr};
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Command, ExitStatus};
use std::time::Duration;
use std::{io, mem, ptr};

use rustix::process::Pid;

use crate::model::Size;

/// The wait-timeout crate needs SIGCHLD, which the grader's parent may have ignored or blocked.
pub fn reset_child_signal() {
    reset_signals([libc::SIGCHLD]);
}

pub fn is_ignored(signal: i32) -> bool {
    // SAFETY: with no new action, the call changes nothing and only fills in `current`, for
    // which all zeros are a valid value.
    unsafe {
        let mut current: libc::sigaction = mem::zeroed();
        libc::sigaction(signal, ptr::null(), &mut current) == 0
            && current.sa_sigaction == libc::SIG_IGN
    }
}

/// Starts a program as the leader of a new session, and so of a new process group. The first of
/// `arguments` is its path.
///
/// The child is a true fork, whose peak memory does not start at the size of our code. It calls
/// `execve` itself, since `Command` would hand a file of an unknown format to the shell.
pub fn start_session(folder: &OsStr, arguments: &[CString], env: &[CString]) -> io::Result<Pid> {
    let addresses = |words: &[CString]| {
        let addresses = words.iter().map(|word| word.as_ptr() as usize);
        Vec::from_iter(addresses.chain([0]))
    };
    let (arguments, env) = (addresses(arguments), addresses(env));
    let mut command = Command::new("/");
    // SAFETY: the closure makes two system calls, and neither allocates nor takes a lock. Each list
    // ends in a null pointer, and its strings outlive `command`.
    unsafe {
        command.current_dir(folder).pre_exec(move || {
            rustix::process::setsid()?;
            libc::execve(
                arguments[0] as _,
                arguments.as_ptr().cast(),
                env.as_ptr().cast(),
            );
            Err(io::Error::last_os_error())
        })
    };
    Ok(Pid::from_child(&command.spawn()?))
}

/// Gives `signals` their default action, and unblocks every signal.
fn reset_signals(signals: impl IntoIterator<Item = i32>) {
    // SAFETY: the default action runs none of our code, a number that cannot be
    // set is only refused, and `none` is initialised before it is read.
    unsafe {
        for signal in signals {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = mem::zeroed();
        libc::sigemptyset(&mut none);
        libc::sigprocmask(libc::SIG_SETMASK, &none, ptr::null_mut());
    }
}

/// Linux otherwise leaves out a child that was cloned with another signal than SIGCHLD.
#[cfg(target_os = "linux")]
const ANY_KIND_OF_CHILD: i32 = libc::__WALL;
#[cfg(not(target_os = "linux"))]
const ANY_KIND_OF_CHILD: i32 = 0;
const BYTES_PER_RSS_UNIT: u64 = if cfg!(target_vendor = "apple") {
    1
} else {
    1024
};

/// How a child ended, and what was used by it and by the children that it waited for.
pub struct Reaped {
    pub status: ExitStatus,
    pub cpu: Duration,
    pub memory: Size,
}

/// Waits for one child to end, and releases it.
pub fn reap(child: Pid) -> io::Result<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    let pid = child.as_raw_nonzero().get();
    // SAFETY: both pointers are to live locals of the right type.
    while unsafe { libc::wait4(pid, &mut status, ANY_KIND_OF_CHILD, &mut usage) } == -1 {
        let cause = io::Error::last_os_error();
        if cause.kind() != io::ErrorKind::Interrupted {
            return Err(cause);
        }
    }
    let time = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok(Reaped {
        status: ExitStatus::from_raw(status),
        cpu: time(usage.ru_utime) + time(usage.ru_stime),
        memory: Size(usage.ru_maxrss as u64 * BYTES_PER_RSS_UNIT),
    })
}

#[cfg(target_os = "macos")]
pub use macos::*;

#[cfg(target_os = "macos")]
mod macos {
    use std::mem;
    use std::time::Duration;

    use rustix::process::Pid;

    use crate::exec::MAX_PROCESSES;

    /// The live processes of a group, up to twice as many as a solution may have.
    pub fn tasks_in_group(group: Pid) -> Vec<(i32, libc::proc_taskinfo)> {
        let mut ids = [0 as libc::pid_t; 2 * MAX_PROCESSES];
        let (group, size) = (group.as_raw_nonzero().get(), size_of_val(&ids) as i32);
        // SAFETY: the call writes at most `size` bytes, which is the size of `ids`.
        unsafe { libc::proc_listpgrppids(group, ids.as_mut_ptr().cast(), size) };
        let ids = ids.into_iter().filter(|&id| id > 0);
        ids.filter_map(|id| Some((id, task(id)?))).collect()
    }

    fn task(id: libc::pid_t) -> Option<libc::proc_taskinfo> {
        let size = size_of::<libc::proc_taskinfo>() as i32;
        // SAFETY: the struct is plain integers, for which zero is valid, and the call writes at
        // most its size.
        unsafe {
            let mut task: libc::proc_taskinfo = mem::zeroed();
            let place = (&raw mut task).cast();
            (libc::proc_pidinfo(id, libc::PROC_PIDTASKINFO, 0, place, size) == size).then_some(task)
        }
    }

    /// A task's times are in ticks, which are nanoseconds only on Intel processors.
    pub fn from_mach_time(ticks: u64) -> Duration {
        let mut base = mach2::mach_time::mach_timebase_info { numer: 1, denom: 1 };
        // SAFETY: the pointer is to a live local of the right type.
        unsafe { mach2::mach_time::mach_timebase_info(&mut base) };
        Duration::from_nanos(ticks * u64::from(base.numer) / u64::from(base.denom.max(1)))
    }
}

#[cfg(target_os = "linux")]
pub use linux::*;

#[cfg(target_os = "linux")]
mod linux {
    use std::ffi::CString;
    use std::ops::Range;
    use std::os::fd::IntoRawFd;
    use std::os::unix::fs::FileExt;
    use std::time::Duration;
    use std::{fs, io, mem, ptr};

    use rustix::param::page_size;
    use rustix::process::Pid;
    use rustix::thread::UnshareFlags;

    use crate::exec::sys::{reap, reset_signals};

    /// Proof that this process is a supervisor, which never starts a thread.
    #[derive(Clone, Copy)]
    pub struct SingleThreaded(());

    impl SingleThreaded {
        /// Call this at the very start of `main`. It resets the signals and closes the files that
        /// were inherited from the grader's parent, so that no solution inherits them in turn.
        pub fn begin() -> io::Result<Self> {
            if fs::read_dir("/proc/self/task")?.count() != 1 {
                return Err(io::Error::other("the supervisor has more than one thread"));
            }
            reset_signals((1..=libc::SIGRTMAX()).filter(|&signal| signal != libc::SIGPIPE));
            let open: Vec<i32> = fs::read_dir("/proc/self/fd")?
                .filter_map(|entry| entry.ok()?.file_name().to_str()?.parse().ok())
                .collect();
            for descriptor in open.into_iter().filter(|&descriptor| descriptor > 2) {
                // SAFETY: this early, nothing in the program owns a descriptor above 2.
                unsafe { libc::close(descriptor) };
            }
            Ok(Self(()))
        }

        pub fn unshare(self, flags: UnshareFlags) -> io::Result<()> {
            // SAFETY: the hazard is threads that no longer share descriptors; there are none.
            Ok(unsafe { rustix::thread::unshare_unsafe(flags) }?)
        }

        /// The child's id in the parent, `None` in the child.
        pub fn fork(self) -> io::Result<Option<Pid>> {
            // SAFETY: with no other thread, no lock is held across the fork.
            match unsafe { libc::fork() } {
                -1 => Err(io::Error::last_os_error()),
                child => Ok(Pid::from_raw(child)),
            }
        }
    }

    /// Starts programs as `vfork` does: the child shares our memory, and we are suspended until it
    /// has called `exec`. That is far cheaper than a fork.
    pub struct Spawner {
        /// The child's stack. Only the pages that the child touches become resident.
        stack: Vec<u128>,
    }

    struct Launch<'a> {
        arguments: Vec<*const libc::c_char>,
        env: Vec<*const libc::c_char>,
        prepare: &'a dyn Fn() -> io::Result<()>,
        /// `None` until the child has finished using our heap.
        outcome: Option<io::Result<()>>,
    }

    impl Spawner {
        const STACK: usize = 1 << 20;

        pub fn new(_: SingleThreaded) -> Self {
            Self {
                stack: Vec::with_capacity(Self::STACK / size_of::<u128>()),
            }
        }

        /// The first of `arguments` is the program's path. The child calls `prepare` first. It has
        /// its own descriptors but shares our memory, so `prepare` must not store a descriptor that
        /// it opens.
        ///
        /// We may wake just before the kernel records our peak memory as the program's initial
        /// peak. With `wait_for_exec`, we touch no more memory until `exec` has closed a pipe, which
        /// happens later.
        pub fn spawn(
            &mut self,
            arguments: &[CString],
            env: &[CString],
            prepare: &dyn Fn() -> io::Result<()>,
            wait_for_exec: bool,
        ) -> io::Result<Pid> {
            if arguments.is_empty() || size_of_val(arguments) > Self::STACK / 2 {
                return Err(io::ErrorKind::ArgumentListTooLong.into());
            }
            let list = |words: &[CString]| {
                let pointers = words.iter().map(|word| word.as_ptr());
                pointers.chain([ptr::null()]).collect()
            };
            let mut launch = Launch {
                arguments: list(arguments),
                env: list(env),
                prepare,
                outcome: None,
            };
            let pipe = wait_for_exec.then(io::pipe).transpose()?;
            let ends = pipe.map(|(from, to)| (from.into_raw_fd(), to.into_raw_fd()));
            let top = self.stack.spare_capacity_mut().as_mut_ptr_range().end;
            let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
            // SAFETY: we have no other thread and are stopped while the child shares our
            // memory, so it is as if we made the call. Its stack is aligned and unused.
            let child =
                unsafe { libc::clone(exec_in_child, top.cast(), flags, (&raw mut launch).cast()) };
            let failure = (child == -1).then(io::Error::last_os_error);
            if let Some((from, to)) = ends {
                // SAFETY: both ends are ours alone to close, and the buffer is a live local.
                unsafe {
                    libc::close(to);
                    libc::read(from, [0u8].as_mut_ptr().cast(), 1);
                    libc::close(from);
                }
            }
            failure.map_or(Ok(()), Err)?;
            let child = Pid::from_raw(child).ok_or(io::ErrorKind::Other)?;
            match launch.outcome {
                Some(Ok(())) => Ok(child),
                Some(Err(cause)) => reap(child).and(Err(cause)),
                // SAFETY: the child was killed, perhaps halfway through an allocation, so the heap
                // cannot be trusted. `_exit` touches no memory.
                None => unsafe { libc::_exit(1) },
            }
        }
    }

    extern "C" fn exec_in_child(launch: *mut libc::c_void) -> libc::c_int {
        // SAFETY: `spawn` lends us its `Launch`, whose lists end in null and point into live strings.
        unsafe {
            let launch = &mut *launch.cast::<Launch>();
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            if let Ok(()) = launch.outcome.insert((launch.prepare)()) {
                let arguments = &launch.arguments;
                // `execvpe` would hand a program for another system to the shell.
                libc::execve(arguments[0], arguments.as_ptr(), launch.env.as_ptr());
                launch.outcome = Some(Err(io::Error::last_os_error()));
            }
            libc::_exit(127)
        }
    }

    /// The parts of this program's memory that are unchanged copies of its files:
    /// its code and constants, and those of its libraries.
    pub struct CleanPages(Vec<Range<usize>>);

    impl CleanPages {
        const STRIPE: usize = 32 << 10;

        pub fn find() -> io::Result<Self> {
            let mut ranges = Vec::new();
            let mut read_only_file = None;
            let maps = fs::read("/proc/self/smaps")?;
            let maps = String::from_utf8_lossy(&maps);
            // Each mapping has a line that starts with its address, and about twenty lines of
            // figures.
            let is_wanted = |line: &&str| {
                line.starts_with("Anonymous:") || !line.starts_with(char::is_uppercase)
            };
            for line in maps.lines().filter(is_wanted) {
                match line.split_whitespace().collect::<Vec<_>>()[..] {
                    [span, "r--p" | "r-xp", _, _, inode, ..] if inode != "0" => {
                        let address = |hex| usize::from_str_radix(hex, 16).ok();
                        read_only_file = span
                            .split_once('-')
                            .and_then(|(start, end)| Some(address(start)?..address(end)?));
                    }
                    // The loader changes some pages before it makes them read-only.
                    ["Anonymous:", changed, _] => {
                        ranges.extend(read_only_file.take().filter(|_| changed == "0"));
                    }
                    _ => {}
                }
            }
            let found = Self(ranges);
            // Without stripes, one page fault can map a whole 2 MiB folio.
            found.split(Self::STRIPE, libc::MADV_RANDOM);
            Ok(found)
        }

        /// After this call, a page fault in one of the stripes that are in use maps one page and
        /// none of its neighbours. Splitting all the stripes would take as long as ten runs.
        pub fn map_single_pages(&self) -> io::Result<()> {
            let (pagemap, page) = (fs::File::open("/proc/self/pagemap")?, page_size());
            let mut in_use = Vec::new();
            for range in &self.0 {
                // Each page has eight bytes there, whose top bit says that it is mapped.
                let mut entries = vec![0; range.len() / page * 8];
                pagemap.read_exact_at(&mut entries, (range.start / page * 8) as u64)?;
                let stripes = entries.as_chunks().0.chunks(Self::STRIPE.div_ceil(page));
                for (start, stripe) in range.clone().step_by(Self::STRIPE.max(page)).zip(stripes) {
                    if stripe.iter().any(|&entry| i64::from_ne_bytes(entry) < 0) {
                        in_use.push(start..start + stripe.len() * page);
                    }
                }
            }
            Self(in_use).split(page, libc::MADV_DONTDUMP);
            Ok(())
        }

        /// Undoes `map_single_pages`.
        pub fn map_in_stripes(&self) {
            self.split(usize::MAX / 2, libc::MADV_DODUMP);
        }

        /// Splits the ranges into stripes by giving `advice` to every second stripe, which makes
        /// each stripe a mapping of its own. A page fault never maps pages of two mappings.
        fn split(&self, stripe: usize, advice: libc::c_int) {
            for range in &self.0 {
                for start in range.clone().step_by(2 * stripe) {
                    let length = stripe.min(range.end - start);
                    // SAFETY: the advice that we give only affects reading ahead and core dumps.
                    unsafe { libc::madvise(start as *mut libc::c_void, length, advice) };
                }
            }
        }

        /// Drops the pages, so that they do not count as resident until they are next used.
        pub fn release(&self) {
            for range in &self.0 {
                let start = range.start as *mut libc::c_void;
                // SAFETY: these pages are read-only and equal to their files, from
                // which the kernel maps them again on use. No byte of memory changes.
                unsafe { libc::madvise(start, range.len(), libc::MADV_DONTNEED) };
            }
        }
    }

    /// A child that has ended and is not yet reaped. It is an error to have no children.
    pub fn ended_child() -> io::Result<Option<Pid>> {
        let flags = libc::WEXITED | libc::WNOHANG | libc::WNOWAIT | libc::__WALL;
        // SAFETY: zero is valid for `siginfo_t`, the pointer is to a live local, and
        // `waitid` either fills in the process id or leaves it zero.
        unsafe {
            let mut info: libc::siginfo_t = mem::zeroed();
            if libc::waitid(libc::P_ALL, 0, &mut info, flags) == -1 {
                return Err(io::Error::last_os_error());
            }
            Ok(Pid::from_raw(info.si_pid()))
        }
    }

    /// The CPU time of all the threads of a live process. `/proc` counts only in ticks of 10 ms.
    pub fn cpu_time(process: Pid) -> Option<Duration> {
        let mut clock = 0;
        // SAFETY: zero is valid for `timespec`, and both pointers are to live locals.
        unsafe {
            let mut time: libc::timespec = mem::zeroed();
            let read = libc::clock_getcpuclockid(process.as_raw_nonzero().get(), &mut clock) == 0
                && libc::clock_gettime(clock, &mut time) == 0;
            read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
        }
    }
}
