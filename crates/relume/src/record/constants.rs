//! A draw's constants: the block that a run shares, and its own record.

use super::tape::changes;
use super::{Break, Recorder};
use crate::gpu::Command;
use crate::plan::Placement;
use crate::state::{Registers, Row, State};
use crate::variant::{MOST_PAGED, Place, Records};

impl Recorder {
    /// Writes and binds both. The batch is left knowing the record's number and how many more are in reach.
    #[inline]
    pub(super) fn bind_constants(&mut self, state: &State, placement: u32, merges: bool) {
        self.batch.shared_block = self.shared_block(state, placement, merges);
        self.bind_record(&state.registers, placement);
    }

    /// Writes a record, and binds it with the batch's shared block.
    #[inline]
    pub(super) fn bind_record(&mut self, registers: &Registers, placement: u32) {
        let (shared, window) = (self.batch.shared_block, self.add_record(registers, placement));
        if changes(&mut self.tape.bound.constants, [shared, window]) {
            self.tape.command(Break::Parameters, Command::Constants { shared, records: window });
        }
    }

    /// The first row of a block with the present values: the bound one, the placement's last one, or a new one.
    #[inline]
    pub(super) fn shared_block(&mut self, state: &State, number: u32, merges: bool) -> u32 {
        let (blocks, placement) = (&mut self.tape.chunk.shared, &self.plan.programs.placements[number as usize]);
        let (end, start) = (blocks.len(), blocks.len().next_multiple_of(self.gpu.uniform_alignment()));
        blocks.resize(start, [0; 4]);
        blocks.extend_from_slice(&self.plan.system_rows);
        for reader in &self.plan.program().readers {
            let states = &state.samplers[reader.slot as usize];
            blocks.extend([bytemuck::cast(states.border_color), [states.mip_map_lod_bias.to_bits(), 0, 0, 0]]);
        }
        for span in &placement.shared {
            blocks.extend_from_slice(state.registers.read(span.addresses.clone()));
        }

        let (earlier, block) = (&blocks[..end], &blocks[start..]);
        let bound = self.tape.bound.constants.map(|[shared, _]| shared);
        let last = Some(placement.last_block).filter(|&(chunk, _)| chunk == self.tape.number).map(|(_, row)| row);
        let equal = [bound, last].into_iter().flatten().find(|&row| earlier[row as usize..].starts_with(block));
        if equal.is_some() {
            blocks.truncate(end);
        } else if let Some(last) = last.filter(|_| merges) {
            self.count_changes(number, [last as usize, start]);
        }
        let row = equal.unwrap_or(start as u32);
        self.plan.programs.placements[number as usize].last_block = (self.tape.number, row);
        row
    }

    /// Tells the program which constants differ between two of its blocks.
    fn count_changes(&mut self, placement: u32, blocks: [usize; 2]) {
        let (programs, program) = (&mut self.plan.programs, self.plan.program);
        for index in 0..programs[program].constants.len() {
            let Place::Shared(row) = programs.placements[placement as usize].layout.constants[index] else { continue };
            let rows = programs[program].constants[index].addresses.len();
            let [old, new] = blocks.map(|block| &self.tape.chunk.shared[block + row as usize..][..rows]);
            if old != new {
                programs.constant_changed(program, index);
            }
        }
    }

    /// Returns the first row of the records in reach.
    #[inline]
    fn add_record(&mut self, registers: &Registers, placement: u32) -> u32 {
        let (records, batch) = (&mut self.tape.chunk.records, &mut self.batch);
        let placement = &self.plan.programs.placements[placement as usize];
        let mut window = self.tape.bound.constants.map_or(0, |[_, window]| window);
        let rows = placement.layout.record_rows;
        (batch.record, batch.records_in_reach) = (0, u32::MAX);
        if rows == 0 {
            return window;
        }
        let end = records.len();
        batch.record = (end as u32 - window).div_ceil(rows);
        if let Records::Uniform(reach) = self.gpu.records() {
            if batch.record >= reach / rows {
                (window, batch.record) = (end.next_multiple_of(self.gpu.uniform_alignment()) as u32, 0);
            }
            batch.records_in_reach = reach / rows - batch.record - 1;
        }
        let start = (window + batch.record * rows) as usize;
        records.resize(start, [0; 4]);
        write_record(records, registers, placement, batch.picks);
        if batch.record > 0 && start == end && repeats_last(records, rows) {
            batch.record -= 1;
        }
        window
    }
}

#[inline]
pub(super) fn write_record(
    records: &mut Vec<Row>,
    registers: &Registers,
    placement: &Placement,
    picks: [u8; MOST_PAGED],
) {
    for span in &placement.record {
        let rows = registers.read(span.addresses.clone());
        // A copy of a known length is a few moves, and one of any length is a call.
        match <&[Row; 4]>::try_from(rows) {
            Ok(matrix) => records.extend_from_slice(matrix),
            Err(_) => records.extend_from_slice(rows),
        }
    }
    if placement.picks > 0 {
        records.push(bytemuck::cast(picks));
    }
}

/// Takes the last record back if the one before it is the same, so that the draws can join end to end.
#[inline]
pub(super) fn repeats_last(records: &mut Vec<Row>, rows: u32) -> bool {
    let start = records.len() - rows as usize;
    let repeats = records[..start].ends_with(&records[start..]);
    if repeats {
        records.truncate(start);
    }
    repeats
}
