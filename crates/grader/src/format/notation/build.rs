//! Builds the structure of a format from its notation, and refuses one that could not be read.

use std::collections::BTreeSet;

use super::fault::{Built, Fault};
use super::names;
use super::rules::RuleSite;
use super::syntax::{Domain, Element, Part};
use super::terms::Extent;
use super::values::Context;
use crate::format::expression::Expression;
use crate::format::rule::Rule;
use crate::format::structure::{Count, Format, Item, Kind, Layout, ListId};

/// How many letters all the brackets together may list.
const MAX_LETTERS: usize = 200_000;

pub fn format<'a>(elements: &[Element<'a>]) -> Built<'a, Format> {
    let mut builder = Builder::default();
    builder.lines(ListId::ROOT, elements)?;
    for &(list, text) in &builder.free_counts {
        check_delimited(&builder.format, list, text)?;
    }
    names::make_unique(&mut builder.format);
    Ok(builder.format)
}

#[derive(Default)]
struct Builder<'a> {
    format: Format,
    /// The lists whose count is a range, each with the text of that range.
    free_counts: Vec<(ListId, &'a str)>,
    letters: usize,
}

/// What is on the line of the input that is being described.
#[derive(Clone, Copy, PartialEq)]
enum Line {
    Empty,
    Values,
    Group,
}

