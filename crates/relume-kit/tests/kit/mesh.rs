use std::assert_matches;

use glam::{Mat4, Vec3, Vec4, vec3, vec4};
use relume::{DeclType, DeclUsage, Fvf};
use relume_kit::math::Ray;
use relume_kit::mesh::{Smoothing, WeldEpsilons};
use relume_kit::{Error, MeshData, shapes};

fn corners(mesh: &MeshData, triangle: u32) -> [Vec3; 3] {
    mesh.triangles()[triangle as usize].map(|vertex| mesh.positions().nth(vertex as usize).unwrap())
}

#[test]
fn every_element_type_keeps_what_it_can_hold() {
    for &decl_type in DeclType::ALL {
        let mut mesh = shapes::polygon(1.0, 3).unwrap();
        mesh.add_element(decl_type, DeclUsage::TexCoord, 2).unwrap();
        mesh.write(DeclUsage::TexCoord, 2, &[vec4(1.0, 1.0, 1.0, 0.0); 4]).unwrap();
        let expected = [Vec4::X + Vec4::W, vec4(1.0, 1.0, 0.0, 1.0), Vec4::ONE, vec4(1.0, 1.0, 1.0, 0.0)];
        let floats = mesh.clone_as((Fvf::XYZ | Fvf::TEX3 | Fvf::texcoord_size(2, 4)).declaration().unwrap()).unwrap();
        assert_eq!(floats.read(DeclUsage::TexCoord, 2).unwrap()[3], expected[decl_type.components() as usize - 1]);
    }
}

#[test]
fn normals_keep_creases_or_smooth_them() {
    let mut cube = shapes::cuboid(2.0, 2.0, 2.0).unwrap();
    let flat = cube.read(DeclUsage::Normal, 0).unwrap();
    cube.compute_normals(Smoothing::SharedPositions).unwrap();
    for (position, normal) in cube.positions().zip(cube.read(DeclUsage::Normal, 0).unwrap()) {
        assert!(normal.truncate().abs_diff_eq(position.normalize(), 1e-5));
    }
    cube.compute_normals(Smoothing::SharedVertices).unwrap();
    assert_eq!(cube.read(DeclUsage::Normal, 0).unwrap(), flat);
}

#[test]
fn tangents_follow_u_and_split_at_a_mirror_seam() {
    let mut grid = shapes::grid(2, 3, 1.0).unwrap();
    for vertex in grid.vertices_mut::<shapes::TexturedVertex>().unwrap() {
        vertex.tex_coord.x = vertex.position.x.abs();
    }
    assert_eq!(grid.compute_tangents(0).unwrap(), [0, 1, 2, 3, 4, 5, 1, 4]);
    let (tangents, binormals) = (grid.read(DeclUsage::Tangent, 0).unwrap(), grid.read(DeclUsage::Binormal, 0).unwrap());
    assert_eq!((tangents[0].truncate(), tangents[2].truncate()), (Vec3::NEG_X, Vec3::X));
    assert!(binormals.iter().all(|binormal| binormal.truncate() == Vec3::NEG_Z), "v grows towards -z");
    assert_matches!(grid.compute_tangents(1), Err(Error::MissingElement(_)));
}

#[test]
fn a_closed_mesh_has_a_neighbour_across_every_edge() {
    let adjacency = shapes::cylinder(1.0, 2.0, 3.0, 7, 2).unwrap().adjacency(0.0);
    for (triangle, neighbours) in (0..).zip(&adjacency) {
        assert!(neighbours.iter().all(|other| adjacency[other.unwrap() as usize].contains(&Some(triangle))));
    }
    let square = shapes::grid(2, 2, 1.0).unwrap();
    assert_eq!(square.adjacency(0.0), [[None, Some(1), None], [Some(0), None, None]]);
    assert_eq!(square.indices_with_adjacency(0.0)[..6], [0, 2, 1, 3, 2, 1]);
}

