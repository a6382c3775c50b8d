//! The released commands and flags.

use super::{WRONG, project};
use crate::support::{Project, Ran, formats, host};

// Each flag with a value that it takes. `|` separates the values of one flag.
const GLOBAL: &str = "-C ., -v, --verbose, -q, --quiet, --color auto|always|never, -h";
const SANDBOX: &str = "--sandbox auto|strict|off, --runner auto|native|portable";
const WORK: &str = "-j 2, --jobs 2, --build-limit 30s, --sanitize, --allow-read .";
const SETTINGS: &str = "--time-limit 2s|500ms|1.5, --wall-limit 5s, --memory-limit 256MiB|1GiB|64MB|64, \
    --output-limit 8MiB, --compare tokens|lines|exact|unordered, --tolerance 1e-6|none, --ignore-case, \
    --raw, --checker a, --interactor a, --checker-style testlib|kattis, --checker-points 100, \
    --checker-time-limit 5s, --input-file a, --output-file a, --include-dir .";
const GRADING: &str = "--fail-fast, --allow-unchecked, --cached, --watch";
const REPORTS: &str = "--json a|-, --junit a, --markdown a, --html a";
const CLASS: &str = "--csv a, --gradescope a, --feedback a, --show-hidden, --min-score 7.5";
const SHARD: &str = "--shard 1/3|auto";
const TOOLS: &str = "--problem a, --reference a, --validator a, --time-budget 5s";
const TEST: &str = "--command a, --data a, --problem a, --case a, --language pypy";
const STRESS: &str = "--generator a, --generator-args a, --runs 5, --seed 5, --save a, --slowest";

/// Each command with its arguments, and its flags besides the global ones.
const COMMANDS: &[(&str, &[&str])] = &[
    (
        "",
        &[
            SANDBOX,
            WORK,
            SETTINGS,
            GRADING,
            REPORTS,
            CLASS,
            SHARD,
            "-V, --version",
        ],
    ),
    (
        "run a b",
        &[SANDBOX, WORK, SETTINGS, GRADING, REPORTS, CLASS, SHARD],
    ),
    (
        "test a b",
        &[
            SANDBOX, WORK, SETTINGS, GRADING, REPORTS, CLASS, SHARD, TEST,
        ],
    ),
    (
        "verify a b",
        &[SANDBOX, WORK, SETTINGS, GRADING, REPORTS, "--deny-warnings"],
    ),
    ("merge a b", &[REPORTS, CLASS]),
    ("stress a", &[SANDBOX, WORK, SETTINGS, TOOLS, STRESS]),
    ("shrink a b", &[SANDBOX, WORK, SETTINGS, TOOLS]),
    ("init", &[]),
    ("new a", &["--language python"]),
    ("add a b c", &[SANDBOX, WORK, SETTINGS, "--name a"]),
    ("listen", &["--port 0, --language python, --once"]),
    ("gen a b", &[SANDBOX, WORK, SETTINGS, "--check, --answers"]),
    ("list a b", &[SETTINGS]),
    ("doctor", &[SANDBOX]),
    ("clean", &[]),
    ("completions bash", &[]),
    ("man", &[]),
];

#[test]
fn every_command_takes_every_flag_that_it_took() {
    let folder = Project::none();
    // With `--help` last, all before it is parsed and nothing is done.
    let parse = |words: &str| {
        let mut command = folder.command(&format!("{words} --help"));
        Ran::of(command.env("CI_NODE_INDEX", "1").env("CI_NODE_TOTAL", "2"))
    };
    for wrong in [
        "run --no-such-flag",
        "run --compare nothing",
        "init --raw",
        "nothing",
    ] {
        parse(wrong).exits(2);
    }
    for (command, groups) in COMMANDS {
        for flag in groups
            .iter()
            .chain([&GLOBAL])
            .flat_map(|group| group.split(", "))
        {
            let (name, values) = flag.split_once(' ').unwrap_or((flag, ""));
            for value in values.split('|') {
                let words = format!("{command} {name} {value}");
                let ran = parse(&words);
                assert_eq!(ran.code, Some(0), "{words}\n{ran}");
            }
        }
    }
}

