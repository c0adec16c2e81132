//! Changes that keep a scenario or an input nearly right, which changing bytes seldom does.
//! They also bring in the built-ins and the manual's examples, so no corpus has to be stored.

// The tables of the agreement test. It uses more of them than the fuzzer does.
#[allow(dead_code)]
#[path = "../../src/scenario/agreement/draw/mod.rs"]
mod draw;
mod seeds;
mod text;

use fastrand::Rng;
use gridrule::fuzzing::is_sound;

pub use seeds::format;

/// `None` leaves the change to libFuzzer.
type Change = fn(&str, &mut Rng) -> Option<String>;

pub fn mutate(bytes: &mut [u8], size: usize, most: usize, seed: u32, change: Change) -> usize {
    let changed =
        change(&String::from_utf8_lossy(&bytes[..size]), &mut Rng::with_seed(seed.into()));
    match changed.filter(|changed| changed.len() <= most) {
        Some(changed) => {
            bytes[..changed.len()].copy_from_slice(changed.as_bytes());
            changed.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(bytes, size, most),
    }
}

pub fn any_scenario(old: &str, rng: &mut Rng) -> Option<String> {
    match rng.u8(..40) {
        0 => Some(fresh_scenario(rng)),
        1..12 => None,
        _ => Some(edited(old, rng)),
    }
}

/// Tries edits until the checker accepts one.
pub fn sound_scenario(old: &str, rng: &mut Rng) -> Option<String> {
    let tries = if rng.u8(..6) == 0 { 0 } else { 30 };
    let edit = (0..tries).map(|_| edited(old, rng)).find(|new| new != old && is_sound(new));
    Some(edit.unwrap_or_else(|| fresh_scenario(rng)))
}

pub fn input(old: &str, rng: &mut Rng) -> Option<String> {
    let choice = char::from(rng.u8(..128));
    let sample = rng.choice(format(choice as u8).samples()).unwrap_or_default();
    match (rng.u8(..20), old.split_at_checked(1)) {
        (0, _) => Some(format!("{choice}{sample}")),
        (1..10, Some((choice, input))) => {
            Some(choice.to_owned() + &text::edited(input, input, rng))
        }
        _ => None,
    }
}

fn edited(old: &str, rng: &mut Rng) -> String {
    let donor = if rng.bool() { old } else { seeds::scenario(rng) };
    text::edited(old, donor, rng)
}

fn fresh_scenario(rng: &mut Rng) -> String {
    if rng.bool() { seeds::scenario(rng).to_owned() } else { seeds::drawn(rng.u64(..)) }
}
