#pragma once

#include <array>
#include <span>

#include "common/render/backend.hpp"
#include "cuda/device.hpp"

namespace rastrum::RASTRUM_GPU {

/// The device's copy of lights, images and the records of shadow maps.
class DeviceLighting {
public:
    /// Several views share their images, and have no shadow maps.
    void update(Device& device, std::span<const DrawCall> calls);

    /// Makes the lighting of one of those views point into the device.
    void redirect(Lighting& lighting, std::size_t view) const;

private:
    DeviceArray<LightRecord> lights_;
    DeviceArray<ShadowRecord> shadows_;
    std::array<DeviceArray<Quad<float>>, kImageKinds> images_;
    /// What the device holds. Keeping it alive means that an equal address is an equal content.
    std::array<Buffer<Quad<float>>, kImageKinds> uploaded_;
};

}  // namespace rastrum::RASTRUM_GPU
