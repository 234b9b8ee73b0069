use glam::{Vec3, vec3};
use relume_kit::shapes::{self, TexturedVertex, Vertex};
use relume_kit::{Error, MeshData};

fn numbers(line: &str) -> Vec<f32> {
    line.split(' ').filter_map(|word| word.parse().ok()).collect()
}

fn call(line: &str) -> MeshData {
    match (line.split(' ').next().unwrap(), &numbers(line)[..]) {
        ("D3DXCreateSphere", &[radius, slices, stacks]) => shapes::sphere(radius, slices as u32, stacks as u32),
        ("D3DXCreateCylinder", &[a, b, length, slices, stacks]) => {
            shapes::cylinder(a, b, length, slices as u32, stacks as u32)
        }
        ("D3DXCreateBox", &[width, height, depth]) => shapes::cuboid(width, height, depth),
        ("D3DXCreateTorus", &[inner, outer, sides, rings]) => shapes::torus(inner, outer, sides as u32, rings as u32),
        ("D3DXCreatePolygon", &[length, sides]) => shapes::polygon(length, sides as u32),
        _ => panic!("no shape for `{line}`"),
    }
    .unwrap()
}

#[test]
fn shapes_have_d3dx_s_vertices_and_indices() {
    let lines: Vec<_> = include_str!("d3dx_shapes.txt").lines().skip(1).collect();
    assert_eq!(lines.len(), 7 * 4);
    for [name, positions, normals, indices] in lines.as_chunks().0 {
        let (mesh, positions, normals) = (call(name), numbers(positions), numbers(normals));
        assert_eq!(mesh.indices().iter().map(|&index| index as f32).collect::<Vec<_>>(), numbers(indices), "{name}");
        assert_eq!(mesh.vertex_count() as usize * 3, positions.len(), "{name}");
        for (at, vertex) in (0..).step_by(3).zip(mesh.vertices::<Vertex>().unwrap()) {
            assert!(vertex.position.abs_diff_eq(Vec3::from_slice(&positions[at..]), 2e-5), "{name}: {vertex:?}");
            assert!(vertex.normal.abs_diff_eq(Vec3::from_slice(&normals[at..]), 2e-5), "{name}: {vertex:?}");
        }
    }
}

#[test]
fn a_grid_runs_from_the_far_left_corner() {
    let grid = shapes::grid(2, 3, 2.0).unwrap();
    let vertices = grid.vertices::<TexturedVertex>().unwrap();
    assert_eq!((vertices[0].position, vertices[5].position), (vec3(-2.0, 0.0, 1.0), vec3(2.0, 0.0, -1.0)));
    assert_eq!(vertices[4].tex_coord.to_array(), [0.5, 1.0]);
    assert_eq!(grid.triangles(), [[0, 1, 3], [3, 1, 4], [1, 2, 4], [4, 2, 5]]);
}

#[test]
fn the_teapot_has_d3dx_s_size_and_faces_outwards() {
    let teapot = shapes::teapot().unwrap();
    assert_eq!((teapot.vertex_count(), teapot.triangle_count()), (1178, 2256));
    let bounds = teapot.bounding_box().unwrap();
    assert!(bounds.min.abs_diff_eq(vec3(-1.52113, -0.86932, -1.0), 1e-4), "{bounds:?}");
    assert!(bounds.max.abs_diff_eq(vec3(1.69369, 0.70568, 1.0), 1e-4), "{bounds:?}");
    for direction in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z] {
        let vertices = teapot.vertices::<Vertex>().unwrap().iter();
        let farthest = vertices.max_by(|a, b| a.position.dot(direction).total_cmp(&b.position.dot(direction)));
        assert!(farthest.unwrap().normal.dot(direction) > 0.3, "towards {direction}");
    }
}

#[test]
fn impossible_shapes_are_refused() {
    let calls = [shapes::sphere(-1.0, 8, 8), shapes::torus(1.0, 2.0, 2, 8), shapes::grid(u32::MAX, u32::MAX, 1.0)];
    assert!(calls.iter().all(|result| matches!(result, Err(Error::InvalidCall(_)))));
}
