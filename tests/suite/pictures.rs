//! SVG, HTML and DOT, as the binary writes them. The ignored tests need browsers, Node and Graphviz: see `.ci/pictures`.

use std::fs;
use std::path::PathBuf;
use std::process::Command;

use roxmltree::Document;
use tempfile::TempDir;

/// Markup, quotes and control characters wherever a spec takes free text.
const MARKUP: &str = r#"
name = "</title><b>\"bold\" & \u001b[31m \uFFFF \\"
about = "<img src=x onerror=alert(1)> ]]> \u0007"
source = "</style><i>"
board = { shape = "line", size = 3 }
pieces.mark = "<"
start.mark = 0
goal.mark = 2
moves."\"<i>\\" = "mark empty -> empty mark say '</script><!-- <i> \"&amp;\" \u001b'"
cases = [{ name = "</option></template><i>", picture.boxes = { "<i>box" = [0, 1] } }]
"#;

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        fs::write(folder.path("markup.toml"), MARKUP).unwrap();
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// Runs `solve` with `-o`, and gives what it wrote. `MARKUP` among the arguments is that spec.
    fn write(&self, name: &str, arguments: &str) -> String {
        let arguments =
            arguments.split(' ').map(|it| if it == "MARKUP" { self.path("markup.toml") } else { it.into() });
        let run = Command::new(env!("CARGO_BIN_EXE_solve")).args(arguments).arg("-o").arg(self.path(name)).output();
        let run = run.unwrap();
        assert!(matches!(run.status.code(), Some(0 | 1 | 3)), "{}", String::from_utf8_lossy(&run.stderr));
        fs::read_to_string(self.path(name)).unwrap()
    }
}

/// The words of each `text` element of a well-formed SVG.
fn texts(svg: &str) -> Vec<String> {
    assert!(!svg.contains("NaN") && !svg.contains("inf\""), "{svg}");
    let words =
        |text: roxmltree::Node| text.descendants().filter(|it| it.is_text()).filter_map(|it| it.text()).collect();
    Document::parse(svg).unwrap().descendants().filter(|node| node.has_tag_name("text")).map(words).collect()
}

fn has(texts: &[String], words: &str) -> bool {
    texts.iter().any(|text| text == words)
}

#[test]
fn each_thin_wall_is_drawn_once_and_one_across_a_seam_at_both_edges() {
    let bars = |sets: &str| {
        let svg = Folder::new().write("x.svg", &format!("show puzzles/mazes/tilt-maze.toml{sets}"));
        let picture = Document::parse(&svg).unwrap();
        let walls = picture.descendants().find(|node| node.attribute("class") == Some("wall")).unwrap();
        walls.attribute("d").unwrap().matches('M').count()
    };
    assert_eq!(bars(""), 11);
    assert_eq!(bars(" --set board.wrap=true --set board.walls=[[a1,f1]]"), 2);
}

#[test]
fn a_strip_shows_every_move_and_the_amounts_that_it_leaves() {
    let texts = texts(&Folder::new().write("x.svg", "puzzles/jugs.toml"));
    let amounts: Vec<&str> = texts.iter().filter(|text| text.contains('/')).map(|text| &text[..1]).collect();
    assert_eq!(amounts.concat(), "00053202202534");
    assert!(has(&texts, "1. fill large") && texts.join(" ").contains("6. pour large into small"), "{texts:?}");
}

#[test]
fn a_block_is_one_shape_with_one_letter() {
    let texts = texts(&Folder::new().write("x.svg", "show puzzles/sliding/klotski.toml"));
    let letters: String =
        texts.iter().filter(|text| text.len() == 1 && text.as_str() >= "A" && text.as_str() <= "Z").cloned().collect();
    assert_eq!(letters, "BACDEFGHIJA", "the start's blocks, and then the goal's");
}

#[test]
fn a_long_strip_keeps_its_two_ends() {
    let texts = texts(&Folder::new().write("x.svg", "puzzles/stacks/hanoi.toml --set discs=10"));
    assert!(has(&texts, "1. disc 0 to B") && has(&texts, "989") && has(&texts, "1023. disc 0 to C"), "{texts:?}");
}

