//! Mistakes: where each is pointed at, what is said of it, and that right specs hear nothing.

use puzzlespec::diagnostic::{Code, Diagnostic, Diagnostics, Severity, Source};
use puzzlespec::spec::Document;

use crate::front::{files, findings, pointed, read, with_sets};

#[test]
fn each_sample_is_pointed_at_where_its_first_line_says() {
    let (mut shown, mut misplaced) = (String::new(), Vec::new());
    for path in files("tests/bad-specs") {
        let text = std::fs::read_to_string(&path).unwrap();
        let (kind, rest) = text.strip_prefix("# ").unwrap().split_once(" at line ").unwrap();
        let (line, rest) = rest.split_once(", at \"").unwrap();
        let (line, wanted): (usize, _) = (line.parse().unwrap(), rest.split_once("\": ").unwrap().0);
        let found = Diagnostics(findings(Document::open(&path)));
        shown += &(found.render(false) + "\n");
        let written = text.lines().nth(line - 1).unwrap();
        let is_right = matches!(&found[..], [only] if only.location().is_some_and(|at| {
            let columns = written.match_indices(wanted).map(|(start, _)| written[..start].chars().count() + 1);
            let overlaps = |column| column < at.end().column && at.start().column < column + wanted.chars().count();
            at.start().line == line && columns.into_iter().any(overlaps)
        }) && (only.severity() == Severity::Error) == (kind == "error"));
        misplaced.extend((!is_right).then(|| found.render(false)));
    }
    assert!(misplaced.is_empty(), "{}", misplaced.join("\n"));
    insta::assert_snapshot!("messages", shown.replace("bad-specs\\", "bad-specs/"));
}

#[test]
fn no_shipped_puzzle_gets_a_warning() {
    for path in files("puzzles") {
        assert_eq!(Diagnostics(findings(Document::open(&path))).render(false), "");
    }
}

#[test]
fn one_run_finds_every_independent_error_and_no_echo() {
    let found = pointed(
        r#"
        colour = "red"
        board = { shape = "grid", siez = 3 }
        pieces.peg = { glyph = "o", color = "tomatoe" }
        start = { fill = "peg", empty = 9 }
        goal.when = "count(peg) = 1"
        moves.jump = "peg peg empty -> empty peg"
        moves.drop = "for c in cells do c = 1"
        moves.twice = "for c in cells do c = peg, c = empty"
        "#,
    );
    let codes: Vec<Code> = found.iter().map(|(code, _)| *code).collect();
    use Code::*;
    assert_eq!(codes, [UnknownKey, UnknownKey, BadValue, UnknownCell, Syntax, BadPattern, WrongKind, DoubleWrite]);
}

#[test]
fn what_depends_on_a_mistake_is_not_blamed() {
    let found = pointed(
        r#"
        params = { n = "2 +", m = "n + 1" }
        board = { shape = "line", size = "m" }
        pieces.peg = "o"
        start.peg = "m - 1"
        moves.step = "peg empty -> empty peg along east if a1 == pge"
        "#,
    );
    assert_eq!(found, [(Code::Syntax, "+".into()), (Code::UnknownName, "pge".into())]);
}

#[test]
fn an_error_is_in_the_file_or_flag_that_has_it() {
    let base = Source::new("base.toml", "jugs.a = 3\n\n\nmoves.fill = 'b = 3'");
    let document =
        Document::with_library(Source::new("top.toml", "extends = 'base.toml'\nstart.a = 4"), &|_| Some(base.clone()));
    let found = findings(document);
    let places: Vec<_> =
        found.iter().map(|found| found.location().map(|at| (at.file(), at.start().line, at.text()))).collect();
    assert_eq!(places, [Some(("top.toml", 2, "4")), Some(("base.toml", 4, "b"))]);

    let teaser = std::fs::read_to_string("puzzles/teaser.toml").unwrap();
    for (set, at) in
        [("hole=15", "15"), ("hoel=1", "hoel"), ("board.sise=4", "sise"), ("goal.when=count(pge) == 1", "pge")]
    {
        let found = with_sets(&teaser, &[set]).err().unwrap();
        assert_eq!(
            found.iter().map(|found| found.location().map(|at| (at.file(), at.text()))).collect::<Vec<_>>(),
            [Some(("--set", at))]
        );
    }
}

#[test]
fn something_is_dead_or_unused_only_if_it_is_so_in_every_case() {
    let base =
        "params.n = 3\njugs.a = 3\ngoal.when = 'a == 5'\nmoves.fill = 'a = 3'\nmoves.top = 'if a > 3 do a = 0'\n";
    let codes = |text: &str| pointed(text).into_iter().map(|(code, _)| code).collect::<Vec<_>>();
    assert_eq!(codes(base), [Code::UnusedParam, Code::DeadGoal, Code::DeadMove]);
    assert_eq!(codes(&format!("{base}[[cases]]\nname = 'big'\njugs.a = 'n + 2'")), []);
    assert_eq!(codes(&format!("{base}[[cases]]\nname = 'small'\njugs.a = 'n + 1'")), [Code::DeadGoal]);
}

#[test]
fn a_goal_that_is_only_out_of_reach_gets_no_warning() {
    assert_eq!(pointed("jugs.a = 4\ngoal.a = 3\nmoves.add = 'a += 2'"), []);
    assert_eq!(pointed("jugs.a = 4\ngoal.a = 0\nmoves.add = 'a += 2'\nexpect.positions = 3"), []);
}

