//! The first round of loading: types, constants, functions and parameters.

use std::sync::Arc;

use super::load::{Loader, ObjectTwin, Placement};
use super::{Annotation, AnnotationValue, Member, Object, ObjectId, Parameter, Scalar, Shape, Struct, Type, layout};
use crate::evaluate::{Evaluated, Fault, Global, bounded, leaves};
use crate::shader;
use crate::source::Span;
use crate::syntax::{
    self, Buffer, Declaration, Dimension, Expr, ExprKind, Item, ItemKind, Literal, Modifiers, Variable,
};

/// The most 16-byte rows in all of an effect's parameters and constants.
const MAX_ROWS: usize = 1 << 18;
/// The annotation that names a parameter's twin.
const WGSL_NAME: &str = "WgslName";

impl<'u> Loader<'u> {
    pub fn declare_items(&mut self, items: &'u [Item], buffer: Option<&'u Buffer>) {
        for item in items {
            match &item.kind {
                ItemKind::Declaration(declaration) => _ = self.attempt(|this| this.declare(declaration, buffer)),
                ItemKind::Function(function) if function.body.is_some() => {
                    self.effect.scope.functions.entry(function.name.name.clone()).or_default().push(function.clone());
                }
                ItemKind::Buffer(buffer) => self.declare_items(&buffer.members, Some(buffer)),
                ItemKind::Namespace(_, items) => self.declare_items(items, None),
                ItemKind::Technique(technique) => self.pending_techniques.push((None, technique)),
                ItemKind::Group(group) => {
                    self.pending_techniques.extend(group.members.iter().filter_map(|item| match &item.kind {
                        ItemKind::Technique(technique) => Some((Some(group), technique)),
                        _ => None,
                    }));
                }
                ItemKind::Function(_) | ItemKind::Empty => {}
            }
        }
    }

    fn declare(&mut self, declaration: &'u Declaration, buffer: Option<&'u Buffer>) -> Evaluated<()> {
        let base = self.evaluator().ty(&declaration.ty)?;
        if let (syntax::TypeKind::Struct(_), Type::Struct(definition)) = (&declaration.ty.kind, &base) {
            self.effect.scope.types.insert(definition.name().into(), base.clone());
        }
        let modifiers = declaration.modifiers | buffer.map_or(Modifiers::empty(), |buffer| buffer.modifiers);
        for variable in &declaration.variables {
            let ty = self.evaluator().variable_type(&base, variable)?;
            let syntax::Ident { name, span } = &variable.name;
            if modifiers.contains(Modifiers::TYPEDEF) {
                self.effect.scope.types.insert(name.clone(), ty);
            } else if self.effect.scope.globals.contains_key(name) {
                return Err(Fault::new(format!("`{name}` is declared twice"), *span));
            } else if modifiers.contains(Modifiers::STATIC) && ty.is_numeric() {
                self.declare_static(ty, variable)?;
            } else {
                self.declare_parameter(ty, variable, modifiers, buffer)?;
            }
        }
        Ok(())
    }

    fn declare_static(&mut self, ty: Type, variable: &Variable) -> Evaluated<()> {
        let mut evaluator = self.evaluator();
        let value = evaluator.initial(&ty, variable.initializer.as_ref(), variable.name.span);
        let global = match &variable.initializer {
            Some(initializer) if !evaluator.reads.is_empty() => Global::Derived(ty, initializer.clone()),
            _ => Global::Constant(value?),
        };
        drop(evaluator);
        if let Global::Constant(value) = &global {
            self.spend_rows(value.numbers.len(), variable.name.span)?;
        }
        self.effect.scope.globals.insert(variable.name.name.clone(), global);
        Ok(())
    }

    fn spend_rows(&mut self, components: usize, span: Span) -> Evaluated<()> {
        self.rows_spent += components.div_ceil(4);
        if self.rows_spent > MAX_ROWS {
            return Err(Fault::new(format!("the effect's variables take more than {MAX_ROWS} registers"), span));
        }
        Ok(())
    }

