//! `new`, `list`, `show`, `test --watch`, `completions`, `man`, help, suggestions and colour.

use std::fs;
use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Stdio};
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

use portable_pty::{CommandBuilder, PtySize, native_pty_system};

use crate::common::{BINARY, Folder, project_files, project_path};

#[test]
fn a_new_scenario_passes_its_sample_and_is_tidy() {
    let folder = Folder::new();
    folder.run(&["new", "rooms"]).success();
    assert!(folder.read("rooms.gr").contains("scenario \"rooms\""));
    assert_eq!(folder.run(&["test", "rooms.gr"]).stderr, "rooms.gr: 1 sample ok\n");
    assert_eq!(folder.run(&["run", "rooms.gr"]).success(), "7\n");
    folder.run(&["fmt", "--check", "rooms.gr"]).success();
}

#[test]
fn new_overwrites_only_by_force_and_stays_in_the_folder() {
    let folder = Folder::new();
    let said = folder.write("mine.gr", "precious").run(&["new", "mine"]).failure(2);
    assert!(said.contains("--force"));
    assert_eq!(folder.read("mine.gr"), "precious");
    folder.run(&["new", "mine.gr", "--from", "maze", "--force"]).success();
    assert_eq!(folder.read("mine.gr"), folder.run(&["show", "maze"]).success());
    for name in ["sub/mine", "", ".gr", "a\"b"] {
        folder.run(&["new", name]).failure(2);
    }
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
}

#[test]
fn list_and_show_cover_the_built_ins() {
    let list = Folder::new().run(&["list"]).success();
    assert_eq!(list.lines().count(), project_files("scenarios", "gr").len());
    let rows: Vec<String> =
        list.lines().map(|row| row.split_whitespace().collect::<Vec<_>>().join(" ")).collect();
    for row in ["robot simulate Robot Motion", "fire search Fire!", "lakes compute Lake Counting"] {
        assert!(rows.iter().any(|own| own == row), "{row}");
    }
    let robot = fs::read_to_string(project_path("scenarios/robot.gr")).unwrap();
    assert_eq!(Folder::new().run(&["show", "robot"]).success(), robot);
}

struct Killed(Child);

impl Drop for Killed {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[test]
fn watch_tests_again_after_each_save() {
    let folder = Folder::new();
    let save = |rules: &str| {
        folder.write("next", format!("{rules}\nsample \"\" => \"1\"\n"));
        fs::rename(folder.path().join("next"), folder.path().join("a.gr")).unwrap();
    };
    save("print 1");
    let mut command = folder.command(&["test", "--watch", "a.gr"]);
    let mut watcher = Killed(command.stderr(Stdio::piped()).spawn().unwrap());
    let (said, lines) = mpsc::channel();
    let stderr = BufReader::new(watcher.0.stderr.take().unwrap());
    thread::spawn(move || stderr.lines().try_for_each(|line| said.send(line.unwrap())));
    let wait_for = |wanted: &str| {
        while !lines.recv_timeout(Duration::from_secs(60)).expect(wanted).contains(wanted) {}
    };
    wait_for("1 sample ok");
    save("print 22");
    wait_for("FAILED");
    save("print (");
    wait_for("never closed");
    // This one never ends, and its warning shows that it has begun.
    save("fn idle() = 1\nsimulate { var n = 0; tick { n += 1 }; stop when n == -1 => n }");
    wait_for("`idle` is never used");
    save("print 1");
    wait_for("1 sample ok");
    assert!(folder.run(&["test", "--watch", "robot"]).failure(2).contains("needs a scenario file"));
}

fn commands() -> Vec<String> {
    let help = Folder::new().run(&["--help"]).success();
    let rows = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = rows.map_while(|row| row.split_whitespace().next()).filter(|name| *name != "help");
    let names: Vec<String> = names.map(str::to_owned).collect();
    assert!(names.len() >= 10, "{help}");
    names
}

#[test]
fn every_command_has_an_example_a_completion_and_a_section_in_the_manual() {
    let folder = Folder::new();
    let manual = folder.run(&["man"]).success();
    let scripts = ["bash", "zsh", "fish", "powershell", "elvish"]
        .map(|shell| folder.run(&["completions", shell]).success());
    for command in commands() {
        let help = folder.run(&[&command, "--help"]).success();
        let (_, example) = help.split_once("\nExample").expect(&command);
        assert!(example.contains(&format!("gridrule {command}")), "{help}");
        assert!(manual.contains(&format!(".SH \"GRIDRULE {}\"", command.to_uppercase())));
        assert!(scripts.iter().all(|script| script.contains(&command)), "{command}");
    }
}

#[cfg(unix)]
#[test]
fn bash_completes_a_built_in() {
    let typing = "source <(\"$0\" completions bash)
        COMP_WORDS=(gridrule show rob); COMP_CWORD=2; _gridrule gridrule rob show; echo $COMPREPLY";
    let output = std::process::Command::new("bash").args(["-c", typing, BINARY]).output();
    assert_eq!(output.unwrap().stdout, b"robot\n");
}

#[test]
fn what_is_misspelt_gets_a_suggestion() {
    for (args, suggestion) in [
        (&["run", "robto"][..], "did you mean the built-in `robot`?"),
        (&["show", "robto"], "a similar value exists: 'robot'"),
        (&["new", "a", "--from", "mazes"], "a similar value exists: 'maze'"),
        (&["run", "robot", "--jsno"], "a similar argument exists: '--json'"),
        (&["chekc"], "a similar subcommand exists: 'check'"),
    ] {
        let said = Folder::new().run(args).failure(2);
        assert!(said.contains(suggestion), "{said}");
    }
}

fn on_a_terminal(args: &[&str], no_color: &str) -> String {
    let terminal = native_pty_system().openpty(PtySize::default()).unwrap();
    let mut command = CommandBuilder::new(BINARY);
    command.args(args);
    command.env_clear();
    command.env("TERM", "xterm");
    command.env("NO_COLOR", no_color);
    let mut child = terminal.slave.spawn_command(command).unwrap();
    drop(terminal.slave);
    let mut shown = String::new();
    terminal.master.try_clone_reader().unwrap().read_to_string(&mut shown).unwrap();
    child.wait().unwrap();
    shown
}

#[test]
fn colour_needs_a_terminal_and_obeys_no_color() {
    for args in [&["run", "robto"][..], &["--nonsense"]] {
        assert!(on_a_terminal(args, "").contains('\x1b'));
        for plain in [on_a_terminal(args, "1"), Folder::new().run(args).stderr] {
            assert!(plain.starts_with("error:") && !plain.contains('\x1b'), "{plain}");
        }
    }
}
