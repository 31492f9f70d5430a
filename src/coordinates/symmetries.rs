//! Renamings of places and colours that take turns to turns and goals to goals, and so keep every distance.

use foldhash::fast::FixedState;
use indexmap::IndexSet;
use itertools::{Itertools, iproduct};

use super::coloured::{Colour, Coloured};
use crate::group::{Permutation, Place};
use crate::runtime::{Budget, Limit};

/// As many as a megaminx has, or sixteen tiles on a torus.
const MOST_SYMMETRIES: usize = 128;
/// Among more goals than this, a symmetry must keep the first one where it is.
const MOST_GOALS_MOVED: usize = 64;
const MOST_SUBGROUPS: usize = 64;

/// What each place, colour and turn becomes.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Symmetry {
    pub places: Permutation,
    pub colours: Permutation,
    pub turns: Permutation,
}

impl Symmetry {
    /// The one that moves the places so, and takes the first goal to this one, if that is a symmetry.
    fn new(places: &Permutation, goal: &[Colour], puzzle: &Coloured) -> Option<Self> {
        let turns = renamed_turns(places, puzzle)?;
        let mut colours = (0..places.len() as Colour).collect_vec();
        for (&colour, &place) in puzzle.first_goal().iter().zip(places.images()) {
            colours[usize::from(colour)] = goal[usize::from(place)];
        }
        if !colours.iter().all_unique() {
            return None;
        }
        let new = Self { places: places.clone(), colours: colours.into_iter().collect(), turns };
        puzzle.goals.iter().all(|goal| puzzle.goals.contains(&new.image_of_all(goal))).then_some(new)
    }

    /// What becomes of a sticker with this colour and place.
    #[inline(always)]
    pub fn image(&self, (colour, place): (Colour, Place)) -> (Colour, Place) {
        (self.colours[colour], self.places[place])
    }

    fn image_of_all(&self, position: &[Colour]) -> Vec<Colour> {
        let mut image = vec![0; position.len()];
        for (colour, place) in position.iter().copied().zip(0..).map(|sticker| self.image(sticker)) {
            image[usize::from(place)] = colour;
        }
        image
    }

    /// Whether it leaves the first goal and every turn as they are, and so every position that they lead to.
    fn is_idle(&self, puzzle: &Coloured) -> bool {
        self.turns.is_identity() && self.image_of_all(puzzle.first_goal()) == puzzle.first_goal()
    }

    fn then(&self, next: &Self) -> Self {
        Self {
            places: self.places.then(&next.places),
            colours: self.colours.then(&next.colours),
            turns: self.turns.then(&next.turns),
        }
    }
}

/// The turn that each becomes when the places are renamed, if each does become one.
fn renamed_turns(places: &Permutation, puzzle: &Coloured) -> Option<Permutation> {
    let back = places.inverse();
    let renamed = |turn: &Permutation| {
        let image = back.then(turn).then(places);
        puzzle.turns.iter().position(|other| *other == image).map(|number| number as u8)
    };
    puzzle.turns.iter().map(renamed).collect()
}

/// A renaming of the places that does the same to the turns and, where it can, takes the goal's faces to faces. A guess
/// may also twist every corner in its place, and such guesses would generate mostly idle symmetries.
fn untwisted(guess: &[Place], puzzle: &Coloured) -> Option<Permutation> {
    let turns = renamed_turns(&guess.iter().copied().collect(), puzzle)?;
    let shown = |place: Place| puzzle.values[usize::from(puzzle.first_goal()[usize::from(place)])];
    let (mut places, mut done) = (guess.to_vec(), Vec::<(Place, Place)>::new());
    for members in puzzle.orbits.classes().sorted_by_key(Vec::len).rev() {
        // The image of one place decides those of its whole orbit.
        let following = |image: Place| {
            let (mut pairs, mut next) = (IndexSet::<_, FixedState>::from_iter([(members[0], image)]), 0);
            while let Some(&(place, image)) = pairs.get_index(next).filter(|_| pairs.len() <= members.len()) {
                let renamed = turns.images().iter().map(|&turn| puzzle.turns[usize::from(turn)][image]);
                pairs.extend(puzzle.turns.iter().map(|turn| turn[place]).zip(renamed));
                next += 1;
            }
            let faces = done.iter().chain(&pairs).map(|&(place, image)| (shown(place), shown(image))).unique();
            (pairs.len() == members.len() && faces.map(|(face, _)| face).all_unique()).then_some(pairs)
        };
        let mut guessed = members.iter().map(|&place| guess[usize::from(place)]);
        let pairs = guessed.find_map(following).unwrap_or_default();
        pairs.iter().for_each(|&(place, image)| places[usize::from(place)] = image);
        done.extend(pairs);
    }
    Some(places.into_iter().collect())
}

