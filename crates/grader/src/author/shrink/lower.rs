//! Makes values small: a whole list at once, then equal values together, then one by one.

use std::collections::BTreeMap;

use super::format::Step;
use super::format_search::FormatSearch;
use super::search::{Search, Stopped, Taken};
use super::text::{Text, integer};

pub fn values(state: &mut FormatSearch, max_chunks: usize) -> Result<(), Stopped> {
    let mut all = Vec::new();
    for step in 0..state.format.steps.len() {
        let tokens = state.values(step);
        if !matches!(state.format.steps[step], Step::Scalars(_)) {
            lower_list(state, &tokens, state.floors[step])?;
        }
        all.extend(tokens);
    }
    if !state.search.has_validator {
        return Ok(());
    }
    // If there are many values, only the first few, which are the header's, are lowered one by one.
    if all.len() > 4 * max_chunks {
        all.truncate(4);
    }
    let text = state.search.best();
    lower_each(&text, &all, &mut |candidate| state.offer(candidate))
}

/// Lowers every number of a text, whatever it means.
pub fn all_numbers(search: &mut Search) -> Result<(), Stopped> {
    let text = search.best();
    let tokens: Vec<usize> = (0..text.tokens()).collect();
    lower_each(&text, &tokens, &mut |candidate| search.offer(candidate))
}

/// Lowers all the values of a list together. Without a validator, values are only replaced by their
/// ranks, which keeps a sorted list sorted and distinct values distinct.
fn lower_list(state: &mut FormatSearch, tokens: &[usize], floor: i128) -> Result<(), Stopped> {
    let has_validator = state.search.has_validator;
    let text = state.search.best();
    let magnitude = |&at: &usize| text.integer(at).map(i128::abs);
    let mut sorted: Vec<i128> = tokens.iter().filter_map(magnitude).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let rank = |value: i128| sorted.partition_point(|&other| other < value) as i128;
    if !has_validator {
        let floor = floor.max(sorted.first().map_or(0, |&least| least.min(1)));
        return change_all(state, tokens, |value| value.min(floor + rank(value))).map(drop);
    }
    let first = sorted.first().map_or(0, |&least| least.min(1));
    if change_all(state, tokens, |value| value.min(1))?
        || change_all(state, tokens, |value| first + rank(value))?
    {
        return Ok(());
    }
    for divisor in [1_000_000, 1_000, 10, 2] {
        while change_all(state, tokens, |value| (value + divisor - 1) / divisor)? {}
    }
    Ok(())
}

/// Changes the magnitude of every integer among `tokens`.
fn change_all(state: &mut FormatSearch, tokens: &[usize], change: impl Fn(i128) -> i128) -> Taken {
    let text = state.search.best();
    let mut edit = text.edit();
    for &at in tokens {
        if let Some(value) = text.integer(at) {
            edit.set(at, value.signum() * change(value.abs()));
        }
    }
    state.offer(edit.finish())
}

type Offer<'a> = dyn FnMut(Vec<u8>) -> Taken + 'a;

/// Lowers each group of equal tokens together, and then each token alone.
fn lower_each(text: &Text, tokens: &[usize], offer: &mut Offer) -> Result<(), Stopped> {
    let mut equals: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
    for &at in tokens {
        equals.entry(text.token(at)).or_default().push(at);
    }
    let groups = equals.values().filter(|group| group.len() > 1);
    let mut text = Text::new(text.bytes().to_vec());
    for group in groups.map(Vec::as_slice).chain(tokens.chunks(1)) {
        let token = text.token(group[0]).to_vec();
        simplify(&token, |simpler| {
            let mut edit = text.edit();
            group.iter().for_each(|&at| edit.replace(at, simpler));
            let candidate = edit.finish();
            let taken = offer(candidate.clone())?;
            if taken {
                text = Text::new(candidate);
            }
            Ok(taken)
        })?;
    }
    Ok(())
}

/// Tries simpler numbers in place of `token`. A decimal keeps its number of places if the shorter
/// form is not accepted.
fn simplify(token: &[u8], mut attempt: impl FnMut(&[u8]) -> Taken) -> Result<(), Stopped> {
    let unsigned = token.strip_prefix(b"-").unwrap_or(token);
    let point = unsigned.iter().position(|&byte| byte == b'.');
    let (whole, fraction) = unsigned.split_at(point.unwrap_or(unsigned.len()));
    let digits = fraction.iter().skip(1).all(u8::is_ascii_digit);
    let Some(value) = integer(whole).filter(|&value| value >= 0 && digits) else {
        return Ok(());
    };
    let mut negative = unsigned.len() < token.len() && !attempt(unsigned)?;
    let mut fraction = String::from_utf8_lossy(fraction).into_owned();
    let spell = |negative: bool, value: i128, fraction: &str| {
        let zero = value == 0 && fraction.bytes().all(|byte| b".0".contains(&byte));
        let sign = if negative && !zero { "-" } else { "" };
        format!("{sign}{value}{fraction}").into_bytes()
    };
    let zeros = fraction.replace(|c: char| c.is_ascii_digit(), "0");
    for simpler in [String::new(), zeros] {
        if simpler != fraction && attempt(&spell(negative, value, &simpler))? {
            negative &= value > 0;
            fraction = simpler;
            break;
        }
    }

    let simpler = simple_numbers_below(value);
    let (mut low, mut high) = (0, simpler.len());
    while low < high {
        // Try the three smallest first, because a failure is rarely monotonic in a value.
        let middle = if low < 3 { low } else { low.midpoint(high) };
        if attempt(&spell(negative, simpler[middle], &fraction))? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(())
}

/// The numbers below `value` that are easy to read, in order. A binary search over them takes 8
/// attempts, where one over all numbers would take 64.
fn simple_numbers_below(value: i128) -> Vec<i128> {
    let round = (1..20).flat_map(|zeros| (1..10).map(move |digit| digit * 10i128.pow(zeros)));
    let binary = (5..=64).map(|bits| 1 << bits);
    let all = (0..32).chain(round).chain(binary);
    let mut numbers: Vec<i128> = all.filter(|&number| number < value).collect();
    numbers.sort_unstable();
    numbers.dedup();
    numbers
}
