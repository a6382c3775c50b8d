//! The signs that a student's work may be better than the program that was found for it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::{Answers, Found, MAX_LISTED, list, shown};
use crate::build::is_library;
use crate::load::discover::pairing::naming::is_readme;
use crate::load::submission::is_zip;
use crate::model::{has_extension_in_any_case, text};

/// How the files of word processors start, whatever they are called.
const DOCUMENT_STARTS: [&[u8]; 4] = [b"{\\rtf", b"PK\x03\x04", b"%PDF", b"\xd0\xcf\x11\xe0"];
/// What shows that a text file holds a program.
const CODE_SIGNS: [&str; 5] = ["input(", "print(", "main(", "def ", "#include"];

impl<'a> Answers<'a> {
    /// Why `part` is nothing to grade, although it is named as a program.
    pub(super) fn why_no_text(&self, part: &Path) -> Option<String> {
        let is_document = |file: &&Path| {
            let content = self.work.content(file);
            DOCUMENT_STARTS
                .iter()
                .any(|start| content.starts_with(start))
        };
        if let Some(file) = self.sources_in(part).find(is_document) {
            return Some(format!(
                "{} is a word processor's document, and not plain text",
                shown(file)
            ));
        }
        let is_blank = |file: &PathBuf| {
            let comment = if self.is_script(file) { "#" } else { "//" };
            let text = self.work.text(file);
            let mut lines = text.lines().map(str::trim);
            lines.all(|line| line.is_empty() || line.starts_with(comment) || line.starts_with("//"))
        };
        let code = self
            .work
            .code(self.rules)
            .filter(|file| file.starts_with(part));
        let mut code = code.peekable();
        let first = *code.peek()?;
        code.all(is_blank)
            .then(|| format!("{} is empty", shown(first)))
    }

    /// What a problem with no file of its name comes to.
    pub(super) fn left_out(&self) -> Found {
        let is_named = |file: &Path| self.named.iter().any(|it| file.starts_with(it.path));
        let strays = self
            .starts()
            .chain(self.code_as_text())
            .filter(|file| !is_named(file));
        let strays = Vec::from_iter(strays.take(MAX_LISTED));
        let is_free = |(path, _): &&(PathBuf, _)| !self.named.iter().any(|it| it.path == path);
        if !strays.is_empty() {
            let strays = list(&strays);
            Found::Unclear(format!(
                "no file is named after the problem, but the answer may be {strays}"
            ))
        } else if let Some((archive, _)) = self.work.unopened.iter().find(is_free) {
            Found::Unclear(self.why_no_program(archive))
        } else {
            Found::Nothing
        }
    }

    /// Why the program at `part` may lose points that the student deserves.
    pub(super) fn doubt(&self, part: &Path) -> Option<String> {
        self.doubt_about_versions(part)
            .or_else(|| self.doubt_about_strays(part))
            .or_else(|| self.doubt_about_encoding(part))
    }

    /// The sources that no other file uses.
    fn starts(&self) -> impl Iterator<Item = &'a Path> {
        let sources = self.sources.iter().copied();
        sources.filter(|file| self.work.users_of(file, self.rules).next().is_none())
    }

    /// The notebooks and the text files that hold code.
    fn code_as_text(&self) -> impl Iterator<Item = &'a Path> {
        self.work.files.iter().map(PathBuf::as_path).filter(|file| {
            let is_text =
                file.extension().is_none() || has_extension_in_any_case(file, &["txt", "ipynb"]);
            is_text && !is_readme(&text::file_name(file)) && !is_library(file) && {
                let text = self.work.text(file);
                !text.contains('\0') && CODE_SIGNS.iter().any(|sign| text.contains(sign))
            }
        })
    }

    /// The program may be a starter file that the student left as it was, with their work beside it.
    fn doubt_about_strays(&self, part: &Path) -> Option<String> {
        let is_named = |file: &Path| self.named.iter().any(|it| file.starts_with(it.path));
        let outside = self
            .starts()
            .filter(|file| !is_named(file) && self.differs(file, part) && !file.starts_with(part));
        let strays = Vec::from_iter(outside.chain(self.code_as_text()).take(MAX_LISTED));
        if !strays.is_empty() {
            return Some(format!(
                "{} was not graded, and may be the answer",
                list(&strays)
            ));
        }
        // A compiler takes all the sources of a folder, but only one script is started.
        let scripts = self
            .starts()
            .filter(|file| file.starts_with(part) && self.is_script(file));
        let scripts = Vec::from_iter(scripts.take(MAX_LISTED));
        (scripts.len() > 1).then(|| format!("only one of {} was run", list(&scripts)))
    }

    /// Windows's own encodings stop most compilers. In C and C++ they matter only in strings, and
    /// a Java source is converted.
    fn doubt_about_encoding(&self, part: &Path) -> Option<String> {
        let is_affected = |file: &&Path| {
            let Some(language) = self.rules.detector.languages.for_file(file) else {
                return false;
            };
            let content = self.work.content(file);
            let mut lines = content
                .split(|byte| *byte == b'\n')
                .filter(|line| str::from_utf8(line).is_err());
            language.name != "java"
                && lines.any(|line| language.headers.is_empty() || line.contains(&b'"'))
        };
        let file = self.sources_in(part).find(is_affected)?;
        Some(format!(
            "{} is not in UTF-8, which can cost points",
            shown(file)
        ))
    }

    /// Why the files in `part` may not be the version that the student meant.
    fn doubt_about_versions(&self, part: &Path) -> Option<String> {
        let zip_of = |file: &'a Path| file.ancestors().find(|folder| is_zip(folder));
        let places = BTreeSet::from_iter(self.sources_in(part).map(zip_of));
        if let (2.., Some(Some(zip))) = (places.len(), places.last()) {
            return Some(format!(
                "there is code both in {} and beside it",
                shown(zip)
            ));
        }
        let is_free = |(path, _): &&(PathBuf, _)| {
            path.starts_with(part) || !self.named.iter().any(|it| it.path == path)
        };
        let unopened = self.work.unopened.iter().find(is_free);
        let unopened = unopened.map(|(archive, _)| self.why_no_program(archive));
        self.work.doubts.first().cloned().or(unopened)
    }
}
