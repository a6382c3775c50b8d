//! Text from users and solutions stays text, in every format.

use serde_json::Value;

use crate::support::browser::Browser;
use crate::support::{Project, Ran, formats, system};

/// Each with how it is shown.
const HOSTILE: [(&[u8], &str); 11] = [
    (b"<script>alert(1)<!--", "<script>alert(1)<!--"),
    (b"]]>&amp;", "]]>&amp;"),
    (b"=SUM(A1)", "=SUM(A1)"),
    (b"x;@SUM(A1)", "x;@SUM(A1)"),
    (b"::error::boom", "::error::boom"),
    (b"a##[error]boom", "a##[error]boom"),
    (b"a|b`*c*`\"", "a|b`*c*`\""),
    (b"one\n::error::two\r", r"one\n::error::two\r"),
    (b"\x1b[2J\xc2\x9b", r"\x1b[2J\u{9b}"),
    (b"\xff\xfe", r"\xff\xfe"),
    (b"\xef\xbf\xbf", r"\u{ffff}"),
];

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs names that are not UTF-8")]
fn names_output_and_messages_stay_text() {
    let project = Project::new();
    project.script("draft", r#"tee /dev/stderr; echo '</script></pre>' >&2"#);

    for (text, _) in HOSTILE {
        let suite = project.path("testdata/p").join(system::file_name(text));
        project
            .write(
                suite.join(system::file_name(&[text, b".in"].concat())),
                text,
            )
            .write(
                suite.join(system::file_name(&[text, b".out"].concat())),
                "other",
            );
        std::fs::hard_link(project.path("draft"), project.path(system::file_name(text))).unwrap();
    }
    let run = |words: &str, solutions: usize| {
        let mut command = project.command(&format!("test --problem p -v {words} --"));
        command.args(
            HOSTILE
                .iter()
                .take(solutions)
                .map(|(text, _)| system::file_name(text)),
        );
        Ran::of(
            command
                .env("GITHUB_ACTIONS", "true")
                .env("GITHUB_STEP_SUMMARY", project.path("step.md")),
        )
        .exits(1)
    };
    let log = run(
        "--json r.json --junit j.xml --markdown m.md --html r.html --csv g.csv --feedback pages",
        HOSTILE.len(),
    );
    let log = [
        log.to_string(),
        run("--gradescope g.json", 1).to_string(),
        project.run("list -v").to_string(),
    ]
    .concat();

    let (annotations, log): (Vec<&str>, Vec<&str>) = log
        .lines()
        .partition(|line| line.starts_with("::error file="));
    assert_eq!(annotations.len(), 20);
    for annotation in annotations {
        let properties = annotation.split("::").nth(1).unwrap();
        assert!(
            properties.ends_with("%3A wrong answer") && properties.split(',').count() == 2,
            "{annotation}"
        );
        assert!(!annotation.contains(char::is_control));
    }
    let files = [
        "r.json", "j.xml", "m.md", "step.md", "r.html", "g.csv", "g.json",
    ]
    .map(|file| project.read(file));
    for line in files.iter().flat_map(|text| text.lines()).chain(log) {
        assert!(!line.contains(char::is_control), "{line:?}");
        assert!(
            !line.trim_start().starts_with("::") && !line.contains("##["),
            "{line}"
        );
    }
    let [json, xml, markdown, _, _, csv, gradescope] = &files;
    formats::assert_fits_schema(&serde_json::from_str(json).unwrap());
    assert_eq!(
        serde_json::from_str::<Value>(gradescope).unwrap()["tests"]
            .as_array()
            .unwrap()
            .len(),
        HOSTILE.len()
    );

    let tests = formats::junit(xml);
    assert_eq!(tests.len(), HOSTILE.len().pow(2));
    assert!(tests.contains(&"p/]]>&amp;/]]>&amp; by <script>alert(1)<!--: failure".to_owned()));

    let sheet = formats::sheet(csv);
    assert_eq!(sheet.len(), HOSTILE.len() + 1);
    for part in sheet.iter().flatten().flat_map(|cell| cell.split(';')) {
        assert!(!part.starts_with(['=', '+', '-', '@']), "{part}");
    }

    let ours = ["code", "pre", "details", "summary"];
    let mut tags = markdown
        .split('<')
        .skip(1)
        .map(|tag| tag.split('>').next().unwrap().trim_start_matches('/'));
    assert!(tags.all(|tag| ours.contains(&tag)), "{markdown}");
    assert_eq!(
        markdown.matches("<pre>").count(),
        markdown.matches("</pre>").count()
    );
    for row in markdown.lines().filter(|line| line.starts_with('|')) {
        assert!(
            row.matches('|').count() == 8 && !row.contains("*c*"),
            "{row}"
        );
    }

    assert_eq!(
        std::fs::read_dir(project.path("pages")).unwrap().count(),
        HOSTILE.len()
    );
    let Some(mut browser) = Browser::open(&project.path("r.html")) else {
        return;
    };
    assert_eq!(browser.texts("tbody th"), HOSTILE.map(|(_, shown)| shown));
    for column in 0..HOSTILE.len() {
        browser.click(&format!("tbody td:nth-child({}) button", column + 3));
        assert!(browser.texts("dialog[open] pre")[1].ends_with("</script></pre>"));
        browser.press(&["Escape"]);
    }
    browser.load(&project.path("pages/_script_alert_1___--.html"));
    crate::support::host::eventually("the page is shown", || {
        browser.texts("h1") == [HOSTILE[0].1]
    });
    assert_eq!(browser.eval("document.scripts.length"), 2);
    assert_eq!(browser.incidents(), [] as [&Value; 0]);
}
