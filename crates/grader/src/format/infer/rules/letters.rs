//! Finds the rules of a word, an array or a table: what stands at its ends, and how often a letter
//! occurs.

use super::{ENOUGH, Learner};
use crate::format::infer::evidence::earlier_integers;
use crate::format::{
    Count, Expression, FieldId, Kind, Layout, ListId, Operator, Position, Relation, RuleKind, Total,
};

/// A letter is fixed at a position if the chance of always seeing it there is below this.
const MAX_CHANCE: f64 = 0.02;
/// A table with fewer cells is often symmetric by chance.
const MIN_SYMMETRIC_CELLS: usize = 9;
/// More letters than this are text, in which no letter has a meaning of its own.
const MAX_MEANINGFUL_LETTERS: usize = 16;
/// A letter that occurs once marks a place only if there are this many letters to choose from.
const MIN_LETTERS_PER_MARKER: usize = 6;

impl Learner<'_> {
    pub(super) fn places(&mut self, field: FieldId) {
        let (format, evidence, list) = (self.format, self.evidence, self.format[field].list);
        let (Some(line), false) = (format[list].parent, format[list].layout == Layout::Branch)
        else {
            return;
        };
        let table = self.table_scope(list, line);
        let (scope, is_table) = (table.unwrap_or(line), table.is_some());
        if is_table && evidence.row_count(list) >= MIN_SYMMETRIC_CELLS {
            self.offer(scope, RuleKind::Symmetric(field));
        }
        // A border includes the first and the last cell.
        let has_border = is_table && self.fixed(Position::Border, field, scope);
        if !has_border {
            self.fixed(Position::First, field, scope);
            self.fixed(Position::Last, field, scope);
        }
        if let Kind::Letter(letters) = &format[field].kind
            && letters.len() <= MAX_MEANINGFUL_LETTERS
            && !matches!(format[list].count, Count::Free(_))
            && (is_table || evidence.row_count(scope) >= ENOUGH)
        {
            for &letter in letters {
                self.occurrences(field, scope, letter);
            }
        }
    }

    /// The list that holds the table, if each `line` has nothing but `cells`, and equally many.
    fn table_scope(&self, cells: ListId, line: ListId) -> Option<ListId> {
        let format = self.format;
        let Count::Exact(width) = &format[cells].count else {
            return None;
        };
        let is_alone = format[line].items.len() == 2;
        let has_one_width = width.innermost(format, ListId::ROOT) < line;
        (is_alone && has_one_width).then_some(format[line].parent?)
    }

    fn fixed(&mut self, position: Position, field: FieldId, scope: ListId) -> bool {
        let (format, evidence) = (self.format, self.evidence);
        let is_letter = matches!(format[field].kind, Kind::Letter(_));
        // Whatever stands at one end of a single list stands there every time.
        let lists_needed = match position {
            Position::Border => 0,
            _ if is_letter => 4,
            _ => 2 * ENOUGH,
        };
        let (mut wanted, mut chance) = (None, 1.0);
        for (data, row) in evidence.rows(scope) {
            let values = data.values_in(format, row, field);
            let places = position.rows(format, data, row, field);
            let Some(value) = places.first().map(|&number| data[field][number]) else {
                continue;
            };
            if *wanted.get_or_insert(value) != value {
                return false;
            }
            let share = Total::Count(value).of(values).unwrap_or(0) as f64 / values.len() as f64;
            chance *= share.powi(places.len().min(100) as i32);
        }
        if evidence.row_count(scope) < lists_needed || chance >= MAX_CHANCE {
            return false;
        }
        let rule = |value| RuleKind::Fixed(position, field, Expression::Number(value));
        self.offer_first(scope, wanted.map(rule))
    }

    fn occurrences(&mut self, field: FieldId, scope: ListId, letter: char) {
        let (format, evidence) = (self.format, self.evidence);
        let total = Total::Count(u32::from(letter).into());
        let rule =
            |relation, value| RuleKind::Compare(Expression::Total(total, field), relation, value);
        let counts: Vec<i64> = (evidence.rows(scope))
            .filter_map(|(data, row)| total.of(data.values_in(format, row, field)))
            .collect();
        // A start or a goal is there once. A digit is an amount, and marks nothing.
        let may_be_marker = !letter.is_ascii_digit()
            && evidence.row_count(format[field].list) >= MIN_LETTERS_PER_MARKER * counts.len();
        if may_be_marker && self.offer(scope, rule(Relation::Equal, Expression::Number(1))) {
            return;
        }
        // One small count may equal an earlier number by chance.
        let is_telling = counts.len() >= 2 || counts.iter().any(|&count| count >= 10);
        let stated = (earlier_integers(format, field).into_iter())
            .filter(|&other| format.is_within(scope, format[other].list))
            .map(|other| rule(Relation::Equal, Expression::Field(other)));
        if is_telling && self.offer_first(scope, stated) {
            return;
        }
        // Many tests that go down to one but never to none suggest a limit.
        if counts.len() >= 2 * ENOUGH && counts.contains(&1) {
            self.offer(scope, rule(Relation::GreaterOrEqual, Expression::Number(1)));
        }
        // A grid may have to hold something besides empty cells.
        if letter == '.'
            && let Some(cells) = self.cells(field, scope)
        {
            self.offer(scope, rule(Relation::Less, cells));
        }
    }

    /// How many values `field` has in a row of `scope`, if the input states that.
    fn cells(&self, field: FieldId, scope: ListId) -> Option<Expression> {
        let format = self.format;
        let lists = format.ancestors(format[field].list);
        let counts =
            lists
                .take_while(|&list| list != scope)
                .map(|list| match &format[list].count {
                    Count::Exact(count) => Some(count.clone()),
                    Count::Free(_) => None,
                });
        counts.reduce(|inner, outer| Some(outer?.with(Operator::Multiply, inner?)))?
    }
}
