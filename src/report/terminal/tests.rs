use super::{Painter, Screen, ink};
use crate::model::Model;
use crate::{Limits, Puzzle, SolveOptions, Spec, Verdict};

const PIPE: Screen = Screen { width: None, color: false };

const JUGS: &str = r#"
    jugs = { small = 2, large = 6 }
    goal.when = "4 in jugs"
    moves.fill = "for j in jugs do j = j.capacity"
    moves.empty = "for j in jugs do j = 0"
    moves.pour = "for a, b in jugs let n = min(a, b.capacity - b) do a -= n, b += n say 'pour {a} into {b}'"
"#;

const PEGS: &str = r#"
    metric = "piece"
    board = { shape = "triangle", size = 3 }
    pieces.peg = "o"
    start.peg = [0, 1, 4]
    goal.when = "count(peg) == 1"
    moves.jump = "peg peg empty -> empty empty peg"
"#;

fn puzzle(spec: &str) -> Puzzle {
    spec.parse::<Spec>().unwrap().compile().unwrap()
}

#[test]
fn a_layers_letter_follows_the_glyph_and_its_change_is_marked() {
    let spec = r#"
        board.shape = "line"
        pieces.hero = "@"
        layers.floor = ["solid", "thin", "torn"]
        legend = { "1" = "empty on thin", "H" = "hero on thin" }
        start.map = "H1."
        goal.hero = 2
        moves.walk = "for c in cells if c == hero do swap(c, c + east), (x.floor = torn for x in [c] if x.floor == thin)"
    "#;
    let expected =
        "floor: t = thin, o = torn\n\nStart\n   @t  .t  .\n\n1. walk 0\n  [.o][@t] .\n\n2. walk 1\n   .o [.o][@ ]\n";
    assert_eq!(solved(spec, PIPE), expected);
}

fn solved(spec: &str, screen: Screen) -> String {
    let puzzle = puzzle(spec);
    let Ok(Verdict::Solved { solution, .. }) = puzzle.solve(SolveOptions::default(), &Limits::default()).result else {
        panic!("no solution");
    };
    let mut out = Vec::new();
    Painter::new(puzzle.model(), screen).solution(&mut out, &solution).unwrap();
    String::from_utf8(out).unwrap()
}

fn drawn(spec: &str, draw: impl Fn(&Painter, &Model) -> Vec<String>) -> String {
    let puzzle = puzzle(spec);
    draw(&Painter::new(puzzle.model(), PIPE), puzzle.model()).iter().map(|line| format!("|{line}\n")).collect()
}

fn start(spec: &str) -> String {
    drawn(spec, |painter, model| painter.position(&model.start, None))
}

