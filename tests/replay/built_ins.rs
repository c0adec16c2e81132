//! Every built-in is traced and drawn on its sample, and ends as `run` does.
//!
//! A debug build also asserts that the replayed state is the one in which the engine finished.

use serde_json::json;

use crate::common::{Folder, project_files};
use crate::{rendered, svg, traced};

fn names() -> Vec<String> {
    let stem = |path: &std::path::PathBuf| path.file_stem().unwrap().to_str().unwrap().to_owned();
    project_files("scenarios", "gr").iter().map(stem).collect()
}

/// What the scenario prints first, given the value of its first run.
fn printed_for(name: &str, result: &str) -> String {
    match name {
        "guard" => result.split(['{', '}']).nth(1).unwrap().matches('(').count().to_string(),
        "trails" => result.trim_matches(['(', ')']).replace(", ", "\n"),
        _ => result.to_owned(),
    }
}

fn assert_shown(name: &str) {
    let folder = Folder::new();
    let (ticks, ending) = traced(&folder, &[name]);
    let last = ending["tick"].as_u64().unwrap();
    let result = ending["result"].as_str().unwrap();
    assert!(ticks.iter().map(|tick| tick["tick"].as_u64().unwrap()).eq(0..=last), "{name}");
    let printed = folder.run(&["run", name, "--engine", "interpreter"]).success();
    let rest = printed.strip_prefix(&printed_for(name, result));
    assert!(rest.is_some_and(|rest| rest.starts_with([' ', '\n'])), "{name}: {result}, {printed}");

    let first_word = result.split_whitespace().next().unwrap();
    assert!(svg(&folder, &[name]).contains(&format!(">Result: {first_word}")), "{name}");
    let page = String::from_utf8(rendered(&folder, &[name], "out.html")).unwrap();
    assert!(page.contains(&format!("\"result\":{}", json!(result))), "{name}");

    // Only the last few ticks, because a debug build paints slowly.
    let first = last.saturating_sub(2);
    let file = rendered(&folder, &[name, "--ticks", &format!("{first}..")], "out.gif");
    let mut decoder = gif::DecodeOptions::new().read_info(&file[..]).unwrap();
    let images = std::iter::from_fn(|| decoder.next_frame_info().unwrap().map(drop)).count();
    match ending["ending"] == "exhausted" {
        true => assert!(images > 1, "{name} floods its map"),
        false => assert_eq!(images as u64, last - first + 1, "{name}"),
    }
}

// In two halves, to use two cores.
#[test]
fn each_of_one_half_is_shown_and_ends_as_run_does() {
    names().iter().step_by(2).for_each(|name| assert_shown(name));
}

#[test]
fn each_of_the_other_half_is_shown_and_ends_as_run_does() {
    names().iter().skip(1).step_by(2).for_each(|name| assert_shown(name));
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
