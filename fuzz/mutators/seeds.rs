//! The scenarios to start from.

use std::sync::LazyLock;

use fastrand::Rng;
use gridrule::fuzzing::{Format, built_ins, is_sound};

use crate::draw::Draw;

const PAGES: [&str; 5] = [
    include_str!("../../docs/cookbook.md"),
    include_str!("../../docs/input.md"),
    include_str!("../../docs/judging.md"),
    include_str!("../../docs/language.md"),
    include_str!("../../docs/tutorial.md"),
];

static SCENARIOS: LazyLock<Vec<&str>> = LazyLock::new(|| {
    let fenced = PAGES.iter().flat_map(|page| page.split("```gridrule").skip(1));
    let examples = fenced.filter_map(|rest| Some(rest.split_once('\n')?.1.split_once("```")?.0));
    built_ins().chain(examples).filter(|text| is_sound(text)).collect()
});

static FORMATS: LazyLock<Vec<Format>> = LazyLock::new(|| {
    let reading = SCENARIOS.iter().filter(|text| text.contains("input "));
    reading.map(|text| Format::new(text)).filter(|format| !format.samples().is_empty()).collect()
});

/// Drawing is slow beside an edit, so these stand ready.
static DRAWN: LazyLock<Vec<String>> = LazyLock::new(|| (0..200).map(drawn).collect());

/// A random scenario with a random sample.
pub fn drawn(seed: u64) -> String {
    let mut draw = Draw::new(seed);
    let scenario = draw.scenario(None);
    format!("{scenario}sample \"\"\"\n{}{}\"\"\" => \"\"\n", draw.input(), draw.input())
}

pub fn scenario(rng: &mut Rng) -> &'static str {
    match rng.u8(..3) {
        0 => &DRAWN[rng.usize(..DRAWN.len())],
        _ => SCENARIOS[rng.usize(..SCENARIOS.len())],
    }
}

pub fn format(choice: u8) -> &'static Format {
    &FORMATS[usize::from(choice) % FORMATS.len()]
}
