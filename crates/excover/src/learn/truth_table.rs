//! The clauses of a small Boolean function.
//!
//! Logic is often written as colours: a gate or a clause is an item, and each of its options is a row of values. Those
//! options need no variables of their own, and without them a search propagates less and learns shorter clauses.

use super::literal::Literal;

/// A truth table of this many variables fits in a word.
const MOST_VARIABLES: usize = 6;
/// For each variable, the assignments in which it is true.
const TRUE_IN: [u64; MOST_VARIABLES] = [
    0xaaaa_aaaa_aaaa_aaaa,
    0xcccc_cccc_cccc_cccc,
    0xf0f0_f0f0_f0f0_f0f0,
    0xff00_ff00_ff00_ff00,
    0xffff_0000_ffff_0000,
    0xffff_ffff_0000_0000,
];

/// The shortest clauses that follow if all literals of some row are true. There are none to be had if the rows have too
/// many variables, or if two of them can hold at once.
pub(super) fn clauses(rows: &[Vec<Literal>]) -> Option<Vec<Vec<Literal>>> {
    let mut variables: Vec<usize> = rows.iter().flatten().map(|literal| literal.variable()).collect();
    variables.sort_unstable();
    variables.dedup();
    if variables.len() > MOST_VARIABLES {
        return None;
    }
    let assignments = |literal: &Literal| {
        let true_in = TRUE_IN[variables.partition_point(|&other| other < literal.variable())];
        if literal.is_positive() { true_in } else { !true_in }
    };
    let mut allowed = 0;
    for row in rows {
        let own = row.iter().fold(u64::MAX, |all, literal| all & assignments(literal));
        if allowed & own != 0 {
            return None;
        }
        allowed |= own;
    }
    let is_implied = |clause: &[Literal], skipped: usize| {
        let kept = clause.iter().enumerate().filter(|&(place, _)| place != skipped);
        allowed & !kept.fold(0, |any, (_, literal)| any | assignments(literal)) == 0
    };
    // Each variable in turn is left out of a clause, or joins it with either sign. An implied clause grows no further.
    let (mut growing, mut implied) = (vec![Vec::new()], Vec::new());
    for &variable in &variables {
        let literal = Literal::of(variable as u32);
        let longer = growing.iter().flat_map(|clause| [literal, !literal].map(|last| [&clause[..], &[last]].concat()));
        let (done, open): (Vec<_>, Vec<_>) = longer.partition(|clause| is_implied(clause, usize::MAX));
        implied.extend(done.into_iter().filter(|clause| !(0..clause.len()).any(|place| is_implied(clause, place))));
        growing.extend(open);
    }
    Some(implied)
}
