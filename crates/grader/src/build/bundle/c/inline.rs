//! Writes a C or C++ source with its local headers in the places of their `#include` lines.
//!
//! No condition is evaluated, because the judge's macros are not known. Every copy of a header keeps
//! its guard, and `#pragma once` becomes a guard, so the compiler picks the copy that counts. A copy
//! is left out only where its guard is defined whichever way the conditions go.

use std::collections::BTreeMap;
use std::ops::Range;

use super::file::{Directive, File, Guard};
use super::headers::Headers;
use crate::build::bundle::source_file::{MAX_DEPTH, MAX_WORK, error_at};
use crate::model::Diagnostic;

pub struct Inlined {
    pub text: Vec<u8>,
    pub warnings: Vec<Diagnostic>,
}

struct Inliner<'a> {
    headers: &'a Headers,
    /// The number of `#define` lines for each macro that no `#undef` names.
    definitions: BTreeMap<&'a str, usize>,
    /// The guards that are certainly defined at this point.
    defined: Vec<String>,
    /// The bytes of all the copies so far.
    work: usize,
    output: Inlined,
}

/// The result starts with `top`.
pub fn inline(headers: &Headers, top: &str) -> Result<Inlined, Diagnostic> {
    let mut definitions = BTreeMap::new();
    for directive in headers.directives() {
        if let Directive::Define(name) = directive {
            *definitions.entry(name.as_str()).or_default() += 1;
        }
    }
    for directive in headers.directives() {
        if let Directive::Undefine(name) = directive {
            definitions.remove(name.as_str());
        }
    }
    let mut inliner = Inliner {
        headers,
        definitions,
        defined: Vec::new(),
        work: 0,
        output: Inlined {
            text: top.into(),
            warnings: Vec::new(),
        },
    };
    inliner.write_file(0, 0)?;
    Ok(inliner.output)
}

impl<'a> Inliner<'a> {
    fn write(&mut self, text: impl AsRef<[u8]>) {
        self.output.text.extend_from_slice(text.as_ref());
    }

    fn write_file(&mut self, index: usize, depth: usize) -> Result<(), Diagnostic> {
        let file = &self.headers.files[index];
        let once = once_macro(file, index);
        let guard = file.guard.as_ref();
        let guard = guard.filter(|guard| self.definitions.contains_key(&*guard.name));
        let is_repeat = |name: &String| self.defined.contains(name);
        if once.as_ref().is_some_and(is_repeat)
            || guard.is_some_and(|guard| guard.is_whole_file && is_repeat(&guard.name))
        {
            return Ok(());
        }
        self.work += file.text.len();
        if let Some(name) = &once {
            self.write(format!("#ifndef {name}\n"));
        }
        self.write_content(index, guard, depth)?;
        // A backslash at the end of the file must not join the next line to it.
        if file.text.trim_ascii_end().ends_with(b"\\") {
            self.write("\n");
        }
        if once.is_some() {
            self.write("#endif\n");
        }
        Ok(())
    }

    fn write_content(
        &mut self,
        index: usize,
        guard: Option<&Guard>,
        depth: usize,
    ) -> Result<(), Diagnostic> {
        let file = &self.headers.files[index];
        // For each open conditional, how many guards were defined before it.
        let mut open: Vec<Option<usize>> = Vec::new();
        let mut written = 0;
        for (position, (directive, range)) in file.directives.iter().enumerate() {
            let mut replace = |inliner: &mut Self, end: usize| {
                inliner.write(&file.text[written..range.start]);
                written = end;
            };
            let starting = guard.filter(|guard| guard.start == position);
            match (directive, starting) {
                (_, Some(guard)) if self.defined.contains(&guard.name) => {
                    replace(self, file.directives[file.directives.len() - 1].1.end);
                    break;
                }
                // Only this block defines its guard, so after it the block has run, here or earlier.
                (_, Some(guard)) if self.definitions[&*guard.name] == 1 => open.push(None),
                (Directive::If(_), _) => open.push(Some(self.defined.len())),
                (Directive::Else | Directive::EndIf, _) => {
                    if let Some(Some(before)) = open.last() {
                        self.defined.truncate(*before);
                    }
                    if *directive == Directive::EndIf {
                        open.pop();
                    }
                }
                (Directive::Define(name), _) if guard.is_some_and(|own| own.name == *name) => {
                    self.defined.push(name.clone());
                }
                (Directive::PragmaOnce, _) => {
                    let name = once_macro(file, index).unwrap_or_default();
                    replace(self, range.end);
                    self.write(format!("#define {name}"));
                    self.defined.push(name);
                }
                (Directive::HasInclude(name), _) if self.headers.find(index, name).is_some() => {
                    replace(self, range.end);
                    self.write("1");
                    self.warn_of_has_include(file, range);
                }
                (Directive::Include(name), _) => {
                    if let Some(header) = self.headers.find(index, name) {
                        self.check_bounds(file, range, depth)?;
                        let is_bare = file.text[range.end..].starts_with(b"\n");
                        replace(self, range.end + usize::from(is_bare));
                        self.write_file(header, depth + 1)?;
                    }
                }
                _ => {}
            }
        }
        self.write(&file.text[written..]);
        self.defined.extend(guard.map(|guard| guard.name.clone()));
        Ok(())
    }

    fn check_bounds(&self, file: &File, at: &Range<usize>, depth: usize) -> Result<(), Diagnostic> {
        let (message, help) = if depth >= MAX_DEPTH {
            (
                "this header is included again from within itself, and has no guard",
                "start it with `#pragma once`; a file that includes itself on purpose cannot be inlined",
            )
        } else if self.work > MAX_WORK {
            (
                "the bundle would have too many copies of this header",
                "give the headers `#pragma once`, and include them outside any `#if`",
            )
        } else {
            return Ok(());
        };
        Err(error_at(&file.path, &file.text, at.clone(), message).help(help))
    }

    fn warn_of_has_include(&mut self, file: &File, range: &Range<usize>) {
        let message = "this is true here, so it is true in the bundle too";
        let warning = error_at(&file.path, &file.text, range.clone(), message)
            .help("to keep a header from the judge, test a macro such as LOCAL instead");
        if !self.output.warnings.contains(&warning) {
            self.output.warnings.push(warning);
        }
    }
}

/// The macro that stands in for the file's `#pragma once`. The hash keeps it apart from those of
/// an earlier bundle that the program includes.
fn once_macro(file: &File, index: usize) -> Option<String> {
    let mut directives = file.directives.iter();
    directives.find(|(directive, _)| *directive == Directive::PragmaOnce)?;
    Some(format!(
        "ONCE_{index}_{:.6}",
        blake3::hash(&file.text).to_hex()
    ))
}
