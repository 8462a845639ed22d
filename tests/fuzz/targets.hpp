#pragma once

#include <filesystem>
#include <span>
#include <string_view>

namespace rastrum::fuzz {

/// In an input, this line ends the model and starts the file that it names: an MTL or a buffer.
inline constexpr std::string_view kCompanionMark = "\n#companion\n";

struct Target {
    /// Also that of its folder of seeds, and of its dictionary.
    std::string_view name;
    /// Reads an input, and draws what is small. It throws InputError as the reader does.
    void (*read)(std::string_view input);
    bool is_json = false;
};

std::span<const Target> targets();
/// Throws std::invalid_argument with the valid names.
const Target& target_named(std::string_view name);

/// Whether the input was read. A refusal must be an InputError that names its file; anything else
/// is thrown on.
bool accepts(const Target& target, std::string_view input);

}  // namespace rastrum::fuzz
