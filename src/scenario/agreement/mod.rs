//! Draws random scenarios and grids, and holds every engine to the interpreter: the same output,
//! history included, or the same error.
//!
//! `AGREEMENT_SECONDS=3600` makes it go on for that long, and `AGREEMENT_SEED` sets the first seed.

mod draw;

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use crate::diagnostic::{Cause, Fallible};
use crate::engine::{Engine, Halt, Watch};
use crate::ir::{Action, Expr, ExprKind, Program};
use crate::runtime::Thresholds;
use crate::scenario::{Options, Scenario};
use draw::Draw;

const QUICK_SCENARIOS: u64 = 130;
const INPUTS_EACH: usize = 6;

/// Nested loops of choices can have billions of outcomes. Such a scenario is passed over.
const PATIENCE: Duration = Duration::from_secs(10);

fn setting(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect("a setting is a number"))
}

/// Names the seed if an engine panics.
struct Blame(u64);

impl Drop for Blame {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("the seed was {}", self.0);
        }
    }
}

/// The inputs are small, so the thresholds must be too for every way of working to be reached.
fn thresholds(seed: u64) -> Thresholds {
    let mut rng = fastrand::Rng::with_seed(seed);
    let usual = Thresholds::default();
    Thresholds {
        hot: [3, 24, usual.hot][rng.usize(..3)],
        long_run: 16,
        fewest_tiled: 1,
        sparse: [1, 4, usual.sparse][rng.usize(..3)],
        cells_per_change: [1, 4][rng.usize(..2)],
        fewest_followed: 12,
        scans_before_index: rng.usize(..3),
        fewest_stencilled: [0, usual.fewest_stencilled][rng.usize(..2)],
        rounds_before_tiles: rng.i64(0..3),
        dense_bits: [0, usual.dense_bits, usual.dense_bits][rng.usize(..3)],
        fewest_ordered_bits: 0,
        most_flooded: [1, 5, usual.most_flooded][rng.usize(..3)],
        fewest_recycled: 1,
        stretch: [1, 5, usual.stretch][rng.usize(..3)],
        unrolling: [0, 100, usual.unrolling, usual.unrolling][rng.usize(..4)],
        tailored_inputs: [1, 6][rng.usize(..2)],
        cells_per_state: [4, 1000][rng.usize(..2)],
        cached_pool_bits: [0, usual.cached_pool_bits][rng.usize(..2)],
        fewest_fetched: 1,
        fewest_reduced: rng.i64(1..4),
        sweeps_per_listing: rng.usize(1..4),
        fewest_narrowed: [1, 1, usual.fewest_narrowed][rng.usize(..3)],
        most_board_bits: [0, 12, usual.most_board_bits, usual.most_board_bits][rng.usize(..4)],
        most_buckets: [2, 8, usual.most_buckets][rng.usize(..3)],
        least_credit: [0, 0, 4, usual.least_credit][rng.usize(..4)],
        meetings_per_visit: [0, 100][rng.usize(..2)],
        fewest_sifted: rng.usize(1..4),
    }
}

/// The scenario with each cached value worked out afresh, if it has any. Every engine trusts the
/// checker's caches, so only this can show a stale one.
fn without_caches(text: &str) -> Option<Scenario> {
    let mut scenario = Scenario::parse(text, &[]).ok()?;
    let mut has_any = false;
    let mut uncache = |whole: &mut Expr| {
        whole.visit_mut(&mut |part| {
            while let ExprKind::Cached(_, value) = &part.kind {
                *part = Expr::clone(value);
                has_any = true;
            }
        })
    };
    let Program { main, runs, functions, .. } = &mut scenario.program;
    runs.iter_mut().for_each(|run| run.edit_exprs(&mut uncache));
    for block in functions.iter_mut().map(|function| &mut function.body).chain([main]) {
        Action::edit_exprs(block, &mut uncache);
    }
    has_any.then_some(scenario)
}

