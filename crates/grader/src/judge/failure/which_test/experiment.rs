//! Decides whether a row of an input is the test that went wrong, by what the solution prints for
//! inputs that have only some of the rows.

use super::answer::{Parts, is_right};
use super::input::Division;
use crate::model::Comparison;

pub struct Experiment<'a> {
    pub division: &'a Division,
    /// The parts of the output for the whole input.
    pub output: Vec<&'a [u8]>,
    pub answer: Vec<&'a [u8]>,
    pub rules: &'a Comparison,
    /// Gives the solution's output for an input, if the run ends well.
    pub run: &'a mut dyn FnMut(&str) -> Option<Vec<u8>>,
}

impl<'a> Experiment<'a> {
    pub fn confirms(&mut self, suspect: usize) -> bool {
        // These two runs show that the wrong part is printed for the suspect, and for no other row.
        let mut prefixes = [suspect, suspect + 1].into_iter();
        if !prefixes.all(|length| self.repeats(&Vec::from_iter(0..length))) {
            return false;
        }
        if self.division.looks_like_tests && suspect > 0 {
            self.stands_alone(suspect)
        } else {
            self.are_independent(suspect)
        }
    }

    /// A test that fails through state left over from an earlier one is right when it runs alone.
    /// A row whose answer depends on the earlier rows gives neither its output nor its answer.
    fn stands_alone(&mut self, row: usize) -> bool {
        let Some(alone) = (self.run)(&self.division.input_of(&[row])) else {
            return false;
        };
        let (alone, answer) = (Parts::of(&alone).texts(), self.share(&self.answer, row));
        let mut pairs = answer.iter().zip(&alone);
        alone == self.share(&self.output, row)
            || alone.len() == answer.len()
                && pairs.all(|(expected, got)| is_right(expected, got, self.rules))
    }

    /// Whether the output of a row depends on no other row, unlike a rank or a running total.
    fn are_independent(&mut self, suspect: usize) -> bool {
        let backwards = Vec::from_iter((0..self.division.row_count()).rev());
        let own = self.share(&self.output, suspect);
        let differs = |&row: &usize| self.share(&self.output, row) != own;
        let other = match backwards.iter().copied().find(differs) {
            Some(row) => row,
            None if self.division.looks_like_tests => backwards[0],
            // An output that is the same for every row would repeat whatever the rows are.
            None => return false,
        };
        // The first row has run alone already, as the shortest prefix.
        (suspect == 0 || self.repeats(&[suspect]))
            && self.repeats(&[other])
            && self.repeats(&backwards)
    }

    /// Whether the solution prints for these rows just what it printed for them in the whole input.
    fn repeats(&mut self, rows: &[usize]) -> bool {
        if rows.is_empty() || rows.iter().copied().eq(0..self.division.row_count()) {
            return true;
        }
        let Some(output) = (self.run)(&self.division.input_of(rows)) else {
            return false;
        };
        let expected = rows.iter().flat_map(|&row| self.share(&self.output, row));
        Parts::of(&output).texts().iter().eq(expected)
    }

    /// Those of `parts` that belong to `row`.
    fn share<'p>(&self, parts: &'p [&'a [u8]], row: usize) -> &'p [&'a [u8]] {
        let each = self.division.parts_each;
        &parts[row * each..(row + 1) * each]
    }
}
