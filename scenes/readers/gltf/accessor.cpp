#include "scenes/readers/gltf/accessor.hpp"

#include <cmath>
#include <cstring>
#include <limits>
#include <numeric>

#include "common/support/refusals.hpp"

namespace rastrum::gltf {
namespace {

/// Calls `action` with a zero of the C++ type that `component_type` stands for.
void with_component_type(int component_type, const auto& action) {
    switch (component_type) {
        case TINYGLTF_COMPONENT_TYPE_BYTE:
            return action(std::int8_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_BYTE:
            return action(std::uint8_t{});
        case TINYGLTF_COMPONENT_TYPE_SHORT:
            return action(std::int16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_SHORT:
            return action(std::uint16_t{});
        case TINYGLTF_COMPONENT_TYPE_UNSIGNED_INT:
            return action(std::uint32_t{});
        case TINYGLTF_COMPONENT_TYPE_FLOAT:
            return action(float{});
        default:
            throw InputError(fmt::format("unknown componentType {}", component_type));
    }
}

template <class T>
T component(const Accessor& accessor, std::size_t row, int column) {
    T value;
    std::memcpy(&value, accessor.bytes.data() + row * accessor.stride + column * sizeof(T),
                sizeof value);
    return value;
}

template <class T>
float to_float(const Accessor& accessor, std::size_t row, int column) {
    const auto value = static_cast<float>(component<T>(accessor, row, column));
    if constexpr (std::is_integral_v<T>) {
        constexpr auto kLargest = static_cast<float>(std::numeric_limits<T>::max());
        return accessor.normalized ? std::max(value / kLargest, -1.0F) : value;
    } else {
        if (!std::isfinite(value)) {
            throw InputError(fmt::format("element {} is not a finite number", row));
        }
        return value;
    }
}

std::size_t row_size(const Accessor& accessor) {
    std::size_t size = 0;
    with_component_type(accessor.component_type, [&](auto zero) { size = sizeof zero; });
    return size * accessor.components;
}

/// Points the accessor at its rows. A stride of 0 means that they are packed.
void attach(Accessor& accessor, const Bytes& view, std::size_t offset, std::size_t stride) {
    const std::size_t size = row_size(accessor);
    accessor.stride = stride == 0 ? size : stride;
    if (accessor.count == 0) return;
    if (!view.holds(offset, size) ||
        accessor.count - 1 > (view.size() - offset - size) / accessor.stride) {
        throw InputError(
            fmt::format("{} elements of {} bytes at offset {} do not fit in a buffer view of {}",
                        accessor.count, size, offset, view.size()));
    }
    accessor.bytes = view.slice(offset, view.size() - offset);
}

/// Rows that no buffer holds are zero. Their count is all that could ask for a large allocation,
/// and any honest one is matched by stored rows, such as the positions that it displaces.
void attach_zeros(Accessor& accessor, const Document& document) {
    constexpr std::size_t kAlwaysAllowed = 1 << 20, kRowsPerStoredByte = 4;
    std::size_t allowed = kAlwaysAllowed;
    for (auto view = document.views.begin();
         accessor.count > allowed && view != document.views.end(); ++view) {
        allowed += view->size() * kRowsPerStoredByte;
    }
    if (accessor.count > allowed) {
        throw InputError(fmt::format("a count of {} is larger than the file", accessor.count));
    }
    accessor.bytes = Bytes::own(std::vector<std::uint8_t>(row_size(accessor)));
    accessor.stride = 0;
}

void apply_sparse(Accessor& accessor, const Document& document, const auto& sparse) {
    Accessor places{accessor.index,
                    {},
                    static_cast<std::size_t>(sparse.count),
                    0,
                    1,
                    sparse.indices.componentType};
    Accessor values = accessor;
    values.count = places.count;
    attach(places, at(document.views, sparse.indices.bufferView, "bufferViews"),
           sparse.indices.byteOffset, 0);
    attach(values, at(document.views, sparse.values.bufferView, "bufferViews"),
           sparse.values.byteOffset, 0);

    const std::size_t size = row_size(accessor);
    std::vector<std::uint8_t> dense(accessor.count * size);
    for (std::size_t row = 0; row < accessor.count; ++row) {
        std::memcpy(&dense[row * size], accessor.bytes.data() + row * accessor.stride, size);
    }
    const std::uint8_t* value = values.bytes.data();
    for (const std::uint32_t row : places.indices()) {
        if (row >= accessor.count) {
            throw InputError(fmt::format("a sparse value is for element {}, but there are {}", row,
                                         accessor.count));
        }
        std::memcpy(&dense[row * size], value, size);
        value += size;
    }
    accessor.bytes = Bytes::own(std::move(dense));
    accessor.stride = size;
}

std::map<int, int> readers_of_sparse_accessors(const tinygltf::Model& model) {
    std::map<int, int> readers;
    const auto count = [&](const std::map<std::string, int>& attributes) {
        for (const auto& [name, index] : attributes) {
            if (index >= 0 && index < std::ssize(model.accessors) &&
                model.accessors[index].sparse.isSparse)
                ++readers[index];
        }
    };
    for (const tinygltf::Mesh& mesh : model.meshes) {
        for (const tinygltf::Primitive& primitive : mesh.primitives) {
            count(primitive.attributes);
            std::ranges::for_each(primitive.targets, count);
        }
    }
    return readers;
}

}  // namespace

std::vector<std::uint32_t> all_rows(std::size_t count) {
    std::vector<std::uint32_t> rows(count);
    std::ranges::iota(rows, 0);
    return rows;
}

void Accessor::read(Rows rows, int least, int width, float* output) const {
    within("accessors", index, [&] {
        if (components < least || components > width) {
            throw InputError(fmt::format("has {} components where {} belong", components, width));
        }
        with_component_type(component_type, [&]<class T>(T) {
            for (const std::uint32_t row : rows) {
                if (row >= count) {
                    throw InputError(fmt::format("has {} elements, but {} is needed", count, row));
                }
                for (int column = 0; column < width; ++column) {
                    *output++ = column < components ? to_float<T>(*this, row, column) : 1.0F;
                }
            }
        });
    });
}

std::vector<float> Accessor::numbers(int width) const {
    std::vector<float> values(count * width);
    read(all_rows(count), width, width, values.data());
    return values;
}

std::vector<std::uint32_t> Accessor::indices() const {
    std::vector<std::uint32_t> values(count);
    with_component_type(component_type, [&]<class T>(T) {
        if constexpr (std::is_unsigned_v<T>) {
            for (std::size_t row = 0; row < count; ++row) values[row] = component<T>(*this, row, 0);
        } else {
            throw InputError(fmt::format("accessors[{}]: indices must be unsigned", index));
        }
    });
    return values;
}

Accessor open_accessor(const Document& document, int index) {
    const tinygltf::Accessor& source = at(document.model.accessors, index, "accessors");
    return within("accessors", index, [&] {
        Accessor accessor{.index = index,
                          .count = source.count,
                          .components = tinygltf::GetNumComponentsInType(source.type),
                          .component_type = source.componentType,
                          .normalized = source.normalized};
        if (source.bufferView < 0) {
            attach_zeros(accessor, document);
        } else {
            attach(accessor, document.views[source.bufferView], source.byteOffset,
                   document.model.bufferViews[source.bufferView].byteStride);
        }
        if (source.sparse.isSparse) apply_sparse(accessor, document, source.sparse);
        return accessor;
    });
}

void expand_shared_accessors(Document& document) {
    tinygltf::Model& model = document.model;
    double bytes = 0;
    for (const auto& [index, readers] : readers_of_sparse_accessors(model)) {
        if (readers < 2) continue;
        const Accessor dense = open_accessor(document, index);
        require_memory(bytes += static_cast<double>(dense.bytes.size()), "the sparse accessors");
        tinygltf::Accessor& source = model.accessors[index];
        source.sparse.isSparse = false;
        source.byteOffset = 0;
        source.bufferView = static_cast<int>(document.views.size());
        document.views.push_back(dense.bytes);
        model.bufferViews.emplace_back();
    }
}

}  // namespace rastrum::gltf
