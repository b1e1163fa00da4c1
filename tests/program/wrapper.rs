//! `kopsdex run`, off a terminal, around stand-in commands.

use std::fs;
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Output, Stdio};

use crate::support::{KOPSDEX, Machine, Outcome, eventually};

pub const FAILURE: &str = "Error: error creating VPC: operation error EC2: CreateVpc, api error \
                           VpcLimitExceeded: The maximum number of VPCs has been reached.";
/// From the advice for it.
pub const ADVICE: &str = "describe-vpcs";

/// Writes a script called `kops`.
pub fn stand_in(machine: &Machine, script: &str) {
    // By another process: a file that this one has open for writing cannot be run.
    machine.write("script", format!("#!/bin/sh\n{script}\n"));
    machine.shell("cp script kops && chmod +x kops").ok();
}

fn wrapped(machine: &Machine, script: &str) -> Outcome {
    machine.run(&["run", "--", "sh", "-c", script])
}

fn raw(machine: &Machine, script: &str) -> Output {
    machine.command(KOPSDEX, &["run", "--", "sh", "-c", script]).output().unwrap()
}

fn failing(status: u8) -> String {
    format!("echo '{FAILURE}' >&2; exit {status}")
}

#[test]
fn success_adds_nothing_and_keeps_nothing() {
    let machine = Machine::new();
    let outcome = wrapped(&machine, &format!("echo out; {}", failing(0)));
    assert_eq!((outcome.code, &*outcome.out, outcome.err), (0, "out\n", format!("{FAILURE}\n")));
    machine.run(&["--last"]).fails_with("no failure has been kept yet");
}

#[test]
fn every_status_is_the_commands() {
    let machine = Machine::new();
    for status in [1, 2, 130, 255] {
        let outcome = wrapped(&machine, &format!("echo no >&2; exit {status}"));
        assert_eq!((outcome.code, &*outcome.err), (status, "no\n"));
    }
    machine.write("plain", "");
    for (program, status) in [("./missing", 127), ("./plain", 126)] {
        let outcome = machine.run(&["run", "--", program]);
        assert!(outcome.code == status && outcome.err.contains(program), "{outcome:?}");
    }
}

#[test]
fn death_by_a_signal_stays_that() {
    for signal in [1, 2, 3, 9, 11, 13, 15] {
        let output = raw(&Machine::new(), &format!("kill -{signal} $$"));
        assert_eq!((output.status.signal(), &*output.stderr), (Some(signal), &b""[..]));
    }
}

#[test]
fn binary_input_and_output_arrive_byte_for_byte_and_apart() {
    let machine = Machine::new();
    let bytes: Vec<u8> = (0..3_000_000_u32).map(|at| (at.wrapping_mul(at) >> 7) as u8).collect();
    machine.write("in", &bytes);
    let script = r#""$KOPSDEX" run -- sh -c 'cat; printf "\0\377\r" >&2' <in >out 2>err"#;
    machine.shell(script).ok();
    assert!(fs::read(machine.path("out")).unwrap() == bytes);
    assert_eq!(fs::read(machine.path("err")).unwrap(), b"\0\xff\r");
}

