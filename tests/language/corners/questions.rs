//! Estimates, dearest paths, sums, games and chance, at their corners.

use crate::common::Folder;
use crate::engines::{assert_prints, assert_refused};

const WALK: &str = "agent a at (0, 0) { move any orthogonal }";

#[test]
fn an_estimate_that_is_too_high_shows_both_states() {
    let run = format!(
        "search on blank(1, 4) {{ {WALK}; estimate 2 * (3 - a.pos.col); stop when a.pos.col == 3 => time }}"
    );
    assert_refused(
        &run,
        "",
        &["the estimate is 6", "an estimate of 4", "from a.pos = (0, 0) to a.pos = (0, 1)"],
    );
}

#[test]
fn an_estimate_keeps_the_route_the_bound_and_a_deadline() {
    let run = |bound: i64| {
        format!(
            "search on blank(3, 3) within {bound} {{ {WALK}; tick {{ require time <= 4 }}; estimate manhattan(a.pos, (2, 2))
             stop when a.pos == (2, 2) => spell(route(a), \"NESW\"); stop on exhausted => \"far\" }}"
        )
    };
    assert_prints(&run(4), "", "EESS");
    assert_prints(&run(3), "", "far");
}

#[test]
fn test_notices_an_estimate_that_hides_the_best_path() {
    let text = "search { var n = 0; tick { choose d in [1, 2]; n += d; cost d * d }
        estimate if n == 1 then 9 else 0; stop when n >= 2 => cost }\nsample \"\" => \"4\"";
    let error = Folder::new().write("a.gr", text).run(&["test", "a.gr"]).failure(1);
    assert!(error.contains("without its estimate"), "{error}");
}

#[test]
fn a_question_with_no_answer_is_an_ending_or_an_error() {
    let cases = [
        ("search", "maximise", "loop that pays for ever"),
        ("total", "", "has no end of paths"),
        ("game", "tick { score 1 }", "can go on for ever"),
    ];
    for (kind, line, words) in cases {
        let run =
            format!("{kind} on blank(2, 2) {{ {line}\n{WALK}\nstop when a.pos == (1, 1) => 1\n}}");
        assert_refused(&run, "", &[words, "stop on endless"]);
        assert_prints(&run.replace("\n}", "\nstop on endless => \"endless\" }"), "", "endless");
    }
}

#[test]
fn a_choice_that_pays_for_staying_is_endless() {
    let run = "average { AIM; var n = 0; tick { either { chance d in [0, 1]; n = d } or {} }
        stop when n == 1 => time; stop on endless => \"endless\" }";
    assert_prints(&run.replace("AIM", "minimise"), "", "2.0");
    assert_prints(&run.replace("AIM", "maximise"), "", "endless");
}

#[test]
fn a_count_that_does_not_fit_is_an_error() {
    let run = "total { var n = 0; tick { n = 0; choose _ in 1..2 }; stop at 63 => 1 }";
    assert_refused(run, "", &["does not fit", "modulo"]);
    assert_prints(&run.replace("63", "62"), "", &(1_i64 << 62).to_string());
}

#[test]
fn each_side_can_have_its_own_move() {
    // Adding 1 or 2 against always 1, up to 4. Only the first side can decide who gets there.
    let run = "game { var n = 0; side ann { choose d in [1, 2]; n += d }; side bob { n += 1 }
        stop when n >= 4 won by mover => \"{mover} {n} {time}\" }";
    assert_prints(run, "", "ann 4 3");
}

#[test]
fn a_state_with_no_outcome_comes_to_the_deadline() {
    let run = "input { grid of \".#\" with one 'S' }\nwall '#'\n\
               average { agent a at 'S' { chance d in orthogonal; move d }\nstop at 2 => time }";
    assert_prints(run, "S#.", "2.0");
}

#[test]
fn the_mover_is_compared_with_a_side_by_its_name() {
    let game = |sides: &str, name: &str| {
        format!("game on blank(1, 3) {{ {sides}\nstop when mover == {name} => time }}")
    };
    assert_prints(&game("side ann { }\nside bob { }", "bob"), "", "0");
    assert_prints(&game("agent a at (0, 0) { wait }\nagent b at (0, 1) { wait }", "a"), "", "1");
}

#[test]
fn the_summed_number_of_a_text_is_the_one_of_the_path_or_else_the_last() {
    let three_ways = |run: &str, stops: &str| {
        let pick = if run == "total" { "choose" } else { "chance" };
        format!("const M = 7\n{run} {{ var m = 0; tick {{ {pick} k in 1..3; m = k }}; {stops} }}")
    };
    for (text, expected) in [
        ("Case {case}: {1}", "Case 1: 3"),
        ("ways: {1}", "ways: 3"),
        ("{M}", "21"),
        ("Case {case}: {M}", "Case 1: 21"),
        ("{case + 9} points after {M} rounds", "30 points after 7 rounds"),
        ("for {case + 9}: {1}", "for 10: 3"),
        ("{m} of {M}", "6 of 7"),
        ("{M} and {m} in case {case}", "7 and 6 in case 1"),
    ] {
        assert_prints(
            &three_ways("total", &format!("stop when m > 0 => \"{text}\"")),
            "",
            expected,
        );
    }
    let stops = "stop when m == 1 => \"{case}: {1:.2}\"; stop when m > 1 => \"{case}: {0:.2}\"";
    assert_prints(&three_ways("average", stops), "", "1: 0.33");
}