/// A group. The identity comes first, and no other is idle.
#[derive(Clone)]
pub struct Symmetries {
    pub all: Vec<Symmetry>,
    /// For one symmetry and then another, the one that does both.
    products: Vec<Vec<u8>>,
}

impl Symmetries {
    /// As many as can be listed, of those that these renamings of the places generate. Each is checked here, so they need
    /// only be guesses.
    pub fn of(puzzle: &Coloured, guesses: &[Vec<u8>], budget: &Budget) -> Result<Self, Limit> {
        let unmoved = Permutation::identity(puzzle.places());
        let identity = Symmetry::new(&unmoved, puzzle.first_goal(), puzzle).expect("it changes nothing");
        let goals = puzzle.goals.iter().take(if puzzle.goals.len() > MOST_GOALS_MOVED { 1 } else { usize::MAX });
        let (mut all, mut generators) = (IndexSet::<_, FixedState>::from_iter([identity]), Vec::new());
        let guesses = guesses.iter().filter_map(|guess| untwisted(guess, puzzle)).chain([unmoved]).collect_vec();
        for (places, goal) in iproduct!(&guesses, goals) {
            budget.poll()?;
            let Some(new) = Symmetry::new(places, goal, puzzle).filter(|new| !all.contains(new)) else { continue };
            generators.push(new);
            let (before, mut done) = (all.len(), 0);
            while done < all.len() && all.len() <= MOST_SYMMETRIES {
                let known = all[done].clone();
                all.extend(generators.iter().map(|generator| known.then(generator)));
                done += 1;
            }
            if all.len() > MOST_SYMMETRIES || all.iter().skip(before).any(|one| one.is_idle(puzzle)) {
                all.truncate(before);
                generators.pop();
            }
        }
        let product = |one: &Symmetry, other| all.get_index_of(&one.then(other)).expect("they are a group") as u8;
        let products = all.iter().map(|one| all.iter().map(|other| product(one, other)).collect()).collect();
        Ok(Self { all: all.into_iter().collect(), products })
    }

    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline(always)]
    pub fn then(&self, first: u8, second: u8) -> u8 {
        self.products[usize::from(first)][usize::from(second)]
    }

    /// For each symmetry, the one that undoes it.
    pub fn inverses(&self) -> Vec<u8> {
        let inverse = |products: &Vec<u8>| products.iter().position(|&it| it == 0).expect("they are a group") as u8;
        self.products.iter().map(inverse).collect()
    }

    pub fn identity(&self) -> Self {
        self.only(&[0])
    }

    /// A subgroup of each sort, the largest first. Two are taken to be alike if their members fix as many things.
    pub fn subgroups(&self) -> Vec<Self> {
        let fixed = |part: &Permutation| (0..part.len()).filter(|&at| usize::from(part.images()[at]) == at).count();
        let traces = self.all.iter().map(|one| [&one.places, &one.colours, &one.turns].map(fixed));
        let traces = traces.collect_vec();
        let (mut found, mut sorts, mut done) = (vec![vec![]], vec![vec![traces[0]]], 0);
        while done < found.len() && found.len() < MOST_SUBGROUPS {
            for more in 1..self.len() as u8 {
                let generators = [&found[done][..], &[more]].concat();
                let sort = self.closure(&generators).iter().map(|&one| traces[usize::from(one)]).sorted().collect();
                if !sorts.contains(&sort) {
                    sorts.push(sort);
                    found.push(generators);
                }
            }
            done += 1;
        }
        let subgroups = found.iter().map(|generators| self.only(&self.closure(generators)));
        subgroups.sorted_by_key(|subgroup| std::cmp::Reverse(subgroup.len())).collect()
    }

    fn closure(&self, generators: &[u8]) -> Vec<u8> {
        let (mut members, mut met, mut done) = (vec![0], 1u128, 0);
        while let Some(&member) = members.get(done) {
            for product in generators.iter().map(|&generator| self.then(member, generator)) {
                if met >> product & 1 == 0 {
                    met |= 1 << product;
                    members.push(product);
                }
            }
            done += 1;
        }
        members
    }

    fn only(&self, members: &[u8]) -> Self {
        let mut numbers = vec![0; self.len()];
        (0..).zip(members).for_each(|(number, &member)| numbers[usize::from(member)] = number);
        let products = |&one: &u8| members.iter().map(|&other| numbers[usize::from(self.then(one, other))]).collect();
        Self {
            all: members.iter().map(|&member| self.all[usize::from(member)].clone()).collect(),
            products: members.iter().map(products).collect(),
        }
    }
}
