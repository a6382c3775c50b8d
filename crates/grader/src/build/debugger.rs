//! Finds gdb or lldb, and makes the command that opens a program in it.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::toolchain::{on_path, query};
use crate::model::{Diagnostic, Languages, Program, Source};

/// The sanitizers abort, so that the debugger stops at the fault. The leak checker cannot work
/// under a debugger.
const SANITIZER_OPTIONS: [(&str, &str); 2] = [
    ("ASAN_OPTIONS", "detect_leaks=0:abort_on_error=1"),
    ("UBSAN_OPTIONS", "abort_on_error=1"),
];

#[derive(Clone, Copy, PartialEq)]
pub enum DebuggerKind {
    Gdb,
    Lldb,
}

impl DebuggerKind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Gdb => "gdb",
            Self::Lldb => "lldb",
        }
    }
}

pub struct Debugger {
    pub kind: DebuggerKind,
    path: PathBuf,
}

impl Debugger {
    /// The first of `kinds` that is installed. It is an error if `source` cannot be debugged.
    pub fn find(
        kinds: &[DebuggerKind],
        source: &Source,
        languages: &Languages,
    ) -> Result<Self, Diagnostic> {
        let language = match source {
            Source::Code(code) => languages.named(&code.language),
            _ => None,
        };
        if let Some(name) = language
            .filter(|language| language.debug_flags.is_empty())
            .map(|language| &language.name)
        {
            let message = format!("`--debug` cannot debug {name} solutions");
            let help = format!(
                "gdb and lldb need a native program; if {name} builds one, set `debug_flags` under [languages.{name}]"
            );
            return Err(Diagnostic::new(message)
                .maybe_path(source.path())
                .help(help));
        }
        let installed = kinds
            .iter()
            .find_map(|&kind| Some((kind, on_path(kind.name())?)));
        let Some((kind, path)) = installed else {
            let names = Vec::from_iter(kinds.iter().map(|kind| kind.name())).join(" or ");
            let message = format!("`--debug` needs {names}, which is not on the PATH");
            return Err(Diagnostic::new(message).help(format!("install {names}")));
        };
        let is_rust = matches!(source, Source::Crate(_))
            || language.is_some_and(|language| language.is_source(Path::new("main.rs")));
        // Rust's wrapper shows its types better. Rustup has a shim for it even where it is missing,
        // and an lldb whose Python cannot load the wrapper's scripts does not open the program.
        let works = |wrapper: &PathBuf| query(wrapper, ["--batch"]).is_ok();
        let wrapper = is_rust
            .then(|| on_path(&format!("rust-{}", kind.name())))
            .flatten();
        let path = wrapper.filter(works).unwrap_or(path);
        Ok(Self { kind, path })
    }

    /// In the debugger that this starts, `run` gives `program` the file `input` as its stdin.
    pub fn command(&self, program: &Program, input: Option<&Path>) -> Command {
        let mut command = Command::new(&self.path);
        let source_map = program.source_map.iter();
        let source_map =
            source_map.map(|(copy, origin)| format!("{} {}", quoted(copy), quoted(origin)));
        let mut settings = Vec::new();
        let setting_flag = match self.kind {
            DebuggerKind::Gdb => {
                command.arg("--quiet");
                settings.push("set filename-display absolute".to_owned());
                settings.extend(source_map.map(|pair| format!("set substitute-path {pair}")));
                settings.extend(input.map(|input| format!("set args < {}", quoted(input))));
                "-iex"
            }
            DebuggerKind::Lldb => {
                command.arg("--source-quietly");
                settings.extend(
                    source_map.map(|pair| format!("settings append target.source-map {pair}")),
                );
                settings.extend(
                    input.map(|input| format!("settings set target.input-path {}", quoted(input))),
                );
                "--one-line-before-file"
            }
        };
        for setting in settings {
            command.args([setting_flag, &setting]);
        }
        command.arg(&program.path).envs(SANITIZER_OPTIONS);
        command
    }
}

/// Quotes a path in a way that gdb, lldb and the shell all read.
fn quoted(path: &Path) -> String {
    let mut quoted = String::from('"');
    for c in path.to_string_lossy().chars() {
        if matches!(c, '"' | '\\' | '`' | '$') {
            quoted.push('\\');
        }
        quoted.push(c);
    }
    quoted + "\""
}
