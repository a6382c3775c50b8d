//! Takes items out of a dimension, with the rows that belong to them, and keeps the counts right.

use super::dimension::Dimension;
use super::renumber::{GONE, Indices, Orphans};
use crate::format::{Count, Data, FieldId, Format, ListId, Row};

/// For each row that owns a dimension, which of its items stay. With `None`, all of them do.
pub type Keep = Vec<Option<Vec<bool>>>;

/// Values may break the format afterwards, which `refit` is there to mend. There is no result if a
/// list would have to grow.
pub fn cut(
    format: &Format,
    data: &mut Data,
    dimension: Dimension,
    keep: &Keep,
    orphans: Orphans,
) -> Option<()> {
    let owners = data.rows(dimension.owner(format)).zip(keep);
    let owners: Vec<_> = owners
        .filter_map(|(row, keep)| Some((row, keep.as_deref()?)))
        .collect();
    let size = match dimension {
        Dimension::Stated(size) => size,
        Dimension::Free(list) => {
            let mut rows = vec![true; data.row_count(list)];
            for (owner, keep) in owners {
                rows[data.numbers_in(format, owner, list)].copy_from_slice(keep);
            }
            data.retain(format, list, &rows);
            return Some(());
        }
    };
    let indices = Indices::new(format, size);
    for &(owner, keep) in &owners {
        indices.renumber(data, owner, keep, orphans);
        data[size][owner.number] = keep.iter().filter(|&&is_kept| is_kept).count() as i64;
    }
    for list in format.counted_by(size) {
        let (Count::Exact(count), Some(parent)) = (&format[list].count, format[list].parent) else {
            continue;
        };
        let ends = format
            .fields_of(list)
            .filter(|field| indices.fields.contains(field));
        let ends: Vec<FieldId> = ends.take(2).collect();
        let mut rows = vec![true; data.row_count(list)];
        for &(owner, keep) in &owners {
            for parent in data.rows_in(format, owner, parent) {
                let wanted = usize::try_from(count.at(format, data, parent)?).ok()?;
                let chosen = choose_rows(format, data, (parent, list), &ends, keep);
                let numbers = data.numbers_in(format, parent, list);
                rows[numbers].copy_from_slice(&adjust(chosen, wanted, keep.len())?);
            }
        }
        data.retain(format, list, &rows);
    }
    if orphans == Orphans::Compress || !indices.name_items {
        for &(owner, _) in &owners {
            indices.compress(data, owner);
        }
    }
    Some(())
}

/// Which rows of `list` in `parent` belong to the kept items. `ends` are its first two indices.
fn choose_rows(
    format: &Format,
    data: &Data,
    (parent, list): (Row, ListId),
    ends: &[FieldId],
    keep: &[bool],
) -> Vec<bool> {
    let numbers = data.numbers_in(format, parent, list);
    let (rows, size) = (numbers.len(), keep.len());
    if let [from, to] = *ends
        && rows != size
    {
        // These are edges, as of a tree. An edge goes if it has lost an end, or has become a loop.
        let stays = |from, to| from != to && from != GONE && to != GONE;
        return numbers
            .map(|at| stays(data[from][at], data[to][at]))
            .collect();
    }
    let item = |row: usize| match size.checked_sub(rows) {
        // A list of gaps or of parents has no row for the first item.
        Some(missing @ ..=2) => row + missing,
        None if rows - size <= 2 => row,
        _ => row * size / rows,
    };
    (0..rows)
        .map(|row| keep.get(item(row)) != Some(&false))
        .collect()
}

/// Changes as few marks as it can, so that `wanted` rows are kept.
fn adjust(mut rows: Vec<bool>, wanted: usize, size: usize) -> Option<Vec<bool>> {
    let kept = rows.iter().filter(|&&is_kept| is_kept).count();
    let (too_many, is_shorter) = (kept > wanted, rows.len() < size);
    let mut changeable: Vec<_> = rows.iter_mut().filter(|row| **row == too_many).collect();
    if too_many && !is_shorter {
        changeable.reverse();
    }
    for row in changeable.get_mut(..kept.abs_diff(wanted))? {
        **row = !too_many;
    }
    Some(rows)
}
