//! Parses the value of `--shard`, and finds the shard in a scheduler's environment variables.

use std::env;

use crate::model::Shard;

const MAX_SHARDS: usize = 100_000;

pub fn parse(text: &str) -> Result<Shard, String> {
    let (index, count) = match text {
        "auto" => from_scheduler(|name| env::var(name).ok())?,
        _ => text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
            .ok_or("write it as 1/3, or auto")?,
    };
    if !(1..=count).contains(&index) || count > MAX_SHARDS {
        return Err(format!(
            "{index}/{count} is not a valid shard: I goes from 1 to N, and N is at most {MAX_SHARDS}"
        ));
    }
    Ok(Shard { index, count })
}

/// The index and the count of shards, from the variables of Slurm or GitLab.
fn from_scheduler(variable: impl Fn(&str) -> Option<String>) -> Result<(usize, usize), String> {
    let optional = |name: &str| {
        let value = variable(name).filter(|value| !value.is_empty());
        let number = value.map(|value| value.parse::<usize>()).transpose();
        number.map_err(|_| format!("{name} is not a number"))
    };
    let required = |name: &str| optional(name)?.ok_or(format!("{name} is not set"));
    if let Some(id) = optional("SLURM_ARRAY_TASK_ID")? {
        let first = required("SLURM_ARRAY_TASK_MIN")?;
        let count = required("SLURM_ARRAY_TASK_COUNT")?;
        let step = optional("SLURM_ARRAY_TASK_STEP")?.unwrap_or(1).max(1);
        let position = |id: usize| {
            let offset = id.checked_sub(first).filter(|offset| offset % step == 0)?;
            Some(offset / step + 1)
        };
        let last = optional("SLURM_ARRAY_TASK_MAX")?;
        return match position(id) {
            Some(index) if last.is_none_or(|last| position(last) == Some(count)) => {
                Ok((index, count))
            }
            _ => Err("the job array has gaps; use a range such as --array=1-8".to_owned()),
        };
    }
    let no_scheduler = "this is neither a task of a Slurm job array nor a GitLab job with `parallel`; write it as 1/3";
    let index = optional("CI_NODE_INDEX")?.ok_or(no_scheduler)?;
    Ok((index, required("CI_NODE_TOTAL")?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_shard_is_one_of_its_count() {
        for (text, is_valid) in [
            ("1/3", true),
            ("3/3", true),
            ("1/100000", true),
            ("0/3", false),
            ("4/3", false),
            ("1/100001", false),
            ("1", false),
            ("a/3", false),
        ] {
            assert_eq!(parse(text).is_ok(), is_valid, "{text}");
        }
    }

    #[test]
    fn the_scheduler_gives_the_shard() {
        for (variables, expected) in [
            ("_ID=0 _MIN=0 _COUNT=4 _MAX=3", Some((1, 4))),
            ("_ID=7 _MIN=1 _COUNT=3 _MAX=7 _STEP=3", Some((3, 3))),
            ("_ID=2 _MIN=1 _COUNT=3 _MAX=7", None),
            ("_ID=2 _MIN=1 _COUNT=3 _STEP=3", None),
            ("_ID=2 _COUNT=3", None),
            ("_ID= _INDEX=2 _TOTAL=5", Some((2, 5))),
            ("_INDEX=two _TOTAL=5", None),
            ("_TOTAL=5", None),
        ] {
            let variable = |name: &str| {
                let mut pairs = variables.split(' ').filter_map(|pair| pair.split_once('='));
                let found = pairs.find(|(suffix, _)| name.ends_with(suffix));
                found.map(|(_, value)| value.to_owned())
            };
            assert_eq!(from_scheduler(variable).ok(), expected, "{variables}");
        }
    }
}
