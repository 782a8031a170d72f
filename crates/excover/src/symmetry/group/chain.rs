//! Permutation groups by their generators: orders, stabilisers and random members, by the method of Schreier and Sims.
//!
//! Random choices only decide how soon a result comes. Each result is proved, by Schreier's lemma or by an order that
//! was known beforehand.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::{Control, Error, Stop};

/// The image of each point.
pub(crate) type Permutation = Vec<u32>;

/// After this many random members in a row that a chain already has, it most likely has all of their group.
const STALL: usize = 8;

pub(crate) fn identity(points: usize) -> Permutation {
    (0..points as u32).collect()
}

fn inverse(permutation: &[u32]) -> Permutation {
    let mut inverse = vec![0; permutation.len()];
    permutation.iter().zip(0..).for_each(|(&image, point)| inverse[image as usize] = point);
    inverse
}

/// Counts the work on permutations, and ends it at a limit.
pub(crate) struct Meter<'a> {
    pub ticks: u64,
    control: &'a Control,
    /// The most bytes for the permutations of one chain.
    memory: usize,
    /// The most ticks for testing whether one solution is canonical.
    longest_test: u64,
}

impl<'a> Meter<'a> {
    pub fn new(control: &'a Control, memory: usize) -> Self {
        Self { ticks: 0, control, memory, longest_test: u64::MAX }
    }

    pub fn with_longest_test(self, longest_test: u64) -> Self {
        Self { longest_test, ..self }
    }

    /// Whether a test that has taken this many ticks may go on.
    pub fn check_test(&self, ticks: u64) -> Result<(), Error> {
        if ticks > self.longest_test {
            return Err(Error::Declined("its solutions have too many symmetries".into()));
        }
        Ok(self.control.check_setup()?)
    }

    /// Makes `first` the product: `first` and then `second`.
    fn multiply(&mut self, first: &mut [u32], second: &[u32]) {
        first.iter_mut().for_each(|image| *image = second[*image as usize]);
        self.ticks += 20 + first.len() as u64;
    }

    /// Whether the work may go on, with this many permutations of this many points.
    pub fn check(&self, permutations: usize, points: usize) -> Result<(), Stop> {
        let bytes = permutations.saturating_mul(points).saturating_mul(size_of::<u32>());
        if bytes > self.memory { Err(Stop::Memory) } else { self.control.check_setup() }
    }
}

/// An orbit, with a way back from each of its members to the first.
#[derive(Clone, Debug)]
pub(crate) struct Transversal {
    pub members: Vec<u32>,
    /// For each member its place, the member that it was reached from, and the generator that led from there.
    steps: FxHashMap<u32, (u32, u32, u32)>,
}

impl Transversal {
    fn new(first: u32) -> Self {
        Self { members: vec![first], steps: FxHashMap::from_iter([(first, (0, first, 0))]) }
    }

    /// Adds all that the `generators` lead to. The members so far are closed under all but the last `new` of them.
    fn extend(&mut self, generators: &[u32], new: usize, image: impl Fn(u32, u32) -> u32) {
        let (old_members, mut place) = (self.members.len(), 0);
        while let Some(&member) = self.members.get(place) {
            for &generator in &generators[if place < old_members { generators.len() - new } else { 0 }..] {
                self.steps.entry(image(generator, member)).or_insert_with_key(|&next| {
                    self.members.push(next);
                    (self.members.len() as u32 - 1, member, generator)
                });
            }
            place += 1;
        }
    }

    pub fn place_of(&self, member: u32) -> usize {
        self.steps[&member].0 as usize
    }

    /// The generators whose inverses, one after another, take a member to the first.
    fn way_back(&self, mut member: u32) -> impl Iterator<Item = usize> {
        std::iter::from_fn(move || {
            let (place, earlier, generator) = self.steps[&member];
            member = earlier;
            (place > 0).then_some(generator as usize)
        })
    }
}

/// A stabiliser chain. Each level has the orbit of a point under the generators that fix the earlier levels' points.
#[derive(Clone, Debug, Default)]
pub(crate) struct Chain {
    generators: Vec<Permutation>,
    inverses: Vec<Permutation>,
    /// Each level's generators, and its orbit.
    levels: Vec<(Vec<u32>, Transversal)>,
}

impl Chain {
    pub fn order(&self) -> BigUint {
        self.levels.iter().map(|(_, orbit)| orbit.members.len()).product()
    }

