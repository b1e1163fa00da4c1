//! The browser in a pseudo-terminal: every way in and out.

use crate::support::pty::{
    BROWSER, CTRL_C, CTRL_G, CTRL_O, CTRL_Q, CTRL_S, CTRL_Y, CTRL_Z, Terminal,
};
use crate::support::server::Reply;
use crate::support::{Machine, SEED_CHAIN, archive, eventually};

/// A command that logs an error, waits for the file `go`, and goes on.
fn live_run() -> String {
    let wait = "until [ -e go ]; do sleep 0.02; done";
    format!(
        "sh -c 'trap \"touch interrupted; exit\" INT; echo \"Error: {SEED_CHAIN}\"; \
         {wait}; seq 50000; touch done' | {BROWSER}"
    )
}

#[test]
fn search_paste_copy_and_quit() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.send("'reading 'expected #scaleway");
    terminal.wait_for("reading expected user-data: %w");
    terminal.paste(&format!("{SEED_CHAIN} \x1b]0;title\x07"));
    terminal.wait_for("└ reading expected user-data: boom");
    terminal.wait_for("▶429");
    terminal.send(CTRL_Y);
    terminal.wait_for("as Markdown");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
    assert!(terminal.written().contains("\x1b]52;c;") && !terminal.written().contains("\x1b]0;"));
    assert!(machine.server.requests().is_empty());
}

#[test]
fn a_link_goes_to_the_chosen_browser_and_is_copied_if_that_fails() {
    let machine = Machine::new();
    machine.server.serve("/archive/master.tar.gz", [Reply::ok(archive::sample())]);
    machine.run(&["index", "master"]).ok();
    machine.write("open", "#!/bin/sh\necho \"$1\" >link; exit 1");
    let mut terminal = Terminal::browse(
        &machine,
        &format!("chmod +x open; BROWSER=./open {BROWSER} drying coats"),
    );
    terminal.send(CTRL_O);
    terminal.wait_for("the link, as no browser opened");
    assert!(std::fs::read(machine.path("link")).unwrap().starts_with(b"https://github.com/"));
}

#[test]
fn a_long_paste_without_brackets_arrives_whole() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.send(&format!(
        "{}{SEED_CHAIN}\r",
        "quit? q, then Enter: nothing here is a key\r".repeat(60)
    ));
    terminal.wait_for("line 61");
    terminal.wait_for("└ reading expected user-data: boom");
}

#[test]
fn a_resize_redraws_and_stacks_the_panes() {
    let machine = Machine::new();
    let terminal = Terminal::browse(&machine, BROWSER);
    terminal.resize(50, 30);
    terminal.wait_for(&format!("╭ Search {}╮", "─".repeat(40)));
}

#[test]
fn ctrl_c_and_signals_restore_the_terminal() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.send(CTRL_C);
    terminal.wait_for_exit(130);
    for (signal, status) in [("TERM", 143), ("HUP", 129), ("INT", 130)] {
        let terminal = Terminal::browse(&machine, BROWSER);
        machine.shell(&format!("kill -{signal} {}", terminal.foreground())).ok();
        terminal.wait_for_exit(status);
    }
}

#[test]
fn ctrl_z_gives_the_terminal_back_and_fg_takes_it_again() {
    let machine = Machine::new();
    let mut terminal =
        Terminal::browse(&machine, &format!("{BROWSER}; echo 'in the shell'; read _; fg"));
    terminal.send(CTRL_Z);
    terminal.wait_for("in the shell");
    terminal.assert_restored();
    terminal.send("\r");
    terminal.wait_for("F1 help");
    terminal.paste(SEED_CHAIN);
    terminal.wait_for("1 finding");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
}

#[test]
fn a_stop_from_outside_is_as_ctrl_z() {
    let machine = Machine::new();
    let mut terminal =
        Terminal::browse(&machine, &format!("{BROWSER}; echo 'in the shell'; read _; fg"));
    machine.shell(&format!("kill -TSTP {}", terminal.foreground())).ok();
    terminal.wait_for("in the shell");
    terminal.assert_restored();
    terminal.send("\r");
    terminal.wait_for("F1 help");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
}

#[test]
fn a_suspended_browser_can_be_killed() {
    let machine = Machine::new();
    // What `kill %1` does in a shell that wakes the job, with a line typed ahead.
    let script = "echo 'in the shell'; read _; kill %1; bg; wait %1";
    let mut terminal = Terminal::browse(&machine, &format!("{BROWSER}; {script}"));
    terminal.send(CTRL_Z);
    terminal.wait_for("in the shell");
    terminal.send("\rtyped ahead\r");
    terminal.wait_for_exit(143);
}

#[test]
fn a_browser_that_cannot_start_passes_the_pipe_through() {
    let machine = Machine::new();
    let script = format!("(seq 50000 && touch done) | {BROWSER} --data missing");
    let terminal = Terminal::run(&machine, &script);
    terminal.wait_for_exit(2);
    terminal.wait_for("50000\nkopsdex: error: cannot read records from missing");
    assert!(machine.path("done").exists());
}

#[test]
fn an_interrupt_to_the_browser_alone_passes_the_rest_through() {
    let machine = Machine::new();
    let browser = format!("sh -c 'echo $$ >pid; exec {BROWSER}'");
    let terminal = Terminal::browse(&machine, &live_run().replace(BROWSER, &browser));
    machine.shell("kill -INT $(cat pid)").ok();
    terminal.wait_for("the piped command is still running");
    machine.write("go", "");
    terminal.wait_for_exit(130);
    assert!(machine.path("done").exists());
}

