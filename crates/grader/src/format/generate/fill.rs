//! Fills rows with values, in the order of the input.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;

use fastrand::Rng;

use super::draft::Draft;
use super::limits::{Limits, nearest};
use super::mend::Mender;
use super::sets::{self, Sets};
use super::style::Style;
use super::unused::Unused;
use crate::format::data::{Data, Row};
use crate::format::expression::Expression;
use crate::format::rule::{Remainder, Rule, RuleKind};
use crate::format::structure::{Count, FieldId, Format, Item, Kind, Layout, ListId};

/// The most rows of one list in an input.
const MAX_ROWS: usize = 1 << 20;
/// Nested lists share about this many rows, or twice the size if that is more.
const MIN_ROOM: usize = 2000;
/// How many rows may be filled in vain, besides a share that grows with the input.
const SPARE_ROWS: usize = 20_000;
const INPUT_TRIES: usize = 60;
const ROW_TRIES: usize = 12;
const VALUE_TRIES: usize = 12;
/// Mending one rule may break another, so the rules of a row are gone through several times.
const MENDING_ROUNDS: usize = 4;
/// The caller is asked whether to stop each time this many rows have been filled.
const ROWS_BETWEEN_CHECKS: usize = 256;
/// Collecting this many unused values takes about as long as filling a row.
const VALUES_PER_ROW: usize = 8;

pub(super) struct Filler<'a> {
    format: &'a Format,
    limits: Limits,
    size: usize,
    rng: Rng,
    /// One for each field.
    styles: Vec<Style>,
    branch_style: Style,
    data: Data,
    draft: Draft,
    /// For a `Distinct` rule's position and some values, the number of the last row that had them.
    seen: HashMap<(usize, Vec<Vec<i64>>), usize>,
    unused: HashMap<FieldId, Unused>,
    sets: Sets<'a>,
    /// How many rows were filled, including those that were thrown away.
    filled: usize,
    /// The most rows that a list has had.
    peak: usize,
    is_stopped: &'a dyn Fn() -> bool,
    has_stopped: bool,
}

#[derive(Clone, Copy)]
struct Place {
    row: Row,
    /// About how many rows its list will have in the whole input.
    copies: usize,
    /// How often this row, or one that holds it, could not be completed.
    misses: usize,
    /// After a miss, how many earlier rows it must differ from.
    taken: usize,
}

impl<'a> Filler<'a> {
    pub fn new(
        format: &'a Format,
        seed: u64,
        size: usize,
        is_stopped: &'a dyn Fn() -> bool,
    ) -> Self {
        // The first numbers of neighbouring seeds are related.
        let mut rng = Rng::with_seed(seed).fork();
        Self {
            format,
            limits: Limits::new(format),
            size: size.clamp(1, MAX_ROWS),
            styles: Vec::new(),
            branch_style: Style::for_choices(&mut rng),
            rng,
            data: Data::new(format),
            draft: Draft::default(),
            seen: HashMap::new(),
            unused: HashMap::new(),
            sets: Sets::default(),
            filled: 0,
            peak: 0,
            is_stopped,
            has_stopped: false,
        }
    }

    pub fn input(mut self, base: Option<&Data>) -> Option<Data> {
        for tries in 0..INPUT_TRIES {
            self.choose_styles();
            if let Some(base) = base {
                self.draft = Draft::with_gaps(self.format, base, &mut self.rng);
            }
            let root = Place {
                row: Row::ROOT,
                copies: 1,
                misses: tries / 4,
                taken: 0,
            };
            if self.row(root).is_some() && self.format.allows(&self.data) && self.reads_back() {
                return Some(self.data);
            }
        }
        None
    }

    /// A list with no count ends early at a row that looks like its end.
    fn reads_back(&self) -> bool {
        let Self { format, data, .. } = self;
        let is_counted = |list: ListId| matches!(format[list].count, Count::Exact(_));
        format.lists().all(is_counted) || format.read(&format.write(data)).as_ref() == Ok(data)
    }

