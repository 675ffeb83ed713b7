// Each kernel has one planted bug, on the line that names it. They run as one group of 64 on 64 ints.

kernel void reads_past_the_end(global int* data) {
    int i = get_global_id(0);
    if (i == 63) data[i] = data[i + 1];  // BUG reads_past_the_end
}

kernel void writes_past_the_end(global int* data) {
    data[get_global_id(0) + 32] = 1;  // BUG writes_past_the_end
}

kernel void skips_a_barrier(global int* data) {
    int i = get_global_id(0);
    if (i < 32) {
        barrier(CLK_GLOBAL_MEM_FENCE);  // BUG skips_a_barrier
    }
    data[i] = i;
}

kernel void forgets_a_barrier(global int* data) {
    local int tile[64];
    int i = get_global_id(0);
    tile[i] = data[i] + i;  // BUG forgets_a_barrier
    data[i] = tile[63 - i];
}

kernel void races_on_a_sum(global int* data) {
    data[0] += get_global_id(0);  // BUG races_on_a_sum
}

kernel void reads_uninitialised(global int* data) {
    local int tile[64];
    int i = get_global_id(0);
    if (i < 32) tile[i] = i;
    barrier(CLK_LOCAL_MEM_FENCE);
    data[i] = tile[63 - i];  // BUG reads_uninitialised
}
