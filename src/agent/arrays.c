// Makes Java's arrays, and copies to and from them.
#include "agent/jvm.h"
#include "base/bulk_copy.h"
#include "runtime/parts.h"

#include <stdatomic.h>

enum {
    // Before it, a collection that finds a critical region is put off, and an allocation may fail for that.
    FIRST_JDK_TO_PIN = 25
};

#define PRIMITIVES(X)   \
    X(BOOLEAN, Boolean) \
    X(BYTE, Byte) X(CHAR, Char) X(SHORT, Short) X(INT, Int) X(LONG, Long) X(FLOAT, Float) X(DOUBLE, Double)

// -Xcheck:jni gives each region a copy of the whole array, whose release would undo other threads' writes.
static bool pins_in_place(JNIEnv *jni) {
    jarray probe = (*jni)->NewIntArray(jni, 1);
    if (clear_exception(jni)) return false;
    void *first = (*jni)->GetPrimitiveArrayCritical(jni, probe, NULL);
    void *second = first ? (*jni)->GetPrimitiveArrayCritical(jni, probe, NULL) : NULL;
    if (second) (*jni)->ReleasePrimitiveArrayCritical(jni, probe, second, JNI_ABORT);
    if (first) (*jni)->ReleasePrimitiveArrayCritical(jni, probe, first, JNI_ABORT);
    (*jni)->DeleteLocalRef(jni, probe);
    return !clear_exception(jni) && first && first == second;
}

bool arrays_may_be_pinned(void) {
    static _Atomic enum {
        UNASKED,
        MAY,
        MAY_NOT
    } answer;
    if (answer == UNASKED) {
        jint version = 0;
        (*jvmti)->GetVersionNumber(jvmti, &version);
        int jdk = (version & JVMTI_VERSION_MASK_MAJOR) >> JVMTI_VERSION_SHIFT_MAJOR;
        answer = jdk >= FIRST_JDK_TO_PIN && pins_in_place(current_jni()) ? MAY : MAY_NOT;
    }
    return answer == MAY;
}

// The JVM's own copy of a region moves eight bytes at a time, through the caches, and is half as fast.
static bool copy_pinned(JNIEnv *jni, ArrayPart part, void *to, const void *from) {
    if (part_bytes(part) < SMALLEST_BULK_COPY || !arrays_may_be_pinned()) return false;
    char *elements = (*jni)->GetPrimitiveArrayCritical(jni, (jarray)part.array, NULL);
    if (!elements) {
        clear_exception(jni);
        return false;
    }
    char *first = elements + part.first * type_size(part.type);
    bulk_copy(to ? to : first, from ? from : first, part_bytes(part));
    (*jni)->ReleasePrimitiveArrayCritical(jni, (jarray)part.array, elements, to ? JNI_ABORT : 0);
    return true;
}

bool array_read(ArrayPart part, void *to) {
    if (part.column && part.column->kind == COLUMN_MOVER) return move_through_mover(part, to);
    if (part.column) return move_column(part, to, NULL, false);
    JNIEnv *jni = current_jni();
    if (copy_pinned(jni, part, to, NULL)) return true;
    switch (part.type) {
#define X(TYPE, Type)                                                                                      \
    case TYPE_##TYPE:                                                                                      \
        (*jni)->Get##Type##ArrayRegion(jni, (jarray)part.array, (jsize)part.first, (jsize)part.count, to); \
        break;
        PRIMITIVES(X)
#undef X
    default: break;
    }
    return !clear_exception(jni);
}

bool array_write(ArrayPart part, const void *from) {
    if (part.column && part.column->kind == COLUMN_MOVER) return move_through_mover(part, from);
    if (part.column) return move_column(part, from, NULL, true);
    JNIEnv *jni = current_jni();
    if (copy_pinned(jni, part, NULL, from)) return true;
    switch (part.type) {
#define X(TYPE, Type)                                                                                        \
    case TYPE_##TYPE:                                                                                        \
        (*jni)->Set##Type##ArrayRegion(jni, (jarray)part.array, (jsize)part.first, (jsize)part.count, from); \
        break;
        PRIMITIVES(X)
#undef X
    default: break;
    }
    return !clear_exception(jni);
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
