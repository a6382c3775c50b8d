//! The time and memory that the grader reports, and how it allows for load on the machine.

use std::process::Stdio;

use crate::support::host::Bystander;
use crate::support::system::Slashed;
use crate::support::{Project, Ran, programs};

#[test]
fn time_and_memory_are_the_solutions_own() {
    let project = Project::solved_by("obey");
    project
        .case("p/s/1", "touch 40\nburn 300\n", "ok\n")
        .case("p/s/2", "nap 300\n", "ok\n");
    let ran = project.report("-j1 --time-limit 20").exits(0);
    let number = |case: usize, field: &str| ran.case(case)[field].as_f64().unwrap();
    assert!((300.0..600.0).contains(&number(0, "cpu_ms")), "{ran}");
    // On other systems, a program takes more before it touches anything.
    let extra = if cfg!(target_os = "linux") {
        0.0
    } else {
        12_288.0
    };
    assert!(
        (40_960.0..46_000.0 + extra).contains(&number(0, "memory_kib")),
        "{ran}"
    );
    // Nothing of the first case, or of the grader, shows in the second.
    assert!(
        number(1, "cpu_ms") < 100.0 && number(1, "wall_ms") >= 300.0,
        "{ran}"
    );
    assert!(number(1, "memory_kib") < 4096.0 + extra, "{ran}");
}

#[test]
fn an_accepted_run_near_a_limit_is_flagged() {
    let project = Project::solved_by("obey");
    project
        .case("p/s/far", "", "ok\n")
        .case("p/s/near", "touch 230\n", "ok\n");
    let flags = "--memory-limit 256 --time-limit 20";
    project
        .run(flags)
        .exits(0)
        .prints(&["note: p/s/near used 9", "% of the memory limit"]);
    let ran = project.report(flags);
    assert!(
        ran.case(0)["near_limit"] == false && ran.case(1)["near_limit"] == true,
        "{ran}"
    );
}

#[test]
fn a_near_miss_is_run_again_and_a_clear_one_is_not() {
    let project = Project::solved_by("obey");
    let marker = project.outside.join("marker");
    project.case("p/s/clear", "burn 30000\n", "ok\n");
    project.case(
        "p/s/near",
        format!("burn-once 1010 {}\n", marker.slashed()),
        "ok\n",
    );
    let flags = "--time-limit 1 --wall-limit 30 --sandbox off --json report.json";
    let mut ran = project
        .run(flags)
        .exits(1)
        .prints(&["note: p/s/near was run again alone"]);
    ran.stdout = std::fs::read_to_string(project.path("report.json")).unwrap();
    assert_eq!(ran.verdicts(), ["p/s/clear TLE", "p/s/near AC"]);
    assert!(
        ran.case(0)["rerun"] == false && ran.case(1)["rerun"] == true,
        "{ran}"
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs taskset")]
fn waiting_for_a_core_does_not_fail_a_good_solution() {
    let project = Project::solved_by("obey");
    project
        .case("p/s/1", "burn 300\n", "ok\n")
        .write("../spin", "burn 30000\n");
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let allowed = status.split("Cpus_allowed_list:\t").nth(1).unwrap();
    let core = allowed.split(['-', ',', '\n']).next().unwrap();
    // Each has a session of its own, as solutions do, so that the core is shared evenly.
    let busy_loop = |_| {
        let mut command = project.tool("taskset");
        command
            .args(["-c", core, "setsid"])
            .arg(programs::compiled("obey"));
        let orders = std::fs::File::open(project.path("../spin")).unwrap();
        Bystander(command.stdin(orders).stdout(Stdio::null()).spawn().unwrap())
    };
    let _load: Vec<Bystander> = (0..3).map(busy_loop).collect();
    let mut grader = project.tool("taskset");
    grader.args(["-c", core]).arg(project.grader()).args([
        "--time-limit=1",
        "--wall-limit=0.6",
        "--json=-",
    ]);
    let ran = Ran::of(&mut grader).exits(0);
    assert_eq!(ran.case(0)["rerun"], true, "{ran}");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the native runner")]
fn a_hundred_cases_inherit_no_memory_and_find_their_folder_empty() {
    let project = Project::solved_by("obey");
    (0..100).for_each(|case| _ = project.case(&format!("p/s/{case}"), "", "ok\n"));
    let report = project.report("-j1").exits(0).json();
    let cases = report["results"][0]["cases"].as_array().unwrap().iter();
    let peaks: Vec<u64> = cases
        .map(|case| case["memory_kib"].as_u64().unwrap())
        .collect();
    // Run bare, the program takes about 2 MiB.
    assert!(peaks.iter().all(|&kib| kib < 3072), "{peaks:?}");

    project.script(
        "problems/p/solution",
        "ls -A; [ -z \"$(cat)\" ] || : > left; echo ok",
    );
    project.case("p/s/3", "write\n", "ok\n").run("-j1").exits(0);
}
