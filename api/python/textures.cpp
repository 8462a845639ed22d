#include <rastrum/load.hpp>

#include "api/python/bindings.hpp"
#include "api/python/colors.hpp"

namespace rastrum::python {
namespace {

using PathOrArray = std::variant<std::filesystem::path, ArrayLike>;

/// A file is decoded at once: the library would map it until the first frame, and a caller may
/// rewrite a temporary file before then.
Texture to_texture(const PathOrArray& source) {
    if (const auto* pixels = std::get_if<ArrayLike>(&source))
        return make_texture(to_image(*pixels, "image"));
    const auto& path = std::get<std::filesystem::path>(source);
    return make_texture(reading(path, [&] { return load_image(path); }), path.string());
}

Sampler to_sampler(const std::string& wrap_name, const std::string& filter_name) {
    const auto wrap = to_choice<Wrap>(wrap_name, "wrap", {"repeat", "clamp", "mirror"});
    const auto filter = to_choice<Filter>(filter_name, "filter", {"nearest", "linear"});
    return {wrap, wrap, filter, filter,
            filter == Filter::nearest ? MipFilter::none : MipFilter::linear};
}

TextureHandle add_texture(const SharedScene& scene, const PathOrArray& image,
                          const std::string& wrap, const std::string& filter) {
    const Sampler sampler = to_sampler(wrap, filter);
    const Texture texture = to_texture(image);
    return {scene, {scene.write([&](Scene& own) { return own.add_texture(texture); }), sampler}};
}

LinearImage to_panorama(const PathOrArray& source) {
    if (const auto* pixels = std::get_if<ArrayLike>(&source))
        return to_linear_image(*pixels, "panorama");
    const auto& path = std::get<std::filesystem::path>(source);
    return reading(path, [&] { return load_environment(path); });
}

}  // namespace

void bind_textures(Classes& classes) {
    classes.scene.def("add_texture", add_texture, "image"_a, nb::kw_only(), "wrap"_a = "repeat",
                      "filter"_a = "linear",
                      "From an image file, or an array (H, W) or (H, W, 1 to 4), top row first.");
    classes.texture.def_prop_ro("size", [](const TextureHandle& self) {
        const Size size =
            self.scene.read([&](const Scene& own) { return own.texture(self.id.texture).size; });
        return SizePair{size.width, size.height};
    });
    classes.environment.def(
        "__init__",
        [](LinearImage* self, const PathOrArray& panorama) {
            new (self) LinearImage(to_panorama(panorama));
        },
        "panorama"_a, "From a .hdr or .exr file, or an array (H, W, 3) of linear light.");
}

}  // namespace rastrum::python
