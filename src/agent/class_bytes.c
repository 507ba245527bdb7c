// Gets the file of a loaded class by starting to retransform it. The hook answers with a class that the JVM
// must reject, so nothing is redefined and no compiled code is thrown away.
#include "agent/classfile/constant_pool.h"
#include "agent/jvm.h"

#include <string.h>

enum {
    ACCESS_SYNTHETIC_HIGH_BYTE = 0x10
};

static _Thread_local Buffer *wanted;

void class_bytes(jclass type, Buffer *bytes) {
    wanted = bytes;
    (*jvmti)->RetransformClasses(jvmti, 1, &type);
    wanted = NULL;
}

bool class_bytes_on_class_file(jclass redefined, jint size, const unsigned char *bytes, jint *new_size,
                               unsigned char **new_bytes) {
    if (!wanted || !redefined) return false;
    buffer_append(wanted, bytes, (size_t)size);
    ClassReader reader = {bytes, bytes + size, false};
    constant_pool_skip(&reader);
    if (reader.at == reader.end || (*jvmti)->Allocate(jvmti, size, new_bytes) != JVMTI_ERROR_NONE)
        return true;
    memcpy(*new_bytes, bytes, (size_t)size);
    (*new_bytes)[reader.at - bytes] ^= ACCESS_SYNTHETIC_HIGH_BYTE;
    *new_size = size;
    return true;
}
