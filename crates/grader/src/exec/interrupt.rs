//! Ctrl-C and SIGTERM, as a flag that the waiting loops look at.

use std::io;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGINT, SIGTERM};

/// The longest that a loop waits before it looks at the flag again.
pub(super) const GLANCE: Duration = Duration::from_millis(50);

/// A turn of such a loop that takes this long was held up, as by Ctrl-Z or a slow disk.
pub(super) const STALL: Duration = Duration::from_millis(250);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

/// From here on, the two signals set the flag instead of ending the process.
pub fn catch() -> io::Result<()> {
    for signal in [SIGINT, SIGTERM] {
        signal_hook::flag::register_usize(signal, Arc::clone(&SIGNAL), signal as usize)?;
    }
    Ok(())
}

pub fn received() -> Option<i32> {
    match SIGNAL.load(Ordering::Relaxed) {
        0 => None,
        signal => Some(signal as i32),
    }
}
