//! Items, types, variables and functions.

use super::{Parsed, Parser};
use crate::source::Diagnostic;
use crate::syntax::types::numeric_type;
use crate::syntax::*;

impl Parser<'_> {
    /// Items up to and with `end`, which is `}` or empty for the end of the file.
    pub(super) fn items(&mut self, end: &str) -> Parsed<Vec<Item>> {
        let mut items = Vec::new();
        while !self.at(end) {
            items.extend(self.member(Self::item)?.map(|(kind, span, trivia)| Item { kind, span, trivia }));
        }
        let trivia = self.leading_trivia();
        let span = self.advance().span;
        if !trivia.leading.is_empty() {
            items.push(Item { kind: ItemKind::Empty, span, trivia });
        }
        Ok(items)
    }

    pub(super) fn braced_items(&mut self) -> Parsed<Vec<Item>> {
        self.expect("{")?;
        self.nested(|parser| parser.items("}"))
    }

    fn item(&mut self) -> Parsed<ItemKind> {
        if self.eat(";") {
            return Ok(ItemKind::Empty);
        }
        if self.eat("namespace") {
            return Ok(ItemKind::Namespace(self.ident()?, self.braced_items()?));
        }
        if let Some(item) = self.technique_or_group()? {
            return Ok(item);
        }
        self.declaration_or_function()
    }

    fn declaration_or_function(&mut self) -> Parsed<ItemKind> {
        let attributes = self.attributes()?;
        // `single` only keeps a buffer from being copied when its effect is cloned.
        if self.at("single") && self.ahead(1).text.ends_with("buffer") {
            self.advance();
        }
        let mut modifiers = self.modifiers();
        if self.at("cbuffer") || self.at("tbuffer") {
            return self.buffer(modifiers);
        }
        let ty = self.ty()?;
        modifiers |= self.modifiers();
        if self.peek().kind == TokenKind::Word && matches!(self.ahead(1).text, "(" | "::") {
            return self.function(attributes, modifiers, ty);
        }
        self.variables(modifiers, ty).map(ItemKind::Declaration)
    }

    fn buffer(&mut self, modifiers: Modifiers) -> Parsed<ItemKind> {
        let Ident { name: keyword, span } = self.ident()?;
        let name = self.optional_ident().unwrap_or(Ident { name: "".into(), span });
        let header = self.variable_header(name)?;
        let members = self.braced_items()?;
        Ok(ItemKind::Buffer(Buffer { modifiers, is_texture_buffer: &*keyword == "tbuffer", header, members }))
    }

    pub(super) fn attributes(&mut self) -> Parsed<Vec<Attribute>> {
        let mut attributes = Vec::new();
        while self.eat("[") {
            let name = self.ident()?;
            let arguments = if self.at("(") { self.arguments()? } else { Vec::new() };
            self.expect("]")?;
            attributes.push(Attribute { name, arguments });
        }
        Ok(attributes)
    }

    /// The modifier `offset` lexemes ahead. `point`, `sample` and others are names unless a word follows.
    fn modifier_ahead(&self, offset: usize) -> Option<Modifiers> {
        let word = self.ahead(offset).text;
        let modifier = match word {
            // Defaults, and hints that change no result.
            "linear" | "inline" | "volatile" | "precise" | "export" | "snorm" | "unorm" | "globallycoherent" => {
                Modifiers::empty()
            }
            _ => Modifiers::KEYWORDS.iter().find(|(keyword, _)| *keyword == word)?.1,
        };
        (self.ahead(offset + 1).kind == TokenKind::Word).then_some(modifier)
    }

    pub(super) fn modifiers(&mut self) -> Modifiers {
        let mut modifiers = Modifiers::empty();
        modifiers.set(Modifiers::ROW_MAJOR_BY_DEFAULT, self.peek().row_major_by_default);
        while let Some(modifier) = self.modifier_ahead(0) {
            modifiers |= modifier;
            self.advance();
        }
        modifiers
    }

    /// The number of lexemes in the modifiers and the type that start `offset` ahead, if a known type does.
    pub(super) fn type_length(&self, offset: usize) -> Option<usize> {
        let mut at = offset;
        while self.modifier_ahead(at).is_some() || matches!(self.ahead(at).text, "unsigned" | "struct") {
            at += 1;
        }
        while self.ahead(at + 1).text == "::" {
            at += 2;
        }
        let word = self.ahead(at);
        if word.kind != TokenKind::Word {
            return None;
        }
        if matches!(word.text, "vector" | "matrix") && self.ahead(at + 1).text == "<" {
            return (at + 2..at + 9).find(|&end| self.ahead(end).text == ">").map(|end| end + 1 - offset);
        }
        (self.type_names.contains(word.text) || numeric_type(word.text).is_some()).then_some(at + 1 - offset)
    }

    pub(super) fn at_declaration(&self) -> bool {
        let (first, second) = (self.peek(), self.ahead(1));
        let is_generic = || Object::named(first.text).is_some() || matches!(first.text, "vector" | "matrix");
        first.kind == TokenKind::Word
            && match second.text {
                "<" => is_generic(),
                "{" => first.text == "struct",
                "::" => self.type_length(0).is_some_and(|length| self.ahead(length).kind == TokenKind::Word),
                _ => second.kind == TokenKind::Word,
            }
    }

    pub(super) fn ty(&mut self) -> Parsed<Type> {
        let start = self.peek();
        if start.kind != TokenKind::Word {
            return Err(self.expected("a type"));
        }
        let kind = match start.text {
            "struct" | "class" | "interface" => self.structure()?,
            "unsigned" => {
                self.advance();
                let shape = numeric_type(self.peek().text).inspect(|_| _ = self.advance()).map(|(_, shape)| shape);
                TypeKind::Numeric(Scalar::Uint, shape.unwrap_or(Shape::Scalar))
            }
            "vector" | "matrix" if self.ahead(1).text == "<" => self.nested(Self::generic_numeric)?,
            word if self.type_names.contains(word) || self.ahead(1).text == "::" => TypeKind::Named(self.path()?.name),
            word => {
                self.advance();
                match (numeric_type(word), word) {
                    (Some((scalar, shape)), _) => TypeKind::Numeric(scalar, shape),
                    (_, "void") => TypeKind::Void,
                    _ => match Object::named(word) {
                        Some(object) => TypeKind::Object(object, self.nested(Self::element_type)?),
                        None => return Err(Box::new(Diagnostic::error(format!("unknown type `{word}`"), start.span))),
                    },
                }
            }
        };
        Ok(Type { kind, span: self.since(start.span) })
    }

    /// `<float4>` or `<float4, 8>` after an object's name. Sample and control point counts are not kept.
    fn element_type(&mut self) -> Parsed<Option<Box<Type>>> {
        if !self.eat("<") {
            return Ok(None);
        }
        self.modifiers();
        let element = self.ty()?;
        if self.eat(",") {
            self.angled_expression()?;
        }
        self.expect_closing_angle()?;
        Ok(Some(Box::new(element)))
    }

    /// `vector<float, 3>` or `matrix<float, 4, 3>`.
    fn generic_numeric(&mut self) -> Parsed<TypeKind> {
        let is_matrix = self.advance().text == "matrix";
        self.expect("<")?;
        let element = self.ty()?;
        let TypeKind::Numeric(scalar, Shape::Scalar) = element.kind else {
            return Err(Box::new(Diagnostic::error("expected a scalar type", element.span)));
        };
        let mut size = || {
            self.expect(",")?;
            match Literal::number(self.peek().text) {
                Some(Literal::Int(size @ 1..=4)) => Ok((size as u8, self.advance()).0),
                _ => Err(self.expected("a size from 1 to 4")),
            }
        };
        let shape = if is_matrix { Shape::Matrix(size()?, size()?) } else { Shape::Vector(size()?) };
        self.expect_closing_angle()?;
        Ok(TypeKind::Numeric(scalar, shape))
    }

    fn structure(&mut self) -> Parsed<TypeKind> {
        let is_interface = self.advance().text == "interface";
        let word = self.peek().text;
        let name = self.optional_ident();
        if let Some(name) = &name {
            self.type_names.insert(word);
            if !self.at("{") && !self.at(":") {
                return Ok(TypeKind::Named(name.name.clone()));
            }
        }
        let mut bases = Vec::new();
        while self.eat(if bases.is_empty() { ":" } else { "," }) {
            bases.push(self.path()?);
        }
        Ok(TypeKind::Struct(Box::new(Struct { name, is_interface, bases, members: self.braced_items()? })))
    }

    /// A declaration with its `;`.
    pub(super) fn declaration(&mut self) -> Parsed<Declaration> {
        let modifiers = self.modifiers();
        let ty = self.ty()?;
        let modifiers = modifiers | self.modifiers();
        self.variables(modifiers, ty)
    }

    fn variables(&mut self, modifiers: Modifiers, ty: Type) -> Parsed<Declaration> {
        let mut variables = Vec::new();
        while (variables.is_empty() && !self.at(";")) || self.eat(",") {
            if modifiers.contains(Modifiers::TYPEDEF) {
                self.type_names.insert(self.peek().text);
            }
            variables.push(self.variable()?);
        }
        self.expect(";")?;
        Ok(Declaration { modifiers, ty, variables })
    }

    fn variable(&mut self) -> Parsed<Variable> {
        let name = self.ident()?;
        let mut variable = self.variable_header(name)?;
        if self.at("{") {
            variable.initializer = Some(self.state_object()?);
        } else if self.eat("=") {
            variable.initializer = Some(self.initializer()?);
        }
        Ok(variable)
    }

    /// All that may follow a name but an initialiser.
    fn variable_header(&mut self, name: Ident) -> Parsed<Variable> {
        let (mut sizes, mut registers, mut semantic, mut pack_offset) = (Vec::new(), Vec::new(), None, None);
        while self.eat("[") {
            if sizes.len() == super::MAX_NESTING {
                return Err(self.give_up(format!("array nesting is more than {} levels deep", sizes.len())));
            }
            sizes.push(if self.at("]") { None } else { Some(self.expression()?) });
            self.expect("]")?;
        }
        while self.eat(":") {
            match self.peek().text {
                _ if self.ahead(1).text != "(" => semantic = Some(self.ident()?),
                "packoffset" => pack_offset = Some(self.pack_offset()?),
                _ => registers.push(self.register()?),
            }
        }
        let annotations = self.annotations()?;
        Ok(Variable { name, sizes, semantic, registers, pack_offset, annotations, initializer: None })
    }

    fn register(&mut self) -> Parsed<Register> {
        let start = self.peek().span;
        self.expect("register")?;
        self.expect("(")?;
        let profile = if self.ahead(1).text == "," { Some((self.ident()?, self.advance()).0) } else { None };
        let (class, mut index) = self.register_name()?;
        if self.eat("[") {
            let offset: u32 = self.peek().text.parse().map_err(|_| self.expected("a number"))?;
            index = index.saturating_add(offset);
            self.advance();
            self.expect("]")?;
        }
        self.expect(")")?;
        Ok(Register { profile, class, index, span: self.since(start) })
    }

    fn register_name(&mut self) -> Parsed<(char, u32)> {
        let mut characters = self.peek().text.chars();
        let class = characters.next().filter(char::is_ascii_alphabetic);
        let index = if characters.as_str().is_empty() { Some(0) } else { characters.as_str().parse::<u16>().ok() };
        let (class, index) = class.zip(index).ok_or_else(|| self.expected("a register such as `c0`"))?;
        self.advance();
        Ok((class.to_ascii_lowercase(), index.into()))
    }

    fn pack_offset(&mut self) -> Parsed<u32> {
        self.expect("packoffset")?;
        self.expect("(")?;
        let mut offset = self.register_name()?.1 * 4;
        if self.eat(".") {
            let names = ["x", "y", "z", "w", "r", "g", "b", "a"];
            let component = names.iter().position(|name| self.at(name));
            offset += component.ok_or_else(|| self.expected("`x`, `y`, `z` or `w`"))? as u32 % 4;
            self.advance();
        }
        self.expect(")")?;
        Ok(offset)
    }

    fn function(&mut self, attributes: Vec<Attribute>, modifiers: Modifiers, result: Type) -> Parsed<ItemKind> {
        let name = self.path()?;
        self.expect("(")?;
        let mut parameters = Vec::new();
        self.eat("void");
        while (parameters.is_empty() && !self.at(")")) || self.eat(",") {
            let modifiers = self.modifiers();
            let ty = self.ty()?;
            parameters.push(Parameter { modifiers: modifiers | self.modifiers(), ty, variable: self.variable()? });
        }
        self.expect(")")?;
        let semantic = self.variable_header(name.clone())?.semantic;
        let body = if self.eat(";") { None } else { Some(self.block()?) };
        Ok(ItemKind::Function(Function { attributes, modifiers, result, name, parameters, semantic, body }))
    }
}
