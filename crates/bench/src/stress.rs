//! Compares `grader stress` on tiny cases with only starting its three programs.

use std::fs::File;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use crate::{Result, compile, process, side_by_side};

const CASES: usize = 2000;
const RUNS: usize = 7;
/// The grader must reach at least this fraction of the rate of only starting the
/// programs.
const TARGET: f64 = 0.6;

pub fn run() -> Result<bool> {
    let folder = tempfile::tempdir()?;
    let folder = folder.path();
    let grader = compile::workspace_crate("grader")?;
    let generator = compile::rust_file("problems/envelopes/generator.rs", folder)?;
    let reference = compile::rust_file("problems/envelopes/reference.rs", folder)?;
    let solution = compile::workspace_crate("envelopes")?;
    let input = folder.join("input");
    process::run(
        Command::new(&generator)
            .arg("1")
            .stdout(File::create(&input)?),
    )?;
    let cores = thread::available_parallelism()?.get();

    println!("Cases a second on {cores} cores, median of {RUNS} alternating runs of {CASES}\n");
    println!("sandbox  grader    bare  ratio  target");
    let mut met = true;
    for sandbox in ["auto", "off"] {
        let mut stress = Command::new(&grader);
        stress
            .arg("stress")
            .arg(&solution)
            .arg("--generator")
            .arg(&generator)
            .arg("--reference")
            .arg(&reference);
        stress.args([
            "--sandbox",
            sandbox,
            "--runs",
            &CASES.to_string(),
            "-j",
            &cores.to_string(),
        ]);
        stress
            .current_dir(folder)
            .env("GRADER_CONFIG", "/dev/null")
            .env("GRADER_CACHE", folder.join("cache"))
            .stdout(Stdio::null());
        let bare = || start_all(&generator, [&reference, &solution], &input, cores);
        let medians = side_by_side::measure(RUNS, || process::run(&mut stress), bare)?;
        let rate = |time: Duration| CASES as f64 / time.as_secs_f64();
        let ratio = medians.ratio().recip();
        println!(
            "{sandbox:7} {:7.0} {:7.0} {ratio:6.2} {TARGET:7}",
            rate(medians.ours),
            rate(medians.baseline)
        );
        met &= ratio >= TARGET;
    }
    Ok(met)
}

/// Runs the three programs `CASES` times, on `cores` threads, and discards what they print.
/// They get no environment, since Cargo's library path would slow each start.
fn start_all(
    generator: &Path,
    solvers: [&Path; 2],
    input: &Path,
    cores: usize,
) -> Result<Duration> {
    let share = |first: usize| -> Result<()> {
        for seed in (first..CASES).step_by(cores) {
            process::run(
                Command::new(generator)
                    .env_clear()
                    .arg(seed.to_string())
                    .stdout(Stdio::null()),
            )?;
            for solver in solvers {
                process::run(
                    Command::new(solver)
                        .env_clear()
                        .stdin(File::open(input)?)
                        .stdout(Stdio::null()),
                )?;
            }
        }
        Ok(())
    };
    let start = Instant::now();
    thread::scope(|scope| {
        let workers: Vec<_> = (0..cores)
            .map(|first| scope.spawn(move || share(first).map_err(|error| error.to_string())))
            .collect();
        workers
            .into_iter()
            .try_for_each(|worker| worker.join().unwrap_or(Err("a thread panicked".into())))
    })?;
    Ok(start.elapsed())
}
