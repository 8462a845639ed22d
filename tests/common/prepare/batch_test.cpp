#include "common/prepare/composing.hpp"
#include "common/prepare/prepared_scene.hpp"
#include "tests/support/catch.hpp"

namespace rastrum::testing {
namespace {

Mesh points(std::size_t count) {
    return {.topology = Topology::points, .positions = std::vector<Float3>(count)};
}

/// Two paths lead to each level from the one above, and some levels draw meshes of their own.
Scene doubling(int levels, std::size_t clusters) {
    Scene scene;
    const MaterialId material = scene.add_material({});
    const Drawable small{scene.add_mesh(points(1)), material};
    const Drawable large{scene.add_mesh(points(clusters * kClusterVertices)), material};
    NodeId node = Scene::root();
    for (int level = 0; level < levels; ++level) {
        const NodeId child = scene.add_node({}, translation({1.0 + level, 0, 0}));
        if (level % 2 == 0) scene.set_drawables(node, {small, large});
        scene.add_child(node, child);
        scene.add_child(node, scene.add_node("draws nothing"));
        scene.add_child(node, child);
        node = child;
    }
    scene.add_drawable(node, large);
    return scene;
}

/// Counts the slots one instance at a time, and returns the numbers of all that were planned.
std::vector<std::uint32_t> checked_numbers(const PreparedScene& scene, const Selection& selection,
                                           std::uint32_t most, std::vector<std::uint32_t>& ends) {
    MemoryPool memory(allocate_pages);
    std::vector<std::uint32_t> numbers;
    for (BatchPlanner planner(scene.hierarchy(), selection); !planner.done();) {
        Batch batch = planner.next(most), only_slots = batch;
        compose(scene.hierarchy(), {}, memory, batch);
        number_slots(scene.hierarchy(), memory, only_slots);
        std::vector<std::uint32_t> slots;
        std::uint32_t next = 1;
        for (std::int32_t index = 0; index < batch.count; ++index) {
            numbers.push_back(batch.number_of(index));
            slots.push_back(next);
            next += scene.geometry().meshes[batch.instances[index].mesh()].cluster_count;
        }
        CHECK(std::ranges::equal(batch.first_slots, slots));
        CHECK(only_slots.first_slots == batch.first_slots);
        REQUIRE(batch.slot_end == next);
        REQUIRE(batch.count > 0);
        ends.push_back(next);
    }
    return numbers;
}

std::vector<std::uint32_t> numbers_in(const Selection& selection) {
    std::vector<std::uint32_t> numbers;
    for (const auto [first, count] : selection) {
        for (std::uint32_t offset = 0; offset < count; ++offset) numbers.push_back(first + offset);
    }
    return numbers;
}

TEST_CASE("batches hold each selected instance once, with consecutive slots", "[batch]") {
    PreparedScene scene;
    scene.update(doubling(7, 3), {});
    const Selection selection{{0, 1}, {2, 30}, {33, 1}, {40, 100}, {290, 8}};
    REQUIRE(scene.hierarchy().instance_count() == 298);
    const std::uint32_t most = GENERATE(1, 7, 140, 1000);
    std::vector<std::uint32_t> ends;
    CHECK(checked_numbers(scene, selection, most, ends) == numbers_in(selection));
    CHECK(ends.size() == (140 + most - 1) / most);
}

TEST_CASE("a batch ends where its slots do, among more than 2^32 clusters", "[batch]") {
    constexpr std::uint32_t kClusters = 1000;
    PreparedScene scene;
    scene.update(doubling(23, kClusters), {});
    REQUIRE(scene.hierarchy().cluster_count > UINT32_MAX);
    const Selection selection{{5, 20000}, {scene.hierarchy().instance_count() - 70000, 70000}};
    std::vector<std::uint32_t> ends;
    CHECK((checked_numbers(scene, selection, UINT32_MAX, ends) == numbers_in(selection)));
    REQUIRE(ends.size() == 2);
    CHECK(ends.front() <= kSlotLimit);
    CHECK(ends.front() > kSlotLimit - kClusters);
}

bool same_boxes(std::span<const Box> a, std::span<const Box> b) {
    return std::ranges::equal(
        a, b, [](const Box& p, const Box& q) { return p.min == q.min && p.max == q.max; });
}

TEST_CASE("a hierarchy that follows changes equals one made afresh", "[batch]") {
    Scene scene = doubling(6, 1);
    const Scene original = scene;
    PreparedScene kept;
    const auto check_follows = [&](const Scene& changed) {
        PreparedScene fresh;
        fresh.update(changed, {});
        kept.update(changed, {});
        CHECK(same_boxes(kept.hierarchy().bounds, fresh.hierarchy().bounds));
    };
    check_follows(scene);
    CHECK(kept.hierarchy().depth() == 7);
    for (std::uint32_t node = 0; node < scene.nodes().size(); ++node) {
        scene.set_transform(NodeId{node}, translation({0, 1.0 + node, 0}));
        check_follows(scene);
    }
    scene.set_vertices(MeshId{0}, {{0, 0, 50}});
    check_follows(scene);
    check_follows(original);
    CHECK(kept.builds().links == 1);
}

}  // namespace
}  // namespace rastrum::testing
