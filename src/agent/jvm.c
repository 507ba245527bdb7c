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

bool clear_exception(JNIEnv *jni) {
    if (!(*jni)->ExceptionCheck(jni)) return false;
    (*jni)->ExceptionClear(jni);
    return true;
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
