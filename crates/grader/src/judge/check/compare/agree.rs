//! The fast path of the comparison: finds how far two buffers plainly agree.

use crate::model::{Mode, is_space};

/// Finds the last token up to which both buffers have the same tokens, byte for byte, with gaps that
/// `mode` counts as the same. Returns its end in each buffer. Neither buffer may start inside a token.
pub fn agreed(a: &[u8], b: &[u8], mode: Mode) -> (usize, usize) {
    let (i, j) = match mode {
        Mode::Tokens => walk(a, b, is_space),
        Mode::Lines => walk(a, b, |byte| byte != b'\n' && is_space(byte)),
        Mode::Exact | Mode::Unordered => walk(a, b, |_| false),
    };
    let (a, b) = (&a[..i], &b[..j]);
    let in_gap = ends_in_gap(a) || ends_in_gap(b);
    let last_whole = |bytes: &[u8]| {
        let gap = bytes.iter().rposition(|&byte| is_space(byte));
        let whole = if in_gap {
            bytes
        } else {
            &bytes[..gap.unwrap_or(0)]
        };
        whole
            .iter()
            .rposition(|&byte| !is_space(byte))
            .map_or(0, |last| last + 1)
    };
    (last_whole(a), last_whole(b))
}

/// Advances through both buffers while their bytes are the same, skipping the whitespace between
/// tokens for which `is_ignored` is true.
#[inline(always)]
fn walk(a: &[u8], b: &[u8], is_ignored: impl Fn(u8) -> bool) -> (usize, usize) {
    let word =
        |bytes: &[u8], at: usize| Some(u64::from_le_bytes(*bytes.get(at..at + 8)?.first_chunk()?));
    let (mut i, mut j) = (0, 0);
    while let (Some(x), Some(y)) = (word(a, i), word(b, j)) {
        if x == y {
            let same = common_prefix(&a[i..], &b[j..]);
            (i, j) = (i + same, j + same);
            continue;
        }
        let same = (x ^ y).trailing_zeros() as usize / 8;
        (i, j) = (i + same, j + same);
        let (x, y) = (a[i], b[j]);
        let in_gap = || ends_in_gap(&a[..i]) || ends_in_gap(&b[..j]);
        match (is_ignored(x), is_ignored(y)) {
            // Taking a CRLF in one step spares one iteration for each line.
            (_, true) if is_space(x) && b.get(j + 1) == Some(&x) && y == b'\r' => {
                (i, j) = (i + 1, j + 2)
            }
            (true, true) => (i, j) = (i + 1, j + 1),
            (true, false) if is_space(y) || in_gap() => i += 1,
            (false, true) if is_space(x) || in_gap() => j += 1,
            _ => break,
        }
    }
    (i, j)
}

#[inline(always)]
fn ends_in_gap(bytes: &[u8]) -> bool {
    bytes.last().is_some_and(|&byte| is_space(byte))
}

/// The length of the longest common prefix.
#[inline(always)]
pub fn common_prefix(a: &[u8], b: &[u8]) -> usize {
    let mut same = 0;
    for (a, b) in a.as_chunks::<16>().0.iter().zip(b.as_chunks::<16>().0) {
        let differing = u128::from_le_bytes(*a) ^ u128::from_le_bytes(*b);
        if differing != 0 {
            return same + differing.trailing_zeros() as usize / 8;
        }
        same += 16;
    }
    same + a[same..]
        .iter()
        .zip(&b[same..])
        .take_while(|(a, b)| a == b)
        .count()
}
