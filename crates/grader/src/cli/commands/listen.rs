//! `grader listen`

use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::Arc;
use std::sync::mpsc::{self, Sender};
use std::thread;
use std::time::Duration;

use clap::Args;

use crate::author::companion::{self, http};
use crate::author::scaffold;
use crate::cli::context::Context;
use crate::exec::interrupt;
use crate::model::{Diagnostic, Status, text};

/// Connections that are read at one time; others are dropped.
const MAX_OPEN: usize = 32;

#[derive(Args)]
#[group(id = "listen")]
pub struct Flags {
    /// The extension posts to 10045 by itself; 0 takes any free port
    #[arg(long, default_value = "10045")]
    port: u16,
    /// The solutions' language [default: the first installed of cpp, python and rust]
    #[arg(long, value_name = "NAME")]
    language: Option<String>,
    /// End after one problem, or one contest
    #[arg(long)]
    once: bool,
}

type Post = (TcpStream, Result<Vec<u8>, http::Refusal>);

pub fn listen(context: &Context, flags: &Flags) -> Result<Status, Diagnostic> {
    let (console, root) = (context.console, context.require_root()?);
    let language = scaffold::language(root, flags.language.as_deref())?;
    let failed = |cause| {
        Diagnostic::new(format!(
            "cannot listen on port {}: {}",
            flags.port,
            text::reason(&cause)
        ))
        .help("choose another with --port, such as 10043 or 27121")
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, flags.port)).map_err(failed)?;
    let address = listener.local_addr().map_err(failed)?;
    crate::cli::session::catch_signals()?;
    let (sender, posts) = mpsc::channel();
    thread::Builder::new()
        .spawn(move || accept(&listener, &sender))
        .map_err(failed)?;
    console.print(&format!(
        "Listening on {address}. Click Competitive Companion's plus on a problem's page.\n"
    ))?;

    let mut taken = 0;
    loop {
        if let Some(signal) = interrupt::received() {
            return Ok(Status::Interrupted(signal));
        }
        let Ok((mut stream, body)) = posts.recv_timeout(Duration::from_millis(50)) else {
            continue;
        };
        let problem = body.and_then(|body| {
            serde_json::from_slice::<companion::Problem>(&body)
                .map_err(|cause| (400, format!("it is no problem: {cause}")))
        });
        let saved = problem
            .map_err(|(status, why)| (status, Diagnostic::new(format!("refused a request: {why}"))))
            .and_then(|problem| {
                let words = problem
                    .save(root, &language, |path| console.path(path))
                    .map_err(|error| (500, error))?;
                Ok((words, problem.batch.size))
            });
        http::reply(
            &mut stream,
            saved.as_ref().map_or_else(|(status, _)| *status, |_| 200),
        );
        match saved {
            Err((_, warning)) => console.print_diagnostics(&[warning], &[]),
            Ok((words, batch)) => {
                console.print(&format!("{}\n", text::printable(words)))?;
                taken += 1;
                if flags.once && taken >= batch {
                    return Ok(Status::Passed);
                }
            }
        }
    }
}

/// Each connection has a thread, so that a silent one holds up no other.
fn accept(listener: &TcpListener, posts: &Sender<Post>) {
    let open = Arc::new(());
    for mut stream in listener
        .incoming()
        .flatten()
        .filter(|_| Arc::strong_count(&open) <= MAX_OPEN)
    {
        let (posts, open) = (posts.clone(), Arc::clone(&open));
        let _ = thread::Builder::new().spawn(move || {
            let body = http::body(&mut stream);
            let _ = posts.send((stream, body));
            drop(open);
        });
    }
}
