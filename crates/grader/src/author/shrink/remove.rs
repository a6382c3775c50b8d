//! Looks for items that the failure does not need.

use fastrand::Rng;

use super::cut::{Keep, cut};
use super::dimension::Dimension;
use super::refit::refit;
use super::renumber::{Indices, Orphans};
use super::search::{FormatSearch, Stopped, Taken, remove_chunks};
use crate::format::{Data, Format, Row};

/// How many items each dimension keeps in the excerpts that are tried first.
const EXCERPT_SIZES: [usize; 10] = [1, 2, 3, 4, 6, 9, 14, 22, 40, 100];
const TRIES_PER_SIZE: usize = 6;

impl FormatSearch<'_, '_> {
    pub fn dimensions(&self) -> Vec<Dimension> {
        let mut dimensions = Dimension::all(self.format);
        dimensions.retain(|dimension| !(self.is_unchecked && dimension.is_doubtful(self.format)));
        dimensions
    }

    /// Cutting a long input is slow, so short excerpts are taken from these longer ones.
    pub fn sources(&self, rng: &mut Rng) -> Vec<Data> {
        let (dimensions, longest) = (self.dimensions(), EXCERPT_SIZES[EXCERPT_SIZES.len() - 1]);
        let source = |part| {
            excerpt(self.format, &self.data, &dimensions, rng, |_| {
                (longest, part)
            })
        };
        let parts = [Part::Start, Part::End, Part::Scattered];
        parts.into_iter().filter_map(source).collect()
    }

