// Why an operation failed, in words for the user.
#pragma once

#include "base/macros.h"

#include <stdbool.h>

typedef struct {
    char text[768];
} Error;

// Always returns false, so that a failing function can end with `return fail(error, ...)`.
// The arguments may include error->text itself.
bool fail(Error *error, const char *format, ...) PRINTF_LIKE(2);
