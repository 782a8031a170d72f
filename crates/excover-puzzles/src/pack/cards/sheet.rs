//! Cards to print and cut out.

use super::Card;
use crate::Invalid;
use crate::draw::Sketch;
use crate::pack::Packing;
use crate::page::marks::{self, Align, Face, PageMark, Point, WHITE};

/// The size of a card in SVG, in points. Two by three of them fit on A4 and on Letter paper.
const CARD: Point = (260.0, 230.0);
const GAP: f32 = 10.0;
const BORDER: u32 = 0x999999;

/// A sentence that says where the board wraps round, or nothing.
fn wrapping(packing: &Packing) -> String {
    let axes = ["layer", "row", "column"].into_iter().zip(packing.board.periods);
    let axes: Vec<&str> = axes.filter_map(|(axis, period)| period.and(Some(axis))).collect();
    if axes.is_empty() {
        String::new()
    } else {
        format!("Pieces may go on from the last {} to the first.", axes.join(" or "))
    }
}

/// Draws the card with this number, or its answer, within a frame.
fn draw(
    packing: &Packing,
    (number, card): (usize, &Card),
    is_answer: bool,
    corner: Point,
    size: Point,
) -> Result<Vec<PageMark>, Invalid> {
    let shown = if is_answer { card.solution() } else { card.given() };
    let mosaic = packing.mosaic(&shown)?;
    let (font, picture) = ((size.0 / 26.0).min(12.0), mosaic.sketch());
    let (margin, baseline) = (1.2 * font, corner.1 + 2.0 * font);
    let mut sketch = Sketch::default();
    sketch.marks.push(PageMark::Panel {
        corner,
        extent: size,
        radius: 0.6 * font,
        fill: WHITE,
        outline: Some((BORDER, 0.5)),
    });
    sketch.marks.push(marks::text(
        (corner.0 + margin, baseline),
        format!("No. {number}"),
        1.1 * font,
        Face::Bold,
        Align::Left,
    ));
    let caption = if is_answer { "answer".into() } else { card.summary() };
    sketch.marks.push(marks::text((corner.0 + size.0 - margin, baseline), caption, font, Face::Regular, Align::Right));
    let mut room = (size.0 - 2.0 * margin, size.1 - 3.0 * font - margin);
    for remark in
        [packing.legend(&shown)?.trim_end(), &wrapping(packing)].into_iter().filter(|remark| !remark.is_empty())
    {
        // A letter is at most about 0.6 of its size wide.
        let small = (0.85 * font).min(room.0 / (0.6 * remark.chars().count() as f32));
        let at = (corner.0 + margin, corner.1 + 3.0 * font + room.1);
        sketch.marks.push(marks::text(at, remark, small, Face::Regular, Align::Left));
        room.1 -= 1.3 * font;
    }
    let scale = (room.0 / picture.size.0).min(room.1 / picture.size.1).min(1.5);
    let left = corner.0 + (size.0 - scale * picture.size.0) / 2.0;
    let top = corner.1 + 3.0 * font + (room.1 - scale * picture.size.1) / 2.0;
    sketch.add(picture, scale, (left, top));
    Ok(sketch.marks)
}

/// Draws numbered cards of one `size` in rows, from a `corner` on.
fn draw_rows(
    packing: &Packing,
    cards: &[(usize, &Card)],
    are_answers: bool,
    columns: usize,
    corner: Point,
    size: Point,
) -> Result<Vec<PageMark>, Invalid> {
    let mut marks = Vec::new();
    for (index, &card) in cards.iter().enumerate() {
        let (column, row) = ((index % columns) as f32, (index / columns) as f32);
        let corner = (corner.0 + column * (size.0 + GAP), corner.1 + row * (size.1 + GAP));
        marks.extend(draw(packing, card, are_answers, corner, size)?);
    }
    Ok(marks)
}

/// One SVG picture of the cards, two in a row, or of their answers.
pub fn svg(packing: &Packing, cards: &[Card], are_answers: bool) -> Result<String, Invalid> {
    let (numbered, columns): (Vec<_>, _) = ((1..).zip(cards).collect(), cards.len().clamp(1, 2));
    let marks = draw_rows(packing, &numbered, are_answers, columns, (GAP, GAP), CARD)?;
    let size = (GAP + columns as f32 * (CARD.0 + GAP), GAP + cards.len().div_ceil(columns) as f32 * (CARD.1 + GAP));
    Ok(crate::page::svg::render(size, true, &marks))
}

/// A PDF with six cards to a page, and at the back their answers, twelve to a page.
#[cfg(feature = "pdf")]
pub fn pdf(packing: &Packing, cards: &[Card], paper: crate::page::Paper) -> Result<Vec<u8>, Invalid> {
    /// Printers ask for about this much between the edge of the paper and any ink.
    const MARGIN: f32 = 36.0;
    paper.check()?;
    crate::puzzle::require!(!cards.is_empty(), "there is no card to print");
    let numbered: Vec<_> = (1..).zip(cards).collect();
    let pages =
        [(false, 2, 3), (true, 3, 4)].into_iter().flat_map(|(are_answers, columns, rows): (bool, usize, usize)| {
            let side = |paper: f32, cards: usize| (paper - 2.0 * MARGIN + GAP) / cards as f32 - GAP;
            let size = (side(paper.width, columns), side(paper.height, rows));
            numbered
                .chunks(columns * rows)
                .map(move |cards| draw_rows(packing, cards, are_answers, columns, (MARGIN, MARGIN), size))
        });
    let fonts = crate::page::fonts::Fonts::new(None)?;
    crate::page::pdf::render("Challenge cards", (paper.width, paper.height), &fonts, pages)
}
