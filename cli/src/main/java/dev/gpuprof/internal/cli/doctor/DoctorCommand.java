package dev.gpuprof.internal.cli.doctor;

import dev.gpuprof.internal.cli.command.ExitCode;
import dev.gpuprof.internal.files.JsonFile;
import dev.gpuprof.internal.settings.Settings;
import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** gpuprof doctor. */
@Command(
        name = "doctor",
        description = "Says which back ends work on this machine, and how to fix the others.",
        exitCodeList = {"0:a back end works", "1:no back end works", "2:bad input"},
        footer = "  gpuprof doctor --json")
@SuppressWarnings("NullAway.Init") // picocli sets the fields
public final class DoctorCommand implements Callable<Integer> {
    @Spec
    private CommandSpec command;

    @Option(names = "--json", description = "Print the same facts as JSON.")
    private boolean json;

    @Override
    public Integer call() {
        Diagnosis.WithProofs found = Diagnosis.ofThisMachine(Settings.current());
        Diagnosis diagnosis = found.diagnosis();
        PrintWriter out = command.commandLine().getOut();
        out.println(json ? JsonFile.write(diagnosis) : DiagnosisText.of(diagnosis, found.proofs()));
        out.flush();
        return diagnosis.works() ? ExitCode.PASSED : ExitCode.FINDING;
    }
}
