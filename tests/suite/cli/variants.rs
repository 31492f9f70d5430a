//! Cases, templates and `--each`.

use serde_json::json;

use super::{JUGS, STAIRS, TEASER, piped, solve};

fn template() -> String {
    let case = |name: &str, top: u8| format!("[[cases]]\nname = '{name}'\nparams.top = {top}\n");
    format!("template = true\n{STAIRS}{}{}", case("low", 2), case("high", 9))
}

#[test]
fn a_template_runs_every_case_unless_one_is_picked() {
    let all = piped(&template(), &["-", "--json"]).exits(0);
    assert_eq!([all.column("/case"), all.column("/moves")], [json!(["low", "high"]), json!([1, 5])]);
    assert_eq!(piped(&template(), &["-", "--case", "high", "--json"]).exits(0).column("/moves"), json!([5]));
    piped(&template(), &["-", "--format", "svg"]).exits(2).complains("--case 'low'");
    piped(&template(), &["-", "--case", "hihg"]).exits(2).complains("did you mean `high`?");
}

#[test]
fn each_may_be_repeated_and_its_lines_say_their_values() {
    let run = solve(&[JUGS, "--each", "jugs.small=2..3", "--each", "target=2,4", "--json"]).exits(0);
    let row = |small, target| json!({"jugs.small": small, "target": target});
    assert_eq!(run.column("/set"), json!([row(2, 2), row(2, 4), row(3, 2), row(3, 4)]));
    assert_eq!(run.column("/moves"), json!([1, 4, 2, 6]));
}

#[test]
fn a_later_list_is_read_under_the_earlier_values() {
    let run = solve(&["explore", TEASER, "--each", "board.size=3..4", "--each", "hole=cells", "--json"]).exits(0);
    assert_eq!(run.lines().len(), 6 + 10);
}

#[test]
fn an_unsolvable_row_is_a_result_but_an_invalid_one_is_an_error() {
    solve(&[JUGS, "--each", "target=5..6"]).exits(0).prints("no solution");
    solve(&[JUGS, "--each", "target=3..4", "--max-moves", "2"]).exits(3).prints("none within 2 moves");
    let run = solve(&[TEASER, "--each", "hole=14..15", "--json"]).exits(2);
    assert_eq!([run.column("/status"), run.column("/set/hole")], [json!(["solved", "invalid"]), json!([14, 15])]);
    solve(&[TEASER, "--each", "hole=14..15"]).exits(2).prints("invalid").complains("15");
}

#[test]
fn a_table_is_the_same_with_any_number_of_threads() {
    let steps =
        |threads| solve(&[TEASER, "--each", "hole=cells", "--json", "--threads", threads]).exits(0).column("/steps");
    assert_eq!(steps("1"), steps("5"));
}

#[test]
fn too_many_rows_or_none_are_refused() {
    solve(&[JUGS, "--each", "jugs.small=1..400", "--each", "jugs.large=1..400"]).exits(2).complains("solve::limit");
    solve(&[JUGS, "--each", "target=4..1"]).exits(2);
}
