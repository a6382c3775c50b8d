//! `--shard` and `grader merge`.

use std::fs;
use std::path::Path;

use crate::support::class::{self, ALL};
use crate::support::{Project, Ran, formats, host};

/// Runs each shard, and gives the command that merges them.
fn in_shards(project: &Project, words: &str, count: usize) -> String {
    let run = |index| {
        project.run(&format!(
            "{words} --shard {index}/{count} --json {index}.json"
        ));
        format!(" {index}.json")
    };
    format!("merge{}", String::from_iter((1..=count).rev().map(run)))
}

#[track_caller]
fn assert_merges_alike(project: &Project, words: &str, count: usize) {
    let (single, merge) = (project.report(words), in_shards(project, words, count));
    let merged = project.report(&merge).exits(single.code.unwrap());
    assert_eq!(
        formats::timeless(merged.json()),
        formats::timeless(single.json()),
        "{count} shards"
    );
}

#[test]
fn the_merge_equals_one_run_however_it_is_split() {
    let project = class::project();
    project.append("grader.toml", b"requires = ['small']");
    project
        .write("s/cy.sh", "sed /22/d")
        .write("testdata/p/stray.txt", "");
    for count in [1, 4, 7, 31] {
        assert_merges_alike(&project, &format!("{ALL} s/cy.sh"), count);
    }
    project.write("problems/p/checker.sh", "cmp -s $2 $3 || exit 3");
    assert_merges_alike(&project, ALL, 5);
    project.append("grader.toml", b"\nhidden = true");
    assert_merges_alike(&project, ALL, 5);
}

#[test]
fn so_do_its_other_reports() {
    let project = class::project();
    let reports = |words: &str| {
        // With --cached, the times are the same too.
        project.run(&format!("{words} --csv g.csv --junit j.xml --markdown m.md --html r.html --feedback pages --min-score 50")).exits(1);
        ["g.csv", "j.xml", "m.md", "r.html", "pages/bo.html"].map(|file| project.read(file))
    };
    let words = format!("{ALL} --cached --untrusted");
    project.run(&words);
    assert_eq!(reports(&in_shards(&project, &words, 3)), reports(&words));
}

#[test]
fn a_package_keeps_its_own_scoring() {
    let project = Project::of_scripts(&[
        ("k/problem.yaml", "type: scoring"),
        ("k/.timelimit", "5"),
        (
            "k/data/secret/a/testdata.yaml",
            "accept_score: 30\ngrader_flags: min",
        ),
        (
            "k/data/secret/b/testdata.yaml",
            "accept_score: 10\non_reject: continue\ngrader_flags: avg accept_if_any_accepted",
        ),
        ("right.sh", "cat"),
        ("some.sh", "sed s/5/6/"),
    ]);
    for (number, group) in ["a", "a", "a", "b", "b", "b"].into_iter().enumerate() {
        for ending in ["in", "ans"] {
            project.write(
                format!("k/data/secret/{group}/{number}.{ending}"),
                format!("{number}\n"),
            );
        }
    }
    let words = "test right.sh some.sh --data k";
    assert_eq!(
        project.report(words).scores(),
        ["right.sh AC 40", "some.sh AC 36.666666666666664"]
    );
    assert_merges_alike(&project, words, 5);
    project
        .write("k/data/secret/b/testdata.yaml", "grading: custom")
        .write("k/graders/count.sh", "echo AC $(grep -c AC)");
    assert_merges_alike(&project, words, 5);
}

#[test]
fn the_split_is_even_and_builds_only_what_it_needs() {
    let project = class::project();
    let shard = |index| project.report(&format!("{ALL} --shard {index}/5"));
    assert_eq!(shard(1).results(), ["s/ana AC"]);
    let builds = fs::read_dir(project.outside.join("cache/builds"))
        .unwrap()
        .flatten();
    assert_eq!(
        builds
            .filter(|entry| entry.path().join("record.json").exists())
            .count(),
        1
    );
    assert_eq!(
        [1, 2, 3, 4, 5].map(|index| shard(index).verdicts().len()),
        [5, 5, 5, 5, 4]
    );
    assert_eq!(shard(2).verdicts(), shard(2).verdicts());

    project
        .run("run p/sample --shard 2/2")
        .exits(0)
        .prints(&["0/0 cases accepted in shard 2/2"]);
    project.run("run nothing --shard 2/2").exits(2);
    for flags in [
        "--shard 0/2",
        "--shard 3/2",
        "--shard 1",
        "--shard 1/2 --csv g.csv",
        "--shard 1/2 --min-score 1",
        "verify --shard 1/2",
    ] {
        assert_eq!(project.run(flags).exits(2).stdout, "");
    }
}

#[test]
fn auto_asks_slurm_or_gitlab() {
    let project = class::project();
    let auto = |variables: &str| {
        let pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
        let pairs = pairs.map(|(name, value)| (name.replace('~', "SLURM_ARRAY_TASK_"), value));
        Ran::of(project.command("--shard auto").envs(pairs))
    };
    auto("CI_NODE_INDEX=2 CI_NODE_TOTAL=3")
        .exits(0)
        .prints(&["in shard 2/3"]);
    auto("~ID=0 ~MIN=0 ~MAX=2 ~COUNT=3 ~STEP=1")
        .exits(0)
        .prints(&["in shard 1/3"]);
    auto("~ID=9 ~MIN=1 ~MAX=9 ~COUNT=3 ~STEP=4")
        .exits(0)
        .prints(&["in shard 3/3"]);
    auto("~ID=2 ~MIN=1 ~MAX=7 ~COUNT=3 ~STEP=1")
        .exits(2)
        .complains(&["has gaps"]);
    auto("")
        .exits(2)
        .complains(&["neither a task of a Slurm job array"]);
}

