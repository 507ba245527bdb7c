// Runs a kernel's grid on host threads.
#pragma once

#include "device/device.h"

enum {
    MAX_EMULATOR_THREADS = 64
};

// The kernel's handle is an EmulatorEntry. Returns when every block has run.
bool emulator_run_grid(const DeviceLaunch *launch, int thread_count, Error *error);
