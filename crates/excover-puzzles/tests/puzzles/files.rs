//! Edge lists, partial squares and cubes as people save them, and what is said of bad ones.

use excover::format::{DecimalMark, Diagnostic, ReadOptions};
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

fn edges(text: &str, options: ReadOptions) -> String {
    let matching = Matching::read_with(text.as_bytes(), options).expect(text);
    let problem = matching.problem();
    let edge = |option| {
        let names: Vec<_> = problem.uses(option).map(|used| problem.item_name(used.item)).collect();
        let cost = if problem.knows_costs(&[option]) { problem.cost(option).to_string() } else { "?".into() };
        format!("{}={cost}", names.join("~"))
    };
    assert_eq!(matching.unknown_weight().is_some(), problem.require_costs().is_err(), "{text:?}");
    problem.options().map(edge).collect::<Vec<_>>().join("; ")
}

#[test]
fn names_in_an_edge_list_stay_whole() {
    let cases = [
        ("from,to\nAnn,\"Room # 1\"\nBob,Room # 2", "Ann~Room # 1=0; Bob~Room # 2=0"),
        ("Ann \"Room # 1\" 2 # near\n\"#Bob\"\t\"Room\t2\" 3", "Ann~Room # 1=2; #Bob~Room\t2=3"),
        ("Ann,Mon early,3\nAnn,Mon late,1", "Ann~Mon early=3; Ann~Mon late=1"),
        ("Ann,Mon early\nAnn,Mon late", "Ann~Mon early=0; Ann~Mon late=0"),
        ("# Exported: May 1, 2020\nfrom,to,cost\n#1,Ann,1\n# Ann,Bob,7\n#all,Bob,2 # dear", "#1~Ann=1; #all~Bob=2"),
        ("#1 Ann 1\n#note\n#2 Bob 2", "#1~Ann=1; #2~Bob=2"),
        ("#,from,to,Year,Cost (EUR)\n1,a,b,2020,\"1.200,50 €\"", "a~b=1200.5"),
        (",Mentor,Mentee,Total cost\n,Ann,Bob,3", "Ann~Bob=3"),
        ("from,to\na,b\nfrom,to\nc,d", "a~b=0; c~d=0"),
        ("a,1 b,2\nb,2 c,3", "a,1~b,2=0; b,2~c,3=0"),
        ("v1 w1\nv2 w2", "v1~w1=0; v2~w2=0"),
        ("a\t\tb\t1,5\nlong\tc\t2", "a~b=1.5; long~c=2"),
        ("a\tb\t1\nc\td\t", "a~b=1; c~d=?"),
        ("from,to,cost\na,b,", "a~b=?"),
        ("from,to,cost,distance\na,b,1,2", "a~b=1"),
        ("from,to,price,distance\na,b,1,2", "a~b=?"),
        ("from\tto\nMary James\t101\nJames Wong\t102", "Mary James~101=0; James Wong~102=0"),
        ("from\tto\nAnn\tRoom 1\nBob\tRoom 2", "Ann~Room 1=0; Bob~Room 2=0"),
    ];
    for (text, expected) in cases {
        assert_eq!(edges(text, ReadOptions::default()), expected, "{text:?}");
    }
}

#[test]
fn the_user_settles_what_an_edge_list_leaves_open() {
    let mut options = ReadOptions::default();
    options.header = Some(true);
    assert_eq!(edges("Pairs\nMentor,Mentee,Score\nA,B,1", options), "A~B=1");
    options.header = Some(false);
    assert_eq!(edges("from,to\nA,B", options), "from~to=0; A~B=0");
    options.decimal = Some(DecimalMark::Comma);
    options.empty_cost = Some(5.into());
    assert_eq!(edges("A;B;1.200\nC;D;900\nE;F;", options), "A~B=1200; C~D=900; E~F=5");
    assert!(Matching::new([("a", "b", Some(1.into())), ("c", "d", None)]).unwrap().problem().require_costs().is_err());
}

