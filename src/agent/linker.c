// The compiler's Linker, on a table of classes. Every JavaClass that it gives out starts a ClassInfo.
#include "agent/classes.h"

static ConstantPool pool_of(Linker *linker, JavaClass *from) {
    return class_pool((ClassTable *)linker, (ClassInfo *)from);
}

static JavaConstant constant(Linker *linker, JavaClass *from, int index) {
    Constant entry = constant_at(pool_of(linker, from), index);
    switch (entry.tag) {
    case CONSTANT_INTEGER: return (JavaConstant){TYPE_INT, (int32_t)entry.bits};
    case CONSTANT_FLOAT: return (JavaConstant){TYPE_FLOAT, (int64_t)entry.bits};
    case CONSTANT_LONG: return (JavaConstant){TYPE_LONG, (int64_t)entry.bits};
    case CONSTANT_DOUBLE: return (JavaConstant){TYPE_DOUBLE, (int64_t)entry.bits};
    default: return (JavaConstant){TYPE_REFERENCE, 0};
    }
}

static const char *class_name(Linker *linker, JavaClass *from, int index) {
    const char *name = constant_class_name(pool_of(linker, from), index);
    return class_name_from_signature(arena_printf(((ClassTable *)linker)->arena, "L%s;", name));
}

static MemberName member_name(Linker *linker, JavaClass *from, int index) {
    ConstantPool pool = pool_of(linker, from);
    return (MemberName){class_name(linker, from, constant_member_owner(pool, index)),
                        constant_member_name(pool, index), constant_member_descriptor(pool, index)};
}

// Where the outcome of resolving an entry is kept; NULL for a bad index.
static void **memo_of(Linker *linker, JavaClass *from, int index) {
    return constant_at(pool_of(linker, from), index).tag ? &((ClassInfo *)from)->resolved[index] : NULL;
}

static JavaClass *link_class(Linker *linker, JavaClass *from, int index) {
    void **memo = memo_of(linker, from, index);
    if (memo && !*memo)
        *memo = class_find((ClassTable *)linker, (ClassInfo *)from,
                           constant_class_name(pool_of(linker, from), index));
    return memo ? *memo : NULL;
}

static void *link_member(Linker *linker, JavaClass *from, int index, bool is_field) {
    void **memo = memo_of(linker, from, index);
    if (!memo || *memo) return memo ? *memo : NULL;
    ClassTable *table = (ClassTable *)linker;
    ConstantPool pool = pool_of(linker, from);
    ClassInfo *owner = (ClassInfo *)link_class(linker, from, constant_member_owner(pool, index));
    const char *name = constant_member_name(pool, index),
               *descriptor = constant_member_descriptor(pool, index);
    if (is_field) return *memo = resolve_field(table, owner, name, descriptor);
    return *memo = method_with_code(table, resolve_method(table, owner, name, descriptor));
}

static JavaField *link_field(Linker *linker, JavaClass *from, int index) {
    return link_member(linker, from, index, true);
}

static JavaMethod *link_method(Linker *linker, JavaClass *from, int index) {
    return link_member(linker, from, index, false);
}

static JavaMethod *select_declared(Linker *linker, JavaClass *receiver, JavaMethod *declared) {
    ClassTable *table = (ClassTable *)linker;
    if (declared->access & (ACCESS_PRIVATE | ACCESS_FINAL)) return declared;
    return method_with_code(
        table, select_method(table, (ClassInfo *)receiver, declared, declared->name, declared->descriptor));
}

static JavaMethod *select_named(Linker *linker, JavaClass *receiver, const char *name,
                                const char *descriptor) {
    ClassTable *table = (ClassTable *)linker;
    return method_with_code(table, select_method(table, (ClassInfo *)receiver, NULL, name, descriptor));
}

static JavaClass *class_of(Linker *linker, JavaObject object) {
    ClassTable *table = (ClassTable *)linker;
    return &class_describe(table, (*table->jni)->GetObjectClass(table->jni, (jobject)object))->type;
}

static bool is_initialised(Linker *linker, JavaClass *type) {
    (void)linker;
    jint status = 0;
    (*jvmti)->GetClassStatus(jvmti, type->handle, &status);
    return status & JVMTI_CLASS_STATUS_INITIALIZED;
}

static bool is_subtype(Linker *linker, JavaClass *type, JavaClass *of) {
    JNIEnv *jni = ((ClassTable *)linker)->jni;
    return (*jni)->IsAssignableFrom(jni, type->handle, of->handle);
}

static void close_linker(Linker *linker) {
    JNIEnv *jni = current_jni();
    EACH (info, ((ClassTable *)linker)->classes)
        if ((*info)->type.handle) (*jni)->DeleteWeakGlobalRef(jni, (*info)->type.handle);
}

Linker *linker_open(Arena *arena) {
    ClassTable *table = NEW(arena, ClassTable);
    *table = (ClassTable){.linker = {.constant = constant,
                                     .class_name = class_name,
                                     .member_name = member_name,
                                     .resolve_class = link_class,
                                     .resolve_field = link_field,
                                     .resolve_method = link_method,
                                     .select_method = select_declared,
                                     .find_method = select_named,
                                     .class_of = class_of,
                                     .is_initialised = is_initialised,
                                     .is_subtype = is_subtype,
                                     .close = close_linker},
                          .arena = arena,
                          .jni = current_jni()};
    return &table->linker;
}