#[test]
fn a_chart_has_a_bar_for_each_depth() {
    let svg = Folder::new().write("x.svg", "explore puzzles/teaser.toml");
    let svg = Document::parse(&svg).unwrap();
    let bars: Vec<_> =
        svg.descendants().filter_map(|node| node.text()?.strip_prefix("depth ").filter(|_| node.is_text())).collect();
    assert_eq!((bars.len(), &bars[..3]), (14, &["0: 1", "1: 2", "2: 8"][..]));
}

#[test]
fn no_solution_is_a_picture_too() {
    let texts =
        texts(&Folder::new().write("x.svg", "puzzles/jugs.toml --set jugs.small=2 --set jugs.large=6 --set target=5"));
    assert!(
        texts.iter().any(|text| text.starts_with("No solution")) && has(&texts, "Goal: target in jugs"),
        "{texts:?}"
    );
}

#[test]
fn every_puzzle_in_the_catalogue_can_be_shown() {
    let folder = Folder::new();
    let specs = crate::front::files("puzzles");
    assert!(specs.len() >= 30);
    for spec in specs.iter().filter(|spec| !fs::read_to_string(spec).unwrap().contains("template = true")) {
        assert!(has(&texts(&folder.write("x.svg", &format!("show {}", spec.display()))), "Start"), "{spec:?}");
    }
}

#[test]
fn markup_and_control_characters_stay_text() {
    let folder = Folder::new();
    for command in ["MARKUP", "show MARKUP", "explore MARKUP"] {
        let texts = texts(&folder.write("x.svg", command));
        assert!(texts[0].starts_with("</title><b>\"bold\" & ␛[31m") && has(&texts, "<"), "{texts:?}");
        let page = folder.write("x.html", command);
        assert!(["<b>", "<i>", "<img", "<!--"].iter().all(|tag| !page.contains(tag)), "{page}");
        assert_eq!(page.matches("<script").count(), page.matches("</script").count());
        for written in [page, folder.write("x.txt", command)] {
            assert!(!written.contains(|c: char| c.is_control() && c != '\n'), "{written}");
        }
    }
}

/// The data of each path of a class.
fn paths(svg: &str, class: &str) -> Vec<String> {
    let picture = Document::parse(svg).unwrap();
    let of_class = picture.descendants().filter(|node| node.attribute("class") == Some(class));
    of_class.filter_map(|node| node.attribute("d")).map(String::from).collect()
}

#[test]
fn a_level_has_every_wall_that_its_map_draws() {
    let svg = Folder::new().write("x.svg", "show puzzles/mazes/sokoban.toml");
    assert!(paths(&svg, "wall")[0].matches('M').count() >= 25);
}

#[test]
fn tubes_and_the_travellers_of_a_river_are_drawn() {
    let svg = Folder::new().write("x.svg", "show puzzles/stacks/ball-sort.toml");
    assert_eq!(paths(&svg, "vessel")[0].matches('M').count(), 5);
    let texts = texts(&Folder::new().write("x.svg", "show puzzles/crossings/missionaries.toml --set n=4"));
    assert_eq!(texts.iter().filter(|text| *text == "cannibal").count(), 2 * 4, "at the start and at the goal");
}

#[test]
fn a_sudoku_has_boxes_and_its_answers_differ_from_its_clues() {
    let svg = Folder::new().write("x.svg", "puzzles/placements/sudoku.toml");
    assert_eq!(paths(&svg, "fence")[0].matches('M').count(), 9 * 12);
    assert_eq!(paths(&svg, "square clue")[0].matches('M').count(), 81 - 47);
    assert_eq!(svg[svg.rfind("class=\"card\"").unwrap()..].matches("answer").count(), 47);
}

#[test]
fn a_turn_has_one_arrow_that_goes_its_way() {
    let arcs = |turns: &str| {
        let spec = "puzzles/twisting/pocket-cube.toml --set start.moves=";
        let arrows = paths(&Folder::new().write("x.svg", &format!("{spec}{turns}")), "turn");
        arrows.iter().map(|data| data.split(' ').nth(5).unwrap() == "1").collect::<Vec<_>>()
    };
    assert_eq!([arcs("F'"), arcs("R"), arcs("U2")], [vec![true], vec![false], vec![true, true]]);
}

