//! The way from the registers to the shared block and to each draw's record.

use std::ops::Range;

use super::Program;
use crate::state::Regions;
use crate::variant::{Layout, Place, system};

/// Registers that lie side by side in a block or a record too.
#[derive(Clone, Debug)]
pub(crate) struct Span {
    pub(crate) addresses: Range<u32>,
    /// Their first row there.
    pub(crate) row: u32,
}

pub(crate) struct Placement {
    pub(crate) layout: Layout,
    pub(crate) shared: Vec<Span>,
    pub(crate) record: Vec<Span>,
    pub(crate) shared_regions: Regions,
    pub(crate) record_regions: Regions,
    /// The shared rows that [`Regions`] cannot tell from the record's.
    pub(crate) doubtful: Vec<Span>,
    /// How many indices into the page the record's last row has, if any.
    pub(crate) picks: u8,
    /// The chunk and the row of the last block that was written for it.
    pub(crate) last_block: (u64, u32),
}

impl Placement {
    #[cold]
    pub(super) fn new(program: &Program, merges: bool) -> Self {
        let shared_rows = system::SAMPLINGS + 2 * program.readers.len() as u32;
        let mut layout = Layout { shared_rows, ..Layout::default() };
        let (mut shared, mut record, mut doubtful) = Default::default();
        for constant in &program.constants {
            let (rows, spans, place): (_, _, fn(u32) -> Place) = match merges && constant.per_draw {
                true => (&mut layout.record_rows, &mut record, Place::Record),
                false => (&mut layout.shared_rows, &mut shared, Place::Shared),
            };
            layout.constants.push(place(*rows));
            append(spans, Span { addresses: constant.addresses.clone(), row: *rows });
            *rows += constant.addresses.len() as u32;
        }

        let mut bytes = 0..;
        layout.page_bytes =
            program.readers.iter().map(|reader| (merges && reader.paged).then(|| bytes.next())?).collect();
        let picks = bytes.start;
        layout.record_rows += u32::from(picks > 0);

        let (shared_regions, record_regions) = (regions(&shared), regions(&record));
        for (address, row) in shared.iter().flat_map(|span| span.addresses.clone().zip(span.row..)) {
            if Regions::of(address..address + 1).intersects(record_regions) {
                append(&mut doubtful, Span { addresses: address..address + 1, row });
            }
        }
        Self { layout, shared, record, shared_regions, record_regions, doubtful, picks, last_block: (0, 0) }
    }
}

fn append(spans: &mut Vec<Span>, span: Span) {
    match spans.last_mut() {
        Some(last)
            if last.addresses.end == span.addresses.start && last.row + last.addresses.len() as u32 == span.row =>
        {
            last.addresses.end = span.addresses.end;
        }
        _ => spans.push(span),
    }
}

fn regions(spans: &[Span]) -> Regions {
    spans.iter().fold(Regions::NONE, |regions, span| regions.union(Regions::of(span.addresses.clone())))
}
