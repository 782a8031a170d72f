//! Cutting against brute force, and its files.

use excover::format::table::Sheet;
use excover::{Cancel, Cost, Solver, Status};
use excover_puzzles::Puzzle;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::knapsack::PatternPricer;
use super::*;
use crate::{AsPuzzle, read_solutions};

fn order(pieces: &[(&str, u32)], stocks: &[&str], kerf: &str) -> Order {
    Order {
        pieces: pieces.iter().map(|&(width, quantity)| Piece::new(width.parse().unwrap(), quantity)).collect(),
        stocks: stocks.iter().map(|stock| stock.parse().unwrap()).collect(),
        kerf: kerf.parse().unwrap(),
    }
}

fn cheapest(cutting: &Cutting) -> Outcome<Plan> {
    cutting.search(Aim::Cheapest, &Settings::default(), &Control::new()).unwrap()
}

/// An order of about so many pieces, whose lengths and prices have at most one decimal.
fn random_order(count: u32, rng: &mut ChaCha8Rng) -> Order {
    let length = [30, 100, 1000, 60_000][rng.random_range(0..4)];
    let (least, most) = [(length / 10, length * 7 / 10), (length / 5, length / 2), (1, length)][rng.random_range(0..3)];
    let mut order = Order { kerf: Cost::new(rng.random_range(0..3), 1), ..Order::default() };
    while order.pieces.iter().map(|piece| piece.quantity).sum::<u32>() < count {
        let width = Cost::new(rng.random_range(least..=most), 1);
        for label in ["", "b"].into_iter().take(if rng.random_ratio(1, 5) { 2 } else { 1 }) {
            order.pieces.push(Piece { width, quantity: rng.random_range(1..3), label: label.into() });
        }
    }
    for stock in 0..[1, 1, 2, 3][rng.random_range(0..4)] {
        let price = Cost::new(rng.random_range(0..4) * (100 - 20 * stock) + rng.random_range(0..9), 1);
        let limit = rng.random_bool(0.4).then(|| rng.random_range(0..7));
        order.stocks.push(Stock { length: Cost::new(length - stock * length / 5, 1), price, limit });
    }
    order
}

/// The least price, from the fewest lengths of each stock that hold each set of pieces.
fn brute_force(order: &Order) -> Option<Cost> {
    let tenths = |number: Cost| number.units(1).unwrap();
    let widths: Vec<i128> =
        order.pieces.iter().flat_map(|piece| vec![tenths(piece.width); piece.quantity as usize]).collect();
    let sets = 1usize << widths.len();
    let length = |set: usize| {
        let pieces = (0..widths.len()).filter(|piece| set >> piece & 1 == 1).map(|piece| widths[piece]);
        pieces.sum::<i128>() + (i128::from(set.count_ones()) - 1) * tenths(order.kerf)
    };
    let lengths: Vec<i128> = (0..sets).map(length).collect();
    let subsets =
        |set: usize| std::iter::successors(Some(set), move |&part| part.checked_sub(1).map(|less| less & set));
    let mut prices: Vec<Option<i128>> = (0..sets).map(|set| (set == 0).then_some(0)).collect();
    for stock in &order.stocks {
        let mut fewest = vec![Some(0u32); sets];
        for set in 1..sets {
            let fitting = subsets(set).filter(|&part| part > 0 && lengths[part] <= tenths(stock.length));
            fewest[set] = fitting.filter_map(|part| Some(fewest[set ^ part]? + 1)).min();
        }
        let price = |part: usize| {
            let count = fewest[part].filter(|&count| count <= stock.limit.unwrap_or(u32::MAX))?;
            Some(i128::from(count) * tenths(stock.price))
        };
        prices = (0..sets)
            .map(|set| subsets(set).filter_map(|part| Some(prices[set ^ part]? + price(part)?)).min())
            .collect();
    }
    prices[sets - 1].map(|price| Cost::new(price, 1))
}

