//! Every built-in is traced and drawn on its sample, and ends as `run` does.
//!
//! A debug build also asserts that the replayed state is the one in which the engine finished.

use serde_json::{Value, json};

use crate::common::{Folder, project_files};
use crate::{rendered, svg, traced};

fn names() -> Vec<String> {
    let stem = |path: &std::path::PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    project_files("scenarios", "gr").iter().map(stem).collect()
}

/// The built-ins that print only something computed from their first run's value, each with that
/// value on its first sample.
const INNER_RESULTS: &[(&str, &str)] =
    &[("guard", "{(1, 1), (1, 2), (2, 0), (2, 1), (2, 2), (3, 1)}"), ("trails", "(1, 2)")];

#[test]
fn each_trace_ends_in_what_run_prints() {
    let folder = Folder::new();
    for name in names() {
        let (ticks, ending) = traced(&folder, &[&name]);
        let numbers: Vec<&Value> = ticks.iter().map(|tick| &tick["tick"]).collect();
        assert_eq!(
            json!(numbers),
            json!((0..=ending["tick"].as_i64().unwrap()).collect::<Vec<_>>()),
            "{name}"
        );
        let (result, printed) =
            (ending["result"].as_str().unwrap(), folder.run(&["run", &name]).success());
        match INNER_RESULTS.iter().find(|(own, _)| *own == name) {
            Some((_, inner)) => assert_eq!(result, *inner),
            None => {
                let rest = printed.strip_prefix(result);
                assert!(
                    rest.is_some_and(|rest| rest.starts_with([' ', '\n'])),
                    "{name}: {result} and {printed}"
                );
            }
        }
    }
}

#[test]
fn each_still_and_page_shows_the_result() {
    let folder = Folder::new();
    for name in names() {
        let result = traced(&folder, &[&name]).1["result"].take();
        let first_word = result.as_str().unwrap().split_whitespace().next().unwrap();
        assert!(svg(&folder, &[&name]).contains(&format!(">Result: {first_word}")), "{name}");
        let page = String::from_utf8(rendered(&folder, &[&name], "out.html")).unwrap();
        assert!(page.contains(&format!("\"result\":{result}")), "{name}");
    }
}

/// Only the last few ticks, because a debug build paints slowly.
#[test]
fn each_animation_has_an_image_for_each_tick() {
    let folder = Folder::new();
    for name in names() {
        let ending = traced(&folder, &[&name]).1;
        let last = ending["tick"].as_u64().unwrap() as usize;
        let first = last.saturating_sub(3);
        let file = rendered(&folder, &[&name, "--ticks", &format!("{first}..")], "out.gif");
        let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
        let images = std::iter::from_fn(|| decoder.next_frame_info().unwrap().map(drop)).count();
        match ending["ending"] == "exhausted" {
            true => assert!(images > 1, "{name} floods its map"),
            false => assert_eq!(images, last - first + 1, "{name}"),
        }
    }
}

/// The row, the column and the character of each cell in the last frame.
fn last_cells(name: &str) -> Vec<(usize, usize, char)> {
    let ticks = traced(&Folder::new(), &[name, "--grid"]).0;
    let rows = ticks.last().unwrap()["grid"].as_array().unwrap().iter().enumerate();
    rows.flat_map(|(row, line)| {
        line.as_str().unwrap().chars().enumerate().map(move |(col, cell)| (row, col, cell))
    })
    .collect()
}

#[test]
fn the_answers_can_be_read_off_the_last_frames() {
    let answer = |name: &str| -> usize {
        Folder::new().run(&["run", name]).success().lines().next().unwrap().parse().unwrap()
    };
    let count = |name: &str, wanted: char| {
        last_cells(name).iter().filter(|(.., cell)| *cell == wanted).count()
    };
    assert_eq!(count("life", '#'), answer("life"));
    assert_eq!(count("seats", '#'), answer("seats"));
    assert_eq!(count("lumber", '#') * count("lumber", '|'), answer("lumber"));
    let boxes = last_cells("warehouse").into_iter().filter(|(.., cell)| *cell == 'O');
    assert_eq!(boxes.map(|(row, col, _)| 100 * row + col).sum::<usize>(), answer("warehouse"));

    let last = |name: &str| traced(&Folder::new(), &[name]).0.pop().unwrap();
    assert_eq!(last("virus")["variables"]["infections"], answer("virus").to_string());
    assert_eq!(last("reindeer")["variables"]["cost"], answer("reindeer").to_string());
    let meeting = last("chase");
    assert_eq!(meeting["tick"], answer("chase"));
    assert_eq!(meeting["agents"][0]["pos"], meeting["agents"][1]["pos"]);
}
