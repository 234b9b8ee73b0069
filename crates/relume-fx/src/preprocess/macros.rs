//! Defining and expanding macros, by the rules of C.

use std::cell::Cell;
use std::rc::Rc;

use super::{Definition, OpenFile, Outcome, Preprocessor, error};
use crate::source::Span;
use crate::syntax::{Ident, Token, TokenKind, Trivia, lex};

/// The most tokens that macros may make or take as arguments, in all.
const MAX_MACRO_TOKENS: usize = 1_000_000;
/// The most macro calls that may lie in one another's arguments.
const MAX_ARGUMENT_DEPTH: usize = 64;

pub(super) struct Macro {
    /// How many it takes, or `None` if it is used without parentheses.
    parameters: Option<usize>,
    body: Vec<Part>,
    /// For one that may be a constant, which keeps its name in the translation.
    operand: Option<Rc<Definition>>,
    /// A macro is not expanded inside its own expansion.
    expanding: Cell<bool>,
}

enum Part {
    Token(Token),
    /// A parameter's position, and its token in the body.
    Parameter(usize, Token),
    /// `#parameter`.
    Quoted(usize, Token),
    /// `##`.
    Paste,
}

/// A token on its way through the expander.
#[derive(Clone, Copy)]
struct Scanned {
    token: Token,
    /// It named a macro inside that macro's expansion, and stays a plain word for good.
    spent: bool,
}

impl From<Token> for Scanned {
    fn from(token: Token) -> Self {
        Self { token, spent: false }
    }
}

enum Pending {
    Token(Scanned),
    EndOf(Rc<Macro>),
}

#[derive(Clone, Copy, PartialEq)]
enum Origin {
    Files,
    Directive,
    Argument { depth: usize },
}

struct Input {
    /// The next comes last.
    pending: Vec<Pending>,
    origin: Origin,
}

impl Input {
    fn pop(&mut self) -> Option<Scanned> {
        loop {
            match self.pending.pop()? {
                Pending::Token(scanned) => return Some(scanned),
                Pending::EndOf(finished) => finished.expanding.set(false),
            }
        }
    }

    fn push(&mut self, tokens: impl DoubleEndedIterator<Item = Scanned>) {
        self.pending.extend(tokens.rev().map(Pending::Token));
    }
}

