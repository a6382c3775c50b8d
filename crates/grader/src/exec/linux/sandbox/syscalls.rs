//! seccomp: the system calls that a solution may not make. They fail with EPERM.

use std::collections::BTreeMap;
use std::io;

use libc::{BPF_ABS, BPF_JEQ, BPF_JGE, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long};
use seccompiler::SeccompCmpOp::{self, Eq, MaskedEq, Ne};
use seccompiler::{
    BackendError, BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCondition, SeccompFilter,
    SeccompRule, sock_filter,
};

use crate::exec::Purpose;

#[derive(Clone, Copy)]
pub struct Filter {
    pub signals: Signals,
    pub purpose: Purpose,
}

/// Whom the filter lets a solution signal.
#[derive(Clone, Copy, PartialEq)]
pub enum Signals {
    /// Another layer keeps signals inside.
    Any,
    /// Itself and its process group.
    SelfOnly,
}

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Connections. io_uring can make them, and much else, unseen by this filter.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_io_uring_setup,
    // Other processes, and the kernel's view of them.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev,
    libc::SYS_process_madvise, libc::SYS_pidfd_getfd, libc::SYS_kcmp, libc::SYS_ioprio_set,
    libc::SYS_migrate_pages, libc::SYS_move_pages, libc::SYS_perf_event_open, libc::SYS_bpf,
    libc::SYS_syslog, libc::SYS_userfaultfd,
    // A file's owner and attributes, which Landlock does not guard; nor, before
    // Linux 6.2, its length.
    libc::SYS_fchown, libc::SYS_fchownat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, libc::SYS_truncate,
    // What would outlive the case: System V and POSIX IPC, and the kernel's keys.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgsnd,
    libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key,
    libc::SYS_request_key, libc::SYS_keyctl,
    // New namespaces, in which it would have privileges again.
    libc::SYS_unshare, libc::SYS_setns,
];

/// Older spellings of the calls above.
#[cfg(target_arch = "x86_64")]
const REFUSED_OLD: &[c_long] = &[libc::SYS_chown, libc::SYS_lchown];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD: &[c_long] = &[];

/// Nor does Landlock guard modes and times. Compilers give up if they cannot set
/// them, so for them these calls succeed, and do nothing.
const MODES_AND_TIMES: &[c_long] = &[
    libc::SYS_fchmod,
    libc::SYS_fchmodat,
    libc::SYS_utimensat,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_chmod,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utime,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_utimes,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_futimesat,
];

/// `fchmodat2`. It and all later calls, which this list cannot know, seem not to exist.
const FIRST_UNKNOWN: u32 = 452;
const F_SETOWN_EX: u64 = 15;

/// One test on an argument: its position, the operation and the value.
type Test = (u8, SeccompCmpOp, u64);

/// The calls that are refused when all of their tests hold.
fn refused_when(signals: Signals) -> Vec<(c_long, Vec<Test>)> {
    let harmless_ioctls = [
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
        libc::TCGETS,
        libc::TIOCGWINSZ,
    ];
    // Opening for reading with O_TRUNC empties a file, unseen by Landlock before Linux 6.2.
    let truncates = |flags| {
        let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
        vec![(flags, MaskedEq(mask), libc::O_TRUNC as u64)]
    };
    let new_user = libc::CLONE_NEWUSER as u64;
    let mut calls = vec![
        // Others can set a file's flags, even through a read-only descriptor.
        (
            libc::SYS_ioctl,
            harmless_ioctls
                .map(|request| (1, Ne, u64::from(request as u32)))
                .into(),
        ),
        // Datagram (2) and raw (3) sockets can send to any address without connecting.
        (libc::SYS_socketpair, vec![(1, MaskedEq(0xe), 2)]),
        (libc::SYS_clone, vec![(0, MaskedEq(new_user), new_user)]),
        (libc::SYS_openat, truncates(2)),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, truncates(1)),
        // The limits and scheduling of any process but the caller, which is 0.
        (libc::SYS_setpriority, vec![(0, Ne, 0)]),
        (libc::SYS_setpriority, vec![(1, Ne, 0)]),
        (libc::SYS_prlimit64, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setaffinity, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setattr, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setparam, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setscheduler, vec![(0, Ne, 0)]),
    ];
    if signals == Signals::SelfOnly {
        let own = std::process::id();
        let another = || vec![(0, Ne, own.into())];
        calls.extend([
            (
                libc::SYS_kill,
                [0, own, own.wrapping_neg()]
                    .map(|id| (0, Ne, id.into()))
                    .into(),
            ),
            (libc::SYS_tkill, another()),
            (libc::SYS_tgkill, another()),
            (libc::SYS_rt_sigqueueinfo, another()),
            (libc::SYS_rt_tgsigqueueinfo, another()),
            (libc::SYS_pidfd_send_signal, Vec::new()),
            // A file can be told to signal any process.
            (libc::SYS_fcntl, vec![(1, Eq, libc::F_SETOWN as u64)]),
            (libc::SYS_fcntl, vec![(1, Eq, F_SETOWN_EX)]),
        ]);
    }
    calls
}

/// Puts this process and all that it starts under the filter, for good.
pub fn install(filter: Filter) -> io::Result<()> {
    apply(&compile(filter).map_err(io::Error::other)?)
}

/// Whether `install` would work, tried with a filter that allows everything.
pub fn probe() -> io::Result<()> {
    compile(Filter {
        signals: Signals::Any,
        purpose: Purpose::Judging,
    })
    .map_err(io::Error::other)?;
    apply(&[instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0, 0)])
}

fn compile(Filter { signals, purpose }: Filter) -> Result<BpfProgram, BackendError> {
    let always = REFUSED
        .iter()
        .chain(REFUSED_OLD)
        .chain(MODES_AND_TIMES)
        .map(|&call| (call, Vec::new()));
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    for (call, tests) in always.chain(refused_when(signals)) {
        let sandbox_status = tests
            .into_iter()
            .map(|(at, op, value)| SeccompCondition::new(at, SeccompCmpArgLen::Dword, op, value))
            .collect::<Result<Vec<_>, _>>()?;
        // A call with no rules at all always matches.
        let of_call = rules.entry(call as _).or_default();
        if !sandbox_status.is_empty() {
            of_call.push(SeccompRule::new(sandbox_status)?);
        }
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture)?;

    // `clone3` and `openat2` keep their flags where a filter cannot see them. On
    // ENOSYS, libraries fall back on the older calls. The range covers x32 too.
    let mut program = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 2, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_clone3 as u32, 1, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_openat2 as u32, 0, 1),
        instruction(
            BPF_RET | BPF_K,
            libc::SECCOMP_RET_ERRNO | libc::ENOSYS as u32,
            0,
            0,
        ),
    ];
    for &call in MODES_AND_TIMES
        .iter()
        .filter(|_| purpose == Purpose::Building)
    {
        program.extend([
            instruction(BPF_JMP | BPF_JEQ | BPF_K, call as u32, 0, 1),
            instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ERRNO, 0, 0),
        ]);
    }
    program.extend(BpfProgram::try_from(filter)?);
    Ok(program)
}

fn instruction(code: u32, k: u32, jt: u8, jf: u8) -> sock_filter {
    let code = code as u16;
    sock_filter { code, jt, jf, k }
}

fn apply(program: &[sock_filter]) -> io::Result<()> {
    seccompiler::apply_filter(program).map_err(|cause| match cause {
        seccompiler::Error::Prctl(cause) | seccompiler::Error::Seccomp(cause) => cause,
        other => io::Error::other(other.to_string()),
    })
}
