// Resolves and selects members as chapter 5.4 of the JVM's specification says.
#include "agent/classes.h"

#include <string.h>

typedef LIST(MethodInfo *) Methods;

JavaField *resolve_field(ClassTable *table, ClassInfo *owner, const char *name, const char *descriptor) {
    if (!owner || !class_members(table, owner)) return NULL;
    EACH (field, owner->fields)
        if (strcmp((*field)->name, name) == 0 && strcmp((*field)->descriptor, descriptor) == 0) return *field;
    EACH (interface, owner->interfaces) {
        JavaField *field = resolve_field(table, *interface, name, descriptor);
        if (field) return field;
    }
    return resolve_field(table, owner->superclass, name, descriptor);
}

// The native methods of MethodHandle and VarHandle take any descriptor.
static bool is_polymorphic(const JavaMethod *method) {
    return method->access & ACCESS_NATIVE && strncmp(method->owner->name, "java.lang.invoke.", 17) == 0;
}

static MethodInfo *declared_in(ClassTable *table, ClassInfo *owner, const char *name,
                               const char *descriptor) {
    if (!class_members(table, owner)) return NULL;
    EACH (info, owner->methods) {
        const JavaMethod *method = &(*info)->method;
        if (strcmp(method->name, name) == 0 &&
            (strcmp(method->descriptor, descriptor) == 0 || is_polymorphic(method)))
            return *info;
    }
    return NULL;
}

static bool is_inheritable(const MethodInfo *info) {
    return info && !(info->method.access & (ACCESS_PRIVATE | ACCESS_STATIC));
}

static void collect_from_interfaces(ClassTable *table, ClassInfo *type, const char *name,
                                    const char *descriptor, Methods *found) {
    if (!type || !class_members(table, type)) return;
    EACH (interface, type->interfaces) {
        MethodInfo *info = declared_in(table, *interface, name, descriptor);
        if (is_inheritable(info))
            PUSH(table->arena, *found, info);
        else
            collect_from_interfaces(table, *interface, name, descriptor, found);
    }
    collect_from_interfaces(table, type->superclass, name, descriptor, found);
}

static bool is_overridden(const ClassTable *table, const MethodInfo *info, Methods others) {
    JNIEnv *jni = table->jni;
    EACH (other, others)
        if (*other != info &&
            (*jni)->IsAssignableFrom(jni, (*other)->method.owner->handle, info->method.owner->handle))
            return true;
    return false;
}

// The one default method that no other overrides. Without a single one, an abstract one or NULL.
static MethodInfo *from_interfaces(ClassTable *table, ClassInfo *type, const char *name,
                                   const char *descriptor) {
    Methods found = {0};
    collect_from_interfaces(table, type, name, descriptor, &found);
    MethodInfo *concrete = NULL, *abstract = NULL;
    EACH (info, found) {
        if (is_overridden(table, *info, found)) continue;
        if ((*info)->method.access & ACCESS_ABSTRACT)
            abstract = *info;
        else if (concrete && concrete != *info)
            return NULL;
        else
            concrete = *info;
    }
    return concrete ? concrete : abstract;
}

MethodInfo *resolve_method(ClassTable *table, ClassInfo *owner, const char *name, const char *descriptor) {
    for (ClassInfo *type = owner; type; type = type->superclass) {
        MethodInfo *info = declared_in(table, type, name, descriptor);
        if (info) return info;
    }
    MethodInfo *inherited = from_interfaces(table, owner, name, descriptor);
    if (inherited || !owner || !(owner->type.access & ACCESS_INTERFACE)) return inherited;
    return resolve_method(table, class_find(table, owner, "java/lang/Object"), name, descriptor);
}

static bool in_same_package(const ClassTable *table, const JavaClass *a, const JavaClass *b) {
    const char *a_end = strrchr(a->name, '.'), *b_end = strrchr(b->name, '.');
    size_t a_length = a_end ? (size_t)(a_end - a->name) : 0, b_length = b_end ? (size_t)(b_end - b->name) : 0;
    JNIEnv *jni = table->jni;
    jobject a_loader = NULL, b_loader = NULL;
    (*jvmti)->GetClassLoader(jvmti, a->handle, &a_loader);
    (*jvmti)->GetClassLoader(jvmti, b->handle, &b_loader);
    bool same_loader = (*jni)->IsSameObject(jni, a_loader, b_loader);
    (*jni)->DeleteLocalRef(jni, a_loader);
    (*jni)->DeleteLocalRef(jni, b_loader);
    return same_loader && a_length == b_length && strncmp(a->name, b->name, a_length) == 0;
}

// A package-private method is overridden from another package only by way of a method in between.
static bool overrides(ClassTable *table, ClassInfo *owner, const JavaMethod *declared) {
    if (declared->access & (ACCESS_PUBLIC | ACCESS_PROTECTED) ||
        in_same_package(table, &owner->type, declared->owner))
        return true;
    for (ClassInfo *between = owner->superclass; between && &between->type != declared->owner;
         between = between->superclass) {
        MethodInfo *middle = declared_in(table, between, declared->name, declared->descriptor);
        if (is_inheritable(middle) && overrides(table, owner, &middle->method) &&
            overrides(table, between, declared))
            return true;
    }
    return false;
}

MethodInfo *select_method(ClassTable *table, ClassInfo *receiver, const JavaMethod *declared,
                          const char *name, const char *descriptor) {
    for (ClassInfo *type = receiver; type; type = type->superclass) {
        MethodInfo *info = declared_in(table, type, name, descriptor);
        if (is_inheritable(info) && (!declared || overrides(table, type, declared))) return info;
    }
    return from_interfaces(table, receiver, name, descriptor);
}
