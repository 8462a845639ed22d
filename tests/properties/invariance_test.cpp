#include <algorithm>

#include "tests/properties/harness.hpp"

namespace rastrum::testing {
namespace {

/// Gives each vertex a depth and a colour. The same seed gives the same ones.
Mesh with_relief(Mesh mesh, unsigned seed) {
    Random random(seed);
    for (Float3& position : mesh.positions) {
        position[2] = random.real(0.1, 0.9);
        mesh.colors.push_back({random.real(0, 1), random.real(0, 1), random.real(0, 1), 1});
    }
    return mesh;
}

bool same_surface(const Surfaces& a, std::size_t in_a, const Surfaces& b, std::size_t in_b) {
    return a.instance[in_a] == b.instance[in_b] && a.primitive[in_a] == b.primitive[in_b] &&
           a.z_buffer[in_a] == b.z_buffer[in_b] && a.layers[in_a] == b.layers[in_b];
}

TEST_CASE("8. a shift by whole pixels shifts coverage and depth exactly", "[invariance]") {
    const Size size{150, 140};
    const RenderOptions options = options_for(size, 2);
    const auto draw_at = [&](Point shift) {
        Random random(8);
        std::vector<Triangle> triangles = scattered_triangles(random, 120, 256 * 40);
        for (Triangle& triangle : triangles) {
            for (Point& corner : triangle) corner = corner + shift * 256;
        }
        const Scene scene = scene_of(with_relief(mesh_of(triangles, size), 8));
        return render_everywhere(scene, flat_camera(), options).surfaces;
    };
    const Surfaces original = draw_at({0, 0});
    REQUIRE(std::ranges::count(original.instance, 1U) > 500);
    for (const Point shift : {Point{45, 3}, Point{117, 109}, Point{-13, -22}}) {
        const Surfaces shifted = draw_at(shift);
        require_at_every_sample(options, [&](const Sample& sample) {
            if (sample.column < shift.x || sample.row < shift.y || sample.column >= shift.x + 40 ||
                sample.row >= shift.y + 40) {
                return shifted.instance[sample.index] == 0;
            }
            const std::size_t source = sample.index - 2 * (shift.y * size.width + shift.x);
            return same_surface(shifted, sample.index, original, source);
        });
    }
}

TEST_CASE("8. a region has the bits of that crop of the whole image", "[invariance]") {
    const Size size{140, 50};
    Random random(88);
    Scene scene;
    add(scene, with_relief(mesh_of(scattered_triangles(random, 150, 256 * 150), size), 1),
        opaque());
    add(scene, with_relief(mesh_of(scattered_triangles(random, 50, 256 * 150), size), 2),
        blended());
    add(scene, {.positions = {{-1e5F, -1e5F, 0}, {1e5F, 9e4F, 0.2F}, {-1e5F, 1e5F, 0.1F}}},
        opaque());
    RenderOptions options = options_for(size, 4);
    options.shading = Shading::phong;
    const Frame whole = render_everywhere(scene, flat_camera(), options);
    for (const Region region :
         {Region{0, 0, {1, 1}}, Region{61, 7, {79, 33}}, Region{3, 49, {130, 1}}}) {
        options.region = region;
        const Frame part = render_everywhere(scene, flat_camera(), options);
        REQUIRE(part.color.size == region.size);
        require_at_every_sample(options, [&](const Sample& sample) {
            const std::size_t pixel = sample.row * size.width + sample.column;
            return part.color.pixels[sample.index / 4] == whole.color.pixels[pixel] &&
                   same_surface(part.surfaces, sample.index, whole.surfaces,
                                pixel * 4 + sample.index % 4);
        });
    }
}

TEST_CASE("9. scaling each clip vertex by its own power of two changes nothing", "[invariance]") {
    const Size size{47, 41};
    Random random(9);
    Mesh flat = mesh_of(scattered_triangles(random, 150, 256 * 48), size), deep = flat;
    for (std::size_t i = 0; i < flat.positions.size(); ++i) {
        // (x, y, 1 / w, 1) through one camera, and w times that through the other.
        const float w = std::ldexp(1.0F, static_cast<int>(random.integer(0, 20)));
        flat.positions[i][2] = 1 / w;
        deep.positions[i] = {flat.positions[i][0] * w, flat.positions[i][1] * w, -w};
    }
    const RenderOptions options = options_for(size, 4);
    const Surfaces a = render_everywhere(scene_of(flat), flat_camera(), options).surfaces;
    const Surfaces b = render_everywhere(scene_of(deep), deep_camera(), options).surfaces;
    REQUIRE(std::ranges::count(a.instance, 1U) > 1000);
    require_at_every_sample(
        options, [&](const Sample& at) { return same_surface(a, at.index, b, at.index); });
}

TEST_CASE("13. of exact duplicates the last one is seen", "[order]") {
    const Tuning tuning =
        GENERATE(Tuning{}, Tuning{.batch_instances = 2, .tile_size = 8, .queue_capacity = 4});
    const Size size{20, 20};
    // More copies than one cluster holds, of a sloping triangle over the whole image.
    constexpr std::uint32_t kCopies = 140, kInstances = 5;
    Mesh mesh{.order = PrimitiveOrder::given,
              .positions = {{-2, -2, 0.2F}, {5, -2, 0.9F}, {-2, 5, 0.4F}}};
    for (std::uint32_t i = 0; i < kCopies; ++i) mesh.indices.insert(mesh.indices.end(), {0, 1, 2});
    Scene scene;
    const MeshId copies = scene.add_mesh(mesh);
    for (std::uint32_t i = 1; i <= kInstances; ++i) {
        const Color color = i == kInstances ? Color{0, 1, 0} : Color{1, 0, 0};
        const NodeId node = scene.add_node();
        scene.add_drawable(node, {copies, scene.add_material(opaque(color))});
        scene.add_child(Scene::root(), node);
    }
    const Frame frame = render_everywhere(scene, flat_camera(), options_for(size), tuning);
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        return frame.surfaces.instance[sample.index] == kInstances &&
               frame.surfaces.primitive[sample.index] == kCopies - 1 &&
               frame.color.pixels[sample.index] == Rgba8{0, 255, 0, 255};
    });
}

