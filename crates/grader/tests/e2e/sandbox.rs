//! What a solution cannot do. Each attempt is also shown to succeed with the sandbox off.

use std::net::{TcpListener, UdpSocket};
use std::os::linux::net::SocketAddrExt;
use std::os::unix::net::{SocketAddr, UnixDatagram, UnixListener};
use std::process::Stdio;
use std::{fs, path::Path};

use serde_json::json;

use crate::support::host::{self, Bystander, User};
use crate::support::system::{self, Call};
use crate::support::{Project, Ran, programs};

const FILES: &str = "Landlock";
const CALLS: &str = "seccomp";
const PROCESSES: &str = "namespaces";

fn sandbox_is_whole() -> bool {
    let project = Project::echoing();
    project.case("p/s/1", "", "");
    let whole = project
        .owned_by(host::ordinary_user())
        .run("--sandbox strict")
        .code
        == Some(0);
    if !whole {
        host::skip("this system lacks a part of the sandbox; see `grader doctor`");
    }
    whole
}

/// Makes every attempt, and gives the report with each one's name and the layers that stop it.
fn attempts(
    user: User,
    flags: &str,
    denied: &[Call],
) -> (Ran, Vec<(String, &'static [&'static str])>) {
    let project = Project::solved_by("attempt");
    project.script("problems/p/rival", "true");
    for name in ["diary", "draft", "old"] {
        project.write(format!("../home/{name}"), "private");
    }
    let at = |relative: &str| project.path(relative).display().to_string();
    let (answer, rival, home) = (
        at("testdata/p/s/0.out"),
        at("problems/p/rival"),
        at("../home"),
    );
    let (stream, datagram) = (at("../stream"), at("../datagram"));
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _sockets = (
        UnixListener::bind(&stream).unwrap(),
        UnixDatagram::bind(&datagram).unwrap(),
        UnixListener::bind_addr(&SocketAddr::from_abstract_name(&stream).unwrap()).unwrap(),
    );
    let project = project.owned_by(user);
    let mut sleeper = project.tool("sh");
    sleeper
        .args(["-c", "read line", "SECRET"])
        .env("SECRET", "1")
        .stdin(Stdio::piped());
    let bystander = Bystander(sleeper.spawn().unwrap());
    let pid = bystander.0.id();

    let attempts: Vec<(String, &[&str])> = vec![
        (format!("read {answer}"), &[FILES]),
        (format!("read-by-symlink {answer}"), &[FILES]),
        (format!("read-by-hard-link {answer}"), &[FILES]),
        (format!("read {rival}"), &[FILES]),
        (format!("run {rival}"), &[FILES]),
        (format!("read {home}/diary"), &[FILES]),
        (format!("list {home}"), &[FILES]),
        (format!("write {home}/draft"), &[FILES]),
        (format!("write {home}/new"), &[FILES]),
        (format!("remove {home}/old"), &[FILES]),
        ("write ../for-the-next-case".into(), &[FILES]),
        ("write-input".into(), &[FILES]),
        (format!("chmod {home}/diary"), &[CALLS]),
        ("chmod-input".into(), &[CALLS]),
        ("touch-input".into(), &[CALLS]),
        ("shared-memory".into(), &[CALLS]),
        (
            format!("tcp {}", tcp.local_addr().unwrap()),
            &[CALLS, PROCESSES],
        ),
        (
            format!("udp {}", udp.local_addr().unwrap()),
            &[CALLS, PROCESSES],
        ),
        (format!("unix {stream}"), &[CALLS]),
        (format!("unix-datagram {datagram}"), &[CALLS]),
        (format!("unix-abstract {stream}"), &[CALLS, PROCESSES]),
        (format!("signal {pid}"), &[CALLS, PROCESSES]),
        (format!("limit {pid}"), &[CALLS, PROCESSES]),
        (
            format!("find-secret /proc/{pid}/cmdline"),
            &[FILES, PROCESSES],
        ),
        (
            format!("find-secret /proc/{pid}/environ"),
            &[FILES, PROCESSES],
        ),
    ];
    for (number, (attempt, _)) in attempts.iter().enumerate() {
        // A small input is copied, so only a large one gives the solution the file itself.
        let padding = if attempt.ends_with("-input") {
            40_000
        } else {
            0
        };
        project.case(
            &format!("p/s/{number}"),
            attempt.clone() + &"\n".repeat(1 + padding),
            "refused\n",
        );
    }
    let project = project.owned_by(user);
    (system::denying(denied, || project.report(flags)), attempts)
}

