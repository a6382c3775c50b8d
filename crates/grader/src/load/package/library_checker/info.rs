//! The keys of `info.toml`, and the header that its parameters become.

use std::collections::BTreeMap;

use serde::Deserialize;
use toml::{Spanned, Table, Value};

use crate::load::SmallTextFile;
use crate::load::package::package_dir::PackageDir;
use crate::model::{Diagnostic, Time};

#[derive(Deserialize)]
pub struct Info {
    pub title: Option<String>,
    timelimit: Spanned<f64>,
    pub checker: Option<String>,
    pub verifier: Option<String>,
    pub tests: Vec<TestEntry>,
    #[serde(default)]
    pub solutions: Vec<SolutionEntry>,
    #[serde(default)]
    params: BTreeMap<String, Spanned<Value>>,
    #[serde(flatten)]
    others: Table,
}

/// A generator, or a series of inputs that were written by hand.
#[derive(Deserialize)]
pub struct TestEntry {
    pub name: Spanned<String>,
    pub number: usize,
    #[serde(flatten)]
    others: Table,
}

#[derive(Deserialize)]
pub struct SolutionEntry {
    pub name: Spanned<String>,
    pub expect: Option<Spanned<String>>,
    #[serde(default)]
    pub allow_wa: bool,
    #[serde(default)]
    pub allow_re: bool,
    #[serde(default)]
    pub allow_tle: bool,
    #[serde(default)]
    pub function: bool,
    /// The format's guide still has this key, but its tools no longer read it.
    #[serde(default)]
    pub wrong: bool,
    #[serde(flatten)]
    others: Table,
}

impl Info {
    pub fn parse(file: &SmallTextFile) -> Result<Self, Diagnostic> {
        toml::from_str(&file.source).map_err(|cause| {
            let message = format!("invalid info.toml: {}", cause.message());
            let help = "it needs `timelimit` in seconds, and [[tests]] that each have a `name` and a `number`";
            file.error(cause.span().unwrap_or_default(), message).help(help)
        })
    }

    pub fn time_limit(&self, file: &SmallTextFile) -> Result<Time, Diagnostic> {
        self.timelimit.get_ref().to_string().parse().map_err(|_| {
            let error = file.error(self.timelimit.span(), "`timelimit` is out of range");
            error.help("write a number of seconds, such as 5.0")
        })
    }

    /// The content of `params.h`.
    pub fn params_header(&self, file: &SmallTextFile) -> Result<String, Diagnostic> {
        let line = |(name, value): (&String, &Spanned<Value>)| match value.get_ref() {
            Value::Integer(number) => Ok(format!("#define {name} (long long){number}\n")),
            Value::Float(number) => Ok(format!("#define {name} {number:?}\n")),
            Value::String(text) => Ok(format!("#define {name} \"{text}\"\n")),
            _ => Err(file.error(
                value.span(),
                format!("`{name}` must be a number or a string"),
            )),
        };
        self.params.iter().map(line).collect()
    }

    /// Reports each key that is neither used nor known to be harmless.
    pub fn report_unknown(&self, package: &mut PackageDir, file: &SmallTextFile) {
        let unknown = |others: &Table, harmless: &[&str]| {
            let keys = others
                .keys()
                .filter(|key| !harmless.contains(&key.as_str()));
            Vec::from_iter(keys.map(|key| format!("the key `{key}` is not supported")))
        };
        let unchecked = &mut package.diagnostics.unchecked;
        for message in unknown(&self.others, &["forum"]) {
            unchecked.push(Diagnostic::new(message).path(&file.path));
        }
        for TestEntry { name, others, .. } in &self.tests {
            let messages = unknown(others, &[]).into_iter();
            unchecked.extend(messages.map(|message| file.error(name.span(), message)));
        }
        let unchecked = &mut package.verify_only.unchecked;
        for SolutionEntry { name, others, .. } in &self.solutions {
            // A solution's entry is sometimes copied from a test's.
            let messages = unknown(others, &["number"]).into_iter();
            unchecked.extend(messages.map(|message| file.error(name.span(), message)));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_parameter_keeps_its_type_in_the_header() {
        for (value, expected) in [
            ("1_000", Some("(long long)1000")),
            ("-5", Some("(long long)-5")),
            ("2.0", Some("2.0")),
            ("1e-9", Some("1e-9")),
            ("'ab'", Some("\"ab\"")),
            ("true", None),
            ("[1]", None),
        ] {
            let file = SmallTextFile {
                source: format!("timelimit = 1\ntests = []\nparams.N = {value}"),
                ..SmallTextFile::default()
            };
            let header = Info::parse(&file).unwrap().params_header(&file).ok();
            assert_eq!(header, expected.map(|text| format!("#define N {text}\n")));
        }
    }
}
