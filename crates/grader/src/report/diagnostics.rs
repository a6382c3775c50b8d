//! Errors and warnings, laid out as a compiler lays out its own.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Console, Detail};
use crate::model::text::{count, printable};
use crate::model::{Diagnostic, Report};

/// Of each kind, the rest are only counted, unless `-v` asks for all.
const MAX_SHOWN: usize = 10;

pub fn render(report: &Report, console: &Console, colour: bool) -> String {
    let renderer = if colour {
        Renderer::styled()
    } else {
        Renderer::plain()
    }
    .term_width(console.width);
    let most = if console.detail == Detail::Verbose {
        usize::MAX
    } else {
        MAX_SHOWN
    };
    let mut text = String::new();
    for (level, noun, all) in [
        (Level::WARNING, "more warning", &report.diagnostics.warnings),
        (
            Level::WARNING.with_name("not checked"),
            "more unchecked part",
            &report.diagnostics.unchecked,
        ),
        (
            Level::ERROR.with_name("fault"),
            "more fault",
            &report.faults,
        ),
        (Level::ERROR, "more error", &report.diagnostics.errors),
    ] {
        for diagnostic in all.iter().take(most) {
            let rendered = renderer.render(&[group(level.clone(), diagnostic, console)]);
            // With no source to show, the margin's bar stands alone.
            text += &if diagnostic.place.is_none() {
                rendered
                    .lines()
                    .filter(|line| line.trim() != "|")
                    .collect::<Vec<_>>()
                    .join("\n")
            } else {
                rendered
            };
            text.push('\n');
        }
        if all.len() > most {
            text += &format!("… and {}; -v shows all\n", count(all.len() - most, noun));
        }
    }
    if !report.diagnostics.unchecked.is_empty()
        && !report.allow_unchecked
        && !report.results.is_empty()
    {
        text += "The exit code is 2 for what was not checked; --allow-unchecked accepts that.\n";
    } else if !report.diagnostics.unchecked.is_empty() && report.results.is_empty() {
        text += "Nothing was checked, so the exit code is 2.\n";
    }
    text
}

fn group<'a>(level: Level<'a>, diagnostic: &Diagnostic, console: &Console) -> Group<'a> {
    let mut group = Group::with_title(level.primary_title(printable(&diagnostic.message)));
    if let Some(path) = diagnostic.path.as_ref().map(|path| console.path(path)) {
        group = match &diagnostic.place {
            None => group.element(Origin::path(path)),
            Some(place) => {
                let shown = |end: usize| printable(place.text[..end].replace('\t', " "));
                let span = shown(place.span.start).len()..shown(place.span.end).len();
                let snippet = Snippet::source(shown(place.text.len()))
                    .line_start(place.line)
                    .path(path);
                group.element(snippet.annotation(AnnotationKind::Primary.span(span)))
            }
        };
    }
    match &diagnostic.help {
        Some(help) => group.element(Level::HELP.message(printable(help))),
        None => group,
    }
}
