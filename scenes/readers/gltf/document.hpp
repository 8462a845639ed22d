#pragma once

#include <optional>
#include <string>
#include <vector>

#include <fmt/core.h>
#include <tiny_gltf.h>

#include "scenes/readers/import.hpp"

namespace rastrum::gltf {

struct ImageSource {
    std::string uri;
    int buffer_view = -1;
};

/// A parsed file. tinygltf holds the description; the bytes stay in the mapped files.
struct Document {
    tinygltf::Model model;
    /// Each buffer view's bytes, checked against its buffer and decompressed.
    std::vector<Bytes> views;
    std::vector<ImageSource> images;
};

Document parse_document(Import& import);

/// The contents of a `data:` URI, or nothing for any other URI.
std::optional<Bytes> data_of_uri(const std::string& uri);

/// meshopt's vertex codec spends at least two bits on 16 bytes, and its index codecs more.
inline constexpr std::size_t kBestMeshoptRatio = 64;

/// Decodes a buffer view of EXT_meshopt_compression.
Bytes decompress_view(const tinygltf::Value& extension, const Bytes& compressed);

/// Follows a reference into the array that the file calls `array_name`.
template <class Items>
auto& at(Items& items, int index, const char* array_name) {
    if (index < 0 || static_cast<std::size_t>(index) >= items.size()) {
        throw InputError(
            fmt::format("{}[{}] does not exist; there are {}", array_name, index, items.size()));
    }
    return items[index];
}

/// Runs `action`, and puts `array_name[index]` before the cause of its error.
auto within(const char* array_name, std::size_t index, const auto& action) {
    try {
        return action();
    } catch (const FileError&) {
        throw;
    } catch (const InputError& error) {
        throw InputError(fmt::format("{}[{}]: {}", array_name, index, error.what()));
    }
}

/// Extensions are untyped. These give a null value or `otherwise` where a part is absent.
inline const tinygltf::Value& member(const tinygltf::Value& object, std::string_view name) {
    static const tinygltf::Value null;
    const std::string key(name);
    return object.Has(key) ? object.Get(key) : null;
}
inline const tinygltf::Value& extension(const auto& owner, std::string_view name) {
    static const tinygltf::Value null;
    const auto found = owner.extensions.find(std::string(name));
    return found == owner.extensions.end() ? null : found->second;
}
inline const tinygltf::Value::Array& elements(const tinygltf::Value& array) {
    return array.Get<tinygltf::Value::Array>();
}
inline double number(const tinygltf::Value& value, double otherwise) {
    return value.IsNumber() ? value.GetNumberAsDouble() : otherwise;
}
inline int integer(const tinygltf::Value& value, int otherwise = -1) {
    return value.IsInt() ? value.GetNumberAsInt() : otherwise;
}
inline double number_at(const tinygltf::Value& array, std::size_t index, double otherwise) {
    return index < array.ArrayLen() ? number(elements(array)[index], otherwise) : otherwise;
}

}  // namespace rastrum::gltf
