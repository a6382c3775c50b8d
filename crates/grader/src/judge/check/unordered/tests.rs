//! Tests the comparison of unordered lines against simply counting the lines.

use std::io::Cursor;

use fastrand::Rng;

use super::normalise::Normaliser;
use crate::model::is_space;

fn compare(answer: &str, output: &str, ignore_case: bool) -> Option<String> {
    super::compare(
        &mut Cursor::new(answer),
        &mut Cursor::new(output),
        ignore_case,
    )
    .unwrap()
}

/// Every line, blank ones too, as its tokens with one space between them.
fn normal_lines(text: &str, ignore_case: bool) -> Vec<String> {
    let normal = |line: &str| {
        let tokens = line.split(|char: char| char.is_ascii() && is_space(char as u8));
        let tokens: Vec<&str> = tokens.filter(|token| !token.is_empty()).collect();
        let line = tokens.join(" ");
        if ignore_case {
            line.to_lowercase()
        } else {
            line
        }
    };
    text.split('\n').map(normal).collect()
}

fn random_text(rng: &mut Rng, parts: usize) -> String {
    const PARTS: [&str; 14] = [
        "1",
        "a",
        "A",
        "É",
        "é",
        "\0",
        "1234567",
        " ",
        " ",
        "\n",
        "\n",
        "\n",
        "\r\n",
        "\t\x0b\x0c",
    ];
    (0..rng.usize(..parts))
        .map(|_| PARTS[rng.usize(..PARTS.len())])
        .collect()
}

#[test]
fn the_normal_form_is_the_same_in_any_pieces() {
    for seed in 0..3000 {
        let mut rng = Rng::with_seed(seed);
        let (text, ignore_case) = (random_text(&mut rng, 30) + "\n", rng.bool());
        let (mut normaliser, mut normal) = (Normaliser::new(ignore_case), Vec::new());
        for piece in text.as_bytes().chunks(rng.usize(1..20)) {
            normaliser.push(piece, &mut normal);
        }
        let expected = normal_lines(&text, ignore_case).join("\n");
        assert_eq!(String::from_utf8(normal).unwrap(), expected, "seed {seed}");
    }
}

/// The start of the message, by the literal rule.
fn first_fault(answer: &[String], output: &[String]) -> Option<String> {
    let count = |lines: &[String], line: &String| lines.iter().filter(|own| *own == line).count();
    for (at, line) in output.iter().enumerate() {
        if !line.is_empty() && count(&output[..=at], line) > count(answer, line) {
            let fault = match count(answer, line) {
                0 => "is not in the answer",
                _ => "comes more often",
            };
            return Some(format!("line {} {fault}", at + 1));
        }
    }
    let is_missing = |line: &String| !line.is_empty() && count(answer, line) > count(output, line);
    let at = answer.iter().position(is_missing)?;
    Some(format!("line {} of the answer is missing", at + 1))
}

#[test]
fn it_agrees_with_counting_the_lines() {
    let mut seen = [0; 2];
    for seed in 0..2000 {
        let mut rng = Rng::with_seed(seed);
        let (answer, ignore_case) = (random_text(&mut rng, 30), rng.bool());
        let mut lines: Vec<String> = answer.split('\n').map(str::to_owned).collect();
        rng.shuffle(&mut lines);
        match rng.usize(..5) {
            0 => lines.truncate(lines.len() - 1),
            1 => lines.push(lines[0].clone()),
            2 => lines[0].insert_str(0, &random_text(&mut rng, 3)),
            3 => lines[0] = lines[0].to_uppercase(),
            _ => {}
        }
        let output = lines.join(["\n", " \n", "\r\n\n"][rng.usize(..3)]);
        let expected = first_fault(
            &normal_lines(&answer, ignore_case),
            &normal_lines(&output, ignore_case),
        );
        let got = compare(&answer, &output, ignore_case);
        let agrees = match (&expected, &got) {
            (Some(expected), Some(got)) => got.starts_with(expected),
            _ => expected == got,
        };
        assert!(agrees, "seed {seed}: {expected:?}, but {got:?}");
        seen[usize::from(got.is_none())] += 1;
    }
    assert!(seen.iter().all(|&count| count > 400), "{seen:?}");
}

#[test]
fn lines_that_share_their_words_are_told_apart() {
    for (answer, output) in [
        ("aaaaaaabbbbbbb\n", "bbbbbbbaaaaaaa\n"),
        ("aaaaaaa1\nbbbbbbb2\n", "aaaaaaa2\nbbbbbbb1\n"),
        ("1\n", "\0\0\0\0\0\0\x001\n"),
        ("1\n", "1\0\n"),
        ("1\n4\n", "2\n3\n"),
        ("1\n1\n", "2\n2\n"),
    ] {
        assert!(compare(answer, output, false).is_some(), "{output:?}");
    }
}

#[test]
fn only_the_ascii_letters_of_a_long_token_have_a_case() {
    let token = |char: &str, count| format!("{}{char}", "A".repeat(count));
    let lower = |char, count| token(char, count).to_ascii_lowercase();
    assert_eq!(compare(&token("É", 4093), &lower("é", 4093), true), None);
    assert!(compare(&token("É", 4094), &lower("é", 4094), true).is_some());
    assert_eq!(
        compare(&token("É", 200_000), &lower("É", 200_000), true),
        None
    );
}

#[test]
fn a_large_output_always_gets_the_same_true_message() {
    let numbers = |from: u32, to: u32| String::from_iter((from..to).map(|n| format!("{n}\n")));
    let answer = numbers(1, 200_001);
    assert_eq!(
        compare(&answer, &numbers(1, 200_000), false).unwrap(),
        "line 200000 of the answer is missing: 200000"
    );
    // So many lines differ that only some buckets are searched.
    let output = numbers(100_001, 300_001);
    let message = compare(&answer, &output, false).unwrap();
    let number: u32 = message.split(' ').nth(1).unwrap().parse().unwrap();
    let line = number + 100_000;
    assert!(line > 200_000, "{message}");
    assert_eq!(
        message,
        format!("line {number} is not in the answer: {line}")
    );
    assert_eq!(compare(&answer, &output, false).unwrap(), message);
}
