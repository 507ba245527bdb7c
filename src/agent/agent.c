// The agent's entry point, and the JVM's start and end.
#include "agent/jvm.h"
#include "base/log.h"
#include "base/os_text.h"
#include "runtime/chain.h"
#include "runtime/engine.h"
#include "runtime/report.h"
#include "runtime/survey/survey.h"

#include <stdio.h>

static Options options;

static void complain(const Error *error) {
    char line[sizeof error->text + sizeof "jwarp: \n"];
    snprintf(line, sizeof line, "jwarp: %s\n", error->text);
    os_write_text(stderr, line);
}

// Valid until the next call.
static const char *in_utf8(const char *text) {
    static Buffer converted;
    buffer_free(&converted);
    if (text) os_text_from_system(text, &converted);
    return text && !converted.failed ? buffer_text(&converted) : text;
}

static const char *system_property(const char *name) {
    static char *value;
    jvmti_free(value);
    if ((*jvmti)->GetSystemProperty(jvmti, name, &value) != JVMTI_ERROR_NONE) value = NULL;
    return in_utf8(value);
}

// The property's device and memory are for the explicit API alone.
static bool apply_api_property(Error *error) {
    Options own = options;
    Error cause;
    bool valid = options_parse(&options, system_property("jwarp.options"), &cause);
    options.device = own.device;
    options.names_one_gpu = own.names_one_gpu;
    options.memory = own.memory;
    return valid || fail(error, "the property jwarp.options is not valid: %s", cause.text);
}

// The hooks cost a little start-up time, so they go in only if they can do or tell something. Before this
// event they would turn off the JVM's caches of classes.
static void JNICALL on_start(jvmtiEnv *environment, JNIEnv *jni, jthread thread) {
    (void)environment, (void)thread;
    arrays_start(jni); // for the explicit API too
    if (engine_state() == ENGINE_OFF && !options.report && !options.verbose) return;
    jint count;
    jthreadGroup *groups;
    if ((*jvmti)->GetTopThreadGroups(jvmti, &count, &groups) == JVMTI_ERROR_NONE) {
        system_thread_group = (*jni)->NewGlobalRef(jni, groups[0]);
        jvmti_free(groups);
    }
    Error error;
    if (!hooks_install(jni, &error))
        engine_turn_off(&error);
    else if (options.survey)
        survey_start();
}

static void JNICALL on_death(jvmtiEnv *environment, JNIEnv *jni) {
    (void)environment, (void)jni;
    if (options.survey) survey_finish();
    ending_stop_threads();
    Error error;
    if (options.report && !report_write(options.report, &error)) complain(&error);
}

// The program may catch the error, and then look at its arrays.
static void JNICALL on_exhausted(jvmtiEnv *environment, JNIEnv *jni, jint flags, const void *reserved,
                                 const char *what) {
    (void)environment, (void)jni, (void)flags, (void)reserved, (void)what;
    chain_interrupt();
}

static bool connect(JavaVM *vm, Error *error) {
    java_vm = vm;
    if ((*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_11) != JNI_OK)
        return fail(error, "this JVM has no JVMTI 11");
    jvmtiEventCallbacks callbacks = {.VMInit = on_start,
                                     .VMDeath = on_death,
                                     .ResourceExhausted = on_exhausted,
                                     .ClassFileLoadHook = hooks_on_class_file};
    (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_INIT, NULL);
    (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL);
    return true;
}

// Runs once for each -agentpath that names this library; later options win.
JNIEXPORT jint JNICALL Agent_OnLoad(JavaVM *vm, char *text, void *reserved) {
    (void)reserved;
    Error error;
    bool valid = options_parse(&options, in_utf8(text), &error);
    if (valid && !jvmti && !connect(vm, &error)) {
        if (options.verbose) complain(&error);
        return JNI_OK;
    }
    if (valid && apply_api_property(&error) && options_apply_ibm_flags(&options, system_property, &error) &&
        (!options.verbose || log_open(options.log, &error)) &&
        engine_configure(&options, &JVM_HOST, &error)) {
        if (engine_state() != ENGINE_OFF) stack_request_access(options.survey);
        return JNI_OK;
    }
    complain(&error);
    return JNI_ERR;
}
