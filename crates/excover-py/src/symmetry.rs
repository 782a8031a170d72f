//! Groups and classes as plain values.

use excover::{BigUint, ColorId, Cycles, Group, ItemId, OptionId, Point};
use pyo3::prelude::*;

use crate::listing::Listing;
use crate::run::indices;

/// An item, an item with a colour, or an option: whether it is an option, its index, and the colour.
type PlainPoint = (bool, usize, Option<usize>);
/// For each generator, its cycles.
pub type PlainGenerators = Vec<Vec<Vec<PlainPoint>>>;
/// The order, the orbits of the items and of the options, and the generators.
pub type PlainGroup = (BigUint, Vec<Vec<usize>>, Vec<Vec<usize>>, PlainGenerators);
/// A solution, and the order of its stabiliser.
pub type PlainClass = (Vec<usize>, BigUint);

fn map_points<A, B>(generators: Vec<Vec<Vec<A>>>, convert: impl Fn(A) -> B + Copy) -> Vec<Vec<Vec<B>>> {
    let cycles =
        |cycles: Vec<Vec<A>>| cycles.into_iter().map(|cycle| cycle.into_iter().map(convert).collect()).collect();
    generators.into_iter().map(cycles).collect()
}

pub fn generators_of(plain: PlainGenerators) -> Vec<Cycles> {
    map_points(plain, |point| match point {
        (true, option, _) => Point::Option(OptionId::new(option)),
        (false, item, None) => Point::Item(ItemId::new(item)),
        (false, item, Some(color)) => Point::Color(ItemId::new(item), ColorId::new(color)),
    })
}

pub fn plain_generators(group: &Group) -> PlainGenerators {
    map_points(group.generators(), |point| match point {
        Point::Option(option) => (true, option.index(), None),
        Point::Item(item) => (false, item.index(), None),
        Point::Color(item, color) => (false, item.index(), Some(color.index())),
    })
}

pub fn plain_group(group: &Group) -> PlainGroup {
    let items = group.item_orbits().iter().map(|orbit| orbit.iter().map(|item| item.index()).collect()).collect();
    let options = group.option_orbits().iter().map(|orbit| indices(orbit)).collect();
    (group.order(), items, options, plain_generators(group))
}

/// An iterator over classes of solutions.
#[pyclass(module = "excover._core")]
pub struct Classes(pub Listing<PlainClass>);

#[pymethods]
impl Classes {
    fn __iter__(this: Py<Self>) -> Py<Self> {
        this
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<PlainClass>> {
        self.0.next(py)
    }
}
