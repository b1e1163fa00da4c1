//! The browser in a pseudo-terminal: files, the editor, and what it keeps from one run to the next.

use crate::support::pty::{BROWSER, CTRL_E, CTRL_Q, CTRL_R, DOWN, F2, Terminal};
use crate::support::{FIXTURES, Machine};

fn denied(cluster: &str, request: &str) -> String {
    format!(
        "Error: error creating VPC: operation error EC2: CreateVpc, RequestID: {request}, \
         api error VpcLimitExceeded: no room for {cluster}.example.com"
    )
}

/// A browser whose editor is `script`, under the name of one that is known to take a line.
fn with_editor(machine: &Machine, script: &str, before: &str) -> Terminal {
    machine.write("my tools/vi", format!("#!/bin/sh\n{script}\n"));
    let editor = r#"EDITOR="'./my tools/vi' -n""#;
    Terminal::browse(machine, &format!("chmod +x my*/vi; {before} {editor} {BROWSER}"))
}

#[test]
fn a_folder_and_its_archive_open_with_the_log_at_the_root_cause() {
    let machine = Machine::new();
    machine.shell(&format!("cp -r '{FIXTURES}/dump' dump; tar czf dump.tar.gz dump")).ok();
    for path in ["dump", "dump.tar.gz"] {
        let mut terminal = Terminal::browse(&machine, &format!("{BROWSER} {path}"));
        terminal.wait_for("3 nodes");
        terminal.wait_for("compacted revision");
        terminal.send(CTRL_Q);
        terminal.wait_for_exit(0);
    }
}

#[test]
fn our_fix_is_saved_beside_other_records_and_leads_next_time() {
    let machine = Machine::new();
    let other = r#"{"message": "the kettle is cold", "solution": "Boil it."}"#;
    machine.write("home/records/kettle.json", other);
    let write = r#"sed 's/^team: .*/team: Platform/' "$3" >form
        echo 'Ask for room.' >>form; cp form "$3""#;
    let mut terminal = with_editor(&machine, write, "");
    terminal.paste(&denied("shop", "1f-77a0"));
    terminal.wait_for("root cause");
    terminal.send(F2);
    terminal.wait_for("1. Ask for room.");
    terminal.wait_for("Advice by Platform.");
    // A second time, the same record is edited.
    terminal.send(F2);
    terminal.wait_for("2. Ask for room.");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
    let files = machine.files("home/records");
    assert_eq!((files.len(), &files[0].1[..]), (2, other.as_bytes()));
    machine.run(&["check", "home/records"]).ok();
    let report = machine.run(&["explain", "--json", &denied("blog", "9c-0b12")]).json();
    let fix = &report["findings"][0]["fix"];
    assert_eq!(
        (&fix["steps"][0], &fix["adviceSource"]),
        (&"Ask for room.".into(), &"Platform".into())
    );
}

#[test]
fn a_fix_with_a_fault_or_a_failed_editor_saves_nothing() {
    let machine = Machine::new();
    for (script, outcome) in [
        (r#"echo 'Run `kops delete cluster --yes`.' >>"$3""#, "destroys something"),
        (r#"echo 'A step.' >>"$3"; exit 1"#, "ended with exit status: 1"),
        ("true", "nothing was saved"),
    ] {
        let mut terminal = with_editor(&machine, script, "");
        terminal.paste(&denied("shop", "1f-77a0"));
        terminal.wait_for("root cause");
        terminal.send(F2);
        terminal.wait_for(outcome);
        assert!(!machine.path("home/records").exists());
    }
}

#[test]
fn the_editor_has_the_keyboard_while_a_pipe_goes_on() {
    let machine = Machine::indexed();
    let script =
        r#"echo "editing $2"; sed -n 36p "$3"; touch go; read answer; echo "$answer" >typed"#;
    let run = "(echo 'Error: drying timed out after 3 coats'; \
               until [ -e go ]; do sleep 0.02; done; seq 50000; touch done) |";
    let mut terminal = with_editor(&machine, script, run);
    terminal.wait_for("▶36");
    terminal.send(CTRL_E);
    terminal.wait_for("editing +36\n");
    terminal.assert_restored();
    crate::support::eventually(|| machine.path("done").exists(), || "the pipe is stuck".into());
    terminal.send("hello\r");
    terminal.wait_for("ended");
    assert_eq!(std::fs::read(machine.path("typed")).unwrap(), b"hello\n");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
}

#[test]
fn a_search_is_recalled_in_a_later_run() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.send(&format!("quota vpc{DOWN}{CTRL_Q}"));
    terminal.wait_for_exit(0);
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.send(CTRL_R);
    terminal.wait_for("search  quota vpc");
}
