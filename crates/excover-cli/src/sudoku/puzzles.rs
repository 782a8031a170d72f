//! Where puzzles come from, and reading them in batches.

use std::io::{BufReader, Cursor, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use excover_puzzles::sudoku::{Alphabet, Entry, Error, Grid, ReadError, Reader, Rules, Variant};

use super::rules::RuleFlags;
use crate::failure::Failure;
use crate::input::Source;
use crate::report;

// Where puzzles come from, and their rules.
#[derive(Clone, Debug, Args)]
pub struct PuzzleFile {
    /// Puzzles as lines, grids, links, CSV or JSON, one in a .toml file, or a puzzle itself; `-` or none is standard input
    file: Option<PathBuf>,
    #[command(flatten)]
    rules: RuleFlags,
}

/// A source that counts the bytes it has given.
struct Counted(Box<dyn Read>, u64);

impl Read for Counted {
    fn read(&mut self, buffer: &mut [u8]) -> std::io::Result<usize> {
        self.0.read(buffer).inspect(|&count| self.1 += count as u64)
    }
}

/// An open file of puzzles.
pub struct Puzzles {
    pub name: String,
    pub variant: Variant,
    reader: Reader<BufReader<Counted>>,
    bytes: Option<u64>,
}

impl PuzzleFile {
    pub fn open(&self) -> Result<Puzzles, Failure> {
        let path = self.file.as_deref();
        let toml = path.filter(|path| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")));
        let (mut variant, givens) = self.rules.variant(toml)?;
        variant.fixed_size().map(|size| variant.rules(size)).transpose()?;
        let is_cells = |text: &&str| {
            let is_long = text.len() >= 256 || text.bytes().filter(u8::is_ascii_alphabetic).count() * 4 < text.len();
            let is_link = text.contains("://") || text.contains("?load=");
            is_link || (text.len() >= 16 && is_long && !text.contains(['/', '\\']))
        };
        let written_out = path.filter(|path| !path.exists()).and_then(Path::to_str).filter(is_cells);
        let (mut name, mut bytes) = (Source::new(path).name(), None);
        let source: Box<dyn Read> = match (toml, written_out) {
            (Some(_), _) => {
                let size = variant.fixed_size().unwrap_or(9);
                variant.size = variant.size.or(variant.fixed_size().is_none().then_some(size));
                let (grid, alphabet) =
                    givens.map_or((Grid::empty(size)?, Alphabet::Digits), |entry| (entry.grid, entry.alphabet));
                for note in &variant.about.notes {
                    report::note(&format!("{name}: {}", excover::internal::printable(note)));
                }
                Box::new(Cursor::new(grid.line(alphabet)))
            }
            (None, Some(text)) => {
                name = "<argument>".into();
                Box::new(Cursor::new(text.to_owned()))
            }
            (None, None) => {
                bytes = path
                    .and_then(|path| path.metadata().ok())
                    .map(|metadata| metadata.len())
                    .filter(|&bytes| bytes > 0);
                Box::new(self.rules.source(path).open()?)
            }
        };
        let reader = Reader::new(BufReader::with_capacity(1 << 19, Counted(source, 0))).with_size(variant.fixed_size());
        Ok(Puzzles { name, variant, reader, bytes })
    }

    /// The one puzzle in the file, with its rules. A second is refused, for the reason given.
    pub fn only_puzzle(&self, reason: &str) -> Result<(Puzzles, Entry, Rules), Failure> {
        let (mut puzzles, mut entries) = (self.open()?, Vec::new());
        puzzles.read(&mut entries, 2, 2)?;
        if let Some(second) = entries.get(1) {
            return Err(Failure::Usage(format!(
                "{}: line {}: a second puzzle, but {reason}",
                puzzles.name, second.line
            )));
        }
        let entry = entries.pop().ok_or_else(|| Failure::Usage(format!("{} holds no puzzle", puzzles.name)))?;
        let rules = entry.rules(&puzzles.variant).map_err(|error| puzzles.failure(&entry, error))?;
        puzzles.show_notes(&entry);
        Ok((puzzles, entry, rules))
    }
}

impl Puzzles {
    /// Adds up to `most` puzzles to a batch, and says whether more may follow. With `least` of them it stops rather
    /// than wait for input, so that a program that writes a puzzle gets its answer.
    pub fn read(&mut self, batch: &mut Vec<Entry>, least: usize, most: usize) -> Result<bool, Failure> {
        while batch.len() < most {
            match self.reader.next() {
                None => return Ok(false),
                Some(entry) => batch.push(entry.map_err(|error| self.unreadable(error))?),
            }
            if self.bytes.is_none()
                && batch.len() >= least
                && self.reader.source().buffer().len() < 81
                && !self.reader.has_puzzle_ready()
            {
                break;
            }
        }
        Ok(true)
    }

    fn unreadable(&self, error: ReadError) -> Failure {
        let advice = match error {
            ReadError::Io(_) => return Failure::Usage(format!("can't read {}: {error}", self.name)),
            ReadError::AmbiguousSize { .. } => "; say which with --size 4 or --size 16",
            ReadError::NotUtf8 { .. } => ", or name its encoding, as in `--encoding windows-1252`",
            _ => "",
        };
        Failure::Usage(format!("{}: {error}{advice}", self.name))
    }

    /// The share of a file that has been read.
    pub fn fraction(&self) -> Option<f64> {
        let source = self.reader.source();
        self.bytes.map(|bytes| ((source.get_ref().1 - source.buffer().len() as u64) as f64 / bytes as f64).min(1.0))
    }

    /// Says what a puzzle's own file holds that no rule accounts for.
    pub fn show_notes(&self, entry: &Entry) {
        for note in entry.variant.iter().flat_map(|own| &own.about.notes) {
            report::note(&format!("{}: line {}: {}", self.name, entry.line, excover::internal::printable(note)));
        }
    }

    /// The failure for an error in one of its puzzles.
    pub fn failure(&self, entry: &Entry, error: Error) -> Failure {
        match Failure::from(error) {
            Failure::Usage(why) => Failure::Usage(format!("{}: line {}: {why}", self.name, entry.line)),
            other => other,
        }
    }
}
