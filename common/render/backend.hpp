#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <rastrum/error.hpp>
#include <rastrum/frame.hpp>
#include <rastrum/tuning.hpp>

#include "common/prepare/batch.hpp"
#include "common/prepare/frame_view.hpp"
#include "common/prepare/prepared_scene.hpp"
#include "common/support/memory.hpp"

namespace rastrum {

constexpr std::size_t area_of(const Window& window) {
    return static_cast<std::size_t>(width_of(window)) * height_of(window);
}

/// The place of a pixel in an array that holds the window row by row.
constexpr std::size_t index_in(const Window& window, int column, int row) {
    return static_cast<std::size_t>(row - window.y0) * width_of(window) + (column - window.x0);
}

/// Cuts a window of several pixels across its longer side.
constexpr std::array<Window, 2> halves_of(const Window& window) {
    const auto [x0, y0, x1, y1] = window;
    const int x = (x0 + x1) / 2, y = (y0 + y1) / 2;
    if (width_of(window) > height_of(window)) return {{{x0, y0, x, y1}, {x + 1, y0, x1, y1}}};
    return {{{x0, y0, x1, y}, {x0, y + 1, x1, y1}}};
}

/// Arrays over `window`, with a pixel's samples side by side. A null one is not wanted. They are on
/// the host, but for a `depth` that came from `allocate_shadow_map`.
struct Targets {
    Window window;
    Rgba8* color = nullptr;
    Color* linear = nullptr;          ///< In place of `color`.
    float* depth = nullptr;           ///< z/w of the opaque surface.
    Key* keys = nullptr;              ///< Of the nearest surface.
    std::uint32_t* layers = nullptr;  ///< Only with `keys`.
    /// Samples start from the depths of these keys, with no primitive.
    const Key* known_depth = nullptr;

    bool wants_shading() const { return color != nullptr || linear != nullptr; }
};

struct DrawCall {
    const PreparedScene& scene;
    const FrameView& frame;
    const Batch& batch;
    Window window;  ///< What to draw: a part of the targets' window, in the image's coordinates.
    Targets targets;
    std::int32_t skipped_styles;  ///< Instances with any of these bits are not drawn.
    std::vector<StageTime>& times;
};

inline constexpr std::size_t kMostViewsTogether = 4096;

/// What a backend throws when a draw does not fit its device.
struct OutOfDeviceMemory : BackendError {
    using BackendError::BackendError;
};

/// Scheduling and memory. Everything that decides a pixel is in the stages.
class Backend {
public:
    Backend() = default;
    Backend(const Backend&) = delete;
    Backend& operator=(const Backend&) = delete;
    virtual ~Backend() = default;

    /// Called before each frame. A backend with memory of its own copies what has changed.
    virtual void upload(const PreparedScene& /*scene*/) {}

    /// Opaque keys, blended fragments, shading and the resolve, for one batch.
    virtual void draw(const DrawCall& call) = 0;

    /// Draws whole views that differ only in their cameras, and have no shadow maps or images of
    /// their own. Each one's targets follow those of the one before in memory, and all share their
    /// `times`.
    virtual void draw_together(std::span<const DrawCall> calls) {
        for (const DrawCall& call : calls) draw(call);
    }

    /// Whether it composes this hierarchy's batches itself, and needs only their runs.
    virtual bool composes(const PreparedHierarchy& /*hierarchy*/) const { return false; }

    /// Depths that only this backend draws and reads, so that a device can keep them to itself.
    virtual Buffer<float> allocate_shadow_map(std::size_t texels, MemoryPool& host_memory) {
        return host_memory.take<float>(texels);
    }

    /// After `OutOfDeviceMemory`: lets go of all but the scene, and makes do with less from now on.
    virtual void release_memory() {}

    /// For batches and frames, which a device reads and writes fastest in pinned pages.
    virtual Allocator host_allocator() const { return allocate_pages; }

    /// Whether subtrees that are out of view may be left out of its batches.
    virtual bool accepts_culling() const { return true; }
};

}  // namespace rastrum
