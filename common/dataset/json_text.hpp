#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace rastrum {

/// On one line. Names come from users' files, so bytes that are not UTF-8 are replaced.
inline std::string json_text(const nlohmann::ordered_json& value) {
    return value.dump(-1, ' ', false, nlohmann::ordered_json::error_handler_t::replace);
}

}  // namespace rastrum
