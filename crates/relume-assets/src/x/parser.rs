//! The grammar that all encodings share: objects, their values, and references between them.

use std::borrow::Cow;

use glam::{Mat4, Vec3};
use rustc_hash::FxHashMap;

use super::Scene;
use crate::error::{Error, ErrorKind, Position, Result};

/// How deeply objects may nest, references included.
pub const MAX_DEPTH: usize = 256;

/// References may have the file read this many times over. Without a limit, a few lines could stand for gigabytes.
const REREADS: usize = 16;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Token<'a> {
    Number(f64),
    Name(&'a [u8]),
    String(&'a [u8]),
    Guid,
    Open,
    Close,
    End,
    /// Something that is in place only in a template declaration.
    Other(&'static str),
    /// Something that is in place nowhere.
    Invalid(&'static str),
}

/// A cursor over a file's tokens. A clone is a bookmark.
pub(super) trait Lexer<'a>: Clone {
    fn next(&mut self) -> Token<'a>;
    /// The next `N` tokens, if they lie ready as floats of 32 bits. Most of a binary file does.
    fn ready_floats<const N: usize>(&mut self) -> Option<[f32; N]> {
        None
    }
    /// The next token, if it lies ready as an integer.
    fn ready_integer(&mut self) -> Option<u32> {
        None
    }
    /// The name in an object's head or in a reference, which is empty if there is none.
    fn name(&mut self) -> &'a [u8];
    /// Where the last token began.
    fn offset(&self) -> usize;
    /// The bytes that are left.
    fn remaining(&self) -> usize;
    fn position(&self, offset: usize) -> Position;
}

/// The head of an object: `Template name {`.
#[derive(Clone, Copy)]
pub(super) struct Object<'a> {
    template: &'a [u8],
    pub name: &'a [u8],
    /// Tells the object from all others in the file.
    pub id: usize,
    pub is_reference: bool,
}

impl Object<'_> {
    /// Exporters vary the letter case of templates, as in `TextureFileName`.
    pub fn is(&self, template: &str) -> bool {
        self.template.eq_ignore_ascii_case(template.as_bytes())
    }
}

/// One entry in the list of an object's children.
pub(super) enum Child<'a> {
    Object(Object<'a>),
    Reference(&'a [u8]),
}

pub(super) struct Parser<'a, L> {
    lexer: L,
    start: L,
    /// Named objects, and bookmarks just inside them.
    named: FxHashMap<&'a [u8], Vec<(Object<'a>, L)>>,
    has_looked_ahead: bool,
    reread_budget: usize,
    depth: usize,
    pub scene: Scene,
    /// The index in the scene of each mesh that has been read, by its object's id.
    pub meshes: FxHashMap<usize, usize>,
}

/// Names are in the exporter's code page unless they are UTF-8, and Windows-1252 is the usual one.
pub(super) fn text(bytes: &[u8]) -> String {
    str::from_utf8(bytes).map_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0, Cow::from).into_owned()
}

/// Enough of a word to recognise it in a message.
fn shown(word: &[u8]) -> String {
    format!("`{}`", text(&word[..word.len().min(60)]).escape_debug())
}

