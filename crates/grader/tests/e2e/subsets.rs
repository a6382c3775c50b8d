//! A case's verdict is the same whichever other cases are run.

use std::collections::BTreeMap;
use std::fs;

use fastrand::Rng;

use crate::support::{Project, Ran, system};

const CASES: usize = 6;

/// Suites that share files through links, and judge them by different rules.
fn project(rng: &mut Rng, project: &Project) -> &'static str {
    project.append("grader.toml", b"\n[problems.p.suites]\ng0.raw = true\ng0.compare = 'exact'\ng1.compare = 'exact'\ng1.requires = ['g0']");
    project
        .write("shared/in", "1\r\n")
        .write("shared/out", "1\r\n\n")
        .write("a.sh", "tr -d '\\r'; echo");
    for case in 0..CASES {
        let name = format!("testdata/p/g{}/c{case}", case % 2);
        project.pair(&name, "1\n", ["1\n\n", "2\n"][rng.usize(..2)]);
        for ending in ["in", "out"].into_iter().filter(|_| case < 2) {
            let link = project.path(format!("{name}.{ending}"));
            fs::remove_file(&link).unwrap();
            system::symlink(project.path(format!("shared/{ending}")), link).unwrap();
        }
    }
    "--problem p"
}

/// The checker gives as many points as the input says, and the tests are worth different amounts.
fn polygon(rng: &mut Rng, project: &Project) -> &'static str {
    let mut tests = String::new();
    for case in 1..=CASES {
        tests += &format!(
            r#"<test method="manual" points="{}"/>"#,
            [10, 50][rng.usize(..2)]
        );
        let points = ["0", "1", "10", "50"][rng.usize(..4)];
        project
            .write(format!("p/tests/c{}", case), points)
            .write(format!("p/tests/c{}.a", case), "");
    }
    project.write("p/problem.xml", format!(
r#"<problem><judging input-file="" output-file=""><testset name="tests">
<time-limit>5000</time-limit><memory-limit>134217728</memory-limit><test-count>{CASES}</test-count>
<input-path-pattern>tests/c%d</input-path-pattern><answer-path-pattern>tests/c%d.a</answer-path-pattern>
<tests>{tests}</tests></testset></judging>
<assets><checker><source path="check.sh" type="sh"/></checker></assets></problem>"#
));
    project
        .write("p/check.sh", r#"echo points $(cat "$1") >&2; exit 7"#)
        .write("a.sh", "cat");
    "--data p"
}

/// Each case is worth 10. Some are links to one file, and the checker may give too much.
fn kattis(rng: &mut Rng, project: &Project) -> &'static str {
    project.files(&[
        (
            "p/problem.yaml",
            "problem_format_version: 2025-09\nname: P\ntype: scoring\nlimits: {time_limit: 5}",
        ),
        (
            "p/output_validator/v.sh",
            "read n; [ $n = 0 ] && exit 43; echo $n > $3score.txt; exit 42",
        ),
        ("p/data/secret/test_group.yaml", "max_score: 45"),
        (
            "p/data/secret/g0/test_group.yaml",
            "max_score: 30\nscore_aggregation: sum",
        ),
        (
            "p/data/secret/g1/test_group.yaml",
            "max_score: 15\nscore_aggregation: sum",
        ),
        ("a.sh", "cat"),
    ]);
    for case in 0..CASES {
        let (name, points) = (
            format!("p/data/secret/g{}/c{case}", case % 2),
            ["0", "3", "5", "10"][rng.usize(..4)],
        );
        project
            .write(format!("p/data/{points}"), format!("{points}\n"))
            .write("p/data/empty", "");
        system::symlink(
            format!("../../{points}"),
            project.path(format!("{name}.in")),
        )
        .unwrap();
        system::symlink("../../empty", project.path(format!("{name}.ans"))).unwrap();
    }
    "--data p"
}

/// Each case's verdict and share, by its name.
fn judged(ran: &Ran) -> BTreeMap<String, String> {
    let json = ran.json();
    let cases = json["results"]
        .as_array()
        .unwrap()
        .iter()
        .flat_map(|result| result["cases"].as_array().unwrap());
    cases
        .map(|case| {
            (
                case["name"].as_str().unwrap().to_owned(),
                format!("{} {}", case["verdict"], case["share"]),
            )
        })
        .collect()
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn any_subset_of_the_cases_agrees_with_the_whole_run() {
    let mut codes_seen = [0; 3];
    for seed in 0..12 {
        let mut rng = Rng::with_seed(seed);
        let folder = Project::of_scripts(&[]);
        let source = [project, polygon, kattis][seed as usize % 3](&mut rng, &folder);
        let run = |flags: &str| folder.report(&format!("test a.sh {source} {flags}"));
        let ran = run("");
        let whole = judged(&ran);
        assert_eq!(whole.len(), CASES, "seed {seed}: {ran}");
        let mut selections: Vec<String> =
            (1..=3).map(|index| format!("--shard {index}/3")).collect();
        for size in [1, 1, 1, 2, 4] {
            let names = rng.choose_multiple(whole.keys(), size);
            selections.push(names.iter().map(|name| format!("--case {name} ")).collect());
        }
        for selection in selections {
            let ran = run(&selection);
            let part = judged(&ran);
            assert!(
                !part.is_empty() && part.iter().all(|(name, result)| whole[name] == *result),
                "seed {seed}, {selection}: {part:?} in {whole:?}"
            );
            let code = if part.values().any(|result| result.contains("JE")) {
                2
            } else {
                usize::from(part.values().any(|result| result != r#""AC" 1"#))
            };
            ran.exits(code as i32);
            codes_seen[code] += 1;
        }
    }
    assert!(codes_seen.iter().all(|&count| count > 2), "{codes_seen:?}");
}

#[test]
fn a_time_limit_from_the_solutions_is_that_of_all_the_cases() {
    let folder = Project::of_scripts(&[
        ("p/problem.yaml", "name: P\nlimits: {time_multiplier: 1000}"),
        (
            "p/submissions/accepted/a.sh",
            "read n; i=0; while [ $i -lt $n ]; do i=$((i + 1)); done",
        ),
        ("p/data/secret/quick.in", "0\n"),
        ("p/data/secret/quick.ans", ""),
        ("p/data/secret/slow.in", "50000\n"),
        ("p/data/secret/slow.ans", ""),
        ("a.sh", "true"),
    ]);
    // The limit is remembered, so two runs agree exactly if they measure the same cases.
    let limit = |flags: &str| {
        folder
            .report(&format!("test a.sh --data p {flags}"))
            .exits(0)
            .json()["results"][0]["suites"][0]["limits"]["cpu_ms"]
            .clone()
    };
    assert_eq!(limit("--case quick"), limit(""));
}