impl Preprocessor<'_> {
    pub(super) fn macro_name(&self, line: &[Token], span: Span) -> Outcome<Token> {
        match line.first() {
            Some(&name) if name.kind == TokenKind::Word => Ok(name),
            _ => error("expected the name of a macro", span),
        }
    }

    pub(super) fn is_defined(&self, name: Token) -> bool {
        self.macros.contains_key(self.text(name))
    }

    pub(super) fn define(&mut self, line: &[Token], span: Span) -> Outcome<()> {
        let name = self.macro_name(line, span)?;
        let mut rest = &line[1..];
        let mut names = Vec::new();
        let has_parameters = rest.first().is_some_and(|&open| !open.spaced && self.is(open, "("));
        if has_parameters {
            let Some(close) = rest.iter().position(|&token| self.is(token, ")")) else {
                return error("the macro's parameters have no `)`", span);
            };
            for parameter in rest[1..close].chunks(2) {
                if parameter[0].kind != TokenKind::Word || !parameter[1..].iter().all(|&comma| self.is(comma, ",")) {
                    return error("expected parameter names with commas between them", parameter[0].span);
                }
                names.push(self.text(parameter[0]));
            }
            rest = &rest[close + 1..];
        }
        let mut body = Vec::new();
        for &token in rest {
            let text = self.text(token);
            let part = match names.iter().position(|name| *name == text) {
                Some(index) => match body.pop_if(|last| matches!(*last, Part::Token(hash) if self.is(hash, "#"))) {
                    Some(_) => Part::Quoted(index, token),
                    None => Part::Parameter(index, token),
                },
                None if text == "##" => Part::Paste,
                None => Part::Token(token),
            };
            body.push(part);
        }
        let operand = (!has_parameters && self.is_operand(rest)).then(|| {
            let trailing = self.open.last().and_then(OpenFile::last_comment).into_iter().collect();
            let name = Ident { name: self.text(name).into(), span: name.span };
            Rc::new(Definition { name, trivia: Trivia { trailing, ..Trivia::default() } })
        });
        let parameters = has_parameters.then_some(names.len());
        self.macros
            .insert(self.text(name).into(), Rc::new(Macro { parameters, body, operand, expanding: false.into() }));
        Ok(())
    }

    /// Whether a macro's text is a number, or is in parentheses, or is a constructor.
    fn is_operand(&self, text: &[Token]) -> bool {
        match *text {
            [only] => only.kind == TokenKind::Number,
            [sign, number] => self.is(sign, "-") && number.kind == TokenKind::Number,
            [first, second, .., last] => (self.is(first, "(") || self.is(second, "(")) && self.is(last, ")"),
            _ => false,
        }
    }

    pub(super) fn expand_files(&mut self) -> Outcome<Vec<Token>> {
        Ok(self.expand(&[], Origin::Files)?.into_iter().map(|scanned| scanned.token).collect())
    }

    pub(super) fn expand_line(&mut self, line: &[Token]) -> Outcome<Vec<Token>> {
        let line: Vec<_> = line.iter().copied().map(Scanned::from).collect();
        Ok(self.expand(&line, Origin::Directive)?.into_iter().map(|scanned| scanned.token).collect())
    }

    fn next(&mut self, input: &mut Input) -> Outcome<Option<Scanned>> {
        match input.pop() {
            None if input.origin == Origin::Files => Ok(self.next_from_files()?.map(Scanned::from)),
            popped => Ok(popped),
        }
    }

    fn expand(&mut self, tokens: &[Scanned], origin: Origin) -> Outcome<Vec<Scanned>> {
        let mut input = Input { pending: Vec::new(), origin };
        input.push(tokens.iter().copied());
        let mut output = Vec::new();
        while let Some(mut scanned) = self.next(&mut input)? {
            let token = scanned.token;
            if token.kind == TokenKind::Word && !scanned.spent {
                let word = self.text(token);
                match self.macros.get(word).cloned() {
                    Some(found) if found.expanding.get() => scanned.spent = true,
                    Some(found) if self.call(&found, token, &mut input)? => continue,
                    _ => scanned.token = self.built_in(token, &mut input)?,
                }
            }
            output.push(scanned);
        }
        Ok(output)
    }

    /// What a word that is no macro stands for, which is mostly itself.
    fn built_in(&mut self, word: Token, input: &mut Input) -> Outcome<Token> {
        Ok(match self.text(word) {
            "defined" if input.origin == Origin::Directive => self.defined(word, || Some(input.pop()?.token))?,
            "__LINE__" => self.made_token(TokenKind::Number, self.sources.line(word.span).to_string(), word),
            "__FILE__" => self.made_token(TokenKind::String, format!("{:?}", self.sources.name(word.span)), word),
            _ => word,
        })
    }

    /// Puts the expansion of a macro before the rest of `input`. False if it lacks its parentheses.
    fn call(&mut self, called: &Rc<Macro>, name: Token, input: &mut Input) -> Outcome<bool> {
        let mut arguments = Vec::new();
        if let Some(expected) = called.parameters {
            if !self.opens_arguments(input)? {
                return Ok(false);
            }
            arguments = self.arguments(name, input)?;
            if arguments.len() != expected && !(expected == 0 && matches!(&arguments[..], [only] if only.is_empty())) {
                let (text, given) = (self.text(name), arguments.len());
                return error(format!("the macro `{text}` takes {expected} arguments, not {given}"), name.span);
            }
        }
        let depth = if let Origin::Argument { depth } = input.origin { depth + 1 } else { 1 };
        let mut expansion = self.substitute(called, name, &arguments, depth)?;
        if let Some(first) = expansion.first_mut() {
            (first.token.breaks, first.token.spaced) = (name.breaks, name.spaced);
        }
        if let Some(definition) = called.operand.as_ref().filter(|_| name.span == name.spelling) {
            self.macro_uses.insert(name.span, definition.clone());
        }
        called.expanding.set(true);
        input.pending.push(Pending::EndOf(called.clone()));
        input.push(expansion.into_iter());
        Ok(true)
    }

    fn opens_arguments(&mut self, input: &mut Input) -> Outcome<bool> {
        let mut passed = Vec::new();
        while let Some(next) = self.next(input)? {
            if self.is(next.token, "(") {
                return Ok(true);
            }
            passed.push(next);
            if next.token.kind != TokenKind::Comment {
                break;
            }
        }
        input.push(passed.into_iter());
        Ok(false)
    }

    fn arguments(&mut self, name: Token, input: &mut Input) -> Outcome<Vec<Vec<Scanned>>> {
        let (mut arguments, mut current, mut depth) = (Vec::new(), Vec::new(), 0);
        while let Some(next) = self.next(input)? {
            self.count(1, name)?;
            let text = if next.token.kind == TokenKind::Punctuation { self.text(next.token) } else { "" };
            match text {
                "," | ")" if depth == 0 => {
                    arguments.push(std::mem::take(&mut current));
                    if text == ")" {
                        return Ok(arguments);
                    }
                }
                _ if next.token.kind == TokenKind::Comment => {}
                _ => {
                    // Unlike C's, Microsoft's preprocessor keeps the commas between braces inside one argument.
                    depth =
                        (depth + i32::from(matches!(text, "(" | "{")) - i32::from(matches!(text, ")" | "}"))).max(0);
                    current.push(next);
                }
            }
        }
        error(format!("the arguments of the macro `{}` have no `)`", self.text(name)), name.span)
    }

    fn substitute(
        &mut self,
        called: &Macro,
        name: Token,
        arguments: &[Vec<Scanned>],
        depth: usize,
    ) -> Outcome<Vec<Scanned>> {
        if depth > MAX_ARGUMENT_DEPTH {
            return error(format!("macro nesting is more than {MAX_ARGUMENT_DEPTH} calls deep"), name.span);
        }
        let is_paste = |index: usize| matches!(called.body.get(index), Some(Part::Paste));
        let mut expanded: Vec<Option<Vec<Scanned>>> = vec![None; arguments.len()];
        let mut output: Vec<Scanned> = Vec::with_capacity(called.body.len());
        // Where the text on the left of the next `##` starts.
        let mut left = 0;
        for (position, part) in called.body.iter().enumerate() {
            let (start, after_paste) = (output.len(), is_paste(position.wrapping_sub(1)));
            match *part {
                Part::Paste => continue,
                Part::Token(token) => output.push(Token { span: name.span, ..token }.into()),
                Part::Quoted(index, _) => output.push(self.quote(&arguments[index], name)?.into()),
                Part::Parameter(index, _) if after_paste || is_paste(position + 1) => output.extend(&arguments[index]),
                Part::Parameter(index, _) => {
                    if expanded[index].is_none() {
                        expanded[index] = Some(self.expand(&arguments[index], Origin::Argument { depth })?);
                    }
                    output.extend(expanded[index].iter().flatten());
                }
            }
            if let (Part::Parameter(_, token) | Part::Quoted(_, token), Some(first)) = (part, output.get_mut(start)) {
                first.token.spaced = token.spaced;
            }
            self.count(output.len() - start, name)?;
            if !after_paste {
                left = start;
            } else if left < start && start < output.len() {
                let pasted = self.paste(output[start - 1].token, output[start].token, name)?;
                output.splice(start - 1..=start, pasted);
            }
        }
        Ok(output)
    }

    fn paste(&mut self, left: Token, right: Token, name: Token) -> Outcome<Vec<Scanned>> {
        let text = [self.text(left), self.text(right)].concat();
        self.count(text.len(), name)?;
        let made = self.made_token(left.kind, text, name);
        let tokens = lex(self.sources, made.spelling).into_iter();
        Ok(tokens.map(|token| Token { span: name.span, breaks: 0, spaced: left.spaced, ..token }.into()).collect())
    }

    fn quote(&mut self, argument: &[Scanned], name: Token) -> Outcome<Token> {
        let text = self.spell(&argument.iter().map(|scanned| scanned.token).collect::<Vec<_>>());
        self.count(text.len(), name)?;
        Ok(self.made_token(TokenKind::String, format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\"")), name))
    }

    /// The text of tokens, with one space for any white space between them.
    pub(super) fn spell(&self, tokens: &[Token]) -> String {
        let words = tokens.iter().flat_map(|&token| [if token.spaced { " " } else { "" }, self.text(token)]);
        words.skip(1).collect()
    }

    /// A token that is in no file, and stands at `place`.
    pub(super) fn made_token(&mut self, kind: TokenKind, text: String, place: Token) -> Token {
        Token { kind, spelling: self.sources.add("<macro>", text, None), ..place }
    }

    fn count(&mut self, tokens: usize, name: Token) -> Outcome<()> {
        self.macro_tokens += tokens;
        if self.macro_tokens > MAX_MACRO_TOKENS {
            let message = format!("macros expand to more than {MAX_MACRO_TOKENS} tokens, at `{}`", self.text(name));
            return error(message, name.span);
        }
        Ok(())
    }
}
