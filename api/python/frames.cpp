#include "api/python/frames.hpp"

#include <nanobind/make_iterator.h>

#include <rastrum/animation_writer.hpp>
#include <rastrum/save.hpp>

#include "api/python/bindings.hpp"
#include "api/python/results.hpp"

namespace rastrum::python {
namespace {

using Path = std::filesystem::path;

// NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): Python owns the frame.
const Frame& first_of(const Frame& frame) { return frame; }
const Frame& first_of(const Frames& batch) { return batch.frames.front(); }
Shape leading_axes(const Frame&) { return {}; }
Shape leading_axes(const Frames& batch) { return {batch.frames.size()}; }

template <class Pixel>
void require_drawn(const Buffer<Pixel>& pixels, std::string_view option) {
    if (pixels.empty()) throw InputError(fmt::format("that needs a render with {}", option));
}

/// An array of `T` over one of the buffers. A `Pixel` of several `T` adds an axis.
template <class T, class Pixel>
auto plane(const auto& self, const Buffer<Pixel>& pixels, std::string_view option) {
    require_drawn(pixels, option);
    Shape shape = leading_axes(self);
    shape.push_back(first_of(self).size().height);
    shape.push_back(first_of(self).size().width);
    if constexpr (!std::is_same_v<T, Pixel>) shape.push_back(sizeof(Pixel) / sizeof(T));
    return array_over(reinterpret_cast<T*>(pixels.data()), shape,
                      std::make_shared<Buffer<Pixel>>(pixels));
}

template <class Type>
void bind_planes(nb::class_<Type>& type) {
    const auto surface = [](auto member) {
        return [member](const Type& self) {
            const auto& values = first_of(self).surfaces.*member;
            return plane<std::remove_pointer_t<decltype(values.data())>>(self, values,
                                                                         "surfaces=True");
        };
    };
    const auto color = [](const Type& self) {
        return plane<std::uint8_t>(self, first_of(self).color.pixels, "linear=False");
    };
    const auto linear = [](const Type& self) {
        return plane<float>(self, first_of(self).linear.pixels, "linear=True");
    };
    const auto normals = [](const Type& self) {
        return plane<float>(self, first_of(self).surfaces.normal, "normals=True");
    };
    const auto size = [](const Type& self) {
        return SizePair{first_of(self).size().width, first_of(self).size().height};
    };
    type.def_prop_ro("color", color, "(H, W, 4): sRGB codes and straight alpha, top row first.")
        .def_prop_ro("linear", linear, "(H, W, 4): linear light and straight alpha.")
        .def_prop_ro("depth", surface(&Surfaces::depth),
                     "(H, W): the distance along the view axis, and 0 where nothing is.")
        .def_prop_ro("ids", surface(&Surfaces::instance),
                     "(H, W): the instance, counted from 1, and 0 where nothing is.")
        .def_prop_ro("primitives", surface(&Surfaces::primitive),
                     "(H, W): the row of the mesh's indices, wherever `ids` is not 0.")
        .def_prop_ro("normals", normals, "(H, W, 3): in world space, and 0 where nothing is.")
        .def_prop_ro("size", size, "(width, height)");
}

void save_color(const Frame& self, const Path& path) {
    if (color_output_for(path) == ColorOutput::linear)
        require_drawn(self.linear.pixels, "linear=True");
    const ReleasedGil released;
    save(self, path);
}

/// A method from a function that saves one of the surfaces.
template <class Pixel, class... Arguments>
auto saving(void (*write)(const Frame&, const Path&, Arguments...),
            Buffer<Pixel> Surfaces::* member, const char* option) {
    return [=](const Frame& self, const Path& path, Arguments... arguments) {
        require_drawn(self.surfaces.*member, option);
        const ReleasedGil released;
        write(self, path, arguments...);
    };
}

/// A notebook shows what this returns.
std::optional<nb::bytes> as_png(const Frame& self) {
    if (self.color.pixels.empty()) return std::nullopt;
    const std::string png = encode_png(self.color);
    return nb::bytes(png.data(), png.size());
}

Frame frame_at(const Frames& self, std::ptrdiff_t index) {
    const std::ptrdiff_t count = std::ssize(self.frames);
    if (index < -count || index >= count)
        throw nb::index_error(fmt::format("there is no frame {} of {}", index, count).c_str());
    return self.frames[index < 0 ? index + count : index];
}

void save_animation(const Frames& self, const Path& path, double fps) {
    require_drawn(first_of(self).color.pixels, "linear=False");
    const ReleasedGil released;
    AnimationWriter writer(path, first_of(self).size(), fps);
    for (const Frame& frame : self.frames) writer.add(frame.color);
    writer.finish();
}

}  // namespace

void bind_frames(nb::module_& module) {
    nb::class_<Frame> frame(module, "Frame", "One view. Its arrays share its memory.");
    bind_planes(frame);
    frame.def("save", save_color, "path"_a, "A .png, .jpg or .webp; or .exr for a linear frame.")
        .def("save_depth", saving(save_depth, &Surfaces::depth, "surfaces=True"), "path"_a,
             "png_scale"_a = kDefaultDepthScale, "A .npy, an .exr, or a .png of 16 bits.")
        .def("save_ids", saving(save_ids, &Surfaces::instance, "surfaces=True"), "path"_a)
        .def("save_normals", saving(save_normals, &Surfaces::normal, "normals=True"), "path"_a)
        .def("_repr_png_", as_png);

    nb::class_<Frames> frames(module, "Frames", "Several views. Each array has a first axis, N.");
    bind_planes(frames);
    frames.def("__len__", [](const Frames& self) { return self.frames.size(); })
        .def("__getitem__", frame_at, "index"_a)
        .def(
            "__iter__",
            [](const Frames& self) {
                return nb::make_iterator<nb::rv_policy::copy>(nb::type<Frames>(), "_Iterator",
                                                              self.frames);
            },
            nb::keep_alive<0, 1>())
        .def("save", save_animation, "path"_a, "fps"_a = 30.0,
             "A .gif, or an .mp4 through the `ffmpeg` on the path.");
}

}  // namespace rastrum::python
