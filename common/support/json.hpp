#pragma once

#include <string_view>

#include <nlohmann/json.hpp>

namespace rastrum {

/// Throws InputError or std::bad_alloc, before it builds anything, for a text that is too long, too
/// deep or too large for memory; and the library's own exception for one that is not JSON.
nlohmann::json parse_json(std::string_view text);

}  // namespace rastrum
