#include <cmath>
#include <limits>
#include <numeric>

#include <rastrum/shapes.hpp>

#include "api/python/bindings.hpp"
#include "api/python/colors.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

template <std::size_t kColumns>
using Rows = std::vector<std::array<float, kColumns>>;

template <std::size_t kColumns>
Rows<kColumns> to_rows(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({0, kColumns}), fmt::format("(N, {})", kColumns));
    Rows<kColumns> rows(numbers.shape().front());
    numbers.copy_to(reinterpret_cast<float*>(rows.data()));
    return rows;
}

/// Unlike a position, which hides its primitive by not being finite, an attribute must be.
template <std::size_t kColumns>
Rows<kColumns> to_attribute(const OptionalArray& value, std::string_view name) {
    if (!value) return {};
    Rows<kColumns> rows = to_rows<kColumns>(*value, name);
    bool all_finite = true;
    for (const auto& row : rows) {
        for (const float number : row) all_finite &= std::isfinite(number);
    }
    require(all_finite, name, "finite");
    return rows;
}

std::vector<std::uint32_t> to_indices(nb::handle value, Topology topology) {
    const auto corners = static_cast<std::size_t>(topology);
    const Numbers numbers(value, "indices");
    numbers.require_shape(numbers.has_shape({0, corners}) || numbers.has_shape({0}),
                          fmt::format("(N, {})", corners));
    // Doubles hold every valid index of every dtype, and show an invalid one before it wraps.
    const std::vector<double> wide = numbers.flattened<double>();
    const auto is_index = [](double index) {
        return index >= 0 && index <= std::numeric_limits<std::uint32_t>::max() &&
               static_cast<std::uint32_t>(index) == index;
    };
    numbers.require_values(!numbers.is_bool() && std::ranges::all_of(wide, is_index),
                           "whole numbers from 0 to 2^32 - 1");
    return {wide.begin(), wide.end()};
}

MeshHandle stored(const SharedScene& scene, Mesh mesh) {
    return {scene, scene.write([&](Scene& own) { return own.add_mesh(std::move(mesh)); })};
}

MeshHandle add_mesh(const SharedScene& scene, const ArrayLike& positions,
                    const OptionalArray& indices, const OptionalArray& normals,
                    const OptionalArray& uvs, const OptionalArray& colors,
                    const OptionalArray& tangents, const std::string& topology,
                    const std::string& name) {
    const int corners = 1 + to_choice<int>(topology, "topology", {"points", "lines", "triangles"});
    Mesh mesh{.name = name,
              .topology = static_cast<Topology>(corners),
              .positions = to_rows<3>(positions, "positions"),
              .normals = to_attribute<3>(normals, "normals"),
              .tangents = to_attribute<4>(tangents, "tangents")};
    mesh.uvs[0] = to_attribute<2>(uvs, "uvs");
    if (colors) mesh.colors = to_vertex_colors(*colors, "colors");
    if (indices) mesh.indices = to_indices(*indices, mesh.topology);
    // To the library, no indices would mean every vertex in its order.
    if (indices && mesh.indices.empty()) mesh = {.name = name, .topology = mesh.topology};
    return stored(scene, std::move(mesh));
}

void set_vertices(const MeshHandle& self, const ArrayLike& positions,
                  const OptionalArray& normals) {
    Rows<3> moved = to_rows<3>(positions, "positions");
    Rows<3> turned = to_attribute<3>(normals, "normals");
    self.scene.write(
        [&](Scene& own) { own.set_vertices(self.id, std::move(moved), std::move(turned)); });
}

auto read_mesh(const MeshHandle& self, const auto& action) {
    return self.scene.read(
        [&](const Scene& own) { return std::invoke(action, own.mesh(self.id)); });
}

auto attribute_getter(auto select) {
    return [select](const MeshHandle& self) {
        auto rows = read_mesh(self, select);
        const Shape shape{rows.size(), sizeof(rows.front()) / sizeof(float)};
        return to_array<float>(std::move(rows), shape);
    };
}

