#pragma once

#include <memory>

#include "common/render/backend.hpp"

namespace rastrum {

std::unique_ptr<Backend> make_reference_backend();

}  // namespace rastrum
