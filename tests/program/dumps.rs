//! Whole dumps: a healthy node's logs on every machine, and faults written over them.

use std::io::{Cursor, Write};
use std::path::Path;

use serde_json::Value;

use crate::support::{Machine, archive};

const WORKERS: [&str; 2] = ["i-0a1", "i-0b2"];
const CONTROL_PLANE: [&str; 3] = ["i-0c1", "i-0c2", "i-0c3"];
const BAD_FLAG: &str =
    r#""command failed" err="failed to parse kubelet flag: unknown flag: --network-plugin""#;
const BAD_GATE: &str = r#""command failed" err="unrecognized feature gate: Bygone""#;
const NO_API: &str = concat!(
    r#""Unable to register node with API server" "#,
    r#"err="Post \"https://api.internal.demo.example.com/api/v1/nodes\": "#,
    r#"dial tcp 10.0.1.10:443: connect: connection refused""#
);
const NOT_JOINED: &str = "Machine\ti-0a1\tmachine \"i-0a1\" has not yet joined cluster\n";

/// One line in each of these minutes past ten. The machines are dumped at 10:12.
fn klog(level: char, minutes: std::ops::Range<u32>, text: &str) -> String {
    minutes.map(|at| format!("{level}0302 10:{at:02}:00.100000 77 run.go:72] {text}\n")).collect()
}

fn failing(text: &str) -> String {
    klog('E', 9..13, text)
}

fn healthy() -> Machine {
    let machine = Machine::new();
    let logs = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/healthy-node");
    for log in logs.read_dir().unwrap().map(Result::unwrap) {
        for node in WORKERS.iter().chain(&CONTROL_PLANE) {
            let name = format!("dump/{node}/{}", log.file_name().display());
            machine.write(&name, std::fs::read(log.path()).unwrap());
        }
    }
    for node in CONTROL_PLANE {
        machine.write(&format!("dump/{node}/kube-apiserver.log"), klog('I', 5..13, "Serving"));
    }
    machine
}

fn report(machine: &Machine, path: &str) -> Value {
    machine.run(&["explain", "--json", "--file", path]).json()
}

/// `role program spread` of each finding that no other explains, without the noise.
fn verdicts(report: &Value) -> Vec<String> {
    let findings = report["findings"].as_array().unwrap().iter();
    let leading = findings.filter(|it| it["role"] != "noise" && it["symptomOf"].is_null());
    let words = |it: &Value| {
        Vec::from_iter(["role", "program", "spread"].iter().filter_map(|key| it[key].as_str()))
            .join(" ")
    };
    leading.map(words).collect()
}

#[track_caller]
fn assert_verdicts(machine: &Machine, expected: &[&str]) -> Value {
    let report = report(machine, "dump");
    assert_eq!(verdicts(&report), expected, "{}", machine.run(&["dump"]).out);
    report
}

#[test]
fn a_healthy_boot_has_nothing_wrong() {
    let text = healthy().run(&["explain", "--file", "dump"]).ok();
    assert!(
        text.trim_start().contains("Found nothing wrong") && text.lines().count() < 15,
        "{text}"
    );
}

#[test]
fn two_unrelated_faults_are_both_roots_despite_the_noise_in_their_files() {
    let machine = healthy();
    let noise = include_str!("../fixtures/healthy-node/kubelet.log");
    machine.write("dump/i-0a1/kubelet.log", noise.to_owned() + &failing(BAD_FLAG));
    machine.write("dump/i-0c2/kube-apiserver.log", failing(BAD_GATE));
    assert_verdicts(
        &machine,
        &["root kubelet on 1 of 2 workers", "root kube-apiserver on 1 of 3 control-plane nodes"],
    );
}

#[test]
fn a_warning_that_killed_the_cluster_is_annotated_as_an_error() {
    let machine = healthy();
    for node in CONTROL_PLANE {
        machine.write(&format!("dump/{node}/kube-apiserver.log"), klog('W', 9..13, BAD_GATE));
    }
    machine.write("dump/i-0a1/kubelet.log", failing(NO_API));
    assert_eq!(report(&machine, "dump")["findings"][0]["severity"], "warning");
    let out = machine.run(&["explain", "--github", "--file", "dump"]).ok();
    assert!(out.starts_with("::error title=") && out.contains("Bygone"), "{out}");
}

#[test]
fn a_dead_control_plane_explains_the_workers_and_kops_validate() {
    let machine = healthy();
    for node in CONTROL_PLANE {
        machine.write(&format!("dump/{node}/kube-apiserver.log"), failing(BAD_GATE));
    }
    machine.write("dump/i-0a1/kubelet.log", failing(NO_API));
    machine.write("dump/validate.txt", NOT_JOINED);
    assert_verdicts(&machine, &["root kube-apiserver on 3 of 3 control-plane nodes"]);
    let text = machine.run(&["explain", "--file", "dump"]).ok();
    assert!(text.lines().nth(1).unwrap().contains("Bygone"), "{text}");
    assert!(text.contains("Consequences (2)") && text.lines().count() < 40, "{text}");
}

