//! The language's fine points, each as a small spec and what the plain interpreter makes of it.

use puzzlespec::diagnostic::Code;
use puzzlespec::ground::{each, ground};
use puzzlespec::spec::Set;

use crate::front::{fails, positions, read, start, steps, valid, with_sets};

const GRID: &str =
    "board = { shape = 'grid', size = 3 }\npieces = { red = 'r', blue = 'b' }\nstart.map = ['r.b', '...', '..r']\n";
const JUGS: &str = "jugs = { a = 3, b = 5 }\nvars.side = ['left', 'right']\nstart.a = 2\n";

#[track_caller]
fn rule(base: &str, rule: &str) -> Vec<String> {
    steps(&valid(&format!("{base}\nmoves.m = \"{rule}\"")))
}

#[track_caller]
fn rule_fails(base: &str, rule: &str, code: Code, at: &str) {
    fails(&format!("{base}\nmoves.m = \"{rule}\""), code, at);
}

/// Whether a condition holds at the start.
#[track_caller]
fn holds(base: &str, condition: &str) -> bool {
    let model = valid(&format!("{base}\ngoal.when = \"{condition}\"")).model;
    model.is_goal(&model.start)
}

#[track_caller]
fn all_hold(base: &str, conditions: &[&str]) {
    conditions.iter().for_each(|condition| assert!(holds(base, condition), "{condition}"));
}

fn line(map: &str) -> String {
    format!("board.shape = 'line'\npieces = {{ x = 'x', y = 'y' }}\nstart.map = '{map}'")
}

#[test]
fn operators_bind_as_documented_and_round_down() {
    all_hold(
        JUGS,
        &[
            "1 + 2 * 3 == 7",
            "-7 / 2 == -4",
            "-7 % 3 == 2",
            "7 % -3 == -2",
            "10 - 3 - 2 == 5",
            "0 < a < 3 != 4",
            "not a == 3",
            "true or false and false",
            "len(1..1 + 2) == 3",
            "len(3..1) == 0",
            "(if a > 1 then b else 9) == 0",
            "abs(b - a) == 2",
            "2 in jugs",
            "3 not in jugs",
            "a in 1..2",
            "a is not b",
            "b is in jugs",
            "side in [left]",
            "b.index == 1",
            "max(a, b, 1) == 2",
            "min(jugs) == 0",
            "sum(j.capacity for j in jugs if j > 0) == 3",
            "max(a.values) == 3",
            "min(j.capacity for j in jugs if j == 0) == 5",
            "([1, 2] + [3])[1..2][1] == 3",
            "len(subsets(0..3, 1..2)) == 10",
        ],
    );
}

#[test]
fn what_has_no_value_does_not_hold_and_is_evaluated_only_if_needed() {
    for condition in
        ["a / b == 0", "not a / b == 0", "min([]) == 0", "max(j for j in jugs if j > 4) >= 0", "a / b == 0 or true"]
    {
        assert!(!holds(JUGS, condition), "{condition}");
    }
    all_hold(
        JUGS,
        &[
            "b == 0 or a / b == 0",
            "any(a / j == 1 for j in jugs)",
            "true or [1][5] == 0",
            "any(a == 2 for k in [1, 0] if 1 / k > 0)",
        ],
    );
    assert_eq!(rule(JUGS, "let q = a / b do a = 0"), [""; 0]);
    assert_eq!(rule(JUGS, "a = 0 say '{a / b} of {a}, {a + 0}'"), ["? of a, 2: 0 0 left"]);
}

#[test]
fn cells_have_places_and_values() {
    all_hold(
        GRID,
        &[
            "a1 == c3",
            "a1 is not c3",
            "A1 is 0",
            "@4 is b2",
            "a1 + 2 * east is c1",
            "c1 - east + south is b2",
            "c1 + east == outside",
            "c1 + east != empty",
            "c1 + east + west is c1",
            "c3.row == 2 and c1.col == 2 and b2.index == 4",
            "a1 == piece",
            "count(red) == 2",
            "count(piece, row(a1)) == 2",
            "count(empty, [1, 2]) == 1",
            "len(neighbors(b2)) == 4",
            "ray(a1, south)[1] is a3",
            "cols[1][2] is b3",
            "len(leaps(1, 2)) == 8",
            "len(leaps(1, 1)) == 4",
            "a1 + diagonal[1] is b2",
            "c1 in [red, blue]",
        ],
    );
    assert!(!holds(GRID, "(a1 + north).row < 9"));
    all_hold(
        "board = { shape = 'hexagon', size = 3 }",
        &["len(cells) == 19", "c3.index == 9", "c3 + southwest is c4", "c3 + southeast is d4"],
    );
    all_hold(
        "board = { shape = 'grid', rows = 2, cols = 28, wrap = true, first = 1 }",
        &["a1 + west is ab1", "aa1.index == 27", "len(ray(a1, east)) == 27"],
    );
}

