//! Communication problems: who is blamed, and that the verdict is the same on every run.

use crate::support::Project;

/// The first copy's commands, the second's, the manager's, and the verdict.
type Ending = (&'static str, &'static str, &'static str, &'static str);

/// It sends each copy its commands. It then has the copies on descriptors 3 and 5, and writes to them on 4 and 6.
const MANAGER: &str = r#"exec 3<"$1" 4>"$2" 5<"$3" 6>"$4"
read -r first; read -r second; read -r own
echo "$first" >&4; echo "$second" >&6
hear() { read -r word <&"$1" && [ "$word" = "$2" ] || { echo 0; exit; }; }
eval "$own""#;
const BOTH: &str = "hear 3 0; hear 5 1; echo 1";
const SAY: &str = "echo $1";
const CRASH: &str = "exit 3";

fn project(settings: &str) -> Project {
    let project = Project::new();
    project.config(&format!(
        "[problems.p]\ncopies = 2\noutput_limit = 1\n{settings}"
    ));
    project.script("problems/p/manager", MANAGER);
    project.script(
        "problems/p/solution",
        r#"read -r commands; eval "$commands""#,
    );
    project
}

fn ends(project: &Project, endings: &[Ending], times: usize, flags: &str) {
    let mut expected = Vec::new();
    for (suite, (first, second, manager, verdict)) in endings.iter().enumerate() {
        for case in 0..times {
            project.write(
                format!("testdata/p/{suite}/{case}.in"),
                format!("{first}\n{second}\n{manager}\n"),
            );
            expected.push(format!("p/{suite}/{case} {verdict}"));
        }
    }
    assert_eq!(project.report(flags).verdicts(), expected);
    assert!(project.is_tidy());
}

const PROMPT: &[Ending] = &[
    (SAY, SAY, BOTH, "AC"),
    (SAY, "echo no", BOTH, "WA"),
    (SAY, "", BOTH, "WA"),
    // A rejection stands, whatever a copy does after it or beside it.
    ("echo no; exit 3", SAY, BOTH, "WA"),
    ("echo no", CRASH, BOTH, "WA"),
    ("echo no; sleep 50", "sleep 50", BOTH, "WA"),
    (SAY, "echo $1; exit 3", BOTH, "RE"),
    ("sleep 50", "sleep 50", CRASH, "JE"),
    // A copy gets the end of its input when the manager closes it, and when the manager exits.
    (
        "cat; echo $1",
        "echo $1; cat",
        "exec 4>&-; hear 3 0; hear 5 1; echo 1",
        "AC",
    ),
    // More than a pipe holds is said, also to a program that has ended.
    (
        "wc -l | tr -d ' '",
        "",
        "seq 50000 >&6; seq 50000 >&4; exec 4>&-; hear 3 50000; echo 1",
        "AC",
    ),
    ("seq 500000", "", "echo 1", "OLE"),
];

/// In these, the grader must see that a program is waiting.
const SILENT: &[Ending] = &[
    (CRASH, "read -r more", BOTH, "RE"),
    ("read -r more", CRASH, BOTH, "RE"),
    (SAY, "read -r more", BOTH, "TLE"),
    (
        "echo $1; exec >&-; read -r more",
        "",
        "cat <&3 >/dev/null; echo >&4; echo 1",
        "AC",
    ),
];

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs FIFOs")]
fn each_ending_has_one_verdict() {
    ends(
        &project("time_limit = 60"),
        &[PROMPT, SILENT].concat(),
        5,
        "",
    );
    let portable = [PROMPT, &SILENT[..1]].concat();
    ends(
        &project("time_limit = 60"),
        &portable,
        1,
        "--runner portable --sandbox off",
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs FIFOs")]
fn the_time_limit_is_for_all_the_copies_and_the_memory_limit_for_each() {
    let project = project("time_limit = 1\nwall_limit = 60\nmemory_limit = 100");
    let spin =
        "python3 -c 'import time; all(time.process_time() < 0.6 for _ in range(10**9))'; echo $1";
    let hold = "python3 -c 'x = b\"x\" * (60 << 20)'; echo $1";
    let endings = [
        (spin, SAY, BOTH, "AC"),
        (spin, spin, BOTH, "TLE"),
        (hold, hold, BOTH, "AC"),
    ];
    ends(&project, &endings, 1, "");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs the sandbox")]
fn a_copy_cannot_read_the_folder_of_another() {
    let second = r#"read -r folder; cat "$folder/note" || echo kept"#;
    let manager = r#"read -r folder <&3; echo "$folder" >&6; hear 5 kept; echo 1"#;
    ends(
        &project(""),
        &[("echo leaked > note; pwd; cat", second, manager, "AC")],
        1,
        "",
    );
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs FIFOs")]
fn the_fifos_may_be_used_either_way_round_or_not_at_all() {
    let project = Project::new();
    project
        .config("[problems.p]\nfifos = true\ntime_limit = 60")
        .write("testdata/p/t/1.in", "7\n");
    // This manager writes to the FIFO that is usually read.
    project.script("problems/p/manager", r#"exec 4>"$1"; cat input.txt >&4; read -r word <"$2"; echo "got [$word]" >&2; [ "$word" = 7 ] && echo 1 || echo 0"#);
    project.script(
        "right",
        r#"read -r word <"$2"; echo noise; echo "$word" >"$1""#,
    );
    project.script("wrong", r#"read -r word <"$2"; echo 8 >"$1""#);
    project.script("absent", "echo 7");
    project.run("test right --problem p").exits(0);
    project.run("test wrong --problem p").exits(1).prints(&[
        "manager: got [8]",
        "manager",
        "solution",
    ]);
    project
        .run("test absent --problem p")
        .exits(1)
        .prints(&["manager: got []"]);
}

#[test]
fn settings_that_do_not_fit_are_refused() {
    let project = project("output_only = true");
    project.write("testdata/p/t/1.in", "");
    project
        .run("run")
        .exits(2)
        .complains(&["a problem with a manager cannot have `output_only`"]);
    let project = Project::echoing();
    project.config("[problems.p]\ncopies = 2");
    project
        .run("run")
        .exits(2)
        .complains(&["`copies` and `fifos` need a manager"]);
}
