//! Interactive problems: whether the solution or the interactor is blamed, and that the verdict is
//! the same on every run.

use std::collections::BTreeSet;

use crate::support::{Project, Ran, host, programs};

/// The solution's part, the interactor's, and the verdict. See `programs/talk.rs`.
type Ending = (&'static str, &'static str, &'static str);

fn project(style: &str) -> Project {
    let project = Project::solved_by("talk");
    project.install(&programs::compiled("talk"), "problems/p/interactor");
    project.config(&format!(
        "[problems.p]\nchecker_style = '{style}'\noutput_limit = 1\ntime_limit = 10"
    ));
    project
}

/// Runs each ending so many times, by each of `styles`.
fn ends(endings: &[Ending], times: usize, styles: &[&str], flags: &str) {
    for style in styles {
        let project = project(style);
        for (suite, (solution, interactor, _)) in endings.iter().enumerate() {
            for case in 0..times {
                project.write(
                    format!("testdata/p/{suite}/{case}.in"),
                    format!("{solution}\n{interactor}\n"),
                );
            }
        }
        let verdicts = project.report(flags).verdicts();
        assert_eq!(verdicts.len(), endings.len() * times);
        for (ending, runs) in endings.iter().zip(verdicts.chunks(times)) {
            let seen: BTreeSet<&str> = runs
                .iter()
                .map(|run| run.rsplit(' ').next().unwrap())
                .collect();
            assert_eq!(seen, [ending.2].into(), "{style}: {ending:?}");
        }
        assert!(project.is_tidy());
    }
}

const BOTH: &[&str] = &["testlib", "kattis"];

const PROMPT: &[Ending] = &[
    ("say:q hear", "expect:q say:a accept", "AC"),
    // The solution ends first.
    ("say:q", "expect:q drain say:unheard accept", "AC"),
    ("", "say:unheard expect:q accept", "WA"),
    // The interactor ends first.
    ("say:q drain say:unheard", "expect:q accept", "AC"),
    ("say:bad hear", "expect:q accept", "WA"),
    ("say:bad spin", "expect:q accept", "WA"),
    // A crash: after a rejection, after an acceptance, and of the interactor.
    ("say:bad abort", "expect:q accept", "WA"),
    ("say:q abort", "expect:q accept", "RE"),
    ("say:q hear", "expect:q abort", "JE"),
    ("flood", "expect:q accept", "WA"),
    ("flood", "accept", "OLE"),
];

/// In these, the grader must see that a program is waiting.
const SILENT: &[Ending] = &[
    ("abort", "expect:q accept", "RE"),
    ("say:q close hear", "expect:q drain say:a accept", "TLE"),
    ("flood", "drain accept", "OLE"),
    ("mumble:q hear", "expect:q say:a accept", "TLE"),
    ("flood", "flood", "TLE"),
];

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs to see that a program waits")]
fn each_ending_has_one_verdict_in_200_runs() {
    ends(PROMPT, 200, &["testlib"], "-j 4");
    ends(SILENT, 200, &["kattis"], "-j 24");
}

#[test]
fn both_conventions_blame_alike() {
    let silent = if cfg!(target_os = "linux") {
        SILENT
    } else {
        &[]
    };
    ends(&[PROMPT, silent].concat(), 2, BOTH, "-j 8");
}

#[test]
fn the_portable_runner_blames_alike() {
    let endings = [PROMPT, &SILENT[..4]].concat();
    ends(
        &endings,
        1,
        &["testlib"],
        "-j 16 --runner portable --wall-limit 6",
    );
}

#[test]
fn slowness_is_blamed_on_the_side_that_has_it() {
    let endings = [
        ("spin", "expect:q accept", "TLE"),
        ("sleep:50000", "expect:q accept", "TLE"),
        ("say:q hear", "expect:q sleep:50000", "JE"),
        ("say:q", "flood", "JE"),
        // A pause is no deadlock.
        (
            "sleep:600 say:q hear",
            "expect:q sleep:600 say:a accept",
            "AC",
        ),
    ];
    let flags = "-j 5 --time-limit 1 --checker-time-limit 1";
    ends(&endings, 1, &["testlib"], flags);
    // This runner cannot see that the interactor only waits for the sleeping solution.
    let flags = format!("{flags} --runner portable");
    ends(&endings[1..2], 1, &["testlib"], &flags);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs taskset")]
fn a_grader_that_is_kept_from_its_core_sees_no_deadlock() {
    let project = project("testlib");
    for case in 0..48 {
        project.write(
            format!("testdata/p/{case}.in"),
            "sleep:400 say:q hear\nexpect:q sleep:400 say:a accept\n",
        );
    }
    project.write("../spin", "burn 30000\n");
    let busy_loop = |_| {
        let orders = std::fs::File::open(project.path("../spin")).unwrap();
        host::Bystander(
            project
                .tool(programs::compiled("obey"))
                .stdin(orders)
                .spawn()
                .unwrap(),
        )
    };
    let _load: Vec<_> = (0..4).map(busy_loop).collect();
    Ran::of(
        project
            .tool("nice")
            .arg(project.grader())
            .args(["-j", "24"]),
    )
    .exits(0);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs to see that a program waits")]
fn a_failure_shows_the_dialogue_and_a_deadlock_the_hint() {
    let project = project("testlib");
    project.write(
        "testdata/p/1.in",
        "say:q hear mumble:r hear\nexpect:q say:a hear",
    );
    // The hint comes long before this wall clock would run out.
    project.run("--wall-limit 1000").exits(1).prints(&[
        "each waited for the other",
        "flush",
        "    solution │ q\n  interactor │ a\n",
    ]);
}

#[test]
fn a_checker_rules_on_what_the_interactor_wrote() {
    let project = project("testlib");
    project.script("problems/p/checker", r#"cmp -s "$2" "$3""#);
    project
        .case("p/s/1", "\nwrite:7 accept", "7")
        .case("p/s/2", "\nwrite:8 accept", "7")
        .case("p/s/3", "\nwrite:7 reject", "7");
    assert_eq!(
        project.report("--raw").verdicts(),
        ["p/s/1 AC", "p/s/2 WA", "p/s/3 WA"]
    );
    project
        .run("--checker-style kattis")
        .exits(2)
        .complains(&["the interactor decides alone"]);
    std::fs::remove_file(project.path("problems/p/checker")).unwrap();
    project
        .run("run p/s/2")
        .exits(2)
        .complains(&["there is none to read it"]);
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs to see that a program waits")]
fn a_forgotten_flush_is_seen_in_other_runtimes() {
    if !["gcc", "javac", "node"].into_iter().all(host::has) {
        return;
    }
    let folder = Project::none();
    folder
        .script("judge", "read line")
        .write("1.in", "")
        .write("a.c", "#include <unistd.h>\n#include <stdio.h>\nint main() { char c; puts(\"q\"); return read(0, &c, 1); }")
        .write("a.java", "class A { public static void main(String[] a) throws Exception { System.in.read(); } }")
        .write("a.js", "process.stdin.on('data', () => {})");
    let ran = folder
        .report("test a.c a.java a.js --interactor judge --wall-limit 50")
        .exits(1);
    assert_eq!(
        ran.stdout.matches("each waited for the other").count(),
        3,
        "{ran}"
    );
}
