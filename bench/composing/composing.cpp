// What composing saves: M vertices under N nested transforms cost 16NM multiplications one matrix
// at a time, and 64N + 16M once the matrices are multiplied together.

#include <vector>

#include <benchmark/benchmark.h>

#include <rastrum/eigen.hpp>
#include <rastrum/matrix_stack.hpp>

namespace rastrum {
namespace {

struct Workload {
    std::vector<Matrix4> outermost_first;
    std::vector<Eigen::Vector4d> vertices, transformed;

    explicit Workload(const benchmark::State& state) : transformed(state.range(1)) {
        for (int i = 0; i < state.range(0); ++i) {
            outermost_first.push_back(translation({1, 0, 0}) * rotation(degrees(i + 1), {1, 2, 3}));
        }
        for (int i = 0; i < state.range(1); ++i) vertices.emplace_back(i, 1, -i, 1);
    }

    void apply(const Matrix4& matrix, const std::vector<Eigen::Vector4d>& source) {
        const Eigen::Matrix4d factor = to_eigen(matrix);
        for (std::size_t i = 0; i < source.size(); ++i) transformed[i] = factor * source[i];
        benchmark::DoNotOptimize(transformed.data());
        benchmark::ClobberMemory();
    }
};

void one_by_one(benchmark::State& state) {
    Workload work(state);
    while (state.KeepRunning()) {
        work.apply(work.outermost_first.back(), work.vertices);
        for (std::size_t level = work.outermost_first.size() - 1; level-- > 0;) {
            work.apply(work.outermost_first[level], work.transformed);
        }
    }
    state.counters["multiplications"] = static_cast<double>(16 * state.range(0) * state.range(1));
}

void composed(benchmark::State& state) {
    Workload work(state);
    while (state.KeepRunning()) {
        MatrixStack stack;
        for (const Matrix4& matrix : work.outermost_first) stack.multiply(matrix);
        work.apply(stack.top(), work.vertices);
    }
    state.counters["multiplications"] =
        static_cast<double>(64 * state.range(0) + 16 * state.range(1));
}

void sizes(benchmark::internal::Benchmark* benchmark) {
    benchmark->ArgNames({"N", "M"})->ArgsProduct({{1, 4, 16}, {1, 100, 10'000}});
}

BENCHMARK(one_by_one)->Apply(sizes);
BENCHMARK(composed)->Apply(sizes);

}  // namespace
}  // namespace rastrum
