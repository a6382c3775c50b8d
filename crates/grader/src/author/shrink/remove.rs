//! Removes cases, then what each count counts, then letters of strings that have no length.

use super::cut::{Bounds, Cut, Indices};
use super::format::{Cases, Step, Var};
use super::links::Kind;
use super::search::{Stopped, sweep};
use super::shaped::Shaped;

pub fn parts(shaped: &mut Shaped, reach: usize) -> Result<(), Stopped> {
    cases(shaped, reach)?;
    let vars = shaped.format.vars(shaped.layout.case(0)).len();
    for case in 0..shaped.layout.cases().len().min(reach) {
        for var in 0..vars {
            counted(shaped, case, var, reach)?;
        }
    }
    letters(shaped, reach)
}

fn cases(shaped: &mut Shaped, reach: usize) -> Result<(), Stopped> {
    sweep(shaped.layout.cases().len(), reach, |cases| {
        let left = shaped.layout.cases().len().saturating_sub(cases.len());
        if left == 0 || cases.end > shaped.layout.cases().len() {
            return Ok(false);
        }
        let text = shaped.search.best();
        let mut edit = text.edit();
        edit.remove(shaped.layout.span(cases));
        if shaped.format.cases == Cases::Counted {
            edit.set(0, left);
        }
        shaped.offer(edit.finish())
    })
}

fn counted(shaped: &mut Shaped, case: usize, var: Var, reach: usize) -> Result<(), Stopped> {
    let size = |shaped: &Shaped| {
        let at = shaped.format.vars(shaped.layout.cases().nth(case)?)[var];
        shaped.search.best().size(at)
    };
    // With no validator, no list is left empty.
    let least = match shaped.format.steps.iter().any(|step| step.is_short_of(var)) {
        _ if shaped.search.validated => 0,
        true => 2,
        false => 1,
    };
    let mut ways = ways(shaped, var);
    sweep(size(shaped).unwrap_or(0), reach, |gone| {
        let fits = |&size: &usize| gone.end <= size && size - gone.len() >= least;
        let Some(size) = size(shaped).filter(fits) else {
            return Ok(false);
        };
        for way in 0..ways.len() {
            let (indices, bounds) = ways[way];
            let cut = Cut {
                case,
                var,
                size,
                gone: gone.clone(),
                indices,
                bounds,
            };
            if let Some(candidate) = cut.apply(shaped)
                && shaped.offer(candidate)?
            {
                // What worked once is likely to work again.
                ways[..=way].rotate_right(1);
                return Ok(true);
            }
        }
        Ok(false)
    })
}

/// How the rest of a case may follow when `var` goes down.
fn ways(shaped: &Shaped, var: Var) -> Vec<(Indices, Bounds)> {
    let linked = shaped.links.iter().any(|link| link.var == var);
    let counts_edges = shaped.links.iter().any(|link| {
        link.kind == Kind::Edges && link.var != var && shaped.format.steps[link.step].uses(var)
    });
    let validated = shaped.search.validated;
    // Fewer edges may leave a graph in pieces.
    if !(linked || shaped.format.counts(var)) || counts_edges && !validated {
        return Vec::new();
    }
    let mut ways = vec![(Indices::Merge, Bounds::Clamp)];
    if !counts_edges {
        ways.push((Indices::Merge, Bounds::Shift));
    }
    if validated && linked {
        ways.extend([
            (Indices::Merge, Bounds::Renumber),
            (Indices::Remove, Bounds::Renumber),
            (Indices::Keep, Bounds::Clamp),
        ]);
    }
    if validated {
        ways.extend([Bounds::Keep, Bounds::Scale].map(|bounds| (Indices::Merge, bounds)));
    }
    ways
}

fn letters(shaped: &mut Shaped, reach: usize) -> Result<(), Stopped> {
    for step in 0..shaped.format.steps.len() {
        // With no validator, the words of a list may be commands or codes of a fixed length.
        let listed = !matches!(shaped.format.steps[step], Step::Scalars(_));
        if listed && !shaped.search.validated {
            continue;
        }
        for at in shaped.values(step).into_iter().take(reach) {
            let word = shaped.search.best().token(at).to_vec();
            let number = |byte: &u8| byte.is_ascii_digit() || b"-.".contains(byte);
            if word.len() <= 21 && word.iter().all(number) {
                continue;
            }
            sweep(word.len(), reach, |letters| {
                let text = shaped.search.best();
                if letters.len() == text.token(at).len() {
                    return Ok(false);
                }
                let mut edit = text.edit();
                edit.remove_letters(at, letters);
                shaped.offer(edit.finish())
            })?;
        }
    }
    Ok(())
}
