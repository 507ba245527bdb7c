// The subcommands of jwarp.
#pragma once

#include "base/buffer.h"

enum {
    EXIT_BAD_USAGE = 2
};

// `words` starts with the subcommand's own word and ends with NULL; `options` is the agent's string so far.
// On success the process becomes the user's program, so these return only a failure's exit status.
int command_java(char **words, Buffer *options, Error *error);
int command_exec(char **words, Buffer *options, Error *error);
