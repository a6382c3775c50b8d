//! Accepts connections on a local port, and imports the problem that each one sends.

use std::io;
use std::net::{Ipv4Addr, SocketAddr, TcpListener, TcpStream};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use super::http::{self, Refusal};
use super::import::{Import, SentProblem};
use crate::author::NewSolution;
use crate::exec::interrupt;
use crate::model::Diagnostic;

/// How many connections are read at once. Any more are dropped.
const MAX_CONNECTIONS: usize = 32;

/// A connection that waits for its reply, and the body that it sent.
type Request = (TcpStream, Result<Vec<u8>, Refusal>);

pub struct Server {
    pub address: SocketAddr,
    requests: Receiver<Request>,
}

pub enum Event {
    /// A problem arrived. The number says how many problems were sent together, as for a contest.
    Imported(Import, u64),
    /// A request was refused, or its problem could not be saved.
    Failed(Diagnostic),
    Interrupted(i32),
}

impl Server {
    pub fn start(port: u16) -> io::Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))?;
        let (address, (sender, requests)) = (listener.local_addr()?, mpsc::channel());
        thread::Builder::new().spawn(move || accept(&listener, &sender))?;
        Ok(Self { address, requests })
    }

    /// Waits for one request, adds its problem to the project at `root`, and replies.
    pub fn serve_one(&self, root: &Path, solution: &NewSolution) -> Event {
        let (mut stream, body) = loop {
            if let Some(signal) = interrupt::received() {
                return Event::Interrupted(signal);
            }
            if let Ok(request) = self.requests.recv_timeout(interrupt::POLL_INTERVAL) {
                break request;
            }
        };
        let (status, event) = match body.and_then(|body| parse(&body)) {
            Ok(problem) => match problem.save(root, solution) {
                Ok(import) => (200, Event::Imported(import, problem.batch.size)),
                Err(error) => (500, Event::Failed(error)),
            },
            Err((status, reason)) => {
                let error = Diagnostic::new(format!("refused a request: {reason}"));
                (status, Event::Failed(error))
            }
        };
        http::reply(&mut stream, status);
        event
    }
}

fn parse(body: &[u8]) -> Result<SentProblem, Refusal> {
    serde_json::from_slice(body).map_err(|cause| (400, format!("it is not a problem: {cause}")))
}

/// Reads each connection on a thread of its own, so that a silent client holds up no other.
fn accept(listener: &TcpListener, requests: &Sender<Request>) {
    // Each reading thread holds a clone, so the reference count tells how many there are.
    let readers = Arc::new(());
    for mut stream in listener.incoming().flatten() {
        if Arc::strong_count(&readers) <= MAX_CONNECTIONS {
            let (requests, reader) = (requests.clone(), Arc::clone(&readers));
            let _ = thread::Builder::new().spawn(move || {
                let body = http::read_body(&mut stream);
                let _ = requests.send((stream, body));
                drop(reader);
            });
        }
    }
}
