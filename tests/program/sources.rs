//! Indexing from this machine, and choosing among indexes.

use crate::support::{INDEXED_SLUG, Machine, Outcome, SOURCE, archive};

fn git(machine: &Machine, arguments: &str) -> String {
    let identity = "-C clone -c user.name=test -c user.email=test@example.com";
    let arguments: Vec<&str> = identity.split(' ').chain(arguments.split(' ')).collect();
    Outcome::of(machine.command("git", &arguments), b"").out.trim().into()
}

#[test]
fn any_ref_of_a_clone_is_indexed_without_touching_it() {
    let machine = Machine::new();
    machine.write("clone/pkg/paint/mixer.go", archive::MIXER);
    ["init", "add .", "commit -m first", "tag 1.8.1"]
        .iter()
        .for_each(|step| drop(git(&machine, step)));
    machine.write("clone/pkg/paint/mixer.go", [b"\n\n", archive::MIXER].concat());
    let before = machine.files("clone");
    let show = || machine.run(&["show", INDEXED_SLUG, "--json"]).json();

    machine.run(&["index", "v1.8.1", "--from", "clone"]).ok();
    assert_eq!(
        (&show()["lineNumber"], &show()["analyzedSha"]),
        (&36.into(), &git(&machine, "rev-parse HEAD").into())
    );
    // The edited work tree is no commit, so it has no permalink.
    machine.run(&["index", "--from", "clone"]).ok();
    assert_eq!((&show()["lineNumber"], &show()["githubUrl"]), (&38.into(), &"".into()));
    machine
        .run(&["index", "v9.9.9", "--from", "clone"])
        .fails_with("has no tag, branch or commit v9.9.9");
    assert!(machine.files("clone") == before && machine.server.requests().is_empty());
}

#[test]
fn check_holds_the_known_bugs_against_a_clone() {
    let machine = Machine::new();
    machine.write("clone/README.md", "");
    ["init", "add .", "commit -m first"].iter().for_each(|step| drop(git(&machine, step)));
    machine.run(&["check", "--from", "clone"]).fails_with("has no release tags");
    git(&machine, "tag v1.30.0");
    let checked = machine.run(&["check", "--from", "clone"]);
    assert!(checked.code == 2 && checked.out.contains("the clone has no single commit"));
}

#[test]
fn an_archive_on_disk_names_its_version_and_its_paths_go_nowhere() {
    let machine = Machine::new();
    let paths = ["kops/pkg/mixer.go", "kops/../../escaped.go", "/absolute.go", "../escaped.go"];
    machine.write("kops-1.30.4.tar.gz", archive::of(&paths.map(|path| (path, archive::MIXER))));
    assert!(
        machine
            .run(&["index", "--from", "kops-1.30.4.tar.gz"])
            .ok()
            .contains("v1.30.4: 10 error sites")
    );
    assert_eq!(machine.files("").len(), 3);
}

#[test]
fn a_version_name_cannot_leave_the_data_folder() {
    let machine = Machine::new();
    for name in
        ["../../x", machine.path("x").to_str().unwrap(), "a/../../b", "a\\b", ".", &"v".repeat(300)]
    {
        machine.run(&["index", name, "--from", SOURCE]).fails_with("is not a version name");
        machine.run(&["sources", "remove", name]).fails_with("is not a version name");
    }
    assert!(machine.files("").is_empty());
}

#[test]
fn versions_are_listed_selected_and_removed() {
    let machine = Machine::indexed();
    machine.run(&["index", "release/x", "--from", SOURCE]).ok();
    let in_use = |more: &[&str]| {
        machine.run(&[&["show", INDEXED_SLUG, "--json"], more].concat()).json()["kopsVersion"]
            .clone()
    };
    assert_eq!([in_use(&[]), in_use(&["--kops", "1.99.0"])], ["release/x", "v1.99.0"]);
    machine.run(&["sources", "use", "1.99.0"]).ok();
    let table = machine.run(&["sources"]).ok();
    assert!(
        table.contains("*  v1.99.0    21 ") && table.contains("\n   release/x  21 "),
        "{table}"
    );
    machine.run(&["sources", "remove", "v1.99.0"]).ok();
    assert_eq!(in_use(&[]), "release/x");
}

#[test]
fn a_release_without_its_index_takes_its_minors_or_else_the_selected_one() {
    let machine = Machine::new();
    machine.run(&["search", "--kops", "1.28", "user-data"]).ok();
    for version in ["1.28.1", "1.28.4", "1.99.0"] {
        machine.run(&["index", version, "--from", SOURCE]).ok();
    }
    let indexed = ["1.28.1", "1.28", "v1.28.2", "1.30.4", "1.99.0"].map(|name| {
        machine.run(&["show", INDEXED_SLUG, "--json", "--kops", name]).json()["kopsVersion"].clone()
    });
    assert_eq!(indexed, ["v1.28.1", "v1.28.4", "v1.28.4", "v1.99.0", "v1.99.0"]);
    machine.run(&["search", "--kops", "1.28.99"]).fails_with("kops v1.28.99 is not indexed");
}

