#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "scenes/readers/gltf/document.hpp"

namespace rastrum::gltf {

using Rows = std::span<const std::uint32_t>;

/// A table of numbers, whose rows all lie inside `bytes`.
struct Accessor {
    int index = 0;  ///< In the file, for messages.
    Bytes bytes;
    std::size_t count = 0, stride = 0;
    int components = 0, component_type = 0;
    bool normalized = false;

    /// The chosen rows, each cut or padded to `width` numbers. An absent fourth number is 1, as
    /// alpha needs. Refuses numbers that are not finite, and fewer than `least` components.
    void read(Rows rows, int least, int width, float* output) const;

    template <std::size_t Width>
    std::vector<std::array<float, Width>> vectors(Rows rows, int least = Width) const {
        std::vector<std::array<float, Width>> values(rows.size());
        read(rows, least, Width, reinterpret_cast<float*>(values.data()));
        return values;
    }

    /// Every number, row after row. The rows must be `width` wide.
    std::vector<float> numbers(int width) const;
    std::vector<std::uint32_t> indices() const;
};

/// Checks an accessor against its buffer view, and applies its sparse values.
Accessor open_accessor(const Document& document, int index);

/// Applies once the sparse values of each accessor that several primitives read.
void expand_shared_accessors(Document& document);

/// 0, 1, ..., count - 1.
std::vector<std::uint32_t> all_rows(std::size_t count);

/// What KHR_draco_mesh_compression holds in place of a primitive's accessors.
struct DracoMesh {
    std::map<std::string, Accessor> attributes;
    std::vector<std::uint32_t> triangles;
};

DracoMesh decode_draco(const Document& document, const tinygltf::Primitive& primitive);

}  // namespace rastrum::gltf
