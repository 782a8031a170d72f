//! The points that a problem's group permutes, and their translation to and from what users name.
//!
//! There is a point for each item, for each colour and each amount of an item, and for each option that has a *twin*: another option
//! with the same items and colours. Items with the same options share their points, and an item with none has no point.
//! So only the identity fixes every option.

use rustc_hash::FxHashMap;

use super::action::Sets;
use super::chain::{Permutation, identity};
use super::{Cycles, Point};
use crate::problem::matrix::{Lists, NO_COLOR};
use crate::problem::printable;
use crate::symmetry::label::{Graph, Moves, Vertex};
use crate::{ColorId, ItemId, OptionId, Problem};

const NO_POINT: u32 = u32::MAX;

#[derive(Debug)]
pub(super) struct Points {
    of_items: Vec<u32>,
    /// The point of an item and an amount above 1.
    of_amounts: FxHashMap<(u32, u32), u32>,
    /// The point of an item and a colour, and for an item and such a point the colour.
    of_colors: FxHashMap<(u32, u32), u32>,
    colors: FxHashMap<(u32, u32), u32>,
    /// What each point stands for: several items in ascending order, the same colour of those, or one option. The
    /// point of an amount stands for nothing that users name.
    meanings: Lists<(u32, u32)>,
    /// The twins come last, each set of them in an ascending run.
    first_twin: u32,
    twin_runs: FxHashMap<Vec<u32>, (u32, u32)>,
    of_twins: FxHashMap<u32, u32>,
}

impl Points {
    /// The points of a problem with this graph, and its options as sets of them.
    pub fn new(problem: &Problem, graph: &Graph) -> (Self, Sets) {
        let (matrix, offset) = (problem.matrix(), graph.option_count as u32);
        let (mut of_items, mut of_colors) = (vec![NO_POINT; problem.item_count()], FxHashMap::default());
        let mut of_amounts = FxHashMap::default();
        for (&vertex, point) in graph.vertices[graph.option_count..].iter().zip(0..) {
            match vertex {
                Vertex::Item(item) => of_items[item as usize] = point,
                Vertex::Color(item, color) => _ = of_colors.insert((item, color), point),
                Vertex::Amount(item, amount) => _ = of_amounts.insert((item, amount), point),
                Vertex::Option(_) => unreachable!("options come first"),
            }
        }
        let mut first_items = identity(problem.item_count());
        for &(vertex, item) in &graph.twins {
            of_items[item as usize] = vertex - offset;
            if let Vertex::Item(first) = graph.vertices[vertex as usize] {
                first_items[item as usize] = first;
            }
        }
        let mut given = vec![NO_COLOR; problem.item_count()];
        for entries in matrix.options.iter().filter(|_| !graph.twins.is_empty()) {
            for entry in entries.iter().filter(|entry| entry.amount() > 1) {
                let point = of_amounts[&(first_items[entry.item as usize], entry.amount())];
                of_amounts.insert((entry.item, entry.amount()), point);
            }
            entries.iter().for_each(|entry| given[entry.item as usize] = entry.color());
            for (item, color) in
                entries.iter().map(|entry| (entry.item, entry.color())).filter(|used| used.1 != NO_COLOR)
            {
                let first = first_items[item as usize];
                of_colors.insert((item, color), of_colors[&(first, given[first as usize])]);
            }
        }
        let first_twin = graph.len() as u32 - offset;
        let items = of_items.iter().zip(0..).filter(|own| *own.0 != NO_POINT);
        let mut meanings: Vec<_> = items.map(|(&point, item)| (point, (item, NO_COLOR))).collect();
        meanings.extend(of_colors.iter().map(|(&meaning, &point)| (point, meaning)));
        meanings.sort_unstable();
        let own_points = |option: u32| graph.neighbors[option].iter().map(move |vertex| vertex - offset);
        let (mut twin_runs, mut of_twins, mut count) = (FxHashMap::default(), FxHashMap::default(), first_twin);
        for twins in graph.twin_options() {
            twin_runs.insert(own_points(twins[0]).collect(), (count, twins.len() as u32));
            for option in twins {
                meanings.push((count, (option, NO_COLOR)));
                of_twins.insert(option, count);
                count += 1;
            }
        }
        let sets = (0..offset).map(|option| own_points(option).chain(of_twins.get(&option).copied())).collect();
        let colors = of_colors.iter().map(|(&(item, color), &point)| ((item, point), color)).collect();
        let meanings = Lists::grouped(count as usize, meanings.iter().copied());
        (
            Self { of_items, of_amounts, of_colors, colors, meanings, first_twin, twin_runs, of_twins },
            Sets::new(sets, count as usize),
        )
    }

