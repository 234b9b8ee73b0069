//! Prints the syntax tree as HLSL again, for the effect's block.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::hlsl::comments;
use crate::source::Sources;
use crate::syntax::*;

/// A list longer than this has its elements on lines of their own.
const LONG_LIST: usize = 100;

/// Expressions with commas between them.
pub(in crate::hlsl) fn list(exprs: &[Expr]) -> String {
    Printer::new(&Sources::default(), &|_| String::new(), &FxHashMap::default()).list(exprs)
}

pub(super) fn quote(text: &str) -> String {
    let mut quoted = String::from('"');
    for (at, character) in text.char_indices() {
        match character {
            '"' | '\\' => quoted.extend(['\\', character]),
            '*' if text[..at].ends_with('/') || text[at + 1..].starts_with('/') => quoted += r"\x2A",
            _ if character.is_ascii_control() => quoted += &format!(r"\x{:02X}", character as u8),
            _ => quoted.push(character),
        }
    }
    quoted + "\""
}

/// What the translator adds to a parameter's declaration.
#[derive(Default)]
pub(super) struct Additions {
    pub has_twin: bool,
    /// The name of its twin, if that does not follow from its own.
    pub twin: Option<String>,
    /// Whether its matrices are `row_major`, which a `typedef` or a struct's members may have said.
    pub is_by_rows: bool,
    pub register: Option<u32>,
}

pub(super) struct Printer<'p> {
    sources: &'p Sources,
    /// The text for a `compile` expression or an assembly block.
    shader: &'p dyn Fn(&Expr) -> String,
    parameters: &'p FxHashMap<*const Variable, Additions>,
    /// The names of the variables, functions and types that the text refers to.
    pub mentioned: Vec<Arc<str>>,
}

impl<'p> Printer<'p> {
    pub fn new(
        sources: &'p Sources,
        shader: &'p dyn Fn(&Expr) -> String,
        parameters: &'p FxHashMap<*const Variable, Additions>,
    ) -> Self {
        Self { sources, shader, parameters, mentioned: Vec::new() }
    }

    /// `lines` with the comments of their node.
    pub fn commented(&self, trivia: &Trivia, lines: &str) -> String {
        let mut text = String::new();
        comments::leading(&mut text, 0, trivia, self.sources);
        let start = text.len();
        text.extend([lines, if lines.is_empty() { "" } else { "\n" }]);
        comments::trailing(&mut text, start, 0, trivia, self.sources);
        text
    }

    /// The block has no namespaces, so a name is printed without its path.
    fn mention(&mut self, name: &str) -> String {
        let name = name.rsplit("::").next().unwrap_or(name);
        self.mentioned.push(name.into());
        name.to_owned()
    }

    fn list(&mut self, exprs: &[Expr]) -> String {
        exprs.iter().map(|expr| self.expr(expr)).collect::<Vec<_>>().join(", ")
    }

