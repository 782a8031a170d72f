//! A step in words.

use super::Technique::*;
use super::{Inference, Step};
use crate::sudoku::{Alphabet, Candidate, House, Rules, cell_name};

/// Joins words as in "a, b and c".
fn list(words: impl IntoIterator<Item = impl ToString>, conjunction: &str) -> String {
    let mut words: Vec<_> = words.into_iter().map(|word| word.to_string()).collect();
    match words.pop() {
        Some(last) if !words.is_empty() => format!("{} {conjunction} {last}", words.join(", ")),
        last => last.unwrap_or_default(),
    }
}

struct Wording {
    size: usize,
    alphabet: Alphabet,
}

/// The values in ascending order, each once. A `BTreeSet` of each type would make the browser's download larger.
fn distinct<T: Ord>(values: impl IntoIterator<Item = T>) -> Vec<T> {
    let mut sorted = Vec::new();
    for value in values {
        if let Err(place) = sorted.binary_search(&value) {
            sorted.insert(place, value);
        }
    }
    sorted
}

impl Wording {
    fn cells(&self, candidates: &[Candidate], conjunction: &str) -> String {
        let cells = distinct(candidates.iter().map(|candidate| candidate.cell));
        list(cells.into_iter().map(|cell| cell_name(self.size, cell)), conjunction)
    }

    fn digits(&self, candidates: &[Candidate], conjunction: &str) -> String {
        let digits = distinct(candidates.iter().map(|candidate| candidate.digit));
        list(digits.into_iter().map(|digit| self.alphabet.symbol(digit)), conjunction)
    }

    /// Statements such as "r1c1 is 2 or 3", one for each cell. The candidates of a cell lie together.
    fn by_cell(&self, candidates: &[Candidate], verb: &str, conjunction: &str) -> String {
        let each = candidates.chunk_by(|a, b| a.cell == b.cell);
        list(each.map(|same| format!("{} {verb} {}", self.cells(same, ""), self.digits(same, "or"))), conjunction)
    }

    fn inference(&self, inference: &Inference) -> String {
        self.by_cell(&[inference.candidate], if inference.holds { "is" } else { "is not" }, "")
    }

    fn chain(&self, chain: &[Inference]) -> String {
        match chain {
            [] => String::new(),
            [only] => format!("if {}, that is so already", self.inference(only)),
            [first, rest @ ..] => {
                let rest = list(rest.iter().map(|inference| self.inference(inference)), "and");
                format!("if {}, then {rest}", self.inference(first))
            }
        }
    }

    fn conclusion(&self, step: &Step) -> String {
        match (step.placement, &step.eliminations[..]) {
            (Some(placement), _) => self.by_cell(&[placement], "is", ""),
            (None, all) if all.iter().all(|candidate| candidate.digit == all[0].digit) => {
                format!("{} can't be {}", self.cells(all, "and"), self.digits(all, ""))
            }
            (None, all) => self.by_cell(all, "can't be", "and"),
        }
    }

    fn forcing(&self, step: &Step) -> String {
        let chains: Vec<_> = step.chains.iter().map(|chain| self.chain(chain)).collect();
        let cases: Vec<_> = step.chains.iter().filter_map(|chain| chain.first()).collect();
        if cases.windows(2).all(|pair| pair[0] == pair[1]) {
            return format!("{}; but also, {}. That is a contradiction", chains[0], chains[1..].join("; "));
        }
        let candidates: Vec<_> = cases.iter().map(|case| case.candidate).collect();
        let opening = match step.houses.first() {
            Some(house) => {
                format!("{} in {house} goes in {}: ", self.digits(&candidates, ""), self.cells(&candidates, "or"))
            }
            None if cases.iter().all(|case| case.holds) => format!("{}: ", self.by_cell(&candidates, "is", "")),
            None => String::new(),
        };
        format!("{opening}{}. Every case ends alike", chains.join("; "))
    }

