#include "common/math/triangulate.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <rastrum/affine2.hpp>
#include <rastrum/error.hpp>
#include <rastrum/limits.hpp>

namespace rastrum {
namespace {

/// Positive where the path through the three points turns left.
double turn(Vec2 a, Vec2 b, Vec2 c) {
    return (b.x - a.x) * (c.y - a.y) - (b.y - a.y) * (c.x - a.x);
}

/// The view of a polygon, along one axis, in which it is largest and runs counter-clockwise.
class Outline {
public:
    explicit Outline(std::span<const Vec3> corners) : corners_(corners) {
        double largest = 0;
        for (const auto& axes :
             {Axes{&Vec3::x, &Vec3::y}, Axes{&Vec3::y, &Vec3::z}, Axes{&Vec3::z, &Vec3::x}}) {
            double area = 0;
            for (std::size_t i = 2; i < size(); ++i) {
                area += turn(seen(0, axes), seen(i - 1, axes), seen(i, axes));
            }
            if (std::abs(area) > largest) axes_ = area > 0 ? axes : Axes{axes.second, axes.first};
            largest = std::max(largest, std::abs(area));
            finite_ = finite_ && std::isfinite(area);
        }
    }

    std::uint32_t size() const { return static_cast<std::uint32_t>(corners_.size()); }
    Vec2 operator[](std::size_t i) const { return seen(i, axes_); }

    /// Whether a fan about the first corner would fold over.
    bool needs_ears() const {
        for (std::size_t i = 2; finite_ && i < size(); ++i) {
            if (turn((*this)[0], (*this)[i - 1], (*this)[i]) < 0) return true;
        }
        return false;
    }

private:
    using Axes = std::pair<double Vec3::*, double Vec3::*>;
    Vec2 seen(std::size_t i, Axes axes) const {
        return {corners_[i].*axes.first, corners_[i].*axes.second};
    }

    std::span<const Vec3> corners_;
    Axes axes_{&Vec3::x, &Vec3::y};
    bool finite_ = true;
};

/// Cuts off ears: corners whose triangle holds no other part of the polygon (Meisters, 1975).
class EarClipper {
public:
    explicit EarClipper(const Outline& outline) : outline_(outline) {
        const std::uint32_t count = outline.size();
        for (std::uint32_t i = 0; i < count; ++i)
            ring_.push_back({(i + count - 1) % count, (i + 1) % count});
        for (std::uint32_t i = 0; i < count; ++i) {
            if (turn_at(i) <= 0) dents_.push_back({outline[i], i});
        }
        std::ranges::sort(dents_, {}, &Dent::x);
    }

    void clip(std::vector<std::uint32_t>& triangles) {
        std::uint32_t corner = 0, refused = 0;
        bool crosses_itself = false;
        for (std::uint32_t left = outline_.size(); left > 2;) {
            if (++tests_ > kMaxPolygonTests) {
                throw InputError(fmt::format(
                    "a concave polygon of {} corners is too intricate to cut into triangles",
                    outline_.size()));
            }
            const Link link = ring_[corner];
            // Only a polygon that crosses itself runs out of ears, and it has no right answer.
            crosses_itself = crosses_itself || refused > left;
            if (!crosses_itself && !is_ear(corner)) {
                ++refused;
                corner = link.next;
                continue;
            }
            triangles.insert(triangles.end(), {link.previous, corner, link.next});
            ring_[link.previous].next = link.next;
            ring_[link.next].previous = link.previous;
            ring_[corner].removed = true;
            --left;
            refused = 0;
            corner = ring_[link.next].next;  // Skipping one avoids fans of long slivers.
        }
    }

private:
    struct Link {
        std::uint32_t previous, next;
        bool removed = false;
    };

    struct Dent : Vec2 {
        std::uint32_t corner;
    };

    double turn_at(std::uint32_t i) const {
        return turn(outline_[ring_[i].previous], outline_[i], outline_[ring_[i].next]);
    }

    bool is_ear(std::uint32_t corner) {
        // A corner in a straight line goes at once, as a triangle of no area.
        if (const double bend = turn_at(corner); bend <= 0) return bend == 0;
        const Vec2 a = outline_[ring_[corner].previous], b = outline_[corner],
                   c = outline_[ring_[corner].next];
        const auto [left, right] = std::minmax({a.x, b.x, c.x});
        const auto [bottom, top] = std::minmax({a.y, b.y, c.y});
        auto dent = std::ranges::lower_bound(dents_, left, {}, &Dent::x);
        for (; dent != dents_.end() && dent->x <= right; ++dent) {
            ++tests_;
            const Vec2 p = *dent;
            if (p.y < bottom || p.y > top) continue;
            if (ring_[dent->corner].removed || p == a || p == b || p == c) continue;
            if (turn(a, b, p) >= 0 && turn(b, c, p) >= 0 && turn(c, a, p) >= 0) return false;
        }
        return true;
    }

    const Outline& outline_;
    std::vector<Link> ring_;
    /// The corners that are not convex, from left to right. Only they can spoil an ear.
    std::vector<Dent> dents_;
    std::uint64_t tests_ = 0;
};

}  // namespace

void triangulate(std::span<const Vec3> corners, std::vector<std::uint32_t>& triangles) {
    if (corners.size() > 3) {
        if (const Outline outline(corners); outline.needs_ears()) {
            EarClipper(outline).clip(triangles);
            return;
        }
    }
    for (std::uint32_t i = 2; i < corners.size(); ++i)
        triangles.insert(triangles.end(), {0, i - 1, i});
}

}  // namespace rastrum
