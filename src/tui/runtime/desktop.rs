//! The clipboard and the web browser.

use std::io;
use std::process::{Command, Stdio};
use std::sync::{Mutex, mpsc};
use std::time::Duration;

use arboard::Clipboard;
use crossterm::clipboard::CopyToClipboard;

/// A display that does not answer must not freeze the screen.
const CLIPBOARD_PATIENCE: Duration = Duration::from_millis(500);

/// Under X11 the text is there only while the handle lives.
static CLIPBOARD: Mutex<Option<Clipboard>> = Mutex::new(None);

/// Returns whether the system's clipboard took the text. The terminal is asked as well, by OSC 52,
/// which works over SSH but gives no answer. It comes last since its copy outlives this process.
pub fn copy(text: String) -> io::Result<bool> {
    let (done, answer) = mpsc::channel();
    let for_system = text.clone();
    std::thread::spawn(move || done.send(copy_to_system(for_system)));
    let is_taken = matches!(answer.recv_timeout(CLIPBOARD_PATIENCE), Ok(Some(())));
    crossterm::execute!(io::stdout(), CopyToClipboard::to_clipboard_from(text))?;
    Ok(is_taken)
}

fn copy_to_system(text: String) -> Option<()> {
    let mut kept = CLIPBOARD.lock().ok()?;
    let clipboard = kept.take().or_else(|| Clipboard::new().ok())?;
    kept.insert(clipboard).set_text(text).ok()
}

/// Returns whether a browser was started. No shell sees the link.
pub fn open(url: &str) -> bool {
    // `webbrowser` reads BROWSER on Linux only, and does not tell when that program fails.
    let Some(program) = std::env::var_os("BROWSER").filter(|name| !name.is_empty()) else {
        return webbrowser::open(url).is_ok();
    };
    let mut command = Command::new(program);
    command.arg(url).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.status().is_ok_and(|status| status.success())
}
