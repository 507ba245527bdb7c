#include "runtime/blocks.h"

#include "base/os_memory.h"
#include "runtime/engine.h"
#include "runtime/policy.h"
#include "runtime/workspace.h"

enum {
    MAX_BLOCKS = 256
};

static struct DeviceBlock {
    DeviceAddress address;
    size_t size;
    atomic_bool is_taken;
} blocks[MAX_BLOCKS];

static char *host_memory;
static size_t host_size;

#define EACH_BLOCK(block) for (struct DeviceBlock *block = blocks; block < blocks + MAX_BLOCKS; block++)

static void trim_device(void) {
    EACH_BLOCK (block) {
        if (block->is_taken || !block->address) continue;
        engine.device->ops->release(engine.device, block->address);
        block->address = block->size = 0;
    }
}

size_t blocks_bytes(void) {
    size_t bytes = 0;
    EACH_BLOCK (block) bytes += block->is_taken ? block->size : 0;
    return bytes;
}

bool blocks_take(size_t size, DeviceAddress *address, Error *error) {
    struct DeviceBlock *found = NULL;
    EACH_BLOCK (block)
        if (!found && !block->is_taken && block->address && block->size >= size &&
            block->size <= size + size / 8)
            found = block;
    if (!found) {
        // The arrays have changed, so the spare blocks are unlikely to be wanted again.
        trim_device();
        found = blocks;
        while (found < blocks + MAX_BLOCKS && found->address) found++;
        if (found == blocks + MAX_BLOCKS || blocks_bytes() + size + workspace_device_size() > policy_memory())
            return fail(error, "its arrays do not fit in the device's memory");
        if (!engine.device->ops->allocate(engine.device, size, address, error)) return false;
        found->address = *address;
        found->size = size;
    }
    // A kernel of the last chain may still be reading it.
    if (!workspace_drain(error)) return false;
    found->is_taken = true;
    *address = found->address;
    return true;
}

void blocks_give(DeviceAddress address) {
    EACH_BLOCK (block)
        if (address && block->is_taken && block->address == address) block->is_taken = false;
}

static void free_host_memory(void) {
    os_free_table(host_memory, host_size);
    host_memory = NULL;
    host_size = 0;
}

char *blocks_host_memory(size_t size) {
    if (size >= host_size) {
        free_host_memory();
        host_memory = os_allocate_table(size + 1);
        host_size = host_memory ? size + 1 : 0;
    }
    return host_memory;
}

void blocks_trim(void) {
    trim_device();
    free_host_memory();
}
