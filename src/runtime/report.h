// The JSON report of what ran where.
#pragma once

#include "base/error.h"

bool report_write(const char *path, Error *error);
