#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <vector>

#include <rastrum/load.hpp>

/// Ways to look at what a reader made.
namespace rastrum::testing {

/// A corner of a drawn primitive. Absent attributes are zero, and an absent colour is white.
struct Corner {
    Vec3 position;  ///< In world space.
    Float3 normal{};
    Float2 uv{};
    Float4 color{1, 1, 1, 1};
    friend bool operator==(const Corner&, const Corner&) = default;
};

/// In drawing order.
std::vector<Corner> drawn_corners(const Scene& scene);
std::vector<Vec3> drawn_positions(const Scene& scene);
double surface_area(const Scene& scene);
bool near(Vec3 a, Vec3 b, double tolerance = 1e-5);

Scene load_strictly(const std::filesystem::path& path, LoadOptions options = {});
/// The warnings of a load, one a line.
std::string warnings_of(const std::filesystem::path& path);
/// The message of the InputError that `action` throws, or "no error".
std::string input_error_of(const std::function<void()>& action);
std::string load_error_of(const std::filesystem::path& path);

/// Catch2 names this matcher differently in its versions 2 and 3.
#define CHECK_CONTAINS(text, part)              \
    do {                                        \
        const std::string& whole_text = (text); \
        CAPTURE(whole_text);                    \
        CHECK(whole_text.contains(part));       \
    } while (false)

}  // namespace rastrum::testing
