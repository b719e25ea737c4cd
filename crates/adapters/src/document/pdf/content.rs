//! Follows the drawing of a page, to find where its glyphs and its rules are.

use std::collections::HashMap;
use std::rc::Rc;

use lopdf::content::{Content, Operation};
use lopdf::{Dictionary, Document, Object, ObjectId};

use super::font::{Font, array, entry, number};
use super::geometry::{Matrix, Point};
use super::{too_big, unreadable};
use crate::document::{DocumentError, MOST_MARKUP_BYTES, Outcome};

/// Of forms within forms, and of pages' parents.
const MOST_NESTING: usize = 16;
const MOST_GLYPHS: usize = 1_000_000;
const MOST_FONTS: usize = 1000;
/// What opening a form counts for, in bytes of drawing.
const COST_OF_A_FORM: usize = 256;
const INVISIBLE: f64 = 3.0;

pub struct Glyph {
    pub text: String,
    /// On its baseline.
    pub start: Point,
    pub end: Point,
    pub size: f64,
    /// Which way it runs, in quarter turns; `None` if it is aslant.
    pub quarters: Option<usize>,
    pub is_bold: bool,
    /// The same for all glyphs of one font.
    pub font: usize,
}

impl Glyph {
    pub fn is_space(&self) -> bool {
        self.text.trim().is_empty()
    }
}

#[derive(Default)]
pub struct Drawn {
    pub glyphs: Vec<Glyph>,
    /// The corners of each thin line, of which one through a word strikes it out.
    pub strokes: Vec<[Point; 2]>,
    /// The middles of small round marks, which a browser draws for bullets.
    pub dots: Vec<Point>,
    pub corners: [Point; 2],
    pub has_picture: bool,
    pub has_invisible_text: bool,
    /// Besides links.
    pub has_annotations: bool,
}

#[derive(Clone)]
struct State<'a> {
    page_from_user: Matrix,
    font: Option<Rc<Font<'a>>>,
    size: f64,
    letter_spacing: f64,
    word_spacing: f64,
    stretch: f64,
    leading: f64,
    rise: f64,
    is_invisible: bool,
}

/// What lasts only as long as one stream of operations.
struct Stream<'a> {
    resources: Option<&'a Dictionary>,
    state: State<'a>,
    saved: Vec<State<'a>>,
    text: Matrix,
    line: Matrix,
    /// The points of each part of the path, and whether it curves.
    path: Vec<(Vec<Point>, bool)>,
    /// For each marked span that is open: where its glyphs begin, and what they really say.
    spans: Vec<(usize, Option<String>)>,
    nesting: usize,
}

pub struct Interpreter<'a> {
    document: &'a Document,
    fonts: HashMap<*const Dictionary, Rc<Font<'a>>>,
    drawn: Drawn,
    bytes_left: usize,
    glyphs_left: usize,
}

impl<'a> Interpreter<'a> {
    pub fn new(document: &'a Document) -> Self {
        let (bytes_left, glyphs_left) = (MOST_MARKUP_BYTES, MOST_GLYPHS);
        Self { document, fonts: HashMap::new(), drawn: Drawn::default(), bytes_left, glyphs_left }
    }

    pub fn page(&mut self, id: ObjectId) -> Outcome<Drawn> {
        let document = self.document;
        let parent = |page: &&'a Dictionary| entry(document, page, "Parent")?.as_dict().ok();
        let inherited = |key| {
            let lineage = std::iter::successors(document.get_dictionary(id).ok(), parent);
            lineage.take(MOST_NESTING).find_map(|own| entry(document, own, key))
        };
        let sides: Vec<_> =
            array(document, inherited("MediaBox")).into_iter().filter_map(number).collect();
        let [left, bottom, right, top] = sides.try_into().unwrap_or([0.0, 0.0, 612.0, 792.0]);
        self.drawn.corners = [[left, bottom], [right, top]];
        let mut annotations =
            array(document, inherited("Annots")).into_iter().flat_map(Object::as_dict);
        self.drawn.has_annotations = annotations
            .any(|own| own.get(b"Subtype").and_then(Object::as_name).ok() != Some(b"Link"));
        let state = State {
            page_from_user: Matrix::IDENTITY,
            font: None,
            size: 1.0,
            letter_spacing: 0.0,
            word_spacing: 0.0,
            stretch: 1.0,
            leading: 0.0,
            rise: 0.0,
            is_invisible: false,
        };
        let content =
            document.get_page_content_with_limit(id, self.bytes_left).map_err(unreadable)?;
        self.run(&content, inherited("Resources").and_then(|own| own.as_dict().ok()), state, 0)?;
        Ok(std::mem::take(&mut self.drawn))
    }

