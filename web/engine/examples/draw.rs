//! `draw FIRST COUNT` prints the agreement test's random scenarios with these seeds, a line of JSON
//! for each. `web/tests/compiling.spec.ts` gives them to the engine.

#[path = "../../../src/scenario/agreement/draw/mod.rs"]
mod draw;

use std::error::Error;

const INPUTS_EACH: usize = 3;

fn main() -> Result<(), Box<dyn Error>> {
    let [_, first, count] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: draw FIRST COUNT".into());
    };
    for seed in (first.parse::<u64>()?..).take(count.parse()?) {
        let mut draw = draw::Draw::new(seed);
        let source = draw.scenario(None);
        let inputs: Vec<String> = (0..INPUTS_EACH).map(|_| draw.input()).collect();
        println!("{}", serde_json::json!({ "seed": seed, "source": source, "inputs": inputs }));
    }
    Ok(())
}
