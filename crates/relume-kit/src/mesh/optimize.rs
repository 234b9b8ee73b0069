//! Ordering triangles and vertices for the GPU's caches, with meshoptimizer's algorithm.

use optimesh::vcacheoptimizer::optimize_vertex_cache;
use rustc_hash::FxHashMap;

use super::MeshData;

/// Where the triangles and vertices of a mesh came from, for data that you keep beside it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Remap {
    /// For each triangle, its number before.
    pub triangles: Vec<u32>,
    /// For each vertex, its number before.
    pub vertices: Vec<u32>,
}

/// Numbers vertices in the order of their first use.
#[derive(Default)]
struct Renumbering {
    new: FxHashMap<u32, u32>,
    old: Vec<u32>,
}

impl Renumbering {
    fn triangle(&mut self, triangle: [u32; 3]) -> [u32; 3] {
        triangle.map(|vertex| {
            *self.new.entry(vertex).or_insert_with(|| {
                self.old.push(vertex);
                self.old.len() as u32 - 1
            })
        })
    }
}

impl MeshData {
    /// Sorts triangles by subset and then for the vertex cache, and vertices by first use. Unused vertices are dropped.
    #[doc(alias = "OptimizeInplace", alias = "D3DXMESHOPT_VERTEXCACHE")]
    pub fn optimize(&mut self) -> Remap {
        let sorted = self.triangles_by_subset();
        let subsets = sorted.chunk_by(|&a, &b| self.subsets[a as usize] == self.subsets[b as usize]);
        let order = subsets.flat_map(|subset| self.cache_order(subset)).collect();
        self.keep_triangles(order)
    }

    /// The triangles' numbers, with those of a subset together and still in their order.
    pub(crate) fn triangles_by_subset(&self) -> Vec<u32> {
        let mut order: Vec<_> = (0..self.triangle_count()).collect();
        order.sort_by_key(|&triangle| self.subsets[triangle as usize]);
        order
    }

    /// Keeps these triangles, in this order, and the vertices that they use.
    pub(crate) fn keep_triangles(&mut self, order: Vec<u32>) -> Remap {
        let mut vertices = Renumbering::default();
        self.triangles = order.iter().map(|&triangle| vertices.triangle(self.triangles[triangle as usize])).collect();
        self.subsets = order.iter().map(|&triangle| self.subsets[triangle as usize]).collect();
        self.gather_vertices(&vertices.old);
        Remap { triangles: order, vertices: vertices.old }
    }

    fn cache_order(&self, triangles: &[u32]) -> Vec<u32> {
        // Numbered afresh, so that the work is in proportion to the subset and not to the mesh.
        let mut vertices = Renumbering::default();
        let local: Vec<_> =
            triangles.iter().map(|&number| vertices.triangle(self.triangles[number as usize])).collect();
        let mut ordered = vec![[0; 3]; local.len()];
        optimize_vertex_cache(ordered.as_flattened_mut(), local.as_flattened(), vertices.old.len());

        // The optimiser returns indices. Sorting both lists pairs each triangle with its new place.
        let mut before: Vec<_> = local.into_iter().zip(triangles).collect();
        let mut after: Vec<_> = ordered.into_iter().zip(0_usize..).collect();
        before.sort_unstable();
        after.sort_unstable();
        let mut order = vec![0; triangles.len()];
        before.into_iter().zip(after).for_each(|((_, &number), (_, place))| order[place] = number);
        order
    }
}
