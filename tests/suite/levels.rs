//! Level files, in the formats that collections come in.

use std::fmt::Write;
use std::process::Command;

use puzzlespec::{Code, Diagnostics, Limits, Spec, Verdict};

const SOKOBAN: &str = "puzzles/mazes/sokoban.toml";
const SUDOKU: &str = "puzzles/placements/sudoku.toml";
const RUSH_HOUR: &str = "puzzles/sliding/rush-hour.toml";

const ONE: &str = "#####\n#@$.#\n#####";
const TWO: &str = " ######\n #@ $.#\n## ####\n####";
const CAR: &str = "ooooooooooooAAoooooooooooooooooooooo";

fn load(spec: &Spec, levels: &str) -> Result<Spec, Diagnostics> {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, levels).unwrap();
    spec.levels(&file)
}

fn open(path: &str) -> Spec {
    Spec::open(path).unwrap()
}

/// Each case's name with its fewest moves, or with the line and the text that its error points at.
fn outcomes(pack: &Spec) -> String {
    let outcome = |name: &str| match pack.case(name).unwrap().compile() {
        Ok(puzzle) => match puzzle.solve(Default::default(), &Limits::default()).result.unwrap() {
            Verdict::Solved { solution, .. } => format!("{name}: {}", puzzle.replay(&solution).count()),
            _ => format!("{name}: none"),
        },
        Err(errors) => {
            errors[0].location().map(|at| format!("{name}: line {} `{}`", at.start().line, at.text())).unwrap()
        }
    };
    pack.cases().map(outcome).collect::<Vec<_>>().join(", ")
}

/// The same for a file, which must read alike however it is saved.
#[track_caller]
fn read(spec: &Spec, levels: &str) -> String {
    let found = outcomes(&load(spec, levels).unwrap());
    let resaved = format!("\u{feff}{}\r\n\r\n", levels.replace('\n', "  \r\n"));
    assert_eq!(outcomes(&load(spec, &resaved).unwrap()), found);
    found
}

/// A solved sudoku with its first `blanks` cells rubbed out.
fn sudoku(blanks: usize) -> String {
    let digit = |cell: usize| char::from(b'1' + ((cell % 9 + cell / 9 * 3 + cell / 27) % 9) as u8);
    (0..81).map(|cell| if cell < blanks { '.' } else { digit(cell) }).collect()
}

#[test]
fn a_title_is_found_wherever_the_usual_formats_put_it() {
    let spec = open(SOKOBAN);
    for (levels, found) in [
        (format!("{ONE}\n\n{TWO}"), "1: 1, 2: 2"),
        (format!("; A pack, 1999\n\n{ONE}\n\n{TWO}"), "1: 1, 2: 2"),
        (format!(";7\n{ONE}\nSolution: R\n\n;8\n{TWO}\nSolution: rR"), "7: 1, 8: 2"),
        (format!("; A pack\n\n; Hut\n\n{ONE}\n\n; Barn\n\n{TWO}"), "Hut: 1, Barn: 2"),
        (format!("Level 4\n'Easy!'\n{ONE}\nLevel 5\n{TWO}"), "Level 4: 1, Level 5: 2"),
        (format!("Title: Pack\n\n{ONE}\nTitle: Hut\nAuthor: A\n\n{TWO}\nAuthor: B\nTitle: Barn"), "Hut: 1, Barn: 2"),
        (format!("{ONE}\nComment:\nIt ends as\n# @*#\n\nComment-End:\nTitle: Hut\n\n{TWO}\nComment:"), "Hut: 1, 2: 2"),
        (format!("Title: Hut\n{ONE}\n\nTitle: Barn\n{TWO}"), "Hut: 1, Barn: 2"),
        (format!("{ONE}\n; Hut\n\n{TWO}\n; Barn"), "Hut: 1, Barn: 2"),
        (format!("##########\n# My pack #\n##########\n\n#7\n{ONE}\n#8\n{TWO}"), "7: 1, 8: 2"),
        (format!("7.\n{ONE}\n\n--------\n\n8.\n{TWO}"), "7.: 1, 8.: 2"),
        (format!("; Hut\n{ONE}\n\n; Hut\n{TWO}\n\n{ONE}"), "Hut: 1, Hut (2): 2, 3: 1"),
    ] {
        assert_eq!(read(&spec, &levels), found, "{levels}");
    }
    assert_eq!(read(&spec, "5#|#@$.#|5#\n6#|#@-$.#|\n6#"), "1: 1, 2: 2");
}