    pub fn expr(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Literal(value) => literal(value),
            ExprKind::Name(name) => self.mention(name),
            ExprKind::Parenthesized(inner) => ["(", &self.expr(inner), ")"].concat(),
            ExprKind::Reference(inner) => ["<", &self.expr(inner), ">"].concat(),
            ExprKind::Unary(op, operand) => unary(*op, &self.expr(operand)),
            ExprKind::Binary(op, left, right) => self.infix(left, &[" ", op.symbol(), " "], right),
            ExprKind::Assign(op, left, right) => self.infix(left, &[" ", op.map_or("", BinaryOp::symbol), "= "], right),
            ExprKind::Comma(left, right) => self.infix(left, &[", "], right),
            ExprKind::Conditional(test, accept, reject) => {
                self.infix(test, &[" ? "], accept) + " : " + &self.expr(reject)
            }
            ExprKind::Index(base, index) => self.infix(base, &["["], index) + "]",
            ExprKind::Member(base, name) => self.expr(base) + "." + &name.name,
            ExprKind::Compile(_) | ExprKind::Assembly => (self.shader)(expr),
            _ => self.bracketed(expr),
        }
    }

    fn infix(&mut self, left: &Expr, operator: &[&str], right: &Expr) -> String {
        self.expr(left) + &operator.concat() + &self.expr(right)
    }

    fn bracketed(&mut self, expr: &Expr) -> String {
        match &expr.kind {
            ExprKind::Cast(ty, sizes, operand) => {
                format!("({}{}){}", self.ty(ty), self.sizes(sizes.iter().map(Some)), self.expr(operand))
            }
            ExprKind::Construct(ty, arguments) => format!("{}({})", self.ty(ty), self.list(arguments)),
            ExprKind::Call(name, arguments) => format!("{}({})", self.mention(&name.name), self.list(arguments)),
            ExprKind::Method(object, name, arguments) => {
                format!("{}.{}({})", self.expr(object), name.name, self.list(arguments))
            }
            ExprKind::States(states) => format!("sampler_state {}", self.states(states)),
            ExprKind::List(elements) => {
                let elements: Vec<_> = elements.iter().map(|element| self.expr(element)).collect();
                let is_long = elements.iter().map(String::len).sum::<usize>() > LONG_LIST;
                if is_long { braces(&elements.join(",\n")) } else { format!("{{ {} }}", elements.join(", ")) }
            }
            _ => String::new(),
        }
    }

    fn sizes<'e>(&mut self, sizes: impl Iterator<Item = Option<&'e Expr>>) -> String {
        sizes.map(|size| format!("[{}]", size.map_or_default(|size| self.expr(size)))).collect()
    }

    fn states(&mut self, states: &[State]) -> String {
        let mut lines = String::new();
        for state in states {
            let target = format!("{}{}", state.name.name, self.sizes(state.index.iter().map(Some)));
            let line = match &state.value {
                StateValue::Assign(value) => format!("{target} = {};", self.expr(value)),
                StateValue::Call(arguments) => format!("{target}({});", self.list(arguments)),
            };
            lines += &self.commented(&state.trivia, &line);
        }
        braces(&lines)
    }

    /// The braces of a state object, or a list of them.
    fn state_object(&mut self, value: &Expr) -> Option<String> {
        match &value.kind {
            ExprKind::States(states) => Some(self.states(states)),
            ExprKind::List(all) if !all.is_empty() => {
                Some(braces(&all.iter().map(|each| self.state_object(each)).collect::<Option<Vec<_>>>()?.join(",\n")))
            }
            _ => None,
        }
    }

    fn ty(&mut self, ty: &Type) -> String {
        match &ty.kind {
            TypeKind::Void => "void".to_owned(),
            TypeKind::Numeric(scalar, shape) => crate::hlsl::ty::Ty::Numeric(*scalar, *shape).to_string(),
            // Only the spelling tells Direct3D 10's sampler, which sets every state, from Direct3D 9's.
            TypeKind::Object(Object::Sampler(None), _) if self.sources.text(ty.span) == "SamplerState" => {
                "SamplerState".to_owned()
            }
            TypeKind::Object(object, None) => object.name().to_owned(),
            TypeKind::Object(object, Some(element)) => format!("{}<{}>", object.name(), self.ty(element)),
            TypeKind::Named(name) => self.mention(name),
            TypeKind::Struct(definition) => {
                let mut lines = String::new();
                for member in &definition.members {
                    if let ItemKind::Declaration(field) = &member.kind {
                        lines += &(self.declaration(field) + "\n");
                    }
                }
                let keyword = if definition.is_interface { "interface" } else { "struct" };
                let name = definition.name.as_ref().map_or_default(|name| format!("{} ", name.name));
                let bases: Vec<_> = definition.bases.iter().map(|base| self.mention(&base.name)).collect();
                let bases = if bases.is_empty() { String::new() } else { format!(": {} ", bases.join(", ")) };
                format!("{keyword} {name}{bases}{}", braces(&lines))
            }
        }
    }

    fn typed(&mut self, mut modifiers: Modifiers, ty: &Type) -> String {
        if matches!(ty.kind, TypeKind::Numeric(_, Shape::Matrix(..))) && modifiers.is_row_major() {
            modifiers |= Modifiers::ROW_MAJOR;
        }
        let mut text = String::new();
        for &(keyword, flags) in Modifiers::KEYWORDS {
            if modifiers.contains(flags) {
                modifiers -= flags;
                text.extend([keyword, " "]);
            }
        }
        text + &self.ty(ty)
    }

    pub fn declaration(&mut self, declaration: &Declaration) -> String {
        self.declaration_of(declaration.modifiers, &declaration.ty, &declaration.variables)
    }

    pub fn declaration_of(&mut self, mut modifiers: Modifiers, ty: &Type, variables: &[Variable]) -> String {
        if let Some(added) = variables.iter().find_map(|variable| self.parameters.get(&std::ptr::from_ref(variable))) {
            modifiers -= Modifiers::STATIC | Modifiers::IN;
            modifiers.set(Modifiers::ROW_MAJOR, added.is_by_rows);
        }
        let typed = self.typed(modifiers, ty);
        let is_old_sampler = matches!(ty.kind, TypeKind::Object(Object::Sampler(_), _) | TypeKind::Named(_))
            && !typed.ends_with("SamplerState");
        let variables: Vec<_> = variables.iter().map(|variable| self.variable(variable, is_old_sampler)).collect();
        format!("{typed}{}{};", if variables.is_empty() { "" } else { " " }, variables.join(", "))
    }

    pub fn variable(&mut self, variable: &Variable, is_old_sampler: bool) -> String {
        let added = self.parameters.get(&std::ptr::from_ref(variable));
        let mut text = format!("{}{}", variable.name.name, self.sizes(variable.sizes.iter().map(Option::as_ref)));
        text.extend(variable.semantic.iter().map(|semantic| format!(" : {}", semantic.name)));
        for Register { profile, class, index, .. } in &variable.registers {
            let profile = profile.as_ref().map_or_default(|profile| format!("{}, ", profile.name));
            text += &format!(" : register({profile}{class}{index})");
        }
        text.extend(added.and_then(|added| added.register).map(|index| format!(" : register(c{index})")));
        text.extend(
            variable
                .pack_offset
                .map(|offset| format!(" : packoffset(c{}{})", offset / 4, ["", ".y", ".z", ".w"][offset as usize % 4])),
        );
        let twin =
            added.and_then(|added| added.twin.as_ref()).map(|twin| format!("string WgslName = {};", quote(twin)));
        text += &self.annotations(&variable.annotations, twin);
        let Some(value) = &variable.initializer else { return text };
        match (!is_old_sampler).then(|| self.state_object(value)).flatten() {
            Some(states) => format!("{text} {states}"),
            None => format!("{text} = {}", self.expr(value)),
        }
    }

    pub fn annotations(&mut self, annotations: &[Declaration], last: Option<String>) -> String {
        let all: Vec<_> = annotations.iter().map(|annotation| self.declaration(annotation)).chain(last).collect();
        if all.is_empty() { String::new() } else { format!(" <{}>", all.join(" ")) }
    }

    pub fn technique(&mut self, technique: &Technique) -> String {
        let named = |name: &Option<Ident>| name.as_ref().map_or_default(|name| format!(" {}", name.name));
        let mut passes = String::new();
        for pass in &technique.passes {
            let text = format!(
                "pass{}{} {}",
                named(&pass.name),
                self.annotations(&pass.annotations, None),
                self.states(&pass.states)
            );
            passes += &self.commented(&pass.trivia, &text);
        }
        let version = if technique.version == 9 { String::new() } else { technique.version.to_string() };
        format!(
            "technique{version}{}{} {}",
            named(&technique.name),
            self.annotations(&technique.annotations, None),
            braces(&passes)
        )
    }

    pub fn function(&mut self, function: &Function) -> String {
        let mut parameter = |each: &Parameter| {
            format!("{} {}", self.typed(each.modifiers, &each.ty), self.variable(&each.variable, false))
        };
        let parameters = function.parameters.iter().map(&mut parameter).collect::<Vec<_>>().join(", ");
        let body = function.body.as_ref().map_or(";".to_owned(), |body| format!(" {}", self.block(body)));
        format!("{} {}({parameters}){body}", self.ty(&function.result), function.name.name)
    }

    fn block(&mut self, statements: &[Statement]) -> String {
        braces(&statements.iter().map(|statement| self.statement(statement) + "\n").collect::<String>())
    }

    fn statement(&mut self, statement: &Statement) -> String {
        let optional = |printer: &mut Self, expr: &Option<Expr>| {
            expr.as_ref().map_or_default(|expr| format!(" {}", printer.expr(expr)))
        };
        match &statement.kind {
            StatementKind::Empty => ";".to_owned(),
            StatementKind::Declaration(declaration) => self.declaration(declaration),
            StatementKind::Expr(expr) => self.expr(expr) + ";",
            StatementKind::Block(inner) => self.block(inner),
            StatementKind::If(branches, otherwise) => {
                let mut all: Vec<_> = branches
                    .iter()
                    .map(|(test, body)| format!("if ({}) {}", self.expr(test), self.block(body)))
                    .collect();
                all.extend((!otherwise.is_empty()).then(|| self.block(otherwise)));
                all.join(" else ")
            }
            StatementKind::For(parts) => {
                let (start, condition, step) =
                    (self.statement(&parts.start), optional(self, &parts.condition), optional(self, &parts.step));
                format!("for ({start}{condition};{step}) {}", self.block(&parts.body))
            }
            StatementKind::While(test, body) => format!("while ({}) {}", self.expr(test), self.block(body)),
            StatementKind::DoWhile(body, test) => format!("do {} while ({});", self.block(body), self.expr(test)),
            StatementKind::Switch(selector, cases) => {
                let mut lines = String::new();
                for case in cases {
                    lines.extend(case.labels.iter().map(|label| {
                        label.as_ref().map_or("default: ".to_owned(), |label| format!("case {}: ", self.expr(label)))
                    }));
                    lines += &(self.block(&case.body) + "\n");
                }
                format!("switch ({}) {}", self.expr(selector), braces(&lines))
            }
            StatementKind::Break => "break;".to_owned(),
            StatementKind::Continue => "continue;".to_owned(),
            StatementKind::Discard => "discard;".to_owned(),
            StatementKind::Return(value) => format!("return{};", optional(self, value)),
        }
    }
}

