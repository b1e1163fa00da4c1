pub mod archive;
#[cfg(unix)]
pub mod pty;
pub mod server;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

use server::Server;

pub const KOPSDEX: &str = env!("CARGO_BIN_EXE_kopsdex");
pub const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
pub const SOURCE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/source");
pub const SEED_CHAIN: &str =
    "checking user-data differences in server n-0 (ab12): reading expected user-data: boom";
/// Only an index of the made-up source has it.
pub const INDEXED_SLUG: &str = "drying-timed-out-after-d-coats";

pub struct Machine {
    folder: TempDir,
    pub server: Server,
}

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub out: String,
    pub err: String,
}

impl Outcome {
    pub fn of(command: Command, input: &[u8]) -> Self {
        let output = assert_cmd::Command::from_std(command).write_stdin(input).output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code().unwrap(), out, err }
    }

    #[track_caller]
    pub fn ok(self) -> String {
        assert_eq!((self.code, self.err.as_str()), (0, ""));
        self.out
    }

    #[track_caller]
    pub fn json(self) -> Value {
        serde_json::from_str(&self.ok()).unwrap()
    }

    #[track_caller]
    pub fn fails_with(self, cause: &str) {
        assert!(self.code == 2 && self.err.contains(cause), "expected {cause:?}: {self:?}");
    }
}

impl Machine {
    pub fn new() -> Self {
        heed_signals();
        Self { folder: TempDir::new().unwrap(), server: Server::start() }
    }

    /// With the made-up source indexed as v1.99.0.
    pub fn indexed() -> Self {
        let machine = Self::new();
        machine.run(&["index", "1.99.0", "--from", SOURCE]).ok();
        machine
    }

    /// Commands run in this folder, and the data folder is `home` in it.
    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), content).unwrap();
    }

    /// Every file under a folder, with its content.
    pub fn files(&self, folder: impl AsRef<Path>) -> Vec<(PathBuf, Vec<u8>)> {
        let walk = walkdir::WalkDir::new(self.folder.path().join(folder)).sort_by_file_name();
        let paths = walk.into_iter().flatten().filter(|entry| entry.file_type().is_file());
        paths.map(|entry| (entry.path().into(), std::fs::read(entry.path()).unwrap())).collect()
    }

    /// The whole environment, so that no proxy or colour setting of the developer's gets in.
    pub fn environment(&self) -> [(&str, OsString); 6] {
        [
            ("PATH", std::env::var_os("PATH").unwrap_or_default()),
            ("TERM", "xterm-256color".into()),
            ("KOPSDEX", KOPSDEX.into()),
            ("KOPSDEX_HOME", self.path("home").into()),
            ("KOPSDEX_KOPS_URL", self.server.url.clone().into()),
            ("ERRLOOKUP_BASE_URL", self.server.url.clone().into()),
        ]
    }

    pub fn command(&self, program: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).env_clear().envs(self.environment()).current_dir(&self.folder);
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Outcome {
        self.pipe(b"", arguments)
    }

    pub fn pipe(&self, input: &[u8], arguments: &[&str]) -> Outcome {
        Outcome::of(self.command(KOPSDEX, arguments), input)
    }

    #[cfg(unix)]
    pub fn shell(&self, script: &str) -> Outcome {
        Outcome::of(self.command("sh", &["-c", script]), b"")
    }
}

/// Waits for a condition, never for a fixed time; `describe` says what was there instead.
#[track_caller]
pub fn eventually(mut holds: impl FnMut() -> bool, describe: impl FnOnce() -> String) {
    let started = std::time::Instant::now();
    while !holds() {
        assert!(started.elapsed().as_secs() < 60, "{}", describe());
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// A shell starts background jobs with some signals ignored, and children would inherit that. They
/// do not inherit a handler.
fn heed_signals() {
    #[cfg(unix)]
    {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT};
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| {
            for signal in [SIGHUP, SIGINT, SIGQUIT] {
                let always = std::sync::Arc::new(true.into());
                signal_hook::flag::register_conditional_default(signal, always).unwrap();
            }
        });
    }
}