#[test]
fn the_manual_has_a_true_example_of_every_code() {
    let manual = std::fs::read_to_string("docs/diagnostics.md").unwrap();
    for code in Code::ALL {
        let entry =
            manual.split(&format!("\n### `{code}`\n")).nth(1).unwrap_or_else(|| panic!("{code} is not in the manual"));
        let entry = entry.split("\n#").next().unwrap();
        match entry.split_once("```toml\n").and_then(|(_, rest)| rest.split_once("```")) {
            Some((example, said)) => {
                let found = findings(read(example));
                assert_eq!(
                    found.iter().map(|found| found.code()).collect::<Vec<_>>(),
                    [*code],
                    "{}",
                    Diagnostics(found.clone())
                );
                assert!(said.contains(&format!("> {}\n", found[0].message())), "{code}: {}", found[0].message());
            }
            None => assert!(entry.contains("`solve "), "{code} has neither a spec nor a command as its example"),
        }
    }
}

#[test]
fn helps_say_what_to_write_in_the_names_of_the_spec() {
    let base = r#"
        board.shape = "graph"
        board.cells = ["Bath", "York", "Hull"]
        pieces = { car = "c", bus = "b", digit = { numbers = "1..2 + 1" } }
        vars.pos = "0..1"
        vars.depot = { count = 2, values = "0..3" }
        vars.now = { count = 2, values = ["o", "n"] }
        params.roads = [["Bath", "York", 5], ["York", "Hull", 1], ["Hull", "Bath", 2]]
    "#;
    for (mistake, help) in [
        ("moves.m = 'for a, b, km in roads do swap(a, b)'", "write `for [a, b, km] in roads`"),
        ("moves.m = 'for a, b, km in roads do pos = 1 cost km'", "picks 3 different members of `roads`"),
        ("moves.m = 'for a, b in [[Bath, York], [York, Hull]] do a = empty, b = car'", "write `for [a, b] in"),
        ("board.edges = [['Bath', 'York', 75]]", "Weights go in a param"),
        ("params.words = ['cold', 'warm']", "spell each word as `\"[c, o, l, d]\"`"),
        ("vars.letter = 'a..z'", "declare each letter in an array"),
        ("start.map = 'c | .'", "list thin walls in `[board]`"),
        ("params.stops = ['Bath', 'Yrok']", "did you mean `York`?"),
        ("params.stops = ['Bath', 'Milton Keynes']", "a name has no spaces: `Milton_Keynes`"),
        ("start.now = 'no'", "`[n, o]`"),
        ("moves.m = 'depot[pos] += 1'", "`for v in pos.values if pos == v`"),
        ("moves.m = 'for d in depot, k in 1..d do d -= k'", "`for v in d.values if d == v`"),
        ("moves.m = 'pos = car.index'", "`for c in cells if c == car`"),
        ("moves.m = 'for n in neighbors(bus) do n = car'", "`for c in cells if c == bus`"),
        ("moves.m = 'for v in digit do Bath = v'", "`for v in 1..2 + 1`"),
        ("moves.m = 'for x in pieces do Bath = x'", "`[car, bus]`"),
        ("moves.m = 'empty piece -> piece empty'", "write `$2`"),
        ("moves.m = 'piece empty ... piece -> empty _ ... _'", "k in 1..len(ray(c, d))"),
    ] {
        let found = Diagnostics(findings(read(&format!("{base}{mistake}"))));
        let gives_it = |found: &Diagnostic| found.help().is_some_and(|given| given.contains(help));
        assert!(!found.is_empty() && found.iter().all(gives_it), "{mistake}: {}", found.render(false));
    }
}

#[test]
fn a_beginners_slip_is_told_what_to_write() {
    let pegs =
        "board = { shape = 'triangle', size = 5 }\npieces.peg = 'o'\nmoves.jump = 'peg peg empty -> empty empty peg'\n";
    let tiles = "board.shape = 'grid'\nmoves.slide = 'tile empty -> empty $1'\n";
    for (base, slip, help) in [
        (pegs, "start.fill = 'peg'\ngoal.when = 'count(peg) == 1'", "leave a cell `empty`"),
        (pegs, "start.peg = 0\ngoal.peg = 1", "change the start"),
        (pegs, "goal.when = 'pegs == 1'", "`count(peg)`"),
        (pegs, "goal.pegs = 1", "`when = \"count(peg) == 1\"`"),
        (pegs, "goal = 'count(peg) == 1'", "the header `[goal]`"),
        (pegs, "[start]\ngoal = 'count(peg) == 1'", "the header `[goal]`"),
        ("", "[jugs]\nsmall = 3\ngoal = 'small == 2'", "the header `[goal]`"),
        ("jugs.small = 3\n", "[moves]\ngoal = 'small == 2'", "the header `[goal]`"),
        ("", "jugs = [3, 5]", "`jugs = { small = 3, large = 5 }`"),
        (tiles, "pieces.tile = '1..8'\nstart.map = '1 2 .'", "`tile = { numbers = \"1..8\" }`"),
        (tiles, "pieces.tile.numbers = '1..2'\nstart.map = '1 2 _'", "an empty cell is `.`"),
        (tiles, "pieces.tile.numbers = '1..2'\nstart.map = '1 1 .'\ngoal.map = '. 1 2'", "put `2` in the start"),
        (
            "board.shape = 'line'\npieces = { a = 'a', b = 'b' }\nmoves.a = 'a empty -> empty a'\nmoves.b = 'b empty -> empty b'\n",
            "start.map = 'a..'\ngoal.map = '.ab'",
            "put `b` in the start",
        ),
    ] {
        let found = Diagnostics(findings(read(&format!("{base}{slip}"))));
        let gives_it = matches!(&found[..], [only] if only.help().is_some_and(|given| given.contains(help)));
        assert!(gives_it, "{slip}: {}", found.render(false));
    }
}
