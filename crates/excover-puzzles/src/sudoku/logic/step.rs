//! One deduction, as data that a front end can highlight.

use std::fmt;
use std::str::FromStr;

use serde::{Serialize, Serializer};

use super::Rating;
use crate::sudoku::{Candidate, Error, House};

macro_rules! techniques {
    ($($technique:ident $name:literal $easiest:literal $hardest:literal $doc:literal,)*) => {
        /// A way to make progress. Each line gives the rating.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $(#[doc = $doc] $technique,)*
        }

        impl Technique {
            /// Every technique, from the easiest.
            pub const ALL: &[Self] = &[$(Self::$technique,)*];

            /// The rating of its easiest form.
            pub(crate) fn easiest(self) -> Rating {
                Rating(match self {
                    $(Self::$technique => $easiest,)*
                })
            }

            /// The rating of its hardest common form.
            pub(crate) fn hardest(self) -> Rating {
                Rating(match self {
                    $(Self::$technique => $hardest,)*
                })
            }

            /// The name that players know it by.
            pub fn name(self) -> &'static str {
                match self {
                    $(Self::$technique => $name,)*
                }
            }
        }
    };
}

techniques! {
    LastCell "Last cell" 10 10 "1.0: a house has one blank left.",
    HiddenSingle "Hidden single" 12 15 "1.2 in a box, 1.5 in a line: a digit has one place in a house.",
    DirectPointing "Direct pointing" 17 17 "1.7: pointing that leaves a hidden single.",
    DirectClaiming "Direct claiming" 19 19 "1.9: claiming that leaves a hidden single.",
    DirectHiddenPair "Direct hidden pair" 20 20 "2.0: a hidden pair that leaves a hidden single.",
    NakedSingle "Naked single" 23 23 "2.3: a cell has one candidate.",
    CageSum "Cage sum" 24 24 "2.4: a candidate is in no way to make its cage's sum.",
    Constraint "Constraint" 24 24 "2.4: a candidate is in no way to obey a line, a dot or another mark.",
    DirectHiddenTriple "Direct hidden triple" 25 25 "2.5: a hidden triple that leaves a hidden single.",
    Pointing "Pointing" 26 26 "2.6: some cells see all the places of a digit in a box.",
    Claiming "Claiming" 28 28 "2.8: some cells see all the places of a digit in a line.",
    HouseSum "House sum" 29 29 "2.9: the cells that cages leave over in some houses, or that stick out, have a known sum.",
    NakedPair "Naked pair" 30 30 "3.0: two cells of a house have two candidates between them.",
    XWing "X-wing" 32 32 "3.2: a digit's places in two lines lie in two crossing lines.",
    HiddenPair "Hidden pair" 34 34 "3.4: two digits have two places in a house between them.",
    NakedTriple "Naked triple" 36 36 "3.6: as a naked pair, with three.",
    Swordfish "Swordfish" 38 38 "3.8: as an X-wing, with three.",
    HiddenTriple "Hidden triple" 40 40 "4.0: as a hidden pair, with three.",
    Skyscraper "Skyscraper" 40 40 "4.0: a digit's two places in each of two parallel lines, joined at one end.",
    Kite "Two-string kite" 41 41 "4.1: the same with a row and a column.",
    TurbotFish "Turbot fish" 42 43 "4.2, or 4.3 with groups of cells: the same with any two houses.",
    XyWing "XY-wing" 42 42 "4.2: three cells of two candidates.",
    XyzWing "XYZ-wing" 44 44 "4.4: the same, with three candidates in the middle cell.",
    UniqueRectangle "Unique rectangle" 45 48 "4.5 to 4.8: four cells must not be left with the same two digits.",
    UniqueLoop "Unique loop" 46 53 "4.6 to 5.3: the same with six cells or more.",
    NakedQuad "Naked quad" 50 50 "5.0: as a naked pair, with four.",
    Jellyfish "Jellyfish" 52 52 "5.2: as an X-wing, with four.",
    HiddenQuad "Hidden quad" 54 54 "5.4: as a hidden pair, with four.",
    ThreeLinks "Three strong links" 54 57 "5.4 to 5.7: as a turbot fish, with three houses.",
    WxyzWing "WXYZ-wing" 55 55 "5.5: a cell of two candidates, and three cells of a house with four.",
    Bug "Bivalue universal grave" 56 61 "5.6 to 6.1: the grid must not be left with every candidate paired.",
    AlignedPair "Aligned pair exclusion" 62 62 "6.2: every way to fill two cells with a candidate empties a third.",
    VwxyzWing "VWXYZ-wing" 63 63 "6.3: as a WXYZ-wing, with four cells of five candidates.",
    UvwxyzWing "UVWXYZ-wing" 66 66 "6.6: as a WXYZ-wing, with five cells of six candidates.",
    XChain "X-chain" 65 70 "From 6.5: a chain or loop on one digit.",
    YCycle "Y-cycle" 65 70 "From 6.5: a loop of cells with two candidates.",
    Chain "Alternating chain" 70 79 "From 7.0: a chain or loop through digits and cells.",
    AlignedTriple "Aligned triple exclusion" 75 75 "7.5: as aligned pair exclusion, with three cells.",
    Nishio "Nishio" 75 84 "From 7.5: a candidate leaves no way to place the rest of its digit.",
    ForcingChains "Forcing chains" 80 89 "From 8.0: every way to fill a cell, or to place a digit in a house, has one result.",
    DynamicChains "Dynamic forcing chains" 85 95 "From 8.5: forcing chains that build on their own eliminations.",
    DynamicChainsPlus "Dynamic forcing chains with patterns" 90 105 "From 9.0: those, with locked candidates, pairs and X-wings.",
    NestedChains "Nested forcing chains" 100 119 "From 10.0: those, with further chains inside.",
    Search "Search" 120 120 "12.0: no technique applies, and the digit comes from the solver.",
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Technique {
    type Err = Error;

    /// Reads a [name](Self::name) in any letter case, with or without its hyphens and spaces.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = |name: &str| name.to_ascii_lowercase().replace(['-', '_', ' '], "");
        let is_meant = |technique: &&Self| plain(technique.name()) == plain(text);
        Self::ALL.iter().find(is_meant).copied().ok_or_else(|| {
            let names: Vec<_> =
                Self::ALL.iter().map(|technique| technique.name().to_ascii_lowercase().replace(' ', "-")).collect();
            Error::Request(format!("`{text}` is no technique: choose from {}", names.join(", ")))
        })
    }
}

