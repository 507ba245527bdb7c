// Tells the JVM's options from the program's own arguments on java's command line.
#pragma once

#include <stdbool.h>

// All zeroes before the first argument.
typedef struct {
    bool expects_value; // as after -cp
    bool program_named; // by a main class, a jar, a module or a source file
} JavaArguments;

// Takes the next argument and says whether java will read it as an option.
bool java_arguments_next_is_option(JavaArguments *seen, const char *argument);
