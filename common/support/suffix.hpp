#pragma once

#include <algorithm>
#include <filesystem>
#include <string>

namespace rastrum {

/// ASCII only, whatever the locale.
constexpr char to_lower(char letter) {
    return letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
}

inline std::string to_lower(std::string_view text) {
    std::string lower(text);
    std::ranges::transform(lower, lower.begin(), [](char letter) { return to_lower(letter); });
    return lower;
}

/// In lower case, with its dot.
inline std::string suffix_of(const std::filesystem::path& path) {
    return to_lower(path.extension().string());
}

}  // namespace rastrum
