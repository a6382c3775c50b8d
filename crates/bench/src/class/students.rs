//! The kinds of submission, which the students take in turn, and what each must earn. No two
//! students have the same program, so none is spared a build.

use std::io::{Cursor, Write};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use self::Outcome::{Missing, Points, Review};
use crate::Result;

pub type Files = Vec<(String, Vec<u8>)>;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Points(u32),
    Review,
    Missing,
}

pub struct Student {
    pub kind: &'static str,
    pub outcome: Outcome,
    pub uploads: Files,
}

/// A kind in capitals is a flaw of `student.c`, in the first problem.
const KINDS: [(&str, Outcome); 30] = [
    ("plain files", Points(30)),
    ("Python", Points(30)),
    ("text files", Points(30)),
    ("include folder", Points(30)),
    ("nested zips and a report", Points(30)),
    ("venv", Points(30)),
    ("node_modules", Points(30)),
    ("build folders", Points(30)),
    ("unit tests", Points(30)),
    ("generated docs", Points(30)),
    ("Go module", Points(30)),
    ("Java project", Points(30)),
    ("LEAVES_A_CHILD", Points(30)),
    ("one left out", Points(20)),
    ("misnamed function", Points(20)),
    ("OFF_BY_ONE", Points(20)),
    ("PROMPTS", Points(20)),
    ("SPINS", Points(20)),
    ("HOGS", Points(20)),
    ("FLOODS", Points(20)),
    ("CRASHES", Points(20)),
    ("NOISY", Points(20)),
    ("DOES_NOT_COMPILE", Points(20)),
    ("only a report", Review),
    ("only online text", Review),
    ("a rar", Review),
    ("a damaged zip", Review),
    ("two versions", Review),
    ("too many zips", Review),
    ("nothing", Missing),
];

const GO: &str = "package main\nimport (\"bufio\"; \"fmt\"; \"os\"; \"hw/lib\")\nfunc main() {\n\
    in, out := bufio.NewReader(os.Stdin), bufio.NewWriter(os.Stdout)\nvar n, x int\nfmt.Fscan(in, &n)\n\
    for best := 0; n > 0; n-- { fmt.Fscan(in, &x); best = lib.Max(best, x); fmt.Fprint(out, best+1, \" \") }\nout.Flush()\n}\n";
const JAVA: &str = "package hw;\npublic class App { public static void main(String[] a) throws Exception {\n\
    java.io.StreamTokenizer in = new java.io.StreamTokenizer(System.in);\nStringBuilder out = new StringBuilder();\nin.nextToken();\n\
    for (int best = 0; in.nextToken() != -1;) out.append((best = Math.max(best, (int) in.nval)) + 1).append(' ');\n\
    System.out.println(out);\n} }\n";

pub fn make(index: usize) -> Result<Student> {
    let (kind, outcome) = KINDS[index % KINDS.len()];
    let uploads = match outcome {
        Points(_) => programs(kind, index)?,
        Review => ungradable(kind, index)?,
        Missing => Vec::new(),
    };
    Ok(Student {
        kind,
        outcome,
        uploads,
    })
}

fn programs(kind: &str, index: usize) -> Result<Files> {
    let function =
        |name| format!("// {index}\nint {name}(int a, int b) {{ return a > b ? a : b; }}\n");
    let flaw = if kind == kind.to_uppercase() {
        kind
    } else {
        "RIGHT"
    };
    let mut files = vec![
        file("p1.c", in_c(1, flaw, index)),
        file("P2.c", in_c(2, "RIGHT", index)),
        file("p3.c", function("larger")),
    ];
    match kind {
        "Python" => {
            let larger = format!("# {index}\ndef larger(a, b):\n    return max(a, b)\n");
            files = vec![
                file("p1.py", in_python(1, index)),
                file("hw_p2.py", in_python(2, index)),
                file("p3.py", larger),
            ];
        }
        "text files" => files.iter_mut().for_each(|(name, _)| *name += ".txt"),
        "nested zips and a report" => {
            let inner = [file("code.zip", zipped(&files)?)];
            files = vec![
                file("work.zip", zipped(&inner)?),
                file("report.pdf", vec![b'%'; 2 << 20]),
            ];
        }
        "one left out" => _ = files.remove(1),
        "misnamed function" => files[2] = file("p3.c", function("bigger")),
        _ => {
            if let Some(folder) = untidy_folder(kind, index) {
                files.splice(
                    ..1,
                    folder
                        .into_iter()
                        .map(|(name, content)| (format!("P1/{name}"), content)),
                );
                files
                    .iter_mut()
                    .for_each(|(name, _)| name.insert_str(0, "my work/"));
                files = vec![file("work.zip", zipped(&files)?)];
            }
        }
    }
    Ok(files)
}

