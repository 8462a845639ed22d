#include <algorithm>
#include <limits>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

/// Texel (x, y) has the codes red = x and green = y, so the picture shows the coordinates.
Material coordinate_material(Scene& scene) {
    Image image{{256, 256}, Buffer<Rgba8>(256 * 256)};
    for (int i = 0; i < 256 * 256; ++i) {
        image.pixels[i] = {static_cast<std::uint8_t>(i), static_cast<std::uint8_t>(i >> 8), 0};
    }
    Material material = opaque();
    material.base_color_map =
        TextureMap{scene.add_texture(make_texture(image)),
                   {.magnify = Filter::nearest, .minify = Filter::nearest, .mip = MipFilter::none}};
    return material;
}

bool shows_coordinate(int code, double coordinate) {
    return std::abs(std::remainder(code + 0.5 - 256 * coordinate, 256)) < 0.6;
}

/// Triangles that cross each other above a floor, which runs behind every viewer below.
std::vector<oracle::Face> faces_over_a_floor() {
    std::vector<oracle::Face> faces{
        {{{{-30, -1, 30}, {30, -1, 30}, {0, -1, -30}}}, {{{0, 0}, {4, 0}, {2, 4}}}}};
    Random random(10);
    for (int i = 0; i < 6; ++i) {
        oracle::Face& face = faces.emplace_back();
        for (oracle::Vector& corner : face.positions) {
            corner = {random.real(-3, 3), random.real(-2, 2), random.real(-6, 2)};
        }
        face.attributes = {{{0, 0}, {1, 0}, {0, 1}}};
    }
    return faces;
}

/// What rays find within a fiftieth of a pixel, which is more than snapping moves anything.
struct Neighbourhood {
    bool uniform = true;  ///< All of them meet one face, or none meets any.
    std::optional<oracle::Hit> center;
    double least_depth = 0, greatest_depth = 0;
};

Neighbourhood probe(const oracle::Viewer& viewer, const std::vector<oracle::Face>& faces,
                    const Sample& sample) {
    Neighbourhood found{.center = oracle::cast(viewer.ray_through(sample.x(), sample.y()), faces)};
    if (found.center) found.least_depth = found.greatest_depth = found.center->depth;
    for (int corner = 0; corner < 4; ++corner) {
        const auto hit = oracle::cast(viewer.ray_through(sample.x() + (corner & 1 ? 0.02 : -0.02),
                                                         sample.y() + (corner & 2 ? 0.02 : -0.02)),
                                      faces);
        if (hit.has_value() != found.center.has_value() ||
            (hit && hit->face != found.center->face)) {
            found.uniform = false;
        } else if (hit) {
            found.least_depth = std::min(found.least_depth, hit->depth);
            found.greatest_depth = std::max(found.greatest_depth, hit->depth);
        }
    }
    return found;
}

TEST_CASE("10. rays predict the primitive, the depth and the texture coordinates", "[rays]") {
    const auto [viewer, samples] = GENERATE(table<oracle::Viewer, int>({
        {{{1, 0.5, 4}, {0, 0, -2}, {0.2, 1, 0}, 64, 48, 60}, 1},
        {{{-2, -0.9, 3}, {0, -1, -2}, {0, 1, 0}, 31, 37, 100}, 4},
        {{{8, 9, 10}, {0, 0, -2}, {0, 1, 0}, 48, 40, 0, 7}, 1},
    }));
    const std::vector<oracle::Face> faces = faces_over_a_floor();
    Scene scene;
    add(scene, mesh_of(faces), coordinate_material(scene));
    const RenderOptions options = options_for({viewer.width, viewer.height}, samples);
    const Frame frame = render_everywhere(scene, camera_of(viewer), options);
    std::size_t compared = 0;
    require_at_every_sample(options, [&, &view = viewer](const Sample& sample) {
        const auto [uniform, hit, least, greatest] = probe(view, faces, sample);
        if (!uniform) return true;
        if (!hit) return frame.surfaces.instance[sample.index] == 0;
        ++compared;
        const double depth = frame.surfaces.depth[sample.index];
        const Rgba8 color = frame.color.at(sample.column, sample.row);
        return frame.surfaces.instance[sample.index] == 1 &&
               frame.surfaces.primitive[sample.index] == hit->face && depth > least * (1 - 1e-5) &&
               depth < greatest * (1 + 1e-5) &&
               (options.samples > 1 || (shows_coordinate(color.r, hit->attribute.x) &&
                                        shows_coordinate(color.g, hit->attribute.y)));
    });
    CHECK(compared > frame.surfaces.depth.size() / 3);
}

/// Slivers at most a fiftieth of a pixel wide, with w from 1 to 1000, and a few large triangles
/// that reach behind the eye.
Mesh slivers_and_giants() {
    Random random(11);
    Mesh mesh{.order = PrimitiveOrder::given};
    const auto add_vertex = [&](float x, float y) {
        const float w = std::pow(10.0F, random.real(0, 3));
        mesh.positions.push_back({x * w, y * w, -w});
    };
    for (int i = 0; i < 600; ++i) {
        const Float4 ends{random.real(-1, 1), random.real(-1, 1), random.real(-1, 1),
                          random.real(-1, 1)};
        add_vertex(ends[0], ends[1]);
        add_vertex(ends[2], ends[3]);
        add_vertex(ends[2] + random.real(-1e-3, 1e-3), ends[3]);
    }
    for (int i = 0; i < 9; ++i) {
        mesh.positions.push_back(
            {random.real(-4e3, 4e3), random.real(-4e3, 4e3), i % 3 ? -2e3F : 50});
    }
    return mesh;
}

