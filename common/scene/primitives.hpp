#pragma once

#include <cstdint>
#include <span>
#include <vector>

/// Strips, fans and loops, appended as plain lists.
namespace rastrum {

/// Every second triangle is turned over, so that all face the same way. Strips are joined by
/// triangles that repeat a vertex; those are left out.
inline void append_triangle_strip(std::span<const std::uint32_t> strip,
                                  std::vector<std::uint32_t>& list) {
    for (std::size_t i = 0; i + 2 < strip.size(); ++i) {
        const std::uint32_t a = strip[i], b = strip[i + 1 + i % 2], c = strip[i + 2 - i % 2];
        if (a != b && b != c && a != c) list.insert(list.end(), {a, b, c});
    }
}

inline void append_triangle_fan(std::span<const std::uint32_t> fan,
                                std::vector<std::uint32_t>& list) {
    for (std::size_t i = 1; i + 1 < fan.size(); ++i) {
        list.insert(list.end(), {fan[0], fan[i], fan[i + 1]});
    }
}

inline void append_line_strip(std::span<const std::uint32_t> strip,
                              std::vector<std::uint32_t>& list) {
    for (std::size_t i = 0; i + 1 < strip.size(); ++i) {
        list.insert(list.end(), {strip[i], strip[i + 1]});
    }
}

}  // namespace rastrum
