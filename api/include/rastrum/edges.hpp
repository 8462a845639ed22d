#pragma once

#include <rastrum/camera.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

/// Adds dark unlit lines along the creases, open borders and outlines of the scene's triangles, as
/// the last child of the root. They suit only this pose, this camera and an image of this size, so
/// add them to a copy of a scene that will move. A crease is an edge where faces meet at 35 degrees
/// or more. A scene that draws over 2^20 instances or 2^26 triangles gets no outlines.
void add_edges(Scene& scene, const Camera& camera, Size size);

}  // namespace rastrum
