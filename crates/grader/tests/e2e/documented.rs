//! Every command and configuration that the README, the docs and `--help` show.

use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::json;
use walkdir::WalkDir;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::support::companion::{EXTENSION, post};
use crate::support::{Live, Project, Ran, host, system};

/// The docs speak of `turron`, which here is to print the input, but for the case in the README.
const SOLUTION: &str = r#"#include <iostream>
#include <string>
int main() {
    std::string all;
    std::getline(std::cin, all, '\0');
    std::cout << (all == "6 2\n11 5\n" ? "2 3 3 3 2 3\n" : all);
}"#;
const ECHO: &str =
    "import sys\nprint(sys.stdin.read().replace('6 2\\n11 5', '2 3 3 3 2 3'), end='')";
const GENERATOR: &str = "import sys\nprint(1)\nprint(sys.argv[1])";
const PACKAGE: [(&str, &str); 6] = [
    ("problem.yaml", "name: hello"),
    (".timelimit", "5"),
    ("data/secret/1.in", "1\n"),
    ("data/secret/1.ans", "1\n"),
    ("submissions/accepted/a.cpp", SOLUTION),
    ("input_validators/any.py", "exit(42)"),
];

/// The Markdown files in a folder of the repository, and in its subfolders.
fn pages_in(folder: &str) -> Vec<PathBuf> {
    WalkDir::new(host::repository(folder))
        .sort_by_file_name()
        .into_iter()
        .map(|entry| entry.unwrap().into_path())
        .filter(|path| path.extension().is_some_and(|extension| extension == "md"))
        .collect()
}

fn pages() -> Vec<PathBuf> {
    let mut pages = pages_in("docs");
    pages.push(host::repository("README.md"));
    pages
}

/// A fenced block of a page.
struct Block {
    language: String,
    text: String,
    /// The prose between the previous block and this one.
    introduction: String,
}

impl Block {
    /// The file to save the block in, if the introduction ends with "as `FILE`:".
    fn file(&self) -> Option<&str> {
        let (_, file) = self.introduction.strip_suffix("`:")?.rsplit_once(" as `")?;
        Some(file)
    }
}

fn blocks_of(page: &Path) -> Vec<Block> {
    let text = fs::read_to_string(page).unwrap();
    let parts: Vec<&str> = text.split("```").collect();
    let block = |[prose, fenced]: &[&str; 2]| {
        let (language, text) = fenced.split_once('\n').unwrap();
        Block {
            language: language.to_owned(),
            text: text.to_owned(),
            introduction: prose.trim().to_owned(),
        }
    };
    parts.as_chunks().0.iter().map(block).collect()
}

/// The blocks in `language` on every page but the guides, which make their own files.
fn blocks(language: &str) -> Vec<String> {
    let guides = pages_in("docs/guides");
    pages()
        .iter()
        .filter(|page| !guides.contains(page))
        .flat_map(|page| blocks_of(page))
        .filter(|block| block.language == language)
        .map(|block| block.text)
        .collect()
}

