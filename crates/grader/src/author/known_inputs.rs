//! Reads the inputs that a problem already has.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use super::toolset::{Toolset, read_given};

/// One of a problem's inputs, as a solution gets it.
pub struct ReadInput<'a> {
    pub path: &'a Path,
    pub content: Vec<u8>,
    pub is_sample: bool,
}

impl<'a> Toolset<'a> {
    /// The problem's inputs, smallest first, for as long as they total at most `max_bytes`. Repeats
    /// and files that cannot be read are left out.
    pub fn read_inputs(&self, max_bytes: u64) -> Vec<ReadInput<'a>> {
        let known = self.problem.jury.inputs.iter();
        let mut sized = Vec::from_iter(known.filter_map(|input| {
            let file = fs::metadata(&input.path).ok()?;
            file.is_file().then_some((file.len(), input))
        }));
        // A sample comes before its copy among the secret cases.
        sized.sort_by_key(|(size, input)| (*size, !input.is_sample));
        let (mut inputs, mut seen, mut room) = (Vec::<ReadInput>::new(), HashMap::new(), max_bytes);
        for (size, input) in sized {
            if size > room {
                break;
            }
            let read = |file: Vec<u8>| read_given("", &file, input.reading).ok();
            if let Some(content) = fs::read(&input.path).ok().and_then(read)
                && let Some(left) = room.checked_sub(content.len() as u64)
            {
                let first = *seen.entry(blake3::hash(&content)).or_insert(inputs.len());
                if let Some(repeated) = inputs.get_mut(first) {
                    repeated.is_sample |= input.is_sample;
                    continue;
                }
                room = left;
                inputs.push(ReadInput {
                    path: &input.path,
                    content,
                    is_sample: input.is_sample,
                });
            }
        }
        inputs
    }
}
