// Writes primitives in order and without gaps: `count` runs the shaders to count each run's primitives, `sum` turns
// the counts into places, and `fill` runs the shaders again to write there.

struct Progress { draw: array<u32, 4>, start: u32, end: u32 }

@group(3) @binding(2) var<storage, read_write> written: array<u32>;
@group(3) @binding(3) var<storage, read_write> progress: Progress;
// A total for each workgroup, then from GROUPS on one for each run. Each becomes the sum of those before it.
@group(3) @binding(4) var<storage, read_write> counts: array<u32>;

const APPEND = 0xFFFFFFFFu;
const GROUPS = GROUP_SIZE * GROUP_SIZE;

var<workgroup> sums: array<u32, GROUP_SIZE>;

var<private> filling: bool;
var<private> emitted: u32;
var<private> strip_length: u32;
var<private> next_primitive: u32;
var<private> older: Packed;
var<private> old: Packed;

fn gs_emit() {
    if emitted == MAX_VERTICES { return; }
    emitted++;
    strip_length++;
    let newest = packed();
    if strip_length >= CORNERS {
        let at = progress.start + next_primitive * CORNERS * STRIDE;
        if filling && next_primitive < progress.draw[0] / CORNERS {
            write_primitive(at, newest);
        }
        next_primitive++;
    }
    older = old;
    old = newest;
}

fn gs_restart() {
    strip_length = 0u;
}

fn write_primitive(at: u32, newest: Packed) {
    // Every second triangle of a strip is turned over.
    let turned = u32(CORNERS == 3u && strip_length % 2u == 0u);
    write_vertex(at + (CORNERS - 1u - turned) * STRIDE, newest);
    if CORNERS > 1u { write_vertex(at + (max(CORNERS, 2u) - 2u + turned) * STRIDE, old); }
    if CORNERS > 2u { write_vertex(at, older); }
}

// The sum of `value` over this invocation and the lower ones of its workgroup.
fn running_sum(lane: u32, value: u32) -> u32 {
    var total = value;
    for (var reach = 1u; reach < GROUP_SIZE; reach *= 2u) {
        sums[lane] = total;
        workgroupBarrier();
        if lane >= reach { total += sums[lane - reach]; }
        workgroupBarrier();
    }
    return total;
}

@compute @workgroup_size(GROUP_SIZE)
fn count(@builtin(global_invocation_id) id: vec3u, @builtin(local_invocation_index) lane: u32) {
    if id.x < job.runs { run(job.first_run + id.x); }
    let total = running_sum(lane, next_primitive);
    counts[GROUPS + id.x] = total - next_primitive;
    if lane == GROUP_SIZE - 1u { counts[id.x / GROUP_SIZE] = total; }
}

@compute @workgroup_size(GROUP_SIZE)
fn sum(@builtin(local_invocation_index) lane: u32) {
    let groups = (job.runs + GROUP_SIZE - 1u) / GROUP_SIZE;
    let share = (groups + GROUP_SIZE - 1u) / GROUP_SIZE;
    let first = lane * share;
    let end = min(first + share, groups);
    var own = 0u;
    for (var group = first; group < end; group++) { own += counts[group]; }
    var before = running_sum(lane, own) - own;
    for (var group = first; group < end; group++) {
        let primitives = counts[group];
        counts[group] = before;
        before += primitives;
    }
    if lane == GROUP_SIZE - 1u {
        // Only whole primitives are written.
        let start = min(select(job.start, progress.end, job.start == APPEND), job.capacity);
        let vertices = min(before, (job.capacity - start) / (CORNERS * STRIDE)) * CORNERS;
        progress = Progress(array(vertices, 1u, 0u, 0u), start, start + vertices * STRIDE);
    }
}

@compute @workgroup_size(GROUP_SIZE)
fn fill(@builtin(global_invocation_id) id: vec3u) {
    if id.x >= job.runs { return; }
    filling = true;
    next_primitive = counts[id.x / GROUP_SIZE] + counts[GROUPS + id.x];
    run(job.first_run + id.x);
}
