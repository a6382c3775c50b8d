//! Tests the `gladiators` binary the way a judge runs it.

#[path = "../../intio/tests/solution/mod.rs"]
mod solution;

use solution::Solution;

const GLADIATORS: Solution = Solution(env!("CARGO_BIN_EXE_gladiators"));
const E18: u64 = 10u64.pow(18);

#[test]
fn answers_the_samples() {
    GLADIATORS.assert_answers("6 3\n21 28 24 23 1 12\n", "1 1 3 6 3 10\n");
    GLADIATORS.assert_answers("3 1000\n8 2 10\n", "0 0 2\n");
}

#[test]
fn leaves_the_last_round_unsorted() {
    GLADIATORS.assert_answers("4 1\n0 5 5 7\n", "0 5 0 7\n");
}

#[test]
fn plays_a_long_fight_of_four() {
    let input = format!("4 {E18}\n1 1817119 1650961638640 {E18}\n");
    GLADIATORS.assert_answers(&input, "0 0 0 1\n");
}

#[test]
fn skips_a_billion_rounds_of_three() {
    let input = format!("3 1000000000\n1 1400000000 {E18}\n");
    GLADIATORS.assert_answers(&input, "1 400000000 100000000500000000\n");
}

#[test]
fn skips_the_rounds_of_two() {
    let input = format!("2 {}\n3 {E18}\n", E18 / 10);
    GLADIATORS.assert_answers(&input, "3 700000000000000000\n");
}

#[test]
fn refuses_malformed_input() {
    for (input, complaint) in [
        ("", "N from 2 to 100000, found the end of the input"),
        ("1 1 5", "N from 2 to 100000, found 1"),
        ("1000000000000 1 5 5", "N from 2 to 100000"),
        ("2 0 5 5", "K from 1 to 1000000000000000000, found 0"),
        ("2 1e18 5 5", "found 'e'"),
        ("2 1 5 1000000000000000001", "a vitality from 0 to"),
        ("2 1 5 99999999999999999999", "past 64 bits"),
        ("3 1 5 5", "found the end of the input"),
        ("2 1 5 5 5", "the end of the input after 2 vitalities"),
    ] {
        GLADIATORS.assert_refuses(input, complaint);
    }
}

#[test]
fn reports_a_closed_stdout() {
    GLADIATORS.assert_reports_closed_stdout("2 1 5 7");
}
