#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "common/stages/assemble-inl.hpp"
#include "cpu/simd/block_scan-inl.hpp"
#include "cpu/simd/sieve-inl.hpp"
#include "cpu/simd/small_scan-inl.hpp"

RASTRUM_LANES_BEGIN

/// Draws a cluster into a tile: transforms its vertices once, sorts its triangles by size a vector
/// at a time, scans the small ones with a triangle in each lane, and hands on the rest.
class ClusterScanner {
public:
    ClusterScanner(ZTile& tile, FragmentQueue& fragments)
        : tile_(tile), fragments_(fragments), blocks_(tile, fragments) {}

    /// `expects_misses` says that the scene's clusters are too many for the cache.
    void start(const ShadingData& data, bool expects_misses) {
        expects_misses_ = expects_misses;
        data_ = &data;
        blocks_.start(data.view);
    }

    /// `item` is a single cluster. Its small triangles may wait for those of the next.
    RASTRUM_HOT_LOOP void draw(const BinnedClusters& item) {
        const Cluster& cluster = data_->scene.clusters[item.cluster];
        const ClusterSize size = data_->scene.cluster_sizes[item.cluster];
        const bool plain = !has_any(std::int32_t{item.style}, style::kSeeThrough);
        if (!plain) flush();
        fragments_.start(*data_, {item.instance, item.cluster}, item.style);
        first_id_ = make_id(item.slot, 0);
        if (has_any(std::int32_t{item.style}, style::kStroked)) {
            draw_strokes(item, cluster, size);
        } else {
            transform_vertices(item, cluster, size.vertices);
            if (data_->view.samples == 1) {
                list_triangles(cluster, size.primitives, item.style, 1);
            } else {
                list_triangles(cluster, size.primitives, item.style, data_->view.samples);
            }
            if (expects_misses_ &&
                4 * (tiny_.count + small_.count + medium_.count + large_.count) > size.primitives) {
                prefetch(std::span(
                    data_->scene.vertices + std::ptrdiff_t{item.cluster} * kClusterVertices,
                    size.vertices));
            }
            hold(tiny_, tiny_triangles_);
            hold(small_, small_triangles_);
            hold(medium_, medium_triangles_);
            for (int index = 0; index < large_.count; ++index)
                draw_large(item, large_.entries[index]);
        }
        if (!plain || max(tiny_triangles_.size(), small_triangles_.size(),
                          medium_triangles_.size()) > SmallTriangles<2>::kEnough)
            flush();
    }

    /// Brings the z-buffer up to date with all that was drawn.
    RASTRUM_STAGE void flush() {
        tiny_triangles_.draw(data_->view);
        small_triangles_.draw(data_->view);
        medium_triangles_.draw(data_->view);
        fragments_.flush();
        tile_.settle();
    }

private:
    /// The x of a vertex that needs clipping, and the y of one behind the near plane. It is far
    /// outside the guard band.
    static constexpr std::int32_t kUnprojected = -(1 << 29);

    RASTRUM_STAGE void transform_vertices(const BinnedClusters& item, const Cluster& cluster,
                                          int count) {
        const View& view = data_->view;
        const Transform<Floats> transform =
            fetch_transform<Floats>(data_->instances, item.instance);
        sieve_.start(widen(item.pixels));
        Ints joined(0);
        for (int first = 0; first < count; first += kLanes) {
            const Vector4<Floats> clip = to_clip(
                transform,
                {load(&cluster.x[first]), load(&cluster.y[first]), load(&cluster.z[first])});
            ScreenVertex<Floats> vertex = to_screen(view, clip);
            if (!item.unclipped) {
                vertex.at.x =
                    select(needs_no_clipping(view, clip), vertex.at.x, Ints(kUnprojected));
                vertex.at.y = select(clip.z > clip.w, Ints(kUnprojected), vertex.at.y);
            }
            vertices_.set(first, vertex.at.x, vertex.at.y, bits_of(vertex.z));
            joined = joined | sieve_.set(first, vertex.at);
        }
        fits_sieve_ = TriangleSieve::holds(joined);
    }

