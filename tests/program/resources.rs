//! The states of pods and nodes, in each form that people paste.

use serde_json::{Value, json};

use crate::support::Machine;

/// `line role text` of each finding.
fn findings(text: &str) -> Vec<String> {
    let out = Machine::new().pipe(text.as_bytes(), &["explain", "--json"]).out;
    assert!(!out.contains("hunter2"), "{out}");
    let report: Value = serde_json::from_str(&out).unwrap();
    let brief = |it: &Value| {
        format!("{} {} {}", it["line"], it["role"].as_str().unwrap(), it["text"].as_str().unwrap())
    };
    report["findings"].as_array().unwrap().iter().map(brief).collect()
}

#[track_caller]
fn assert_findings(text: &str, beginnings: &[&str]) {
    let found = findings(text);
    let begin_so = found.iter().zip(beginnings).all(|(it, start)| it.starts_with(start));
    assert!(begin_so && found.len() == beginnings.len(), "{found:#?}");
}

#[test]
fn yaml_with_folded_messages() {
    assert_findings(
        include_str!("../fixtures/resources/pods.yaml"),
        &[
            "64 root pod shop/report-0: Unschedulable: 0/2 nodes are available: 2 Insufficient \
             memory.",
            "36 symptom pod shop/web-6f7d8c9b5-x7k2p on i-0a1, container web: CrashLoopBackOff",
        ],
    );
}

#[test]
fn descriptions_without_the_events_that_a_pod_has_left_behind() {
    assert_findings(
        include_str!("../fixtures/resources/describe.txt"),
        &[
            "10 root pod shop/web-0 on i-0a1, container web: CrashLoopBackOff: it last ended as \
             OOM",
            "33 symptom node i-0b2: NotReady",
            "24 symptom pod shop/web-0 on i-0a1: BackOff",
        ],
    );
}

#[test]
fn one_stream_of_json_and_logs() {
    assert_findings(
        include_str!("../fixtures/resources/cluster-info.txt"),
        &[
            "14 root node i-0a1: DiskPressure",
            "55 root the price list is invalid",
            "41 symptom pod shop/web-0, container web: CrashLoopBackOff",
            "51 noise no such coupon",
        ],
    );
}

#[test]
fn tables_fold_the_replicas_of_a_workload() {
    assert_findings(
        "NAMESPACE  NAME  READY  STATUS  RESTARTS  AGE\n\
         shop  cart-0  1/1  Running  0  3d\n\
         shop  web-6f7d8c9b5-x7k2p  0/1  CrashLoopBackOff  5 (2m ago)  10m\n\
         shop  web-6f7d8c9b5-b4n9q  0/1  CrashLoopBackOff  5 (2m ago)  10m\n\
         i-0a1  Ready  node  3d  v1.33.2\n\
         i-0b2  NotReady,SchedulingDisabled  node  3d  v1.33.2\n",
        &[
            "3 symptom pod shop/web-6f7d8c9b5-x7k2p: CrashLoopBackOff",
            "6 symptom node i-0b2: NotReady",
        ],
    );
}

#[test]
fn json_on_one_very_long_line() {
    let pod = |name: &str, reason: &str| {
        let container = json!({"name": "app", "state": {"waiting": {"reason": reason}}});
        let metadata = json!({"annotations": {"note": "é \"}] \\".repeat(5_000)}, "name": name});
        json!({"kind": "Pod", "metadata": metadata, "status": {"containerStatuses": [container]}})
    };
    let items = [pod("cart-0", "ContainerCreating"), pod("web-0", "ImagePullBackOff")];
    let list = json!({"apiVersion": "v1", "items": items, "kind": "PodList"});
    assert_findings(&list.to_string(), &["1 symptom pod web-0, container app: ImagePullBackOff"]);
}

#[test]
fn config_maps_and_secrets_raise_nothing_but_the_log_after_them_does() {
    let words = "Error: hunter2 CrashLoopBackOff: dial tcp 10.0.0.1:443: i/o timeout";
    let yaml = format!("apiVersion: v1\ndata:\n  note: |\n    {words}\nkind: ConfigMap\n");
    let json = json!({"apiVersion": "v1", "data": {"note": words}, "kind": "Secret"});
    let described = format!("Name:  notes\nNamespace:  shop\n\nData\n====\nnote:\n----\n{words}\n");
    for text in [&yaml, &json.to_string(), &format!("{json:#}"), &described] {
        assert_findings(text, &[]);
    }
    assert_findings(&(yaml + "Error: dial tcp 10.0.0.1:443: i/o timeout\n"), &["6 root dial tcp"]);
}
