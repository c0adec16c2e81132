//! The order in which members act, and what happens when one fails or is removed.

use crate::engines::{assert_prints, assert_refused};

fn logged(place: &str, rules: &str) -> String {
    format!(
        "input {{ grid of any }}
         simulate {{
           tally log = \"\"
           agents bots at {place} {{ var name = cell; {rules} }}
           stop at 2 => log
         }}"
    )
}

#[test]
fn members_from_the_map_act_in_reading_order_as_they_stand() {
    // After one tick b is left of a.
    let rules = "log += name; if time == 1 { move if name == 'a' then (0, 2) else west }";
    assert_prints(&logged("\"ab\"", rules), "ab.", "abba");
}

#[test]
fn members_from_a_list_act_in_its_order() {
    assert_prints(&logged("[(0, 1), (0, 0)]", "log += name"), "ab.", "baba");
}

#[test]
fn a_removed_member_stops_at_once() {
    let itself = "log += name; if name == 'a' { remove self }; log += upper(name)";
    assert_prints(&logged("\"ab\"", itself), "ab.", "abBbB");
    let another = "log += name; for other in bots if other.name == 'b' { remove other }";
    assert_prints(&logged("\"abc\"", another), "abc", "acac");
}

#[test]
fn one_members_failure_fails_the_whole_tick() {
    let scenario = "
        input { grid of \".o\" }
        simulate { agents bots at 'o' { move east }; stop on stuck => (time, [b.pos for b in bots]) }";
    assert_prints(scenario, "o.o.", "(2, [(0, 1), (0, 3)])");
}

#[test]
fn branching_members_give_every_combination() {
    let scenario = "
        search on blank(1, 9) {
          agents bots at [(0, 1), (0, 4), (0, 7)] { move any [west, east] }
          stop when bots[1].pos == (0, 5) => best.count
        }";
    assert_prints(scenario, "", "4");
}

#[test]
fn a_single_agent_cannot_be_removed() {
    let scenario = "simulate { agent a at (0, 0) { remove self }; stop at 1 => 0 }";
    assert_refused(scenario, "", &["only a member of a group"]);
}
