//! The macros of `-D` and `-U`, and how a language spells them.

use std::fmt;
use std::str::FromStr;

use super::Language;

/// What `-D` and `-U` ask for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Macros {
    pub defined: Vec<Define>,
    pub undefined: Vec<MacroName>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct MacroName(pub String);

/// `NAME` or `NAME=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Define {
    pub name: MacroName,
    pub value: Option<String>,
}

impl FromStr for MacroName {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        // The names of Java's properties have dots.
        let is_name = text.starts_with(|char: char| char.is_ascii_alphabetic() || char == '_')
            && text
                .chars()
                .all(|char| char.is_ascii_alphanumeric() || "_.".contains(char));
        if !is_name {
            return Err("a macro's name has letters, digits and `_`, as LOCAL does".to_owned());
        }
        Ok(Self(text.to_owned()))
    }
}

impl FromStr for Define {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (name, value) = text.split_once('=').unzip();
        Ok(Self {
            name: name.unwrap_or(text).parse()?,
            value: value.map(str::to_owned),
        })
    }
}

impl fmt::Display for Define {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Some(value) => write!(f, "{}={value}", self.name.0),
            None => f.write_str(&self.name.0),
        }
    }
}

impl Define {
    /// The word that defines this macro in `language`, if the language has such macros.
    pub fn word(&self, language: &Language) -> Option<String> {
        match &self.value {
            None => self.name.word(language),
            Some(value) => {
                let named = language
                    .define_value
                    .as_ref()?
                    .replace("{name}", &self.name.0);
                Some(named.replace("{value}", value))
            }
        }
    }
}

impl MacroName {
    /// The word that defines this macro in `language`, with no value.
    pub fn word(&self, language: &Language) -> Option<String> {
        Some(language.define.as_ref()?.replace("{name}", &self.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_define_is_spelt_as_its_language_says() {
        let language = Language {
            define: Some("-D{name}=true".to_owned()),
            define_value: Some("-D{name}={value}".to_owned()),
            ..Language::default()
        };
        for (text, expected) in [
            ("LOCAL", Some("-DLOCAL=true")),
            ("_N1=a=b c", Some("-D_N1=a=b c")),
            ("user.name={name}", Some("-Duser.name={name}")),
            ("EMPTY=", Some("-DEMPTY=")),
            ("", None),
            ("=1", None),
            ("1A", None),
            ("A B", None),
            ("-O3", None),
        ] {
            let word = text
                .parse()
                .ok()
                .and_then(|define: Define| define.word(&language));
            assert_eq!(word.as_deref(), expected, "{text}");
        }
    }
}