    fn choose_styles(&mut self) {
        let (format, rng) = (self.format, &mut self.rng);
        // Ties between fields need all of them to be small at once.
        let is_tiny = rng.u8(..5) < 2;
        let style = |field: FieldId| match format[field].kind {
            Kind::Letter(_) | Kind::Word(_) => Style::for_choices(rng),
            _ if is_tiny => Style::tiny(rng, self.size),
            _ => Style::for_numbers(rng, self.size),
        };
        self.styles = format.fields().map(style).collect();
    }

    /// Fills the last row of a list so that the rules of its scope hold.
    fn row(&mut self, place: Place) -> Option<()> {
        let (format, row) = (self.format, place.row);
        self.items(place)?;
        let rules = || format.rules.iter().filter(|rule| rule.scope == row.list);
        for _ in 0..MENDING_ROUNDS {
            let mut is_mended = false;
            for rule in rules() {
                if !rule.holds_in(format, &self.data, row) {
                    self.mend(rule, place)?;
                    is_mended = true;
                }
            }
            if !is_mended {
                return Some(());
            }
        }
        (rules().all(|rule| rule.holds_in(format, &self.data, row))).then_some(())
    }

    fn mend(&mut self, rule: &Rule, place: Place) -> Option<()> {
        let draft = Mender::new(self.format, &self.data, place.row, &mut self.rng).mend(rule)?;
        let outer = mem::replace(&mut self.draft, draft);
        let filled = self.items(place);
        self.draft = outer;
        filled
    }

    fn is_spent(&self) -> bool {
        let passes = 2 + self.format.lists().count() + self.format.rules.len();
        self.filled > SPARE_ROWS + 20 * self.size.min(self.peak) + passes * self.peak
    }

    fn items(&mut self, place: Place) -> Option<()> {
        let format = self.format;
        self.filled += 1;
        if self.filled.is_multiple_of(ROWS_BETWEEN_CHECKS) {
            self.has_stopped |= (self.is_stopped)();
        }
        if self.has_stopped || self.is_spent() {
            return None;
        }
        self.data.clear(format, place.row);
        for item in &format[place.row.list].items {
            match item {
                Item::Field(field) => {
                    let value = self.value(*field, place)?;
                    self.data[*field].push(value);
                }
                Item::List(list) if self.borrow_word(*list, place) => {}
                Item::List(list) => {
                    let count = self.count(*list, place)?;
                    self.list(*list, count, place)?;
                }
                Item::Choice(branches) => {
                    let branch = self.branch(branches, place);
                    self.list(branch, 1, place)?;
                }
                Item::EndOfLine => {}
            }
        }
        Some(())
    }

    /// Fills a list of letters with a word that an `among` suggests, and returns whether it did.
    fn borrow_word(&mut self, list: ListId, place: Place) -> bool {
        let format = self.format;
        if format[list].layout == Layout::Letters
            && self.draft.count(list, place.row).is_none()
            && let Some(field) = format.fields_of(list).next()
            && let Some(word) = self.suggestion(field, place)
        {
            for letter in word {
                self.data.add_row(list, place.row);
                self.data[field].push(letter);
            }
            return true;
        }
        false
    }

    fn suggestion(&mut self, field: FieldId, place: Place) -> Option<Vec<i64>> {
        sets::suggestion(self.format, &self.data, (place.row, field), &mut self.rng)
    }

    fn branch(&mut self, branches: &[ListId], place: Place) -> ListId {
        let is_drafted = |branch: &&ListId| self.draft.count(**branch, place.row) == Some(1);
        if let Some(&branch) = branches.iter().find(is_drafted) {
            return branch;
        }
        let style = match place.misses {
            0 => &self.branch_style,
            _ => &Style::Uniform,
        };
        branches[style.draw(&mut self.rng, (0, branches.len() as i64 - 1), None) as usize]
    }

    fn count(&mut self, list: ListId, place: Place) -> Option<usize> {
        let Self { format, data, .. } = &*self;
        let count = match &format[list].count {
            Count::Exact(count) => count.at(format, data, place.row)?,
            Count::Free(bounds) => {
                let (low, high) = bounds.at(format, data, place.row)?;
                let low = low.max((format[list].layout == Layout::Letters).into());
                match self.draft.count(list, place.row) {
                    _ if low > high => return None,
                    Some(count) if (low..=high).contains(&count) => count,
                    _ => self.length((low, high), list, place),
                }
            }
        };
        usize::try_from(count).ok()
    }

