//! Changes a few places in an XML part, and leaves every other byte as it is.

use std::ops::Range;

use quick_xml::escape::escape;
use quick_xml::events::Event;
use quick_xml::{Reader, XmlVersion};

pub struct Element {
    /// The name with its prefix, if it has one.
    name: String,
    attributes: Vec<(String, String)>,
    pub whole: Range<usize>,
    /// Where the start tag ends and the end tag starts.
    pub inner: Range<usize>,
}

impl Element {
    pub fn is(&self, name: &str) -> bool {
        local(&self.name) == name
    }

    pub fn get(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|it| local(&it.0) == name).map(|it| it.1.as_str())
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.get(name)?.parse().ok()
    }

    /// Returns the start of the names in the element's namespace, such as `x:`.
    pub fn prefix(&self) -> &str {
        &self.name[..self.name.len() - local(&self.name).len()]
    }

    pub fn is_empty_tag(&self) -> bool {
        self.inner.start == self.whole.end
    }
}

fn local(name: &str) -> &str {
    name.rsplit(':').next().unwrap_or(name)
}

pub struct Part {
    text: String,
    /// The elements, in the order in which they start.
    pub elements: Vec<Element>,
}

/// Texts to put in the place of ranges, which must not overlap.
#[derive(Default)]
pub struct Edits(Vec<(Range<usize>, String)>);

impl Edits {
    pub fn replace(&mut self, range: Range<usize>, text: String) {
        self.0.push((range, text));
    }

    pub fn insert(&mut self, at: usize, text: String) {
        self.replace(at..at, text);
    }

    /// Changes one attribute that an element has.
    pub fn set(&mut self, element: &Element, name: &str, value: &str) {
        let attributes = element.attributes.iter().map(|(own, old)| {
            format!(" {own}=\"{}\"", escape(if own == name { value } else { old }))
        });
        let end = if element.is_empty_tag() { "/" } else { "" };
        let tag = format!("<{}{}{end}>", element.name, String::from_iter(attributes));
        self.replace(element.whole.start..element.inner.start, tag);
    }
}

impl Part {
    pub fn parse(text: String) -> Result<Self, quick_xml::Error> {
        let (mut reader, mut elements, mut open) =
            (Reader::from_str(&text), Vec::<Element>::new(), Vec::new());
        loop {
            let start = reader.buffer_position() as usize;
            let (event, end) = (reader.read_event()?, reader.buffer_position() as usize);
            match &event {
                Event::Start(tag) | Event::Empty(tag) => {
                    let mut attributes = Vec::new();
                    for attribute in tag.attributes() {
                        let attribute = attribute?;
                        let value = attribute.normalized_value(XmlVersion::Implicit1_0)?;
                        attributes.push((attribute.key.as_ref().to_owned(), value.into_owned()));
                    }
                    open.extend(matches!(event, Event::Start(_)).then_some(elements.len()));
                    let name = tag.name().as_ref().to_owned();
                    elements.push(Element { name, attributes, whole: start..end, inner: end..end });
                }
                Event::End(_) => {
                    if let Some(element) = open.pop().map(|it| &mut elements[it]) {
                        (element.inner.end, element.whole.end) = (start, end);
                    }
                }
                Event::Eof => break,
                _ => {}
            }
        }
        Ok(Self { text, elements })
    }

    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Element> {
        self.elements.iter().filter(move |it| it.is(name))
    }

    /// Returns the elements inside another, at any depth.
    pub fn inside(&self, outer: &Element) -> &[Element] {
        let from = |at: usize| self.elements.partition_point(|it| it.whole.start < at);
        &self.elements[from(outer.inner.start)..from(outer.inner.end)]
    }

    /// Returns `None` if two edits overlap, as they may in a damaged file.
    pub fn edited(&self, Edits(mut edits): Edits) -> Option<String> {
        edits.sort_by_key(|it| (it.0.start, it.0.end));
        let (mut text, mut copied) = (String::new(), 0);
        for (range, new) in edits {
            text.extend([self.text.get(copied..range.start)?, &new]);
            copied = range.end;
        }
        Some(text + &self.text[copied..])
    }
}