    /// Adds a permutation that fixes the points before level `from`. Returns the level at which it was new, if it was.
    fn add(&mut self, mut new: Permutation, from: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        meter.check(2 * self.generators.len(), new.len())?;
        let mut level = from;
        while let Some((_, orbit)) = self.levels.get(level) {
            let image = new[orbit.members[0] as usize];
            if !orbit.steps.contains_key(&image) {
                break;
            }
            orbit.way_back(image).for_each(|generator| meter.multiply(&mut new, &self.inverses[generator]));
            level += 1;
        }
        let Some(moved) = (0..new.len() as u32).find(|&point| new[point as usize] != point) else { return Ok(None) };
        if level == self.levels.len() {
            self.levels.push((Vec::new(), Transversal::new(moved)));
        }
        self.inverses.push(inverse(&new));
        self.generators.push(new);
        for (generators, orbit) in &mut self.levels[..=level] {
            generators.push(self.generators.len() as u32 - 1);
            orbit.extend(generators, 1, |generator, point| self.generators[generator as usize][point as usize]);
            meter.ticks += 100 + 20 * orbit.members.len() as u64;
        }
        Ok(Some(level))
    }

    /// Adds random products of the generators, until the chain has this `order` or seems to have them all.
    fn fill(&mut self, generators: &[Permutation], order: Option<&BigUint>, meter: &mut Meter) -> Result<(), Stop> {
        let (mut products, mut stalled) = (RandomProducts::new(generators, self.generators.len() as u64), 0);
        while stalled < STALL {
            stalled += 1;
            if self.add(products.next(meter), 0, meter)?.is_some() {
                stalled = if Some(&self.order()) == order { STALL } else { 0 };
            }
        }
        Ok(())
    }

    /// Adds a Schreier generator of this level that the chain lacks, if there is one, and returns where it was new.
    fn add_schreier_generator(&mut self, level: usize, meter: &mut Meter) -> Result<Option<usize>, Stop> {
        let (generators, orbit) = self.levels[level].clone();
        for &member in &orbit.members {
            let mut back = identity(self.generators[0].len());
            orbit.way_back(member).for_each(|generator| meter.multiply(&mut back, &self.inverses[generator]));
            let there = inverse(&back);
            for &generator in &generators {
                let mut product = there.clone();
                meter.multiply(&mut product, &self.generators[generator as usize]);
                if let Some(new_at) = self.add(product, level, meter)? {
                    return Ok(Some(new_at));
                }
            }
        }
        Ok(None)
    }

    /// The order of the group that some permutations generate.
    pub fn order_of(generators: &[Permutation], meter: &mut Meter) -> Result<BigUint, Stop> {
        let mut chain = Self::default();
        if !generators.is_empty() {
            chain.fill(generators, None, meter)?;
        }
        for generator in generators {
            chain.add(generator.clone(), 0, meter)?;
        }
        let mut unproved = chain.levels.len();
        while unproved > 0 {
            unproved = chain.add_schreier_generator(unproved - 1, meter)?.map_or(unproved - 1, |level| level + 1);
        }
        Ok(chain.order())
    }

    /// A member that is exactly uniform.
    pub fn random_member(&self, points: usize, rng: &mut impl Rng) -> Permutation {
        let mut member = identity(points);
        for (_, orbit) in &self.levels {
            for generator in orbit.way_back(orbit.members[rng.random_range(0..orbit.members.len() as u32) as usize]) {
                member.iter_mut().for_each(|image| *image = self.inverses[generator][*image as usize]);
            }
        }
        member
    }
}

/// Members of a group that are random enough, by product replacement.
pub(super) struct RandomProducts {
    pool: Vec<Permutation>,
    product: Permutation,
    rng: ChaCha8Rng,
}

impl RandomProducts {
    /// There must be a generator.
    pub fn new(generators: &[Permutation], seed: u64) -> Self {
        let pool = generators.iter().cycle().take(generators.len() + 3).cloned().collect();
        Self { pool, product: identity(generators[0].len()), rng: ChaCha8Rng::seed_from_u64(seed) }
    }

    pub fn next(&mut self, meter: &mut Meter) -> Permutation {
        // Half of the pool goes into each product, so a member outside any proper subgroup comes soon.
        let size = self.pool.len();
        for place in 0..size {
            if self.rng.random() {
                let mut own = std::mem::take(&mut self.pool[place]);
                let other = (place + self.rng.random_range(1..size as u32) as usize) % size;
                meter.multiply(&mut own, &self.pool[other]);
                meter.multiply(&mut self.product, &own);
                self.pool[place] = own;
            }
        }
        self.product.clone()
    }
}

/// A group of permutations whose order is known.
#[derive(Clone, Debug)]
pub(crate) struct Subgroup {
    pub generators: Vec<Permutation>,
    inverses: Vec<Permutation>,
    pub points: usize,
    pub order: BigUint,
}