#[test]
fn maps_draw_and_fill_boards() {
    let drawn = |shape: &str, map: &str| {
        start(&valid(&format!(
            "board = {{ labels = 'coordinates', {shape} }}\npieces.x = 'x'\nstart.map = '''{map}'''"
        )))
    };
    assert_eq!(drawn("shape = 'grid'", "\n  x .\n    x\n"), "a1=x b1=empty b2=x");
    assert_eq!(drawn("shape = 'grid'", "x.\n x"), "a1=x b1=empty b2=x");
    assert_eq!(drawn("shape = 'grid'", "##\n#x"), "b2=x");
    assert_eq!(drawn("shape = 'grid', size = 2", "x#.x"), "a1=x a2=empty b2=x");
    assert_eq!(drawn("shape = 'triangle'", " x\n. x"), "a1=x a2=empty b2=x");
    assert_eq!(drawn("shape = 'line'", "x\n.x"), "a1=x b1=empty c1=x");
    let legend =
        "board.shape = 'grid'\npieces.x = 'x'\nlegend = { ' ' = 'empty', '*' = 'x on spot' }\nstart.map = [' #* x#']";
    assert_eq!(start(&valid(legend)), "b1=x c1=empty d1=x");
    all_hold(legend, &["len(spot) == 1 and b1 is in spot"]);
}

#[test]
fn patterns_are_tried_on_every_run_in_the_order_of_their_cells() {
    assert_eq!(rule(&line(".x."), "x empty -> empty x"), ["m 1 0: x . .", "m 1 2: . . x"]);
    assert_eq!(rule(&line("xy."), "x|y _ -> $2 $1 along east"), ["m 0 1: y x .", "m 1 2: x . y"]);
    assert_eq!(rule(&line("xxy"), "piece $1 -> empty _ if $2 is not 0"), ["m 0 1: . x y"]);
    assert_eq!(rule(&line("x#."), "x empty -> empty x"), [""; 0]);
    assert_eq!(rule(&line("x.."), "x empty -> empty x along [[1, 2, 0, 1]]"), ["m 0 1: . x ."]);
    assert_eq!(rule(&(line("x..") + "\nboard.wrap = true"), "x empty -> empty x"), ["m 0 1: . x .", "m 0 2: . . x"]);
    assert_eq!(rule(JUGS, "2 0 -> 1 1 along [jugs]"), ["m a b: 1 1 left"]);
    let star = "board = { shape = 'graph', cells = ['p', 'q', 'r', 's'], edges = [['p', 'q'], ['q', 'r'], ['q', 's']] }\npieces.x = 'x'\nstart.x = 'p'";
    assert_eq!(rule(star, "x _ empty -> empty _ x"), ["m p q r: . . x .", "m p q s: . . . x"]);
}

#[test]
fn effects_read_the_position_before_the_move() {
    let base = line("xy.");
    assert_eq!(rule(&base, "rotate(cells)"), ["m: . x y"]);
    assert_eq!(rule(&base, "rotate(cells, -1)"), ["m: y . x"]);
    assert_eq!(rule(&base, "reverse(cells)"), ["m: . y x"]);
    assert_eq!(rule(&base, "toggle(cells)"), ["m: y . x"]);
    assert_eq!(rule(&base, "a1 = b1, b1 = a1"), ["m: y x ."]);
    assert_eq!(rule(&base, "(c = x for c in cells if c != x)"), ["m: x x x"]);
    assert_eq!(rule(&base, "(c + east = c for c in cells if c == piece)"), ["m: x x y"]);
    assert_eq!(rule(&base, "(c + west = c for c in cells if c == piece)"), [""; 0]);
    assert_eq!(rule(&base, "for c in cells do swap(c, 0)"), ["m 1: y x .", "m 2: . y x"]);
    assert_eq!(rule(JUGS, "jugs += 1, toggle(side)"), ["m: 3 1 right"]);
    assert_eq!(rule(JUGS, "for k in 1..2 do a += k"), ["m 1: 3 0 left"]);
    assert_eq!(rule(JUGS, "for p, q in [1, 1] do b = p + q"), ["m 1 1: 2 2 left"; 2]);
}