/// A right answer to the first problem, among what tools made.
fn untidy_folder(kind: &str, index: usize) -> Option<Files> {
    let (c, other_main) = (in_c(1, "RIGHT", index), "int main(void) { return 1; }\n");
    let many = |start: &'static str, end: &'static str| {
        (0..500).map(move |number| file(&format!("{start}{number}{end}"), "crash()\n"))
    };
    let javascript = format!(
        "// {index}\nlet best = 0;\nconst numbers = require('fs').readFileSync(0, 'utf8').trim().split(/\\s+/).slice(1);\n\
         console.log(numbers.map((x) => (best = Math.max(best, x)) + 1).join(' '));\n"
    );
    let (own, rest): (Files, Files) = match kind {
        "include folder" => (
            vec![
                file("src/main.c", "#include \"all.h\"\n"),
                file("include/all.h", c),
            ],
            Vec::new(),
        ),
        "venv" => (
            vec![
                file("maxima.py", in_python(1, index)),
                file("venv/pyvenv.cfg", ""),
            ],
            many("venv/Lib/site-packages/pip", "/__main__.py").collect(),
        ),
        "node_modules" => (
            vec![file("app.js", javascript)],
            many("node_modules/m", "/index.js").collect(),
        ),
        "build folders" => (
            vec![
                file("main.c", c),
                file("CMakeLists.txt", ""),
                file(".vscode/tasks.json", "{}"),
            ],
            vec![
                file("build/CMakeCache.txt", ""),
                file("build/CMakeFiles/id.c", other_main),
                file("Debug/a.exe", "MZ"),
            ],
        ),
        "unit tests" => (
            vec![file("src/maxima.c", c)],
            vec![file("tests/test_maxima.c", other_main)],
        ),
        "generated docs" => (
            vec![file("maxima.c", c), file("html/doxygen.css", "")],
            many("html/search", ".js").collect(),
        ),
        "Go module" => (
            vec![
                file("go.mod", "module hw\n\ngo 1.19\n"),
                file("main.go", format!("{GO}// {index}\n")),
            ],
            vec![file(
                "lib/lib.go",
                "package lib\nfunc Max(a, b int) int { if a > b { return a }; return b }\n",
            )],
        ),
        "Java project" => (
            vec![
                file("pom.xml", ""),
                file("src/main/java/hw/App.java", format!("{JAVA}// {index}\n")),
            ],
            vec![
                file(
                    "src/test/java/hw/AppTest.java",
                    "import org.junit.Test;\nclass AppTest {}\n",
                ),
                file("target/classes/hw/App.class", ""),
            ],
        ),
        _ => return None,
    };
    Some([own, rest].concat())
}

fn ungradable(kind: &str, index: usize) -> Result<Files> {
    let right = vec![file("p1.c", in_c(1, "RIGHT", index))];
    Ok(match kind {
        "only a report" => vec![file("answers.pdf", "%PDF-1.7")],
        "a rar" => vec![file("work.rar", "Rar!")],
        "a damaged zip" => vec![file("work.zip", &zipped(&right)?[..100])],
        "two versions" => [right, vec![file("p1.py", "print(0)\n")]].concat(),
        "too many zips" => (0..9).try_fold(right, |inner, _| {
            zipped(&inner).map(|zip| vec![file("a.zip", zip)])
        })?,
        _ => Vec::new(),
    })
}

fn in_c(problem: u32, flaw: &str, index: usize) -> String {
    let program = include_str!("../../programs/student.c");
    format!("#define {flaw}\n#define PROBLEM {problem}\n#define STUDENT {index}\n{program}")
}

fn in_python(problem: u32, index: usize) -> String {
    format!(
        "# {index}\nfrom itertools import accumulate\ninput()\n\
         print(*(best + {problem} for best in accumulate(map(int, input().split()), max)))\n"
    )
}

fn file(name: &str, content: impl AsRef<[u8]>) -> (String, Vec<u8>) {
    (name.to_owned(), content.as_ref().to_owned())
}

pub fn zipped(files: &[(String, Vec<u8>)]) -> Result<Vec<u8>> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, SimpleFileOptions::default())?;
        zip.write_all(content)?;
    }
    Ok(zip.finish()?.into_inner())
}
