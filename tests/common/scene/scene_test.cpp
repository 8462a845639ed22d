#include <rastrum/choice.hpp>
#include <rastrum/error.hpp>
#include <rastrum/scene_queries.hpp>

#include "tests/support/catch.hpp"

namespace rastrum {
namespace {

Drawable add_triangle(Scene& scene) {
    return {scene.add_mesh({.positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}}),
            scene.add_material({})};
}

TEST_CASE("a link that closes a cycle is refused and changes nothing", "[scene]") {
    Scene scene;
    const NodeId a = scene.add_node("a"), b = scene.add_node("b"), c = scene.add_node("c");
    scene.add_child(a, b);
    scene.add_child(b, c);
    CHECK_THROWS_WITH(scene.add_child(c, a), "node 'a' under node 'c' would make a cycle");
    CHECK_THROWS_AS(scene.add_child(a, a), InputError);
    CHECK(scene.node(c).children.empty());
    CHECK_NOTHROW(scene.add_child(a, c));
}

TEST_CASE("a mesh is checked where it enters", "[scene]") {
    Scene scene;
    Mesh mesh{.name = "m", .positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, .indices = {0, 1, 3}};
    CHECK_THROWS_WITH(scene.add_mesh(mesh), "mesh 'm' uses vertex 3, but has only 3");
    mesh.indices = {0, 1};
    CHECK_THROWS_AS(scene.add_mesh(mesh), InputError);
    mesh.indices = {0, 1, 2};
    mesh.normals = {{0, 0, 1}};
    CHECK_THROWS_WITH(scene.add_mesh(mesh), "mesh 'm' has 3 vertices but 1 normals");
    CHECK(scene.mesh_count() == 0);
}

TEST_CASE("shared nodes are counted and bounded without expanding them", "[scene]") {
    Scene scene;
    NodeId below = scene.add_node();
    scene.add_drawable(below, add_triangle(scene));
    for (int level = 0; level < 40; ++level) {
        const NodeId above = scene.add_node({}, translation({1, 0, 0}));
        scene.add_child(above, below);
        scene.add_child(above, below);
        below = above;
    }
    scene.add_child(Scene::root(), below);
    CHECK(count_drawn(scene).triangles == std::uint64_t{1} << 40);
    CHECK(world_bounds(scene).min == Vec3{40, 0, 0});
    CHECK(world_bounds(scene).max == Vec3{41, 1, 0});
}

TEST_CASE("a scene does not move its nodes and meshes within the room made", "[scene]") {
    Scene scene;
    const MeshId first = scene.add_mesh({});
    scene.make_room(100, 100);
    const Node* root = &scene.node(Scene::root());
    const Mesh* mesh = &scene.mesh(first);
    for (int i = 0; i < 100; ++i) {
        scene.add_node();
        scene.add_mesh({});
    }
    CHECK(&scene.node(Scene::root()) == root);
    CHECK(&scene.mesh(first) == mesh);
}

TEST_CASE("a camera follows its node but not its scale", "[scene]") {
    Scene scene;
    const NodeId node = scene.add_node("eye", translation({0, 0, 5}) * scaling({3, 3, 3}));
    scene.add_child(Scene::root(), node);
    scene.add_camera({"main", node, Perspective{}});
    scene.add_camera({"detached", scene.add_node(), Perspective{}});
    const auto cameras = placed_cameras(scene);
    REQUIRE(cameras.size() == 1);
    CHECK(transform_point(cameras[0].camera.view_from_world, {1, 2, 0}) == Vec3{1, 2, -5});
}

TEST_CASE("a choice is a name before it is an index, unless it is marked", "[scene]") {
    const std::vector<std::string> names{"1", "0"};
    CHECK(choose(names, "1", "camera") == 0);
    CHECK(choose(names, "#1", "camera") == 1);
}

}  // namespace
}  // namespace rastrum