#[test]
fn shards_that_are_not_one_run_are_refused() {
    let project = class::project();
    let refused = |words: &str, phrase: &str| {
        assert_eq!(
            project.report(words).exits(2).complains(&[phrase]).json()["passed"],
            false
        );
    };
    let merge = in_shards(&project, "run", 3);
    project
        .run(&merge)
        .exits(0)
        .prints(&["6/6 cases accepted, 100/100 points"]);
    refused("merge 1.json 3.json", "1 shard missing: 2/3");
    refused(&format!("{merge} 2.json"), "shard 2/3 is given twice");
    refused("merge 1.json nothing.json", "cannot read this");
    project
        .run("merge --json 1.json 2.json 3.json")
        .exits(2)
        .complains(&["write over the report of a shard"]);

    let whole = project.read("2.json");
    for (content, phrase) in [
        (
            whole[..whole.len() / 2].to_owned(),
            "not a complete JSON report",
        ),
        (
            whole.replace(r#""interrupted": false"#, r#""interrupted": true"#),
            "was interrupted",
        ),
        (
            project
                .read("3.json")
                .replace(r#""index": 3"#, r#""index": 2"#),
            "each case exactly once",
        ),
        (project.report("run").stdout, "not the report of a shard"),
        (
            project.report("run --shard 2/4").stdout,
            "a different split",
        ),
        (
            project.report("run nothing --shard 2/3").stdout,
            "graded nothing",
        ),
        (
            project.report("run --shard 2/3 --time-limit 3").stdout,
            "different settings",
        ),
        (
            project.report("run --shard 2/3 --sandbox off").stdout,
            "different settings",
        ),
        (
            project
                .write("problems/p/solution.sh", "cat -")
                .report("run --shard 2/3")
                .stdout,
            "different solutions",
        ),
        (
            project
                .write("testdata/p/small/1.out", "2\n")
                .report("run --shard 2/3")
                .stdout,
            "different test data",
        ),
    ] {
        project.write("2.json", content);
        refused(&merge, phrase);
    }
}

#[test]
fn what_a_solution_imports_and_what_was_skipped_count_too() {
    let project = class::project();
    project.append(
        "grader.toml",
        b"[languages.py]\nextensions = ['x']\nrun = 'sh {main}'\nimports = ['import']",
    );
    project
        .write("a.x", "cat # import part")
        .write("part.x", "1");
    let merge = in_shards(&project, "test a.x --problem p", 2);
    project.run(&merge).exits(0);
    project
        .write("part.x", "2")
        .run("test a.x --problem p --shard 2/2 --json 2.json");
    project
        .run(&merge)
        .exits(2)
        .complains(&["different solutions"]);

    let merge = in_shards(&project, "test s/bo --problem p --fail-fast", 2);
    project.run(&merge).exits(1);
    project
        .run(&format!("{merge} --min-score 50"))
        .exits(2)
        .complains(&["skipped cases"]);
}

#[test]
fn shards_from_other_machines_merge_with_no_project() {
    let (first, second, anywhere) = (class::project(), class::project(), Project::none());
    for (index, project) in [(1, first), (2, second)] {
        anywhere.write(
            format!("{index}.json"),
            project.report(&format!("{ALL} --shard {index}/2")).stdout,
        );
    }
    anywhere.run("merge 1.json 2.json").exits(1).prints(&[
        "got 1 │ 7 778 7",
        "input   testdata/p/large/b.in",
        "80/100",
    ]);
}

/// These files are as users have stored them, and must never be written again.
#[test]
fn stored_shards_still_merge() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored");
    let merged = Ran::of(
        Project::none()
            .command("merge shard-1.json shard-2.json -C")
            .arg(stored),
    );
    merged.exits(1).prints(&["expected 1 │ 3", "35/40 points"]);
}

#[test]
fn the_recipe_for_gnu_parallel_equals_one_run() {
    if !host::has("parallel") {
        return;
    }
    let project = class::project();
    let mut recipe = project.tool(host::repository("docs/recipes/parallel.sh"));
    recipe
        .env("GRADER", project.grader())
        .env("HOME", &project.outside)
        .env("SHARDS", "3");
    Ran::of(recipe.args(ALL.split(' ')))
        .exits(1)
        .prints(&["1/4 solutions accepted"]);
    assert_eq!(fs::read_dir(project.path("shards")).unwrap().count(), 3);
    let merged = serde_json::from_str(&project.read("report.json")).unwrap();
    assert_eq!(
        formats::timeless(merged),
        formats::timeless(project.report(ALL).json())
    );

    project.write("list.txt", "ana\nbo\n");
    let mut recipe = project.tool(host::repository("docs/recipes/parallel.sh"));
    recipe
        .env("GRADER", project.grader())
        .env("HOME", &project.outside)
        .env("MERGE_FLAGS", "--upload up.csv");
    Ran::of(recipe.args(["class", "s", "--roster", "list.txt"])).exits(2);
    assert_eq!(
        formats::sheet(&project.read("up.csv"))[1..],
        [["ana", "100"], ["bo", "80"]]
    );
}