#[test]
fn a_fault_on_one_machine_does_not_explain_another_that_is_down() {
    let machine = healthy();
    machine.write("dump/i-0c2/kube-apiserver.log", failing(BAD_GATE));
    machine.write("dump/nodes.txt", "i-0b2   NotReady   node   3d   v1.33.2\n");
    assert_verdicts(
        &machine,
        &["root kube-apiserver on 1 of 3 control-plane nodes", "symptom kubectl on 1 of 2 workers"],
    );
}

#[test]
fn only_symptoms_name_the_next_log_and_its_machine() {
    let machine = healthy();
    let note = || report(&machine, "dump")["notes"][0].as_str().unwrap().to_owned();
    machine.write("dump/validate.txt", NOT_JOINED.replace("i-0a1", "i-0d4"));
    assert!(note().contains("on i-0d4, `journalctl -u kops-configuration`"), "{}", note());
    machine.write("dump/i-0a1/kubelet.log", failing(NO_API));
    assert!(note().contains("control-plane node, `/var/log/kube-apiserver.log`"), "{}", note());
}

#[test]
fn a_fault_in_a_rotated_log_has_passed_if_the_next_goes_on_without_it() {
    let machine = healthy();
    machine.write(
        "dump/i-0c1/kube-apiserver.log.1",
        klog('E', 4..5, r#""command failed" err="no luck""#),
    );
    assert_verdicts(&machine, &[]);
}

#[test]
fn a_line_that_the_journal_repeats_counts_once_in_a_copy_of_var_log() {
    let machine = Machine::new();
    let chatter = include_str!("../fixtures/healthy-node/journal.log");
    let repeat = |line| format!("Mar  2 10:12:00 i-0c1 kube-apiserver[77]: {line}\n");
    let repeats = String::from_iter(failing(BAD_GATE).lines().map(repeat));
    machine.write("dump/var/log/syslog", chatter.to_owned() + &repeats);
    machine.write("dump/var/log/kube-apiserver.log", failing(BAD_GATE));
    machine.write("dump/var/log/amazon/ssm/errors.log", "dial tcp 10.0.0.2:443: i/o timeout\n");
    let report = report(&machine, "dump");
    assert_eq!(verdicts(&report)[0], "root kube-apiserver");
    assert_eq!(report["findings"][0]["count"], 4);
    assert!(verdicts(&report)[1..].iter().all(|it| !it.starts_with("root")), "{report}");
}

#[test]
fn archives_give_the_same_root_even_when_cut() {
    let machine = Machine::new();
    let fault = failing(BAD_FLAG);
    let long = String::from_iter((0..9_000u64).map(|it| format!("{}\n", it * it * it)));
    let files = [("i-0a1/kubelet.log", fault.as_bytes()), ("i-0a1/kern.log", long.as_bytes())];
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content).unwrap();
    }
    let packed = [("d.zip", zip.finish().unwrap().into_inner()), ("d.tar.gz", archive::of(&files))];
    for (name, bytes) in packed {
        machine.write(name, &bytes);
        let place = &report(&machine, name)["findings"][0]["places"][0];
        assert_eq!(place["file"], format!("{name}/i-0a1/kubelet.log"));
        machine.write(name, &bytes[..bytes.len() / 2]);
        let cut = machine.run(&["explain", "--file", name]);
        assert!(cut.out.contains("--network-plugin") && cut.err.contains("cut short"), "{cut:?}");
    }
}

#[test]
fn a_crash_loop_is_a_symptom_of_the_last_words_of_its_own_pod() {
    let machine = healthy();
    let write =
        |name: &str, text: &str| machine.write(&format!("dump/cluster-info/shop/{name}"), text);
    write("pods.yaml", include_str!("../fixtures/resources/pods.yaml"));
    write("events.yaml", include_str!("../fixtures/resources/events.yaml"));
    write("web-6f7d8c9b5-x7k2p/web.previous.log", "panic: no price list\n");
    write("cart-0/cart.previous.log", "panic: long ago\n");
    machine.write("dump/i-0b2/kubelet.log", failing(BAD_FLAG));
    let report = assert_verdicts(
        &machine,
        &["root kubelet on 1 of 2 workers", "root kubectl", "root on 1 of 2 workers"],
    );
    assert_eq!(report["findings"][2]["text"], "panic: no price list");
    let symptom = &report["findings"][3];
    assert_eq!(symptom["fix"]["slug"], "kubectl-crash-loop");
    assert_eq!((&symptom["symptomOf"], &symptom["places"][0]["line"]), (&2.into(), &36.into()));
}
