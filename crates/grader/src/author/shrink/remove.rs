//! Removes whole cases, then the items of each list, then characters of strings that have no stated
//! length.

use super::cut::{Bounds, Cut, Indices};
use super::format::{Cases, Step, Var};
use super::format_search::FormatSearch;
use super::links::Kind;
use super::search::{Stopped, remove_chunks};

pub fn parts(state: &mut FormatSearch, max_chunks: usize) -> Result<(), Stopped> {
    cases(state, max_chunks)?;
    let vars = state.format.vars(state.layout.case(0)).len();
    for case in 0..state.layout.cases().len().min(max_chunks) {
        for var in 0..vars {
            counted(state, case, var, max_chunks)?;
        }
    }
    letters(state, max_chunks)
}

fn cases(state: &mut FormatSearch, max_chunks: usize) -> Result<(), Stopped> {
    remove_chunks(state.layout.cases().len(), max_chunks, |cases| {
        let left = state.layout.cases().len().saturating_sub(cases.len());
        if left == 0 || cases.end > state.layout.cases().len() {
            return Ok(false);
        }
        let text = state.search.best();
        let mut edit = text.edit();
        edit.remove(state.layout.span(cases));
        if state.format.cases == Cases::Counted {
            edit.set(0, left);
        }
        state.offer(edit.finish())
    })
}

fn counted(
    state: &mut FormatSearch,
    case: usize,
    var: Var,
    max_chunks: usize,
) -> Result<(), Stopped> {
    let size = |state: &FormatSearch| {
        let at = state.format.vars(state.layout.cases().nth(case)?)[var];
        state.search.best().size(at)
    };
    // With no validator, no list is left empty.
    let least = match state.format.steps.iter().any(|step| step.is_short_of(var)) {
        _ if state.search.has_validator => 0,
        true => 2,
        false => 1,
    };
    let mut ways = ways(state, var);
    remove_chunks(size(state).unwrap_or(0), max_chunks, |removed| {
        let fits = |&size: &usize| removed.end <= size && size - removed.len() >= least;
        let Some(size) = size(state).filter(fits) else {
            return Ok(false);
        };
        for way in 0..ways.len() {
            let (indices, bounds) = ways[way];
            let cut = Cut {
                case,
                var,
                size,
                removed: removed.clone(),
                indices,
                bounds,
            };
            if let Some(candidate) = cut.apply(state)
                && state.offer(candidate)?
            {
                // What worked once is likely to work again.
                ways[..=way].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// The ways to adjust the rest of a case when `var` is lowered, in the order in which to try them.
fn ways(state: &FormatSearch, var: Var) -> Vec<(Indices, Bounds)> {
    let linked = state.links.iter().any(|link| link.var == var);
    let counts_edges = state.links.iter().any(|link| {
        link.kind == Kind::Edges && link.var != var && state.format.steps[link.step].uses(var)
    });
    let has_validator = state.search.has_validator;
    // Removing edges may disconnect a graph, which only a validator would notice.
    if !(linked || state.format.counts(var)) || counts_edges && !has_validator {
        return Vec::new();
    }
    let mut ways = vec![(Indices::Merge, Bounds::Clamp)];
    if !counts_edges {
        ways.push((Indices::Merge, Bounds::Shift));
    }
    if has_validator && linked {
        ways.extend([
            (Indices::Merge, Bounds::Renumber),
            (Indices::Remove, Bounds::Renumber),
            (Indices::Keep, Bounds::Clamp),
        ]);
    }
    if has_validator {
        ways.extend([Bounds::Keep, Bounds::Scale].map(|bounds| (Indices::Merge, bounds)));
    }
    ways
}

fn letters(state: &mut FormatSearch, max_chunks: usize) -> Result<(), Stopped> {
    for step in 0..state.format.steps.len() {
        // With no validator, the words of a list may be commands or codes of a fixed length.
        let listed = !matches!(state.format.steps[step], Step::Scalars(_));
        if listed && !state.search.has_validator {
            continue;
        }
        for at in state.values(step).into_iter().take(max_chunks) {
            let word = state.search.best().token(at).to_vec();
            let number = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
            if word.len() <= 21 && word.iter().all(number) {
                continue;
            }
            remove_chunks(word.len(), max_chunks, |letters| {
                let text = state.search.best();
                if letters.len() == text.token(at).len() {
                    return Ok(false);
                }
                let mut edit = text.edit();
                edit.remove_letters(at, letters);
                state.offer(edit.finish())
            })?;
        }
    }
    Ok(())
}
