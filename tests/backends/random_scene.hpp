#pragma once

#include <cstdint>

#include <rastrum/render_options.hpp>
#include <rastrum/scene.hpp>

namespace rastrum::testing {

struct RandomShot {
    Scene scene;
    Camera camera;
    RenderOptions options;
};

/// A little of everything: each topology, attribute, sampler, alpha mode and kind of light, in a
/// DAG with mirrors and repeats, often seen from inside.
RandomShot random_shot(std::uint32_t seed);

}  // namespace rastrum::testing
