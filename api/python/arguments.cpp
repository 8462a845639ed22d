#include "api/python/arguments.hpp"

#include <cmath>
#include <functional>
#include <numeric>

#include <rastrum/scene_graph.hpp>

namespace rastrum::python {
namespace {

nb::object numpy(const char* function) { return nb::module_::import_("numpy").attr(function); }

Matrix4 matrix_of(const Numbers& square) {
    const std::vector<double> values = square.finite_values();
    const auto side = static_cast<int>(square.shape().front());
    Matrix4 matrix;
    for (int index = 0; index < side * side; ++index)
        matrix(index / side, index % side) = values[index];
    return matrix;
}

}  // namespace

Numbers::Numbers(nb::handle value, std::string_view name)
    : name_(name),
      array_(numpy("asarray")(value)),
      shape_(nb::cast<std::vector<std::size_t>>(array_.attr("shape"))) {
    const nb::object dtype = array_.attr("dtype");
    kind_ = nb::cast<char>(dtype.attr("kind"));
    item_bytes_ = nb::cast<std::size_t>(dtype.attr("itemsize"));
    if (!std::string_view("biuf").contains(kind_)) {
        throw nb::type_error(fmt::format("{} must hold real numbers, not {} of dtype {}", name,
                                         nb::inst_name(value).c_str(), nb::str(dtype).c_str())
                                 .c_str());
    }
}

std::size_t Numbers::size() const {
    return std::reduce(shape_.begin(), shape_.end(), std::size_t{1}, std::multiplies());
}

bool Numbers::has_shape(std::initializer_list<std::size_t> lengths) const {
    return std::ranges::equal(shape_, lengths, [](std::size_t length, std::size_t wanted) {
        return wanted == 0 || length == wanted;
    });
}

void Numbers::require_shape(bool holds, std::string_view expected) const {
    if (holds) return;
    throw InputError(fmt::format("{} must have the shape {}, not {}", name_, expected,
                                 nb::repr(array_.attr("shape")).c_str()));
}

void Numbers::require_values(bool holds, std::string_view expected) const {
    require(holds, name_, expected);
}

std::vector<double> Numbers::finite_values() const {
    std::vector<double> values = flattened<double>();
    for (const double value : values) to_finite(value, name_);
    return values;
}

void Numbers::copy_into(nb::handle target) const { numpy("copyto")(target, array_, "unsafe"); }

void require(bool holds, std::string_view name, std::string_view expected) {
    if (!holds) throw InputError(fmt::format("{} must be {}", name, expected));
}

double to_finite(double value, std::string_view name) {
    require(std::isfinite(value), name, "finite");
    return value;
}

Angle to_angle(double in_degrees, std::string_view name) {
    return degrees(to_finite(in_degrees, name));
}

Vec3 to_vec3(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({3}), "(3,)");
    const std::vector<double> values = numbers.finite_values();
    return {values[0], values[1], values[2]};
}

std::optional<Vec3> to_optional_vec3(const OptionalArray& value, std::string_view name) {
    return value ? std::optional(to_vec3(*value, name)) : std::nullopt;
}

Vec3 to_factors(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    if (!numbers.shape().empty()) return to_vec3(value, name);
    return Vec3{1, 1, 1} * numbers.finite_values().front();
}

Matrix4 to_matrix(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({4, 4}), "(4, 4)");
    return matrix_of(numbers);
}

Matrix4 to_rotation(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    if (numbers.has_shape({3, 3})) return matrix_of(numbers);
    numbers.require_shape(numbers.has_shape({3}) || numbers.has_shape({4}),
                          "(3,) for Euler angles, (4,) for a quaternion, or (3, 3)");
    const std::vector<double> v = numbers.finite_values();
    if (v.size() == 4) return rotation(Quaternion{v[0], v[1], v[2], v[3]});
    return rotation(Euler{degrees(v[0]), degrees(v[1]), degrees(v[2])});
}

std::optional<Size> to_size(const std::optional<SizePair>& size) {
    if (!size) return std::nullopt;
    const auto [width, height] = *size;
    if (!Size{width, height}.is_supported()) {
        throw InputError(fmt::format("size must be (width, height), each 1 to {}, not ({}, {})",
                                     kMaxImageSide, width, height));
    }
    return Size{width, height};
}

std::optional<std::string> to_name(const std::optional<NameOrIndex>& choice) {
    if (!choice) return std::nullopt;
    const int* const index = std::get_if<int>(&*choice);
    return index != nullptr ? fmt::format("#{}", *index) : std::get<std::string>(*choice);
}

}  // namespace rastrum::python
