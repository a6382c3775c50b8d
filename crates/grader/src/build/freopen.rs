//! Finds the calls of `freopen` in C or C++, and what each of them depends on.

use memchr::memmem;

use super::c_tokens;
use crate::model::{NamedFiles, Program, Switch};
use crate::support::text_file::read_start;

const MAX_EXECUTABLE: u64 = 16 << 20;
/// A statement or a block that has one of these words may not run.
const BRANCH_WORDS: [&str; 3] = ["if", "else", "?"];

#[derive(Debug, PartialEq)]
pub struct Freopen {
    /// The last string in the file's name, which is `.in` for `TASK ".in"`.
    pub name: String,
    pub is_in_main: bool,
    /// The innermost `#ifdef` or `#ifndef` around it, unless the source sets that macro itself.
    pub switch: Option<Switch>,
    is_whole_name: bool,
    is_input: bool,
    is_in_branch: bool,
}

/// The calls that put a file in place of stdin or stdout. Needs many times the size of `source`.
pub fn find(source: &[u8]) -> Vec<Freopen> {
    if memmem::find(source, b"freopen").is_none() {
        return Vec::new();
    }
    let (mut calls, mut switches, mut own_macros) = (Vec::new(), Vec::new(), Vec::new());
    // For the current statement and each block around it: is it a branch, and is it in `main`?
    let (mut statement, mut blocks) = ((false, false), Vec::new());
    for line in &c_tokens::split(source).unwrap_or_default() {
        let words = Vec::from_iter(line.iter().map(|token| &*token.text));
        match words[..] {
            ["#", "define" | "undef", name, ..] => own_macros.push(name),
            ["#", ..] => follow_condition(&words[1..], &mut switches),
            _ => {
                for (at, word) in words.iter().enumerate() {
                    match *word {
                        "{" => blocks.push(statement),
                        "}" | ";" => {
                            blocks.truncate(blocks.len().saturating_sub(usize::from(*word == "}")));
                            statement = blocks.last().copied().unwrap_or_default();
                        }
                        "main" => statement.1 = true,
                        "freopen" => {
                            let switch = switches.last().cloned().flatten();
                            let switch = switch.filter(|it| !own_macros.contains(&&*it.name));
                            calls.extend(read_call(&words[at + 1..], statement, switch));
                        }
                        _ => statement.0 |= BRANCH_WORDS.contains(word),
                    }
                }
            }
        }
    }
    calls
}

/// Keeps one entry in `switches` for each open condition. It is `None` unless one macro decides.
fn follow_condition(directive: &[&str], switches: &mut Vec<Option<Switch>>) {
    let switch = |name: &str, is_defined| {
        let name = name.to_owned();
        Some(Switch { name, is_defined })
    };
    match *directive {
        ["ifdef", name] | ["if", "defined", name] | ["if", "defined", "(", name, ")"] => {
            switches.push(switch(name, true));
        }
        ["ifndef", name]
        | ["if", "!", "defined", name]
        | ["if", "!", "defined", "(", name, ")"] => {
            switches.push(switch(name, false));
        }
        ["if" | "ifdef" | "ifndef", ..] => switches.push(None),
        [word @ ("else" | "elif" | "elifdef" | "elifndef"), ..] => {
            let before = switches.pop().flatten().filter(|_| word == "else");
            switches.push(before.and_then(|it| switch(&it.name, !it.is_defined)));
        }
        ["endif", ..] => _ = switches.pop(),
        _ => {}
    }
}

/// `rest` is what follows the word `freopen` on its line.
fn read_call(
    rest: &[&str],
    (is_in_branch, is_in_main): (bool, bool),
    switch: Option<Switch>,
) -> Option<Freopen> {
    const MAX_TOKENS: usize = 40;
    let mut arguments = rest[..rest.len().min(MAX_TOKENS)].split(|word| *word == ",");
    let (name, stream) = (arguments.next()?, *arguments.nth(1)?.first()?);
    let mut strings = name
        .iter()
        .filter_map(|word| word.strip_prefix('"')?.strip_suffix('"'));
    matches!(stream, "stdin" | "stdout").then_some(Freopen {
        name: strings.next_back()?.to_owned(),
        is_whole_name: name.len() == 2,
        is_input: stream == "stdin",
        is_in_branch,
        is_in_main,
        switch,
    })
}

/// The files of those `calls` that are under no `if`, and that were compiled into `program`.
pub fn sure_files(mut calls: Vec<Freopen>, program: &Program) -> NamedFiles {
    calls
        .retain(|call| call.is_whole_name && !call.is_in_branch && !call.name.starts_with("/dev/"));
    if calls.is_empty() {
        return NamedFiles::default();
    }
    let executable = read_start(&program.path, MAX_EXECUTABLE).unwrap_or_default();
    let first = |is_input| {
        let of_stream = calls.iter().filter(|call| call.is_input == is_input);
        of_stream.map(|call| call.name.clone()).find(|name| {
            let bytes = name.replace("\\\\", "\\") + "\0";
            !name.is_empty() && memmem::find(&executable, bytes.as_bytes()).is_some()
        })
    };
    NamedFiles {
        input: first(true),
        output: first(false),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_call_knows_its_macro_and_its_branch() {
        for (source, switch, is_in_branch) in [
            ("#ifdef A\n@\n#endif", Some(("A", true)), false),
            ("#if !defined(A)\n@", Some(("A", false)), false),
            ("#ifdef A\n#else\n@", Some(("A", false)), false),
            ("#ifdef A\n#if B\n#endif\n@", Some(("A", true)), false),
            ("#ifdef A\n#elif B\n#else\n@", None, false),
            ("#ifdef A\n#endif\n/* @ */ @", None, false),
            ("#define A\n#ifdef A\n@", None, false),
            ("if (f())\n@", None, true),
            ("if (f()) { g(); @ }", None, true),
            ("if (f()) { g(); } if (h()) g(); @", None, false),
        ] {
            let source = source.replace('@', r#"freopen("in.txt", "r", stdin);"#);
            let [call] = &super::find(source.as_bytes())[..] else {
                panic!("{source}");
            };
            let found = call.switch.as_ref().map(|it| (&*it.name, it.is_defined));
            let found = (&*call.name, found, call.is_in_branch);
            assert_eq!(found, ("in.txt", switch, is_in_branch), "{source}");
        }
    }
}
