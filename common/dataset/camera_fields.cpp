#include "common/dataset/camera_fields.hpp"

#include <fmt/core.h>

#include <rastrum/error.hpp>

namespace rastrum {

void Field::refuse(std::string_view cause) const {
    throw InputError(fmt::format("{}: {}", name, cause));
}

double Field::number() const {
    if (!value->is_number()) refuse(fmt::format("expected a number, not {}", value->type_name()));
    return value->get<double>();
}

double Field::positive_number() const {
    if (!(number() > 0)) refuse(fmt::format("expected a number above 0, not {}", number()));
    return number();
}

std::string Field::text() const {
    if (!value->is_string()) refuse(fmt::format("expected a string, not {}", value->type_name()));
    return value->get<std::string>();
}

std::vector<double> Field::numbers() const {
    const nlohmann::json& list = value->contains("data") ? value->at("data") : *value;
    if (!list.is_array()) refuse(fmt::format("expected a list, not {}", list.type_name()));
    std::vector<double> all;
    for (const nlohmann::json& row : list) {
        if (row.size() != list.front().size()) refuse("the rows differ in length");
        if (row.is_array()) {
            for (const nlohmann::json& entry : row) all.push_back(Field{name, &entry}.number());
        } else {
            all.push_back(Field{name, &row}.number());
        }
    }
    return all;
}

Eigen::MatrixXd Field::matrix(int rows, int columns) const {
    const std::vector<double> all = numbers();
    if (std::ssize(all) != rows * columns) {
        refuse(fmt::format("expected {}x{} numbers, but there are {}", rows, columns, all.size()));
    }
    return Eigen::Map<const Eigen::MatrixXd>(all.data(), columns, rows).transpose();
}

std::optional<Field> FrameFields::find(std::initializer_list<std::string_view> names) const {
    for (const nlohmann::json* object : {&frame, &file}) {
        for (const std::string_view name : names) {
            const auto found = object->find(name);
            if (found != object->end()) return Field{name, &*found};
        }
    }
    return std::nullopt;
}

Field FrameFields::require(std::initializer_list<std::string_view> names) const {
    if (const auto field = find(names)) return *field;
    throw InputError(fmt::format("{}: the field is missing", *names.begin()));
}

}  // namespace rastrum
