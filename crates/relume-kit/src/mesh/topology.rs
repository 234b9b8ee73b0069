//! Which vertices coincide, and which triangles touch.

use std::collections::hash_map::Entry;
use std::iter::successors;

use glam::{DVec3, Vec3};
use relume::DeclUsage;
use rustc_hash::FxHashMap;

use super::{MeshData, Remap};

/// A triangle, and which of its three edges.
type Edge = (u32, u8);

/// How far apart two vertices may be, in each component, and still be welded. The default is D3DX's 0.000001.
#[derive(Clone, Copy, Debug, PartialEq)]
#[doc(alias = "D3DXWELDEPSILONS")]
pub struct WeldEpsilons {
    /// For positions.
    pub position: f32,
    /// For normals, tangents and binormals.
    pub normal: f32,
    /// For texture coordinates.
    pub tex_coord: f32,
    /// For every other element.
    pub other: f32,
}

impl Default for WeldEpsilons {
    fn default() -> Self {
        Self { position: 1e-6, normal: 1e-6, tex_coord: 1e-6, other: 1e-6 }
    }
}

impl MeshData {
    /// For each edge of each triangle, the triangle across it. Edge 0 runs from the first vertex to the second.
    ///
    /// Vertices within `epsilon` of each other count as one.
    #[must_use]
    #[doc(alias = "GenerateAdjacency")]
    pub fn adjacency(&self, epsilon: f32) -> Vec<[Option<u32>; 3]> {
        self.opposite_edges(epsilon).into_iter().map(|edges| edges.map(|edge| Some(edge?.0))).collect()
    }

    /// Six indices for each triangle, for `Primitive::TriangleListAdj`. An open edge is its own triangle's neighbour.
    #[must_use]
    #[doc(alias = "GenerateGSAdjacency")]
    pub fn indices_with_adjacency(&self, epsilon: f32) -> Vec<u32> {
        let mut indices = Vec::with_capacity(self.triangles.len() * 6);
        for (triangle, edges) in (0..).zip(self.opposite_edges(epsilon)) {
            for (edge, opposite) in (0..3).zip(edges) {
                let (other, other_edge) = opposite.unwrap_or((triangle, edge));
                let far_corner = self.triangles[other as usize][usize::from(other_edge + 2) % 3];
                indices.extend([self.triangles[triangle as usize][usize::from(edge)], far_corner]);
            }
        }
        indices
    }

    /// Merges vertices that agree in every element, and drops those left unused and the triangles that collapse.
    #[doc(alias = "D3DXWeldVertices")]
    pub fn weld(&mut self, epsilons: &WeldEpsilons) -> Remap {
        let mut columns = Vec::new();
        for element in self.declaration.elements() {
            let epsilon = match element.semantic.usage() {
                Some(DeclUsage::Position) => epsilons.position,
                Some(DeclUsage::Normal | DeclUsage::Tangent | DeclUsage::Binormal) => epsilons.normal,
                Some(DeclUsage::TexCoord) => epsilons.tex_coord,
                _ => epsilons.other,
            };
            columns.push((self.read_element(element), epsilon));
        }
        let agree = |a: usize, b: usize| columns.iter().all(|(values, limit)| values[a].abs_diff_eq(values[b], *limit));
        let kept = self.representatives(epsilons.position, agree);
        self.triangles.as_flattened_mut().iter_mut().for_each(|vertex| *vertex = kept[*vertex as usize]);
        let has_area =
            |&number: &u32| matches!(self.triangles[number as usize], [a, b, c] if a != b && b != c && c != a);
        self.keep_triangles((0..self.triangle_count()).filter(has_area).collect())
    }

    /// For each vertex, the first that is within `epsilon` of it.
    #[must_use]
    #[doc(alias = "ConvertAdjacencyToPointReps")]
    pub fn point_representatives(&self, epsilon: f32) -> Vec<u32> {
        self.representatives(epsilon, |_, _| true)
    }

    fn representatives(&self, epsilon: f32, agree: impl Fn(usize, usize) -> bool) -> Vec<u32> {
        let epsilon = if epsilon > 0.0 { epsilon.min(f32::MAX) } else { 0.0 };
        let extent =
            self.positions().filter(|position| position.is_finite()).fold(Vec3::ZERO, |far, p| far.max(p.abs()));
        // Cells this wide hold few points, and the neighbours of a point lie in two of them on average.
        let width = (8.0 * f64::from(epsilon)).max(f64::from(extent.max_element()) * 1e-9).max(f64::MIN_POSITIVE);
        // The cast rounds towards 0, so flat meshes, which tend to lie there, are not on a border.
        let cell = |point: DVec3| (point / width).as_ivec3().to_array();
        // A cell's points are a chain: the map has the latest, and `earlier` leads from each to the one before.
        let mut cells: FxHashMap<[i32; 3], u32> = FxHashMap::default();
        let mut earlier = vec![None; self.vertex_count() as usize];
        cells.reserve(earlier.len());
        let represent = |(vertex, position): (u32, Vec3)| {
            if !position.is_finite() {
                return vertex;
            }
            let [low, high] = [-epsilon, epsilon].map(|reach| cell(position.as_dvec3() + f64::from(reach)));
            let near = (low[0]..=high[0])
                .flat_map(|x| (low[1]..=high[1]).flat_map(move |y| (low[2]..=high[2]).map(move |z| [x, y, z])));
            let candidates =
                near.flat_map(|cell| successors(cells.get(&cell).copied(), |&point| earlier[point as usize]));
            let is_same = |&other: &u32| {
                self.position(other).abs_diff_eq(position, epsilon) && agree(other as usize, vertex as usize)
            };
            candidates.filter(is_same).min().unwrap_or_else(|| {
                earlier[vertex as usize] = cells.insert(cell(position.as_dvec3()), vertex);
                vertex
            })
        };
        (0..).zip(self.positions()).map(represent).collect()
    }

    /// For each edge, the triangle and the edge of it that runs the other way between the same points.
    fn opposite_edges(&self, epsilon: f32) -> Vec<[Option<Edge>; 3]> {
        let points = self.point_representatives(epsilon);
        let mut opposites = vec![[None; 3]; self.triangles.len()];
        // Edges between the same points are a stack: the map has the top, and `below` leads down from each.
        let mut unpaired: FxHashMap<(u32, u32), Edge> = FxHashMap::default();
        let mut below: FxHashMap<Edge, Edge> = FxHashMap::default();
        for (number, triangle) in (0..).zip(&self.triangles) {
            let [a, b, c] = triangle.map(|vertex| points[vertex as usize]);
            if a == b || b == c || c == a {
                continue;
            }
            for (edge, (from, to)) in (0..3_u8).zip([(a, b), (b, c), (c, a)]) {
                if let Entry::Occupied(mut top) = unpaired.entry((to, from)) {
                    let (other, other_edge) = match below.remove(top.get()) {
                        Some(next) => top.insert(next),
                        None => top.remove(),
                    };
                    opposites[number as usize][usize::from(edge)] = Some((other, other_edge));
                    opposites[other as usize][usize::from(other_edge)] = Some((number, edge));
                } else if let Some(covered) = unpaired.insert((from, to), (number, edge)) {
                    below.insert((number, edge), covered);
                }
            }
        }
        opposites
    }
}
