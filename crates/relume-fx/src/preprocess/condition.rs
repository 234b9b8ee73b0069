//! The condition of an `#if`.

use super::{Outcome, Preprocessor, error};
use crate::source::Span;
use crate::syntax::{BinaryOp, Expr, ExprKind, Literal, Token, TokenKind, UnaryOp, parse_expression};

impl Preprocessor<'_> {
    pub(super) fn condition(&mut self, line: &[Token], span: Span) -> Outcome<bool> {
        let tokens = self.expand_line(line)?;
        if tokens.is_empty() {
            return error("this conditional has no condition", span);
        }
        Ok(evaluate(&parse_expression(self.sources, &tokens)?)? != 0)
    }

    /// The 1 or 0 that stands for `defined NAME` or `defined(NAME)`. `next` gives the tokens after `defined`.
    pub(super) fn defined(&mut self, keyword: Token, mut next: impl FnMut() -> Option<Token>) -> Outcome<Token> {
        let name = match next() {
            Some(open) if self.is(open, "(") => next().filter(|_| next().is_some_and(|close| self.is(close, ")"))),
            name => name,
        };
        let defined = self.is_defined(self.macro_name(name.as_slice(), keyword.span)?);
        Ok(self.made_token(TokenKind::Number, u8::from(defined).to_string(), keyword))
    }
}

fn evaluate(expr: &Expr) -> Outcome<i64> {
    Ok(match &expr.kind {
        ExprKind::Literal(Literal::Int(value)) => *value,
        ExprKind::Literal(Literal::Uint(value)) => (*value).into(),
        ExprKind::Literal(Literal::Bool(value)) => (*value).into(),
        ExprKind::Literal(Literal::Float(value)) => *value as i64,
        ExprKind::Name(_) => 0,
        ExprKind::Parenthesized(inner) | ExprKind::Unary(UnaryOp::Plus, inner) => evaluate(inner)?,
        ExprKind::Unary(UnaryOp::Negate, inner) => evaluate(inner)?.wrapping_neg(),
        ExprKind::Unary(UnaryOp::Not, inner) => (evaluate(inner)? == 0).into(),
        ExprKind::Unary(UnaryOp::BitNot, inner) => !evaluate(inner)?,
        ExprKind::Conditional(test, accept, reject) => evaluate(if evaluate(test)? != 0 { accept } else { reject })?,
        ExprKind::Binary(op, left, right) => match (op, evaluate(left)?) {
            (BinaryOp::And, 0) => 0,
            (BinaryOp::Or, left) if left != 0 => 1,
            (_, left) => match op.on_integers(left, evaluate(right)?) {
                Some(value) => value,
                None => return error("division by zero in a conditional", expr.span),
            },
        },
        _ => return error("a conditional may only hold whole numbers and operators", expr.span),
    })
}
