//! A union-find structure. Its sets are called orbits, since they are mostly those of some permutations.

/// A partition of the numbers below some count. The least member of an orbit stands for it.
#[derive(Clone, Debug, Default)]
pub(crate) struct Orbits {
    parents: Vec<u32>,
    /// Right only for the least member of each orbit.
    sizes: Vec<u32>,
}

impl Orbits {
    /// Each number in an orbit of its own.
    pub fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect(), sizes: vec![1; count] }
    }

    pub fn least(&mut self, mut member: u32) -> u32 {
        while self.parents[member as usize] != member {
            self.parents[member as usize] = self.parents[self.parents[member as usize] as usize];
            member = self.parents[member as usize];
        }
        member
    }

    /// The size of the member's orbit.
    pub fn size(&mut self, member: u32) -> u32 {
        let least = self.least(member);
        self.sizes[least as usize]
    }

    pub fn join(&mut self, one: u32, other: u32) {
        let (one, other) = (self.least(one), self.least(other));
        if one != other {
            let (low, high) = (one.min(other) as usize, one.max(other) as usize);
            self.parents[high] = low as u32;
            self.sizes[low] += self.sizes[high];
        }
    }

    /// Gives a member an orbit of its own. The rest of its orbit must be separated too, before the next query.
    pub fn separate(&mut self, member: u32) {
        self.parents[member as usize] = member;
        self.sizes[member as usize] = 1;
    }

    /// One list for each number: its whole orbit, ascending, if it is the least member, and otherwise nothing.
    pub fn into_lists(mut self) -> crate::problem::matrix::Lists<u32> {
        let least: Vec<u32> = (0..self.parents.len() as u32).map(|member| self.least(member)).collect();
        crate::problem::matrix::Lists::grouped(least.len(), least.iter().copied().zip(0..))
    }
}