#[test]
fn a_slip_in_a_level_is_pointed_at_and_never_skipped() {
    let spec = open(SOKOBAN);
    for (level, at) in [
        ("#####\n#@s.#\n#####", "line 6 `s`"),
        ("##x##\n#@$.#\n#####", "line 5 `x`"),
        ("#####\n#@$.#\n####3", "line 7 `3`"),
        ("#####\n;@$.#\n#####", "line 6 `;`"),
        ("######\n#@$.a#\n#bc  #\n######", "line 6 `a`"),
        ("#####\n#@$.#\n#xy##", "line 7 `x`"),
        ("#####\n#@|.#\n#####", "line 6 `|`"),
        ("#@$.x#", "line 5 `x`"),
    ] {
        assert_eq!(read(&spec, &format!("{ONE}\n\n{level}\n\n{TWO}")), format!("1: 1, 2: {at}, 3: 2"));
    }
    let (short, wrong) = (&sudoku(2)[1..], sudoku(2).replacen('5', "S", 1));
    let found = read(&open(SUDOKU), &format!("{}\n{short}\n{wrong}\n{}", sudoku(1), sudoku(3)));
    assert_eq!(found, format!("1: 1, 2: line 2 `{short}`, 3: line 3 `S`, 4: 3"));
    let crashed = load(&spec, &ONE.replace('\n', "\r")).err().unwrap();
    assert!(crashed[0].message().contains("carriage return"));
    assert_eq!(load(&spec, "Nothing here.").err().unwrap()[0].message(), "this file has no level");
}

#[test]
fn where_the_size_is_fixed_a_line_may_be_a_level() {
    let (spec, zeros) = (open(SUDOKU), sudoku(2).replace('.', "0"));
    let lines = format!("# A list\n#\n#{}\n# 9\n{}\n{zeros}", sudoku(9), sudoku(1));
    assert_eq!(read(&spec, &lines), "1: 1, 2: 2");
    let grid = |blanks| sudoku(blanks).as_bytes().chunks(9).map(String::from_utf8_lossy).collect::<Vec<_>>().join("\n");
    assert_eq!(read(&spec, &format!("Grid 01\n{}\nGrid 02\n{}", grid(1), grid(2))), "Grid 01: 1, Grid 02: 2");
    assert_eq!(read(&spec, &format!("5\n{}\n6\n{}", grid(1), grid(2))), "5: 1, 6: 2");
    let eight = "1 2 3 4 5 6 7 0 8\n123456078\n\n1 2 3\n4 5 .\n7 8 6";
    assert_eq!(read(&open("puzzles/sliding/eight.toml"), eight), "1: 1, 2: 2, 3: 1");
}

#[test]
fn a_database_names_its_fields() {
    let (spec, lines) = (open(RUSH_HOUR), format!("01 {CAR} 5\n# a note\n01\t{}  4", CAR.replace("AAo", "xAA")));
    let refused = load(&spec, &lines).err().unwrap();
    assert!(refused[0].help().unwrap().contains("--set 'levels.line={_} {map} {_}'"));
    let with = |line: &str| spec.set("levels.line", line);
    assert_eq!(read(&with("{moves} {map} {positions}"), &lines), "1: 1, 2: 1");
    assert_eq!(
        read(&with("{name},{map}"), &format!("name,board\n\"Go on\", {CAR}\nBad,{}", &CAR[1..]))[..20],
        *"Go on: 1, Bad: line "
    );
    assert_eq!(
        load(&with("{moves} {map} {_}"), &format!("{lines}\n01")).err().unwrap()[0].location().unwrap().text(),
        "01"
    );
    assert_eq!(load(&with("{move} {map}"), &lines).err().unwrap()[0].location().unwrap().text(), "move");
    assert_eq!(
        read(&open("puzzles/jugs.toml").set("levels.line", "{target} {name}"), "3 Just fill\n2 Pour"),
        "Just fill: 1, Pour: 2"
    );
}

#[test]
fn a_spec_names_its_levels_and_check_holds_them_to_their_figures() {
    let folder = tempfile::tempdir().unwrap();
    let write = |name: &str, text: &str| std::fs::write(folder.path().join(name), text).unwrap();
    let solve = |arguments: &[&str]| {
        let run = Command::new(env!("CARGO_BIN_EXE_solve")).args(arguments).current_dir(&folder).output().unwrap();
        (run.status.code().unwrap(), String::from_utf8([run.stdout, run.stderr].concat()).unwrap())
    };
    write("rules.toml", include_str!("../../puzzles/sliding/rush-hour.toml"));
    write("cars.toml", "extends = 'rules.toml'\nlevels = { file = 'cars.txt', line = '{moves} {map} {positions}' }");
    write("cars.txt", &format!("1 {CAR} 5"));
    write("wrong.txt", &format!("1 {CAR} 5\n1 {CAR} 6"));
    write("sokoban.toml", include_str!("../../puzzles/mazes/sokoban.toml"));
    write("pack.xsb", &format!("; Hut\n{ONE}\n\n; Barn\n{TWO}"));
    write("pack.toml", "extends = 'sokoban.toml'\nlevels = 'pack.xsb'\n[[cases]]\nname = 'Barn'\nexpect.moves = 3");
    assert_eq!(outcomes(&Spec::open(folder.path().join("pack.toml")).unwrap()), "Hut: 1, Barn: 2");
    assert_eq!(solve(&["check", "cars.toml"]).0, 0);
    assert_eq!(solve(&["check", "cars.toml", "--levels", "wrong.txt"]).0, 1);
    assert_eq!(
        solve(&["check", "rules.toml", "--levels", "wrong.txt", "--set", "levels.line={_} {map} {positions}"]).0,
        1
    );
    assert_eq!(solve(&["check", "sokoban.toml", "--levels", "pack.xsb"]).0, 0);
    assert_eq!(solve(&["check", "pack.toml"]).0, 1);
    for command in ["count", "explore", "show"] {
        assert_eq!(solve(&[command, "sokoban.toml", "--levels", "pack.xsb", "--case", "Barn"]).0, 0, "{command}");
    }
    assert_eq!(solve(&["sokoban.toml", "--levels", "pack.xsb", "--json", "-o", "pack.xsb"]).0, 2);
    assert_eq!(solve(&["sokoban.toml", "--levels", "pack.xsb", "--json", "-o", "found.json"]).0, 0);
    assert_eq!(solve(&["verify", "sokoban.toml", "found.json", "--levels", "pack.xsb"]).0, 0);
    for mistaken in ["pack.xsb", "cars.txt"] {
        let (status, said) = solve(&[mistaken]);
        assert!(status == 2 && said.contains("--levels"), "{said}");
    }
}