    fn run(
        &mut self,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        state: State<'a>,
        nesting: usize,
    ) -> Outcome<()> {
        let cost = content.len() + COST_OF_A_FORM;
        self.bytes_left = self.bytes_left.checked_sub(cost).ok_or_else(too_big)?;
        let (text, line) = (Matrix::IDENTITY, Matrix::IDENTITY);
        let (saved, path, spans) = (Vec::new(), Vec::new(), Vec::new());
        let mut stream = Stream { resources, state, saved, text, line, path, spans, nesting };
        // The library stops in silence at what it cannot parse, so an operator marks the true end.
        let content = [content, b"\nEND"].concat();
        for operation in Content::decode_iter(&content) {
            let operation = operation.map_err(unreadable)?;
            if operation.operator == "END" {
                return Ok(());
            }
            self.operate(&mut stream, &operation)?;
        }
        Err(DocumentError::damaged("PDF", "part of a page cannot be made out"))
    }

    fn operate(&mut self, stream: &mut Stream<'a>, operation: &Operation) -> Outcome<()> {
        let operands = operation.operands.as_slice();
        let numbers: Vec<_> = operands.iter().filter_map(number).collect();
        let state = &mut stream.state;
        match (operation.operator.as_str(), numbers.as_slice()) {
            ("q", _) => stream.saved.push(state.clone()),
            ("Q", _) => stream.saved.pop().into_iter().for_each(|saved| *state = saved),
            ("cm", numbers) => {
                let matrix = Matrix::from(numbers).unwrap_or(Matrix::IDENTITY);
                state.page_from_user = matrix.then(state.page_from_user);
            }
            ("BT" | "Tm", numbers) => {
                stream.line = Matrix::from(numbers).unwrap_or(Matrix::IDENTITY);
                stream.text = stream.line;
            }
            ("Tc", &[spacing]) => state.letter_spacing = spacing,
            ("Tw", &[spacing]) => state.word_spacing = spacing,
            ("Tz", &[percent]) => state.stretch = percent / 100.0,
            ("TL", &[leading]) => state.leading = leading,
            ("Ts", &[rise]) => state.rise = rise,
            ("Tr", &[mode]) => state.is_invisible = mode == INVISIBLE,
            ("Tf", &[size]) => {
                state.size = size;
                state.font = self.font(stream.resources, &operands[0])?;
            }
            ("Td", &[x, y]) => stream.move_line(x, y),
            ("TD", &[x, y]) => {
                state.leading = -y;
                stream.move_line(x, y);
            }
            ("T*" | "'" | "\"", numbers) => {
                if let [word, letter] = numbers {
                    (state.word_spacing, state.letter_spacing) = (*word, *letter);
                }
                stream.move_line(0.0, -stream.state.leading);
                self.show(stream, &operands[numbers.len()..])?;
            }
            ("Tj", _) => self.show(stream, operands)?,
            ("TJ", _) => {
                let items = operands.first().and_then(|own| own.as_array().ok());
                self.show(stream, items.map_or(&[], Vec::as_slice))?;
            }
            ("BMC" | "BDC", _) => {
                let said =
                    operands.get(1).and_then(|own| own.as_dict().ok()?.get(b"ActualText").ok());
                let said = said.and_then(|own| lopdf::decode_text_string(own).ok());
                stream.spans.push((self.drawn.glyphs.len(), said));
            }
            ("EMC", _) => self.end_span(stream),
            ("Do", _) => self.object(stream, operands.first())?,
            ("BI", _) => self.drawn.has_picture = true,
            (operator, numbers) => self.trace(stream, operator, numbers),
        }
        Ok(())
    }