#[test]
fn the_cheapest_plan_is_that_of_brute_force_however_coarse_the_table() {
    let (mut branched, mut impossible) = (0, 0);
    for seed in 0..500 {
        let order = random_order(8, &mut ChaCha8Rng::seed_from_u64(seed));
        let (expected, cutting) = (brute_force(&order), Cutting::new(order).unwrap());
        let outcome = cheapest(&cutting);
        let status = if expected.is_some() { Status::Optimal } else { Status::Infeasible };
        assert_eq!((outcome.status, outcome.bound), (status, expected), "seed {seed}");
        if let Some((plan, cost)) = outcome.best {
            let audit = cutting.audit(&plan);
            assert_eq!((audit.faults, audit.cost, Some(cost)), (Vec::new(), cost, expected), "seed {seed}");
        }
        let mut pricer = PatternPricer::new(&cutting.sizes, &Settings::default());
        pricer.first_entries = 1 << (seed % 9);
        pricer.most_entries = pricer.first_entries;
        let coarse =
            search::branch_and_price(&cutting.sizes, &pricer, Aim::Cheapest, &Settings::default(), &Control::new());
        assert_eq!(
            (coarse.status, coarse.cost.map(|cost| cutting.sizes.cost(cost))),
            (status, expected),
            "seed {seed}"
        );
        branched += u32::from(outcome.stats.nodes > 1);
        impossible += u32::from(expected.is_none());
    }
    assert!(branched > 50 && impossible > 30, "{branched} {impossible}");
}

#[test]
fn bars_that_were_sawn_up_are_put_together_without_waste() {
    for seed in 0..12 {
        let (rng, length) = (&mut ChaCha8Rng::seed_from_u64(seed), [1000, 100_000][seed as usize % 2]);
        let mut order = Order { stocks: vec![Stock::new(length.into())], ..Order::default() };
        for _ in 0..12 {
            let [first, second] = [(); 2].map(|()| rng.random_range(length / 5..length * 2 / 5));
            order.pieces.extend([first, second, length - first - second].map(|width| Piece::new(width.into(), 1)));
        }
        let outcome = cheapest(&Cutting::new(order).unwrap());
        assert_eq!((outcome.status, outcome.bound), (Status::Optimal, Some(12.into())), "seed {seed}");
    }
}

#[test]
fn the_model_has_each_plan_once() {
    // There are 11 partitions of 6, and 7 of them have no part above 3.
    for (stock, count) in [("6", 11u32), ("3", 7), ("3::2", 1)] {
        let puzzle = AsPuzzle::new(Cutting::new(order(&[("1", 6)], &[stock], "0")).unwrap()).unwrap();
        assert_eq!(Solver::new(puzzle.problem()).count(), Ok(count.into()));
    }
    for seed in 0..40 {
        let order = random_order(4, &mut ChaCha8Rng::seed_from_u64(seed));
        let (expected, cutting) = (brute_force(&order), Cutting::new(order).unwrap());
        let puzzle = AsPuzzle::new(cutting.clone()).unwrap();
        let mut solver = Solver::new(puzzle.problem());
        let plans: Vec<Plan> = solver.solutions().map(|options| puzzle.decode(&options.unwrap())).collect();
        let audits: Vec<Audit> = plans.iter().map(|plan| cutting.audit(plan)).collect();
        assert!(audits.iter().all(|audit| audit.faults.is_empty()), "seed {seed}");
        assert_eq!(audits.iter().map(|audit| audit.cost).min(), expected, "seed {seed}");
        let texts: std::collections::BTreeSet<String> = plans.iter().map(|plan| format!("{plan:?}")).collect();
        assert_eq!(texts.len(), plans.len(), "seed {seed}");
    }
}

