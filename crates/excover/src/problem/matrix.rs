//! The bare incidence structure that engines search: no names, no costs.
//!
//! Engines don't tell primary from secondary items. A secondary item is one with bounds `0:1` whose uses may carry a
//! colour. The uses of other items may carry an amount. No option is taken twice, since the solver has replaced repeats
//! by then. Every option that can be taken has at least one item that no option colours.

/// The colour of a use that has none.
pub(crate) const NO_COLOR: u32 = 0;

/// The largest amount, and the largest finite bound of an item that has amounts or repeated options.
pub const MAX_AMOUNT: u32 = 2_000_000_000;

/// How often an item is to be covered.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Bounds {
    /// The fewest times that a solution may cover the item.
    pub min: u32,
    /// The most, or [`Bounds::UNLIMITED`].
    pub max: u32,
}

impl Bounds {
    /// As a `max`: no upper bound.
    pub const UNLIMITED: u32 = u32::MAX;
    /// Exactly once, the default for a primary item.
    pub const ONCE: Self = Self { min: 1, max: 1 };
    /// At most once, as for a secondary item.
    pub const AT_MOST_ONCE: Self = Self { min: 0, max: 1 };

    /// Between `min` and `max` times.
    pub const fn new(min: u32, max: u32) -> Self {
        Self { min, max }
    }

    /// Exactly `times` times.
    pub const fn exactly(times: u32) -> Self {
        Self::new(times, times)
    }

    /// At least `min` times.
    pub const fn at_least(min: u32) -> Self {
        Self::new(min, Self::UNLIMITED)
    }

    /// Whether an item may be covered this many times.
    pub fn allow(self, times: u64) -> bool {
        times >= self.min.into() && (self.max == Self::UNLIMITED || times <= self.max.into())
    }

    /// Whether the bounds allow only one number of times.
    pub(crate) fn is_tight(self) -> bool {
        self.min == self.max
    }
}

/// One use of an item by an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Entry {
    pub item: u32,
    /// The colour if it is positive, and minus the amount if that is more than 1. A use never has both, and sharing
    /// one word keeps problems without amounts as small as they can be.
    tag: i32,
}

impl Entry {
    /// A use with no colour, which counts once.
    pub fn plain(item: u32) -> Self {
        Self { item, tag: 0 }
    }

    /// A use that gives this colour, which may be [`NO_COLOR`].
    pub fn colored(item: u32, color: u32) -> Self {
        Self { item, tag: color as i32 }
    }

    /// A use that counts `amount` times.
    pub fn times(item: u32, amount: u32) -> Self {
        debug_assert!((1..=MAX_AMOUNT).contains(&amount));
        Self { item, tag: if amount == 1 { 0 } else { -(amount as i32) } }
    }

    /// The same use of another item.
    pub fn for_item(self, item: u32) -> Self {
        Self { item, ..self }
    }

    #[inline(always)]
    pub fn color(self) -> u32 {
        self.tag.max(0) as u32
    }

    /// How many times the use covers its item.
    #[inline(always)]
    pub fn amount(self) -> u32 {
        self.tag.min(-1).unsigned_abs()
    }

    /// The colour and the amount in one number, as fingerprints and stored work have them.
    pub fn code(self) -> u32 {
        self.tag as u32
    }

    /// The use that has this [code](Self::code), if any has.
    pub fn of_code(item: u32, code: u32) -> Option<Self> {
        let entry = Self { item, tag: code as i32 };
        (entry.tag != -1 && entry.amount() <= MAX_AMOUNT).then_some(entry)
    }
}

/// Lists of values, laid end to end.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Lists<T> {
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T> Default for Lists<T> {
    fn default() -> Self {
        Self { starts: vec![0], values: Vec::new() }
    }
}

impl<T> Lists<T> {
    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    /// The values of all lists.
    pub fn values(&self) -> &[T] {
        &self.values
    }

    pub fn values_mut(&mut self) -> &mut [T] {
        &mut self.values
    }

    /// Where a list lies among the values.
    #[inline(always)]
    pub fn span(&self, list: u32) -> std::ops::Range<u32> {
        self.starts[list as usize]..self.starts[list as usize + 1]
    }

    pub fn push(&mut self, list: impl IntoIterator<Item = T>) {
        self.push_with(|values| values.extend(list));
    }

    pub fn clear(&mut self) {
        self.starts.truncate(1);
        self.values.clear();
    }

    /// Adds the list that `fill` appends to the values.
    pub fn push_with(&mut self, fill: impl FnOnce(&mut Vec<T>)) {
        fill(&mut self.values);
        self.starts.push(self.values.len() as u32);
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[T]> + Clone {
        self.starts.windows(2).map(|ends| &self.values[ends[0] as usize..ends[1] as usize])
    }
}

impl<T: Copy + Default> Lists<T> {
    /// Sorts `pairs` of a list number and a value into `count` lists, keeping their order.
    pub fn grouped(count: usize, pairs: impl Iterator<Item = (u32, T)> + Clone) -> Self {
        let mut starts = vec![0u32; count + 2];
        pairs.clone().for_each(|(list, _)| starts[list as usize + 2] += 1);
        for list in 2..starts.len() {
            starts[list] += starts[list - 1];
        }
        let mut values = vec![T::default(); starts[count + 1] as usize];
        pairs.for_each(|(list, value)| {
            let next = &mut starts[list as usize + 1];
            values[*next as usize] = value;
            *next += 1;
        });
        starts.pop();
        Self { starts, values }
    }
}

impl<T: Copy> Lists<T> {
    /// Keeps the lists that pass the test.
    pub fn retain(&mut self, mut keep: impl FnMut(&[T]) -> bool) {
        let (mut kept, mut start) = (0, 0);
        for list in 0..self.len() {
            let (end, to) = (self.starts[list + 1] as usize, self.starts[kept] as usize);
            if keep(&self.values[start..end]) {
                self.values.copy_within(start..end, to);
                kept += 1;
                self.starts[kept] = (to + end - start) as u32;
            }
            start = end;
        }
        self.starts.truncate(kept + 1);
        self.values.truncate(self.starts[kept] as usize);
    }
}

impl<T, L: IntoIterator<Item = T>> FromIterator<L> for Lists<T> {
    fn from_iter<I: IntoIterator<Item = L>>(lists: I) -> Self {
        let mut all = Self::default();
        lists.into_iter().for_each(|list| all.push(list));
        all
    }
}

impl<T> std::ops::Index<u32> for Lists<T> {
    type Output = [T];

