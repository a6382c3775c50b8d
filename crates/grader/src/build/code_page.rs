//! On Windows, MinGW cannot open a file whose name has a letter that the system's code page lacks,
//! such as `Łukasz.cpp` on a Spanish machine. So it compiles a copy that has a plain name.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::stage::Stage;
use crate::model::{Code, Diagnostic, Language, text};

/// The name under which `source` is compiled, if that is not its own.
pub fn alias(language: &Language, source: &Path) -> Option<PathBuf> {
    let name = source.file_name()?.to_str()?;
    let is_like_c = language.uses("{sources}") && language.uses("{deps}");
    if !cfg!(windows) || !is_like_c || name.is_ascii() {
        return None;
    }
    let spell = |letter: char| match letter {
        ..='\x7f' => letter.to_string(),
        _ => format!("u{:04x}", u32::from(letter)),
    };
    Some(source.with_file_name(String::from_iter(name.chars().map(spell))))
}

fn aliases<'a>(language: &Language, stage: &'a Stage) -> Vec<(&'a PathBuf, PathBuf)> {
    let pair = |source: &'a PathBuf| Some((source, alias(language, source)?));
    stage.sources.iter().filter_map(pair).collect()
}

/// Makes the copies in `home`, which is the compiler's working folder.
pub fn copy_sources(language: &Language, stage: &Stage, home: &Path) -> io::Result<()> {
    for (source, alias) in aliases(language, stage) {
        fs::copy(home.join(source), home.join(alias))?;
    }
    Ok(())
}

/// A compiler's log, with the real name of each source.
pub fn with_real_names(language: &Language, stage: &Stage, log: String) -> String {
    let restore = |log: String, (source, alias): (&PathBuf, PathBuf)| {
        log.replace(&text::file_name(&alias), &text::file_name(source))
    };
    aliases(language, stage).into_iter().fold(log, restore)
}

/// Fails if a header or a folder, which gets no copy, may be why the compiler missed a file.
pub fn check_after_compile_error(code: &Code, stage: &Stage, log: &str) -> Result<(), Diagnostic> {
    let is_source = |file: &Path| {
        (file.strip_prefix(&stage.home))
            .is_ok_and(|file| stage.sources.iter().any(|own| own == file))
    };
    let is_at_risk = |file: &&PathBuf| {
        let kept = file.parent().filter(|_| is_source(file)).unwrap_or(file);
        let extension = text::name(file.extension().unwrap_or_default());
        !kept.as_os_str().is_ascii() && log.contains(&format!(".{extension}: No such file"))
    };
    match stage.files.keys().find(is_at_risk) {
        Some(file) if cfg!(windows) => {
            let file = text::relative(file, &stage.home);
            let message = format!("the compiler may be unable to open {file}, because of its name");
            let help = "use only English letters in the names of headers and their folders";
            Err(Diagnostic::new(message).path(&code.path).help(help))
        }
        _ => Ok(()),
    }
}
