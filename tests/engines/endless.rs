//! Endless grids whose cells lie far apart, against answers that are worked out without a grid.

use crate::common::Folder;

const ENGINES: [&str; 3] = ["auto", "jit", "interpreter"];

fn answer(scenario: &str, engine: &str) -> String {
    let args = ["run", "s.gr", "--engine", engine, "--timeout", "200"];
    Folder::new().write("s.gr", scenario).run(&args).success()
}

#[test]
fn gliders_that_fly_apart_pass_the_size_of_any_window() {
    // A glider moves one cell along each axis in four generations.
    let scenario = r####"
        const start = grid_of(["###....", "#......", ".#.....", ".......", ".....#.", "......#", "....###"])
        simulate on start {
          edges endless '.'
          var first = find_all('#')
          cells {
            '#' if around('#', compass) not in 2..3 => '.'
            '.' if around('#', compass) == 3        => '#'
          }
          stop at 68_000 => find_all('#') == {p + sign(p.row - 3) * 17_000 for p in first}
        }"####;
    assert_eq!(answer(scenario, "auto"), "true\n");
}

#[test]
fn cells_far_apart_follow_the_rule_as_a_set_does() {
    for (rule, next) in [
        (
            "around('#', compass) == 3 or cell == '#' and around('#', compass) == 2",
            "n == 3 or p in live and n == 2",
        ),
        ("around('#', compass) == 1 + pos.row % 2", "n == 1 + p.row % 2"),
    ] {
        let scenario = format!(
            "const shape = [(0, 1), (0, 2), (1, 0), (1, 1), (2, 1)]
            simulate on blank(1, 1) {{
              edges endless '.'
              var live = {{p + far for p in shape for far in [(14, -2), (5_000_000, 13), (-99, 1 << 33)]}}
              tick {{
                for p in live if time == 1 {{ grid[p] = '#' }}
                cells {{ _ if {rule} => '#'; _ => '.' }}
                live = {{p for p, n in counts(q + d for q in live for d in compass) if {next}}}
              }}
              stop when time > 0 and find_all('#') != live => \"differs at {{time}}\"
              stop at 12 => count(live) > 20
            }}"
        );
        for engine in ENGINES {
            assert_eq!(answer(&scenario, engine), "true\n", "{engine}: {rule}");
        }
    }
}

#[test]
fn a_long_diagonal_trail_can_be_written_and_read() {
    let scenario = "
        simulate on filled(1, 1, 0) {
          edges endless 0
          tick { grid[(time, -time)] = grid[(time - 1, 1 - time)] + 2 }
          stop at 40_000 => sum(grid[(i, -i)] + grid[(i, i + 1)] for i in 0..40_000)
        }";
    for engine in ENGINES {
        assert_eq!(answer(scenario, engine), format!("{}\n", 40_000 * 40_001), "{engine}");
    }
}

#[test]
fn a_cube_keeps_far_cells_too() {
    let scenario = "
        input { line levels, rows, cols; grid levels by rows by cols of \".#\" }
        simulate {
          edges endless '.'
          tick {
            if time == 1 { grid[(7, 1 << 20, -5)] = '#' }
            cells { _ => grid[pos + (1, 0, -3)] }
          }
          stop at 5 => find_all('#')
        }";
    for engine in ENGINES {
        let args = ["run", "s.gr", "--engine", engine];
        let found = Folder::new().write("s.gr", scenario).pipe(&args, "1 1 2\n.#\n").success();
        assert_eq!(found, "{(-5, 0, 16), (2, 1048576, 10)}\n", "{engine}");
    }
}

#[test]
fn counting_the_background_is_an_error_at_the_search_for_it() {
    let scenario = "
        simulate on blank(1, 1) {
          edges endless '.'
          tick { grid[0, 0] = '#' }
          stop when count(find_all(\"x.\"[time])) > 0 => 0
          stop at 1 => 0
        }";
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    for engine in ENGINES {
        let ran = folder.run(&["run", "s.gr", "--engine", engine]);
        assert!(ran.stderr.contains("s.gr:5:27"), "{}", ran.stderr);
    }
}

#[test]
fn an_error_in_the_background_shows_the_number_that_it_read() {
    let scenario = "
        input { line k }
        simulate on filled(1, 1, 0) { edges endless 3; cells { _ => cell * k }; stop at 2 => 0 }";
    let folder = Folder::new();
    folder.write("s.gr", scenario);
    for engine in ENGINES {
        let ran = folder.pipe(&["run", "s.gr", "--engine", engine], "4000000000\n");
        assert!(ran.stderr.contains("1 │ 4000000000"), "{}", ran.stderr);
    }
}
