//! Infers a format from a problem's inputs.
//!
//! `search` finds the simplest `outline`s that fit the lines of every `sample`. `columns` decides
//! what each place of an outline holds, which gives a format that can read the inputs. `ranges` and
//! `rules` then add what is true of all their values.

mod columns;
mod counts;
mod evidence;
mod lines;
mod names;
mod outline;
mod probe;
mod ranges;
mod rules;
mod sample;
mod search;
#[cfg(test)]
mod tests;

pub use self::probe::{Growth, Probe};

use self::evidence::Evidence;
use self::sample::Sample;
use super::{Count, Expression, FieldId, Format, GraphShape, Kind, Layout, ListId, RuleKind};

/// How many readings of the inputs are returned.
const MAX_READINGS: usize = 3;
/// A reading is dropped if it costs this much more than the best. See `search` for the costs.
const MARGIN: u32 = 25;
/// Each reading of this many bytes takes a while, and few of them fit by chance.
const LARGE: usize = 200_000;
const LARGE_MARGIN: u32 = 8;
const MIN_TELLING_EDGES: usize = 3;

/// The plausible formats of `inputs`, best first. Each of them allows the first input.
///
/// Another input is left out if it hides a structure that the first one has, as an input of a
/// different problem would. The probes were made on the shortest input.
pub fn infer(inputs: &[&str], probes: &[Probe]) -> Vec<Format> {
    let formats = infer_from_all(inputs, probes);
    if inputs.len() < 2 || formats.first().is_some_and(has_structure) {
        return formats;
    }
    let alone = infer_from_all(&inputs[..1], &[]);
    let Some(structure) = alone.first().filter(|format| has_structure(format)) else {
        return formats;
    };
    let mut fitting = inputs.to_vec();
    fitting.retain(|input| structure.read(input).is_ok());
    // If few inputs fit, it is more likely that the first one has its structure by chance.
    if fitting.len() * 2 <= inputs.len() && inputs[0].lines().count() < 20 {
        return formats;
    }
    infer_from_all(&fitting, &[])
}

/// False for a reading that fits nearly anything, as words of any number with no count at all do.
fn has_structure(format: &Format) -> bool {
    let has_free_words = format.lists().any(|list| {
        matches!(format[list].count, Count::Free(_)) && format[list].layout == Layout::Words
    });
    format.is_understood() && (!has_free_words || format.fields().any(|it| format.is_count(it)))
}

fn infer_from_all(inputs: &[&str], probes: &[Probe]) -> Vec<Format> {
    let mut samples: Vec<Sample> = inputs.iter().map(|input| Sample::new(input)).collect();
    samples.sort_by_key(|sample| sample.text.len());
    let (outlines, mut readings) = (search::outlines(&samples, probes), Vec::new());
    let is_large = inputs.iter().map(|input| input.len()).sum::<usize>() > LARGE;
    let margin = if is_large { LARGE_MARGIN } else { MARGIN };
    let limit = outlines.first().map_or(0, |(cost, _)| cost + margin);
    for (cost, outline) in outlines {
        // Odd columns may make a dearer outline the better one.
        if cost > limit && readings.iter().any(|(total, _)| *total <= limit) {
            break;
        }
        let (format, oddness) = columns::format_of(&outline, &samples);
        readings.push((cost + oddness, format));
    }
    readings.sort_by_key(|(cost, _)| *cost);
    let limit = readings.first().map_or(0, |(cost, _)| cost + margin);
    let plausible = readings.into_iter().filter(|(cost, _)| *cost <= limit);
    let complete = |(cost, mut format): (u32, Format)| {
        let evidence = Evidence::read(&format, &samples)?;
        ranges::learn(&mut format, &evidence);
        rules::learn(&mut format, &evidence);
        names::give(&mut format);
        let doubt = if has_tree(&format, &evidence) {
            0
        } else {
            margin
        };
        Some((cost + doubt, format))
    };
    let most = if is_large { MAX_READINGS } else { usize::MAX };
    let mut readings = Vec::from_iter(plausible.filter_map(complete).take(most));
    readings.sort_by_key(|(cost, _)| *cost);
    let formats = readings.into_iter().map(|(_, format)| format);
    formats.take(MAX_READINGS).collect()
}

/// Pairs of numbers seldom make a tree by chance, so a reading that finds one is likely right.
fn has_tree(format: &Format, evidence: &Evidence) -> bool {
    format.rules.iter().any(|rule| match &rule.kind {
        RuleKind::Graph {
            shape: GraphShape::Tree,
            ends: [Expression::Field(from), Expression::Field(_)],
            ..
        } => evidence.row_count(format[*from].list) >= MIN_TELLING_EDGES,
        _ => false,
    })
}

impl Format {
    /// False if something repeats a number of times that may be stated in a way that was not found.
    pub fn is_understood(&self) -> bool {
        !self.lists().any(|list| self.is_unexplained(list))
    }

    /// Whether `list` has no count, although a number that may be its count comes before it.
    pub fn is_unexplained(&self, list: ListId) -> bool {
        let is_free = |list: ListId| {
            matches!(self[list].count, Count::Free(_))
                && matches!(self[list].layout, Layout::Lines | Layout::Words)
        };
        let is_spare =
            |field: FieldId| matches!(self[field].kind, Kind::Integer(_)) && !self.is_count(field);
        // Lines of any length and number are what is left when nothing else fits.
        let is_catch_all = |words: ListId| {
            self[words].layout == Layout::Words
                && is_free(words)
                && self[words].parent.is_some_and(is_free)
        };
        let first_field = self
            .fields()
            .find(|&field| self.is_within(self[field].list, list));
        let mut before = self
            .fields()
            .take_while(|&field| Some(field) != first_field);
        is_free(list)
            && (is_catch_all(list)
                || self.children(list).any(is_catch_all)
                || before.any(|field| self.is_within(list, self[field].list) && is_spare(field)))
    }
}
