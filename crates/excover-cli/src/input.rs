//! Reading files and standard input.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use encoding_rs_io::DecodeReaderBytesBuilder;
use excover::format::{self, Diagnostic, Format, OptionIndex};
use excover::{Decision, Problem};

use crate::failure::Failure;
use crate::flags::choice;
use crate::report;
use crate::roles::{Role, claim};

/// The largest file that is read whole.
const MAX_BYTES: u64 = 8 << 30;

/// A file, or standard input.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a>(Option<&'a Path>);

impl<'a> Source<'a> {
    /// The file, or standard input for `-` or none.
    pub fn new(path: Option<&'a Path>) -> Self {
        Self(path.filter(|&path| path != "-"))
    }

    pub fn is_stdin(self) -> bool {
        self.0.is_none()
    }

    /// What messages call it.
    pub fn name(self) -> String {
        self.0.map_or_else(|| "<stdin>".into(), |path| path.display().to_string())
    }

    /// A stream of its text as UTF-8, without a byte order mark. UTF-16 with one is translated.
    pub fn open(self) -> Result<impl Read + Send + use<>, Failure> {
        claim(self.0.unwrap_or(Path::new("/dev/stdin")), Role::Input)?;
        let bytes: Box<dyn Read + Send> = match self.0 {
            Some(path) => Box::new(File::open(path).map_err(|error| self.unreadable(&error))?),
            None => {
                if io::stdin().is_terminal() {
                    report::note("reading standard input; end it with Ctrl-D");
                }
                Box::new(io::stdin())
            }
        };
        Ok(DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes))
    }

    /// All of its text.
    pub fn read(self) -> Result<Vec<u8>, Failure> {
        let too_large =
            || Failure::Usage(format!("{} is larger than the limit of {} GB", self.name(), MAX_BYTES >> 30));
        let size = self.0.and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len());
        if size > MAX_BYTES {
            return Err(too_large());
        }
        let mut text = Vec::with_capacity(size as usize + 1);
        self.open()?.take(MAX_BYTES + 1).read_to_end(&mut text).map_err(|error| self.unreadable(&error))?;
        if text.len() as u64 > MAX_BYTES { Err(too_large()) } else { Ok(text) }
    }

    pub fn unreadable(self, error: &io::Error) -> Failure {
        Failure::Usage(format!("can't read {}: {error}", self.name()))
    }

    /// The failure for an error at a place in it.
    pub fn bad(self, diagnostic: Diagnostic) -> Failure {
        Failure::Input(self.name(), Box::new(diagnostic))
    }
}

const FORMATS: &[(&str, Format, &str)] = &[
    ("dlx", Format::Dlx, "Knuth's text: a line of items, then an option a line"),
    ("json", Format::Json, "an object with primary, secondary and options"),
    ("matrix", Format::Matrix, "zeros and ones: a column per item, a row per option"),
    ("csv", Format::Csv, "a spreadsheet: the same with names, costs and bounds"),
    ("tsv", Format::Tsv, "a spreadsheet with tabs"),
    ("orlib", Format::Orlib, "a set partitioning file of the OR-Library"),
];

// Where a problem comes from.
#[derive(Clone, Debug, Args)]
pub struct ProblemFile {
    /// The problem; `-` or none is standard input
    file: Option<PathBuf>,
    /// Its format [default: by its extension, else dlx]
    #[arg(long, value_parser = choice(FORMATS))]
    format: Option<Format>,
    /// Make it set cover: items that must be covered may be covered more often
    #[arg(long)]
    at_least_once: bool,
}

impl ProblemFile {
    pub fn source(&self) -> Source<'_> {
        Source::new(self.file.as_deref())
    }

    /// Reads the problem, and shows its warnings.
    pub fn read(&self) -> Result<Problem, Failure> {
        let source = self.source();
        let extension = self.file.as_deref().and_then(Path::extension).and_then(|extension| extension.to_str());
        let format = self.format.or(extension.map(Format::of_extension)).unwrap_or_default();
        let parsed = format::read(&source.read()?, format).map_err(|error| source.bad(error))?;
        parsed.warnings.iter().for_each(|warning| report::input_warning(&source.name(), warning));
        Ok(if self.at_least_once { parsed.problem.at_least_once() } else { parsed.problem })
    }
}

// Options to assume.
#[derive(Clone, Debug, Args)]
pub struct Assumptions {
    /// Only solutions with this option: its number, name or items, or several with commas between
    #[arg(long, value_name = "OPTION")]
    take: Vec<String>,
    /// Only solutions without this option
    #[arg(long, value_name = "OPTION")]
    ban: Vec<String>,
}

impl Assumptions {
    pub fn decisions(&self, problem: &Problem) -> Result<Vec<Decision>, Failure> {
        let index = OptionIndex::new(problem);
        let mut decisions = Vec::new();
        for (flag, texts, decide) in
            [("--take", &self.take, Decision::Take as fn(_) -> _), ("--ban", &self.ban, Decision::Ban)]
        {
            for text in texts {
                let options = index.find_all(text).map_err(|why| Failure::Usage(format!("{flag}: {why}")))?;
                decisions.extend(options.into_iter().map(decide));
            }
        }
        Ok(decisions)
    }
}
