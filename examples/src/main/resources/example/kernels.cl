// One step of heat flowing along a rod whose ends keep their temperature.
kernel void relax(global const float* from, global float* to, int n) {
    int i = get_global_id(0);
    to[i] = i == 0 || i == n - 1 ? from[i] : 0.5f * (from[i - 1] + from[i + 1]);
}

// Transposes through a tile, so that both the reads and the writes are coalesced.
kernel void transpose(global const float* in, global float* out, int n) {
    local float tile[32][32 + PADDING];
    int x = get_local_id(0), y = get_local_id(1);
    int left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];
}
