//! How the bytes of test data are turned into what a solution reads.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// The encoding of test data that has no byte-order mark. A file that has a mark is read by its mark.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Encoding {
    /// The bytes are passed on unchanged, even those that are not valid UTF-8.
    #[default]
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    pub fn name(self) -> &'static str {
        match self {
            Self::Utf8 => "utf-8",
            Self::Utf16Le => "utf-16le",
            Self::Utf16Be => "utf-16be",
        }
    }
}

impl FromStr for Encoding {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        [Self::Utf8, Self::Utf16Le, Self::Utf16Be]
            .into_iter()
            .find(|encoding| encoding.name().eq_ignore_ascii_case(text))
            .ok_or_else(|| r#"must be "utf-8", "utf-16le" or "utf-16be""#.to_owned())
    }
}

/// How a suite's inputs and answers are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// Byte for byte.
    Raw,
    /// As text, which is decoded and has its line ends changed to LF.
    Text(Encoding),
}
