//! The spellings of a map, and the board that each one draws.

use puzzlespec::diagnostic::Code;

use crate::front::{fails, start, valid, with_sets};

const SIDE_VIEW: &str = "board.shape = 'grid'\npieces.o = 'o'\nlegend.' ' = 'empty'\n";
const DIGITS: &str = "board.shape = 'grid'\npieces.digit.numbers = '1..9'\n";

/// The board's cells, with what stands on those that are not empty.
#[track_caller]
fn drawn(base: &str, map: &str) -> String {
    start(&valid(&format!("{base}start.map = {map}"))).replace("=empty", "").replace("=0", "")
}

#[test]
fn a_comment_changes_no_board() {
    let board = |comment| format!("{DIGITS}board.map = [\n'oo', {comment}\n'oo']");
    assert_eq!(start(&valid(&board("# from 1964"))), "a1=0 b1=0 a2=0 b2=0");
    assert_eq!(start(&valid(&board(""))), "a1=0 b1=0 a2=0 b2=0");
}

#[test]
fn the_sky_round_an_open_level_is_part_of_the_board() {
    assert_eq!(drawn(SIDE_VIEW, "'''\n o\no\n##\n'''"), "a1 b1=o a2=o b2");
    assert_eq!(drawn(SIDE_VIEW, "'''\n\n  o\n\n  ##\n  '''"), "a1 b1 a2=o b2 a3 b3");
    assert_eq!(drawn(SIDE_VIEW, "[' o ', '###']"), "a1 b1=o c1");
    // Trailing spaces, other line ends and spaces that do not break change nothing.
    assert_eq!(drawn(SIDE_VIEW, "''' \r\n\u{a0}o   \r\no \r\n## \r\n'''"), "a1 b1=o a2=o b2");
    // A goal is padded in the same way.
    let goal = valid(&format!("{SIDE_VIEW}start.map = ['o', '##']\ngoal.map = [' o', '##']")).model.goal.unwrap();
    assert_eq!(goal.placed.len(), 2);
}

#[test]
fn the_margin_of_a_walled_level_is_not() {
    assert_eq!(drawn(SIDE_VIEW, "'''\n\n  #\n #o#\n# ##\n #\n\n'''"), "c2=o b3");
    let outlined = format!("{SIDE_VIEW}board.map = [' x', 'xx']\n");
    assert_eq!(drawn(&outlined, "[' o', 'o.']"), "b1=o a2=o b2");
}

#[test]
fn rows_do_not_fit_a_grid_that_one_line_has_drawn() {
    let maps = "pieces.t.numbers = '1..3'\nstart.map = '1 . 3 2'\ngoal.map = ['1 2', '3 .']";
    fails(&format!("board.shape = 'grid'\n{maps}"), Code::BadMap, "['1 2', '3 .']");
    valid(&format!("board = {{ shape = 'grid', size = 2 }}\n{maps}"));
    valid(&format!("board = {{ shape = 'grid', rows = 1, cols = 4 }}\n{maps}"));
    valid(&format!("board.shape = 'line'\n{maps}"));
}

#[test]
fn numbers_of_one_digit_need_no_spaces() {
    for map in ["['12', '.3']", "'''\n12\n03'''", "'''\n1 2\n. 3'''"] {
        assert_eq!(drawn(DIGITS, map), "a1=1 b1=2 a2 b2=3", "{map}");
    }
    assert_eq!(drawn(&format!("{DIGITS}board.size = 2\n"), "'12.3'"), "a1=1 b1=2 a2 b2=3");
    assert_eq!(drawn(DIGITS, "'123 .56'").split(' ').count(), 6);
    let by_the_board = DIGITS.replace("1..9", "1..len(cells) - 1");
    assert_eq!(drawn(&by_the_board, "['12', '.3']"), "a1=1 b1=2 a2 b2=3");
    assert_eq!(drawn(&DIGITS.replace("1..9", "1..12"), "['12', '3']"), "a1=12 a2=3");
    fails(&format!("{DIGITS}start.map = '1 12 3'"), Code::OutOfRange, "12");
}

#[test]
fn rows_may_be_run_length_encoded() {
    let plain = drawn(SIDE_VIEW, "['######', '#o o #', '#.  ##', '######']");
    for map in ["'6#|#2(o )#|#.2 2#|6#'", "'''\n6#|#o o #|\n#.2 2#\n6#\n'''", "'######|#o o #|#.  ##|######'"] {
        assert_eq!(drawn(SIDE_VIEW, map), plain, "{map}");
    }
    fails(&format!("{SIDE_VIEW}start.map = '3#|#o2'"), Code::BadMap, "2");
    fails(&format!("{SIDE_VIEW}start.map = '999999(999999o)'"), Code::Limit, "'999999(999999o)'");
    fails("board.shape = 'grid'\npieces.o = 'o'\nstart.map = '1 2 o'", Code::BadMap, "1");
}

#[test]
fn a_map_on_the_command_line_needs_no_quotes() {
    let set = |base: &str, map: &str| start(&with_sets(base, &[&format!("start.map={map}")]).unwrap());
    assert_eq!(set("board.shape = 'grid'\npieces.o = 'o'", " o\no."), "b1=o a2=o b2=empty");
    assert_eq!(set(DIGITS, "120"), "a1=1 b1=2 c1=0");
    assert_eq!(set(DIGITS, "1.2"), "a1=1 b1=0 c1=2");
    assert_eq!(set(DIGITS, &"9".repeat(30)).split(' ').count(), 30);
}
