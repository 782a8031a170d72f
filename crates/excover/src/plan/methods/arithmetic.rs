//! Arithmetic as a method. It has no candidate yet.

use super::{Methods, Preparation};

pub(super) fn candidates(_: &Preparation<'_>) -> Methods {
    Vec::new()
}
