//! The text of a proof, in VeriPB's format, and the numbers of the constraints that it derives.
//!
//! A failure to write is kept until [`Log::check`] is called, so that the rules need not return errors.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::sync::Arc;

use super::formula::{ConstraintId, Formula};
use crate::learn::Literal;
use crate::optimize::Wide;
use crate::{Error, OptionId};

/// The text is passed on when it has this many bytes, which still fit in a processor's cache.
const BUFFER_BYTES: usize = 1 << 16;

/// Where a proof goes.
pub(super) enum Sink {
    Stream(Box<dyn Write + Send>),
    /// A file that holds nothing else, so that it may be written again from its start.
    File(File),
}

impl Sink {
    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Stream(stream) => stream,
            Self::File(file) => file,
        }
    }
}

pub(super) struct Log {
    pub formula: Arc<Formula>,
    out: Sink,
    text: Vec<u8>,
    passed_bytes: u64,
    error: Option<io::Error>,
    last_id: ConstraintId,
    /// The variables so far. Those that the proof has defined are written `z1`, `z2` and so on.
    variables: u32,
    /// The options that a solution may lack although it has room for them, so that propagation does not rule them out.
    loose_options: Vec<OptionId>,
    /// For each option, the name of its variable.
    names: Vec<Name>,
    /// Whether the `pol` step under way has no term yet.
    is_sum_empty: bool,
}

/// A space and the name of a variable, in a block of fixed size, which is quicker to copy. The last byte is their length.
#[derive(Clone, Copy)]
struct Name([u8; 16]);

impl Name {
    fn new(literal: Literal) -> Self {
        let (mut digits, mut block) = (itoa::Buffer::new(), *b" x              ");
        let digits = digits.format(literal.variable() + 1).as_bytes();
        block[2..2 + digits.len()].copy_from_slice(digits);
        block[15] = 2 + digits.len() as u8;
        Self(block)
    }

    #[inline]
    fn push_to(self, text: &mut Vec<u8>) {
        let end = text.len() + usize::from(self.0[15]);
        text.extend_from_slice(&self.0);
        text.truncate(end);
    }
}

