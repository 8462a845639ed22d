#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "common/stages/assemble-inl.hpp"
#include "cpu/simd/block_scan-inl.hpp"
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
        const bool plain = !has_any(std::int32_t{item.style}, style::kMasked | style::kBlended);
        if (!plain) flush();
        fragments_.start(*data_, {item.instance, item.cluster}, item.style);
        first_id_ = make_id(item.slot, 0);
        if (has_any(std::int32_t{item.style}, style::kStroked)) {
            for (int primitive = 0; primitive < size.primitives; ++primitive)
                draw_in_full(item, primitive);
        } else {
            transform_vertices(item, cluster, size.vertices);
            const Counts counts =
                data_->view.samples == 1
                    ? sort_triangles(cluster, size.primitives, item.style, 1)
                    : sort_triangles(cluster, size.primitives, item.style, data_->view.samples);
            if (expects_misses_ &&
                4 * (counts.tiny + counts.small + counts.medium + counts.large) > size.primitives) {
                prefetch(std::span(
                    data_->scene.vertices + std::ptrdiff_t{item.cluster} * kClusterVertices,
                    size.vertices));
            }
            hold(tiny_, counts.tiny, tiny_triangles_);
            hold(small_, counts.small, small_triangles_);
            hold(medium_, counts.medium, medium_triangles_);
            for (int index = 0; index < counts.large; ++index) draw_large(item, large_[index]);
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
    using List = std::array<std::int32_t, kClusterPrimitives + kLanes>;
    struct Counts {
        int tiny = 0, small = 0, medium = 0, large = 0;
    };

    RASTRUM_STAGE void transform_vertices(const BinnedClusters& item, const Cluster& cluster,
                                          int count) {
        const View& view = data_->view;
        const Transform<Floats> transform =
            fetch_transform<Floats>(data_->instances, item.instance);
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
        }
    }

    RASTRUM_STAGE ScreenTriangle<Floats> triangles_at(Ints corners) const {
        const auto vertex = [&](int corner) {
            const std::array<Ints, 3> words = vertices_.get(corner_index(corners, corner));
            return ScreenVertex<Floats>{{words[0], words[1]}, from_bits(words[2])};
        };
        return {vertex(0), vertex(1), vertex(2)};
    }

    RASTRUM_STAGE static void append(List& list, int& count, Mask mask, Ints entry) {
        store_packed(mask, entry, &list[count]);
        count += count_of(mask);
    }

    /// Drops the triangles that face away or hold no sample of the tile, and lists the others.
    RASTRUM_STAGE Counts sort_triangles(const Cluster& cluster, int count,
                                        std::int32_t instance_style, int samples) {
        const auto offsets = offsets_of(data_->view, samples);
        alignas(64) List survivors, spans;
        int survivor_count = 0;
        for (int first = 0; first < count; first += kLanes) {
            // The corners past the last triangle are all 0, which has no area.
            const Ints corners = load(&cluster.corners[first]);
            const ScreenTriangle<Floats> triangle = triangles_at(corners);
            const SubpixelBox<Ints> box = box_of(triangle);
            const Ints in_tile = sample_span(offsets, box, tile_.window());
            const Mask unprojected = box.low.x == Ints(kUnprojected);
            const Mask wide = unprojected || extent_of(box) > Ints(kCompactExtent);
            Ints span =
                select(is_culled(compact_area(triangle, wide), instance_style), Ints(0), in_tile);
            if (any(wide)) {
                const Mask kept = first_lanes(count - first) && box.high.y != Ints(kUnprojected) &&
                                  (unprojected || in_tile > Ints(0));
                span = select(wide, select(kept, Ints(kMaxTileSize), Ints(0)), span);
            }
            const Mask drawn = span > Ints(0);
            store_packed(drawn, span, &spans[survivor_count]);
            append(survivors, survivor_count, drawn,
                   corners | (lane_index() + first) << kIndexShift);
        }

        // With more samples, walking blocks is the faster way for these.
        const Ints most_medium(samples == 1 ? 2 * kBlockSide : kBlockSide);
        Counts counts;
        for (int first = 0; first < survivor_count; first += kLanes) {
            const Ints entry = load(&survivors[first]), span = load(&spans[first]);
            const Mask present = first_lanes(survivor_count - first);
            append(tiny_, counts.tiny, present && span <= Ints(2), entry);
            append(small_, counts.small, present && span > Ints(2) && span <= Ints(kBlockSide),
                   entry);
            append(medium_, counts.medium,
                   present && span > Ints(kBlockSide) && span <= most_medium, entry);
            append(large_, counts.large, present && span > most_medium, entry);
        }
        return counts;
    }

    /// Vectors wrap round where a triangle is not compact, but a lone int must not overflow.
    RASTRUM_STAGE static Ints compact_area(const ScreenTriangle<Floats>& triangle, Mask wide) {
        return kLanes > 1 || !any(wide) ? doubled_area<Ints>(triangle) : Ints(0);
    }

    template <int Side>
    RASTRUM_STAGE void hold(const List& list, int count, SmallTriangles<Side>& triangles) const {
        for (int first = 0; first < count; first += kLanes) {
            const Ints entry = load(&list[first]);
            triangles.add(triangles_at(entry),
                          (entry >> kIndexShift) | static_cast<std::int32_t>(first_id_),
                          min(count - first, kLanes));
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

    /// The path of the reference, for lines, points and triangles that need clipping.
    RASTRUM_HOT_LOOP void draw_in_full(const BinnedClusters& item, int primitive) {
        const SceneData& scene = data_->scene;
        const ClipCorners corners =
            transform_primitive(fetch_transform<float>(data_->instances, item.instance),
                                scene.clusters[item.cluster], primitive);
        blocks_.set_id(first_id_ | primitive);
        assemble(data_->view, corners, item.style,
                 scene.materials[data_->instances[item.instance].material()], blocks_);
    }

    ZTile& tile_;
    FragmentQueue& fragments_;
    BlockScanner blocks_;
    SmallTriangles<2> tiny_triangles_{tile_, fragments_};
    SmallTriangles<kBlockSide> small_triangles_{tile_, fragments_};
    SmallTriangles<2 * kBlockSide> medium_triangles_{tile_, fragments_};
    const ShadingData* data_ = nullptr;
    bool expects_misses_ = false;
    PrimitiveId first_id_ = 0;
    VertexTable vertices_;
    alignas(64) List tiny_{}, small_{}, medium_{}, large_{};
};

RASTRUM_LANES_END
