#pragma once

#include <cstddef>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace rastrum {

class Scene;

/// The position of the name `wanted`, or else of the index that it spells. "#2" is an index even
/// where it is a name. Throws InputError with the choices, calling each a `kind`.
std::size_t choose(std::span<const std::string> names, std::string_view wanted,
                   std::string_view kind);

/// The same among things that have a `name`, such as cameras and animations.
template <class Items>
std::size_t choose_named(const Items& items, std::string_view wanted, std::string_view kind) {
    std::vector<std::string> names;
    names.reserve(items.size());
    for (const auto& item : items) names.push_back(item.name);
    return choose(names, wanted, kind);
}

/// Of one of a fixed list of words. Throws InputError, saying what `subject` must be.
std::size_t position_among(std::span<const std::string_view> names, std::string_view wanted,
                           std::string_view subject);

/// The animation of this name or index, or else the first, if the scene has any.
std::optional<std::size_t> choose_animation(const Scene& scene,
                                            const std::optional<std::string>& wanted);

}  // namespace rastrum
