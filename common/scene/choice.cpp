#include <algorithm>
#include <charconv>

#include <fmt/format.h>

#include <rastrum/choice.hpp>
#include <rastrum/error.hpp>
#include <rastrum/scene.hpp>

namespace rastrum {

std::size_t choose(std::span<const std::string> names, std::string_view wanted,
                   std::string_view kind) {
    const bool is_marked = wanted.starts_with('#');
    std::size_t index = 0;
    const auto [end, error] =
        std::from_chars(wanted.begin() + (is_marked ? 1 : 0), wanted.end(), index);
    const bool is_index = error == std::errc{} && end == wanted.end() && index < names.size();
    const auto found = std::ranges::find(names, wanted);
    if (is_index && (is_marked || found == names.end())) return index;
    if (found != names.end()) return found - names.begin();

    constexpr std::size_t kMostListed = 12;
    std::string choices = names.empty() ? "the file has none" : "choose from";
    for (index = 0; index < std::min(names.size(), kMostListed); ++index) {
        choices += fmt::format("{} {}", index == 0 ? "" : ",", index);
        if (!names[index].empty()) choices += fmt::format(" '{}'", names[index]);
    }
    if (names.size() > kMostListed) choices += fmt::format(" and {} more", names.size() - index);
    throw InputError(fmt::format("there is no {} '{}'; {}", kind, wanted, choices));
}

std::size_t position_among(std::span<const std::string_view> names, std::string_view wanted,
                           std::string_view subject) {
    const auto found = std::ranges::find(names, wanted);
    if (found != names.end()) return found - names.begin();
    throw InputError(
        fmt::format("{} must be one of {}, not '{}'", subject, fmt::join(names, ", "), wanted));
}

std::optional<std::size_t> choose_animation(const Scene& scene,
                                            const std::optional<std::string>& wanted) {
    if (wanted) return choose_named(scene.animations(), *wanted, "animation");
    if (scene.animations().empty()) return std::nullopt;
    return 0;
}

}  // namespace rastrum
