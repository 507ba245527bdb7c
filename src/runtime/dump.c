#include "runtime/dump.h"

#include "base/os_file.h"
#include "compiler/passes.h"
#include "compiler/prelude.h"

#include <inttypes.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static bool write_file(Buffer *path, const char *bytes, size_t size, Error *error) {
    bool written =
        path->failed ? fail(error, "out of memory") : os_write_file(path->data, bytes, size, error);
    buffer_free(path);
    return written;
}

// A kernel is named by its contents, so that several processes can share the folder.
bool dump_kernel(const char *folder, const Program *program, const Buffer *source, Error *error) {
    if (!os_make_folders(folder, error)) return false;
    Buffer path = {0}, ssa = {0};
    for (const EmbeddedFile *file = PRELUDE_FILES; file->name; file++) {
        buffer_printf(&path, "%s/%s", folder, file->name);
        if (!write_file(&path, file->bytes, file->size, error)) return false;
    }
    uint64_t name = XXH3_64bits(source->data, source->size);
    buffer_printf(&path, "%s/kernel-%016" PRIx64 ".cu", folder, name);
    if (!write_file(&path, source->data, source->size, error)) return false;
    print_graph(&program->graph, &ssa);
    buffer_printf(&path, "%s/kernel-%016" PRIx64 ".ssa", folder, name);
    bool written = write_file(&path, buffer_text(&ssa), ssa.size, error);
    buffer_free(&ssa);
    return written;
}
