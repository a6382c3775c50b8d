//! Tests `Data` against a format's counts, ranges and rules.

use std::fmt;

use super::data::{Data, Row};
use super::expression::Expression;
use super::graph::Graph;
use super::rule::{GraphShape, Order, Position, Relation, Rule, RuleKind};
use super::spot::Spot;
use super::structure::{Count, FieldId, Format, Kind, Layout, ListId};

/// Why an input does not follow a format.
#[derive(Clone, Debug, PartialEq)]
pub struct Violation {
    /// Counted from 1.
    pub line: usize,
    pub message: String,
}

impl fmt::Display for Violation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "line {}: {}", self.line, self.message)
    }
}

/// Where something is wrong, and what.
type Checked = Result<(), (Spot, String)>;

impl Format {
    /// Reads an input, and checks it.
    pub fn validate(&self, input: &str) -> Result<Data, Violation> {
        let data = self.read(input)?;
        let Err((spot, message)) = Checker::new(self, &data).all() else {
            return Ok(data);
        };
        let line = spot.line(self, &data);
        Err(Violation { line, message })
    }

    /// Why `input` is invalid, if it is.
    pub fn rejection(&self, input: &[u8]) -> Option<String> {
        self.accept(input).err()
    }

    /// The values of `input`, or else why it is invalid.
    pub fn accept(&self, input: &[u8]) -> Result<Data, String> {
        let data = self.validate(&String::from_utf8_lossy(input));
        data.map_err(|violation| format!("it breaks the format at {violation}"))
    }

    /// Whether `data` has the right counts, and follows every range and rule.
    pub fn allows(&self, data: &Data) -> bool {
        Checker::new(self, data).all().is_ok()
    }
}

impl Kind {
    /// The least and the greatest value that may be stored in `row`.
    pub fn span(&self, format: &Format, data: &Data, row: Row) -> Option<(i64, i64)> {
        let code = |letter: &char| i64::from(u32::from(*letter));
        match self {
            Self::Integer(bounds) => bounds.at(format, data, row),
            Self::Real { low, high, .. } => Some((*low, *high)),
            Self::Word(words) => Some((0, words.len() as i64 - 1)),
            Self::Letter(letters) => letters.first().map(code).zip(letters.last().map(code)),
        }
    }
}

impl Rule {
    pub fn holds(&self, format: &Format, data: &Data) -> bool {
        Checker::new(format, data).rule(self).is_ok()
    }

    /// Whether it holds in one row of its scope.
    pub fn holds_in(&self, format: &Format, data: &Data, scope: Row) -> bool {
        Checker::new(format, data).rule_in(self, scope).is_ok()
    }
}

struct Checker<'a> {
    format: &'a Format,
    data: &'a Data,
}

impl<'a> Checker<'a> {
    fn new(format: &'a Format, data: &'a Data) -> Self {
        Self { format, data }
    }

    fn all(&self) -> Checked {
        let format = self.format;
        format.fields().try_for_each(|field| self.range(field))?;
        format.lists().try_for_each(|list| self.count(list))?;
        format.rules.iter().try_for_each(|rule| self.rule(rule))
    }

    fn count(&self, list: ListId) -> Checked {
        let Self { format, data } = *self;
        let Some(parent) = format[list].parent else {
            return Ok(());
        };
        for row in data.rows(parent) {
            let bounds = match &format[list].count {
                Count::Exact(count) => count.at(format, data, row).map(|count| (count, count)),
                Count::Free(bounds) => bounds.at(format, data, row),
            };
            let found = data.numbers_in(format, row, list).len() as i64;
            if let Some(limit) = broken_limit(found, bounds, |count| count.to_string()) {
                let what = match format[list].layout {
                    Layout::Letters => "letters",
                    Layout::Words => "values on the line",
                    Layout::Lines | Layout::Branch => "repetitions",
                };
                let first = self.first(row, list);
                return Err((first, format!("the number of {what} is {found}, {limit}")));
            }
        }
        Ok(())
    }

    fn range(&self, id: FieldId) -> Checked {
        let Self { format, data } = *self;
        let (name, kind) = (&format[id].name, &format[id].kind);
        for (row, &value) in data.rows(format[id].list).zip(&data[id]) {
            let spot = Spot::of_field(row, id);
            let bounds = match kind {
                Kind::Integer(_) | Kind::Real { .. } => kind.span(format, data, row),
                Kind::Word(words) if (0..words.len() as i64).contains(&value) => continue,
                Kind::Word(_) => return Err((spot, format!("{name} is not one of its words"))),
                Kind::Letter(letters) => {
                    let letter = char::from_u32(value as u32).unwrap_or_default();
                    if letters.binary_search(&letter).is_ok() {
                        continue;
                    }
                    return Err((spot, format!("{name} may not have the letter `{letter}`")));
                }
            };
            if let Some(limit) = broken_limit(value, bounds, |bound| kind.show(bound)) {
                return Err((spot, format!("{name} is {}, {limit}", kind.show(value))));
            }
        }
        Ok(())
    }

