//! Prints the small parts of the notation: numbers, arithmetic, words and letters.

use super::shorthand::positions;
use crate::format::expression::{Bounds, Expression, Operator, Total};
use crate::format::rule::Relation;
use crate::format::structure::{Count, FieldId, Format, Kind, ListId};
use crate::model::text;

impl Format {
    /// The notation of an expression that stands in `list`.
    pub fn show_expression(&self, expression: &Expression, list: ListId) -> String {
        match expression {
            Expression::Binary(left, operator @ (Operator::Add | Operator::Subtract), right)
                if self.factor(expression, list).is_none() =>
            {
                let right = self.enclosed(right, list, Binding::Factor);
                let left = self.show_expression(left, list);
                format!("{left}{}{right}", symbol(*operator))
            }
            Expression::Binary(left, Operator::Remainder, right) => {
                let sides = [left, right].map(|side| self.enclosed(side, list, Binding::Factor));
                sides.join("%")
            }
            _ => self.enclosed(expression, list, Binding::Factor),
        }
    }

    pub fn show_comparison(
        &self,
        scope: ListId,
        sides: [&Expression; 2],
        relation: Relation,
    ) -> String {
        self.show_pair(scope, sides).join(relation.symbol())
    }

    /// The two sides of a rule, in which `i` and `row` go by the fields that are named.
    pub(super) fn show_pair(&self, scope: ListId, sides: [&Expression; 2]) -> [String; 2] {
        let leaves = sides.iter().flat_map(|side| side.leaves());
        let lists = leaves.filter_map(|leaf| match *leaf {
            Expression::Field(field) => Some(self[field].list),
            Expression::Length(field) => Some(self.token_list(field)),
            _ => None,
        });
        let list = lists.fold(scope, ListId::max);
        sides.map(|side| self.show_expression(side, list))
    }

    pub(super) fn show_bounds(&self, bounds: &Bounds, list: ListId) -> String {
        let ends = [&bounds.low, &bounds.high];
        ends.map(|end| self.show_expression(end, list)).join("..")
    }

    pub(super) fn show_count(&self, list: ListId) -> String {
        let parent = self[list].parent.unwrap_or(ListId::ROOT);
        match &self[list].count {
            Count::Exact(count) => self.show_expression(count, parent),
            Count::Free(bounds) => self.show_bounds(bounds, parent),
        }
    }

    /// A stored value of `field`.
    pub(super) fn show_constant(&self, field: FieldId, value: i64) -> String {
        match &self[field].kind {
            Kind::Integer(_) => number(value),
            kind @ Kind::Real { .. } => kind.show(value),
            kind => quoted(&kind.show(value)),
        }
    }

    /// In parentheses, unless it binds at least as tightly as `needed`.
    fn enclosed(&self, expression: &Expression, list: ListId, needed: Binding) -> String {
        let factor = self.factor(expression, list);
        let (Expression::Binary(left, operator, right), None) = (expression, &factor) else {
            return factor.unwrap_or_default();
        };
        let (binding, tighter) = match operator {
            Operator::Add | Operator::Subtract => (Binding::Sum, Binding::Product),
            _ => (Binding::Product, Binding::Factor),
        };
        let left = self.enclosed(left, list, binding);
        let right = self.enclosed(right, list, tighter);
        let text = format!("{left}{}{right}", symbol(*operator));
        if binding < needed {
            return format!("({text})");
        }
        text
    }

