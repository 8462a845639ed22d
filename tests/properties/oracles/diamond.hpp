#pragma once

#include <cstdlib>

#include "tests/properties/oracles/coverage.hpp"

namespace oracle {

/// The denominator is positive.
struct Fraction {
    std::int64_t numerator = 0, denominator = 1;
};

inline bool operator<(Fraction a, Fraction b) {
    return a.numerator * b.denominator < b.numerator * a.denominator;
}

/// Whether `start + t * step` belongs to the diamond around the origin.
inline bool in_diamond(Point start, Point step, Fraction t) {
    const Point p = start * t.denominator + step * t.numerator;
    const std::int64_t distance = std::abs(p.x) + std::abs(p.y), radius = 128 * t.denominator;
    if (distance != radius) return distance < radius;
    const bool y_major = std::abs(step.y) > std::abs(step.x);
    return p.y > 0 || (y_major && p.x == radius);
}

/// Whether a line is in the diamond around `center` at some time, and not at its end. It clips the
/// line to the closed diamond in exact fractions, and examines what is left.
inline bool lights(Point from, Point to, Point center) {
    const Point start = from - center, step = to - from;
    Fraction enter{0, 1}, leave{1, 1};
    for (const Point normal : {Point{1, 1}, Point{1, -1}, Point{-1, 1}, Point{-1, -1}}) {
        const std::int64_t room = 128 - (normal.x * start.x + normal.y * start.y);
        const std::int64_t speed = normal.x * step.x + normal.y * step.y;
        if (speed == 0 && room < 0) return false;
        if (speed > 0 && Fraction{room, speed} < leave) leave = {room, speed};
        if (speed < 0 && enter < Fraction{-room, -speed}) enter = {-room, -speed};
    }
    if (leave < enter || in_diamond(start, step, {1, 1})) return false;
    const Fraction between{enter.numerator + leave.numerator,
                           enter.denominator + leave.denominator};
    return in_diamond(start, step, enter) || in_diamond(start, step, between) ||
           in_diamond(start, step, leave);
}

}  // namespace oracle
