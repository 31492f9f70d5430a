//! Cases, templates and `--each`.

use std::io::{BufRead, BufReader};

use serde_json::json;

use super::{ENDLESS, Folder, JUGS, STAIRS, TEASER, piped, solve};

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

#[test]
fn several_files_make_one_table_and_a_bad_one_stops_no_other() {
    let folder = Folder::new().with("pack/a.toml", template()).with("pack/b.toml", "[moves").with("c.toml", STAIRS);
    let run = folder.solve(&["count", "pack", "c.toml", "--json"]).exits(2);
    assert_eq!(run.column("/moves"), json!([1, 5, null, 2]));
    assert_eq!(run.column("/file")[3], "c.toml");
    folder.solve(&["pack/a.toml", "c.toml", "--set", "top=6"]).exits(0).prints("file  ").prints("3 runs");
    folder.solve(&["explore", "pack", "-o", "a.svg"]).exits(2).complains("takes one puzzle");
}

#[test]
fn shards_laid_end_to_end_are_the_whole_table() {
    let table = |shard: &str| {
        let run = solve(&["explore", TEASER, "--each", "hole=0..6", "--format", "csv", "--shard", shard]).exits(0);
        run.csv().into_iter().map(|row| row[..6].join(" ")).collect::<Vec<_>>()
    };
    let whole = table("1/1");
    assert_eq!(whole[..2], ["hole status positions depth goals dead_ends", "0 explored 3016 13 4 118"]);
    assert_eq!(["1/3", "2/3", "3/3"].map(table).concat(), [0, 1, 4, 7, 2, 5, 3, 6].map(|row| whole[row].clone()));
}

#[test]
fn show_takes_its_share_of_a_template_s_cases() {
    let folder = Folder::new().with("a.toml", template());
    let shown = |shard| folder.solve(&["show", "a.toml", "--json", "--shard", shard]).exits(0).column("/case");
    assert_eq!(["1/2", "2/2"].map(shown), [json!(["low"]), json!(["high"])]);
}

#[test]
fn listings_come_in_order_with_any_number_of_threads() {
    let listed =
        |threads| solve(&[TEASER, "--each", "hole=0..5", "--all", "--limit", "3", "--json", "--threads", threads]);
    assert_eq!(listed("4").exits(0).stdout, listed("1").stdout);
    assert_eq!(listed("4").lines().len(), 18);
}

#[test]
fn the_first_results_appear_while_a_later_case_is_running() {
    let cases = "[[cases]]\nname = 'quick'\ngoal.when = 'x == 1'\nexpect.moves = 2\n[[cases]]\nname = 'endless'\nexpect.positions = 1";
    let folder = Folder::new().with("a.toml", format!("template = true\n{ENDLESS}{cases}"));
    for command in
        [&["--search", "bfs"][..], &["--search", "bfs", "--json"], &["--all"], &["--format", "csv"], &["check"]]
    {
        for threads in ["1", "2"] {
            let mut child = folder.command(&[command, &["a.toml", "--threads", threads]].concat()).spawn().unwrap();
            let mut lines = BufReader::new(child.stdout.take().unwrap()).lines();
            assert!(
                lines.any(|line| line.unwrap().contains("quick")) && child.try_wait().unwrap().is_none(),
                "{command:?}"
            );
            child.kill().and_then(|()| child.wait()).unwrap();
        }
    }
}
