use proptest::prelude::*;

use super::release;
use crate::history::{Clues, Releases, faults_in, fit_step, nearest_command};

fn fit(step: &str, name: &str) -> Option<String> {
    fit_step(step, &release(name).into()).map(String::from)
}

#[test]
fn respells_a_step_for_its_release() {
    for (step, name, fitted) in [
        (
            "`kops export kubeconfig <cluster> --admin`",
            "1.21",
            "`kops export kubecfg <cluster> --admin`",
        ),
        ("`kops export kubeconfig --admin=9h a`", "1.18", "`kops export kubecfg a`"),
        ("`A=b kops get all -o yaml | less`", "1.25", "`A=b kops get -o yaml | less`"),
        (
            "`kops export kubeconfig --admin`; `--admin=9h` lasts less.",
            "1.20",
            "`kops export kubecfg --admin`; `--admin=9h` lasts less.",
        ),
        (
            "`kops create sshpublickey --ssh-public-key k`",
            "1.20",
            "`kops create secret sshpublickey admin --pubkey k`",
        ),
        ("`kops create secret sshpublickey admin -i k`", "1.30", "`kops create sshpublickey -i k`"),
        (
            "`kops create cluster --control-plane-count=3 --network-id v`",
            "1.22",
            "`kops create cluster --master-count=3 --vpc v`",
        ),
        ("Pass `--control-plane-zones`.", "1.24", "Pass `--master-zones`."),
        (
            "`kops validate cluster --count 3 --wait 5m`",
            "1.17",
            "`kops validate cluster --wait 5m`",
        ),
        (
            "`kops rolling-update cluster --instance-group-roles=control-plane`",
            "1.25",
            "`kops rolling-update cluster --instance-group-roles=Master`",
        ),
        (
            "`kops reconcile cluster --yes`.",
            "1.30",
            "`kops update cluster --yes` followed by `kops rolling-update cluster`.",
        ),
    ] {
        assert_eq!(fit(step, name).as_deref(), Some(fitted));
        assert_eq!(faults_in(fitted, release(name)), [""; 0], "{fitted}");
    }
}

#[test]
fn leaves_alone_what_fits_or_is_not_kops() {
    for step in [
        "Run `kops get  ig` and `kops update cluster --{{flag}}`.",
        "Run `helm install a b` with `--set a=b`.",
        "See `spec.providerID` of the node, or `kubectl get a -o=x spec.warmPool`.",
        "An open ` mark.",
    ] {
        assert_eq!(fit(step, "1.20").as_deref(), Some(step));
    }
}

#[test]
fn a_range_gets_the_spelling_that_all_have() {
    let both = Releases::from_iter([release("1.21"), release("1.30")]);
    assert_eq!(fit_step("`kops export kubeconfig`", &both).unwrap(), "`kops export kubecfg`");
    assert_eq!(fit_step("`kops get assets`", &both).unwrap(), "`kops get assets`");
}

#[test]
fn drops_a_step_that_the_release_cannot_follow() {
    for step in [
        "Run `kops get assets`.",
        "Run `kops edit cluster --set a=b`.",
        "Run `kops edit cluster` with `--unset`.",
        "Set `spec.warmPool.minSize: 1`.",
    ] {
        assert_eq!(fit(step, "1.18"), None, "{step}");
        assert_eq!(fit(step, "1.30").as_deref(), Some(step));
    }
}

#[test]
fn keeps_a_step_that_upgrades_first_or_that_the_history_cannot_judge() {
    for (step, name) in
        [("Upgrade kops and set `spec.warmPool`.", "1.18"), ("Set `spec.networkCIDR`.", "1.4")]
    {
        assert_eq!(fit(step, name).as_deref(), Some(step));
        assert_eq!(faults_in(step, release(name)), [""; 0]);
    }
}

#[test]
fn names_each_fault() {
    let step = "`kops paint`, `kops get ig --wet`, `kops reconcile cluster`, `spec.kubelet.hue`";
    let faults = faults_in(step, release("1.30.4"));
    assert_eq!(faults[0], "no kops release has the command `kops paint`");
    assert_eq!(faults[1], "no kops release has the flag `--wet` of `kops get ig`");
    assert!(
        faults[2].starts_with("kops 1.30.4 lacks the command `kops reconcile cluster` (in 1.31")
    );
    assert_eq!(faults[3..], ["no kops release has the field `spec.kubelet.hue`"]);
}

proptest! {
    #![proptest_config(crate::seeded(300))]

    #[test]
    fn any_text_is_taken(
        text in "(`|kops | |get |all |validate cluster \
            |--count|--role|-|=|é|spec\\.|\\[|\\(|1\\.|/){0,14}",
        line: u32,
    ) {
        let old = release("1.16");
        if let Some(fitted) = fit_step(&text, &old.into()) {
            prop_assert_eq!(fitted.matches('`').count(), text.matches('`').count());
        }
        faults_in(&text, old);
        nearest_command(&Vec::from_iter(text.split(' ')));
        let mut clues = Clues::default();
        clues.text(&text);
        clues.header("executor.go", line, &text);
        clues.frame("upup/pkg/fi/executor.go", &text, line);
        prop_assert_eq!(clues.printed_by(), None);
    }
}
