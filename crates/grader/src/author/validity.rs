//! Decides whether a new input is valid, when each group of a package gives the validators arguments
//! of its own. The input is valid if it could be in some group.

use std::collections::HashMap;
use std::sync::Arc;

use super::validator::{CaseFile, given_arguments};
use crate::model::{CaseOptions, Diagnostic, Validator};

/// The options of each group. The group that accepted an input last comes first.
#[derive(Default)]
pub struct Groups(Vec<Arc<CaseOptions>>);

impl Groups {
    /// With no groups, the validators get no arguments.
    pub fn new(groups: &[Arc<CaseOptions>]) -> Self {
        match groups {
            [] => Self(vec![Arc::default()]),
            _ => Self(groups.to_vec()),
        }
    }

    /// `None` if every validator accepts the input in some group, or else the rejection in the
    /// group where most of them accept it. `run` gives one validator's reason, and is not called
    /// twice with the same arguments.
    pub fn rejection(
        &mut self,
        validators: &[Validator],
        mut run: impl FnMut(&Validator, &Arc<CaseOptions>) -> Result<Option<String>, Diagnostic>,
    ) -> Result<Option<String>, Diagnostic> {
        let (mut furthest, mut results) = (None, HashMap::new());
        'groups: for (position, options) in self.0.iter().enumerate() {
            for (index, validator) in validators.iter().enumerate() {
                let key = (index, given_arguments(validator, options, CaseFile::Input));
                let rejection = match results.get(&key) {
                    Some(known) => Option::clone(known),
                    None => run(validator, options)?,
                };
                results.insert(key, rejection.clone());
                if let Some(reason) = rejection {
                    if furthest.as_ref().is_none_or(|(known, _)| index > *known) {
                        furthest = Some((index, reason));
                    }
                    continue 'groups;
                }
            }
            self.0[..=position].rotate_right(1);
            return Ok(None);
        }
        Ok(furthest.map(|(_, reason)| reason))
    }
}
