#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <fmt/format.h>
#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

#include <rastrum/choice.hpp>
#include <rastrum/error.hpp>
#include <rastrum/image.hpp>
#include <rastrum/math.hpp>

/// From Python's values to the library's. Each function takes the argument's name for its errors,
/// and needs the GIL.
namespace rastrum::python {

namespace nb = nanobind;
using nb::literals::operator""_a;

inline bool is_not_none(PyObject* value) { return value != Py_None; }

/// These take any object, so that we can say what is wrong with it. The names are for the stubs.
struct ArrayLike : nb::object {
    NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", is_not_none)
};
struct ColorLike : nb::object {
    NB_OBJECT_DEFAULT(ColorLike, object, "str | numpy.typing.ArrayLike", is_not_none)
};

using OptionalArray = std::optional<ArrayLike>;
using SizePair = std::pair<int, int>;
using NameOrIndex = std::variant<int, std::string>;

/// Whatever NumPy can read as an array of real numbers, of any dtype and layout.
class Numbers {
public:
    Numbers(nb::handle value, std::string_view name);

    const std::vector<std::size_t>& shape() const { return shape_; }
    std::size_t size() const;
    /// A length of 0 matches any.
    bool has_shape(std::initializer_list<std::size_t> lengths) const;
    bool is_float() const { return kind_ == 'f'; }
    bool is_bool() const { return kind_ == 'b'; }
    bool is_unsigned(std::size_t bytes) const { return kind_ == 'u' && item_bytes_ == bytes; }

    void require_shape(bool holds, std::string_view expected) const;
    void require_values(bool holds, std::string_view expected) const;

    /// Converts the elements, in row-major order, straight into `size()` values at `out`.
    template <class T>
    void copy_to(T* out) const {
        if (size() == 0) return;
        copy_into(nb::ndarray<nb::numpy, T>(out, shape_.size(), shape_.data())
                      .cast(nb::rv_policy::reference));
    }

    template <class T>
    std::vector<T> flattened() const {
        std::vector<T> values(size());
        copy_to(values.data());
        return values;
    }

    std::vector<double> finite_values() const;

private:
    void copy_into(nb::handle target) const;

    std::string_view name_;
    nb::object array_;
    std::vector<std::size_t> shape_;
    char kind_ = 0;
    std::size_t item_bytes_ = 0;
};

/// Throws InputError, saying that `name` must be `expected`.
void require(bool holds, std::string_view name, std::string_view expected);

double to_finite(double value, std::string_view name);
Angle to_angle(double in_degrees, std::string_view name);
Vec3 to_vec3(nb::handle value, std::string_view name);
std::optional<Vec3> to_optional_vec3(const OptionalArray& value, std::string_view name);
/// One factor, or one for each axis.
Vec3 to_factors(nb::handle value, std::string_view name);
/// Indexed [row, column], and acting on column vectors.
Matrix4 to_matrix(nb::handle value, std::string_view name);
/// Euler angles in degrees, a quaternion (x, y, z, w), or a 3x3 matrix.
Matrix4 to_rotation(nb::handle value, std::string_view name);
std::optional<Size> to_size(const std::optional<SizePair>& size);
std::optional<std::string> to_name(const std::optional<NameOrIndex>& choice);

/// `names` are in the order of the enumerators.
template <class Enum, class Names = std::initializer_list<std::string_view>>
Enum to_choice(std::string_view text, std::string_view name, const Names& names) {
    return static_cast<Enum>(position_among(names, text, name));
}

}  // namespace rastrum::python
