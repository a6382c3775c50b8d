//! Guesses the format of an input. It builds every short format that fits the first case, keeps
//! those that fit the whole text, and prefers the format that leaves the fewest tokens unexplained.

use super::format::{Cases, Format, Item, Step};
use super::text::Text;

/// The most tokens in a header.
const MAX_HEADER: usize = 6;

/// The formats that fit `text`, the likeliest first.
pub fn formats(text: &Text) -> Vec<Format> {
    let mut found = Vec::new();
    // When line breaks are ignored, many formats fit by chance, so fewer steps are allowed.
    for (by_lines, longest) in [(true, 8), (false, 4)] {
        let mut guess = Guess {
            text,
            found: &mut found,
            work: 0,
        };
        for steps in 1..=longest {
            for cases in [Cases::One, Cases::Counted, Cases::UntilEnd] {
                let mut format = Format {
                    cases,
                    steps: Vec::new(),
                    by_lines,
                };
                let at = format.start();
                guess.extend(&mut format, at, &[], steps);
            }
        }
        if text.lines() > 1 && found.iter().any(|(_, format)| has_counts(format)) {
            break;
        }
    }
    found.sort_by_key(|&(cost, _)| cost);
    found.into_iter().map(|(_, format)| format).collect()
}

/// The likeliest format, if it can be trusted with no validator.
pub fn trusted_format(text: &Text) -> Option<Format> {
    let format = formats(text).into_iter().next()?;
    let trusted = if format.by_lines {
        // Lines that only look alike may hide a count, and lines of uneven length may hide a
        // structure.
        let uneven = |step: &Step| {
            matches!(
                step,
                Step::List {
                    item: Item::Line,
                    ..
                }
            )
        };
        has_counts(&format) && !format.steps.iter().any(uneven)
            || format.cases == Cases::One && format.steps.len() <= 2 && !has_counts(&format)
    } else {
        format.steps.len() == 2
    };
    trusted.then_some(format)
}

fn has_counts(format: &Format) -> bool {
    let counted = |step: &Step| !matches!(step, Step::Scalars(_));
    format.cases == Cases::Counted || format.steps.iter().any(counted)
}

struct Guess<'a> {
    text: &'a Text,
    found: &'a mut Vec<(usize, Format)>,
    /// The effort so far. It is bounded, so that the time stays linear in the size of the text.
    work: usize,
}

impl Guess<'_> {
    /// Tries every way to add `left` steps, the next at the token `at`.
    fn extend(&mut self, format: &mut Format, at: usize, vars: &[usize], left: usize) {
        let text = self.text;
        if self.work > 200_000 + 16 * text.tokens() {
            return;
        }
        if left == 0 {
            // A case of several equal steps describes nothing that a case of one such step does
            // not.
            let repeats = format.cases == Cases::UntilEnd
                && matches!(&format.steps[..], [first, rest @ ..]
                    if !rest.is_empty() && rest.iter().all(|step| step == first));
            if !repeats
                && (format.by_lines || format.steps.len() > 1)
                && let Some(layout) = format.read_counting(text, &mut self.work)
            {
                let cases = layout.cases().len();
                let terminated = layout.span(0..cases).end < text.tokens();
                let cost = cost(format, vars.len(), cases, terminated);
                self.found.push((cost, format.clone()));
            }
            return;
        }
        if at >= text.tokens() {
            return;
        }
        for step in self.steps(format, at, vars.len(), left) {
            let end = format.take(text, step, at, vars, &mut self.work);
            // The first case may be a tree of one vertex, with no edges, although later cases have
            // some.
            let edges = matches!(
                step,
                Step::List {
                    less: 1,
                    item: Item::Record(2),
                    ..
                }
            );
            let may_be_empty = edges && format.cases == Cases::Counted;
            let Some(end) = end.filter(|&end| end > at || may_be_empty) else {
                continue;
            };
            let mut vars = vars.to_vec();
            if let Step::Scalars(_) = step {
                vars.extend(at..end);
            }
            format.steps.push(step);
            self.extend(format, end, &vars, left - 1);
            format.steps.pop();
        }
    }

    /// The steps that might come next. The more common come first, and so win ties in cost.
    fn steps(&self, format: &Format, at: usize, vars: usize, left: usize) -> Vec<Step> {
        let width = self.text.line(self.text.line_of(at)).len();
        let mut steps = Vec::new();
        let mut list = |count, item| {
            steps.extend([0, 1].map(|less| Step::List { count, less, item }));
        };
        for count in 0..vars {
            list(count, Item::Token);
            for other in (0..vars).rev() {
                if format.by_lines || self.text.integer(at).is_none() {
                    list(count, Item::Letters(other));
                }
                list(count, Item::Cells(other));
            }
        }
        for count in (0..vars).rev() {
            if format.by_lines {
                list(count, Item::Record(width));
                list(count, Item::Line);
            }
            for width in (2..=3).filter(|&other| !format.by_lines || other != width) {
                list(count, Item::Record(width));
            }
        }
        steps.extend((0..vars).map(Step::Word));
        if format.by_lines {
            steps.extend((width <= MAX_HEADER).then_some(Step::Scalars(width)));
        } else if left > 1 && !matches!(format.steps.last(), Some(Step::Scalars(_))) {
            steps.extend((1..=3).map(Step::Scalars));
        }
        steps
    }
}

