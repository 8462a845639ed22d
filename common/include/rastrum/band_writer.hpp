#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string_view>

#include <rastrum/frame.hpp>
#include <rastrum/save.hpp>

namespace rastrum {

/// A part of a frame that goes into a file of its own.
enum class Plane : std::uint8_t { color, depth, normals, ids };

using ByteSink = std::function<void(std::string_view bytes)>;

struct PlaneFile {
    std::filesystem::path path;  ///< Its suffix chooses the format, as for `save`.
    Plane plane = Plane::color;
    Size size;
    /// A promise that every pixel is opaque, so that a PNG of several bands can leave out alpha.
    bool is_opaque = false;
    double depth_scale = kDefaultDepthScale;
    ByteSink sink;  ///< If set, it takes the bytes, and no file is made.
};

/// Throws InputError for a suffix that names no format for the plane, or for a size that the format
/// or this machine's memory cannot hold.
void check_writable(const PlaneFile& file);

/// Saves an image that arrives in bands of whole rows, from the top down. PNG and `.npy` files are
/// written as they arrive; the other formats gather the image first. The file appears in `finish`.
class BandWriter {
public:
    /// Calls `check_writable`.
    explicit BandWriter(PlaneFile file);
    BandWriter(BandWriter&&) noexcept;
    BandWriter& operator=(BandWriter&&) noexcept;
    ~BandWriter();

    void add(const Frame& band);
    void finish();

private:
    class State;
    std::unique_ptr<State> state_;
};

}  // namespace rastrum
