//! `kopsdex run` in a pseudo-terminal.

use crate::support::Machine;
use crate::support::pty::{CTRL_C, CTRL_Z, Terminal};
use crate::wrapper::{ADVICE, FAILURE, stand_in};

const NOTICE: &str = "waiting will not cure";

/// Runs `script` as `kops ARGUMENTS`, where more of the shell's script may follow the arguments.
fn wrapping(script: &str, arguments: &str) -> (Machine, Terminal) {
    let machine = Machine::new();
    stand_in(&machine, script);
    let terminal = Terminal::run(&machine, &format!(r#""$KOPSDEX" run -- ./kops {arguments}"#));
    (machine, terminal)
}

/// Prints a failed task until a line is typed.
fn retrying(error: &str) -> String {
    let line = format!(
        "W0102 03:04:05.000000 7 executor.go:141] error running task \"VPC/demo.example.com\" \
         (9m remaining to succeed): {error}"
    );
    format!("(while :; do echo '{line}' >&2; sleep 0.3; done) & read _; kill $!")
}

#[test]
fn a_prompt_is_shown_and_answered() {
    for (stream, subcommand) in [(1, "update"), (2, "update"), (1, "delete")] {
        let script = format!(r#"printf 'Go on? ' >&{stream}; read answer; echo "got $answer""#);
        let (_machine, mut terminal) = wrapping(&script, subcommand);
        terminal.wait_for("Go on?");
        terminal.send("yes\n");
        terminal.wait_for("Go on? yes\ngot yes\nexit 0, modes kept");
    }
}

#[test]
fn an_editor_has_the_terminal() {
    let script = "modes=$(stty -g); stty raw <&1 && stty size && dd bs=1 count=1 of=key 2>/dev/null
                  stty $modes";
    let (machine, mut terminal) = wrapping(script, "edit cluster");
    terminal.wait_for("40 120");
    terminal.send(CTRL_C);
    terminal.wait_for_exit(0);
    assert_eq!(std::fs::read(machine.path("key")).unwrap(), CTRL_C.as_bytes());
}

#[test]
fn ctrl_c_reaches_the_command_once() {
    let script = r#"trap 'n=$((n + 1)); echo caught' INT; echo ready
                    until read _; do :; done; exit $((10 + n))"#;
    let (_machine, mut terminal) = wrapping(script, "");
    terminal.wait_for("ready");
    terminal.send(CTRL_C);
    terminal.wait_for("caught");
    terminal.send("\n");
    terminal.wait_for_exit(11);
}

#[test]
fn an_interrupted_command_is_explained() {
    let (_machine, mut terminal) = wrapping(&format!("echo '{FAILURE}' >&2; exec cat"), "");
    terminal.wait_for("VpcLimitExceeded");
    terminal.send(CTRL_C);
    terminal.wait_for("kopsdex --last");
    assert!(terminal.written().contains(ADVICE));
}

#[test]
fn the_job_stops_and_resumes_whoever_stops_it() {
    for (start, keys) in [("", CTRL_Z), ("kill -TSTP $$", ""), ("kill -STOP 0", "")] {
        let script = format!("echo ready; {start}\nread word; echo \"got $word\" >&2; exit 4");
        let (_machine, mut terminal) = wrapping(&script, "; echo suspended; fg");
        terminal.wait_for("ready");
        terminal.send(keys);
        terminal.wait_for("suspended");
        terminal.send("more\n");
        terminal.wait_for("got more\nexit 4, modes kept");
    }
}

#[test]
fn hopeless_retries_are_named_once() {
    let (_machine, mut terminal) = wrapping(&retrying(&FAILURE["Error: ".len()..]), "update");
    terminal.wait_for(NOTICE);
    let retries_since =
        || terminal.written().split(NOTICE).nth(1).unwrap().matches("W0102").count();
    crate::support::eventually(|| retries_since() > 8, || terminal.written());
    terminal.send("\n");
    terminal.wait_for_exit(0);
    assert_eq!(terminal.written().matches(NOTICE).count(), 1);
}

#[test]
fn hopeful_retries_mere_repeats_and_a_crash_of_the_watcher_go_unremarked() {
    let throttled = "error creating VPC: api error RequestLimitExceeded: Request limit exceeded.";
    for (environment, script) in [
        ("", retrying(throttled)),
        ("", retrying(FAILURE).replace("(9m remaining to succeed)", "")),
        #[cfg(debug_assertions)]
        ("KOPSDEX_TEST_PANIC=1", retrying(FAILURE)),
    ] {
        let machine = Machine::new();
        stand_in(&machine, &script);
        let call = format!(r#"{environment} "$KOPSDEX" run -- ./kops update"#);
        let mut terminal = Terminal::run(&machine, &call);
        let retries = || terminal.written().matches("W0102").count();
        crate::support::eventually(|| retries() > 10, || terminal.written());
        terminal.send("\n");
        terminal.wait_for_exit(0);
        assert!(!terminal.written().contains("kopsdex") && !terminal.written().contains("panic"));
    }
}

#[test]
fn what_validate_prints_is_read_and_the_browser_opens_on_it() {
    let script = format!("echo '{FAILURE}'; exit 2");
    let (_machine, terminal) = wrapping(&script, r#"validate cluster; "$KOPSDEX" --last"#);
    terminal.wait_for("F1 help");
    terminal.wait_for(ADVICE);
    assert!(terminal.screen().alternate_screen());
}
