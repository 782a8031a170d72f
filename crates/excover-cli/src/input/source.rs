//! Reading files and standard input.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read};
use std::path::Path;

use clap::Args;
use encoding_rs::Encoding;
use encoding_rs_io::DecodeReaderBytesBuilder;
use excover::format::table::is_workbook;
use excover::format::{Diagnostic, Text, not_text};

use crate::failure::Failure;
use crate::report;
use crate::roles::{Role, claim};

/// The largest file that is read whole.
const MAX_BYTES: u64 = 8 << 30;

type Bytes = BufReader<Box<dyn Read + Send>>;

// The encoding of the files that a command reads.
#[derive(Clone, Copy, Debug, Args)]
pub struct EncodingFlag {
    /// The input's encoding, such as windows-1252 or shift_jis [default: UTF-8, or UTF-16 with a byte order mark]
    #[arg(long, value_name = "NAME", value_parser = encoding, help_heading = "Reading", hide_short_help = true)]
    pub encoding: Option<&'static Encoding>,
}

/// The parser of an encoding's name.
pub fn encoding(name: &str) -> Result<&'static Encoding, &'static str> {
    Encoding::for_label_no_replacement(name.as_bytes())
        .ok_or("give a name that web browsers know, such as windows-1252, latin1, macintosh, shift_jis or utf-16le")
}

/// A file, or standard input.
#[derive(Clone, Copy, Debug)]
pub struct Source<'a> {
    path: Option<&'a Path>,
    encoding: Option<&'static Encoding>,
}

impl<'a> Source<'a> {
    /// The file, or standard input for `-` or none.
    pub fn new(path: Option<&'a Path>) -> Self {
        Self { path: path.filter(|&path| path != "-"), encoding: None }
    }

    /// The same in the encoding that the flag names. A byte order mark still has the last word.
    pub fn with_encoding(self, flag: EncodingFlag) -> Self {
        Self { encoding: flag.encoding, ..self }
    }

    /// Another file in the same encoding.
    pub fn beside(self, path: &'a Path) -> Self {
        Self { encoding: self.encoding, ..Self::new(Some(path)) }
    }

    pub fn is_stdin(self) -> bool {
        self.path.is_none()
    }

    /// What messages call it.
    pub fn name(self) -> String {
        self.path.map_or_else(|| "<stdin>".into(), |path| path.display().to_string())
    }

    /// A stream of its text as UTF-8, without a byte order mark. Workbooks and archives are refused.
    pub fn open(self) -> Result<impl Read + Send + use<>, Failure> {
        self.decode(self.open_bytes()?)
    }

    fn open_bytes(self) -> Result<Bytes, Failure> {
        claim(self.path.unwrap_or(Path::new("/dev/stdin")), Role::Input)?;
        let bytes: Box<dyn Read + Send> = match self.path {
            Some(path) => Box::new(File::open(path).map_err(|error| self.unreadable(&error))?),
            None => {
                if io::stdin().is_terminal() {
                    let keys = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };
                    report::note(&format!("reading standard input; end it with {keys}"));
                }
                Box::new(io::stdin())
            }
        };
        Ok(BufReader::new(bytes))
    }

    fn decode(self, mut bytes: Bytes) -> Result<impl Read + Send + use<>, Failure> {
        if let Some(why) = not_text(bytes.fill_buf().map_err(|error| self.unreadable(&error))?) {
            return Err(Failure::Usage(format!("{}: {why}", self.name())));
        }
        let mut decoder = DecodeReaderBytesBuilder::new();
        Ok(decoder
            .encoding(self.encoding)
            .bom_override(true)
            .utf8_passthru(self.encoding.is_none())
            .strip_bom(true)
            .build(bytes))
    }

    /// All of its text.
    pub fn read(self) -> Result<Vec<u8>, Failure> {
        self.read_at_most(MAX_BYTES)
    }

    /// The same, unless it has more than `limit` bytes. A file's size is checked before it is read.
    pub fn read_at_most(self, limit: u64) -> Result<Vec<u8>, Failure> {
        self.read_whole(limit, |_| None)
    }

    /// A file of tables, for `Sheet::read`: a workbook's bytes, or else all of its text.
    pub fn read_tables(self) -> Result<Vec<u8>, Failure> {
        self.read_whole(MAX_BYTES, |start| is_workbook(start).then_some(MAX_BYTES))
    }

    /// All of its text, or its bytes as they are if `binary_limit` gives a limit for a file that starts as this one does.
    pub fn read_whole(self, text_limit: u64, binary_limit: fn(&[u8]) -> Option<u64>) -> Result<Vec<u8>, Failure> {
        let (mut bytes, mut text) = (self.open_bytes()?, Vec::new());
        let binary_limit = binary_limit(bytes.fill_buf().map_err(|error| self.unreadable(&error))?);
        let (limit, is_binary) = (binary_limit.unwrap_or(text_limit), binary_limit.is_some());
        let too_large = || {
            let limit = if limit >= 1 << 30 { format!("{} GB", limit >> 30) } else { format!("{} MB", limit >> 20) };
            Failure::Usage(format!("{} is larger than the limit of {limit}", self.name()))
        };
        let size = self.path.and_then(|path| path.metadata().ok()).map_or(0, |metadata| metadata.len());
        if size > limit {
            return Err(too_large());
        }
        let reader: Box<dyn Read> = if is_binary { Box::new(bytes) } else { Box::new(self.decode(bytes)?) };
        text.try_reserve_exact(size as usize + 1).map_err(|_| Failure::Stopped(excover::Stop::Memory))?;
        reader.take(limit + 1).read_to_end(&mut text).map_err(|error| self.unreadable(&error))?;
        if text.len() as u64 > limit {
            return Err(too_large());
        }
        // The decoder writes this character for bytes that it can't read, which would make different names the same.
        if let Some(encoding) = self.encoding.filter(|_| !is_binary)
            && let Some(at) = String::from_utf8_lossy(&text).find(char::REPLACEMENT_CHARACTER)
        {
            return Err(self.bad(Text::new(&text).at_range(at..at, &format!("this is not {} text", encoding.name()))));
        }
        Ok(text)
    }

    /// The same as a string, which it must be.
    pub fn read_text(self, limit: u64) -> Result<String, Failure> {
        let bytes = self.read_at_most(limit)?;
        Text::new(&bytes).to_str().map(String::from).map_err(|error| self.bad(error))
    }

    pub fn unreadable(self, error: &io::Error) -> Failure {
        Failure::Usage(format!("can't read {}: {error}", self.name()))
    }

    /// The failure for an error at a place in it.
    pub fn bad(self, diagnostic: Diagnostic) -> Failure {
        Failure::Input(self.name(), Box::new(diagnostic))
    }
}
