//! The sums that follow from houses, which players call the rule of 45.
//!
//! Houses that share no cell have a known total. Taking away the cages and other sums that lie there leaves an equation
//! on the few cells that are left over (innies) or stick out (outies). Every such equation is a combination of true
//! ones, so the choices made here affect only how much is found.

use super::constraint::Shape;
use super::layout::SIDES;
use super::sets::{CellSet, bits};
use super::{HouseKind, Rules};

/// The digits of the cells, each times its factor, add up to the total.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Equation {
    pub terms: Vec<(usize, i32)>,
    pub total: i32,
}

/// An equation, and the houses whose total it comes from.
#[derive(Clone, Debug)]
pub(crate) struct HouseSum {
    pub houses: Vec<usize>,
    pub equation: Equation,
}

impl Shape {
    /// The equation that the shape states, if it states one.
    pub(crate) fn equation(&self) -> Option<Equation> {
        let sum = |set: u32| bits(set).map(|digit| digit as i32 + 1).sum::<i32>();
        match self {
            Self::Sum { terms, total } => Some(Equation { terms: terms.clone(), total: *total }),
            Self::Set { cells, sets } => {
                let total = sum(*sets.first()?);
                let terms = cells.iter().map(|&cell| (cell, 1)).collect();
                sets.iter().all(|&set| sum(set) == total).then_some(Equation { terms, total })
            }
            _ => None,
        }
    }
}

/// The sets of houses whose totals are used, the smallest first: each house, runs of rows or of columns, and boxes that
/// touch. The number of sets of boxes grows exponentially with their size, so that is at most half of a 9x9 grid.
fn areas(rules: &Rules) -> Vec<Vec<usize>> {
    let layout = &rules.layout;
    let (houses, most_boxes) = (&layout.houses, if layout.size <= 9 { 4 } else { 2 });
    let mut areas: Vec<_> = (0..houses.len()).map(|house| vec![house]).collect();
    let mut next = 0;
    while let Some(area) = areas.get(next).cloned() {
        next += 1;
        let last = area[area.len() - 1];
        let mut additions = Vec::new();
        match houses[last].kind {
            HouseKind::Row | HouseKind::Column if houses[last].index + 1 < layout.digits => {
                additions.push(last + 1);
            }
            HouseKind::Box | HouseKind::Region
                if area.len() < most_boxes && layout.regions[layout.house_cells[last][0]] == Some(last) =>
            {
                let cells = area.iter().flat_map(|&house| &layout.house_cells[house]);
                for neighbor in cells.flat_map(|&cell| SIDES.map(|side| layout.neighbor(cell, side))).flatten() {
                    let region =
                        layout.regions[neighbor].filter(|region| !area.contains(region) && !additions.contains(region));
                    additions.extend(region);
                }
            }
            _ => {}
        }
        for house in additions {
            let mut larger = area.clone();
            larger.insert(area.partition_point(|&own| own < house), house);
            if !areas[next..].contains(&larger) {
                areas.push(larger);
            }
        }
    }
    areas
}

/// Which of the known equations are taken away from the total of some houses.
#[derive(Clone, Copy)]
enum Taken {
    /// Those that lie within the houses.
    Within,
    /// Those that touch the houses.
    Touching,
    /// Each that leaves fewer cells. One between two sides, as of an arrow, may be added instead.
    Shortening,
}

/// The equations that follow from the houses, those from the fewest houses first. One with many more cells than a house
/// says little until nearly all are filled, and is left out.
pub(crate) fn derive(rules: &Rules) -> Vec<HouseSum> {
    let (layout, longest) = (&rules.layout, rules.digits() + 3);
    let known: Vec<_> = rules.shapes.iter().filter_map(|(_, shape)| shape.equation()).collect();
    if known.is_empty() {
        return Vec::new();
    }
    let cell_sets: Vec<CellSet> =
        known.iter().map(|known| known.terms.iter().map(|&(cell, _)| cell).collect()).collect();
    let (mut sums, mut factors) = (Vec::<HouseSum>::new(), vec![0; layout.size * layout.size]);
    for houses in areas(rules) {
        let area = houses.iter().fold(CellSet::default(), |area, &house| area | layout.house_sets[house]);
        let near: Vec<_> = known.iter().zip(&cell_sets).filter(|&(_, &cells)| !(cells & area).is_empty()).collect();
        for taken in [Taken::Within, Taken::Touching, Taken::Shortening] {
            factors.fill(0);
            houses.iter().flat_map(|&house| &layout.house_cells[house]).for_each(|&cell| factors[cell] += 1);
            let (mut total, mut is_new) = ((houses.len() * layout.digits * (layout.digits + 1) / 2) as i32, false);
            for &(known, &cells) in &near {
                let growth = |sign: i32| -> i32 {
                    known
                        .terms
                        .iter()
                        .map(|&(cell, factor)| i32::abs(factors[cell] - sign * factor) - i32::abs(factors[cell]))
                        .sum()
                };
                let sign = match taken {
                    Taken::Within => i32::from((cells - area).is_empty() && growth(1) < 0),
                    Taken::Touching => 1,
                    Taken::Shortening if growth(1) < 0 => 1,
                    Taken::Shortening => -i32::from(known.total == 0 && growth(-1) < 0),
                };
                if sign == 0 {
                    continue;
                }
                known.terms.iter().for_each(|&(cell, factor)| factors[cell] -= sign * factor);
                total -= sign * known.total;
                is_new = true;
            }
            let length = factors.iter().filter(|&&factor| factor != 0).count();
            if !is_new || length > longest || (length, total) == (0, 0) {
                continue;
            }
            // With a positive first factor, an equation has one spelling.
            let sign = factors.iter().find(|&&factor| factor != 0).map_or(1, |factor| factor.signum());
            let terms = factors.iter().enumerate().filter(|&(_, &factor)| factor != 0);
            let equation =
                Equation { terms: terms.map(|(cell, factor)| (cell, sign * factor)).collect(), total: sign * total };
            if !sums.iter().any(|sum| sum.equation == equation) && !known.contains(&equation) {
                sums.push(HouseSum { houses: houses.clone(), equation });
            }
        }
    }
    sums
}
