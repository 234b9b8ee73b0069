//! Bind groups, their layouts and samplers, each made once and kept. `variant/key.rs` has the table of groups.

use std::num::NonZeroU32;
use std::sync::{Arc, OnceLock};

use relume_types::{Address, Compare, Filter, SamplerStates};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
use wgpu::{BindGroupLayoutEntry, BindingResource, BindingType, ShaderStages};

use super::{Gpu, address_mode, compare_function};
use crate::resource::Id;
use crate::variant::{PAGE_SIZE, Records};

/// Past these, a cache starts anew. Direct3D 12 has room for 2,048 samplers in all.
const MOST_SAMPLERS: usize = 512;
const MOST_GROUPS: usize = 16 << 10;
const MOST_PAGES: usize = 256;

/// Sampler states, without those that the variant carries out or that make no difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct SamplerKey {
    address: [Address; 3],
    /// Whether magnification, minification and the choice of level are smooth.
    smooth: [bool; 3],
    anisotropy: u8,
    compare: Option<Compare>,
    /// The least and greatest level of detail, in 256ths.
    lod: [u16; 2],
}

impl SamplerKey {
    pub(crate) fn new(states: &SamplerStates, filterable: bool, compares: bool) -> Self {
        let filters = [states.mag_filter, states.min_filter, states.mip_filter];
        let anisotropic = filterable && states.is_anisotropic();
        let [least, mut most] = states.level_range().map(|level| level.min(32.0));
        if states.mip_filter == Filter::None && !anisotropic {
            // A quarter of a level still rounds to the first, and lets the GPU tell minification from magnification.
            most += 0.25;
        }
        Self {
            address: [states.address_u, states.address_v, states.address_w],
            // wgpu filters anisotropically only if all three are smooth.
            smooth: filters.map(|filter| filterable && (anisotropic || filter.is_smooth())),
            anisotropy: if anisotropic { states.max_anisotropy.min(16) as u8 } else { 1 },
            compare: compares.then_some(states.comparison_func),
            lod: [least, most].map(|level| (level * 256.0) as u16),
        }
    }

    fn create(&self, gpu: &Gpu) -> wgpu::Sampler {
        let [address_mode_u, address_mode_v, address_mode_w] = self.address.map(address_mode);
        let filter = |smooth| if smooth { wgpu::FilterMode::Linear } else { wgpu::FilterMode::Nearest };
        let [lod_min_clamp, lod_max_clamp] = self.lod.map(|level| f32::from(level) / 256.0);
        gpu.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            address_mode_w,
            mag_filter: filter(self.smooth[0]),
            min_filter: filter(self.smooth[1]),
            mipmap_filter: if self.smooth[2] {
                wgpu::MipmapFilterMode::Linear
            } else {
                wgpu::MipmapFilterMode::Nearest
            },
            lod_min_clamp,
            lod_max_clamp,
            compare: self.compare.map(compare_function),
            anisotropy_clamp: self.anisotropy.into(),
            ..Default::default()
        })
    }
}

/// What one sampling puts in the group of textures.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct TextureBinding {
    /// None if it is missing or paged.
    pub(crate) texture: Id,
    pub(crate) srgb: bool,
    pub(crate) sampler: Option<SamplerKey>,
}

/// Textures that draws pick by index. The thread that first binds it makes its group.
pub(crate) struct Page {
    views: Vec<wgpu::TextureView>,
    layout: wgpu::BindGroupLayout,
    group: OnceLock<wgpu::BindGroup>,
}

impl Page {
    pub(super) fn group(&self, gpu: &Gpu) -> &wgpu::BindGroup {
        self.group.get_or_init(|| {
            let partial = gpu.features.contains(wgpu::Features::PARTIALLY_BOUND_BINDING_ARRAY);
            let length = if partial { self.views.len() } else { PAGE_SIZE as usize };
            let views: Vec<_> = self.views.iter().cycle().take(length).collect();
            let entries = [wgpu::BindGroupEntry { binding: 0, resource: BindingResource::TextureViewArray(&views) }];
            create_group(gpu, "page", &self.layout, &entries)
        })
    }
}