    fn declare_parameter(
        &mut self,
        ty: Type,
        variable: &'u Variable,
        modifiers: Modifiers,
        buffer: Option<&Buffer>,
    ) -> Evaluated<()> {
        let (name, span) = (&*variable.name.name, variable.name.span);
        let mut annotations = self.annotations(&variable.annotations)?;
        let renamed = annotations.extract_if(.., |annotation| annotation.name == WGSL_NAME).last();
        let twin = renamed.as_ref().and_then(Annotation::as_str).unwrap_or(name);
        let row_major = modifiers.is_row_major();
        let placement = Placement { registers: &variable.registers, row_major, in_block: true, span };
        let index = self.add_parameter(name, twin, ty, placement)?;
        let parameter = &mut self.effect.parameters[index];
        parameter.annotations = annotations;
        parameter.semantic = variable.semantic.as_ref().map(|semantic| semantic.name.to_string());
        parameter.shared = modifiers.contains(Modifiers::SHARED);
        parameter.buffer = buffer.map(|buffer| buffer.header.name.name.to_string());
        variable.initializer.as_ref().map_or(Ok(()), |initializer| self.initialize(index, initializer))
    }

    fn add_parameter(&mut self, name: &str, twin: &str, ty: Type, placement: Placement<'u>) -> Evaluated<usize> {
        self.spend_rows(ty.size().parts, placement.span)?;
        let effect = &mut self.effect;
        let (index, first_word) = (effect.parameters.len(), 4 * effect.values.len());
        effect.values.resize(effect.values.len() + ty.components().div_ceil(4), [0; 4]);
        effect.by_name.insert(name.to_owned(), index);
        let global = Global::Parameter { index: index as u32, ty: ty.clone(), word: first_word };
        effect.scope.globals.insert(name.into(), global);
        let (name, annotations) = (name.to_owned(), Vec::new());
        let parameter =
            Parameter { name, ty: ty.clone(), semantic: None, annotations, shared: false, buffer: None, first_word };
        effect.parameters.push(parameter);
        self.placements.push(placement);
        if !placement.registers.is_empty() && !ty.is_numeric() {
            self.registered_objects.push(index);
        }
        if !matches!(ty.innermost(), Type::Object(_)) {
            self.twins.insert(twin.to_owned(), index);
        }
        let first_object = self.effect.objects.len();
        self.add_objects(index, first_object, &ty, twin, first_word);
        Ok(index)
    }

    /// Gives each object within a parameter its id. `twin` is the name of the part that starts at `word`.
    fn add_objects(&mut self, parameter: usize, first_object: usize, ty: &Type, twin: &str, mut word: usize) {
        match ty {
            _ if ty.is_numeric() => {}
            Type::Array(element, count) => {
                for (index, word) in (0..*count).zip((word..).step_by(element.components())) {
                    self.add_objects(parameter, first_object, element, &format!("{twin}_{index}"), word);
                }
            }
            Type::Struct(definition) => {
                for member in definition.members() {
                    self.add_objects(parameter, first_object, &member.ty, &format!("{twin}_{}", member.name), word);
                    word += member.ty.components();
                }
            }
            &Type::Object(kind) => {
                let id = self.effect.add_object(unassigned(kind, parameter));
                self.effect.values.as_flattened_mut()[word] = id.0;
                let offset = (id.index() - first_object) as u32;
                self.object_twins.insert(twin.to_owned(), ObjectTwin { id, parameter, offset });
            }
            Type::Numeric(..) => {}
        }
    }