#[test]
fn a_header_in_other_words_is_skipped_only_if_the_user_says_so() {
    let mut options = ReadOptions::default();
    options.header = Some(true);
    let (cubes, square) = ("oben,vorn,rechts,hinten,links,unten\nr,g,b,w,r,g", "0,1\n1,\n,");
    assert!(Insanity::read(cubes).unwrap_err().to_string().contains("`--header yes`"));
    assert_eq!(
        Insanity::read_with(cubes.as_bytes(), options).unwrap().problem(),
        Insanity::read("rgbwrg").unwrap().problem()
    );
    for cubes in ["U,F,R,B,L,D\nR,G,B,W,R,G", "0,1,2,3,4,5\n1,2,3,4,1,2"] {
        assert_refused(Insanity::read, &[(cubes, 1, "a header or a cube")]);
    }
    let doubtful_edges = [
        ("0,1,2\nAnn,Bob,5\nCy,Di,7", 1, "a header or an edge"),
        ("Nurse,Shift,2025\nAnn,Mon,5\nBob,Tue,7", 1, "a header or an edge"),
        ("Mary James\t1\nJames Wong\t2", 1, "a name with a space"),
    ];
    assert_refused(Matching::read, &doubtful_edges);
    for labeled in [",1,2\n1,1,\n2,,", ",0,1\n0,1,\n1,,"] {
        assert_refused(Latin::read, &[(labeled, 1, "may be labels")]);
        let read = Latin::read_with(labeled.as_bytes(), options);
        assert_eq!(read.unwrap().problem(), Latin::read("1.\n..").unwrap().problem());
    }
    assert!(Latin::read(square).unwrap_err().to_string().contains("`--header yes`"));
    assert_eq!(
        Latin::read_with(square.as_bytes(), options).unwrap().problem(),
        Latin::read("1.\n..").unwrap().problem()
    );
}

#[test]
fn the_ends_under_a_header_in_other_words_are_found_or_asked_for() {
    let forms = [
        "Ann,Mon,1\nBob,Tue,2",
        "Cost (EUR),Nurse,Shift\n1,Ann,Mon\n2,Bob,Tue",
        "id,Nurse,Cost,Shift,Notes\n7,Ann,1,Mon,late\n8,Bob,2,Tue,",
        "Nurse,Shift,Cost,Checked by\nAnn,Mon,1,Cy\nBob,Tue,2,Di",
        "Nurse,Shift,Hours,Cost\nAnn,Mon,8,1\nBob,Tue,6,2",
    ];
    assert_same(Matching::read, &forms);
    let doubt = "the ends may be under any two";
    assert_refused(
        Matching::read,
        &[("Ward,Nurse,Shift,Cost\nEast,Ann,Mon,1", 1, doubt), ("No,Nurse,Room,Cost\n1,Ann,101,1", 1, doubt)],
    );
}

#[test]
fn names_that_look_the_same_are_one() {
    let edges = ["Zoë Lee,A\nZoë Lee,B\nA,B", "Zoë Lee,A\nZoe\u{308}\u{a0}Lee,B\nＡ,B"];
    assert_same(Matching::read, &edges);
    assert_eq!(Matching::read("x2 x²").unwrap().problem().item_count(), 2);
    assert_same(Insanity::read, &["grün rot rot grün rot rot", "grün rot Rot. gru\u{308}n ｒｏｔ rot"]);
}

#[test]
fn colours_may_start_with_a_hash_or_have_spaces() {
    for (text, color) in [("#f00 #0f0 #00f #f00 #0f0 #00f", "#f00"), ("dark red\tb\tb\tb\tb\tb", "dark red")] {
        let cubes = Insanity::read(&format!("# Two cubes\n{text}\n{text}")).expect(text);
        let names: Vec<_> = cubes.problem().items().map(|item| cubes.problem().item_name(item)).collect();
        assert!(names.contains(&"cube2") && names[0] == format!("front-{color}"), "{names:?}");
    }
}

#[test]
fn bad_edge_lists_are_refused() {
    let cases = [
        ("# nothing", 1, "no edges"),
        ("a b\r\nc", 2, "has one"),
        ("a b 1 2", 1, "too many"),
        ("a,b,1\nb,c,n/a", 2, "no weight"),
        ("a,b,1\n#2,c,n/a", 2, "no weight"),
        ("a;b;1.200\nc;d;900", 1, "`1.200` may have thousands or decimals"),
        ("a b 900\nc d $1,200", 2, "`$1,200` may have thousands or decimals"),
        ("a b 1\nb c\nc d 2", 2, "has no weight"),
        ("Mentor,Mentee\nA,B\nB,C", 1, "may be a header or an edge"),
        ("Player 1;Player 2;Score\nA;B;1", 1, "may be a header or an edge"),
        ("u v\na b\nb c", 1, "may be a header or an edge"),
        ("3 2\n0 1\n1 2", 1, "may be a header or an edge"),
        ("Week,twelve\nfrom,to\na,b", 1, "may be a title or an edge"),
        ("a,b\n\"c,d\ne,f", 2, "quote never closes"),
        ("a,b\n#a,c\nc,d", 2, "may be a name, or start a comment"),
        ("#my graph\na b", 1, "may be a name, or start a comment"),
        ("a,b\n# 1,c", 2, "may be a name, or start a comment"),
        ("a,b\nc,b # note", 2, "may be a name, or `b` and a comment"),
        ("Ann Lee\t101\nBob Ray\t102", 1, "two names and a weight, or"),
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
