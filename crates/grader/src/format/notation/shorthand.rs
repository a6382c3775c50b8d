//! The words of the notation, and what it lets the user leave out. Reading and printing share this.

use crate::format::expression::{Bounds, Expression};
use crate::format::rule::{GraphShape, Order, Position};
use crate::format::structure::{FieldId, Format, Kind, Layout, ListId};

#[derive(Clone, Copy, PartialEq)]
pub enum Keyword {
    Distinct,
    Sorted(Order),
    Permutation,
    Graph(GraphShape),
    Fixed(Position),
    Symmetric,
    Among,
    Disjoint,
}

pub const KEYWORDS: [(&str, Keyword); 15] = [
    ("distinct", Keyword::Distinct),
    ("sorted", Keyword::Sorted(Order::Ascending)),
    ("descending", Keyword::Sorted(Order::Descending)),
    ("permutation", Keyword::Permutation),
    ("tree", Keyword::Graph(GraphShape::Tree)),
    ("connected", Keyword::Graph(GraphShape::Connected)),
    ("simple", Keyword::Graph(GraphShape::Simple)),
    ("acyclic", Keyword::Graph(GraphShape::Acyclic)),
    ("mutual", Keyword::Graph(GraphShape::Mutual)),
    ("first", Keyword::Fixed(Position::First)),
    ("last", Keyword::Fixed(Position::Last)),
    ("border", Keyword::Fixed(Position::Border)),
    ("symmetric", Keyword::Symmetric),
    ("among", Keyword::Among),
    ("disjoint", Keyword::Disjoint),
];

/// The fields that a rule with no arguments is about, when it follows the repetition `subject`.
pub fn implied_fields(format: &Format, keyword: Keyword, subject: ListId) -> Option<Vec<FieldId>> {
    let inside = format.fields().filter(|&field| {
        format.is_within(format[field].list, subject)
            && !matches!(&format[field].kind, Kind::Word(words) if words.len() == 1)
    });
    let inside: Vec<FieldId> = inside.collect();
    let is_direct = |field: &FieldId| format.token_list(*field) == subject;
    match keyword {
        Keyword::Fixed(_) | Keyword::Among | Keyword::Disjoint => None,
        Keyword::Graph(_) => {
            let is_integer = |field: &FieldId| matches!(format[*field].kind, Kind::Integer(_));
            let mut ends = inside.into_iter().filter(is_direct).filter(is_integer);
            Some(vec![ends.next()?, ends.next()?])
        }
        Keyword::Distinct if inside.len() > 1 => inside.iter().all(is_direct).then_some(inside),
        _ => (inside.len() == 1).then_some(inside),
    }
}

/// The range of the ends that are fields. Bounds that vary inside `scope` are passed over, and the
/// others must agree.
pub fn implied_vertices(format: &Format, scope: ListId, ends: &[Expression; 2]) -> Option<Bounds> {
    let side = |pick: fn(&Bounds) -> &Expression| {
        let bounds = ends.iter().filter_map(|end| match end {
            Expression::Field(field) => match &format[*field].kind {
                Kind::Integer(bounds) => Some(pick(bounds)),
                _ => None,
            },
            _ => None,
        });
        let mut known = bounds.filter(|bound| is_known(format, bound, scope));
        let first = known.next()?;
        known.all(|other| other == first).then(|| first.clone())
    };
    let (low, high) = (side(|bounds| &bounds.low)?, side(|bounds| &bounds.high)?);
    Some(Bounds { low, high })
}

/// Whether `expression` has one value in each row of `list`, apart from its totals.
pub fn is_known(format: &Format, expression: &Expression, list: ListId) -> bool {
    expression.leaves().into_iter().all(|leaf| match *leaf {
        Expression::Field(field) => format.is_within(list, format[field].list),
        Expression::Length(field) => format.is_within(list, format.token_list(field)),
        Expression::Index(outer) => format.is_within(list, outer),
        _ => true,
    })
}

/// Whether `name` is `i`, `row`, or `row` with a number.
pub fn is_position(name: &str) -> bool {
    let number = name.strip_prefix("row");
    name == "i" || number.is_some_and(|number| number.bytes().all(|byte| byte.is_ascii_digit()))
}

/// The names of the positions that can be used in `list`, each with the list that it counts.
pub fn positions(format: &Format, list: ListId) -> Vec<(String, ListId)> {
    let repetitions: Vec<ListId> = (format.ancestors(list))
        .filter(|&list| list != ListId::ROOT && format[list].layout != Layout::Branch)
        .collect();
    let groups = repetitions.iter().copied();
    let groups = groups.filter(|&list| format[list].layout == Layout::Lines);
    let groups = groups.enumerate().map(|(outward, list)| match outward {
        0 => ("row".to_owned(), list),
        _ => (format!("row{}", outward + 1), list),
    });
    let innermost = repetitions.first().map(|&list| ("i".to_owned(), list));
    innermost.into_iter().chain(groups).collect()
}