#[test]
fn a_case_of_a_long_file_does_not_wait_for_the_others() {
    // No level has room for `push`, and to ask every one of them would take minutes.
    let mut levels = String::new();
    (1..=100_000).for_each(|number| writeln!(levels, "; L{number}\n#@*#\n").unwrap());
    let pack = load(&open(SOKOBAN), &levels).unwrap();
    assert_eq!(pack.cases().len(), 100_000);
    let warnings = pack.case("L99999").unwrap().warnings().unwrap();
    assert!(warnings.iter().any(|warning| warning.code() == Code::DeadMove));
}

#[test]
fn a_damaged_file_gives_levels_or_a_diagnostic_that_points_into_it() {
    let samples = [
        (open(SOKOBAN), format!("; Hut\n{ONE}\nTitle: Barn\n\n2(3#)|#@ $.#|6#\nComment:\nComment-End:\n")),
        (open(RUSH_HOUR).set("levels.line", "{name},{map} ({moves})"), format!("name,map\nA,{CAR} (1)\n# note\n")),
        (open("puzzles/sliding/eight.toml"), "1\n1 2 3\n4 5 .\n7 8 6\n# 2\n123456078\n".into()),
    ];
    let odd =
        ["", "é", "❤️", "\u{301}", "\t", "\r", "\n", " ", "\u{a0}", "|", "(", ")", "0", "99", "#", ";", ":", "\"", ","];
    let (mut random, mut valid, mut refused) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..std::env::var("MUTATIONS").map_or(300, |count| count.parse().unwrap()) {
        let (spec, text) = &samples[random.usize(..samples.len())];
        let mut parts: Vec<&str> = text.split_inclusive(|_| true).collect();
        for _ in 0..random.usize(1..5) {
            let at = random.usize(..parts.len());
            parts[at] = odd[random.usize(..odd.len())];
        }
        let text = parts.concat();
        let check = |pack: Spec| pack.cases().try_for_each(|name| pack.case(name)?.warnings().map(drop));
        match load(spec, &text).and_then(check) {
            Ok(()) => valid += 1,
            Err(errors) => {
                assert!(errors.render(false).contains(".tmp"), "{text}\n{}", errors.render(false));
                refused += 1;
            }
        }
    }
    assert!(valid > 20 && refused > 20, "{valid} were valid and {refused} refused");
}

#[test]
fn a_level_is_read_the_same_whatever_came_before_it() {
    let spec = "board = { shape = 'line', size = 6 }\npieces = { peg = 'o', rock = 'r' }\nlegend.x = 'empty on home'\n\
                start.when = 'count(rock) < 2'\nforbid.left = '@0 == rock'\n\
                goal.when = 'count(peg) == 1 and empty not in home'\n\
                moves.jump = 'peg peg empty -> empty empty peg'";
    let maps = ["oo.o.x", "..oo.x", ".oo.ox", "oo.ox.", "ro.oox", "oorr.x", "oo.orx", "o..o.x", "oo.o.q", "oo.o.x"];
    let spec: Spec = spec.parse().unwrap();
    let pack = || load(&spec, &maps.join("\n")).unwrap();
    let seen = |pack: &Spec, name: &str| {
        let puzzle = pack.case(name).unwrap().compile().map_err(|errors| errors[0].code())?;
        let limits = Limits::default();
        let farthest = puzzle.explore(Default::default(), &limits).result.unwrap().farthest;
        Ok::<_, Code>((puzzle.start().clone(), farthest, puzzle.count(&limits).result.unwrap()))
    };
    let shared = pack();
    assert_eq!(shared.cases().len(), maps.len());
    for name in shared.cases() {
        assert_eq!(seen(&shared, name), seen(&pack(), name), "level {name}");
    }
}