#[test]
fn quitting_loses_no_line_of_a_pipe_that_outruns_the_decoder() {
    let machine = Machine::new();
    let flood = "seq -f 'Error: error creating VPC: n%.0f' 60000";
    let mut terminal = Terminal::browse(&machine, &format!("{flood} | {BROWSER}"));
    terminal.wait_for("creating VPC: n");
    terminal.send(CTRL_Q);
    terminal.wait_for_exit(0);
    let written = terminal.written();
    let passed = written.rsplit("\x1b[?1049l").next().unwrap();
    let numbers: Vec<u32> =
        passed.lines().filter_map(|line| line.split_once("VPC: n")?.1.parse().ok()).collect();
    assert!(numbers.iter().copied().eq(numbers[0]..=60_000), "from {}", numbers[0]);
}

#[test]
fn the_process_ends_when_its_terminal_closes_even_with_no_signal() {
    use std::io::Read;
    use std::process::Stdio;

    let machine = Machine::new();
    let size = portable_pty::PtySize::default();
    let pair = portable_pty::native_pty_system().openpty(size).unwrap();
    let device = || {
        std::fs::File::options()
            .read(true)
            .write(true)
            .open(pair.master.tty_name().unwrap())
            .unwrap()
    };
    // It is not the terminal's foreground job, so closing the terminal sends it no SIGHUP.
    let mut command = machine.command(crate::support::KOPSDEX, &[]);
    let mut child = command.stdin(device()).stdout(device()).stderr(Stdio::null()).spawn().unwrap();
    pair.master.try_clone_reader().unwrap().read_exact(&mut [0; 200]).unwrap();
    drop(pair);
    eventually(|| child.try_wait().unwrap().is_some(), || "it is still running".into());
    assert_eq!(child.wait().unwrap().code(), Some(129));
}

#[cfg(debug_assertions)]
#[test]
fn a_panic_restores_the_terminal_before_its_message() {
    let machine = Machine::new();
    let terminal = Terminal::run(&machine, &format!("KOPSDEX_TEST_PANIC=1 {BROWSER}"));
    terminal.wait_for_exit(2);
    terminal.wait_for("asked to panic");
}

#[test]
fn a_dumb_terminal_is_told_so_and_still_gets_answers() {
    let machine = Machine::new();
    let terminal = Terminal::run(
        &machine,
        &format!("export TERM=dumb; echo '{SEED_CHAIN}' | {BROWSER}; {BROWSER}"),
    );
    terminal.wait_for_exit(2);
    let written = terminal.written();
    assert!(
        written.contains("└ reading expected")
            && written.contains("TERM=dumb")
            && !written.contains('\x1b')
    );
}

#[test]
fn no_color_sets_no_colour() {
    let machine = Machine::new();
    let terminal = Terminal::browse(&machine, &format!("NO_COLOR=1 {BROWSER}"));
    assert!(!terminal.written().contains("38;5;") && terminal.screen().cell(0, 2).unwrap().bold());
}

#[test]
fn quitting_a_live_run_passes_the_rest_through() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, &live_run());
    terminal.wait_for("1 finding");
    terminal.wait_for("● live");
    terminal.send(CTRL_Q);
    terminal.wait_for("the piped command is still running");
    terminal.assert_restored();
    machine.write("go", "");
    terminal.wait_for_exit(0);
    assert!(terminal.screen().contents().contains("50000") && machine.path("done").exists());
}

#[test]
fn ctrl_c_interrupts_a_live_run_too() {
    let machine = Machine::new();
    let mut terminal = Terminal::browse(&machine, &live_run());
    terminal.wait_for("1 finding");
    terminal.send(CTRL_C);
    terminal.wait_for_exit(130);
    assert!(machine.path("interrupted").exists());
}

#[test]
fn a_version_is_downloaded_cancelled_and_switched_to_in_place() {
    let machine = Machine::indexed();
    let replies = [
        Reply::stalling(&archive::sample()[..400]),
        Reply::new(403, "", ""),
        Reply::ok(archive::sample()),
    ];
    machine.server.serve("/archive/refs/tags/v1.30.4.tar.gz", replies);
    machine.write("home/indexes/v1.99.0.index", "damaged");
    let mut terminal = Terminal::browse(&machine, BROWSER);
    terminal.wait_for("1 warning");
    terminal.paste("Error: drying timed out after 3 coats");
    terminal.wait_for("No match");
    for outcome in ["0.0 MB", "403 Forbidden", "Using kops v1.30.4"] {
        terminal.send(CTRL_G);
        terminal.wait_for("Which version?");
        terminal.send("1.30.4\r");
        terminal.wait_for(outcome);
        if outcome == "0.0 MB" {
            terminal.send(CTRL_G);
            terminal.wait_for("Cancelled");
        }
    }
    terminal.wait_for("▶36");
    assert_eq!(machine.server.abandoned(), 0, "the later downloads waited for the stalled one");
    machine.run(&["index", "v1.99.0", "--from", crate::support::SOURCE]).ok();
    terminal.send(CTRL_S);
    terminal.wait_for("21 sites");
    terminal.send("\x1b[A\r");
    terminal.wait_for("Using kops v1.99.0");
}