    fn rule(&self, rule: &Rule) -> Checked {
        let mut scopes = self.data.rows(rule.scope);
        scopes.try_for_each(|scope| self.rule_in(rule, scope))
    }

    fn rule_in(&self, rule: &Rule, scope: Row) -> Checked {
        match &rule.kind {
            RuleKind::Compare(left, relation, right) => self.compare(scope, left, *relation, right),
            RuleKind::Distinct(fields) => self.distinct(scope, fields),
            RuleKind::Sorted(field, order) => self.sorted(scope, *field, *order),
            RuleKind::Permutation(field) => self.permutation(scope, *field),
            RuleKind::Graph {
                shape,
                ends,
                vertices,
            } => {
                let graph = Graph::read(self.format, self.data, scope, ends, vertices);
                if graph.is_some_and(|graph| graph.has_shape(*shape)) {
                    return Ok(());
                }
                let edges = ends[0].innermost(self.format, scope.list);
                let edges = ends[1].innermost(self.format, edges);
                Err((self.first(scope, edges), shape_fault(*shape).to_owned()))
            }
            RuleKind::Fixed(position, field, value) => self.fixed(scope, *position, *field, value),
            RuleKind::Symmetric(field) => self.symmetric(scope, *field),
            RuleKind::Among { .. } | RuleKind::Disjoint(..) => self.lookup(rule, scope),
        }
    }

    fn lookup(&self, rule: &Rule, scope: Row) -> Checked {
        let stray = rule.strays(self.format, self.data, scope).next();
        let Some((row, (set, fields, is_wanted))) = stray.zip(rule.kind.lookup()) else {
            return Ok(());
        };
        let verb = if is_wanted { "is not" } else { "must not be" };
        let message = format!(
            "{} {verb} among the values of {}",
            self.names(fields),
            self.names(set)
        );
        Err((Spot::of_field(row, fields[0]), message))
    }

    fn names(&self, fields: &[FieldId]) -> String {
        let names = fields.iter().map(|&field| &*self.format[field].name);
        Vec::from_iter(names).join(",")
    }

    /// The first row of `list` inside `scope`, or else the place where it would be.
    fn first(&self, scope: Row, list: ListId) -> Spot {
        let mut rows = self.data.rows_in(self.format, scope, list);
        Spot::of_list(rows.next().unwrap_or(scope), list)
    }

    fn compare(
        &self,
        scope: Row,
        left: &Expression,
        relation: Relation,
        right: &Expression,
    ) -> Checked {
        let Self { format, data } = *self;
        let [Some(a), Some(b)] = [left, right].map(|side| side.with_totals(format, data, scope))
        else {
            // There are no values to take the least or the greatest of.
            return Ok(());
        };
        let list = b.innermost(format, a.innermost(format, scope.list));
        for row in data.rows_in(format, scope, list) {
            let message = match (a.at(format, data, row), b.at(format, data, row)) {
                (Some(a), Some(b)) if relation.holds(a, b) => continue,
                (Some(a), Some(b)) => format!("here they are {a} and {b}"),
                _ => "here that cannot be worked out".to_owned(),
            };
            let rule = format.show_comparison(scope.list, [left, right], relation);
            let spot = Spot::of_comparison(row, [left, right]);
            return Err((spot, format!("expected {rule}, but {message}")));
        }
        Ok(())
    }

