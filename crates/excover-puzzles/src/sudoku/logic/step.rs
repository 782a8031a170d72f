//! One deduction, as data that a front end can highlight.

use std::fmt;

use serde::{Serialize, Serializer};

use super::Rating;
use crate::sudoku::{Candidate, House};

macro_rules! techniques {
    ($($technique:ident $name:literal $doc:literal,)*) => {
        /// A way to make progress. Each line gives the rating.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[non_exhaustive]
        pub enum Technique {
            $(#[doc = $doc] $technique,)*
        }

        impl Technique {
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
    LastCell "Last cell" "1.0: a house has one blank left.",
    HiddenSingle "Hidden single" "1.2 in a box, 1.5 in a line: a digit has one place in a house.",
    DirectPointing "Direct pointing" "1.7: pointing that leaves a hidden single.",
    DirectClaiming "Direct claiming" "1.9: claiming that leaves a hidden single.",
    DirectHiddenPair "Direct hidden pair" "2.0: a hidden pair that leaves a hidden single.",
    NakedSingle "Naked single" "2.3: a cell has one candidate.",
    CageSum "Cage sum" "2.4: a candidate is in no way to make its cage's sum.",
    DirectHiddenTriple "Direct hidden triple" "2.5: a hidden triple that leaves a hidden single.",
    Pointing "Pointing" "2.6: some cells see all the places of a digit in a box.",
    Claiming "Claiming" "2.8: some cells see all the places of a digit in a line.",
    HouseSum "House sum" "2.9: the cells that cages leave over in some houses, or that stick out, have a known sum.",
    NakedPair "Naked pair" "3.0: two cells of a house have two candidates between them.",
    XWing "X-wing" "3.2: a digit's places in two lines lie in two crossing lines.",
    HiddenPair "Hidden pair" "3.4: two digits have two places in a house between them.",
    NakedTriple "Naked triple" "3.6: as a naked pair, with three.",
    Swordfish "Swordfish" "3.8: as an X-wing, with three.",
    HiddenTriple "Hidden triple" "4.0: as a hidden pair, with three.",
    Skyscraper "Skyscraper" "4.0: a digit's two places in each of two parallel lines, joined at one end.",
    Kite "Two-string kite" "4.1: the same with a row and a column.",
    TurbotFish "Turbot fish" "4.2, or 4.3 with groups of cells: the same with any two houses.",
    XyWing "XY-wing" "4.2: three cells of two candidates.",
    XyzWing "XYZ-wing" "4.4: the same, with three candidates in the middle cell.",
    UniqueRectangle "Unique rectangle" "4.5 to 4.8: four cells must not be left with the same two digits.",
    UniqueLoop "Unique loop" "4.6 to 5.3: the same with six cells or more.",
    NakedQuad "Naked quad" "5.0: as a naked pair, with four.",
    Jellyfish "Jellyfish" "5.2: as an X-wing, with four.",
    HiddenQuad "Hidden quad" "5.4: as a hidden pair, with four.",
    ThreeLinks "Three strong links" "5.4 to 5.7: as a turbot fish, with three houses.",
    WxyzWing "WXYZ-wing" "5.5: a cell of two candidates, and three cells of a house with four.",
    Bug "Bivalue universal grave" "5.6 to 6.1: the grid must not be left with every candidate paired.",
    AlignedPair "Aligned pair exclusion" "6.2: every way to fill two cells with a candidate empties a third.",
    VwxyzWing "VWXYZ-wing" "6.3: as a WXYZ-wing, with four cells of five candidates.",
    UvwxyzWing "UVWXYZ-wing" "6.6: as a WXYZ-wing, with five cells of six candidates.",
    XChain "X-chain" "From 6.5: a chain or loop on one digit.",
    YCycle "Y-cycle" "From 6.5: a loop of cells with two candidates.",
    Chain "Alternating chain" "From 7.0: a chain or loop through digits and cells.",
    AlignedTriple "Aligned triple exclusion" "7.5: as aligned pair exclusion, with three cells.",
    Nishio "Nishio" "From 7.5: a candidate leaves no way to place the rest of its digit.",
    ForcingChains "Forcing chains" "From 8.0: every way to fill a cell, or to place a digit in a house, has one result.",
    DynamicChains "Dynamic forcing chains" "From 8.5: forcing chains that build on their own eliminations.",
    DynamicChainsPlus "Dynamic forcing chains with patterns" "From 9.0: those, with locked candidates, pairs and X-wings.",
    NestedChains "Nested forcing chains" "From 10.0: those, with further chains inside.",
    Search "Search" "12.0: no technique applies, and the digit comes from the solver.",
}

impl fmt::Display for Technique {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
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
