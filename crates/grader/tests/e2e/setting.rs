//! A setter's further tools: several generators, a solution in place of the reference, invalid
//! inputs and expected scores.

use std::fs;

use crate::support::{Project, sums};

const LIST: &str = "problems/p/cases.txt";

#[test]
fn a_list_may_name_several_generators() {
    let project = sums::project();
    project.write(LIST, "s/a 1 2\n").run("gen").exits(0);
    project.files(&[
        ("problems/p/more/one.sh", "echo 1; echo $1"),
        ("problems/p/twice.sh", "echo 2; echo $1 $1"),
    ]);
    let more = "generator: more/one.sh # alone\r\ns/b 7\r\ngenerator:twice.sh\ns/c 8\ns/d 9";
    project.append(LIST, more.as_bytes());
    let ran = project.run("gen").exits(0);
    ran.prints(&["1 case up to date, 3 written"]);
    for (name, input) in [("a", "2\n1 2\n"), ("b", "1\n7\n"), ("d", "2\n9 9\n")] {
        assert_eq!(project.read(format!("testdata/p/s/{name}.in")), input);
    }
    project.run("verify --deny-warnings").exits(0);

    fs::remove_file(project.path("problems/p/generator.sh")).unwrap();
    project.run("gen p/s/b").exits(0);
    project.run("gen").exits(2).complains(&["has no generator"]);
    let ran = project.run("stress wrong.sh --problem p").exits(1);
    ran.prints(&["seed 20"])
        .complains(&["the generator is problems/p/more/one.sh"]);
    for (list, why) in [
        ("generator: twice\ns/a 1", "does not exist"),
        ("generator: twice.sh 5\ns/a 1", "cases.txt:1"),
    ] {
        project
            .write(LIST, list)
            .run("gen")
            .exits(2)
            .complains(&[why]);
    }
}

#[test]
fn verify_warns_of_a_generator_that_does_not_repeat_itself() {
    let project = sums::project();
    project.write(LIST, "s/a 1 2\n").run("gen").exits(0);
    let warning = "gave two different inputs for p/s/a";
    for (generator, code, words) in [("date +%s", 1, warning), ("exit 1", 0, "could not check")] {
        project.write("problems/p/generator.sh", generator);
        let ran = project.run("verify --deny-warnings").exits(code);
        assert!(ran.to_string().contains(words), "{ran}");
    }
    project.write("problems/p/generator.sh", "echo out of date");
    project.run("verify --deny-warnings").exits(0);
}

#[test]
fn the_solution_stands_in_for_the_reference_but_never_against_itself() {
    let project = sums::project();
    fs::remove_file(project.path("problems/p/reference.sh")).unwrap();
    project.files(&[
        (LIST, "s/a 1 2\n"),
        ("new.in", "1\n5\n"),
        ("copy.sh", sums::REFERENCE),
    ]);
    let note = "the answers come from problems/p/solution.sh";
    for (words, code) in [
        ("gen", 0),
        ("add p new.in", 0),
        ("stress wrong.sh --problem p", 1),
    ] {
        project.run(words).exits(code).complains(&[note]);
    }
    assert_eq!(project.read("testdata/p/s/a.out"), "3\n");
    assert_eq!(project.read("testdata/p/added/new.out"), "5\n");
    for solution in ["p", "copy.sh --problem p"] {
        let ran = project.run(&format!("stress {solution} --runs 2"));
        assert!(!ran.stderr.contains(note), "{ran}");
        ran.prints(&["a wrong answer could have gone unnoticed"])
            .complains(&["outputs were not compared with anything"]);
    }
    let ran = project.run("verify --deny-warnings").exits(1);
    ran.complains(&["answers that it wrote itself"]);
    project.write("problems/p/solutions/accepted/other.sh", sums::REFERENCE);
    project.run("verify --deny-warnings").exits(0);
}

#[test]
fn invalid_inputs_must_be_rejected_by_the_validator_or_the_format() {
    let project = Project::of_scripts(&[
        ("problems/p/solution.sh", "cat"),
        ("problems/p/invalid/zero.in", "0\n"),
        ("problems/p/invalid/small/ten.in", "10\n"),
    ]);
    project
        .case("p/small/1", "1\n", "1\n")
        .case("p/large/1", "99\n", "99\n");
    let faults = |phrases: &[&str], count| {
        let ran = project.run("verify").exits(i32::from(count > 0));
        assert_eq!(
            ran.stderr.matches("meant to be invalid").count(),
            count,
            "{ran}"
        );
        ran.complains(phrases);
    };
    faults(&["zero.in", "ten.in", "no validator or format.txt"], 2);
    project.write("problems/p/format.txt", "n:1..99");
    faults(&["ten.in", "the format allows it"], 1);
    let validator = r#"read n; [ "$2" = large ] || [ $n -lt 10 ]"#;
    project.write("problems/p/validator.sh", validator);
    faults(&[], 0);
    project.write("problems/p/invalid/fifty.in", "50\n");
    faults(&["fifty.in", "accepts it with `--group large`"], 1);
    project.write("problems/p/invalid/smal/x.in", "0\n");
    let ran = project.run("verify").exits(2);
    ran.complains(&["not a suite", "did you mean `small`?"]);
}

#[test]
fn a_partial_solution_must_get_its_expected_score() {
    let project = Project::of_scripts(&[("problems/p/solution.sh", "cat")]);
    project.append(
        "grader.toml",
        b"\n[problems.p.suites]\nsmall.points = 40\nlarge.points = 60",
    );
    project
        .case("p/small/1", "1\n", "1\n")
        .case("p/large/1", "99\n", "99\n");
    for (name, score) in [("a", "40"), ("b", "30..50"), ("c", "60"), ("d", "41..99")] {
        let path = format!("problems/p/solutions/partially_accepted/{name}.sh");
        project.write(path, format!("# @EXPECTED_SCORE@: {score}\necho 1"));
    }
    project.run("verify").exits(1).prints(&[
        "c.sh: expected 60 points, got 40",
        "d.sh: expected 41 to 99 points, got 40",
        "3/5 solutions as labelled",
    ]);
}