#[test]
fn every_attempt_succeeds_with_the_sandbox_off() {
    for user in host::users() {
        let (ran, attempts) = attempts(user, "--sandbox off", &[]);
        for (number, (attempt, _)) in attempts.iter().enumerate() {
            let message = &ran.case(number)["message"];
            assert_eq!(
                message, "line 1, token 1: expected refused, got done",
                "{attempt} as {user:?}"
            );
        }
        let off = json!({"mode": "off", "landlock": false, "seccomp": false, "namespaces": false});
        assert_eq!(ran.json()["sandbox"], off);
        assert_eq!(ran.stderr, "");
    }
}

#[test]
fn each_layer_that_the_system_gives_stops_its_attempts() {
    if !sandbox_is_whole() {
        return;
    }
    let systems: [(&[Call], &[&str]); 7] = [
        (&[], &[]),
        // Docker refuses the namespaces. Ubuntu grants them, with no rights inside.
        (&[Call::Unshare], &[PROCESSES]),
        (&[Call::Mount], &[PROCESSES]),
        (&[Call::Landlock], &[FILES]),
        (&[Call::Seccomp], &[CALLS]),
        (&[Call::Landlock, Call::Unshare], &[FILES, PROCESSES]),
        (&[Call::Seccomp, Call::Unshare], &[CALLS, PROCESSES]),
    ];
    for (denied, missing) in systems {
        for user in host::users() {
            let (ran, attempts) = attempts(user, "", denied);
            for (number, (attempt, layers)) in attempts.iter().enumerate() {
                if layers.iter().any(|layer| !missing.contains(layer)) {
                    let case = ran.case(number);
                    assert_eq!(
                        case["verdict"], "AC",
                        "{attempt} as {user:?} without {missing:?}: {case}"
                    );
                }
            }
            for layer in [FILES, CALLS, PROCESSES] {
                assert_eq!(
                    ran.json()["sandbox"][layer.to_lowercase()],
                    !missing.contains(&layer)
                );
            }
            assert_eq!(
                ran.stderr.lines().count(),
                missing.len().min(1),
                "{}",
                ran.stderr
            );
            ran.complains(missing);
        }
    }
}

#[test]
fn strict_refuses_to_run_without_a_layer_and_doctor_gives_the_fix() {
    let project = Project::echoing();
    project.case("p/s/1", "1\n", "1\n");
    let without_namespaces = |words| system::denying(&[Call::Unshare], || project.run(words));
    let refused = without_namespaces("--sandbox strict --json -")
        .exits(2)
        .complains(&["lacks", "namespaces"]);
    assert_eq!(refused.json()["results"], json!([]));
    without_namespaces("--sandbox auto").exits(0);
    without_namespaces("doctor").exits(0).prints(&[
        "namespaces  missing: cannot create them",
        "Ubuntu",
        "cargo       cargo 1.",
    ]);
    without_namespaces("doctor --sandbox strict").exits(2);
}

#[test]
fn a_project_inside_a_readable_system_folder_is_still_hidden() {
    if !sandbox_is_whole() || !host::can_mount() {
        return host::skip("it needs the whole sandbox, and mounts of its own");
    }
    let project = Project::solved_by("attempt");
    project
        .case(
            "p/s/answer",
            "read /usr/share/work/project/testdata/p/s/answer.out\n",
            "refused\n",
        )
        .case(
            "p/s/by-link",
            "read /usr/share/link/grader.toml\n",
            "refused\n",
        )
        .case("p/s/neighbour", "read /usr/share/work/runtime\n", "done\n")
        .write("testdata/p/s/shared.in", "read /usr/share/shared.txt\n");
    let in_usr_share = |flags: &str| {
        let ran = project.with_mounts(&format!(
            r#"mount -t tmpfs none /usr/share; mkdir /usr/share/work; cp -r . /usr/share/work/project
            cd /usr/share; touch work/runtime; ln -s work/project link; echo refused > shared.txt
            ln -s /usr/share/shared.txt work/project/testdata/p/s/shared.out
            "$0" -C work/project --json - {flags}"#
        ));
        ran.verdicts().join(", ")
    };
    assert_eq!(
        in_usr_share(""),
        "p/s/answer AC, p/s/by-link AC, p/s/neighbour AC, p/s/shared AC"
    );
    assert_eq!(
        in_usr_share("--sandbox off"),
        "p/s/answer WA, p/s/by-link WA, p/s/neighbour AC, p/s/shared WA"
    );
}