    fn initialize(&mut self, index: usize, initializer: &'u Expr) -> Evaluated<()> {
        let part = self.effect.whole(index);
        let (words, span) = (part.words(), initializer.span);
        if let &Type::Object(kind) = part.ty.innermost() {
            let (objects, given) = (self.effect.objects_in(part), leaves(initializer));
            if given.len() > objects.len() {
                return Err(Fault::new(format!("`{}` is given {} values", part.ty, given.len()), span));
            }
            self.pending_objects.extend(objects.into_iter().zip(given).map(|(id, expr)| (id, kind, expr)));
        } else {
            let value = self.evaluator().initial(part.ty, Some(initializer), span)?;
            let words = &mut self.effect.values.as_flattened_mut()[words];
            words.iter_mut().zip(value.numbers).for_each(|(word, number)| *word = number.to_bits());
        }
        Ok(())
    }

    pub fn annotations(&self, declarations: &[Declaration]) -> Evaluated<Vec<Annotation>> {
        let mut annotations = Vec::new();
        for declaration in declarations {
            let base = self.evaluator().ty(&declaration.ty)?;
            for variable in &declaration.variables {
                let (ty, initializer) =
                    (self.evaluator().variable_type(&base, variable)?, variable.initializer.as_ref());
                let value = if ty.is_numeric() {
                    AnnotationValue::Numbers(
                        self.evaluator().initial(&ty, initializer, variable.name.span)?.numbers.into_vec(),
                    )
                } else {
                    let strings = initializer.into_iter().flat_map(leaves).map(|expr| self.text(expr));
                    AnnotationValue::Strings(strings.collect::<Evaluated<_>>()?)
                };
                annotations.push(Annotation { name: variable.name.name.to_string(), ty, value });
            }
        }
        Ok(annotations)
    }

    /// A string literal, or the text of the `string` that `expr` names.
    pub fn text(&self, expr: &Expr) -> Evaluated<String> {
        match &expr.kind {
            ExprKind::Literal(Literal::String(text)) => return Ok(text.clone()),
            ExprKind::Parenthesized(inner) => return self.text(inner),
            _ => {}
        }
        let named = super::state::object(&self.evaluator().evaluate(expr)?, syntax::Object::String, expr.span)?;
        let place = self.pending_objects.binary_search_by_key(&named.index(), |(id, ..)| id.index());
        Ok(match place.map(|at| &self.pending_objects[at].2.kind) {
            Ok(ExprKind::Literal(Literal::String(text))) => text.clone(),
            _ => String::new(),
        })
    }

    /// Matches the WGSL's parameters with the block's, and adds those that it lacks.
    pub fn declare_module(&mut self) -> Evaluated<()> {
        let Some(module) = self.module else { return Ok(()) };
        for twin in module.parameters() {
            match self.twin(&twin.name) {
                Some(index) => self.check_twin(index, twin)?,
                None => self.add_from_module(&twin.name, direct3d_type(&twin.ty), None)?,
            }
        }
        for sampler in module.samplers() {
            let kind =
                if sampler.comparison { syntax::Object::ComparisonSampler } else { syntax::Object::Sampler(None) };
            self.add_object_from_module(&sampler.name, kind, sampler.count)?;
        }
        for texture in module.textures() {
            let first = |name: &str| shader::Object { name: name.to_owned(), element: texture.count.map(|_| 0) };
            let sampler = texture.name.strip_suffix("_texture").and_then(|sampler| self.object_twin(&first(sampler)));
            if sampler.is_none_or(|sampler| !matches!(self.effect.objects[sampler.id.index()], Object::States(_))) {
                self.add_object_from_module(
                    &texture.name,
                    syntax::Object::Texture(Some(dimension(texture))),
                    texture.count,
                )?;
            }
        }
        Ok(())
    }

    fn check_twin(&self, index: usize, twin: &shader::Parameter) -> Evaluated<()> {
        let Parameter { name, ty, .. } = &self.effect.parameters[index];
        let (rows, twin_rows) = (layout::row_count(ty), twin.ty.rows(false) as usize);
        if rows != twin_rows {
            let message = format!("`{name}` is a `{ty}` of {rows} rows, but its twin in the WGSL has {twin_rows}");
            return Err(Fault::new(message, self.placements[index].span));
        }
        Ok(())
    }

