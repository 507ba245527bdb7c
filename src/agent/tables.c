// Calls the stub JwarpMemoryTables, which loops over many objects where JNI would cost a call for each.
#include "agent/jvm.h"

#include <stdatomic.h>

#define TABLES "Ljdk/internal/misc/JwarpMemoryTables;"
#define OBJECT "Ljava/lang/Object;"

// All are static, and give a long unless they give an object.
#define METHODS(X)                                \
    X(open, "(IJ)" TABLES)                        \
    X(surprise, "(" TABLES ")" OBJECT)            \
    X(declare, "(" TABLES "ILjava/lang/Class;)J") \
    X(reserve, "(" TABLES "II)J")                 \
    X(hold, "(" TABLES "I" OBJECT ")J")           \
    X(adopt, "(" TABLES "I[" OBJECT ")J")         \
    X(visitField, "(" TABLES "IJIIIJJ)J")         \
    X(visitRows, "(" TABLES "IJIIIIJJ)J")         \
    X(create, "(" TABLES "IIIJ)J")                \
    X(accumulate, "(" TABLES "IIIJJJ)J")          \
    X(moveField, "(" TABLES "IJIIIJJZ)J")         \
    X(moveRows, "(" TABLES "IJIJIIIJJZ)J")        \
    X(move, "(" OBJECT "JIIJJJZ)J")               \
    X(claim, "(" TABLES TABLES "III)J")           \
    X(has, "(" TABLES OBJECT ")J")                \
    X(heapRoom, "()J")                            \
    X(warmUp, "(J)J")                             \
    X(fieldOffset, "(Ljava/lang/Class;Ljava/lang/String;)J")

typedef enum {
#define X(name, descriptor) STUB_##name,
    METHODS(X)
#undef X
} StubMethod;

static const struct {
    const char *name, *descriptor;
} NAMES[] = {
#define X(name, descriptor) {#name, descriptor},
    METHODS(X)
#undef X
};

static _Atomic(jclass) stub;
static _Atomic(jmethodID) ids[COUNT_OF(NAMES)];

static jmethodID method_id(JNIEnv *jni, StubMethod method) {
    if (!stub) {
        jclass found = (*jni)->FindClass(jni, "jdk/internal/misc/JwarpMemoryTables");
        if (clear_exception(jni)) return NULL;
        stub = (jclass)globalise(jni, found);
    }
    if (stub && !ids[method])
        ids[method] = (*jni)->GetStaticMethodID(jni, stub, NAMES[method].name, NAMES[method].descriptor);
    return clear_exception(jni) ? NULL : ids[method];
}

// An error of the JVM gives VISIT_FAILED.
static int64_t call(int method, ...) {
    JNIEnv *jni = current_jni();
    jmethodID id = method_id(jni, method);
    if (!id) return VISIT_FAILED;
    va_list arguments;
    va_start(arguments, method);
    int64_t result = (*jni)->CallStaticLongMethodV(jni, stub, id, arguments);
    va_end(arguments);
    return clear_exception(jni) ? VISIT_FAILED : result;
}

static JavaObject call_for_object(int method, ...) {
    JNIEnv *jni = current_jni();
    jmethodID id = method_id(jni, method);
    if (!id) return NULL;
    va_list arguments;
    va_start(arguments, method);
    jobject result = (*jni)->CallStaticObjectMethodV(jni, stub, id, arguments);
    va_end(arguments);
    return clear_exception(jni) ? NULL : globalise(jni, result);
}

static jlong address(const void *pointer) {
    return (jlong)(intptr_t)pointer;
}

int64_t field_offset(JNIEnv *jni, jclass owner, const char *name) {
    jstring text = (*jni)->NewStringUTF(jni, name);
    if (clear_exception(jni)) return -1;
    int64_t offset = call(STUB_fieldOffset, owner, text);
    (*jni)->DeleteLocalRef(jni, text);
    return offset;
}

