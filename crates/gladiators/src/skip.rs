//! Plays many rounds at once, when only two or three gladiators are alive.
//!
//! While their order holds, `t` rounds turn `a b c` into `a`, `b − ta` and
//! `c − tb + a·t(t+1)/2`.

/// Plays up to `limit` rounds that leave `living` sorted and alive, and returns
/// how many. With four or more alive, it plays none.
pub fn skip(living: &mut [u64], limit: u64) -> u64 {
    let (a, b, third) = match living {
        [a, b] => (*a, b, None),
        [a, b, c] => (*a, b, Some(c)),
        _ => return 0,
    };
    // For this many rounds, `b` stays at or above `a`.
    let mut rounds = limit.min(*b / a - 1);
    if let Some(c) = third {
        // During them `c` falls at least as fast as `b`, so once it is below `b`, it
        // stays below.
        let in_order = |t| third_after(a, *b, *c, t) >= i128::from(*b - t * a);
        rounds = last_true(rounds, in_order);
        *c = third_after(a, *b, *c, rounds) as u64;
    }
    *b -= rounds * a;
    rounds
}

/// The value of `c` after `t` rounds. Since `ta ≤ b ≤ 10¹⁸`, no term exceeds 2·10³⁶.
fn third_after(a: u64, b: u64, c: u64, t: u64) -> i128 {
    let [a, b, c, t] = [a, b, c, t].map(i128::from);
    c - t * b + a * t * (t + 1) / 2
}

/// The last `t` in `0..=high` for which `holds(t)` is true. It must be true for 0, and
/// stay false once it has become false.
fn last_true(mut high: u64, holds: impl Fn(u64) -> bool) -> u64 {
    let mut low = 0;
    while low < high {
        let middle = (low + high).div_ceil(2);
        if holds(middle) {
            low = middle;
        } else {
            high = middle - 1;
        }
    }
    low
}
