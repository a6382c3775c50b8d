//! Edits that follow no format. The validator decides which of the results are valid inputs.

use std::ops::Range;

use super::lower;
use super::search::{Search, Stopped, Taken, remove_chunks};

/// How many tokens at the start of the input may be a count of the removed lines or tokens.
const MAX_HEADER: usize = 3;

pub fn shrink(search: &mut Search, max_chunks: usize) -> Result<(), Stopped> {
    remove_chunks(search.best().lines(), max_chunks, |lines| {
        let tokens = search.best().span(lines.clone());
        remove(search, tokens, lines.len())
    })?;
    remove_chunks(search.best().tokens(), max_chunks, |tokens| {
        remove(search, tokens.clone(), tokens.len())
    })?;
    if search.best().tokens() <= max_chunks {
        lower::all_numbers(search)?;
    }
    Ok(())
}

/// Tries to remove `tokens`: first with no other change, then with each number in the header
/// lowered by `removed` in turn.
fn remove(search: &mut Search, tokens: Range<usize>, removed: usize) -> Taken {
    let text = search.best();
    let counts = (0..MAX_HEADER.min(tokens.start))
        .filter(|&at| text.line_of(at) == 0)
        .filter_map(|at| Some((at, text.size(at)?.checked_sub(removed)?)));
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
