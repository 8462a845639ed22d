#pragma once

#include "cpu/simd/lanes-inl.hpp"

#include "common/stages/assemble-inl.hpp"
#include "cpu/simd/block_scan-inl.hpp"

RASTRUM_LANES_BEGIN

/// Draws a cluster into a tile: transforms its vertices once, sorts its triangles by size a vector
/// at a time, scans the small ones with a triangle in each lane, and hands on the rest.
class ClusterScanner {
public:
    ClusterScanner(ZTile& tile, FragmentQueue& fragments)
        : tile_(tile), fragments_(fragments), blocks_(tile, fragments) {}

    void start(const ShadingData& data) {
        data_ = &data;
        blocks_.start(data.view);
    }

    /// `item` is a single cluster.
    __attribute__((noinline)) void draw(const BinnedClusters& item) {
        const Cluster& cluster = data_->scene.clusters[item.cluster];
        const ClusterSize size = data_->scene.cluster_sizes[item.cluster];
        fragments_.start(*data_, {item.instance, item.cluster}, item.style);
        first_id_ = make_id(item.slot, 0);
        if (has_any(std::int32_t{item.style}, style::kStroked)) {
            for (int primitive = 0; primitive < size.primitives; ++primitive)
                draw_in_full(item, primitive);
        } else {
            transform_vertices(item, cluster, size.vertices);
            const Counts counts = sort_triangles(cluster, size.primitives, item.style);
            scan_small<2>(tiny_, counts.tiny);
            scan_small<kBlockSide>(small_, counts.small);
            for (int index = 0; index < counts.large; ++index) draw_large(item, large_[index]);
        }
        fragments_.flush();
    }

private:
    /// The x of a vertex that needs clipping. It is far outside the guard band.
    static constexpr std::int32_t kUnprojected = -(1 << 29);
    /// A triangle's entry in a list is its corners, with its index in the spare byte.
    static constexpr int kIndexShift = 24;
    using List = std::array<std::int32_t, kClusterPrimitives + kLanes>;
    struct Counts {
        int tiny = 0, small = 0, large = 0;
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
                                        std::int32_t instance_style) {
        const View& view = data_->view;
        Counts counts;
        for (int first = 0; first < count; first += kLanes) {
            const Ints corners = load(&cluster.corners[first]);
            const ScreenTriangle<Floats> triangle = triangles_at(corners);
            const SubpixelBox<Ints> box = box_of(triangle);
            const Mask present = first_lanes(count - first);
            const Mask unprojected = box.low.x == Ints(kUnprojected);
            const Mask compact = !unprojected && extent_of(box) <= Ints(kCompactExtent);

            Ints span = sample_span(view, box, tile_.window());
            span = select(
                present && !(compact && is_culled(compact_area(triangle, compact), instance_style)),
                select(unprojected, Ints(kMaxTileSize), span), Ints(0));
            const Ints entry = corners | (lane_index() + first) << kIndexShift;
            const Mask drawn = span > Ints(0);
            const Mask tiny = compact && span <= Ints(2),
                       small = compact && span <= Ints(kBlockSide);
            append(tiny_, counts.tiny, drawn && tiny, entry);
            append(small_, counts.small, small && !tiny, entry);
            append(large_, counts.large, drawn && !small, entry);
        }
        return counts;
    }

    /// Vectors wrap round where a triangle is not compact, but a lone int must not overflow.
    RASTRUM_STAGE static Ints compact_area(const ScreenTriangle<Floats>& triangle, Mask compact) {
        return kLanes > 1 || any(compact) ? doubled_area<Ints>(triangle) : Ints(0);
    }

    /// For triangles whose samples of any one index lie within a square of `Side` pixels.
    template <int Side>
    RASTRUM_STAGE void scan_small(const List& list, int count) {
        const View& view = data_->view;
        for (int first = 0; first < count; first += kLanes) {
            const Mask present = first_lanes(count - first);
            const Ints entry = select(present, load(&list[first]), Ints(list[first]));
            const ScreenTriangle<Floats> triangle = triangles_at(entry);
            const TriangleSetup<Floats> setup =
                set_up(triangle, to_float(doubled_area<Ints>(triangle)));
            const Ints id = (entry >> kIndexShift) | static_cast<std::int32_t>(first_id_);
            for (int sample = 0; sample < view.samples; ++sample) {
                PixelRect<Ints> pixels =
                    intersection(pixels_of_sample(view, setup.box, sample), tile_.window());
                pixels.x1 = select(present, pixels.x1, Ints(-1));
                scan_square<Side>(setup, pixels, sample, id);
            }
        }
    }

    template <int Side>
    RASTRUM_STAGE void scan_square(const TriangleSetup<Floats>& setup,
                                   const PixelRect<Ints>& pixels, int sample, Ints id) {
        const Subpixel<std::int32_t> offset = data_->view.sample_offsets[sample];
        const Subpixel<Ints> corner = position_in_pixel(pixels.x0, pixels.y0, offset);
        const std::array<Ints, 3> at_corner{edge_value<Ints>(setup.edges[0], corner),
                                            edge_value<Ints>(setup.edges[1], corner),
                                            edge_value<Ints>(setup.edges[2], corner)};
        fragments_.make_room();
        for (int down = 0; down < Side; ++down) {
            const Ints row = pixels.y0 + down;
            const Mask in_rows = row <= pixels.y1 && pixels.x0 <= pixels.x1;
            if (!any(in_rows)) break;
            RASTRUM_UNROLL
            for (int across = 0; across < Side; ++across) {
                const Ints column = pixels.x0 + across;
                const auto value = [&](int edge) {
                    return at_corner[edge] + setup.edges[edge].dx * (down * kSubpixelsPerPixel) -
                           setup.edges[edge].dy * (across * kSubpixelsPerPixel);
                };
                const Mask covered =
                    in_rows && column <= pixels.x1 && (value(0) | value(1) | value(2)) >= Ints(0);
                fragments_.push(covered, tile_.address_of(column, row, sample),
                                depth_at(setup.depth, position_in_pixel(column, row, offset)), id);
            }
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
    __attribute__((noinline)) void draw_in_full(const BinnedClusters& item, int primitive) {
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
    const ShadingData* data_ = nullptr;
    PrimitiveId first_id_ = 0;
    VertexTable vertices_;
    alignas(64) List tiny_{}, small_{}, large_{};
};

RASTRUM_LANES_END
