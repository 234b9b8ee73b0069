//! The tokens and top-level items of WGSL. They mean little until naga has accepted the text.
//!
//! Comments and attributes are dropped here, since a linkable shader has no use for either.

use std::ops::Range;

use rustc_hash::FxHashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Word,
    Number,
    Mark,
}

#[derive(Clone, Copy, Debug)]
struct Token {
    kind: Kind,
    /// Whether anything was dropped before it. `>` and `>` make a shift only without a gap.
    gap: bool,
    start: u32,
    end: u32,
    /// The other bracket of its pair, or the token itself.
    partner: u32,
}

/// A module's text, cut into tokens that are named by their index.
#[derive(Debug)]
pub(super) struct Tokens {
    text: String,
    tokens: Vec<Token>,
}

impl Tokens {
    pub fn new(text: &str) -> Self {
        let mut this = Self { text: text.to_owned(), tokens: without_attributes(text, scan(text)) };
        this.pair_brackets();
        this
    }

    pub fn source(&self) -> &str {
        &self.text
    }

    /// The text of a token, or nothing past the end.
    pub fn text(&self, at: usize) -> &str {
        self.tokens.get(at).map_or("", |token| &self.text[token.start as usize..token.end as usize])
    }

    pub fn kind(&self, at: usize) -> Kind {
        self.tokens[at].kind
    }

    pub fn has_gap(&self, at: usize) -> bool {
        self.tokens[at].gap
    }

    pub fn bytes(&self, at: usize) -> Range<usize> {
        self.tokens[at].start as usize..self.tokens[at].end as usize
    }

    pub fn all_bytes(&self) -> impl Iterator<Item = Range<usize>> {
        (0..self.tokens.len()).map(|at| self.bytes(at))
    }

    pub fn partner(&self, at: usize) -> usize {
        self.tokens.get(at).map_or(at, |token| token.partner as usize)
    }

    /// The token after this one, or after the group that it opens.
    pub fn after(&self, at: usize) -> usize {
        self.partner(at).max(at) + 1
    }

    /// What lies between an opening bracket and its partner.
    pub fn inside(&self, open: usize) -> Range<usize> {
        open + 1..self.partner(open)
    }

    /// The first `mark` from `at` on that is in no inner group, or else the end of the statement.
    pub fn find(&self, mut at: usize, mark: &str) -> usize {
        while at < self.tokens.len() && self.text(at) != mark && self.text(at) != ";" {
            at = self.after(at);
        }
        at
    }

    /// The parts of a bracketed list.
    pub fn list(&self, open: usize) -> Vec<Range<usize>> {
        let Range { mut start, end } = self.inside(open);
        let mut parts = Vec::new();
        let mut at = start;
        while at < end {
            let next = self.after(at);
            if self.text(at) == "," {
                parts.push(start..at);
                start = next;
            }
            at = next;
        }
        parts.extend((start < end).then_some(start..end));
        parts
    }

    pub fn without_parentheses(&self, mut range: Range<usize>) -> Range<usize> {
        while self.text(range.start) == "(" && self.partner(range.start) + 1 == range.end {
            range = self.inside(range.start);
        }
        range
    }

    /// The value of a range that is one decimal integer.
    pub fn integer(&self, range: Range<usize>) -> Option<u32> {
        let range = self.without_parentheses(range);
        (range.len() == 1).then(|| self.text(range.start).trim_end_matches(['i', 'u']).parse().ok())?
    }

    /// The name in the declaration that `keyword` starts.
    pub fn declared_name(&self, keyword: usize) -> usize {
        if self.text(keyword + 1) == "<" { self.after(keyword + 1) } else { keyword + 1 }
    }