#[test]
fn a_model_with_too_many_patterns_is_refused() {
    let pieces = (1..60).map(|width| Piece::new(width.into(), 5)).collect();
    let cutting = Cutting::new(Order { pieces, ..order(&[], &["1000"], "0") }).unwrap();
    assert!(cutting.model().is_err_and(|error| error.0.contains("too many patterns")));
}

#[test]
fn the_last_piece_needs_no_kerf() {
    let cost = |stock| cheapest(&Cutting::new(order(&[("30", 3)], &[stock], "2.5")).unwrap()).bound;
    assert_eq!([cost("95"), cost("94.9")], [Some(1.into()), Some(2.into())]);
}

#[test]
fn a_cancelled_search_gives_a_plan_and_a_bound() {
    let (cutting, cancel) = (Cutting::new(order(&[("35", 7), ("21", 9)], &["100"], "0")).unwrap(), Cancel::new());
    cancel.cancel();
    let outcome = cutting.search(Aim::Cheapest, &Settings::default(), &Control::new().with_cancel(&cancel)).unwrap();
    assert_eq!(cutting.audit(&outcome.best.unwrap().0).faults, [""; 0]);
    assert!(outcome.bound.is_some_and(|bound| bound <= 5.into()));
}

#[test]
fn an_impossible_order_is_explained() {
    let reason = |pieces: &[(&str, u32)], stocks: &[&str]| {
        let cutting = Cutting::new(order(pieces, stocks, "0")).unwrap();
        assert_eq!(cheapest(&cutting).status, Status::Infeasible);
        cutting.explain(&Settings::default(), &Control::new())
    };
    assert_eq!(reason(&[("12", 1)], &["10", "20::0"]), "A piece of 12 is longer than the longest stock, which is 10.");
    assert!(
        reason(&[("8", 3), ("2", 1)], &["10::2", "5"])
            .starts_with("The pieces of 8 or more (3 of them) take at least 24,")
    );
    assert_eq!(reason(&[("4", 7)], &["10::3"]), "The order has 7 pieces of 4, and the stock has room for only 6.");
}

#[test]
fn the_audit_finds_each_kind_of_fault() {
    let cutting = Cutting::new(order(&[("4", 4)], &["9::2"], "1")).unwrap();
    let faults = |length: i64, times, quantity| {
        let pattern =
            Pattern { length: length.into(), price: 1.into(), times, pieces: vec![Piece::new(4.into(), quantity)] };
        cutting.audit(&Plan { patterns: vec![pattern] }).faults.join("; ")
    };
    assert_eq!(faults(9, 2, 2), "");
    assert_eq!(faults(9, 1, 2), "the order has 4 of 4, and the plan cuts 2");
    assert_eq!(faults(9, 1, 4), "pattern 1 takes 19 with its kerfs, and its stock is only 9 long");
    assert_eq!(faults(9, 4, 1), "the plan uses 4 of length 9, and the stock has 2");
    assert_eq!(faults(10, 2, 2), "pattern 1 is cut from a length of 10, which is not in stock");
}

#[test]
fn a_plan_is_read_back_from_its_table_and_from_json() {
    let mut order = order(&[("2.125", 3), ("2.125", 2), ("1", 4)], &["6:1.5", "6:0:1"], "0.125");
    order.pieces[0].label = "=SUM(1), \"top\"".into();
    let cutting = Cutting::new(order).unwrap();
    let (plan, mut csv) = (cheapest(&cutting).best.unwrap().0, Vec::new());
    cutting.table(&plan).write_csv(excover::format::table::Separator::COMMA, &mut csv).unwrap();
    for file in [csv, serde_json::to_vec(&plan).unwrap()] {
        assert_eq!(read_solutions(&cutting, &file).unwrap(), std::slice::from_ref(&plan));
    }
}

fn read(text: &str) -> Result<Vec<Piece>, String> {
    read_pieces(&Sheet::read(text.as_bytes(), None).unwrap(), &Columns::default()).map_err(|error| error.to_string())
}

