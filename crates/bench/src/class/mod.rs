//! Grades a generated class on three problems, from the downloads of Moodle and of Canvas, and
//! checks every grade.

mod assignment;
mod sites;
mod students;

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use self::assignment::{CASES, FULL_GRADE, FULL_POINTS};
use self::sites::{OLD_GRADE, Site};
use self::students::{Outcome, Student};
use crate::{Result, compile};

const SIZES: [usize; 2] = [30, 300];
const MOST_MIB: f64 = 200.0;
/// How much longer each student of the large class may take than one of the small class.
const MOST_GROWTH: f64 = 1.1;
const ARGUMENTS: &str = "class download.zip --roster roster.csv --upload upload.csv --csv grades.csv \
    --html report.html --feedback feedback --junit junit.xml --json report.json";

/// The reports are left in the target folder for inspection.
pub fn run() -> Result<bool> {
    let grader = compile::workspace_crate("grader")?;
    println!("3 problems of {CASES} cases, from an empty cache, with every report\n");
    println!("site    students     time  each student  grader's peak     HTML");
    let mut met = true;
    for site in [Site::Moodle, Site::Canvas] {
        let mut times_each = Vec::new();
        for size in SIZES {
            let folder = compile::target()?.join(format!("class-{site:?}-{size}"));
            let (time, mib) = grade(&grader, &folder, site, size)?;
            let html = fs::metadata(folder.join("report.html"))?.len() as f64 / f64::from(1 << 20);
            let each = time / size as u32;
            println!(
                "{site:?}  {size:8} {time:>8.1?} {each:>13.0?} {mib:>10.1} MiB {html:>4.1} MiB"
            );
            met &= mib < MOST_MIB;
            times_each.push(each);
        }
        met &= times_each[1].div_duration_f64(times_each[0]) <= MOST_GROWTH;
    }
    Ok(met)
}

/// Returns the time and the peak memory in MiB. Fails if any grade is wrong.
fn grade(grader: &Path, folder: &Path, site: Site, size: usize) -> Result<(Duration, f64)> {
    let _ = fs::remove_dir_all(folder);
    assignment::write(folder)?;
    let students = (0..size).map(students::make).collect::<Result<Vec<_>>>()?;
    fs::write(folder.join("download.zip"), site.download(&students)?)?;
    fs::write(folder.join("roster.csv"), site.roster(&students))?;
    let mut command = Command::new(grader);
    command
        .args(ARGUMENTS.split_whitespace())
        .current_dir(folder)
        .env("GRADER_CACHE", folder.join("cache"))
        .stdout(Stdio::null())
        .stderr(Stdio::null());
    let measured = watched(&mut command)?;
    check_grades(folder, &students)?;
    fs::remove_dir_all(folder.join("cache"))?;
    Ok(measured)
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
        Some(2) => Ok((start.elapsed(), kib / 1024.0)),
        code => Err(format!("the grader exited with {code:?}, not with 2 for the reviews").into()),
    }
}

fn check_grades(folder: &Path, students: &[Student]) -> Result<()> {
    let rows = |name: &str| -> Result<Vec<csv::StringRecord>> {
        let rows: csv::Result<_> = csv::Reader::from_path(folder.join(name))?
            .records()
            .collect();
        Ok(rows?)
    };
    let (book, upload) = (rows("grades.csv")?, rows("upload.csv")?);
    if book.len() != students.len() || upload.len() < students.len() {
        return Err("there is not one row for each student".into());
    }
    // Canvas has its row of possible points first.
    let upload = &upload[upload.len() - students.len()..];
    for ((student, row), uploaded) in students.iter().zip(&book).zip(upload) {
        let graded = |points: u32, status| {
            let grade = f64::from(points) / FULL_POINTS * FULL_GRADE;
            (points.to_string(), status, format!("{grade:.2}"))
        };
        let expected = match student.outcome {
            Outcome::Points(points) => graded(points, "graded"),
            Outcome::Missing => graded(0, "missing"),
            Outcome::Review => (String::new(), "review", OLD_GRADE.to_owned()),
        };
        if (
            row[5].to_owned(),
            &row[7],
            uploaded[sites::GRADE_COLUMN].to_owned(),
        ) != expected
        {
            let kind = student.kind;
            return Err(format!("{kind} should get {expected:?}: {row:?}, {uploaded:?}").into());
        }
    }
    Ok(())
}
