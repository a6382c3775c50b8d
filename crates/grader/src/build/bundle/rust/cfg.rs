//! Decides the conditions of `cfg` that are the same on every judge: features, tests and docs.

use std::collections::BTreeSet;

use super::edit::Edit;
use super::tokens::{Token, first, span};

/// The value of a condition such as `all(unix, feature = "a")`, unless it depends on the judge.
pub fn value(condition: &[Token], features: &BTreeSet<String>) -> Option<bool> {
    let operands = || {
        let operands = condition[1].inner.split(|token| token.text == ",");
        let operands = operands.filter(|operand| !operand.is_empty());
        Vec::from_iter(operands.map(|operand| value(operand, features)))
    };
    // One operand with the value `decisive` settles it, whatever the others are.
    let combine = |decisive: bool| match operands() {
        values if values.contains(&Some(decisive)) => Some(decisive),
        values if values.contains(&None) => None,
        _ => Some(!decisive),
    };
    match first(condition) {
        ["test" | "doc" | "doctest", ""] => Some(false),
        ["feature", "="] => Some(features.contains(&condition.get(2)?.string()?)),
        ["not", "("] => combine(true).map(|value| !value),
        ["all", "("] => combine(false),
        ["any", "("] => combine(true),
        _ => None,
    }
}

/// The edits that put a fixed condition in place of each `feature = "a"` in `tokens`. The error is
/// a token that names a feature in some other way, as a macro's variable does.
pub fn settle<'a>(
    tokens: &'a [Token],
    features: &BTreeSet<String>,
) -> Result<Vec<Edit>, &'a Token> {
    let mut edits = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        if let ["feature", "=", _] = first(&tokens[index..]) {
            match value(&tokens[index..], features) {
                Some(true) => edits.push((span(&tokens[index..index + 3]), "all()".into())),
                Some(false) => edits.push((span(&tokens[index..index + 3]), "any()".into())),
                // A bundle has no features, so with none switched on it decides in the same way.
                None if features.is_empty() => {}
                None => return Err(token),
            }
        }
        edits.extend(settle(&token.inner, features)?);
    }
    Ok(edits)
}

#[cfg(test)]
mod tests {
    use super::super::tokens::parse;

    #[test]
    fn only_what_the_judge_cannot_change_is_decided() {
        for (condition, expected) in [
            ("test", Some(false)),
            ("not(test)", Some(true)),
            ("unix", None),
            ("not(unix)", None),
            (r#"feature = "on""#, Some(true)),
            (r#"all(unix, feature = "off",)"#, Some(false)),
            (r#"all(unix, feature = "on")"#, None),
            (r#"any(unix, feature = "on")"#, Some(true)),
            ("any(test, debug_assertions)", None),
            ("any()", Some(false)),
        ] {
            let value = super::value(&parse(condition).unwrap(), &["on".to_owned()].into());
            assert_eq!(value, expected, "{condition}");
        }
    }
}