    fn add_object_from_module(&mut self, name: &str, kind: syntax::Object, count: Option<u32>) -> Evaluated<()> {
        match self.object_twin(&shader::Object { name: name.to_owned(), element: count.map(|_| 0) }) {
            Some(_) => Ok(()),
            None => self.add_from_module(name, Type::Object(kind), count),
        }
    }

    fn add_from_module(&mut self, name: &str, ty: Type, count: Option<u32>) -> Evaluated<()> {
        if let Some(&index) = self.effect.by_name.get(name) {
            let message =
                format!("`{name}` is a `{}` here, but a `{ty}` in the WGSL", self.effect.parameters[index].ty);
            return Err(Fault::new(message, self.placements[index].span));
        }
        let ty = count.into_iter().fold(ty, |element, count| Type::Array(Arc::new(element), count));
        self.add_parameter(name, name, bounded(ty, Span::default())?, Placement::default()).map(drop)
    }

    /// The parameter that a WGSL one is the twin of.
    pub fn twin(&self, name: &str) -> Option<usize> {
        self.twins.get(name).or_else(|| self.twins.get(name.strip_suffix('_')?)).copied()
    }

    pub fn object_twin(&self, object: &shader::Object) -> Option<ObjectTwin> {
        let find = |name: &str| match object.element {
            Some(element) => self.object_twins.get(&format!("{name}_{element}")),
            None => self.object_twins.get(name),
        };
        find(&object.name).or_else(|| find(object.name.strip_suffix('_')?)).copied()
    }

    /// The objects within the parameters that `expr` names: all that it could evaluate to.
    pub fn candidates(&self, expr: &Expr, found: &mut Vec<ObjectId>) {
        if let ExprKind::Name(name) = &expr.kind
            && let Some(part) = self.effect.find(name)
        {
            found.extend(self.effect.objects_in(part));
        }
        expr.for_each_child(|child| self.candidates(child, found));
    }
}

/// What an object is without an initialiser.
fn unassigned(kind: syntax::Object, parameter: usize) -> Object {
    use syntax::Object::*;
    match kind {
        String => Object::String(Default::default()),
        _ if kind.is_texture() => Object::Texture(parameter as u32),
        Sampler(_) | ComparisonSampler | BlendState | DepthStencilState | RasterizerState => Object::States(Vec::new()),
        _ => Object::Null,
    }
}

fn direct3d_type(twin: &shader::Type) -> Type {
    match *twin {
        shader::Type::Vector(scalar, 1) => Type::Numeric(layout::scalar(scalar), Shape::Scalar),
        shader::Type::Vector(scalar, size) => Type::Numeric(layout::scalar(scalar), Shape::Vector(size as u8)),
        shader::Type::Matrix { columns, rows } => {
            Type::Numeric(Scalar::Float, Shape::Matrix(columns as u8, rows as u8))
        }
        shader::Type::Array(ref element, count) => Type::Array(Arc::new(direct3d_type(element)), count),
        shader::Type::Struct { ref name, ref members } => {
            let member =
                |(name, ty): &(String, _)| Member { name: name.clone(), ty: direct3d_type(ty), semantic: None };
            Type::Struct(Arc::new(Struct::new(name.clone(), members.iter().map(member).collect())))
        }
    }
}

fn dimension(texture: &shader::Texture) -> Dimension {
    match texture.dimension {
        shader::Dimension::D1 => Dimension::D1,
        shader::Dimension::D2 if texture.multisampled => Dimension::D2Multisampled,
        shader::Dimension::D2 => Dimension::D2,
        shader::Dimension::D2Array => Dimension::D2Array,
        shader::Dimension::D3 => Dimension::D3,
        shader::Dimension::Cube => Dimension::Cube,
        shader::Dimension::CubeArray => Dimension::CubeArray,
    }
}
