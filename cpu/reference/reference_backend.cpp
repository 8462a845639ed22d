/// The whole pipeline, plainly: one thread, one primitive at a time in order, and no culling of
/// bounds. The other backends must give its bits.

#include "cpu/reference/reference_backend.hpp"

#include <vector>

#include "common/stages/assemble-inl.hpp"
#include "common/stages/background-inl.hpp"
#include "common/stages/resolve-inl.hpp"
#include "common/stages/shade-inl.hpp"
#include "common/support/stage_clock.hpp"

namespace rastrum {
namespace {

class Rasterizer {
public:
    explicit Rasterizer(const DrawCall& call)
        : call_(call),
          data_{call.frame.view, call.scene.data(), call.batch.instances.data()},
          z_buffer_(area_of(call.window) * view_.samples) {
        if (call.targets.known_depth == nullptr) return;
        for_each_pixel_in(call.window, [&](int column, int row) {
            for (int sample = 0; sample < view_.samples; ++sample) {
                const Key known = call.targets.known_depth[target_sample(column, row, sample)];
                keys_at(column, row)[sample] = make_key(depth_of(known), 0);
            }
        });
    }

    /// Transforms each primitive, and hands it to `assemble`, which clips it, maps it to the
    /// viewport, culls it, sets it up and calls `draw`.
    void draw_instance(std::int32_t index) {
        const SceneData& scene = data_.scene;
        const Instance& instance = data_.instances[index];
        const MeshRecord& mesh = scene.meshes[instance.mesh()];
        const Transform<float> clip_from_object = fetch_transform<float>(data_.instances, index);
        style_ = instance.style();
        if (has_any(style_, style::kBlended)) fragments_.resize(area_of(call_.window));
        for (std::int32_t offset = 0; offset < mesh.cluster_count; ++offset) {
            owner_ = {index, mesh.first_cluster + offset};
            const int count = scene.cluster_sizes[owner_.cluster].primitives;
            for (std::int32_t primitive = 0; primitive < count; ++primitive) {
                id_ = make_id(call_.batch.first_slots[index] + offset, primitive);
                const ClipCorners corners = transform_primitive(
                    clip_from_object, scene.clusters[owner_.cluster], primitive);
                assemble(view_, corners, style_, scene.materials[instance.material()], *this);
            }
        }
    }

    /// Scan conversion: tests every sample of the triangle's box against its edges.
    void draw(const TriangleSetup<float>& triangle) {
        const Window box = intersection(pixels_of_any_sample(view_, triangle.box), call_.window);
        for_each_pixel_in(box, [&](int column, int row) {
            for (int sample = 0; sample < view_.samples; ++sample) {
                const auto at = position_in_pixel(column, row, view_.sample_offsets[sample]);
                if (covers<std::int64_t>(triangle.edges, at)) {
                    test_depth(column, row, sample, depth_at(triangle.depth, at));
                }
            }
        });
    }

    void draw(const ThinLine& line) {
        for_each_pixel(line, call_.window, [&](int column, int row) {
            test_depth(column, row, 0, depth_at(line.depth, center_of(column, row)));
        });
    }

    /// Shades what is visible in each pixel, blends, averages the samples and encodes the result.
    void resolve() {
        const Targets& targets = call_.targets;
        const auto shade = [&](PrimitiveId id, Subpixel<std::int32_t> at) {
            return shade_fragment(data_, owner_of(data_.scene, call_.batch.data(), slot_of(id)), id,
                                  at);
        };
        for_each_pixel_in(call_.window, [&](int column, int row) {
            const Key* keys = keys_at(column, row);
            std::span<BlendedFragment> fragments;
            if (!fragments_.empty()) fragments = fragments_[index_in(call_.window, column, row)];
            const std::size_t pixel = index_in(targets.window, column, row);
            if (targets.wants_shading()) {
                const auto color = resolve_pixel(view_, column, row, keys, fragments,
                                                 background_at<float>(view_, column, row), shade);
                if (targets.color != nullptr)
                    targets.color[pixel] = std::bit_cast<Rgba8>(encode(view_, color));
                if (targets.linear != nullptr)
                    targets.linear[pixel] = std::bit_cast<Color>(with_straight_alpha(view_, color));
            }
            if (targets.depth != nullptr) targets.depth[pixel] = depth_of(keys[0]);
            for (int sample = 0; sample < view_.samples && targets.keys != nullptr; ++sample) {
                const auto [key, layers] = nearest_surface(keys[sample], fragments, sample);
                targets.keys[target_sample(column, row, sample)] = key;
                if (targets.layers != nullptr)
                    targets.layers[target_sample(column, row, sample)] = layers;
            }
        });
    }

private:
    /// The z-buffer: the greater key wins. Blended fragments in front of it are kept for later.
    void test_depth(int column, int row, int sample, float depth) {
        const Key key = make_key(depth, id_);
        Key& nearest = keys_at(column, row)[sample];
        if (key <= nearest) return;
        if (has_any(style_, style::kBlended)) {
            fragments_[index_in(call_.window, column, row)].push_back({key, sample});
        } else if (!has_any(style_, style::kMasked) ||
                   passes_alpha_mask(data_, owner_, id_, column, row)) {
            nearest = key;
        }
    }

    template <class Visit>
    static void for_each_pixel_in(const Window& window, Visit visit) {
        for (int row = window.y0; row <= window.y1; ++row) {
            for (int column = window.x0; column <= window.x1; ++column) visit(column, row);
        }
    }

    Key* keys_at(int column, int row) {
        return &z_buffer_[index_in(call_.window, column, row) * view_.samples];
    }

    std::size_t target_sample(int column, int row, int sample) const {
        return index_in(call_.targets.window, column, row) * view_.samples + sample;
    }

    const DrawCall& call_;
    ShadingData data_;
    const View& view_ = data_.view;
    std::vector<Key> z_buffer_;
    std::vector<std::vector<BlendedFragment>> fragments_;  ///< By pixel, once there are any.

    // The primitive that is being drawn.
    SlotOwner owner_{};
    PrimitiveId id_ = 0;
    std::int32_t style_ = 0;
};

class ReferenceBackend final : public Backend {
public:
    void draw(const DrawCall& call) override {
        Stopwatch clock;
        Rasterizer rasterizer(call);
        const auto draw_instances = [&](std::int32_t blended_bit) {
            for (std::int32_t index = 0; index < call.batch.count; ++index) {
                const std::int32_t bits = call.batch.instances[index].style();
                if ((bits & style::kBlended) == blended_bit && (bits & call.skipped_styles) == 0)
                    rasterizer.draw_instance(index);
            }
        };
        draw_instances(0);
        draw_instances(style::kBlended);
        add_time(call.times, "rasterize", clock.lap());
        rasterizer.resolve();
        add_time(call.times, "shade", clock.lap());
    }

    bool accepts_culling() const override { return false; }
};

}  // namespace

std::unique_ptr<Backend> make_reference_backend() { return std::make_unique<ReferenceBackend>(); }

}  // namespace rastrum
