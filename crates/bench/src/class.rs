//! Grades a generated class, whose submissions have every kind of flaw, and writes
//! every report.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::{Result, compile};

const CASES: u64 = 100;
const MOST_MIB: f64 = 200.0;
const CONFIG: &str =
    "[defaults]\ntime_limit = '200ms'\nmemory_limit = '64MiB'\noutput_limit = '4MiB'\n";
const PYTHON: &str = "from itertools import accumulate\ninput()\nprint(*accumulate(map(int, input().split()), max))\n";

/// The kinds of submission, which the students take in turn, and the verdict that each
/// must get.
const KINDS: [(&str, &str); 15] = [
    ("RIGHT", "AC"),
    ("python", "AC"),
    ("folder", "AC"),
    ("zip", "AC"),
    ("LEAVES_A_CHILD", "AC"),
    ("QUADRATIC", "TLE"),
    ("SPINS", "TLE"),
    ("SLEEPS", "TLE"),
    ("HOGS", "MLE"),
    ("FLOODS", "OLE"),
    ("CRASHES", "RE"),
    ("NOISY", "WA"),
    ("OFF_BY_ONE", "WA"),
    ("DOES_NOT_COMPILE", "CE"),
    ("broken zip", "CE"),
];

/// The reports are left in the target folder for inspection.
pub fn run() -> Result<bool> {
    let grader = compile::workspace_crate("grader")?;
    println!("{CASES} cases each, from an empty cache, with every report\n");
    println!("students     time  grader's peak   HTML");
    let mut met = true;
    for students in [30, 300] {
        let folder = compile::target()?.join(format!("class-{students}"));
        let _ = fs::remove_dir_all(&folder);
        write_problem(&folder)?;
        let names: Vec<String> = (0..students)
            .map(|student| hand_in(&folder, student))
            .collect::<Result<_>>()?;
        let mut command = Command::new(&grader);
        let reports = "--csv grades.csv --html report.html --feedback feedback --junit junit.xml --json report.json";
        command
            .args(["test", "--problem", "maxima"])
            .args(names)
            .args(reports.split(' '));
        command
            .current_dir(&folder)
            .env("GRADER_CONFIG", "/dev/null")
            .env("GRADER_CACHE", folder.join("cache"))
            .stdout(Stdio::null());
        let (time, mib) = watched(&mut command)?;
        check_verdicts(&folder, students)?;
        fs::remove_dir_all(folder.join("cache"))?;
        let html = fs::metadata(folder.join("report.html"))?.len() as f64 / f64::from(1 << 20);
        println!("{students:8} {time:>8.1?} {mib:>10.1} MiB {html:>4.1} MiB");
        met &= mib < MOST_MIB;
    }
    Ok(met)
}

fn write_problem(folder: &Path) -> Result<()> {
    let mut config = CONFIG.to_owned();
    for case in 0..CASES {
        let suite = ["tiny", "small", "medium", "large"][(case * 4 / CASES) as usize];
        let data = folder.join("testdata/maxima").join(suite);
        if !data.exists() {
            config += &format!("[problems.maxima.suites.{suite}]\npoints = 25\nscoring = 'sum'\n");
        }
        fs::create_dir_all(&data)?;
        let count = 1 + 40_000f64.powf(case as f64 / (CASES - 1) as f64) as u64;
        let numbers = (1..=count).map(|at| (at + case) * 7919 % 1000 + at * 10);
        let maxima = numbers.clone().scan(0, |best, number| {
            *best = number.max(*best);
            Some(*best)
        });
        let line = |numbers: &mut dyn Iterator<Item = u64>| {
            String::from_iter(numbers.map(|number| format!("{number} "))) + "\n"
        };
        fs::write(
            data.join(format!("{case}.in")),
            format!("{count}\n{}", line(&mut { numbers })),
        )?;
        fs::write(data.join(format!("{case}.out")), line(&mut { maxima }))?;
    }
    fs::create_dir(folder.join("submissions"))?;
    Ok(fs::write(folder.join("grader.toml"), config)?)
}

/// Writes one submission that differs from all the others, and returns its path.
fn hand_in(folder: &Path, student: usize) -> Result<String> {
    let (kind, _) = KINDS[student % KINDS.len()];
    let flaw = if kind.starts_with(char::is_uppercase) {
        kind
    } else {
        "RIGHT"
    };
    let source = format!(
        "#define {flaw}\n#define STUDENT {student}\n{}",
        include_str!("../programs/student.c")
    );
    let (ending, content) = match kind {
        "python" => (".py", format!("# {student}\n{PYTHON}")),
        "folder" => ("/main.c", source),
        "zip" | "broken zip" => (".zip", source),
        _ => (".c", source),
    };
    let name = format!("submissions/student-{student:03}");
    let path = folder.join(format!("{name}{ending}"));
    fs::create_dir_all(path.parent().unwrap_or(folder))?;
    if kind == "zip" {
        let mut zip = ZipWriter::new(File::create(path)?);
        zip.start_file("main.c", SimpleFileOptions::default())?;
        zip.write_all(content.as_bytes())?;
        zip.finish()?;
    } else {
        fs::write(path, content)?;
    }
    Ok(name + ending.trim_end_matches("/main.c"))
}

/// Runs `command`, and returns its time and its own peak memory in MiB. The kernel's
/// total would include the solutions.
fn watched(command: &mut Command) -> Result<(Duration, f64)> {
    let (start, mut child, mut kib) = (Instant::now(), command.spawn()?, 0.0);
    while child.try_wait()?.is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id()))?;
        let peak = status.lines().find_map(|line| {
            line.strip_prefix("VmHWM:")?
                .trim_end_matches("kB")
                .trim()
                .parse()
                .ok()
        });
        kib = peak.unwrap_or(kib);
        thread::sleep(Duration::from_millis(5));
    }
    match child.wait()?.code() {
        Some(1) => Ok((start.elapsed(), kib / 1024.0)),
        code => Err(format!("the grader exited with {code:?}, not with 1").into()),
    }
}

fn check_verdicts(folder: &Path, students: usize) -> Result<()> {
    let sheet = fs::read_to_string(folder.join("grades.csv"))?;
    let mut rows = sheet.lines().skip(1);
    for (_, verdict) in KINDS.iter().cycle().take(students) {
        let row = rows.next().ok_or("the gradebook lacks a row")?;
        if !row.contains(&format!(",{verdict},")) {
            return Err(format!("this should be {verdict}: {row}").into());
        }
    }
    Ok(())
}
