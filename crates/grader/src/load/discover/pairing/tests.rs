use std::collections::BTreeSet;

use super::oracle::{check, described};

/// An input, its answer and the case's name, with `#` for a number.
const LAYOUTS: &[[&str; 3]] = &[
    ["#.in", "#.out", "#"],
    ["a b#.inp", "a b#.cor", "a b#"],
    ["ñ#.in", "ñ#.ans", "ñ#"],
    ["#.in", "#.sol", "#"],
    ["v1.#.in", "v1.#.expected", "v1.#"],
    ["#.in.txt", "#.out.txt", "#"],
    ["task.in.#a", "task.out.#a", "task.#a"],
    ["I.#", "O.#", "#"],
    ["0#", "0#.a", "0#"],
    ["input/input0#.txt", "output/output0#.txt", "0#"],
    ["in/x#.txt", "out/x#.txt", "x#"],
    ["in/#.in", "out/#.out", "#"],
    ["input_#.txt", "output_#.txt", "#"],
    ["input_big#.txt", "output_big#.txt", "big#"],
    ["input/input_x#.txt", "output/output_x#.txt", "x#"],
    ["#_in.txt", "#_out.txt", "#"],
    ["A_input#.txt", "A_output#.txt", "A_#"],
    ["A.in#", "A.out#", "A.#"],
    ["#in.txt", "#out.txt", "#"],
    [
        "sample_input_#.txt",
        "sample_expected_output_#.txt",
        "sample_#",
    ],
    ["input#.txt", "expected_output#.txt", "#"],
    ["inputs/#.txt", "expected_outputs/#.txt", "#"],
];

#[test]
fn any_mix_of_known_layouts_pairs_each_input_with_its_own_answer() {
    for seed in 0..500 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let (mut paths, mut expected) = (Vec::new(), BTreeSet::new());
        for number in 0..rng.usize(1..12) {
            let (folder, suite) = [("", "main"), ("s/", "s"), ("s/t u/", "s/t u")][rng.usize(..3)];
            let [input, mut answer, name] = LAYOUTS[rng.usize(..LAYOUTS.len())]
                .map(|form| form.replace('#', &number.to_string()));
            if rng.bool() {
                answer = answer.to_uppercase();
            }
            expected.insert(format!(
                "{suite}/{name}: {folder}{input} -> {folder}{answer}"
            ));
            paths.extend([format!("{folder}{input}"), format!("{folder}{answer}")]);
        }
        rng.shuffle(&mut paths);
        let paths: Vec<&str> = paths.iter().map(String::as_str).collect();
        assert_eq!(described(&check(&paths), &paths), expected, "seed {seed}");
    }
}

#[test]
fn no_file_is_lost_or_used_twice_whatever_the_names() {
    let folders = ["", "", "in/", "out/", "main/", "a/Input/", "a/"];
    let words = ["1", "a", "A", "in", "out", "txt", "input1", "I", "O", "é"];
    for seed in 0..3000 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let mut paths = BTreeSet::new();
        for _ in 0..rng.usize(..12) {
            let name: Vec<&str> = (0..rng.usize(1..4))
                .map(|_| words[rng.usize(..words.len())])
                .collect();
            paths.insert(format!(
                "{}{}",
                folders[rng.usize(..folders.len())],
                name.join(".")
            ));
        }
        check(&paths.iter().map(String::as_str).collect::<Vec<_>>());
    }
}

#[test]
fn doubtful_names_are_kept_apart() {
    let groups = |paths: &[&str]| Vec::from_iter(described(&check(paths), paths));
    assert_eq!(
        groups(&["a.in", "A.in", "a.out", "A.out"]),
        ["main/A: A.in -> A.out", "main/a: a.in -> a.out"]
    );
    assert_eq!(
        groups(&["output/1.in", "output/1.out"]),
        ["output/1: output/1.in -> output/1.out"]
    );
    assert_eq!(
        groups(&["in/1.txt", "in/a.out", "out/1.txt"]),
        ["main/1: in/1.txt -> out/1.txt", "main/a:  -> in/a.out"]
    );
    assert_eq!(
        groups(&[
            "sampleInput2",
            "sampleOutput2",
            "read_input2.py",
            "read_output2.py"
        ]),
        ["main/sample2: sampleInput2 -> sampleOutput2"]
    );
    assert_eq!(
        groups(&["1.in", "main/1.out"]),
        ["main/1:  -> main/1.out", "main/1: 1.in -> "]
    );
    assert_eq!(
        groups(&["1.in", "main/1.in"]),
        ["main/1: 1.in main/1.in -> "]
    );
    assert_eq!(
        groups(&["02", "notes.txt", "input_format.txt", "1.in.gz"]),
        ["main/02: 02 -> "]
    );
}
