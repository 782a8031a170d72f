//! A counting sweep as stored data.
//!
//! Its progress is in its states, which no list of decisions can stand for. Their keys are laid out by `layout` from
//! the matrix and the order, so a change there needs a new version of the format, and must go on reading this one.

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use num_bigint::BigUint;
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{Layer, Sweep, Totals};
use crate::count::Order;
use crate::problem::matrix::Matrix;
use crate::problem::serial::digits;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct SavedSweep {
    /// The options of each step, from 0.
    order: Vec<Vec<u32>>,
    /// The states left behind, then those before the current step, then those after it.
    layers: Vec<SavedLayer>,
    #[serde(with = "digits")]
    count: BigUint,
    /// The sizes of the layers and the ticks so far, which only the forecast needs.
    sizes: Vec<usize>,
    ticks: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedLayer {
    step: u32,
    key_words: usize,
    count_words: usize,
    #[serde(serialize_with = "encode", deserialize_with = "decode")]
    states: Vec<u8>,
}

fn encode<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&BASE64_STANDARD.encode(bytes))
}

fn decode<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<u8>, D::Error> {
    BASE64_STANDARD.decode(String::deserialize(deserializer)?).map_err(D::Error::custom)
}

impl SavedLayer {
    fn new(step: u32, layer: &Layer, first: usize, key_words: usize) -> Self {
        let mut states = Vec::with_capacity(8 * (layer.len() - first) * (key_words + layer.limbs()));
        for (key, count) in (first..layer.len()).map(|state| layer.state::<0>(state)) {
            key.iter().chain(count).for_each(|word| states.extend_from_slice(&word.to_le_bytes()));
        }
        Self { step, key_words, count_words: layer.limbs(), states }
    }

    fn restore(&self, key_words: usize) -> Option<Layer> {
        let length = key_words.checked_add(self.count_words)?.checked_mul(8)?;
        if self.key_words != key_words || self.count_words == 0 || !self.states.len().is_multiple_of(length) {
            return None;
        }
        let (mut layer, mut words) = (Layer::default(), Vec::new());
        layer.reset(key_words, self.count_words, self.states.len() / length);
        for state in self.states.chunks(length) {
            words.clear();
            words.extend(state.as_chunks().0.iter().copied().map(u64::from_le_bytes));
            layer.add::<0>(&words[..key_words], &words[key_words..]);
        }
        Some(layer)
    }
}

impl Sweep {
    /// The data to store. It is `None` if the sweep is finished, or adds up anything but counts.
    pub fn save(&self) -> Option<SavedSweep> {
        if !matches!(self.totals, Totals::Counts) || self.at_end() {
            return None;
        }
        let (words, count, mut sizes) = (self.layout.words, self.total.clone(), self.sizes.clone());
        let mut layers: Vec<_> =
            self.behind.iter().map(|(step, layer)| SavedLayer::new(*step, layer, 0, words)).collect();
        let mut next = SavedLayer::new(self.step + 1, &self.next, 0, words);
        if let Some(blocks) = &self.blocks {
            // The two sides of a block would never merge again, so the states are stored as they will be after it.
            let (steps, layer) = blocks.finished_copy();
            let step = self.step + steps;
            sizes.resize(sizes.len().max(step as usize + 1), layer.len());
            layers.extend((layer.len() > 0).then(|| SavedLayer::new(step, &layer, 0, words)));
            let last = layers.last()?;
            next = SavedLayer { step: last.step + 1, states: Vec::new(), ..*last };
        } else {
            layers.push(SavedLayer::new(self.step, &self.layer, self.done, words));
        }
        layers.push(next);
        Some(SavedSweep {
            order: self.order.save(),
            layers,
            count,
            sizes,
            ticks: self.earlier_ticks + self.effort.ticks,
        })
    }

    /// The sweep that was saved, unless the data doesn't fit the matrix.
    pub fn restore(matrix: Arc<Matrix>, saved: &SavedSweep, memory: usize) -> Option<Self> {
        let order = Order::restore(&matrix, &saved.order)?;
        let [behind @ .., current, next] = &saved.layers[..] else { return None };
        let reached = saved.order.len().min(saved.sizes.len());
        let fits =
            behind.iter().chain([current]).all(|layer| (layer.step as usize) < reached && !layer.states.is_empty())
                && next.count_words >= current.count_words;
        if !fits {
            return None;
        }
        let mut sweep = Self::new(matrix, order, memory, Totals::Counts)?;
        for saved in behind {
            let mut layer = saved.restore(sweep.layout.words)?;
            layer.keep_from(0);
            sweep.leave_behind(saved.step, layer);
        }
        sweep.step = current.step;
        sweep.layer = current.restore(sweep.layout.words)?;
        sweep.total = saved.count.clone();
        sweep.sizes = saved.sizes.clone();
        sweep.earlier_ticks = saved.ticks;
        sweep.enter_step();
        sweep.next = next.restore(sweep.layout.words)?;
        Some(sweep)
    }
}
