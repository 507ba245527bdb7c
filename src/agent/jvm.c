#include "agent/jvm.h"

#include <string.h>

JavaVM *java_vm;
jvmtiEnv *jvmti;
jthreadGroup system_thread_group;

JNIEnv *current_jni(void) {
    JNIEnv *jni = NULL;
    (*java_vm)->GetEnv(java_vm, (void **)&jni, JNI_VERSION_10);
    return jni;
}

static _Thread_local bool was_stopped;

// NULL, with nothing pending, if the JVM has no room to find it.
static jclass find_thread_death(JNIEnv *jni) {
    jclass type = (*jni)->FindClass(jni, "java/lang/ThreadDeath");
    if ((*jni)->ExceptionCheck(jni)) (*jni)->ExceptionClear(jni);
    return type;
}

bool clear_exception(JNIEnv *jni) {
    if (!(*jni)->ExceptionCheck(jni)) return false;
    jthrowable thrown = (*jni)->ExceptionOccurred(jni);
    (*jni)->ExceptionClear(jni);
    jclass death = find_thread_death(jni);
    was_stopped |= death && (*jni)->IsInstanceOf(jni, thrown, death);
    (*jni)->DeleteLocalRef(jni, death);
    (*jni)->DeleteLocalRef(jni, thrown);
    return true;
}

bool thread_was_stopped(void) {
    return was_stopped;
}

void throw_if_stopped(JNIEnv *jni) {
    jclass death = was_stopped ? find_thread_death(jni) : NULL;
    jmethodID construct = death ? (*jni)->GetMethodID(jni, death, "<init>", "()V") : NULL;
    jthrowable thrown = construct ? (*jni)->NewObject(jni, death, construct) : NULL;
    was_stopped = false;
    if (thrown) (*jni)->Throw(jni, thrown);
}

JavaObject globalise(JNIEnv *jni, jobject local) {
    jobject global = (*jni)->NewGlobalRef(jni, local);
    (*jni)->DeleteLocalRef(jni, local);
    return (JavaObject)global;
}

void jvmti_free(void *memory) {
    (*jvmti)->Deallocate(jvmti, memory);
}

// A hidden class has a dot in its signature where its name has a slash.
char *class_name_from_signature(char *signature) {
    if (signature[0] == 'L') {
        signature++;
        signature[strlen(signature) - 1] = '\0';
    }
    for (char *at = signature; *at; at++) {
        if (*at == '/')
            *at = '.';
        else if (*at == '.')
            *at = '/';
    }
    return signature;
}

bool is_users_class(JNIEnv *jni, jclass type, const char *signature) {
    jobject loader = NULL;
    (*jvmti)->GetClassLoader(jvmti, type, &loader);
    if (loader) (*jni)->DeleteLocalRef(jni, loader);
    return loader && !strchr(signature, '.');
}

int line_at(jmethodID method, jlocation location) {
    jint count;
    jvmtiLineNumberEntry *table, nearest = {.start_location = -1};
    if ((*jvmti)->GetLineNumberTable(jvmti, method, &count, &table) != JVMTI_ERROR_NONE) return 0;
    for (int row = 0; row < count; row++)
        if (table[row].start_location <= location && table[row].start_location > nearest.start_location)
            nearest = table[row];
    jvmti_free(table);
    return nearest.line_number;
}
