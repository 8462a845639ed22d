#pragma once

#include <span>

#include "common/stages/encode-inl.hpp"
#include "common/stages/key.hpp"
#include "common/stages/viewport-inl.hpp"

/// Stage 10: from a pixel's samples and blended fragments to one colour.
RASTRUM_LANES_BEGIN

/// A sample of a blended primitive that lies in front of the opaque surface.
struct BlendedFragment {
    Key key;
    std::int32_t sample;
    Vector4<float> color;  ///< With straight alpha, once it is shaded.
};

/// Where in its pixel a primitive is shaded: at the centre if it owns every sample, and otherwise
/// at the lowest one that it owns, which is certain to lie on it.
template <class I, class Mask>
RASTRUM_STAGE Subpixel<I> shading_position(const View& view, I column, I row, int lowest_sample,
                                           Mask owns_all) {
    const Subpixel<I> center = center_of(column, row);
    const Subpixel<I> sample = position_in_pixel(column, row, view.sample_offsets[lowest_sample]);
    return {select(owns_all, center.x, sample.x), select(owns_all, center.y, sample.y)};
}

/// The same, for a primitive that owns the samples whose bits are set in `owned`.
RASTRUM_STAGE Subpixel<std::int32_t> shading_position(const View& view, std::int32_t column,
                                                      std::int32_t row, std::uint32_t owned) {
    int lowest = 0;
    while ((owned >> lowest & 1U) == 0) ++lowest;
    return shading_position(view, column, row, lowest, owned + 1 == 1U << view.samples);
}

/// Porter and Duff's "over". `behind` and the result are premultiplied.
template <class F>
RASTRUM_STAGE Vector4<F> blend_over(const Vector4<F>& front, const Vector4<F>& behind) {
    return fma(behind, F(1.0F) - front.w, Vector4<F>{front.x, front.y, front.z, F(1.0F)} * front.w);
}

template <class Fragment, class Less>
RASTRUM_STAGE void insertion_sort(std::span<Fragment> fragments, Less less) {
    for (std::size_t next = 1; next < fragments.size(); ++next) {
        if (!less(fragments[next], fragments[next - 1])) continue;
        const Fragment rising = fragments[next];
        std::size_t place = next;
        for (; place > 0 && less(rising, fragments[place - 1]); --place)
            fragments[place] = fragments[place - 1];
        fragments[place] = rising;
    }
}

/// Heapsort needs neither recursion nor memory, so a GPU thread can run it. Most lists are short,
/// and nearly in order.
template <class Fragment, class Less>
RASTRUM_STAGE void sort_fragments(std::span<Fragment> fragments, Less less) {
    constexpr std::size_t kShort = 48;
    if (fragments.size() <= kShort) return insertion_sort(fragments, less);
    const auto sift_down = [&](std::size_t parent, std::size_t count) {
        const Fragment sinking = fragments[parent];
        for (std::size_t child = 2 * parent + 1; child < count; child = 2 * parent + 1) {
            if (child + 1 < count && less(fragments[child], fragments[child + 1])) ++child;
            if (!less(sinking, fragments[child])) break;
            fragments[parent] = fragments[child];
            parent = child;
        }
        fragments[parent] = sinking;
    };
    for (std::size_t parent = fragments.size() / 2; parent-- > 0;)
        sift_down(parent, fragments.size());
    for (std::size_t count = fragments.size(); count-- > 1;) {
        const Fragment greatest = fragments[0];
        fragments[0] = fragments[count];
        fragments[count] = greatest;
        sift_down(0, count);
    }
}

/// Calls `visit(id, owned samples, its fragments)` for each primitive among a pixel's fragments.
template <class Visit>
RASTRUM_STAGE void for_each_primitive(std::span<BlendedFragment> fragments, Visit visit) {
    sort_fragments(fragments,
                   [](const auto& a, const auto& b) { return id_of(a.key) < id_of(b.key); });
    for (std::size_t first = 0, end = 0; first < fragments.size(); first = end) {
        const PrimitiveId id = id_of(fragments[first].key);
        std::uint32_t owned = 0;
        for (; end < fragments.size() && id_of(fragments[end].key) == id; ++end) {
            owned |= 1U << fragments[end].sample;
        }
        visit(id, owned, fragments.subspan(first, end - first));
    }
}

template <class Fragment>
RASTRUM_STAGE void sort_far_to_near(std::span<Fragment> fragments) {
    sort_fragments(fragments, [](const auto& a, const auto& b) { return a.key < b.key; });
}

/// Lays one sample's fragments, which are shaded and sorted far to near, over its opaque colour.
RASTRUM_STAGE Vector4<float> composite(std::span<const BlendedFragment> fragments, int sample,
                                       Vector4<float> color) {
    for (const BlendedFragment& fragment : fragments) {
        if (fragment.sample == sample) color = blend_over(fragment.color, color);
    }
    return color;
}

/// The mean of `color_of(sample)`, summed in index order.
template <class F, class ColorOf>
RASTRUM_STAGE Vector4<F> average_samples(int samples, ColorOf color_of) {
    Vector4<F> sum = broadcast<F>(Vector4<float>{0, 0, 0, 0});
    for (int sample = 0; sample < samples; ++sample) sum = sum + color_of(sample);
    return sum * F(1 / to_float(samples));
}

/// Shades and resolves one pixel. `shade(id, position)` gives a primitive's colour.
template <class Shade>
RASTRUM_STAGE Vector4<float> resolve_pixel(const View& view, std::int32_t column, std::int32_t row,
                                           const Key* keys, std::span<BlendedFragment> fragments,
                                           const Vector4<float>& background, Shade shade) {
    for_each_primitive(fragments, [&](PrimitiveId id, std::uint32_t owned, auto own_fragments) {
        const Vector4<float> color = shade(id, shading_position(view, column, row, owned));
        for (BlendedFragment& fragment : own_fragments) fragment.color = color;
    });
    sort_far_to_near(fragments);

    // Few pixels show more than two primitives, so only two colours are remembered.
    PrimitiveId latest_id = 0, earlier_id = 0;
    Vector4<float> latest = background, earlier = background;
    return average_samples<float>(view.samples, [&](int sample) {
        const PrimitiveId id = id_of(keys[sample]);
        if (id != 0 && id != latest_id && id != earlier_id) {
            std::uint32_t owned = 0;
            for (int other = 0; other < view.samples; ++other) {
                owned |= std::uint32_t{id_of(keys[other]) == id} << other;
            }
            earlier_id = latest_id;
            earlier = latest;
            latest_id = id;
            latest = shade(id, shading_position(view, column, row, owned));
        }
        return composite(fragments, sample,
                         select(id == 0, background, select(id == latest_id, latest, earlier)));
    });
}

/// What `Surfaces` reports of one sample.
struct NearestSurface {
    Key key;
    std::uint32_t layers;
};

RASTRUM_STAGE NearestSurface nearest_surface(Key opaque, std::span<const BlendedFragment> fragments,
                                             int sample) {
    NearestSurface nearest{opaque, 0};
    for (const BlendedFragment& fragment : fragments) {
        if (fragment.sample != sample) continue;
        if (fragment.key > nearest.key) nearest.key = fragment.key;
        ++nearest.layers;
    }
    return nearest;
}

RASTRUM_LANES_END