    fn list(&mut self, list: ListId, count: usize, parent: Place) -> Option<()> {
        let copies = parent.copies.saturating_mul(count);
        if copies.max(count.saturating_add(self.data.row_count(list))) > MAX_ROWS {
            return None;
        }
        for _ in 0..count {
            let row = self.data.add_row(list, parent.row);
            self.peak = self.peak.max(row.number);
            let place = Place {
                row,
                copies,
                ..parent
            };
            if self.row(place).is_none() || !self.is_admitted(row) {
                let draft = mem::take(&mut self.draft);
                let filled = self.retry(place);
                self.draft = draft;
                filled?;
            }
        }
        Some(())
    }

    fn retry(&mut self, mut place: Place) -> Option<()> {
        // The last of many distinct values takes about as many tries as there are values.
        let rivals = self.rivals(place.row).into_iter();
        place.taken = rivals
            .map(|(.., rows)| rows.len())
            .fold(place.taken, usize::max);
        let (mut failures, mut repeats) = (0, 0);
        while failures < ROW_TRIES && repeats < 2 * ROW_TRIES + 4 * place.taken {
            place.misses += 1;
            match self.row(place) {
                Some(()) if self.is_admitted(place.row) => return Some(()),
                Some(()) => repeats += 1,
                None => failures += 1,
            }
        }
        None
    }

    /// For each `Distinct` rule on `row`: its position, its fields, and the earlier rows that `row`
    /// must differ from.
    fn rivals(&self, row: Row) -> Vec<(usize, &'a [FieldId], Range<usize>)> {
        let (format, data) = (self.format, &self.data);
        let rivals = |(at, rule): (usize, &'a Rule)| match &rule.kind {
            RuleKind::Distinct(fields) if format.token_list(*fields.first()?) == row.list => {
                let scope = data.holder(format, row, rule.scope)?;
                let first = data.numbers_in(format, scope, row.list).start;
                Some((at, &fields[..], first..row.number))
            }
            _ => None,
        };
        format.rules.iter().enumerate().filter_map(rivals).collect()
    }

    fn is_admitted(&mut self, row: Row) -> bool {
        self.is_distinct(row) && self.sets.admit(self.format, &self.data, row)
    }

    fn is_distinct(&mut self, row: Row) -> bool {
        let (format, data) = (self.format, &self.data);
        self.rivals(row).into_iter().all(|(at, fields, earlier)| {
            let key = |number| -> Vec<_> {
                let token = |&field| data.values_in(format, Row { number, ..row }, field);
                fields.iter().map(token).map(<[i64]>::to_vec).collect()
            };
            let last = self.seen.entry((at, key(row.number))).or_insert(row.number);
            // The row that was noted may have been thrown away since.
            let is_repeat = earlier.contains(last) && key(*last) == key(row.number);
            if !is_repeat {
                *last = row.number;
            }
            !is_repeat
        })
    }

    fn value(&mut self, field: FieldId, place: Place) -> Option<i64> {
        let (format, drafted) = (self.format, self.draft.value(field, place.row));
        let (mut low, mut high) = match &format[field].kind {
            Kind::Integer(bounds) => bounds.at(format, &self.data, place.row)?,
            Kind::Real { low, high, .. } => (*low, *high),
            Kind::Word(words) => (0, words.len() as i64 - 1),
            Kind::Letter(letters) => return drafted.or_else(|| self.letter(field, letters, place)),
        };
        let mut drafted = drafted.filter(|value| (low..=high).contains(value));
        let mut place = place;
        for _ in 0..VALUE_TRIES {
            if low > high {
                break;
            }
            let value = (drafted.take()).or_else(|| self.draw(field, (low, high), place))?;
            let at = (format, &self.data, place.row);
            let mut limits = self.limits.of(field).iter();
            let Some(limit) = limits.find(|limit| !limit.allows(at, field, value)) else {
                return Some(value);
            };
            let allows = |value| limit.allows(at, field, value);
            let is_ordering = limit.is_ordering();
            if is_ordering && allows(low) {
                high = nearest(low, value, allows);
            } else if is_ordering && allows(high) {
                low = nearest(high, value, allows);
            } else {
                place.misses += 1;
            }
        }
        None
    }

