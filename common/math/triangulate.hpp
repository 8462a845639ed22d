#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include <rastrum/math.hpp>

namespace rastrum {

/// Appends `corners.size() - 2` triangles that fill a polygon and keep its winding, as positions in
/// `corners`. A convex polygon becomes a fan about its first corner. It may be concave, not quite
/// flat, or joined to a hole by a doubled edge. One that crosses itself is filled roughly.
/// Throws InputError past `kMaxPolygonTests`.
void triangulate(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles);

}  // namespace rastrum
