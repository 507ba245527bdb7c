// The fields of a Java object, private or not, by name.
#pragma once

#include <jni.h>
#include <stdexcept>

class JavaObject {
  public:
    JNIEnv *const env;

    JavaObject(JNIEnv *env, jobject object) : env(env), object(object), type(env->GetObjectClass(object)) {
    }

    int int_field(const char *name) const {
        return env->GetIntField(object, field(name, "I"));
    }

    jlong long_field(const char *name) const {
        return env->GetLongField(object, field(name, "J"));
    }

    double double_field(const char *name) const {
        return env->GetDoubleField(object, field(name, "D"));
    }

    JavaObject object_field(const char *name, const char *signature) const {
        return {env, env->GetObjectField(object, field(name, signature))};
    }

    jarray array_field(const char *name, const char *signature) const {
        return (jarray)env->GetObjectField(object, field(name, signature));
    }

    jarray static_array_field(const char *name, const char *signature) const {
        return (jarray)env->GetStaticObjectField(type, found(env->GetStaticFieldID(type, name, signature)));
    }

    void set_long_field(const char *name, jlong value) const {
        env->SetLongField(object, field(name, "J"), value);
    }

    void set_array_field(const char *name, const char *signature, jarray array) const {
        env->SetObjectField(object, field(name, signature), found(array));
    }

    int length_of(const char *name, const char *signature) const {
        return env->GetArrayLength(array_field(name, signature));
    }

    // Of a java.util.Collection.
    jobjectArray to_array() const {
        jmethodID method = found(env->GetMethodID(type, "toArray", "()[Ljava/lang/Object;"));
        jobject array = env->CallObjectMethod(object, method);
        return (jobjectArray)found(env->ExceptionCheck() ? nullptr : array);
    }

    // JNI answers null with an exception pending, which says more than this one can.
    template <class Handle> static Handle found(Handle handle) {
        if (!handle) throw std::runtime_error("a JNI call failed");
        return handle;
    }

  private:
    jobject object;
    jclass type;

    jfieldID field(const char *name, const char *signature) const {
        return found(env->GetFieldID(type, name, signature));
    }
};