impl<'a> Builder<'a> {
    /// Fills a list whose rows are whole lines.
    fn lines(&mut self, list: ListId, elements: &[Element<'a>]) -> Built<'a, ()> {
        let is_slash = |at| {
            matches!(
                elements.get(at),
                Some(Element {
                    part: Part::Slash,
                    ..
                })
            )
        };
        if is_slash(0) && !is_slash(1) {
            let help = "remove it, or write `/ /` for a blank line";
            return Err(Fault::new(elements[0].text, "this ends no line", help));
        }
        let (mut line, mut subject) = (Line::Empty, None);
        for (at, element) in elements.iter().enumerate() {
            match (&element.part, line) {
                (Part::Slash | Part::LineBreak, _) => {
                    if line == Line::Values || (at > 0 && is_slash(at - 1) && is_slash(at)) {
                        self.format.end_line(list);
                    }
                    line = Line::Empty;
                }
                (Part::Compare(..) | Part::Rule(_), _) => self.rule(list, subject, element)?,
                (Part::Group(alternatives), Line::Empty) => {
                    (line, subject) = (Line::Group, self.group(list, element, alternatives)?);
                }
                (Part::Group(_), _) | (_, Line::Group) => {
                    let message = "a group has whole lines, so it cannot share one";
                    let help = "put a `/` before this; values repeat on a line as in `a:1..9*n`";
                    return Err(Fault::new(element.text, message, help));
                }
                _ => (line, subject) = (Line::Values, self.on_line(list, element)?),
            }
        }
        if line == Line::Values {
            self.format.end_line(list);
        }
        Ok(())
    }

    fn rule(
        &mut self,
        scope: ListId,
        subject: Option<ListId>,
        element: &Element<'a>,
    ) -> Built<'a, ()> {
        let (format, text) = (&self.format, element.text);
        let site = RuleSite {
            format,
            scope,
            subject,
            text,
        };
        let kind = match &element.part {
            Part::Compare(left, relation, right) => site.compare([left, right], *relation)?,
            Part::Rule(term) => site.named(term)?,
            _ => return Err(misused_brackets(text)),
        };
        self.format.rules.push(Rule { scope, kind });
        Ok(())
    }

    fn list(&mut self, parent: ListId, layout: Layout, count: &Extent<'a>) -> Built<'a, ListId> {
        let built = Context::new(&self.format, parent).count(count)?;
        let list = self.format.add_list(parent, layout, built);
        if count.high.is_some() {
            self.free_counts.push((list, count.text));
        }
        Ok(list)
    }

    /// Returns the list that repeats it, if it has a count.
    fn group(
        &mut self,
        parent: ListId,
        element: &Element<'a>,
        alternatives: &[Vec<Element<'a>>],
    ) -> Built<'a, Option<ListId>> {
        let count = element.count.as_ref();
        let repeated = (count.map(|count| self.list(parent, Layout::Lines, count))).transpose()?;
        let list = repeated.unwrap_or(parent);
        let before = self.format[list].items.len();
        match (alternatives, repeated) {
            ([_], None) => {
                let help = "write `*` and a count right after it, as in `(x:1..9 y:1..9)*n`";
                return Err(Fault::new(element.text, "this group has no count", help));
            }
            ([elements], _) => self.lines(list, elements)?,
            _ => self.choice(list, alternatives)?,
        }
        if self.format[list].items.len() == before {
            let help = "put values in it, as in `(x:1..9 y:1..9)*n`";
            return Err(Fault::new(element.text, "this group has no lines", help));
        }
        Ok(repeated)
    }

    fn choice(&mut self, list: ListId, alternatives: &[Vec<Element<'a>>]) -> Built<'a, ()> {
        // The earlier items are set aside, or the branches would join a choice that ends them.
        let earlier = std::mem::take(&mut self.format[list].items);
        let mut words = BTreeSet::new();
        for elements in alternatives {
            let is_content = |element: &&Element| !matches!(element.part, Part::LineBreak);
            let Some(first) = elements.iter().find(is_content) else {
                continue;
            };
            let branch = self.format.add_branch(list);
            self.lines(branch, elements)?;
            let word = self.format[branch].items.first();
            let word = word.and_then(|item| self.format.fixed_word(item));
            if !word.is_some_and(|word| words.insert(word.to_owned())) {
                let message = "each alternative must start with a fixed word of its own";
                let help = "write a choice as in `(1 x:1..9 | 2 y:1..9)` or `(\"a\" | \"b\")`";
                return Err(Fault::new(first.text, message, help));
            }
        }
        self.format[list].items.splice(..0, earlier);
        Ok(())
    }

    /// Adds a value. Returns the list that repeats it, if it has a count.
    fn on_line(&mut self, parent: ListId, element: &Element<'a>) -> Built<'a, Option<ListId>> {
        let count = element.count.as_ref();
        let repeated = (count.map(|count| self.list(parent, Layout::Words, count))).transpose()?;
        let (value, rules) = match &element.part {
            Part::Bracketed(elements) => (elements.split_first())
                .filter(|(value, _)| value.count.is_none() && repeated.is_some())
                .ok_or_else(|| misused_brackets(element.text))?,
            _ => (element, &[][..]),
        };
        let Part::Value(names, domain) = &value.part else {
            return Err(misused_brackets(element.text));
        };
        let list = repeated.unwrap_or(parent);
        if names.len() > 1 && repeated.is_some() {
            let message = "several names cannot share a count";
            let help =
                "write `(u,v:1..9)*n` for lines of pairs, or `a:1..9*n / b:1..9*n` for arrays";
            return Err(Fault::new(element.text, message, help));
        }
        if names.is_empty() {
            self.field(list, None, domain, value.text)?;
        }
        for name in names {
            self.field(list, Some(name), domain, value.text)?;
        }
        (rules.iter()).try_for_each(|rule| self.rule(list, None, rule))?;
        Ok(repeated)
    }

    fn field(
        &mut self,
        mut list: ListId,
        name: Option<&'a str>,
        domain: &Domain<'a>,
        text: &'a str,
    ) -> Built<'a, ()> {
        name.map_or(Ok(()), |name| names::check_free(&self.format, list, name))?;
        let kind = match domain {
            Domain::Numbers(extent) => Context::new(&self.format, list).numbers(extent)?,
            Domain::Words(words) if BTreeSet::from_iter(words).len() < words.len() => {
                return Err(Fault::new(text, "a word is listed twice", "remove one"));
            }
            Domain::Words(words) => Kind::Word(words.clone()),
            Domain::Letters(ranges, length) => {
                let one = Count::Exact(Expression::Number(1));
                list = match length {
                    Some(length) => self.list(list, Layout::Letters, length)?,
                    None => self.format.add_list(list, Layout::Letters, one),
                };
                Kind::Letter(self.letters(ranges, text)?)
            }
        };
        (self.format).add_field(list, name.unwrap_or_default().to_owned(), kind);
        Ok(())
    }

    fn letters(&mut self, ranges: &[(char, char)], text: &'a str) -> Built<'a, Vec<char>> {
        let mut letters = Vec::new();
        for &(first, last) in ranges {
            if first > last {
                let message = format!("the range `{first}-{last}` is empty");
                let help = "put the lower letter first, or write `\\-` for a hyphen";
                return Err(Fault::new(text, message, help));
            }
            self.letters += (first..=last).count();
            if self.letters > MAX_LETTERS {
                let help = format!("list at most {MAX_LETTERS} in the whole format");
                return Err(Fault::new(text, "these are too many letters", help));
            }
            letters.extend((first..=last).filter(|letter| !letter.is_ascii_whitespace()));
        }
        letters.sort_unstable();
        letters.dedup();
        Ok(letters)
    }
}

/// Fails if nothing in an input would show where `id` ends.
fn check_delimited<'a>(format: &Format, id: ListId, count: &'a str) -> Built<'a, ()> {
    let (list, parent) = (&format[id], format[id].parent.unwrap_or(ListId::ROOT));
    let mut after = format[parent].items.rsplit(|item| *item == Item::List(id));
    let after = after.next().unwrap_or_default();
    let ends_line = after.first() == Some(&Item::EndOfLine);
    let ends_input = after.is_empty() && parent == ListId::ROOT;
    let may_be_empty = matches!(&list.count, Count::Free(n) if n.low == Expression::Number(0));
    let help = match list.layout {
        Layout::Words if !ends_line => "put them last on their line, or give an exact count",
        Layout::Letters if may_be_empty && !ends_line => {
            "only the last word of a line can be empty, so start the range from 1"
        }
        Layout::Lines if !ends_input && format.terminator(after).is_none() => {
            "put them last, follow them with a fixed line such as `0 0`, or give an exact count"
        }
        _ => return Ok(()),
    };
    let message = "nothing in an input would show where these end";
    Err(Fault::new(count, message, help))
}

fn misused_brackets(at: &str) -> Fault<'_> {
    let message = "expected one value and its rules in these brackets, and then a count";
    Fault::new(at, message, "letters need a name, as in `s:[a-z]{n}`")
}
