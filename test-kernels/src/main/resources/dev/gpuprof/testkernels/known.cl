// Kernels whose counters follow from arithmetic. None has a bug.

kernel void increment(global int* data) {
    data[get_global_id(0)] += 1;
}

// Takes time in proportion to `rounds`.
kernel void spin(global float* data, int rounds) {
    float x = data[get_global_id(0)];
    for (int i = 0; i < rounds; i++) x = x * 0.999f + 0.5f;
    data[get_global_id(0)] = x;
}

kernel void saxpy(float a, global const float* x, global float* y) {
    int i = get_global_id(0);
    y[i] = a * x[i] + y[i];
}

kernel void copy_strided(global const float* in, global float* out, int stride) {
    int i = get_global_id(0);
    out[i] = in[i * stride];
}

kernel void copy_misaligned(global const float* in, global float* out, int offset) {
    int i = get_global_id(0);
    out[i] = in[i + offset];
}

// Both products run in groups of 16 x 16.
kernel void matmul_naive(global const float* a, global const float* b, global float* c, int n) {
    int col = get_global_id(0), row = get_global_id(1);
    float sum = 0;
    for (int k = 0; k < n; k++) sum += a[row * n + k] * b[k * n + col];
    c[row * n + col] = sum;
}

kernel void matmul_tiled(global const float* a, global const float* b, global float* c, int n) {
    local float tileA[16][16], tileB[16][16];
    int col = get_global_id(0), row = get_global_id(1), x = get_local_id(0), y = get_local_id(1);
    float sum = 0;
    for (int first = 0; first < n; first += 16) {
        tileA[y][x] = a[row * n + first + x];
        tileB[y][x] = b[(first + y) * n + col];
        barrier(CLK_LOCAL_MEM_FENCE);
        for (int k = 0; k < 16; k++) sum += tileA[y][k] * tileB[k][x];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    c[row * n + col] = sum;
}

// The transposes run in groups of 32 x 32.
kernel void transpose_direct(global const float* in, global float* out, int n) {
    int col = get_global_id(0), row = get_global_id(1);
    out[col * n + row] = in[row * n + col];
}

kernel void transpose_unpadded(global const float* in, global float* out, int n) {
    local float tile[32][32];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];  // a column lies in one bank
}

kernel void transpose_padded(global const float* in, global float* out, int n) {
    local float tile[32][33];
    int x = get_local_id(0), y = get_local_id(1), left = get_group_id(0) * 32, top = get_group_id(1) * 32;
    tile[y][x] = in[(top + y) * n + left + x];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[(left + y) * n + top + x] = tile[x][y];
}

// The reductions sum each group of 256. They differ in which items stay active.
kernel void reduce_divergent(global const float* in, global float* out) {
    local float part[256];
    int i = get_local_id(0);
    part[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < 256; step *= 2) {
        if (i % (2 * step) == 0) part[i] += part[i + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == 0) out[get_group_id(0)] = part[0];
}

kernel void reduce_conflicting(global const float* in, global float* out) {
    local float part[256];
    int i = get_local_id(0);
    part[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 1; step < 256; step *= 2) {
        int at = 2 * step * i;
        if (at < 256) part[at] += part[at + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == 0) out[get_group_id(0)] = part[0];
}

kernel void reduce_sequential(global const float* in, global float* out) {
    local float part[256];
    int i = get_local_id(0);
    part[i] = in[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int step = 128; step > 0; step /= 2) {
        if (i < step) part[i] += part[i + step];
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i == 0) out[get_group_id(0)] = part[0];
}

kernel void histogram(global const int* values, global int* bins) {
    atomic_inc(&bins[values[get_global_id(0)] & 15]);
}
