//! Edits that follow no format. The validator decides which of the results are valid inputs.

use std::ops::Range;

use super::search::{Search, Stopped, Taken, approach, remove_chunks};

/// How many tokens at the start of the input may be a count of the removed lines or tokens.
const MAX_HEADER: usize = 3;

/// The tokens of each line.
type Lines = Vec<Vec<Vec<u8>>>;

pub fn shrink(search: &mut Search, max_chunks: usize) -> Result<(), Stopped> {
    remove_chunks(split(search).len(), max_chunks, |chunk| {
        let mut lines = split(search);
        lines.drain(clamp(&chunk, lines.len()));
        offer_with_counts(search, lines, chunk.len())
    })?;
    remove_chunks(search.tokens(), max_chunks, |chunk| {
        let (mut lines, mut numbers) = (split(search), 0..);
        lines.retain_mut(|line| {
            let was_blank = line.is_empty();
            line.retain(|_| numbers.next().is_some_and(|at| !chunk.contains(&at)));
            was_blank || !line.is_empty()
        });
        offer_with_counts(search, lines, chunk.len())
    })?;
    if search.tokens() <= max_chunks {
        (0..search.tokens()).try_for_each(|at| simplify(search, at, max_chunks))?;
    }
    Ok(())
}

fn clamp(chunk: &Range<usize>, end: usize) -> Range<usize> {
    chunk.start.min(end)..chunk.end.min(end)
}

fn split(search: &Search) -> Lines {
    let tokens = |line: &[u8]| {
        let tokens = line
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty());
        tokens.map(<[u8]>::to_vec).collect()
    };
    search
        .best()
        .split_inclusive(|&byte| byte == b'\n')
        .map(tokens)
        .collect()
}

fn offer(search: &mut Search, lines: &Lines) -> Taken {
    let line_end = search.line_end().as_bytes();
    let lines = lines
        .iter()
        .flat_map(|line| [line.join(&b' '), line_end.to_vec()]);
    search.offer(lines.flatten().collect())
}

fn integer(token: &[u8]) -> Option<i128> {
    let value: i128 = str::from_utf8(token).ok()?.parse().ok()?;
    (value != i128::MIN).then_some(value)
}

/// Offers `lines` as they are, and then with each number in the header lowered by `removed` in turn.
fn offer_with_counts(search: &mut Search, mut lines: Lines, removed: usize) -> Taken {
    if offer(search, &lines)? {
        return Ok(true);
    }
    for at in 0..lines.first().map_or(0, Vec::len).min(MAX_HEADER) {
        let Some(count) = integer(&lines[0][at]).filter(|&count| count >= removed as i128) else {
            continue;
        };
        let fewer = (count - removed as i128).to_string().into_bytes();
        let stated = std::mem::replace(&mut lines[0][at], fewer);
        if offer(search, &lines)? {
            return Ok(true);
        }
        lines[0][at] = stated;
    }
    Ok(false)
}

/// Lowers the token at `at` if it is an integer, and takes bytes out of it if it is no number.
fn simplify(search: &mut Search, at: usize, max_chunks: usize) -> Result<(), Stopped> {
    let Some(mut token) = split(search).into_iter().flatten().nth(at) else {
        return Ok(());
    };
    let mut try_token = |token: &[u8]| {
        let mut lines = split(search);
        match lines.iter_mut().flatten().nth(at) {
            Some(old) if !token.is_empty() => *old = token.to_vec(),
            _ => return Ok(false),
        }
        offer(search, &lines)
    };
    if let Some(value) = integer(&token) {
        return approach(value, 0, |value| try_token(value.to_string().as_bytes()));
    }
    if str::from_utf8(&token).is_ok_and(|token| token.parse::<f64>().is_ok()) {
        return Ok(());
    }
    remove_chunks(token.len(), max_chunks, |chunk| {
        let shorter = [&token[..chunk.start], &token[chunk.end..]].concat();
        let is_taken = try_token(&shorter)?;
        if is_taken {
            token = shorter;
        }
        Ok(is_taken)
    })
}