/// How many inputs had an answer and not an error, or `None` if the checker refuses the scenario.
fn compare(seed: u64) -> Option<usize> {
    let mut draw = Draw::new(seed);
    let _blame = Blame(seed);
    let text = draw.scenario(std::env::var("AGREEMENT_FAMILY").ok().as_deref());
    let mut scenario = Scenario::parse(&text, &[]).ok()?;
    scenario.set_thresholds(thresholds(seed));
    let uncached = without_caches(&text);
    let mut answered = 0;
    for _ in 0..INPUTS_EACH {
        let input = draw.input();
        let output = |scenario: &Scenario, engine, threads, trial| {
            let watch = Watch::default();
            let options = Options { engine, threads, trial, ..Options::default() };
            let output = std::thread::scope(|scope| {
                let (_running, ended) = mpsc::channel::<()>();
                let watch = &watch;
                scope.spawn(move || {
                    if engine == Engine::Interpreter
                        && ended.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout)
                    {
                        watch.halt(Halt::TimedOut);
                    }
                });
                scenario.output(input.as_bytes(), options, watch)
            });
            assert_eq!(watch.leaks(), 0, "seed {seed}: {engine:?} kept an object\n{text}\n{input}");
            output
        };
        let expected = output(&scenario, Engine::Interpreter, 1, Duration::ZERO);
        if expected.as_ref().is_err_and(|fault| fault.message.contains("time limit")) {
            break;
        }
        // How far an engine has come when it meets a limit is its own affair.
        let is_limit = |output: &Fallible<String>| {
            output.as_ref().is_err_and(|fault| fault.cause == Cause::Limit)
        };
        if let (Some(uncached), Ok(expected)) = (&uncached, &expected) {
            let found = output(uncached, Engine::Interpreter, 1, Duration::ZERO);
            assert!(
                found.as_ref() == Ok(expected) || is_limit(&found),
                "seed {seed}: a cache changes the answer\n{text}\n{input}\ngot  {expected:?}\nwant {found:?}"
            );
        }
        let short = Duration::from_micros(1 << (seed % 12));
        for (engine, threads, trial) in [
            (Engine::Auto, 1, Duration::ZERO),
            (Engine::Jit, 1, Duration::ZERO),
            (Engine::Auto, 2, Duration::ZERO),
            (Engine::Auto, 1, short),
        ] {
            let found = output(&scenario, engine, threads, trial);
            assert!(
                found == expected || is_limit(&found) && is_limit(&expected),
                "seed {seed}: {engine:?} on {threads} thread(s), trial {trial:?}\n{text}\n{input}\ngot  {found:?}\nwant {expected:?}"
            );
        }
        answered += usize::from(expected.is_ok());
    }
    Some(answered)
}

#[test]
fn every_engine_agrees_with_the_interpreter() {
    let first = setting("AGREEMENT_SEED").unwrap_or(0);
    let started = Instant::now();
    let goes_on = |seed: &u64| match setting("AGREEMENT_SECONDS") {
        Some(seconds) => started.elapsed() < Duration::from_secs(seconds),
        None => seed - first < QUICK_SCENARIOS,
    };
    let results: Vec<Option<usize>> =
        crate::limits::with_stack(|| (first..).take_while(goes_on).map(compare).collect());
    let checked = results.iter().flatten().count();
    let answered = results.iter().flatten().sum::<usize>();
    println!(
        "{} scenarios drawn, {checked} well typed, {} inputs, {answered} without an error",
        results.len(),
        checked * INPUTS_EACH
    );
    assert!(checked * 3 > results.len() * 2, "too few scenarios pass the checker");
    // Some families are mostly about errors.
    if std::env::var_os("AGREEMENT_FAMILY").is_none() {
        assert!(answered * 2 > checked * INPUTS_EACH, "too many inputs end in an error");
    }
}

/// A case that seems to leak makes the next one start with a new heap.
#[test]
fn a_constant_that_changes_its_form_is_no_leak() {
    let keys = "1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 9_000_000";
    for rules in [
        format!("print sum(key % n for key in [{{{keys}}}][n - 1])"),
        "var due = {1: 2}\nsimulate { stop when time + n - 1 in due => 0\nstop at 5 => 1 }"
            .to_owned(),
        r#"print take("aéb", n + 1), ["né", "où"][n][n]"#.to_owned(),
    ] {
        let scenario = Scenario::parse(&format!("input cases {{ line n }}\n{rules}"), &[]).unwrap();
        let options = Options { engine: Engine::Jit, ..Options::default() };
        let watch = Watch::default();
        assert!(scenario.output(&b"1\n1\n"[..], options, &watch).is_ok(), "{rules}");
        assert_eq!(watch.leaks(), 0, "{rules}");
    }
}
