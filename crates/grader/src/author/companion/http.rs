//! Just enough HTTP to accept a JSON post from a browser extension, and to refuse one from a web
//! page.

use std::io::{self, Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

const MAX_HEAD: usize = 16 << 10;
const MAX_BODY: usize = 16 << 20;
/// How long a client has to send its whole request.
const TIMEOUT: Duration = Duration::from_secs(10);
/// How the `Origin` header of a browser extension starts.
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];

/// The HTTP status with which a request is refused, and the reason.
pub type Refusal = (u16, String);

fn refuse<T>(status: u16, reason: &str) -> Result<T, Refusal> {
    Err((status, reason.to_owned()))
}

/// Reads one request, and returns its body.
pub fn read_body(stream: &mut TcpStream) -> Result<Vec<u8>, Refusal> {
    let (start, mut bytes, mut lengths) = (Instant::now(), Vec::new(), None);
    let mut chunk = [0; 16 << 10];
    loop {
        let timeout_set = stream.set_read_timeout(Some(TIMEOUT.saturating_sub(start.elapsed())));
        match timeout_set.and_then(|()| stream.read(&mut chunk)) {
            Ok(length @ 1..) => bytes.extend_from_slice(&chunk[..length]),
            Err(cause) if cause.kind() == io::ErrorKind::Interrupted => {}
            _ => return refuse(408, "the request broke off"),
        }
        if lengths.is_none() {
            lengths = check_head(&bytes)?;
        }
        match lengths {
            Some((head, body)) if bytes.len() >= head + body => {
                return Ok(bytes[head..head + body].to_vec());
            }
            None if bytes.len() > MAX_HEAD => return refuse(431, "the headers are too large"),
            _ => {}
        }
    }
}

/// Checks the head of a request, and returns the lengths of the head and the body. Returns `None`
/// while the head is incomplete.
fn check_head(bytes: &[u8]) -> Result<Option<(usize, usize)>, Refusal> {
    let mut headers = [httparse::EMPTY_HEADER; 64];
    let mut request = httparse::Request::new(&mut headers);
    let head_length = match request.parse(bytes) {
        Ok(httparse::Status::Complete(length)) => length,
        Ok(httparse::Status::Partial) => return Ok(None),
        Err(_) => return refuse(400, "this is not HTTP"),
    };
    let header = |name: &str| {
        let mut headers = request.headers.iter();
        let found = headers.find(|header| header.name.eq_ignore_ascii_case(name))?;
        let value = String::from_utf8_lossy(found.value);
        Some(value.trim().to_ascii_lowercase())
    };
    // A web page gives itself away by its `Origin`. If it has pointed its own domain name at this
    // machine (DNS rebinding), it gives itself away by `Host`.
    let host = header("host").unwrap_or_default();
    let is_local = matches!(host.split(':').next(), Some("localhost" | "127.0.0.1"));
    let mut schemes = EXTENSION_SCHEMES.iter();
    let is_extension = |origin: String| schemes.any(|scheme| origin.starts_with(scheme));
    if !is_local || !header("origin").is_none_or(is_extension) {
        return refuse(403, "it came from a web page");
    }
    if request.method != Some("POST") {
        return refuse(405, "only POST is accepted");
    }
    // A browser lets a page send this content type only after a preflight request, which we refuse.
    if !header("content-type").is_some_and(|kind| kind.starts_with("application/json")) {
        return refuse(415, "only application/json is accepted");
    }
    match header("content-length").and_then(|length| length.parse().ok()) {
        Some(body_length @ ..=MAX_BODY) => Ok(Some((head_length, body_length))),
        Some(_) => refuse(413, "it is larger than 16 MiB"),
        None => refuse(411, "it has no Content-Length"),
    }
}

pub fn reply(stream: &mut TcpStream, status: u16) {
    let reason = if status == 200 { "OK" } else { "Refused" };
    let head =
        format!("HTTP/1.1 {status} {reason}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n");
    let _ = stream.write_all(head.as_bytes());
}
