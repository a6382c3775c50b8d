//! Measures the cost of grading: against only starting the solution, against other
//! graders, and as the job grows.

mod accuracy;
mod peers;
mod rig;

use std::process::{Command, Stdio};
use std::time::Duration;

use self::peers::Peer;
use self::rig::{Rig, Workload};
use crate::side_by_side::{Side, alternate};
use crate::{Result, compile, process};

/// A measured figure, and the bound that it must meet.
struct Target {
    what: String,
    figure: f64,
    bound: Bound,
}

enum Bound {
    AtMost(f64),
    AtLeast(f64),
    /// The figure is reported, but has no bound to meet.
    None,
}

impl Target {
    fn new(what: &str, figure: f64, bound: Bound) -> Self {
        Self {
            what: what.to_owned(),
            figure,
            bound,
        }
    }
}

pub fn run() -> Result<bool> {
    let rig = Rig::new()?;
    let (tiny, large) = (rig.tiny("sum.cpp", 200)?, rig.large(30, "plain")?);
    against_peers(&rig, &tiny, &large)?;
    let targets = [
        tiny_cases(&rig, &rig.tiny("sum.c", 200)?)?,
        large_outputs(&rig, &large)?,
        unordered(&rig)?,
        one_case(&rig)?,
        growth(&rig, &large)?,
        accuracy::targets(&rig)?,
    ];
    println!("\n{:<66} {:>7}  target", "", "figure");
    let mut all_met = true;
    for Target {
        what,
        figure,
        bound,
    } in targets.into_iter().flatten()
    {
        let (bound, met) = match bound {
            Bound::AtMost(most) => (format!("at most {most}"), figure <= most),
            Bound::AtLeast(least) => (format!("at least {least}"), figure >= least),
            Bound::None => (String::new(), true),
        };
        println!(
            "{what:<66} {figure:>7.2}  {bound}{}",
            if met { "" } else { "  MISSED" }
        );
        all_met &= met;
    }
    Ok(all_met)
}

fn side<'a>(mut command: Command) -> Side<'a> {
    Box::new(move || process::run(&mut command))
}

fn ratio(time: Duration, baseline: Duration) -> f64 {
    time.div_duration_f64(baseline)
}

fn against_peers(rig: &Rig, tiny: &Workload, large: &Workload) -> Result<()> {
    const RUNS: usize = 5;
    let peers = Peer::installed()?;
    let commands = |work: &Workload| -> Result<Vec<Command>> {
        let own = [Ok(rig.shell_loop(work)), rig.grader(work, 1)];
        own.into_iter()
            .chain(peers.iter().map(|peer| peer.command(rig, work)))
            .collect()
    };
    let mut sides: Vec<Side> = vec![Box::new(|| tiny.start_only())];
    sides.extend(commands(tiny)?.into_iter().map(side));
    let tiny_times = alternate(RUNS, &mut sides)?;
    let peaks = commands(large)?
        .iter()
        .map(|command| Ok(rig.usage(command, None)?.mib))
        .collect::<Result<Vec<f64>>>()?;
    let large_times = alternate(
        RUNS,
        &mut Vec::from_iter(commands(large)?.into_iter().map(side)),
    )?;

    println!("One job at a time, median of {RUNS} alternating runs\n");
    println!(
        "{:<28} {:>17} {:>17} {:>12}",
        "", "200 tiny cases", "a 30 MB output", "its memory"
    );
    let timed = |times: &[Duration], at: usize| {
        format!(
            "{:7.3} s {:6.2}x",
            times[at].as_secs_f64(),
            ratio(times[at], times[0])
        )
    };
    println!(
        "{:<28} {}",
        "only starting the program",
        timed(&tiny_times, 0)
    );
    let names = ["a shell loop with cmp", "grader"]
        .into_iter()
        .chain(peers.iter().map(|peer| peer.requirement));
    for (at, name) in names.enumerate() {
        println!(
            "{name:<28} {} {} {:8.1} MiB",
            timed(&tiny_times, at + 1),
            timed(&large_times, at),
            peaks[at]
        );
    }
    Ok(())
}

fn tiny_cases(rig: &Rig, tiny: &Workload) -> Result<Vec<Target>> {
    let times = alternate(
        21,
        &mut [
            Box::new(|| tiny.start_only()),
            side(rig.grader(tiny, 1)?),
            side(rig.grader(tiny, 2)?),
        ],
    )?;
    Ok(vec![
        Target::new(
            "200 tiny cases in C at -j 1, times the floor",
            ratio(times[1], times[0]),
            Bound::AtMost(1.3),
        ),
        Target::new(
            "the same at -j 2, times faster",
            ratio(times[1], times[2]),
            Bound::AtLeast(1.7),
        ),
    ])
}

