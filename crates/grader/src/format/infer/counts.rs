//! The expressions that a count may be, and how unlikely each is.

use crate::format::{Expression, FieldId, ListId, Operator};

/// A slot that holds an integer, and that the current line can refer to.
#[derive(Clone)]
pub struct Known {
    pub slot: usize,
    /// The slot of the first token of its line.
    pub line: usize,
    pub is_used: bool,
    /// How many more tokens the reference read when this one was raised by one.
    pub growth: Option<usize>,
}

pub struct Candidate {
    pub count: Expression,
    pub cost: u32,
    /// It is one slot as it stands.
    pub is_plain: bool,
    /// One of its slots counts something else already.
    pub is_reused: bool,
}

/// Only the latest slots are tried.
const MAX_SLOTS: usize = 12;
/// A factor, an offset and a cost, for counts such as `2n-1`.
const LINEAR: [(i64, i64, u32); 11] = [
    (1, 0, 0),
    (1, -1, 10),
    (1, 1, 30),
    (2, 0, 20),
    (1, -2, 35),
    (1, 2, 38),
    (2, -1, 30),
    (2, 1, 32),
    (2, -2, 35),
    (3, 0, 35),
    (4, 0, 38),
];
/// After a line `n q`, there are more likely `n-1` rows and then `q` than `n` and then `q-1`.
const LATE_OFFSET: u32 = 6;

fn linear(slot: usize, factor: i64, offset: i64) -> Expression {
    let field = Expression::Field(FieldId(slot));
    match factor {
        1 => field.plus(offset),
        _ => (Expression::Number(factor).with(Operator::Multiply, field)).plus(offset),
    }
}

/// The cost of taking `known[at]` for a count. Counts usually come just before what they count,
/// in the same order, and each counts something.
fn slot_cost(known: &[Known], at: usize) -> u32 {
    let slot = &known[at];
    let is_passed_over = |other: &&Known| !other.is_used && other.line == slot.line;
    let passed_over = known[..at].iter().filter(is_passed_over).count() as u32;
    let is_on_latest_line = known.last().is_some_and(|last| last.line == slot.line);
    let place = match (slot.is_used, is_on_latest_line) {
        (true, _) => 5,
        (false, true) => passed_over,
        (false, false) => 7 + passed_over,
    };
    5 + place + if slot.growth == Some(0) { 40 } else { 0 }
}

/// With `in_rows`, the count may also depend on the position of the line, as in a triangle.
pub fn candidates(known: &[Known], in_rows: bool) -> Vec<Candidate> {
    let mut all = Vec::new();
    let mut add = |count: Expression, cost| {
        let is_plain = matches!(count, Expression::Field(_));
        let is_reused = known
            .iter()
            .any(|known| known.is_used && count.uses(FieldId(known.slot)));
        all.push(Candidate {
            is_reused,
            count,
            cost,
            is_plain,
        });
    };
    let row = || Expression::Index(ListId::ROOT);
    let first = known.len().saturating_sub(MAX_SLOTS);
    for at in first..known.len() {
        let (slot, cost) = (known[at].slot, slot_cost(known, at));
        let (field, is_first) = (|| linear(slot, 1, 0), slot == known[at].line);
        for (factor, offset, form) in LINEAR {
            let doubt = if offset != 0 && !is_first {
                LATE_OFFSET
            } else {
                0
            };
            add(linear(slot, factor, offset), cost + form + doubt);
        }
        // The reference has shown how fast the input grows with this slot, so odd forms are safe.
        let growth = known[at].growth.unwrap_or(0) as i64;
        for factor in (1..=growth.min(16)).filter(|factor| growth % factor == 0) {
            for offset in -4..=4 {
                if !LINEAR
                    .iter()
                    .any(|form| (form.0, form.1) == (factor, offset))
                {
                    add(linear(slot, factor, offset), cost + 40);
                }
            }
        }
        let pairs = field().with(Operator::Multiply, linear(slot, 1, -1));
        add(
            pairs.with(Operator::Divide, Expression::Number(2)),
            cost + 38,
        );
        add(field().with(Operator::Multiply, field()), cost + 35);
        for before in &known[first..at] {
            let other = || linear(before.slot, 1, 0);
            add(other().with(Operator::Multiply, field()), cost + 33);
            add(other().with(Operator::Add, field()), cost + 38);
        }
        if in_rows {
            add(field().with(Operator::Subtract, row()), cost + 25);
            add(field().with(Operator::Subtract, row()).plus(1), cost + 28);
        }
    }
    if in_rows {
        add(row(), 25);
    }
    all
}
