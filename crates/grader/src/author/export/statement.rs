//! Finds the problem's statement, in a project or a package, and writes it as the format wants it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::files::{self, is_file_in};
use super::{Export, include, latex};
use crate::exec::folders;
use crate::model::{Diagnostic, Reading, has_extension_in_any_case, text};
use crate::support::text_file;

/// The kinds of file that a statement may be, best first.
const KINDS: [&str; 3] = ["md", "tex", "pdf"];
const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "svg", "pdf"];
/// Polygon's names for languages, with their codes.
const POLYGON_LANGUAGES: [(&str, &str); 10] = [
    ("english", "en"),
    ("russian", "ru"),
    ("chinese", "zh"),
    ("spanish", "es"),
    ("portuguese", "pt"),
    ("ukrainian", "uk"),
    ("french", "fr"),
    ("german", "de"),
    ("italian", "it"),
    ("korean", "ko"),
];
const POLYGON_SECTIONS: [(&str, &str); 6] = [
    ("legend", ""),
    ("input", "Input"),
    ("output", "Output"),
    ("interaction", "Interaction"),
    ("scoring", "Scoring"),
    ("notes", "Notes"),
];
/// Jutge.org's commands, in plain LaTeX. The judge adds the samples itself.
const JUTGE_COMMANDS: &str = r"\providecommand{\Statement}{}
\providecommand{\Sample}{}
\providecommand{\SampleOneCol}{}
\providecommand{\SampleTwoCol}{}
\providecommand{\Observation}{\section*{Observation}}
\providecommand{\Observations}{\section*{Observations}}
\providecommand{\Hint}{\section*{Hint}}
";

struct Statement {
    kind: &'static str,
    content: Vec<u8>,
    /// The folder that holds its pictures.
    folder: PathBuf,
}

/// Returns the problem's name in each language that has a statement.
pub fn add(export: &mut Export) -> Result<BTreeMap<String, String>, Diagnostic> {
    let problem = export.problem;
    let root = problem.folder.clone().unwrap_or_default();
    let is_usable = |path: &Path| match problem.package {
        Some(_) => is_file_in(path, &root),
        None => path.is_file(),
    };
    let mut found = of_polygon(&root, &is_usable)?;
    if found.is_empty() {
        found = by_name(&root, &is_usable)?;
    }
    if found.is_empty() {
        let warning = Diagnostic::new("no statement was found, so the package has an empty one");
        export.warn(warning.help("write statement.md in the problem's folder"));
        let (kind, content, folder) = ("md", Vec::new(), root.clone());
        found.insert(
            "en".to_owned(),
            Statement {
                kind,
                content,
                folder,
            },
        );
    }
    let top = if export.is_legacy() {
        "problem_statement"
    } else {
        "statement"
    };
    let mut names = BTreeMap::new();
    for (language, statement) in found {
        let content = include::with_constants(problem, statement.content);
        let text = String::from_utf8_lossy(&content);
        for path in folders::entries(&statement.folder).filter(|path| is_usable(path)) {
            let (name, stem) = (
                text::file_name(&path),
                text::name(path.file_stem().unwrap_or_default()),
            );
            let is_named = text.contains(&name) || text.contains(&format!("{{{stem}}}"));
            let is_part = has_extension_in_any_case(&path, &PICTURES) || name.ends_with(".tex");
            if is_named && is_part && files::is_allowed(&name) && !name.starts_with("problem.") {
                export
                    .files
                    .copy(format!("{top}/{name}"), &path, Reading::Raw);
            }
        }
        let (heading, body) = split_heading(statement.kind, &text);
        // A package's title is its English one, if it has several.
        let title = problem.title.as_deref().filter(|_| language == "en");
        let name = title
            .or(heading)
            .or(problem.title.as_deref())
            .unwrap_or(&problem.id);
        let (kind, content) =
            convert(export, statement.kind, name, body).unwrap_or(("pdf", content.clone()));
        export
            .files
            .write(format!("{top}/problem.{language}.{kind}"), content);
        names.insert(language, name.to_owned());
    }
    // CMS has the files for contestants in `att`.
    let attachments = root.join(if export.about.is_kattis {
        "attachments"
    } else {
        "att"
    });
    for path in folders::entries(&attachments).filter(|path| is_usable(path)) {
        let name = text::file_name(&path);
        if problem.package.is_some() && files::is_allowed(&name) {
            export
                .files
                .copy(format!("attachments/{name}"), &path, Reading::Raw);
        }
    }
    Ok(names)
}