    fn reason(&self, step: &Step, rules: &Rules) -> String {
        let (cells, digits) = (self.cells(&step.pattern, "and"), self.digits(&step.pattern, "and"));
        let places = self.cells(&step.pattern, "or");
        let house = |index: usize| step.houses.get(index).map(ToString::to_string).unwrap_or_default();
        let houses = |houses: &[House]| list(distinct(houses), "and");
        let (first, placed) = (house(0), self.digits(step.placement.as_slice(), ""));
        let (guards, removed) = (self.cells(&step.guards, "and"), self.digits(&step.eliminations, "and"));
        let constraint = step.constraint.and_then(|index| rules.constraints().get(index));
        match step.technique {
            LastCell => format!("{first} has one blank left, and lacks only {placed}"),
            HiddenSingle => format!("{placed} has only one place left in {first}"),
            NakedSingle => format!("every other digit is ruled out of {}", self.cells(step.placement.as_slice(), "")),
            DirectPointing | DirectClaiming => {
                format!("{digits} in {first} goes in {places}, which leaves it one place in {}", house(1))
            }
            DirectHiddenPair | DirectHiddenTriple => {
                format!("in {first}, {digits} fit only in {cells}, which leaves one place there for {placed}")
            }
            Pointing | Claiming => format!("{digits} in {first} goes in {places}"),
            NakedPair | NakedTriple | NakedQuad => format!("in {first}, {cells} use up {digits} between them"),
            HiddenPair | HiddenTriple | HiddenQuad => format!("in {first}, {digits} fit only in {cells}"),
            XWing | Swordfish | Jellyfish => {
                let (bases, covers) = step.houses.split_at(step.houses.len() / 2);
                format!("in {}, {digits} fits only in {}, and uses them up", houses(bases), houses(covers))
            }
            Skyscraper | Kite | TurbotFish | ThreeLinks => format!(
                "in {}, {digits} fits only in {cells}, and the inner ends see each other, which puts {digits} in {}",
                houses(&step.houses),
                self.cells(&step.guards, "or")
            ),
            XyWing | XyzWing => {
                format!("whether {}, it or one of {cells} is {removed}", self.by_cell(&step.guards, "is", ""))
            }
            WxyzWing | VwxyzWing | UvwxyzWing => format!(
                "in {first}, {cells} hold all but one of {digits}, and whether {}, it and they hold {removed} between them",
                self.by_cell(&step.guards, "is", "")
            ),
            AlignedPair | AlignedTriple => format!(
                "with {removed} in {}, every way to fill {cells} repeats a digit or leaves nothing for {}",
                self.cells(&step.eliminations, ""),
                self.cells(&step.guards, "or")
            ),
            UniqueRectangle | UniqueLoop | Bug => {
                let danger = match step.technique {
                    Bug => "with every candidate paired the puzzle could not have just one solution".to_owned(),
                    _ => format!("with only {digits} in {cells} the puzzle would have two solutions"),
                };
                let in_guards =
                    step.eliminations.iter().all(|gone| step.guards.iter().any(|guard| guard.cell == gone.cell));
                let twist = match (step.houses.is_empty(), in_guards) {
                    (true, _) => String::new(),
                    (false, true) => {
                        format!(", while the other of {guards} takes a digit that has no other place in {first}")
                    }
                    (false, false) => format!(", which completes a subset in {first} that uses up {removed}"),
                };
                format!("{danger}. Hence {}{twist}", self.by_cell(&step.guards, "is", "or"))
            }
            CageSum => {
                let sum = constraint.and_then(|cage| cage.value()).unwrap_or(0);
                format!("only some ways to fill {cells} give their cage its sum of {sum}")
            }
            Constraint => {
                let name = constraint.map(|constraint| constraint.describe(self.size)).unwrap_or_default();
                format!("only some ways to fill {cells} obey {name}")
            }
            HouseSum => {
                format!(
                    "the total of {}, set against the sums there, ties the digits of {cells} together",
                    houses(&step.houses)
                )
            }
            XChain | YCycle | Chain => {
                let chain = step.chains.first().map_or(&[][..], Vec::as_slice);
                if step.placement.is_some() {
                    return format!("{}. The assumption defeats itself", self.chain(chain));
                }
                let ends = chain.first().into_iter().chain(chain.last());
                let ends: Vec<_> = ends.map(|end| end.candidate).collect();
                format!("{}. Either way {}", self.chain(chain), self.by_cell(&ends, "is", "or"))
            }
            Nishio | ForcingChains | DynamicChains | DynamicChainsPlus | NestedChains => self.forcing(step),
            Search => "no technique applies here, and a search rules out every other digit".to_owned(),
        }
    }
}

impl Step {
    /// The step as a sentence or a few, such as "Hidden single: 7 has only one place left in box 2, so r1c5 is 7."
    pub fn explain(&self, rules: &Rules, alphabet: Alphabet) -> String {
        let words = Wording { size: rules.size(), alphabet };
        format!("{}: {}, so {}.", self.technique, words.reason(self, rules), words.conclusion(self))
    }
}
