//! What grounding shares, and how its work grows.

use super::declare::World;
use super::mechanics::Mechanics;
use super::{Cache, Grounded, ground, ground_within};
use crate::diagnostic::Source;
use crate::runtime::{Budget, Limits};
use crate::spec::{Document, Merged, Set};

fn merged(text: &str, set: Option<&str>) -> Merged {
    let sets = Vec::from_iter(set.map(|set| Set::parse("--set", set).unwrap()));
    Document::new(Source::new("spec.toml", text)).unwrap().spec(None, &sets).unwrap()
}

#[test]
fn variants_share_their_instances_only_where_those_are_the_same() {
    let spec = r#"
        params = { toll = 3, far = 2, target = 1, top = 4, idle = 0 }
        board.shape = "grid"
        pieces = { man = "@", rock = "o" }
        legend."~" = "empty on mud"
        vars.fuel = "0..top"
        define.reach = "far"
        start.map = ["@~.", "..o"]
        goal.fuel = "target"
        moves.walk = "man empty -> empty man cost (if $2 is in mud then toll else 1)"
        moves.fill = "fuel += reach"
        moves.never = "if fuel > 7 do fuel = 0"
        rules.drop = "rock empty -> empty rock along west"
        forbid.full = "fuel == 3"
    "#;
    let shown = |grounded: &Grounded| format!("{:?} {:?}", grounded.model, grounded.warnings.diagnostics());
    for (set, shares) in [
        ("target=2", true),
        ("idle=1", true),
        ("goal.when=fuel > toll", true),
        ("start.fuel=1", true),
        ("start.map=[\".~@\", \"o..\"]", true),
        ("expect.moves=3", true),
        ("toll=3", true),
        ("moves.never=if fuel > 7 do fuel = 0", true),
        ("toll=4", false),
        ("far=1", false),
        ("top=9", false),
        ("define.reach=far + 1", false),
        ("start.map=[\"@.~\", \"..o\"]", false),
        ("start.map=[\"@~.\", \"#.o\"]", false),
        ("start.then=drop", false),
        ("board.wrap=true", false),
        ("forbid.full=fuel == 4", false),
        ("moves.fill=false", false),
    ] {
        let (cache, budget) = (Cache::default(), Budget::new(&Limits::default()));
        let [first, second] = [None, Some(set)].map(|set| ground_within(&merged(spec, set), &cache, &budget).unwrap());
        assert_eq!(std::sync::Arc::ptr_eq(&first.model.instances, &second.model.instances), shares, "{set}");
        assert_eq!(shown(&second), shown(&ground(&merged(spec, Some(set))).unwrap()), "{set}");
    }
}

#[test]
fn four_times_the_cells_take_about_four_times_the_steps() {
    for moves in [
        "man empty -> empty man cost (if $2 is in mud then 4 else 1)",
        "man empty -> empty man if $2 is not in mud + rows[0] and $1.index not in evens",
        "for c in cells if c.row == count(man) do c = man",
        "for a, b in cells if b is in neighbors(a) do swap(a, b)",
        "for a in cells, b in neighbors(a) if b is in mud do swap(a, b)",
        "man empty -> empty man if $2.row > where(man).row",
        "for c in cells, n in 0..1 let ground = [mud, rows[0]][n] if c is in ground do c = man",
        "for c in cells let near = if c.row > 0 then evens else [0, 2] if c.index not in near do c = man",
        "for c in cells let ground = mud if c is in ground + rows[0] do c = man",
        "for c in cells, n in 0..1 let ground = [mud, rows[0]][n] if count(x == man for x in ground) == 0 do c = man",
        "man empty -> empty man then sink($2, mud)",
        "for d in directions do man empty -> empty man along d then glide($2, d)",
        "for d in directions do man empty -> empty man along d then skate($2, d)",
    ] {
        let steps = |side: usize| {
            let map = vec![".~".repeat(side / 2); side];
            let spec = merged(
                &format!(
                    "board.shape = 'grid'\npieces.man = '@'\nlegend.'~' = 'empty on mud'\nstart.map = {map:?}
                    params.evens = '[2 * c.index for c in cells]'
                    rules.glide = 'for c in cells, d in directions do swap(c, c + d) then glide(c + d, d)'
                    rules.sink = 'for c in cells, ground in [mud, rows[0]] if c is in ground do c = empty'
                    rules.skate = 'for c in cells, d in directions do man empty -> empty man along d if $1 is c'
                    moves.m = '{moves}'"
                ),
                None,
            );
            let budget = Budget::new(&Limits::default());
            let world = World::new(&spec, &budget);
            assert!(Mechanics::expand(&world).instances.len() >= side * side / 2 && world.is_sound(), "{moves}");
            world.effort.spent()
        };
        let (small, large) = (steps(16), steps(32));
        assert!(large < 5 * small, "{moves}: {small} steps, and then {large}");
    }
}

#[test]
fn an_index_finds_what_a_scan_would() {
    let instances = |moves: &str| {
        let spec = format!("board = {{ shape = 'grid', size = 5 }}\npieces.man = '@'\nmoves.m = '{moves}'");
        let model = ground(&merged(&spec, None)).unwrap().model;
        model.instance_ids().map(|id| model.instance_name(id)).collect::<Vec<_>>()
    };
    for (quick, plain) in [
        ("b is in neighbors(a)", "any(b is x for x in neighbors(a))"),
        ("b is in row(a) + col(a) and b.row > 1", "any(b is x for x in row(a) + col(a)) and b.row > 1"),
        ("b is in [a + 2 * d for d in directions]", "any(b is a + 2 * d for d in directions)"),
        ("a is in cells[3..22] and b is in 2..20", "3 <= a.index <= 22 and 2 <= b.index <= 20"),
        ("a.index + b.index in [3 * n for n in 0..20]", "(a.index + b.index) % 3 == 0"),
    ] {
        let [quick, plain] =
            [quick, plain].map(|test| instances(&format!("for a, b in cells if {test} do swap(a, b)")));
        assert!(!plain.is_empty() && quick == plain, "{quick:?}");
    }
}
