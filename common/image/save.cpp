#include <rastrum/band_writer.hpp>
#include <rastrum/save.hpp>

#include "common/image/planes.hpp"

namespace rastrum {
namespace {

void save_plane(const Frame& frame, PlaneFile file) {
    file.size = frame.size();
    BandWriter writer(std::move(file));
    writer.add(frame);
    writer.finish();
}

}  // namespace

void check_image_suffix(const std::filesystem::path& path) { format_of(path, Plane::color); }

ColorOutput color_output_for(const std::filesystem::path& path) {
    return format_of(path, Plane::color) == FileFormat::exr ? ColorOutput::linear
                                                            : ColorOutput::codes;
}

void save(const Image& image, const std::filesystem::path& path) {
    save(Frame{.color = image}, path);
}

void save(const LinearImage& image, const std::filesystem::path& path) {
    save(Frame{.linear = image}, path);
}

void save(const Frame& frame, const std::filesystem::path& path) { save_plane(frame, {path}); }

void save_depth(const Frame& frame, const std::filesystem::path& path, double png_scale) {
    save_plane(frame, {.path = path, .plane = Plane::depth, .depth_scale = png_scale});
}

void save_normals(const Frame& frame, const std::filesystem::path& path) {
    save_plane(frame, {path, Plane::normals});
}

void save_ids(const Frame& frame, const std::filesystem::path& path) {
    save_plane(frame, {path, Plane::ids});
}

}  // namespace rastrum
