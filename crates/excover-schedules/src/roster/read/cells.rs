//! What a cell of the sheet asks for, and the words for shifts that cells and rules share.

use excover::internal::suggest;

use super::folded;
use crate::roster::ward::{Choices, OFF, REST, Requirement, Rule, WORK, Ward};
use crate::roster::words::listed;

/// The words for sets of choices, which no shift may have as its code.
pub const WORDS: [(&str, Choices); 4] = [(OFF, REST), ("rest", REST), ("work", WORK), ("any", REST | WORK)];
/// The most question marks of a wish.
const STRONGEST_WISH: usize = 5;

/// What is wrong with a word, and what to do about it.
pub type BadWord = (String, String);

/// Reads a set of choices, as in `E`, `E/L`, `off` or `not N`.
pub fn choices(ward: &Ward, text: &str) -> Result<Choices, BadWord> {
    let one = |word: &str| {
        let shift = ward.shifts.iter().position(|shift| shift.is_called(word)).map(|shift| 1 << shift);
        shift.or_else(|| WORDS.iter().find(|(known, _)| *known == word).map(|&(_, choices)| choices))
    };
    let lower = folded(text);
    let negated = ["not ", "no "].iter().find_map(|not| lower.strip_prefix(not)).filter(|_| one(&lower).is_none());
    let list = negated.unwrap_or(&lower);
    let words: Vec<&str> = match one(list) {
        Some(_) => vec![list],
        None => list.split(" or ").flat_map(|part| part.split(['/', ',', '|'])).map(str::trim).collect(),
    };
    let mut choices = 0;
    for word in words {
        choices |= one(word).ok_or_else(|| {
            let known =
                ward.shifts.iter().chain(&ward.leave).flat_map(|shift| [Some(shift.code.clone()), shift.name.clone()]);
            let shifts = listed(ward.shifts[1..].iter().map(|shift| &shift.code), "and");
            let help = suggest(word, known.flatten()).filter(|_| word.len() > 2);
            let help = help.unwrap_or(format!("the shifts are {shifts}, and `{OFF}` is a day of rest"));
            let typed = text.split(|c: char| !c.is_alphanumeric()).find(|typed| folded(typed) == word);
            (format!("`{}` is not a shift", typed.unwrap_or(text.trim())), help)
        })?;
    }
    match if negated.is_some() { !choices } else { choices } & ward.all_choices() {
        0 => Err((format!("`{text}` leaves nothing"), format!("name a shift, or `{OFF}`"))),
        choices => Ok(choices),
    }
}

/// Reads a cell that is not empty. Returns its rule, and its kind of leave if it has one.
pub fn cell(ward: &Ward, day: usize, text: &str, wish_price: u32) -> Result<(Rule, Option<usize>), BadWord> {
    let wanted = text.trim_end_matches(['?', ' ']);
    let marks = text[wanted.len()..].matches('?').count();
    let leave = ward.leave.iter().position(|leave| leave.is_called(wanted));
    if leave.is_some() && marks > 0 {
        return Err((format!("`{text}` is leave, which can't be a wish"), format!("write `{wanted}` or `{OFF}?`")));
    }
    if marks > STRONGEST_WISH || wanted.is_empty() {
        let help = format!("a wish is a shift or `{OFF}`, and then 1 to {STRONGEST_WISH} question marks");
        return Err((format!("`{text}` is not a wish"), help));
    }
    let choices = match leave {
        Some(_) => REST,
        None => choices(ward, wanted).map_err(|(message, help)| {
            let leave = listed(ward.leave.iter().map(|leave| format!("`{}`", leave.code)), "or");
            (
                message,
                if help.ends_with('?') {
                    help
                } else {
                    format!("{help}; leave is {leave}, and the rules can add more under [leave]")
                },
            )
        })?,
    };
    let price = (marks > 0).then_some(marks as u32 * wish_price);
    Ok((Rule { requirement: Requirement::Cell { day, choices }, price, line: None }, leave))
}
