//! Spreads work over threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::thread;

/// Runs `work` on `threads` threads, this one among them, and waits for them all.
pub fn on_threads(threads: usize, work: impl Fn() + Sync) {
    thread::scope(|scope| {
        for _ in 1..threads {
            // If the system has no thread to spare, fewer threads do the same work.
            let _ = thread::Builder::new().spawn_scoped(scope, &work);
        }
        work();
    });
}

/// Applies `action` to every item, and returns the results in the order of the items. The threads
/// take the items in that order too. Each thread has a state of its own, made by `new_state`.
pub fn map<T: Sync, S, R: Send + Sync>(
    items: &[T],
    threads: usize,
    new_state: impl Fn() -> S + Sync,
    action: impl Fn(&T, &mut S) -> R + Sync,
) -> Vec<R> {
    let next = AtomicUsize::new(0);
    let results: Vec<OnceLock<R>> = items.iter().map(|_| OnceLock::new()).collect();
    on_threads(threads.min(items.len()), || {
        let mut state = new_state();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return };
            results[index].get_or_init(|| action(item, &mut state));
        }
    });
    results
        .into_iter()
        .filter_map(OnceLock::into_inner)
        .collect()
}

/// Locks `mutex`, even if a thread panicked while holding it. That panic ends the grader anyway.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

#[cfg(test)]
mod tests {
    #[test]
    fn results_keep_the_order_of_the_items_on_any_number_of_threads() {
        let items: Vec<u32> = (0..500).collect();
        let doubled: Vec<u32> = items.iter().map(|item| item * 2).collect();
        for threads in [0, 1, 2, 7] {
            assert_eq!(
                super::map(&items, threads, || (), |item, ()| item * 2),
                doubled
            );
        }
    }
}
