//! Problems and cases are found from their files alone, and filters choose among them.

use std::path::Path;
use std::process::Command;

use crate::support::{Project, Ran, system};

#[test]
fn dropped_files_add_cases_and_suites_in_natural_order() {
    let project = Project::echoing();
    project.case("p/s/10", "1\n", "1\n");
    assert_eq!(project.report("").exits(0).verdicts(), ["p/s/10 AC"]);
    project
        .case("p/s/2", "1\n", "1\n")
        .case("p/s10/deep/a b", "1\n", "2\n")
        .case("p/s9/1", "", "")
        .case("p/loose", "", "");
    let verdicts = [
        "p/main/loose AC",
        "p/s/2 AC",
        "p/s/10 AC",
        "p/s9/1 AC",
        "p/s10/deep/a b WA",
    ];
    assert_eq!(project.report("").exits(1).verdicts(), verdicts);
}

#[test]
fn other_judges_layouts_pair_without_configuration() {
    let project = Project::echoing();
    let layouts = [
        ("01/A.INP", "01/A.OUT", "01/A"),
        ("02/A.INP", "02/A.OUT", "02/A"),
        ("atcoder/in/x.txt", "atcoder/out/x.txt", "atcoder/x"),
        ("coci/task.in.1a", "coci/task.out.1a", "coci/task.1a"),
        (
            "hacker/input/input00.txt",
            "hacker/output/output00.txt",
            "hacker/00",
        ),
        ("jutge/sample.inp", "jutge/sample.cor", "jutge/sample"),
        (
            "my tests/añ o.in",
            "my tests/añ o.expected",
            "my tests/añ o",
        ),
        ("polygon/01", "polygon/01.a", "polygon/01"),
        ("usaco/I.1", "usaco/O.1", "usaco/1"),
        ("windows/1.in.txt", "windows/1.Sol.TXT", "windows/1"),
    ];
    for (input, answer, id) in layouts {
        project
            .write(format!("testdata/p/{input}"), id)
            .write(format!("testdata/p/{answer}"), id);
    }
    let ran = project.report("--sandbox off").exits(0);
    assert_eq!(
        ran.verdicts(),
        layouts.map(|(_, _, id)| format!("p/{id} AC"))
    );
    assert_eq!(ran.stderr, "");
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs names that are not UTF-8")]
fn names_that_are_not_utf8_stay_distinct() {
    let project = Project::echoing();
    for (name, content) in [(b"\xe9", "1"), (b"\xf1", "2")] {
        for extension in ["in", "out"] {
            project.write(
                Path::new("testdata/p/s")
                    .join(system::file_name(name))
                    .with_extension(extension),
                content,
            );
        }
    }
    assert_eq!(
        project.report("").exits(0).verdicts(),
        [r"p/s/\xe9 AC", r"p/s/\xf1 AC"]
    );
    assert_eq!(project.report(r"run p/s/\xf1").verdicts(), [r"p/s/\xf1 AC"]);
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn symlinks_are_followed() {
    let project = Project::echoing();
    project
        .write("../shared/1.in", "1\n")
        .write("../shared/1.out", "1\n")
        .write("testdata/p/own/2.out", "1\n");
    system::symlink(
        project.outside.join("shared"),
        project.path("testdata/p/linked"),
    )
    .unwrap();
    system::symlink("../linked/1.in", project.path("testdata/p/own/2.in")).unwrap();
    assert_eq!(
        project.report("").exits(0).verdicts(),
        ["p/linked/1 AC", "p/own/2 AC"]
    );
    assert_eq!(
        project.report("run testdata/p/own/2.in").verdicts(),
        ["p/own/2 AC"]
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs Unix's special files")]
fn what_cannot_be_read_as_data_is_a_named_error() {
    let pointer = "version https://git-lfs.github.com/spec/v1\noid sha256:0\nsize 9\n";
    let too_deep = format!("mkdir -p {}", "d/".repeat(40));
    for (make, complaints) in [
        ("ln -s .. loop", ["symlink loop", "s/loop"]),
        ("ln -s 2.in 2.in", ["broken symlink", "s/2.in"]),
        ("ln -s gone 2.in", ["broken symlink", "s/2.in"]),
        ("mkfifo 2.in; touch 2.out", ["FIFO", "s/2.in"]),
        ("ln -s /dev/zero 2.out; touch 2.in", ["device", "s/2.out"]),
        (
            &format!("printf '{pointer}' | tee 2.in > 2.out"),
            ["Git LFS pointer", "git lfs pull"],
        ),
        (
            "touch a.in; cp /bin/cat a.out",
            ["no answer file", "never an answer"],
        ),
        (&too_deep, ["more than 32 deep", "s/d/d/"]),
    ] {
        let project = Project::echoing();
        project.case("p/s/1", "", "");
        let made = Command::new("sh")
            .args(["-ec", make])
            .current_dir(project.path("testdata/p/s"))
            .status();
        assert!(made.unwrap().success());
        project.run("").exits(2).complains(&complaints);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn litter_is_ignored_and_other_strays_get_a_warning() {
    let project = Project::echoing();
    project
        .case("p/s/1", "1\n", "1\n")
        .write("testdata/p/s/1.ans", "1\r\n");
    for litter in [
        "README.md",
        ".DS_Store",
        "._1.in",
        "1.in~",
        "#1.in#",
        "1.in.bak",
        "Thumbs.db",
        "__MACOSX/2.in",
        ".git/3.in",
    ] {
        project.write(format!("testdata/p/s/{litter}"), "");
    }
    system::symlink("nowhere", project.path("testdata/p/s/.#1.in")).unwrap();
    assert_eq!(project.run("--sandbox off").exits(0).stderr, "");

    project
        .write("testdata/p/s/notes.txt", "")
        .install(Path::new("/bin/cat"), "testdata/p/s/a.out");
    std::fs::create_dir(project.path("testdata/p/empty")).unwrap();
    project
        .run("")
        .exits(0)
        .prints(&["3 warnings"])
        .complains(&["warning", "s/notes.txt", "s/a.out", "p/empty"]);
}

#[test]
fn a_filter_is_whole_components_or_a_path() {
    let project = Project::echoing();
    project.echo_solution("pp");
    for id in [
        "p/s/1",
        "p/s/10",
        "p/s/deep/1",
        "p/st/1",
        "p/loose",
        "pp/s/1",
    ] {
        project.case(id, "", "");
    }
    let selected = |filters: &str| {
        project
            .report(&format!("run {filters}"))
            .exits(0)
            .verdicts()
            .join(" ")
            .replace(" AC", "")
    };
    assert_eq!(selected("p/s"), "p/s/1 p/s/10 p/s/deep/1");
    assert_eq!(selected("pp/ p/s/1 p/s/1"), "p/s/1 pp/s/1");
    assert_eq!(selected("p/main"), "p/main/loose");
    assert_eq!(
        selected("testdata/p/loose.out ./testdata/p/st/"),
        "p/main/loose p/st/1"
    );
    assert_eq!(
        selected(project.path("testdata/pp").to_str().unwrap()),
        "pp/s/1"
    );
    assert_eq!(selected("testdata"), selected(""));

    project
        .run("run p p/s/2")
        .exits(2)
        .complains(&["`p/s/2` matches no case"]);
    project
        .run("run st")
        .exits(2)
        .complains(&["did you mean `p/st`"]);
    Ran::of(project.command("run").arg("")).exits(2);
}

#[test]
fn a_filter_hears_of_the_faults_within_it_only() {
    let project = Project::echoing();
    project
        .case("p/sound/1", "", "")
        .case("p/broken/1", "", "")
        .write("testdata/p/broken/2.in", "");
    project.run("run p/sound").exits(0);
    for filter in ["p/broken", "p/broken/2", "testdata/p/broken/2.in"] {
        project
            .run(&format!("run {filter}"))
            .exits(2)
            .complains(&["no answer file"]);
    }
}

#[test]
fn cases_are_not_mistaken_for_litter() {
    let project = Project::echoing();
    project
        .echo_solution("q.tmp")
        .case("q.tmp/s/1", "", "")
        .case("p/v1.orig/readme", "", "");
    project
        .write("testdata/p/in/readme_long.txt", "")
        .write("testdata/p/out/readme_long.txt", "");
    assert_eq!(
        project.report("").exits(0).verdicts(),
        [
            "p/main/readme_long AC",
            "p/v1.orig/readme AC",
            "q.tmp/s/1 AC"
        ]
    );
}
