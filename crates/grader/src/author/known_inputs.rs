//! Reads the inputs that a problem already has.

use std::collections::HashSet;
use std::fs;
use std::path::Path;

use super::input_format::MAX_EVIDENCE;
use super::toolset::{Toolset, read_given};
use crate::model::{Diagnostic, KnownInput};

impl Toolset<'_> {
    /// The problem's inputs as a solution gets them, smallest first, for as long as they total at
    /// most `max_bytes`. Repeats and files that cannot be read are left out.
    pub fn read_inputs(&self, max_bytes: u64) -> Vec<Vec<u8>> {
        let inputs = self.read_chosen(max_bytes, |_| true).into_iter();
        inputs.map(|(_, content)| content).collect()
    }

    /// As `read_inputs`, but only those that have an answer, and with their paths. A file with no
    /// answer may be a scratch file, or the result of an earlier `shrink`.
    pub fn read_cases(&self, max_bytes: u64) -> Vec<(&Path, Vec<u8>)> {
        self.read_chosen(max_bytes, |input| input.answer.is_some())
    }

    fn read_chosen(
        &self,
        max_bytes: u64,
        is_chosen: fn(&KnownInput) -> bool,
    ) -> Vec<(&Path, Vec<u8>)> {
        let known = self.problem.jury.inputs.iter().filter(|it| is_chosen(it));
        let mut sized = Vec::from_iter(known.filter_map(|input| {
            let file = fs::metadata(&input.path).ok()?;
            file.is_file().then_some((file.len(), input))
        }));
        sized.sort_by_key(|(size, _)| *size);
        let (mut inputs, mut seen, mut room) = (Vec::new(), HashSet::new(), max_bytes);
        for (size, input) in sized {
            if size > room {
                break;
            }
            let read = |file: Vec<u8>| read_given("", &file, input.reading).ok();
            if let Some(content) = fs::read(&input.path).ok().and_then(read)
                && let Some(left) = room.checked_sub(content.len() as u64)
                && seen.insert(blake3::hash(&content))
            {
                room = left;
                inputs.push((&*input.path, content));
            }
        }
        inputs
    }

    /// Why none of the problem's inputs can show its format, for a caller that found none to use.
    /// There is no reason if the problem has no inputs.
    pub fn unusable_inputs(&self) -> Option<Diagnostic> {
        let known = self.problem.jury.inputs.iter();
        let sized =
            known.filter_map(|input| Some((fs::metadata(&input.path).ok()?.len(), &input.path)));
        let (large, small): (Vec<_>, Vec<_>) = sized.partition(|(size, _)| *size > MAX_EVIDENCE);
        if let Some((_, path)) = large.into_iter().min() {
            let most = MAX_EVIDENCE >> 20;
            let message = format!(
                "the input is too large to infer a format from: it has more than {most} MiB"
            );
            return Some(Diagnostic::new(message).path(path));
        }
        let message = "the input is empty or is not text, so no format can be inferred from it";
        Some(Diagnostic::new(message).path(small.first()?.1))
    }
}
