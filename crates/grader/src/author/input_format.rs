//! Chooses the format to work with: the user's, or else one that is inferred from the problem's
//! inputs and from how its reference reads them.

mod probe;

use std::collections::HashSet;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::probe::probe;
use super::toolset::Toolset;
use crate::exec::interrupt;
use crate::format::{self, Format};

/// How many bytes of a problem's inputs are read to infer its format. The smallest come first, as
/// they show the most about its limits.
pub const MAX_EVIDENCE: u64 = 3 << 20;
const MAX_PROBING: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Assumed {
    /// Best first. There is none if there were no inputs, or if time ran out.
    pub formats: Vec<Format>,
    /// How many inputs they were inferred from. It is 0 for the user's own format.
    pub inputs: usize,
}

impl Toolset<'_> {
    /// `more` are valid inputs besides the problem's own. Each inferred format allows the first.
    pub fn assume_format(&self, more: &[&[u8]], deadline: Instant) -> Assumed {
        if let Ok(Some(stated)) = Format::stated(&self.problem.jury) {
            return Assumed {
                formats: vec![stated],
                inputs: 0,
            };
        }
        if more
            .first()
            .is_some_and(|first| str::from_utf8(first).is_err())
        {
            return Assumed::default();
        }
        let (known, mut seen) = (self.read_inputs(MAX_EVIDENCE), HashSet::new());
        let inputs = more.iter().copied().chain(known.iter().map(Vec::as_slice));
        let texts = inputs.filter_map(|input| str::from_utf8(input).ok());
        // An empty file is most likely where the shell is about to put our result.
        let texts = texts.filter(|text| !text.trim_ascii().is_empty() && seen.insert(*text));
        let texts = texts.map(str::to_owned).collect();
        self.infer_format(texts, deadline)
    }

    /// Each format allows the first of `inputs`.
    pub fn infer_format(&self, inputs: Vec<String>, deadline: Instant) -> Assumed {
        let probes = self.probe_shortest(&inputs, deadline);
        let inputs = Arc::new(inputs);
        let infer = |probes: Vec<format::Probe>| {
            let inputs = Arc::clone(&inputs);
            let infer =
                move || format::infer(&Vec::from_iter(inputs.iter().map(String::as_str)), &probes);
            interrupt::unless_stopped(|| Instant::now() > deadline, infer).unwrap_or_default()
        };
        Assumed {
            formats: infer(probes),
            inputs: inputs.len(),
        }
    }

    /// Takes at most a third of the time that is left.
    fn probe_shortest(&self, inputs: &[String], deadline: Instant) -> Vec<format::Probe> {
        let now = Instant::now();
        let end = now + (deadline.saturating_duration_since(now) / 3).min(MAX_PROBING);
        let shortest = inputs.iter().min_by_key(|input| input.len());
        shortest.map_or(Vec::new(), |input| probe(self, input, end))
    }
}