#[test]
fn a_small_text_is_decoded_with_the_index_of_the_release_that_printed_it() {
    let machine = Machine::new();
    machine.run(&["index", "1.30.1", "--from", SOURCE]).ok();
    machine.write("other/a.go", "package a\nfunc f() { panic(\"the easel has tipped over\") }");
    machine.run(&["index", "1.36.2", "--from", "other"]).ok();
    let text = "nodeup version 1.30.4\nError: drying timed out after 3 coats\n";
    machine.write("run.log", text);
    let is_placed = |outcome: Outcome| outcome.out.contains(INDEXED_SLUG);
    assert!(is_placed(machine.run(&["explain", "--json", text])));
    assert!(is_placed(machine.run(&["explain", "--json", "run.log"])));
    assert!(is_placed(machine.pipe(text.as_bytes(), &["explain", "--json"])));
    assert!(!is_placed(machine.run(&["explain", "--json", "--kops", "1.36", text])));
    let wrapped = machine.run(&["run", "--", "sh", "-c", "cat run.log >&2; exit 1"]);
    assert!(wrapped.err.contains("error: drying timed out"), "{wrapped:?}");
    let mut client = crate::mcp::Client::start(&machine);
    let answer = client.answer("explain_error", serde_json::json!({ "text": text }));
    assert!(answer.to_string().contains(INDEXED_SLUG), "{answer}");
    let long = text.to_owned() + &(" ".repeat(999) + "\n").repeat(1100);
    assert!(!is_placed(machine.pipe(long.as_bytes(), &["explain", "--json"])));
}

#[test]
fn another_programs_index_is_loaded_listed_and_removed_beside_kopss() {
    let machine = Machine::indexed();
    let source = "package a\nimport \"errors\"\nvar e = errors.New(\"the easel has tipped over\")";
    machine.write("easel-2.0.0/a.go", source);
    let index = |name| machine.run(&["index", "--program", name, "--from", "easel-2.0.0"]);
    assert!(index("easel").ok().starts_with("Indexed easel v2.0.0: 1 error site"));
    for name in ["../easel", "errlookup"] {
        index(name).fails_with("cannot be a program's name");
    }
    machine.run(&["index", "--program", "easel"]).fails_with("--from");
    let site = machine.run(&["show", "the-easel-has-tipped-over", "--json"]).json();
    assert_eq!((&site["repo"], &site["sourceCode"]), (&"easel".into(), &source.into()));
    let table = machine.run(&["sources"]).ok();
    assert!(table.contains("*  v1.99.0 ") && table.contains("*  easel "), "{table}");

    machine.write("home/programs/easel.index", "");
    let damaged = machine.run(&["show", INDEXED_SLUG]);
    assert!(damaged.code == 0 && damaged.err.contains("`kopsdex index --program easel --from"));
    assert_eq!(machine.run(&["sources", "remove", "easel"]).ok(), "Removed the index of easel.\n");
    machine.run(&["show", INDEXED_SLUG]).ok();
}

#[test]
fn a_damaged_or_newer_index_is_named_with_its_mend_and_the_rest_still_works() {
    let machine = Machine::indexed();
    let whole = std::fs::read(machine.path("home/indexes/v1.99.0.index")).unwrap();
    for (content, fault) in [
        (&whole[..900], "is corrupt"),
        (b"", "is corrupt"),
        (b"kopsdex-index 3\n", "newer kopsdex"),
    ] {
        machine.write("home/indexes/v1.99.0.index", content);
        let outcome = machine.run(&["search", "user-data"]);
        assert!(
            outcome.code == 0
                && outcome.err.contains(fault)
                && outcome.err.contains("`kopsdex index v1.99.0`")
        );
        machine.run(&["search", "--kops", "v1.99.0"]).fails_with(fault);
    }
    machine.run(&["index", "v1.99.0", "--from", SOURCE]).ok();
    machine.run(&["show", INDEXED_SLUG]).ok();
}

#[test]
fn a_home_that_cannot_be_written_stops_only_indexing() {
    let machine = Machine::new();
    machine.write("home", "a file where the folder should be");
    machine.run(&["search", "user-data"]).ok();
    machine.run(&["index", "--from", SOURCE]).fails_with("set KOPSDEX_HOME to a writable folder");
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_the_earlier_index() {
    let machine = Machine::indexed();
    let before = machine.files("home");
    machine
        .shell(&format!(r#"trap '' XFSZ; ulimit -f 1; "$KOPSDEX" index v1.99.0 --from '{SOURCE}'"#))
        .fails_with("cannot write");
    assert!(machine.files("home") == before);
}

#[test]
fn runs_at_once_each_see_a_whole_index() {
    let machine = Machine::indexed();
    std::thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| {
                (0..4).for_each(|_| drop(machine.run(&["index", "v1.99.0", "--from", SOURCE]).ok()))
            });
        }
        (0..3).for_each(|_| drop(machine.run(&["show", INDEXED_SLUG]).ok()));
    });
    assert_eq!(machine.files("home").len(), 2);
}