TEST_CASE("13. the order of opaque triangles does not change depth", "[order]") {
    const Size size{50, 50};
    Random random(13);
    Mesh mesh = with_relief(mesh_of(scattered_triangles(random, 400, 256 * 50), size), 13);
    const auto depth = [&] {
        return render_everywhere(scene_of(mesh), flat_camera(), options_for(size, 2))
            .surfaces.z_buffer;
    };
    const Buffer<float> in_order = depth();
    REQUIRE(std::ranges::max(in_order) > 0.5F);
    for (std::uint32_t i = 0; i < 400; ++i) {
        const std::uint32_t first = 3 * (i * 173 % 400);  // 173 and 400 are coprime.
        mesh.indices.insert(mesh.indices.end(), {first, first + 1, first + 2});
    }
    CHECK((depth() == in_order));
    mesh.order = PrimitiveOrder::any;
    CHECK((depth() == in_order));
}

TEST_CASE("13. blended sheets composite far to near in whatever order they come", "[order]") {
    const Tuning tuning = GENERATE(Tuning{}, Tuning{.batch_instances = 7, .fragment_capacity = 16});
    const std::array<Material, 4> sheets{blended({1, 1, 1, 0.5F}), opaque({0, 0, 1}),
                                         blended({1, 0, 0, 0.5F}), blended({0, 1, 0, 0.25F})};
    const Size size{24, 1};
    Scene scene;
    std::array<int, 4> order{0, 1, 2, 3};
    for (int column = 0; column < size.width; ++column, std::ranges::next_permutation(order)) {
        for (const int i : order) {
            add(scene,
                rectangle(corner_of(column, 0), corner_of(column + 1, 1), size, 0.2F * (i + 1)),
                sheets[i]);
        }
    }
    const Frame frame = render_everywhere(scene, flat_camera(), options_for(size), tuning);
    // White is hidden. Red over blue is (1/2, 0, 1/2), and green over that (3/8, 1/4, 3/8).
    require_at_every_sample(options_for(size), [&](const Sample& sample) {
        return frame.color.pixels[sample.index] == Rgba8{165, 137, 165, 255} &&
               frame.surfaces.layers[sample.index] == 2;
    });
}

TEST_CASE("13. of blended sheets at one depth the later one is on top", "[order]") {
    const Size size{1, 1};
    Scene scene;
    for (const Material& material :
         {opaque({0, 0, 1}), blended({1, 0, 0, 0.5F}), blended({0, 1, 0, 0.25F})}) {
        add(scene, rectangle({0, 0}, {256, 256}, size), material);
    }
    const Frame frame = render_everywhere(scene, flat_camera(), options_for(size, 4));
    CHECK(frame.color.at(0, 0) == Rgba8{165, 137, 165, 255});
}

}  // namespace
}  // namespace rastrum::testing
