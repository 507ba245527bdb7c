// The JVM that the agent is in, and small helpers for JNI and JVMTI.
#pragma once

#include "base/error.h"
#include "runtime/host.h"

#include <jvmti.h>

extern JavaVM *java_vm;
extern jvmtiEnv *jvmti;
extern jthreadGroup system_thread_group;

// Of the current thread, which is attached.
JNIEnv *current_jni(void);
// Clears the pending exception, and returns whether there was one.
bool clear_exception(JNIEnv *jni);
void jvmti_free(void *memory);
// Turns a signature such as Ljava/lang/String; into the name that Class.getName gives, in place.
char *class_name_from_signature(char *signature);
// Whether the class is neither the JDK's nor hidden, as a lambda's is.
bool is_users_class(JNIEnv *jni, jclass type, const char *signature);
int line_at(jmethodID method, jlocation location);

// objects.c
extern const World JVM_WORLD;

// linker.c
Linker *linker_open(Arena *arena);

// host.c
extern const Host JVM_HOST;

// hooks.c
bool hooks_install(JNIEnv *jni, Error *error);
void JNICALL hooks_on_class_file(jvmtiEnv *, JNIEnv *, jclass redefined, jobject loader, const char *name,
                                 jobject domain, jint size, const unsigned char *bytes, jint *new_size,
                                 unsigned char **new_bytes);
int hooks_redefinition_count(void);
// The stub that reads and writes memory for the others. Defined before any of them runs.
jclass hooks_memory_stub(void);
