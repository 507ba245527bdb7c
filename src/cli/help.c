// Prints the usage, with the options taken from their table.
#include "cli/help.h"

#include "runtime/options.h"

#include <stdio.h>

void print_help(void) {
    puts("Runs the sorts and parallel loops of an unchanged Java program on an NVIDIA GPU.\n"
         "\n"
         "Usage:\n"
         "  jwarp [--OPTION...] java ARGS...     Run java (from JAVA_HOME, else PATH) with the agent.\n"
         "                                       A path to a java binary may stand for the word java.\n"
         "  jwarp [--OPTION...] exec COMMAND...  Run a build tool or start script. Every JVM that it\n"
         "                                       starts gets the agent, through JAVA_TOOL_OPTIONS.\n"
         "  jwarp --help | --version\n"
         "\n"
         "Options:");
    for (const OptionSpec *spec = option_table; spec->name; spec++)
        printf("  --%s%s%s\n      %s.\n", spec->name, spec->value ? "=" : "", spec->value ? spec->value : "",
               spec->help);
    puts("\n"
         "In a FILE or DIR, %p stands for the JVM's process id and %% for a percent sign.\n"
         "IBM's -Dcom.ibm.gpu.* and -Xjit:enableGPU flags work among java's own options.");
}
