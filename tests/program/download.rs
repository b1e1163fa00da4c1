//! `kopsdex index` over HTTP.

use crate::support::server::{Reply, Server};
use crate::support::{INDEXED_SLUG, KOPSDEX, Machine, Outcome, archive, eventually};

const ARCHIVE: &str = "/archive/refs/tags/v1.99.0.tar.gz";

#[test]
fn the_latest_release_is_found_and_streamed() {
    let machine = Machine::new();
    machine.server.serve("/releases/latest", [Reply::redirect("/releases/tag/v1.99.0")]);
    machine.server.serve(ARCHIVE, [Reply::redirect("/codeload")]);
    machine.server.serve("/codeload", [Reply::ok(archive::sample())]);
    assert!(machine.run(&["index"]).ok().starts_with("Indexed kops v1.99.0: 10 error sites"));
    let link = format!(
        "https://github.com/kubernetes/kops/blob/{}/pkg/paint/mixer.go#L18-L51",
        archive::COMMIT
    );
    assert_eq!(machine.run(&["show", INDEXED_SLUG, "--json"]).json()["githubUrl"], link);
}

#[test]
fn old_tags_branches_and_given_addresses_are_found() {
    let machine = Machine::new();
    let fork = format!("{}/fork/v1.2.3.tar.gz", machine.server.url);
    for (path, arguments, version) in [
        ("/archive/refs/tags/1.8.1.tar.gz", &["index", "v1.8.1"][..], "v1.8.1"),
        ("/archive/refs/tags/v1.4.4.tar.gz", &["index", "1.4.4"], "v1.4.4"),
        ("/archive/master.tar.gz", &["index", "master"], "master"),
        ("/fork/v1.2.3.tar.gz", &["index", "--from", &fork], "v1.2.3"),
    ] {
        machine.server.serve(path, [Reply::ok(archive::sample())]);
        assert!(machine.run(arguments).ok().starts_with(&format!("Indexed kops {version}:")));
    }
}

#[test]
fn a_busy_server_is_asked_again() {
    let machine = Machine::new();
    let busy = |status| Reply::new(status, "Retry-After: 0\r\n", "");
    machine.server.serve(ARCHIVE, [busy(403), busy(429), Reply::ok(archive::sample())]);
    machine.run(&["index", "1.99.0"]).ok();
    assert_eq!(machine.server.requests().len(), 3);
}

#[test]
fn the_proxy_variables_are_used() {
    let (machine, proxy) = (Machine::new(), Server::start());
    proxy.serve(ARCHIVE, [Reply::ok(archive::sample())]);
    let mut command = machine.command(KOPSDEX, &["index", "1.99.0"]);
    command.env("HTTP_PROXY", &proxy.url);
    Outcome::of(command, b"").ok();
    assert!(machine.server.requests().is_empty());
}

#[test]
fn a_socks_proxy_is_used() {
    for (scheme, host, asked) in [
        ("socks5", "127.0.0.1", "SOCKS [127, 0, 0, 1]"),
        ("socks5h", "localhost", "SOCKS localhost"),
    ] {
        let (machine, proxy) = (Machine::new(), Server::start());
        proxy.serve(ARCHIVE, [Reply::ok(archive::sample())]);
        let mut command = machine.command(KOPSDEX, &["index", "1.99.0"]);
        command.env("ALL_PROXY", proxy.url.replace("http", scheme));
        command.env("KOPSDEX_KOPS_URL", machine.server.url.replace("127.0.0.1", host));
        Outcome::of(command, b"").ok();
        assert_eq!(proxy.requests(), [asked, ARCHIVE]);
    }
}

#[test]
fn the_proxy_is_chosen_again_after_a_redirect() {
    let (machine, proxy, mirror) = (Machine::new(), Server::start(), Server::start());
    proxy.serve(ARCHIVE, [Reply::redirect(&format!("{}/a", mirror.url))]);
    mirror.serve("/a", [Reply::ok(archive::sample())]);
    let mut command = machine.command(KOPSDEX, &["index", "1.99.0"]);
    command.env("http_proxy", &proxy.url).env("NO_PROXY", mirror.url.replace("http://", "x, "));
    Outcome::of(command, b"").ok();
    assert_eq!(mirror.requests(), ["/a"]);
}

#[test]
fn a_mistyped_proxy_is_not_bypassed() {
    let machine = Machine::new();
    let mut command = machine.command(KOPSDEX, &["index", "1.99.0"]);
    command.env("ALL_PROXY", machine.server.url.replace("http", "sock5"));
    Outcome::of(command, b"").fails_with("ALL_PROXY is not a proxy's address");
    assert!(machine.server.requests().is_empty());
}

#[test]
fn each_failure_names_its_cause_and_leaves_the_earlier_index() {
    let machine = Machine::indexed();
    let (before, whole) = (machine.files("home"), archive::sample());
    let length = |bytes: usize| format!("Content-Length: {bytes}\r\n");
    let cut = |end: usize| Reply::ok(&whole[..end]);
    for (reply, cause) in [
        (Reply::new(404, "", ""), "404 Not Found"),
        (Reply::new(429, "Retry-After: 0\r\n", ""), "429 Too Many Requests 3 times"),
        (Reply::new(503, "Retry-After: 0\r\n", ""), "503 Service Unavailable 3 times"),
        (Reply::new(403, "", ""), "403 Forbidden"),
        (Reply::new(429, "Retry-After: 120\r\n", ""), "try again in about 2 minutes"),
        (Reply::new(403, "Retry-After: 3600\r\n", ""), "try again in about 1 hour"),
        (Reply::redirect("file:///kops.tar.gz"), "not lead to an http or https address"),
        (Reply::ok("\n<html>Sign in</html>"), "such as a login page"),
        (Reply::ok(""), "expected a .tar.gz"),
        (cut(whole.len() / 2), "cut short"),
        (cut(whole.len() - 4), "cut short"),
        (Reply::new(200, &length(whole.len()), &whole[..whole.len() / 2]), "cut short"),
        (Reply::new(200, &length(1 << 30), ""), "over the limit of 512 MiB"),
        (Reply::ok(archive::of(&[("kops/a.go", b"package a")])), "found no Go error messages"),
        (Reply::ok(archive::of(&[("kops/a.go", &vec![b' '; 5 << 20])])), "over the limit of 4 MiB"),
        (Reply::ok(archive::announcing(3 << 30)), "over the limit of 2 GiB"),
        (Reply::redirect(ARCHIVE), "redirects"),
    ] {
        machine.server.serve(ARCHIVE, [reply]);
        machine.run(&["index", "v1.99.0"]).fails_with(cause);
        assert!(machine.files("home") == before, "{cause}");
    }
    machine.run(&["index"]).fails_with("name a version");
}

#[test]
fn a_kill_in_the_middle_leaves_the_earlier_index() {
    let machine = Machine::indexed();
    let before = machine.files("home");
    machine.server.serve(ARCHIVE, [Reply::stalling(&archive::sample()[..400])]);
    let mut child = machine.command(KOPSDEX, &["index", "v1.99.0"]).spawn().unwrap();
    eventually(|| !machine.server.requests().is_empty(), || "no request came".into());
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(machine.files("home") == before);
}
