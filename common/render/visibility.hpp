#pragma once

#include <cstdint>
#include <vector>

#include "common/render/backend.hpp"

namespace rastrum {

/// What the batches of a frame leave in a window: for each sample, the depth and the number of the
/// nearest opaque instance. It is the same however the instances were cut into batches.
class Visibility {
public:
    Visibility(const Window& window, int samples);

    /// Depth above the instance's number plus 1, laid out as `Targets::keys`.
    const Key* keys() const { return owners_.data(); }

    /// Takes in a call that drew the opaque keys of its batch over the whole window.
    void merge(const DrawCall& call);

    /// The instances that a part of the window needs: those that own a sample there, and every
    /// blended one.
    Selection survivors(const Window& part) const;
    std::size_t blended_count() const { return blended_.size(); }

private:
    Window window_;
    int samples_;
    Buffer<Key> owners_;
    std::vector<std::uint32_t> blended_;
};

}  // namespace rastrum