/// A set of techniques.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Techniques(u64);

impl Techniques {
    pub fn insert(&mut self, technique: Technique) {
        self.0 |= 1 << technique as u32;
    }

    pub fn contains(self, technique: Technique) -> bool {
        self.0 >> technique as u32 & 1 != 0
    }
}

impl Serialize for Technique {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

/// A statement in a chain: a cell holds a digit, or does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Inference {
    /// The cell and the digit.
    #[serde(flatten)]
    pub candidate: Candidate,
    /// Whether the cell holds the digit.
    pub holds: bool,
}

/// One deduction. [`explain`](Self::explain) puts it in words.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Step {
    /// The technique that finds the step.
    pub technique: Technique,
    /// How hard the step is.
    pub rating: Rating,
    /// The digit that it places, if any. The digit then leaves the marks of the cell's peers too.
    pub placement: Option<Candidate>,
    /// The candidates that it rules out. A step has these or a placement.
    pub eliminations: Vec<Candidate>,
    /// The houses that the reasoning looks at.
    pub houses: Vec<House>,
    /// The index among the rules' [constraints](crate::sudoku::Rules::constraints) of the one that it uses, if any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub constraint: Option<usize>,
    /// The candidates that form the pattern.
    pub pattern: Vec<Candidate>,
    /// Candidates with a second role: those that keep a uniqueness pattern from being deadly, the lone cell of a
    /// wing, or the cells that aligned cells must not empty.
    pub guards: Vec<Candidate>,
    /// Lines of reasoning. Each starts with an assumption, and each later statement follows from those before it.
    pub chains: Vec<Vec<Inference>>,
}

impl Step {
    pub(super) fn new(technique: Technique, tenths: u8) -> Self {
        Self {
            technique,
            rating: Rating(tenths),
            placement: None,
            eliminations: Vec::new(),
            houses: Vec::new(),
            constraint: None,
            pattern: Vec::new(),
            guards: Vec::new(),
            chains: Vec::new(),
        }
    }

    pub(super) fn makes_progress(&self) -> bool {
        self.placement.is_some() || !self.eliminations.is_empty()
    }

    pub(super) fn candidates_mut(&mut self) -> impl Iterator<Item = &mut Candidate> {
        let inferred = self.chains.iter_mut().flatten().map(|inference| &mut inference.candidate);
        self.placement
            .iter_mut()
            .chain(&mut self.eliminations)
            .chain(&mut self.pattern)
            .chain(&mut self.guards)
            .chain(inferred)
    }
}

/// The easiest steps that one technique has found so far.
///
/// Finders offer every instance, and all of the lowest rating are taken together. So the path through a puzzle does not
/// depend on the order in which cells and digits are looked at.
#[derive(Default)]
pub(super) struct EasiestSteps {
    pub steps: Vec<Step>,
}

impl EasiestSteps {
    /// Whether a step of this rating would be kept.
    pub fn wants(&self, tenths: u8) -> bool {
        self.steps.first().is_none_or(|step| tenths <= step.rating.0)
    }

    pub fn offer(&mut self, step: Step) {
        if self.wants(step.rating.0) && step.makes_progress() {
            if self.steps.first().is_some_and(|first| step.rating < first.rating) {
                self.steps.clear();
            }
            self.steps.push(step);
        }
    }
}
