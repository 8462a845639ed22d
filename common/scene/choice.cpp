#include <algorithm>
#include <charconv>

#include <fmt/core.h>

#include <rastrum/choice.hpp>
#include <rastrum/error.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

std::size_t choose(std::span<const std::string> names, std::string_view wanted,
                   std::string_view kind) {
    if (const auto found = std::ranges::find(names, wanted); found != names.end()) {
        return found - names.begin();
    }
    std::size_t index = 0;
    const auto [end, error] = std::from_chars(wanted.begin(), wanted.end(), index);
    if (error == std::errc{} && end == wanted.end() && index < names.size()) return index;

    constexpr std::size_t kMostListed = 12;
    std::string choices = names.empty() ? "the file has none" : "choose from";
    for (index = 0; index < std::min(names.size(), kMostListed); ++index) {
        choices += fmt::format("{} {}", index == 0 ? "" : ",", index);
        if (!names[index].empty()) choices += fmt::format(" '{}'", names[index]);
    }
    if (names.size() > kMostListed) choices += fmt::format(" and {} more", names.size() - index);
    throw InputError(fmt::format("there is no {} '{}'; {}", kind, wanted, choices));
}

std::optional<std::size_t> choose_animation(const Scene& scene,
                                            const std::optional<std::string>& wanted) {
    if (wanted) return choose_named(scene.animations(), *wanted, "animation");
    if (scene.animations().empty()) return std::nullopt;
    return 0;
}

}  // namespace rastrum
