//! The checker that `handler.yml` names, with its options.

use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::Field;
use crate::model::Verdict::{Accepted, Presentation, WrongAnswer};
use crate::model::{Checker, CheckerProtocol, Matcher, Problem, Shape, Time};

pub fn read(dir: &PackageDir, handler: Field, problem: &mut Problem) -> Result<(), LoadError> {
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
            let path = dir.inside(&text("external_program")?, &dir.root.join("handler.yml"))?;
            let seconds = handler
                .get("external_timeout")?
                .number(0.001, 3600.0)?
                .unwrap_or(5.0);
            // Authors ship the source, and name the program that is made of it.
            let source = [path.with_extension("cc")]
                .into_iter()
                .find(|source| !path.exists() && source.exists());
            problem.judging.checker =
                Checker::External(vec![dir.helper(&source.unwrap_or(path), None)?]);
            (problem.judging.protocol, problem.judging.helper_time) = (
                CheckerProtocol::Jutge,
                Time::from_millis((seconds * 1000.0) as u64),
            );
            return Ok(());
        }
        other => return Err(dir.unsupported(&format!("`checker: {other}`"))),
    };
    problem.judging.checker = Checker::Jutge(Matcher {
        shape,
        loose_verdict: loosely,
    });
    Ok(())
}