    fn resource(
        &self,
        resources: Option<&'a Dictionary>,
        kind: &str,
        name: &Object,
    ) -> Option<&'a Object> {
        let all = entry(self.document, resources?, kind)?.as_dict().ok()?;
        all.get_deref(name.as_name().ok()?, self.document).ok()
    }

    fn font(
        &mut self,
        resources: Option<&'a Dictionary>,
        name: &Object,
    ) -> Outcome<Option<Rc<Font<'a>>>> {
        let font = self.resource(resources, "Font", name).and_then(|own| own.as_dict().ok());
        if self.fonts.len() > MOST_FONTS {
            return Err(DocumentError::too_much(format!("has over {MOST_FONTS} fonts")));
        }
        let load = |font| Rc::new(Font::new(self.document, font));
        Ok(font.map(|font| {
            self.fonts.entry(std::ptr::from_ref(font)).or_insert_with(|| load(font)).clone()
        }))
    }

    fn show(&mut self, stream: &mut Stream<'a>, items: &[Object]) -> Outcome<()> {
        let state = &stream.state;
        for item in items {
            let Ok(string) = item.as_str() else {
                let back = number(item).unwrap_or(0.0) / 1000.0 * state.size * state.stretch;
                stream.text = Matrix::shift(-back, 0.0).then(stream.text);
                continue;
            };
            let lacking = || DocumentError::damaged("PDF", "one of its fonts is missing");
            let font = state.font.as_ref().ok_or_else(lacking)?;
            self.drawn.has_invisible_text |= state.is_invisible;
            for (text, width, is_word_space) in font.glyphs(string) {
                self.glyphs_left = self.glyphs_left.checked_sub(1).ok_or_else(too_big)?;
                let matrix = stream.text.then(state.page_from_user);
                let word_spacing = if is_word_space { state.word_spacing } else { 0.0 };
                let advance =
                    (width * state.size + state.letter_spacing + word_spacing) * state.stretch;
                // Tight spacing shortens a glyph, and wide spacing may be all that parts two words.
                let own_width =
                    (width * state.size + state.letter_spacing.min(0.0)) * state.stretch;
                let ([x, y], up) = (matrix.turn([state.size, 0.0]), matrix.turn([0.0, state.size]));
                let turns = (y.atan2(x) / std::f64::consts::FRAC_PI_2).rem_euclid(4.0);
                let glyph = Glyph {
                    text,
                    start: matrix.place([0.0, state.rise]),
                    end: matrix.place([own_width, state.rise]),
                    size: (x * up[1] - y * up[0]).abs() / x.hypot(y),
                    quarters: ((turns - turns.round()).abs() < 0.05)
                        .then(|| turns.round() as usize % 4),
                    is_bold: font.is_bold,
                    font: Rc::as_ptr(font).addr(),
                };
                let is_finite = glyph.start.iter().chain(&glyph.end).all(|own| own.abs() < 1e9);
                if is_finite && glyph.size > 0.0 && glyph.size < 1e9 {
                    self.drawn.glyphs.push(glyph);
                }
                stream.text = Matrix::shift(advance, 0.0).then(stream.text);
            }
        }
        Ok(())
    }

    /// A span says what a ligature, or a glyph with no letter of its own, stands for.
    fn end_span(&mut self, stream: &mut Stream<'a>) {
        let Some((from, Some(said))) = stream.spans.pop() else { return };
        let glyphs = &mut self.drawn.glyphs;
        let Some(own) = glyphs.get(from..).filter(|own| (1..=4).contains(&own.len())) else {
            return;
        };
        // What the file claims for Symbol's µ may be the "m" that was typed.
        if !said.is_empty() && !own[0].text.starts_with(['µ', 'μ']) {
            let end = own[own.len() - 1].end;
            glyphs.truncate(from + 1);
            (glyphs[from].text, glyphs[from].end) = (said, end);
        }
    }

    fn object(&mut self, stream: &Stream<'a>, name: Option<&Object>) -> Outcome<()> {
        let object = name.and_then(|name| self.resource(stream.resources, "XObject", name));
        let Some(form) = object.and_then(|own| own.as_stream().ok()) else { return Ok(()) };
        let own = |key| entry(self.document, &form.dict, key);
        if own("Subtype").and_then(|own| own.as_name().ok()) != Some(b"Form") {
            self.drawn.has_picture = true;
            return Ok(());
        }
        if stream.nesting >= MOST_NESTING {
            return Err(DocumentError::damaged("PDF", "a drawing in it holds itself"));
        }
        let numbers: Vec<_> =
            array(self.document, own("Matrix")).into_iter().filter_map(number).collect();
        let matrix = Matrix::from(&numbers).unwrap_or(Matrix::IDENTITY);
        let state = State {
            page_from_user: matrix.then(stream.state.page_from_user),
            ..stream.state.clone()
        };
        let resources = own("Resources").and_then(|own| own.as_dict().ok()).or(stream.resources);
        let content = form.get_plain_content_with_limit(self.bytes_left).map_err(unreadable)?;
        self.run(&content, resources, state, stream.nesting + 1)
    }

    fn trace(&mut self, stream: &mut Stream<'a>, operator: &str, numbers: &[f64]) {
        let place = |x, y| stream.state.page_from_user.place([x, y]);
        match (operator, numbers) {
            ("m", &[x, y]) => stream.path.push((vec![place(x, y)], false)),
            ("re", &[x, y, width, height]) => {
                stream.path.push((vec![place(x, y), place(x + width, y + height)], false));
            }
            ("l" | "c" | "v" | "y", &[.., x, y]) => {
                if let Some((points, curves)) = stream.path.last_mut() {
                    points.push(place(x, y));
                    *curves |= operator != "l";
                }
            }
            ("n", _) => stream.path.clear(),
            ("S" | "s" | "f" | "F" | "f*" | "B" | "B*" | "b" | "b*", _) => {
                for (points, curves) in stream.path.drain(..) {
                    let bound = |pick: fn(f64, f64) -> f64| {
                        [0, 1].map(|axis| {
                            points.iter().map(|own| own[axis]).fold(points[0][axis], pick)
                        })
                    };
                    let (low, high) = (bound(f64::min), bound(f64::max));
                    let (width, height) = (high[0] - low[0], high[1] - low[1]);
                    if (width - height).abs() < 0.5 && (2.0..7.0).contains(&width) {
                        self.drawn.dots.push([low[0] + width / 2.0, low[1] + height / 2.0]);
                    } else if !curves && width.min(height) < 1.6 {
                        self.drawn.strokes.push([low, high]);
                    }
                }
            }
            _ => {}
        }
    }
}

impl Stream<'_> {
    fn move_line(&mut self, x: f64, y: f64) {
        self.line = Matrix::shift(x, y).then(self.line);
        self.text = self.line;
    }
}