/// A layout of the group of textures, and the pipeline layouts that have it: without a page, and with one.
struct TextureLayout {
    group: wgpu::BindGroupLayout,
    pipelines: [Option<wgpu::PipelineLayout>; 2],
}

/// The layout that a variant's pipelines have.
pub(crate) struct VariantLayout {
    pub(super) pipeline: wgpu::PipelineLayout,
    /// The number of its layout for the group of textures.
    pub(crate) group: u32,
    /// The bindings in that group which are textures.
    #[cfg_attr(not(all(unix, not(target_vendor = "apple"))), expect(dead_code))]
    pub(super) textures: Vec<u32>,
}

/// The number of a layout, and what each sampling puts in it.
pub(crate) type GroupKey = (u32, SmallVec<TextureBinding, 4>);

pub(crate) struct Bindings {
    pub(super) constants_layout: wgpu::BindGroupLayout,
    page_layout: Option<wgpu::BindGroupLayout>,
    layout_ids: FxHashMap<Vec<BindGroupLayoutEntry>, u32>,
    layouts: Vec<TextureLayout>,
    samplers: FxHashMap<SamplerKey, wgpu::Sampler>,
    groups: FxHashMap<GroupKey, wgpu::BindGroup>,
    pages: FxHashMap<Vec<(Id, bool)>, Arc<Page>>,
}

impl Bindings {
    pub(crate) fn new(gpu: &Gpu) -> Self {
        let mut visibility = ShaderStages::VERTEX_FRAGMENT;
        visibility.set(ShaderStages::COMPUTE, gpu.records() == Records::Storage);
        let buffer = |binding, ty| {
            let has_dynamic_offset = ty == wgpu::BufferBindingType::Uniform;
            let ty = BindingType::Buffer { ty, has_dynamic_offset, min_binding_size: None };
            BindGroupLayoutEntry { binding, visibility, ty, count: None }
        };
        let records = match gpu.records() {
            Records::Storage => wgpu::BufferBindingType::Storage { read_only: true },
            Records::Uniform(_) => wgpu::BufferBindingType::Uniform,
        };
        let constants_layout = create_layout(gpu, &[buffer(0, wgpu::BufferBindingType::Uniform), buffer(1, records)]);
        let (layout_ids, layouts, samplers, groups, pages) = Default::default();
        Self { constants_layout, page_layout: None, layout_ids, layouts, samplers, groups, pages }
    }

    fn page_layout(&mut self, gpu: &Gpu) -> wgpu::BindGroupLayout {
        let ty = BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        let entry = BindGroupLayoutEntry {
            binding: 0,
            visibility: ShaderStages::FRAGMENT,
            ty,
            count: NonZeroU32::new(PAGE_SIZE),
        };
        self.page_layout.get_or_insert_with(|| create_layout(gpu, &[entry])).clone()
    }

