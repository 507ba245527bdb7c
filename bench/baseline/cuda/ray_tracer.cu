// RayTracer: a thread per pixel, with the scene as a floor and an array of spheres, and the recursion
// unrolled.
#include "baseline.cuh"

#include <vector>

namespace {

struct Vec {
    double x, y, z;

    __device__ Vec operator+(Vec other) const {
        return {x + other.x, y + other.y, z + other.z};
    }

    __device__ Vec operator-(Vec other) const {
        return {x - other.x, y - other.y, z - other.z};
    }

    __device__ Vec operator*(double factor) const {
        return {x * factor, y * factor, z * factor};
    }

    __device__ double dot(Vec other) const {
        return x * other.x + y * other.y + z * other.z;
    }

    __device__ Vec unit() const {
        return *this * (1 / sqrt(dot(*this)));
    }
};

struct alignas(16) Sphere {
    Vec centre;
    double radius_squared;
};

struct Scene {
    double floor_height;
    int sphere_count;
    const Sphere *__restrict__ spheres;
};

template <int depth> __device__ double trace(Scene scene, Vec origin, Vec direction) {
    constexpr int nothing = -2, floor = -1;
    int hit = nothing;
    double nearest = 1e9;
    auto consider = [&](int shape, double distance) {
        if (distance > 1e-6 && distance < nearest) {
            nearest = distance;
            hit = shape;
        }
    };
    consider(floor, (scene.floor_height - origin.y) / direction.y);
    for (int s = 0; s < scene.sphere_count; s++) {
        Sphere sphere = scene.spheres[s];
        Vec offset = origin - sphere.centre;
        double b = offset.dot(direction), discriminant = b * b - offset.dot(offset) + sphere.radius_squared;
        if (discriminant >= 0) consider(s, -b - sqrt(discriminant));
    }
    if (hit == nothing) return 0.2;
    Vec at = origin + direction * nearest;
    Vec normal = hit == floor ? Vec{0, 1, 0} : (at - scene.spheres[hit].centre).unit();
    double lit = fmax(0.0, normal.dot(Vec{1, 2, -1}.unit()));
    if constexpr (depth == 0)
        return lit;
    else
        return 0.6 * lit +
               0.4 * trace<depth - 1>(scene, at, direction - normal * (2 * direction.dot(normal)));
}

__global__ void render(int side, Scene scene, float *image) {
    int x = thread_x(), y = thread_y();
    if (x >= side || y >= side) return;
    Vec direction = Vec{(double)x / side - 0.5, 0.5 - (double)y / side, 1}.unit();
    image[y * side + x] = trace<3>(scene, {0, 0, 0}, direction);
}

Sphere read_sphere(const JavaObject &sphere) {
    JavaObject centre = sphere.object_field("centre", "LRayTracer$Vec;");
    double radius = sphere.double_field("radius");
    return {{centre.double_field("x"), centre.double_field("y"), centre.double_field("z")}, radius * radius};
}

// The floor, then the spheres.
jobjectArray shapes_of(const JavaObject &workload) {
    return workload.object_field("scene", "Ljava/util/List;").to_array();
}

struct RayTracer : Baseline {
    DeviceBuffer<Sphere> spheres;
    DeviceArray<float> image;

    RayTracer(const JavaObject &workload)
        : spheres(workload.env->GetArrayLength(shapes_of(workload)) - 1), image(workload, "image") {
    }

    Scene upload_scene(const JavaObject &workload) {
        JNIEnv *env = workload.env;
        jobjectArray shapes = shapes_of(workload);
        std::vector<Sphere> flat(spheres.count);
        for (size_t s = 0; s < flat.size(); s++) {
            env->PushLocalFrame(4);
            flat[s] = read_sphere({env, env->GetObjectArrayElement(shapes, s + 1)});
            env->PopLocalFrame(nullptr);
        }
        copy(spheres, flat.data(), spheres.bytes(), cudaMemcpyHostToDevice);
        JavaObject floor(env, env->GetObjectArrayElement(shapes, 0));
        return {floor.double_field("height"), (int)spheres.count, spheres};
    }

    void run(const JavaObject &workload) override {
        int side = workload.int_field("side");
        dim3 block(8, 16);
        Scene scene = upload_scene(workload);
        time_kernels([&] { render<<<blocks_for_square(side, block), block>>>(side, scene, image); });
        image.download(workload);
    }
};
REGISTER_BASELINE(RayTracer);

} // namespace
