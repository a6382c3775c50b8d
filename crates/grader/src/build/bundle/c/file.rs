//! Reads one C or C++ file, and lists the directives that matter to a bundle.

use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::build::bundle::source_file::{self, error_at};
use crate::build::c_tokens::{self, Token};
use crate::model::Diagnostic;

pub struct File {
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// Each directive with its bytes, in order.
    pub directives: Vec<(Directive, Range<usize>)>,
    pub guard: Option<Guard>,
}

#[derive(PartialEq)]
pub enum Directive {
    /// `#if`, `#ifdef` or `#ifndef`. It holds the macro if it only tests that one is not defined.
    If(Option<String>),
    /// `#else`, `#elif` and the like.
    Else,
    EndIf,
    Define(String),
    Undefine(String),
    PragmaOnce,
    /// The header's name, with its quotes or angle brackets.
    Include(String),
    /// `__has_include`, with the header's name. Its bytes are only a part of the line.
    HasInclude(String),
}

/// The block from `#ifndef NAME` to the file's last `#endif`, if it defines `NAME` itself.
pub struct Guard {
    pub name: String,
    /// The index of the `#ifndef` among the directives. The block has all those after it.
    pub start: usize,
    /// Whether the file has no code outside the block.
    pub is_whole_file: bool,
}

impl File {
    pub fn read(path: &Path, is_header: bool) -> Result<Self, Diagnostic> {
        Self::parse(path, source_file::read(path)?, is_header)
    }

    /// This header without its indentation, its blank lines and the comments between its lines.
    pub fn compact(&self) -> Result<Self, Diagnostic> {
        let lines = c_tokens::split(&self.text).unwrap_or_default();
        let lines = lines
            .iter()
            .flat_map(|line| [&self.text[span(line)], b"\n"]);
        Self::parse(&self.path, Vec::from_iter(lines).concat(), true)
    }

    fn parse(path: &Path, text: Vec<u8>, is_header: bool) -> Result<Self, Diagnostic> {
        let error = |range, message: &str| error_at(path, &text, range, message);
        let lines = c_tokens::split(&text)
            .map_err(|at| error(at..at + 2, "this comment or raw string has no end"))?;
        if is_header && let Some(range) = lines.iter().find_map(|line| needs_own_file(line)) {
            let help = "take this out of the header, or use `#pragma once` and plain conditions";
            return Err(error(range, "this means something else in a bundle").help(help));
        }
        let directives = Vec::from_iter(lines.iter().flat_map(|line| directives_of(line)));
        let mut open = Vec::new();
        for (directive, range) in &directives {
            match directive {
                Directive::If(_) => open.push(range.clone()),
                Directive::Else | Directive::EndIf if open.is_empty() => {
                    return Err(error(range.clone(), "this has no `#if`"));
                }
                Directive::EndIf => _ = open.pop(),
                _ => {}
            }
        }
        if let Some(range) = open.pop() {
            return Err(error(range, "this has no `#endif`"));
        }
        Ok(Self {
            path: path.to_owned(),
            guard: find_guard(&directives, &lines),
            directives,
            text,
        })
    }
}

fn words(line: &[Token]) -> Vec<&str> {
    line.iter().map(|token| &*token.text).collect()
}

fn span(tokens: &[Token]) -> Range<usize> {
    tokens[0].range.start..tokens[tokens.len() - 1].range.end
}

/// The bytes of `line`, if it works only while its header is a file of its own.
fn needs_own_file(line: &[Token]) -> Option<Range<usize>> {
    let words = words(line);
    let is_lost = words.contains(&"__INCLUDE_LEVEL__")
        || words.starts_with(&["#", "include", "__FILE__"])
        || words.starts_with(&["_Pragma", "(", "\"once\""]);
    is_lost.then(|| span(line))
}

fn directives_of(line: &[Token]) -> Vec<(Directive, Range<usize>)> {
    let words = words(line);
    let directive = match words[..] {
        ["#", "ifndef", name]
        | ["#", "if", "!", "defined", name]
        | ["#", "if", "!", "defined", "(", name, ")"] => Directive::If(Some(name.into())),
        ["#", "if" | "ifdef" | "ifndef", ..] => Directive::If(None),
        ["#", "else" | "elif" | "elifdef" | "elifndef", ..] => Directive::Else,
        ["#", "endif", ..] => Directive::EndIf,
        // This stands in for the operator on old compilers, and names no header.
        ["#", "define", "__has_include", ..] => return Vec::new(),
        ["#", "define", name, ..] => Directive::Define(name.into()),
        ["#", "undef", name, ..] => Directive::Undefine(name.into()),
        ["#", "pragma", "once", ..] => Directive::PragmaOnce,
        ["#", "include", name, ..] => Directive::Include(name.into()),
        _ => return Vec::new(),
    };
    let mut directives = vec![(directive, span(line))];
    for (words, tokens) in words.windows(4).zip(line.windows(4)) {
        if let ["__has_include", "(", name, ")"] = words {
            directives.push((Directive::HasInclude(name.to_string()), span(tokens)));
        }
    }
    directives
}

/// The conditionals of `directives` must be balanced.
fn find_guard(directives: &[(Directive, Range<usize>)], lines: &[Vec<Token>]) -> Option<Guard> {
    let (last, end) = directives.last()?;
    if *last != Directive::EndIf {
        return None;
    }
    let (mut depth, mut defined) = (0, Vec::new());
    for (start, (directive, range)) in directives.iter().enumerate().rev() {
        match (directive, depth) {
            (Directive::If(Some(name)), 1) if defined.contains(&name) => {
                return Some(Guard {
                    name: name.clone(),
                    start,
                    is_whole_file: span(&lines[0]) == *range && span(lines.last()?) == *end,
                });
            }
            (Directive::If(_) | Directive::Else, 1) => return None,
            (Directive::Define(name), 1) => defined.push(name),
            (Directive::If(_), _) => depth -= 1,
            (Directive::EndIf, _) => depth += 1,
            _ => {}
        }
    }
    None
}
