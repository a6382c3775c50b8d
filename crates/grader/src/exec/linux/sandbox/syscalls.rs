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

/// Which processes the filter lets a solution send signals to.
#[derive(Clone, Copy, PartialEq)]
pub enum Signals {
    /// The filter allows every signal, because another layer keeps signals inside the sandbox.
    Any,
    /// Only the solution itself and its process group.
    SelfOnly,
}

#[rustfmt::skip]
const REFUSED: &[c_long] = &[
    // Network connections. io_uring can make them, and do much else, without this filter seeing it.
    libc::SYS_socket, libc::SYS_connect, libc::SYS_bind, libc::SYS_io_uring_setup,
    // Other processes, and the kernel's view of them.
    libc::SYS_ptrace, libc::SYS_process_vm_readv, libc::SYS_process_vm_writev,
    libc::SYS_process_madvise, libc::SYS_pidfd_getfd, libc::SYS_kcmp, libc::SYS_ioprio_set,
    libc::SYS_migrate_pages, libc::SYS_move_pages, libc::SYS_perf_event_open, libc::SYS_bpf,
    libc::SYS_syslog, libc::SYS_userfaultfd,
    // Changes to a file's owner and attributes, which Landlock does not restrict. Before Linux 6.2,
    // it does not restrict changes to a file's length either.
    libc::SYS_fchown, libc::SYS_fchownat,
    libc::SYS_setxattr, libc::SYS_lsetxattr, libc::SYS_fsetxattr,
    libc::SYS_removexattr, libc::SYS_lremovexattr, libc::SYS_fremovexattr, libc::SYS_truncate,
    // Objects that would outlive the case: System V and POSIX IPC, and the kernel's keys.
    libc::SYS_shmget, libc::SYS_shmat, libc::SYS_shmctl, libc::SYS_msgget, libc::SYS_msgsnd,
    libc::SYS_msgrcv, libc::SYS_msgctl, libc::SYS_semget, libc::SYS_semop, libc::SYS_semtimedop,
    libc::SYS_semctl, libc::SYS_mq_open, libc::SYS_mq_unlink, libc::SYS_add_key,
    libc::SYS_request_key, libc::SYS_keyctl,
    // New namespaces, in which the solution would have privileges again.
    libc::SYS_unshare, libc::SYS_setns,
];

/// Older versions of the calls above, which only x86-64 has.
#[cfg(target_arch = "x86_64")]
const REFUSED_OLD: &[c_long] = &[libc::SYS_chown, libc::SYS_lchown];
#[cfg(not(target_arch = "x86_64"))]
const REFUSED_OLD: &[c_long] = &[];

/// Landlock does not restrict changes to file modes and times, so these calls are refused too.
/// Compilers give up if the calls fail, so for compilers they succeed and do nothing.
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

/// These calls succeed and do nothing, since a filter cannot tell the id of a solution's own thread
/// from that of another process. Mono sets the scheduling of each thread, and reports a failure on
/// stdout, which is judged.
const SKIPPED: &[c_long] = &[libc::SYS_sched_setscheduler];

/// The number of `fchmodat2`. This call and all newer ones fail with ENOSYS, because the lists
/// above cannot know what they do.
const FIRST_UNKNOWN: u32 = 452;
const F_SETOWN_EX: u64 = 15;

/// A condition on an argument: the argument's position, the comparison and the value.
type Condition = (u8, SeccompCmpOp, u64);

