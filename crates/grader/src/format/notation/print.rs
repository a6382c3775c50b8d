//! Prints a format in the notation. It reads back as an equal format, except that its rules are
//! then in the order in which they were printed, and that arithmetic on numbers is worked out.

use std::fmt;

use super::print_terms::{is_number, letters, words};
use super::shorthand::{KEYWORDS, Keyword, implied_fields, implied_vertices};
use crate::format::expression::Expression;
use crate::format::rule::{Rule, RuleKind};
use crate::format::structure::{FieldId, Format, Item, Kind, Layout, ListId};

/// A format that is longer than this gets a line of text for each line of the input.
const MAX_WIDTH: usize = 80;

impl fmt::Display for Format {
    /// There is no line break at the end. With `{:#}`, there is none at all.
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let printer = |is_tall| Printer {
            format: self,
            is_tall,
        };
        let text = printer(false).block(ListId::ROOT);
        if formatter.alternate() || text.chars().count() <= MAX_WIDTH {
            return formatter.write_str(&text);
        }
        formatter.write_str(&printer(true).block(ListId::ROOT))
    }
}

struct Printer<'a> {
    format: &'a Format,
    /// Whether line breaks are used in place of `/`.
    is_tall: bool,
}

impl Printer<'_> {
    /// What a row of `list` holds, and the rules that hold in it.
    fn block(&self, list: ListId) -> String {
        let (mut parts, lines) = (Vec::new(), self.lines(list));
        for (at, line) in lines.iter().enumerate() {
            let follows_blank = at > 0 && lines[at - 1].is_empty();
            match (&**line, self.is_tall) {
                ("", false) if follows_blank => parts.push("/"),
                ("", _) => parts.push("/ /"),
                (line, false) if at > 0 && !follows_blank => parts.extend(["/", line]),
                (line, _) => parts.push(line),
            }
        }
        parts.join(if self.is_tall { "\n" } else { " " })
    }

    /// A text for each line and each group in `list`.
    fn lines(&self, list: ListId) -> Vec<String> {
        let format = self.format;
        let items = &format[list].items;
        let rules = format.rules.iter().filter(|rule| rule.scope == list);
        let last_item = |rule| items.iter().rposition(|item| self.is_about(rule, item));
        let rules: Vec<_> = rules.map(|rule| (last_item(rule), rule)).collect();
        let (mut lines, mut line, mut later) = (Vec::new(), Vec::new(), Vec::new());
        for (at, item) in items.iter().enumerate() {
            line.extend(self.item(item));
            for (_, rule) in rules.iter().filter(|(last, _)| *last == Some(at)) {
                match self.short_rule(rule, item) {
                    Some(word) => line.push(word.to_owned()),
                    None => later.push(self.long_rule(rule)),
                }
            }
            let is_on_line = match item {
                Item::Field(_) => true,
                Item::List(inner) => format[*inner].layout != Layout::Lines,
                Item::Choice(_) | Item::EndOfLine => false,
            };
            if !is_on_line || at + 1 == items.len() {
                line.append(&mut later);
                lines.push(std::mem::take(&mut line).join(" "));
            }
        }
        for (_, rule) in rules.iter().filter(|(last, _)| last.is_none()) {
            match lines.last_mut().filter(|line| !line.is_empty()) {
                Some(line) => *line = format!("{line} {}", self.long_rule(rule)),
                None => lines.push(self.long_rule(rule)),
            }
        }
        lines
    }

    fn item(&self, item: &Item) -> Option<String> {
        let format = self.format;
        let list = match item {
            Item::EndOfLine => return None,
            Item::Field(field) => return Some(self.field(*field)),
            Item::Choice(branches) => return Some(self.choice(branches)),
            Item::List(list) => *list,
        };
        let count = format.show_count(list);
        let has_rules = format.rules.iter().any(|rule| rule.scope == list);
        Some(match (format[list].layout, &format[list].items[..]) {
            (Layout::Letters, [letter]) if count == "1" => self.item(letter)?,
            (Layout::Letters, [letter]) => format!("{}{{{count}}}", self.item(letter)?),
            (Layout::Words, _) if has_rules => format!("[{}]*{count}", self.block(list)),
            (Layout::Words, _) => format!("{}*{count}", self.block(list)),
            (_, [Item::Choice(branches)]) if !has_rules => {
                format!("{}*{count}", self.choice(branches))
            }
            _ => match self.block(list) {
                block if block.contains('\n') => format!("(\n  {}\n)*{count}", indented(&block)),
                block => format!("({block})*{count}"),
            },
        })
    }

    fn choice(&self, branches: &[ListId]) -> String {
        let blocks = branches.iter().map(|&branch| indented(&self.block(branch)));
        match &Vec::from_iter(blocks)[..] {
            [only] => format!("({only} |)"),
            blocks if self.is_tall => format!("(\n  {}\n)", blocks.join("\n| ")),
            blocks => format!("({})", blocks.join(" | ")),
        }
    }

    fn field(&self, id: FieldId) -> String {
        let field = &self.format[id];
        let domain = match &field.kind {
            Kind::Integer(bounds) => self.format.show_bounds(bounds, field.list),
            Kind::Real { low, high, .. } => [low, high].map(|end| field.kind.show(*end)).join(".."),
            Kind::Word(all) => match &all[..] {
                [word] if field.name.is_empty() && is_number(word) => word.clone(),
                _ => words(all),
            },
            Kind::Letter(all) => letters(all),
        };
        match &*field.name {
            "" => domain,
            name => format!("{name}:{domain}"),
        }
    }

    /// Whether `rule` mentions `item`, or something inside it.
    fn is_about(&self, rule: &Rule, item: &Item) -> bool {
        let format = self.format;
        let holds = |inner| match item {
            Item::List(list) => format.is_within(inner, *list),
            Item::Choice(branches) => branches.iter().any(|&list| format.is_within(inner, list)),
            Item::Field(_) | Item::EndOfLine => false,
        };
        let has_field =
            |field: &FieldId| *item == Item::Field(*field) || holds(format[*field].list);
        let has_leaf = |expression: &Expression| {
            expression.leaves().into_iter().any(|leaf| match leaf {
                Expression::Field(field)
                | Expression::Length(field)
                | Expression::Total(_, field) => has_field(field),
                Expression::Index(list) => holds(*list),
                _ => false,
            })
        };
        match &rule.kind {
            RuleKind::Compare(left, _, right) => has_leaf(left) || has_leaf(right),
            RuleKind::Distinct(fields) => fields.iter().any(has_field),
            RuleKind::Sorted(field, _)
            | RuleKind::Permutation(field)
            | RuleKind::Symmetric(field) => has_field(field),
            RuleKind::Graph { ends, vertices, .. } => {
                (ends.iter().chain([&vertices.low, &vertices.high])).any(has_leaf)
            }
            RuleKind::Fixed(_, field, value) => has_field(field) || has_leaf(value),
            RuleKind::Among { member, pool } => has_field(member) || has_field(pool),
            RuleKind::Disjoint(first, second) => first.iter().chain(second).any(has_field),
        }
    }

    /// The word that stands for `rule` right after `item`, if one does.
    fn short_rule(&self, rule: &Rule, item: &Item) -> Option<&'static str> {
        let ((word, keyword), Item::List(subject)) = (keyword(&rule.kind)?, item) else {
            return None;
        };
        let implied = implied_fields(self.format, keyword, *subject)?;
        let is_implied = match &rule.kind {
            RuleKind::Distinct(fields) => *fields == implied,
            RuleKind::Graph { ends, vertices, .. } => {
                implied.into_iter().map(Expression::Field).eq(ends.clone())
                    && implied_vertices(self.format, rule.scope, ends).as_ref() == Some(vertices)
            }
            RuleKind::Sorted(field, _)
            | RuleKind::Permutation(field)
            | RuleKind::Symmetric(field) => implied == [*field],
            RuleKind::Compare(..)
            | RuleKind::Fixed(..)
            | RuleKind::Among { .. }
            | RuleKind::Disjoint(..) => false,
        };
        is_implied.then_some(word)
    }

    fn long_rule(&self, rule: &Rule) -> String {
        let (format, scope) = (self.format, rule.scope);
        let name = |field: &FieldId| format[*field].name.clone();
        let arguments = match &rule.kind {
            RuleKind::Compare(left, relation, right) => {
                return format.show_comparison(scope, [left, right], *relation);
            }
            RuleKind::Distinct(fields) => fields.iter().map(name).collect(),
            RuleKind::Sorted(field, _)
            | RuleKind::Permutation(field)
            | RuleKind::Symmetric(field) => vec![name(field)],
            RuleKind::Graph { ends, vertices, .. } => {
                let mut arguments = format.show_pair(scope, ends.each_ref()).to_vec();
                if implied_vertices(format, scope, ends).as_ref() != Some(vertices) {
                    arguments.push(format.show_bounds(vertices, scope));
                }
                arguments
            }
            RuleKind::Among { member, pool } => vec![name(member), name(pool)],
            RuleKind::Disjoint(first, second) => first.iter().chain(second).map(name).collect(),
            RuleKind::Fixed(_, field, Expression::Number(value)) => {
                vec![name(field), format.show_constant(*field, *value)]
            }
            RuleKind::Fixed(_, field, value) => {
                vec![name(field), format.show_expression(value, scope)]
            }
        };
        let word = keyword(&rule.kind).map_or("", |(word, _)| word);
        format!("{word}({})", arguments.join(","))
    }
}

fn keyword(kind: &RuleKind) -> Option<(&'static str, Keyword)> {
    let keyword = match kind {
        RuleKind::Compare(..) => return None,
        RuleKind::Distinct(_) => Keyword::Distinct,
        RuleKind::Sorted(_, order) => Keyword::Sorted(*order),
        RuleKind::Permutation(_) => Keyword::Permutation,
        RuleKind::Graph { shape, .. } => Keyword::Graph(*shape),
        RuleKind::Fixed(position, ..) => Keyword::Fixed(*position),
        RuleKind::Symmetric(_) => Keyword::Symmetric,
        RuleKind::Among { .. } => Keyword::Among,
        RuleKind::Disjoint(..) => Keyword::Disjoint,
    };
    KEYWORDS.into_iter().find(|(_, known)| *known == keyword)
}

/// Indents every line but the first.
fn indented(block: &str) -> String {
    block.replace('\n', "\n  ")
}
