//! Edge lists, partial squares and cubes as people save them, and what is said of bad ones.

use excover::format::Diagnostic;
use excover_puzzles::Puzzle;
use excover_puzzles::insanity::Insanity;
use excover_puzzles::latin::Latin;
use excover_puzzles::matching::Matching;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

type Reader<P> = fn(&str) -> Result<P, Diagnostic>;

fn assert_same<P: Puzzle>(read: Reader<P>, texts: &[&str]) {
    for text in texts {
        assert_eq!(read(text).expect(text).problem(), read(texts[0]).unwrap().problem(), "{text:?}");
    }
}

fn assert_refused<P>(read: Reader<P>, cases: &[(&str, usize, &str)]) {
    for &(text, line, message) in cases {
        let error = read(text).err().expect(text);
        assert!(error.line == line && error.message.contains(message), "{text:?}: {error}");
    }
}

#[test]
fn edge_lists_are_read_in_every_form() {
    let forms = [
        "a b 1\nb c 2.5",
        "\u{feff}# title\r\n\r\n  a   b 1  # note\r\nb\tc\t2.5\r\n",
        "a b\t1\nb c\t2.5",
        "a b 1\rb c 2.5\r",
        "Source,Target,Weight\na, b, 1\n,,\n\"b\",\"c\",\"2.5\"",
        "u;v;cost;\na;b;1;\nb;c;2.50;",
        "Roads of the north\n,,\nid,km weight,To,Weight,From\n7,x,b,1,a\n8,,c,2.5,b",
        "sep=;\nfrom;to;km\na;b;1,0\nb;c;2,5",
    ];
    assert_same(Matching::read, &forms);
    assert_same(
        Matching::read,
        &["\"New York\" Boston", "New York,Boston", "New York\tBoston", "from\tto\tid\nNew York\tBoston\t7"],
    );
    assert_same(Matching::read, &["0,0 0,1\n0,1 1,1", "0,0;0,1\n0,1;1,1", "\"0,0\",\"0,1\"\n\"0,1\",\"1,1\""]);
}

#[test]
fn bad_edge_lists_are_refused() {
    let cases = [
        ("# nothing", 1, "no edges"),
        ("a b\r\nc", 2, "has one"),
        ("a b 1 2", 1, "too many"),
        ("a b 1,5", 1, "`1,5` is no weight"),
        ("a;b;1,500", 1, "`1,500` is no weight"),
        ("a b 1\nb c\nc d 2", 2, "has no weight, and others have"),
        ("a,b\n,c", 2, "no name"),
        ("a b\nb a\nb c\nc b", 1, "both directions"),
    ];
    assert_refused(Matching::read, &cases);
}

#[test]
fn partial_squares_are_read_in_every_form() {
    let forms = [
        "1 . .\n. . .\n. 3 .",
        "100\r\n000\r\n\r\n030\r\n",
        "# a square\na__\n___\n_C_",
        "1,,\n,,\n,3,",
        "Square of the week,,\n1.0,,\n,,\n,3.0,",
        "My square\n1,,,\n,,,\n,3,,",
        "1;;\n;;\n;3;\n;;\n;;",
        "1\t\t\n\t\t\n\t3\t\n",
        "\t1 - -\n\t- - -\n\t- 3 -",
    ];
    assert_same(Latin::read, &forms);
}

#[test]
fn bad_squares_are_refused() {
    let cases = [
        ("", 1, "no rows"),
        ("1 2\n2", 2, "has 1 cells"),
        ("1 2\n3 .", 2, "`3` is not one of the symbols 1 to 2"),
        ("A .\n. 1", 2, "symbols A to B"),
        ("0 1\n1 .", 1, "may be a symbol or an empty cell"),
    ];
    assert_refused(Latin::read, &cases);
}

#[test]
fn cubes_are_read_in_every_form() {
    let forms = [
        "r g b w r g\ng g w b r r",
        "rgbwrg\r\n\r\nGGWBRR",
        "Front,Back,Left,Right,Top,Bottom\ng,w,r,b,r,g\ng,b,r,w,g,r",
        "Values,,,,,\n,,,,,\ntop,front,right,back,left,bottom\nr,g,b,w,r,g\ng,g,w,b,r,r",
        "sep=;\nCube;top;front;right;back;left;bottom;Remarks\n1;r;g;b;w;r;g;a bit worn\n2;g;g;w;b;r;r;",
        "Puzzle\ntop\tfront\tright\tback\tleft\tbottom\nr\tg\tb\tw\tr\tg\ng\tg\tw\tb\tr\tr",
    ];
    assert_same(Insanity::read, &forms);
}

#[test]
fn bad_cubes_are_refused() {
    let cases = [
        ("", 1, "no cubes"),
        ("rgbwrg\nr g b", 2, "has 3"),
        ("r g b w r g b", 1, "has 7"),
        ("up down front back left right", 1, "header"),
        ("Puzzle\nrgbwrg", 1, "has 1"),
        ("puzzle,,,,,\nr,g,b,w,r,g", 1, "has 1"),
        ("r,g,,w,r,g", 1, "the right of this cube has no colour"),
        ("the cubes in our old box\ntop front right back left bottom\nrgbwrg", 1, "above the header"),
    ];
    assert_refused(Insanity::read, &cases);
}

#[test]
fn random_text_never_panics() {
    let mut rng = ChaCha8Rng::seed_from_u64(8);
    let signs: Vec<char> = "ab120.é  ,;\t\"#\n\n\r".chars().collect();
    for _ in 0..20_000 {
        let text: String = (0..rng.random_range(0..12)).map(|_| signs[rng.random_range(0..signs.len())]).collect();
        for error in
            [Matching::read(&text).err(), Latin::read(&text).err(), Insanity::read(&text).err()].into_iter().flatten()
        {
            assert!(error.source_line.get(error.span).is_some(), "{text:?}");
        }
    }
}
