#include "api/python/bindings.hpp"

namespace rastrum::python {
namespace {

std::size_t index_of(auto id) { return static_cast<std::size_t>(id); }
std::size_t index_of(const TextureMap& map) { return index_of(map.texture); }

/// Two handles are equal when they name one part of one scene.
template <class Type>
nb::class_<Type> handle_class(nb::module_& module, const char* name, const char* doc) {
    const auto equal = [](const Type& self, nb::handle other) {
        if (!nb::isinstance<Type>(other)) return false;
        const auto& that = nb::cast<const Type&>(other);
        return self.scene == that.scene && index_of(self.id) == index_of(that.id);
    };
    return nb::class_<Type>(module, name, doc)
        .def("__eq__", equal, "other"_a.none(), nb::sig("def __eq__(self, other: object) -> bool"))
        .def("__hash__", [](const Type& self) { return index_of(self.id); });
}

void bind_all(nb::module_& module) {
    module.doc() = "A software rasterizer that needs no display, OpenGL or driver.";
    module.attr("__version__") = RASTRUM_VERSION;
    // A daemon thread still holds its objects at exit, which is no fault of the caller's.
    nb::set_leak_warnings(false);
    bind_errors(module);
    Classes classes{
        module,
        {module, "Scene", "Nodes over shared meshes and materials. Threads may share one."},
        handle_class<NodeHandle>(module, "Node", "A place in a scene's hierarchy."),
        handle_class<MeshHandle>(module, "Mesh", "Stored once, however many nodes draw it."),
        handle_class<MaterialHandle>(module, "Material", "Its fields may be changed at any time."),
        handle_class<TextureHandle>(module, "Texture", "An image, and how materials sample it."),
        {module, "Environment", "An equirectangular panorama. A renderer filters it once."}};
    bind_scene(classes);
    bind_nodes(classes);
    bind_meshes(classes);
    bind_materials(classes);
    bind_textures(classes);
    bind_camera(module);
    bind_views(classes);
    bind_frames(module);
    bind_renderer(module);
}

}  // namespace
}  // namespace rastrum::python

NB_MODULE(rastrum, module) { rastrum::python::bind_all(module); }
