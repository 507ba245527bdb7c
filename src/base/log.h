// The lines that the option `verbose` asks for. They never go to standard output.
#pragma once

#include "base/error.h"

// Starts logging: to the file, or to standard error if `path` is NULL.
bool log_open(const char *path, Error *error);
bool log_enabled(void);
// Writes "jwarp: " and one line, if logging has been started.
void log_line(const char *format, ...) PRINTF_LIKE(1);