#[test]
fn orders_are_read_as_people_keep_them() {
    for text in [
        "Width,Quantity\n12.5,3\n40,1\n",
        "Order for the shed\r\n\r\nQTY;Length (mm);Total length\r\n3;12,5;37,5\r\n;;\r\n1;40;40\r\nTotal;;77,5\r\n",
        "Part,Length,Qty\n,12.5,3\nSubtotal,37.5,3\n,40,1\nSub-total,40,1\nTotal of all,77.5,4\n",
        "\u{feff}Piece size\tNumber of pieces\tNotes\n12.50\t3.0\tsand\n40\t1\n",
    ] {
        assert_eq!(read(text), Ok(order(&[("12.5", 3), ("40", 1)], &[], "0").pieces), "{text}");
    }
    assert_eq!(read("Part,Length\nTotal,7\n").unwrap(), [Piece { label: "Total".into(), ..Piece::new(7.into(), 1) }]);
    let remarks = "Label,Length,Qty,Notes\nRail,600,2,\nPost,600,4,total length incl. tenon\nPeg,40,2,2 in total\n";
    assert_eq!(read(remarks).unwrap().iter().map(|piece| piece.quantity).collect::<Vec<_>>(), [2, 4, 2]);
}

#[test]
fn an_unclear_order_is_refused_with_its_place() {
    for (text, message) in [
        ("Length,Width,Qty\n1,2,3\n", "line 1, column 8: either `Length` or `Width`"),
        ("12,3\n40,1\n", "no column has a heading such as `Width`"),
        ("Width,Antal\n12,3\n", "line 2, column 4: no heading says whether this is a quantity"),
        ("Width,Antal\n12,x3\n", "no heading says whether this is a quantity"),
        ("Part,Length,Qty\nA,100,3\nB,200,2\nTotal incl kerf,712,5\n", "line 4, column 1: this row may be a piece"),
        ("Part,Length,Qty\nA,100,3\nB,200,2\n,300,5\n", "line 4, column 2: this row may be a piece"),
        ("Part,Length,Qty\nA,100,3\nB,150,2\nTotal height post,600,4\n", "line 4, column 1: this row may be a piece"),
        ("Part,Length\nRail,600\nTotal height post,600\n", "line 3, column 1: this row may be a piece"),
        ("Part,Length,Qty\nRail,600,1\nTotal height post,900 mm,2\n", "line 3, column 1: this row may be a piece"),
        ("Length,Qty,Notes\n600,2,\n600,2,total length\n", "line 3, column 7: this row may be a piece"),
        ("Width,Qty\n12,2.5\n", "line 2, column 4: a quantity is a whole number"),
        ("Width,Qty\n-1,2\n", "line 2, column 1: a width must be more than 0"),
        ("Width,Qty\n12 mm,2\n", "line 2, column 1: a width is a number with no unit"),
        ("Width,Qty\n12,5,2\n", "line 2, column 6: this cell is past the last heading"),
        ("Width,Qty\n,2\n", "this row has no width"),
        ("Width,Qty\n1.200,2\n30,1\n", "may have thousands or decimals"),
    ] {
        assert!(read(text).is_err_and(|error| error.contains(message)), "{text}: {:?}", read(text));
    }
}

#[test]
fn both_layouts_of_bpplib_are_read() {
    let read = |text: &str| Order::read_bpplib(text.as_bytes()).map(|order| Cutting::new(order).unwrap().order);
    let expected = order(&[("7", 1), ("4", 2)], &["10"], "0");
    assert_eq!([read("2\n10\n7\t1\n4\t2\n"), read("3\r\n10\r\n4\r\n7\r\n4")], [Ok(expected.clone()), Ok(expected)]);
    assert!(read("3\n10\n7\n4\n").is_err_and(|error| error.message.contains("the file has 2")));
    assert!(read("2\n10\n7 1\n4\n").is_err_and(|error| error.line == 4));
}
