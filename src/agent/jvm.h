// The JVM that the agent is in, and small helpers for JNI and JVMTI.
#pragma once

#include "base/buffer.h"
#include "base/builtins.h"
#include "runtime/host.h"

#include <jvmti.h>

// The JVM finds native methods by name. Registering those of the stubs would make it print a warning.
#define NATIVE(Result, name, ...) \
    JNIEXPORT Result JNICALL Java_##name(UNUSED JNIEnv *jni, UNUSED jclass owner, ##__VA_ARGS__)

extern JavaVM *java_vm;
extern jvmtiEnv *jvmti;
extern jthreadGroup system_thread_group;

// Of the current thread, which is attached.
JNIEnv *current_jni(void);
// Clears the pending exception, and returns whether there was one.
bool clear_exception(JNIEnv *jni);
// Thread.stop, up to JDK 19, can strike in any JNI call. If its error has been cleared, a native method
// throws it anew as the last thing that it does.
bool thread_was_stopped(void);
void throw_if_stopped(JNIEnv *jni);
// Turns a local reference into a global one.
JavaObject globalise(JNIEnv *jni, jobject local);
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

// ending.c
void ending_stop_threads(void);

// host.c
extern const Host JVM_HOST;

// stack.c
extern const Stack JVM_STACK;
// Only while the agent is being loaded. Access to the locals of other threads slows the JVM down.
void stack_request_access(bool to_other_threads);
// `thread` is NULL for the current one.
int stack_trace(JavaObject thread, StackFrame *frames, int most);

// threads.c
extern const Threads JVM_THREADS;

// arrays.c
void arrays_start(JNIEnv *jni);
bool array_read(ArrayPart part, void *to);
bool array_write(ArrayPart part, const void *from);
JavaObject array_new(JavaType element, int32_t length);

// tables.c
extern const Tables JVM_TABLES;
// As Unsafe counts it; negative if it cannot be had.
int64_t field_offset(JNIEnv *jni, jclass owner, const char *name);
// Copies a part that JNI has no quick way to. With marks, the part may be of a plain array.
bool move_column(ArrayPart part, const void *buffer, const uint64_t *marks, bool to_heap);

// api/moves.c: the mover knows whether to fill the stage or to empty it.
bool move_through_mover(ArrayPart part, const void *stage);

// hooks.c
bool hooks_install(JNIEnv *jni, Error *error);
void JNICALL hooks_on_class_file(jvmtiEnv *, JNIEnv *, jclass redefined, jobject loader, const char *name,
                                 jobject domain, jint size, const unsigned char *bytes, jint *new_size,
                                 unsigned char **new_bytes);
// Defines the stubs that JVM_TABLES needs, which otherwise come with the first hook.
void hooks_define_memory_stubs(JNIEnv *jni);

// redefinitions.c: a name has slashes, and NULL stands for any.
uint16_t redefinitions_hash(const char *name, size_t length);
void redefinitions_note(const char *name);
bool redefinitions_exist(void);
bool redefinitions_may_include(uint16_t hash);

// monitoring.c: to be told of each class of the boot loader, by a name with slashes.
void monitoring_note_class(const char *name);

// class_bytes.c: JVMTI shows a loaded class's file only to the hook.
void class_bytes(jclass type, Buffer *bytes);
// Returns whether the hook was called for class_bytes.
bool class_bytes_on_class_file(jclass redefined, jint size, const unsigned char *bytes, jint *new_size,
                               unsigned char **new_bytes);