#[test]
fn an_average_that_is_stuck_does_not_try_again_before_its_last_tick() {
    for ending in ["on endless", "at 9"] {
        let scenario = format!(
            "wall '#' unless time % 2 == 0
             average on grid_of([\".#\"]) {{
               agent you at (0, 0) {{ chance d in [east]; move d }}
               stop when you.pos == (0, 1) => 1
               stop {ending} => 0
             }}"
        );
        assert_prints(&scenario, "", "0.0");
    }
}

#[test]
fn within_cuts_off_the_paths_of_a_sum() {
    let rules = "within 2 { var n = 0; tick { DRAW d in 1..2; n += d }; stop when n >= 4 => 1";
    assert_prints(&format!("total {} }}", rules.replace("DRAW", "choose")), "", "1");
    let average = format!("average {}", rules.replace("DRAW", "chance"));
    assert_prints(&format!("{average}; stop on endless => 0 }}"), "", "0.25");
    assert_refused(&format!("{average} }}"), "", &["when its `within` is over"]);
}

#[test]
fn a_distinct_path_does_not_come_back_at_a_later_time() {
    let run = |opening: &str, lines: &str| {
        format!("{opening} {{ distinct\nagent a at (0, 0) {{ move any orthogonal }}\n{lines} }}")
    };
    let goal = "stop when a.pos == (1, 2) =>";
    for (opening, lines, wanted) in [
        ("total on blank(2, 3)", format!("{goal} 1"), "4"),
        ("total on blank(2, 3) within 9", format!("{goal} 1"), "4"),
        ("total on blank(2, 3) within 4", format!("{goal} 1"), "3"),
        ("total on blank(2, 3) within 9", format!("{goal} time == 5"), "1"),
        ("total on blank(2, 3)", "stop at 5 => time".to_owned(), "15"),
        (
            "search on blank(2, 3) within 9",
            format!("maximise; {goal} (time, a.pos)"),
            "(5, (1, 2))",
        ),
    ] {
        assert_prints(&run(opening, &lines), "", wanted);
    }
    for (lines, words) in [
        ("stop when time == 3 => 1", "a `stop when` that reads `time`"),
        (&format!("wall when time % 2 == pos.row + 5\n{goal} 1"), "`time % k`"),
    ] {
        assert_refused(&run("total on blank(2, 3) within 9", lines), "", &["`distinct`", words]);
    }
}

#[test]
fn the_dearest_path_adds_real_costs_exactly() {
    let level = "search on blank(1, 4) { maximise
        agent a at (0, 0) { move any orthogonal; cost 0.1 * (pos.col - was.col) }
        stop when a.pos.col == 3 => cost; stop on endless => -1 }";
    assert_prints(level, "", "0.30000000000000004");
    for (costs, wanted) in [
        ("0.3, 0.2, 0.1", "0.6"),
        ("0.1, 0.2, 0.3", "0.6"),
        ("0.1, 1000000000000000000.0, -1000000000000000000.0", "0.1"),
    ] {
        let run = format!(
            "search {{ maximise; var n = 0; tick {{ n += 1; cost [{costs}][n - 1] }}; stop when n == 3 => cost }}"
        );
        assert_prints(&run, "", wanted);
    }
}

#[test]
fn every_kind_of_run_is_exhausted_at_its_last_new_state() {
    for (kind, line, stop) in
        [("search", "", ""), ("search", "maximise", ""), ("game", "", "won by mover")]
    {
        let run = format!(
            "{kind} within 3 {{ {line}\nvar n = 0; tick {{ n += 1 }}\nstop when n == 9 {stop} => 0; stop on exhausted => time }}"
        );
        assert_prints(&run, "", "3");
    }
}

#[test]
fn never_is_no_number_in_a_sum_or_a_score() {
    let steps =
        "var n = 0; tick { choose k in 1..2; n += k; require n <= 2; STEP }; stop when n == 2";
    let run = |opening: &str, step: &str, value: &str| {
        format!("{opening}\n{} => {value} }}", steps.replace("STEP", step))
    };
    let toll = "cost if k == 2 then never else 1";
    assert_prints(&run("total {", toll, "1"), "", "1");
    assert_prints(&run("total { modulo 1000", toll, "cost"), "", "2");
    assert_prints(&run("average { minimise", toll, "cost"), "", "2.0");
    for text in [
        run("total { modulo 1000", "n += 0", "never"),
        run("total { modulo 1000; tally t = 1", "t += never", "t"),
        run("game {", "score if n == 1 then never else 5", "score"),
    ] {
        assert_refused(&text, "", &["cannot be `never`"]);
    }
}
