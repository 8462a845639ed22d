#pragma once

#include "common/stages/band-inl.hpp"
#include "common/stages/clip-inl.hpp"
#include "common/stages/thin_line-inl.hpp"

/// Takes one primitive through clipping, the viewport, culling and setup. What is left goes to
/// `output.draw`, as any number of `TriangleSetup<float>` or `ThinLine`.
RASTRUM_LANES_BEGIN

template <class Output>
RASTRUM_STAGE void assemble_snapped(const ScreenTriangle<float>& triangle,
                                    std::int32_t instance_style, Output& output) {
    const auto area = doubled_area<std::int64_t>(triangle);
    if (!is_culled(area, instance_style)) output.draw(set_up(triangle, static_cast<float>(area)));
}

/// Each piece of the fan is culled by its own sign: snapping can reverse a thin one.
template <class Output>
RASTRUM_HOST_DEVICE void assemble_clipped(const View& view, const ClipCorners& corners,
                                          std::int32_t instance_style, Output& output) {
    const ClipPolygon polygon = clip_triangle(view, corners);
    for (int index = 2; index < polygon.count; ++index) {
        const Vector4<float> a = narrow(polygon.vertices[0]);
        const Vector4<float> b = narrow(polygon.vertices[index - 1]);
        const Vector4<float> c = narrow(polygon.vertices[index]);
        if (a.w > 0 && b.w > 0 && c.w > 0) {
            assemble_snapped({to_screen(view, a), to_screen(view, b), to_screen(view, c)},
                             instance_style, output);
        }
    }
}

template <class Output>
RASTRUM_STAGE void assemble_triangle(const View& view, const ClipCorners& corners,
                                     std::int32_t instance_style, Output& output) {
    const auto& [a, b, c] = corners;
    if ((outcode(a) & outcode(b) & outcode(c)) != 0) return;
    if (needs_no_clipping(view, a) && needs_no_clipping(view, b) && needs_no_clipping(view, c)) {
        assemble_snapped({to_screen(view, a), to_screen(view, b), to_screen(view, c)},
                         instance_style, output);
    } else {
        assemble_clipped(view, corners, instance_style, output);
    }
}

template <class Output>
RASTRUM_HOST_DEVICE void assemble_band(const Band<float>& band, Output& output) {
    for (std::int32_t sign = -1; sign <= 1; sign += 2) {
        const ScreenTriangle<float> half = half_of(band, sign);
        const auto area = doubled_area<std::int64_t>(half);
        if (area == 0) return;
        output.draw(set_up(band, half, static_cast<float>(area)));
    }
}

template <class Output>
RASTRUM_HOST_DEVICE void assemble_line(const View& view, Vector4<float> from, Vector4<float> to,
                                       float width, Output& output) {
    const bool inside = needs_no_clipping(view, from) && needs_no_clipping(view, to);
    if (!inside && !clip_line(view, from, to)) return;
    const ScreenVertex<float> a = to_screen(view, from), b = to_screen(view, to);
    if (a.at.x == b.at.x && a.at.y == b.at.y) return;
    if (draws_thin_lines(view, width)) {
        output.draw(ThinLine{a.at, b.at, depth_plane(a, b)});
    } else {
        assemble_band(band_of_line(a, b, width), output);
    }
}

template <class Output>
RASTRUM_STAGE void assemble_point(const View& view, const Vector4<float>& point, float size,
                                  Output& output) {
    if (needs_no_clipping(view, point))
        assemble_band(band_of_point(to_screen(view, point), size), output);
}

template <class Output>
RASTRUM_STAGE void assemble(const View& view, const ClipCorners& corners,
                            std::int32_t instance_style, const MaterialRecord& material,
                            Output& output) {
    if (!is_finite(corners[0]) || !is_finite(corners[1]) || !is_finite(corners[2])) return;
    if (!has_any(instance_style, style::kStroked)) {
        assemble_triangle(view, corners, instance_style, output);
    } else if (has_any(instance_style, style::kPoints)) {
        assemble_point(view, corners[0], material.point_size, output);
    } else {
        for (int edge = 0; edge < stroked_edges(instance_style); ++edge) {
            assemble_line(view, corners[edge], corners[(edge + 1) % 3], material.line_width,
                          output);
        }
    }
}

RASTRUM_LANES_END