    pub fn len(&self) -> usize {
        self.meanings.len()
    }

    /// The item's point, unless no option has it.
    pub fn of_item(&self, item: u32) -> Option<u32> {
        Some(self.of_items[item as usize]).filter(|&point| point != NO_POINT)
    }

    /// The items that a point stands for, if it is the point of items.
    pub fn items(&self, point: u32) -> impl Iterator<Item = u32> {
        self.meanings[point].iter().filter(move |own| own.1 == NO_COLOR && point < self.first_twin).map(|own| own.0)
    }

    /// The first item or colour that a point stands for, unless it is the point of a twin or an amount.
    pub fn first_meaning(&self, point: u32) -> Option<Point> {
        let &(item, color) = self.meanings[point].first()?;
        let item = (point < self.first_twin).then_some(ItemId(item))?;
        Some(if color == NO_COLOR { Point::Item(item) } else { Point::Color(item, ColorId(color - 1)) })
    }

    /// An automorphism of the graph, on the points.
    pub fn of_vertices(&self, moves: &Moves, options: u32) -> Moves {
        let point = |vertex: u32| vertex.checked_sub(options).or_else(|| self.of_twins.get(&vertex).copied());
        moves.iter().filter_map(|&(vertex, image)| point(vertex).zip(point(image))).collect()
    }

    /// A symmetry as cycles. It leaves out colours that keep their names.
    pub fn cycles(&self, moves: &Moves) -> Cycles {
        let (mut images, mut items) = (Vec::new(), FxHashMap::default());
        for &(point, image) in moves {
            items.extend(self.items(point).zip(self.items(image)));
        }
        let name = |item: u32, color: u32| Point::Color(ItemId(item), ColorId(color - 1));
        for &(point, image) in moves {
            for &(own, color) in &self.meanings[point] {
                let item = items.get(&own).copied().unwrap_or(own);
                images.push(match color {
                    _ if point >= self.first_twin => {
                        (Point::Option(OptionId(own)), Point::Option(OptionId(self.meanings[image][0].0)))
                    }
                    NO_COLOR => (Point::Item(ItemId(own)), Point::Item(ItemId(item))),
                    _ => (name(own, color), name(item, self.colors[&(item, image)])),
                });
            }
        }
        let keeps_name =
            |pair: &[Point]| matches!(pair, [Point::Color(_, one), Point::Color(_, other)] if one == other);
        super::cycles(images).into_iter().filter(|cycle| !cycle.windows(2).all(keeps_name)).collect()
    }