    /// The tokens of each named top-level declaration.
    pub fn items(&self) -> FxHashMap<String, Range<usize>> {
        let mut items = FxHashMap::default();
        let mut at = 0;
        while at < self.tokens.len() {
            let keyword = self.text(at);
            let end = match keyword {
                "fn" | "struct" => self.after(self.find(at, "{")),
                _ => self.find(at, ";") + 1,
            };
            if matches!(keyword, "fn" | "struct" | "var" | "const" | "override" | "alias") {
                items.insert(self.text(self.declared_name(at)).to_owned(), at..end);
            }
            at = end;
        }
        items
    }

    /// Pairs `()`, `[]` and `{}`, and the `<>` of the templates that may hold a comma.
    fn pair_brackets(&mut self) {
        let mut open: Vec<usize> = Vec::new();
        for at in 0..self.tokens.len() {
            self.tokens[at].partner = at as u32;
            let in_template = open.last().is_some_and(|&top| self.text(top) == "<");
            let closes = match self.text(at) {
                "(" | "[" | "{" => {
                    open.push(at);
                    false
                }
                "<" => {
                    let known = matches!(self.text(at.wrapping_sub(1)), "array" | "binding_array" | "ptr" | "var");
                    open.extend((known || in_template).then_some(at));
                    false
                }
                ">" => in_template,
                mark @ (")" | "]" | "}" | ";") => {
                    while open.pop_if(|top| self.text(*top) == "<").is_some() {}
                    mark != ";"
                }
                _ => false,
            };
            if closes && let Some(start) = open.pop() {
                self.tokens[start].partner = at as u32;
                self.tokens[at].partner = start as u32;
            }
        }
    }
}

fn scan(text: &str) -> Vec<Token> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let (mut at, mut gap) = (0, false);
    while let Some(first) = text[at..].chars().next() {
        let rest = &text[at..];
        let run = |keep: fn(char) -> bool| rest.find(|c| !keep(c)).unwrap_or(rest.len());
        let (kind, length) = match first {
            '/' if rest.starts_with("//") => (None, run(|c| !is_line_break(c))),
            '/' if rest.starts_with("/*") => (None, block_comment_length(rest.as_bytes())),
            // An exponent's sign becomes a token of its own, which is written back without a gap.
            '0'..='9' => (Some(Kind::Number), run(|c| c.is_ascii_alphanumeric() || c == '.')),
            '&' if rest.starts_with("&&") => (Some(Kind::Mark), 2),
            '<' if rest.starts_with("<<") => (Some(Kind::Mark), 2),
            _ if is_blank(first) => (None, run(is_blank)),
            _ if is_word(first) => (Some(Kind::Word), run(is_word)),
            _ => (Some(Kind::Mark), 1),
        };
        tokens.extend(kind.map(|kind| Token { kind, gap, start: at as u32, end: (at + length) as u32, partner: 0 }));
        gap = kind.is_none();
        at += length;
    }
    tokens
}

fn without_attributes(text: &str, tokens: Vec<Token>) -> Vec<Token> {
    let first_byte = |token: &Token| text.as_bytes()[token.start as usize];
    let mut kept = Vec::with_capacity(tokens.len());
    let mut tokens = tokens.into_iter().peekable();
    while let Some(token) = tokens.next() {
        if first_byte(&token) != b'@' {
            kept.push(token);
            continue;
        }
        tokens.next();
        let mut depth = 0;
        while let Some(token) = tokens.next_if(|token| depth > 0 || first_byte(token) == b'(') {
            depth += i32::from(first_byte(&token) == b'(') - i32::from(first_byte(&token) == b')');
        }
        if let Some(next) = tokens.peek_mut() {
            next.gap = true;
        }
    }
    kept
}

fn block_comment_length(text: &[u8]) -> usize {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 && at < text.len() {
        (at, depth) = match &text[at..] {
            [b'/', b'*', ..] => (at + 2, depth + 1),
            [b'*', b'/', ..] => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    at
}

fn is_line_break(c: char) -> bool {
    matches!(c, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

fn is_blank(c: char) -> bool {
    matches!(c, ' ' | '\t' | '\u{200e}' | '\u{200f}') || is_line_break(c)
}

fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || !(c.is_ascii() || is_blank(c))
}
