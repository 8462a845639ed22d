#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <string>

namespace rastrum::assimp {

/// Runs `work` in a copy of this process that may take `memory` more bytes, and returns its
/// result. Gives nothing if the copy crashed. Whatever else `work` changes is lost with the copy.
std::optional<std::string> rehearse(std::size_t memory, const std::function<std::string()>& work);

}  // namespace rastrum::assimp
