//! The comparison modes, and the message for each kind of difference.

use fastrand::Rng;
use serde_json::Value;

use crate::support::{Project, Ran, system};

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
        ("", "YES\n", "yes\n", "WA", "line 1, token 1: expected YES, got yes; only the letter case differs; ignore_case"),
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
        ("--compare unordered", "1 2\n3\n3\n", "3\r\n\n 1\t2 \n3", "AC", ""),
        ("--compare unordered", "1 2\n3\n", "3\n\n2 1\n", "WA", "line 3 is not in the answer: 2 1"),
        ("--compare unordered", "1\n2\n", "2\n2\n", "WA", "line 2 comes more often than in the answer: 2"),
        ("--compare unordered", "1\n2\n2\n", "2\n1\n", "WA", "line 2 of the answer is missing: 2"),
        ("--compare unordered --ignore-case", "SÍ\nNo\n", "NO\nsí\n", "AC", ""),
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
    for runner in system::RUNNERS {
        let ran = project.report(&format!("--output-limit 1KiB --runner {runner}"));
        assert_eq!(ran.verdicts(), ["p/s/fits AC", "p/s/over OLE"]);
    }
}

#[test]
fn unordered_holds_neither_all_the_lines_nor_one_long_one() {
    let numbers = |numbers: &mut dyn Iterator<Item = u32>| -> String {
        numbers.map(|number| format!("{number}\n")).collect()
    };
    let long = "x".repeat(30 << 20);
    let project = Project::echoing();
    project
        .case("p/s/long", format!("1\n{long}\n"), format!("{long}\n1\n"))
        .case(
            "p/s/many",
            numbers(&mut (2..=1_500_000).rev()),
            numbers(&mut (1..=1_500_000)),
        );
    // The grader cannot allocate more than 24 MiB, but its solutions can.
    let limited = r#"ulimit -Sd 24576; exec "$0" -j1 --compare unordered --time-limit 60 --json -"#;
    let ran = Ran::of(
        project
            .tool("bash")
            .args(["-c", limited])
            .arg(project.grader()),
    );
    assert_eq!(ran.verdicts(), ["p/s/long AC", "p/s/many WA"]);
    assert_eq!(ran.case(1)["message"], "line 1 of the answer is missing: 1");
}

/// An answer with many repeated lines, and an output with lines dropped, added or changed.
fn answer_and_output(rng: &mut Rng) -> [Vec<&'static str>; 2] {
    const LINES: [&str; 6] = ["YES", "NO", "YES", "1 2", "1 2 3", "5"];
    let line = |rng: &mut Rng| LINES[rng.usize(..LINES.len())];
    let answer: Vec<&str> = (0..rng.usize(1..9)).map(|_| line(rng)).collect();
    let mut output = answer.clone();
    for _ in 0..rng.usize(1..4) {
        let at = rng.usize(..=output.len());
        let replaced = at..output.len().min(at + rng.usize(..3));
        output.splice(replaced, (0..rng.usize(..3)).map(|_| line(rng)));
    }
    [answer, output]
}

/// The first row of a drawn diff that has this label, as its number and its text.
fn first_row(drawn: &str, label: &str) -> Option<(usize, String)> {
    let mut rows = drawn.lines().filter_map(|row| row.split_once(" │ "));
    let (head, text) = rows.find(|(head, _)| head.trim_start().starts_with(label))?;
    match head.trim_start()[label.len()..].trim() {
        "" if text == "(end of output)" => Some((0, String::new())),
        number => Some((number.parse().ok()?, text.to_owned())),
    }
}

/// The same of one side of the HTML page's diff, in its first row that has a mark.
fn first_marked_row(page: &str, side: usize) -> Option<(usize, String)> {
    let data = page.split(r#"type="application/json">"#).nth(1)?;
    let data: Value = serde_json::from_str(data.split("</script>").next()?).ok()?;
    let rows = data["details"][0]["diff"].as_array()?;
    let row = rows.iter().find(|row| row.to_string().contains("true"))?;
    let Some(number) = row[side][0].as_u64() else {
        return Some((0, String::new()));
    };
    let runs = row[side][1].as_array()?.iter();
    let text: Option<String> = runs.map(|run| run[0].as_str()).collect();
    Some((number as usize, text?))
}

#[test]
fn the_line_that_the_message_names_is_shown_as_expected_and_as_got() {
    let project = Project::echoing();
    let mut failures = 0;
    for seed in 0..120 {
        let mut rng = Rng::with_seed(seed);
        let sides = answer_and_output(&mut rng);
        let mode = ["tokens", "lines", "exact"][rng.usize(..3)];
        let [answer, output] = sides
            .each_ref()
            .map(|lines| String::from_iter(lines.iter().map(|line| format!("{line}\n"))));
        let ran = project.case("p/s/1", output, answer).run(&format!(
            "--compare {mode} --junit r.xml --markdown r.md --html r.html"
        ));
        let Some(message) = ran.stdout.split("\n  line ").nth(1) else {
            ran.exits(0);
            continue;
        };
        failures += 1;
        let named: usize = message.split(',').next().unwrap().parse().unwrap();
        for (side, label) in ["expected", "got"].into_iter().enumerate() {
            let shown = first_row(&ran.stdout, label);
            let context = format!("seed {seed}, {label}: {ran}");
            let (number, text) = shown.clone().expect(&context);
            // Where only the layout differs, it is drawn.
            let text = text.replace('·', " ").replace('¶', "");
            let own = &sides[side];
            if number == 0 {
                assert!(own.len() < named || mode != "lines", "{context}");
            } else {
                assert_eq!(text, own[number - 1], "{context}");
            }
            // The message counts the lines of the output, unless that has ended. Under `lines`,
            // both sides have the same numbers.
            let has_ended = message.contains("got end of output");
            if label == if has_ended { "expected" } else { "got" } || mode == "lines" && number > 0
            {
                assert_eq!(number, named, "{context}");
            }
            assert_eq!(first_row(&project.read("r.xml"), label), shown, "{context}");
            assert_eq!(first_row(&project.read("r.md"), label), shown, "{context}");
            let in_page = first_marked_row(&project.read("r.html"), side);
            assert_eq!(in_page, shown, "{context}");
        }
    }
    assert!(failures > 80, "{failures}");
}
