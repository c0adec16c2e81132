//! What `trace` prints, and the flags that all three commands share.

use insta::assert_snapshot;
use serde_json::json;

use crate::common::Folder;
use crate::{MISCHIEVOUS_INPUT, mischief, traced};

fn text(args: &[&str]) -> String {
    Folder::new().run(&[&["trace"], args].concat()).success()
}

fn with_scenario(scenario: &str) -> Folder {
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    folder
}

const PUSHER: &str = "input { grid of \".#O\" with one '@' }
wall '#'
rule push {
  move east
  if cell == 'O' {
    require free(pos + east)
    grid[pos + east] = 'O'
    cell = '.'
  }
}
simulate {
  tally waits = 0
  agent keeper at '@' { push else { wait; waits += 1 } }
  stop at 2 => waits
}
sample \"@O.#\" => \"1\"
";

#[test]
fn an_alternative_that_fails_late_is_shown_as_undone() {
    assert_snapshot!(with_scenario(PUSHER).run(&["trace", "s.gr", "--grid"]).success());
}

#[test]
fn a_search_shows_its_winning_path_and_its_changing_walls() {
    assert_snapshot!(text(&["maze", "--grid", "--ticks", "5.."]));
}

#[test]
fn a_group_shows_each_member_and_its_removal() {
    assert_snapshot!(text(&["carts"]));
}

#[test]
fn a_path_takes_the_cheaper_of_two_ways_to_one_state() {
    let folder = with_scenario(
        "search on blank(1, 3) {
           agent you at (0, 0) {
             either { move east; cost 5 }
             or     { move east; cost 2 }
           }
           stop when you.pos.col == 2 => cost
         }",
    );
    let (ticks, ending) = traced(&folder, &["s.gr"]);
    assert_eq!(ending["result"], "4");
    let codes =
        ticks[2]["events"].as_array().unwrap().iter().map(|event| (&event["line"], &event["code"]));
    assert_eq!(json!(codes.collect::<Vec<_>>()), json!([[4, "move east"], [4, "cost 2"]]));
}

#[test]
fn run_names_a_run_with_its_arguments() {
    let folder = Folder::new();
    let (ticks, ending) = traced(&folder, &["crucible", "--run", "haul(4, 10)"]);
    assert_eq!(
        (&ending["result"], &ticks[10]["agents"][0]["pos"]),
        (&json!("11"), &json!([10, 0]))
    );
    assert_eq!(traced(&folder, &["crucible"]).1["ending"], "exhausted");
    // The argument is itself a call of the run, which must not be taken for the one to show.
    assert_eq!(
        traced(&folder, &["blizzard", "--run", "cross(entrance, exit, back)"]).1["result"],
        "16"
    );
    let trapped = traced(&folder, &["guard", "--run", "traps((2, 0))"]).1;
    assert_eq!(trapped["cycle"], json!({ "start": 1, "length": 8 }));
}

#[test]
fn a_window_of_ticks_is_the_same_as_in_the_whole_trace() {
    let folder = Folder::new();
    for name in ["chase", "virus", "sokoban", "reindeer", "life"] {
        let whole = traced(&folder, &[name]).0;
        let (window, ending) = traced(&folder, &[name, "--ticks", "3..5"]);
        assert_eq!(window, whole[3..=5], "{name}");
        assert_eq!(ending["ending"], "unfinished");
    }
}

#[test]
fn a_run_with_no_end_can_be_traced_to_a_tick() {
    let folder = with_scenario(
        "simulate { agent ray at (0, 0) { move east }; stop when ray.pos.col < 0 => 0 }",
    );
    let (ticks, ending) = traced(&folder, &["s.gr", "--ticks", "1000..1001"]);
    assert_eq!(
        (&ticks[1]["agents"][0]["pos"], &ending["ending"]),
        (&json!([0, 1001]), &json!("unfinished"))
    );
}

#[test]
fn a_run_that_goes_wrong_is_shown_up_to_its_error() {
    let cases = [
        ("move east", "✗ line 2: you › move east: (0, 3) is off the grid", "is stuck"),
        ("move east else pos = (0, 0)", "tick 3 ", "enters a cycle of 3 ticks"),
        ("move east; n = 6 / (2 - pos.col)", "↶ line 2: you › move east: to (0, 2)", "zero"),
    ];
    for (action, last_words, error) in cases {
        let scenario = format!(
            "simulate on blank(1, 3) {{\n agent you at (0, 0) {{ {action} }}\n var n = 0\n stop when n < 0 => n\n}}"
        );
        let ran = with_scenario(&scenario).run(&["trace", "s.gr"]);
        assert!(ran.stdout.contains(last_words), "{}{}", ran.stdout, ran.stderr);
        assert!(ran.failure(2).contains(error));
    }
}

