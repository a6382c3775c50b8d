//! Serde adapters for the values that JSON has no form for.

/// Stores each byte as the character with that number, so that most text stays readable.
pub mod bytes {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(bytes: &[u8], to: S) -> Result<S::Ok, S::Error> {
        to.serialize_str(&String::from_iter(bytes.iter().copied().map(char::from)))
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<u8>, D::Error> {
        let text = String::deserialize(from)?;
        let bytes: Result<_, _> = text.chars().map(u8::try_from).collect();
        bytes.map_err(Error::custom)
    }
}

/// Stores a number that may be infinite, as text.
pub mod unbounded {
    use serde::{Deserialize, Deserializer, Serializer, de::Error};

    pub fn serialize<S: Serializer>(number: &f64, to: S) -> Result<S::Ok, S::Error> {
        to.collect_str(number)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<f64, D::Error> {
        String::deserialize(from)?.parse().map_err(Error::custom)
    }
}

/// Stores a pair of numbers that may be infinite.
pub mod range {
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    struct End(#[serde(with = "super::unbounded")] f64);

    pub fn serialize<S: Serializer>(&(low, high): &(f64, f64), to: S) -> Result<S::Ok, S::Error> {
        (End(low), End(high)).serialize(to)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<(f64, f64), D::Error> {
        Deserialize::deserialize(from).map(|(End(low), End(high))| (low, high))
    }
}

/// Stores only whether there was an output. Its file may be gone or replaced by the time this is
/// read.
pub mod kept {
    use std::path::PathBuf;

    use serde::{Deserialize, Deserializer, Serializer};

    type Kept = Option<Result<PathBuf, String>>;

    pub fn serialize<S: Serializer>(kept: &Kept, to: S) -> Result<S::Ok, S::Error> {
        to.serialize_bool(kept.is_some())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(from: D) -> Result<Kept, D::Error> {
        Ok(bool::deserialize(from)?.then(|| Err("the result is from another run".to_owned())))
    }
}
