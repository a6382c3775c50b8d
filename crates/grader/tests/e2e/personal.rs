//! Personal settings, and the templates of new solutions.

use crate::support::{Live, Project, Ran, sums};

const LOOSE: &str = "[defaults]\ntolerance = 0.01\n";
const NOTE: &str = "using the personal settings in";

/// A project whose solution is right only with a tolerance.
fn project() -> Project {
    let project = Project::echoing();
    project.case("p/s/1", "0.501\n", "0.5\n");
    project
}

#[test]
fn they_rank_below_the_project_and_their_rules_are_announced() {
    let project = project();
    project.personal(&format!("{LOOSE}time_limit = 7\nmemory_limit = 99"));
    project.config("defaults.time_limit = 3");
    project
        .run("run")
        .exits(0)
        .prints(&["/ 3 s", "/ 99 MiB"])
        .complains(&[NOTE, "config.toml", "tolerance"]);
    for own_rule in ["tolerance = 'none'", "compare = 'unordered'"] {
        project.config(&format!("problems.p.{own_rule}"));
        project.run("run").exits(1);
    }
}

#[test]
fn settings_with_no_rules_are_mentioned_only_on_request() {
    let project = project();
    project.personal("[languages.c]\nflags = '-O1'");
    assert!(!project.run("run").stderr.contains(NOTE));
    project.run("run -v").complains(&[NOTE]);
    project.run("list").complains(&[NOTE]);
    project.run("doctor").prints(&["personal/config.toml"]);
}

#[test]
fn they_are_not_read_where_a_result_must_be_the_same_for_everyone() {
    let project = sums::project();
    project
        .write("testdata/p/s/1.in", "1\n7\n")
        .personal("[broken");
    project.run("gen --answers").exits(0);
    for words in ["run --untrusted", "verify", "test wrong.sh --csv -"] {
        project.run(words).exits(0);
    }
    Ran::of(project.command("run").env("CI", "true")).exits(0);
    project.run("run").exits(2).complains(&["config.toml:1"]);
}

#[test]
fn a_package_keeps_its_rules_and_gets_the_users_library() {
    let folder = Project::none();
    folder
        .files(&[
            ("pkg/problem.yaml", "name: Half\n"),
            ("pkg/.timelimit", "5\n"),
        ])
        .files(&[
            ("pkg/data/secret/1.in", "\n"),
            ("pkg/data/secret/1.ans", "0.5\n"),
        ])
        .write("../personal/lib/mine.py", "HALF = 0.501")
        .write("a.py", "import mine\nprint(mine.HALF)")
        .personal(&format!("{LOOSE}time_limit = 7\ninclude_dirs = ['lib']"));
    folder
        .run("test a.py --data pkg")
        .exits(1)
        .prints(&["WA", "/ 5 s"]);
}

#[test]
fn the_folders_of_both_files_are_used_and_the_projects_come_first() {
    let project = Project::new();
    project
        .files(&[
            ("../personal/lib/a.py", "N = 1"),
            ("../personal/lib/b.py", "N = 2"),
        ])
        .files(&[
            ("lib/a.py", "N = 3"),
            ("problems/p/solution.py", "import a, b\nprint(a.N + b.N)"),
        ])
        .case("p/s/1", "\n", "5\n")
        .personal("defaults.include_dirs = ['lib']")
        .config("defaults.include_dirs = ['lib']");
    project.run("run").exits(0);
}

#[test]
fn the_file_is_found_in_the_configuration_folder_and_a_named_one_must_exist() {
    let project = project();
    let run = |named: &str| {
        let mut command = project.command("run");
        command.env_remove("CI").env("GRADER_CONFIG", named);
        Ran::of(command.envs(["XDG_CONFIG_HOME", "APPDATA"].map(|name| (name, &project.outside))))
    };
    run("").exits(1);
    project.write("../grader/config.toml", LOOSE);
    run("").exits(0);
    run("/dev/null").exits(1);
    run("typo.toml")
        .exits(2)
        .complains(&["typo.toml", "GRADER_CONFIG"]);
}

#[test]
fn a_mistake_is_shown_in_its_place() {
    let project = project();
    project.personal("[defaults]\ntime_limit = 'soon'\n[problems.p]\n");
    let phrases = [
        "config.toml:2:14",
        "help: write \"2s\"",
        "config.toml:3:2",
        "cannot hold problems",
    ];
    project.run("run").exits(2).complains(&phrases);
    project.run("doctor").complains(&phrases);
}

#[test]
#[cfg_attr(windows, ignore = "needs signals")]
fn watch_notices_a_change_to_them() {
    let project = project();
    project.personal("");
    let mut grader = Live::start(&project, "--watch");
    grader.until("FAILED  0/1");
    grader.until("Watching for changes");
    project.personal(LOOSE);
    grader.until("PASSED  1/1");
    assert_eq!(grader.interrupt(), Some(130));
}

#[test]
fn a_new_solution_starts_from_the_users_template() {
    let project = Project::new();
    let python = "languages.python.template_file = 'start.py'\n";
    project
        .personal(python)
        .write("../personal/start.py", "# mine\n");
    project.run("new a").exits(0);
    assert_eq!(project.read("problems/a/solution.py"), "# mine\n");

    project.personal(&format!("{python}defaults.template_language = 'rust'"));
    project.run("new b").exits(0).prints(&["solution.rs"]);

    project.config("languages.python.template = '# ours'");
    project.run("new c --language py").exits(0);
    assert_eq!(project.read("problems/c/solution.py"), "# ours");
}

#[test]
fn a_missing_template_stops_only_the_commands_that_need_it() {
    let project = project();
    project.personal(&format!(
        "{LOOSE}[languages.cpp]\ntemplate_file = 'gone.cpp'"
    ));
    for words in ["new a", "listen --port 0"] {
        let ran = project
            .run(words)
            .exits(2)
            .complains(&["personal/gone.cpp", "template_file"]);
        assert!(!ran.stdout.contains("Listening"));
    }
    assert!(!project.path("problems/a").exists());
    project.run("run").exits(0);
}