#[test]
fn a_long_tick_is_cut_short() {
    let folder = with_scenario(
        "simulate { var a = 0; var b = 0; tick { repeat { require a < 9000; a += 1; b += 2 } }; stop at 1 => b }",
    );
    let tick = traced(&folder, &["s.gr"]).0.remove(1);
    assert_eq!(
        (tick["events"].as_array().unwrap().len(), &tick["more_events"]),
        (40, &json!(true))
    );
    assert_eq!(tick["variables"], json!({ "a": "9000", "b": "18000" }));
}

#[test]
fn a_scenario_with_no_run_gives_one_frame() {
    let (ticks, ending) = traced(&Folder::new(), &["lakes", "--grid"]);
    assert_eq!((ticks.len(), &ticks[0]["grid"][2]), (1, &json!("W.W.W")));
    assert_eq!((&ending["ending"], &ending["result"]), (&json!("none"), &json!("2\n16")));
}

#[test]
fn walls_are_drawn_on_a_plane_with_no_map() {
    let folder = with_scenario(
        "wall when pos.col == 1 and pos.row < 1
         search { agent you at (0, 0) { move any [south, east, north] }; stop when you.pos == (0, 2) => time }",
    );
    let trace = folder.run(&["trace", "s.gr", "--grid", "--ticks", "4"]).success();
    assert!(trace.contains("..█●."), "{trace}");
}

#[test]
fn a_cell_shows_never_by_its_name() {
    let folder = with_scenario("simulate on grid_of([[0, never]]) { stop at 0 => 1 }");
    assert_eq!(traced(&folder, &["s.gr", "--grid"]).0[0]["grid"], json!(["    0 never"]));
}

#[test]
fn the_rows_of_an_endless_grid_come_with_their_origin() {
    let folder = with_scenario(
        "edges endless '.'
         simulate on blank(1, 1) { agent a at (0, 0) { move west; cell = '#' }; stop at 1 => 1 }",
    );
    let tick = &traced(&folder, &["s.gr", "--grid"]).0[1];
    let [row, col] = [0, 1].map(|axis| -tick["grid_origin"][axis].as_i64().unwrap() as usize);
    assert_eq!(tick["grid"][row].as_str().unwrap().find('#'), Some(col - 1));
}

#[test]
fn bad_calls_are_refused() {
    let refusals: [(&[&str], &str); 9] = [
        (&["robot", "--case", "3"], "there is no case 3: the input has 2 cases"),
        (&["robot", "--ticks", "11.."], "the last tick to show is 10"),
        (&["robot", "--ticks", "5..2"], "the last tick is before the first"),
        (&["robot", "--ticks", "x"], "such as `10..20`"),
        (&["crucible", "--run", "haul(4)"], "`haul` takes 2 arguments"),
        (&["crucible", "--run", "hual(4, 10)"], "[--run:1:1]"),
        (&["crucible", "--run", "haul(4,"], "[--run:1:"),
        (&["crucible", "--run", "1 + 1"], "`--run` names no run"),
        (&["robot", "missing.txt"], "cannot read `missing.txt`"),
    ];
    for (args, words) in refusals {
        let error = Folder::new().run(&[&["trace"], args].concat()).failure(2);
        assert!(error.contains(words), "{args:?}: {error}");
    }
}

#[test]
fn input_comes_from_a_pipe_and_an_empty_pipe_gets_no_sample() {
    let folder = Folder::new();
    assert!(
        folder
            .pipe(&["trace", "robot"], "1 1 1\nS\n0 0 0\n")
            .success()
            .ends_with("1 step(s) to exit\n")
    );
    assert_eq!(folder.pipe(&["trace", "robot"], "").success(), "");
}

#[test]
fn text_from_the_input_cannot_steer_the_terminal() {
    let folder = mischief();
    let args = ["trace", "mischief.gr", "mischief.txt"];
    for args in [&args[..], &[&args[..], &["--json"]].concat()] {
        let output = folder.run(args).success();
        assert!(
            output.contains("bold") && output.chars().all(|c| c == '\n' || !c.is_control()),
            "{output:?}"
        );
    }
    assert_eq!(traced(&folder, &args[1..]).1["result"], MISCHIEVOUS_INPUT.lines().next().unwrap());
}
