#pragma once

#include <string>
#include <vector>

#include <rastrum/renderer.hpp>

namespace rastrum::testing {

struct TestBackend {
    std::string name;  ///< Such as "cpu/avx2".
    RendererOptions options;
};

/// Every backend that can run here, the reference first and `cpu` once for each instruction set.
/// RASTRUM_TEST_BACKENDS, a list such as "reference,cuda", chooses among them. If it names one
/// that cannot run, the program says why and exits with the status that CTest reports as a skip.
const std::vector<TestBackend>& test_backends();

/// Renders on each of `test_backends`, requires identical colour and surfaces, and returns them.
/// What then holds for the frame holds on every backend.
Frame render_everywhere(const Scene& scene, const Camera& camera, const RenderOptions& options);

/// The same on new renderers that divide their work as `tuning` says.
Frame render_everywhere(const Scene& scene, const Camera& camera, const RenderOptions& options,
                        const Tuning& tuning);

/// Empty for equal colour and surfaces. Otherwise, the first pixel that differs and how.
std::string first_difference(const Frame& a, const Frame& b);

}  // namespace rastrum::testing
