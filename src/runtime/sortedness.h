// The JVM sorts keys that are already in order in one pass, which a device cannot beat.
#pragma once

#include "runtime/host.h"

// Whether samples from all over the keys, of which there are thousands, each rise or fall throughout.
bool looks_sorted(ArrayPart keys);