TEST_CASE("11. a constant attribute stays constant on slivers and through clipping",
          "[attributes]") {
    Mesh mesh = slivers_and_giants();
    const auto linear = [](int code) { return static_cast<float>(oracle::decode_srgb(code)); };
    mesh.colors.assign(mesh.positions.size(), {linear(3), linear(128), linear(254), 1});
    const RenderOptions options = options_for({48, 48});
    const Frame frame = render_everywhere(scene_of(mesh), deep_camera(), options);
    require_at_every_sample(options, [&](const Sample& sample) {
        return frame.surfaces.instance[sample.index] == 0 ||
               frame.color.pixels[sample.index] == Rgba8{3, 128, 254, 255};
    });
    CHECK(std::ranges::count_if(frame.surfaces.z_buffer, [](float z) { return z > 1e-3F; }) > 30);
}

TEST_CASE("11. attributes and depth stay within their vertices' range, in either winding",
          "[attributes]") {
    Mesh mesh = slivers_and_giants();
    const auto low = static_cast<float>(oracle::decode_srgb(100));
    const auto high = static_cast<float>(oracle::decode_srgb(200));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        mesh.colors.push_back({low, low, low, 1});
        mesh.colors.back()[i % 3] = high;
    }
    if (GENERATE(false, true)) {
        for (std::uint32_t i = 0; i < mesh.positions.size(); i += 3) {
            mesh.indices.insert(mesh.indices.end(), {i, i + 2, i + 1});
        }
    }
    const RenderOptions options = options_for({48, 48});
    const Frame frame = render_everywhere(scene_of(mesh), deep_camera(), options);
    require_at_every_sample(options, [&](const Sample& sample) {
        if (frame.surfaces.instance[sample.index] == 0) return true;
        const Float3* corners = &mesh.positions[3 * frame.surfaces.primitive[sample.index]];
        const auto [far, near] = std::minmax({corners[0][2], corners[1][2], corners[2][2]});
        const float z = frame.surfaces.z_buffer[sample.index];
        const Rgba8 color = frame.color.pixels[sample.index];
        const double sum = oracle::decode_srgb(color.r) + oracle::decode_srgb(color.g) +
                           oracle::decode_srgb(color.b);
        // Half a code is under 0.0035 here, so three weights that sum to 1 come within 0.01.
        return z >= -1 / far && z <= -1 / std::min(near, -1.0F) &&
               std::min({color.r, color.g, color.b}) >= 100 &&
               std::max({color.r, color.g, color.b}) <= 200 &&
               std::abs(sum - 2 * low - high) < 0.01;
    });
}

/// Fills one column of an image that is seen with a quarter turn of view.
Mesh wall(int column, Size size, float distance) {
    Mesh mesh = rectangle(corner_of(column, 0), corner_of(column + 1, size.height), size);
    for (Float3& p : mesh.positions) p = {p[0] * distance, p[1] * distance, -distance};
    return mesh;
}

TEST_CASE("12. the near plane has depth 1 and the far plane 0, and both are drawn", "[depth]") {
    const Size size{4, 4};
    const std::array<float, 4> distances{0.999F, 1, 2, 2.001F};
    Scene scene;
    for (int column = 0; column < 4; ++column)
        add(scene, wall(column, size, distances[column]), opaque());
    const Camera camera{{}, Perspective{degrees(90), {1, 2}}};
    const Surfaces seen = render_everywhere(scene, camera, options_for(size)).surfaces;
    const auto row = [](const auto& values) {
        return std::vector(values.begin() + 4, values.begin() + 8);
    };
    CHECK(row(seen.instance) == std::vector<std::uint32_t>{0, 2, 3, 0});
    CHECK(row(seen.z_buffer) == std::vector<float>{0, 1, 0, 0});
    CHECK(row(seen.depth) == std::vector<float>{0, 1, 2, 0});
}

TEST_CASE("12. surfaces ten epsilons apart separate over twelve decades", "[depth]") {
    const Size size{48, 48};
    const auto distance_at = [](int column) { return std::pow(10.0F, column / 4.0F - 3); };
    Scene scene;
    for (int column = 0; column < size.width; ++column) {
        // The farther one comes later, so it would win a tie.
        const float distance = distance_at(column);
        add(scene, wall(column, size, distance), opaque());
        add(scene, wall(column, size, distance * (1 + 10 * std::numeric_limits<float>::epsilon())),
            opaque());
    }
    const DepthRange range = GENERATE(DepthRange{1e-4, 1e10}, DepthRange{1e-4, {}}, DepthRange{});
    const Camera camera{{}, Perspective{degrees(90), range}};
    const Surfaces seen = render_everywhere(scene, camera, options_for(size)).surfaces;
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        return seen.instance[sample.index] == 2U * sample.column + 1 &&
               std::abs(seen.depth[sample.index] / distance_at(sample.column) - 1) < 1e-6;
    });
}

TEST_CASE("14. depth on a slope is taken at each sample", "[samples]") {
    const Size size{8, 8};
    const auto slope = [](double x, double y) { return 0.125 + x / 16 + y / 64; };
    Mesh mesh = rectangle({0, 0}, corner_of(8, 8), size);
    for (Float3& p : mesh.positions) p[2] = static_cast<float>(slope(4 + 4 * p[0], 4 - 4 * p[1]));
    const RenderOptions options = options_for(size, GENERATE(1, 2, 4, 8));
    const Surfaces seen = render_everywhere(scene_of(mesh), flat_camera(), options).surfaces;
    require_at_every_sample(options, [&](const Sample& sample) {
        return std::abs(seen.z_buffer[sample.index] - slope(sample.x(), sample.y())) < 2e-7;
    });
}

}  // namespace
}  // namespace rastrum::testing
