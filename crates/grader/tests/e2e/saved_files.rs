//! Files as editors and shells save them give the clean file's result.

use crate::support::Project;

fn ways_to_save(clean: &str) -> Vec<Vec<u8>> {
    let windows = clean.replace('\n', "\r\n");
    let marked = format!("\u{feff}{windows}");
    vec![
        clean.into(),
        clean.trim_end().into(),
        format!("\u{feff}{clean}").into(),
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        windows.into(),
    ]
}

#[test]
fn inputs_and_answers_are_cleaned() {
    // It opens its input by name, and shows each byte, so that none can hide.
    let project = Project::new();
    project.script(
        "problems/p/solution",
        "od -An -tx1 /dev/stdin | tr -d ' '; echo ñ",
    );
    for (i, input) in ways_to_save("1\né\n").iter().enumerate() {
        for (a, answer) in ways_to_save("310ac3a90a\nñ\n").iter().enumerate() {
            project.case(&format!("p/s/{i}-{a}"), input, answer);
        }
    }
    project
        .run("--compare exact")
        .exits(0)
        .prints(&["36/36 cases accepted"]);
    assert!(project.is_tidy());
}

#[test]
fn a_fault_at_the_far_end_of_a_large_input_is_cleaned_too() {
    let project = Project::new();
    let lines = "1234567\n".repeat(100_000);
    project
        .script("problems/p/solution", "wc -c")
        .case("p/s/1", lines, "800002\n");
    project.append("testdata/p/s/1.in", b"8\r\n");
    project.run("").exits(0);
}

#[test]
fn raw_passes_the_bytes_untouched() {
    let project = Project::new();
    project
        .script("problems/p/solution", "wc -c")
        .case("p/s/1", b"\xef\xbb\xbf1\r\n2", "7\n");
    project.run("").exits(1).prints(&["expected 7, got 4"]);
    project.run("--raw").exits(0);
    project.config("problems.p.raw = true").run("").exits(0);
}

#[test]
fn the_configuration_is_cleaned() {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    for config in ways_to_save("[problems.p]\ntitle = \"Turrón\"\ntime_limit = 7\n") {
        project
            .write("grader.toml", config)
            .run("list")
            .exits(0)
            .prints(&["Turrón", "7 s"]);
    }
}
