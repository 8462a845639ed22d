#include "tests/properties/harness.hpp"

#include <algorithm>

namespace rastrum::testing {
namespace {

Region region_of(const RenderOptions& options) {
    return options.region.value_or(Region{0, 0, *options.size});
}

void for_each_sample(const RenderOptions& options, Point low, Point high,
                     const std::function<void(const Sample&)>& visit) {
    const auto [left, top, size] = region_of(options);
    const std::vector<Point> offsets = oracle::sample_offsets(options.samples);
    const auto first = [](std::int64_t at, int start) { return std::max<int>(at >> 8, start); };
    const auto last = [](std::int64_t at, int end) { return std::min<int>(at >> 8, end - 1); };
    for (int row = first(low.y, top); row <= last(high.y, top + size.height); ++row) {
        for (int column = first(low.x, left); column <= last(high.x, left + size.width); ++column) {
            std::size_t index = ((row - top) * size.width + column - left) * offsets.size();
            for (const Point offset : offsets) {
                visit({index++, column, row, corner_of(column, row) + offset});
            }
        }
    }
}

struct Coverage {
    std::vector<std::uint32_t> hits, last_primitive;
};

/// No primitive covers a sample more than `reach` subpixels beyond the box of its vertices.
Coverage predict(const Mesh& mesh, const RenderOptions& options, const CoverageRule& rule,
                 std::int64_t reach) {
    const std::size_t count = region_of(options).size.pixel_count() * options.samples;
    Coverage coverage{std::vector<std::uint32_t>(count), std::vector<std::uint32_t>(count)};
    const auto corners = static_cast<std::size_t>(mesh.topology);
    for (std::uint32_t primitive = 0; primitive < mesh.primitive_count(); ++primitive) {
        Triangle snapped;
        for (std::size_t i = 0; i < 3; ++i) {
            const Float3& position = mesh.positions[primitive * corners + i % corners];
            snapped[i] =
                oracle::snap(position[0], position[1], options.size->width, options.size->height);
        }
        const auto [left, right] = std::minmax({snapped[0].x, snapped[1].x, snapped[2].x});
        const auto [top, bottom] = std::minmax({snapped[0].y, snapped[1].y, snapped[2].y});
        for_each_sample(options, {left - reach, top - reach}, {right + reach, bottom + reach},
                        [&](const Sample& sample) {
                            if (!rule(snapped.data(), sample.position)) return;
                            ++coverage.hits[sample.index];
                            coverage.last_primitive[sample.index] = primitive;
                        });
    }
    return coverage;
}

Float3 narrowed(oracle::Vector v) {
    return {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
}

}  // namespace

Camera flat_camera() { return {{}, ProjectionMatrix{}}; }

Camera deep_camera(double near) {
    return {{}, ProjectionMatrix{{{1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 0, -1, 0, 0, near, 0}}}};
}

Camera camera_of(const oracle::Viewer& viewer, DepthRange range) {
    const auto vec3 = [](oracle::Vector v) { return Vec3{v.x, v.y, v.z}; };
    const Matrix4 view = look_at(vec3(viewer.eye), vec3(viewer.target), vec3(viewer.up));
    if (viewer.fov_y_degrees == 0) return {view, Orthographic{viewer.ortho_height, range}};
    return {view, Perspective{degrees(viewer.fov_y_degrees), range}};
}

Float3 position_of(Point point, Size size, float z) {
    return narrowed({static_cast<double>(point.x) / (128 * size.width) - 1,
                     1 - static_cast<double>(point.y) / (128 * size.height), z});
}

Mesh mesh_of(const std::vector<Triangle>& triangles, Size size) {
    Mesh mesh{.order = PrimitiveOrder::given};
    for (const Triangle& triangle : triangles) {
        for (const Point corner : triangle) mesh.positions.push_back(position_of(corner, size));
    }
    return mesh;
}

Mesh mesh_of(const std::vector<oracle::Face>& faces) {
    Mesh mesh;
    for (const auto& [positions, attributes] : faces) {
        for (int corner = 0; corner < 3; ++corner) {
            mesh.positions.push_back(narrowed(positions[corner]));
            const Float3 uv = narrowed(attributes[corner]);
            mesh.uvs[0].push_back({uv[0], uv[1]});
        }
    }
    return mesh;
}

Mesh rectangle(Point top_left, Point bottom_right, Size size, float z) {
    Mesh mesh{.order = PrimitiveOrder::given, .indices = {0, 1, 2, 0, 2, 3}};
    for (const Point corner : {top_left, Point{top_left.x, bottom_right.y}, bottom_right,
                               Point{bottom_right.x, top_left.y}}) {
        mesh.positions.push_back(position_of(corner, size, z));
    }
    mesh.uvs[0] = {{0, 0}, {0, 1}, {1, 1}, {1, 0}};
    return mesh;
}

std::vector<Triangle> scattered_triangles(Random& random, int count, std::int64_t extent) {
    std::vector<Triangle> triangles(count);
    for (Triangle& triangle : triangles) {
        const std::int64_t side = extent >> random.integer(1, 5);
        // Coarse coordinates put samples on edges.
        const std::int64_t step = random.integer(0, 1) ? 1 : 128;
        const Point origin = random.point(0, (extent - side) / step) * step;
        for (Point& corner : triangle) corner = origin + random.point(0, side / step) * step;
    }
    return triangles;
}

Material opaque(Color color) { return {.base_color = color, .sides = Sides::both}; }

Material blended(Color color, Sides sides) {
    return {.base_color = color, .alpha_mode = AlphaMode::blend, .sides = sides};
}

void add(Scene& scene, Mesh mesh, const Material& material, NodeId node) {
    scene.add_drawable(node, {scene.add_mesh(std::move(mesh)), scene.add_material(material)});
}

Scene scene_of(Mesh mesh, const Material& material) {
    Scene scene;
    add(scene, std::move(mesh), material);
    return scene;
}

RenderOptions options_for(Size size, int samples) {
    return {.size = size,
            .background = Rgba8{0, 0, 0, 255},
            .samples = samples,
            .shading = Shading::unlit,
            .surfaces = SurfaceOutput::every_sample};
}

void require_at_every_sample(const RenderOptions& options,
                             const std::function<bool(const Sample&)>& holds) {
    std::vector<Sample> failures;
    for_each_sample(options, {}, corner_of(kMaxImageSide, kMaxImageSide),
                    [&](const Sample& sample) {
                        if (!holds(sample)) failures.push_back(sample);
                    });
    const Sample first = failures.empty() ? Sample{} : failures.front();
    INFO("first at (" << first.x() << ", " << first.y() << ") with " << options.samples << "x");
    const std::size_t failing_samples = failures.size();
    REQUIRE(failing_samples == 0);
}

std::vector<int> signed_hits(const Mesh& mesh, const Camera& camera, const RenderOptions& options) {
    const auto hits = [&](Sides sides) {
        return render_everywhere(scene_of(mesh, blended({1, 1, 1, 0.5F}, sides)), camera, options)
            .surfaces.layers;
    };
    const auto front = hits(Sides::front), back = hits(Sides::back);
    std::vector<int> balance(front.size());
    std::transform(front.begin(), front.end(), back.begin(), balance.begin(), std::minus<int>());
    return balance;
}

bool triangle_rule(const Point* vertices, Point sample) {
    return oracle::covers({vertices[0], vertices[1], vertices[2]}, sample);
}

std::vector<std::uint32_t> require_coverage(const Mesh& mesh, const RenderOptions& options,
                                            const CoverageRule& rule, Material material) {
    const float stroke = std::max(material.line_width, material.point_size);
    const Coverage expected = predict(mesh, options, rule, std::lround(256 * stroke));
    for (const AlphaMode mode : {AlphaMode::opaque, AlphaMode::blend}) {
        INFO((mode == AlphaMode::blend ? "blended" : "opaque"));
        material.alpha_mode = mode;
        material.base_color.a = 0.5F;
        const Surfaces seen =
            render_everywhere(scene_of(mesh, material), flat_camera(), options).surfaces;
        require_at_every_sample(options, [&](const Sample& sample) {
            const std::uint32_t hits = expected.hits[sample.index];
            return seen.instance[sample.index] == (hits > 0 ? 1 : 0) &&
                   seen.primitive[sample.index] == expected.last_primitive[sample.index] &&
                   seen.layers[sample.index] == (mode == AlphaMode::blend ? hits : 0);
        });
    }
    return expected.hits;
}

int code_distance(Rgba8 a, Rgba8 b) {
    return std::max(
        {std::abs(a.r - b.r), std::abs(a.g - b.g), std::abs(a.b - b.b), std::abs(a.a - b.a)});
}

}  // namespace rastrum::testing
