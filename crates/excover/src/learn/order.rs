//! The variables in the order of their *activity*, which grows with each conflict that they take part in, and fades.

const ABSENT: u32 = u32::MAX;
/// Activities are scaled down when the increment passes this, well before they could overflow.
const LARGEST: f32 = 1e30;

#[derive(Default)]
pub(super) struct Order {
    /// A binary heap of activities and their variables, the most active first. It has every variable without a value.
    heap: Vec<(f32, u32)>,
    places: Vec<u32>,
    activities: Vec<f32>,
    increment: f32,
    pub ticks: u64,
}

impl Order {
    /// Activities below one, which decide until the first conflicts do.
    pub fn new(activities: Vec<f32>) -> Self {
        let mut order = Self { places: vec![ABSENT; activities.len()], activities, increment: 1.0, ..Self::default() };
        (0..order.places.len()).for_each(|variable| order.insert(variable));
        order
    }

    #[inline(always)]
    pub fn insert(&mut self, variable: usize) {
        if self.places[variable] == ABSENT {
            self.heap.push((0.0, 0));
            self.rise(self.heap.len() - 1, (self.activities[variable], variable as u32));
        }
    }

    pub fn bump(&mut self, variable: usize) {
        self.activities[variable] += self.increment;
        if self.places[variable] != ABSENT {
            self.rise(self.places[variable] as usize, (self.activities[variable], variable as u32));
        }
    }

    /// Makes all activities so far count `decay` times as much.
    pub fn fade(&mut self, decay: f32) {
        self.increment /= decay;
        if self.increment > LARGEST {
            let in_heap = self.heap.iter_mut().map(|(activity, _)| activity);
            self.activities.iter_mut().chain(in_heap).chain([&mut self.increment]).for_each(|own| *own /= LARGEST);
            self.ticks += 2 * self.activities.len() as u64;
        }
    }

    /// Takes out the most active variable.
    pub fn pop(&mut self) -> Option<usize> {
        let (first, last) = (self.heap.first()?.1 as usize, self.heap.pop()?);
        self.places[first] = ABSENT;
        if self.heap.is_empty() {
            return Some(first);
        }
        // The gap goes down to a leaf, which takes one comparison a level, and the last entry seldom rises far from there.
        let mut place = 0;
        while 2 * place + 2 < self.heap.len() {
            let child = 2 * place + 1 + usize::from(self.heap[2 * place + 2].0 > self.heap[2 * place + 1].0);
            self.put(place, self.heap[child]);
            self.ticks += 8;
            place = child;
        }
        if 2 * place + 1 < self.heap.len() {
            self.put(place, self.heap[2 * place + 1]);
            place = 2 * place + 1;
        }
        self.rise(place, last);
        Some(first)
    }

    #[inline(always)]
    fn put(&mut self, place: usize, entry: (f32, u32)) {
        self.heap[place] = entry;
        self.places[entry.1 as usize] = place as u32;
    }

    fn rise(&mut self, mut place: usize, entry: (f32, u32)) {
        self.ticks += 20;
        while place > 0 && self.heap[(place - 1) / 2].0 < entry.0 {
            self.put(place, self.heap[(place - 1) / 2]);
            self.ticks += 6;
            place = (place - 1) / 2;
        }
        self.put(place, entry);
    }
}
