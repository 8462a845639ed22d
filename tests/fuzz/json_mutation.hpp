#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace rastrum::fuzz {

/// Changes, removes or copies one value of a JSON text, which changes of single bytes seldom do
/// without breaking it. Gives nothing for a text that is not JSON.
std::optional<std::string> mutated_json(std::string_view text, unsigned seed);

}  // namespace rastrum::fuzz
