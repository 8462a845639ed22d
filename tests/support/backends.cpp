#include "tests/support/backends.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstdlib>
#include <sstream>

#include <fmt/core.h>

#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

/// The SKIP_RETURN_CODE of the tests that ask for a backend by name.
constexpr int kSkipStatus = 77;

std::vector<BackendKind> requested_backends() {
    const char* list = std::getenv("RASTRUM_TEST_BACKENDS");
    std::istringstream names(list ? list : "");
    std::vector<BackendKind> kinds;
    for (std::string name; std::getline(names, name, ',');) kinds.push_back(parse_backend(name));
    return kinds;
}

std::vector<TestBackend> find_backends() {
    const std::vector<BackendKind> requested = requested_backends();
    std::vector<TestBackend> backends;
    for (const auto& [kind, available, detail] : backend_statuses()) {
        if (!requested.empty() && !std::ranges::contains(requested, kind)) continue;
        const std::string name(name_of(kind));
        if (!available && !requested.empty()) {
            fmt::print("skipped: {} cannot run: {}\n", name, detail);
            std::exit(kSkipStatus);
        }
        if (!available) continue;
        if (kind != BackendKind::cpu) {
            backends.push_back({name, {.backend = kind}});
            continue;
        }
        for (const Simd simd : supported_simd()) {
            backends.push_back(
                {fmt::format("{}/{}", name, name_of(simd)), {.backend = kind, .simd = simd}});
        }
    }
    return backends;
}

std::vector<Renderer> make_renderers(const Tuning& tuning) {
    std::vector<Renderer> renderers;
    for (TestBackend backend : test_backends()) {
        backend.options.tuning = tuning;
        renderers.emplace_back(backend.options);
    }
    return renderers;
}

Frame render_on(std::vector<Renderer>& renderers, const Scene& scene, const Camera& camera,
                const RenderOptions& options) {
    REQUIRE_FALSE(renderers.empty());
    Frame first = renderers[0].render(scene, camera, options);
    for (std::size_t i = 1; i < renderers.size(); ++i) {
        INFO(test_backends()[0].name << " against " << test_backends()[i].name);
        const std::string difference =
            first_difference(first, renderers[i].render(scene, camera, options));
        CAPTURE(difference);
        REQUIRE(difference.empty());
    }
    return first;
}

std::string text_of(Rgba8 c) { return fmt::format("({}, {}, {}, {})", c.r, c.g, c.b, c.a); }
std::string text_of(Color c) { return fmt::format("({}, {}, {}, {})", c.r, c.g, c.b, c.a); }
std::string text_of(Float3 v) { return fmt::format("({}, {}, {})", v[0], v[1], v[2]); }
std::string text_of(auto number) { return fmt::format("{}", number); }

template <class T>
std::string compare(const char* what, const Buffer<T>& a, const Buffer<T>& b, int width,
                    int samples) {
    if (a.size() != b.size())
        return fmt::format("{} has {} values, not {}", what, b.size(), a.size());
    const auto same_bits = [](T first, T second) {
        using Bits = std::array<std::byte, sizeof(T)>;
        return std::bit_cast<Bits>(first) == std::bit_cast<Bits>(second);
    };
    const auto [in_a, in_b] = std::mismatch(a.begin(), a.end(), b.begin(), same_bits);
    if (in_a == a.end()) return {};
    const auto index = in_a - a.begin(), pixel = index / samples;
    return fmt::format("{} at ({}, {}), sample {}: {} against {}", what, pixel % width,
                       pixel / width, index % samples, text_of(*in_a), text_of(*in_b));
}

}  // namespace

const std::vector<TestBackend>& test_backends() {
    static const std::vector<TestBackend> backends = find_backends();
    return backends;
}

Frame render_everywhere(const Scene& scene, const Camera& camera, const RenderOptions& options) {
    // Never destroyed: the CUDA runtime may be gone by the time statics are.
    static auto* renderers = new std::vector<Renderer>(make_renderers({}));
    return render_on(*renderers, scene, camera, options);
}

Frame render_everywhere(const Scene& scene, const Camera& camera, const RenderOptions& options,
                        const Tuning& tuning) {
    std::vector<Renderer> renderers = make_renderers(tuning);
    return render_on(renderers, scene, camera, options);
}

std::string first_difference(const Frame& a, const Frame& b) {
    if (a.size() != b.size()) return "the sizes differ";
    const int width = a.size().width, samples = a.surfaces.samples;
    for (const std::string& difference :
         {compare("instance", a.surfaces.instance, b.surfaces.instance, width, samples),
          compare("primitive", a.surfaces.primitive, b.surfaces.primitive, width, samples),
          compare("layers", a.surfaces.layers, b.surfaces.layers, width, samples),
          compare("z", a.surfaces.z_buffer, b.surfaces.z_buffer, width, samples),
          compare("depth", a.surfaces.depth, b.surfaces.depth, width, samples),
          compare("normal", a.surfaces.normal, b.surfaces.normal, width, samples),
          compare("colour", a.color.pixels, b.color.pixels, width, 1),
          compare("linear colour", a.linear.pixels, b.linear.pixels, width, 1)}) {
        if (!difference.empty()) return difference;
    }
    return {};
}

}  // namespace rastrum::testing
