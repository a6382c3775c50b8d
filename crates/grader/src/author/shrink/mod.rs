//! Makes a failing input small, with no description of its format.
//!
//! `infer` guesses a `format` from the `text`, and `links` finds the numbers that are
//! indices. `remove` then takes parts out with the counts kept true, `lower` makes the values
//! small, and `blind` tries what no format explains. Only `search` talks to the caller.
//! Nothing here reads a file, a clock or a random number.

mod blind;
mod cut;
mod format;
mod infer;
mod links;
mod lower;
mod remove;
mod renumber;
mod search;
mod shaped;
#[cfg(test)]
mod tests;
mod text;
pub mod thread;

use search::{Search, Stopped};
use shaped::Shaped;

/// What became of a candidate. An invalid one `DoesNot` fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer {
    Fails,
    DoesNot,
    Stop,
}

/// Into how many chunks a pass may split a list. Every pass gets to try its cheap, coarse
/// steps before any tries fine ones.
const REACHES: [usize; 3] = [8, 64, 2048];

/// How many readings of one text are tried, when a validator can tell the wrong ones.
const READINGS: usize = 3;

/// `input` is known to fail. `validated` says that `ask` rejects invalid inputs.
///
/// Returns the last candidate that failed, or else `input`. None is asked twice.
pub fn shrink(input: &[u8], validated: bool, ask: &mut dyn FnMut(&[u8]) -> Answer) -> Vec<u8> {
    if input.len() > text::MAX {
        return input.to_vec();
    }
    let mut search = Search::new(input, validated, ask);
    let (Ok(()) | Err(Stopped)) = if validated {
        boldly(&mut search)
    } else {
        cautiously(&mut search)
    };
    search.best().bytes().to_vec()
}

fn boldly(search: &mut Search) -> Result<(), Stopped> {
    for reach in REACHES {
        loop {
            let before = search.gains();
            for format in infer::formats(&search.best()).into_iter().take(READINGS) {
                if let Some(mut shaped) = Shaped::new(search, format) {
                    settle(&mut shaped, reach)?;
                }
                if search.gains() > before {
                    break;
                }
            }
            blind::shrink(search, reach)?;
            if search.gains() == before {
                break;
            }
        }
    }
    Ok(())
}

/// Keeps to the likeliest reading of the input as it came.
fn cautiously(search: &mut Search) -> Result<(), Stopped> {
    let format = infer::certain(&search.best());
    let Some(mut shaped) = format.and_then(|format| Shaped::new(search, format)) else {
        return Ok(());
    };
    REACHES
        .into_iter()
        .try_for_each(|reach| settle(&mut shaped, reach))
}

/// Values wait until nothing can be removed, since a small input is quick to ask about.
fn settle(shaped: &mut Shaped, reach: usize) -> Result<(), Stopped> {
    loop {
        let before = shaped.search.gains();
        remove::parts(shaped, reach)?;
        if shaped.search.gains() == before {
            lower::values(shaped, reach)?;
        }
        if shaped.search.gains() == before {
            return Ok(());
        }
    }
}