impl Subgroup {
    pub fn new(generators: Vec<Permutation>, points: usize, order: BigUint) -> Self {
        Self { inverses: generators.iter().map(|generator| inverse(generator)).collect(), generators, points, order }
    }

    pub fn is_trivial(&self) -> bool {
        self.order.is_one()
    }

    /// The order as a float, which may be infinite.
    pub fn rough_order(&self) -> f64 {
        self.order.to_f64().unwrap_or(f64::INFINITY)
    }

    /// The orbit of something that the permutations act on by `image`.
    pub fn orbit(&self, first: u32, image: impl Fn(&[u32], u32) -> u32) -> Transversal {
        let (mut orbit, generators) = (Transversal::new(first), identity(self.generators.len()));
        orbit.extend(&generators, generators.len(), |generator, own| image(&self.generators[generator as usize], own));
        orbit
    }

    /// A member of the group that takes a member of an orbit to the orbit's first.
    pub fn back_to_first(&self, orbit: &Transversal, member: u32) -> Permutation {
        let mut back = identity(self.points);
        for generator in orbit.way_back(member) {
            back.iter_mut().for_each(|image| *image = self.inverses[generator][*image as usize]);
        }
        back
    }

    /// The members that fix the first member of an orbit.
    pub fn stabilizer(
        &self,
        orbit: &Transversal,
        image: impl Fn(&[u32], u32) -> u32,
        meter: &mut Meter,
    ) -> Result<Self, Stop> {
        if orbit.members.len() == 1 {
            return Ok(self.clone());
        }
        let (order, mut generators) = (&self.order / orbit.members.len(), Vec::new());
        let (mut chain, mut products) = (Chain::default(), None);
        while chain.order() < order {
            let mut fixing = products.get_or_insert_with(|| RandomProducts::new(&self.generators, 0)).next(meter);
            for generator in orbit.way_back(image(&fixing, orbit.members[0])) {
                meter.multiply(&mut fixing, &self.inverses[generator]);
            }
            if chain.add(fixing.clone(), 0, meter)?.is_some() {
                generators.push(fixing);
                chain.fill(&generators, Some(&order), meter)?;
            }
        }
        Ok(Self::new(generators, self.points, order))
    }

    pub fn chain(&self, meter: &mut Meter) -> Result<Chain, Stop> {
        let (mut chain, mut products) = (Chain::default(), None);
        while chain.order() < self.order {
            chain.add(
                products.get_or_insert_with(|| RandomProducts::new(&self.generators, 0)).next(meter),
                0,
                meter,
            )?;
        }
        Ok(chain)
    }

    /// All members, of a group that is small enough for that. The identity is the first.
    pub fn members(&self) -> Vec<Permutation> {
        closure(vec![identity(self.points)], &self.generators, usize::MAX).expect("there is no limit")
    }
}

/// These different permutations, followed by all their products with the generators. `None` if that is more than `most`.
pub(super) fn closure(
    mut members: Vec<Permutation>,
    generators: &[Permutation],
    most: usize,
) -> Option<Vec<Permutation>> {
    let (mut known, mut place) = (members.iter().cloned().collect::<FxHashSet<_>>(), 0);
    while place < members.len() {
        for generator in generators {
            let product: Permutation = members[place].iter().map(|&image| generator[image as usize]).collect();
            if known.insert(product.clone()) {
                members.push(product);
            }
        }
        place += 1;
        if members.len() > most {
            return None;
        }
    }
    Some(members)
}

/// The conjugacy classes of all `members` of a group: for each the place of its least member, and its size.
pub(super) fn conjugacy_classes(members: &[Permutation], group: &Subgroup) -> Vec<(usize, usize)> {
    let places: FxHashMap<&[u32], u32> = members.iter().map(Vec::as_slice).zip(0..).collect();
    let mut classes = crate::symmetry::Orbits::new(members.len());
    for (generator, inverse) in group.generators.iter().zip(&group.inverses) {
        for (member, place) in members.iter().zip(0..) {
            let conjugate: Permutation = inverse.iter().map(|&own| generator[member[own as usize] as usize]).collect();
            classes.join(place, places[&conjugate[..]]);
        }
    }
    let least = |class: &[u32]| Some((*class.iter().min_by_key(|&&own| &members[own as usize])? as usize, class.len()));
    let mut classes: Vec<_> = classes.into_lists().iter().filter_map(least).collect();
    classes.sort_unstable_by_key(|&(place, _)| &members[place]);
    classes
}
