//! A count that needs no allocation until it is large.

use num_bigint::BigUint;

use crate::count::from_limbs;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Number {
    Small(u64),
    Large(BigUint),
}

impl Number {
    pub fn from_limbs(limbs: &[u64]) -> Self {
        if let [small] = limbs { Self::Small(*small) } else { Self::Large(from_limbs(limbs)) }
    }

    pub fn limb_count(&self) -> usize {
        if let Self::Large(large) = self { large.iter_u64_digits().len() } else { 1 }
    }

    pub fn append_limbs(&self, words: &mut Vec<u64>) {
        match self {
            Self::Small(small) => words.push(*small),
            Self::Large(large) => words.extend(large.iter_u64_digits()),
        }
    }

    pub fn into_big(self) -> BigUint {
        match self {
            Self::Small(small) => small.into(),
            Self::Large(large) => large,
        }
    }

    pub fn plus(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Small(a), Self::Small(b)) if a.checked_add(*b).is_some() => Self::Small(a + b),
            _ => Self::Large(self.into_big() + other.into_big()),
        }
    }

    pub fn times(self, other: Self) -> Self {
        match (&self, &other) {
            (Self::Small(0), _) | (_, Self::Small(0)) => Self::Small(0),
            (Self::Small(a), Self::Small(b)) if a.checked_mul(*b).is_some() => Self::Small(a * b),
            _ => Self::Large(self.into_big() * other.into_big()),
        }
    }
}
