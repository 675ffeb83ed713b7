package dev.gpuprof.internal.profile;

import dev.gpuprof.GpuActivity;
import dev.gpuprof.GpuDomain;

/** The whole-number totals of a profile. Each label is its getter's name, and its metric's in files. */
public enum Total {
    LAUNCHES("launches", GpuDomain.KERNEL, GpuActivity.Kind.KERNEL),
    BYTES_TO_DEVICE("bytesToDevice", GpuDomain.TRANSFER, GpuActivity.Kind.COPY_TO_DEVICE),
    BYTES_FROM_DEVICE("bytesFromDevice", GpuDomain.TRANSFER, GpuActivity.Kind.COPY_FROM_DEVICE),
    COPIES_TO_DEVICE("copiesToDevice", GpuDomain.TRANSFER, GpuActivity.Kind.COPY_TO_DEVICE),
    COPIES_FROM_DEVICE("copiesFromDevice", GpuDomain.TRANSFER, GpuActivity.Kind.COPY_FROM_DEVICE),
    BYTES_WITHIN_DEVICE("bytesWithinDevice", GpuDomain.TRANSFER, GpuActivity.Kind.COPY_WITHIN_DEVICE),
    MAPPED_BYTES("mappedBytes", GpuDomain.TRANSFER, GpuActivity.Kind.MAP),
    FILLED_BYTES("filledBytes", GpuDomain.FILL, GpuActivity.Kind.FILL),
    COMMUNICATED_BYTES("communicatedBytes", GpuDomain.COMMUNICATION, GpuActivity.Kind.COMMUNICATION),
    ALLOCATED_BYTES("allocatedBytes", GpuDomain.MEMORY, GpuActivity.Kind.ALLOCATION),
    BUILDS("builds", GpuDomain.BUILD, GpuActivity.Kind.BUILD);

    private final String label;
    private final GpuDomain domain;
    private final GpuActivity.Kind kind;

    Total(String label, GpuDomain domain, GpuActivity.Kind kind) {
        this.label = label;
        this.domain = domain;
        this.kind = kind;
    }

    public String label() {
        return label;
    }

    public GpuDomain domain() {
        return domain;
    }

    public GpuActivity.Kind kind() {
        return kind;
    }

    public boolean isBytes() {
        return this != LAUNCHES && this != BUILDS && this != COPIES_TO_DEVICE && this != COPIES_FROM_DEVICE;
    }
}