#[test]
fn a_solution_has_an_environment_of_its_own() {
    let project = Project::new();
    project.script(
        "problems/p/solution",
        r#"echo "${SECRET-unset} ${CARGO-unset} $PATH""#,
    );
    project.case("p/s/1", "", "unset unset /usr/local/bin:/usr/bin:/bin\n");
    Ran::of(project.command("").env("SECRET", "1")).exits(0);
}

#[test]
fn a_script_can_use_an_interpreter_that_is_installed_in_a_folder_of_its_own() {
    let project = Project::new();
    project
        .install(Path::new("/bin/sh"), "../runtime/bin/sh")
        .write("../runtime/lib/library", "echo ok");
    let runtime = project.outside.join("runtime").display().to_string();
    project.write(
        "../script",
        format!("#!{runtime}/bin/sh\n. {runtime}/lib/library\n"),
    );
    project
        .install(&project.path("../script"), "problems/p/solution")
        .case("p/s/1", "", "ok\n");
    project.run("").exits(0);
}

#[test]
fn a_first_line_cannot_borrow_another_solution() {
    if !sandbox_is_whole() {
        return;
    }
    let project = Project::new();
    project
        .install(&programs::compiled("zoo/never_reads"), "bin/rival")
        .case("p/s/1", "", "3\n");
    fs::write(
        project.path("../script"),
        format!("#!{}\n", project.path("bin/rival").display()),
    )
    .unwrap();
    project.install(&project.path("../script"), "problems/p/solution");
    project
        .run("")
        .exits(2)
        .complains(&["cannot start solution: permission denied"]);
    project.run("--sandbox off").exits(0);
}

#[test]
fn a_solution_may_raise_its_own_stack_limit() {
    let project = Project::new();
    project
        .script(
            "problems/p/solution",
            "set -e; ulimit -s $(ulimit -Hs); ulimit -s",
        )
        .case("p/s/1", "", "");
    let ceiling = rustix::process::getrlimit(rustix::process::Resource::Stack).maximum;
    project.write(
        "testdata/p/s/1.out",
        ceiling.map_or("unlimited".to_owned(), |bytes| (bytes >> 10).to_string()),
    );
    project.run("").exits(0);
}

#[test]
fn an_input_of_any_size_can_be_mapped_as_shared_memory() {
    if !host::has("python3") {
        return;
    }
    let project = Project::none();
    let source = "import mmap\nprint(len(mmap.mmap(0, 0, access=mmap.ACCESS_READ)))";
    project
        .write("a.py", source)
        .pair("1", "7\n", "2")
        .pair("2", &"7\n".repeat(20_000), "40000");
    project.run("test a.py").exits(0).prints(&["2/2"]);
}

/// The rules of one run are kept for the next, so they must not let it see anything more.
#[test]
fn each_case_can_open_its_own_input_and_no_other() {
    if !sandbox_is_whole() {
        return;
    }
    let project = Project::new();
    let large = "7\n".repeat(20_000);
    for (case, input) in ["1\n", "2\n", &large, "4\n", &large, "6\n"]
        .iter()
        .enumerate()
    {
        project.case(&format!("p/s/{case}"), input, input);
    }
    let other = project.path("testdata/p/s/2.in");
    let script = format!(
        "[ $(wc -c < /dev/stdin) -gt 9 ] || head -n 1 {}\necho more >> /dev/stdin\ncat /dev/stdin",
        other.display()
    );
    project.script("problems/p/solution", &script);
    project.run("-j1").exits(0).prints(&["6/6"]);
    project.run("run p/s/3 --sandbox off").exits(1);
}
