//! Short chains on one digit: skyscrapers, kites, turbot fish and the same with three links.
//!
//! A *strong link* splits the places of a digit in a house into two ends, one of which must hold it. An end is one
//! cell, or a group of cells that share a second house.

use super::Technique::*;
use super::board::MarkedBoard;
use super::step::{EasiestSteps, Step};
use crate::sudoku::sets::{CellSet, count};

struct Link {
    house: usize,
    /// The places of the two ends in the house.
    ends: [u32; 2],
    cells: CellSet,
    /// The cells of the first end.
    entry: CellSet,
    /// The digit's candidates that see all of each end.
    seeing: [CellSet; 2],
}

/// The strong links of a digit, each in both directions.
fn strong_links(board: &MarkedBoard, digit: usize) -> Vec<Link> {
    let rules = board.rules;
    let mut links = Vec::new();
    for house in board.houses() {
        let all = board.places(house, digit);
        let mut splits = Vec::new();
        if count(all) == 2 {
            splits.extend([all & (all - 1), all & all.wrapping_neg()]);
        } else if count(all) > 2 {
            let mut crossing: Vec<_> = board
                .cells(house, all)
                .flat_map(|cell| &rules.layout.houses_of[cell])
                .map(|&(other, _)| other)
                .collect();
            crossing.sort_unstable();
            crossing.dedup();
            let inside = |other: usize| {
                let places = (0..board.size)
                    .filter(|&place| rules.layout.house_sets[other].contains(rules.layout.house_cells[house][place]));
                all & places.fold(0, |set, place| set | 1 << place)
            };
            let groups: Vec<u32> = crossing.into_iter().map(inside).filter(|&group| group != all).collect();
            for &group in groups.iter().filter(|&&group| groups.iter().any(|&other| group | other == all)) {
                splits.extend([group, all & !group]);
            }
            splits.sort_unstable();
            splits.dedup();
        }
        links.extend(splits.into_iter().map(|first| {
            let ends = [first, all & !first];
            let seeing = ends.map(|end| rules.common_peers(board.cells(house, end)) & board.cells_with[digit]);
            Link {
                house,
                ends,
                cells: board.cells(house, all).collect(),
                entry: board.cells(house, first).collect(),
                seeing,
            }
        }));
    }
    links
}

/// Chains of `length` strong links, where the end of each sees the start of the next.
pub(super) fn linked(board: &MarkedBoard, length: usize, found: &mut EasiestSteps) {
    for digit in 0..board.size {
        let links = strong_links(board, digit);
        for first in &links {
            extend(board, digit, &links, &mut vec![first], first.cells, length, found);
        }
    }
}

fn extend<'a>(
    board: &MarkedBoard,
    digit: usize,
    links: &'a [Link],
    chain: &mut Vec<&'a Link>,
    used: CellSet,
    length: usize,
    found: &mut EasiestSteps,
) {
    let (first, last) = (chain[0], chain[chain.len() - 1]);
    if chain.len() < length {
        for next in
            links.iter().filter(|next| (next.entry - last.seeing[1]).is_empty() && (next.cells & used).is_empty())
        {
            chain.push(next);
            extend(board, digit, links, chain, used | next.cells, length, found);
            chain.pop();
        }
        return;
    }
    let targets = (first.seeing[0] & last.seeing[1]) - used;
    if targets.is_empty() {
        return;
    }
    let houses: Vec<_> = chain.iter().map(|link| board.rules.houses()[link.house]).collect();
    let (technique, extra_tenths) = if chain.iter().any(|link| count(link.ends[0] | link.ends[1]) > 2) {
        (TurbotFish, 3)
    } else if houses.iter().any(|house| house.is_block()) {
        (TurbotFish, 2)
    } else if houses.iter().all(|house| house.same_kind(houses[0])) {
        (Skyscraper, 0)
    } else {
        (Kite, 1)
    };
    // The pattern runs from end to end, and the two outer ends are repeated as its guards.
    let cells = chain.iter().flat_map(|link| link.ends.map(|end| board.cells(link.house, end))).flatten();
    let outer = board.cells(first.house, first.ends[0]).chain(board.cells(last.house, last.ends[1]));
    found.offer(Step {
        eliminations: board.candidates(targets.iter(), 1 << digit),
        houses,
        pattern: board.candidates(cells, 1 << digit),
        guards: board.candidates(outer, 1 << digit),
        ..if length == 2 { Step::new(technique, 40 + extra_tenths) } else { Step::new(ThreeLinks, 54 + extra_tenths) }
    });
}
