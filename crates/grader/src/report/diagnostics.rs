//! Prints errors and warnings on stderr, laid out like a compiler's.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::console::{Console, print_to_stderr};
use crate::model::text::{count, printable};
use crate::model::{Diagnostic, Report};

/// How many diagnostics of each kind are shown without `-v`. The rest are only counted.
const MAX_SHOWN: usize = 10;

/// The kinds of diagnostic that a report holds.
#[derive(Clone, Copy)]
pub enum Kind {
    /// A student of a class has no grade.
    Review,
    Error,
    Fault,
    Unchecked,
    Warning,
}

impl Kind {
    /// The most severe kind comes first.
    pub const ALL: [Self; 5] = [
        Self::Review,
        Self::Error,
        Self::Fault,
        Self::Unchecked,
        Self::Warning,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::Review => "review",
            Self::Error => "error",
            Self::Fault => "fault",
            Self::Unchecked => "not checked",
            Self::Warning => "warning",
        }
    }

    pub fn list<'r>(self, report: &'r Report) -> &'r [Diagnostic] {
        match self {
            Self::Review => &report.reviews,
            Self::Error => &report.diagnostics.errors,
            Self::Fault => &report.faults,
            Self::Unchecked => &report.diagnostics.unchecked,
            Self::Warning => &report.diagnostics.warnings,
        }
    }

    /// Whether a diagnostic of this kind keeps the run from passing.
    pub fn fails(self, report: &Report) -> bool {
        match self {
            Self::Review | Self::Error | Self::Fault => true,
            Self::Unchecked => !report.allow_unchecked,
            Self::Warning => report.deny_warnings,
        }
    }
}

impl Console {
    pub fn print_diagnostics(&self, warnings: &[Diagnostic], errors: &[Diagnostic]) {
        self.print_kind(Kind::Warning, warnings);
        self.print_kind(Kind::Error, errors);
    }

    /// Errors come last, where the user sees them without scrolling.
    pub fn print_report_diagnostics(&self, report: &Report) {
        for kind in Kind::ALL.into_iter().rev() {
            self.print_kind(kind, kind.list(report));
        }
        if report.results.is_empty() && !report.diagnostics.unchecked.is_empty() {
            print_to_stderr("Nothing was checked, so the exit code is 2.\n");
        } else if report.is_unchecked() {
            print_to_stderr(
                "The exit code is 2 because something was not checked; --allow-unchecked accepts that.\n",
            );
        }
    }

    fn print_kind(&self, kind: Kind, diagnostics: &[Diagnostic]) {
        let (level, noun) = match kind {
            Kind::Review => (Level::ERROR, "more student"),
            Kind::Error => (Level::ERROR, "more error"),
            Kind::Fault => (Level::ERROR, "more fault"),
            Kind::Unchecked => (Level::WARNING, "more unchecked part"),
            Kind::Warning => (Level::WARNING, "more warning"),
        };
        // The teacher has to deal with every one of these students.
        let max = if matches!(kind, Kind::Review) {
            usize::MAX
        } else {
            self.limit(MAX_SHOWN)
        };
        let level = level.with_name(kind.name());
        for diagnostic in diagnostics.iter().take(max) {
            print_to_stderr(&self.render(level.clone(), diagnostic));
        }
        if diagnostics.len() > max {
            let rest = count(diagnostics.len() - max, noun);
            print_to_stderr(&format!("… and {rest}; -v shows all\n"));
        }
    }

    fn render(&self, level: Level, diagnostic: &Diagnostic) -> String {
        let mut group = Group::with_title(level.primary_title(printable(&diagnostic.message)));
        let path = diagnostic.path.as_ref().map(|path| self.path(path));
        if let Some(place) = &diagnostic.place {
            let up_to = |end: usize| printable(place.text[..end].replace('\t', " "));
            let span = up_to(place.span.start).len()..up_to(place.span.end).len();
            let snippet = Snippet::source(up_to(place.text.len())).line_start(place.line);
            let underline = AnnotationKind::Primary.span(span);
            group = group.element(snippet.path(path).annotation(underline));
        } else if let Some(path) = &path {
            group = group.element(Origin::path(path));
        }
        if let Some(help) = &diagnostic.help {
            group = group.element(Level::HELP.message(printable(help)));
        }
        let renderer = if self.colour_stderr {
            Renderer::styled()
        } else {
            Renderer::plain()
        };
        let rendered = renderer.term_width(self.width).render(&[group]);
        // With no source line to show, the bar of the margin would stand alone on its line.
        let is_kept = |line: &&str| diagnostic.place.is_some() || line.trim() != "|";
        Vec::from_iter(rendered.lines().filter(is_kept)).join("\n") + "\n"
    }
}
