// The shared plumbing that baseline.cuh declares.
#include "baseline.cuh"

#include <string>

Costs costs;
bool pins_java_arrays;

void check_status(cudaError_t status, const char *call) {
    if (status != cudaSuccess)
        throw std::runtime_error(std::string(call) + ": " + cudaGetErrorString(status));
}

void check_status(int status, const char *call) {
    if (status != 0) throw std::runtime_error(std::string(call) + ": status " + std::to_string(status));
}

void copy(void *to, const void *from, size_t bytes, cudaMemcpyKind direction) {
    CHECK(cudaMemcpy(to, from, bytes, direction));
    costs.link_bytes += bytes;
}

constexpr size_t smallest_pinned_bytes = 1 << 20;

void copy_java_array(JNIEnv *env, jarray array, void *device, size_t bytes, cudaMemcpyKind direction) {
    bool is_upload = direction == cudaMemcpyHostToDevice;
    void *host = JavaObject::found(env->GetPrimitiveArrayCritical(array, nullptr));
    bool pins = pins_java_arrays && bytes >= smallest_pinned_bytes;
    cudaError_t status = pins ? cudaHostRegister(host, bytes, cudaHostRegisterDefault) : cudaSuccess;
    if (status == cudaSuccess) {
        status = cudaMemcpy(is_upload ? device : host, is_upload ? host : device, bytes, direction);
        // The collector may move the array once it is released.
        if (pins) cudaHostUnregister(host);
    }
    env->ReleasePrimitiveArrayCritical(array, host, is_upload ? JNI_ABORT : 0);
    if (status != cudaSuccess) cudaGetLastError(); // or the next workload's launch would get the blame
    check_status(status, "copying a Java array");
    costs.link_bytes += bytes;
}

static size_t element_count(const JavaObject &workload, const char *field) {
    JNIEnv *env = workload.env;
    auto rows = (jobjectArray)workload.array_field(field, "[[D");
    return (size_t)env->GetArrayLength(rows) *
           env->GetArrayLength((jarray)env->GetObjectArrayElement(rows, 0));
}

DeviceMatrix::DeviceMatrix(const JavaObject &workload, const char *field)
    : DeviceBuffer(element_count(workload, field)), rows(workload.length_of(field, "[[D")), field(field) {
    CHECK(cudaMallocHost(&flat, bytes()));
}

DeviceMatrix::~DeviceMatrix() {
    cudaFreeHost(flat);
}

void DeviceMatrix::upload(const JavaObject &workload) {
    call_rows("gather", workload);
    copy(*this, flat, bytes(), cudaMemcpyHostToDevice);
}

void DeviceMatrix::download(const JavaObject &workload) {
    copy(flat, *this, bytes(), cudaMemcpyDeviceToHost);
    call_rows("scatter", workload);
}

void DeviceMatrix::call_rows(const char *method, const JavaObject &workload) {
    JNIEnv *env = workload.env;
    jclass type = JavaObject::found(env->FindClass("Rows"));
    jmethodID id = JavaObject::found(env->GetStaticMethodID(type, method, "([[DLjava/nio/ByteBuffer;)V"));
    jobject buffer = JavaObject::found(env->NewDirectByteBuffer(flat, bytes()));
    env->CallStaticVoidMethod(type, id, workload.array_field(field, "[[D"), buffer);
    if (env->ExceptionCheck()) throw std::runtime_error(method);
}

// Waiting here costs nothing: the copy that follows would wait too.
void time_kernels(const std::function<void()> &launch) {
    cudaEvent_t start, stop;
    CHECK(cudaEventCreate(&start));
    CHECK(cudaEventCreate(&stop));
    CHECK(cudaEventRecord(start));
    launch();
    CHECK(cudaGetLastError());
    CHECK(cudaEventRecord(stop));
    CHECK(cudaEventSynchronize(stop));
    float millis;
    CHECK(cudaEventElapsedTime(&millis, start, stop));
    CHECK(cudaEventDestroy(start));
    CHECK(cudaEventDestroy(stop));
    costs.kernel_millis += millis;
}
