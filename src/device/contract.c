// What the back ends check and say in common.
#include "device/contract.h"

#include <string.h>

bool check_launch(const DeviceLaunch *launch, Error *error) {
    if (launch->argument_size > MAX_ARGUMENT_BYTES)
        return fail(error, "a kernel's argument has %zu bytes, but at most %d are allowed",
                    launch->argument_size, MAX_ARGUMENT_BYTES);
    if (launch->block_threads < 1 || launch->block_threads > (unsigned)launch->kernel.max_block_threads)
        return fail(error, "a block has %u threads, but this kernel takes 1 to %d", launch->block_threads,
                    launch->kernel.max_block_threads);
    if (launch->blocks < 1 || launch->blocks > INT32_MAX)
        return fail(error, "a grid has %u blocks, but must have 1 to %d", launch->blocks, INT32_MAX);
    return true;
}

void copy_argument(const DeviceLaunch *launch, KernelArgument *argument) {
    memset(argument, 0, sizeof *argument);
    if (launch->argument_size) memcpy(argument, launch->argument, launch->argument_size);
}

bool check_sort(JavaType type, size_t count, Error *error) {
    if (type != TYPE_INT && type != TYPE_LONG && type != TYPE_FLOAT && type != TYPE_DOUBLE)
        return fail(error, "cannot sort %s keys, only int, long, float and double", type_name(type));
    return count <= INT32_MAX || fail(error, "cannot sort %zu keys, only up to %d", count, INT32_MAX);
}

bool fail_with_log(Error *error, const char *compiler, const char *log) {
    const char *line = strstr(log, "error:");
    if (!line) line = log;
    while (line > log && line[-1] != '\n') line--;
    return fail(error, "%s cannot compile the kernel: %.*s", compiler, (int)strcspn(line, "\r\n"), line);
}
