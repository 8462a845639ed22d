#include "tests/fuzz/json_mutation.hpp"

#include <random>
#include <vector>

#include <nlohmann/json.hpp>

namespace rastrum::fuzz {
namespace {

using Json = nlohmann::json;

const Json& awkward_values() {
    static const Json values = Json::parse(R"([-2, -1, 0, 1, 2, 3, 4, 5, 6, 7, 8, 12, 16, 255, 256,
        5120, 5121, 5122, 5123, 5124, 5125, 5126, 5130, 65536, 2147483647, 2147483648, -2147483648,
        4294967295, 18446744073709551615, 0.5, 1e-30, 1e-320, 3e38, 1e39, 1e308, -1e308,
        null, true, "", [], {}, [0], [[]]])");
    return values;
}

std::vector<Json*> values_in(Json& root) {
    std::vector<Json*> values{&root};
    for (std::size_t next = 0; next < values.size(); ++next) {
        if (!values[next]->is_structured()) continue;
        for (Json& child : *values[next]) values.push_back(&child);
    }
    return values;
}

}  // namespace

std::optional<std::string> mutated_json(std::string_view text, unsigned seed) {
    Json root = Json::parse(text, nullptr, false);
    if (root.is_discarded()) return std::nullopt;
    std::minstd_rand random(seed);
    const std::vector<Json*> values = values_in(root);
    Json& chosen = *values[random() % values.size()];
    const Json other = *values[random() % values.size()];
    const auto any_child = [&] {
        return std::next(chosen.begin(), std::ptrdiff_t(random() % chosen.size()));
    };
    const bool has_children = chosen.is_structured() && !chosen.empty();
    const auto way = random() % 4;
    if (has_children && way <= 1) {
        chosen.erase(any_child());
    } else if (has_children && way == 2 && chosen.is_array()) {
        chosen.push_back(Json(*any_child()));
    } else if (chosen.is_object() && other.is_object()) {
        chosen.update(other);
    } else {
        chosen = way == 0 ? other : awkward_values()[random() % awkward_values().size()];
    }
    return root.dump();
}

}  // namespace rastrum::fuzz
