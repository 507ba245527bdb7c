// Loads libjwarp-sort.so from jwarp's own lib folder.
#pragma once

#include "base/os_library.h"
#include "device/sort_module/interface.h"

typedef struct {
    SORT_MODULE_FUNCTIONS(OS_FUNCTION_POINTER)
} SortModule;

// For good: the CUDA runtime inside it has work to do when the process exits.
bool sort_module_load(SortModule *module, Error *error);