fn large_outputs(rig: &Rig, large: &Workload) -> Result<Vec<Target>> {
    let mut targets = Vec::new();
    for (way, what, most) in [
        ("plain", "identical", 1.5),
        ("spaces", "every newline a space", 4.0),
        ("crlf", "every newline a CRLF", 4.0),
        ("wrong", "wrong in its last token", 4.0),
    ] {
        let work = rig.large(30, way)?;
        let mut grader = rig.grader(&work, 1)?;
        let mib = rig.usage(&grader, None)?.mib;
        let times = alternate(
            21,
            &mut [
                side(rig.shell_loop(large)),
                Box::new(|| process::run_to(work.code, &mut grader)),
            ],
        )?;
        targets.push(Target::new(
            &format!("30 MB, {what}, times `solution | cmp`"),
            ratio(times[1], times[0]),
            Bound::AtMost(most),
        ));
        targets.push(Target::new(
            "  its peak memory, MiB",
            mib,
            Bound::AtMost(32.0),
        ));
    }
    Ok(targets)
}

/// The baseline has CRLF line ends, because an output that is identical to its answer
/// skips the comparison.
fn unordered(rig: &Rig) -> Result<Vec<Target>> {
    let baseline = rig.large(30, "crlf")?;
    let mut targets = Vec::new();
    for (way, what) in [
        ("reordered", "in another order"),
        ("wrong", "wrong in its last line"),
    ] {
        let work = rig.large(30, way)?;
        let mut grader = rig.grader_with(&work, "-j 1 --compare unordered")?;
        let mib = rig.usage(&grader, None)?.mib;
        let times = alternate(
            21,
            &mut [
                side(rig.grader(&baseline, 1)?),
                Box::new(|| process::run_to(work.code, &mut grader)),
            ],
        )?;
        targets.push(Target::new(
            &format!("30 MB under `unordered`, {what}, times `tokens`"),
            ratio(times[1], times[0]),
            Bound::AtMost(5.0),
        ));
        targets.push(Target::new(
            "  its peak memory, MiB",
            mib,
            Bound::AtMost(64.0),
        ));
    }
    Ok(targets)
}

fn one_case(rig: &Rig) -> Result<Vec<Target>> {
    let one = rig.tiny("sum.cpp", 1)?;
    let times = alternate(
        101,
        &mut [Box::new(|| one.start_only()), side(rig.grader(&one, 1)?)],
    )?;
    let grader = rig.grader(&one, 1)?;
    let cargo = |arguments: &mut dyn Iterator<Item = &std::ffi::OsStr>| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo
            .args(["run", "--quiet", "-p", "grader", "--"])
            .args(arguments)
            .current_dir(compile::WORKSPACE);
        cargo
            .env("GRADER_CONFIG", "/dev/null")
            .env("GRADER_CACHE", rig.cache())
            .stdout(Stdio::null());
        process::run(&mut cargo).map(|_| side(cargo))
    };
    let graded = cargo(
        &mut ["-C".as_ref(), one.folder.as_os_str()]
            .into_iter()
            .chain(grader.get_args()),
    )?;
    let through_cargo = alternate(
        41,
        &mut [cargo(&mut ["--version".as_ref()].into_iter())?, graded],
    )?;
    Ok(vec![
        Target::new(
            "a cached C++ solution on one case, times a bare start",
            ratio(times[1], times[0]),
            Bound::AtMost(15.0),
        ),
        Target::new(
            "the same through `cargo run`, less `cargo run -- --version`",
            ratio(through_cargo[1].saturating_sub(through_cargo[0]), times[0]),
            Bound::AtMost(15.0),
        ),
    ])
}

fn growth(rig: &Rig, large: &Workload) -> Result<Vec<Target>> {
    let grown = |small: &Workload, big: &Workload, runs: usize| -> Result<(f64, f64)> {
        let [small, big] = [rig.grader(small, 1)?, rig.grader(big, 1)?];
        let more_mib = rig.usage(&big, None)?.mib - rig.usage(&small, None)?.mib;
        let times = alternate(runs, &mut [side(small), side(big)])?;
        Ok((ratio(times[1], times[0]), more_mib))
    };
    let (by_cases, by_size) = (
        grown(&rig.tiny("sum.c", 2000)?, &rig.tiny("sum.c", 20_000)?, 3)?,
        grown(large, &rig.large(300, "plain")?, 11)?,
    );
    Ok(vec![
        Target::new(
            "from 2,000 to 20,000 cases, times slower",
            by_cases.0,
            Bound::AtMost(11.0),
        ),
        Target::new(
            "  KiB more for each case",
            by_cases.1 * 1024.0 / 18_000.0,
            Bound::None,
        ),
        Target::new(
            "from 30 to 300 MB, times slower",
            by_size.0,
            Bound::AtMost(11.0),
        ),
        Target::new("  MiB more", by_size.1, Bound::AtMost(1.0)),
    ])
}
