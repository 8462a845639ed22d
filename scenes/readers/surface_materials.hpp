#pragma once

#include <rastrum/material.hpp>

namespace rastrum {

/// Gives a material the Blinn-Phong highlight that resembles these glTF factors.
void set_highlight(Material& material, double metallic, double roughness);

}  // namespace rastrum
