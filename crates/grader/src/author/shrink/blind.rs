//! What is tried with no format at all, leaving it to the validator to say what is an input.

use std::ops::Range;

use super::lower;
use super::search::{Search, Stopped, Taken, sweep};

/// How many of the first tokens may be the count of what is removed.
const HEADER: usize = 3;

pub fn shrink(search: &mut Search, reach: usize) -> Result<(), Stopped> {
    sweep(search.best().lines(), reach, |lines| {
        let tokens = search.best().span(lines.clone());
        remove(search, tokens, lines.len())
    })?;
    sweep(search.best().tokens(), reach, |tokens| {
        remove(search, tokens.clone(), tokens.len())
    })?;
    if search.best().tokens() <= reach {
        lower::blindly(search)?;
    }
    Ok(())
}

/// Removes `tokens` alone, or else with a number in the header lowered by `things`.
fn remove(search: &mut Search, tokens: Range<usize>, things: usize) -> Taken {
    let text = search.best();
    let counts = (0..HEADER.min(tokens.start))
        .filter(|&at| text.line_of(at) == 0)
        .filter_map(|at| Some((at, text.size(at)?.checked_sub(things)?)));
    for count in [None].into_iter().chain(counts.map(Some)) {
        let mut edit = text.edit();
        edit.remove(tokens.clone());
        if let Some((at, left)) = count {
            edit.set(at, left);
        }
        if search.offer(edit.finish())? {
            return Ok(true);
        }
    }
    Ok(false)
}
