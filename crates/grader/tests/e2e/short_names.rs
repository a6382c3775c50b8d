//! Choosing a problem by a short name or by a path.

use crate::support::{Project, sums};

/// Two contests, with the ids and the titles that `listen` gives their problems.
fn contests() -> Project {
    let project = Project::of_scripts(&[]);
    for (id, title) in [
        ("a-melon", "A. Melon"),
        ("b-a-plus-b", "B. A Plus B"),
        ("c1-maze-easy", "C1. Maze (Easy)"),
        ("c2-maze-hard", "C2. Maze (Hard)"),
        ("a-ripe-banana", "A Ripe Banana"),
        ("problem-b-lamps", "Problem B - Lamps"),
        ("problem-1-cows", "Problem 1. Cows"),
    ] {
        let table = format!("\n[problems.{id}]\ntitle = '{title}'\ntime_limit = '7s'\n");
        project.append("grader.toml", table.as_bytes());
        project.write(format!("problems/{id}/solution.sh"), "exec cat");
        project.case(&format!("{id}/sample/1"), id, id);
    }
    project
}

#[test]
fn a_short_name_or_a_path_selects_one_problem() {
    let project = contests();
    project.write("problems/c1-maze-easy/a", "a file with the name of a label");
    for (words, id) in [
        ("run a", "a-melon"),
        ("run A/sample/1", "a-melon"),
        ("run melon", "a-melon"),
        ("run c2", "c2-maze-hard"),
        ("run 1", "problem-1-cows"),
        ("run a-ripe", "a-ripe-banana"),
        ("run problems/b-a-plus-b/solution.sh", "b-a-plus-b"),
        ("run ./problems/b-a-plus-b/", "b-a-plus-b"),
        ("-C problems/c1-maze-easy run .", "c1-maze-easy"),
        ("-C problems/c1-maze-easy run solution.sh", "c1-maze-easy"),
        ("-C problems/c1-maze-easy run a", "a-melon"),
        ("-C problems/c1-maze-easy test solution.sh", "c1-maze-easy"),
        ("test problems/a-melon/solution.sh", "a-melon"),
        (
            "test problems/a-melon/solution.sh --problem c2",
            "c2-maze-hard",
        ),
    ] {
        let ran = project.report(words).exits(0);
        assert_eq!(ran.verdicts(), [format!("{id}/sample/1 AC")], "{words}");
        assert!(!ran.stderr.contains("warning"), "{ran}");
    }
    for words in ["-C problems/a-melon", "run ."] {
        assert_eq!(project.report(words).exits(0).verdicts().len(), 7);
    }
    project.run("list lamps").prints(&["problem-b-lamps"]);
    project.run("c2").exits(2).complains(&["`grader run c2`"]);
}

#[test]
fn a_name_that_fits_two_problems_or_none_is_refused() {
    let project = contests();
    for (words, complaint) in [
        ("run b", "several problems: b-a-plus-b, problem-b-lamps"),
        ("run c", "several problems: c1-maze-easy, c2-maze-hard"),
        ("stress maze", "several problems"),
        ("add c", "several problems"),
        ("run d", "matches no case"),
        ("run mel", "matches no case"),
        ("run a/large", "matches no case"),
    ] {
        project.run(words).exits(2).complains(&[complaint]);
    }
}

#[test]
fn an_id_and_a_folder_of_cases_come_before_a_short_name() {
    let project = contests();
    project.echo_solution("a").case("a/c1/1", "1", "1");
    for words in ["run a", "-C testdata/a run c1"] {
        assert_eq!(project.report(words).verdicts(), ["a/c1/1 AC"]);
    }
}

#[test]
fn a_source_that_is_not_graded_is_pointed_out() {
    let project = contests();
    project.files(&[("problems/a-melon/slow.sh", "exit 1"), ("c1.sh", "cat")]);
    let ran = project.run("run problems/a-melon/slow.sh").exits(2);
    ran.complains(&["was not graded", "grader test problems/a-melon/slow.sh"]);
    project.files(&[
        ("problems/a-melon/brute/main.sh", "exit 1"),
        ("problems/a-melon/other.hs", ""),
        ("problems/a-melon/mine.in", "1"),
    ]);
    for (words, complaint) in [
        ("run problems/a-melon/brute", "was not graded"),
        ("-C problems/a-melon run brute", "was not graded"),
        ("run problems/a-melon/other.hs", "was not graded"),
        ("-C testdata run problems/a-melon/slow.sh", "was not graded"),
        ("run problems/a-melon/mine.in", "was not used"),
    ] {
        project.run(words).exits(2).complains(&[complaint]);
    }
    project
        .run("run c1.sh")
        .exits(2)
        .complains(&["grader test c1.sh"]);
    project
        .run("test c1.sh")
        .exits(0)
        .prints(&["c1-maze-easy", "7 s"]);
    project.run("test c1.sh --untrusted").exits(2);
}

#[test]
fn a_solutions_path_selects_that_solution_alone() {
    let project = contests();
    project.write("problems/a-melon/solution.py", "print('wrong')");
    let (right, wrong) = (
        "problems/a-melon/solution.sh",
        "problems/a-melon/solution.py",
    );
    for (words, code, count) in [
        (right.to_owned(), 0, 1),
        (format!("{right} c2"), 0, 2),
        (wrong.to_owned(), 1, 1),
        (format!("{right} {wrong}"), 1, 2),
        (format!("{right} a/sample"), 1, 2),
        ("problems/a-melon".to_owned(), 1, 2),
    ] {
        let ran = project.report(&format!("run {words}")).exits(code);
        assert_eq!(ran.verdicts().len(), count, "{words}");
    }
}

#[test]
fn a_listed_solution_selects_its_problem() {
    let project = contests();
    project.write("src/mine.sh", "cat");
    project.append("grader.toml", b"solutions = ['src/mine.sh']\n");
    for words in ["run src/mine.sh", "test src/mine.sh"] {
        assert_eq!(
            project.report(words).verdicts(),
            ["problem-1-cows/sample/1 AC"]
        );
    }
}

#[test]
fn other_commands_take_the_same_names() {
    let project = sums::project();
    project.append("grader.toml", b"\n[problems.p]\ntitle = 'D. Sums'\n");
    project.write("try.txt", "1\n30\n");
    project.run("add d/mine try.txt").exits(0);
    assert_eq!(project.read("testdata/p/mine/try.out"), "30\n");
    project.write("problems/p/cases.txt", "made/1 1");
    project.run("-C problems/p gen .").exits(0);
    project.run("stress d --runs 2").exits(0);
    project.write("problems/p/solution.sh", sums::WRONG);
    project.run("-C problems/p stress . --seed 20").exits(1);
    project.write("problems/p/solution.py", "");
    project
        .run("stress d")
        .exits(2)
        .complains(&["several solutions"]);
}
