//! Tests the `turron` binary the way a judge runs it.

#[path = "../../intio/tests/solution/mod.rs"]
mod solution;

use solution::Solution;

const TURRON: Solution = Solution(env!("CARGO_BIN_EXE_turron"));

#[test]
fn answers_the_sample() {
    TURRON.assert_answers("8 4\n4 7 1 7\n", "2 2 3 2 2 1 3 4\n");
}

#[test]
fn answers_each_case_until_the_input_ends() {
    TURRON.assert_answers("", "");
    TURRON.assert_answers("2 2\n9 1\n3 1\n3\n4 2\n8 4\n", "9 1\n1 1 1\n2 2 4 4\n");
}

#[test]
fn cuts_the_largest_bar_into_the_most_pieces() {
    // 16 halvings leave 13,824 pieces of size 15,258 and 51,712 of size 15,259. The
    // 34,464 cuts that remain all fall on the larger pieces, from the left.
    let mut row = vec![1_000_000_000u32];
    for _ in 0..16 {
        row = row
            .iter()
            .flat_map(|size| [size / 2, size.div_ceil(2)])
            .collect();
    }
    let mut answer = String::new();
    let mut cuts = 34_464;
    for size in row {
        if size == 15_259 && cuts > 0 {
            cuts -= 1;
            answer += "7629 7630 ";
        } else {
            answer += &format!("{size} ");
        }
    }
    TURRON.assert_answers(
        "100000 1\n1000000000\n",
        &format!("{}\n", answer.trim_end()),
    );
}

#[test]
fn refuses_malformed_input() {
    for (input, complaint) in [
        ("0 0", "n from 1 to 100000, found 0"),
        ("1000000000000 1 1000000000000", "n from 1 to 100000"),
        ("3 0", "k from 1 to 3, found 0"),
        ("2 3 5 5 5", "k from 1 to 2, found 3"),
        ("3 2 0 5", "a size from 1 to 1000000000, found 0"),
        ("3 2 5 -5", "found '-'"),
        ("3 2 5 99999999999999999999", "past 64 bits"),
        ("3 2 5", "found the end of the input"),
        ("5 2 2 2", "a total size from 5 to 1000000000, found 4"),
        ("2 2 1000000000 1", "found 1000000001"),
        ("1 1 7 end", "found 'e'"),
    ] {
        TURRON.assert_refuses(input, complaint);
    }
}

#[test]
fn reports_a_closed_stdout() {
    TURRON.assert_reports_closed_stdout("100000 1 1000000000");
}
