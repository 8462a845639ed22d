#pragma once

#include <compare>

#include "bench/opengl/context.hpp"

namespace rastrum::bench {

/// Where the shaders find their inputs.
namespace attribute {
inline constexpr GLuint kPosition = 0, kNormal = 1, kUv = 2, kColor = 3;
inline constexpr GLuint kWorldFromObject = 4, kWorldFromNormal = 7;  // Three rows each.
}  // namespace attribute

namespace uniform {
inline constexpr GLint kClipFromWorld = 0, kEye = 1, kLight = 2, kBaseColor = 3, kCutoff = 4;
}  // namespace uniform

struct ProgramFeatures {
    bool lit, has_normals, textured, colored, masked, blended, two_sided;
    friend auto operator<=>(const ProgramFeatures&, const ProgramFeatures&) = default;
};

GLuint compile_program(const ProgramFeatures& features);

}  // namespace rastrum::bench
