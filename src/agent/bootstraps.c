// Reads a class's BootstrapMethods, which JVMTI does not give out with the constant pool.
#include "agent/classes.h"

#include <string.h>

// Returns the contents of the attribute `name`, or of none.
static ClassReader read_attributes(ClassReader *in, ConstantPool pool, const char *name) {
    ClassReader found = {0};
    for (int count = read_u2(in); count > 0 && !in->failed; count--) {
        bool is_wanted = strcmp(constant_text(pool, read_u2(in)), name) == 0;
        ClassReader contents = read_bytes(in, read_number(in, 4));
        if (is_wanted) found = contents;
    }
    return found;
}

// Another agent may have given the class a different pool from the one in its file.
static ClassReader find_attribute(const ClassInfo *info, ClassReader in) {
    ClassReader pool = constant_pool_skip(&in), own = info->pool_bytes;
    if (pool.end - pool.at != own.end - own.at || memcmp(pool.at, own.at, (size_t)(own.end - own.at)) != 0)
        return (ClassReader){0};
    read_bytes(&in, 6);
    read_bytes(&in, 2 * (size_t)read_u2(&in));
    for (int kind = 0; kind < 2; kind++) {
        for (int members = read_u2(&in); members > 0 && !in.failed; members--) {
            read_bytes(&in, 6);
            read_attributes(&in, info->pool, "");
        }
    }
    return read_attributes(&in, info->pool, "BootstrapMethods");
}

static const ClassReader *read_bootstraps(ClassTable *table, ClassInfo *info) {
    Buffer file = {0};
    class_bytes(info->type.handle, &file);
    const uint8_t *bytes = (const uint8_t *)buffer_text(&file);
    ClassReader attribute = find_attribute(info, (ClassReader){bytes, bytes + file.size, false});
    size_t size = attribute.at ? (size_t)(attribute.end - attribute.at) : 0;
    const uint8_t *copy = arena_copy(table->arena, attribute.at, size);
    buffer_free(&file);
    return arena_copy(table->arena, &(ClassReader){copy, copy + size, false}, sizeof(ClassReader));
}

const Bootstrap *class_bootstrap(ClassTable *table, ClassInfo *info, int index) {
    if (!info->bootstraps) info->bootstraps = read_bootstraps(table, info);
    ClassReader in = *info->bootstraps;
    if (index >= read_u2(&in)) return NULL;
    for (; index > 0; index--) {
        read_u2(&in);
        read_bytes(&in, 2 * (size_t)read_u2(&in));
    }
    Linker *linker = &table->linker;
    Bootstrap *bootstrap = NEW(table->arena, Bootstrap);
    bootstrap->method = linker->member_name(linker, &info->type,
                                            linker->method_handle(linker, &info->type, read_u2(&in)).member);
    for (int count = read_u2(&in); count > 0; count--) PUSH(table->arena, bootstrap->arguments, read_u2(&in));
    return in.failed ? NULL : bootstrap;
}