#[test]
fn kinds_and_names_are_checked_where_no_instance_reaches() {
    rule_fails(JUGS, "if false do a = left", Code::WrongKind, "left");
    rule_fails(JUGS, "for k in [] do a = nothing", Code::UnknownName, "nothing");
    rule_fails(JUGS, "if side < 1 do a = 0", Code::WrongKind, "side");
    rule_fails(JUGS, "for c in [a, side] do c = 0", Code::WrongKind, "0");
    rule_fails(JUGS, "if jugs == jugs do a = 0", Code::WrongKind, "jugs");
    rule_fails(JUGS, "if a in [1] in [true] do a = 0", Code::Syntax, "a in [1] in [true]");
    rule_fails(JUGS, "a = 0 cost 1 cost 2", Code::Syntax, "cost");
    rule_fails(JUGS, "if a > 0 do a = 0 cost a - 1", Code::NegativeCost, "cost a - 1");
    rule_fails(JUGS, "(if a > 0 then a else b) = 1", Code::NotConstant, "(if a > 0 then a else b)");
    rule_fails(GRID, "red empty -> empty $3", Code::BadPattern, "$3");
    rule_fails(GRID, "d1 = red", Code::UnknownCell, "d1");
    rule_fails(GRID, "red empty -> empty red along northeast", Code::Unavailable, "northeast");
    fails("vars.v = [1, 'one']\nmoves.m = 'toggle(v)'", Code::BadValue, "'one'");
    fails("vars.v = [1, 2, 1]\nmoves.m = 'toggle(v)'", Code::BadValue, "1");
}

#[test]
fn declarations_come_in_any_order_and_hide_what_is_built_in() {
    let base = "params = { total = 'len(cells) + big.capacity', a1 = 7, n = 2 }\nboard = { shape = 'line', size = 'small.capacity' }\n\
        jugs = { big = '2 * small.capacity', small = 'n' }\nvars.way = ['east', 'rows']";
    all_hold(base, &["total == 6", "a1 == 7", "way == east", "all(n == 5 for n in [5])"]);
}

#[test]
fn later_keys_of_a_start_are_laid_over_earlier_ones() {
    let base =
        "board = { shape = 'line', size = 3 }\npieces.x = 'x'\nvars.g = { names = ['p', 'q'], values = '0..3' }\n";
    assert_eq!(
        start(&valid(&format!("{base}start = {{ empty = 1, q = 3, fill = 'x', g = [1, 2] }}"))),
        "0=x 1=empty 2=x p=1 q=3"
    );
    assert_eq!(valid(&format!("{base}goal = {{ fill = 'x', map = '?.?' }}")).model.goal.unwrap().placed.len(), 1);
    fails(&format!("{base}start = {{ x = [0, 1], empty = 1 }}"), Code::DoubleWrite, "1");
}

#[test]
fn overlays_drop_what_the_new_keys_replace() {
    let base = "board = { shape = 'grid', rows = 1, cols = 2 }\npieces.x = 'x'\njugs.j = 3\nstart = { x = 0, j = 2 }\nexpect.positions = 1";
    let under =
        |sets: &[&str]| start(&with_sets(base, sets).unwrap_or_else(|errors| panic!("{}", errors.render(false))));
    assert_eq!(under(&["start.map=.x"]), "a1=empty b1=x j=2");
    assert_eq!(under(&["start.empty=1", "board.cols=1 + 2"]), "a1=x b1=empty c1=empty j=2");
    assert_eq!(under(&["board.size=1"]), "a1=x j=2");
    assert_eq!(under(&["board.size=1", "board.shape=Line"]), "0=x j=2");
    assert!(with_sets(base, &["jugs.j=4"]).unwrap().expect.positions.is_none());
}