/// How unlikely a format is. The cost grows with the scalars that count nothing, and with the
/// complexity of the format.
fn cost(format: &Format, vars: usize, cases: usize, terminated: bool) -> usize {
    let free = (0..vars).filter(|&var| !format.counts(var)).count();
    let step = |step: &Step| match *step {
        Step::Scalars(_) | Step::Word(_) => 4,
        Step::List { count, less, item } => {
            let item = match item {
                Item::Cells(_) | Item::Letters(_) if less > 0 => 8,
                Item::Cells(width) if width == count => 2,
                Item::Token | Item::Letters(_) => 0,
                Item::Cells(_) => 1,
                Item::Record(width) => 1 + usize::from(width > 4),
                Item::Line => 12,
            };
            4 + less + item
        }
    };
    let frame = usize::from(format.cases != Cases::One) + 4 * usize::from(!format.by_lines);
    // A terminator rarely fits by chance, unless it could be the last item of a list.
    let short = (0..vars).any(|var| format.steps.iter().any(|step| step.is_short_of(var)));
    let doubt = if terminated && !short { 0 } else { 12 };
    // When line breaks are ignored, a step is likelier to fit by chance.
    let steps = format.steps.iter().map(step).sum::<usize>() * if format.by_lines { 1 } else { 2 };
    frame + doubt + (1 + 3 * free) * cases + steps
}

#[cfg(test)]
mod tests {
    use super::Cases::{Counted, One, UntilEnd};
    use super::Item::{Cells, Letters, Line, Record, Token};
    use super::Step::{Scalars, Word};
    use super::*;

    fn list(count: usize, less: usize, item: Item) -> Step {
        Step::List { count, less, item }
    }

    #[track_caller]
    fn reads(input: &str, cases: Cases, steps: &[Step]) {
        let best = formats(&Text::new(input.into())).remove(0);
        assert_eq!((best.cases, &best.steps[..]), (cases, steps));
    }

    #[test]
    fn arrays() {
        let row = list(0, 0, Token);
        reads("3\n7 8 9\n", One, &[Scalars(1), row]);
        reads("4\n7 8 9 6\n4 5 6 7\n", One, &[Scalars(1), row, row]);
        reads("8 3\n7 8 9\n", One, &[Scalars(2), list(1, 0, Token)]);
        let queries = [Scalars(1), row, Scalars(1), list(1, 0, Record(2))];
        reads("4\n7 8 9 6\n3\n1 2\n2 4\n3 3\n", One, &queries);
        let uneven = [Scalars(1), list(0, 0, Line)];
        reads("4\npush 7\npop\npop\npush 9\n", One, &uneven);
    }

    #[test]
    fn cases() {
        let row = list(0, 0, Token);
        reads("2\n3\n7 8 9\n2\n5 6\n", Counted, &[Scalars(1), row]);
        reads(
            "4 2\n7 8 9 6\n3 1\n5 6 7\n0 0\n",
            UntilEnd,
            &[Scalars(2), row],
        );
        reads(
            "5 3 70 80 90 90 60 4 3 50 60 70 80 0 0",
            UntilEnd,
            &[Scalars(2), row],
        );
    }

    #[test]
    fn grids_and_strings() {
        reads(
            "2 3\n.#.\n...\n",
            One,
            &[Scalars(2), list(0, 0, Letters(1))],
        );
        reads(
            "2 3\n7 8 9\n4 5 6\n",
            One,
            &[Scalars(2), list(0, 0, Cells(1))],
        );
        reads("5\n01101\n", One, &[Scalars(1), Word(0)]);
        reads("abc\n", One, &[Scalars(1)]);
    }

    #[test]
    fn trees_and_graphs() {
        reads(
            "4\n1 2\n1 3\n3 4\n",
            One,
            &[Scalars(1), list(0, 1, Record(2))],
        );
        reads("5\n1 1 2 2\n", One, &[Scalars(1), list(0, 1, Token)]);
        reads(
            "5 3\n1 2\n1 3\n3 4\n",
            One,
            &[Scalars(2), list(1, 0, Record(2))],
        );
    }

    #[test]
    fn a_last_item_of_zeros_is_no_terminator() {
        reads(
            "3\n7 8\n9 6\n0 0\n",
            One,
            &[Scalars(1), list(0, 0, Record(2))],
        );
    }

    #[test]
    fn lines_that_nothing_counts_are_not_trusted() {
        assert_eq!(
            trusted_format(&Text::new("70 80\n90 60\n50 40\n".into())),
            None
        );
    }
}
