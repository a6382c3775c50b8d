//! Makes values small: a whole list at once, then equal values together, then one by one.

use std::collections::BTreeMap;

use super::format::Step;
use super::search::{Search, Stopped, Taken};
use super::shaped::Shaped;
use super::text::{Text, integer};

pub fn values(shaped: &mut Shaped, reach: usize) -> Result<(), Stopped> {
    let mut all = Vec::new();
    for step in 0..shaped.format.steps.len() {
        let tokens = shaped.values(step);
        if !matches!(shaped.format.steps[step], Step::Scalars(_)) {
            list(shaped, &tokens, shaped.floors[step])?;
        }
        all.extend(tokens);
    }
    if !shaped.search.validated {
        return Ok(());
    }
    // Of many values, only the first get a turn: the header's.
    all.truncate(if all.len() > 4 * reach { 4 } else { all.len() });
    let text = shaped.search.best();
    each(&text, &all, &mut |candidate| shaped.offer(candidate))
}

/// Lowers every number of a text, whatever it means.
pub fn blindly(search: &mut Search) -> Result<(), Stopped> {
    let text = search.best();
    let tokens: Vec<usize> = (0..text.tokens()).collect();
    each(&text, &tokens, &mut |candidate| search.offer(candidate))
}

/// With no validator, only ranks are tried: they keep a list sorted, or distinct.
fn list(shaped: &mut Shaped, tokens: &[usize], floor: i128) -> Result<(), Stopped> {
    let validated = shaped.search.validated;
    let text = shaped.search.best();
    let magnitude = |&at: &usize| text.integer(at).map(i128::abs);
    let mut sorted: Vec<i128> = tokens.iter().filter_map(magnitude).collect();
    sorted.sort_unstable();
    sorted.dedup();
    let rank = |value: i128| sorted.partition_point(|&other| other < value) as i128;
    if !validated {
        let floor = floor.max(sorted.first().map_or(0, |&least| least.min(1)));
        return map(shaped, tokens, |value| value.min(floor + rank(value))).map(drop);
    }
    let first = sorted.first().map_or(0, |&least| least.min(1));
    if map(shaped, tokens, |value| value.min(1))?
        || map(shaped, tokens, |value| first + rank(value))?
    {
        return Ok(());
    }
    for divisor in [1_000_000, 1_000, 10, 2] {
        while map(shaped, tokens, |value| (value + divisor - 1) / divisor)? {}
    }
    Ok(())
}

/// Changes the magnitude of every integer among `tokens`.
fn map(shaped: &mut Shaped, tokens: &[usize], change: impl Fn(i128) -> i128) -> Taken {
    let text = shaped.search.best();
    let mut edit = text.edit();
    for &at in tokens {
        if let Some(value) = text.integer(at) {
            edit.set(at, value.signum() * change(value.abs()));
        }
    }
    shaped.offer(edit.finish())
}

type Offer<'a> = dyn FnMut(Vec<u8>) -> Taken + 'a;

fn each(text: &Text, tokens: &[usize], offer: &mut Offer) -> Result<(), Stopped> {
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

/// Tries simpler numbers in place of `token`. A decimal keeps its number of places, if it must.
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

    let ladder = ladder(value);
    let mut rung = |rung: usize| attempt(&spell(negative, ladder[rung], &fraction));
    let (mut low, mut high) = (0, ladder.len());
    while low < high {
        // The very smallest first, since failing is seldom monotonic.
        let middle = if low < 3 { low } else { low.midpoint(high) };
        if rung(middle)? {
            high = middle;
        } else {
            low = middle + 1;
        }
    }
    Ok(())
}

/// The numbers below `value` that are easy to read, in order: bisecting them takes 8 asks, not 64.
fn ladder(value: i128) -> Vec<i128> {
    let round = (1..20).flat_map(|zeros| (1..10).map(move |digit| digit * 10i128.pow(zeros)));
    let binary = (5..=64).map(|bits| 1 << bits);
    let all = (0..32).chain(round).chain(binary);
    let mut ladder: Vec<i128> = all.filter(|&rung| rung < value).collect();
    ladder.sort_unstable();
    ladder.dedup();
    ladder
}
