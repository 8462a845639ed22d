#pragma once

#include <rastrum/scene.hpp>

/// The scenes of the suite that are made to defeat a fast path.
namespace rastrum::bench {

Scene scan(double scale);
Scene shuffled(double scale);
Scene slivers(double scale);
Scene confetti(double scale);
Scene crowd(double scale);
Scene cad(double scale);

}  // namespace rastrum::bench
