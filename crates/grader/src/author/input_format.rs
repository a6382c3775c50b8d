//! Chooses the format to work with: the user's, or else one that is inferred from the problem's
//! inputs and from how its reference reads them.

use std::sync::Arc;
use std::time::Instant;

use super::toolset::Toolset;
use crate::exec::interrupt;
use crate::format::{self, Format};

/// How many bytes of a problem's inputs are read to infer its format. The smallest come first, as
/// they show the most about its limits.
pub const MAX_EVIDENCE: u64 = 3 << 20;

#[derive(Default)]
pub struct Assumed {
    /// Best first. There is none if there were no inputs, or if time ran out.
    pub formats: Vec<Format>,
    /// How many inputs they were inferred from. It is 0 for the user's own format.
    pub inputs: usize,
}

impl Toolset<'_> {
    /// If `first` is given, each inferred format allows that input.
    pub fn assume_format(&self, first: Option<&[u8]>, deadline: Instant) -> Assumed {
        let known = self.read_inputs(MAX_EVIDENCE).into_iter();
        let others = known.map(|input| input.content);
        let others = others.filter(|other| Some(&other[..]) != first);
        let mut texts = Vec::new();
        if let Some(first) = first {
            let Ok(first) = str::from_utf8(first) else {
                return Assumed::default();
            };
            texts.push(first.to_owned());
        }
        let others = others.filter_map(|other| String::from_utf8(other).ok());
        // An empty file is most likely where the shell is about to put our result.
        texts.extend(others.filter(|other| !other.trim_ascii().is_empty()));
        self.infer_format(texts, deadline)
    }

    /// Each format allows the first of `inputs`.
    pub fn infer_format(&self, inputs: Vec<String>, deadline: Instant) -> Assumed {
        let inputs = Arc::new(inputs);
        let infer = |probes: Vec<format::Probe>| {
            let inputs = Arc::clone(&inputs);
            let infer =
                move || format::infer(&Vec::from_iter(inputs.iter().map(String::as_str)), &probes);
            interrupt::unless_stopped(|| Instant::now() > deadline, infer).unwrap_or_default()
        };
        Assumed {
            formats: infer(Vec::new()),
            inputs: inputs.len(),
        }
    }
}
