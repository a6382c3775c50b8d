//! `<bits/stdc++.h>` with Clang and libc++, which lacks it. That is the toolchain of a Mac.

use std::process::Command;

use walkdir::WalkDir;

use crate::support::{Project, host};

const SORTING: &str = "#include <bits/stdc++.h>\nusing namespace std;\n\
    int main() { vector<int> v(3); for (int& x : v) cin >> x; sort(v.begin(), v.end());\n\
    optional<int> least = v[0]; assert(least); for (int x : v) cout << x << ' '; }\n";

/// A project that builds C++ with libc++ and `flags`, if that library is installed.
fn with_libcxx(flags: &str) -> Option<Project> {
    let found = Command::new("clang++")
        .args("-stdlib=libc++ -fsyntax-only -include cstddef -x c++ /dev/null".split(' '))
        .output();
    if !found.is_ok_and(|output| output.status.success()) {
        host::skip("clang++ with libc++ is not installed");
        return None;
    }
    let project = Project::new();
    project.pair("1", "3 1 2", "1 2 3").config(&format!(
        "[languages.cpp]\n\
         compile = 'clang++ -stdlib=libc++ -I{{include}} -MD -MF {{deps}} -o {{out}}/program {{sources}} {{flags}}'\n\
         flags = '{flags}'"
    ));
    Some(project)
}

#[test]
fn the_header_is_provided_and_precompiled() {
    let Some(project) = with_libcxx("{dialect}") else {
        return;
    };
    for count in 1..=2 {
        let check = format!("static_assert(popcount({count}u) == 1);");
        project.write("a.cpp", format!("{SORTING}{check}"));
        project.run("test a.cpp").exits(0);
    }
    let files = WalkDir::new(project.outside.join("cache")).into_iter();
    let mut names = files.flatten().map(|file| file.file_name().to_owned());
    assert!(names.any(|name| name == "precompiled.h.gch"));
}

#[test]
fn a_bundle_for_an_earlier_standard_is_checked_with_the_header_and_does_not_hold_it() {
    let Some(project) = with_libcxx("-std=c++17 -Wall -Werror") else {
        return;
    };
    project.write("a.cpp", SORTING);
    project.run("bundle a.cpp -o b.cpp").exits(0);
    let bundle = project.read("b.cpp");
    assert!(bundle.contains("#include <bits/stdc++.h>") && !bundle.contains("<vector>"));
}

#[test]
fn a_header_of_the_users_own_comes_first() {
    let Some(project) = with_libcxx("") else {
        return;
    };
    let header = "#include <cstdio>\n#define ANSWER \"1 2 3\"";
    let source = "#include <bits/stdc++.h>\nint main() { puts(ANSWER); }";
    project.files(&[("lib/bits/stdc++.h", header), ("a.cpp", source)]);
    project.run("test a.cpp --include-dir lib").exits(0);
}
