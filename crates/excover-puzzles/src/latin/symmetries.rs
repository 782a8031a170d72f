//! The symmetries of a Latin square: it may permute its rows, its columns and its symbols, and exchange those three
//! roles. Their classes are called *main classes*, or species.

use excover::{ItemId, Point, ProblemBuilder, Solver};

/// Generators of the symmetries that keep the `given` entries, each as the image of every item of the square's problem.
///
/// They are found in a small problem of their own. Its items are the *lines*: the rows, the columns and the symbols.
pub(super) fn generators(order: usize, given: &[[usize; 3]]) -> Vec<Vec<ItemId>> {
    const VALID: &str = "the items are different";
    let mut builder = ProblemBuilder::new();
    let lines: Vec<ItemId> = (0..3 * order).map(|_| builder.primary("")).collect();
    // Each role is an option that this item sets apart. An option for each line keeps unused lines from being twins.
    let role = builder.secondary("");
    for of_role in lines.chunks(order.max(1)) {
        builder.option(of_role.iter().copied().chain([role])).expect(VALID);
        of_role.iter().for_each(|&line| _ = builder.option([line]).expect(VALID));
    }
    for entry in given {
        builder.option((0..3).map(|role| lines[role * order + entry[role]])).expect(VALID);
    }
    let group = Solver::new(&builder.build()).symmetries().expect("there is no limit");
    let on_items = |cycles: &Vec<Vec<Point>>| {
        let mut images: Vec<usize> = (0..lines.len()).collect();
        for cycle in cycles {
            for pair in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                if let (Point::Item(line), Point::Item(image)) = pair {
                    images[line.index()] = image.index();
                }
            }
        }
        // An item of the square is a pair of lines: row and column, row and symbol, or column and symbol.
        let image = |item: usize| {
            let [first, second] = [[0, 1], [0, 2], [1, 2]][item / order / order];
            let (one, other) = (images[first * order + item / order % order], images[second * order + item % order]);
            let (low, high) = (one.min(other), one.max(other));
            ItemId::new(((low / order + high / order - 1) * order + low % order) * order + high % order)
        };
        (0..3 * order * order).map(image).collect()
    };
    group.generators().iter().map(on_items).collect()
}
