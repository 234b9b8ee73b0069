//! Which values may differ between the pixels of a quad, as reachability in a graph of what flows into what.

/// A value, or the fact that pixels skip something.
pub(super) type Node = usize;

/// The source of all that varies.
pub(super) const PIXEL: Node = 0;
/// Nothing flows into it.
pub(super) const UNIFORM: Node = 1;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Variance {
    Never,
    /// Because of what some caller passes. Other callers' results are not affected.
    ByArguments,
    Always,
}

#[derive(Clone, Copy)]
pub(super) enum Flow {
    Within,
    IntoCallee,
    OutOfCallee,
    IntoGlobal,
}

pub(super) struct Graph {
    edges: Vec<Vec<(Node, Flow)>>,
}

impl Graph {
    pub fn new() -> Self {
        Self { edges: vec![Vec::new(); 2] }
    }

    /// A new node that varies if any of `sources` does.
    pub fn join(&mut self, sources: impl IntoIterator<Item = Node>) -> Node {
        let node = self.edges.len();
        self.edges.push(Vec::new());
        sources.into_iter().for_each(|source| self.connect(source, node, Flow::Within));
        node
    }

    pub fn connect(&mut self, from: Node, to: Node, flow: Flow) {
        if from != UNIFORM {
            self.edges[from].push((to, flow));
        }
    }

    /// For each node, whether it varies.
    pub fn solve(&self) -> Vec<bool> {
        let mut variances = vec![Variance::Never; self.edges.len()];
        let mut pending = vec![(PIXEL, Variance::Always)];
        while let Some((node, variance)) = pending.pop() {
            if variance > variances[node] {
                variances[node] = variance;
                pending.extend(self.edges[node].iter().map(|&(to, flow)| match flow {
                    Flow::IntoCallee => (to, Variance::ByArguments),
                    Flow::OutOfCallee if variance == Variance::ByArguments => (to, Variance::Never),
                    Flow::IntoGlobal => (to, Variance::Always),
                    Flow::Within | Flow::OutOfCallee => (to, variance),
                }));
            }
        }
        variances.into_iter().map(|variance| variance != Variance::Never).collect()
    }
}
