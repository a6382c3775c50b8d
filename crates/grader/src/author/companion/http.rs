//! Just enough HTTP to take one JSON post from a browser extension, and none from a web page.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD: usize = 16 << 10;
const MAX_BODY: usize = 16 << 20;
const PATIENCE: Duration = Duration::from_secs(10);
const EXTENSIONS: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// A status, and why.
pub type Refusal = (u16, String);

fn refusal(status: u16, why: &str) -> Refusal {
    (status, why.to_owned())
}

pub fn body(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let (start, mut bytes, mut wanted) = (Instant::now(), Vec::new(), None);
    let mut piece = [0; 16 << 10];
    loop {
        let left = PATIENCE.saturating_sub(start.elapsed());
        match stream
            .set_read_timeout(Some(left))
            .and_then(|()| stream.read(&mut piece))
        {
            Ok(length @ 1..) => bytes.extend_from_slice(&piece[..length]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            _ => return Err(refusal(408, "the request broke off")),
        }
        if wanted.is_none() {
            wanted = head(&bytes)?;
        }
        match wanted {
            Some((head, length)) if bytes.len() >= head + length => {
                return Ok(bytes[head..head + length].to_vec());
            }
            None if bytes.len() > MAX_HEAD => {
                return Err(refusal(431, "the headers are too large"));
            }
            _ => {}
        }
    }
}

/// The lengths of the head and of the body, once the head is all there.
fn head(bytes: &[u8]) -> Result<Option<(usize, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let httparse::Status::Complete(head) = request
        .parse(bytes)
        .map_err(|_| refusal(400, "this is not HTTP"))?
    else {
        return Ok(None);
    };
    let header = |name: &str| {
        let found = request
            .headers
            .iter()
            .find(|header| header.name.eq_ignore_ascii_case(name))?;
        Some(
            String::from_utf8_lossy(found.value)
                .trim()
                .to_ascii_lowercase(),
        )
    };
    // A page names its origin, and one that has rebound its own name to us has that as the host.
    let host = header("host").unwrap_or_default();
    let is_local = ["localhost", "127.0.0.1"].contains(&host.split(':').next().unwrap_or_default());
    if !is_local
        || header("origin")
            .is_some_and(|origin| !EXTENSIONS.iter().any(|scheme| origin.starts_with(scheme)))
    {
        return Err(refusal(403, "it came from a web page"));
    }
    if request.method != Some("POST") {
        return Err(refusal(405, "only POST is taken"));
    }
    // No page can send this type without first asking our leave.
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return Err(refusal(415, "only application/json is taken"));
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(length @ ..=MAX_BODY) => Ok(Some((head, length))),
        Some(_) => Err(refusal(413, "it is larger than 16 MiB")),
        None => Err(refusal(411, "it has no Content-Length")),
    }
}

pub fn reply(stream: &mut TcpStream, status: u16) {
    let reason = if status == 200 { "OK" } else { "Refused" };
    let _ = stream.write_all(
        format!("HTTP/1.1 {status} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            .as_bytes(),
    );
}
