package dev.gpuprof.internal.cli.command;

import picocli.CommandLine;

/** Reads 5%. A bare 0.05 could mean either that or 0.05%, so a fraction needs its sign. */
public final class Percent implements CommandLine.ITypeConverter<Double> {
    @Override
    public Double convert(String text) {
        if (!text.matches("\\d{1,9}(\\.\\d{1,9})?%|\\d{1,9}")) {
            throw new CommandLine.TypeConversionException("\"" + text + "\" is not a percentage. Write it like 5%.");
        }
        return Double.valueOf(text.replace("%", ""));
    }
}
