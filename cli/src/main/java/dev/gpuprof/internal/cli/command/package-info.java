/** What all commands share: exit codes, output files and the values of options. It knows no command. */
@NullMarked
package dev.gpuprof.internal.cli.command;

import org.jspecify.annotations.NullMarked;