    RASTRUM_STAGE ScreenTriangle<Floats> triangles_at(Ints corners) const {
        const auto vertex = [&](int corner) {
            const std::array<Ints, 3> words = vertices_.get(corner_index(corners, corner));
            return ScreenVertex<Floats>{{words[0], words[1]}, from_bits(words[2])};
        };
        return {vertex(0), vertex(1), vertex(2)};
    }

    /// Drops the triangles that face away or hold no sample of the tile, and lists the others.
    RASTRUM_STAGE void list_triangles(const Cluster& cluster, int count,
                                      std::int32_t instance_style, int samples) {
        const auto offsets = offsets_of(data_->view, samples);
        if (fits_sieve_) {
            sieve_.sift(cluster, count, instance_style, offsets, tile_.window(), tiny_, unsorted_);
        } else {
            list_all(cluster, count);
        }

        // With more samples, walking blocks is the faster way for these.
        sort_by_span(samples == 1 ? 2 * kBlockSide : kBlockSide,
                     [&](Ints entry) { return span_of(entry, instance_style, offsets); });
    }

    RASTRUM_STAGE void list_all(const Cluster& cluster, int count) {
        for (int first = 0; first < count; first += kLanes)
            store(TriangleList::entries_from(cluster, first), &unsorted_.entries[first]);
        unsorted_.count = count;
        tiny_.count = 0;
    }

    RASTRUM_STAGE void sort_by_span(std::int32_t widest_medium, const auto& span_at) {
        const Ints most_medium(widest_medium);
        int tiny = tiny_.count, small = 0, medium = 0, large = 0;
        for (int first = 0, end = unsorted_.count; first < end; first += kLanes) {
            const Ints entry = load(&unsorted_.entries[first]);
            const Ints span = select(first_lanes(end - first), span_at(entry), Ints(0));
            const auto between = [&](Ints above, Ints most) {
                return span > above && span <= most;
            };
            tiny = tiny_.put(tiny, between(Ints(0), Ints(2)), entry);
            small = small_.put(small, between(Ints(2), Ints(kBlockSide)), entry);
            medium = medium_.put(medium, between(Ints(kBlockSide), most_medium), entry);
            large = large_.put(large, span > most_medium, entry);
        }
        tiny_.count = tiny;
        small_.count = small;
        medium_.count = medium;
        large_.count = large;
    }

    /// `sample_span`, but 0 for a culled triangle, and a whole tile for one that is not compact.
    RASTRUM_STAGE Ints span_of(Ints entry, std::int32_t instance_style,
                               std::span<const Subpixel<std::int32_t>> offsets) const {
        const ScreenTriangle<Floats> triangle = triangles_at(entry);
        const SubpixelBox<Ints> box = box_of(triangle);
        const Ints in_tile = sample_span(offsets, box, tile_.window());
        const Mask unprojected = box.low.x == Ints(kUnprojected);
        const Mask wide = unprojected || extent_of(box) > Ints(kCompactExtent);
        const Ints span =
            select(is_culled(compact_area(triangle, wide), instance_style), Ints(0), in_tile);
        if (!any(wide)) return span;
        const Mask kept = box.high.y != Ints(kUnprojected) && (unprojected || in_tile > Ints(0));
        return select(wide, select(kept, Ints(kMaxTileSize), Ints(0)), span);
    }

    /// Vectors wrap round where a triangle is not compact, but a lone int must not overflow.
    RASTRUM_STAGE static Ints compact_area(const ScreenTriangle<Floats>& triangle, Mask wide) {
        return kLanes > 1 || !any(wide) ? doubled_area<Ints>(triangle) : Ints(0);
    }

    template <int Side>
    RASTRUM_STAGE void hold(const TriangleList& list, SmallTriangles<Side>& triangles) const {
        const int count = list.count;
        for (int first = 0; first < count; first += kLanes) {
            const Ints entry = load(&list.entries[first]);
            triangles.add(triangles_at(entry), id_of_entry(entry), min(count - first, kLanes));
        }
    }

    RASTRUM_STAGE void draw_large(const BinnedClusters& item, std::int32_t entry) {
        const auto vertex = [&](int corner) {
            const auto [x, y, z] = vertices_.get_one(corner_index(entry, corner));
            return ScreenVertex<float>{{x, y}, from_bits(z)};
        };
        const ScreenTriangle<float> triangle{vertex(0), vertex(1), vertex(2)};
        if (box_of(triangle).low.x == kUnprojected) {
            draw_in_full(item, entry >> kIndexShift);
        } else {
            blocks_.set_id(first_id_ | entry >> kIndexShift);
            assemble_snapped(triangle, item.style, blocks_);
        }
    }