    /// The value of `field` in `row`, or all the letters of its word.
    fn token(&self, row: Row, field: FieldId) -> &'a [i64] {
        self.data.values_in(self.format, row, field)
    }

    fn distinct(&self, scope: Row, fields: &[FieldId]) -> Checked {
        let Self { format, data } = *self;
        let Some(&first) = fields.first() else {
            return Ok(());
        };
        let key = |row: Row| fields.iter().map(move |&field| self.token(row, field));
        let mut rows: Vec<Row> = (data.rows_in(format, scope, format.token_list(first))).collect();
        if let [field] = fields
            && format[*field].list == format.token_list(*field)
        {
            rows.sort_by_key(|row| data[*field][row.number]);
        } else {
            rows.sort_by(|a, b| key(*a).cmp(key(*b)));
        }
        let repeats = rows.windows(2).filter(|pair| key(pair[0]).eq(key(pair[1])));
        let Some(row) = repeats.map(|pair| pair[1]).min_by_key(|row| row.number) else {
            return Ok(());
        };
        Err((
            Spot::of_field(row, first),
            format!("{} is not distinct", self.names(fields)),
        ))
    }

    fn sorted(&self, scope: Row, field: FieldId, order: Order) -> Checked {
        let Self { format, data } = *self;
        let rows = || data.rows_in(format, scope, format.token_list(field));
        let is_misplaced = |&(before, row): &(Row, Row)| match order {
            Order::Ascending => self.token(before, field) > self.token(row, field),
            Order::Descending => self.token(before, field) < self.token(row, field),
        };
        match rows().zip(rows().skip(1)).find(is_misplaced) {
            Some((_, row)) => Err((
                Spot::of_field(row, field),
                format!("{} is out of order", format[field].name),
            )),
            None => Ok(()),
        }
    }

    fn permutation(&self, scope: Row, field: FieldId) -> Checked {
        let Self { format, data } = *self;
        self.distinct(scope, &[field])?;
        let first = self.first(scope, format[field].list);
        let size = match &format[field].kind {
            Kind::Integer(bounds) => bounds.at(format, data, first.row),
            _ => None,
        };
        let size = size.and_then(|(low, high)| high.checked_sub(low)?.checked_add(1));
        if size == Some(data.values_in(format, scope, field).len() as i64) {
            return Ok(());
        }
        Err((
            first,
            format!("{} is not a permutation", format[field].name),
        ))
    }

    fn fixed(&self, scope: Row, position: Position, id: FieldId, value: &Expression) -> Checked {
        let Self { format, data } = *self;
        let (field, wanted) = (&format[id], value.at(format, data, scope));
        let mut numbers = position.rows(format, data, scope, id).into_iter();
        let Some(number) = numbers.find(|&number| Some(data[id][number]) != wanted) else {
            return Ok(());
        };
        let place = match position {
            Position::First => "first",
            Position::Last => "last",
            Position::Border => "border",
        };
        let written = || format.show_expression(value, scope.list);
        let wanted = wanted.map_or_else(written, |value| field.kind.show(value));
        let (list, name) = (field.list, &field.name);
        let message = format!("the {place} value of {name} must be {wanted}");
        Err((Spot::of_field(Row { list, number }, id), message))
    }

    fn symmetric(&self, scope: Row, field: FieldId) -> Checked {
        let Self { format, data } = *self;
        let table = data.table(format, scope, field);
        let size = table.len();
        let is_mirrored = |y: usize| (0..y).all(|x| table[y][x] == table[x][y]);
        if table.iter().all(|line| line.len() == size) && (0..size).all(is_mirrored) {
            return Ok(());
        }
        let first = self.first(scope, format[field].list);
        Err((first, format!("{} is not symmetric", format[field].name)))
    }
}

impl Position {
    /// The numbers of the rows inside `scope` that hold the values of `field` at this position.
    pub fn rows(self, format: &Format, data: &Data, scope: Row, field: FieldId) -> Vec<usize> {
        let list = format[field].list;
        let ends = |row| {
            let mut numbers = data.numbers_in(format, row, list);
            [numbers.clone().next(), numbers.next_back()]
        };
        match self {
            Self::First => Vec::from_iter(ends(scope)[0]),
            Self::Last => Vec::from_iter(ends(scope)[1]),
            Self::Border => {
                let lines = data.rows_in(format, scope, format[list].parent.unwrap_or(list));
                let (height, mut numbers) = (lines.len(), Vec::new());
                for (y, line) in lines.enumerate() {
                    if y == 0 || y + 1 == height {
                        numbers.extend(data.numbers_in(format, line, list));
                    } else {
                        numbers.extend(ends(line).into_iter().flatten());
                    }
                }
                numbers
            }
        }
    }
}

/// Words the limit that `value` breaks, if it breaks one.
fn broken_limit(
    value: i64,
    bounds: Option<(i64, i64)>,
    show: impl Fn(i64) -> String,
) -> Option<String> {
    match bounds {
        None => Some("and its bounds cannot be worked out".to_owned()),
        Some((low, _)) if value < low => Some(format!("but must be at least {}", show(low))),
        Some((_, high)) if value > high => Some(format!("but must be at most {}", show(high))),
        Some(_) => None,
    }
}

fn shape_fault(shape: GraphShape) -> &'static str {
    match shape {
        GraphShape::Tree => "the edges do not make a tree",
        GraphShape::Connected => "the graph is not connected",
        GraphShape::Simple => "the graph has a loop or a repeated edge",
        GraphShape::Acyclic => "the graph has a directed cycle",
        GraphShape::Mutual => "an edge is listed in only one direction",
    }
}
