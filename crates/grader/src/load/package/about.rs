//! What a package says that judging the jury's solutions does not need, but a copy of it must keep.

use std::path::Path;

use super::yaml::Document;
use crate::model::Diagnostic;

#[derive(Default)]
pub struct About {
    /// The package has the layout of the Kattis format.
    pub is_kattis: bool,
    pub uuid: Option<String>,
    pub authors: Option<String>,
    pub source: Option<String>,
    pub license: Option<String>,
    pub rights_owner: Option<String>,
    /// The Kattis codes of the languages that solutions may use. An empty list allows all.
    pub languages: Vec<String>,
    /// The most KiB that a solution's source may have.
    pub code_limit: Option<f64>,
    pub allows_file_writing: bool,
    /// The compilers of Jutge.org to which solutions are limited.
    pub compilers: Vec<String>,
}

impl About {
    /// Reads the package in `root`. A credit that is more than one text is left out.
    pub fn read(root: &Path) -> Result<Self, Diagnostic> {
        let file = root.join("problem.yaml");
        let (kattis, jutge) = (
            Document::read(&file, &[])?,
            Document::read(&root.join("handler.yml"), &[])?,
        );
        let top = kattis.top();
        let text = |key| Some(top.get(key).ok()?.text().ok()??.to_owned());
        let (mut languages, mut compilers) = (
            top.get("languages")?.words()?,
            jutge.top().get("compilers")?.words()?,
        );
        languages.retain(|code| code != "all");
        compilers.retain(|name| name != "any");
        Ok(Self {
            is_kattis: file.exists(),
            uuid: text("uuid"),
            authors: text("credits").or(text("author")),
            source: text("source"),
            license: text("license"),
            rights_owner: text("rights_owner"),
            languages,
            code_limit: top.get("limits")?.get("code")?.number(1.0, 1e6)?,
            allows_file_writing: top.get("allow_file_writing")?.boolean()? == Some(true),
            compilers,
        })
    }
}
