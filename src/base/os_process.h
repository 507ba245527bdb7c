// This process's environment, and running other programs.
#pragma once

#include "base/os_file.h"

// NULL if the variable is unset or empty.
const char *os_environment(const char *name);
// Calls `visit` with each folder of a variable like PATH until it returns true, and returns whether it did.
// An empty entry is passed as ".", which is what it means.
bool os_visit_path_variable(const char *name, OsPathVisitor *visit, void *context);
// Appends the path of a program. A bare name is looked up in the absolute folders of PATH.
bool os_find_program(const char *name, Buffer *path);

// Runs the program at the path `arguments[0]` to its end and appends all that it prints to `output`. The
// list ends with NULL. The program inherits no open file and no signal setting.
// If the host application reaps children or ignores SIGCHLD the exit status is lost and counts as success,
// so check for what the program should have made.
bool os_run(const char *const *arguments, Buffer *output, Error *error);

// From now on the calling thread's attempts to change a signal's handler fail. It cannot be undone, so it is
// for a thread that is made to run one library's code. It does nothing where the system does not allow it.
void os_forbid_signal_handlers(void);

uint64_t os_physical_memory(void);