#[test]
fn the_flags_of_a_run_take_effect() {
    let project = project();
    let limits = "--time-limit 3s --wall-limit 9 --memory-limit 1GiB --output-limit 2";
    let report = project
        .report(&format!("run sum/small/one {limits} --sandbox off"))
        .exits(0)
        .json();
    assert_eq!(
        report["results"][0]["suites"][0]["limits"],
        serde_json::json!({"cpu_ms": 3000, "wall_ms": 9000, "memory_kib": 1 << 20, "output_kib": 2048})
    );
    assert_eq!(report["sandbox"]["mode"], "off");
    assert_eq!(
        project.report("-C testdata --runner portable").json()["runner"],
        "portable"
    );
    project.run("--cached").exits(0);
    assert_eq!(project.report("--cached").case(0)["cached"], true);

    let test = |flags: &str| {
        project
            .report(&format!("test {WRONG} --problem sum {flags}"))
            .verdicts()
    };
    assert_eq!(test("--case big"), ["sum/large/big WA"]);
    assert_eq!(
        test("--fail-fast"),
        ["sum/large/big WA", "sum/small/one SK", "sum/small/two SK"]
    );
    project.write("any.sh", "exit 42");
    assert_eq!(
        test("--case big --checker any.sh --checker-style kattis"),
        ["sum/large/big AC"]
    );

    let reports = "--junit r.xml --markdown r.md --html r.html --feedback pages";
    project
        .run(&format!("test {WRONG} --problem sum {reports}"))
        .exits(1);
    assert_eq!(formats::junit(&project.read("r.xml")).len(), 3);
    for report in ["r.md", "r.html", "pages/two_digits.html"] {
        assert!(project.read(report).contains("300"), "{report}");
    }
}

#[test]
fn the_commands_for_a_problem_do_their_jobs() {
    let project = project();
    project
        .run("list -v")
        .exits(0)
        .prints(&["sum", "large", "big"]);
    project
        .write("new.in", "20 22\n")
        .run("add sum/mine new.in --name x")
        .exits(0);
    assert_eq!(project.read("testdata/sum/mine/x.out"), "42\n");
    project
        .write("testdata/sum/mine/y.in", "1 1\n")
        .run("gen --answers")
        .exits(0);
    assert_eq!(project.read("testdata/sum/mine/y.out"), "2\n");

    let total = |input: &str| -> u32 {
        input
            .split_whitespace()
            .map(|word| word.parse::<u32>().unwrap())
            .sum()
    };
    let shrunk = project
        .run(&format!("shrink {WRONG} testdata/sum/large/big.in"))
        .exits(0);
    assert!((100..300).contains(&total(&shrunk.stdout)), "{shrunk}");
    let stress = format!("stress {WRONG} --problem sum --generator-args 90");
    project.run(&format!("{stress} --runs 5")).exits(0);
    project
        .run(&format!(
            "{stress} --seed 10 --runs 5 --save testdata/sum/found"
        ))
        .exits(1);
    project
        .run(&format!("test {WRONG} --problem sum/found"))
        .exits(1)
        .prints(&["WA"]);
}

#[test]
fn the_other_commands_do_their_jobs() {
    if !host::has("python3") {
        return;
    }
    let project = Project::none();
    project.run("init").exits(0);
    project.run("new first --language python").exits(0);
    let is_cached = || project.report("run --cached").exits(0).case(0)["cached"] == true;
    assert_eq!([is_cached(), is_cached()], [false, true]);
    project.run("clean").exits(0);
    assert!(!is_cached());
    project.run("doctor").exits(0).prints(&["python"]);
    project.run("man").exits(0).prints(&[".TH"]);
    project.run("help run").exits(0).prints(&["--time-limit"]);
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        project
            .run(&format!("completions {shell}"))
            .exits(0)
            .prints(&["time-limit"]);
    }
}
