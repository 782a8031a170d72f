//! Boolean variables and their negations.

/// A variable or its negation: twice the variable's number, and one more for the negation.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Literal(pub u32);

impl Literal {
    pub fn of(variable: u32) -> Self {
        Self(2 * variable)
    }

    #[inline(always)]
    pub fn variable(self) -> usize {
        (self.0 >> 1) as usize
    }

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }

    #[inline(always)]
    pub fn is_positive(self) -> bool {
        self.0 & 1 == 0
    }
}

impl std::ops::Not for Literal {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self(self.0 ^ 1)
    }
}
