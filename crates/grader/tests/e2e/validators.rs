//! The validators of this repository's problems enforce the limits and layout of the original
//! statements.

use std::fs::File;

use crate::support::{Project, Ran, host};

/// Each row is a suite, an input, and the complaint, which is empty for a valid input.
fn assert_rules(problem: &str, rows: &[(&str, &str, &str)]) {
    let folder = Project::none();
    let mut rustc = folder.tool(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    let source = host::repository(&format!("problems/{problem}/validator.rs"));
    Ran::of(rustc.arg("--edition=2024").arg(source)).exits(0);
    for (suite, input, complaint) in rows {
        folder.write("input", input);
        let mut validator = folder.tool(folder.path("validator"));
        validator
            .args(["--group", suite])
            .stdin(File::open(folder.path("input")).unwrap());
        let ran = Ran::of(&mut validator);
        assert_eq!(
            ran.code,
            Some((!complaint.is_empty()).into()),
            "{input:?}\n{ran}"
        );
        ran.complains(&[complaint]);
    }
}

/// A case of two lines that suits every problem, in layouts that no original statement allows.
const ODD_LAYOUTS: [(&str, &str, &str); 4] = [
    ("main", "2 2 5 7", "line 1: expected '\\n'"),
    ("main", "2 2\r\n5 7\r\n", "line 1: expected '\\n'"),
    ("main", "2 2\n5\n7\n", "line 2: expected ' '"),
    ("main", "2 2\n5 7", "line 2: expected '\\n'"),
];

#[test]
fn turron_and_gladiators_need_two_lines_for_a_case() {
    for problem in ["turron", "gladiators"] {
        assert_rules(
            problem,
            &[&ODD_LAYOUTS[..], &[("main", "2 2\n5 7\n", "")]].concat(),
        );
    }
}

#[test]
fn envelopes_needs_its_end_marker_and_keeps_large_amounts_to_one_suite() {
    let own = [
        ("edge", "1 1\n2147483647\n0 0\n", ""),
        ("edge", "1 1\n2147483648\n0 0\n", "not from 1 to 2147483647"),
        ("64-bit-amounts", "1 1\n18446744073709551615\n0 0\n", ""),
        ("edge", "1 1\n5\n", "expected the end marker"),
        ("edge", "1 1\n5\n0\n", "line 3: expected ' '"),
        (
            "edge",
            "1 1\n5\n0 0\n1 1\n",
            "expected the end of the input",
        ),
    ];
    assert_rules("envelopes", &[&ODD_LAYOUTS[..], &own].concat());
}
