#pragma once

#include <span>
#include <string>

namespace rastrum::lua {

/// Adds the bytes of a value, or of an array of them, to a key that tells requests apart.
template <class T>
void append_key(std::string& key, const T& value) {
    if constexpr (requires { value.data(); }) {
        append_key(key, value.size());
        key.append(reinterpret_cast<const char*>(value.data()), std::span(value).size_bytes());
    } else {
        key.append(reinterpret_cast<const char*>(&value), sizeof value);
    }
}

}  // namespace rastrum::lua
