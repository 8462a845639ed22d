#pragma once

#include <array>

#include "common/prepare/frame_view.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's copy of a frame's lights, shadow maps and images.
class DeviceLighting {
public:
    /// Returns the frame's lighting, pointing into the device.
    Lighting update(Device& device, const FrameView& frame);

private:
    DeviceArray<LightRecord> lights_;
    DeviceArray<ShadowRecord> shadows_;
    DeviceArray<float> shadow_depths_;
    std::array<DeviceArray<Quad<float>>, kImageKinds> images_;
    /// What `images_` hold. Keeping them alive means that an equal address is an equal image.
    std::array<Buffer<Quad<float>>, kImageKinds> uploaded_;
};

}  // namespace rastrum::RASTRUM_GPU
