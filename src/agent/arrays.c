// Makes Java's arrays, and copies to and from them.
#include "agent/jvm.h"
#include "runtime/parts.h"

#include <stdatomic.h>

enum {
    SMALLEST_VECTOR_COPY = 16 << 10 // repays a call into Java
};

#define PRIMITIVES(X)   \
    X(BOOLEAN, Boolean) \
    X(BYTE, Byte) X(CHAR, Char) X(SHORT, Short) X(INT, Int) X(LONG, Long) X(FLOAT, Float) X(DOUBLE, Double)

static jobject unsafe;
static _Atomic(jmethodID) copy_memory;

void arrays_start(JNIEnv *jni) {
    jclass type = (*jni)->FindClass(jni, "jdk/internal/misc/Unsafe");
    jfieldID instance =
        type ? (*jni)->GetStaticFieldID(jni, type, "theUnsafe", "Ljdk/internal/misc/Unsafe;") : NULL;
    if (instance) unsafe = (jobject)globalise(jni, (*jni)->GetStaticObjectField(jni, type, instance));
    if (unsafe)
        copy_memory =
            (*jni)->GetMethodID(jni, type, "copyMemory0", "(Ljava/lang/Object;JLjava/lang/Object;JJ)V");
    clear_exception(jni);
    (*jni)->DeleteLocalRef(jni, type);
}

// JNI's copy of a region moves eight bytes at a time, and Unsafe's a whole vector. A critical region would be
// faster still, but G1 and Shenandoah cannot compact the heap around one, and another thread may then get an
// OutOfMemoryError. Returns whether it has copied.
static bool copy_by_vectors(JNIEnv *jni, ArrayPart part, const void *buffer, bool to_heap) {
    jarray array = (jarray)part.array;
    jlong base =
        copy_memory && part_bytes(part) >= SMALLEST_VECTOR_COPY ? JVM_WORLD.array_base(part.type) : 0;
    if (!base || part.first + part.count > (size_t)(*jni)->GetArrayLength(jni, array)) return false;
    jlong offset = base + (jlong)(part.first * type_size(part.type)), address = (jlong)(intptr_t)buffer;
    (*jni)->CallVoidMethod(jni, unsafe, copy_memory, to_heap ? NULL : array, to_heap ? address : offset,
                           to_heap ? array : NULL, to_heap ? offset : address, (jlong)part_bytes(part));
    return !clear_exception(jni);
}

static bool copy(ArrayPart part, void *buffer, bool to_heap) {
    if (part.column && part.column->kind == COLUMN_MOVER) return move_through_mover(part, buffer);
    if (part.column) return move_column(part, buffer, NULL, to_heap);
    JNIEnv *jni = current_jni();
    if (copy_by_vectors(jni, part, buffer, to_heap)) return true;
    jarray array = (jarray)part.array;
    jsize first = (jsize)part.first, count = (jsize)part.count;
    switch (part.type) {
#define X(TYPE, Type)                                                         \
    case TYPE_##TYPE:                                                         \
        if (to_heap)                                                          \
            (*jni)->Set##Type##ArrayRegion(jni, array, first, count, buffer); \
        else                                                                  \
            (*jni)->Get##Type##ArrayRegion(jni, array, first, count, buffer); \
        break;
        PRIMITIVES(X)
#undef X
    default: break;
    }
    return !clear_exception(jni);
}

bool array_read(ArrayPart part, void *to) {
    return copy(part, to, false);
}

bool array_write(ArrayPart part, const void *from) {
    return copy(part, (void *)from, true);
}

JavaObject array_new(JavaType element, int32_t length) {
    JNIEnv *jni = current_jni();
    jobject array = NULL;
    switch (element) {
#define X(TYPE, Type) \
    case TYPE_##TYPE: array = (*jni)->New##Type##Array(jni, length); break;
        PRIMITIVES(X)
#undef X
    default: {
        jclass object = (*jni)->FindClass(jni, "java/lang/Object");
        if (object) array = (*jni)->NewObjectArray(jni, length, object, NULL);
        (*jni)->DeleteLocalRef(jni, object);
    }
    }
    return clear_exception(jni) ? NULL : globalise(jni, array);
}
