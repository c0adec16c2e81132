//! What a release promised, which every later version must keep.
//!
//! The folder named after a release is frozen: when a test here fails, mend gridrule and not the
//! folder. What has been added since goes into `next`, which the next release renames and freezes.

#[path = "0.1/api.rs"]
mod api_0_1;
#[cfg(unix)]
mod calls;
#[path = "../common/mod.rs"]
mod common;
mod surface;

use common::{Folder, project_files, project_path};

const RELEASES: [&str; 2] = ["0.1", "next"];

/// The text of this file in each release's folder.
fn frozen(name: &str) -> impl Iterator<Item = String> {
    let path = move |release| project_path(&format!("tests/promises/{release}/{name}"));
    RELEASES.into_iter().map(move |release| std::fs::read_to_string(path(release)).unwrap())
}

fn assert_samples_pass(folder: &str) {
    let files = |release| project_files(&format!("tests/promises/{release}/{folder}"), "gr");
    let paths: Vec<_> = RELEASES.into_iter().flat_map(files).collect();
    assert!(!paths.is_empty());
    for engine in ["interpreter", "auto"] {
        let paths = paths.iter().map(|path| path.to_str().unwrap());
        let args: Vec<&str> = ["test", "--engine", engine].into_iter().chain(paths).collect();
        Folder::new().run(&args).success();
    }
}

#[test]
fn the_language_means_what_it_meant() {
    assert_samples_pass("language");
}

#[test]
fn the_puzzles_have_the_answers_that_they_had() {
    assert_samples_pass("puzzles");
}