impl<'a, L: Lexer<'a>> Parser<'a, L> {
    pub fn new(lexer: L) -> Self {
        Self {
            reread_budget: lexer.remaining().saturating_mul(REREADS).max(1 << 20),
            start: lexer.clone(),
            lexer,
            named: FxHashMap::default(),
            has_looked_ahead: false,
            depth: 0,
            scene: Scene::default(),
            meshes: FxHashMap::default(),
        }
    }

    /// An error at the last token.
    #[cold]
    pub fn error(&self, kind: ErrorKind) -> Error {
        kind.at(self.lexer.position(self.lexer.offset()))
    }

    #[cold]
    pub fn malformed(&self, message: impl Into<String>) -> Error {
        self.error(ErrorKind::Malformed(message.into()))
    }

    #[cold]
    fn expected(&self, what: &str, found: Token) -> Error {
        let found = match found {
            Token::Number(number) => format!("the number {number:?}"),
            Token::Name(name) => shown(name),
            Token::String(_) => "a string".into(),
            Token::Guid => "a GUID".into(),
            Token::Open => "`{`".into(),
            Token::Close => "`}`".into(),
            Token::End => "the end of the file".into(),
            Token::Other(what) | Token::Invalid(what) => what.into(),
        };
        self.malformed(format!("expected {what}, and found {found}"))
    }

    /// Calls `visit` inside each child of the open object, up to its closing brace. References are followed.
    ///
    /// `visit` reads a child up to and including its closing brace. `templates` are those that it knows, and a child of
    /// any other is skipped.
    pub fn children(
        &mut self,
        templates: &[&str],
        mut visit: impl FnMut(&mut Self, Object<'a>) -> Result<()>,
    ) -> Result<()> {
        while let Some(child) = self.child()? {
            self.enter(child, templates, &mut visit)?;
        }
        Ok(())
    }

    /// Skips the open object's children and its closing brace.
    pub fn finish(&mut self) -> Result<()> {
        while let Some(child) = self.child()? {
            if let Child::Object(_) = child {
                self.skip()?;
            }
        }
        Ok(())
    }

    /// The next child of the open object, or of the file.
    pub fn child(&mut self) -> Result<Option<Child<'a>>> {
        loop {
            return match self.token_after_guids() {
                Token::Name(template) => self.head(template).map(|object| Some(Child::Object(object))),
                Token::Open => self.reference().map(|name| Some(Child::Reference(name))),
                Token::Close if self.depth > 0 => Ok(None),
                // Some exporters close one brace too many at the end of a frame.
                Token::Close => continue,
                Token::End if self.depth == 0 => Ok(None),
                token @ Token::Number(_) => Err(self.expected("the end of the data (is a count too low?)", token)),
                token => Err(self.expected("an object or `}`", token)),
            };
        }
    }

    pub fn enter(
        &mut self,
        child: Child<'a>,
        templates: &[&str],
        visit: &mut impl FnMut(&mut Self, Object<'a>) -> Result<()>,
    ) -> Result<()> {
        if self.depth == MAX_DEPTH {
            let message = format!("objects nest more than {MAX_DEPTH} deep, or refer to each other in a circle");
            return Err(self.error(ErrorKind::TooLarge(message)));
        }
        let is_known = |object: &Object| templates.iter().any(|template| object.is(template));
        self.depth += 1;
        match child {
            Child::Object(object) if is_known(&object) => visit(self, object)?,
            Child::Object(_) => self.skip()?,
            Child::Reference(name) => {
                if let Some((object, inside)) = self.resolve(name, is_known)? {
                    let (before, resume) = (inside.remaining(), std::mem::replace(&mut self.lexer, inside));
                    visit(self, Object { is_reference: true, ..object })?;
                    let spent = before - std::mem::replace(&mut self.lexer, resume).remaining();
                    let too_many = || ErrorKind::TooLarge(format!("references repeat the file over {REREADS} times"));
                    self.reread_budget = self.reread_budget.checked_sub(spent).ok_or_else(|| self.error(too_many()))?;
                }
            }
        }
        self.depth -= 1;
        Ok(())
    }

    fn head(&mut self, template: &'a [u8]) -> Result<Object<'a>> {
        let name = self.lexer.name();
        let token = self.token_after_guids();
        if token != Token::Open {
            return Err(self.expected(&format!("`{{` after {}", shown(template)), token));
        }
        let object = Object { template, name, id: self.lexer.offset(), is_reference: false };
        if !name.is_empty() && !object.is("template") {
            self.remember(object);
        }
        Ok(object)
    }

    /// Exporters give a frame, its mesh and its material one name, so the latest object of each template is kept.
    fn remember(&mut self, object: Object<'a>) {
        const MOST_NAMESAKES: usize = 8;
        let namesakes = self.named.entry(object.name).or_default();
        namesakes.retain(|(other, _)| other.template != object.template);
        namesakes.truncate(MOST_NAMESAKES);
        namesakes.push((object, self.lexer.clone()));
    }

    fn reference(&mut self) -> Result<&'a [u8]> {
        let name = self.lexer.name();
        match self.token_after_guids() {
            Token::Close => Ok(name),
            token => Err(self.expected("the `}` that ends a reference", token)),
        }
    }

    /// The object that a reference means. `None` if the name is only that of objects that the caller has no use for.
    fn resolve(&mut self, name: &[u8], is_known: impl Fn(&Object) -> bool) -> Result<Option<(Object<'a>, L)>> {
        let find = |parser: &Self| {
            // A mesh in a frame of the same name is meant before the frame itself.
            let known = parser.named.get(name)?.iter().filter(|(object, _)| is_known(object));
            known.min_by_key(|(object, _)| object.is("Frame")).cloned()
        };
        if !self.has_looked_ahead && find(self).is_none_or(|(object, _)| object.is("Frame")) {
            self.look_ahead();
        }
        if !self.named.contains_key(name) {
            return Err(self.malformed(format!("no object in the file is named {}", shown(name))));
        }
        Ok(find(self))
    }

    /// Learns the names in the rest of the file, for references that come before their objects.
    fn look_ahead(&mut self) {
        self.has_looked_ahead = true;
        let earlier = std::mem::take(&mut self.named);
        let resume = std::mem::replace(&mut self.lexer, self.start.clone());
        loop {
            match self.lexer.next() {
                Token::End | Token::Invalid(_) => break,
                Token::Name(template) => {
                    let name = self.lexer.name();
                    let mut ahead = self.lexer.clone();
                    if ahead.next() == Token::Open && !name.is_empty() && template != b"template" {
                        self.lexer = ahead;
                        self.remember(Object { template, name, id: self.lexer.offset(), is_reference: false });
                    }
                }
                _ => {}
            }
        }
        for (object, inside) in earlier.into_values().flatten() {
            self.lexer = inside;
            self.remember(object);
        }
        self.lexer = resume;
    }

    /// Skips whatever is left of the open object, values included.
    pub fn skip(&mut self) -> Result<()> {
        let mut open = 1_usize;
        while open > 0 {
            match self.lexer.next() {
                Token::Open => open += 1,
                Token::Close => open -= 1,
                token @ (Token::End | Token::Invalid(_)) => return Err(self.expected("`}`", token)),
                _ => {}
            }
        }
        Ok(())
    }

    /// An object may carry a GUID of its own, which nothing needs.
    #[inline]
    fn token_after_guids(&mut self) -> Token<'a> {
        loop {
            match self.lexer.next() {
                Token::Guid => {}
                token => return token,
            }
        }
    }

    #[inline]
    pub fn number(&mut self) -> Result<f64> {
        match self.token_after_guids() {
            Token::Number(number) => Ok(number),
            token => Err(self.expected("a number", token)),
        }
    }

    /// A `DWORD`. Exporters that print it as signed write negative numbers.
    #[inline(always)]
    pub fn integer(&mut self) -> Result<u32> {
        self.lexer.ready_integer().map_or_else(|| self.number_as_integer(), Ok)
    }

    fn number_as_integer(&mut self) -> Result<u32> {
        let number = self.number()?;
        let whole = number as i64;
        if whole as f64 == number && (i32::MIN.into()..=u32::MAX.into()).contains(&whole) {
            Ok(whole as u32)
        } else {
            Err(self.expected("a whole number of 32 bits", Token::Number(number)))
        }
    }

    /// An index into `count` things, which `what` names.
    #[inline]
    pub fn index(&mut self, count: usize, what: &str) -> Result<u32> {
        match self.integer()? {
            index if (index as usize) < count => Ok(index),
            index => Err(self.malformed(format!("index {index} is out of range for {count} {what}"))),
        }
    }

    /// The length of an array of elements that have at least `values` numbers each. The file has room for that many.
    pub fn count(&mut self, values: usize) -> Result<usize> {
        match self.integer()? as usize {
            count if count <= self.lexer.remaining() / values / 2 => Ok(count),
            count => Err(self.malformed(format!("the file is too short for {count} elements here"))),
        }
    }

    /// An array and the count before it.
    pub fn array<T>(&mut self, values: usize, element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let count = self.count(values)?;
        self.repeat(count, element)
    }

    pub fn repeat<T>(&mut self, count: usize, mut element: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut elements = Vec::with_capacity(count);
        for _ in 0..count {
            elements.push(element(self)?);
        }
        Ok(elements)
    }

    #[inline]
    pub fn float(&mut self) -> Result<f32> {
        self.floats().map(|[float]| float)
    }

    #[inline]
    pub fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        if let Some(floats) = self.lexer.ready_floats() {
            return Ok(floats);
        }
        let mut floats = [0.0; N];
        for float in &mut floats {
            *float = self.number()? as f32;
        }
        Ok(floats)
    }

    #[inline]
    pub fn vector(&mut self) -> Result<Vec3> {
        self.floats().map(Vec3::from)
    }

    pub fn matrix(&mut self) -> Result<Mat4> {
        Ok(Mat4::from_cols_array(&self.floats()?))
    }

    pub fn string(&mut self) -> Result<String> {
        match self.token_after_guids() {
            Token::String(string) => Ok(text(string)),
            token => Err(self.expected("a string", token)),
        }
    }
}
