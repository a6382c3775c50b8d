//! Keeps the best items of a list, with all that tie for the best.

/// Keeps only the items with the least key, in their order.
pub fn keep_least<T, K: Ord>(items: &mut Vec<T>, key: impl FnMut(&T) -> K) {
    let keys = Vec::from_iter(items.iter().map(key));
    let (least, mut keys) = (keys.iter().min(), keys.iter());
    items.retain(|_| keys.next() == least);
}
