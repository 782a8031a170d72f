//! The XML of a workbook's parts. Names are given without their prefixes, which differ between programs.

use quick_xml::Reader;
use quick_xml::escape::unescape;
use quick_xml::events::{BytesStart, Event};

use super::damaged;
use crate::format::Diagnostic;

/// A piece of a document. An empty element has a start and an end like any other.
pub(super) enum Node<'a> {
    Start(&'a str, Attributes<'a>),
    End(&'a str),
    Text(&'a str),
}

#[derive(Clone, Copy)]
pub(super) struct Attributes<'a>(&'a BytesStart<'a>);

fn malformed() -> Diagnostic {
    damaged("its XML is malformed")
}

impl<'a> Attributes<'a> {
    /// Calls `each` with the name and the value of every attribute.
    pub fn for_each(self, each: &mut dyn FnMut(&str, &str)) -> Result<(), Diagnostic> {
        for attribute in self.0.attributes().with_checks(false) {
            let attribute = attribute.map_err(|_| malformed())?;
            each(attribute.key.local_name().into_inner(), &unescape(&attribute.value).map_err(|_| malformed())?);
        }
        Ok(())
    }

    /// The value of an attribute. It is empty if there is none.
    pub fn get(self, name: &str) -> Result<String, Diagnostic> {
        let mut found = String::new();
        self.for_each(&mut |own, value| found.push_str(if own == name && found.is_empty() { value } else { "" }))?;
        Ok(found)
    }
}

/// The whole number in an attribute or an element.
pub(super) fn number(text: &str) -> Result<u32, Diagnostic> {
    text.trim().parse().map_err(|_| damaged(&format!("it has `{text}` in place of a whole number")))
}

/// Calls `visit` with each node in turn, for as long as it returns true.
pub(super) fn walk(part: &[u8], visit: &mut dyn FnMut(Node<'_>) -> Result<bool, Diagnostic>) -> Result<(), Diagnostic> {
    let text = str::from_utf8(part).map_err(|_| damaged("a part of it is not UTF-8 text"))?;
    let mut reader = Reader::from_str(text);
    let mut open_elements = 0usize;
    loop {
        let goes_on = match reader.read_event().map_err(|_| malformed())? {
            Event::Start(start) => {
                open_elements += 1;
                visit(Node::Start(start.local_name().into_inner(), Attributes(&start)))?
            }
            Event::Empty(start) => {
                let name = start.local_name().into_inner();
                visit(Node::Start(name, Attributes(&start)))? && visit(Node::End(name))?
            }
            Event::End(end) => {
                open_elements = open_elements.checked_sub(1).ok_or_else(malformed)?;
                visit(Node::End(end.local_name().into_inner()))?
            }
            Event::Text(text) => visit(Node::Text(&text.into_inner()))?,
            Event::CData(text) => visit(Node::Text(&text.into_inner()))?,
            Event::GeneralRef(name) => {
                let reference = format!("&{};", name.into_inner());
                let text = unescape(&reference).map_err(|_| malformed())?;
                visit(Node::Text(&text))?
            }
            Event::Eof if open_elements > 0 => return Err(malformed()),
            Event::Eof => false,
            _ => true,
        };
        if !goes_on {
            return Ok(());
        }
    }
}
