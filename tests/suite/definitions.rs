//! `[define]`: a use stands for its expression, with the arguments put in.

use puzzlespec::diagnostic::Code;

use crate::front::{fails, pointed, start, steps, valid, with_sets};

const LINE: &str =
    "board.shape = 'line'\npieces = { x = 'x', y = 'y' }\nstart.map = 'xy.'\nmoves.drop = 'empty -> x'\n";

#[track_caller]
fn holds(definitions: &str, condition: &str) -> bool {
    let model = valid(&format!("{LINE}goal.when = '{condition}'\n[define]\n{definitions}")).model;
    model.is_goal(&model.start)
}

#[test]
fn a_cell_stays_a_cell_and_an_argument_is_read_only_where_it_is_needed() {
    let next = "'next(c)' = 'c + east'";
    assert!(holds(next, "next(a1) is b1 and next(a1) == y and next(next(next(a1))) == outside"));
    let either = "'either(test, a, b)' = 'if test then a else b'";
    assert!(holds(either, "either(true, 1, 1 / 0) == 1 and either(false, cells[7], a1) == x"));
    assert!(!holds(either, "either(false, 1, 1 / 0) == 1"));
    let gap = "'gap(a, b)' = 'abs(a.index - b.index)'\nhole = 'where(empty)'";
    assert!(holds(gap, "gap(where(x), hole) == 2"));
    assert!(holds("filled = '[c == x for c in cells if c != empty]'", "count(filled) == 1"));
    let written = format!(
        "{LINE}define = {{ 'end(n)' = 'cells[n]', stone = 'y' }}\nmoves.m = 'x stone -> stone x, end(2) = x if $1 is a1'"
    );
    assert_eq!(steps(&valid(&written))[1], "m 0 1: y x x");
}

#[test]
fn no_name_is_captured() {
    let later = "'later(a)' = 'count(c.index > a.index for c in cells)'";
    assert!(holds(later, "all(later(c) == 2 - c.index for c in cells)"));
    assert!(holds("n = 1\n'plus(a)' = 'a + n'", "all(plus(n) == n + 1 for n in 5..6)"));
    assert!(holds("'same(x)' = 'x'\n'twice(a)' = 'same(a) + same(a)'", "twice(twice(1)) == 4"));
    fails(&format!("{LINE}define.first = '$1'\nmoves.m = 'x -> y if first == x'"), Code::BadPattern, "$1");
}

#[test]
fn a_use_is_allowed_wherever_its_expression_would_be() {
    let sized = "params.n = 'side - 1'\ndefine = { side = 'twice(1)', 'twice(a)' = '2 * a' }\nboard = { shape = 'line', size = 'n' }";
    assert_eq!(start(&valid(sized)), "0=empty");
    assert!(!holds("over = 'stuck'", "over"));
    fails(&format!("{LINE}define.over = 'stuck'\nforbid.f = 'over'"), Code::Unavailable, "stuck");
    assert_eq!(pointed("params.n = 'm'\ndefine.m = 'n + 1'\njugs.a = 1")[0].0, Code::Cycle);
}

#[test]
fn each_mistake_is_pointed_at_once() {
    for (keys, code, at) in [
        ("define.unused = 'cuont(x)'", Code::UnknownName, "cuont"),
        ("define.unused = '1 + true'", Code::WrongKind, "true"),
        ("define.'f(a)' = 'f(a)'\nforbid.f = 'f(1)'", Code::Cycle, "'f(a)'"),
        ("define.'f(a)' = 'a'\nforbid.f = 'f(1, 2)'", Code::Arguments, "f(1, 2)"),
        ("define.'f(a)' = 'a.row > 0'\nforbid.f = 'f(true)'", Code::WrongKind, "true"),
        ("define.'f(a)' = 'false'\nforbid.f = 'f(z)'", Code::UnknownName, "z"),
        ("define.n = '1 + 1'\nforbid.f = 'n'", Code::WrongKind, "n"),
        ("define.'row(c)' = '1'", Code::BadName, "'row(c)'"),
        ("define.'swap(c)' = '1'", Code::BadName, "'swap(c)'"),
        ("define.'f(a, a)' = '1'", Code::DuplicateName, "'f(a, a)'"),
        ("define.end = 'c1'\ngoal.end = 'x'", Code::UnknownKey, "end"),
        ("define.x = '1'", Code::DuplicateName, "x"),
        ("define.'f(a)' = 'a'", Code::UnusedDefinition, "'f(a)'"),
    ] {
        fails(&format!("{LINE}{keys}"), code, at);
    }
}

#[test]
fn definitions_that_double_or_deepen_without_end_are_refused() {
    for (body, count) in [("d{} + d{}", 40), ("d{} + 1", 3000)] {
        let define = |n: usize| format!("d{n} = '{}'\n", body.replace("{}", &(n + 1).to_string()));
        let chain: String = (0..count).map(define).collect();
        let found = pointed(&format!("jugs.a = 'd0'\n[define]\n{chain}d{count} = 0"));
        assert!(!found.is_empty() && found.iter().all(|(code, _)| *code == Code::Limit), "{found:?}");
    }
}

#[test]
fn an_overlay_replaces_a_definition_by_its_name() {
    let base = "define.'size(a)' = 'a'\njugs.j = 'size(3)'\nstart.j = 'j.capacity'\nmoves.m = 'j = 0'\n";
    assert_eq!(start(&with_sets(base, &["define.size(n)=2 * n"]).unwrap()), "j=6");
    assert_eq!(with_sets(base, &["define.szie(n)=n"]).err().unwrap()[0].code(), Code::BadOverlay);
    // The cases share their moves, and with them what those use.
    assert_eq!(pointed("define.top = 2\njugs.j = 3\nmoves.m = 'j = top'\ncases = [{ name = 'c', start.j = 1 }]"), []);
}
