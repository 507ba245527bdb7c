// The JVM flag that loads the agent which was built with this launcher.
#pragma once

#include "base/buffer.h"

// Appends the flag. It may also change the environment that the JVM will inherit.
bool agent_flag_append(Buffer *flag, const Buffer *options, Error *error);
