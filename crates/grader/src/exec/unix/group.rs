//! What the live processes of a process group are using. POSIX has no way to ask this.

use std::time::Duration;

use rustix::process::Pid;

use crate::model::Size;

pub struct Member {
    pub id: i32,
    pub cpu: Duration,
    pub resident: Size,
    pub threads: usize,
}

#[cfg(target_os = "linux")]
pub fn members(group: Pid) -> Vec<Member> {
    use rustix::param::{clock_ticks_per_second, page_size};

    let member = |folder: std::path::PathBuf| {
        let id = folder.file_name()?.to_str()?.parse().ok()?;
        let stat = std::fs::read(folder.join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        // The name is in brackets, and may contain anything. The state after it is field 3.
        let fields = Vec::from_iter(stat.rsplit_once(") ")?.1.split(' '));
        let number = |field: usize| fields.get(field - 3)?.parse::<u64>().ok();
        number(5).filter(|&id| id == group.as_raw_nonzero().get() as u64)?;
        // Where the first process reaps no orphans, as in many containers, they stay in the group.
        if fields[0] == "Z" && number(4) == Some(1) && number(20) == Some(1) {
            return None;
        }
        let ticks = number(14)? + number(15)?;
        Some(Member {
            id,
            cpu: Duration::from_millis(ticks * 1000 / clock_ticks_per_second()),
            resident: Size(number(24)? * page_size() as u64),
            threads: number(20)? as usize,
        })
    };
    let folders = crate::exec::folders::entries("/proc".as_ref());
    folders.filter_map(member).collect()
}

#[cfg(target_os = "macos")]
pub fn members(group: Pid) -> Vec<Member> {
    use crate::exec::sys;

    let member = |(id, task): (i32, libc::proc_taskinfo)| Member {
        id,
        cpu: sys::from_mach_time(task.pti_total_user + task.pti_total_system),
        resident: Size(task.pti_resident_size),
        threads: task.pti_threadnum as usize,
    };
    sys::tasks_in_group(group).into_iter().map(member).collect()
}

/// Here the kernel's limit on CPU time stops a program, and its memory is known once it has ended.
#[cfg(not(any(target_os = "linux", target_os = "macos")))]
pub fn members(_group: Pid) -> Vec<Member> {
    Vec::new()
}
