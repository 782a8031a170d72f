//! The elements of a BurrTools file, each with its place in the text.

use std::fmt::Display;
use std::ops::Range;

use excover::format::{Diagnostic, Text};
use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

/// The deepest elements that matter are the shapes of a problem. Deeper ones are passed over.
const DEPTH: usize = 5;
/// The most elements outside the saved solutions. A problem with every notchable burr piece has a few thousand.
const MAX_ELEMENTS: usize = 1_000_000;

#[derive(Debug, Default)]
pub(super) struct Element {
    pub name: String,
    attributes: Vec<(String, String)>,
    pub children: Vec<Element>,
    /// The bytes from the start tag to the end tag, and those between the two.
    pub outer: Range<usize>,
    pub inner: Range<usize>,
}

impl Element {
    fn new(tag: &BytesStart<'_>, outer: Range<usize>) -> Result<Self, String> {
        let mut attributes = Vec::new();
        for attribute in tag.attributes().with_checks(false) {
            let attribute = attribute.map_err(|error| error.to_string())?;
            let value = unescape(&attribute.value).map_err(|error| error.to_string())?;
            attributes.push((attribute.key.into_inner().into(), value.into()));
        }
        Ok(Self {
            name: tag.name().into_inner().into(),
            attributes,
            children: Vec::new(),
            inner: outer.end..outer.end,
            outer,
        })
    }

    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(known, _)| known == name).map(|(_, value)| value.as_str())
    }

    pub fn child(&self, name: &str) -> Option<&Self> {
        self.children.iter().find(|child| child.name == name)
    }

    /// The children of the child `list` that have this name.
    pub fn list(&self, list: &str, name: &str) -> Vec<&Self> {
        self.child(list).into_iter().flat_map(|list| &list.children).filter(|child| child.name == name).collect()
    }

    /// An error at the element's start tag.
    pub fn fault(&self, xml: &str, message: impl Display) -> Diagnostic {
        Text::new(xml).at_range(self.outer.start..self.inner.start, &message.to_string())
    }

    /// The whole number in an attribute, or `default` if there is no such attribute.
    pub fn number(&self, xml: &str, name: &str, default: Option<i32>) -> Result<i32, Diagnostic> {
        let number = self.attribute(name).map_or(default, |text| text.trim().parse().ok());
        number.ok_or_else(|| self.fault(xml, format_args!("`{}` needs a whole number as `{name}`", self.name)))
    }

    /// The same for a number that can't be negative.
    pub fn natural(&self, xml: &str, name: &str, default: Option<i32>) -> Result<u32, Diagnostic> {
        u32::try_from(self.number(xml, name, default)?)
            .map_err(|_| self.fault(xml, format_args!("`{name}` can't be negative")))
    }
}

/// The root of a document. The content of `solutions` is passed over.
pub(super) fn parse(xml: &str) -> Result<Element, Diagnostic> {
    let (mut reader, mut open, mut elements) = (Reader::from_str(xml), Vec::<Element>::new(), 0);
    let malformed =
        |at: usize, why: &dyn Display| Text::new(xml).at_range(at..at, &format!("the XML is damaged: {why}"));
    loop {
        let start = reader.buffer_position() as usize;
        let event = reader.read_event().map_err(|error| malformed(start, &error))?;
        let end = reader.buffer_position() as usize;
        let closed = match &event {
            Event::Start(tag) | Event::Empty(tag) => {
                elements += 1;
                if elements > MAX_ELEMENTS {
                    let message = format!("a BurrTools file has at most {MAX_ELEMENTS} elements beside its solutions");
                    return Err(Text::new(xml).at_range(start..end, &message));
                }
                let mut element = Element::new(tag, start..end).map_err(|why| malformed(start, &why))?;
                if matches!(event, Event::Start(_)) {
                    if open.len() < DEPTH && element.name != "solutions" {
                        open.push(element);
                        continue;
                    }
                    reader.read_to_end(tag.name()).map_err(|error| malformed(start, &error))?;
                    element.outer.end = reader.buffer_position() as usize;
                }
                element
            }
            Event::End(_) => {
                let mut element = open.pop().ok_or_else(|| malformed(start, &"this tag closes nothing"))?;
                element.inner.end = start;
                element.outer.end = end;
                element
            }
            Event::Eof => return Err(malformed(start, &"the file ends too soon")),
            _ => continue,
        };
        match open.last_mut() {
            Some(parent) => parent.children.push(closed),
            None => return Ok(closed),
        }
    }
}
