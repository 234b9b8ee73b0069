//! Statements.

use super::{Parsed, Parser};
use crate::syntax::*;

/// The most `else if`s in a row. Each is a level of nesting to the compilers that follow.
const MAX_BRANCHES: usize = 128;

impl Parser<'_> {
    pub(super) fn block(&mut self) -> Parsed<Vec<Statement>> {
        self.expect("{")?;
        let statements = self.statements_until(&["}"])?;
        self.expect("}")?;
        Ok(statements)
    }

    fn statements_until(&mut self, ends: &[&str]) -> Parsed<Vec<Statement>> {
        let mut statements = Vec::new();
        while !ends.contains(&self.peek().text) {
            statements.extend(self.statement()?);
        }
        let trivia = self.leading_trivia();
        if !trivia.leading.is_empty() {
            statements.push(Statement { kind: StatementKind::Empty, span: self.peek().span, trivia, unroll: None });
        }
        Ok(statements)
    }

    fn statement(&mut self) -> Parsed<Option<Statement>> {
        let parsed = self.nested(|parser| parser.member(|parser| Ok((parser.unroll()?, parser.statement_kind()?))))?;
        Ok(parsed.map(|((unroll, kind), span, trivia)| Statement { kind, span, trivia, unroll }))
    }

    fn unroll(&mut self) -> Parsed<Option<Box<Expr>>> {
        let unroll =
            self.attributes()?.into_iter().find(|attribute| attribute.name.name.eq_ignore_ascii_case("unroll"));
        Ok(unroll.and_then(|mut unroll| unroll.arguments.pop()).map(Box::new))
    }

    fn body(&mut self) -> Parsed<Vec<Statement>> {
        if self.at("{") { self.block() } else { Ok(self.statement()?.into_iter().collect()) }
    }

    fn statement_kind(&mut self) -> Parsed<StatementKind> {
        match self.peek().text {
            "{" => self.block().map(StatementKind::Block),
            "if" => self.branches(),
            "for" => self.for_loop(),
            "while" | "do" => self.while_loop(),
            "switch" => self.switch(),
            "break" | "continue" | "discard" | "return" => self.jump(),
            "else" | "case" => Err(self.expected("a statement")),
            _ => self.simple_statement(),
        }
    }

    fn jump(&mut self) -> Parsed<StatementKind> {
        let kind = match self.advance().text {
            "break" => StatementKind::Break,
            "continue" => StatementKind::Continue,
            "discard" => StatementKind::Discard,
            _ => return self.expression_before(";").map(StatementKind::Return),
        };
        self.expect(";")?;
        Ok(kind)
    }

    fn simple_statement(&mut self) -> Parsed<StatementKind> {
        if self.at_declaration() {
            return Ok(StatementKind::Declaration(Box::new(self.declaration()?)));
        }
        Ok(self.expression_before(";")?.map_or(StatementKind::Empty, StatementKind::Expr))
    }

    /// An expression or nothing, and then `end`.
    fn expression_before(&mut self, end: &str) -> Parsed<Option<Expr>> {
        let expression = if self.at(end) { None } else { Some(self.expression()?) };
        self.expect(end)?;
        Ok(expression)
    }

    /// A keyword and an expression in parentheses.
    fn condition(&mut self, keyword: &str) -> Parsed<Expr> {
        self.expect(keyword)?;
        self.expect("(")?;
        let condition = self.expression()?;
        self.expect(")")?;
        Ok(condition)
    }

    fn branches(&mut self) -> Parsed<StatementKind> {
        let mut branches = Vec::new();
        while branches.len() <= MAX_BRANCHES {
            branches.push((self.condition("if")?, self.body()?));
            if !self.eat("else") {
                return Ok(StatementKind::If(branches, Vec::new()));
            }
            self.attributes()?;
            if !self.at("if") {
                return Ok(StatementKind::If(branches, self.body()?));
            }
        }
        Err(self.give_up(format!("`else if` nesting is more than {MAX_BRANCHES} branches deep")))
    }

    fn while_loop(&mut self) -> Parsed<StatementKind> {
        if !self.eat("do") {
            return Ok(StatementKind::While(self.condition("while")?, self.body()?));
        }
        let kind = StatementKind::DoWhile(self.body()?, self.condition("while")?);
        self.expect(";")?;
        Ok(kind)
    }

    fn for_loop(&mut self) -> Parsed<StatementKind> {
        self.expect("for")?;
        self.expect("(")?;
        let span = self.peek().span;
        let start = Statement {
            kind: self.simple_statement()?,
            span: self.since(span),
            trivia: Trivia::default(),
            unroll: None,
        };
        let (condition, step) = (self.expression_before(";")?, self.expression_before(")")?);
        Ok(StatementKind::For(Box::new(For { start, condition, step, body: self.body()? })))
    }

    fn switch(&mut self) -> Parsed<StatementKind> {
        let selector = self.condition("switch")?;
        self.expect("{")?;
        let mut cases = Vec::new();
        while !self.eat("}") {
            let mut labels = Vec::new();
            while labels.is_empty() || self.at("case") || self.at("default") {
                labels.push(if self.eat("default") {
                    None
                } else {
                    Some(self.expect("case").and_then(|()| self.expression())?)
                });
                self.expect(":")?;
            }
            cases.push(Case { labels, body: self.statements_until(&["case", "default", "}"])? });
        }
        Ok(StatementKind::Switch(selector, cases))
    }
}
