//! `solve generate`, and the other ways in which levels are written and compared.

use std::collections::BTreeSet;

use itertools::Itertools;
use serde_json::{Value, json};

use super::{Folder, JUGS, Run, TEASER, solve};

const SOKOBAN: &str = r#"
board.shape = "grid"
pieces = { man = "@", box = "$" }
legend = { " " = "empty", "." = "empty on target", "*" = "box on target", "+" = "man on target" }
goal.box = "target"
moves = { walk = "man empty -> empty man", push = "man box empty -> empty man box" }
"#;

/// A room with a mirror down its middle.
const ROOM: &str = "#######\n# .@. #\n# $ $ #\n##   ##\n#######";

fn sokoban(map: &str, more: &str) -> Folder {
    Folder::new().with("a.toml", format!("{SOKOBAN}start.map = '''\n{map}\n'''\n{more}"))
}

fn catalogued(path: &str) -> Folder {
    Folder::new().with("a.toml", std::fs::read(format!("{}/puzzles/{path}.toml", env!("CARGO_MANIFEST_DIR"))).unwrap())
}

fn generate(folder: &Folder, shuffle: &str, flags: &[&str]) -> Run {
    folder.solve(&[&["generate", "a.toml", "--shuffle", shuffle], flags].concat())
}

#[track_caller]
fn pasted(folder: Folder, cases: &str) -> Folder {
    let spec = folder.read("a.toml") + cases;
    let folder = folder.with("a.toml", spec);
    folder.solve(&["check", "--deny-warnings"]).exits(0);
    folder
}

fn mirrored(map: &str) -> String {
    map.lines().map(|row| row.chars().rev().collect::<String>()).join("\n")
}

/// Every deal of the boxes and the man in `ROOM`, each counted by a search of its own.
fn every_deal(folder: Folder) -> Vec<(String, Value)> {
    let bare = ROOM.replace(['$', '@'], " ").into_bytes();
    let floor = bare.iter().positions(|glyph| b" .".contains(glyph)).collect_vec();
    let mut maps = Vec::new();
    for (boxes, &man) in
        floor.iter().combinations(2).cartesian_product(&floor).filter(|(boxes, man)| !boxes.contains(man))
    {
        let mut map = bare.clone();
        boxes.into_iter().for_each(|&at| map[at] = if map[at] == b'.' { b'*' } else { b'$' });
        map[man] = if map[man] == b'.' { b'+' } else { b'@' };
        maps.push(String::from_utf8(map).unwrap());
    }
    let counts = folder.with("all.xsb", maps.join("\n\n")).solve(&["count", "a.toml", "--levels", "all.xsb", "--json"]);
    maps.into_iter().zip_eq(counts.lines()).collect()
}

#[test]
fn one_search_finds_the_levels_that_a_search_of_each_deal_does() {
    for pushes in ["", " cost 3"] {
        let folder = || {
            let folder = sokoban(ROOM, "");
            let spec = folder.read("a.toml").replace("man box\"", &format!("man box{pushes}\""));
            folder.with("a.toml", spec)
        };
        let class = |map: &str| map.to_string().min(mirrored(map));
        let meets = |line: &Value| line["solutions"] == "1" && line["cost"].as_u64() >= Some(6);
        let deals = every_deal(folder());
        let expected = deals.iter().filter(|(map, line)| meets(line) && map != ROOM).map(|(map, _)| class(map));
        let flags = ["--where", "solutions == 1 and cost >= 6", "--limit", "999", "--json"];
        let found = generate(&folder(), "box,man", &flags).exits(0).lines();
        let found = found.iter().map(|line| class(line["map"].as_str().unwrap())).sorted().collect_vec();
        assert!(found.len() > 10);
        assert_eq!(found, expected.sorted().dedup().collect_vec());
        let most = deals.iter().filter_map(|(_, line)| line["moves"].as_u64()).max();
        assert_eq!(generate(&folder(), "box,man", &["--best", "moves", "--json"]).json()["moves"].as_u64(), most);
    }
}

#[test]
fn every_kind_of_level_pastes_and_passes_check() {
    let kinds = [
        ("mazes/sokoban", "box,man,target", "moves >= 6", &["--case", "fewest pushes"][..]),
        ("reactions/rockfall", "boulder,diamond", "moves >= 8", &[]),
        ("reactions/crumbling-floor", "sound,walker", "solutions <= 4", &[]),
        ("reactions/water-sort", "red,green,blue,yellow", "moves >= 6", &[]),
        ("pegs/english", "peg", "solutions <= 3", &["--case", "the cross"]),
        ("sliding/rush-hour", "blocks", "moves >= 3", &["--node-limit", "3000"]),
        ("sliding/eight", "1,2,3", "moves >= 3", &["--set", "start.map=[[1,2,3],[4,5,6],[7,0,8]]"]),
    ];
    for (path, shuffle, condition, flags) in kinds {
        let folder = catalogued(path);
        let cases = generate(&folder, shuffle, &[&["--where", condition, "--limit", "2"], flags].concat()).exits(0);
        assert_eq!(cases.stdout.matches("[[cases]]").count(), 2, "{path}");
        let name = cases.stdout.split('"').nth(1).unwrap();
        let folder = pasted(folder, &cases.stdout);
        let flags = ["rate", "a.toml", "--case", name, "--where", condition, "--json", "--node-limit", "20000"];
        assert_eq!(folder.solve(&flags).lines().len(), 1, "{path}");
    }
}

