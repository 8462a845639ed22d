#pragma once

namespace rastrum {

template <class T>
constexpr T divide_up(T total, T share) {
    return (total + share - 1) / share;
}

}  // namespace rastrum
