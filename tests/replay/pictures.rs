//! The SVG and the GIF, and the limits on all of `render`'s files.

use std::fs;

use crate::common::{Folder, project_path};
use crate::{mischief, rendered, svg};

pub const BLUE: [u8; 3] = [0x00, 0x72, 0xB2];
const RED: [u8; 3] = [0xD5, 0x5E, 0x00];
pub const WALL: [u8; 3] = [0x3A, 0x42, 0x50];

/// How many steps the longest line of this colour has.
pub fn longest_line(picture: &str, [red, green, blue]: [u8; 3]) -> usize {
    let opening = format!("<polyline stroke=\"#{red:02x}{green:02x}{blue:02x}\"");
    let lines = picture.lines().filter(|line| line.starts_with(&opening));
    lines.map(|line| line.matches(',').count() - 1).max().unwrap_or(0)
}

/// For each image as a viewer shows it, how many pixels have this colour.
pub fn pixels_of(file: &[u8], colour: [u8; 3]) -> Vec<usize> {
    let mut decoder = gif::DecodeOptions::new().read_info(file).unwrap();
    let width = usize::from(decoder.width());
    let mut screen = vec![false; width * usize::from(decoder.height())];
    let mut counts = Vec::new();
    while let Some(image) = decoder.read_next_frame().unwrap() {
        let palette = image.palette.as_ref().unwrap().as_chunks::<3>().0;
        for (pixel, code) in screen[usize::from(image.top) * width..].iter_mut().zip(&*image.buffer)
        {
            if Some(*code) != image.transparent {
                *pixel = palette[usize::from(*code)] == colour;
            }
        }
        counts.push(screen.iter().filter(|pixel| **pixel).count());
    }
    counts
}

#[test]
fn the_readme_shows_what_the_commands_make() {
    let folder = Folder::new();
    for (args, file) in [(&["robot", "--case", "2"][..], "robot.svg"), (&["chase"], "chase.gif")] {
        let kept = fs::read(project_path("docs/pictures").join(file)).unwrap();
        assert!(rendered(&folder, args, file) == kept, "docs/seeing.md says how to remake {file}");
    }
}

#[test]
fn a_loop_and_its_lead_in_differ_in_colour() {
    let picture = svg(&Folder::new(), &["robot", "--case", "2"]);
    assert_eq!((longest_line(&picture, BLUE), longest_line(&picture, RED)), (3, 8));
    let red = pixels_of(&rendered(&Folder::new(), &["robot", "--case", "2"], "out.gif"), RED);
    assert!(red[3] == red[0] && red[4] > red[3] && red[10] > red[4], "{red:?}");
}

#[test]
fn a_route_lies_over_the_arrival_times() {
    let folder = Folder::new();
    folder.write("in.txt", "2 3\nA.B\n.#.\n");
    let picture = svg(&folder, &["labyrinth", "in.txt"]);
    assert_eq!(longest_line(&picture, BLUE), 2);
    assert!(
        picture.contains("first reached at tick 0 to 2") && picture.contains("fill=\"#fff8d6\"")
    );
}

#[test]
fn walls_come_and_go() {
    let walls = pixels_of(&rendered(&Folder::new(), &["maze"], "out.gif"), WALL);
    let stand: Vec<bool> = walls.iter().map(|pixels| *pixels > 1000).collect();
    assert_eq!(stand, [false, true].repeat(4));
}

#[test]
fn levels_stand_side_by_side_and_an_endless_grid_grows() {
    let folder = Folder::new();
    let dungeon = svg(&folder, &["dungeon"]);
    assert!(dungeon.contains(">level 0<") && dungeon.contains(">level 1<"));
    assert!(svg(&folder, &["virus"]).contains(">-4<"));
}

/// Each file is under the size, and both it and standard error say what is left out.
fn assert_bounded(folder: &Folder, args: &[&str], words: &str) {
    for file in ["out.svg", "out.gif", "out.html"] {
        let ran = folder.run(&[&["render", "-o", file], args].concat());
        assert!(ran.code == 0 && ran.stderr.contains(words), "{file}: {}", ran.stderr);
        let bytes = fs::read(folder.path().join(file)).unwrap();
        assert!(bytes.len() < 3 << 20, "{file} has {} bytes", bytes.len());
        assert!(file == "out.gif" || String::from_utf8(bytes).unwrap().contains(words), "{file}");
    }
}

#[test]
fn a_billion_ticks_give_bounded_files() {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        "simulate on blank(1, 7) {
           edges wrap
           agent runner at (0, 0) { move east }
           stop at 1_000_000_000 => runner.pos
         }",
    );
    assert_bounded(&folder, &["s.gr"], "of the 1000000001 ticks are shown, evenly spread");
    assert!(folder.read("out.svg").contains("Result: (0, 6)"));
}

#[test]
fn a_map_of_1500_by_1500_gives_bounded_files() {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        "input { grid of \".x\" }
         simulate { agent jumper at (0, 0) { move (499, 499) }; stop at 3 => jumper.pos }",
    );
    let mut random = fastrand::Rng::with_seed(1);
    let mut row = |_| {
        (0..1500).map(|_| if random.bool() { 'x' } else { '.' }).chain(['\n']).collect::<String>()
    };
    folder.write("in.txt", (0..1500).map(&mut row).collect::<String>());
    assert_bounded(&folder, &["s.gr", "in.txt"], "a square stands for");
}

#[test]
fn a_large_map_is_cut_to_the_action() {
    let folder = Folder::new();
    folder.write(
        "s.gr",
        "simulate on blank(700, 700) { agent ant at (100, 200) { move east }; stop at 3 => 0 }",
    );
    assert!(svg(&folder, &["s.gr"]).contains("only those from (92, 192) to"));
}

#[test]
fn a_long_trail_does_not_hide_the_cells_that_it_wrote() {
    let folder = Folder::new();
    folder.write("in.txt", "2500\n.\n");
    let picture = svg(&folder, &["virus", "in.txt"]);
    assert!(picture.contains("the trail is left out") && !picture.contains("<polyline"));
}

#[test]
fn text_stays_text_in_a_still() {
    let picture = svg(&mischief(), &["mischief.gr", "mischief.txt"]);
    assert!(picture.contains("&lt;/script&gt;&lt;b&gt;?[31mbold?"), "{picture}");
    assert!(!picture.contains("<script") && picture.chars().all(|c| c == '\n' || !c.is_control()));
}

#[test]
fn a_file_is_replaced_only_by_force_and_only_on_success() {
    let folder = Folder::new();
    folder.write("out.svg", "mine").write("bad.txt", "no map");
    assert!(folder.run(&["render", "robot", "-o", "out.svg"]).failure(2).contains("--force"));
    folder.run(&["render", "robot", "bad.txt", "-o", "out.svg", "--force"]).failure(2);
    assert_eq!(folder.read("out.svg"), "mine");
    assert!(folder.run(&["render", "robot", "-o", "out.png"]).failure(2).contains("must end in"));
    assert!(svg(&folder, &["robot"]).starts_with("<svg"));
}
