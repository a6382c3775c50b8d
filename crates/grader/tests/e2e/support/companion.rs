//! Sends requests to `grader listen`, as the Competitive Companion extension does.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::Value;

pub const EXTENSION: &str =
    "Host: localhost\r\nOrigin: chrome-extension://abc\r\nContent-Type: application/json";

pub fn status(address: &str, request: &str) -> u16 {
    let mut stream = TcpStream::connect(address).unwrap();
    stream.write_all(request.as_bytes()).unwrap();
    let mut reply = [0; 12];
    stream.read_exact(&mut reply).unwrap();
    str::from_utf8(&reply[9..]).unwrap().parse().unwrap()
}

pub fn post(address: &str, headers: &str, body: &Value) -> u16 {
    let body = body.to_string();
    status(
        address,
        &format!(
            "POST / HTTP/1.1\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}",
            body.len()
        ),
    )
}
