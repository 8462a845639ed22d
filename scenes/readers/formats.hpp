#pragma once

#include "scenes/readers/import.hpp"

/// One function a format. Each hangs what it reads from `import.top()`, and throws InputError.
/// `read_model` puts the model's name before any error that is not a FileError.
namespace rastrum {

void read_gltf(Import& import);
void read_obj(Import& import);
void read_stl(Import& import);
void read_ply(Import& import);
void read_off(Import& import);
/// FBX, COLLADA and 3MF.
void read_with_assimp(Import& import);

}  // namespace rastrum
