//! The precompiled `<bits/stdc++.h>`: when it is made and used, and that it changes no program.

use std::fs;

use walkdir::WalkDir;

use crate::support::{Project, Ran, host};

/// A small header stands in for the real one, which takes seconds to precompile.
const HEADER: &str = "#include <cassert>\n#include <cstdio>\n#include <part.h>\n\
    #ifndef WIDTH\n#define WIDTH 1\n#endif\nconst int width = WIDTH;\n";
const INCLUDE: &str = "#include <bits/stdc++.h>\n";
const MAIN: &str = "int main() { printf(\"%d %d\", width, PART); }\n";

/// A folder whose compiler has that header among the system's, and writes down what it is asked.
struct Contest {
    project: Project,
    saves: u32,
}

impl Contest {
    fn new(compiler: &str) -> Self {
        let project = Project::none();
        let tools = project.outside.join("tools");
        let script = format!(
            "case \"$*\" in *c++-header*) echo make;; *precompiled.h*) echo use;; *a.cpp*) echo plain;; esac \
             >> {log} 2> /dev/null\n\
             exec {compiler} \"$@\" -isystem {tools}/include",
            log = project.outside.join("log").display(),
            compiler = host::on_path(compiler).unwrap().display(),
            tools = tools.display(),
        );
        project
            .script("../tools/bin/g++", &script)
            .write(
                "../tools/include/bits/stdc++.h",
                format!("#pragma once\n{HEADER}"),
            )
            .write("../tools/include/part.h", "#define PART 1\n");
        Self { project, saves: 0 }
    }

    /// Saves `source` with a change, and tests it against `answer`. Returns what the compiler did,
    /// which it can write down only without the sandbox.
    fn test(&mut self, source: &str, answer: &str, flags: &str) -> (Ran, String) {
        self.saves += 1;
        let (project, log) = (&self.project, self.project.outside.join("log"));
        fs::write(&log, "").unwrap();
        let source = format!("{source}// {}\n", self.saves);
        project.write("a.cpp", source).pair("1", "", answer);
        let path = project.search_path("tools/bin");
        let mut command = project.command(&format!("test a.cpp --sandbox off {flags}"));
        let ran = Ran::of(command.env("PATH", path));
        let steps = fs::read_to_string(log).unwrap();
        (ran, steps.trim().replace('\n', " "))
    }

    fn passes(&mut self, source: &str, answer: &str, flags: &str) -> String {
        let (ran, steps) = self.test(source, answer, flags);
        ran.exits(0);
        steps
    }

    fn warmed(compiler: &str) -> Self {
        let mut contest = Self::new(compiler);
        let steps = [(); 3].map(|()| contest.passes(&[INCLUDE, MAIN].concat(), "1 1", ""));
        assert_eq!(steps, ["plain", "make use", "use"]);
        contest
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn the_header_is_used_only_where_it_changes_nothing() {
    for compiler in ["g++", "clang++"]
        .into_iter()
        .filter(|name| host::has(name))
    {
        let mut contest = Contest::warmed(compiler);
        let usual = [INCLUDE, MAIN].concat();
        let wider = format!("#define WIDTH 2\n{usual}");
        assert_eq!(contest.passes(&wider, "2 1", ""), "plain");
        assert_eq!(contest.passes(&usual, "3 1", "-D WIDTH=3"), "plain");

        // The program's own `part.h` comes before the system's.
        let with_library = format!("{INCLUDE}#include <part.h>\n{MAIN}");
        contest.project.write("lib/part.h", "#define PART 4\n");
        let steps = contest.passes(&with_library, "1 4", "--include-dir lib");
        assert_eq!(steps, "plain");

        // A changed system header makes both the precompiled header and the build stale.
        assert_eq!(contest.passes(&usual, "1 1", ""), "use");
        let part = "../tools/include/part.h";
        contest.project.write(part, "#define PART 55\n");
        contest.saves -= 1;
        assert_eq!(contest.passes(&usual, "1 55", ""), "make use");
    }
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_typo_costs_one_compilation_and_a_student_gets_another() {
    if !host::has("g++") {
        return;
    }
    let mut contest = Contest::warmed("g++");
    let typo = format!("{INCLUDE}int main() {{ return widht; }}\n");
    let (ran, steps) = contest.test(&typo, "", "");
    ran.exits(1).prints(&["a.cpp:2:", "widht"]);
    assert_eq!(steps, "use");
    let (ran, steps) = contest.test(&typo, "", "--untrusted");
    ran.exits(1);
    assert_eq!(steps, "use plain plain plain");
}

#[test]
#[cfg_attr(windows, ignore = "needs scripts on the PATH")]
fn a_header_that_cannot_be_precompiled_is_tried_once() {
    if !host::has("g++") {
        return;
    }
    let mut contest = Contest::new("g++");
    let unfinished = format!("{HEADER}int main() {{\n");
    let header = "../tools/include/bits/stdc++.h";
    contest.project.write(header, unfinished);
    let steps = [(); 3].map(|()| contest.passes(&format!("{INCLUDE}}}\n"), "", ""));
    assert_eq!(steps, ["plain", "make plain", "plain"]);
}

#[test]
fn a_class_shares_the_real_header_in_the_sandbox() {
    if !host::has("g++") {
        return;
    }
    let folder = Project::none();
    folder.pair("data/1", "3 1 2", "1 2 3");
    let sorting = "using namespace std;\n\
        int main() { vector<int> v(3); for (int& x : v) cin >> x; ranges::sort(v); \
        for (int x : v) cout << x << ' '; assert(v[0] == 1); }";
    for student in 1..=5 {
        let source = format!("// {student}\n{INCLUDE}{sorting}");
        folder.write(format!("{student}.cpp"), source);
    }
    let test = "test 1.cpp 2.cpp 3.cpp 4.cpp 5.cpp --data data --untrusted -j 1";
    folder.run(test).exits(0);
    let cached = |name: &str| {
        let files = WalkDir::new(folder.outside.join("cache")).into_iter();
        Vec::from_iter(files.flatten().filter(|file| file.file_name() == name))
    };
    assert_eq!(cached("precompiled.h.gch").len(), 1);
}