    /// Pipelines that share a layout keep their groups bound.
    pub(crate) fn layout(&mut self, gpu: &Gpu, entries: Vec<BindGroupLayoutEntry>, paged: bool) -> VariantLayout {
        let page = paged.then(|| self.page_layout(gpu));
        let textures = entries.iter().filter(|entry| matches!(entry.ty, BindingType::Texture { .. }));
        let textures = textures.map(|entry| entry.binding).collect();
        let id = *self.layout_ids.entry(entries).or_insert_with_key(|entries| {
            self.layouts.push(TextureLayout { group: create_layout(gpu, entries), pipelines: [None, None] });
            self.layouts.len() as u32 - 1
        });
        let layout = &mut self.layouts[id as usize];
        let pipeline = layout.pipelines[usize::from(paged)].get_or_insert_with(|| {
            let groups = [Some(&self.constants_layout), Some(&layout.group), page.as_ref()];
            let bind_group_layouts = &groups[..2 + usize::from(paged)];
            gpu.device
                .create_pipeline_layout(&wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() })
        });
        VariantLayout { pipeline: pipeline.clone(), group: id, textures }
    }

    /// As [`Self::layout`], for a draw with a geometry stage, which has the group of its job in the place after the page.
    pub(crate) fn layout_with_job(
        &mut self,
        gpu: &Gpu,
        entries: Vec<BindGroupLayoutEntry>,
        job: &wgpu::BindGroupLayout,
    ) -> VariantLayout {
        let layout = self.layout(gpu, entries, false);
        let textures = &self.layouts[layout.group as usize].group;
        let bind_group_layouts = &[Some(&self.constants_layout), Some(textures), None, Some(job)];
        let descriptor = wgpu::PipelineLayoutDescriptor { bind_group_layouts, ..Default::default() };
        VariantLayout { pipeline: gpu.device.create_pipeline_layout(&descriptor), ..layout }
    }

    pub(crate) fn group(
        &mut self,
        gpu: &Gpu,
        key: &GroupKey,
        mut view: impl FnMut(Id, bool) -> wgpu::TextureView,
    ) -> wgpu::BindGroup {
        if let Some(group) = self.groups.get(key) {
            return group.clone();
        }
        if self.samplers.len() >= MOST_SAMPLERS || self.groups.len() >= MOST_GROUPS {
            self.samplers.clear();
            self.groups.clear();
        }
        let resolve = |binding: &TextureBinding| {
            let sampler =
                binding.sampler.map(|key| self.samplers.entry(key).or_insert_with(|| key.create(gpu)).clone());
            ((!binding.texture.is_none()).then(|| view(binding.texture, binding.srgb)), sampler)
        };
        let objects: Vec<_> = key.1.iter().map(resolve).collect();
        let resources = objects.iter().flat_map(|(view, sampler)| {
            [view.as_ref().map(BindingResource::TextureView), sampler.as_ref().map(BindingResource::Sampler)]
        });
        let entry = |(binding, resource): (u32, Option<_>)| Some(wgpu::BindGroupEntry { binding, resource: resource? });
        let entries: Vec<_> = (0..).zip(resources).filter_map(entry).collect();
        let group = create_group(gpu, "textures", &self.layouts[key.0 as usize].group, &entries);
        self.groups.insert(key.clone(), group.clone());
        group
    }

    pub(crate) fn page(
        &mut self,
        gpu: &Gpu,
        textures: &[(Id, bool)],
        mut view: impl FnMut(Id, bool) -> wgpu::TextureView,
    ) -> Arc<Page> {
        if let Some(page) = self.pages.get(textures) {
            return page.clone();
        }
        if self.pages.len() >= MOST_PAGES {
            self.pages.clear();
        }
        let views = textures.iter().map(|&(id, srgb)| view(id, srgb)).collect();
        let page = Arc::new(Page { views, layout: self.page_layout(gpu), group: OnceLock::new() });
        self.pages.insert(textures.to_vec(), page.clone());
        page
    }

    /// Lets go of the groups that would keep freed textures in memory.
    pub(crate) fn forget(&mut self, freed: impl Fn(Id) -> bool) {
        self.groups.retain(|(_, bindings), _| !bindings.iter().any(|binding| freed(binding.texture)));
        self.pages.retain(|textures, _| !textures.iter().any(|&(id, _)| freed(id)));
    }
}

pub(super) fn create_layout(gpu: &Gpu, entries: &[BindGroupLayoutEntry]) -> wgpu::BindGroupLayout {
    gpu.device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries })
}

pub(super) fn create_group(
    gpu: &Gpu,
    label: &str,
    layout: &wgpu::BindGroupLayout,
    entries: &[wgpu::BindGroupEntry],
) -> wgpu::BindGroup {
    gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries })
}
