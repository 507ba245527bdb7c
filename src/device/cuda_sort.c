// Finds and binds the sort module.
#include "device/cuda_sort.h"

#include "base/os_file.h"

static bool load_from(const char *path, SortModule *module, Error *error) {
    static const char *const names[] = {SORT_MODULE_FUNCTIONS(OS_FUNCTION_NAME) NULL};
    if (!os_file_exists(path))
        return fail(error, "there is no %s; to sort on the GPU, build jwarp with the CUDA toolkit installed",
                    path);
    OsLibrary *library = os_library_open(path, error);
    if (library && os_library_bind(library, names, module, error)) return true;
    if (library) os_library_close(library);
    return fail(error, "cannot load the sort module: %s; build jwarp again", error->text);
}

bool sort_module_load(SortModule *module, Error *error) {
    Buffer path = {0};
    bool loaded = os_install_folder(&path, error);
    buffer_printf(&path, "/lib/libjwarp-sort.so");
    loaded = loaded && (path.failed ? fail(error, "out of memory") : load_from(path.data, module, error));
    buffer_free(&path);
    return loaded;
}