    #[inline(always)]
    fn index(&self, list: u32) -> &[T] {
        &self.values[self.starts[list as usize] as usize..self.starts[list as usize + 1] as usize]
    }
}

/// Items and the options that use them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Matrix {
    pub bounds: Vec<Bounds>,
    /// The items that the author singled out for branching.
    pub marked: Vec<bool>,
    pub options: Lists<Entry>,
}

impl Matrix {
    pub fn item_count(&self) -> usize {
        self.bounds.len()
    }

    pub fn option_count(&self) -> usize {
        self.options.len()
    }

    pub fn entry_count(&self) -> usize {
        self.options.values().len()
    }

    /// The work of one pass over everything, in entries.
    pub fn size(&self) -> u64 {
        (self.item_count() + self.option_count() + self.entry_count()) as u64
    }

    pub fn add_item(&mut self, bounds: Bounds, marked: bool) -> u32 {
        self.bounds.push(bounds);
        self.marked.push(marked);
        self.bounds.len() as u32 - 1
    }

    pub fn items(&self, option: u32) -> impl ExactSizeIterator<Item = u32> + Clone {
        self.options[option].iter().map(|entry| entry.item)
    }

    pub fn has(&self, option: u32, item: u32) -> bool {
        self.items(option).any(|own| own == item)
    }

    /// How many times the upper bounds would let an option with these entries be taken.
    pub fn room_for(&self, entries: &[Entry]) -> u32 {
        let room = |entry: &Entry| match self.bounds[entry.item as usize].max {
            _ if entry.color() != NO_COLOR => Bounds::UNLIMITED,
            Bounds::UNLIMITED => Bounds::UNLIMITED,
            max => max / entry.amount(),
        };
        entries.iter().map(room).min().unwrap_or(0)
    }

    /// Every entry, with its option.
    pub fn entries(&self) -> impl Iterator<Item = (u32, Entry)> + Clone {
        self.options.iter().zip(0..).flat_map(|(entries, option)| entries.iter().map(move |&entry| (option, entry)))
    }

    /// For each item, its options in ascending order.
    pub fn columns(&self) -> Lists<u32> {
        Lists::grouped(self.item_count(), self.entries().map(|(option, entry)| (entry.item, option)))
    }

    /// For each item, its options in ascending order, each with the colour that it gives.
    pub fn colored_columns(&self) -> Lists<(u32, u32)> {
        Lists::grouped(self.item_count(), self.entries().map(|(option, entry)| (entry.item, (option, entry.color()))))
    }

    /// For each item, how many options use it.
    pub fn sizes(&self) -> Vec<u32> {
        let mut sizes = vec![0; self.item_count()];
        self.options.values().iter().for_each(|entry| sizes[entry.item as usize] += 1);
        sizes
    }

    /// For each item, the sum of the amounts of its options.
    #[cfg(feature = "sat")]
    pub fn supplies(&self) -> Vec<u64> {
        let mut supplies = vec![0; self.item_count()];
        self.options.values().iter().for_each(|entry| supplies[entry.item as usize] += u64::from(entry.amount()));
        supplies
    }

    /// Whether some use counts more than once. It takes a pass over the entries.
    pub fn has_amounts(&self) -> bool {
        self.options.values().iter().fold(0, |tags, entry| tags | entry.tag) < 0
    }

    /// For each item, whether some use of it counts more than once.
    pub fn weighted(&self) -> Vec<bool> {
        let mut weighted = vec![false; self.item_count()];
        self.options.values().iter().for_each(|entry| weighted[entry.item as usize] |= entry.amount() > 1);
        weighted
    }

    /// Whether these options keep every item's bounds, where uses that agree on a colour count as one.
    pub fn is_solution(&self, options: impl Iterator<Item = u32>) -> bool {
        let mut uses = vec![(0u64, NO_COLOR); self.item_count()];
        for entry in options.flat_map(|option| &self.options[option]) {
            let (count, color) = uses[entry.item as usize];
            let more = if color == NO_COLOR || color != entry.color() { entry.amount() } else { 0 };
            uses[entry.item as usize] = (count + u64::from(more), entry.color());
        }
        uses.iter().zip(&self.bounds).all(|(&(count, _), bounds)| bounds.allow(count))
    }

    /// For each item, whether some option gives it a colour.
    pub fn colored(&self) -> Vec<bool> {
        let mut colored = vec![false; self.item_count()];
        self.options.values().iter().for_each(|entry| colored[entry.item as usize] |= entry.color() != NO_COLOR);
        colored
    }
}