#[test]
fn a_pipe_gets_each_move_on_its_own_line_with_the_name_that_its_say_hides() {
    insta::assert_snapshot!(solved(JUGS, PIPE), @r"
    Start
       small ░░ 0/2 | large ░░░░░░ 0/6
    1. fill large
       small ░░ 0/2 | large ██████ 6/6
    2. pour large into small [pour large small]
       small ██ 2/2 | large ████░░ 4/6
    ");
}

#[test]
fn a_terminal_gets_gauges_side_by_side() {
    insta::assert_snapshot!(solved(JUGS, Screen { width: Some(60), color: false }), @r"
    Start                      1. fill large
     small  ░░     0/2          small  ░░     0/2
     large  ░░░░░░ 0/6          large  ██████ [6/6]

    2. pour large into small
     small  ██     [2/2]
     large  ████░░ [4/6]
    ");
}

#[test]
fn a_chain_is_one_move_and_marks_what_it_changed() {
    insta::assert_snapshot!(solved(PEGS, PIPE), @r"
    Start
           o
         o   .
       .   o   .

    1. jump 0 1 3, jump 3 4 5
          [.]
        [.]  .
       .  [.] [o]
    ");
}

#[test]
fn colour_changes_nothing_but_the_colour() {
    for spec in [JUGS, PEGS, include_str!("../../../puzzles/sliding/klotski.toml")] {
        let [plain, colored] = [false, true].map(|color| solved(spec, Screen { width: Some(80), color }));
        assert!(colored.contains('\x1b') && !plain.contains('\x1b'));
        assert_eq!(anstream::adapter::strip_str(&colored).to_string(), plain);
        assert!(plain.lines().all(|line| ink::width(line) <= 80));
    }
}

#[test]
fn a_long_solution_is_abridged_only_on_a_terminal() {
    let spec = "vars.n = '0..1000'\ngoal.n = 1000\nmoves.up = 'n += 1'";
    let terminal = solved(spec, Screen { width: Some(80), color: false });
    assert!(terminal.contains("24. up") && terminal.contains("964 moves are left out") && terminal.contains("989. up"));
    assert!(!terminal.contains("25. up") && !terminal.contains("988. up") && terminal.contains("1000. up"));
    assert_eq!(solved(spec, PIPE).lines().filter(|line| line.ends_with(". up")).count(), 1000);
}

#[test]
fn blocks_are_single_shapes_with_their_own_letters() {
    let spec = r#"
        board = { shape = "grid", blocks = true }
        start.map = ["A A B", "A . B", "C . #"]
        goal.C = "b3"
        moves.slide = "for b in blocks, d in directions do slide(b, d)"
    "#;
    insta::assert_snapshot!(solved(spec, PIPE), @r"
    Start
      ┌───────┬───┐
      │ A   A │ B │
      │   ┌───┤   │
      │ A │ . │ B │
      ├───┤   ├───┘
      │ C │ . │
      └───┴───┘

    1. slide C east
      ┌───────┬───┐
      │ A   A │ B │
      │   ┌───┤   │
      │ A │ . │ B │
      ├───┼───┼───┘
      │[.]│[C]│
      └───┴───┘
    ");
}

#[test]
fn wide_glyphs_keep_their_columns() {
    let spec = r#"
        board = { shape = "grid", size = 2 }
        pieces = { frog = "🐸", toad = "t" }
        start = { frog = [0, 3], toad = 2 }
        moves.hop = "piece empty -> empty $1"
    "#;
    insta::assert_snapshot!(start(spec), @r"
    | 🐸   .
    |  t  🐸
    ");
}

#[test]
fn a_graph_stands_where_the_spec_puts_it_or_else_is_listed() {
    let spec = |at| {
        format!(
            "board = {{ shape = 'graph', cells = ['inn', 'mill', 'ford'], edges = [[0, 1], [1, 2]] {at} }}
             pieces.peg = 'o'
             start.peg = 0
             moves.walk = 'peg empty -> empty peg'"
        )
    };
    insta::assert_snapshot!(start(&spec("")) + &start(&spec(", at = [[0, 0], [10, 10], [20, 0]]")), @r"
    |  inn  mill  ford
    |    o     .     .
    | o     .
    |    .
    ");
}

#[test]
fn variables_that_share_their_symbols_stand_in_places() {
    let spec = r#"
        vars.boat = ["left", "right"]
        vars.crew = { count = 3, values = ["left", "right"] }
        vars.fuel = "0..9"
        start = { crew = ["left", "right", "left"], fuel = 7 }
        goal.boat = "right"
        moves.row = "toggle(boat), fuel -= 1"
    "#;
    insta::assert_snapshot!(start(spec) + &drawn(spec, |painter, _| painter.goal()), @r"
    | left   boat crew 0 2
    | right  crew 1
    | fuel   7
    | left
    | right  boat
    | ?      crew 0 1 2
    | fuel   ?
    ");
}

#[test]
fn names_goals_and_labels_keep_the_shape_of_the_board() {
    let spec = format!("{PEGS}goal.peg = 5");
    let labels = ["-1", "", "10", "0", "0", "1"].map(String::from);
    let panels = drawn(&spec, |painter, _| {
        painter.beside(&[
            ("Cells", painter.cell_names()),
            ("Goal", painter.goal()),
            ("Weights", painter.labelled(&labels)),
        ])
    });
    insta::assert_snapshot!(panels, @r"
    |Cells         Goal          Weights
    |     0             ?             -1
    |   1   2         ?   ?          .  10
    | 3   4   5     ?   ?   o      0   0   1
    ");
}
