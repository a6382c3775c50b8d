//! A stdin that gives a program one piece of its input for each read. A program that buffers its
//! input then cannot read ahead, so what is left shows how much it asked for.

use std::fs::File;
use std::io;

/// Calls `run` with a stdin that yields `packets`, and then ends. Returns how many bytes were taken.
///
/// A packet has 1 to 4,096 bytes. A read with a smaller buffer loses the rest of its packet.
#[cfg(target_os = "linux")]
pub fn feed<'p, T>(
    packets: impl Iterator<Item = &'p [u8]> + Send,
    run: impl FnOnce(File) -> T,
) -> io::Result<(T, usize)> {
    use std::io::Write;
    use std::sync::atomic::{AtomicBool, Ordering};
    use std::thread;

    use rustix::fs::{OFlags, fcntl_setfl};
    use rustix::pipe::{PIPE_BUF, PipeFlags, fcntl_setpipe_size, pipe_with};

    let (reader, writer) = pipe_with(PipeFlags::CLOEXEC | PipeFlags::DIRECT)?;
    // Each packet takes a page. With more room, the two sides take turns less often.
    let _ = fcntl_setpipe_size(&writer, 1 << 20);
    let (stdin, mut writer) = (File::from(reader.try_clone()?), File::from(writer));
    let is_over = &AtomicBool::new(false);
    thread::scope(|scope| {
        // If this closure is left early, closing the pipe frees the thread.
        let reader = reader;
        let feeder = thread::Builder::new().spawn_scoped(scope, move || {
            let mut written = 0;
            for packet in packets.take_while(|_| !is_over.load(Ordering::Relaxed)) {
                writer.write_all(packet)?;
                written += packet.len();
            }
            io::Result::Ok(written)
        })?;
        let result = run(stdin);
        is_over.store(true, Ordering::Relaxed);
        fcntl_setfl(&reader, OFlags::NONBLOCK)?;
        let (mut left, mut buffer) = (0, [0; PIPE_BUF]);
        loop {
            let is_last_round = feeder.is_finished();
            while let Ok(length @ 1..) = rustix::io::read(&reader, &mut buffer) {
                left += length;
            }
            if is_last_round {
                break;
            }
            thread::yield_now();
        }
        let written = feeder.join().expect("the feeder does not panic")?;
        Ok((result, written.saturating_sub(left)))
    })
}

/// Only Linux has pipes that keep packets apart.
#[cfg(not(target_os = "linux"))]
pub fn feed<'p, T>(
    _: impl Iterator<Item = &'p [u8]> + Send,
    _: impl FnOnce(File) -> T,
) -> io::Result<(T, usize)> {
    Err(io::ErrorKind::Unsupported.into())
}
