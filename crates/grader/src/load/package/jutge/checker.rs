//! Reads the checker that `handler.yml` names, with its options.

use crate::load::package::package_dir::{LoadError, PackageDir};
use crate::load::package::yaml::Field;
use crate::model::{Checker, CheckerProtocol, Diagnostic, Judging, Matcher, Shape, Time, Verdict};

const REQUIRED: &str = "must be given for this checker";

pub fn read(package: &PackageDir, handler: Field) -> Result<Judging, LoadError> {
    let name = handler.get("checker")?.text()?.unwrap_or("std");
    let loose_verdict = match handler.get("presentation_error")?.boolean()? {
        _ if name == "loosy" => Verdict::Accepted,
        Some(false) => Verdict::WrongAnswer,
        Some(true) | None => Verdict::Presentation,
    };
    let shape = match name {
        "std" | "loosy" => Shape::Text,
        "elastic" | "elastic1" => Shape::Pieces(separator(handler.get("separator")?)?),
        "elastic2" => Shape::Nested {
            outer: separator(handler.get("separator1")?)?,
            inner: separator(handler.get("separator2")?)?,
            start: required_text(handler.get("starting")?).unwrap_or_default(),
            end: required_text(handler.get("ending")?).unwrap_or_default(),
        },
        "epsilon" => read_tolerance(handler)?,
        "external" => return Ok(read_external(package, handler)?),
        other => return Err(package.unsupported(&format!("`checker: {other}`"))),
    };
    Ok(Judging {
        checker: Checker::Jutge(Matcher {
            shape,
            loose_verdict,
        }),
        ..Judging::default()
    })
}

fn required_text(field: Field) -> Result<String, Diagnostic> {
    let text = field.text()?.ok_or_else(|| field.error(REQUIRED))?;
    Ok(text.to_owned())
}

fn separator(field: Field) -> Result<String, Diagnostic> {
    match required_text(field)? {
        text if text.is_empty() => Err(field.error("must not be empty")),
        text => Ok(text),
    }
}

fn read_tolerance(handler: Field) -> Result<Shape, Diagnostic> {
    let field = handler.get("epsilon")?;
    let epsilon = |max| field.number(0.0, max)?.ok_or_else(|| field.error(REQUIRED));
    let (absolute, relative) = if handler.get("relative")?.boolean()? == Some(true) {
        let epsilon = epsilon(0.999)?;
        (0.0, 2.0 * epsilon / (1.0 - epsilon))
    } else {
        (epsilon(1e18)?, 0.0)
    };
    Ok(Shape::Numbers { absolute, relative })
}

fn read_external(package: &PackageDir, handler: Field) -> Result<Judging, Diagnostic> {
    let named = required_text(handler.get("external_program")?)?;
    let mut path = package.resolve(&named, &package.root.join("handler.yml"))?;
    let seconds = handler.get("external_timeout")?.number(0.001, 3600.0)?;
    // Authors ship the source, but name the executable that is built from it.
    if !path.exists() && path.with_extension("cc").exists() {
        path.set_extension("cc");
    }
    Ok(Judging {
        checker: Checker::External(vec![package.helper(&path, None)?]),
        protocol: CheckerProtocol::Jutge,
        helper_time: Time::from_millis((seconds.unwrap_or(5.0) * 1000.0) as u64),
        ..Judging::default()
    })
}
