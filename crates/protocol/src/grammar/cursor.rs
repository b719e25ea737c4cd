//! A place in a sentence. Lists of phrases are written `like|this one`, and the longest wins.

use crate::diagnostic::Span;
use crate::text::{Token, span_of};

#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    tokens: &'a [Token],
    at: usize,
}

impl<'a> Cursor<'a> {
    pub fn new(tokens: &'a [Token]) -> Self {
        Self { tokens, at: 0 }
    }

    pub fn is_done(&self) -> bool {
        self.at == self.tokens.len()
    }

    pub fn rest(&self) -> &'a [Token] {
        &self.tokens[self.at..]
    }

    pub fn token(&self) -> Option<&'a Token> {
        self.tokens.get(self.at)
    }

    /// The next word; empty at the end.
    pub fn peek(&self) -> &'a str {
        self.token().map_or("", |token| &token.word)
    }

    pub fn advance(&mut self) -> Option<&'a Token> {
        let token = self.token()?;
        self.at += 1;
        Some(token)
    }

    pub fn since(&self, start: Self) -> &'a [Token] {
        &self.tokens[start.at..self.at]
    }

    pub fn span_since(&self, start: Self) -> Span {
        span_of(self.since(start))
    }

    /// How many tokens the longest of `phrases` takes here; 0 if none is here.
    fn longest(&self, phrases: &str) -> usize {
        let (next, rest) = (self.peek(), self.rest());
        if next.is_empty() || !phrases.contains(next) {
            return 0;
        }
        let length = |phrase: &str| {
            let mut words = phrase.split(' ').enumerate();
            words.try_fold(0, |_, (at, word)| (rest.get(at)?.word == word).then_some(at + 1))
        };
        phrases
            .split('|')
            .filter(|phrase| phrase.starts_with(next))
            .filter_map(length)
            .max()
            .unwrap_or(0)
    }

    pub fn sees(&self, phrases: &str) -> bool {
        self.longest(phrases) > 0
    }

    pub fn eat(&mut self, phrases: &str) -> bool {
        let length = self.longest(phrases);
        self.at += length;
        length > 0
    }

    pub fn need(&mut self, phrases: &str) -> Option<()> {
        self.eat(phrases).then_some(())
    }

    pub fn need_not(&self, phrases: &str) -> Option<()> {
        (!self.sees(phrases)).then_some(())
    }

    /// Takes the longest phrase of any row, and gives that row.
    pub fn pick_by<T>(
        &mut self,
        rows: impl IntoIterator<Item = T>,
        phrases: impl Fn(&T) -> &str,
    ) -> Option<T> {
        let mut best = (0, None);
        for row in rows {
            let length = self.longest(phrases(&row));
            if length > best.0 {
                best = (length, Some(row));
            }
        }
        self.at += best.0;
        best.1
    }

    pub fn pick<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        self.pick_by(table, |row| row.0).map(|row| row.1)
    }

    /// Moves on only if `rule` matches.
    pub fn attempt<T>(&mut self, rule: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = *self;
        let found = rule(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// What `rule` would give here, without moving.
    pub fn probe<T>(mut self, rule: impl FnOnce(&mut Self) -> T) -> T {
        rule(&mut self)
    }
}
