//! Checks one scenario once, and answers several inputs with it, each on a thread of its own.
//!
//! Run it with `cargo run --example many_inputs --no-default-features`.

use std::thread;

use gridrule::{Ending, Error, Scenario};

const MAZE: &str = r##"
input { grid of ".#" with one 'S', one 'E' }
wall '#'

search {
  agent you at 'S' { move any orthogonal }

  stop when you.cell == 'E' => time
  stop on exhausted         => -1
}
"##;

fn main() -> Result<(), Error> {
    let maze = Scenario::parse(MAZE)?;
    thread::scope(|scope| {
        let workers = ["S.#\n#.E\n", "S#E\n", "S?E\n"].map(|map| scope.spawn(|| solve(&maze, map)));
        for worker in workers {
            match worker.join().expect("gridrule does not panic") {
                Ok(verdict) => println!("{verdict}"),
                Err(error) => println!("{:?} error: {error}", error.kind),
            }
        }
    });
    Ok(())
}

fn solve(maze: &Scenario, map: &str) -> Result<String, Error> {
    let answers = maze.run(map)?;
    let search = &answers[0].runs[0];
    Ok(match (search.ending, &search.route) {
        (Ending::When, Some(route)) => format!("{} moves: {route:?}", route.len()),
        _ => "no way through".to_owned(),
    })
}
