//! A refutation as weighted sums of the items' bounds, which is the form that a proof needs.
//!
//! A positive weight stands for an item's lower bound, and a negative one for its upper bound.

use num_integer::Integer;

use super::refuter::Refutation;
use super::system::System;
use crate::Bounds;

pub(crate) struct Sums {
    /// The weights of a count. If a residue follows, the count has no slack, and rules out the options that weigh less
    /// than zero.
    pub count: Option<Vec<i64>>,
    /// A modulus, and two lists of weights under which each option that is left weighs a multiple of it. Its two weights
    /// cancel, but the items' two totals don't once they are rounded up to multiples.
    pub residue: Option<(u16, [Vec<i64>; 2])>,
}

impl Refutation {
    /// The sums for the system that was refuted, whose residues must be roundable.
    pub fn sums(&self, system: &System) -> Sums {
        let Some(modulus) = self.modulus.map(|modulus| modulus.value) else {
            return Sums { count: Some(self.weights.clone()), residue: None };
        };
        let narrowed = self.tight.as_ref().and_then(|tight| system.tightened(tight));
        let weights = narrowed.as_ref().unwrap_or(system).roundable_weights(&self.weights, modulus);
        let mut weights = weights.expect("only such residues were accepted");
        let common = weights.iter().fold(i64::from(modulus), |common, weight| weight.gcd(&common));
        weights.iter_mut().for_each(|weight| *weight /= common);
        let modulus = modulus / common as u16;
        // A multiple of the count changes no total, and gives each item the sign of the bound that the count holds it at.
        let held = |item: usize| self.tight.as_ref().map_or(0, |tight| i64::from(modulus) * tight[item]);
        let sides = [1, -1].map(|sign| weights.iter().enumerate().map(|(item, own)| sign * own + held(item)).collect());
        Sums { count: self.tight.clone(), residue: Some((modulus, sides)) }
    }
}

impl System {
    /// Some multiple of these weights, reduced by the modulus, under which the items' least and greatest totals have no
    /// multiple of the modulus between them. Where all items with a weight are exact, the weights themselves serve.
    pub(super) fn roundable_weights(&self, weights: &[i64], modulus: u16) -> Option<Vec<i64>> {
        let modulus = i64::from(modulus);
        let nearest_zero = |weight: i64| (weight + modulus / 2).rem_euclid(modulus) - modulus / 2;
        let misses_multiples = |weights: &Vec<i64>| {
            let (mut least, mut most) = (0, 0);
            for (&weight, &Bounds { min, max }) in weights.iter().zip(&self.bounds).filter(|own| *own.0 != 0) {
                let ends = [min, max].map(|end| i128::from(weight) * i128::from(end));
                least += ends[0].min(ends[1]);
                most += ends[0].max(ends[1]);
            }
            (least - 1).div_euclid(modulus.into()) == most.div_euclid(modulus.into())
        };
        (1..modulus).map(|factor| weights.iter().map(|own| nearest_zero(own * factor)).collect()).find(misses_multiples)
    }
}