    fn letter(&mut self, field: FieldId, letters: &[char], place: Place) -> Option<i64> {
        let code = |letter: &char| i64::from(u32::from(*letter));
        let previous = self.data[field].last();
        let previous = previous.and_then(|last| letters.binary_search_by_key(last, code).ok());
        let range = (0, letters.len().checked_sub(1)? as i64);
        let at = self.styled(field, range, previous.map(|at| at as i64), place);
        Some(code(&letters[at as usize]))
    }

    fn draw(&mut self, field: FieldId, (low, high): (i64, i64), place: Place) -> Option<i64> {
        let suggested = self.suggestion(field, place);
        let suggested = suggested.and_then(|token| sets::stored(&self.format[field].kind, &token));
        if let Some(value) = suggested.filter(|value| (low..=high).contains(value)) {
            return Some(value);
        }
        let any = Remainder {
            modulus: 1,
            rest: 0,
        };
        let remainder = self.limits.remainders.get(&field).copied().unwrap_or(any);
        let low = remainder.above(low).filter(|&low| low <= high)?;
        let high = remainder.below(high)?;
        if let Some(&list) = self.limits.sizes.get(&field) {
            return remainder.below(self.length((low, high), list, place));
        }
        // The style applies to the quotient, or else most small values would be rounded to one.
        let quotient = |value: i64| value.div_euclid(remainder.modulus);
        let previous = self.data[field].last().copied().map(quotient);
        let range = (quotient(low), quotient(high));
        let drawn = (self.unused_value(field, range, remainder.modulus, place))
            .unwrap_or_else(|| self.styled(field, range, previous, place));
        Some(
            drawn
                .wrapping_mul(remainder.modulus)
                .wrapping_add(remainder.rest),
        )
    }

    /// A quotient by `modulus` that earlier rows are unlikely to have, if the values of `field` are
    /// distinct and few of those in `range` are left.
    fn unused_value(
        &mut self,
        field: FieldId,
        range: (i64, i64),
        modulus: i64,
        place: Place,
    ) -> Option<i64> {
        if !Unused::is_tight(range, place.taken) {
            return None;
        }
        let mut rivals = self.rivals(place.row).into_iter();
        let (.., earlier) = rivals.find(|(_, fields, _)| *fields == [field])?;
        let unused = self.unused.entry(field).or_default();
        if unused.is_empty() {
            let taken = self.data[field].get(earlier)?.iter();
            let taken = taken.map(|value| value.div_euclid(modulus));
            unused.refill(range, taken, &mut self.rng);
            self.filled += range.1.abs_diff(range.0) as usize / VALUES_PER_ROW;
        }
        (unused.take()).filter(|value| (range.0..=range.1).contains(value))
    }

    fn styled(
        &mut self,
        field: FieldId,
        range: (i64, i64),
        previous: Option<i64>,
        place: Place,
    ) -> i64 {
        let style = &self.styles[field.0];
        if place.misses == 0 {
            return style.draw(&mut self.rng, range, previous);
        }
        (style.widened(place.misses, place.taken)).draw(&mut self.rng, range, previous)
    }

    /// A value that makes `list` about as long as the size asks, and leaves room for the lists
    /// around it and inside it.
    fn length(&mut self, (low, high): (i64, i64), list: ListId, place: Place) -> i64 {
        let format = self.format;
        let can_grow = |&list: &ListId| {
            let is_fixed = matches!(format[list].count, Count::Exact(Expression::Number(_)));
            !is_fixed && format[list].layout != Layout::Branch
        };
        let depth = |inner| {
            let between = (format.ancestors(inner)).take_while(|&list| list != place.row.list);
            between.filter(can_grow).count()
        };
        let inner = (format.lists()).filter(|&inner| format.is_within(inner, list));
        let depth = inner.map(depth).max().unwrap_or(1).max(1);
        let room = MIN_ROOM.max(2 * self.size) / place.copies;
        let share = (room as f64).powf(1.0 / depth as f64) as usize;
        let extra = self.size.min(share).max(1) - 1 + place.misses.min(ROW_TRIES);
        let low = 0.clamp(low, high);
        let high = high.min(low.saturating_add(extra as i64));
        if self.rng.u8(..3) == 0 {
            return high;
        }
        self.rng.i64(low..=high)
    }
}
