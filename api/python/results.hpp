#pragma once

#include <memory>

#include "api/python/arguments.hpp"

/// From the library's values to Python's.
namespace rastrum::python {

using Shape = std::vector<std::size_t>;

/// An array over `data`, with no copy. It holds `owner` until NumPy lets go.
template <class T>
auto array_over(T* data, const Shape& shape, std::shared_ptr<const void> owner) {
    using Owner = std::shared_ptr<const void>;
    const nb::capsule keeper(new Owner(std::move(owner)),
                             [](void* held) noexcept { delete static_cast<Owner*>(held); });
    return nb::ndarray<nb::numpy, T>(data, shape.size(), shape.data(), keeper)
        .cast(nb::rv_policy::reference);
}

/// Read-only, since it is a copy and a write to it would be lost. A `Row` is one or more `T`.
template <class T, class Row>
auto to_array(std::vector<Row> rows, const Shape& shape) {
    const auto owner = std::make_shared<std::vector<Row>>(std::move(rows));
    return array_over(reinterpret_cast<const T*>(owner->data()), shape, owner);
}

inline auto to_array(Vec3 vector) { return to_array<double>(std::vector{vector}, {3}); }

inline auto to_array(const Matrix4& matrix) {
    std::vector<double> by_rows(16);
    for (int index = 0; index < 16; ++index) by_rows[index] = matrix(index / 4, index % 4);
    return to_array<double>(std::move(by_rows), {4, 4});
}

/// Names and messages come from files, so they need not be UTF-8.
inline nb::str to_text(std::string_view bytes) {
    return nb::steal<nb::str>(PyUnicode_DecodeUTF8(
        bytes.data(), static_cast<Py_ssize_t>(bytes.size()), "backslashreplace"));
}

}  // namespace rastrum::python