auto indices_of(const MeshHandle& self) {
    Shape shape;
    std::vector<std::uint32_t> indices = read_mesh(self, [&](const Mesh& mesh) {
        shape = {mesh.primitive_count(), static_cast<std::size_t>(mesh.topology)};
        if (!mesh.indices.empty()) return mesh.indices;
        std::vector<std::uint32_t> in_order(mesh.positions.size());
        std::ranges::iota(in_order, 0U);
        return in_order;
    });
    return to_array<std::uint32_t>(std::move(indices), shape);
}

std::vector<Vec2> to_points(nb::handle value, std::string_view name) {
    const Numbers numbers(value, name);
    numbers.require_shape(numbers.has_shape({0, 2}), "(N, 2)");
    const std::vector<double> values = numbers.finite_values();
    std::vector<Vec2> points;
    for (std::size_t at = 0; at < values.size(); at += 2)
        points.push_back({values[at], values[at + 1]});
    return points;
}

/// A method of `Scene` from a function that makes a mesh.
template <class... Arguments>
auto adding(Mesh (*make)(Arguments...)) {
    return [make](const SharedScene& scene, Arguments... arguments) {
        return stored(scene, make(arguments...));
    };
}

Mesh box(const ArrayLike& size) { return shapes::box(to_factors(size, "size")); }
Mesh plane(double width, double height) { return shapes::plane({width, height}); }
Mesh polygon(const ArrayLike& outline) { return shapes::polygon(to_points(outline, "outline")); }
Mesh prism(const ArrayLike& outline, double depth) {
    return shapes::prism(to_points(outline, "outline"), depth);
}
Mesh lathe(const ArrayLike& profile, int segments) {
    return shapes::lathe(to_points(profile, "profile"), segments);
}

void bind_shapes(nb::class_<SharedScene>& scene) {
    const auto radius = "radius"_a = 1.0;
    const auto height = "height"_a = 1.0;
    const auto segments = "segments"_a = shapes::kDefaultSegments;
    scene.def("add_box", adding(box), "size"_a = 1.0)
        .def("add_sphere", adding(shapes::sphere), radius, segments)
        .def("add_cylinder", adding(shapes::cylinder), radius, height, segments, "Upright along Y.")
        .def("add_cone", adding(shapes::cone), radius, height, segments, "The tip is towards +Y.")
        .def("add_torus", adding(shapes::torus), radius, "tube_radius"_a = 0.25, segments,
             "A ring round Z.")
        .def("add_plane", adding(plane), "width"_a = 1.0, height, "Facing +Z.")
        .def("add_disc", adding(shapes::disc), radius, segments, "Facing +Z.")
        .def("add_polygon", adding(polygon), "outline"_a, "From (N, 2) points. It may be concave.")
        .def("add_prism", adding(prism), "outline"_a, "depth"_a = 1.0, "A polygon, solid along Z.")
        .def("add_lathe", adding(lathe), "profile"_a, segments,
             "Turns (radius, y) points, listed from the bottom up, round Y.");
}

}  // namespace

void bind_meshes(Classes& classes) {
    classes.scene
        .def("add_mesh", add_mesh, "positions"_a, "indices"_a = nb::none(), nb::kw_only(),
             "normals"_a = nb::none(), "uvs"_a = nb::none(), "colors"_a = nb::none(),
             "tangents"_a = nb::none(), "topology"_a = "triangles", "name"_a = "",
             "Copies the arrays into a mesh, which is drawn once `add_node` places it.")
        .def_prop_ro("meshes", [](const SharedScene& self) {
            return all_handles<MeshId>(
                self, self.read([](const Scene& own) { return own.mesh_count(); }));
        });
    bind_shapes(classes.scene);
    classes.mesh
        .def_prop_ro("name",
                     [](const MeshHandle& self) { return to_text(read_mesh(self, &Mesh::name)); })
        .def_prop_ro("positions", attribute_getter(&Mesh::positions))
        .def_prop_ro("normals", attribute_getter(&Mesh::normals))
        .def_prop_ro("uvs", attribute_getter([](const Mesh& mesh) { return mesh.uvs[0]; }))
        .def_prop_ro("colors", attribute_getter(&Mesh::colors))
        .def_prop_ro("indices", indices_of)
        .def("set_vertices", set_vertices, "positions"_a, "normals"_a = nb::none(),
             "Moves the vertices. Without `normals`, the mesh keeps those that it has.");
}

}  // namespace rastrum::python
