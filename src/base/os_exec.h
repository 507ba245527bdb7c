// This process itself: its identity, and replacing it by another program with a changed environment.
#pragma once

#include "base/buffer.h"

long os_own_process_id(void);
// Appends the working folder's absolute path.
bool os_working_folder(Buffer *path, Error *error);
bool os_set_environment(const char *name, const char *value, Error *error);

// What shells exit with when they cannot start a command.
typedef enum {
    EXEC_NOT_RUNNABLE = 126,
    EXEC_NOT_FOUND = 127
} ExecFailure;

// Becomes the command, which ends with NULL; a name without a slash is looked up in PATH.
// Returns only if that fails.
ExecFailure os_exec(char *const *command, Error *error);
