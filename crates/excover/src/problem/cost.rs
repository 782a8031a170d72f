//! Exact decimal costs.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

use num_bigint::BigInt;

/// An exact integer or decimal of either sign, with at most 38 digits.
///
/// ```
/// use excover::Cost;
///
/// let sum = "0.1".parse::<Cost>()?.checked_add("0.20".parse()?).unwrap();
/// assert_eq!(sum.to_string(), "0.3");
/// # Ok::<(), excover::CostError>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cost {
    units: i128,
    /// As few as `units` allows, so that equal costs are equal structs.
    decimals: u32,
}

/// Why some text is no [`Cost`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum CostError {
    /// It is not written as a decimal number.
    #[error("a cost is a number such as 12, -3 or 4.50")]
    NotANumber,
    /// It can't be kept exactly.
    #[error("a cost has at most 38 digits")]
    TooManyDigits,
}

/// The costs were asked for, and that of an option is [unknown](crate::Problem::unknown_costs).
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("the cost of the option `{described}` is empty: fill it in, or give an `empty_cost`")]
pub struct UnknownCost {
    /// The first such option.
    pub option: super::OptionId,
    pub(super) described: String,
}

const MAX_DIGITS: u32 = 38;

impl Cost {
    /// The cost of an option that was given none.
    pub const ZERO: Self = Self { units: 0, decimals: 0 };

    /// The number `units / 10^decimals`.
    #[inline]
    pub fn new(mut units: i128, mut decimals: u32) -> Self {
        while decimals > 0 && units % 10 == 0 {
            units /= 10;
            decimals -= 1;
        }
        Self { units, decimals }
    }

    /// The number of digits after the point.
    pub fn decimals(self) -> u32 {
        self.decimals
    }

    /// This cost times `10^decimals`, if that is an integer and fits.
    #[inline]
    pub fn units(self, decimals: u32) -> Option<i128> {
        if decimals == self.decimals {
            return Some(self.units);
        }
        self.units.checked_mul(10i128.checked_pow(decimals.checked_sub(self.decimals)?)?)
    }

    /// The exact sum, if it fits.
    #[inline]
    pub fn checked_add(self, other: Self) -> Option<Self> {
        let decimals = self.decimals.max(other.decimals);
        Some(Self::new(self.units(decimals)?.checked_add(other.units(decimals)?)?, decimals))
    }
}

impl From<i64> for Cost {
    fn from(whole: i64) -> Self {
        Self { units: whole.into(), decimals: 0 }
    }
}

impl Ord for Cost {
    fn cmp(&self, other: &Self) -> Ordering {
        let scaled = |cost: &Self, by: &Self| BigInt::from(cost.units) * BigInt::from(10).pow(by.decimals);
        scaled(self, other).cmp(&scaled(other, self))
    }
}

impl PartialOrd for Cost {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl FromStr for Cost {
    type Err = CostError;

    /// Reads `12`, `-3`, `4.50`, `.5` or `1e-3`.
    fn from_str(text: &str) -> Result<Self, CostError> {
        if let Ok(whole) = text.parse::<i64>() {
            return Ok(whole.into());
        }
        let (number, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let exponent: i32 = exponent.parse().map_err(|_| CostError::NotANumber)?;
        let unsigned = number.strip_prefix(['-', '+']).unwrap_or(number);
        let (whole, fraction) = unsigned.split_once('.').unwrap_or((unsigned, ""));
        if whole.len() + fraction.len() == 0 || !whole.bytes().chain(fraction.bytes()).all(|b| b.is_ascii_digit()) {
            return Err(CostError::NotANumber);
        }
        let fraction = fraction.trim_end_matches('0');
        let decimals = fraction.len() as i64 - i64::from(exponent);
        let units = (whole.bytes().chain(fraction.bytes()))
            .try_fold(0i128, |units, digit| units.checked_mul(10)?.checked_add((digit - b'0').into()))
            .filter(|_| decimals.abs() <= MAX_DIGITS.into())
            .and_then(|units| units.checked_mul(10i128.pow((-decimals).max(0) as u32)))
            .filter(|&units| units < 10i128.pow(MAX_DIGITS))
            .ok_or(CostError::TooManyDigits)?;
        Ok(Self::new(if number.starts_with('-') { -units } else { units }, decimals.max(0) as u32))
    }
}

impl fmt::Display for Cost {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let decimals = self.decimals as usize;
        let mut digits = format!("{:01$}", self.units.unsigned_abs(), decimals + 1);
        if decimals > 0 {
            digits.insert(digits.len() - decimals, '.');
        }
        f.pad_integral(self.units >= 0, "", &digits)
    }
}
