//! Rules that hold on a few inputs, quite possibly by chance. They are too doubtful to show as part
//! of a format, but a new input that follows them is more often valid.

use super::data::Data;
use super::expression::{Expression, Total};
use super::rule::{Position, Relation, Rule, RuleKind};
use super::structure::{Count, FieldId, Format, Kind};

/// Pairs of fields are compared, so only this many fields are looked at.
const MAX_FIELDS: usize = 30;
const MAX_LETTERS: usize = 30;

impl Format {
    pub fn hunches(&self, seen: &[Data]) -> Vec<Rule> {
        let holds = |rule: &Rule| seen.iter().all(|data| rule.holds(self, data));
        let mut hunches = Vec::new();
        for field in self.fields().take(MAX_FIELDS) {
            let Some(&first) = seen.iter().find_map(|data| data[field].first()) else {
                continue;
            };
            match &self[field].kind {
                Kind::Integer(_) if !self.is_count(field) => {
                    let bounds = self.upper_bounds(field);
                    hunches.extend(bounds.filter_map(|rules| rules.into_iter().find(holds)));
                }
                Kind::Letter(letters) => {
                    let last = seen.iter().find_map(|data| data[field].last());
                    let ends = [
                        (Position::First, first),
                        (Position::Last, *last.unwrap_or(&first)),
                    ];
                    hunches.extend(self.letter_rules(field, letters, ends).filter(holds));
                }
                _ => {}
            }
        }
        hunches.retain(|rule| !self.rules.contains(rule));
        hunches
    }

    /// Keeps the first and the last cell of each grid as they are in `data`. They are often where a
    /// path starts and ends.
    pub fn with_corners_of(mut self, data: Data) -> Self {
        let is_corner = |rule: &Rule| match rule.kind {
            RuleKind::Fixed(_, field, _) => matches!(self[self[field].list].count, Count::Exact(_)),
            _ => false,
        };
        let corners = Vec::from_iter(self.hunches(&[data]).into_iter().filter(is_corner));
        self.rules.extend(corners);
        self
    }

    /// Keeps a number equal to a count on its line, if it is so in `data`. In a square grid, nothing
    /// shows which of the two is the width.
    pub fn with_twins_of(mut self, data: &Data) -> Self {
        let is_number = |&field: &FieldId| {
            matches!(self[field].kind, Kind::Integer(_)) && self.is_header(self[field].list)
        };
        let numbers = self.fields().take(MAX_FIELDS).filter(is_number);
        let (counts, others): (Vec<_>, Vec<_>) = numbers.partition(|&field| self.is_count(field));
        for other in others {
            let is_twin = |&&count: &&FieldId| {
                self[count].list == self[other].list
                    && self.share_a_line(count, other)
                    && data[count] == data[other]
            };
            if let Some(&count) = counts.iter().find(is_twin) {
                let [left, right] = [other, count].map(Expression::Field);
                let kind = RuleKind::Compare(left, Relation::Equal, right);
                let scope = self[other].list;
                let rule = Rule { scope, kind };
                if !self.rules.contains(&rule) {
                    self.rules.push(rule);
                }
            }
        }
        self
    }

    /// For each number in a row that holds that of `field`, or earlier in the same header: `field` is
    /// less than it, or else is at most it.
    fn upper_bounds(&self, field: FieldId) -> impl Iterator<Item = [Rule; 2]> {
        let scope = self[field].list;
        let is_header = move |&other: &FieldId| {
            matches!(self[other].kind, Kind::Integer(_))
                && self.is_within(scope, self[other].list)
                && (self.is_header(scope) || !self.share_a_line(other, field))
        };
        let earlier = self.fields().take_while(move |&other| other < field);
        earlier.filter(is_header).map(move |other| {
            [Relation::Less, Relation::LessOrEqual].map(|relation| {
                let [left, right] = [field, other].map(Expression::Field);
                let kind = RuleKind::Compare(left, relation, right);
                Rule { scope, kind }
            })
        })
    }

    /// A grid has these letters at its `ends`, and a word has each letter at most once.
    fn letter_rules(
        &self,
        field: FieldId,
        letters: &[char],
        ends: [(Position, i64); 2],
    ) -> impl Iterator<Item = Rule> {
        let word = self.token_list(field);
        let corners = self[word].parent.into_iter().flat_map(move |scope| {
            ends.map(|(position, letter)| {
                let kind = RuleKind::Fixed(position, field, Expression::Number(letter));
                Rule { scope, kind }
            })
        });
        let repeats = letters.iter().take(MAX_LETTERS).map(move |&letter| {
            let count = Expression::Total(Total::Count(u32::from(letter).into()), field);
            let kind = RuleKind::Compare(count, Relation::LessOrEqual, Expression::Number(1));
            Rule { scope: word, kind }
        });
        corners.chain(repeats)
    }
}

#[cfg(test)]
mod tests {
    use crate::format::Format;

    #[test]
    fn only_what_every_input_shows_is_guessed() {
        let shape = "n:1..9 w:1..9 / x:1..9 y:1..9 / (s:[#.S]{3})*n";
        let mut format = Format::parse(shape).unwrap();
        let inputs = ["2 5\n4 5\n.S#\n##.\n", "1 9\n1 3\n..#\n"];
        format.rules = format.hunches(&inputs.map(|input| format.read(input).unwrap()));
        let printed = format!("{format:#}");
        for rule in ["x<w", "y<=w", "first(s,\".\")", "count(s,\"S\")<=1"] {
            assert!(printed.contains(rule), "{printed}");
        }
        assert_eq!(format.rules.len(), 4, "{printed}");
    }

    #[test]
    fn a_grid_keeps_its_corners_and_a_list_of_words_does_not() {
        for (length, rules) in [("n", 2), ("1..9", 0)] {
            let format = Format::parse(&format!("n:1..9 / (s:[#.]{{{length}}})*n")).unwrap();
            let data = format.read("2\n.#\n#.\n").unwrap();
            let format = format.with_corners_of(data);
            assert_eq!(format.rules.len(), rules, "{format}");
            assert_eq!(format.validate("1\n#\n").is_ok(), rules == 0);
        }
    }

    #[test]
    fn a_number_that_equals_a_count_stays_equal_to_it() {
        let format = Format::parse("n:1..9 w:1..9 / (s:[#.]{n})*n").unwrap();
        for (seen, may_differ) in [("2 2\n.#\n#.\n", false), ("2 1\n.#\n#.\n", true)] {
            let format = format.clone().with_twins_of(&format.read(seen).unwrap());
            assert!(format.validate("1 1\n#\n").is_ok());
            assert_eq!(format.validate("1 2\n#\n").is_ok(), may_differ, "{format}");
        }
    }

    #[test]
    fn a_number_stays_below_the_one_before_it_on_the_first_line() {
        let mut format = Format::parse("n:20..100 x:9..37").unwrap();
        let seen = ["20 9\n", "100 37\n"].map(|input| format.read(input).unwrap());
        format.rules = format.hunches(&seen);
        assert_eq!(format.to_string(), "n:20..100 x:9..37 x<n");
    }
}
