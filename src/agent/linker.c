// The compiler's Linker, on a table of classes. Every JavaClass that it gives out starts a ClassInfo.
#include "agent/classes.h"

#include <string.h>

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
    if (constant_at(pool_of(linker, from), index).tag != CONSTANT_CLASS) return NULL;
    const char *name = constant_class_name(pool_of(linker, from), index);
    return class_name_from_signature(arena_printf(((ClassTable *)linker)->arena, "L%s;", name));
}

static MemberName member_name(Linker *linker, JavaClass *from, int index) {
    ConstantPool pool = pool_of(linker, from);
    const char *owner = class_name(linker, from, constant_member_owner(pool, index));
    return (MemberName){owner ? owner : "", constant_member_name(pool, index),
                        constant_member_descriptor(pool, index)};
}

static const char *method_type(Linker *linker, JavaClass *from, int index) {
    return constant_class_name(pool_of(linker, from), index);
}

static MethodHandle method_handle(Linker *linker, JavaClass *from, int index) {
    Constant entry = constant_at(pool_of(linker, from), index);
    if (entry.tag != CONSTANT_METHOD_HANDLE) return (MethodHandle){0};
    return (MethodHandle){(int)(entry.bits >> 16), (int)(entry.bits & UINT16_MAX)};
}

static const Bootstrap *bootstrap(Linker *linker, JavaClass *from, int index) {
    return class_bootstrap((ClassTable *)linker, (ClassInfo *)from,
                           constant_member_owner(pool_of(linker, from), index));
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

static jobject intern(ClassTable *table, const char *text) {
    JNIEnv *jni = table->jni;
    if ((*jni)->PushLocalFrame(jni, 4) != JNI_OK) return clear_exception(jni), NULL;
    jstring string = (*jni)->NewStringUTF(jni, text);
    jmethodID method = string ? (*jni)->GetMethodID(jni, (*jni)->GetObjectClass(jni, string), "intern",
                                                    "()Ljava/lang/String;")
                              : NULL;
    jobject interned = method ? (*jni)->CallObjectMethod(jni, string, method) : NULL;
    clear_exception(jni);
    jobject global = (jobject)globalise(jni, (*jni)->PopLocalFrame(jni, interned));
    if (global) PUSH(table->arena, table->strings, global);
    return global;
}

static JavaObject literal(Linker *linker, JavaClass *from, int index) {
    ConstantPool pool = pool_of(linker, from);
    if (constant_at(pool, index).tag == CONSTANT_CLASS) {
        const JavaClass *type = link_class(linker, from, index);
        return type ? type->handle : NULL;
    }
    if (constant_at(pool, index).tag != CONSTANT_STRING) return NULL;
    void **memo = memo_of(linker, from, index);
    if (!*memo) *memo = intern((ClassTable *)linker, constant_class_name(pool, index));
    return *memo;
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
    if (declared->access & (ACCESS_PRIVATE | ACCESS_FINAL) || receiver->element != TYPE_VOID) return declared;
    return method_with_code(
        table, select_method(table, (ClassInfo *)receiver, declared, declared->name, declared->descriptor));
}

static JavaMethod *select_named(Linker *linker, JavaClass *receiver, const char *name,
                                const char *descriptor) {
    ClassTable *table = (ClassTable *)linker;
    return method_with_code(table, select_method(table, (ClassInfo *)receiver, NULL, name, descriptor));
}

static JavaMethod *method_of(Linker *linker, void *handle) {
    ClassTable *table = (ClassTable *)linker;
    EACH (known, table->traced)
        if ((*known)->handle == handle) return *known;
    jclass type;
    if ((*jvmti)->GetMethodDeclaringClass(jvmti, handle, &type) != JVMTI_ERROR_NONE) return NULL;
    ClassInfo *owner = class_describe(table, type);
    JavaMethod *method = NULL;
    if (class_members(table, owner))
        EACH (info, owner->methods)
            if ((*info)->method.handle == handle) method = method_with_code(table, *info);
    if (method) PUSH(table->arena, table->traced, method);
    return method;
}

static void adopt(Linker *linker) {
    ((ClassTable *)linker)->jni = current_jni();
}

static JavaClass *class_of(Linker *linker, JavaObject object) {
    ClassTable *table = (ClassTable *)linker;
    return &class_describe(table, (*table->jni)->GetObjectClass(table->jni, (jobject)object))->type;
}

// A kernel's stream over a collection takes its iterator, which the JVM's own never does. Initialising one of
// the JDK's cannot be noticed, and looking up a method does it.
static bool initialise_if_iterator(JNIEnv *jni, const JavaClass *type) {
    if (strncmp(type->name, "java.util.", 10) != 0 ||
        !(strstr(type->name, "Itr") || strstr(type->name, "Iterator")))
        return false;
    (*jni)->GetMethodID(jni, type->handle, "hasNext", "()Z");
    return !clear_exception(jni);
}

static bool is_initialised(Linker *linker, JavaClass *type) {
    jint status = 0;
    (*jvmti)->GetClassStatus(jvmti, type->handle, &status);
    return status & JVMTI_CLASS_STATUS_INITIALIZED ||
           initialise_if_iterator(((ClassTable *)linker)->jni, type);
}

static bool is_subtype(Linker *linker, JavaClass *type, JavaClass *of) {
    JNIEnv *jni = ((ClassTable *)linker)->jni;
    return (*jni)->IsAssignableFrom(jni, type->handle, of->handle);
}

static JavaClass *find_class(Linker *linker, JavaClass *from, const char *descriptor) {
    ClassTable *table = (ClassTable *)linker;
    const char *element = descriptor + strspn(descriptor, "[");
    int length = (int)(element - descriptor) + (*element == 'L' ? (int)strcspn(element, ";") + 1 : 1);
    char *name = *descriptor == '[' ? arena_printf(table->arena, "%.*s", length, descriptor)
                                    : arena_printf(table->arena, "%.*s", length - 2, descriptor + 1);
    for (char *dot = name; (dot = strchr(dot, '.'));) *dot = '/';
    return (JavaClass *)class_find(table, (ClassInfo *)from, name);
}

static JavaField *find_field(Linker *linker, JavaClass *type, const char *name) {
    for (ClassInfo *owner = (ClassInfo *)type; owner && class_members((ClassTable *)linker, owner);
         owner = owner->superclass)
        EACH (field, owner->fields)
            if (strcmp((*field)->name, name) == 0) return *field;
    return NULL;
}

static JavaMethod *find_static(Linker *linker, JavaClass *type, const char *name, const char *descriptor) {
    ClassTable *table = (ClassTable *)linker;
    return method_with_code(table, resolve_method(table, (ClassInfo *)type, name, descriptor));
}

static JavaClass *mirrored_by(Linker *linker, JavaObject mirror) {
    ClassTable *table = (ClassTable *)linker;
    return (JavaClass *)class_describe(table, (*table->jni)->NewLocalRef(table->jni, (jobject)mirror));
}

static JavaClass *array_of(Linker *linker, JavaClass *component) {
    return (JavaClass *)class_array_of((ClassTable *)linker, (ClassInfo *)component);
}

static JavaClass *component_of(Linker *linker, JavaClass *array) {
    ClassTable *table = (ClassTable *)linker;
    JNIEnv *jni = table->jni;
    jclass mirror = (*jni)->GetObjectClass(jni, array->handle);
    jfieldID field = (*jni)->GetFieldID(jni, mirror, "componentType", "Ljava/lang/Class;");
    (*jni)->DeleteLocalRef(jni, mirror);
    return clear_exception(jni)
               ? NULL
               : (JavaClass *)class_describe(table, (*jni)->GetObjectField(jni, array->handle, field));
}

static JavaFields instance_fields(Linker *linker, JavaClass *type) {
    ClassTable *table = (ClassTable *)linker;
    JavaFields fields = {0};
    for (ClassInfo *owner = (ClassInfo *)type; owner && class_members(table, owner);
         owner = owner->superclass)
        EACH (field, owner->fields)
            if (!((*field)->access & ACCESS_STATIC)) PUSH(table->arena, fields, *field);
    return fields;
}

// Unsafe finds a field by its name alone, which an obfuscator may have given to several.
static bool locate(Linker *linker, JavaField *field) {
    if (field->offset) return true;
    EACH (other, ((ClassInfo *)field->owner)->fields)
        if (*other != field && strcmp((*other)->name, field->name) == 0) return false;
    field->offset = field_offset(((ClassTable *)linker)->jni, field->owner->handle, field->name);
    return field->offset > 0;
}

static bool is_current(const Linker *linker) {
    if (!redefinitions_exist()) return true;
    JNIEnv *jni = current_jni();
    bool current = true;
    EACH (info, ((const ClassTable *)linker)->classes) {
        if (!(*info)->has_members || !redefinitions_may_include((*info)->name_hash)) continue;
        jclass type = (*jni)->NewLocalRef(jni, (*info)->type.handle);
        current &= type && class_redefinitions(jni, type) == (*info)->redefinitions;
        (*jni)->DeleteLocalRef(jni, type);
    }
    return current;
}

static bool has_lost_class(const Linker *linker) {
    JNIEnv *jni = current_jni();
    EACH (info, ((const ClassTable *)linker)->classes)
        if ((*jni)->IsSameObject(jni, (*info)->type.handle, NULL)) return true;
    return false;
}

static void close_linker(Linker *linker) {
    JNIEnv *jni = current_jni();
    EACH (info, ((ClassTable *)linker)->classes)
        if ((*info)->type.handle) (*jni)->DeleteWeakGlobalRef(jni, (*info)->type.handle);
    EACH (string, ((ClassTable *)linker)->strings) (*jni)->DeleteGlobalRef(jni, *string);
}

Linker *linker_open(Arena *arena) {
    ClassTable *table = NEW(arena, ClassTable);
    *table = (ClassTable){.linker = {.constant = constant,
                                     .literal = literal,
                                     .class_name = class_name,
                                     .member_name = member_name,
                                     .method_type = method_type,
                                     .method_handle = method_handle,
                                     .bootstrap = bootstrap,
                                     .resolve_class = link_class,
                                     .resolve_field = link_field,
                                     .resolve_method = link_method,
                                     .find_class = find_class,
                                     .find_field = find_field,
                                     .find_static = find_static,
                                     .select_method = select_declared,
                                     .find_method = select_named,
                                     .method_of = method_of,
                                     .adopt = adopt,
                                     .class_of = class_of,
                                     .mirrored_by = mirrored_by,
                                     .array_of = array_of,
                                     .component_of = component_of,
                                     .instance_fields = instance_fields,
                                     .is_initialised = is_initialised,
                                     .is_subtype = is_subtype,
                                     .locate = locate,
                                     .is_current = is_current,
                                     .has_lost_class = has_lost_class,
                                     .close = close_linker},
                          .arena = arena,
                          .jni = current_jni()};
    return &table->linker;
}
