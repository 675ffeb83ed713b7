package dev.gpuprof.contract.cupti;

import static dev.gpuprof.contract.Recordings.record;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.gpuprof.GpuProfile;
import dev.gpuprof.contract.CudaSample;
import dev.gpuprof.testkernels.ChildJvm;
import dev.gpuprof.testkernels.Cuda;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Feeds the records that the hardware kit wrote through the shipped library again. */
class RecordsReplayTest {
    @TempDir
    Path folder;

    static final class Replay {
        public static void main(String[] file) {
            FakeCuda.device(0);
            GpuProfile profile = record(() -> Cuda.call("fakeReplay", file[0]));
            CudaSample.check(profile);
            System.out.println(profile.kernelTime().toNanos());
        }
    }

    private static void replay(Path records) throws IOException {
        List<String> lines = Files.readAllLines(records);
        int version = Integer.parseInt(lines.get(0).substring("cupti ".length()));
        long nanos = lines.stream()
                .filter(line -> line.startsWith("0a000000"))
                .map(line ->
                        ByteBuffer.wrap(HexFormat.of().parseHex(line, 0, 64)).order(ByteOrder.LITTLE_ENDIAN))
                .mapToLong(kernel -> kernel.getLong(24) - kernel.getLong(16))
                .sum();

        assertThat(FakeCuda.machine(
                                new ChildJvm(
                                        Replay.class, records.toAbsolutePath().toString()),
                                version,
                                "")
                        .run()
                        .succeeded())
                .isEqualTo(Long.toString(nanos));
    }

    @Test
    void replaysWhatTheKitWrites() throws IOException {
        Path records = folder.resolve("records.txt");
        FakeCuda.machine(ChildJvm.calling(CudaSample.class, "record"), 130101, "")
                .property("gpuprof.cuptiDump", records)
                .run()
                .succeeded();

        assertThat(Files.readAllLines(records)).anyMatch(line -> line.matches("0a000000[0-9a-f]{440} increment"));
        replay(records);
    }

    @Test
    void replaysRecordsFromHardware() throws IOException {
        String records = System.getProperty("test.records");
        assumeTrue(records != null, "needs -Dtest.records=FILE, from a run of the hardware kit");

        replay(Path.of(records));
    }
}
