//! The checker that `handler.yml` names, with its options.

use crate::load::package::site::{Refusal, Site};
use crate::load::package::yaml::Field;
use crate::model::Verdict::{Accepted, Presentation, WrongAnswer};
use crate::model::{Matcher, Problem, Shape, Style, Time};

pub fn read(site: &Site, handler: Field, problem: &mut Problem) -> Result<(), Refusal> {
    let text = |key| {
        let field = handler.get(key)?;
        field
            .text()?
            .map(str::to_owned)
            .ok_or_else(|| field.error("must be given for this checker"))
    };
    let separator = |key| {
        Some(text(key)?)
            .filter(|text| !text.is_empty())
            .ok_or(handler.get(key)?.error("must not be empty"))
    };
    let mut loosely = if handler.get("presentation_error")?.switch()?.unwrap_or(true) {
        Presentation
    } else {
        WrongAnswer
    };
    let shape = match handler.get("checker")?.text()?.unwrap_or("std") {
        "std" => Shape::Text,
        "loosy" => {
            loosely = Accepted;
            Shape::Text
        }
        "elastic" | "elastic1" => Shape::Pieces(separator("separator")?),
        "elastic2" => Shape::Nested {
            outer: separator("separator1")?,
            inner: separator("separator2")?,
            start: text("starting").unwrap_or_default(),
            end: text("ending").unwrap_or_default(),
        },
        "epsilon" => {
            let is_relative = handler.get("relative")?.switch()?.unwrap_or(false);
            let most = if is_relative { 0.999 } else { 1e18 };
            let error = text("epsilon")
                .and(handler.get("epsilon")?.number(0.0, most))?
                .unwrap_or_default();
            if is_relative {
                Shape::Numbers {
                    absolute: 0.0,
                    relative: 2.0 * error / (1.0 - error),
                }
            } else {
                Shape::Numbers {
                    absolute: error,
                    relative: 0.0,
                }
            }
        }
        "external" => {
            let path = site.inside(&text("external_program")?, &site.root.join("handler.yml"))?;
            let seconds = handler
                .get("external_timeout")?
                .number(0.001, 3600.0)?
                .unwrap_or(5.0);
            // Authors ship the source, and name the program that is made of it.
            let source = [path.with_extension("cc")]
                .into_iter()
                .find(|source| !path.exists() && source.exists());
            problem
                .judging
                .checkers
                .push(site.tool(&source.unwrap_or(path), None)?);
            (problem.judging.style, problem.judging.tool_time) =
                (Style::Jutge, Time::from_millis((seconds * 1000.0) as u64));
            return Ok(());
        }
        other => return Err(site.unsupported(&format!("`checker: {other}`"))),
    };
    problem.judging.matcher = Some(Matcher { shape, loosely });
    Ok(())
}
