package dev.gpuprof.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Input files, written by hand as docs/file-formats.md and JMH describe them. */
public final class Samples {
    private Samples() {}

    public static String metric(String scope, String name, String kind, String unit, Object value) {
        return "{'scope':'%s','name':'%s','kind':'%s','unit':'%s','value':%s}"
                .formatted(scope, name, kind, unit, value);
    }

    public static String launches(long count) {
        return metric("total", "launches", "exact", "#", count);
    }

    public static String result(String id, String... metrics) {
        return """
                {'format':'gpuprof-results','version':2,'kind':'test','id':'%s','name':'%s','outcome':'passed',
                 'run':{'started':'2030-01-01T10:00:00Z','written':'2030-01-01T10:01:00Z','origin':'a'},
                 'backend':'opencl','devices':[{'index':0,'name':'Card A','backend':'opencl'}],'metrics':[%s],
                 'notMeasured':{},'kernels':[],'sites':[],'timeline':[],'eventsOmitted':0}""".formatted(id, id, String.join(",", metrics));
    }

    public static String row(String label, String unit, Object score, String rawData) {
        return "'%s':{'score':%s,'scoreError':'NaN','scoreUnit':'%s','rawData':[[%s]]}"
                .formatted(label, score, unit, rawData);
    }

    public static String benchmark(String mode, String size, String... rows) {
        return "{'benchmark':'Gemm.run','mode':'%s','threads':1,'params':{'n':'%s'},'primaryMetric':{'rawData':[[1,1,1]]},'secondaryMetrics':{%s}}"
                .formatted(mode, size, String.join(",", rows));
    }

    public static Path file(Path file, String json) throws IOException {
        Files.createDirectories(file.getParent());
        return Files.writeString(file, json.replace('\'', '"'));
    }

    public static Path folder(Path folder, String... results) throws IOException {
        for (int i = 0; i < results.length; i++) {
            file(folder.resolve(i + ".json"), results[i]);
        }
        return folder;
    }
}