    /// The permutation of the points that some cycles describe, or why they can't be a symmetry. It is still to be
    /// checked that options go to options.
    pub fn permutation(&self, problem: &Problem, sets: &Sets, cycles: &Cycles) -> Result<Permutation, String> {
        let mut named = FxHashMap::default();
        for cycle in cycles {
            for (&point, &image) in cycle.iter().zip(cycle.iter().cycle().skip(1)) {
                if !point.is_of(problem) {
                    return Err("it names something that the problem does not have".into());
                }
                if std::mem::discriminant(&point) != std::mem::discriminant(&image) {
                    return Err("a cycle must be all of items, all of colours or all of options".into());
                }
                if named.insert(point, image).is_some() {
                    return Err(format!("`{}` is in it twice", point.describe(problem)));
                }
            }
        }
        let image_of = |point: Point| named.get(&point).copied();
        let mut images = vec![NO_POINT; self.len()];
        let mut set = |point: Point, image: Point| {
            let refuse =
                |why: &str| format!("it takes `{}` to `{}`{why}", point.describe(problem), image.describe(problem));
            match (self.number(point), self.number(image)) {
                (None, None) => Ok(()),
                (Some(own), Some(image)) if [NO_POINT, image].contains(&images[own as usize]) => {
                    images[own as usize] = image;
                    Ok(())
                }
                (_, None) => Err(refuse(", which no option has")),
                _ => Err(refuse(", whose options are not the images of its own")),
            }
        };
        let mut item_images = Vec::new();
        for item in problem.items() {
            let image = if let Some(Point::Item(image)) = image_of(Point::Item(item)) { image } else { item };
            if (problem.bounds(item), problem.is_primary(item)) != (problem.bounds(image), problem.is_primary(image)) {
                let [item, image] = [item, image].map(|own| printable(problem.item_name(own)));
                return Err(format!("it takes `{item}` to `{image}`, which has other bounds"));
            }
            set(Point::Item(item), Point::Item(image))?;
            item_images.push(image);
        }
        for &(item, color) in self.meanings.values().iter().filter(|meaning| meaning.1 != NO_COLOR) {
            let (item, color) = (ItemId(item), ColorId(color - 1));
            let point = Point::Color(item, color);
            match image_of(point).unwrap_or(Point::Color(item_images[item.index()], color)) {
                image @ Point::Color(own, _) if own == item_images[item.index()] => set(point, image)?,
                _ => return Err(format!("`{}` must go to a colour of its item's image", point.describe(problem))),
            }
        }
        for (&(item, amount), &point) in &self.of_amounts {
            let image = item_images[item as usize];
            images[point as usize] = *self.of_amounts.get(&(image.0, amount)).ok_or_else(|| {
                let [item, image] = [ItemId(item), image].map(|own| printable(problem.item_name(own)));
                format!("it takes `{item}` to `{image}`, which no option covers {amount} times")
            })?;
        }
        for (point, &(option, _)) in (self.first_twin..self.len() as u32).map(|own| (own, &self.meanings[own][0])) {
            let named = image_of(Point::Option(OptionId(option))).and_then(|image| self.number(image));
            images[point as usize] = named.or_else(|| self.twin_image(sets, &images, option)).unwrap_or(point);
        }
        for (&point, &image) in cycles.iter().flatten().filter_map(|point| named.get_key_value(point)) {
            let (Point::Option(option), Point::Option(image)) = (point, image) else { continue };
            if sets.candidate(&images, option.0) != Some(image.0) {
                let (option, image) = (option.number(), image.number());
                return Err(format!(
                    "it takes option {option} to option {image}, but not the items of one to those of the other"
                ));
            }
        }
        let mut is_image = vec![false; self.len()];
        match images.iter().find(|&&image| std::mem::replace(&mut is_image[image as usize], true)) {
            None => Ok(images),
            Some(&image) => Err(match self.first_meaning(image) {
                Some(point) => format!("it takes two things to `{}`", point.describe(problem)),
                None => "it takes two options to the same one".into(),
            }),
        }
    }

    fn number(&self, point: Point) -> Option<u32> {
        match point {
            Point::Item(item) => self.of_item(item.0),
            Point::Color(item, color) => self.of_colors.get(&(item.0, color.0 + 1)).copied(),
            Point::Option(option) => self.of_twins.get(&option.0).copied(),
        }
    }

    /// Where a twin goes unless it is named: to the twin of the same rank among those that its items go to.
    fn twin_image(&self, sets: &Sets, images: &[u32], option: u32) -> Option<u32> {
        let (&own, shared) = sets.of_options[option].split_last()?;
        let mut shared_images: Vec<u32> = shared.iter().map(|&point| images[point as usize]).collect();
        shared_images.sort_unstable();
        let (rank, &(start, len)) = (own - self.twin_runs[shared].0, self.twin_runs.get(&shared_images)?);
        (rank < len).then_some(start + rank)
    }
}
