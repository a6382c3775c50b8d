//! Compares the time and memory that the grader reports for a program with what the
//! kernel reports when the program runs without the grader.

use std::fs::{self, File};

use super::rig::Rig;
use super::{Bound, Target};
use crate::side_by_side::median;
use crate::{Result, process};

const RUNS: usize = 21;

pub fn targets(rig: &Rig) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for (what, orders) in [
        ("a trivial program", "0 0\n"),
        ("one that takes 100 MiB", "100 200\n"),
    ] {
        let work = rig.workload("work.cpp", 1)?;
        fs::write(work.file(1, "in"), orders)?;
        fs::write(work.file(1, "out"), "done\n")?;
        let (bare, mut grader) = (
            rig.command("./solution", &work.folder),
            rig.grader(&work, 1)?,
        );
        grader.args(["--json", "report.json"]);
        let mut figures = [const { Vec::new() }; 4];
        for _ in 0..RUNS {
            let used = rig.usage(&bare, Some(File::open(work.file(1, "in"))?))?;
            process::run(&mut grader)?;
            let report: serde_json::Value =
                serde_json::from_slice(&fs::read(work.folder.join("report.json"))?)?;
            let reported = |field: &str| {
                report["results"][0]["cases"][0][field]
                    .as_f64()
                    .ok_or("nothing was measured")
            };
            let run = [
                used.cpu_ms,
                reported("cpu_ms")?,
                used.mib,
                reported("memory_kib")? / 1024.0,
            ];
            figures
                .iter_mut()
                .zip(run)
                .for_each(|(all, figure)| all.push(figure));
        }
        let [cpu, our_cpu, mib, our_mib] = figures.map(median);
        for (name, unit, bare, ours, least) in [
            ("CPU time", "ms", cpu, our_cpu, 2.0),
            ("memory", "MiB", mib, our_mib, 1.0),
        ] {
            let allowed = f64::max(least, (bare * 2.0).floor() / 100.0);
            targets.push(Target::new(
                &format!("{name} of {what} ({bare:.1} {unit}), off by"),
                (ours - bare).abs(),
                Bound::AtMost(allowed),
            ));
        }
    }
    Ok(targets)
}