// The stub takes a size of 0 for references.
bool move_column(ArrayPart part, const void *buffer, const uint64_t *marks, bool to_heap) {
    const Column *column = part.column;
    jint size = part.type == TYPE_REFERENCE ? 0 : (jint)type_size(part.type), first = (jint)part.first,
         count = (jint)part.count;
    if (column && column->kind == COLUMN_FIELD)
        return call(STUB_moveField, part.array, column->region, column->offset, size, first, count,
                    address(buffer), address(marks), to_heap) == 0;
    int64_t base = column && column->kind == COLUMN_MEMORY ? column->offset : JVM_WORLD.array_base(part.type);
    if (size && !base) return false;
    if (column && column->kind == COLUMN_ROWS)
        return call(STUB_moveRows, part.array, column->region, base, size, address(column->starts),
                    column->rows, first, count, address(buffer), address(marks), to_heap) == 0;
    return call(STUB_move, part.array, base + (int64_t)part.first * size, size, count, address(buffer),
                address(marks), (jlong)0, to_heap) == 0;
}

static void warm_up(void) {
    int64_t base = JVM_WORLD.array_base(TYPE_LONG);
    if (base) call(STUB_warmUp, base);
}

static size_t heap_room(void) {
    int64_t room = call(STUB_heapRoom);
    return (size_t)MAX(room, 0);
}

static JavaObject open_tables(int region_limit, const TableView *views) {
    return call_for_object(STUB_open, region_limit, address(views));
}

static bool declare(JavaObject tables, int region, const JavaClass *type) {
    JavaObject held = JVM_WORLD.retain(type->handle);
    bool declared = held && call(STUB_declare, tables, region, held) == 0;
    JVM_WORLD.release(held);
    return declared;
}

static bool reserve(JavaObject tables, int region, int32_t rows) {
    return call(STUB_reserve, tables, region, rows) == 0;
}

static bool hold(JavaObject tables, int region, JavaObject object) {
    return call(STUB_hold, tables, region, object) == 0;
}

// The stub takes an offset of 0 for the objects themselves.
static Visited visit(ArrayPart part, VisitKind kind, const int32_t *targets, int64_t *references) {
    const Column *column = part.column;
    jint first = (jint)part.first, count = (jint)part.count;
    if (column->kind == COLUMN_ROWS)
        return call(STUB_visitRows, part.array, column->region, address(column->starts), column->rows, first,
                    count, (jint)kind, address(targets), address(references));
    return call(STUB_visitField, part.array, column->region, column->offset, first, count, (jint)kind,
                address(targets), address(references));
}

static JavaObject surprise(JavaObject tables) {
    return call_for_object(STUB_surprise, tables);
}

static bool adopt(JavaObject tables, int region, JavaObject objects) {
    return call(STUB_adopt, tables, region, objects) == 0;
}

static bool create(JavaObject tables, int region, int32_t first, int32_t count, const int32_t *starts) {
    return call(STUB_create, tables, region, first, count, address(starts)) == 0;
}

static bool claim(JavaObject set, JavaObject tables, int region, int32_t first, int32_t count) {
    return call(STUB_claim, set, tables, region, first, count) == 0;
}

static bool may_have(JavaObject set, JavaObject object) {
    return call(STUB_has, set, object) != 0;
}

static bool accumulate(JavaObject tables, int region, int32_t rows, DeltaKind kind, const int64_t *deltas) {
    int64_t int_base = JVM_WORLD.array_base(TYPE_INT), long_base = JVM_WORLD.array_base(TYPE_LONG);
    return int_base && long_base &&
           call(STUB_accumulate, tables, region, rows, (jint)kind, address(deltas), int_base, long_base) == 0;
}

const Tables JVM_TABLES = {.warm_up = warm_up,
                           .heap_room = heap_room,
                           .open = open_tables,
                           .declare = declare,
                           .reserve = reserve,
                           .hold = hold,
                           .visit = visit,
                           .surprise = surprise,
                           .adopt = adopt,
                           .create = create,
                           .claim = claim,
                           .may_have = may_have,
                           .accumulate = accumulate};
