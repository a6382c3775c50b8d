//! The C calls that test programs need and `std` lacks.

#![allow(dead_code, reason = "each program uses a few")]

use std::time::{Duration, Instant};

pub const SIGINT: i32 = 2;
pub const SIGFPE: i32 = 8;
pub const SIGKILL: i32 = 9;
pub const SIGTERM: i32 = 15;
pub const SIGCHLD: i32 = if cfg!(target_os = "linux") { 17 } else { 20 };
pub const SIGCONT: i32 = if cfg!(target_os = "linux") { 18 } else { 19 };
pub const SIGSTOP: i32 = if cfg!(target_os = "linux") { 19 } else { 17 };
pub const SIGXCPU: i32 = 24;
pub const SIGXFSZ: i32 = 25;

// These are `safe` as the programs use them: they fork only while they have one
// thread, and pass null or live pointers.
unsafe extern "C" {
    pub safe fn close(descriptor: i32) -> i32;
    pub safe fn fchmod(descriptor: i32, mode: u32) -> i32;
    pub safe fn fork() -> i32;
    pub safe fn kill(pid: i32, signal: i32) -> i32;
    pub safe fn prlimit(pid: i32, resource: i32, new: &[u64; 2], old: usize) -> i32;
    pub safe fn raise(signal: i32) -> i32;
    pub safe fn setsid() -> i32;
    pub safe fn shmctl(id: i32, command: i32, buffer: usize) -> i32;
    pub safe fn shmget(key: i32, size: usize, flags: i32) -> i32;
    pub safe fn wait(status: &mut i32) -> i32;
    safe fn clock() -> std::ffi::c_long;
    safe fn signal(signal: i32, handler: usize) -> usize;
    safe fn strlen(text: usize) -> usize;
}

/// No test program lives longer than this.
pub const LIFETIME: Duration = Duration::from_secs(40);

pub fn ignore(number: i32) {
    if cfg!(unix) {
        signal(number, 1);
    }
}

/// Crashes with SIGSEGV.
pub fn read_null() -> usize {
    strlen(std::hint::black_box(0))
}

/// Runs `work` in a new process.
pub fn in_child(work: impl FnOnce()) {
    if fork() == 0 {
        work();
        std::process::exit(0);
    }
}

pub fn wait_for_children() {
    while wait(&mut 0) > 0 {}
}

#[cfg(unix)]
fn cpu_millis() -> i64 {
    clock() / 1000
}

#[cfg(windows)]
fn cpu_millis() -> i64 {
    type Ticks<'a> = &'a mut i64;
    unsafe extern "system" {
        safe fn GetProcessTimes(id: isize, a: Ticks, b: Ticks, kernel: Ticks, user: Ticks) -> i32;
    }
    let (this_process, mut kernel, mut user) = (-1, 0, 0);
    GetProcessTimes(this_process, &mut 0, &mut 0, &mut kernel, &mut user);
    (kernel + user) / 10_000
}

/// Spins until this process has used so much CPU time.
pub fn burn(millis: i64) {
    let start = Instant::now();
    while cpu_millis() < millis && start.elapsed() < LIFETIME {}
}

pub fn spin() {
    burn(1_000_000);
}

pub fn sleep() {
    std::thread::sleep(LIFETIME);
}

/// So many MiB, all resident.
pub fn touch(mib: usize) -> Vec<u8> {
    std::hint::black_box(vec![1; mib << 20])
}
