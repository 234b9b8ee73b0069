use glam::{Mat4, Vec3, vec3};
use relume::DeclUsage;
use relume_kit::animation::{BlendedMesh, Bone, SkinInfo};
use relume_kit::{MeshData, shapes};

fn bone(weights: &[(u32, f32)]) -> Bone {
    Bone { frame: String::new(), offset: Mat4::IDENTITY, weights: weights.into() }
}

/// What a vertex shader makes of each triangle, in a set order.
fn as_the_gpu_sees(BlendedMesh { mesh, palettes }: &BlendedMesh, matrices: &[Mat4]) -> Vec<[Vec3; 3]> {
    let [positions, weights, places] = [DeclUsage::Position, DeclUsage::BlendWeight, DeclUsage::BlendIndices]
        .map(|usage| mesh.read(usage, 0).unwrap());
    let corner = |vertex: usize, palette: &[u32]| -> Vec3 {
        let weights = weights[vertex].with_w(1.0 - weights[vertex].truncate().element_sum());
        let pull = |slot| matrices[palette[places[vertex][slot] as usize] as usize] * positions[vertex] * weights[slot];
        (0..4).map(|slot: usize| pull(slot).truncate()).sum()
    };
    let triangles = mesh.triangles().iter().zip(mesh.subsets());
    triangles
        .map(|(corners, &subset)| corners.map(|vertex| corner(vertex as usize, &palettes[subset as usize])))
        .collect()
}

#[test]
fn every_palette_size_gives_what_the_cpu_gives() {
    let (mut grid, mut random) = (shapes::grid(8, 8, 1.0).unwrap(), fastrand::Rng::with_seed(3));
    grid.subsets_mut()[40..60].fill(5);
    let mut bones = vec![bone(&[]); 40];
    for vertex in 0..grid.vertex_count() {
        (0..random.u32(0..=4)).for_each(|_| bones[random.usize(..40)].weights.push((vertex, 0.1 + random.f32())));
    }
    let matrices: Vec<_> =
        (0..41).map(|n| Mat4::from_translation(Vec3::Y * n as f32) * Mat4::from_rotation_x(n as f32)).collect();
    let skin = SkinInfo::new(bones);
    let expected: Vec<_> = skin.skinned(&grid, &matrices).unwrap().positions().collect();

    for size in [12, 26, 40, 41, 256] {
        let blended = skin.to_blended(&grid, size).unwrap();
        assert!(blended.palettes.iter().all(|palette| palette.len() <= size as usize));
        assert_eq!(
            blended.palettes == vec![Vec::from_iter(0..41); 2],
            size >= 41,
            "all the bones in order, if they fit"
        );
        let seen = as_the_gpu_sees(&blended, &matrices);
        assert_eq!(seen.len(), grid.triangles().len());
        for corners in grid.triangles() {
            let is_it = |seen: &[Vec3; 3]| (0..3).all(|n| seen[n].abs_diff_eq(expected[corners[n] as usize], 1e-3));
            assert!(seen.iter().any(is_it), "{corners:?}, with a palette of {size}");
        }
    }
    assert!(skin.to_blended(&grid, 2).unwrap_err().to_string().contains("and a palette has 2"));
}

#[test]
fn the_four_strongest_bones_are_kept() {
    let point = MeshData::new(relume::Fvf::XYZ.declaration().unwrap(), &[Vec3::ZERO], vec![[0; 3]]).unwrap();
    let skin = SkinInfo::new([0.1, 4.0, 1.0, 2.0, 1.0].map(|weight| bone(&[(0, weight)])).into());
    let mesh = skin.to_blended(&point, 8).unwrap().mesh;
    assert_eq!(mesh.read(DeclUsage::BlendIndices, 0).unwrap()[0].to_array(), [1.0, 3.0, 2.0, 4.0]);
    assert_eq!(mesh.read(DeclUsage::BlendWeight, 0).unwrap()[0].truncate(), vec3(0.5, 0.25, 0.125));
    assert!(SkinInfo::new(vec![bone(&[(1, 1.0)])]).to_blended(&point, 8).is_err());
}

#[test]
fn weights_follow_vertices_that_are_copied_or_dropped() {
    let skin = SkinInfo::new(vec![bone(&[(0, 0.5), (1, 0.25)])]).remapped(&[1, 2, 1]);
    assert_eq!(skin.bones()[0].weights, [(0, 0.25), (2, 0.25)]);
}
