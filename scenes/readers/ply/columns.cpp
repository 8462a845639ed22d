#include "scenes/readers/ply/columns.hpp"

namespace rastrum::ply {
namespace {

Role role_of(const Property& property) {
    using enum Role;
    constexpr std::pair<std::string_view, Role> kNames[]{
        {"x", x},
        {"y", y},
        {"z", z},
        {"nx", nx},
        {"ny", ny},
        {"nz", nz},
        {"normal_x", nx},
        {"normal_y", ny},
        {"normal_z", nz},
        {"u", u},
        {"v", v},
        {"s", u},
        {"t", v},
        {"texture_u", u},
        {"texture_v", v},
        {"texture_s", u},
        {"texture_t", v},
        {"red", red},
        {"green", green},
        {"blue", blue},
        {"alpha", alpha},
        {"r", red},
        {"g", green},
        {"b", blue},
        {"diffuse_red", red},
        {"diffuse_green", green},
        {"diffuse_blue", blue},
        {"texnumber", texture},
        {"vertex1", vertex1},
        {"vertex2", vertex2},
        {"vertex_indices", indices},
        {"vertex_index", indices},
        {"texcoord", corner_uvs},
    };
    for (const auto& [name, role] : kNames) {
        if (name == property.name && (role >= indices) == property.count_type.has_value())
            return role;
    }
    return ignored;
}

double scale_of(Role role, Type type) {
    if (role < Role::red || role > Role::alpha || type >= Type::float32) return 1;
    return type == Type::uint16 ? 1.0 / 65535 : 1.0 / 255;
}

}  // namespace

std::vector<Column> columns_of(const Element& element) {
    std::vector<Column> columns;
    for (const Property& property : element.properties) {
        const Role role = role_of(property);
        columns.push_back(
            {role, property.type, property.count_type, scale_of(role, property.type)});
    }
    return columns;
}

}  // namespace rastrum::ply
