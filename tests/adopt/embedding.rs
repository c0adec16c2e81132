//! The library, through its public items alone.

use std::thread;

use gridrule::{Ending, ErrorKind, Scenario};

#[test]
fn one_scenario_answers_many_inputs_on_many_threads() {
    let robot = Scenario::built_in("robot").unwrap();
    let walk = |cols: usize| {
        let input = format!("1 {cols} 1\n{}\n", "E".repeat(cols)).repeat(50) + "0 0 0\n";
        let answers = robot.run(input).unwrap();
        assert_eq!(answers.len(), 50);
        for answer in answers {
            assert_eq!(answer.output, format!("{cols} step(s) to exit\n"));
            let runs: Vec<_> = answer.runs.iter().map(|run| (run.ending, run.time)).collect();
            assert_eq!(runs, [(Ending::When, Some(cols as i64))]);
        }
    };
    thread::scope(|scope| (1..=10).for_each(|cols| _ = scope.spawn(move || walk(cols))));
}

#[test]
fn errors_say_what_is_to_blame_and_where() {
    let scenario = Scenario::parse("input { line n }\nprint 6 / n").unwrap();
    let error = scenario.output("zero\n").unwrap_err();
    assert_eq!((error.kind, error.in_input), (ErrorKind::Input, Some((1, 1))));
    let error = scenario.run("0\n").unwrap_err();
    assert_eq!((error.kind, error.in_scenario), (ErrorKind::Run, Some((2, 7))));
    assert!(error.to_string().ends_with("(scenario 2:7)"), "{error}");
    assert_eq!(scenario.output("3\n").unwrap(), "2\n");

    let deep = format!("print {}1{}", "(".repeat(1000), ")".repeat(1000));
    assert_eq!(Scenario::parse(&deep).unwrap_err().kind, ErrorKind::Limit);
    let error = Scenario::parse_with("param side = 1\nprint side", &[("sied", "2")]).unwrap_err();
    assert_eq!(error.help.as_deref(), Some("did you mean `side`?"));
}
