//! The `.xmpuzzle` files of BurrTools. A file has shapes on one of five grids, and *problems*, each of which asks to
//! assemble one shape from others.
//!
//! A problem becomes a [`Spec`], whose classes of solutions are what BurrTools calls assemblies. Whether an assembly
//! comes apart is not tested here: [`export`] writes the assemblies back, for BurrTools to take apart.
//!
//! ```
//! use excover_puzzles::pack::burrtools::{self, BurrFile};
//! use excover_puzzles::pack::{Date, Packing, Preset};
//! use excover_puzzles::{PuzzleSolver, Which};
//!
//! let soma = PuzzleSolver::new(Packing::new(Preset::named("soma").unwrap().spec(Date::default()))?);
//! let exported = burrtools::export(&soma, None, 1000)?;
//! assert_eq!(exported.assemblies, 240);
//!
//! let problem = BurrFile::read(&exported.compressed())?.problem(1)?;
//! assert_eq!(PuzzleSolver::new(Packing::new(problem.spec()?)?).count(Which::Distinct)?, 240u32.into());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod problem;
mod voxels;
mod write;
mod xml;

use std::io::Read;

use excover::format::Diagnostic;
pub use problem::BurrProblem;
pub use write::{ExportError, Exported, export};
use xml::Element;

#[cfg(doc)]
use super::Spec;

/// The most bytes of a file, before and after it is unpacked. Files with very many saved solutions have tens of MB.
pub const MAX_BYTES: u64 = 256 << 20;

/// What a user who opens such a file should be told.
pub const NOTICE: &str = "excover finds assemblies, and does not test whether they come apart";

const GZIP: &[u8] = b"\x1f\x8b";

/// Whether a packing file that starts with these bytes is BurrTools', and not TOML.
pub fn is_burr_file(start: &[u8]) -> bool {
    let text = start.strip_prefix("\u{feff}".as_bytes()).unwrap_or(start);
    start.starts_with(GZIP) || text.trim_ascii_start().starts_with(b"<")
}

/// A file that was read.
#[derive(Debug)]
pub struct BurrFile {
    xml: String,
    root: Element,
}

impl BurrFile {
    /// Reads a file, which is XML and usually gzipped.
    pub fn read(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let mut unpacked = Vec::new();
        if bytes.starts_with(GZIP) {
            let read = flate2::bufread::GzDecoder::new(bytes).take(MAX_BYTES + 1).read_to_end(&mut unpacked);
            read.map_err(|_| Diagnostic::of_file("this is a gzip file that is damaged or cut short"))?;
        } else {
            unpacked = bytes.into();
        }
        if unpacked.len() as u64 > MAX_BYTES {
            return Err(Diagnostic::of_file(format_args!(
                "a BurrTools file has at most {} MB of XML",
                MAX_BYTES >> 20
            )));
        }
        if !is_burr_file(&unpacked) || unpacked.starts_with(GZIP) {
            return Err(Diagnostic::of_file(
                "this is a gzip file, but not one of BurrTools: unpack it first, as with `gunzip`",
            ));
        }
        // A file names no encoding. BurrTools writes UTF-8, and its older versions wrote Latin-1.
        let xml = String::from_utf8(unpacked)
            .unwrap_or_else(|error| error.as_bytes().iter().map(|&byte| char::from(byte)).collect());
        let xml = xml.strip_prefix('\u{feff}').map(String::from).unwrap_or(xml);
        let root = xml::parse(&xml)?;
        if root.name != "puzzle" {
            return Err(root.fault(&xml, "this is no BurrTools file, which starts with `<puzzle>`"));
        }
        let version = root.number(&xml, "version", None)?;
        if !matches!(version, 1 | 2) {
            return Err(root.fault(
                &xml,
                format_args!("this is version {version} of BurrTools' format, and only 1 and 2 are known"),
            ));
        }
        Ok(Self { xml, root })
    }

    /// The name of each problem. A name may be empty.
    pub fn problem_names(&self) -> Vec<&str> {
        self.root.list("problems", "problem").iter().map(|problem| problem.attribute("name").unwrap_or("")).collect()
    }

    /// The problem with this number, from 1.
    pub fn problem(&self, number: usize) -> Result<BurrProblem, Diagnostic> {
        let problems = self.root.list("problems", "problem");
        match problems.get(number.wrapping_sub(1)) {
            Some(problem) => BurrProblem::read(&self.xml, &self.root, problem),
            None if problems.is_empty() => {
                Err(Diagnostic::of_file("the file has only shapes: define a problem in BurrTools"))
            }
            None => Err(Diagnostic::of_file(format_args!(
                "there is no problem {number}: the file has {}, numbered from 1",
                problems.len()
            ))),
        }
    }
}
