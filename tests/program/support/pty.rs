//! A shell script in a pseudo-terminal, and the screen that a user would see.

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::{Arc, Mutex};

use portable_pty::{Child, CommandBuilder, MasterPty, PtySize, native_pty_system};

use super::{Machine, eventually};

pub const BROWSER: &str = r#""$KOPSDEX""#;
pub const CTRL_C: &str = "\x03";
pub const CTRL_E: &str = "\x05";
pub const CTRL_G: &str = "\x07";
pub const CTRL_O: &str = "\x0f";
pub const CTRL_Q: &str = "\x11";
pub const CTRL_R: &str = "\x12";
pub const CTRL_S: &str = "\x13";
pub const CTRL_Y: &str = "\x19";
pub const CTRL_Z: &str = "\x1a";
pub const DOWN: &str = "\x1b[B";
pub const F2: &str = "\x1bOQ";

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    shell: Box<dyn Child + Send + Sync>,
    /// The screen, and every byte that was written to it.
    output: Arc<Mutex<(vt100::Parser, Vec<u8>)>>,
}

fn cells(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

fn size(cols: u16, rows: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

impl Terminal {
    /// Runs `script` with job control, then prints its exit status and whether the
    /// modes are as before.
    pub fn run(machine: &Machine, script: &str) -> Self {
        let mut command = CommandBuilder::new("sh");
        let report =
            r#"status=$?; [ "$(stty -g)" = "$modes" ] && echo "exit $status, modes kept"; read _"#;
        command.args(["-mc", &format!("trap : INT; modes=$(stty -g)\n{script}\n{report}")]);
        command.env_clear();
        machine.environment().iter().for_each(|(name, value)| command.env(name, value));
        command.cwd(machine.path(""));
        let pair = native_pty_system().openpty(size(120, 40)).unwrap();
        let shell = pair.slave.spawn_command(command).unwrap();
        let output =
            Arc::new(Mutex::new((vt100::Parser::new(cells(40), cells(120), 0), Vec::new())));
        let (mut reader, shared) = (pair.master.try_clone_reader().unwrap(), output.clone());
        std::thread::spawn(move || {
            let mut buffer = [0; 8192];
            while let Ok(length @ 1..) = reader.read(&mut buffer) {
                let (parser, bytes) = &mut *shared.lock().unwrap();
                parser.process(&buffer[..length]);
                bytes.extend(&buffer[..length]);
            }
        });
        Self { keyboard: pair.master.take_writer().unwrap(), master: pair.master, shell, output }
    }

    /// Returns once the first frame is drawn.
    pub fn browse(machine: &Machine, script: &str) -> Self {
        let terminal = Self::run(machine, script);
        terminal.wait_for("F1 help");
        terminal
    }

    pub fn send(&mut self, keys: &str) {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
    }

    pub fn paste(&mut self, text: &str) {
        self.send(&format!("\x1b[200~{text}\x1b[201~"));
    }

    pub fn resize(&self, columns: u16, rows: u16) {
        self.output.lock().unwrap().0.screen_mut().set_size(cells(rows), cells(columns));
        self.master.resize(size(columns, rows)).unwrap();
    }

    /// The leader of the job that has the terminal.
    pub fn foreground(&self) -> String {
        self.master.process_group_leader().unwrap().to_string()
    }

    pub fn screen(&self) -> vt100::Screen {
        self.output.lock().unwrap().0.screen().clone()
    }

    pub fn written(&self) -> String {
        String::from_utf8_lossy(&self.output.lock().unwrap().1).into()
    }

    #[track_caller]
    pub fn wait_for(&self, text: &str) {
        let contents = || self.screen().contents();
        eventually(|| contents().contains(text), || format!("no {text:?} in\n{}", contents()));
    }

    #[track_caller]
    pub fn assert_restored(&self) {
        let screen = self.screen();
        assert!(!screen.alternate_screen() && !screen.bracketed_paste() && !screen.hide_cursor());
        assert_eq!(screen.mouse_protocol_mode(), vt100::MouseProtocolMode::None);
    }

    #[track_caller]
    pub fn wait_for_exit(&self, status: u8) {
        self.wait_for(&format!("exit {status}, modes kept"));
        self.assert_restored();
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        let _ = self.shell.kill();
    }
}
