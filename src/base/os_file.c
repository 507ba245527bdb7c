#include "base/os_file.h"

#include <dlfcn.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

bool os_read_file(const char *path, Buffer *contents, Error *error) {
    FILE *file = fopen(path, "rbe");
    if (!file) return fail(error, "cannot read %s: %s", path, strerror(errno));
    char block[4096];
    for (size_t count; (count = fread(block, 1, sizeof block, file)) > 0;)
        buffer_append(contents, block, count);
    int cause = ferror(file) ? errno : contents->failed ? ENOMEM : 0;
    fclose(file);
    return !cause || fail(error, "cannot read %s: %s", path, strerror(cause));
}

bool os_write_file(const char *path, const void *bytes, size_t size, Error *error) {
    FILE *file = fopen(path, "wbe");
    bool written = file && fwrite(bytes, 1, size, file) == size;
    if (file && fclose(file) != 0) written = false;
    return written || fail(error, "cannot write %s: %s", path, strerror(errno));
}

bool os_file_exists(const char *path) {
    return access(path, F_OK) == 0;
}

bool os_install_folder(Buffer *path, Error *error) {
    static const char anchor;
    Dl_info info;
    struct link_map *binary;
    if (!dladdr1(&anchor, &info, (void **)&binary, RTLD_DL_LINKMAP))
        return fail(error, "cannot find jwarp's own folder");
    char real[PATH_MAX];
    // The loader gives the main program no name.
    if (!realpath(binary->l_name[0] ? binary->l_name : "/proc/self/exe", real))
        return fail(error, "cannot find jwarp's own folder: %s", strerror(errno));
    buffer_printf(path, "%s", dirname(dirname(real)));
    return !path->failed || fail(error, "out of memory");
}
