// The device that runs kernels on an NVIDIA GPU.
#pragma once

#include "device/device.h"

// Sets `gpu_count` once the driver has told it, even if the GPU of this index then proves unusable.
Device *cuda_open(int index, int *gpu_count, Error *error);
