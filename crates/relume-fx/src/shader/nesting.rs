//! Limits on the nesting of WGSL. naga recurses without any through `else if`s and chains of operators or declarations.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::tokens::Tokens;

/// The most brackets, blocks and `else`s around a token.
const MAX_LEVELS: usize = 256;
/// The most operators above a token in its expression.
const MAX_OPERATORS: usize = 2048;
/// The most declarations in a chain, of which each names the next.
const MAX_CHAIN: usize = 512;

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

/// The keyword of a declaration that starts too long a chain, and the limit. `items` has each declaration's tokens.
pub(super) fn too_chained(tokens: &Tokens, items: &FxHashMap<String, Range<usize>>) -> Option<(Range<usize>, String)> {
    if items.len() <= MAX_CHAIN {
        return None;
    }
    let named_at = |at: usize| {
        let is_local = tokens.text(at.wrapping_sub(1)) == "." || tokens.text(at + 1) == ":";
        items.get(tokens.text(at)).filter(|_| !is_local)
    };
    // By a declaration's first token, the longest chain that it starts. That is 0 while it is on the path.
    let mut lengths = FxHashMap::default();
    let mut roots: Vec<_> = items.values().collect();
    roots.sort_unstable_by_key(|item| item.start);
    for root in roots {
        if lengths.contains_key(&root.start) {
            continue;
        }
        lengths.insert(root.start, 0);
        // Each declaration on the path, the tokens that are left of it, and its longest chain so far.
        let mut path = vec![(root.start, root.clone(), 1)];
        while let Some((start, rest, length)) = path.last_mut() {
            if *length > MAX_CHAIN {
                let limit = format!("declarations name one another in a chain of more than {MAX_CHAIN}");
                return Some((tokens.bytes(*start), limit));
            }
            match rest.find_map(named_at) {
                Some(item) => match lengths.get(&item.start) {
                    Some(known) => *length = (known + 1).max(*length),
                    None => {
                        lengths.insert(item.start, 0);
                        path.push((item.start, item.clone(), 1));
                    }
                },
                None => {
                    let finished = *length;
                    lengths.insert(*start, finished);
                    path.pop();
                    path.last_mut().into_iter().for_each(|(.., outer)| *outer = (finished + 1).max(*outer));
                }
            }
        }
    }
    None
}
