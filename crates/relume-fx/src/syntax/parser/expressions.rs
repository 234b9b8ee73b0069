//! Expressions, by precedence climbing.

use super::{Parsed, Parser};
use crate::source::Span;
use crate::syntax::literal::unescape;
use crate::syntax::*;

/// The tallest expression tree. Each `+` of a long sum is a level, and every later stage recurses through them.
const MAX_HEIGHT: usize = 256;
/// The precedence of `+`: the loosest operator that cannot be mistaken for a closing angle bracket.
const ADDITIVE: u8 = 9;

impl Parser<'_> {
    /// Makes a node above the expressions parsed so far.
    fn node(&mut self, kind: ExprKind, start: Span) -> Parsed<Expr> {
        self.height += 1;
        if self.height > MAX_HEIGHT {
            return Err(self.give_up(format!("expression nesting is more than {MAX_HEIGHT} operators deep")));
        }
        Ok(Expr { kind, span: self.since(start) })
    }

    /// Parses an operand, whose height does not add to that of the operands before it.
    fn operand(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<Expr>) -> Parsed<Expr> {
        let beside = std::mem::take(&mut self.height);
        let operand = parse(self);
        self.height = self.height.max(beside);
        operand
    }

    fn inner(&mut self, parse: fn(&mut Self) -> Parsed<Expr>) -> Parsed<Box<Expr>> {
        self.nested(|parser| parser.operand(parse)).map(Box::new)
    }

    pub(super) fn expression(&mut self) -> Parsed<Expr> {
        self.operand(|parser| {
            let mut left = parser.assignment()?;
            while parser.eat(",") {
                let (start, right) = (left.span, parser.operand(Self::assignment)?);
                left = parser.node(ExprKind::Comma(Box::new(left), Box::new(right)), start)?;
            }
            Ok(left)
        })
    }

    /// An expression before a closing angle bracket.
    pub(super) fn angled_expression(&mut self) -> Parsed<Expr> {
        self.inner(|parser| parser.binary(ADDITIVE)).map(|inner| *inner)
    }

    /// An expression without commas, or a list in braces.
    pub(super) fn initializer(&mut self) -> Parsed<Expr> {
        if !self.at("{") {
            return self.operand(Self::assignment);
        }
        if self.ahead(2).text == "=" {
            return self.state_object();
        }
        let start = self.peek().span;
        let kind = self.nested(|parser| parser.list(Self::initializer))?;
        Ok(Expr { kind, span: self.since(start) })
    }

    pub(super) fn list(&mut self, element: fn(&mut Self) -> Parsed<Expr>) -> Parsed<ExprKind> {
        self.expect("{")?;
        let mut elements = Vec::new();
        while !self.eat("}") {
            elements.push(element(self)?);
            if !self.eat(",") && !self.at("}") {
                return Err(self.expected("`,` or `}`"));
            }
        }
        Ok(ExprKind::List(elements))
    }

    pub(super) fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        self.expect("(")?;
        let mut arguments = Vec::new();
        while (arguments.is_empty() && !self.at(")")) || self.eat(",") {
            arguments.push(*self.inner(Self::assignment)?);
        }
        self.expect(")")?;
        Ok(arguments)
    }

    fn assignment(&mut self) -> Parsed<Expr> {
        let left = self.binary(1)?;
        let start = left.span;
        let kind = if self.eat("?") {
            let accept = self.inner(Self::expression)?;
            self.expect(":")?;
            ExprKind::Conditional(Box::new(left), accept, self.inner(Self::assignment)?)
        } else if let Some(symbol) = self.peek().text.strip_suffix('=') {
            self.advance();
            let op = BinaryOp::from_symbol(symbol).map(|(op, _)| op);
            ExprKind::Assign(op, Box::new(left), self.inner(Self::assignment)?)
        } else {
            return Ok(left);
        };
        self.node(kind, start)
    }

    fn binary(&mut self, loosest: u8) -> Parsed<Expr> {
        let mut left = self.unary()?;
        while let Some((op, precedence)) = BinaryOp::from_symbol(self.peek().text).filter(|(_, at)| *at >= loosest) {
            self.advance();
            let (start, right) = (left.span, self.inner_binary(precedence + 1)?);
            left = self.node(ExprKind::Binary(op, Box::new(left), right), start)?;
        }
        Ok(left)
    }

    fn inner_binary(&mut self, loosest: u8) -> Parsed<Box<Expr>> {
        self.nested(|parser| parser.operand(|parser| parser.binary(loosest))).map(Box::new)
    }

    fn unary(&mut self) -> Parsed<Expr> {
        let op = match self.peek().text {
            "+" => UnaryOp::Plus,
            "-" => UnaryOp::Negate,
            "!" => UnaryOp::Not,
            "~" => UnaryOp::BitNot,
            "++" => UnaryOp::PreIncrement,
            "--" => UnaryOp::PreDecrement,
            "(" if self.at_cast() => return self.cast(),
            _ => return self.primary().and_then(|primary| self.postfix(primary)),
        };
        let start = self.advance().span;
        let operand = self.inner(Self::unary)?;
        self.node(ExprKind::Unary(op, operand), start)
    }

    fn at_cast(&self) -> bool {
        let Some(length) = self.type_length(1) else { return false };
        let mut end = 1 + length;
        while self.ahead(end).text == "[" {
            let Some(close) = (end..end + 16).find(|&at| self.ahead(at).text == "]") else { return false };
            end = close + 1;
        }
        // A variable may have the name of a type, so an operand must follow.
        let next = self.ahead(end + 1);
        self.ahead(end).text == ")"
            && (next.kind != TokenKind::Punctuation || matches!(next.text, "(" | "+" | "-" | "!" | "~" | "++" | "--"))
    }

    fn cast(&mut self) -> Parsed<Expr> {
        let start = self.advance().span;
        self.modifiers();
        let ty = Box::new(self.ty()?);
        let mut sizes = Vec::new();
        while self.eat("[") {
            sizes.push(*self.inner(Self::expression)?);
            self.expect("]")?;
        }
        self.expect(")")?;
        let operand = self.inner(Self::unary)?;
        self.node(ExprKind::Cast(ty, sizes, operand), start)
    }

    fn postfix(&mut self, mut base: Expr) -> Parsed<Expr> {
        while matches!(self.peek().text, "." | "[" | "++" | "--") {
            let (start, operand) = (base.span, Box::new(base));
            let kind = match self.advance().text {
                "++" => ExprKind::Unary(UnaryOp::PostIncrement, operand),
                "--" => ExprKind::Unary(UnaryOp::PostDecrement, operand),
                "[" => {
                    let index = self.inner(Self::expression)?;
                    self.expect("]")?;
                    ExprKind::Index(operand, index)
                }
                _ if self.ahead(1).text == "(" => ExprKind::Method(operand, self.ident()?, self.arguments()?),
                _ => ExprKind::Member(operand, self.ident()?),
            };
            base = self.node(kind, start)?;
        }
        Ok(base)
    }

    fn primary(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = if self.eat("(") {
            let inner = self.inner(Self::expression)?;
            self.expect(")")?;
            ExprKind::Parenthesized(inner)
        } else if let Some(kind) = self.effect_expression()? {
            kind
        } else if let Some(literal) = self.literal()? {
            ExprKind::Literal(literal)
        } else {
            self.name_or_call()?
        };
        self.node(kind, start)
    }

    fn name_or_call(&mut self) -> Parsed<ExprKind> {
        if self.type_length(0).is_some_and(|length| self.ahead(length).text == "(") {
            return Ok(ExprKind::Construct(Box::new(self.ty()?), self.arguments()?));
        }
        if self.peek().kind != TokenKind::Word {
            return Err(self.expected("an expression"));
        }
        let name = self.path()?;
        Ok(if self.at("(") { ExprKind::Call(name, self.arguments()?) } else { ExprKind::Name(name.name) })
    }

    fn literal(&mut self) -> Parsed<Option<Literal>> {
        let token = self.peek();
        let literal = match token.kind {
            TokenKind::Number => Literal::number(token.text).ok_or_else(|| self.expected("a number"))?,
            TokenKind::Character => {
                Literal::Int(unescape(token.text).chars().next().map_or(0, |c| u32::from(c).into()))
            }
            TokenKind::Word if matches!(token.text, "true" | "false") => Literal::Bool(token.text == "true"),
            TokenKind::String => {
                let mut text = String::new();
                while self.peek().kind == TokenKind::String {
                    text += &unescape(self.advance().text);
                }
                return Ok(Some(Literal::String(text)));
            }
            _ => return Ok(None),
        };
        self.advance();
        Ok(Some(literal))
    }
}
