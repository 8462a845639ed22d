#pragma once

#include <vector>

#include "bench/opengl/programs.hpp"

namespace rastrum::bench {

/// Every instance of one mesh under one material, in static buffers.
struct GlDraw {
    const Mesh* mesh;
    const Material* material;
    bool mirrored;
    GLsizei instances;
    GLuint program, vertex_array, texture, sampler;
};

/// Uploads a scene to the current context. Blended draws come last.
std::vector<GlDraw> upload_draws(const Scene& scene, Shading shading);

void issue(const GlDraw& draw);

}  // namespace rastrum::bench
