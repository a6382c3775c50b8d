//! The comparison modes, and the words for each kind of difference.

use crate::support::Project;

#[test]
fn each_difference_gets_its_verdict_and_its_words() {
    let (long, changed) = ("a".repeat(9000), "a".repeat(5000) + "b" + &"a".repeat(3999));
    #[rustfmt::skip]
    let table = [
        // Flags, the answer, the output, the verdict, and the start of the message.
        ("", "1 2\n3\n", " 1\n\n2\t3", "AC", ""),
        ("", "", "\n", "AC", ""),
        ("", "1 2\n", "1 02\n", "WA", "line 1, token 2: expected 2, got 02"),
        ("", "1 2\n", "12\n", "WA", "line 1, token 1: expected 1, got 12"),
        ("", "1 2\n3\n", "1 2\n", "WA", "line 2, token 1: expected 3, got end of output"),
        ("", "", "0\n", "WA", "line 1, token 1: expected end of output, got 0"),
        ("", "1\n", "\u{feff}1\n", "WA", r"line 1, token 1: expected 1, got \u{feff}1"),
        ("", &long, &changed, "WA", "line 1, token 1, byte 5001: expected …aaaaaaaaa"),
        ("", "YES\n", "yes\n", "WA", "line 1, token 1: expected YES, got yes; only the letter case differs, which ignore_case"),
        ("--ignore-case", "YES SÍ\n", "yes sí\n", "AC", ""),
        ("--compare lines", "1 2\n3\n", "1  2 \r\n3\n\n\n", "AC", ""),
        ("--compare lines", "1 2\n3\n", "1\n2 3\n", "WA", "line 1, token 2: expected 2, got end of line; only the layout"),
        ("--compare lines", "1\n2\n", "1\n\n2\n", "WA", "line 2, token 1: expected 2, got end of line"),
        ("--compare exact", "1 2\n", "1 2\r\n", "AC", ""),
        ("--compare exact", "1 2", "1 2", "AC", ""),
        ("--compare exact", "1 2\n", "1 2", "PE", "line 1, byte 4: expected end of line, got end of output"),
        ("--compare exact", "1 2\n", "1\t2\n", "PE", "line 1, byte 2: expected a space, got a tab"),
        ("--compare exact", "1 2\n", "1  3\n", "WA", "line 1, token 2: expected 2, got 3"),
        ("--tolerance 1e-6", "0.333333 x 2e9\n", "0.3333333 x 2000000100\n", "AC", ""),
        ("--tolerance 1e-6", "0.333333\n", "0.33334\n", "WA", "line 1, token 1: expected 0.333333, got 0.33334"),
        ("--tolerance 1e-6", "1.5\n", "nan\n", "WA", "line 1, token 1: expected 1.5, got nan"),
        ("--tolerance 1e-6", "nan\n", "nan\n", "AC", ""),
    ];
    let project = Project::echoing();
    for (flags, answer, output, verdict, message) in table {
        let case = project
            .case("p/s/1", output, answer)
            .report(&format!("--raw {flags}"))
            .case(0);
        let said = case["message"].as_str().unwrap_or("");
        assert!(
            case["verdict"] == verdict && said.starts_with(message),
            "{flags} {answer:?} {output:?}: {case}"
        );
    }
}

#[test]
fn the_output_limit_is_exact() {
    let project = Project::echoing();
    let (fits, over) = ("x".repeat(1023) + "\n", "x".repeat(1024) + "\n");
    project
        .case("p/s/fits", &fits, &fits)
        .case("p/s/over", &over, &over);
    for runner in ["native", "portable"] {
        let ran = project.report(&format!("--output-limit 1KiB --runner {runner}"));
        assert_eq!(ran.verdicts(), ["p/s/fits AC", "p/s/over OLE"]);
    }
}