    RASTRUM_HOT_LOOP void draw_strokes(const BinnedClusters& item, const Cluster& cluster,
                                       ClusterSize size) {
        const View& view = data_->view;
        const MaterialRecord& material = material_of(item);
        const bool points = has_any(std::int32_t{item.style}, style::kPoints);
        const float width = points ? material.point_size : material.line_width;
        if (!points && draws_thin_lines(view, width)) {
            for (int primitive = 0; primitive < size.primitives; ++primitive)
                draw_in_full(item, primitive);
            return;
        }
        transform_vertices(item, cluster, size.vertices);
        list_all(cluster, size.primitives);
        const std::int32_t reach = reach_of(width) + 1;  // A line's sides are rounded.
        sort_by_span(2 * kBlockSide, [&](Ints entry) {
            const auto [low, high] = box_of(triangles_at(entry));
            const SubpixelBox<Ints> box{{low.x - reach, low.y - reach},
                                        {high.x + reach, high.y + reach}};
            return select(low.x == Ints(kUnprojected) || extent_of(box) > Ints(kCompactExtent),
                          Ints(kMaxTileSize),
                          sample_span(offsets_of(view, view.samples), box, tile_.window()));
        });
        draw_bands(tiny_, tiny_triangles_, item.style, width);
        draw_bands(small_, small_triangles_, item.style, width);
        draw_bands(medium_, medium_triangles_, item.style, width);
        for (int index = 0; index < large_.count; ++index)
            draw_in_full(item, large_.entries[index] >> kIndexShift);
    }

    template <int Side>
    RASTRUM_STAGE void draw_bands(const TriangleList& list, SmallTriangles<Side>& scanner,
                                  std::int32_t instance_style, float width) const {
        for (int first = 0; first < list.count; first += kLanes) {
            const Ints entry = load(&list.entries[first]);
            const auto [a, b, c] = triangles_at(entry);
            const auto draw_band = [&](const Band<Floats>& band) {
                scanner.draw(data_->view, band, id_of_entry(entry), list.count - first);
            };
            if (has_any(instance_style, style::kPoints)) {
                draw_band(band_of_point(a, width));
                continue;
            }
            const std::array corners{a, b, c};
            for (int edge = 0; edge < stroked_edges(instance_style); ++edge)
                draw_band(band_of_line(corners[edge], corners[(edge + 1) % 3], width));
        }
    }

    RASTRUM_STAGE Ints id_of_entry(Ints entry) const {
        return (entry >> kIndexShift) | static_cast<std::int32_t>(first_id_);
    }

    RASTRUM_STAGE const MaterialRecord& material_of(const BinnedClusters& item) const {
        return data_->scene.materials[data_->instances[item.instance].material()];
    }

    /// The path of the reference, for long or thin lines, and for what needs clipping.
    RASTRUM_HOT_LOOP void draw_in_full(const BinnedClusters& item, int primitive) {
        const SceneData& scene = data_->scene;
        const ClipCorners corners =
            transform_primitive(fetch_transform<float>(data_->instances, item.instance),
                                scene.clusters[item.cluster], primitive);
        blocks_.set_id(first_id_ | primitive);
        assemble(data_->view, corners, item.style, material_of(item), blocks_);
    }

    ZTile& tile_;
    FragmentQueue& fragments_;
    BlockScanner blocks_;
    SmallTriangles<2> tiny_triangles_{tile_, fragments_};
    SmallTriangles<kBlockSide> small_triangles_{tile_, fragments_};
    SmallTriangles<2 * kBlockSide> medium_triangles_{tile_, fragments_};
    const ShadingData* data_ = nullptr;
    bool expects_misses_ = false, fits_sieve_ = false;
    PrimitiveId first_id_ = 0;
    VertexTable vertices_;
    TriangleSieve sieve_;
    TriangleList unsorted_, tiny_, small_, medium_, large_;
};

RASTRUM_LANES_END