#[test]
fn the_seed_decides_the_levels_and_threads_and_shards_do_not() {
    let folder = sokoban(ROOM, "");
    let maps = |shuffle, flags: &[&str]| {
        let run = generate(&folder, shuffle, &[&["--where", "moves >= 7", "--limit", "4", "--json"], flags].concat());
        run.exits(0).lines().iter().map(|line| line["map"].to_string()).collect_vec()
    };
    // The first is listed, and the second climbed for.
    for shuffle in ["box,man", "box,man,target"] {
        let whole = maps(shuffle, &["--threads", "1"]);
        assert_eq!(whole, maps(shuffle, &["--threads", "3"]));
        assert_ne!(whole, maps(shuffle, &["--seed", "1"]));
        let shards: BTreeSet<_> = ["1/3", "2/3", "3/3"].iter().flat_map(|it| maps(shuffle, &["--shard", it])).collect();
        assert_eq!(shards.len(), 4);
        assert!(shuffle.ends_with("target") || shards == whole.into_iter().collect());
    }
}

#[test]
fn a_level_that_the_file_has_is_not_new() {
    // The teaser has four starts up to symmetry, and the file's own is one.
    let folder = catalogued("teaser");
    let cases = generate(&folder, "peg", &[]).exits(0).complains("no other new one among all 15 deals");
    assert_eq!(cases.stdout.matches("[[cases]]").count(), 3);
    generate(&pasted(folder, &cases.stdout), "peg", &[]).exits(1).complains("the file has those that would do");
}

#[test]
fn a_condition_that_nothing_meets_gets_its_nearest_miss() {
    let folder = sokoban(ROOM, "");
    let most = generate(&folder, "box,man", &["--best", "moves", "--json"]).json()["moves"].take();
    let none =
        generate(&folder, "box,man", &["--where", "moves > 99"]).exits(1).complains("none of the 858 deals meets");
    assert_eq!(none.complains(&format!("The nearest miss has moves = {most}:")).stdout, "");
    let flags = ["--where", "moves > 99", "--tries", "50", "--json"];
    let none = generate(&folder, "box,man,target", &flags).exits(3).json();
    assert!(none["status"] == "stopped" && none["nearest"]["moves"].is_u64(), "{none}");
}

#[test]
fn what_cannot_be_dealt_is_refused() {
    generate(&sokoban(ROOM, ""), "boxes", &[]).exits(2).complains("the names are `man`, `box` and `target`");
    generate(&sokoban(ROOM, ""), "box", &["--best", "length"]).exits(2).complains("there is no column `length`");
    solve(&["generate", JUGS, "--shuffle", "small"]).exits(2).complains("this puzzle has none");
}

#[test]
fn the_hardest_position_pastes() {
    for path in
        ["mazes/sokoban", "reactions/crumbling-floor", "jugs", "crossings/wolf-goat-cabbage", "sliding/rush-hour"]
    {
        let folder = catalogued(path);
        let hardest = folder.solve(&["explore", "a.toml", "--hardest", "--json"]).json()["hardest"].take();
        let text = folder.solve(&["explore", "a.toml", "--hardest"]).stdout;
        let case = text.split("\n\n").find(|block| block.starts_with("[[cases]]")).unwrap();
        let spec = format!("{}\n{case}\nexpect.moves = {}", folder.read("a.toml"), hardest["moves"]);
        assert!(hardest["map"].as_str().is_none_or(|map| case.contains(map)));
        folder.with("a.toml", spec).solve(&["check"]).exits(0);
    }
}

#[test]
fn explore_gives_the_lost_positions_beside_the_dead_ends() {
    solve(&["explore", TEASER]).prints("118 dead ends").prints("2,247 lost positions");
    assert_eq!(solve(&["explore", TEASER, "--winning", "--json"]).json()["lost"], 2247);
}

#[test]
fn check_warns_of_a_level_that_is_another_up_to_symmetry() {
    let repeats = |folder: &Folder, flags: &[&str]| {
        let lines = folder.solve(&[&["check", "--json", "--no-solve"], flags].concat()).lines();
        let warned = lines.iter().filter(|line| line["diagnostics"].to_string().contains("solve::same_level"));
        warned.map(|line| line["case"].clone()).collect::<Value>()
    };
    let cases = |maps: &[(&str, &str)]| {
        maps.iter().map(|(name, map)| format!("[[cases]]\nname = '{name}'\nstart.map = '{map}'\n")).join("")
    };
    let rooms = [("mirrored", "5#|#.$@#|## ##|5#"), ("turned", "4#|#@2#|#$ #|#.2#|4#"), ("other", "5#|#@$.#|# 3#|5#")];
    let folder = sokoban("#####\n#@$.#\n## ##\n#####", &cases(&rooms));
    assert_eq!(repeats(&folder, &[]), json!(["mirrored", "turned"]));
    assert_eq!(repeats(&folder, &["--shard", "2/2"]), json!(["mirrored"]));
    folder.solve(&["check", "--deny-warnings"]).exits(2).complains("is the same level as the file's own puzzle");

    let gravity = "template = true\nboard.shape = 'grid'\npieces = { red = 'r', blue = 'b' }\ngoal.when = 'stuck'\n\
        moves.shift = 'piece empty -> empty $1 along [east, west] then fall'\n\
        rules.fall = 'piece empty -> empty $1 along south then fall'\n";
    let ledges = [("first", "r.b|#.#"), ("upside down", "#.#|r.b"), ("two", "rb.|2#."), ("recoloured", ".rb|.2#")];
    assert_eq!(
        repeats(&Folder::new().with("a.toml", gravity.to_string() + &cases(&ledges)), &[]),
        json!(["recoloured"])
    );
}
