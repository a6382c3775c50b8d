//! Bundles a program in C or C++.

mod file;
mod headers;
mod inline;

use std::collections::BTreeMap;
use std::path::Path;

use self::headers::{Headers, SearchPath};
use self::inline::{Inlined, inline};
use super::Bundle;
use super::alone::Alone;
use super::source_file::{is_too_large, marked};
use crate::build::error::{BuildError, BuildResult};
use crate::build::freopen;
use crate::build::include_dirs::include_dirs;
use crate::model::{Code, Define, Diagnostic, Language, Trust, text};

const MAX_LISTED: usize = 10;

/// `defines` are written at the top of the bundle.
pub fn bundle(
    main: &Path,
    code: &Code,
    language: &Language,
    defines: &[Define],
    alone: &Alone,
) -> BuildResult<Bundle> {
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
    let mut headers = Headers::read(main, &mut search)?;
    let top = String::from_iter(defines.iter().map(|Define { name, value }| {
        format!("#define {} {}\n", name.0, value.as_deref().unwrap_or("1"))
    }));
    let Inlined {
        mut text,
        mut warnings,
    } = inline(&headers, &top)?;
    let mut omissions = Vec::new();
    if is_too_large(&text) && headers.files.len() > 1 {
        for header in &mut headers.files[1..] {
            *header = header.compact()?;
        }
        text = inline(&headers, &top)?.text;
        omissions.push("the headers' comments and indentation".into());
    }
    warnings.extend(describe_foreign(&headers));
    let text = marked(&text);
    let program = alone.build(main, &text)?;
    Ok(Bundle {
        opened: freopen::sure_files(freopen::find(&text), &program),
        terms: Vec::from_iter(alone.describe_left_out(&text)),
        notes: Vec::from_iter(program.choices().map(|choice| format!("It {choice}."))),
        sources: headers.files.into_iter().map(|file| file.path).collect(),
        omissions,
        warnings,
        text,
    })
}

fn describe_foreign(headers: &Headers) -> Option<Diagnostic> {
    let names = text::list(&headers.foreign, MAX_LISTED);
    let warning = Diagnostic::new(format!("not inlined: {names}"));
    let help = "the judge must have each such header, unless a condition skips it; to inline one, write its name in the #include, and give its folder to --include-dir";
    (!headers.foreign.is_empty()).then(|| warning.help(help))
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