/// The calls that are refused only if all of their conditions hold.
fn refused_when(signals: Signals) -> Vec<(c_long, Vec<Condition>)> {
    let harmless_ioctls = [
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
        libc::TCGETS,
        libc::TCGETS2,
        libc::TIOCGWINSZ,
    ];
    let other_ioctl = harmless_ioctls.map(|request| (1, Ne, u64::from(request as u32)));
    // Opening a file read-only with O_TRUNC empties it, which Landlock does not see before Linux
    // 6.2.
    let truncates = |flags| {
        let mask = (libc::O_ACCMODE | libc::O_TRUNC) as u64;
        vec![(flags, MaskedEq(mask), libc::O_TRUNC as u64)]
    };
    let new_user = libc::CLONE_NEWUSER as u64;
    let mut calls = vec![
        // Other requests can set a file's flags, even through a read-only descriptor.
        (libc::SYS_ioctl, other_ioctl.into()),
        // Datagram (2) and raw (3) sockets can send to any address without connecting.
        (libc::SYS_socketpair, vec![(1, MaskedEq(0xe), 2)]),
        (libc::SYS_clone, vec![(0, MaskedEq(new_user), new_user)]),
        (libc::SYS_openat, truncates(2)),
        #[cfg(target_arch = "x86_64")]
        (libc::SYS_open, truncates(1)),
        // The limits and scheduling of other processes. The id 0 stands for the caller.
        (libc::SYS_setpriority, vec![(0, Ne, 0)]),
        (libc::SYS_setpriority, vec![(1, Ne, 0)]),
        (libc::SYS_prlimit64, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setaffinity, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setattr, vec![(0, Ne, 0)]),
        (libc::SYS_sched_setparam, vec![(0, Ne, 0)]),
    ];
    if signals == Signals::SelfOnly {
        let own = std::process::id();
        let another = || vec![(0, Ne, own.into())];
        let other_target = [0, own, own.wrapping_neg()].map(|id| (0, Ne, id.into()));
        calls.extend([
            (libc::SYS_kill, other_target.into()),
            (libc::SYS_tkill, another()),
            (libc::SYS_tgkill, another()),
            (libc::SYS_rt_sigqueueinfo, another()),
            (libc::SYS_rt_tgsigqueueinfo, another()),
            (libc::SYS_pidfd_send_signal, Vec::new()),
            // These make a file send signals, which could go to any process.
            (libc::SYS_fcntl, vec![(1, Eq, libc::F_SETOWN as u64)]),
            (libc::SYS_fcntl, vec![(1, Eq, F_SETOWN_EX)]),
        ]);
    }
    calls
}

/// Puts this process, and every process that it starts, under the filter permanently.
pub fn install(filter: Filter) -> io::Result<()> {
    apply(&compile(filter).map_err(io::Error::other)?)
}

/// Checks that `install` would work, by installing a filter that allows everything.
pub fn probe() -> io::Result<()> {
    compile(Filter {
        signals: Signals::Any,
        purpose: Purpose::Judging,
    })
    .map_err(io::Error::other)?;
    apply(&[instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_ALLOW, 0, 0)])
}

fn compile(Filter { signals, purpose }: Filter) -> Result<BpfProgram, BackendError> {
    let always = REFUSED.iter().chain(REFUSED_OLD).chain(MODES_AND_TIMES);
    let always = always.map(|&call| (call, Vec::new()));
    let mut rules: BTreeMap<i64, Vec<SeccompRule>> = BTreeMap::new();
    for (call, conditions) in always.chain(refused_when(signals)) {
        let conditions = conditions
            .into_iter()
            .map(|(at, op, value)| SeccompCondition::new(at, SeccompCmpArgLen::Dword, op, value))
            .collect::<Result<Vec<_>, _>>()?;
        // A call with no rules at all always matches.
        let call_rules = rules.entry(call as _).or_default();
        if !conditions.is_empty() {
            call_rules.push(SeccompRule::new(conditions)?);
        }
    }
    let refuse = SeccompAction::Errno(libc::EPERM as u32);
    let architecture = std::env::consts::ARCH.try_into()?;
    let filter = SeccompFilter::new(rules, SeccompAction::Allow, refuse, architecture)?;

    // `clone3` and `openat2` keep their flags where a filter cannot see them. They get ENOSYS, so
    // that libraries fall back on the older calls. The unknown numbers include all x32 calls.
    let mut program = vec![
        instruction(BPF_LD | BPF_W | BPF_ABS, 0, 0, 0),
        instruction(BPF_JMP | BPF_JGE | BPF_K, FIRST_UNKNOWN, 2, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_clone3 as u32, 1, 0),
        instruction(BPF_JMP | BPF_JEQ | BPF_K, libc::SYS_openat2 as u32, 0, 1),
        return_errno(libc::ENOSYS),
    ];
    let mut skipped = SKIPPED.to_vec();
    if purpose == Purpose::Building {
        skipped.extend(MODES_AND_TIMES);
    }
    for call in skipped {
        program.push(instruction(BPF_JMP | BPF_JEQ | BPF_K, call as u32, 0, 1));
        program.push(return_errno(0));
    }
    program.extend(BpfProgram::try_from(filter)?);
    Ok(program)
}

/// Skips the call, and makes it fail with `errno`. With 0, the call seems to succeed.
fn return_errno(errno: i32) -> sock_filter {
    let action = libc::SECCOMP_RET_ERRNO | errno as u32;
    instruction(BPF_RET | BPF_K, action, 0, 0)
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
