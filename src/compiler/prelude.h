// The headers of prelude/, which generated kernels include by name.
#pragma once

#include "base/embedded.h"

extern const EmbeddedFile PRELUDE_FILES[];