    /// Tries short excerpts of a long input, shortest first. Most bugs show on one of them, and
    /// they are quick to run and to validate.
    pub fn try_excerpts(&mut self, sources: &[Data], rng: &mut Rng) -> Result<(), Stopped> {
        let dimensions = self.dimensions();
        for size in EXCERPT_SIZES {
            for pool in sources.iter().cycle().take(TRIES_PER_SIZE) {
                let shape = |rng: &mut Rng| (rng.usize(size.div_ceil(2)..=size), Part::random(rng));
                let candidate = excerpt(self.format, pool, &dimensions, rng, shape);
                if self.offer(candidate)? {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    pub fn try_long_excerpts(&mut self, size: usize, rng: &mut Rng) -> Result<(), Stopped> {
        let dimensions = self.dimensions();
        for part in [Part::Start, Part::Scattered, Part::End] {
            let candidate = excerpt(self.format, &self.data, &dimensions, rng, |_| (size, part));
            if self.offer(candidate)? {
                break;
            }
        }
        Ok(())
    }

    /// Removes ever smaller chunks of each dimension, up to `max_chunks` for each.
    pub fn remove_items(&mut self, max_chunks: usize) -> Result<(), Stopped> {
        for dimension in self.dimensions() {
            let list = dimension.owner(self.format);
            if self.data.row_count(list) > 1 {
                while self.halve_all(dimension)? {}
            }
            if self.data.row_count(list) > max_chunks {
                continue;
            }
            for owner in self.data.rows(list) {
                // Mending a cut may remove the rows that follow.
                if owner.number < self.data.row_count(list) {
                    self.remove_from(dimension, owner, max_chunks)?;
                }
            }
        }
        Ok(())
    }

    /// Keeps the first half of the items in every row that has some.
    fn halve_all(&mut self, dimension: Dimension) -> Taken {
        let (format, data) = (self.format, &self.data);
        let first_half = |owner| {
            let size = dimension.size(format, data, owner);
            let kept = size.div_ceil(2).max(dimension.least(format, data, owner));
            (kept < size).then(|| (0..size).map(|item| item < kept).collect())
        };
        let keep: Keep = data.rows(dimension.owner(format)).map(first_half).collect();
        Ok(keep.iter().any(Option::is_some) && self.try_cut(dimension, &keep)?)
    }

    fn remove_from(
        &mut self,
        dimension: Dimension,
        owner: Row,
        max_chunks: usize,
    ) -> Result<(), Stopped> {
        let format = self.format;
        let size = dimension.size(format, &self.data, owner);
        remove_chunks(size, max_chunks, |chunk| {
            let mut keep: Keep = vec![None; self.data.row_count(owner.list)];
            let Some(own) = keep.get_mut(owner.number) else {
                return Ok(false);
            };
            let size = dimension.size(format, &self.data, owner);
            if chunk.end > size || size - chunk.len() < dimension.least(format, &self.data, owner) {
                return Ok(false);
            }
            // In a graph, the vertices that are far from the first go first, and so leaves do.
            let mut kept = vec![true; size];
            for &item in &order(format, &self.data, dimension, owner, 0)[chunk] {
                kept[item] = false;
            }
            *own = Some(kept);
            self.try_cut(dimension, &keep)
        })
    }

    fn try_cut(&mut self, dimension: Dimension, keep: &Keep) -> Taken {
        for &orphans in treatments(self.format, dimension) {
            let mut data = self.data.clone();
            let is_cut = cut(self.format, &mut data, dimension, keep, orphans);
            if self.offer(is_cut.and_then(|()| refit(self.format, data)))? {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The treatments of orphans that can give different results.
fn treatments(format: &Format, dimension: Dimension) -> &'static [Orphans] {
    match dimension {
        Dimension::Stated(size) => {
            let indices = Indices::new(format, size);
            let is_one = indices.fields.is_empty() || !indices.name_items;
            &Orphans::ALL[..if is_one { 1 } else { Orphans::ALL.len() }]
        }
        Dimension::Free(_) => &Orphans::ALL[..1],
    }
}

/// The items of `owner` from `start` on, round to the one before it. If they are the vertices of a
/// graph, they come in the order of a depth-first walk.
fn order(
    format: &Format,
    data: &Data,
    dimension: Dimension,
    owner: Row,
    start: usize,
) -> Vec<usize> {
    let size = dimension.size(format, data, owner);
    let in_turn = (start..size).chain(0..start);
    let graph = match dimension {
        Dimension::Stated(field) if size > 0 => Indices::new(format, field).graph(data, owner),
        _ => None,
    };
    let Some(graph) = graph else {
        return in_turn.collect();
    };
    let (neighbours, mut is_seen) = (graph.neighbours(), vec![false; size]);
    let (mut stack, mut order): (Vec<_>, _) = (in_turn.rev().collect(), Vec::new());
    while let Some(vertex) = stack.pop() {
        if !std::mem::replace(&mut is_seen[vertex], true) {
            order.push(vertex);
            stack.extend(&neighbours[vertex]);
        }
    }
    order
}

/// Which items an excerpt keeps.
#[derive(Clone, Copy)]
pub enum Part {
    Start,
    End,
    /// Neighbours, in a list or in a graph.
    Window,
    Scattered,
}

impl Part {
    pub fn random(rng: &mut Rng) -> Self {
        [
            Self::Start,
            Self::End,
            Self::Window,
            Self::Window,
            Self::Scattered,
            Self::Scattered,
        ][rng.usize(..6)]
    }
}

/// Cuts each of `dimensions` down to the size, and the part, that `shape` chooses for it.
pub fn excerpt(
    format: &Format,
    data: &Data,
    dimensions: &[Dimension],
    rng: &mut Rng,
    mut shape: impl FnMut(&mut Rng) -> (usize, Part),
) -> Option<Data> {
    let mut data = data.clone();
    for &dimension in dimensions {
        let (wanted, part) = shape(rng);
        let choose = |owner| {
            let size = dimension.size(format, &data, owner);
            let wanted = wanted.max(dimension.least(format, &data, owner));
            if wanted >= size {
                return None;
            }
            let mut items: Vec<usize> = match part {
                Part::Start | Part::Scattered => (0..size).collect(),
                Part::End => (0..size).rev().collect(),
                Part::Window => order(format, &data, dimension, owner, rng.usize(..=size - wanted)),
            };
            if matches!(part, Part::Scattered) {
                (0..wanted).for_each(|at| items.swap(at, rng.usize(at..size)));
            }
            let mut keep = vec![false; size];
            items[..wanted].iter().for_each(|&item| keep[item] = true);
            Some(keep)
        };
        let keep: Keep = data.rows(dimension.owner(format)).map(choose).collect();
        if keep.iter().all(Option::is_none) {
            continue;
        }
        // Not every treatment suits every format, so the first that gives a valid input is taken.
        let treatments = treatments(format, dimension);
        let mut in_turn = treatments
            .iter()
            .cycle()
            .skip(rng.usize(..treatments.len()))
            .take(treatments.len());
        let smaller = in_turn.find_map(|&orphans| {
            let mut smaller = data.clone();
            cut(format, &mut smaller, dimension, &keep, orphans)?;
            refit(format, smaller).filter(|smaller| format.allows(smaller))
        });
        data = smaller.unwrap_or(data);
    }
    format.allows(&data).then_some(data)
}
