#pragma once

#include "common/render/backend.hpp"
#include "cuda/kernels/launches.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's arrays of pixels, and the copies between them and the host's targets.
class DeviceTargets {
public:
    /// Gives the draw its keys: nothing, or the targets' known depths.
    void start(Device& device, const Targets& targets, DeviceDraw& draw);

    /// Shades in bands, each of which is read back while the next is shaded.
    void resolve(Device& device, const Targets& targets, DeviceDraw draw);

private:
    DeviceArray<Key> keys_;
    DeviceArray<std::int32_t> color_;
    DeviceArray<Quad<float>> linear_;
    DeviceArray<float> depth_;
    DeviceArray<std::uint32_t> layers_;
};

}  // namespace rastrum::RASTRUM_GPU
