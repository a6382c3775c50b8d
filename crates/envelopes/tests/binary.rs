//! Tests the `envelopes` binary the way a judge runs it.

#[path = "../../intio/tests/solution/mod.rs"]
mod solution;

use solution::Solution;

const ENVELOPES: Solution = Solution(env!("CARGO_BIN_EXE_envelopes"));

#[test]
fn answers_the_sample_however_it_ends() {
    for ending in ["0 0\n", "0\n", ""] {
        let input = format!("6 1\n3 8 5 12 15 9\n6 3\n3 8 5 12 15 9\n{ending}");
        ENVELOPES.assert_answers(&input, "3 8 5 12 15 9\n8 12 15 15\n");
    }
}

#[test]
fn reads_nothing_after_the_end_marker() {
    ENVELOPES.assert_answers("0 0\n1 1\n5\n", "");
}

#[test]
fn takes_amounts_of_64_bits() {
    let input = format!("4 2\n{} 1 4294967296 4294967295\n0 0\n", u64::MAX);
    ENVELOPES.assert_answers(&input, &format!("{} 4294967296 4294967296\n", u64::MAX));
}

#[test]
fn slides_the_widest_window_over_falling_amounts() {
    let amounts: Vec<_> = (1..=500_000)
        .rev()
        .map(|amount| amount.to_string())
        .collect();
    let input = format!("500000 200000\n{}\n0 0\n", amounts.join(" "));
    ENVELOPES.assert_answers(&input, &(amounts[..300_001].join(" ") + "\n"));
}

#[test]
fn refuses_malformed_input() {
    for (input, complaint) in [
        ("1000000000000 1 5", "n from 0 to 500000"),
        ("2 0 5 5", "k from 1 to 2, found 0"),
        ("2 3 5 5", "k from 1 to 2, found 3"),
        ("500000 200001 5", "k from 1 to 200000, found 200001"),
        (
            "2 1 5 0",
            "an amount from 1 to 18446744073709551615, found 0",
        ),
        ("2 1 5 18446744073709551616", "past 64 bits"),
        ("2 1 5 five", "found 'f'"),
        ("3 2 5 5", "found the end of the input"),
        ("3", "k from 1 to 3, found the end of the input"),
    ] {
        ENVELOPES.assert_refuses(input, complaint);
    }
}

#[test]
fn reports_a_closed_stdout() {
    ENVELOPES.assert_reports_closed_stdout("2 1 5 7 0 0");
}
