//! The builder and the verifier, on a repository of three releases.

use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

use crate::history::facts::{FileVersion, Function, LogCall, Mark};
use crate::history::table::{Kind, Table};
use crate::history::{Commits, Releases, build};

const PAINT: &str = r#"package paint
import ("errors"; "github.com/golang/glog")
func (w *Wall) Paint() error {
	glog.Infof("Painting %s",
		w.Name)
	return errors.New(wet)
}
"#;
const ROOT: &str = r#"package main
func NewCmdRoot() {
	cmd := &cobra.Command{
		Use: "kops",
	}
	cmd.PersistentFlags().StringVarP(&name, "name", "n", "", "")
	cmd.AddCommand(NewCmdPaint())
}
func NewCmdPaint() {
	cmd := &cobra.Command{
		Use: "paint [WALL]",
		Aliases: []string{"coat"},
	}
	cmd.Flags().Bool("hidden", false, "")
}
"#;
const TYPES: &str = r#"package v1alpha2
type ClusterSpec struct {
	// Old int `json:"old"`
	Kubelet *KubeletSpec `json:"kubelet,omitempty"`
}
type KubeletSpec struct {
	Hues []string `json:"hues" flag:"hue,repeat"`
}
"#;

fn git(clone: &Path, arguments: &[&str]) -> String {
    let mut command = Command::new("git");
    command.env_clear().envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com", "-C"]).arg(clone);
    let output = command.args(arguments).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().into()
}

fn commit(clone: &Path, subject: &str, tag: &str, files: &[(&str, &str)]) -> String {
    for (path, text) in files {
        let path = clone.join(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    git(clone, &["add", "."]);
    git(clone, &["commit", "--allow-empty", "-m", subject]);
    git(clone, &["tag", "-a", "-m", tag, tag]);
    git(clone, &["rev-parse", "--short=12", "HEAD"])
}

fn empty_clone() -> TempDir {
    let clone = TempDir::new().unwrap();
    git(clone.path(), &["init"]);
    clone
}

fn positions(releases: Releases) -> Vec<u16> {
    releases.iter().map(|release| release.0).collect()
}

#[test]
fn builds_the_facts_of_each_release() {
    let folder = empty_clone();
    let clone = folder.path();
    let words = |text: &str| format!("package paint\nconst wet = {text:?}\n");
    commit(
        clone,
        "a",
        "1.9.0",
        &[("pkg/paint/a.go", PAINT), ("pkg/paint/b.go", &words("still wet"))],
    );
    let api = ("pkg/apis/kops/v1alpha2/a.go", TYPES);
    commit(clone, "b", "v1.10.0-beta.1", &[("pkg/paint/b.go", &words("not dry")), api]);
    let moved = format!("\n\n{PAINT}");
    commit(clone, "c", "v1.10.0", &[("pkg/paint/a.go", &moved), ("cmd/kops/root.go", ROOT)]);
    let built = build::run(clone, &|_, _| ()).unwrap();
    assert_eq!((built.releases, built.files, &*built.newest_tag), (3, 6, "v1.10.0"));
    assert_eq!(built.bytes, build::run(clone, &|_, _| ()).unwrap().bytes);
    assert!(memchr::memmem::find(&built.bytes, b"still wet").is_none());

    let table = Table(&built.bytes);
    let with = |shape| positions(table.get::<Vec<(u16, _)>>(Kind::Message, shape).unwrap()[0].1);
    assert_eq!((with("still wet"), with("not dry")), (vec![0], vec![1, 2]));
    let logs: Vec<FileVersion<LogCall>> =
        table.get_packed(Kind::LogCalls, "pkg/paint/a.go").unwrap();
    let calls = logs.iter().flat_map(|version| {
        version.items().map(|(line, call)| (positions(version.releases), line, call.further_lines))
    });
    assert_eq!(Vec::from_iter(calls), [(vec![0, 1], 4, 1), (vec![2], 6, 1)]);
    let functions: Vec<FileVersion<Function>> =
        table.get_packed(Kind::Functions, "pkg/paint/a.go").unwrap();
    let (line, function) = functions[1].items().next().unwrap();
    assert!(line == 5 && function.name == Mark::of("Wall.Paint"));
    assert!(function.is_live(3) && !function.is_live(4));

    let having = |kind, name| table.get(kind, name).map(positions);
    for flag in ["kops paint --hidden", "kops coat --hidden", "kops coat -n"] {
        assert_eq!(having(Kind::Flag, flag), Some(vec![2]), "{flag}");
    }
    assert_eq!(having(Kind::Flag, "kops --hidden"), None);
    assert_eq!(having(Kind::ClusterField, "spec.kubelet.hues"), Some(vec![1, 2]));
    assert_eq!(having(Kind::ClusterField, "spec.old"), None);
    let setters: Vec<(&str, Releases)> = table.get(Kind::ComponentFlag, "kubelet hue").unwrap();
    assert_eq!(setters[0].0, "spec.kubelet.hues");
}

#[test]
fn a_clone_without_tags_is_refused() {
    let fault = build::run(empty_clone().path(), &|_, _| ()).err().unwrap();
    assert!(fault.to_string().contains("git fetch --tags"), "{fault}");
}

#[test]
fn verifies_a_fix_against_the_commits() {
    let folder = empty_clone();
    let clone = folder.path();
    commit(clone, "Begin", "v1.1.0", &[]);
    let merge = commit(clone, "Merge pull request #12 from a/dry", "v1.2.0-alpha.1", &[]);
    commit(clone, "Release", "v1.2.0", &[]);
    commit(clone, "Release again", "v1.3.0", &[]);
    git(clone, &["checkout", "v1.1.0"]);
    let pick = commit(clone, "Pick", "v1.1.1", &[]);
    let commits = Commits::read(clone).unwrap();
    let (both, fixed) = ([&merge, &pick], ["v1.1.1", "v1.2.0"]);
    assert_eq!(commits.faults_in(12, &both, &fixed), [""; 0]);
    assert_eq!(
        commits.faults_in(12, &[&merge], &fixed),
        [r#"by its commits, `fixedIn` is ["v1.2.0"]"#]
    );
    assert!(commits.faults_in(1, &both, &fixed)[0].ends_with("not the merge of pull request 1"));
    assert!(commits.faults_in(12, &["0123456789ab"], &fixed)[0].contains("no single commit"));
}
