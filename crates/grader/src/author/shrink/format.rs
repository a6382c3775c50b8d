//! Describes the format of an input, and finds where its parts lie in a given text.

use std::ops::Range;

use super::text::Text;

/// One of a case's scalars, numbered in the order in which they are read.
pub type Var = usize;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// A header such as `n m`, or a string with no length.
    Scalars(usize),
    /// A string whose length is this scalar.
    Word(Var),
    /// `count - less` items. `less` is 1 for the edges or the parents of a tree.
    List { count: Var, less: usize, item: Item },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Item {
    /// A single token. The whole list is on one line.
    Token,
    /// A line with this many tokens.
    Record(usize),
    /// A grid's row of tokens.
    Cells(Var),
    /// A grid's row of letters.
    Letters(Var),
    /// A line of any length.
    Line,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cases {
    One,
    /// The first token is the number of cases.
    Counted,
    /// The cases go on to the end of the input, or to a terminator such as `0 0`.
    UntilEnd,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Format {
    pub cases: Cases,
    /// What each case is made of.
    pub steps: Vec<Step>,
    /// Whether every step takes whole lines. If not, line breaks mean nothing.
    pub by_lines: bool,
}

/// The tokens of every step of every case.
pub struct Layout {
    parts: Vec<Range<usize>>,
    steps: usize,
}

impl Layout {
    pub fn cases(&self) -> std::slice::Chunks<'_, Range<usize>> {
        self.parts.chunks(self.steps)
    }

    pub fn case(&self, case: usize) -> &[Range<usize>] {
        &self.parts[case * self.steps..][..self.steps]
    }

    /// The tokens of these cases.
    pub fn span(&self, cases: Range<usize>) -> Range<usize> {
        self.parts[cases.start * self.steps].start..self.parts[cases.end * self.steps - 1].end
    }
}

impl Step {
    /// Whether this is a list of `var - 1` items.
    pub fn is_short_of(self, var: Var) -> bool {
        matches!(self, Self::List { count, less: 1, .. } if count == var)
    }

    /// Whether `var` gives one of the dimensions of this step.
    pub fn uses(self, var: Var) -> bool {
        match self {
            Self::Scalars(_) => false,
            Self::Word(length) => length == var,
            Self::List { count, item, .. } => {
                count == var || item == Item::Cells(var) || item == Item::Letters(var)
            }
        }
    }
}

impl Format {
    pub fn counts(&self, var: Var) -> bool {
        self.steps.iter().any(|step| step.uses(var))
    }

    /// The token where the first case starts.
    pub fn start(&self) -> usize {
        usize::from(self.cases == Cases::Counted)
    }

    /// The token of each of a case's scalars.
    pub fn vars(&self, case: &[Range<usize>]) -> Vec<usize> {
        let parts = self.steps.iter().zip(case);
        parts
            .filter(|(step, _)| matches!(step, Step::Scalars(_)))
            .flat_map(|(_, part)| part.clone())
            .collect()
    }

    /// The tokens of each item, if the step is a list.
    pub fn items(&self, text: &Text, case: &[Range<usize>], step: usize) -> Vec<Range<usize>> {
        let part = case[step].clone();
        let width = match self.steps[step] {
            Step::List { item, .. } if !part.is_empty() => match item {
                Item::Token | Item::Letters(_) => 1,
                Item::Record(width) => width,
                Item::Cells(var) => text.size(self.vars(case)[var]).unwrap_or(1),
                Item::Line => {
                    let lines = text.line_of(part.start)..=text.line_of(part.end - 1);
                    return lines.map(|line| text.line(line)).collect();
                }
            },
            _ => return Vec::new(),
        };
        part.step_by(width).map(|at| at..at + width).collect()
    }

    /// Where the parts lie, if the whole text is in this format.
    pub fn read(&self, text: &Text) -> Option<Layout> {
        self.read_counting(text, &mut 0)
    }

    /// Like `read`, and adds an estimate of the effort to `work`.
    pub fn read_counting(&self, text: &Text, work: &mut usize) -> Option<Layout> {
        let wanted = match self.cases {
            _ if text.tokens() == 0 => return None,
            Cases::One => Some(1),
            Cases::Counted => Some(text.size(0)?),
            Cases::UntilEnd => None,
        };
        let (mut parts, mut vars, mut at) = (Vec::new(), Vec::new(), self.start());
        while at < text.tokens() && !(wanted.is_none() && at > 0 && is_terminator(text, at)) {
            vars.clear();
            for &step in &self.steps {
                let end = self.take(text, step, at, &vars, work)?;
                if let Step::Scalars(_) = step {
                    vars.extend(at..end);
                }
                // Storing a part costs more than looking at a line.
                *work += 6;
                parts.push(at..end);
                at = end;
            }
            if wanted.is_some_and(|wanted| parts.len() / self.steps.len() > wanted) {
                return None;
            }
        }
        let steps = self.steps.len();
        let whole = !parts.is_empty() && wanted.is_none_or(|cases| cases == parts.len() / steps);
        whole.then_some(Layout { parts, steps })
    }

    /// Where `step` ends, if it can start at the token `at`.
    pub fn take(
        &self,
        text: &Text,
        step: Step,
        at: usize,
        vars: &[usize],
        work: &mut usize,
    ) -> Option<usize> {
        *work += 1;
        let size = |var: Var| text.size(vars[var]).filter(|&size| size > 0);
        let (rows, width, letters) = match step {
            Step::Scalars(width) => (1, width, None),
            Step::Word(length) => (1, 1, Some(size(length)?)),
            Step::List { count, less, item } => {
                let count = text.size(vars[count])?.checked_sub(less)?;
                match item {
                    Item::Cells(_) | Item::Letters(_) if count == 0 => return None,
                    _ if count == 0 => return Some(at),
                    Item::Token => (1, count, None),
                    Item::Record(width) => (count, width, None),
                    Item::Cells(width) => (count, size(width)?, None),
                    Item::Letters(length) => (count, 1, Some(size(length)?)),
                    Item::Line => {
                        let first = (at < text.tokens()).then(|| text.line_of(at))?;
                        let end = first + count;
                        return (end <= text.lines()).then(|| text.span(first..end).end);
                    }
                }
            }
        };
        let end = rows.checked_mul(width)?.checked_add(at)?;
        if end > text.tokens() || self.by_lines && !text.has_table(at, rows, width) {
            return None;
        }
        let all_have_length = |letters| {
            let mut words = (at..end).inspect(|_| *work += 1);
            words.all(|at| text.token(at).len() == letters)
        };
        letters.is_none_or(all_have_length).then_some(end)
    }
}

/// Whether the text from the token `at` on is only a terminator.
fn is_terminator(text: &Text, at: usize) -> bool {
    let marks: [&[u8]; 7] = [b"0", b"-1", b"#", b"*", b".", b"END", b"FIN"];
    text.tokens() - at <= 4
        && text.line_of(at) + 1 == text.lines()
        && (at..text.tokens()).all(|at| marks.contains(&text.token(at)))
}
