//! The elements of a page, with the end tags that HTML lets a writer leave out.

use html5gum::{DefaultEmitter, Token, Tokenizer};

use crate::document::block::Lines;
use crate::document::format::is_one_of;
use crate::document::{DocumentError, MOST_DEPTH, Outcome};

/// An element, or with no name some text.
#[derive(Default)]
pub struct Node {
    pub name: String,
    pub text: String,
    pub line: usize,
    pub children: Vec<Node>,
    attributes: Vec<(String, String)>,
}

impl Node {
    pub fn get(&self, attribute: &str) -> Option<&str> {
        self.attributes.iter().find(|(name, _)| name == attribute).map(|(_, value)| value.trim())
    }

    pub fn number(&self, attribute: &str) -> Option<i64> {
        self.get(attribute)?.parse().ok()
    }

    pub fn is(&self, names: &str) -> bool {
        is_one_of(&self.name, names)
    }

    /// The outermost that pass the test.
    pub fn all(&self, test: &impl Fn(&Self) -> bool) -> Vec<&Self> {
        if test(self) {
            return vec![self];
        }
        self.children.iter().flat_map(|child| child.all(test)).collect()
    }
}

pub const BLOCKS: &str = "p|div|h1|h2|h3|h4|h5|h6|ul|ol|li|dl|dt|dd|table|tr|td|th|caption|pre|\
    blockquote|section|article|main|header|footer|nav|aside|figure|figcaption|form|fieldset|legend|\
    details|summary|address|center|hr|menu|thead|tbody|tfoot";
const MOST_TOKENS: usize = 200_000;
const EMPTY: &str = "br|hr|img|input|meta|link|col|area|base|embed|param|source|track|wbr";
/// Elements that begin, the open ones that they end, and those that shield such an open one.
const ENDINGS: &[(&str, &str, &str)] = &[
    (BLOCKS, "p", "table|td|th|button|object"),
    ("li", "li", "ul|ol|menu|table"),
    ("dt|dd", "dt|dd", "dl|table"),
    ("td|th|tr|thead|tbody|tfoot", "td|th|caption|colgroup", "table"),
    ("tr|thead|tbody|tfoot", "tr", "table"),
    ("thead|tbody|tfoot", "thead|tbody|tfoot", "table"),
    ("h1|h2|h3|h4|h5|h6", "h1|h2|h3|h4|h5|h6", "table|div"),
];

pub fn parse(text: &str) -> Outcome<Node> {
    let lines = Lines::of(text);
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut open = Open(vec![Node { name: "page".into(), ..Node::default() }]);
    let string = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    for (count, token) in Tokenizer::new_with_emitter(text, emitter).flatten().enumerate() {
        if count > MOST_TOKENS {
            return Err(DocumentError::too_much(format!(
                "has over {MOST_TOKENS} tags and pieces of text"
            )));
        }
        match token {
            Token::StartTag(tag) => {
                let attributes = tag.attributes.iter();
                let node = Node {
                    name: string(&tag.name),
                    line: lines.at(tag.span.start),
                    attributes: attributes.map(|(name, own)| (string(name), string(own))).collect(),
                    ..Node::default()
                };
                open.begin(node, tag.self_closing)?;
            }
            Token::EndTag(tag) => open.end(&string(&tag.name)),
            Token::String(own) => {
                let line = lines.at(own.span.start);
                open.add(Node { text: string(&own), line, ..Node::default() });
            }
            _ => {}
        }
    }
    open.close_from(1);
    Ok(open.0.swap_remove(0))
}

/// The elements that have not ended, from the page inwards.
struct Open(Vec<Node>);

impl Open {
    fn begin(&mut self, node: Node, closes_itself: bool) -> Outcome<()> {
        // What they hold is treated alike wherever it is.
        if node.is("html|head|body") {
            return Ok(());
        }
        for (_, ended, shields) in ENDINGS.iter().filter(|(begun, ..)| node.is(begun)) {
            self.close(ended, shields);
        }
        if closes_itself || node.is(EMPTY) {
            self.add(node);
        } else if self.0.len() > MOST_DEPTH {
            return Err(DocumentError::too_deep());
        } else {
            self.0.push(node);
        }
        Ok(())
    }

    fn end(&mut self, name: &str) {
        match name {
            "page" | "" => {}
            "table" => self.close(name, "page"),
            "td" | "th" | "tr" | "thead" | "tbody" | "tfoot" => self.close(name, "table"),
            "li" => self.close(name, "ul|ol|table"),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.close("h1|h2|h3|h4|h5|h6", "table"),
            _ => self.close(name, "table|td|th"),
        }
    }

    fn close(&mut self, names: &str, shields: &str) {
        let nearest = self.0.iter().rposition(|own| own.is(names) || own.is(shields));
        if let Some(at) = nearest.filter(|at| *at > 0 && self.0[*at].is(names)) {
            self.close_from(at);
        }
    }

    fn close_from(&mut self, depth: usize) {
        while self.0.len() > depth {
            if let Some(node) = self.0.pop() {
                self.add(node);
            }
        }
    }

    fn add(&mut self, node: Node) {
        if let Some(parent) = self.0.last_mut() {
            parent.children.push(node);
        }
    }
}
