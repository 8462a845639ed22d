#include <algorithm>

#include <rastrum/load.hpp>
#include <rastrum/matrix_stack.hpp>
#include <rastrum/save.hpp>

#include "tests/properties/harness.hpp"
#include "tests/support/scratch_folder.hpp"

namespace rastrum::testing {
namespace {

using oracle::Vector;

/// One level of a hierarchy: scale, then turn about Y, then move.
struct Level {
    Vector scale;
    double turn_radians;
    Vector offset;

    Vector turned(Vector v) const {
        const double c = std::cos(turn_radians), s = std::sin(turn_radians);
        return {c * v.x + s * v.z, v.y, c * v.z - s * v.x};
    }
    Vector point(Vector p) const {
        return turned({p.x * scale.x, p.y * scale.y, p.z * scale.z}) + offset;
    }
    Vector normal(Vector n) const { return turned({n.x / scale.x, n.y / scale.y, n.z / scale.z}); }
    Matrix4 matrix() const {
        return translation({offset.x, offset.y, offset.z}) *
               rotation(radians(turn_radians), {0, 1, 0}) * scaling({scale.x, scale.y, scale.z});
    }
};

/// An uneven octahedron, with normals that point away from the origin.
Mesh gem() {
    Mesh mesh{.positions =
                  {{1.4F, 0, 0}, {0, 1, 0}, {0, 0, 0.8F}, {-0.7F, 0, 0}, {0, -1.1F, 0}, {0, 0, -1}},
              .indices = {0, 1, 2, 1, 3, 2, 3, 4, 2, 4, 0, 2, 1, 0, 5, 3, 1, 5, 4, 3, 5, 0, 4, 5}};
    mesh.normals = mesh.positions;
    for (Float3& normal : mesh.normals) {
        for (float& part : normal) part = part > 0 ? 1.0F : part < 0 ? -1.0F : 0;
    }
    return mesh;
}

/// Applies `level` to the vertices, and keeps the faces pointing outwards.
void bake(Mesh& mesh, const Level& level) {
    const auto apply = [&](std::vector<Float3>& values, Vector (Level::*map)(Vector) const) {
        for (Float3& value : values) {
            const Vector v = (level.*map)({value[0], value[1], value[2]});
            value = {static_cast<float>(v.x), static_cast<float>(v.y), static_cast<float>(v.z)};
        }
    };
    apply(mesh.positions, &Level::point);
    apply(mesh.normals, &Level::normal);
    if (level.scale.x * level.scale.y * level.scale.z > 0) return;
    for (std::size_t i = 0; i < mesh.indices.size(); i += 3)
        std::swap(mesh.indices[i], mesh.indices[i + 1]);
}

TEST_CASE("17. a hierarchy matches baked geometry under mirrors and uneven scales",
          "[transforms]") {
    const auto [inner_sign, outer_sign] =
        GENERATE(table<int, int>({{1, 1}, {-1, 1}, {1, -1}, {-1, -1}}));
    const bool smooth = GENERATE(true, false);
    CAPTURE(inner_sign, outer_sign, smooth);
    const std::array<Level, 2> inner_first{{{{inner_sign * 1.5, 0.6, 1}, 0.7, {0.2, 0.1, 0}},
                                            {{0.8, outer_sign * 2.0, 1.3}, -0.3, {0, 0, -0.5}}}};
    const Material material{.base_color = {0.9F, 0.5F, 0.2F}, .sides = Sides::front};
    Mesh mesh = gem();
    if (!smooth) mesh.normals.clear();

    Scene nested;
    NodeId top = nested.add_node();
    add(nested, mesh, material, top);
    for (const Level& level : inner_first) {
        const NodeId parent = nested.add_node({}, level.matrix());
        nested.add_child(parent, std::exchange(top, parent));
        bake(mesh, level);
    }
    nested.add_child(Scene::root(), top);

    const Camera camera{look_at({1, 2, 6}, {}, {0, 1, 0}), Perspective{degrees(35)}};
    RenderOptions options = options_for({48, 48});
    options.shading = GENERATE(Shading::phong, Shading::normals);
    const Frame a = render_everywhere(nested, camera, options);
    const Frame b = render_everywhere(scene_of(mesh, material), camera, options);
    int moved_edges = 0;
    require_at_every_sample(options, [&](const Sample& at) {
        if (a.surfaces.instance[at.index] != b.surfaces.instance[at.index] ||
            a.surfaces.primitive[at.index] != b.surfaces.primitive[at.index]) {
            return ++moved_edges <= 2;  // Rounding may snap a vertex to the next subpixel.
        }
        return code_distance(a.color.pixels[at.index], b.color.pixels[at.index]) <= 1;
    });
    CHECK(std::ranges::count(a.surfaces.instance, 1U) > 200);
}

TEST_CASE("17. a mirrored camera keeps the front faces", "[transforms]") {
    const Scene scene = scene_of(gem(), {.sides = Sides::front});
    const Matrix4 view = look_at({1, 2, 6}, {}, {0, 1, 0});
    const RenderOptions options = options_for({32, 32});
    const auto depth_at_center = [&](const Matrix4& view_from_world, int column) {
        return render_everywhere(scene, {view_from_world, Perspective{}}, options)
            .surfaces.depth[16 * 32 + column];
    };
    const float plain = depth_at_center(view, 16);
    CHECK(plain > 5);
    CHECK(depth_at_center(scaling({-1, 1, 1}) * view, 15) == Approx(plain));
}

TEST_CASE("17. pop restores the very bits that push saved", "[transforms]") {
    Random random(17);
    MatrixStack stack;
    std::vector<Matrix4> saved;
    for (int i = 0; i < 50; ++i) {
        saved.push_back(stack.top());
        stack.push();
        stack.rotate(radians(random.real(-3, 3)), {1, 2, 3});
        stack.translate({random.real(-1e6, 1e6), 0.1, 0});
        stack.scale({random.real(-2, 2), i == 40 ? 0.0 : 1.0, 3});
    }
    for (; !saved.empty(); saved.pop_back()) {
        stack.pop();
        CHECK(stack.top() == saved.back());
    }
}

TEST_CASE("17. seen from +Z, +X is right, +Y is the first rows and +Z is nearer", "[transforms]") {
    Scene scene;
    const auto add_square = [&](Vec3 center, Color color) {
        const NodeId node = scene.add_node({}, translation(center) * scaling({0.4, 0.4, 1}));
        add(scene, rectangle({0, 0}, {256, 256}, {1, 1}, 0), {.base_color = color}, node);
        scene.add_child(Scene::root(), node);
    };
    add_square({1, 0, 0}, {1, 0, 0});
    add_square({0, 1, 0}, {0, 1, 0});
    add_square({0, 0, 1}, {0, 0, 1});
    add_square({0, 0, 0}, {1, 1, 1});
    const Camera camera{look_at({0, 0, 5}, {}, {0, 1, 0}), Orthographic{3}};
    const ScratchFolder folder;
    save(render_everywhere(scene, camera, options_for({3, 3})), folder / "axes.png");
    const Image image = load_image(folder / "axes.png");
    const Rgba8 none{0, 0, 0}, red{255, 0, 0}, green{0, 255, 0}, blue{0, 0, 255};
    const std::vector<Rgba8> expected{none, green, none, none, blue, red, none, none, none};
    CHECK(std::ranges::equal(image.pixels, expected));
}

}  // namespace
}  // namespace rastrum::testing