    /// The text of an expression that never needs parentheses.
    fn factor(&self, expression: &Expression, list: ListId) -> Option<String> {
        Some(match expression {
            Expression::Number(value) => number(*value),
            Expression::Field(field) => self[*field].name.clone(),
            Expression::Index(counted) => self.position(*counted, list),
            Expression::Length(field) => format!("len({})", self[*field].name),
            Expression::Total(total, field) => {
                let name = &self[*field].name;
                match total {
                    Total::Sum => format!("sum({name})"),
                    Total::Min => format!("min({name})"),
                    Total::Max => format!("max({name})"),
                    Total::Letters => format!("sum(len({name}))"),
                    Total::Count(value) => {
                        format!("count({name},{})", self.show_constant(*field, *value))
                    }
                }
            }
            Expression::Binary(left, operator @ (Operator::Min | Operator::Max), right) => {
                let sides = [left, right].map(|side| self.enclosed(side, list, Binding::Sum));
                format!("{}({})", symbol(*operator), sides.join(","))
            }
            Expression::Binary(left, operator, right) => {
                let (Expression::Number(left), Expression::Field(_) | Expression::Index(_)) =
                    (&**left, &**right)
                else {
                    return None;
                };
                let name = self.factor(right, list)?;
                match (left, operator) {
                    (0, Operator::Subtract) => format!("-{name}"),
                    // `2e5` would be a number.
                    (_, Operator::Multiply) if !name.starts_with('e') => format!("{left}{name}"),
                    _ => return None,
                }
            }
        })
    }

    /// The name, in `list`, of the position in `counted`.
    fn position(&self, counted: ListId, list: ListId) -> String {
        let name_in = |list| {
            let mut positions = positions(self, list).into_iter();
            Some(positions.find(|(_, list)| *list == counted)?.0)
        };
        let by_field = || {
            let mut named = self.fields().filter(|&field| !self[field].name.is_empty());
            named.find_map(|field| {
                let name = name_in(self.token_list(field))?;
                Some(format!("{name}({})", self[field].name))
            })
        };
        // The root and a branch have one row.
        name_in(list).or_else(by_field).unwrap_or("1".to_owned())
    }
}

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Binding {
    Sum,
    Product,
    Factor,
}

fn symbol(operator: Operator) -> &'static str {
    match operator {
        Operator::Add => "+",
        Operator::Subtract => "-",
        Operator::Multiply => "*",
        Operator::Divide => "/",
        Operator::Remainder => "%",
        Operator::Min => "min",
        Operator::Max => "max",
    }
}

/// A large round number gets an exponent, as in `2e5`.
fn number(value: i64) -> String {
    let plain = value.to_string();
    let leading = plain.trim_end_matches('0');
    match plain.len() - leading.len() {
        zeros @ 5.. => format!("{leading}e{zeros}"),
        _ => plain,
    }
}

pub fn quoted(word: &str) -> String {
    let word: String = word.chars().map(|c| escaped(c, "\"\\")).collect();
    format!("\"{word}\"")
}

/// Whether a word reads back without quotes, if it stands by itself.
pub fn is_number(word: &str) -> bool {
    let digits = word.strip_prefix('-').unwrap_or(word);
    !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit())
}

pub fn words(words: &[String]) -> String {
    let show = |word: &String| {
        let is_plain = is_number(word) || word.chars().all(|c| c.is_ascii_alphanumeric());
        if is_plain && words.len() > 1 {
            return word.clone();
        }
        quoted(word)
    };
    Vec::from_iter(words.iter().map(show)).join("|")
}

pub fn letters(letters: &[char]) -> String {
    let show = |letter: &char| escaped(*letter, "[]\\-^");
    let runs = letters.chunk_by(|a, b| u32::from(*a) + 1 == u32::from(*b));
    let runs = runs.map(|run| match run {
        [first, _, _, .., last] => format!("{}-{}", show(first), show(last)),
        _ => run.iter().map(show).collect(),
    });
    format!("[{}]", String::from_iter(runs))
}

/// A character that a terminal would not show is given by its code.
fn escaped(character: char, special: &str) -> String {
    let plain = character.to_string();
    if special.contains(character) {
        format!("\\{character}")
    } else if character.is_whitespace() || text::printable(&plain) != plain {
        character.escape_unicode().to_string()
    } else {
        plain
    }
}
