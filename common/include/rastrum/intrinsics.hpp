#pragma once

#include <rastrum/camera.hpp>
#include <rastrum/image.hpp>

/// Cameras as OpenCV describes them: x right, y down and z forward.
namespace rastrum {

/// In pixels, with the first pixel's centre at (0, 0). The point (x, y, z) of the camera's space
/// lands at column fx x / z + cx, and row fy y / z + cy.
struct Intrinsics {
    double fx = 0, fy = 0, cx = 0, cy = 0;
};

/// On an image of another size, the lens keeps its vertical field. Throws InputError for a focal
/// length that is not above 0, or a value that is not finite.
Perspective lens_from_intrinsics(const Intrinsics& intrinsics, Size size);
Intrinsics intrinsics_of(const Perspective& lens, Size size);

/// Between `Camera::view_from_world` and OpenCV's [R | t], which takes the world to the camera.
Matrix4 view_from_extrinsics(const Matrix4& extrinsics);
Matrix4 extrinsics_of(const Camera& camera);

}  // namespace rastrum