/// `lines`, indented between braces.
pub(super) fn braces(lines: &str) -> String {
    let indented: String = lines
        .trim_matches('\n')
        .lines()
        .map(|line| if line.is_empty() { "\n".to_owned() } else { format!("    {line}\n") })
        .collect();
    if indented.is_empty() { "{}".to_owned() } else { format!("{{\n{indented}}}") }
}

fn literal(literal: &Literal) -> String {
    match literal {
        Literal::Bool(value) => value.to_string(),
        Literal::Int(value @ 0x1_0000..0x8000_0000) => format!("{value:#X}"),
        Literal::Uint(value @ 0x8000_0000..) => format!("{value:#X}"),
        Literal::Int(value) => value.to_string(),
        Literal::Uint(value) => format!("{value}u"),
        Literal::Float(value) if value.is_infinite() => "1.#INF".to_owned(),
        Literal::Float(value) => format!("{value:?}"),
        Literal::String(text) => quote(text),
    }
}

fn unary(op: UnaryOp, operand: &str) -> String {
    let (before, after) = match op {
        UnaryOp::Plus => ("+", ""),
        UnaryOp::Negate => ("-", ""),
        UnaryOp::Not => ("!", ""),
        UnaryOp::BitNot => ("~", ""),
        UnaryOp::PreIncrement => ("++", ""),
        UnaryOp::PreDecrement => ("--", ""),
        UnaryOp::PostIncrement => ("", "++"),
        UnaryOp::PostDecrement => ("", "--"),
    };
    [before, if !before.is_empty() && operand.starts_with(['+', '-']) { " " } else { "" }, operand, after].concat()
}
