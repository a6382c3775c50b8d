//! Runs the shrinking passes in turn, until none of them makes the input any smaller.

use super::format_search::FormatSearch;
use super::search::{Answer, Search, Stopped};
use super::{blind, infer, lower, remove, text};

/// The most chunks into which a pass may split a list, in each stage of the search. This way, every
/// pass tries its cheap, coarse steps before any pass tries fine ones.
const CHUNK_LIMITS: [usize; 3] = [8, 64, 2048];

/// How many formats are tried for one text, when a validator can reject the results of a wrong
/// guess.
const MAX_FORMATS: usize = 3;

/// Shrinks `input`, which is known to fail. `has_validator` says that `ask` rejects invalid inputs.
///
/// Returns the last candidate that failed, or else `input`. No candidate is offered twice.
pub fn shrink(input: &[u8], has_validator: bool, ask: &mut dyn FnMut(&[u8]) -> Answer) -> Vec<u8> {
    if input.len() > text::MAX_BYTES {
        return input.to_vec();
    }
    let mut search = Search::new(input, has_validator, ask);
    let (Ok(()) | Err(Stopped)) = if has_validator {
        with_validator(&mut search)
    } else {
        without_validator(&mut search)
    };
    search.best().bytes().to_vec()
}

/// Tries several formats, and edits that follow none, since the validator rejects any mistake.
fn with_validator(search: &mut Search) -> Result<(), Stopped> {
    for max_chunks in CHUNK_LIMITS {
        loop {
            let before = search.improvements();
            for format in infer::formats(&search.best()).into_iter().take(MAX_FORMATS) {
                if let Some(mut state) = FormatSearch::new(search, format) {
                    shrink_with_format(&mut state, max_chunks)?;
                }
                if search.improvements() > before {
                    break;
                }
            }
            blind::shrink(search, max_chunks)?;
            if search.improvements() == before {
                break;
            }
        }
    }
    Ok(())
}

/// Uses only the likeliest format of the original input, since nothing would catch a mistake.
fn without_validator(search: &mut Search) -> Result<(), Stopped> {
    let format = infer::trusted_format(&search.best());
    let Some(mut state) = format.and_then(|format| FormatSearch::new(search, format)) else {
        return Ok(());
    };
    CHUNK_LIMITS
        .into_iter()
        .try_for_each(|max_chunks| shrink_with_format(&mut state, max_chunks))
}

/// Shrinks under one format until nothing changes. Values are lowered only when nothing can be
/// removed, because a short input is quicker to judge.
fn shrink_with_format(state: &mut FormatSearch, max_chunks: usize) -> Result<(), Stopped> {
    loop {
        let before = state.search.improvements();
        remove::parts(state, max_chunks)?;
        if state.search.improvements() == before {
            lower::values(state, max_chunks)?;
        }
        if state.search.improvements() == before {
            return Ok(());
        }
    }
}
