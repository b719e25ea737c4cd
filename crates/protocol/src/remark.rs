//! What a converter of files has to say about a line. It is written in the text, as a comment, so
//! that it stays with a saved protocol.

use crate::diagnostic::{Code, Span};
use crate::ground::Draft;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Remark {
    /// Something that matters could not be put into words. It becomes a diagnostic.
    Unreadable,
    /// It is listed with the assumptions.
    Assumed,
}

const CLOSING: &str = " -->";
/// No one reads more of them.
const MOST: usize = 200;

impl Remark {
    /// The comment that says `message`, which may quote anything.
    pub fn saying(self, message: &str) -> String {
        let words: Vec<_> = message.split_whitespace().collect();
        let message = words.join(" ").replace('<', "‹").replace('>', "›");
        format!("{}{message}{CLOSING}", self.opening())
    }

    fn opening(self) -> &'static str {
        match self {
            Self::Unreadable => "<!-- unreadable: ",
            Self::Assumed => "<!-- assumed: ",
        }
    }

    fn all_in(self, text: &str) -> impl Iterator<Item = (usize, &str)> {
        let each = crate::lines(text).zip(1..).flat_map(move |(line, number)| {
            let rests = line.split(self.opening()).skip(1);
            rests.filter_map(move |rest| Some((number, rest.split_once(CLOSING)?.0)))
        });
        each.take(MOST)
    }
}

pub(crate) fn heed(text: &str, draft: &mut Draft) {
    for (line, message) in Remark::Unreadable.all_in(text) {
        let hint = "put this part of the file in plain words, or take it out";
        draft.faults.push(Span::whole_line(line).fault(Code::UnreadWords, message, hint));
    }
    for (line, message) in Remark::Assumed.all_in(text) {
        draft.assume_at(line, message.into());
    }
}
