//! The price of exams that are close together, and the least that a timetable must pay.

/// What a student pays for two exams, by their slots.
#[derive(Clone, Debug)]
pub(super) struct Prices {
    /// The price for exams that are 1, 2 and more slots apart.
    pub by_distance: Vec<u32>,
    /// Exams on different days cost nothing, and a day has this many slots.
    pub per_day: usize,
}

impl Prices {
    pub fn between(&self, first: usize, second: usize) -> i64 {
        let price = first.abs_diff(second).checked_sub(1).and_then(|gap| self.by_distance.get(gap));
        price.filter(|_| first / self.per_day == second / self.per_day).map_or(0, |&price| price.into())
    }

    /// The least that a student with 0, 1, 2 and up to `most_exams` exams pays in this many slots.
    ///
    /// It goes through the slots, and keeps the least price for each number of exams so far and each choice of the
    /// latest slots that have one.
    pub fn least_for_student(&self, slots: usize, most_exams: usize) -> Vec<i64> {
        const IMPOSSIBLE: i64 = i64::MAX / 2;
        let choices = 1usize << self.by_distance.len();
        let mut least = vec![vec![IMPOSSIBLE; most_exams + 1]; choices];
        least[0][0] = 0;
        for slot in 0..slots {
            let mut next = vec![vec![IMPOSSIBLE; most_exams + 1]; choices];
            for (latest, so_far) in least.iter().enumerate() {
                let gaps = (0..self.by_distance.len().min(slot)).filter(|gap| latest >> gap & 1 == 1);
                let price: i64 = gaps.map(|gap| self.between(slot - gap - 1, slot)).sum();
                for (taken, price) in [(0, 0), (1, price)] {
                    let target = &mut next[(2 * latest + taken) % choices][taken..];
                    target.iter_mut().zip(so_far).for_each(|(target, paid)| *target = (paid + price).min(*target));
                }
            }
            least = next;
        }
        (0..=most_exams).map(|exams| least.iter().fold(IMPOSSIBLE, |best, own| best.min(own[exams]))).collect()
    }
}
