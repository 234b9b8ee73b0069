//! What the effect framework adds to HLSL: techniques, passes, states, annotations and `compile`.

use super::{Parsed, Parser};
use crate::syntax::*;

impl Parser<'_> {
    fn at_any_case(&self, keyword: &str) -> bool {
        self.peek().text.eq_ignore_ascii_case(keyword)
    }

    pub(super) fn technique_or_group(&mut self) -> Parsed<Option<ItemKind>> {
        if self.eat("fxgroup") {
            let (name, annotations) = (self.ident()?, self.annotations()?);
            return Ok(Some(ItemKind::Group(Group { name, annotations, members: self.braced_items()? })));
        }
        let keywords = [("technique", 9), ("technique10", 10), ("technique11", 11)];
        let Some(&(_, version)) = keywords.iter().find(|(keyword, _)| self.at_any_case(keyword)) else {
            return Ok(None);
        };
        self.advance();
        let (name, annotations) = (self.optional_ident(), self.annotations()?);
        self.expect("{")?;
        let mut passes = Vec::new();
        while !self.eat("}") {
            if !self.eat(";") {
                passes.extend(self.member(Self::pass)?.map(|(pass, span, trivia)| Pass { span, trivia, ..pass }));
            }
        }
        Ok(Some(ItemKind::Technique(Technique { version, name, annotations, passes })))
    }

    fn pass(&mut self) -> Parsed<Pass> {
        if !self.at_any_case("pass") {
            return Err(self.expected("`pass`"));
        }
        let span = self.advance().span;
        let (name, annotations) = (self.optional_ident(), self.annotations()?);
        Ok(Pass { name, annotations, states: self.states()?, span, trivia: Trivia::default() })
    }

    pub(super) fn annotations(&mut self) -> Parsed<Vec<Declaration>> {
        let mut annotations = Vec::new();
        if self.eat("<") {
            while !self.eat_closing_angle() {
                if !self.eat(";") {
                    annotations.push(self.nested(Self::declaration)?);
                }
            }
        }
        Ok(annotations)
    }

    fn states(&mut self) -> Parsed<Vec<State>> {
        self.expect("{")?;
        let mut states = Vec::new();
        while !self.eat("}") {
            if !self.eat(";")
                && let Some(((name, index, value), span, trivia)) = self.member(Self::state)?
            {
                states.push(State { name, index, value, span, trivia });
            }
        }
        Ok(states)
    }

    fn state(&mut self) -> Parsed<(Ident, Option<Expr>, StateValue)> {
        let name = self.ident()?;
        let mut index = None;
        if self.eat("[") {
            index = Some(self.expression()?);
            self.expect("]")?;
        }
        let value = if self.at("(") {
            StateValue::Call(self.arguments()?)
        } else {
            self.expect("=")?;
            StateValue::Assign(self.initializer()?)
        };
        self.expect(";")?;
        Ok((name, index, value))
    }

    /// The braces after `BlendState b`: its states, or a list of them for an array.
    pub(super) fn state_object(&mut self) -> Parsed<Expr> {
        let start = self.peek().span;
        let kind = self.nested(|parser| match parser.ahead(1).text {
            "{" => parser.list(Self::state_object),
            _ => parser.states().map(ExprKind::States),
        })?;
        Ok(Expr { kind, span: self.since(start) })
    }

    /// The expression that starts here, if it is one of the effect framework's.
    pub(super) fn effect_expression(&mut self) -> Parsed<Option<ExprKind>> {
        let next = self.ahead(1);
        Ok(Some(match self.peek().text {
            "<" => {
                self.advance();
                let inner = self.angled_expression()?;
                self.expect_closing_angle()?;
                ExprKind::Reference(Box::new(inner))
            }
            "sampler_state" | "stateblock_state" => {
                self.advance();
                ExprKind::States(self.nested(Self::states)?)
            }
            "compile" if next.kind == TokenKind::Word => self.compile(false)?,
            "CompileShader" if next.text == "(" => self.compile(true)?,
            "compile_fragment" if next.kind == TokenKind::Word => self.compile(false).map(|_| ExprKind::Assembly)?,
            // The values of the state `VertexBlend`.
            word if self.peek().kind == TokenKind::Number && word[1..].eq_ignore_ascii_case("weights") => {
                ExprKind::Name(self.advance().text.into())
            }
            _ if self.at_assembly() => self.assembly()?,
            _ => return Ok(None),
        }))
    }

    fn compile(&mut self, is_call: bool) -> Parsed<ExprKind> {
        self.advance();
        let punctuation = |parser: &mut Self, text| if is_call { parser.expect(text) } else { Ok(()) };
        punctuation(self, "(")?;
        let profile = self.ident()?;
        punctuation(self, ",")?;
        let (function, arguments) = (self.path()?, self.arguments()?);
        punctuation(self, ")")?;
        Ok(ExprKind::Compile(Box::new(Compile { profile, function, arguments })))
    }

    fn at_assembly(&self) -> bool {
        self.ahead(1).text == "{" && ["asm", "decl", "asm_fragment"].iter().any(|word| self.at_any_case(word))
    }

    fn assembly(&mut self) -> Parsed<ExprKind> {
        while self.at_assembly() {
            while !self.at("}") && !self.at("") {
                self.advance();
            }
            self.expect("}")?;
        }
        self.leading_trivia();
        Ok(ExprKind::Assembly)
    }
}