#[test]
fn a_turn_is_captioned_as_cubers_write_it_and_saved_by_its_name() {
    let written = |name: &str| Folder::new().write(name, "puzzles/twisting/pocket-cube.toml --set start.moves=F");
    assert!(has(&texts(&written("x.svg")), "1. F'"));
    assert!(written("x.txt").contains("1. F -1\n") && written("x.json").contains(r#""text":"F -1""#));
}

#[test]
fn a_heading_words_the_goal_briefly_and_gives_a_long_param_only_if_it_was_changed() {
    let shown = |arguments: &str| texts(&Folder::new().write("x.svg", &format!("show puzzles/{arguments}")));
    assert!(has(&shown("pegs/french.toml"), "Goal: peg on d4; every other cell empty"));
    let pyraminx = shown("twisting/pyraminx.toml --set tu_rings=[[0,26,13]]");
    assert!(has(&pyraminx, "Goal: FFFFFFFFF / LLLLLLLLL / RRRRRRRRR / DDDDDDDDD"));
    assert!(has(&pyraminx, "With turns = [1, -1], tu_rings = [[0,26,13]]"), "{pyraminx:?}");
    assert!(has(&pyraminx, "front"));
}

#[test]
fn a_proof_shows_a_move_and_leaves_the_pegs_in_sight() {
    let svg = Folder::new().write("x.svg", "puzzles/pegs/french.toml");
    let texts = texts(&svg);
    assert!(has(&texts, "peg peg empty -> empty empty peg") && texts.iter().any(|it| it.starts_with("A move: jump")));
    assert_eq!(svg[svg.find("Proof: ").unwrap()..].matches("<circle").count(), 36);
}

#[test]
fn a_mistake_in_the_picture_is_pointed_at() {
    for (file, set, message) in [
        ("stacks/ball-sort", "picture.tubes=rows", "one above another"),
        ("stacks/ball-sort", "picture.boxes=[[a1,a1+north]]", "only the board's own cells"),
        ("stacks/ball-sort", "picture.river=true", "needs a variable with two symbols"),
        ("crossings/missionaries", "picture.river.cannibal=boat", "not a variable that counts"),
    ] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        let run = command.args(["show", &format!("puzzles/{file}.toml"), "--set", set]).output().unwrap();
        let said = String::from_utf8_lossy(&run.stderr);
        assert!(run.status.code() == Some(2) && said.contains(message), "{said}");
    }
}

#[test]
fn a_game_holds_every_case_and_a_solution_only_if_asked() {
    let folder = Folder::new();
    let game = |more: &str| folder.write("x.html", &format!("play puzzles/mazes/sokoban.toml{more}"));
    assert_eq!(game("").matches("\"hints\":[]").count(), 2);
    assert!(!game(" --hints --time-limit 1min").contains("\"hints\":[]"));
    let english = folder.write("x.html", "play puzzles/pegs/english.toml --node-limit 1");
    assert!(english.len() < 500_000 && english.contains("The best is not known"));
}

#[test]
fn a_game_with_a_bad_case_or_another_format_is_not_written() {
    let folder = Folder::new();
    fs::write(folder.path("bad.toml"), MARKUP.replace("[0, 1]", "[0, 7]")).unwrap();
    for (spec, file) in [("bad.toml", "x.html"), ("markup.toml", "x.svg")] {
        let mut command = Command::new(env!("CARGO_BIN_EXE_solve"));
        let run = command.arg("play").arg(folder.path(spec)).arg("-o").arg(folder.path(file)).output().unwrap();
        assert!(run.status.code() == Some(2) && !folder.path(file).exists());
    }
}

#[test]
fn the_graph_marks_the_start_the_goals_and_a_best_path() {
    let dot = Folder::new().write("x.dot", "explore puzzles/jugs.toml");
    let lines = |words: &str| dot.lines().filter(|line| line.contains(words)).collect::<Vec<_>>();
    assert!(matches!(lines("start")[..], [line] if line.contains("(0, 0)")), "{dot}");
    assert!(matches!(lines("peripheries")[..], [a, b] if a.contains("(3, 4)") && b.contains("(0, 4)")), "{dot}");
    assert_eq!(lines("penwidth").iter().filter(|line| line.contains("->")).count(), 6);
}

#[test]
fn the_pictures_in_the_docs_are_what_the_product_draws() {
    let folder = Folder::new();
    for line in fs::read_to_string("docs/images/commands.txt").unwrap().lines() {
        let (arguments, file) = line.strip_prefix("solve ").unwrap().split_once(" -o ").unwrap();
        assert!(folder.write("x.svg", arguments) == fs::read_to_string(file).unwrap(), "stale: run `{line}`");
    }
}

#[test]
#[ignore = "needs Graphviz"]
fn graphviz_draws_the_graph() {
    let folder = Folder::new();
    let drawn = |arguments: &str| {
        folder.write("x.dot", arguments);
        let run = Command::new("dot").arg("-Tsvg").arg(folder.path("x.dot")).output().expect("Graphviz is installed");
        assert!(run.status.success() && run.stderr.is_empty(), "{}", String::from_utf8_lossy(&run.stderr));
        let svg = String::from_utf8(run.stdout).unwrap();
        svg[svg.find("<svg").unwrap()..].to_owned()
    };
    for (spec, positions) in [("jugs", 16), ("stacks/hanoi", 729), ("counters/toads-and-frogs", 72)] {
        assert_eq!(drawn(&format!("explore puzzles/{spec}.toml")).matches("class=\"node\"").count(), positions);
    }
    let texts = texts(&drawn("explore MARKUP"));
    assert!(
        has(&texts, "</title><b>\"bold\" & ␛[31m \u{fffd} \\") && has(&texts, "</script><!-- <i> \"&amp;\" ␛"),
        "{texts:?}"
    );
}

#[test]
#[ignore = "needs Chromium, and `npm ci` in tests/browser"]
fn chromium_plays_the_pages() {
    play_in("Chromium");
}

#[test]
#[ignore = "needs Firefox, and `npm ci` in tests/browser"]
fn firefox_plays_the_pages() {
    play_in("Firefox");
}

fn play_in(browser: &str) {
    let folder = Folder::new();
    for (name, arguments) in [
        ("eight.html", "puzzles/sliding/eight.toml"),
        ("teaser.html", "puzzles/teaser.toml"),
        ("chains.html", "puzzles/teaser.toml --set metric=piece --set hole=3"),
        ("jugs.html", "puzzles/jugs.toml"),
        ("klotski.html", "puzzles/sliding/klotski.toml"),
        ("long.html", "puzzles/jugs.toml --set jugs.small=5003 --set jugs.large=5005 --set target=1"),
        ("markup.html", "MARKUP"),
        ("markup.svg", "MARKUP"),
        ("depths.html", "explore puzzles/teaser.toml"),
        ("teaser-game.html", "play puzzles/teaser.toml --time-limit 1min"),
        ("sokoban-game.html", "play puzzles/mazes/sokoban.toml --time-limit 1min"),
        ("hints-game.html", "play puzzles/mazes/sokoban.toml --hints --time-limit 1min"),
        ("rockfall-game.html", "play puzzles/reactions/rockfall.toml --time-limit 1min"),
        ("tilt-game.html", "play puzzles/mazes/tilt-maze.toml"),
        ("klotski-game.html", "play puzzles/sliding/klotski.toml --node-limit 1"),
        ("balls-game.html", "play puzzles/stacks/ball-sort.toml"),
        ("jugs-game.html", "play puzzles/jugs.toml"),
        ("river-game.html", "play puzzles/crossings/wolf-goat-cabbage.toml"),
        ("cube-game.html", "play puzzles/twisting/pocket-cube.toml --set start.moves=F --time-limit 1min"),
        ("markup-game.html", "play MARKUP --hints --time-limit 1min"),
    ] {
        folder.write(name, arguments);
    }
    let run = Command::new("node").args(["tests/browser/pages.js", browser]).arg(folder.0.path()).status();
    assert!(run.expect("Node is installed").success());
}

#[test]
fn layers_have_a_key_and_rules_are_listed() {
    let texts = texts(&Folder::new().write("x.svg", "show tests/additions/doors.toml"));
    assert!(["thick", "thin", "hole", "Rule: crumble"].iter().all(|words| has(&texts, words)), "{texts:?}");
    assert!(Folder::new().write("x.json", "show tests/additions/doors.toml").contains(r#""called_rules":{"crumble":"#));
    // One cell of the start is thick, and two are thin; each has its letter in the goal's panel only where it is asked for.
    let letters = |letter: &str| texts.iter().filter(|text| *text == letter).count();
    assert_eq!([letters("t"), letters("h")], [1 + 2, 2 + 2]);
}
