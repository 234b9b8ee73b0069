//! Calls of texture functions, which become calls of hooks.

use std::ops::Range;

use super::{Local, Splicer};
use crate::shader::module::{Global, ObjectId};
use crate::shader::{Dimension, Object, Result, Sampling, TextureCall, TextureFunction, TextureKind};

/// The most samplings of one shader: Direct3D 11's number of texture slots.
const MAX_SAMPLINGS: usize = 128;

/// What is known of a texture or sampler before the shader runs.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Handle {
    object: ObjectId,
    pick: Pick,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Pick {
    Whole,
    Element(u32),
    /// The element that the handle's value names.
    Computed,
}

/// A sampling, as places in the module's lists with their elements. It sorts by its sampler.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Pair {
    sampler: Option<(usize, Option<u32>)>,
    texture: (usize, Option<u32>),
}

/// A handle, and the `u32` expression that stands for it.
type Operand = (Handle, String);

impl Splicer<'_> {
    /// The texture or sampler that an expression is, if it is one.
    pub(super) fn handle(&mut self, range: Range<usize>) -> Result<Option<Operand>> {
        let range = self.tokens.without_parentheses(range);
        if range.len() == 1 {
            return Ok(self.named_handle(range.start));
        }
        let open = self.tokens.after(range.start);
        if self.tokens.text(open) != "[" || self.tokens.after(open) != range.end {
            return Ok(None);
        }
        let Some((Handle { object, .. }, _)) = self.handle(range.start..open)? else { return Ok(None) };
        let index = self.tokens.inside(open);
        let pick = self.tokens.integer(index.clone()).map_or(Pick::Computed, Pick::Element);
        Ok(Some((Handle { object, pick }, format!("u32({})", self.copied(index)?))))
    }

    fn named_handle(&self, at: usize) -> Option<Operand> {
        let name = self.tokens.text(at);
        match (self.local(at), self.module.globals.get(name)) {
            (Some(Local::Handle(handle)), _) => Some((handle, format!("l_{name}"))),
            (None, Some(&Global::Object(object))) => Some((Handle { object, pick: Pick::Whole }, "0u".to_owned())),
            _ => None,
        }
    }

    /// A handle that is no argument, as in `_ = texture;`.
    pub(super) fn unused_handle(&mut self, at: usize) -> Result<(String, usize)> {
        let end = if self.tokens.text(at + 1) == "[" { self.tokens.after(at + 1) } else { at + 1 };
        Ok((self.handle(at..end)?.map_or_default(|(_, index)| index), end))
    }

    /// The call of a hook, if the word at `name` is a texture function.
    pub(super) fn texture_call(&mut self, name: usize) -> Result<Option<String>> {
        let Some(function) = TextureFunction::from_wgsl(self.tokens.text(name)) else { return Ok(None) };
        let (mut handles, mut values, mut channel) = (Vec::new(), Vec::new(), None);
        for argument in self.tokens.list(name + 1) {
            match self.handle(argument.clone())? {
                Some(handle) => handles.push(handle),
                None if handles.is_empty() => channel = Some(self.copied(argument)?),
                None => values.push(argument),
            }
        }
        let choices = self.choices(&handles);
        if choices.pairs.is_empty() || choices.pairs.len().max(self.pairs.list.len()) > MAX_SAMPLINGS {
            return Err(self.module.error_at(name, format!("a shader can read at most {MAX_SAMPLINGS} textures")));
        }
        let sampling = self.sampling(choices.pairs[0]);
        let with_depth = self.unwrap_depth(function, &sampling, &mut values);
        let mut call = TextureCall { sampling: 0, function, with_depth, offset: None, channel };
        let mut values = values.into_iter();
        let mut arguments = Vec::new();
        for (_, ty) in call.arguments(&sampling) {
            // Only the level of `textureDimensions` can be left out.
            let value = values.next().map(|value| self.copied(value)).transpose()?;
            arguments.push(format!("{ty}({})", value.unwrap_or_default()));
        }
        call.offset = values.next().map(|offset| self.copied(offset)).transpose()?;
        let hooks: Vec<_> = choices.pairs.iter().map(|&pair| self.hook(&call, pair)).collect();
        let callee = match choices.selector {
            None => hooks[0].clone(),
            Some(selector) => {
                arguments.insert(0, selector);
                self.dispatcher(&call, &sampling, &hooks)
            }
        };
        Ok(Some(format!("{callee}({})", arguments.join(", "))))
    }

    /// Replaces coordinates of the form `with_depth(p)` by `p`.
    fn unwrap_depth(&self, function: TextureFunction, sampling: &Sampling, values: &mut [Range<usize>]) -> bool {
        let Some(coords) = values.first_mut() else { return false };
        let wrapped = function.samples()
            && (sampling.dimension, sampling.kind) == (Dimension::D2, TextureKind::Float)
            && (self.tokens.text(coords.start), self.tokens.text(coords.start + 1)) == ("with_depth", "(")
            && self.tokens.after(coords.start + 1) == coords.end
            && self.tokens.list(coords.start + 1).len() == 1;
        if wrapped {
            *coords = self.tokens.inside(coords.start + 1);
        }
        wrapped
    }

    fn choices(&self, handles: &[Operand]) -> Choices {
        let Some(texture) = handles.first() else { return Choices { pairs: Vec::new(), selector: None } };
        let textures = self.candidates(texture.0);
        let selector = |(handle, index): &Operand, count: usize| {
            (handle.pick == Pick::Computed).then(|| format!("min({index}, {}u)", count - 1))
        };
        let by_texture = selector(texture, textures.len());
        let Some(sampler) = handles.get(1) else {
            let pairs = textures.into_iter().map(|texture| Pair { sampler: None, texture }).collect();
            return Choices { pairs, selector: by_texture };
        };
        let samplers = self.candidates(sampler.0);
        let pair = |(&texture, &sampler)| Pair { sampler: Some(sampler), texture };
        let product = textures.iter().flat_map(|texture| samplers.iter().map(move |sampler| (texture, sampler)));
        let product = product.take(MAX_SAMPLINGS + 1);
        // Direct3D 9 has one array where WGSL has two, `maps` and `maps_texture`.
        let twins = self.module.textures()[textures[0].0].name.strip_suffix("_texture")
            == Some(&self.module.samplers()[samplers[0].0].name);
        match (by_texture, selector(sampler, samplers.len())) {
            (Some(_), selector @ Some(_)) if twins || texture.1 == sampler.1 => {
                Choices { pairs: textures.iter().zip(&samplers).map(pair).collect(), selector }
            }
            (Some(texture), Some(sampler)) => Choices {
                pairs: product.map(pair).collect(),
                selector: Some(format!("{texture} * {}u + {sampler}", samplers.len())),
            },
            (texture, sampler) => Choices { pairs: product.map(pair).collect(), selector: texture.or(sampler) },
        }
    }

    /// Each global and element that a handle may be.
    fn candidates(&self, handle: Handle) -> Vec<(usize, Option<u32>)> {
        let (global, count) = match handle.object {
            ObjectId::Texture(at) => (at, self.module.textures()[at].count),
            ObjectId::Sampler(at) => (at, self.module.samplers()[at].count),
        };
        match (handle.pick, count) {
            (Pick::Element(element), Some(count)) => vec![(global, Some(element.min(count - 1)))],
            (Pick::Computed, Some(count)) => (0..count).take(MAX_SAMPLINGS + 1).map(|at| (global, Some(at))).collect(),
            _ => vec![(global, None)],
        }
    }

    fn hook(&mut self, call: &TextureCall, pair: Pair) -> String {
        let call = TextureCall { sampling: self.pairs.number(pair), ..call.clone() };
        format!("{}_call{}", self.stage.prefix(), self.calls.number(call))
    }

    /// Writes a function that calls the hook which its first argument picks, and gives its name.
    fn dispatcher(&mut self, call: &TextureCall, sampling: &Sampling, hooks: &[String]) -> String {
        let passed: Vec<_> = call.arguments(sampling).iter().map(|(name, _)| *name).collect();
        let mut cases = String::new();
        for (index, hook) in hooks.iter().enumerate() {
            let label = if index + 1 == hooks.len() { "default".to_owned() } else { format!("case {index}u") };
            cases += &format!("{label} {{ return {hook}({}); }}\n", passed.join(", "));
        }
        let (arguments, result) = (call.declared_arguments(sampling), call.result(sampling));
        let number = self.generate(|prefix, number| {
            format!("fn {prefix}_pick{number}(pick: u32, {arguments}) -> {result} {{\nswitch pick {{\n{cases}}}\n}}\n")
        });
        format!("{}_pick{number}", self.stage.prefix())
    }

    fn sampling(&self, Pair { sampler, texture: (texture, element) }: Pair) -> Sampling {
        let texture = &self.module.textures()[texture];
        let sampler = sampler.map(|(sampler, element)| (&self.module.samplers()[sampler], element));
        Sampling {
            texture: Object { name: texture.name.clone(), element },
            sampler: sampler.map(|(sampler, element)| Object { name: sampler.name.clone(), element }),
            dimension: texture.dimension,
            kind: texture.kind,
            multisampled: texture.multisampled,
            comparison: sampler.is_some_and(|(sampler, _)| sampler.comparison),
        }
    }

    /// The samplings in order of declaration, and the calls numbered by their places among those.
    pub(super) fn reached_samplings(&mut self) -> (Vec<Sampling>, Vec<TextureCall>) {
        let seen = &self.pairs.list;
        // A texture that is both sampled and loaded from needs no second slot, unless it is
        // compared: OpenGL cannot load from a shadow sampler.
        let shared = |pair: Pair| {
            let plain = |other: &&Pair| other.sampler.is_some_and(|(at, _)| !self.module.samplers()[at].comparison);
            let sampled = seen.iter().filter(plain).find(|other| other.texture == pair.texture);
            sampled.filter(|_| pair.sampler.is_none()).copied().unwrap_or(pair)
        };
        let mut pairs: Vec<_> = seen.iter().map(|&pair| shared(pair)).collect();
        let order = |pair: &Pair| (pair.sampler.is_none(), *pair);
        pairs.sort_unstable_by_key(order);
        pairs.dedup();
        let renumbered = |call: &TextureCall| {
            let pair = shared(seen[call.sampling]);
            TextureCall { sampling: pairs.partition_point(|other| order(other) < order(&pair)), ..call.clone() }
        };
        let calls = self.calls.list.iter().map(renumbered).collect();
        (pairs.iter().map(|&pair| self.sampling(pair)).collect(), calls)
    }
}

/// The samplings that one call may read, and the expression that picks among several.
struct Choices {
    pairs: Vec<Pair>,
    selector: Option<String>,
}
