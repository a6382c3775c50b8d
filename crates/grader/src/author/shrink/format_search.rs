//! A search in which every candidate must fit one format.

use super::format::{Format, Item, Layout, Step};
use super::links::{self, Link};
use super::search::{Search, Taken};

pub struct FormatSearch<'s, 'a> {
    pub search: &'s mut Search<'a>,
    pub format: Format,
    /// The layout of the best input so far.
    pub layout: Layout,
    pub links: Vec<Link>,
    /// For each list, the largest of its columns' minima when the search began.
    pub floors: Vec<i128>,
}

impl<'s, 'a> FormatSearch<'s, 'a> {
    pub fn new(search: &'s mut Search<'a>, format: Format) -> Option<Self> {
        let text = search.best();
        let layout = format.read(&text)?;
        let floor = |step: usize| {
            let mut minima: Vec<Option<i128>> = Vec::new();
            for item in layout
                .cases()
                .flat_map(|case| format.items(&text, case, step))
            {
                minima.resize(minima.len().max(item.len()), None);
                for (minimum, at) in minima.iter_mut().zip(item) {
                    *minimum = minimum.iter().copied().chain(text.integer(at)).min();
                }
            }
            minima.into_iter().flatten().fold(0, i128::max)
        };
        Some(Self {
            floors: (0..format.steps.len()).map(floor).collect(),
            links: links::find(&text, &format, &layout),
            search,
            format,
            layout,
        })
    }

    pub fn offer(&mut self, candidate: Vec<u8>) -> Taken {
        let mut layout = None;
        let taken = self.search.offer_if(candidate, |text| {
            layout = self.format.read(text);
            layout.is_some()
        })?;
        if taken && let Some(layout) = layout {
            self.layout = layout;
        }
        Ok(taken)
    }

    /// The tokens of a step in every case, except for counts and indices.
    pub fn values(&self, step: usize) -> Vec<usize> {
        let text = self.search.best();
        if let Step::List {
            item: Item::Letters(_),
            ..
        } = self.format.steps[step]
        {
            return Vec::new();
        }
        let link = self.links.iter().find(|link| link.step == step);
        let mut values = Vec::new();
        for case in self.layout.cases() {
            if let Step::Scalars(_) = self.format.steps[step] {
                let vars = self.format.vars(case).into_iter().enumerate();
                let free = vars.filter(|&(var, _)| !self.format.counts(var));
                values.extend(free.map(|(_, at)| at).filter(|at| case[step].contains(at)));
            }
            for item in self.format.items(&text, case, step) {
                let index =
                    |at: &usize| link.is_some_and(|link| link.columns.contains(&(at - item.start)));
                values.extend(item.clone().filter(|at| !index(at)));
            }
        }
        values
    }
}
