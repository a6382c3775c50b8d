//! The value of `--shard`.

use std::env;

use crate::model::Shard;

const MAX: usize = 100_000;

pub fn parse(text: &str) -> Result<Shard, String> {
    let (index, count) = match text {
        "auto" => from_scheduler()?,
        _ => text
            .split_once('/')
            .and_then(|(index, count)| Some((index.parse().ok()?, count.parse().ok()?)))
            .ok_or("write it as 1/3, or auto")?,
    };
    match (1..=count).contains(&index) && count <= MAX {
        true => Ok(Shard { index, count }),
        false => Err(format!(
            "{index}/{count} is no shard: I goes from 1 to N, which is at most {MAX}"
        )),
    }
}

fn from_scheduler() -> Result<(usize, usize), String> {
    let number = |name: &str| -> Result<Option<usize>, String> {
        let parsed = |value: String| value.parse().map_err(|_| format!("{name} is not a number"));
        env::var(name)
            .ok()
            .filter(|value| !value.is_empty())
            .map(parsed)
            .transpose()
    };
    let needed = |name: &str| number(name)?.ok_or(format!("{name} is not set"));
    if let Some(id) = number("SLURM_ARRAY_TASK_ID")? {
        let (first, count) = (
            needed("SLURM_ARRAY_TASK_MIN")?,
            needed("SLURM_ARRAY_TASK_COUNT")?,
        );
        let step = number("SLURM_ARRAY_TASK_STEP")?.unwrap_or(1).max(1);
        let place = |id: usize| {
            id.checked_sub(first)
                .filter(|offset| offset % step == 0)
                .map(|offset| offset / step + 1)
        };
        let is_even = number("SLURM_ARRAY_TASK_MAX")?.is_none_or(|last| place(last) == Some(count));
        let index = place(id)
            .filter(|_| is_even)
            .ok_or("the job array has gaps; use a range such as --array=1-8")?;
        return Ok((index, count));
    }
    match number("CI_NODE_INDEX")? {
        Some(index) => Ok((index, needed("CI_NODE_TOTAL")?)),
        None => Err("this is neither a task of a Slurm job array nor a GitLab job with `parallel`; write it as 1/3".to_owned()),
    }
}
