//! XML, with no entities to expand and no depth without end.

use roxmltree::{Document, Error, Node};

use super::{DocumentError, MOST_DEPTH, Outcome};

pub fn parse<'a>(text: &'a str, format: &str) -> Outcome<Document<'a>> {
    let document = Document::parse(text).map_err(|error| match error {
        Error::DtdDetected => DocumentError::new(
            "has a document type declaration, whose entities are not expanded",
            "Take out its <!DOCTYPE …>.",
        ),
        error => DocumentError::new(
            format!("is not well-formed {format}: {error}"),
            "Put that right, or give the protocol as plain text.",
        ),
    })?;
    let mut depths = vec![0; document.descendants().count()];
    for node in document.descendants() {
        let depth = node.parent().map_or(0, |parent| depths[parent.id().get_usize()] + 1);
        if depth > MOST_DEPTH {
            return Err(DocumentError::too_deep());
        }
        depths[node.id().get_usize()] = depth;
    }
    Ok(document)
}

/// Looks things up by their names alone, whatever their namespace.
pub trait Element<'a>: Copy {
    fn name(self) -> &'a str;
    fn get(self, attribute: &str) -> Option<&'a str>;
    fn elements(self) -> impl Iterator<Item = Self>;

    fn child(self, name: &str) -> Option<Self> {
        self.elements().find(|own| own.name() == name)
    }

    fn number(self, attribute: &str) -> Option<i64> {
        self.get(attribute)?.trim().parse().ok()
    }
}

impl<'a> Element<'a> for Node<'a, 'a> {
    fn name(self) -> &'a str {
        self.tag_name().name()
    }

    fn get(self, attribute: &str) -> Option<&'a str> {
        self.attributes().find(|own| own.name() == attribute).map(|own| own.value())
    }

    fn elements(self) -> impl Iterator<Item = Self> {
        self.children().filter(Node::is_element)
    }
}
