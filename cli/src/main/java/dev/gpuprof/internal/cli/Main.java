package dev.gpuprof.internal.cli;

import dev.gpuprof.GpuProfilingException;
import dev.gpuprof.internal.cli.compare.CompareCommand;
import dev.gpuprof.internal.cli.counters.CountersCommand;
import dev.gpuprof.internal.cli.doctor.DoctorCommand;
import dev.gpuprof.internal.cli.duel.DuelCommand;
import dev.gpuprof.internal.cli.export.ExportCommand;
import dev.gpuprof.internal.cli.report.ReportCommand;
import dev.gpuprof.internal.shim.NativeShim;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns what goes wrong into a message and an exit code. */
@Command(
        name = "gpuprof",
        description = "Checks this machine, and compares, shows and exports GPU test results.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        scope = ScopeType.INHERIT,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {"0:passed", "1:a regression or a finding", "2:bad input, or nothing to compare"},
        footerHeading = "%nExample:%n",
        footer = "  java -jar gpuprof.jar doctor",
        subcommands = {
            DoctorCommand.class,
            CountersCommand.class,
            CompareCommand.class,
            DuelCommand.class,
            ExportCommand.class,
            ReportCommand.class
        })
public final class Main {
    public static final int PASSED = 0;
    public static final int FINDING = 1;
    public static final int BAD_INPUT = 2;

    private Main() {}

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    /** Tests give it their own output streams. */
    public static CommandLine commandLine() {
        return new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    // Anything else is a bug of ours, but must not look like a regression either.
                    if (failure instanceof GpuProfilingException) {
                        command.getErr().println("gpuprof: " + failure.getMessage());
                    } else {
                        failure.printStackTrace(command.getErr());
                    }
                    return BAD_INPUT;
                });
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"gpuprof " + NativeShim.release()};
        }
    }
}
