//! A piped command outlives every way in which kopsdex can fail.

use std::io::Write;
use std::process::Stdio;

use crate::support::{KOPSDEX, Machine, Outcome, eventually};

/// It writes more than a pipe holds, so it ends well only if it is read to the end.
fn piped_into(machine: &Machine, reader: &str) -> Outcome {
    let outcome = machine.shell(&format!("(seq 100000 && touch done) | {reader}"));
    assert!(machine.path("done").exists(), "{reader}: {}", outcome.err);
    outcome
}

#[test]
fn a_failure_is_named_and_the_pipe_passed_through() {
    let whole: String = (1..=100_000).map(|number| format!("{number}\n")).collect();
    for (arguments, cause) in [
        ("--kops v9.9.9.9", "v9.9.9.9"),
        ("--data missing", "cannot read records from missing"),
        ("--kosp 1.30", "unexpected argument '--kosp'"),
        ("explain --json --markdown", "cannot be used with"),
        ("explain --file missing -", "cannot read missing"),
    ] {
        let outcome = piped_into(&Machine::new(), &format!(r#""$KOPSDEX" {arguments}"#));
        assert!(outcome.out == whole, "{arguments}");
        outcome.fails_with(cause);
    }
}

#[cfg(target_os = "linux")]
#[test]
fn help_passes_its_own_pipeline_through() {
    let outcome = piped_into(&Machine::new(), r#""$KOPSDEX" --help"#);
    assert!(outcome.code == 0 && outcome.out.ends_with("\n100000\n"));
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_passes_the_pipe_through() {
    piped_into(&Machine::new(), r#"KOPSDEX_TEST_PANIC=1 "$KOPSDEX""#).fails_with("crashed");
}

#[test]
fn the_pipe_is_drained_when_output_is_closed_too() {
    let outcome = piped_into(&Machine::new(), r#""$KOPSDEX" --data missing | head -n 1"#);
    assert_eq!(outcome.out, "1\n");
}

#[test]
fn a_signal_to_kopsdex_alone_passes_the_rest_through() {
    let machine = Machine::new();
    let mut command = machine.command(KOPSDEX, &["explain"]);
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    // It returns only once kopsdex is reading.
    pipe.write_all("fine\n".repeat(40_000).as_bytes()).unwrap();
    machine.shell(&format!("kill -INT {}", child.id())).ok();
    let writer = std::thread::spawn(move || pipe.write_all("more\n".repeat(40_000).as_bytes()));
    let output = child.wait_with_output().unwrap();
    writer.join().unwrap().unwrap();
    assert!(output.status.code() == Some(130) && output.stdout.ends_with(b"more\n"));
}

#[test]
fn a_command_that_reads_no_input_does_not_wait_for_an_open_pipe() {
    let machine = Machine::new();
    for arguments in [
        &["search", "x"][..],
        &["search", "--bad"],
        &["subnet"],
        &["explain", "text", "--data", "missing"],
        &["--version"],
        &["--help"],
    ] {
        let mut command = machine.command(KOPSDEX, arguments);
        command.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        eventually(|| child.try_wait().unwrap().is_some(), || format!("{arguments:?} hangs"));
    }
}