#[test]
fn streams_with_one_destination_keep_their_order() {
    let script = "for n in $(seq 500); do echo $n; echo $n >&2; done";
    let out = Machine::new().shell(&format!(r#""$KOPSDEX" run -- sh -c '{script}' 2>&1"#)).ok();
    assert!(out == (1..=500).map(|number| format!("{number}\n{number}\n")).collect::<String>());
}

#[test]
fn a_closed_pipe_ends_the_command_as_it_would_have() {
    let outcome = Machine::new().shell(r#"{ "$KOPSDEX" run -- yes; echo $? >&2; } | head -n 1"#);
    assert_eq!((&*outcome.out, &*outcome.err), ("y\n", "141\n"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_named_and_does_not_kill_the_command() {
    let machine = Machine::new();
    let outcome = machine.shell(r#""$KOPSDEX" run -- sh -c 'seq 200000 && touch done' >/dev/full"#);
    assert!(outcome.code == 1 && outcome.err.contains("No space left"), "{outcome:?}");
    assert!(machine.path("done").exists());
}

#[test]
fn a_signal_to_kopsdex_reaches_the_command() {
    let machine = Machine::new();
    for signal in ["HUP", "INT", "TERM", "USR1"] {
        let script = format!("trap 'exit 7' {signal}; echo ready; while :; do sleep 0.02; done");
        let mut command = machine.command(KOPSDEX, &["run", "--", "sh", "-c", &script]);
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        BufReader::new(child.stdout.as_mut().unwrap()).read_line(&mut String::new()).unwrap();
        machine.shell(&format!("kill -{signal} {}", child.id())).ok();
        assert_eq!(child.wait().unwrap().code(), Some(7), "{signal}");
    }
}

#[test]
fn a_signal_ends_it_though_its_reader_has_stalled() {
    let machine = Machine::new();
    let script = "head -c 70000 /dev/zero; touch full; exec yes";
    let mut command = machine.command(KOPSDEX, &["run", "--", "sh", "-c", script]);
    let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually(|| machine.path("full").exists(), || "the pipe never fills".into());
    machine.shell(&format!("kill {}", child.id())).ok();
    eventually(|| child.try_wait().unwrap().is_some(), || "it hangs".into());
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let script = r#"trap '' HUP; "$KOPSDEX" run -- sh -c 'kill -HUP $$ $PPID; echo alive'"#;
    assert_eq!(Machine::new().shell(script).ok(), "alive\n");
}

#[test]
fn a_process_left_behind_is_not_waited_for_and_keeps_its_output() {
    let script = r#"mkfifo go; "$KOPSDEX" run -- sh -c '(read _ <go; echo late) & echo early'
                    echo returned; echo >go"#;
    assert_eq!(Machine::new().shell(script).ok(), "early\nreturned\nlate\n");
}

#[test]
fn a_failure_is_explained_on_standard_error_even_after_a_flood() {
    let line = ".".repeat(999);
    let outcome = wrapped(&Machine::new(), &format!("yes {line} | head -n 20000; {}", failing(3)));
    assert!(outcome.code == 3 && outcome.out == format!("{line}\n").repeat(20_000));
    assert!(outcome.err.starts_with(FAILURE) && outcome.err.contains(ADVICE), "{}", outcome.err);
}

#[test]
fn the_fix_names_the_cluster_of_the_arguments() {
    let machine = Machine::new();
    let row =
        r#"Machine\ti-0123456789abcdef0\tmachine "i-0123456789abcdef0" has not yet joined cluster"#;
    let table = format!(r"printf 'VALIDATION ERRORS\nKIND\tNAME\tMESSAGE\n{row}\n'");
    stand_in(&machine, &format!("{table}; exit 2"));
    let call = ["run", "--", "./kops", "validate", "cluster", "--name", "demo.example.com"];
    let outcome = machine.run(&call);
    assert!(outcome.code == 2 && outcome.err.contains("demo.example.com"), "{outcome:?}");
    assert!(machine.run(&["--last"]).ok().contains("demo.example.com"));
}

#[test]
fn no_fault_of_kopsdex_changes_the_status() {
    let machine = Machine::indexed();
    stand_in(&machine, &failing(3));
    machine.write("home/indexes/v1.99.0.index", "corrupt");
    for (call, said) in [
        (r#""$KOPSDEX" run"#, ADVICE),
        (r#""$KOPSDEX" run --data missing"#, ADVICE),
        (r#"KOPSDEX_HOME=kops "$KOPSDEX" run"#, "was not kept"),
        #[cfg(debug_assertions)]
        (r#"KOPSDEX_TEST_PANIC=1 "$KOPSDEX" run"#, "crashed"),
    ] {
        let outcome = machine.shell(&format!("{call} -- ./kops"));
        assert!(outcome.code == 3 && outcome.err.contains(said), "{call}: {outcome:?}");
    }
}

#[test]
fn the_last_failure_is_masked_private_and_can_be_explained() {
    let machine = Machine::new();
    stand_in(&machine, &format!("echo unmarked; echo HCLOUD_TOKEN=hidden-1 >&2; {}", failing(1)));
    machine.run(&["run", "--", "./kops", "get", "secrets", "--password", "hidden-2"]);
    let path = machine.path("home/last-failure.json");
    assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
    let kept = fs::read_to_string(&path).unwrap();
    assert!(!kept.contains("hidden") && !kept.contains("unmarked"), "{kept}");
    for arguments in [&["--last"][..], &["explain", "--last", "--markdown"]] {
        assert!(machine.run(arguments).ok().contains(ADVICE));
    }
    machine.run(&["--last", "search", "x"]).fails_with("use them alone");
    for (content, cause) in [(r#"{"format":2}"#, "newer kopsdex"), ("{", "replaces it")] {
        machine.write("home/last-failure.json", content);
        machine.run(&["--last"]).fails_with(cause);
    }
}

#[test]
fn the_scrollback_is_asked_of_tmux() {
    let machine = Machine::new();
    machine.run(&["--tmux"]).fails_with("not inside tmux");
    stand_in(&machine, &format!("echo \"$@\" >asked; echo '$ kops update cluster\n{FAILURE}'"));
    let call = r#"mv kops tmux; PATH=$PWD:$PATH TMUX=x TMUX_PANE=%7 "$KOPSDEX" --tmux"#;
    assert!(machine.shell(call).ok().contains(ADVICE));
    assert_eq!(fs::read(machine.path("asked")).unwrap(), b"capture-pane -p -J -S - -t %7\n");
}

#[test]
fn a_commands_name_can_begin_a_search() {
    let machine = Machine::new();
    for words in
        [&["run"][..], &["run", "task"], &["last", "word"], &["mcp", "server"], &["history"]]
    {
        let searched = machine.run(&[&["search"], words].concat());
        let bare = machine.run(words);
        assert_eq!((bare.code, bare.out), (searched.code, searched.out), "{words:?}");
    }
}