#[test]
fn welding_respects_each_epsilon() {
    let (cube, mut nudged) = (shapes::cuboid(1.0, 1.0, 1.0).unwrap(), shapes::cuboid(1.0, 1.0, 1.0).unwrap());
    nudged.transform(Mat4::from_translation(Vec3::splat(0.001)));
    let welded = |position, normal| {
        let mut both = MeshData::concatenate(&[cube.clone(), nudged.clone()]).unwrap();
        both.weld(&WeldEpsilons { position, normal, ..Default::default() });
        both.vertex_count()
    };
    assert_eq!([welded(0.0, 0.0), welded(0.0, 2.0), welded(0.002, 0.0), welded(0.002, 2.0)], [48, 16, 24, 8]);
}

#[test]
fn optimising_keeps_every_triangle_and_misses_the_cache_less() {
    let (grid, mut rng) = (shapes::grid(30, 30, 1.0).unwrap(), fastrand::Rng::with_seed(1));
    let mut shuffled = grid.triangles().to_vec();
    rng.shuffle(&mut shuffled);
    let mut before = MeshData::new(grid.declaration().clone(), grid.vertex_bytes(), shuffled).unwrap();
    before.subsets_mut()[..10].fill(1);
    let mut after = before.clone();
    let remap = after.optimize();
    for (new, &old) in (0..).zip(&remap.triangles) {
        assert_eq!(corners(&after, new), corners(&before, old));
        assert_eq!(after.subsets()[new as usize], before.subsets()[old as usize]);
    }
    let misses =
        |mesh: &MeshData| mesh.indices().windows(48).filter(|recent| !recent[..47].contains(&recent[47])).count();
    assert!(misses(&after) * 2 < misses(&before));
    assert_eq!(after.attribute_table().len(), 2);
}

#[test]
fn picking_finds_the_nearest_triangle() {
    let cube = shapes::cuboid(2.0, 2.0, 2.0).unwrap();
    let ray = Ray { origin: vec3(0.3, 0.1, -5.0), direction: Vec3::Z };
    let hit = cube.intersect(ray).unwrap();
    assert_eq!((hit.at.distance, cube.intersections(ray).count()), (4.0, 2));
    let point = relume_kit::math::barycentric(corners(&cube, hit.triangle), hit.at.u, hit.at.v);
    assert!(point.abs_diff_eq(ray.at(4.0), 1e-5));
}

#[test]
fn a_file_s_meshes_are_joined_in_their_frames() {
    let mesh = MeshData::from_x_bytes(
        br#"xof 0303txt 0032
        Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;; MeshVertexColors { 1; 0; 1;0;0;1;;; } }
        Frame { FrameTransformMatrix { 0,0,-1,0, 0,1,0,0, 1,0,0,0, 5,0,0,1;; }
            Mesh { 3; 0;0;0;, 0;1;0;, 1;0;0;; 1; 3;0,1,2;;
                MeshNormals { 1; 0;0;-1;; 1; 3;0,0,0;; }
                MeshMaterialList { 1; 1; 0;; Material { 0;1;0;1;; 8; 0;0;0;; 0;0;0;; } } } }"#,
    )
    .unwrap();
    assert_eq!(*mesh.declaration(), (Fvf::XYZ | Fvf::NORMAL | Fvf::DIFFUSE).declaration().unwrap());
    assert_eq!(corners(&mesh, 1)[2], vec3(5.0, 0.0, -1.0));
    assert_eq!(mesh.read(DeclUsage::Normal, 0).unwrap()[3].truncate(), Vec3::NEG_X);
    assert_eq!(mesh.read(DeclUsage::Color, 0).unwrap()[3], Vec4::ONE);
    assert_eq!((mesh.subsets(), mesh.materials[1].colors.power), (&[0, 1][..], 8.0));
}

#[test]
fn bad_geometry_is_refused() {
    let positions = Fvf::XYZ.declaration().unwrap();
    assert!(MeshData::new(positions.clone(), &[Vec3::ZERO; 3], vec![[0, 1, 3]]).is_err());
    assert!(MeshData::new(positions, &[[0.0_f32; 6]; 3], vec![]).is_err());
    assert!(MeshData::new(Fvf::NORMAL.declaration().unwrap(), &[Vec3::ZERO], vec![]).is_err());
}
