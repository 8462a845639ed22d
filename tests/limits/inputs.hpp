#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "tests/cli/program.hpp"

/// Inputs of any size, and what it costs the program to draw them.
namespace rastrum::testing {

struct TimedOutcome : Outcome {
    double seconds = 0;  ///< Of processor time, which a busy machine does not stretch.
};

/// Draws a tiny image, in so many MiB of address space. 0 is no cap.
TimedOutcome draw_capped(const Workplace& place, const std::string& arguments, int mebibytes);

/// `part(0)` to `part(count - 1)`.
std::string joined(int count, const std::function<std::string(int)>& part,
                   std::string_view separator = "");
std::string repeated(int count, std::string_view part, std::string_view separator = "");

/// A glTF file of these members. Accessor 0 is a triangle, and accessor 1 is 999999 zero vectors.
std::string gltf_with(std::string_view members);
inline constexpr std::string_view kOneMesh =
    R"("meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}])";
/// Each of so many levels of nodes holds the next twice, and the last holds mesh 0.
std::string doubling_nodes(int levels);

/// A whole, black PNG of one bit a pixel.
std::string black_png(std::uint32_t width, std::uint32_t height);
/// An OBJ of one triangle for each of the textures. It writes the materials to `m.mtl`.
std::string obj_with_textures(const Workplace& place, int count,
                              const std::function<std::string(int)>& texture);

/// An OBJ face that winds so many times round its centre, and back.
std::string spiral_obj(int corners, int turns);

}  // namespace rastrum::testing
