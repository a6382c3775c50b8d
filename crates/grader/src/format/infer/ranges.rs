//! Gives each field and each free count the range that the samples show.
//!
//! A range is no wider than what was seen, with two exceptions. An upper bound may be another
//! field, and counts and indices may go lower, since small inputs are what is wanted.

use super::evidence::{Evidence, Gap, earlier_integers, least_size};
use crate::format::{Bounds, Count, Expression, FieldId, Format, Kind, Layout, ListId, Operator};

/// With this many values, a field that stays below another does not do so by chance.
const ENOUGH: usize = 5;

pub fn learn(format: &mut Format, evidence: &Evidence) {
    for list in format.lists() {
        let sizes = evidence.sizes(format, list);
        if let Some((&least, &most)) = sizes.iter().min().zip(sizes.iter().max())
            && matches!(format[list].count, Count::Free(_))
            && format[list].layout != Layout::Branch
        {
            let least = least_size((least, most), sizes.len());
            format[list].count = Count::Free(Bounds::of(least, most));
        }
    }
    for field in format.fields() {
        let (low, high) = evidence.span(field).unwrap_or((1, 1));
        format[field].kind = match format[field].kind {
            Kind::Integer(_) => Kind::Integer(integer_bounds(format, evidence, field, (low, high))),
            Kind::Real { decimals, .. } => Kind::Real {
                low,
                high,
                decimals,
            },
            _ => continue,
        };
    }
    // A number of vertices counts no rows, but it goes as low as its indices do.
    for field in format
        .fields()
        .filter(|&field| !format.is_count(field))
        .collect::<Vec<_>>()
    {
        let seen = evidence.row_count(format[field].list);
        if format
            .indices(field)
            .any(|index| format[index].list != format[field].list)
            && let (Some(span), Kind::Integer(bounds)) =
                (evidence.span(field), &mut format[field].kind)
        {
            bounds.low = Expression::Number(least_size(span, seen));
        }
    }
}

fn integer_bounds(
    format: &Format,
    evidence: &Evidence,
    field: FieldId,
    span: (i64, i64),
) -> Bounds {
    let seen = evidence.row_count(format[field].list);
    if format.is_count(field) {
        return Bounds::of(least_count(format, evidence, field, span, seen), span.1);
    }
    let Some(high) = upper_bound(format, evidence, field, span) else {
        return Bounds::of(span.0, span.1);
    };
    let follows_a_size = high.leaves().into_iter().any(|leaf| match leaf {
        Expression::Field(other) => {
            format.is_count(*other) || format[*other].list != format[field].list
        }
        other => matches!(other, Expression::Index(_)),
    });
    let low = if follows_a_size {
        // In a list, some index is the first one, or could have been.
        least_size(
            span,
            if format.is_header(format[field].list) || span.0 <= 2 {
                seen
            } else {
                0
            },
        )
    } else {
        span.0
    };
    let low = Expression::Number(low);
    Bounds { low, high }
}

/// What it counts may be empty only if that was seen.
fn least_count(
    format: &Format,
    evidence: &Evidence,
    field: FieldId,
    span: (i64, i64),
    seen: usize,
) -> i64 {
    let least = least_size(span, seen);
    let is_enough = |&value: &i64| {
        format
            .counted_by(field)
            .all(|list| match &format[list].count {
                Count::Exact(count) => {
                    let rows =
                        count.evaluate(&|leaf| Some(if leaf.uses(field) { value } else { 1 }));
                    rows > Some(0) || evidence.sizes(format, list).contains(&0)
                }
                Count::Free(_) => true,
            })
    };
    (least..span.0).take(10).find(is_enough).unwrap_or(span.0)
}

/// The expression that bounds `field` most closely, if one does.
fn upper_bound(
    format: &Format,
    evidence: &Evidence,
    field: FieldId,
    span: (i64, i64),
) -> Option<Expression> {
    let list = format[field].list;
    let seen = evidence.row_count(list);
    // A few small numbers in a long list are kinds of things.
    let is_kind = span.1 <= 3
        && seen >= 10 * ENOUGH
        && evidence
            .sizes(format, format[field].list)
            .iter()
            .any(|&size| size > 20);
    if span.0 < -1 || span.0 == span.1 && span.1 <= 3 && seen >= ENOUGH || is_kind {
        return None;
    }
    let candidates = possible_bounds(format, evidence, field).into_iter();
    let holding = candidates.filter_map(|(bound, share)| {
        let gap = evidence.gap(format, field, &bound)?;
        let is_usual =
            !matches!(bound, Expression::Binary(..)) || share < 1.0 || gap.mean_share > 0.75;
        (gap.greatest <= 0 && gap.best_share >= share && is_usual).then_some((bound, gap))
    });
    let closeness = |(bound, gap): &(Expression, Gap)| match bound {
        Expression::Index(_) => 2.0,
        Expression::Binary(..) => gap.mean_share - 0.5,
        Expression::Field(other) if !format.is_count(*other) => gap.mean_share - 0.05,
        // The ends of edges are seldom bounded by the number of edges.
        count
            if format[list].layout == Layout::Lines
                && format[list].count == Count::Exact(count.clone()) =>
        {
            gap.mean_share - 0.3
        }
        _ => gap.mean_share,
    };
    // Of two that are equally close, the first is taken.
    let (bound, gap) = holding.min_by(|a, b| closeness(b).total_cmp(&closeness(a)))?;
    Some(bound.plus(gap.greatest.max(-1) as i64))
}

/// What may bound `field`, each with the share of it that the field must reach somewhere.
fn possible_bounds(format: &Format, evidence: &Evidence, field: FieldId) -> Vec<(Expression, f64)> {
    let list = format[field].list;
    let seen = evidence.row_count(list);
    let is_header = format.is_header(list);
    let (counts, others): (Vec<_>, Vec<_>) =
        (earlier_integers(format, field).into_iter()).partition(|&other| format.is_count(other));
    let mut bounds = Vec::new();
    for &count in &counts {
        let size = || Expression::Field(count);
        // A lone number says little, and a bound that it does not have costs little.
        bounds.push((size(), if is_header && seen < ENOUGH { 0.0 } else { 0.5 }));
        for factor in 2..=4 {
            let multiple = Expression::Number(factor).with(Operator::Multiply, size());
            bounds.extend((seen >= 2 * ENOUGH).then_some((multiple, 1.0)));
        }
        for lines in format.counted_by(count) {
            let is_width = |width: &&FieldId| {
                let mut cells = format.counted_by(**width);
                **width != count && cells.any(|cells| format[cells].parent == Some(lines))
            };
            let area = |&width| size().with(Operator::Multiply, Expression::Field(width));
            bounds.extend(counts.iter().find(is_width).map(|width| (area(width), 0.5)));
        }
    }
    for other in others {
        let is_outer = format[other].list != list;
        if is_outer && seen >= 3 || is_header && seen >= ENOUGH {
            bounds.push((Expression::Field(other), 0.8));
        }
    }
    if seen >= 4 * ENOUGH && !is_header
        || seen >= 4 && format[list].layout == Layout::Words && is_one_short(format, list)
    {
        let is_varied = evidence.span(field).is_some_and(|(_, high)| high > 1);
        bounds.extend(is_varied.then_some((Expression::Index(list), 1.0)));
    }
    bounds
}

/// Whether `list` has `n-1` rows, as a list of parents has.
fn is_one_short(format: &Format, list: ListId) -> bool {
    matches!(&format[list].count, Count::Exact(count) if *count == count.without_offset().clone().plus(-1))
}
