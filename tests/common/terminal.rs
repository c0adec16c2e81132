//! Runs `gridrule` in a pseudo-terminal, and reads its screen as a terminal would.

#![allow(dead_code, reason = "each test binary uses some of these helpers")]

use std::io::{Read, Write};
use std::num::NonZero;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use portable_pty::{Child, CommandBuilder, ExitStatus, MasterPty, PtySize, native_pty_system};

use crate::common::{BINARY, Folder};

pub const UP: &str = "\x1b[A";
pub const DOWN: &str = "\x1b[B";
pub const RIGHT: &str = "\x1b[C";
pub const LEFT: &str = "\x1b[D";
pub const HOME: &str = "\x1b[H";
pub const END: &str = "\x1b[F";

/// The last thing that the player writes in each drawing.
const HIDE_CURSOR: &[u8] = b"\x1b[?25l";

pub struct Terminal {
    master: Box<dyn MasterPty + Send>,
    keyboard: Box<dyn Write + Send>,
    child: Box<dyn Child + Send + Sync>,
    output: Receiver<Vec<u8>>,
    pub parser: vt100::Parser,
    is_between_drawings: bool,
    /// When the terminal was last resized or nudged, once it has been resized.
    nudged: Option<std::time::Instant>,
    modes_before: String,
}

fn size(rows: u16, cols: u16) -> PtySize {
    PtySize { rows, cols, ..PtySize::default() }
}

fn nonzero(count: u16) -> NonZero<u16> {
    NonZero::new(count).unwrap()
}

impl Terminal {
    /// Runs a shell command, in which `$0` is `gridrule`.
    pub fn open(folder: &Folder, script: &str) -> Self {
        let pair = native_pty_system().openpty(size(24, 100)).unwrap();
        let modes_before = modes(&*pair.master);
        let mut command = CommandBuilder::new("sh");
        command.args(["-c", script, BINARY]);
        command.cwd(folder.path());
        command.env_remove("NO_COLOR");
        command.env("TERM", "xterm");
        let child = pair.slave.spawn_command(command).unwrap();
        let mut reader = pair.master.try_clone_reader().unwrap();
        let (sender, output) = mpsc::channel();
        std::thread::spawn(move || {
            let mut buffer = [0; 1 << 14];
            while let Ok(count @ 1..) = reader.read(&mut buffer) {
                _ = sender.send(buffer[..count].to_vec());
            }
        });
        let keyboard = pair.master.take_writer().unwrap();
        let parser = vt100::Parser::new(nonzero(24), nonzero(100), 0);
        Self {
            master: pair.master,
            keyboard,
            child,
            output,
            parser,
            is_between_drawings: false,
            nudged: None,
            modes_before,
        }
    }

    pub fn play(folder: &Folder, args: &str) -> Self {
        let mut terminal = Self::open(folder, &format!("exec \"$0\" play {args}"));
        terminal.see("q quit");
        terminal
    }

    pub fn screen(&self) -> String {
        let screen = self.parser.screen();
        let (_, cols) = self.parser.screen().size();
        screen.rows(0, cols.get()).map(|row| format!("{}\n", row.trim_end())).collect()
    }

    /// Waits for a whole drawing that shows the text.
    #[track_caller]
    pub fn see(&mut self, text: &str) -> &mut Self {
        self.wait_for(text, true)
    }

    /// As `see`, for a command that draws no screens.
    #[track_caller]
    pub fn see_line(&mut self, text: &str) -> &mut Self {
        self.wait_for(text, false)
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str, is_drawn: bool) -> &mut Self {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while !((self.is_between_drawings || !is_drawn) && self.screen().contains(text)) {
            let bytes = self.receive();
            let Some(bytes) = bytes.filter(|_| std::time::Instant::now() < deadline) else {
                panic!("never saw {text:?} in\n{}", self.screen());
            };
            self.parser.process(&bytes);
            self.is_between_drawings = bytes.ends_with(HIDE_CURSOR);
        }
        self
    }

    /// A key that comes together with a resize is read only with the next key. So after a resize, one
    /// that means nothing is sent now and then.
    fn receive(&mut self) -> Option<Vec<u8>> {
        if self.nudged.is_some_and(|then| then.elapsed() > Duration::from_millis(300)) {
            self.nudged = Some(std::time::Instant::now());
            _ = self.keyboard.write_all(&[0]);
        }
        self.output.recv_timeout(Duration::from_secs(60)).ok()
    }

    pub fn press(&mut self, keys: &str) -> &mut Self {
        self.keyboard.write_all(keys.as_bytes()).unwrap();
        self
    }

    pub fn resize(&mut self, rows: u16, cols: u16) -> &mut Self {
        self.parser.screen_mut().set_size(nonzero(rows), nonzero(cols));
        self.master.resize(size(rows, cols)).unwrap();
        self.nudged = Some(std::time::Instant::now());
        self
    }

    #[cfg(unix)]
    pub fn signal(&mut self, signal: rustix::process::Signal) {
        let id = rustix::process::Pid::from_raw(self.child.process_id().unwrap() as i32);
        rustix::process::kill_process(id.unwrap(), signal).unwrap();
    }

    /// Waits for the end, and asserts that the terminal is as it was.
    #[track_caller]
    pub fn finish(&mut self) -> ExitStatus {
        let deadline = std::time::Instant::now() + Duration::from_secs(60);
        while let Some(bytes) = self.receive() {
            self.parser.process(&bytes);
            assert!(std::time::Instant::now() < deadline, "the player goes on");
        }
        assert!(!self.parser.screen().alternate_screen() && !self.parser.screen().hide_cursor());
        assert_eq!(modes(&*self.master), self.modes_before);
        self.child.wait().unwrap()
    }
}

impl Drop for Terminal {
    fn drop(&mut self) {
        if let Ok(None) = self.child.try_wait() {
            _ = self.child.kill();
        }
    }
}

#[cfg(unix)]
fn modes(terminal: &dyn MasterPty) -> String {
    format!("{:?}", terminal.get_termios().unwrap().local_flags)
}

/// A console of Windows does not tell them.
#[cfg(windows)]
fn modes(_: &dyn MasterPty) -> String {
    String::new()
}