fn push_number(text: &mut Vec<u8>, number: impl itoa::Integer) {
    text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

impl Log {
    pub fn new(formula: Arc<Formula>, out: Sink) -> Self {
        let matrix = &formula.matrix;
        let is_loose = |&option: &u32| matrix.items(option).all(|item| !matrix.bounds[item as usize].is_tight());
        let mut log = Self {
            loose_options: (0..matrix.option_count() as u32).filter(is_loose).map(OptionId).collect(),
            names: (0..matrix.option_count() as u32).map(|option| Name::new(formula.taken(option))).collect(),
            last_id: formula.last_id(),
            variables: formula.variable_count(),
            formula,
            out,
            text: Vec::new(),
            passed_bytes: 0,
            error: None,
            is_sum_empty: true,
        };
        log.begin();
        log
    }

    fn begin(&mut self) {
        self.last_id = self.formula.last_id();
        self.text.clear();
        self.text("pseudo-Boolean proof version 3.0\nf");
        self.number(self.last_id).end();
    }

    /// Takes back all steps, unless some have gone into a stream. Returns whether it did.
    pub fn start_over(&mut self) -> bool {
        match &mut self.out {
            _ if self.passed_bytes == 0 => {}
            Sink::Stream(_) => return false,
            Sink::File(file) => self.error = self.error.take().or(file.set_len(0).and_then(|()| file.rewind()).err()),
        }
        self.begin();
        true
    }

    pub fn bytes(&self) -> u64 {
        self.passed_bytes + self.text.len() as u64
    }

    pub fn last_id(&self) -> ConstraintId {
        self.last_id
    }

    pub fn check(&self) -> Result<(), Error> {
        self.error.as_ref().map_or(Ok(()), |error| Err(Error::ProofNotWritten(error.to_string())))
    }

    fn pass_on(&mut self) {
        if self.error.is_none() {
            self.error = self.out.writer().write_all(&self.text).err();
        }
        self.passed_bytes += self.text.len() as u64;
        self.text.clear();
    }

    /// Writes the last lines, after the text of the conclusion.
    pub fn conclude(&mut self, conclusion: &str) -> Result<(), Error> {
        self.text("output NONE").end();
        self.text("conclusion ").text(conclusion).end();
        self.text("end pseudo-Boolean proof").end();
        self.pass_on();
        self.error = self.error.take().or_else(|| self.out.writer().flush().err());
        self.check()
    }

    #[inline]
    pub fn text(&mut self, text: impl AsRef<[u8]>) -> &mut Self {
        self.text.extend_from_slice(text.as_ref());
        self
    }

    pub fn comment(&mut self, text: &str) {
        self.text("% ").text(text).text("\n");
    }

    /// This and the other parts of a step begin with a space.
    #[inline]
    pub fn number(&mut self, number: impl itoa::Integer) -> &mut Self {
        self.text.push(b' ');
        push_number(&mut self.text, number);
        self
    }

    pub fn literal(&mut self, literal: Literal) -> &mut Self {
        let (variable, given) = (literal.variable() as u32, self.formula.variable_count());
        self.text(if literal.is_positive() { " " } else { " ~" }).text(if variable < given { "x" } else { "z" });
        push_number(&mut self.text, 1 + if variable < given { variable } else { variable - given });
        self
    }

    pub fn term(&mut self, coefficient: impl itoa::Integer, literal: Literal) -> &mut Self {
        self.number(coefficient).literal(literal)
    }

    /// Appends to `clause` the term which says that an option is not taken.
    #[inline]
    pub fn push_not_taken(&self, option: u32, clause: &mut Vec<u8>) {
        let space = clause.len() + 3;
        clause.extend_from_slice(b" 1 ");
        self.names[option as usize].push_to(clause);
        clause[space] = b'~';
    }

    pub fn clause(&mut self, literals: impl IntoIterator<Item = Literal>) -> &mut Self {
        literals.into_iter().for_each(|literal| _ = self.text(" 1").literal(literal));
        self.text(" >= 1")
    }

    /// Ends a step that derives nothing.
    #[inline]
    pub fn end(&mut self) {
        self.text.extend_from_slice(b";\n");
        if self.text.len() >= BUFFER_BYTES {
            self.pass_on();
        }
    }

    /// Ends a step that derives a constraint.
    #[inline]
    pub fn derive(&mut self) -> ConstraintId {
        self.end();
        self.last_id += 1;
        self.last_id
    }

    /// Derives a clause whose negation leads unit propagation to a conflict.
    pub fn rup(&mut self, clause: impl IntoIterator<Item = Literal>) -> ConstraintId {
        self.text("rup").clause(clause).derive()
    }

    /// Deletes constraints, which keeps the checker fast. They are counted back from the end, since that is shorter.
    #[inline]
    pub fn delete(&mut self, ids: &[ConstraintId]) {
        if !ids.is_empty() {
            self.text("del id");
            ids.iter().for_each(|&id| _ = self.number(id as i64 - self.last_id as i64 - 1));
            self.end();
        }
    }

    /// Deletes what is left of the constraints after `first`, up to and with `last`.
    pub fn delete_between(&mut self, first: ConstraintId, last: ConstraintId) {
        if first < last {
            self.text("del range").number(first + 1).number(last + 1).end();
        }
    }

    /// Begins a sum of constraints, as a whole `pol` step or as the next operand of one.
    pub fn begin_sum(&mut self) {
        self.is_sum_empty = true;
    }

    /// Multiplies the operand that was just written by a positive factor, and adds it to the sum.
    pub fn add_to_sum(&mut self, factor: Wide) {
        debug_assert!(factor > 0);
        match i128::try_from(factor) {
            Ok(1) => {}
            Ok(small) => _ = self.number(small).text(" *"),
            Err(_) => _ = self.text(format!(" {factor} *")),
        }
        if !std::mem::take(&mut self.is_sum_empty) {
            self.text(" +");
        }
    }

    /// Derives the sum of these constraints, each times its factor. An empty sum is not derived.
    pub fn sum(&mut self, terms: &[(ConstraintId, Wide)]) -> Option<ConstraintId> {
        if terms.is_empty() {
            return None;
        }
        self.text("pol").begin_sum();
        terms.iter().for_each(|&(id, factor)| self.number(id).add_to_sum(factor));
        Some(self.derive())
    }

    /// Begins a proof by contradiction of the constraint that was just written after `pbc`. Returns its negation.
    pub fn begin_subproof(&mut self) -> ConstraintId {
        self.text(" : subproof\n");
        self.last_id += 1;
        self.last_id
    }

    /// Ends that proof, in which unit propagation must by now lead to a conflict. Returns the constraint.
    pub fn end_subproof(&mut self) -> ConstraintId {
        self.rup([]);
        self.text("qed : -1").derive()
    }

    /// A variable that no constraint has yet.
    pub fn new_variable(&mut self) -> Literal {
        self.variables += 1;
        Literal::of(self.variables - 1)
    }

    /// Ends a `red` step whose constraint holds if this literal of a new variable is made true.
    pub fn derive_by_setting(&mut self, literal: Literal) -> ConstraintId {
        let value = if literal.is_positive() { " -> 1" } else { " -> 0" };
        self.text(" :").literal(Literal::of(literal.variable() as u32)).text(value).derive()
    }

    /// Derives the contradiction that unit propagation leads to, and has the checker confirm its number.
    /// So a proof that has lost a step is rejected even if the step was not needed.
    pub fn contradiction(&mut self) -> ConstraintId {
        let id = self.rup([]);
        self.text("e >= 1 :").number(id).end();
        id
    }

    /// Defines a new variable that is true if and only if one of these options is taken. Also returns the clause which
    /// says that it implies one of them.
    pub fn define_any(&mut self, options: &[u32]) -> (Literal, ConstraintId) {
        let any = self.new_variable();
        let taken: Vec<Literal> = options.iter().map(|&option| self.formula.taken(option)).collect();
        let clause = taken.iter().copied().chain([!any]);
        let implies_one = self.text("red").clause(clause).derive_by_setting(!any);
        self.text("red").term(taken.len(), any);
        taken.iter().for_each(|&literal| _ = self.term(1, !literal));
        self.text(" >=").number(taken.len()).derive_by_setting(any);
        (any, implies_one)
    }

    /// Logs a solution, ascending, by a rule such as `solx`. Returns the constraint that the rule adds.
    #[inline]
    pub fn solution(&mut self, rule: &str, options: &[OptionId]) -> ConstraintId {
        self.text(rule);
        options.iter().for_each(|option| self.names[option.index()].push_to(&mut self.text));
        let loose = std::mem::take(&mut self.loose_options);
        for option in loose.iter().filter(|option| options.binary_search(option).is_err()) {
            self.literal(!self.formula.taken(option.0));
        }
        self.loose_options = loose;
        self.derive()
    }
}