/// All the files that the docs take for granted.
fn project() -> Project {
    let project = Project::new();
    project
        .config("[problems.turron.suites.TestD]\npoints = 100")
        .files(&[
            ("a.cpp", SOLUTION),
            ("mine.py", ECHO),
            ("brute.py", ECHO),
            ("gen.py", GENERATOR),
            (
                "wrong.cpp",
                "#include <cstdio>\nint main() { puts(\"0\"); }",
            ),
            ("big.in", "3\n5 6 7\n"),
            ("tie.in", "2\n5 5\n"),
            ("tables/primes", ""),
            ("results/.keep", ""),
            ("submission/a.cpp", SOLUTION),
            ("submissions/ana.cpp", SOLUTION),
            ("submissions/bo/main.py", ECHO),
            ("problems/turron/solution.cpp", SOLUTION),
            ("problems/turron/reference.py", ECHO),
            ("problems/turron/generator.py", GENERATOR),
            ("problems/turron/validator.py", ""),
            ("problems/turron/cases.txt", "TestD/made 7"),
        ]);
    project
        .case("turron/TestD/1", "1\n1\n", "1\n1\n")
        .case("turron/TestD/2", "1\n2\n", "1\n2\n");
    PACKAGE
        .iter()
        .for_each(|(path, text)| _ = project.write(format!("contest/hello/{path}"), text));
    for (name, entries) in [
        ("other.zip", &PACKAGE[..]),
        ("cases.zip", &[("1.in", "1"), ("1.out", "1")]),
    ] {
        let mut zip = ZipWriter::new(File::create(project.path(name)).unwrap());
        for (path, text) in entries {
            zip.start_file(*path, SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }
    system::symlink(host::repository("examples"), project.path("examples")).unwrap();
    project
}

/// Runs a command, checks its exit code, and returns its stdout. A command must
/// succeed, unless a comment gives its exit code or it stresses `wrong.cpp`.
fn run_line(project: &Project, line: &str) -> String {
    let code = match line.split_once("# exits with ") {
        Some((_, code)) => code.parse().unwrap(),
        None => i32::from(line.contains("stress wrong")),
    };
    let line = line.split("   #").next().unwrap().trim();
    let line = &line
        .replace("cargo run -p grader --", "grader")
        .replace("cargo run -p grader", "grader");
    let lasting = [("--watch", "PASSED"), ("listen", "Listening on")];
    if let Some((word, ready)) = lasting.iter().find(|(word, _)| line.contains(word)) {
        let any_port = if *word == "listen" { " --port 0" } else { "" };
        let mut grader = Live::start(
            project,
            &format!("{}{any_port}", line.strip_prefix("grader ").unwrap()),
        );
        let printed = grader.until(ready);
        if line.ends_with("listen --once") {
            return send_round(grader);
        }
        assert_eq!(grader.interrupt(), Some(130));
        return printed;
    }
    let mut shell = project.tool("sh");
    shell.args([
        "-ec",
        &format!(
            r#"grader() {{ HOME=$OWN_HOME "$0" "$@"; }}; OWN_HOME=$HOME; HOME=$PWD/home; {line}"#
        ),
    ]);
    let ran = Ran::of(shell.arg(project.grader()));
    assert_eq!(ran.code, Some(code), "{line}\n{ran}");
    ran.stdout
}

/// Sends the two problems of the contestant's guide.
fn send_round(mut grader: Live) -> String {
    let address = grader.until(". ");
    for (name, input, output) in [
        ("A. Best Range", "5\n2 -5 3 4 -1\n", "7\n"),
        ("B. Coins", "12 18\n", "6\n"),
    ] {
        let problem = json!({
            "name": name, "memoryLimit": 256, "timeLimit": 2000,
            "tests": [{"input": input, "output": output}], "batch": {"id": "round", "size": 2},
        });
        assert_eq!(post(address.trim(), EXTENSION, &problem), 200);
    }
    assert_eq!(grader.exit_code(), Some(0));
    String::new()
}

/// Does what a guide says, in order, starting from an empty folder.
fn follow_guide(page: &Path) {
    let folder = Project::none();
    let mut printed = String::new();
    let mut totals_checked = 0;
    for block in blocks_of(page) {
        if let Some(file) = block.file() {
            folder.write(file, &block.text);
        } else if block.language == "sh" {
            let lines = block.text.lines();
            printed = lines.map(|line| run_line(&folder, line)).collect();
        } else {
            assert!(
                block.language == "text" && block.introduction.is_empty(),
                "{} has a block that is not a file, commands or their output:\n{}",
                page.display(),
                block.text
            );
            for total in block.text.lines().filter(|line| is_total(line)) {
                assert!(printed.contains(total), "wanted {total:?}\n{printed}");
                totals_checked += 1;
            }
        }
    }
    assert!(totals_checked > 0, "{} shows no output", page.display());
}

/// Whether `line` is a total such as `FAILED  1/2 cases accepted`. Unlike times,
/// totals are the same in every run.
fn is_total(line: &str) -> bool {
    let words = ["PASSED ", "FAILED ", "ERROR "];
    words.iter().any(|word| line.starts_with(word)) && line.contains('/')
}

#[test]
fn the_guides_can_be_followed() {
    if !host::has("gcc") || !host::has("g++") || !host::has("python3") {
        return;
    }
    let guides = pages_in("docs/guides");
    assert!(guides.len() >= 4);
    for guide in guides {
        follow_guide(&guide);
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn the_commands_run() {
    if !host::has("g++") || !host::has("python3") {
        return;
    }
    let project = project();
    project.run("gen").exits(0);
    // The benchmarks take minutes, and these two are steps of CI.
    let elsewhere = [
        "cargo test --workspace",
        "cargo install",
        "cargo run --release -p bench",
        "cargo build --release",
        "/usr/bin/time",
    ];
    let shown = blocks("sh");
    assert!(shown.len() > 15);
    for line in shown.iter().flat_map(|block| block.lines()) {
        if !elsewhere.iter().any(|start| line.starts_with(start)) {
            run_line(&project, line);
        }
    }

    let top = project.run("--help").stdout;
    let commands = top
        .split("Commands:\n")
        .nth(1)
        .unwrap()
        .split("\n\n")
        .next()
        .unwrap()
        .lines();
    let commands = commands
        .filter(|line| !line.starts_with("   "))
        .map(|line| line.split_whitespace().next().unwrap());
    for command in commands.filter(|command| *command != "help") {
        let help = project.run(&format!("{command} --help")).exits(0).stdout;
        let examples: Vec<&str> = help
            .lines()
            .filter(|line| line.starts_with(&format!("  grader {command}")))
            .collect();
        assert!(!examples.is_empty(), "{command} has no example");
        let empty = Project::none();
        for line in examples {
            run_line(if command == "init" { &empty } else { &project }, line);
        }
    }
    assert!(project.read("grader.1").contains(r#".SH "GRADER MERGE""#));
    let completed = r#"source grader.bash; COMP_WORDS=(grader test --ju); COMP_CWORD=2; _grader grader --ju test; echo "${COMPREPLY[@]}""#;
    assert_eq!(
        Ran::of(project.tool("bash").args(["-c", completed])).stdout,
        "--junit\n"
    );
}

#[test]
#[cfg_attr(windows, ignore = "needs symbolic links")]
fn the_configurations_load() {
    let project = project();
    project
        .case("turron/TestD/made", "1", "1")
        .case("factors/small/1", "1", "1")
        .case("factors/large/1", "1", "1")
        .echo_solution("factors");
    for problem in ["maze", "relay"] {
        project
            .case(&format!("{problem}/small/1"), "1", "1")
            .echo_solution(problem);
    }
    project.script("problems/relay/manager", "echo 1");
    let shown = blocks("toml");
    assert!(shown.len() >= 4);
    for config in shown {
        assert_eq!(
            project.config(&config).run("list").exits(0).stderr,
            "",
            "{config}"
        );
    }
}

#[test]
fn the_links_lead_somewhere() {
    let anchor = |heading: &str| {
        let words = heading
            .trim_start_matches('#')
            .trim()
            .to_lowercase()
            .replace(' ', "-");
        words.replace(
            |letter: char| !letter.is_alphanumeric() && letter != '-',
            "",
        )
    };
    for page in pages() {
        let text = fs::read_to_string(&page).unwrap();
        let links = text
            .split("](")
            .skip(1)
            .map(|rest| rest.split(')').next().unwrap());
        for link in links.filter(|link| !link.starts_with("https:")) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() {
                page.clone()
            } else {
                page.with_file_name(file)
            };
            let has_section = || {
                fs::read_to_string(&target)
                    .unwrap()
                    .lines()
                    .any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(
                target.exists() && (section.is_empty() || has_section()),
                "{link} in {}",
                page.display()
            );
        }
    }
}
