#include "tests/backends/random_scene.hpp"

#include <cmath>
#include <random>

#include "bench/suite/parts.hpp"
#include "common/math/narrow.hpp"

namespace rastrum::testing {
namespace {

class Builder {
public:
    explicit Builder(std::uint32_t seed) : engine_(seed) {}

    RandomShot build() {
        std::vector<NodeId> nodes{Scene::root()};
        for (int part = 0; part < 12; ++part) {
            const NodeId node = scene_.add_node({}, placement());
            scene_.add_drawable(node, {scene_.add_mesh(mesh()), scene_.add_material(material())});
            // A node under one parent twice makes exact ties in depth.
            for (int link = below(3); link >= 0; --link) {
                scene_.add_child(nodes[below(std::min(part + 1, 4))], node);
            }
            nodes.push_back(node);
        }
        for (int light = below(4); light > 0; --light) {
            scene_.add_light({nodes[below(3)],
                              {static_cast<LightKind>(below(4)), color(), {1, unit(), unit()}, 9}});
        }
        const Lens lens = one_in(4) ? Lens(Orthographic{5})
                                    : Lens(Perspective{degrees(20 + 100 * unit()), range()});
        const Camera camera{look_at(point(one_in(2) ? 1 : 5), point(0.5), {0, 1, 0}), lens};
        const RenderOptions options{
            .size = Size{30 + below(130), 30 + below(110)},
            .background = one_in(3) ? kTransparent : kDefaultBackground,
            .samples = 1 << below(4),
            .shading = one_in(2) ? Shading::automatic : static_cast<Shading>(below(5)),
            .surfaces = one_in(4) ? SurfaceOutput::pixel_centers : SurfaceOutput::every_sample,
            .color = one_in(5) ? ColorOutput::linear : ColorOutput::codes,
            .look = look()};
        return {std::move(scene_), camera, options};
    }

private:
    int below(int count) { return static_cast<int>(engine_() % count); }
    bool one_in(int count) { return below(count) == 0; }
    float unit() { return static_cast<float>(below(1 << 20)) / (1 << 20); }
    Vec3 point(double reach) {
        return Vec3{2 * unit() - 1, 2 * unit() - 1, 2 * unit() - 1} * reach;
    }
    Color color() { return {unit(), unit(), unit(), 0.3F + 0.7F * unit()}; }
    DepthRange range() { return one_in(2) ? DepthRange{} : DepthRange{0.3, 6}; }

    Matrix4 placement() {
        const Matrix4 turn = rotation(radians(7), point(1));
        const Matrix4 stretch = scaling({one_in(4) ? -1.0 : 1.0, 0.5 + unit(), 0.5 + unit()});
        return translation(point(1)) * turn * stretch;
    }

    Mesh soup() {
        Mesh mesh{.topology =
                      one_in(2) ? Topology::triangles : static_cast<Topology>(1 + below(2))};
        for (int primitive = below(60); primitive >= 0; --primitive) {
            const Vec3 center = point(1);
            const double reach = one_in(40) ? 300 : std::pow(200, unit()) / 200;
            for (int corner = 0; corner < static_cast<int>(mesh.topology); ++corner) {
                mesh.positions.push_back(to_float3(center + point(reach)));
                mesh.uvs[0].push_back({4 * unit() - 2, 4 * unit() - 2});
            }
        }
        if (one_in(8)) mesh.positions.back()[0] = one_in(2) ? NAN : INFINITY;
        return mesh;
    }

    Mesh mesh() {
        Mesh result = one_in(2) ? soup() : bench::boulder(std::pow(2000, unit()));
        const bool colored = one_in(3), second_uvs = one_in(2), tangents = one_in(3);
        for (std::size_t vertex = 0; vertex < result.positions.size(); ++vertex) {
            if (colored) result.colors.push_back({unit(), unit(), unit(), unit()});
            if (second_uvs) result.uvs[1].push_back({unit(), unit()});
            if (tangents)
                result.tangents.push_back({unit(), unit(), unit(), one_in(2) ? 1.0F : -1.0F});
        }
        return result;
    }

    std::optional<TextureMap> map() {
        if (one_in(2)) return std::nullopt;
        const Size size{1 + below(40), 1 << below(6)};
        const Image image{size, Buffer<Rgba8>(size.pixel_count())};
        for (Rgba8& pixel : image.pixels)
            pixel = std::bit_cast<Rgba8>(static_cast<std::uint32_t>(engine_()));
        const Sampler sampler{static_cast<Wrap>(below(3)), static_cast<Wrap>(below(3)),
                              static_cast<Filter>(below(2)), static_cast<Filter>(below(2)),
                              static_cast<MipFilter>(below(3))};
        TextureMap result{scene_.add_texture(make_texture(image)), sampler, below(2)};
        if (one_in(3))
            result.uv_transform = {3 * unit(), unit(), unit(), -unit(), 2 * unit(), unit()};
        return result;
    }

    float sometimes() { return one_in(3) ? unit() : 0; }

    PhysicalMaterial physical() {
        return {.metallic = sometimes(),
                .roughness = unit(),
                .metallic_roughness_map = map(),
                .specular_glossiness_map = map(),
                .occlusion_map = map(),
                .ior = 1 + unit(),
                .specular_tint = color(),
                .specular_weight_map = map(),
                .clearcoat = sometimes(),
                .clearcoat_roughness = unit(),
                .clearcoat_normal_map = map(),
                .sheen = {sometimes(), 0, sometimes()},
                .sheen_roughness = unit(),
                .transmission = one_in(3) ? sometimes() : 0,
                .thickness = unit(),
                .thickness_map = map(),
                .attenuation_color = color(),
                .attenuation_distance = 1};
    }

    Look look() {
        Look result{.shows_sky = one_in(3),
                    .exposure = unit(),
                    .tone_map = static_cast<ToneMap>(below(3)),
                    .ambient_occlusion = one_in(4),
                    .ground = one_in(4)};
        if (one_in(4)) result.environment = color();
        if (one_in(10)) {
            const LinearImage panorama{{4, 2}, Buffer<Color>(8)};
            for (Color& pixel : panorama.pixels) pixel = color();
            result.environment = panorama;
        }
        return result;
    }

    Material material() {
        return {.reflectance = static_cast<Reflectance>(below(5)),
                .base_color = color(),
                .specular = color(),
                .shininess = 100 * unit(),
                .emissive = one_in(3) ? color() : Color{},
                .base_color_map = map(),
                .emissive_map = map(),
                .normal_map = map(),
                .alpha_mode = static_cast<AlphaMode>(below(3)),
                .alpha_cutoff = 0.3F,
                .sides = static_cast<Sides>(below(3)),
                .line_width = one_in(2) ? 1 : 0.5F + 5 * unit(),
                .point_size = 0.5F + 8 * unit(),
                .physical = physical()};
    }

    std::mt19937 engine_;
    Scene scene_;
};

}  // namespace

RandomShot random_shot(std::uint32_t seed) { return Builder(seed).build(); }

}  // namespace rastrum::testing
