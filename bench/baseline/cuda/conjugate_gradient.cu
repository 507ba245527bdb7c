// ConjugateGradient with cuSPARSE and cuBLAS. Only the sums that steer the loop come back between steps.
#include "baseline.cuh"

#include <cublas_v2.h>
#include <cusparse.h>
#include <optional>

namespace {

constexpr double one = 1, zero = 0;

struct ConjugateGradient : Baseline {
    int n;
    DeviceArray<int> row_start, column;
    DeviceArray<double> value, x, r, p, ap;
    cublasHandle_t blas;
    cusparseHandle_t sparse;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t p_vector, ap_vector;
    std::optional<DeviceBuffer<char>> scratch;

    ConjugateGradient(const JavaObject &workload)
        : n(workload.int_field("n")), row_start(workload, "rowStart"), column(workload, "column"),
          value(workload, "value"), x(workload, "x"), r(workload, "r"), p(workload, "p"), ap(workload, "ap") {
        int entries;
        workload.env->GetIntArrayRegion((jintArray)workload.array_field("rowStart", "[I"), n, 1, &entries);
        CHECK(cublasCreate(&blas));
        CHECK(cusparseCreate(&sparse));
        CHECK(cusparseCreateCsr(&matrix, n, n, entries, row_start, column, value, CUSPARSE_INDEX_32I,
                                CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
        CHECK(cusparseCreateDnVec(&p_vector, n, p, CUDA_R_64F));
        CHECK(cusparseCreateDnVec(&ap_vector, n, ap, CUDA_R_64F));
        size_t bytes;
        CHECK(cusparseSpMV_bufferSize(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, p_vector, &zero,
                                      ap_vector, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, &bytes));
        scratch.emplace(bytes);
    }

    ~ConjugateGradient() {
        cusparseDestroyDnVec(ap_vector);
        cusparseDestroyDnVec(p_vector);
        cusparseDestroySpMat(matrix);
        cusparseDestroy(sparse);
        cublasDestroy(blas);
    }

    double dot(const double *a, const double *b) {
        double sum;
        CHECK(cublasDdot(blas, n, a, 1, b, 1, &sum));
        return sum;
    }

    void solve() {
        double residual = dot(r, r);
        for (int step = 0; step < 100 && residual > 1e-20; step++) {
            CHECK(cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, p_vector, &zero,
                               ap_vector, CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, *scratch));
            double alpha = residual / dot(p, ap), minus_alpha = -alpha;
            CHECK(cublasDaxpy(blas, n, &alpha, p, 1, x, 1));
            CHECK(cublasDaxpy(blas, n, &minus_alpha, ap, 1, r, 1));
            double next = dot(r, r), beta = next / residual;
            CHECK(cublasDscal(blas, n, &beta, p, 1));
            CHECK(cublasDaxpy(blas, n, &one, r, 1, p, 1));
            residual = next;
        }
    }

    void run(const JavaObject &workload) override {
        for (auto *indices : {&row_start, &column}) indices->upload(workload);
        for (auto *input : {&value, &x, &r, &p}) input->upload(workload);
        time_kernels([&] { solve(); });
        for (auto *output : {&x, &r, &p, &ap}) output->download(workload);
    }
};
REGISTER_BASELINE(ConjugateGradient);

} // namespace
