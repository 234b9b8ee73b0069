//! Limits on the nesting of WGSL. naga recurses through `else if`s and chains of operators without any.

use std::ops::Range;

/// The most brackets, blocks and `else`s around a token.
const MAX_LEVELS: usize = 256;
/// The most operators above a token in its expression.
const MAX_OPERATORS: usize = 2048;

#[derive(Clone, Copy, Default)]
struct Depth {
    levels: usize,
    operators: usize,
}

/// The first of the tokens of `text` that lies too deep, and the limit that it passes. The text may be invalid.
pub(super) fn too_deep(text: &str, tokens: impl Iterator<Item = Range<usize>>) -> Option<(Range<usize>, String)> {
    // For each open bracket: the depth outside it, and that at the start of its statements or arguments.
    let (mut open, mut start) = (Vec::new(), Depth::default());
    let (mut depth, mut previous) = (start, "");
    for token in tokens {
        let word = &text[token.clone()];
        match word {
            "(" | "[" | "{" => {
                depth.operators = if word == "{" { start.operators } else { depth.operators + 1 };
                open.push((depth, start));
                depth.levels += 1;
                start = depth;
            }
            ")" | "]" | "}" => (depth, start) = open.pop().unwrap_or_default(),
            "," | ";" => depth = start,
            "if" if previous != "else" => depth = start,
            "else" => depth.levels += 1,
            _ if word.starts_with(|first: char| first.is_ascii_punctuation() && first != '_') => depth.operators += 1,
            _ => {}
        }
        if depth.levels > MAX_LEVELS {
            return Some((token, format!("nesting is more than {MAX_LEVELS} levels deep")));
        } else if depth.operators > MAX_OPERATORS {
            return Some((token, format!("expression nesting is more than {MAX_OPERATORS} operators deep")));
        }
        previous = word;
    }
    None
}
