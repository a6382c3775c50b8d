//! Bundles a program in C or C++.

mod file;
mod headers;
mod inline;

use std::collections::BTreeMap;
use std::path::Path;

use self::headers::{Headers, SearchPath};
use super::Bundle;
use super::alone::Alone;
use super::source_file::marked;
use crate::build::error::{BuildError, BuildResult};
use crate::build::include_dirs::include_dirs;
use crate::model::{Code, Language, Trust};

pub fn bundle(main: &Path, code: &Code, language: &Language, alone: &Alone) -> BuildResult<Bundle> {
    let mut answers = BTreeMap::new();
    let mut is_system_header = |name: &str| {
        let ask = || compiler_has(name, main, alone);
        answers.entry(name.to_owned()).or_insert_with(ask).clone()
    };
    let mut search = SearchPath {
        include_dirs: &include_dirs(code, language, Trust::Own),
        home: if code.path.is_dir() {
            &code.path
        } else {
            &main.with_file_name("")
        },
        is_system_header: &mut is_system_header,
    };
    let headers = Headers::read(main, &mut search)?;
    let inlined = inline::inline(&headers)?;
    let text = marked(&inlined.text);
    let program = alone.build(main, &text)?;
    Ok(Bundle {
        terms: Vec::from_iter(alone.describe_left_out(&text)),
        notes: Vec::from_iter(program.choice.map(|choice| format!("It {choice}."))),
        sources: headers.files.into_iter().map(|file| file.path).collect(),
        warnings: inlined.warnings,
        text,
    })
}

/// Asks the compiler whether it has a header called `name`.
fn compiler_has(name: &str, main: &Path, alone: &Alone) -> BuildResult<bool> {
    let probe =
        format!("#if __has_include(<{name}>)\n#error\n#endif\nint main(void) {{ return 0; }}\n");
    match alone.build(main, probe.as_bytes()) {
        Err(BuildError::Compile(_)) => Ok(true),
        built => built.map(|_| false),
    }
}
