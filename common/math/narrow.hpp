#pragma once

#include <rastrum/math.hpp>

namespace rastrum {

constexpr Float3 to_float3(Vec3 v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

constexpr Vec3 widened(const Float3& v) { return {v[0], v[1], v[2]}; }

}  // namespace rastrum
