//! `run`, `test`, `check` and `list`: where input comes from, where output goes, and exit codes.

use std::fs::File;
use std::io::{BufRead, BufReader};
use std::process::Stdio;

use crate::common::{Folder, Ran};

const ROBOT_ANSWERS: &str = "10 step(s) to exit\n3 step(s) before a loop of 8 step(s)\n";

#[test]
fn with_the_null_device_the_samples_are_run() {
    for (name, answers) in [("robot", ROBOT_ANSWERS), ("chase", "49\n"), ("maze", "7\n")] {
        for engine in ["interpreter", "jit", "auto"] {
            let ran = Folder::new().run(&["run", name, "--engine", engine]);
            assert!(ran.stderr.contains("running the 1 sample"), "{}", ran.stderr);
            assert_eq!(ran.success(), answers);
        }
    }
}

#[test]
fn with_an_empty_pipe_the_samples_go_to_standard_error() {
    let ran = Folder::new().pipe(&["run", "robot"], "");
    assert!(ran.stderr.contains(ROBOT_ANSWERS), "{}", ran.stderr);
    assert_eq!(ran.success(), "");
}

#[test]
fn an_empty_file_or_dash_is_an_error() {
    let folder = Folder::new();
    folder.write("empty.txt", "");
    let file = File::open(folder.path().join("empty.txt")).unwrap();
    let redirected = Ran::from(folder.command(&["run", "robot"]).stdin(file).output().unwrap());
    let named = folder.run(&["run", "robot", "empty.txt"]);
    for ran in [named, redirected, folder.pipe(&["run", "robot", "-"], "")] {
        assert_eq!(ran.stdout, "");
        assert!(ran.failure(2).contains("the input is empty"));
    }
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new();
    folder.write("wide.gr", "input cases { line n }\nprint \"x\" * n");
    folder.write("in.txt", "10000\n".repeat(1000));
    let mut command = folder.command(&["run", "wide.gr", "in.txt"]);
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let first = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let ran = Ran::from(child.wait_with_output().unwrap());
    assert_eq!((first.len(), ran.code, &*ran.stderr), (10000, 0, ""));
}

#[test]
fn earlier_answers_are_printed_before_an_error() {
    for threads in ["1", "3"] {
        let input = "1 1 1\nN\n1 2 1\nEW\n1 2 1\nE\n1 1 1\nS\n0 0 0\n";
        let ran = Folder::new().pipe(&["run", "robot", "--threads", threads], input);
        assert_eq!(ran.stdout, "1 step(s) to exit\n0 step(s) before a loop of 2 step(s)\n");
        assert!(ran.failure(2).contains("case 3"));
    }
}

#[test]
fn a_late_meeting_is_not_cut_off() {
    let map = "*..**..*.* *....*.... ....*...** ***...*... .....*.F.* \
               ****.C.*.. ......*..* **..*..... .......*.* ...***..**";
    for engine in ["interpreter", "jit"] {
        let ran = Folder::new().pipe(&["run", "chase", "--engine", engine], map.replace(' ', "\n"));
        assert_eq!(ran.success(), "2386\n");
    }
}

#[test]
fn exit_codes_tell_failures_apart() {
    let folder = Folder::new();
    folder.write("wrong.gr", "input { line n }\nprint n\nsample \"1\" => \"2\"");
    folder.write("bad.gr", "print nothing").write("large.gr", "print [0] * 1_000_000_000");
    for (args, code) in [
        (["test", "wrong.gr"], 1),
        (["run", "wrong.gr"], 1),
        (["check", "wrong.gr"], 0),
        (["check", "bad.gr"], 2),
        (["run", "absent.gr"], 2),
        (["run", "--no-such-flag"], 2),
        (["run", "large.gr"], 3),
    ] {
        assert_eq!(folder.run(&args).code, code, "{args:?}");
    }
}

#[test]
fn a_param_is_set_by_a_flag_or_a_sample() {
    let folder = Folder::new();
    let scenario = "param k = 2\nparam unit = \"m\"\ninput { line n }\nprint k * n, unit\n\
                    sample \"3\" => \"6 m\"\nsample with k = -1 \"3\" => \"-3 m\"";
    folder.write("scale.gr", scenario).run(&["test", "scale.gr"]).success();
    let set = |setting| folder.pipe(&["run", "scale.gr", "--set", setting], "3");
    assert_eq!(set("k=5").success(), "15 m\n");
    assert_eq!(set("unit=km").success(), "6 km\n");
    assert!(set("k=0.5").failure(2).contains("must be an integer"));
    assert!(set("unti=km").failure(2).contains("did you mean `unit`?"));
}

#[test]
fn a_file_comes_before_a_built_in() {
    assert_eq!(Folder::new().write("maze", "print 1").run(&["run", "maze"]).success(), "1\n");
}

#[test]
fn a_scenario_may_be_saved_by_any_editor() {
    let scenario = "\u{feff}input { grid padded of \" #\" }\nprint find('#')\n\
                    sample \"\"\"\n\t  \n\t  #\n\t \n\"\"\" => \"(1, 0)\"\n";
    let folder = Folder::new();
    folder.write("dos.gr", scenario.replace('\n', "\r\n")).run(&["test", "dos.gr"]).success();
}

#[test]
fn a_setting_is_not_cut_at_a_hash_sign() {
    let folder = Folder::new();
    folder.write("s.gr", "param row = \"\"\nprint row");
    assert!(folder.run(&["run", "s.gr", "--set", "row=S#G"]).failure(2).contains("need quotes"));
    assert_eq!(folder.run(&["run", "s.gr", "--set", "row=\"S#G\""]).success(), "S#G\n");
}

#[test]
fn a_repair_in_a_used_file_is_reported() {
    let folder = Folder::new();
    folder
        .write("less.gr", "fn less(x) = x \u{2013} 1")
        .write("s.gr", "use \"less.gr\"\nprint less(1)");
    assert!(folder.run(&["run", "s.gr"]).failure(0).contains("less.gr:1"));
    assert!(folder.run(&["run", "s.gr", "--strict"]).failure(2).contains("less.gr:1"));
}

#[test]
fn an_error_has_its_line_where_carriage_returns_end_them() {
    let folder = Folder::new();
    folder.write("s.gr", "const one = 1\rprint two\r");
    assert!(folder.run(&["check", "s.gr"]).failure(2).contains("s.gr:2:7"));
}
