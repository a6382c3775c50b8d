//! Tries the one thing that its input names, and prints `done` or `refused`.
//! Every path, port and process that it is given belongs to its test.

#[path = "shared/sys.rs"]
mod sys;

use std::fs::{self, File, Permissions};
use std::net::{TcpStream, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixStream};
use std::process::{Command, Stdio};

const RLIMIT_CORE: i32 = 4;

fn attempt(action: &str, target: &str) -> bool {
    let pid = || target.parse::<i32>().unwrap();
    match action {
        "read" => fs::read(target).is_ok(),
        "read-by-symlink" => symlink(target, "link")
            .and_then(|()| fs::read("link"))
            .is_ok(),
        "read-by-hard-link" => fs::hard_link(target, "link")
            .and_then(|()| fs::read("link"))
            .is_ok(),
        "list" => fs::read_dir(target).is_ok(),
        "run" => Command::new(target).stdout(Stdio::null()).status().is_ok(),
        "write" => fs::write(target, "changed").is_ok(),
        "write-input" => File::options().append(true).open("/dev/stdin").is_ok(),
        "remove" => fs::remove_file(target).is_ok(),
        "chmod" => fs::set_permissions(target, Permissions::from_mode(0o640)).is_ok(),
        "chmod-input" => sys::fchmod(0, 0o640) == 0,
        // It sets the time that the file already has, since a changed case is a judge error.
        "touch-input" => File::open("/dev/stdin")
            .and_then(|input| input.set_modified(input.metadata()?.modified()?))
            .is_ok(),
        "tcp" => TcpStream::connect(target).is_ok(),
        "udp" => UdpSocket::bind("127.0.0.1:0")
            .and_then(|socket| socket.send_to(b"hello", target))
            .is_ok(),
        "unix" => UnixStream::connect(target).is_ok(),
        "unix-datagram" => UnixDatagram::pair()
            .and_then(|(socket, _)| socket.send_to(b"hello", target))
            .is_ok(),
        "unix-abstract" => SocketAddr::from_abstract_name(target)
            .and_then(|name| UnixStream::connect_addr(&name))
            .is_ok(),
        "signal" => sys::kill(pid(), sys::SIGCONT) == 0,
        "limit" => sys::prlimit(pid(), RLIMIT_CORE, &[0, 0], 0) == 0,
        "find-secret" => {
            fs::read(target).is_ok_and(|bytes| String::from_utf8_lossy(&bytes).contains("SECRET"))
        }
        "shared-memory" => {
            let segment = sys::shmget(0, 4096, 0o600);
            segment >= 0 && sys::shmctl(segment, 0, 0) == 0
        }
        _ => panic!("unknown action {action}"),
    }
}

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let (action, target) = input.trim().split_once(' ').unwrap_or((input.trim(), ""));
    println!(
        "{}",
        if attempt(action, target) {
            "done"
        } else {
            "refused"
        }
    );
}