/// The kind and the content of the statement in the package, unless it is a PDF.
fn convert(
    export: &mut Export,
    kind: &str,
    name: &str,
    body: &str,
) -> Option<(&'static str, Vec<u8>)> {
    if kind == "md" && body.contains("@{") {
        export.note("its statement still has Library Checker's `@{…}` marks; replace them");
    }
    let body = match kind {
        "md" if !export.is_legacy() => return Some(("md", latex::without_comments(body).into())),
        "md" => {
            export.note("its statement was turned from Markdown into LaTeX; proofread it");
            latex::from_markdown(&latex::without_comments(body))
        }
        "tex" => body.to_owned(),
        _ => return None,
    };
    if body.contains("\\problemname") {
        return Some(("tex", body.into()));
    }
    Some((
        "tex",
        format!("\\problemname{{{}}}\n\n{body}", latex::escape(name)).into(),
    ))
}

/// The name that the statement gives the problem, and the statement without a Markdown title.
fn split_heading<'t>(kind: &str, text: &'t str) -> (Option<&'t str>, &'t str) {
    if kind == "md"
        && let Some(rest) = text.trim_start().strip_prefix("# ")
    {
        let (heading, body) = rest.split_once('\n').unwrap_or((rest, ""));
        return (Some(heading.trim()), body.trim_start_matches('\n'));
    }
    let named = text
        .split_once("\\problemname{")
        .and_then(|(_, rest)| rest.split_once('}'));
    let name = named.map(|(name, _)| name.trim());
    (
        name.filter(|name| !name.is_empty() && !name.contains(['\\', '$'])),
        text,
    )
}

fn read_text(path: &Path) -> Result<String, Diagnostic> {
    Ok(String::from_utf8_lossy(&text_file::clean(&files::read(path)?)).into_owned())
}

/// The files with names such as `statement.md` and `problem.sv.tex`, by their languages.
fn by_name(
    root: &Path,
    is_usable: &dyn Fn(&Path) -> bool,
) -> Result<BTreeMap<String, Statement>, Diagnostic> {
    let mut found = BTreeMap::new();
    let places = ["statement", "problem_statement", "testo", ""].map(|name| root.join(name));
    for (kind, folder) in KINDS
        .into_iter()
        .flat_map(|kind| places.iter().map(move |it| (kind, it)))
    {
        for path in folders::entries(folder).filter(|path| is_usable(path)) {
            let name = text::file_name(&path);
            let language = match &Vec::from_iter(name.split('.'))[..] {
                ["statement" | "problem" | "task" | "testo", rest @ .., last] if *last == kind => {
                    match rest {
                        [] if name.starts_with("testo.") => "it",
                        [] => "en",
                        [code]
                            if code
                                .split('-')
                                .next()
                                .is_some_and(|it| matches!(it.len(), 2 | 3)) =>
                        {
                            code
                        }
                        _ => continue,
                    }
                }
                _ => continue,
            };
            let content = match kind {
                "pdf" => files::read(&path)?,
                _ => without_jutge_commands(read_text(&path)?).into(),
            };
            let folder = folder.clone();
            found.entry(language.to_owned()).or_insert(Statement {
                kind,
                content,
                folder,
            });
        }
    }
    Ok(found)
}

fn without_jutge_commands(text: String) -> String {
    if !text.contains("\\Problem{") {
        return text;
    }
    let text = text.replace("\\Problem{", "\\problemname{");
    let text = text.replace("\\Input", "\\section*{Input}");
    JUTGE_COMMANDS.to_owned() + &text.replace("\\Output", "\\section*{Output}")
}

/// The statements that Polygon's sections make, or else its PDFs.
fn of_polygon(
    root: &Path,
    is_usable: &dyn Fn(&Path) -> bool,
) -> Result<BTreeMap<String, Statement>, Diagnostic> {
    let mut found = BTreeMap::new();
    for (language, code) in POLYGON_LANGUAGES {
        let folder = root.join("statement-sections").join(language);
        let mut parts = Vec::new();
        let name = folder.join("name.tex");
        if is_usable(&name) {
            parts.push(format!("\\problemname{{{}}}\n", read_text(&name)?.trim()));
        }
        for (file, heading) in POLYGON_SECTIONS {
            let path = folder.join(format!("{file}.tex"));
            if is_usable(&path) {
                parts.extend((!heading.is_empty()).then(|| format!("\\section*{{{heading}}}\n")));
                parts.push(read_text(&path)?);
            }
        }
        let pdf = root
            .join("statements/.pdf")
            .join(language)
            .join("problem.pdf");
        let (kind, content) = match &parts[..] {
            [] if is_usable(&pdf) => ("pdf", files::read(&pdf)?),
            [] => continue,
            _ => ("tex", parts.join("\n").into()),
        };
        found.insert(
            code.to_owned(),
            Statement {
                kind,
                content,
                folder,
            },
        );
    }
    Ok(found)
}
