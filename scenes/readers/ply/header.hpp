#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "scenes/readers/tokenizer.hpp"

namespace rastrum::ply {

enum class Type : std::uint8_t {
    int8,
    uint8,
    int16,
    uint16,
    int32,
    uint32,
    int64,
    uint64,
    float32,
    float64
};
enum class Format : std::uint8_t { text, little_endian, big_endian };

/// Calls `action` with a zero of the C++ type.
[[gnu::always_inline]] inline auto with_type(Type type, const auto& action) {
    switch (type) {
        case Type::int8:
            return action(std::int8_t{});
        case Type::uint8:
            return action(std::uint8_t{});
        case Type::int16:
            return action(std::int16_t{});
        case Type::uint16:
            return action(std::uint16_t{});
        case Type::int32:
            return action(std::int32_t{});
        case Type::uint32:
            return action(std::uint32_t{});
        case Type::int64:
            return action(std::int64_t{});
        case Type::uint64:
            return action(std::uint64_t{});
        case Type::float32:
            return action(float{});
        default:
            return action(double{});
    }
}

inline std::size_t size_of(Type type) {
    return with_type(type, [](auto zero) { return sizeof zero; });
}

struct Property {
    std::string name;  ///< In lower case, as are elements' names.
    Type type{};
    std::optional<Type> count_type;  ///< Set for a list.
};

struct Element {
    std::string name;
    std::size_t count = 0;
    std::vector<Property> properties;
};

struct Header {
    Format format{};
    std::vector<Element> elements;
    std::vector<std::string_view> texture_files;
    std::string_view body;
};

/// Refuses counts that the rest of the file is too short to hold.
Header read_header(const TextFile& file);

}  // namespace rastrum::ply
