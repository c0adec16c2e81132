//! A simulation that is called from many starts works each state's fate out once.

use crate::common::Folder;
use crate::kernels::answer_and_stats_on;

fn ticks(stats: &str) -> usize {
    stats.lines().find_map(|line| line.strip_prefix("ticks")).unwrap().trim().parse().unwrap()
}

/// Two rows that make one loop, and under them a row that leads off the grid.
fn loop_and_exit(cols: usize) -> String {
    format!("{}v\n^{}\n{}\n", ">".repeat(cols - 1), "<".repeat(cols - 1), ">".repeat(cols))
}

#[test]
fn calls_from_every_cell_take_ticks_in_line_with_the_cells() {
    const COLS: usize = 400;
    let input = loop_and_exit(COLS);
    for (agent, result) in [
        ("at from { follow cell }", "time"),
        ("at from facing north { follow cell; heading = pos - robot.was }", "cycle.length"),
    ] {
        let scenario = format!(
            "input {{ grid of \"<>^v\" }}
             simulate moves(from) {{
               edges open
               agent robot {agent}
               stop when robot.outside => time
               stop on cycle => {result}
             }}
             print sum(moves(p) for p in grid.positions)"
        );
        let (answer, stats) = answer_and_stats_on(&scenario, &input);
        assert_eq!(answer, format!("{}\n", 4 * COLS * COLS + COLS * (COLS + 1) / 2));
        assert!(stats.contains("shared paths") && ticks(&stats) < 200 * COLS, "{stats}");
    }
}

#[test]
fn an_argument_that_the_rules_read_keeps_the_calls_apart() {
    let scenario = "
        input { grid of \"<>^v\" }
        simulate moves(from) {
          edges open
          agent robot at from { follow cell }
          stop when robot.outside or robot.pos == from + 3 * east => time
          stop on cycle => 0
        }
        print sum(moves((2, col)) for _ in 1..50 for col in 0..9)";
    let (answer, stats) = answer_and_stats_on(scenario, &loop_and_exit(10));
    assert_eq!(answer, format!("{}\n", 50 * (8 * 3 + 2 + 1)));
    assert!(!stats.contains("shared paths"), "{stats}");
}

/// The clock's period is worked out first, and an error there is ignored until a rule meets it.
#[test]
fn a_call_that_was_an_error_is_one_again() {
    let scenario = "
        input { grid of \"<>x\" }
        simulate moves(from) {
          agent robot at from { follow cell }
          stop on cycle => time
        }
        const period = sum(moves(p) for p in grid.positions)
        simulate { var n = 0; tick { n = time % period }; stop at 2 => n }";
    let input = format!("{}<x\n", ">".repeat(40));
    let ran = Folder::new().write("s.gr", scenario).pipe(&["run", "s.gr", "--stats"], input);
    assert!(ran.stderr.contains("'x' does not name a direction"), "{}", ran.stderr);
}