#[test]
fn each_lists_the_values_of_a_key() {
    let document = read(&format!("params.p = 0\n{GRID}")).unwrap();
    let values = |list| {
        let sets = each(&document.spec(None, &[]).unwrap(), &Set::parse("--each", list).unwrap(), &Default::default())
            .unwrap();
        sets.into_iter().map(|set| set.value).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(values("p=1..3"), "1 2 3");
    assert_eq!(values("p=rows[1]"), "a2 b2 c2");
    assert_eq!(values("p=[[1, 2], 3]"), "[1, 2] 3");
    assert_eq!(values("metric=step,piece"), r#""step" "piece""#);
}

#[test]
fn blocks_of_one_shape_are_interchangeable_unless_the_goal_names_one() {
    let base = "board = { shape = 'grid', blocks = true }\nstart.map = ['AB', '..']\nmoves.m = 'for b in blocks, d in b.axis do slide(b, d)'\n";
    assert_eq!(positions(&valid(base)), 6);
    assert_eq!(positions(&valid(&format!("{base}goal.A = 'b2'"))), 12);
    let covered = "board = { shape = 'grid', blocks = true }\npieces.x = 'x'\nstart.map = 'xAA.'";
    assert_eq!(rule(covered, "x _ _ empty -> empty _ _ x"), ["m a1 b1 c1 d1: . A A x"]);
    assert_eq!(rule(covered, "swap(a1, b1)"), [""; 0]);
    rule_fails(covered, "for b in blocks do slide(b, east), a1 = empty", Code::BadBlock, "a1 = empty");
    rule_fails(covered, "for b in blocks, c in [b] do slide(c, east)", Code::BadBlock, "[b]");
}

#[test]
fn the_piece_that_steps_is_the_swapped_one_or_else_the_one_at_an_end() {
    let stepped = |map, rule: &str| {
        let document = read(&format!("metric = 'piece'\n{}\nmoves.m = '{rule}'", line(map))).unwrap();
        let model = ground(&document.spec(None, &[]).unwrap()).unwrap().model;
        let step = model.steps(&model.start).next().unwrap();
        step.stepped.map(|(from, to)| (from.index(), to.index()))
    };
    assert_eq!(stepped("xx.", "x x empty -> empty empty x"), Some((0, 2)));
    assert_eq!(stepped(".xx", "empty x x -> x empty empty"), Some((2, 0)));
    assert_eq!(stepped("x..", "x _ _ -> empty x x"), Some((0, 1)));
    assert_eq!(stepped(".x", "_ _ -> $2 $1"), Some((1, 0)));
    assert_eq!(stepped(".y", "swap(0, 1)"), Some((1, 0)));
    assert_eq!(stepped("x..y", "x empty -> empty x along [[0, 1]], swap(2, 3)"), Some((3, 2)));
    assert_eq!(stepped("..y", "swap(0, 1), c1 = x"), None);
}

const WALLED: &str = "board = { shape = 'grid', size = 3, diagonals = true, walls = [['a1', 'b1'], ['a2', 'a1'], ['b2', 'c2']] }\n\
    pieces.x = 'x'\nstart.x = 'a2'";

#[test]
fn walls_stop_straight_steps_and_not_leaps() {
    all_hold(
        WALLED,
        &[
            "a1 + east == outside and b1 - east == outside",
            "a1 + 2 * east == outside and a1 + east + east == outside",
            "a1 + east + west == outside",
            "a2 - 9 * east + 11 * east == outside and a3 - 9 * east + 11 * east is c3",
            "len(neighbors(a1)) == 0 and len(neighbors(b2)) == 6",
            "b2 + northeast is c1 and a2 + northeast is b1 and c3 + 2 * northwest == outside",
            "len(ray(a2, east)) == 1 and len(ray(a1 + east, east)) == 0",
            "a1 + (south + 2 * east) is c2",
            "len(row(a1)) == 3",
        ],
    );
    assert_eq!(rule(WALLED, "x empty -> empty x along orthogonal").len(), 2);
    assert_eq!(rule(WALLED, "x _ empty -> empty _ x"), [""; 0]);
    all_hold(
        "board = { shape = 'grid', size = 3, wrap = true, walls = '[[c, c + east] for c in cols[2]]' }",
        &["a2 + west == outside", "len(ray(b1, east)) == 1", "a1 + north is a3"],
    );
}

#[test]
fn a_wall_stands_between_two_cells_of_a_plain_grid() {
    let board = |keys: &str| format!("board = {{ size = 3, {keys} }}");
    fails(&board("shape = 'grid', walls = [['a1', 'b1'], ['a1', 'b2']]"), Code::BadValue, "['a1', 'b2']");
    fails(&board("shape = 'grid', walls = [['a1', 'b1', 'c1']]"), Code::BadValue, "['a1', 'b1', 'c1']");
    fails(&board("shape = 'grid', walls = ['a1', 'b1']"), Code::WrongKind, "['a1', 'b1']");
    fails(&board("shape = 'triangle', walls = []"), Code::UnknownKey, "walls");
    fails(&board("shape = 'grid', blocks = true, walls = []"), Code::ConflictingKeys, "walls");
    rule_fails(WALLED, "a3 + 9_000_000_000_000 * east = x", Code::Limit, "a3 + 9_000_000_000_000 * east");
}

#[test]
fn names_in_brackets_take_each_member_apart() {
    let moved = ["m a 1: 3 0 left", "m b 4: 2 4 left"];
    assert_eq!(rule(JUGS, "for [j, n] in [[a, 1], [b, 4]] do j += n"), moved);
    assert_eq!(rule(JUGS, "for k in [0], (j, n) in [[a, 1], [b, 4]] do j += n say 'm {j.index}'").len(), 2);
    all_hold(JUGS, &["sum(p * q for [p, q] in [[2, 3], 4..5]) == 26"]);
    rule_fails(JUGS, "for [j, n] in [[a, 1], [b]] do j += n", Code::WrongKind, "[[a, 1], [b]]");
    rule_fails(JUGS, "for [j, n] in [[a, 1], b] do j += n", Code::WrongKind, "[[a, 1], b]");
    rule_fails(JUGS, "for [j, n] in jugs do j += n", Code::WrongKind, "jugs");
    rule_fails(JUGS, "for [j, j] in [jugs] do j = 0", Code::DuplicateName, "j");
}

#[test]
fn a_list_is_assigned_member_by_member() {
    assert_eq!(rule(JUGS, "jugs = [1, a + 2]"), ["m: 1 4 left"]);
    assert_eq!(rule(JUGS, "jugs += [-1, 3]"), ["m: 1 3 left"]);
    assert_eq!(rule(JUGS, "[a, b, side] = [b, a, right]"), ["m: 0 2 right"]);
    rule_fails(JUGS, "jugs = [1]", Code::BadValue, "[1]");
    rule_fails(JUGS, "jugs = [1, left]", Code::WrongKind, "[1, left]");
    rule_fails(JUGS, "a = [1]", Code::WrongKind, "[1]");
}

#[test]
fn an_index_that_reads_the_position_gives_a_value_or_none() {
    let list = [7, 1, 8, 2, 8];
    for at in -2..=6 {
        let base = format!("params.list = {list:?}\nvars.at = '-2..6'\nstart.at = {at}");
        match usize::try_from(at).ok().and_then(|at| list.get(at)) {
            Some(member) => assert!(holds(&base, &format!("list[at] == {member}"))),
            None => assert!(!holds(&base, "list[at] == list[at]")),
        }
    }
    all_hold(JUGS, &["jugs[b] == 2", "[left, left, right, left][a] == right", "(0..99999)[a * 30000] == 60000"]);
    assert!(!holds(JUGS, "[1][a + 9] == 1"));
    rule_fails(JUGS, "jugs[b] = 1", Code::NotConstant, "jugs[b]");
    rule_fails(JUGS, "a = [[1], [2]][b][0]", Code::NotConstant, "b");
    rule_fails(JUGS, "a = [1, true][b]", Code::WrongKind, "[1, true]");
}

#[test]
fn a_loop_that_instances_share_follows_every_name_that_it_uses() {
    let said = |base: &str, text: &str| -> Vec<String> {
        rule(base, text).iter().map(|step| step.split(':').next().unwrap().to_owned()).collect()
    };
    let sums = "for p in 1..2, q in 1..2, r in 1..2 let s = q do a = 0 say '{sum(p * 100 + s for i in 1..50)}'";
    assert_eq!(said(JUGS, sums), ["5050", "5050", "5100", "5100", "10050", "10050", "10100", "10100"]);
    let listed = "for p in [[1], [2]], q in 1..2 do a = 0 say '{sum(p[0] for i in 1..50)}'";
    assert_eq!(said(JUGS, listed), ["50", "50", "100", "100"]);
    assert_eq!(said(&line("xxx"), "x -> empty say '{sum($1.index for i in 1..50)}'"), ["0", "50", "100"]);
}

#[test]
fn a_loop_that_instances_share_is_paid_for_once() {
    // 10,000 instances of 10,000 rounds each would be far past the limit of steps.
    let spec = "vars.n = '0..9999'\nmoves.m = 'for k in n.values if k < sum(i % 2 for i in 1..10000) do n = k'";
    assert_eq!(valid(spec).model.instances.len(), 5000);
}
