//! The comparer must agree with the literal rules, and any difference that it
//! finds must be explained and drawn as plain text.

#![no_main]

#[path = "../../src/judge/check/compare/mod.rs"]
mod compare;
#[path = "../../src/report/diff/mod.rs"]
mod diff;
#[path = "../../src/judge/check/excerpt.rs"]
mod excerpt;
#[path = "../../src/judge/check/explain.rs"]
mod explain;
#[path = "../../src/model/mod.rs"]
mod model;

use std::io::Cursor;

use model::{Comparison, Mode, Tolerance};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [settings, pieces, text @ ..] = data else {
        return;
    };
    // A shared start makes near misses common.
    let mut parts = text.splitn(3, |&byte| byte == b'|');
    let shared = parts.next().unwrap_or_default();
    let [answer, output] = [(); 2].map(|()| [shared, parts.next().unwrap_or_default()].concat());
    let rules = Comparison {
        mode: [Mode::Tokens, Mode::Lines, Mode::Exact][usize::from(settings >> 2) % 3],
        tolerance: Tolerance((settings & 1 != 0).then_some(1e-3)),
        ignore_case: settings & 2 != 0,
        kattis: None,
    };
    let pieces = [pieces & 15, pieces >> 4].map(|size| usize::from(size) + 1);
    compare::oracle::check(&answer, &output, &rules, pieces);

    if let Some(difference) = compare::compare(&answer[..], &output[..], &rules).unwrap() {
        let (mut answer, mut output) = (Cursor::new(answer), Cursor::new(output));
        let (message, excerpts) =
            explain::explain(&mut answer, &mut output, difference, &rules).unwrap();
        colored::control::set_override(false);
        let drawn = diff::render(&excerpts, &rules, 40);
        assert!(!message.contains(char::is_control));
        assert!(!drawn.contains(|c: char| c.is_control() && c != '\n'));
        assert!(drawn.contains("expected") || drawn.contains("got"));
    }
});
